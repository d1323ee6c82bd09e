//! Misère quotients, for independent heaps that are not tame.

pub(super) mod programs;
#[cfg(test)]
mod tests;

use std::sync::{Arc, PoisonError};

use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_lang::position::Heaps;
use lastone_lang::rules::HeapGame;
use lastone_prove::need::{Need, Subject, games_of};
use lastone_prove::provers::QuotientWork;

use super::Analysis;
use super::decision::Basis;

impl Analysis {
    fn with_quotient_work<T>(&mut self, subject: &Subject, work: impl FnOnce(&mut QuotientWork) -> T) -> Option<T> {
        let shared = self.of_subject(subject).quotient_work.as_ref()?;
        Some(work(&mut shared.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// A basis that is a quotient, if `position` has one that is of use.
    pub(super) fn by_quotient(&mut self, position: &Heaps, need: &Need, budget: &Budget) -> Result<Option<Basis>> {
        let decide = |work: &mut QuotientWork| {
            let is_decided = work.loses(position, budget)?.is_some();
            Ok::<_, Error>(is_decided.then(|| work.fact(need.largest.as_ref())))
        };
        let Some(fact) = self.with_quotient_work(&need.subject, decide).transpose()?.flatten() else {
            return Ok(None);
        };
        let Some(fact) = fact else {
            let words = |work: &mut QuotientWork| work.basis(budget);
            return Ok(self.with_quotient_work(&need.subject, words).map(Basis::Quotient));
        };
        let fact = Arc::new(fact);
        if fact.scope.largest.is_none() {
            self.of_subject(&need.subject).facts.push(Arc::clone(&fact));
        }
        Ok(Some(Basis::Fact(fact)))
    }

    /// For a position that has [`Basis::Quotient`], or follows from one that has.
    pub(super) fn loses_by_quotient(&mut self, position: &Heaps, budget: &Budget) -> Result<bool> {
        let loses = self
            .with_quotient_work(&Subject::Heaps(games_of(position)), |work| work.loses(position, budget))
            .transpose()?
            .flatten();
        loses.ok_or_else(|| Error::undecided("undecided: the position lies outside its quotient"))
    }

    /// The last heap that the quotient of `game` has reached, if it was begun.
    pub(crate) fn heaps_in_quotient(&mut self, game: &HeapGame) -> Option<u64> {
        let last = |work: &mut QuotientWork| Some(work.quotient()?.last_heap() as u64);
        self.with_quotient_work(&game.into(), last)?
    }
}
