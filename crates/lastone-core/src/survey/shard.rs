//! How a family is dealt out to shards.

use std::fmt;
use std::str::FromStr;

use lastone_base::error::{Error, Result, excerpt};

/// One of the parts that a family is dealt into, written `3/8` and counted from 1. The default is `1/1`.
///
/// Each shard of `N` gets one of every `N` games in a row. Which one varies from row to row, since a fixed place would
/// give a shard only sets with the same small amounts, and so more work or less than the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    /// Shard `number` of `count`, where `number` is from 1 to `count`.
    pub fn new(number: u64, count: u64) -> Result<Self> {
        if number == 0 || number > count {
            let error = Error::input(format!("there is no shard {number}/{count}"));
            return Err(error.with_help("N shards are numbered 1/N to N/N"));
        }
        Ok(Self { number, count })
    }

    /// Which shard this is, from 1.
    pub fn number(self) -> u64 {
        self.number
    }

    /// How many shards the family is dealt into.
    pub fn count(self) -> u64 {
        self.count
    }

    /// The index in the family of the shard's game at `place`, both from 0. It is the same in every release.
    #[inline]
    pub fn index(self, place: u64) -> u64 {
        // Multiples of the golden ratio spread evenly, and keep step with no pattern of bits.
        let turn = ((u128::from(place.wrapping_mul(0x9E37_79B9_7F4A_7C15)) * u128::from(self.count)) >> 64) as u64;
        let seat = (self.number - 1).checked_sub(self.count - turn).unwrap_or_else(|| self.number - 1 + turn);
        place.saturating_mul(self.count).saturating_add(seat)
    }

    /// How many of a family's `games` are this shard's.
    pub fn games(self, games: u64) -> u64 {
        let full_rows = games / self.count;
        full_rows + u64::from(self.index(full_rows) < games)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { number: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(number, count)| (number.trim().parse(), count.trim().parse())) {
            Some((Ok(number), Ok(count))) => Self::new(number, count),
            _ => Err(Error::input(format!("`{}` is not a shard", excerpt(text)))
                .with_help("write 3/8 for the third of eight")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
