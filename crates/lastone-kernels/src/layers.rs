//! Grundy values of a fixed set of amounts, one value at a time, with a bit for each heap.
//!
//! A heap has the value `v` if it has no lower one and no move to a heap of value `v`. So the heaps of each value are
//! the losing heaps of the same game once those of lower values count as won, and [`Shifts`] finds them.

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;

use crate::isa::Isa;
use crate::lanes::{LANES, Lanes, block_of, ones, with_lanes};
use crate::shifts::{Shifts, Word};
use crate::store::{Cell, Store, each_width};

/// Holds nothing of earlier stretches: their bits are read anew from the store, which takes far less memory.
pub struct Layers {
    isa: Isa,
    shifts: Shifts,
    /// The heaps of the current value: padding, the earlier heaps, and the stretch.
    layer: Vec<Word>,
    /// The heaps of the stretch that have their value.
    valued: Vec<u64>,
    /// For each binary digit, the heaps of the stretch whose values have it.
    digits: [Vec<u64>; u16::BITS as usize],
    lease: Lease,
}

impl Layers {
    /// The most heaps in a stretch.
    pub const LONGEST: u64 = 1 << 18;

    pub fn new(isa: Isa, budget: &Budget) -> Self {
        let (layer, valued, digits) = Default::default();
        Self { isa, shifts: Shifts::new(isa, budget), layer, valued, digits, lease: budget.lease() }
    }

    /// The processor cycles that one value takes, for `len` heaps after those in `store`.
    pub fn cost_of_a_value(amounts: u64, store: &Store, len: u64) -> u64 {
        let words = len.next_multiple_of(Shifts::BLOCK) / 64;
        let read = ((store.end() - store.start()) / 64).min(amounts * (words + 2));
        200 + 4 * (amounts + read) + words * (20 + 3 * amounts.min(64) + amounts / 3)
    }

    /// Appends the heaps below `end`, which `amounts` cover, as far as their values stay below `most_values`.
    pub fn extend(
        &mut self,
        amounts: &[u64],
        store: &mut Store,
        end: u64,
        most_values: u64,
        meter: &mut Meter,
    ) -> Result<()> {
        let len = (end - store.end()) as usize;
        let words = len.next_multiple_of(Shifts::BLOCK as usize) / 64;
        let first = Shifts::PADDING / 8 + amounts.last().map_or(0, |&largest| largest as usize / 64 + 1);
        self.shifts.take_on(amounts)?;
        self.lease.reserve(&mut self.layer, first + words)?;
        self.layer.resize(first + words, [0; 8]);
        self.lease.reserve(&mut self.valued, words)?;
        self.valued.clear();
        // The heaps that fill up the last block are of no interest.
        self.valued.extend((0..words).map(|word| u64::MAX.unbounded_shl(len.saturating_sub(64 * word).min(64) as u32)));
        self.digits.iter_mut().for_each(Vec::clear);

        let (mut value, mut done) = (0u16, 0);
        while done < words && u64::from(value) < most_values && value < u16::MAX {
            let read = each_width!(store.cells(), cells => with_lanes!(self.isa, lanes => {
                read_layer(lanes, cells, value, amounts, words, &mut self.layer[..first])
            }));
            meter.spend(read)?;
            for digit in ones(value.into()) {
                self.lease.reserve(&mut self.digits[digit], words)?;
                self.digits[digit].resize(words, 0);
            }
            self.layer[first..].iter_mut().zip(&self.valued).for_each(|(word, valued)| *word = valued.to_le_bytes());
            self.shifts.decide(&mut self.layer, first, meter)?;
            let unite = |words: &mut [u64]| {
                words.iter_mut().zip(&self.layer[first..]).for_each(|(word, &more)| *word |= u64::from_le_bytes(more));
            };
            unite(&mut self.valued);
            ones(value.into()).for_each(|digit| unite(&mut self.digits[digit]));
            done += self.valued[done..].iter().take_while(|&&word| word == u64::MAX).count();
            value += 1;
        }
        let len = len.min(64 * done);
        if value <= 1 << 8 { self.write::<u8>(len, store) } else { self.write::<u16>(len, store) }
    }

    /// Appends the first `len` heaps of the stretch.
    fn write<T: Cell>(&self, len: usize, store: &mut Store) -> Result<()> {
        const WORDS: usize = 64;
        let mut values = [[T::default(); LANES]; WORDS];
        for first in (0..len.div_ceil(64)).step_by(WORDS) {
            with_lanes!(self.isa, lanes => {
                // A nested array would be copied into place, which takes longer than all the rest.
                let mut zeros = [0; 2 * WORDS * LANES];
                let (bytes, _) = zeros.as_chunks_mut::<LANES>().0.as_chunks_mut::<WORDS>();
                for (digit, words) in self.digits.iter().enumerate().take_while(|(_, words)| !words.is_empty()) {
                    for (block, &word) in bytes[digit / 8].iter_mut().zip(&words[first..]) {
                        lanes.add_where(block, word, 1 << (digit % 8));
                    }
                }
                let bytes = bytes[0].as_flattened().iter().zip(bytes[1].as_flattened());
                for (value, (&low, &high)) in values.as_flattened_mut().iter_mut().zip(bytes) {
                    *value = T::narrow(u32::from(high) << 8 | u32::from(low));
                }
            });
            store.extend(&values.as_flattened()[..(len - 64 * first).min(64 * WORDS)])?;
        }
        Ok(())
    }
}

/// Sets the bits of the `cells` that have `value`, in `layer`, which ends where they do. Returns the work.
///
/// It leaves alone the words that no amount reaches from the next `words`.
#[inline(always)]
fn read_layer<L: Lanes, T: Cell>(
    lanes: L,
    cells: &[T],
    value: u16,
    amounts: &[u64],
    words: usize,
    layer: &mut [Word],
) -> u64 {
    let (oldest, blocks) = cells.as_rchunks::<LANES>();
    let (wanted, len) = (T::narrow(value.into()), layer.len());
    let fits = wanted.widen() == u32::from(value);
    // Words are counted back from the end.
    let (mut next, mut work) = (0, 0);
    let mut rest = amounts;
    while let Some(&amount) = rest.first() {
        let from = (amount as usize / 64).saturating_sub(words).max(next);
        // The amounts whose words overlap are read together.
        let overlapping = rest.partition_point(|&other| other <= amount + 64 * words as u64);
        next = rest[overlapping - 1] as usize / 64 + 1;
        rest = &rest[overlapping..];
        for back in from..next {
            let word = match blocks.len().checked_sub(back + 1) {
                _ if !fits => 0,
                Some(at) => {
                    let block = &blocks[at];
                    lanes.places_of(&block_of(|lane| u8::from(block[lane] != wanted)), 0)
                }
                None if back == blocks.len() => {
                    oldest.iter().fold(0, |word, &cell| word >> 1 | u64::from(cell == wanted) << 63)
                }
                None => 0,
            };
            layer[len - 1 - back] = word.to_le_bytes();
        }
        work += (next - from) as u64;
    }
    work
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain_values(amounts: &[u64], len: u64) -> Vec<u32> {
        let mut values = Vec::new();
        for heap in 0..len {
            let mut reached = vec![false; amounts.len() + 1];
            amounts
                .iter()
                .filter(|&&amount| amount <= heap)
                .for_each(|amount| reached[values[(heap - amount) as usize] as usize] = true);
            values.push(reached.iter().take_while(|reached| **reached).count() as u32);
        }
        values
    }

    #[test]
    fn layers_go_past_a_byte_and_stop_at_the_most_values() {
        let (budget, amounts) = (Budget::default(), (1..=300).chain([777]).collect::<Vec<_>>());
        let expected = plain_values(&amounts, 1500);
        for isa in Isa::available() {
            let (mut layers, mut store) = (Layers::new(isa, &budget), Store::new(&budget));
            for (end, most_values, reached) in [(1500, 200, 192), (250, 999, 250), (701, 999, 701), (1500, 999, 1500)] {
                layers.extend(&amounts, &mut store, end, most_values, &mut budget.meter()).unwrap();
                assert_eq!((0..store.end()).map(|heap| store.get(heap)).collect::<Vec<_>>(), expected[..reached]);
            }
        }
    }

    #[test]
    fn amounts_of_every_tier_match_the_definition() {
        let budget = Budget::default();
        for seed in 1..5u64 {
            let amount =
                |index: u64| (seed * 977 + index).pow(3) % [63, 255, 1023, 32_767, 50_000][index as usize % 5] + 1;
            let amounts = Vec::from_iter(std::collections::BTreeSet::from_iter((0..7 * seed).map(amount)));
            let expected = plain_values(&amounts, 90_000);
            for isa in Isa::available() {
                let (mut layers, mut store) = (Layers::new(isa, &budget), Store::new(&budget));
                for end in [333 * seed, 20_001, 90_000] {
                    layers.extend(&amounts, &mut store, end, 99, &mut budget.meter()).unwrap();
                }
                assert!(
                    (0..store.end()).map(|heap| store.get(heap)).eq(expected.iter().copied()),
                    "{amounts:?}, {isa:?}"
                );
            }
        }
    }
}
