//! What a theorem or a prover yields, and every question reads.
//!
//! A fact answers what its ground can, in three files: the `values` of single heaps, whole `positions` on heaps, and
//! the `states` of a program. Everything else it answers with `None`.

mod conjectured;
mod positions;
mod states;
mod values;

use std::sync::Arc;

use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::expr::Expr;
use lastone_lang::rules::{Moves, Rules};
use serde::{Deserialize, Serialize};

pub(crate) use self::conjectured::About;
pub use self::conjectured::Conjectured;
use crate::automata::{OfHeaps, OfPositions, OfStates, theorem_of_family};
use crate::counting::{Census, Losers};
use crate::extent::Extent;
use crate::formulas::{Conjecture, Observation};
use crate::need::Need;
use crate::quotient::ByQuotient;
use crate::theorems::{ClosedForm, Criterion};
use crate::wording::Theorem;

/// Its [status](Self::status) is read from its ground, so that no conjecture can be labelled a proof.
pub struct Fact {
    /// The positions that it decides.
    pub scope: Extent,
    pub ground: Ground,
}

/// Why a fact holds, with all that answers, reports and code are made from.
pub enum Ground {
    ClosedForm(ClosedForm),
    Criterion(Criterion),
    AutomatonOfValues(OfHeaps),
    AutomatonOfHeaps(OfPositions),
    AutomatonOfStates(OfStates),
    /// A formula that is true where a start loses, for all values of the `given`s. It decides no single position.
    Family(Expr),
    Quotient(ByQuotient),
    Conjecture(Conjectured),
}

/// How sure a pattern is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// A theorem makes it true of every heap.
    Proved,
    /// It repeats at least twice and covers the last half of what was computed. It may yet break.
    Observed,
    /// No pattern was found.
    Open,
}

impl Status {
    /// That of an answer which rests on `observation`, if on any.
    #[doc(hidden)]
    pub fn of(observation: Option<&Observation>) -> Self {
        if observation.is_some() { Self::Observed } else { Self::Proved }
    }
}

impl Fact {
    /// The Grundy values of `moves`, if a theorem gives them.
    pub fn closed_form(moves: &Moves, budget: &Budget) -> Result<Option<Self>> {
        let form = ClosedForm::of(moves, budget)?;
        Ok(form.map(|form| Self { scope: Extent::after_opening(), ground: Ground::ClosedForm(form) }))
    }

    /// Who wins whole positions under `rules`, if a theorem says so.
    pub fn criterion(rules: &Rules) -> Option<Self> {
        let criterion = Criterion::of(rules)?;
        Some(Self { scope: criterion.scope(), ground: Ground::Criterion(criterion) })
    }

    pub fn status(&self) -> Status {
        Status::of(self.conjecture().map(|conjecture| conjecture.observation()))
    }

    /// What it rests on, if that has no proof.
    pub fn conjecture(&self) -> Option<&Arc<Conjecture>> {
        match &self.ground {
            Ground::Conjecture(conjectured) => Some(&conjectured.conjecture),
            _ => None,
        }
    }

    /// Whether it speaks of the positions of `need`.
    pub fn covers(&self, need: &Need) -> bool {
        match &self.ground {
            _ if !self.scope.covers(need) => false,
            Ground::AutomatonOfHeaps(automaton) => automaton.has_turn(need.heaps[0], &need.turn),
            _ => true,
        }
    }

    pub fn theorem(&self) -> Theorem {
        match &self.ground {
            Ground::ClosedForm(form) => form.proof().theorem(false),
            Ground::Criterion(criterion) => criterion.proof().theorem(),
            Ground::AutomatonOfValues(automaton) => automaton.solution.theorem(),
            Ground::AutomatonOfHeaps(automaton) => automaton.solution.theorem(),
            Ground::AutomatonOfStates(automaton) => automaton.solution.theorem(),
            Ground::Family(losing) => theorem_of_family(losing, &self.scope),
            Ground::Quotient(quotient) => quotient.theorem(),
            Ground::Conjecture(conjectured) => conjectured.theorem(),
        }
    }

    /// An expression in `n`, or in `a`, `b` and so on, that is true where a start loses, if a theorem has a short one
    /// and no period gives it.
    pub fn losing_formula(&self, misere: bool) -> Option<String> {
        match &self.ground {
            Ground::ClosedForm(form) => form.proof().losing_formula(misere),
            Ground::Criterion(criterion) => criterion.proof().losing_formula(),
            _ => None,
        }
    }

    /// The starts that lose, if that needs no look at each.
    pub fn tally(&self, census: &Census, meter: &mut Meter) -> Result<Option<Losers>> {
        match &self.ground {
            Ground::Criterion(criterion) if census.is_plain() => {
                Ok(criterion.proof().count_losing(census, meter)?.map(Losers::counted))
            }
            Ground::AutomatonOfHeaps(automaton) => automaton.solution.tally(census, meter),
            Ground::AutomatonOfStates(automaton) => automaton.tally(census, meter),
            Ground::Quotient(quotient) => quotient.tally(census, meter),
            Ground::Conjecture(conjectured) => Ok(conjectured.tally(census)),
            _ => Ok(None),
        }
    }
}
