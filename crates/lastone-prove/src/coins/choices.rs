//! The best move of every position, in as few bits as the rules allow.

use lastone_base::budget::Lease;
use lastone_base::error::Result;

/// A growing list of small numbers.
#[derive(Clone)]
pub(super) struct Choices {
    words: Vec<u64>,
    /// A power of two, so that no number lies across two words.
    width: usize,
    bits: usize,
}

impl Choices {
    /// A list for numbers up to `largest`.
    pub(super) fn new(largest: usize) -> Self {
        Self { words: Vec::new(), width: (largest.max(1).ilog2() as usize + 1).next_power_of_two(), bits: 0 }
    }

    #[inline]
    pub(super) fn push(&mut self, choice: usize, lease: &mut Lease) -> Result<()> {
        if self.bits.is_multiple_of(64) {
            lease.push(&mut self.words, 0)?;
        }
        self.words[self.bits / 64] |= (choice as u64) << (self.bits % 64);
        self.bits += self.width;
        Ok(())
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    pub(super) fn bytes_for(&self, choices: u64) -> u64 {
        choices * self.width as u64 / 8
    }

    pub(super) fn get(&self, index: usize) -> usize {
        let bit = index * self.width;
        (self.words[bit / 64] >> (bit % 64) & (u64::MAX >> (64 - self.width))) as usize
    }
}
