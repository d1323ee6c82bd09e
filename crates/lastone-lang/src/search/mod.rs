//! The one search: memoised, depth first from a position down, and on a stack of its own.
//!
//! An [`Arena`] numbers the positions and lists their options, and a [`Measure`] says what is worked out from them.
//! Options are made one at a time, so that the first one that wins ends the work on a position.

mod cycles;
pub mod eager;
mod explorer;
pub mod heaps;
pub mod interner;
pub mod interpreter;
mod machine;
mod measures;
mod memo;
pub mod positions;
pub mod sums;
mod trail;

pub use explorer::Explorer;
use lastone_base::advice::Shortage;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Error;
pub use measures::{Grundy, Leads, Lengths, LongLeads, Outcomes, Race};
pub use memo::Memo;
pub use positions::{Scale, Search};
use trail::Trail;

use crate::program::Verdict;

/// A position, as its arena packs or numbers it. It is below 2^63.
pub type Node = u64;

/// Why a search gave no value.
#[derive(Debug)]
pub enum Halt {
    Failed(Error),
    /// Play can return to this position, and the measure has no value for that.
    Cycle(Node),
    /// A number does not fit where the arena or the measure keeps it.
    Overflow,
}

/// How a visit to the options of a position ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// The game is over, whatever moves there might be.
    Ended(Verdict),
    /// The visitor had enough. The cursor stands at the option that it refused.
    Stopped,
    Finished,
}

/// Positions, moves and endings.
pub trait Arena {
    /// What a move scores.
    type Gain;

    /// The numbers that it takes to mark one option of a position.
    fn cursor_len(&self) -> usize;

    /// Whether the player who cannot move wins.
    fn is_misere(&self) -> bool;

    /// Visits the options of `node` until `visit` returns false. An option is one position, or the heaps of a split.
    ///
    /// A fresh `cursor` is all zeros. Otherwise the visit starts again at the option where it stopped.
    fn options(
        &mut self,
        node: Node,
        cursor: &mut [u64],
        is_fresh: bool,
        meter: &mut Meter,
        visit: impl FnMut(&[Node], &Self::Gain) -> bool,
    ) -> Result<Listing, Halt>;
}

/// What the memo holds of a position. The default is that nothing is known.
pub trait MemoCell: Copy + Eq + Default + From<u8> + Into<u64> + TryFrom<u64> {
    /// Play has reached the position, and its value is not certain yet.
    fn open() -> Self {
        1.into()
    }
}

impl<C: Copy + Eq + Default + From<u8> + Into<u64> + TryFrom<u64>> MemoCell for C {}

/// What a measure makes of one option.
pub enum Look {
    Next,
    /// The other options cannot change the value.
    Enough,
    /// The option waits for the value of this position.
    Needs(Node),
    Halted(Halt),
}

/// A value of positions that follows from the values of their options. `sofar` is its own record of those seen.
pub trait Measure<Gain> {
    type Cell: MemoCell;

    fn begin(&mut self) -> u64 {
        0
    }

    fn look(
        &mut self,
        sofar: &mut u64,
        option: &[Node],
        gain: &Gain,
        memo: &Memo<Self::Cell>,
        lease: &mut Lease,
    ) -> Look;

    /// The value, or still [`MemoCell::open`] where it hangs on a cycle.
    fn end(&mut self, sofar: u64, listing: Listing, is_misere: bool) -> Result<Self::Cell, Halt>;

    /// The value of any position that has an option worth `cell`, if that is enough to tell.
    fn above(_cell: Self::Cell) -> Option<Self::Cell> {
        None
    }

    /// Whether a value holds the number of moves to the end.
    const COUNTS_MOVES: bool = false;
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Halt {
    /// The error, for an arena of any numbers in which every move makes progress.
    pub fn into_error(self) -> Error {
        match self {
            Self::Failed(error) => error,
            _ => Error::undecided("undecided: the game is too long to measure"),
        }
    }
}

/// The values that have been found in one arena.
pub struct Descent<M, C> {
    pub measure: M,
    memo: Memo<C>,
    trail: Trail,
    cursor: Vec<u64>,
    /// The positions whose options are all seen, and whose value hangs on a cycle.
    unsure: Vec<Node>,
    lease: Lease,
}

impl<M: Default, C: MemoCell> Descent<M, C> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            measure: M::default(),
            memo: Memo::new(budget),
            trail: Trail::new(budget),
            cursor: Vec::new(),
            unsure: Vec::new(),
            lease: budget.lease(),
        }
    }

    pub fn positions(&self) -> u64 {
        self.memo.len()
    }

    /// The value of `root`. After a failure, what is kept is still right.
    pub fn value<A: Arena>(&mut self, arena: &mut A, root: Node, meter: &mut Meter) -> Result<C, Halt>
    where
        M: Measure<A::Gain, Cell = C>,
    {
        if self.memo.get(root) != C::default() {
            return Ok(self.memo.get(root));
        }
        let mut node = root;
        let found = self
            .descend(arena, &mut node, meter)
            .and_then(|()| cycles::settle(arena, &mut self.unsure, &mut self.memo, M::COUNTS_MOVES, meter));
        if let Err(halt) = found {
            self.retreat(node, &halt, meter.budget());
            return Err(halt);
        }
        Ok(self.memo.get(root))
    }

    fn descend<A: Arena>(&mut self, arena: &mut A, node: &mut Node, meter: &mut Meter) -> Result<(), Halt>
    where
        M: Measure<A::Gain, Cell = C>,
    {
        let Self { measure, memo, trail, cursor, unsure, lease, .. } = self;
        cursor.clear();
        cursor.resize(arena.cursor_len(), 0);
        memo.set(*node, C::open())?;
        let (mut sofar, mut is_fresh) = (measure.begin(), true);
        loop {
            meter.advance(16, "positions", memo.len(), None)?;
            let mut last = Look::Next;
            let listing = arena.options(*node, cursor, is_fresh, meter, |option, gain| {
                match measure.look(&mut sofar, option, gain, memo, lease) {
                    Look::Next => return true,
                    look => last = look,
                }
                false
            })?;
            match last {
                Look::Halted(halt) => return Err(halt),
                Look::Needs(option) => {
                    trail.push(*node, sofar, cursor)?;
                    *node = option;
                    memo.set(option, C::open())?;
                    cursor.iter_mut().for_each(|place| *place = 0);
                    (sofar, is_fresh) = (measure.begin(), true);
                    continue;
                }
                Look::Next | Look::Enough => {}
            }
            let mut found = Some(measure.end(sofar, listing, arena.is_misere())?);
            while let Some(cell) = found {
                if cell == C::open() {
                    lease.push(unsure, *node)?;
                }
                memo.set(*node, cell)?;
                let Some(parent) = trail.pop(cursor) else { return Ok(()) };
                (*node, sofar) = parent;
                found = M::above(cell);
            }
            is_fresh = false;
        }
    }

    /// Forgets the positions that were left open, or everything where that is quicker or frees memory that ran out.
    fn retreat(&mut self, node: Node, halt: &Halt, budget: &Budget) {
        let is_full = matches!(halt, Halt::Failed(error) if error.shortage() == Some(Shortage::Memory));
        if is_full || self.trail.is_long() || self.unsure.len() > 1 << 16 {
            *self = Self::new(budget);
            return;
        }
        let waiting = std::iter::from_fn(|| self.trail.pop(&mut self.cursor).map(|(node, _)| node));
        for node in waiting.chain(self.unsure.drain(..)).chain([node]) {
            self.memo.forget(node);
        }
    }
}
