//! Misère quotients, for independent heaps that are not tame.

pub(super) mod programs;
mod prover;
mod strategy;

use std::sync::{Arc, Mutex, PoisonError};

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::natural::clamped;
use lastone_lang::position::Heaps;
use lastone_lang::rules::HeapGame;
use lastone_lang::rules::{Moves, Turn};
pub(super) use prover::QuotientProver;
use strategy::ByQuotient;

use super::Analysis;
use super::decision::Basis;
use crate::fact::{Games, Need, Strategy, Subject, games_of};
use crate::quotient::{self, Catalogue, Decider, HeapMoves, ValuePeriod, VisitOption};

/// A sum of different games with a larger heap is left to the search, which need not list all that play can reach.
const LARGEST_LISTED: u64 = 1 << 22;

/// The work on the joint quotient of some games, which positions and the prover share.
pub(super) struct QuotientWork {
    games: Games,
    /// It starts with the first question that needs it.
    started: Option<(Numbering, Decider)>,
}

enum Numbering {
    /// All the games have the same moves.
    BySize(Box<dyn HeapMoves>),
    /// A heap is its size and the place of its game.
    Reached(Catalogue<(UBig, usize)>),
}

impl QuotientWork {
    pub(super) fn of(games: &[HeapGame]) -> Option<Arc<Mutex<Self>>> {
        let suits = games.iter().any(|game| game.rules().misere)
            && games.iter().all(|game| game.kind().has_independent_heaps());
        suits.then(|| Arc::new(Mutex::new(Self { games: games.into(), started: None })))
    }

    /// The moves, if all the games have the same.
    fn common_moves(games: &[HeapGame]) -> Option<&Moves> {
        let moves = &games[0].rules().main;
        games.iter().all(|game| game.rules().main == *moves).then_some(moves)
    }

    fn start(&mut self, budget: &Budget) -> &mut (Numbering, Decider) {
        self.started.get_or_insert_with(|| {
            let numbering = match Self::common_moves(&self.games) {
                Some(moves) => Numbering::BySize(quotient::by_size(moves)),
                None => Numbering::Reached(Catalogue::new(budget)),
            };
            (numbering, Decider::new(budget))
        })
    }

    /// The quotient as a fact, if it is that of one code and covers the heaps up to `largest`, or else all.
    fn strategy(&self, largest: Option<&UBig>) -> Option<ByQuotient> {
        let Some((Numbering::BySize(heaps), decider)) = &self.started else { return None };
        let quotient = Some(decider.quotient()).filter(|quotient| quotient.covers(as_number(largest)))?;
        Some(ByQuotient { quotient: quotient.clone(), code: heaps.code()?.clone() })
    }

    /// Whether the player to move loses, or `None` if a plain search has the better chance.
    fn loses(&mut self, position: &Heaps, budget: &Budget) -> Result<Option<bool>> {
        let games = self.games.clone();
        let sizes = || position.groups.iter().flat_map(|group| group.heaps.iter());
        match self.start(budget) {
            (Numbering::BySize(heaps), decider) => {
                if let Some(numbers) = sizes().map(|size| as_number(Some(size))).collect::<Option<Vec<usize>>>() {
                    return decider.loses(&numbers, &**heaps, budget).map(Some);
                } else if !heaps.code().is_some_and(ValuePeriod::can_be_proved_for) {
                    return Ok(None);
                }
                decider.grow(&**heaps, None, budget).map_err(|error| decider.with_progress(error))?;
                let quotient = decider.quotient();
                Ok(quotient.value_of_all(sizes()).map(|value| quotient.is_losing(value)))
            }
            _ if sizes().any(|size| clamped(size) > LARGEST_LISTED) => Ok(None),
            (Numbering::Reached(catalogue), decider) => {
                let place = |game: &HeapGame| games.iter().position(|other| other == game).unwrap_or(0);
                let names: Vec<(UBig, usize)> = (position.groups.iter())
                    .flat_map(|group| group.heaps.iter().map(|size| (size.clone(), place(&group.game))))
                    .collect();
                let options_of = |(size, game): &(UBig, usize), meter: &mut Meter, visit: &mut VisitOption<_>| {
                    let visit_parts = |parts: &[UBig]| {
                        let names: smallvec::SmallVec<[_; 3]> =
                            parts.iter().map(|part| (part.clone(), *game)).collect();
                        visit(&names).map(|()| true)
                    };
                    games[*game].rules().main.for_each_rest(size, &Turn::default(), meter, visit_parts).map(drop)
                };
                let numbers = catalogue.numbers(&names, options_of, &mut budget.meter())?;
                decider.loses(&numbers, catalogue, budget).map(Some)
            }
        }
    }
}

/// The number of a heap, unless it is too large for anything but a period.
fn as_number(size: Option<&UBig>) -> Option<usize> {
    u32::try_from(size?).ok().map(|size| size as usize)
}

impl Analysis {
    fn with_quotient_work<T>(&mut self, subject: &Subject, work: impl FnOnce(&mut QuotientWork) -> T) -> Option<T> {
        let shared = self.of_subject(subject).quotient_work.as_ref()?;
        Some(work(&mut shared.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// A basis that is a quotient, if `position` has one that is of use.
    pub(super) fn by_quotient(&mut self, position: &Heaps, need: &Need, budget: &Budget) -> Result<Option<Basis>> {
        let decide = |work: &mut QuotientWork| {
            let is_decided = work.loses(position, budget)?.is_some();
            Ok::<_, Error>(is_decided.then(|| work.strategy(need.largest.as_ref())))
        };
        let Some(strategy) = self.with_quotient_work(&need.subject, decide).transpose()?.flatten() else {
            return Ok(None);
        };
        let Some(strategy) = strategy else {
            let words = |work: &mut QuotientWork| work.start(budget).1.basis();
            return Ok(self.with_quotient_work(&need.subject, words).map(Basis::Quotient));
        };
        let is_final = strategy.quotient.cycle().is_some();
        let strategy: Arc<dyn Strategy> = Arc::new(strategy);
        if is_final {
            self.of_subject(&need.subject).strategies.push(Arc::clone(&strategy));
        }
        Ok(Some(Basis::Strategy(strategy)))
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
        let last = |work: &mut QuotientWork| Some(work.started.as_ref()?.1.quotient().last_heap() as u64);
        self.with_quotient_work(&game.into(), last)?
    }
}
