//! The searches for a fact. A new one is a [`Prover`], with an entry in [`recruit`].

mod conjecturer;
mod of_programs;
mod of_quotients;
mod of_rules;
mod quotient_work;

use std::sync::Arc;

use lastone_base::budget::Budget;
use lastone_base::error::Result;

pub use self::conjecturer::Conjecturer;
pub use self::of_quotients::QuotientProver;
pub use self::of_rules::for_a_certificate;
pub use self::quotient_work::QuotientWork;
use crate::automata::Solution;
use crate::fact::Fact;
use crate::need::{Need, Subject};
use crate::quotient::Quotient;

/// A prover starts afresh at each turn and its steps are slow, so this share costs about a twentieth of the time.
pub const USUAL_SHARE: f64 = 1.0 / 48.0;

/// A search for a proof about one list of games. It may keep its work from one call to the next.
pub trait Prover: Send + Sync {
    /// What the trace calls it.
    fn name(&self) -> &'static str;

    /// A new fact that serves `need`. `None` means that no budget would give one, and should come at once where the
    /// rules show that. Under a budget with no deadline it must end by itself.
    fn prove(&mut self, need: &Need, budget: &Budget) -> Result<Option<Fact>>;

    /// While a table or a search is under way, it gets a turn each time that their work has doubled, of this part of it.
    fn share(&self, _need: &Need) -> f64 {
        USUAL_SHARE
    }

    /// What it has found short of a fact.
    fn byproduct(&self) -> Option<Byproduct> {
        None
    }
}

/// What a prover has found on its way, and a report may show.
pub enum Byproduct {
    /// The automaton of the Grundy values.
    Values(Arc<Solution>),
    /// It is not needed where Ferguson's rule decides every position.
    Quotient { quotient: Quotient, is_needed: bool },
}

/// The provers for `subject`, in order, but for those that its rules show at a glance to be of no use.
pub fn recruit(subject: &Subject) -> Vec<Box<dyn Prover>> {
    [of_rules::recruit(subject), of_programs::recruit(subject)].into_iter().flatten().collect()
}
