//! Adds to a report what only one kind of ground knows.

use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_lang::expr::Expr;
use lastone_prove::automata::{OfStates, Solution};
use lastone_prove::extent::Extent;
use lastone_prove::fact::{Ground, Status};
use lastone_prove::need::Need;
use lastone_prove::pattern::Period;
use lastone_prove::provers::Byproduct;
use lastone_prove::quotient::{ByQuotient, Quotient};

use super::{Explanation, LosingPositions, Pattern};
use crate::analysis::Analysis;

impl Explanation {
    /// Adds what the provers and the facts for `need` have found.
    pub(super) fn annotate(&mut self, analysis: &Analysis, need: &Need) {
        for byproduct in analysis.byproducts(need) {
            match byproduct {
                Byproduct::Values(solution) => self.solution = Some(solution),
                Byproduct::Quotient { quotient, is_needed } => self.add_quotient(&quotient, is_needed),
            }
        }
        for fact in analysis.known_facts(need) {
            match &fact.ground {
                Ground::AutomatonOfHeaps(automaton) => self.add_solution(&automaton.solution),
                Ground::AutomatonOfStates(OfStates { solution, mirror: None, .. }) => self.add_solution(solution),
                Ground::AutomatonOfStates(mirrored) => self.add_mirrored(&mirrored.solution, &fact.scope),
                Ground::Family(losing) => self.losing = Some(LosingPositions::of_formula(losing, &fact.scope)),
                Ground::Quotient(quotient) => self.add_lone_heaps(quotient),
                Ground::ClosedForm(_) | Ground::Criterion(_) | Ground::AutomatonOfValues(_) | Ground::Conjecture(_) => {
                }
            }
        }
    }

    fn add_quotient(&mut self, quotient: &Quotient, is_needed: bool) {
        if is_needed {
            self.strategy = Some(match self.strategy.take() {
                Some(lone) => format!("{lone} {}", quotient.usage()),
                None => quotient.usage(),
            });
        }
        self.quotient = Some(quotient.report(is_needed));
    }

    fn add_lone_heaps(&mut self, ground: &ByQuotient) {
        // Where heaps never split, a report has said all that it can of lone heaps already.
        if ground.code.most_parts() <= 1 {
            return;
        }
        let Some((outcomes, losing)) = ground.lone_heaps(&mut Budget::default().meter()) else { return };
        self.outcome = Some(Pattern::proved(outcomes));
        self.checked_to = Some((ground.quotient.last_heap() as u64).into());
        self.strategy =
            Some(format!("{} With one heap, the player to move loses on {losing}.", ground.quotient.usage()));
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
        let formula = solution.best_formula();
        let brief = solution.theorem();
        let theorem = solution.theorem_by(formula.as_ref());
        let extent = solution.extent(&self.rules.0);
        let of_theorem = LosingPositions::of_theorem(&theorem, &extent);
        let statement = if solution.has_values() { theorem.statement.clone() } else { of_theorem.sentence.clone() };
        self.judge_periods(solution);
        if self.strategy == Some(extent.strategy(&brief)) {
            self.strategy = Some(extent.strategy(&theorem));
        }
        if self.statement == brief.statement || self.statement == extent.statement(&brief) {
            self.statement.clone_from(&statement);
        }
        let losing = formula.as_ref().map(|formula| LosingPositions::of_formula(formula, &extent));
        self.losing = match self.losing.take() {
            Some(known) if known.formula.is_some() || losing.is_none() => Some(known),
            _ => losing.or(Some(of_theorem)),
        };
        self.automaton = if formula.is_none() { solution.diagram() } else { None };
        self.solution.get_or_insert_with(|| Arc::clone(solution));
        // The report may be of Grundy values that are not proved.
        if self.status != Status::Proved {
            self.statement = format!("{statement} That is proved. {}", self.statement);
            self.proof = Some(theorem.argument);
        } else {
            self.stopped = None;
        }
    }

    /// Proves each observed period, or takes it out. One of the Grundy values may stay observed, if only the outcomes
    /// are solved and they agree with it.
    fn judge_periods(&mut self, solution: &Solution) {
        if let Some(period) = self.outcome.as_ref().and_then(Pattern::unproved) {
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

/// A period that the outcomes have, if the Grundy values have this one.
fn of_outcomes(period: Period) -> Period {
    if period.saltus.is_zero() {
        return period;
    }
    // Values that have risen once are never 0 again.
    Period { start: period.start + period.length, length: UBig::ONE, saltus: UBig::ZERO }
}
