//! One-line rules that take from the ends of a row of coins.

use std::fmt;
use std::str::FromStr;

use lastone_base::error::{Error, Result, excerpt};
use serde::Serialize;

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
