//! A set of Grundy values, one bit each.

use lastone_base::budget::Lease;
use lastone_base::error::Result;

/// A set that takes only as many words as its largest member needs.
#[derive(Clone, Debug, Default)]
pub(super) struct SmallSet(Vec<u64>);

impl SmallSet {
    pub(super) fn words(&self) -> &[u64] {
        &self.0
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(super) fn insert(&mut self, value: u32, lease: &mut Lease) -> Result<()> {
        let word = value as usize / 64;
        self.cover(word + 1, lease)?;
        self.0[word] |= 1 << (value % 64);
        Ok(())
    }

    /// Adds the members of a set given as words.
    pub(super) fn unite(&mut self, words: &[u64], lease: &mut Lease) -> Result<()> {
        let used = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        self.cover(used, lease)?;
        self.0.iter_mut().zip(words).for_each(|(word, more)| *word |= more);
        Ok(())
    }

    /// The least value that is not a member.
    pub(super) fn mex(&self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        full as u32 * 64 + self.0.get(full).map_or(0, |word| word.trailing_ones())
    }

    #[inline]
    fn cover(&mut self, words: usize, lease: &mut Lease) -> Result<()> {
        if words > self.0.len() {
            lease.reserve(&mut self.0, words)?;
            self.0.resize(words, 0);
        }
        Ok(())
    }
}

/// The set of `member ^ by` for every member of a set of values below 64.
pub(super) fn xor_members(mut word: u64, by: usize) -> u64 {
    for step in (0..6).map(|bit| 1 << bit).filter(|step| by & step != 0) {
        let lower_halves = u64::MAX / ((1 << step) + 1);
        word = (word & lower_halves) << step | (word >> step) & lower_halves;
    }
    word
}
