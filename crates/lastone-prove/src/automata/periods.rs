//! Holds observed periods against a solution, which proves or refutes them.

use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::relation::{Affine, Logic};

use super::automaton::Automaton;
use super::compile::Compile;
use super::solution::Solution;
use crate::pattern::Period;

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
    /// Whether the outcomes are shown to have this `period`.
    pub fn outcomes_repeat(&self, period: &Period) -> bool {
        let budget = Budget::default().with_effort(efforts::PERIOD_OF_AN_AUTOMATON);
        is_shown(period, self.automaton(&budget).ok().flatten(), 1, &budget)
    }

    /// Whether the Grundy values are shown to have this `period`.
    pub fn values_repeat(&self, period: &Period) -> bool {
        let budget = Budget::default().with_effort(efforts::PERIOD_OF_AN_AUTOMATON);
        is_shown(period, self.automaton_of_values(&budget).ok().flatten(), 2, &budget)
    }
}
