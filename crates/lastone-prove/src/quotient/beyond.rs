//! Decides positions past a partial quotient: by growing it, and by a search that ends wherever it applies.

use lastone_base::advice::Shortage;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::phrase::counted;
use lastone_lang::program::Verdict;
use lastone_lang::search::eager::{Eager, Generator};
use lastone_lang::search::{Descent, Halt, Outcomes, Race};

use super::heaps::HeapMoves;
use super::sums::{Shortener, Sum, read, written};
use super::{Grower, Quotient};

/// The steps of the first turns. Later ones grow with the work so far, since the end of a turn wastes some.
const FIRST_TURN: u64 = 1 << 24;

/// Neither way is known to end sooner, so they take turns, and each keeps what it has found.
pub struct Decider {
    grower: Grower,
    shortener: Shortener,
    /// The positions that the search has met, and their outcomes.
    searched: Option<(Eager<()>, Descent<Outcomes, u8>)>,
    /// The steps that were given to the growth and to the search. The one that is behind goes next.
    given: [u64; 2],
    /// What has stopped the growth, other than time.
    obstacle: Option<Error>,
}

impl Decider {
    pub fn new(budget: &Budget) -> Self {
        Self {
            grower: Grower::new(budget),
            shortener: Shortener::default(),
            searched: None,
            given: [0; 2],
            obstacle: None,
        }
    }

    pub fn quotient(&self) -> &Quotient {
        self.grower.quotient()
    }

    /// What its answers rest on, as a noun phrase.
    pub fn basis(&self) -> String {
        let quotient =
            format!("a verified misère quotient of the first {}", counted(self.quotient().last_heap() as u64, "heap"));
        match self.positions_searched() {
            0 => quotient,
            searched => format!("an exact search of {}, which ends in {quotient}", counted(searched, "position")),
        }
    }

    /// Adds to an undecided `error` how far the work has come.
    pub fn with_progress(&self, error: Error) -> Error {
        let (order, heaps) = (self.quotient().order(), counted(self.quotient().last_heap() as u64, "heap"));
        let verified = format!("the last misère quotient that was verified has order {order}, for the first {heaps}");
        match self.positions_searched() {
            _ if !error.is_undecided() => error,
            0 => error.adding(verified),
            searched => {
                error.adding(format!("{verified}, and the search had decided {}", counted(searched, "position")))
            }
        }
    }

    /// Grows the quotient until it covers the heap `last`, or is proved for all. `heaps` must be the same each time.
    pub fn grow(&mut self, heaps: &dyn HeapMoves, last: Option<usize>, budget: &Budget) -> Result<()> {
        // A question asks twice before it gives up. The next one may have more memory.
        if let Some(error) = self.obstacle.take_if(|_| !self.grower.quotient().covers(last)) {
            return Err(error);
        }
        self.grower.grow(heaps, last, &mut budget.meter()).inspect_err(|error| {
            if error.shortage() != Some(Shortage::Time) && error.kind() != ErrorKind::Interrupted {
                self.obstacle = Some(error.clone());
                self.grower.rest();
            }
        })
    }

    /// Whether the player to move loses `position`, whose heaps must be numbered below 2^32.
    pub fn loses(&mut self, position: &[usize], heaps: &dyn HeapMoves, budget: &Budget) -> Result<bool> {
        self.take_turns(position, heaps, budget).map_err(|error| self.with_progress(error))
    }

    fn take_turns(&mut self, position: &[usize], heaps: &dyn HeapMoves, budget: &Budget) -> Result<bool> {
        let largest = position.iter().copied().max().unwrap_or(0);
        let mut search_failure = None;
        while !self.quotient().covers(Some(largest)) {
            if self.obstacle.is_none() && (self.given[0] <= self.given[1] || search_failure.is_some()) {
                self.grow_for_a_turn(largest, heaps, budget)?;
                continue;
            } else if let Some(error) = search_failure {
                return Err(error);
            }
            let steps = FIRST_TURN.max(self.given[1] / 2);
            match self.search(position, heaps, &budget.clone().with_effort(steps)) {
                Err(error) if !budget.can_retry_after(&error) => return Err(error),
                Err(error) if error.shortage() == Some(Shortage::Time) => self.given[1] += steps,
                Err(error) => {
                    // The growth may have lacked the memory that is free now.
                    (self.searched, self.obstacle) = (None, None);
                    search_failure = Some(error);
                }
                Ok(loses) => return Ok(loses),
            }
        }
        Ok(self.quotient().loses(position.iter().copied()))
    }

    fn grow_for_a_turn(&mut self, last: usize, heaps: &dyn HeapMoves, budget: &Budget) -> Result<()> {
        let (steps, before) = (FIRST_TURN.max(self.given[0] / 4), self.quotient().last_heap());
        if self.grow(heaps, Some(last), &budget.clone().with_effort(steps)).is_err() {
            budget.check()?;
            // A turn without a new heap may be lost on an infinite quotient, so it counts for more.
            self.given[0] += if self.quotient().last_heap() > before { steps } else { 2 * steps };
        }
        Ok(())
    }

    fn search(&mut self, position: &[usize], heaps: &dyn HeapMoves, budget: &Budget) -> Result<bool> {
        let meter = &mut budget.meter();
        let root = self.shortener.start(position, heaps, meter)?;
        let (positions, mut outcomes) =
            self.searched.take().unwrap_or_else(|| (Eager::new((), budget), Descent::new(budget)));
        let mut arena =
            positions.with(Shortened { quotient: self.grower.quotient(), heaps, shortener: &self.shortener });
        let outcome = arena
            .root(written(&root, &mut Vec::new()))
            .and_then(|root| outcomes.value(&mut arena, root, meter).map_err(Halt::into_error));
        self.searched = Some((arena.with(()), outcomes));
        Ok(Race::of(outcome?).verdict == Verdict::Lose)
    }

    fn positions_searched(&self) -> u64 {
        self.searched.as_ref().map_or(0, |(_, outcomes)| outcomes.positions())
    }
}

/// The end of the game stands for all positions that the quotient calls won.
const WON: &[u8] = &[];
/// This is no position. It stands for those that are lost, and so its one option is [`WON`].
const LOST: &[u8] = &[0];

/// A heap past the quotient may tell apart what the quotient does not, so only whole positions are looked up in it.
struct Shortened<'a> {
    quotient: &'a Quotient,
    heaps: &'a dyn HeapMoves,
    shortener: &'a Shortener,
}

impl Generator for Shortened<'_> {
    fn is_misere(&self) -> bool {
        true
    }

    fn for_each_option(
        &self,
        key: &[u8],
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> Result<bool>,
    ) -> Result<bool> {
        if key == LOST {
            return visit(WON);
        }
        let (mut beyond, mut memory, mut has_won_option) = (Vec::new(), meter.budget().lease(), false);
        let look = |option: Sum| {
            if !self.quotient.covers(Some(option.first().map_or(0, |&largest| largest as usize))) {
                memory.grow(if option.spilled() { size_of_val(&*option) as u64 } else { 0 })?;
                memory.push(&mut beyond, option).map(|()| true)
            } else if self.quotient.loses(option.iter().map(|&heap| heap as usize)) {
                visit(LOST)
            } else {
                Ok(std::mem::replace(&mut has_won_option, true) || visit(WON)?)
            }
        };
        if !self.shortener.for_each_option(&read(key), self.heaps, meter, look)? {
            return Ok(false);
        }
        // The smallest is nearest to the quotient. It comes last, and so is tried first.
        beyond.sort_unstable_by(|a, b| b.cmp(a));
        let key = &mut Vec::new();
        beyond.iter().try_fold(true, |goes_on, option| Ok(goes_on && visit(written(option, key))?))
    }
}
