//! The readers of positions and of coins.

use std::io::Read;

use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::input::{Layout, Numbers, Parsed};
use lastone_base::natural::Natural;
use lastone_lang::value::Written;

use super::doubt::Doubt;
use super::inputs;
use super::layout::{Cases, Found, Options};
use crate::game::{Game, Input, InputKind};

/// Reads positions as they arrive, in memory bounded by the longest line.
///
/// ```
/// use lastone_core::Budget;
/// use lastone_core::records::{Item, Options, Positions};
///
/// let mut positions = Positions::new("stones\n4\n3 4 5\n".as_bytes(), Options::default());
/// let mut sizes = Vec::new();
/// while let Some(item) = positions.next(&Budget::default())? {
///     match item {
///         Item::Heap { .. } => sizes.push(1),
///         Item::Heaps { heaps, .. } => sizes.push(heaps.len()),
///         Item::Bad { error, .. } => return Err(error),
///         Item::Note { .. } | Item::Waiting => {}
///     }
/// }
/// assert_eq!(sizes, [1, 3]);
/// # Ok::<(), lastone_core::Error>(())
/// ```
pub struct Positions<R>(Cases<R, Natural>);

/// What [`Positions::next`] found. Each position gives exactly one `Heap`, `Heaps` or `Bad`. Lines count from 1.
#[derive(Debug, PartialEq, Eq)]
pub enum Item<'a> {
    /// A position of one heap that fits in 64 bits.
    Heap {
        /// Its line.
        line: u64,
        /// Its size.
        heap: u64,
    },
    /// Any other position.
    Heaps {
        /// The line of its heaps.
        line: u64,
        /// Its heaps: none, where a sized position has the size 0.
        heaps: &'a [Natural],
    },
    /// A position that cannot be read. Reading goes on after it.
    Bad {
        /// Its line.
        line: u64,
        /// The cause.
        error: Error,
    },
    /// Something to tell the user, such as that a header was skipped. No warning comes twice.
    Note {
        /// The line it is about.
        line: u64,
        /// The sentence.
        text: String,
    },
    /// The next call reads more input and may block, so answers should be flushed now.
    Waiting,
}

impl<R: Read> Positions<R> {
    /// Nothing is read until the first call of [`next`](Self::next).
    pub fn new(reader: R, options: Options) -> Self {
        Self(Cases::new(reader, options, false))
    }

    /// Reads only these columns, in this order. Each is a name in the header, or a number from 1.
    #[must_use]
    pub fn with_columns(mut self, columns: &[String]) -> Self {
        self.0.table.wanted = columns.to_vec();
        self
    }

    /// The next item, or `None` at the end. The budget's timeout counts afresh for each line, once it has arrived.
    ///
    /// An error ends the reading: the reader failed, the file is not text, the work was cancelled, a column is missing,
    /// or the number of positions is unreadable or, at the end, turns out wrong.
    #[inline(always)]
    pub fn next(&mut self, budget: &Budget) -> Result<Option<Item<'_>>> {
        match self.0.next_plain() {
            Some((line, heap)) => Ok(Some(Item::Heap { line, heap })),
            None => self.next_in_general(budget),
        }
    }

    #[cold]
    #[inline(never)]
    fn next_in_general(&mut self, budget: &Budget) -> Result<Option<Item<'_>>> {
        Ok(self.0.next(budget)?.map(|found| match found {
            Found::Case(line, Ok(start)) => {
                match self.0.numbers.as_ref().map_or(&[][..], |numbers| &numbers.items()[start..]) {
                    heaps @ [heap] => {
                        heap.to_u64().map_or(Item::Heaps { line, heaps }, |heap| Item::Heap { line, heap })
                    }
                    heaps => Item::Heaps { line, heaps },
                }
            }
            Found::Case(line, Err(error)) => Item::Bad { line, error },
            Found::Note(line, text) => Item::Note { line, text },
            Found::Text(..) => unreachable!("heaps are not read as text"),
            Found::Waiting => Item::Waiting,
        }))
    }

    /// At the end, a sign that the file was meant to be read otherwise.
    pub fn doubt(&self) -> Option<Doubt> {
        self.0.doubt()
    }
}

/// Reads the positions of a game with named inputs, each as text for [`Game::start`](crate::Game::start).
pub struct PositionTexts<R> {
    cases: Cases<R, Written>,
}

/// What [`PositionTexts::next`] found.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextItem {
    /// A position's line, and its text or why it cannot be read.
    Position(u64, Result<String>),
    /// As [`Item::Note`].
    Note(u64, String),
    /// As [`Item::Waiting`].
    Waiting,
}

impl<R: Read> PositionTexts<R> {
    /// `columns` are as for [`Positions::with_columns`]. A column that has the name of one of the game's inputs gives that input.
    pub fn of_game(reader: R, options: Options, columns: &[String], game: &Game) -> Self {
        let mut inputs = game.inputs();
        if game.is_program() {
            inputs.push(optional_number("player".to_owned()));
        }
        Self::of_inputs(reader, options, columns, inputs)
    }

    /// As [`of_game`](Self::of_game), where only the `names` of the inputs are known. A list then needs its brackets.
    pub fn new(reader: R, options: Options, columns: &[String], names: Vec<String>) -> Self {
        Self::of_inputs(reader, options, columns, names.into_iter().map(optional_number).collect())
    }

    fn of_inputs(reader: R, options: Options, columns: &[String], inputs: Vec<Input>) -> Self {
        let mut cases = Cases::new(reader, options, false);
        cases.takes_text = true;
        cases.table.wanted = columns.to_vec();
        cases.table.inputs = inputs;
        Self { cases }
    }

    /// The next item, as [`Positions::next`] gives it.
    pub fn next(&mut self, budget: &Budget) -> Result<Option<TextItem>> {
        Ok(self.cases.next(budget)?.map(|found| match found {
            Found::Case(line, start) => TextItem::Position(line, start.map(|start| self.text_from(start))),
            Found::Text(line, text) => TextItem::Position(line, text),
            Found::Note(line, text) => TextItem::Note(line, text),
            Found::Waiting => TextItem::Waiting,
        }))
    }

    fn text_from(&self, start: usize) -> String {
        match self.cases.numbers.as_ref().map_or(&[][..], |numbers| &numbers.items()[start..]) {
            [] => "[]".to_owned(),
            values => inputs::under_header(&self.cases.table, values),
        }
    }

    /// As [`Positions::doubt`].
    pub fn doubt(&self) -> Option<Doubt> {
        self.cases.doubt()
    }
}

fn optional_number(name: String) -> Input {
    Input { has_start: true, ..Input::plain(name, InputKind::Number) }
}

/// What [`read_coin_file`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoinFile {
    /// One row of coins, or in the layouts `Counted`, `Sized` and `Ended` any number.
    pub rows: Vec<Vec<i128>>,
    /// Sentences for the user, such as that a header was skipped.
    pub notes: Vec<String>,
    /// A sign that the file was meant to be read otherwise.
    pub doubt: Option<Doubt>,
}

/// Reads rows of coins from the `columns` (see [`Positions::with_columns`]), or from all. The first bad line is an error.
pub fn read_coin_file(reader: impl Read, options: Options, columns: &[String], budget: &Budget) -> Result<CoinFile> {
    let (mut cases, mut file, mut lease) = (Cases::new(reader, options, true), CoinFile::default(), budget.lease());
    cases.table.wanted = columns.to_vec();
    while let Some(found) = cases.next(budget)? {
        match found {
            Found::Case(line, start) => {
                let start = start.map_err(|error| error.about(format_args!("line {line}")))?;
                let mut row = cases.numbers.take().map(Numbers::into_parsed).map_or(Vec::new(), |row| row.numbers);
                row.drain(..start);
                lease.grow((row.capacity() * size_of::<i128>()) as u64)?;
                lease.push(&mut file.rows, row)?;
            }
            Found::Note(line, text) => lease.push(&mut file.notes, format!("line {line}: {text}"))?,
            Found::Text(..) => unreachable!("coins are not read as text"),
            Found::Waiting => budget.check()?,
        }
    }
    file.doubt = cases.doubt();
    match cases.table.header.names.first() {
        Some(name) if file.doubt == Some(Doubt::RowNumbers) && options.layout == Layout::Lines => {
            Err(Error::input(format!("the column `{}` counts the rows", lastone_base::error::excerpt(name)))
                .with_remedy("{} says which columns hold coins", [Setting::Columns]))
        }
        _ => Ok(file),
    }
}

/// Reads the values of one row of coins from a row, a column or several lines, in reading order, whatever the layout.
///
/// The first bad line is an error that names it. The warnings hold the notes on skipped headers too.
pub fn read_coins(reader: impl Read, options: Options, budget: &Budget) -> Result<Parsed<i128>> {
    let mut file = read_coin_file(reader, Options { layout: Layout::Lines, ..options }, &[], budget)?;
    if file.doubt == Some(Doubt::Layout(Layout::Single)) {
        file.notes.push("the first number is read as a coin; remove it if it is the number of coins".to_owned());
    }
    Ok(Parsed { numbers: file.rows.pop().unwrap_or_default(), warnings: file.notes })
}
