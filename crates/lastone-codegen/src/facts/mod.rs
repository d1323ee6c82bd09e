//! What the writer is told of a game, and the pseudocode of each kind of ground.

mod automata;
mod closed_forms;
mod criteria;
pub(crate) mod laws;
pub(crate) mod periodic;
mod quotients;

use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::rules::HeapGame;
use lastone_lang::rules::ranges::Run;
use lastone_lang::ruleset::Ruleset;
use lastone_prove::fact::{Fact, Ground};
use lastone_prove::formulas::Conjecture;
use lastone_prove::laws::Stated;
use lastone_prove::pattern::Period;
use lastone_prove::values::Values;
use lastone_prove::wording::Theorem;

use crate::pseudocode::Draft;

/// Where the facts come from. The writer asks for them, and looks for none itself.
pub trait Facts {
    /// What is proved of the `starts` of `game`. A fact about whole positions must be one that `has_code`.
    fn of_heaps(
        &mut self,
        game: &HeapGame,
        starts: Starts,
        has_code: &dyn Fn(&Fact) -> bool,
        budget: &Budget,
    ) -> Result<Option<HeapProof<'_>>>;

    /// A fact about all starts of a program, or of one-line rules with open `given`s.
    fn of_states(&mut self, game: &Ruleset, wants_values: bool, budget: &Budget) -> Result<Option<Arc<Fact>>>;

    fn conjecture(&mut self, game: &Ruleset, wants_values: bool, budget: &Budget) -> Result<Conjecture>;

    /// A law of a list game: a proved one, or with `is_observed` one that has no proof.
    fn law(&mut self, game: &Ruleset, is_observed: bool, budget: &Budget) -> Result<Option<Stated>>;

    /// Whether the Grundy values of single heaps decide the starts of `game`.
    fn heaps_add(&mut self, game: &HeapGame, budget: &Budget) -> Result<bool>;

    /// The heap by which the Grundy values of `game` have been through their period once, if they have a level one.
    fn level_end(&self, game: &HeapGame) -> Option<u64>;
}

/// The starts that the code has to answer.
#[derive(Clone, Copy)]
pub struct Starts {
    pub is_many: bool,
    pub wants_values: bool,
    /// Whether a loop would do instead, which keeps the search for a proof short.
    pub is_optional: bool,
}

pub enum HeapProof<'a> {
    Positions(Arc<Fact>),
    /// Grundy values, unless only the outcome of a lone heap is wanted.
    Values(&'a mut dyn ProvedValues),
}

/// The values of single heaps, proved for all of them by a fact or by a period.
pub trait ProvedValues {
    fn theorem(&self, misere: bool) -> Option<Theorem>;

    fn fact(&self) -> Option<&Fact>;

    fn values(&mut self) -> &mut dyn Values;

    fn period(&self) -> Option<Period>;

    fn outcome_period(&mut self, misere: bool, meter: &mut Meter) -> Result<Option<Period>>;

    /// The first stretch of losing heaps in `low..=high`.
    fn losing_run(&mut self, misere: bool, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Run>>;
}

/// Writes what `fact` knows, states its cost, and returns whether it could.
///
/// That is `heap_value` for a fact about values, and otherwise `first_wins`, of a list if the heaps are `many`. Where a
/// program has many heaps, it is their values.
pub(crate) fn write(fact: &Fact, code: &mut Draft, many: bool, budget: &Budget) -> Result<bool> {
    match &fact.ground {
        Ground::ClosedForm(form) => Ok(closed_forms::write(form, code)),
        Ground::Criterion(criterion) => Ok(criteria::write(criterion, code)),
        Ground::AutomatonOfValues(automaton) => automata::write(&automaton.solution, code, true, budget),
        Ground::AutomatonOfHeaps(automaton) => Ok(!many && automata::write(&automaton.solution, code, false, budget)?),
        Ground::AutomatonOfStates(automaton) => {
            Ok(automaton.has_own_starts && automata::write(&automaton.solution, code, many, budget)?)
        }
        Ground::Family(losing) if !many => {
            code.formula(losing, fact.scope.holds_for.as_ref(), false);
            Ok(true)
        }
        Ground::Quotient(ground) => Ok(quotients::write(&ground.quotient, code, many)),
        // A conjecture is written by an approach of its own, which labels it.
        Ground::Family(_) | Ground::Conjecture(_) => Ok(false),
    }
}
