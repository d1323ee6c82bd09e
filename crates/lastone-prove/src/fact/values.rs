//! What a fact says of the Grundy values of single heaps.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::rules::HeapGame;

use super::{About, Conjectured, Fact, Ground};
use crate::pattern::Period;
use crate::values::Values;
use crate::winning::Wanted;
use crate::wording::Theorem;

impl Fact {
    /// The game whose main moves a prover has found the Grundy values of, if that is what it found.
    pub fn valued_game(&self) -> Option<&HeapGame> {
        match &self.ground {
            Ground::AutomatonOfValues(automaton) => Some(&automaton.game),
            Ground::Conjecture(Conjectured { about: About::Values(game), .. }) => Some(game),
            _ => None,
        }
    }

    #[inline]
    pub fn values(&mut self) -> Option<&mut dyn Values> {
        match &mut self.ground {
            Ground::ClosedForm(form) => Some(form.values()),
            Ground::AutomatonOfValues(automaton) => Some(automaton),
            Ground::Conjecture(conjectured @ Conjectured { about: About::Values(_), .. }) => Some(conjectured),
            _ => None,
        }
    }

    /// The theorem, with the lone heaps that lose in normal or in misère play.
    pub fn theorem_of_values(&self, misere: bool) -> Theorem {
        match &self.ground {
            Ground::ClosedForm(form) => form.proof().theorem(misere),
            Ground::AutomatonOfValues(automaton) => automaton.theorem(misere),
            _ => self.theorem(),
        }
    }

    pub fn grundy_period(&self) -> Option<Period> {
        match &self.ground {
            Ground::ClosedForm(form) => form.proof().grundy_period(),
            Ground::Conjecture(conjectured) => conjectured.period(),
            _ => None,
        }
    }

    /// The period of a lone heap's outcomes. Misère play is asked about only if the game [is tame](Self::is_tame).
    pub fn outcome_period(&self, misere: bool) -> Option<Period> {
        match &self.ground {
            Ground::ClosedForm(form) => form.proof().outcome_period(misere),
            _ => self.grundy_period().filter(|period| period.saltus.is_zero()),
        }
    }

    /// Whether no move splits, and every heap of value 0 that has a move has one to value 1.
    ///
    /// Misère sums of such games are played like misère Nim.
    pub fn is_tame(&self) -> bool {
        matches!(&self.ground, Ground::ClosedForm(form) if form.proof().is_tame())
    }

    /// Whether a table is the quicker way to the values of many heaps.
    pub fn is_slow(&self) -> bool {
        matches!(&self.ground, Ground::ClosedForm(form) if form.proof().is_slow())
    }

    /// An amount that leads from `heap` to `value`, for when the moves cannot be listed.
    pub fn known_take(&self, heap: &UBig, value: &UBig) -> Option<UBig> {
        match &self.ground {
            Ground::ClosedForm(form) => form.proof().known_take(heap, value),
            _ => None,
        }
    }

    /// What the first takes to a heap of `value` leave of `heap`, and how many there are if that is `wanted`.
    pub fn rests(
        &self,
        heap: &UBig,
        value: &UBig,
        wanted: Wanted,
        meter: &mut Meter,
    ) -> Result<Option<(Vec<UBig>, UBig)>> {
        match &self.ground {
            Ground::AutomatonOfValues(automaton) => automaton.rests(heap, value, wanted, meter),
            _ => Ok(None),
        }
    }

    /// The ways to split `heap` in two whose values xor to `value`: the first `limit` smaller parts, and how many.
    pub fn splits(
        &self,
        heap: &UBig,
        value: &UBig,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Option<(Vec<UBig>, UBig)>> {
        match &self.ground {
            Ground::ClosedForm(form) => form.proof().splits(heap, value, limit, meter),
            _ => Ok(None),
        }
    }
}
