//! Adds to a report what only one kind of ground knows.

use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::natural::Natural;
use lastone_lang::expr::Expr;
use lastone_lang::relation::Relation;
use lastone_prove::automata::{OfStates, Solution, Telling, rule_of_formula, rule_of_multiples, two_halves};
use lastone_prove::extent::{Extent, Turns};
use lastone_prove::fact::{Ground, Status};
use lastone_prove::formulas::heap_names;
use lastone_prove::need::Need;
use lastone_prove::pattern::Period;
use lastone_prove::provers::Byproduct;
use lastone_prove::quotient::{ByQuotient, Quotient};

use super::{Explanation, LosingPositions, Pattern};
use crate::analysis::Analysis;

impl Explanation {
    /// Adds what the provers and the facts for `need` have found. One that `is_terse` gets no example.
    pub(super) fn annotate(&mut self, analysis: &Analysis, need: &Need, is_terse: bool) {
        // Otherwise the values are those of another game, such as the one after the opening.
        let has_own_values = self.rules.0.one_line().is_none_or(|game| game.rules().heaps_add());
        for byproduct in analysis.byproducts(need) {
            match byproduct {
                Byproduct::Values(solution) => self.solution = has_own_values.then_some(solution),
                Byproduct::Quotient { quotient, is_needed } => self.add_quotient(&quotient, is_needed, is_terse),
            }
        }
        for fact in analysis.known_facts(need) {
            match &fact.ground {
                Ground::AutomatonOfHeaps(automaton) => self.add_solution(&automaton.solution),
                Ground::AutomatonOfStates(OfStates { solution, mirror: None, .. }) => self.add_solution(solution),
                Ground::AutomatonOfStates(mirrored) => self.add_mirrored(&mirrored.solution, &fact.scope),
                Ground::Family(losing) => self.add_family(losing, &fact.scope),
                Ground::Quotient(quotient) => self.add_lone_heaps(quotient),
                Ground::ClosedForm(_) | Ground::Criterion(_) | Ground::AutomatonOfValues(_) | Ground::Conjecture(_) => {
                }
            }
        }
        if let Some(solution) = self.solution.clone().filter(|it| it.has_values() && !is_terse) {
            self.add_values(&solution);
        }
    }

    /// Where all that is said is that an automaton gives the Grundy values, tells first what a reader can use by hand.
    fn add_values(&mut self, solution: &Solution) {
        if self.statement != solution.theorem().statement {
            return;
        }
        self.statement = solution.sentence_of_values();
        let (Some(formula), Some(losing)) = (solution.telling().formula, &self.losing) else { return };
        self.statement = format!("{} {}", losing.sentence, self.statement);
        let Some(relation) = Relation::of_game(&self.rules.0) else { return };
        let Ok(Some(rule)) = rule_of_formula(&relation, &formula, &Budget::default()) else { return };
        self.strategy = Some(format!(
            "With one heap, from a winning position, {rule}. With several heaps, leave Grundy values that xor to 0."
        ));
        self.proof = Some(format!("{} It checked the Grundy values likewise.", two_halves(Some(&formula), &relation)));
    }

    fn add_quotient(&mut self, quotient: &Quotient, is_needed: bool, is_terse: bool) {
        if is_needed {
            self.strategy = Some(match self.strategy.take() {
                Some(lone) => format!("{lone} {}", quotient.usage()),
                None => quotient.usage(),
            });
        }
        let mut report = quotient.report(is_needed);
        if is_needed && !is_terse {
            report.example = self.example_of(quotient);
        }
        self.quotient = Some(report);
    }

    fn example_of(&self, quotient: &Quotient) -> Option<String> {
        let heaps = quotient.example_heaps()?;
        let start = self.rules.position(heaps.iter().map(|&heap| heap as u64)).ok()?;
        let size = |heap: &Natural| heap.to_u64().map(|size| size as usize).filter(|&size| size > 0);
        for chosen in start.moves(usize::MAX, &Budget::default()).ok()? {
            let after: Vec<usize> = chosen.after().heaps().iter().filter_map(size).collect();
            if quotient.loses(after.iter().copied()) {
                return Some(quotient.worked(&heaps, &after));
            }
        }
        None
    }

    fn add_family(&mut self, formula: &Expr, scope: &Extent) {
        self.losing = Some(LosingPositions::of_formula(formula, scope));
        let relation = Relation::of_game(&self.rules.0).filter(|_| scope.holds_for.is_none());
        let rule = relation.as_ref().and_then(|it| rule_of_multiples(it, formula, &Budget::default()).ok().flatten());
        if let Some(relation) = relation.filter(|_| rule.is_some()) {
            self.proof = Some(two_halves(Some(formula), &relation));
        }
        self.strategy = strategy(rule.as_deref(), scope);
    }

    fn add_lone_heaps(&mut self, ground: &ByQuotient) {
        // Where heaps never split, a report has said all that it can of lone heaps already.
        if ground.code.most_parts() <= 1 {
            return;
        }
        let Some(lone) = ground.lone_heaps(&mut Budget::default().meter()) else { return };
        let (heap, extent) = (&heap_names(1)[0], Extent { heaps: Some(1), ..Extent::default() });
        let formula = lone.formula(heap).map(|formula| formula.to_string());
        let losing = LosingPositions { formula, ..LosingPositions::proved(&lone.sentence(heap), &extent) };
        self.outcome = Some(Pattern::proved(lone.cycle));
        self.checked_to = Some((ground.quotient.last_heap() as u64).into());
        self.statement = format!("{} {}", losing.sentence, self.statement);
        self.strategy = Some(ground.quotient.usage());
        self.losing = Some(losing);
    }

    /// For a game that counts up, and was solved as one that takes away.
    fn add_mirrored(&mut self, solution: &Solution, scope: &Extent) {
        let extent = Extent { holds_for: scope.holds_for.clone(), ..solution.extent(&self.rules.0) };
        let formula = solution.formula().map(Expr::to_string);
        self.losing = Some(LosingPositions { formula, ..LosingPositions::of_theorem(&solution.theorem(), &extent) });
        // The proof reads the heaps from the top down, so it bears out no period that was seen from 0 up.
        self.outcome.take_if(|pattern| pattern.status == Status::Observed);
        self.grundy.take_if(|pattern| pattern.status == Status::Observed);
    }

    fn add_solution(&mut self, solution: &Arc<Solution>) {
        let (Telling { theorem, formula, sentence, rule }, brief) = (solution.telling(), solution.theorem());
        let extent = solution.extent(&self.rules.0);
        let losing = LosingPositions {
            formula: formula.as_ref().map(Expr::to_string),
            ..LosingPositions::proved(&sentence, &extent)
        };
        self.judge_periods(solution);
        let statement = match (solution.has_values(), &self.grundy) {
            (true, Some(pattern)) => format!("The Grundy values {}.", pattern.in_words()),
            (true, None) => theorem.statement.clone(),
            (false, _) => losing.sentence.clone(),
        };
        if self.strategy == Some(extent.strategy(&brief)) {
            self.strategy = if solution.has_values() {
                Some(extent.strategy(&theorem))
            } else {
                strategy(rule.as_deref(), &extent)
            };
        }
        let says_the_rule = rule.is_none_or(|rule| self.strategy.as_ref().is_some_and(|said| said.contains(&rule)));
        let argument = if says_the_rule { theorem.argument } else { brief.argument.clone() };
        if self.statement == brief.statement || self.statement == extent.statement(&brief) {
            self.statement.clone_from(&statement);
            self.proof = Some(argument.clone());
        }
        self.losing = match self.losing.take() {
            Some(known) if known.formula.is_some() || formula.is_none() && self.statement != statement => Some(known),
            _ => Some(losing),
        };
        self.automaton = if formula.is_none() { solution.diagram() } else { None };
        self.left_automaton = self.automaton.take_if(|diagram| diagram.aligned_left);
        self.solution.get_or_insert_with(|| Arc::clone(solution));
        // The report may be of Grundy values that are not proved.
        if self.status != Status::Proved {
            self.statement = statement + &self.remark_on_values();
            self.proof = Some(argument);
        } else {
            self.stopped = None;
        }
    }

    /// Proves each observed period, or takes it out. One of the Grundy values may stay observed, if only the outcomes
    /// are solved and they agree with it.
    fn judge_periods(&mut self, solution: &Solution) {
        let is_open = self.outcome.as_ref().is_none_or(|pattern| pattern.status != Status::Proved);
        if let Some(period) = solution.period().filter(|_| is_open) {
            self.outcome = Some(Pattern::proved(period));
            self.has_periods_by_solution = true;
        } else if let Some(period) = self.outcome.as_ref().and_then(Pattern::unproved) {
            self.outcome = solution.outcomes_repeat(&period).then(|| Pattern::proved(period));
            self.has_periods_by_solution |= self.outcome.is_some();
        }
        let Some(period) = self.grundy.as_ref().and_then(Pattern::unproved) else { return };
        if solution.values_repeat(&period) {
            self.grundy = Some(Pattern::proved(period));
            self.has_periods_by_solution = true;
        } else if solution.has_values() || !solution.outcomes_repeat(&of_outcomes(period)) {
            self.withdraw_grundy_period();
        }
    }
}

/// How to win by the `rule`, or without one. What is true only of the start says nothing of the next move.
fn strategy(rule: Option<&str>, extent: &Extent) -> Option<String> {
    let sentence = match rule {
        Some(rule) => format!("From a winning position, {rule}."),
        None => {
            "Always leave the opponent a losing position. No short rule for that move was found, but `solve` gives it."
                .to_owned()
        }
    };
    (extent.turns != Turns::Start).then(|| extent.qualify(&sentence))
}

/// A period that the outcomes have, if the Grundy values have this one.
fn of_outcomes(period: Period) -> Period {
    if period.saltus.is_zero() {
        return period;
    }
    // Values that have risen once are never 0 again.
    Period { start: period.start + period.length, length: UBig::ONE, saltus: UBig::ZERO }
}
