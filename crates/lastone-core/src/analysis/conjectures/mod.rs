//! Answers from a conjecture, where the caller allows one and nothing else answers in half the time.
//!
//! A conjecture is put into an [`Analysis`] of its own, which finds moves, sums and counts as it would from a theorem.
//! So nothing that an exact analysis has learnt rests on one.

mod judge;
mod laws;
mod positions;
#[cfg(test)]
mod tests;

use dashu_int::UBig;
use lastone_base::advice::Shortage;
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_lang::ruleset::Ruleset;
use lastone_prove::fact::Fact;
use lastone_prove::formulas::{Conjecture, Diligence, Observation, refusal};
use lastone_prove::need::Need;
use lastone_prove::provers::{Conjecturer, Prover};

use self::judge::judge;
pub(crate) use self::positions::Conjectures;
use super::Analysis;
use super::ranges::Ranged;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// All the exact attempts.
    Exact,
    Conjecture,
}

/// Gives the exact attempts half of the time, then a conjecture, and if there is none the exact attempts the rest.
///
/// Once a conjecture `is_at_hand` they get only a moment, so that a batch does not wait at every position.
fn in_stages<T>(is_at_hand: bool, budget: &Budget, mut attempt: impl FnMut(Stage, &Budget) -> Result<T>) -> Result<T> {
    let mut half = match budget.time_left() {
        Some(left) => budget.clone().with_timeout(left / 2),
        None => budget.clone().with_effort(efforts::BEFORE_A_CONJECTURE),
    };
    if is_at_hand {
        half = half.with_effort(efforts::BEFORE_A_KNOWN_CONJECTURE);
    }
    let undecided = match attempt(Stage::Exact, &half) {
        Err(error) if falls_short(&error, budget) => error,
        ended => return ended,
    };
    let refused = match budget.traced("Conjecture", |budget| attempt(Stage::Conjecture, budget).map(Some)) {
        Err(error) if error.is_undecided() => error,
        ended => return ended.map(|answer| answer.expect("the stage answers or fails")),
    };
    let lacked_time = undecided.shortage() == Some(Shortage::Time);
    let last = if lacked_time { attempt(Stage::Exact, budget) } else { Err(undecided) };
    last.map_err(|error| match refused.message() {
        reason if error.is_undecided() && reason != error.message() => error.adding(reason),
        _ => error,
    })
}

/// Whether the exact attempts ended for the size of the question, so that a conjecture may still answer it.
fn falls_short(error: &Error, budget: &Budget) -> bool {
    budget.can_retry_after(error) || error.kind() == ErrorKind::Limit
}

fn conjectured(mut prover: Conjecturer, need: &Need, budget: &Budget) -> Result<Fact> {
    prover.prove(need, budget)?.ok_or_else(|| refusal("none was found"))
}

impl Analysis {
    /// The conjecture that its answers rest on, if they rest on one.
    pub(crate) fn observation(&self) -> Option<&Observation> {
        self.assumed.as_deref().map(Conjecture::observation)
    }

    /// A conjecture for all starts of `game`, in the names that its rules use.
    pub(crate) fn observe(
        game: &Ruleset,
        wants_values: bool,
        diligence: Diligence,
        budget: &Budget,
    ) -> Result<Conjecture> {
        Conjecture::of_game(game, wants_values, diligence, judge, budget)
    }

    /// The answer to a `question` about the range of `need`, and the new analysis that gave it.
    ///
    /// A conjecture has to cover the `heaps`.
    pub(super) fn exact_or_conjectured<T>(
        need: &Need,
        game: &Ranged,
        heaps: &[UBig],
        budget: &Budget,
        question: impl Fn(&mut Self, &Budget) -> Result<T>,
    ) -> Result<(T, Self)> {
        in_stages(false, budget, |stage, budget| {
            let mut analysis = match stage {
                Stage::Exact => Self::default(),
                Stage::Conjecture => Self::supposing(need, game, heaps, budget)?,
            };
            Ok((question(&mut analysis, budget)?, analysis))
        })
    }

    /// An analysis that takes a conjecture for granted, which was checked at the end of the range of `need`.
    fn supposing(need: &Need, game: &Ranged, heaps: &[UBig], budget: &Budget) -> Result<Self> {
        let fact = match game.heaps() {
            Some(game) => conjectured(Conjecturer::OfHeaps { game, heaps, judges: judge }, need, budget),
            None => match game.ruleset().program() {
                Some(program) => conjectured(Conjecturer::OfStates(program), need, budget),
                None => Err(refusal("one-line rules need a value for each `given`")),
            },
        }?;
        if let (Some(conjecture), Some(largest)) = (fact.conjecture(), &need.largest) {
            conjecture.check_near_size(largest, budget)?;
        }
        Self::granting(need, fact, budget)
    }

    /// An analysis that knows `fact`, and runs no prover.
    fn granting(need: &Need, fact: Fact, budget: &Budget) -> Result<Self> {
        let mut analysis = Self { is_racing: true, ..Self::default() };
        analysis.learn(need, fact, budget)?;
        Ok(analysis)
    }
}
