//! The rest of a game's problem: its limits, how it is asked, and how it is told. `docs/problems.md` has the statements.
//!
//! | To | Use |
//! |---|---|
//! | list what a start gives | [`Problem::inputs`] |
//! | draw a start, or test one | [`Problem::ranges`], [`Problem::keeps_to_limits`], `Position::broken_requirement` |
//! | read or write the judge's input | [`Problem::format`], [`Problem::read`], [`Problem::write`] |
//! | print the answer | [`Problem::outputs`], `Position::output` |
//! | tell a position or a move | `Position::shown`, `Move::words` |

mod bind;
mod cast;
mod display;
mod format;
mod limits;
mod output;
pub(crate) mod parse;
mod reader;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod writer;

use std::sync::Arc;

pub use cast::Cast;
pub use format::{Cases, Item};
pub use limits::{Limit, Measure};
pub(crate) use output::in_statement;
pub use output::{After, Output, OutputWord};
pub use text::{Piece, Segment, Shown, Text};
pub use values::Values;
pub(crate) use values::with_locals;

use crate::expr::{Name, Sort};
pub use crate::value::alphabet::Alphabet;

/// What a game's text says beside its rules. None of it changes who wins.
///
/// Its expressions name `given`s and variables as the game does. A number of a heap has [`Sort::List`] where it stands
/// for all heaps. Counts of the input, [what is known](OutputWord) of a position, and each [`After`] are local names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    pub cast: Cast,
    /// Whether a start has a list of heaps, and not just one.
    pub has_many_heaps: bool,
    /// As they were stated. [`ranges`](Self::ranges) has them in terms of the inputs.
    pub limits: Vec<Limit>,
    /// The `input` statement. [`format`](Self::format) has a default for it.
    pub input: Option<Vec<Item>>,
    pub function: Option<Signature>,
    /// The `output` statements. [`outputs`](Self::outputs) has a default for them.
    pub output: Vec<Output>,
    pub afters: Vec<After>,
    pub show: Option<Text>,
    /// The `as` of each `move` statement.
    pub words: Vec<Option<Text>>,
    /// The lists that may be written as strings, by name.
    pub alphabets: Vec<(Arc<str>, Alphabet)>,
}

/// The judge's method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    /// Each input, after its name in code.
    pub arguments: Vec<(String, Name)>,
}

impl Problem {
    /// That of a game which states none.
    pub(crate) fn of(cast: Cast) -> Self {
        Self { has_many_heaps: cast.has_many_heaps, cast, ..Self::default() }
    }

    /// The `given`s and the variables without a start value, in the order declared.
    pub fn inputs(&self) -> Vec<Name> {
        let open = self.cast.names.iter().filter(|(_, has_start)| !has_start);
        open.map(|(name, _)| self.as_input(name)).collect()
    }

    /// A declared name, with the sort of what a start gives for it.
    fn as_input(&self, name: &Name) -> Name {
        let is_a_list = self.has_many_heaps && self.cast.is_of_each_heap(name);
        if is_a_list { Name { sort: Sort::List, ..name.clone() } } else { name.clone() }
    }

    pub fn alphabet(&self, name: &str) -> Option<&Alphabet> {
        self.alphabets.iter().find(|(own, _)| **own == *name).map(|(_, alphabet)| alphabet)
    }

    /// What `function` calls the input `name`.
    pub fn label(&self, name: &str) -> Option<&str> {
        let mut arguments = self.function.as_ref()?.arguments.iter();
        arguments.find(|(_, input)| *input.text == *name).map(|(label, _)| label.as_str())
    }
}
