//! The languages. Each is one file, and a row in [`Language`].

mod cpp;
mod file;
mod go;
mod java;
mod java_ints;
mod javascript;
mod print;
mod python;
mod rust;

use std::fmt;
use std::str::FromStr;

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::error::{Error, Result, excerpt};
use serde::Serialize;

pub(crate) use self::file::print;
pub(crate) use self::print::{Dialect, comment_lines};
use super::form::Type;

/// A language that `Game::code` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// `pub fn first_wins(n: u64) -> bool`
    Rust,
    /// `def first_wins(n: int) -> bool`
    Python,
    /// `static boolean firstWins(long n)` in `class Solution`
    Java,
    /// `bool first_wins(long long n)`
    Cpp,
    /// `function firstWins(n)`, which computes with `BigInt`
    JavaScript,
    /// `func firstWins(n int64) bool`
    Go,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[Self::Rust, Self::Python, Self::Java, Self::Cpp, Self::JavaScript, Self::Go];

    pub(crate) fn dialect(self, width: Width) -> Box<dyn Dialect> {
        match self {
            Self::Rust => Box::new(rust::Rust(width)),
            Self::Python => Box::new(python::Python),
            Self::Java => Box::new(java::Java(width)),
            Self::Cpp => Box::new(cpp::Cpp(width)),
            Self::JavaScript => Box::new(javascript::JavaScript(width)),
            Self::Go => Box::new(go::Go(width)),
        }
    }

    pub(crate) fn spelling(self) -> &'static Spelling {
        self.dialect(Width::Wide).spelling()
    }
}

/// How large the numbers of a file may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    /// The language's `int`, or in JavaScript `Number`.
    Narrow,
    /// 64 bits, or without end where the language has such numbers.
    Wide,
    /// 128 bits.
    Huge,
}

/// What can be said of a language in a table.
pub(crate) struct Spelling {
    /// What the language is called, and then what else it may be called.
    pub names: &'static [&'static str],
    pub has_unsigned: bool,
    pub has_big_integers: bool,
    pub has_128_bits: bool,
    /// The largest number of a [narrow](Width::Narrow) file, or 0 if the language has only one width.
    pub largest_small: f64,
    /// Whether an index must be an `int`, and no wider number becomes one without a word.
    pub has_small_arrays: bool,
    /// Whether an index outside its array stops the program.
    pub checks_indices: bool,
    pub has_comprehensions: bool,
    /// Whether it can remember the results of a function of numbers, also of one within another.
    pub has_cache: bool,
    pub is_camel_case: bool,
    /// About how many turns of a simple loop take a few seconds.
    pub steps_in_seconds: f64,
    /// The bytes of one entry in an array of truth values.
    pub bool_bytes: f64,
    /// The most entries that a table may have.
    pub most_entries: f64,
    pub comment: &'static str,
    pub indent: &'static str,
    /// What ends an instruction, opens a block, and closes it.
    pub punctuation: [&'static str; 3],
    /// What follows a literal that must be 64 bits wide.
    pub wide_suffix: &'static str,
    /// The keywords, and the names that generated code or the language's headers rely on.
    pub reserved: &'static str,
    /// How the primitives are spelt, and the functions of the library that the language has itself.
    ///
    /// `{0}` is the first argument, `{0.}` the same as an operand, `{0?}` as a part of a choice, `{0#}` as an index,
    /// `{0&}` lent to a function, and `{0!}` as a value to keep. `{T}` is the type of the result, and `{I}` the file's
    /// `int`. What starts with `~` needs brackets as an operand, and what starts with `=` binds as a comparison. A bare
    /// operator stands between two arguments. A primitive that is not listed is its first argument.
    pub natives: &'static [(&'static str, &'static str)],
    /// Those that are spelt otherwise in a narrow file.
    pub narrow_natives: &'static [(&'static str, &'static str)],
    /// Definitions that the natives rely on. Each follows a line `== text`, and is included if that text occurs.
    pub support: &'static str,
    /// Imports, likewise.
    pub imports: &'static [(&'static str, &'static str)],
}

impl Spelling {
    pub(crate) fn holds(&self, number: &IBig, kind: &Type) -> bool {
        let is_int = i64::try_from(number).is_ok_and(|number| number > i64::MIN);
        self.has_big_integers || if *kind == Type::Heap { u64::try_from(number).is_ok() } else { is_int }
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_meant = |language: &Self| language.spelling().names.contains(&&*text.to_ascii_lowercase());
        Self::ALL.iter().copied().find(is_meant).ok_or_else(|| {
            Error::input(format!("no code is written in `{}`", excerpt(text)))
                .with_help(format!("use one of {}", Self::ALL.iter().join(", ")))
        })
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.spelling().names[0])
    }
}
