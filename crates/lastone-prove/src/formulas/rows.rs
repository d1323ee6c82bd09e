//! Sets of the few samples that a search looks at.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

/// The most samples that one search looks at.
pub(super) const MOST_ROWS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct RowSet([u64; MOST_ROWS / 64]);

impl RowSet {
    /// The rows whose flag is set.
    #[inline]
    pub(super) fn of(flags: impl Iterator<Item = bool>) -> Self {
        let mut bytes = [0; MOST_ROWS];
        bytes.iter_mut().zip(flags).for_each(|(byte, flag)| *byte = u8::from(flag));
        // The product gathers the low bit of eight bytes into the top one.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let (eights, _) = bytes.as_chunks::<8>();
        Self(std::array::from_fn(|word| (0..8).map(|at| gather(&eights[8 * word + at]) << (8 * at)).sum()))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(super) fn covers(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(super) fn contains(self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        (0..MOST_ROWS).filter(move |&row| self.contains(row))
    }

    /// This set or the rest of `whole`, so that a test and its opposite give the same.
    #[inline]
    pub(super) fn up_to_negation(self, whole: Self) -> Self {
        let (inside, outside) = (self & whole, whole - self);
        if inside.0 < outside.0 { inside } else { outside }
    }
}

macro_rules! word_by_word {
    ($($name:ident $method:ident $combine:expr;)*) => {$(
        impl $name for RowSet {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| $combine(self.0[word], other.0[word])))
            }
        }
    )*};
}

word_by_word! {
    BitAnd bitand u64::bitand;
    BitOr bitor u64::bitor;
    BitXor bitxor u64::bitxor;
    Sub sub |kept: u64, dropped: u64| kept & !dropped;
}
