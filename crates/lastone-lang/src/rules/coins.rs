//! One-line rules that take from the ends of a row of coins.

use std::fmt;
use std::str::FromStr;

use lastone_base::error::{Error, Result, excerpt};
use serde::{Serialize, Serializer};

use super::Rules;

/// An end of a row of coins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum End {
    /// Where the row's first coin lies.
    #[default]
    Left,
    /// Where its last coin lies.
    Right,
    /// The player chooses, anew for each move.
    Either,
}

/// The amounts that may be taken, `n` being the coins left, and from where. A move gains the values that it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CoinGame {
    /// They are [plain takes](require_plain_takes).
    pub rules: Rules,
    pub end: End,
}

/// A move in a row of coins. It displays in words: `take 2 from the left`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pick {
    /// How many coins are taken.
    #[serde(serialize_with = "decimal")]
    pub take: usize,
    /// From which end: never [`End::Either`].
    pub end: End,
}

#[doc(hidden)]
impl Pick {
    #[inline]
    pub fn new(take: usize, end: End) -> Self {
        Self { take, end }
    }

    /// Orders by the take, and then left before right.
    pub fn rank(self) -> (usize, bool) {
        (self.take, self.end == End::Right)
    }

    /// The coins that it takes, and those that it leaves.
    #[inline]
    fn split(self, coins: &[i128]) -> (&[i128], &[i128]) {
        if self.end == End::Left {
            return coins.split_at(self.take);
        }
        let (left, taken) = coins.split_at(coins.len() - self.take);
        (taken, left)
    }

    #[inline]
    pub fn gain(self, coins: &[i128]) -> i128 {
        self.split(coins).0.iter().sum()
    }
}

/// What the first and the second player take in a `line` of play.
pub fn totals<'a>(mut coins: &[i128], line: impl IntoIterator<Item = &'a Pick>) -> [i128; 2] {
    let mut totals = [0; 2];
    for (turn, pick) in line.into_iter().enumerate() {
        totals[turn % 2] += pick.gain(coins);
        coins = pick.split(coins).1;
    }
    totals
}

pub fn decimal<S: Serializer>(number: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "take {} from the {}", self.take, self.end)
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Left => "left",
            Self::Right => "right",
            Self::Either => "either",
        })
    }
}

/// Reads `left`, `right` or `either`, in any letter case.
impl FromStr for End {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |end: &Self| text.trim().eq_ignore_ascii_case(&end.to_string());
        [Self::Left, Self::Right, Self::Either].into_iter().find(is_named).ok_or_else(|| {
            Error::input(format!("`{}` is not an end of the row", excerpt(text)))
                .with_help("write left, right or either")
        })
    }
}

pub fn require_plain_takes(rules: &Rules) -> Result<()> {
    let (cause, help) = if rules.misere {
        (
            "the totals decide a row of coins, not the last move, so misère has no meaning",
            "to play for the smaller total, negate the values",
        )
    } else if rules.splits() {
        ("these rules split a heap, but coins leave a row only at its ends", "give amounts, such as `take 1..3`")
    } else if rules.is_coupled() {
        ("these rules move on several heaps, but coins lie in one row", "give amounts, such as `take 1..3`")
    } else {
        return Ok(());
    };
    Err(Error::unsupported(cause).with_help(help))
}
