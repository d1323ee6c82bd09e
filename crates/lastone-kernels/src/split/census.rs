//! The division of heaps into rare and common.
//!
//! A heap is common when its value has an odd number of bits under a mask. Two common parts xor to a rare value,
//! so in many games almost every heap is common. In some, the parity of the heap's size counts as one more bit.

use crate::code::Code;
use crate::store::{Cell, Store, each_width};

/// Beyond this the table of masks would outgrow the values themselves.
const LARGEST_VALUE: u32 = (1 << 18) - 1;

/// The mask that leaves the fewest rare heaps, and those heaps. Heap 0 counts like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RareCensus {
    pub mask: u32,
    /// Whether the parity of a heap's size counts too.
    pub uses_parity: bool,
    pub rare_count: u64,
    pub last_rare: Option<u64>,
}

/// The census of the heaps below `end`, for a finite code that splits in two and never in three.
///
/// Among equally good masks it takes one without parity, and then the smallest.
pub fn census(code: &Code, store: &Store, end: u64) -> Option<RareCensus> {
    let end = end.min(store.end()) as usize;
    if code.most_parts() != 2 || !code.repeating().is_empty() || end == 0 {
        return None;
    }
    each_width!(store.cells(), values => {
        let values = &values[..end];
        if values.iter().max()?.widen() > LARGEST_VALUE {
            return None;
        }
        let mut tally = Occurrences::default();
        tally.catch_up(values);
        let (classes, rare_count) = tally.best(take_parity(code));
        let last_rare = (0..end).rev().find(|&heap| classes.is_rare(heap, values[heap].widen()));
        let (mask, uses_parity) = (classes.mask, classes.parity.is_some());
        Some(RareCensus { mask, uses_parity, rare_count, last_rare: last_rare.map(|heap| heap as u64) })
    })
}

/// The parity that all the amounts before a split share, if they do. Only then can a heap's parity count.
pub(super) fn take_parity(code: &Code) -> Option<usize> {
    let mut parities = code.leading().iter().enumerate().filter(|(_, digit)| digit.leaves(2)).map(|(take, _)| take % 2);
    let first = parities.next()?;
    parities.all(|parity| parity == first).then_some(first)
}

/// A rule for which heaps are rare, under which a split into two common parts gives a value rare for the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Classes {
    pub mask: u32,
    /// The [`take_parity`], when the size of a heap counts.
    pub parity: Option<usize>,
}

impl Classes {
    #[inline(always)]
    pub(super) fn is_rare(self, heap: usize, value: u32) -> bool {
        let size_bit = self.parity.map_or(0, |take| heap + take);
        ((value & self.mask).count_ones() as usize + size_bit).is_multiple_of(2)
    }
}

/// How often each value occurs at even and at odd heaps.
#[derive(Debug, Default)]
pub(super) struct Occurrences {
    counts: Vec<[i64; 2]>,
    heaps: usize,
}

impl Occurrences {
    /// Counts the heaps of `values` that are new.
    pub(super) fn catch_up<T: Cell>(&mut self, values: &[T]) {
        let values = &values[self.heaps..];
        let bits = values.iter().fold(0, |bits, value| bits | value.widen());
        self.counts.resize(self.counts.len().max((bits as usize + 1).next_power_of_two()), [0; 2]);
        for (heap, value) in (self.heaps..).zip(values) {
            self.counts[value.widen() as usize][heap % 2] += 1;
        }
        self.heaps += values.len();
    }

    /// The classes with the fewest rare heaps, and their number.
    pub(super) fn best(&self, take_parity: Option<usize>) -> (Classes, u64) {
        let excess = walsh_hadamard(self.counts.clone());
        let with = |parity: Option<usize>| {
            (0..).zip(&excess).map(move |(mask, [even, odd])| {
                let rare_less_common = match parity {
                    None => even + odd,
                    Some(0) => even - odd,
                    Some(_) => odd - even,
                };
                (Classes { mask, parity }, (self.heaps as i64 + rare_less_common) as u64 / 2)
            })
        };
        let all = with(None).chain(take_parity.into_iter().flat_map(|take| with(Some(take))));
        all.min_by_key(|&(_, rare)| rare).unwrap_or_default()
    }
}

/// For each mask, the count of values with an even number of bits under it, less the count with an odd number.
fn walsh_hadamard(mut counts: Vec<[i64; 2]>) -> Vec<[i64; 2]> {
    for half in (0..counts.len().max(1).ilog2()).map(|bit| 1 << bit) {
        for block in counts.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (a, b) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
    counts
}
