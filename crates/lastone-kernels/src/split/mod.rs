//! Grundy values of take-and-break codes. `docs/engine.md` explains the kernels.
//!
//! | Kernel | Runs when |
//! |---|---|
//! | [`general`] | the code repeats, splits in three or never splits; the heap is small; or the others cost more, as with many splitting digits or huge values |
//! | [`dense`] | a finite code splits in two, and its values are below 2^15 |
//! | [`sparse`] | as for dense, but values are below 2^12 and a mask, with or without heap parity, leaves few heaps rare |
//!
//! The engine estimates what each would cost whenever the table has grown by an eighth, and when one gives up.
//! All of them compute the exact value, so the choice, the instruction set and the threads affect only the speed.

mod anchors;
mod bits;
mod census;
mod crew;
mod dense;
mod general;
mod guess;
mod hunt;
mod planes;
#[cfg(target_arch = "x86_64")]
mod sift;
mod sparse;
#[cfg(test)]
mod tests;
mod verify;

pub use census::census;
use lastone_base::budget::Budget;
use lastone_base::error::Result;

use self::census::{Classes, Occurrences, take_parity};
use self::crew::Job;
use self::dense::Dense;
use self::general::General;
use self::planes::SplitMoves;
use self::sparse::Sparse;
use crate::code::Code;
use crate::isa::Isa;
use crate::store::{Cell, Store, each_width};

/// The work, in processor cycles, that repays starting a thread.
const WORK_PER_THREAD: usize = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum KernelChoice {
    General,
    Dense {
        hunting: bool,
    },
    /// With the work for each heap at which another kernel is better.
    Sparse {
        classes: Classes,
        allowance: usize,
    },
}

/// A vector kernel and what it has learned. Only one is kept, since each holds a copy of the table.
#[derive(Debug)]
enum VectorKernel {
    None,
    Dense(Dense),
    Sparse(Sparse),
}

/// Computes the values of one code, heap after heap.
#[derive(Debug)]
pub struct SplitEngine {
    isa: Isa,
    work_per_thread: usize,
    general: General,
    /// For a code that the vector kernels can take.
    moves: Option<SplitMoves>,
    take_parity: Option<usize>,
    kernel: VectorKernel,
    choice: KernelChoice,
    /// The heap at which to choose again.
    review_at: usize,
    /// Where the sparse kernel may next be tried, after it gave up.
    sparse_from: usize,
    tally: Occurrences,
}

impl SplitEngine {
    pub fn new(code: &Code, isa: Isa, budget: &Budget) -> Self {
        let moves = SplitMoves::of(code);
        Self {
            isa,
            work_per_thread: WORK_PER_THREAD,
            general: General::new(code, budget),
            review_at: moves.as_ref().map_or(usize::MAX, SplitMoves::first_heap),
            moves,
            take_parity: take_parity(code),
            kernel: VectorKernel::None,
            choice: KernelChoice::General,
            sparse_from: 0,
            tally: Occurrences::default(),
        }
    }

    /// Appends the values of the heaps below `end` to `store`, which starts at heap 0 and only ever grows.
    ///
    /// After an error the store holds only true values, and a later call carries on.
    pub fn extend(&mut self, store: &mut Store, end: u64, budget: &Budget) -> Result<()> {
        let job = Job { isa: self.isa, budget, goal: end, work_per_thread: self.work_per_thread };
        while store.end() < end {
            let first = store.end() as usize;
            if first >= self.review_at {
                self.choice = each_width!(store.cells(), values => self.choose(values));
                self.review_at = first + first / 8;
            }
            let stop = end.min(self.review_at as u64) as usize;
            self.run(store, stop, &job)?;
            if store.end() < stop as u64 {
                self.review_at = 0;
                self.sparse_from = stop + stop / 8;
            }
        }
        Ok(())
    }

    /// Runs the chosen kernel up to `end`, or until it gives up.
    fn run(&mut self, store: &mut Store, end: usize, job: &Job) -> Result<()> {
        loop {
            match (self.choice, &mut self.kernel, &self.moves) {
                (KernelChoice::General, kernel, _) | (_, kernel, None) => {
                    *kernel = VectorKernel::None;
                    return self.general.extend(store, end, job);
                }
                (KernelChoice::Dense { .. }, VectorKernel::Dense(dense), Some(moves)) => {
                    return dense.extend(moves, store, end, job);
                }
                (KernelChoice::Sparse { classes, allowance }, VectorKernel::Sparse(sparse), Some(moves))
                    if sparse.classes() == classes =>
                {
                    return sparse.extend(moves, store, end, allowance, job);
                }
                (KernelChoice::Dense { hunting }, kernel, _) => {
                    *kernel = VectorKernel::Dense(Dense::new(hunting, job.budget))
                }
                (KernelChoice::Sparse { classes, .. }, kernel, Some(moves)) => {
                    *kernel = VectorKernel::Sparse(Sparse::new(moves, classes, job.budget)?);
                }
            }
        }
    }

    /// The cheapest kernel for the heaps after `values`.
    fn choose<T: Cell>(&mut self, values: &[T]) -> KernelChoice {
        let heap = values.len();
        let largest = values.iter().fold(T::default(), |largest, &value| largest.max(value)).widen() as usize;
        let Some(moves) = self.moves.as_ref().filter(|_| largest < dense::VALUE_LIMIT) else {
            return KernelChoice::General;
        };
        let (span, hunting) = ((largest + 1).next_power_of_two(), dense::hunts_well(self.isa));
        let general = (heap + moves.plain.len() + moves.splits.len() * (8 + span / 64), KernelChoice::General);
        let dense = (dense::cost(moves, heap, span, hunting), KernelChoice::Dense { hunting });
        let (cost, choice) = if dense.0 < general.0 { dense } else { general };
        if largest >= sparse::VALUE_LIMIT || heap < self.sparse_from {
            return choice;
        }
        self.tally.catch_up(values);
        let (classes, rare) = self.tally.best(self.take_parity);
        let recent = (heap / 16).min(1 << 14);
        let recently_rare = (heap - recent..heap).filter(|&heap| classes.is_rare(heap, values[heap].widen())).count();
        let sparse_cost = sparse::cost(moves, heap, largest, rare as usize, recent / (recently_rare + 1) + 1);
        if classes.mask != 0 && sparse_cost < cost {
            KernelChoice::Sparse { classes, allowance: 2 * cost }
        } else {
            choice
        }
    }
}
