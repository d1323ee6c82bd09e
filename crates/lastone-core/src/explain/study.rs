//! Reads a report from an analysis, and observes what it does not prove.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease};
use lastone_base::error::{Error, Result};
use lastone_base::natural::big;
use lastone_kernels::split::census;
use lastone_kernels::store::{Cell, each_width};
use lastone_lang::expr::{Expr, Var};
use lastone_lang::relation::Relation;
use lastone_lang::rules::{HeapGame, HeapKind};
use lastone_prove::automata::rule_of_formula;
use lastone_prove::extent::Extent;
use lastone_prove::fact::{Fact, Status};
use lastone_prove::need::{Aim, Need};
use lastone_prove::pattern::{Observed, words};
use lastone_prove::values::Scale;
use lastone_prove::wording::Theorem;

use super::losing::periodic_formula;
use super::{ExplainOptions, Explanation, LosingPositions, Pattern, RareHeaps, Record};
use crate::analysis::Analysis;
use crate::analysis::algebra::Algebra;
use crate::analysis::heaps::HeapValues;
use crate::analysis::lone::report_need;
use crate::analysis::ranges::Ranged;
use crate::analysis::rows::RowCursor;
use crate::game::Game;

pub(super) struct Study {
    pub game: HeapGame,
    /// How many heaps may be computed, if the caller said.
    pub limit: Option<u64>,
    is_terse: bool,
    is_of_one_heap: bool,
    /// How the Grundy values of single heaps decide the game, if they do.
    pub algebra: Option<Algebra>,
    /// Otherwise, which lone heaps were seen to lose.
    seen: Vec<bool>,
    /// For the lone heaps that lose, if their period is proved.
    formula: Option<Expr>,
    /// The winning move from those that do not, if a short rule is proved.
    rule: Option<String>,
    lease: Lease,
}

impl Study {
    pub(super) fn new(
        game: &HeapGame,
        options: &ExplainOptions,
        analysis: &mut Analysis,
        budget: &Budget,
    ) -> Result<Self> {
        game.require_opening()?;
        let algebra = analysis.algebra_of_starts(game, budget)?;
        Ok(Self {
            game: game.clone(),
            limit: options.heaps(),
            is_terse: options.is_terse,
            is_of_one_heap: options.is_of_one_heap,
            algebra,
            seen: Vec::new(),
            formula: None,
            rule: None,
            lease: budget.lease(),
        })
    }

    pub(super) fn run(&mut self, analysis: &mut Analysis, budget: &Budget) -> Result<()> {
        let settled = analysis.settle(&self.game, self.limit, budget);
        let is_proved =
            analysis.proved_starts(&self.game).is_some() || analysis.fact_of_starts(&self.game, self.limit).is_some();
        self.formula = periodic_formula(&self.game, analysis, &budget.for_a_moment()).unwrap_or(None);
        self.rule = self.find_rule(&budget.without_timeout());
        let has_failed = settled.as_ref().is_err_and(|error| !error.is_undecided());
        if has_failed || is_proved || self.algebra.is_some() || self.game.rules().is_coupled() {
            return settled;
        }
        let observed = self.observe(analysis, settled.is_err(), &budget.or_a_moment());
        settled.and(observed)
    }

    fn find_rule(&self, budget: &Budget) -> Option<String> {
        let rules = self.game.rules();
        let formula = self.formula.as_ref().filter(|_| !self.is_terse && words::pairing(rules).is_none())?;
        rule_of_formula(&Relation::of_rules(rules, 1)?, formula, budget).ok().flatten()
    }

    /// How to win on one heap, where the `losing` ones have these words.
    fn lone_strategy(&self, losing: &str) -> String {
        match &self.rule {
            Some(rule) if rule.starts_with("take") => format!("Leave {losing}: {rule}."),
            _ => words::pairing(self.game.rules()).unwrap_or(format!("Leave {losing}.")),
        }
    }

    fn observe(&mut self, analysis: &mut Analysis, is_late: bool, budget: &Budget) -> Result<()> {
        let usual = match self.game.kind() {
            HeapKind::Splits if self.game.rules().misere => 36,
            HeapKind::Tangled => 36,
            _ if self.game.rules().uses(Var::Most) => 200,
            _ => 1000,
        };
        // The heaps of a quotient cost nothing, while the next one has just proved too hard.
        let free = analysis.heaps_in_quotient(&self.game).filter(|_| is_late && self.game.rules().splits());
        let last = self.limit.map_or(free.unwrap_or(usual), |limit| free.unwrap_or(u64::MAX).min(limit - 1));
        let mut cursor = RowCursor::new(&Ranged::Heaps(self.game.clone()), UBig::ZERO, big(last), false)?;
        while let Some(rows) = cursor.next_rows(analysis, budget)? {
            rows.losing.into_iter().try_for_each(|loses| self.lease.push(&mut self.seen, loses))?;
        }
        Ok(())
    }

    pub(super) fn report(&self, analysis: &Analysis, stopped: Option<Error>, budget: &Budget) -> Result<Explanation> {
        // Only a budget that ran out leaves a report.
        let mut stopped = stopped.map(|error| if error.is_undecided() { Ok(error) } else { Err(error) }).transpose()?;
        let (game, misere) = (&self.game, self.game.rules().misere);
        let values = analysis.known_values(game, Scale::Grundy).filter(|_| self.algebra.is_some());
        let starts = analysis.proved_starts(game);
        let proved = values.filter(|values| values.is_proved_for_all()).or(starts.filter(|_| values.is_none()));
        let heaps = match (proved, values.and_then(HeapValues::tape)) {
            (Some(proved), _) => proved.induction().map_or(0, |(proof, cycle)| proof.heaps_needed(cycle)),
            (None, Some(tape)) => tape.end().min(self.limit.unwrap_or(u64::MAX)),
            (None, None) => self.seen.len() as u64,
        };
        let [grundy, outcome] = match proved {
            Some(proved) => [proved.period().map(Pattern::proved), None],
            None => self.observed(values, heaps, starts.is_none(), &budget.or_a_moment()).or_else(|error| {
                let is_undecided = error.is_undecided();
                stopped.get_or_insert(error.clone());
                if is_undecided { Ok([None, None]) } else { Err(error) }
            })?,
        };
        let losing = starts.and_then(|starts| starts.losing(misere));
        let outcome = losing.and_then(|losing| losing.period.clone()).map(Pattern::proved).or(outcome);
        // In misère play the Grundy values do the work, but are not those of the game.
        let grundy = (self.algebra == Some(Algebra::Xor)).then_some(grundy);
        let mut report = Explanation::of(&Game::of_heaps(game), grundy, outcome, heaps.checked_sub(1));
        report.record = values
            .filter(|values| !misere && values.period().is_none_or(|period| period.saltus.is_zero()))
            .and_then(|values| self.record(values, heaps));
        report.stopped = stopped.map(|error| error.to_string());
        if let Some(values) = proved.or(starts) {
            self.state_proof(values, proved.is_some(), losing.and_then(|losing| losing.words.as_deref()), &mut report);
        } else if let Some(fact) = analysis.fact_of_starts(game, self.limit) {
            let theorem = fact.theorem();
            let extent = self.extent_of(fact);
            report.strategy = Some(extent.strategy(&theorem));
            if self.algebra != Some(Algebra::Xor) {
                report.rest_on(Theorem { statement: extent.statement(&theorem), ..theorem });
            }
        } else if game.rules().is_coupled() {
            report.statement = "lastone knows no theorem for these moves on several heaps, and found none. A position is decided by a table or a search.".to_owned();
        }
        report.losing = self.proved_losing(analysis);
        report.annotate(analysis, &report_need(game, self.limit), self.is_terse);
        Ok(report)
    }

    /// Who loses, by a period or a theorem. An automaton may go on to improve on that.
    fn proved_losing(&self, analysis: &Analysis) -> Option<LosingPositions> {
        let (misere, extent) = (self.game.rules().misere, Extent::of_heaps(&self.game));
        if let Some(formula) = &self.formula {
            return Some(LosingPositions::of_formula(formula, &extent));
        }
        let of_heaps = analysis.proved_starts(&self.game).and_then(|starts| {
            let words =
                starts.losing(misere)?.words.as_ref().map(|words| format!("The player to move loses on {words}."));
            let formula = starts.fact().and_then(|fact| fact.losing_formula(misere));
            let sentence = words.or_else(|| Some(starts.theorem(misere)?.statement))?;
            Some(LosingPositions { formula, ..LosingPositions::proved(&sentence, &extent) })
        });
        of_heaps.or_else(|| {
            let fact = analysis.fact_of_starts(&self.game, self.limit)?;
            let losing = LosingPositions::of_theorem(&fact.theorem(), &self.extent_of(fact));
            Some(LosingPositions { formula: fact.losing_formula(misere), ..losing })
        })
    }

    /// The positions that `fact` and its formula both speak of.
    fn extent_of(&self, fact: &Fact) -> Extent {
        let two_heaps = Need::of_starts(&self.game, 2, None, Aim::Outcomes);
        let is_of_several = fact.covers(&two_heaps) && fact.losing_formula(self.game.rules().misere).is_none();
        let extent = Extent::of_heaps(&self.game);
        if is_of_several { Extent { heaps: None, ..extent } } else { extent }
    }

    /// The patterns that the first `heaps` Grundy values and outcomes seem to have.
    fn observed(
        &self,
        values: Option<&HeapValues>,
        heaps: u64,
        wants_outcomes: bool,
        budget: &Budget,
    ) -> Result<[Option<Pattern>; 2]> {
        let (rules, meter) = (self.game.rules(), &mut budget.meter());
        let observed = match values.map(HeapValues::tape) {
            None => [None, Observed::in_outcomes(heaps, |heap| self.seen[heap as usize], meter)?],
            // A pattern says nothing while some amount is still too large to have been used.
            Some(Some(tape)) if rules.main.amounts.bound().is_none_or(|bound| bound < heaps.into()) => {
                let loses = |heap| tape.get(heap) == u32::from(rules.misere);
                let outcomes = Observed::in_outcomes(if wants_outcomes { heaps } else { 0 }, loses, meter)?;
                [Observed::in_values(heaps, |heap| tape.get(heap), meter)?, outcomes]
            }
            Some(_) => [None, None],
        };
        Ok(observed.map(|observed| observed.map(Pattern::observed)))
    }

    /// Says how `values` are proved, and how to win. Unless they are `complete`, they speak only of a lone heap.
    fn state_proof(&self, values: &HeapValues, is_complete: bool, losing: Option<&str>, report: &mut Explanation) {
        let rules = self.game.rules();
        let Some(mut theorem) = values.theorem(rules.misere) else { return };
        let several = self.algebra.and_then(Algebra::goal).filter(|_| is_complete && !self.is_of_one_heap);
        let mut extent = Extent::of_heaps(&self.game);
        extent.heaps.take_if(|_| self.is_of_one_heap);
        let strategy = match (losing, several) {
            (Some(losing), _) if !rules.heaps_add() => {
                theorem.argument += " A value here is a heap's outcomes at every state of the turn.";
                Some(extent.qualify(&format!("The first player loses on {losing}, and on no other.")))
            }
            (Some(losing), Some(goal)) if rules.splits() => {
                Some(format!("Always leave {goal}. With one heap, the player to move loses only on {losing}."))
            }
            (Some(losing), Some(goal)) => {
                let lone = extent.qualify(&self.lone_strategy(losing));
                Some(format!("{lone} With several heaps, leave {goal}."))
            }
            (Some(losing), None) => Some(extent.qualify(&self.lone_strategy(losing))),
            (None, goal) => goal.map(|goal| format!("Always leave {goal}.")),
        };
        report.strategy = strategy;
        if values.fact().is_some() {
            return report.rest_on(theorem);
        } else if several.is_some() && rules.misere {
            theorem.argument += " In misère play a lone heap loses when its Grundy value is 1 (Ferguson).";
        }
        if report.status == Status::Proved {
            (report.theorem, report.proof) = (Some(theorem.name.to_owned()), Some(theorem.argument));
        }
    }

    fn record(&self, values: &HeapValues, heaps: u64) -> Option<Record> {
        let store = values.tape()?.store().filter(|store| heaps <= store.end())?;
        let (max_at, max) = each_width!(store.cells(), cells => {
            let max = *cells[..heaps as usize].iter().max()?;
            (cells.iter().position(|cell| *cell == max)? as u64, u64::from(max.widen()))
        });
        let rare =
            self.game.rules().main.as_code().and_then(|code| census(&code, store, heaps)).map(|census| RareHeaps {
                mask: u64::from(census.mask).into(),
                uses_parity: census.uses_parity,
                count: census.rare_count.into(),
                last: census.last_rare.map(Into::into),
            });
        Some(Record { max: max.into(), max_at: max_at.into(), rare })
    }
}

impl Explanation {
    /// Makes the report that of a theorem, which needs no computed heap.
    pub(super) fn rest_on(&mut self, theorem: Theorem) {
        (self.status, self.statement) = (Status::Proved, theorem.statement);
        // A theorem on who loses leaves the Grundy values resting on the heaps that were seen.
        if self.grundy.as_ref().is_none_or(|pattern| pattern.status == Status::Proved) {
            self.checked_to = None;
        }
        (self.theorem, self.proof) = (Some(theorem.name.to_owned()), Some(theorem.argument));
    }
}
