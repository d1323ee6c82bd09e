//! Holds the periods that a report has observed against a solution, which proves or refutes them.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;

use super::automaton::Automaton;
use super::linear::Affine;
use super::logic::Logic;
use super::solution::Solution;
use crate::explain::{Explanation, Pattern};
use crate::pattern::Period;

/// What the look at one period may cost: about a tenth of a second.
const EFFORT: u64 = 1 << 25;

impl Automaton {
    /// Whether it has this period. It reads a heap, and perhaps then its Grundy value, which rises by the saltus.
    fn repeats(&self, period: &Period, meter: &mut Meter) -> Result<bool> {
        let heap = Affine::track(0);
        let mut later = vec![heap.clone() + Affine::number(period.length.clone())];
        if self.names.len() > 1 {
            later.push(Affine::track(1) + Affine::number(period.saltus.clone()));
        }
        let changes = self.dfa.applied(&later, meter)?.combine(&self.dfa, |a, b| a != b, meter)?;
        let is_late = Logic::at_most(Affine::number(period.start.clone()), heap).compile(self.numeration(), meter)?;
        Ok(changes.and(&is_late, meter)?.is_empty())
    }
}

/// Whether there is an `automaton`, it reads so many numbers, and it is shown to have the `period`.
fn is_shown(period: &Period, automaton: Option<Automaton>, numbers: usize, budget: &Budget) -> bool {
    let automaton = automaton.filter(|automaton| automaton.names.len() == numbers);
    automaton.is_some_and(|automaton| automaton.repeats(period, &mut budget.meter()) == Ok(true))
}

impl Solution {
    /// Proves each observed period of `report`, or takes it out. One of the Grundy values may stay observed, if only
    /// the outcomes are solved and they agree with it.
    pub(super) fn judge_periods(&self, report: &mut Explanation) {
        if let Some(period) = report.outcome.as_ref().and_then(Pattern::unproved) {
            report.outcome = self.outcomes_repeat(&period).then(|| Pattern::proved(period));
            report.has_periods_by_solution |= report.outcome.is_some();
        }
        let Some(period) = report.grundy.as_ref().and_then(Pattern::unproved) else { return };
        if self.values_repeat(&period) {
            report.grundy = Some(Pattern::proved(period));
            report.has_periods_by_solution = true;
        } else if self.has_values() || !self.outcomes_repeat(&of_outcomes(period)) {
            report.withdraw_grundy_period();
        }
    }

    fn outcomes_repeat(&self, period: &Period) -> bool {
        let budget = Budget::default().with_effort(EFFORT);
        is_shown(period, self.automaton(&budget).ok().flatten(), 1, &budget)
    }

    fn values_repeat(&self, period: &Period) -> bool {
        let budget = Budget::default().with_effort(EFFORT);
        is_shown(period, self.automaton_of_values(&budget).ok().flatten(), 2, &budget)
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
