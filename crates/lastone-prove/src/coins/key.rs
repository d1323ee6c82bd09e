//! A position's worth together with the coins that are gone, so that one minimum finds the best move and breaks ties.

/// Orders by worth, and then by the coins gone.
pub(super) trait Key: Copy + Ord {
    /// Above every position: the minimum of no moves.
    const NONE: Self;

    fn new(worth: i128, gone: usize) -> Self;
    fn worth(self) -> i128;
    fn gone(self) -> usize;

    /// The key of coins worth `sum`, if this is the least key that a move leaves, and the take of that move or 0.
    #[inline]
    fn before(self, sum: i128, gone: usize) -> (Self, usize) {
        if self == Self::NONE {
            (Self::new(sum, gone), 0)
        } else {
            (Self::new(2 * sum - self.worth(), gone), self.gone() - gone)
        }
    }
}

/// Both in one word, with `GONE_BITS` for the coins gone: a quarter of the memory of [`Wide`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Packed<const GONE_BITS: u32>(i64);

impl<const GONE_BITS: u32> Packed<GONE_BITS> {
    /// Whether it holds every key of a row of `coins` whose values, without their signs, add up to `magnitude`.
    pub(super) fn holds(coins: usize, magnitude: u128) -> bool {
        coins >> GONE_BITS == 0 && 2 * magnitude < (i64::MAX >> GONE_BITS) as u128
    }
}

impl<const GONE_BITS: u32> Key for Packed<GONE_BITS> {
    const NONE: Self = Self(i64::MAX);

    #[inline]
    fn new(worth: i128, gone: usize) -> Self {
        Self((worth as i64) << GONE_BITS | gone as i64)
    }

    #[inline]
    fn worth(self) -> i128 {
        (self.0 >> GONE_BITS).into()
    }

    #[inline]
    fn gone(self) -> usize {
        (self.0 & ((1 << GONE_BITS) - 1)) as usize
    }
}

/// For any row within the limits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wide(i128, usize);

impl Key for Wide {
    const NONE: Self = Self(i128::MAX, 0);

    #[inline]
    fn new(worth: i128, gone: usize) -> Self {
        Self(worth, gone)
    }

    #[inline]
    fn worth(self) -> i128 {
        self.0
    }

    #[inline]
    fn gone(self) -> usize {
        self.1
    }
}
