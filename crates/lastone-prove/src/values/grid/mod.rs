//! Outcomes of a game of vectors: each losing position plus each vector wins.
//!
//! The [`sweep`] goes through the positions row by row, and stops only at those that nothing has marked. A move such as
//! `(k,2*k)` wins a whole [`line`](mod@line) of positions with one mark; the other moves are [`jumps`], marked one by one.

mod jumps;
mod line;
mod sweep;
#[cfg(test)]
mod tests;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;
use lastone_base::natural::clamped;
use lastone_lang::rules::vectors::Vector;

pub use self::sweep::Sweep;

/// The losing positions in a box.
pub struct Grid {
    frame: Frame,
    /// For each word of 64 cells in which some lose, in rising order: its number, and a bit for each of those.
    losers: Vec<(u64, u64)>,
    _lease: Lease,
}

impl Grid {
    /// Solves every position up to `corner`. Undecided where a vector adds to a heap, or the box is too large.
    pub fn new(vectors: &[Vector], misere: bool, corner: &[UBig], budget: &Budget) -> Result<Self> {
        let (mut losers, mut lease) = (Vec::<(u64, u64)>::new(), budget.lease());
        let sweep = Sweep::new(vectors, misere, corner, budget)?;
        let frame = sweep.frame().clone();
        sweep.for_each_loser(u64::MAX, budget, |heaps| {
            let cell = frame.cell(heaps);
            match losers.last_mut() {
                Some((word, bits)) if *word == cell / 64 => *bits |= 1 << (cell % 64),
                _ => lease.push(&mut losers, (cell / 64, 1 << (cell % 64)))?,
            }
            Ok(())
        })?;
        Ok(Self { frame, losers, _lease: lease })
    }

    pub fn corner(&self) -> &[u64] {
        &self.frame.corner
    }

    /// Whether the player to move wins, if `heaps` lie in the box.
    pub fn first_wins(&self, heaps: &[UBig]) -> Option<bool> {
        let heaps: smallvec::SmallVec<[u64; 4]> = heaps.iter().map(clamped).collect();
        let cell = self.frame.holds(&heaps).then(|| self.frame.cell(&heaps))?;
        let found = self.losers.binary_search_by_key(&(cell / 64), |&(word, _)| word);
        Some(!found.is_ok_and(|at| self.losers[at].1 >> (cell % 64) & 1 == 1))
    }
}

/// A box of positions, whose cells can be numbered in 64 bits. Those in one row differ only in the heap `along`.
#[derive(Clone)]
struct Frame {
    /// The largest size of each heap.
    corner: Vec<u64>,
    /// The heap that can be largest, so that there are few rows.
    along: usize,
}

impl Frame {
    fn new(corner: &[UBig]) -> Option<Self> {
        let corner: Vec<u64> = corner.iter().map(clamped).collect();
        let cells = corner.iter().try_fold(1u64, |cells, heap| cells.checked_mul(heap.checked_add(1)?))?;
        let along = (0..corner.len()).max_by_key(|&heap| corner[heap])?;
        (cells < 1 << 60).then_some(Self { corner, along })
    }

    fn holds(&self, heaps: &[u64]) -> bool {
        is_within(heaps, &self.corner)
    }

    /// The cells in a row.
    fn width(&self) -> u64 {
        self.corner[self.along] + 1
    }

    /// The heaps that tell the rows apart, the one that varies fastest first.
    fn across(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.corner.len()).filter(|&heap| heap != self.along)
    }

    fn row(&self, heaps: &[u64]) -> u64 {
        self.across().rev().fold(0, |row, heap| row * (self.corner[heap] + 1) + heaps[heap])
    }

    fn cell(&self, heaps: &[u64]) -> u64 {
        self.row(heaps) * self.width() + heaps[self.along]
    }
}

/// Whether no heap of `heaps` is above its place in `limits`.
fn is_within(heaps: &[u64], limits: &[u64]) -> bool {
    heaps.iter().zip(limits).all(|(heap, limit)| heap <= limit)
}

/// The 64 bits of `words` from the place `at` on.
#[inline]
fn bits_from(words: &[u64], at: u64) -> u64 {
    let word = (at / 64) as usize;
    ((u128::from(words[word + 1]) << 64 | u128::from(words[word])) >> (at % 64)) as u64
}

/// A claimed vector of zeros for so many bits, and for a word more that [`bits_from`] may read.
fn zero_bits(bits: u64, lease: &mut Lease) -> Result<Vec<u64>> {
    lease.filled(0, usize::try_from(bits / 64 + 2).unwrap_or(usize::MAX))
}
