//! The prover for programs, and for one-line rules whose `given`s have no value.

use std::sync::Arc;

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::expr::{Datum, Expr, Op};
use lastone_lang::program::{Program, Verdict};
use lastone_lang::ruleset::{Ruleset, Spelling};

use super::blueprint::joined;
use super::discover::within;
use super::mirror::Mirror;
use super::prover::{SHORT_EFFORT, full_effort, report_effort};
use super::relation::{Provenance, Relation};
use super::solution::Solution;
use super::words::FAMILY_ARGUMENT;
use crate::analysis::algebra::Algebra;
use crate::codegen::Draft;
use crate::count::{Census, Losers};
use crate::explain::{Explanation, Extent, Status};
use crate::fact::{Aim, Fact, Need, Prover, StateFact, Subject, Theorem, USUAL_SHARE, Wanted};
use crate::formulas::{LosingPositions, ProvedFormula, words};

/// Two choices may give one move, so moves are counted by listing them, up to this many of each statement.
const MOST_LISTED: usize = 1000;

struct ProgramProver {
    game: Ruleset,
    /// For the outcomes and for the Grundy values: the effort that was not enough, or the most once they are found.
    tried: [u64; 2],
}

/// A solution, and how a state of the program is one of its relation.
struct OfStates {
    solution: Arc<Solution>,
    uses_player: bool,
    /// The variable that counts up, and its top.
    mirror: Option<(usize, UBig)>,
    /// Whether the starts of the relation are those of the program, input for input.
    has_own_starts: bool,
}

/// It decides no state, since its `given`s have no values.
struct OfFamily {
    formula: ProvedFormula,
    extent: Extent,
}

pub(crate) fn recruit_for_program(subject: &Subject) -> Option<Box<dyn Prover>> {
    let Subject::General(game) = subject else { return None };
    let has_only_numbers =
        |program: &Program| !program.has_gain() && program.variables.iter().all(|it| !it.name.is_list());
    game.program()
        .is_none_or(has_only_numbers)
        .then(|| Box::new(ProgramProver { game: game.clone(), tried: [0; 2] }) as _)
}

impl Relation {
    /// That of a program, or of one-line rules on as many heaps as they are written for.
    pub(crate) fn of_game(game: &Ruleset) -> Option<Self> {
        match game.spelling() {
            Spelling::Program { written, .. } => Self::of_program(written),
            Spelling::OneLine(game) => Self::of_rules(game.rules(), game.heap_count().unwrap_or(1)),
        }
    }
}

impl ProgramProver {
    fn find(&self, wants_values: bool, budget: &Budget) -> Result<Option<Box<dyn StateFact>>> {
        let opened = self.opened(budget)?;
        let Some(relation) = Relation::of_game(opened.as_ref().unwrap_or(&self.game)) else { return Ok(None) };
        let mut mirror = None;
        if self.game.program().is_some() && !(self.game.givens().is_empty() && relation.large_constants().is_empty()) {
            mirror = within(SHORT_EFFORT, budget, |budget| relation.mirrored(&mut budget.meter()))?.flatten();
        }
        if !self.game.givens().is_empty() {
            let family = match mirror.take() {
                Some(mirror) => self.mirrored_formula(&mirror, budget)?,
                None => relation.family_formula(budget)?,
            };
            if let Some(formula) = family {
                return Ok(Some(Box::new(OfFamily { formula, extent: relation.extent(&self.game) })));
            }
        }
        let solve = if wants_values { Solution::of_values } else { Solution::of_outcomes };
        Ok(Some(Box::new(OfStates {
            solution: Arc::new(solve(mirror.as_ref().map_or(&relation, |it| &it.relation), budget)?),
            uses_player: self.game.program().is_some_and(Program::uses_player),
            has_own_starts: mirror.is_none() && opened.is_none(),
            mirror: mirror.map(|it| (it.track as usize, it.top.constant.into_parts().1)),
        })))
    }

    /// A program with a single start shows no pattern, so it is solved for starts of all sizes.
    fn opened(&self, budget: &Budget) -> Result<Option<Ruleset>> {
        let has_one_start = |it: &&Program| it.givens.is_empty() && it.variables.iter().all(|it| it.start.is_some());
        let Some(program) = self.game.program().filter(has_one_start) else { return Ok(None) };
        let opened = program.with_open_sizes(&mut budget.meter())?;
        Ok((opened != *program).then(|| Ruleset::from(opened)))
    }

    /// The formula of the `mirror`, in the names of the program.
    fn mirrored_formula(&self, mirror: &Mirror, budget: &Budget) -> Result<Option<ProvedFormula>> {
        let left = &mirror.relation.dimensions[mirror.track as usize].name;
        let (Some(program), Expr::Binary(_, top, count)) = (self.game.program(), left) else { return Ok(None) };
        let Some(ProvedFormula { losing: formula, holds_for }) = mirror.relation.family_formula(budget)? else {
            return Ok(None);
        };
        Ok(match &program.variables[mirror.track as usize - program.givens.len()].start {
            Some(start) if *start == Expr::number(0) => {
                let formula =
                    formula.substituted(&|part| (part == left).then(|| (**top).clone()), &mut budget.meter())?;
                Some(ProvedFormula { losing: formula, holds_for })
            }
            Some(_) => None,
            None => {
                let is_below = Expr::Binary(Op::AtMost, count.clone(), top.clone());
                Some(ProvedFormula {
                    losing: formula,
                    holds_for: Some(joined(Op::And, holds_for.into_iter().chain([is_below]))),
                })
            }
        })
    }
}

impl Prover for ProgramProver {
    fn name(&self) -> &'static str {
        "prover of automata and families"
    }

    fn prove(&mut self, need: &Need, budget: &Budget) -> Result<Option<Fact>> {
        let adds = self.game.program().is_some_and(|it| it.is_heap && !it.misere && it.givens.is_empty());
        let (wants_values, effort) = match need.aim {
            Aim::Report { .. } if self.tried[0] == u64::MAX => (true, SHORT_EFFORT),
            Aim::Report { .. } => (false, report_effort(budget)),
            aim => {
                let is_a_sum = self.game.heap_count().is_none() && need.heaps[0] > 1;
                (aim == Aim::GrundyValues || is_a_sum, full_effort(need, budget))
            }
        };
        if self.tried[usize::from(wants_values)] >= effort || wants_values && !adds {
            return Ok(None);
        }
        let fact = within(effort, budget, |budget| self.find(wants_values, budget))?.flatten();
        self.tried[usize::from(wants_values)] = if fact.is_some() { u64::MAX } else { effort };
        Ok(fact.map(Fact::States))
    }

    fn share(&self, need: &Need) -> f64 {
        if need.is_far() { 4.0 } else { USUAL_SHARE }
    }
}

impl OfStates {
    /// The numbers of the relation, if the proof is about them.
    fn numbers(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<Vec<UBig>>> {
        let numbers = state.iter().flat_map(Datum::items).map(|number| number.as_ubig().cloned());
        let numbers: Option<Vec<UBig>> = numbers.chain(self.uses_player.then_some(Some(UBig::ZERO))).collect();
        let Some(numbers) = numbers.and_then(|numbers| self.flipped(numbers)) else { return Ok(None) };
        Ok(self.solution.covers(&numbers, meter)?.then_some(numbers))
    }

    fn flipped(&self, mut numbers: Vec<UBig>) -> Option<Vec<UBig>> {
        if let Some((index, top)) = &self.mirror {
            numbers[*index] = (numbers[*index] <= *top).then(|| top - &numbers[*index])?;
        }
        Some(numbers)
    }
}

impl StateFact for OfStates {
    fn theorem(&self) -> Theorem {
        self.solution.theorem()
    }

    fn verdict(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<Verdict>> {
        let Some(numbers) = self.numbers(state, meter)? else { return Ok(None) };
        Ok(Some(Verdict::of_win(!self.solution.loses(&numbers, meter)?)))
    }

    fn code(&self, code: &mut Draft, is_heap: bool, budget: &Budget) -> Result<bool> {
        Ok(self.has_own_starts && self.solution.code(code, is_heap, budget)?)
    }

    fn grundy(&self, heap: &[Datum], meter: &mut Meter) -> Result<Option<UBig>> {
        let numbers = self.numbers(heap, meter)?.filter(|_| self.solution.has_values());
        numbers.map(|numbers| self.solution.value(&numbers, meter)).transpose()
    }

    fn winning(
        &self,
        state: &[Datum],
        grundy: Option<&UBig>,
        wanted: Wanted,
        meter: &mut Meter,
    ) -> Result<(Vec<Vec<Datum>>, Option<UBig>)> {
        let Some(numbers) = self.numbers(state, meter)? else { return Ok((Vec::new(), None)) };
        let limit = wanted.limit.max(if wanted.count { MOST_LISTED } else { 1 });
        let kinds = self.solution.moves_to(&numbers, grundy.unwrap_or(&UBig::ZERO), limit, meter)?;
        // The moves of later statements come after all those of one that was cut short.
        let whole = kinds.iter().take_while(|kind| kind.len() < limit).count();
        let is_complete = whole == kinds.len();
        let afters = kinds.into_iter().take(whole + 1).flatten().unique().filter_map(|after| self.flipped(after));
        let row = |after: Vec<UBig>| after.into_iter().take(state.len()).map(|it| Datum::Number(it.into())).collect();
        let rows: Vec<Vec<Datum>> = afters.map(row).collect();
        let count = is_complete.then(|| rows.len().into());
        Ok((rows, count))
    }

    fn working(&self, state: &[Datum], meter: &mut Meter) -> Option<String> {
        let has_only_inputs = self.solution.relation.dimensions.iter().all(|it| it.origin != Provenance::Memory);
        let numbers = self.numbers(state, meter).ok()?.filter(|_| has_only_inputs && !self.solution.has_values())?;
        self.solution.walk(&numbers, meter)
    }

    fn tally(&self, census: &Census, meter: &mut Meter) -> Result<Option<Losers>> {
        let is_a_sum = census.tuples.heaps > 1 && census.is_plain() && self.has_own_starts;
        if is_a_sum
            && self.solution.has_every_start(1, meter)?
            && let Some(bands) = self.solution.histogram(census.from, census.to, meter)?
        {
            return Ok(Some(Losers::counted(Algebra::Xor.count_losing(census.tuples, &bands, meter.budget())?)));
        }
        let counts_starts = self.has_own_starts && self.solution.has_every_start(census.tuples.heaps, meter)?;
        counts_starts.then(|| self.solution.tally(census, meter)).transpose()
    }

    fn annotate(&self, report: &mut Explanation) {
        let Some((index, top)) = &self.mirror else { return self.solution.annotate(report) };
        let holds_for =
            report.rules.0.program().map(|program| format!("{}<={top}", program.variables[*index].name.text));
        let formula = self.solution.formula().map(Expr::to_string);
        let extent = self.solution.relation.extent(&report.rules.0);
        let scope = extent.in_words(holds_for.as_deref());
        let losing = LosingPositions::of_theorem(&self.theorem(), extent);
        report.losing = Some(LosingPositions { formula, holds_for, scope, ..losing });
        // The proof reads the heaps from the top down, so it bears out no period that was seen from 0 up.
        report.outcome.take_if(|pattern| pattern.status == Status::Observed);
        report.grundy.take_if(|pattern| pattern.status == Status::Observed);
    }
}

impl StateFact for OfFamily {
    fn theorem(&self) -> Theorem {
        let ProvedFormula { losing, holds_for } = &self.formula;
        let proviso = holds_for.as_ref().map(|condition| format!(", provided that {}", words(condition)));
        let aim = format!("a position where {}{}", words(losing), proviso.unwrap_or_default());
        Theorem {
            name: "an induction for all values of the givens",
            statement: self.extent.qualify(&self.formula.sentence()),
            argument: FAMILY_ARGUMENT.to_owned(),
            losing: (!self.extent.is_start).then_some(aim),
        }
    }

    fn code(&self, code: &mut Draft, is_heap: bool, _: &Budget) -> Result<bool> {
        if !is_heap {
            code.formula(&self.formula.losing, self.formula.holds_for.as_ref(), false);
        }
        Ok(!is_heap)
    }

    fn verdict(&self, _state: &[Datum], _meter: &mut Meter) -> Result<Option<Verdict>> {
        Ok(None)
    }

    fn annotate(&self, report: &mut Explanation) {
        report.losing = Some(LosingPositions::of_formula(&self.formula, self.extent));
    }
}
