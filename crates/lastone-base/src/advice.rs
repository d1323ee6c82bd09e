//! What would help after an error, in a form that each front end can put in its own words.

use std::fmt;

use crate::method::Method;

/// What an undecided question ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortage {
    /// The timeout passed, or the effort was spent.
    Time,
    /// A table or a memo did not fit.
    Memory,
    /// No method reaches it, whatever the budget.
    Theory,
}

/// Something that the asker of a question can set. It displays in plain words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The timeout of the budget.
    Timeout,
    /// The memory of the budget.
    Memory,
    /// This method.
    Method(Method),
    /// The last heap of a range.
    To,
    /// The amount that the previous move took.
    Last,
    /// The modulus of a count.
    Modulus,
    /// Counting positions without their order.
    Unordered,
    /// A table of the losing heaps alone.
    Losing,
    /// A checkpoint.
    Checkpoint,
    /// The number of amounts in each set of a survey.
    Size,
    /// Reading commas as separators of thousands.
    CommasAsThousands,
    /// Reading commas as separators of heaps.
    CommasAsHeaps,
    /// The layout of a file.
    Layout,
    /// The columns of a file that are read.
    Columns,
    /// The values of a game's `given`s.
    Given,
    /// Answering from what is only observed.
    Conjecture,
}

impl Setting {
    /// The option's name, which the command line and Python share.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// The value to give the option, where the advice is for one value.
    pub fn value(self) -> Option<&'static str> {
        match self {
            Self::Method(method) => Some(method.name()),
            Self::CommasAsThousands => Some("thousands"),
            Self::CommasAsHeaps => Some("heaps"),
            _ => None,
        }
    }

    /// Whether the option is on or off, and takes no value.
    pub fn is_switch(self) -> bool {
        matches!(self, Self::Unordered | Self::Losing | Self::Conjecture)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Timeout => ("timeout", "timeout"),
            Self::Memory => ("memory", "memory limit"),
            Self::Method(_) => ("method", "method"),
            Self::To => ("to", "last heap"),
            Self::Last => ("last", "the position"),
            Self::Modulus => ("mod", "a modulus"),
            Self::Unordered => ("unordered", "ignoring the order"),
            Self::Losing => ("losing", "a table of outcomes alone"),
            Self::Checkpoint => ("checkpoint", "the checkpoint"),
            Self::Size => ("size", "size of the sets"),
            Self::CommasAsThousands => ("commas", "commas as thousands"),
            Self::CommasAsHeaps => ("commas", "commas as separators"),
            Self::Layout => ("layout", "the layout"),
            Self::Columns => ("columns", "a choice of columns"),
            Self::Given => ("given", "the givens"),
            Self::Conjecture => ("conjecture", "allowing a conjecture"),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Method(method) => write!(f, "the {method} method"),
            _ => f.write_str(self.names().1),
        }
    }
}

/// A suggested fix, whose wording has a `{}` for each setting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Advice {
    wording: String,
    pub settings: Vec<Setting>,
    pub plain: String,
}

impl Advice {
    pub fn new(wording: String, settings: Vec<Setting>) -> Self {
        let advice = Self { wording, settings, plain: String::new() };
        Self { plain: advice.naming(|setting| setting.to_string()), ..advice }
    }

    pub fn naming(&self, name: impl Fn(Setting) -> String) -> String {
        let names = self.settings.iter().map(|&setting| name(setting));
        itertools::interleave(self.wording.splitn(self.settings.len() + 1, "{}").map(str::to_owned), names).collect()
    }
}
