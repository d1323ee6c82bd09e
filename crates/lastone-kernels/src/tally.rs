//! A running mex: the values in some windows of heaps, kept up to date as the windows slide.

use std::ops::Range;

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;

use crate::store::Store;

pub struct Tally {
    windows: Vec<Range<u64>>,
    counts: Vec<u32>,
    /// Level 0 has a bit for each value that is present, and each further level a bit for each full word below it.
    full: [Vec<u64>; 4],
    lease: Lease,
}

impl Tally {
    pub fn new(budget: &Budget) -> Self {
        Self { windows: Vec::new(), counts: Vec::new(), full: Default::default(), lease: budget.lease() }
    }

    /// Makes room for the values up to `largest`, and for the one after it.
    #[inline]
    pub fn allow(&mut self, largest: u32) -> Result<()> {
        let mut len = largest as usize + 2;
        if len > self.counts.len() {
            self.lease.reserve(&mut self.counts, len)?;
            self.counts.resize(len, 0);
            for level in &mut self.full {
                len = len / 64 + 2;
                level.resize(len, 0);
            }
        }
        Ok(())
    }

    /// Empties the windows without a look at their heaps, which may be forgotten by now.
    pub fn clear(&mut self) {
        self.windows.clear();
        self.counts.fill(0);
        self.full.iter_mut().for_each(|level| level.fill(0));
    }

    /// Moves the windows to `targets`, and returns how many heaps came or went.
    pub fn slide(&mut self, targets: impl Iterator<Item = Range<u64>>, store: &Store) -> u64 {
        let (mut used, mut work) = (0, 0);
        for target in targets {
            if used == self.windows.len() {
                self.windows.push(0..0);
            }
            work += self.slide_one(used, target, store);
            used += 1;
        }
        for unused in used..self.windows.len() {
            work += self.slide_one(unused, 0..0, store);
        }
        self.windows.truncate(used);
        work
    }

    fn slide_one(&mut self, index: usize, new: Range<u64>, store: &Store) -> u64 {
        let old = std::mem::replace(&mut self.windows[index], new.clone());
        let outside = |of: &Range<u64>, other: &Range<u64>| {
            (of.start..of.end.min(other.start)).chain(of.start.max(other.end)..of.end)
        };
        let came = outside(&new, &old).map(|heap| self.change(store.get(heap), true)).count();
        let went = outside(&old, &new).map(|heap| self.change(store.get(heap), false)).count();
        (came + went) as u64
    }

    #[inline]
    fn change(&mut self, value: u32, comes: bool) {
        let count = &mut self.counts[value as usize];
        *count = if comes { *count + 1 } else { *count - 1 };
        if *count != u32::from(comes) {
            return;
        }
        let mut place = value as usize;
        for level in &mut self.full {
            let word = &mut level[place / 64];
            let was_full = *word == !0;
            *word ^= 1 << (place % 64);
            if !was_full && *word != !0 {
                break;
            }
            place /= 64;
        }
    }

    /// The least value at or after `from` that is in no window.
    #[inline]
    pub fn absent_from(&self, from: usize) -> usize {
        self.clear_bit_from(0, from)
    }

    fn clear_bit_from(&self, level: usize, from: usize) -> usize {
        let Some(words) = self.full.get(level) else { return from };
        let clear = !words[from / 64] >> (from % 64);
        if clear != 0 {
            return from + clear.trailing_zeros() as usize;
        }
        let mut word = self.clear_bit_from(level + 1, from / 64 + 1);
        while words[word] == !0 {
            word += 1;
        }
        word * 64 + words[word].trailing_ones() as usize
    }
}
