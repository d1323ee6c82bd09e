//! The work on the joint quotient of some games.

use std::sync::{Arc, Mutex};

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::clamped;
use lastone_lang::position::Heaps;
use lastone_lang::rules::{HeapGame, Moves, Turn};

use crate::extent::Extent;
use crate::fact::{Fact, Ground};
use crate::need::Games;
use crate::quotient;
use crate::quotient::{ByQuotient, Catalogue, Decider, HeapMoves, Quotient, ValuePeriod, VisitOption};

/// A sum of different games with a larger heap is left to the search, which need not list all that play can reach.
const LARGEST_LISTED: u64 = 1 << 22;

/// The work on the joint quotient of some games, which positions and the prover share.
pub struct QuotientWork {
    pub(super) games: Games,
    /// It starts with the first question that needs it.
    started: Option<(Numbering, Decider)>,
}

pub(super) enum Numbering {
    /// All the games have the same moves.
    BySize(Box<dyn HeapMoves>),
    /// A heap is its size and the place of its game.
    Reached(Catalogue<(UBig, usize)>),
}

impl QuotientWork {
    pub fn of(games: &[HeapGame]) -> Option<Arc<Mutex<Self>>> {
        let suits = games.iter().any(|game| game.rules().misere)
            && games.iter().all(|game| game.kind().has_independent_heaps());
        suits.then(|| Arc::new(Mutex::new(Self { games: games.into(), started: None })))
    }

    /// The moves, if all the games have the same.
    pub(super) fn common_moves(games: &[HeapGame]) -> Option<&Moves> {
        let moves = &games[0].rules().main;
        games.iter().all(|game| game.rules().main == *moves).then_some(moves)
    }

    pub(super) fn start(&mut self, budget: &Budget) -> &mut (Numbering, Decider) {
        self.started.get_or_insert_with(|| {
            let numbering = match Self::common_moves(&self.games) {
                Some(moves) => Numbering::BySize(quotient::by_size(moves)),
                None => Numbering::Reached(Catalogue::new(budget)),
            };
            (numbering, Decider::new(budget))
        })
    }

    /// The quotient as a fact, if it is that of one code and covers the heaps up to `largest`, or else all.
    pub fn fact(&self, largest: Option<&UBig>) -> Option<Fact> {
        let Some((Numbering::BySize(heaps), decider)) = &self.started else { return None };
        let quotient = Some(decider.quotient()).filter(|quotient| quotient.covers(as_number(largest)))?;
        let ground = Ground::Quotient(ByQuotient { quotient: quotient.clone(), code: heaps.code()?.clone() });
        let largest = quotient.cycle().is_none().then(|| quotient.last_heap().into());
        Some(Fact { scope: Extent { largest, ..Extent::after_opening() }, ground })
    }

    /// The quotient as far as it has grown, if it was begun.
    pub fn quotient(&self) -> Option<&Quotient> {
        self.started.as_ref().map(|(_, decider)| decider.quotient())
    }

    /// What the last position was decided by, as a noun phrase.
    pub fn basis(&mut self, budget: &Budget) -> String {
        self.start(budget).1.basis()
    }

    /// Whether the player to move loses, or `None` if a plain search has the better chance.
    pub fn loses(&mut self, position: &Heaps, budget: &Budget) -> Result<Option<bool>> {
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
pub(super) fn as_number(size: Option<&UBig>) -> Option<usize> {
    u32::try_from(size?).ok().map(|size| size as usize)
}
