//! The counts that a judge puts among the numbers of its input.

use std::str::FromStr;

use crate::error::{Error, Result, excerpt};

/// Which counts a file holds besides its heaps or coins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// None: each line is a position, or all lines are one row of coins.
    #[default]
    Lines,
    /// The file starts with the number of positions.
    Counted,
    /// As `Counted`, and each position starts with its number of heaps, on the same line or the one before.
    Sized,
    /// One position on any number of lines, after its number of heaps.
    Single,
    /// Each line is a position, up to a line of zeros. Nothing after that is read.
    Ended,
}

impl Layout {
    /// Every layout.
    pub const ALL: [Self; 5] = [Self::Lines, Self::Counted, Self::Sized, Self::Single, Self::Ended];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Counted => "counted",
            Self::Sized => "sized",
            Self::Single => "single",
            Self::Ended => "ended",
        }
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|layout| layout.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            Error::input(format!("`{}` is not a layout", excerpt(text)))
                .with_help("write lines, counted, sized, single or ended")
        })
    }
}
