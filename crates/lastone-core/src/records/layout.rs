//! How rows of numbers make up cases, which are positions or rows of coins, and the counts that stand among them.

use std::io::Read;

use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::input::{Commas, Layout, Number, Numbers};
use lastone_base::limits::HEAPS;

use super::doubt::{Doubt, Signs};
use super::inputs;
use super::lines::{LineStep, Lines};
use super::table::{Sheet, opens_list};

/// How to read a file of numbers. Start from the default and set fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The counts in the file.
    pub layout: Layout,
    /// What a comma between digits means.
    pub commas: Commas,
    /// Whether the file is named `.csv`, so that commas separate numbers unless semicolons or tabs do.
    pub csv: bool,
}

pub(super) enum Found {
    /// A case's line, and where in [`Cases::numbers`] it starts.
    Case(u64, Result<usize>),
    /// A position of a game with named inputs, as text.
    Text(u64, Result<String>),
    Note(u64, String),
    Waiting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expecting {
    Count,
    Case,
    /// The heaps whose number stood on the line before.
    Heaps(u64),
    /// The heaps after a number of heaps that was bad. They belong to a position that is already reported.
    Orphans,
    /// More of the one case, in a bracketed list that is open or not.
    More(bool),
    Nothing,
}

pub(super) struct Cases<R, T> {
    lines: Lines<R>,
    pub(super) table: Sheet,
    pub(super) numbers: Option<Numbers<T>>,
    /// Whether a case may be [`Found::Text`].
    pub(super) takes_text: bool,
    expecting: Expecting,
    /// Whether a line of digits can be passed on with nothing else to do.
    is_steady: bool,
    /// The last line that went through the table.
    line: u64,
    promised: Option<u64>,
    found: u64,
    sizes_stand_alone: Option<bool>,
    signs: Signs,
}

impl<R: Read, T: Number> Cases<R, T> {
    pub(super) fn new(reader: R, options: Options, lines_are_one_case: bool) -> Self {
        let expecting = match options.layout {
            Layout::Lines if lines_are_one_case => Expecting::More(false),
            Layout::Single => Expecting::More(false),
            Layout::Lines | Layout::Ended => Expecting::Case,
            Layout::Counted | Layout::Sized => Expecting::Count,
        };
        Self {
            lines: Lines::new(reader),
            table: Sheet::new(options),
            numbers: None,
            takes_text: false,
            expecting,
            is_steady: false,
            line: 0,
            promised: None,
            found: 0,
            sizes_stand_alone: None,
            signs: Signs::default(),
        }
    }

    /// The line and the number of the next case, if it takes no more than reading digits.
    #[inline(always)]
    pub(super) fn next_plain(&mut self) -> Option<(u64, u64)> {
        let plain = if self.is_steady { self.lines.next_plain()? } else { return None };
        (self.found, self.signs.rows) = (self.found + 1, self.signs.rows + 1);
        Some(plain)
    }

    pub(super) fn next(&mut self, budget: &Budget) -> Result<Option<Found>> {
        self.is_steady = false;
        loop {
            if !self.table.notes.is_empty() {
                return Ok(Some(Found::Note(self.line, self.table.notes.remove(0))));
            } else if self.expecting == Expecting::Nothing {
                return Ok(None);
            } else if let Some(found) = self.step(budget).inspect_err(|_| self.expecting = Expecting::Nothing)? {
                return Ok(Some(found));
            }
        }
    }

    /// Reads one record, which may complete a case.
    fn step(&mut self, budget: &Budget) -> Result<Option<Found>> {
        let (line, text) = match self.lines.next(self.table.separator, budget)? {
            LineStep::Record(line, Ok(text)) => (line, Ok(self.table.admit(text)?).transpose()),
            LineStep::Record(line, Err(error)) => (line, Some(Err(error))),
            LineStep::Waiting => return Ok(Some(Found::Waiting)),
            LineStep::End => return self.finish(),
        };
        self.line = if text.is_some() || !self.table.notes.is_empty() { line } else { self.line };
        let Some(text) = text else { return Ok(None) };
        let layout = self.table.options.layout;
        let has_no_size = layout != Layout::Sized || text.as_ref().is_ok_and(|text| text.contains(['=', '[']));
        if self.takes_text && self.expecting == Expecting::Case && has_no_size {
            let position = match text.and_then(|row| inputs::read(&mut self.table, row, &budget.restarted())) {
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                position => position,
            };
            self.signs.add(position.as_ref().map_or(&[][..], |position| &position.numbers));
            if layout == Layout::Ended && self.signs.first_row_of_zeros.is_some() {
                self.expecting = Expecting::Nothing;
                return Ok(None);
            }
            self.found += 1;
            return Ok(Some(Found::Text(line, position.map(|position| position.text))));
        }
        let is_one_word = text.as_ref().is_ok_and(|text| !text.contains([' ', ',', '\t']));
        self.numbers.take_if(|_| !matches!(self.expecting, Expecting::More(_)));
        let numbers = self.numbers.get_or_insert_with(|| Numbers::new(budget));
        let before = numbers.items().len();
        let read = text.and_then(|text| match &mut self.expecting {
            Expecting::More(is_open) if *is_open || opens_list(text) => {
                let opening = if std::mem::replace(is_open, !text.contains(']')) { "[" } else { "" };
                budget.lease().grow(text.len() as u64)?;
                self.table.read(&[opening, text, if *is_open { "]" } else { "" }].concat(), budget, numbers)
            }
            _ => self.table.read(text, &budget.restarted(), numbers),
        });
        let row = &numbers.items()[if read.is_ok() { before } else { numbers.items().len() }..];
        self.signs.add(row);
        let row = match read.map(|()| (row.first().and_then(T::count), row.len())) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Ok((_, 0)) if !matches!(self.expecting, Expecting::More(_)) => {
                Err(Error::input(format!("no {} are given", T::PLURAL)))
            }
            row => row,
        };
        let Some(start) = self.place(row, is_one_word)? else { return Ok(None) };
        self.found += 1;
        let is_bare = self.table.options.layout != Layout::Sized && !self.table.header.has_labels();
        self.is_steady = is_bare && start.is_ok() && self.table.notes.is_empty();
        Ok(Some(Found::Case(line, start)))
    }

    /// Gives a row, by its first number and its length, its part in the layout. Returns where a case starts in it.
    fn place(&mut self, row: Result<(Option<u64>, usize)>, is_one_word: bool) -> Result<Option<Result<usize>>> {
        let (layout, line) = (self.table.options.layout, self.line);
        let start;
        (self.expecting, start) = match (self.expecting, row) {
            (Expecting::Count | Expecting::More(_), Err(error)) => return Err(error.about(format_args!("line {line}"))),
            (Expecting::Count, Ok((Some(count), 1))) => {
                self.promised = Some(count);
                (Expecting::Case, None)
            }
            (Expecting::Count, _) => return Err(misfit(format!("line {line} should be just the number of positions"))),
            (Expecting::More(_) | Expecting::Nothing, _) => (self.expecting, None),
            (Expecting::Orphans, _) => (Expecting::Case, None),
            (Expecting::Heaps(size), row) => {
                (Expecting::Case, Some(row.and_then(|(_, len)| require_size::<T>(Some(size), len)).map(|()| 0)))
            }
            _ if layout == Layout::Ended && self.signs.first_row_of_zeros.is_some() => (Expecting::Nothing, None),
            (_, row) if layout != Layout::Sized => (Expecting::Case, Some(row.map(|_| 0))),
            (_, Ok((Some(size @ 1..), 1))) if size <= HEAPS as u64 => {
                self.sizes_stand_alone = Some(true);
                (Expecting::Heaps(size), None)
            }
            (_, row) => match row.and_then(|(size, len)| require_size::<T>(size, len - 1).map(|()| len)) {
                Ok(len) => {
                    self.sizes_stand_alone = if len > 1 { Some(false) } else { self.sizes_stand_alone };
                    (Expecting::Case, Some(Ok(1)))
                }
                Err(error) if self.sizes_stand_alone.unwrap_or(is_one_word) => (Expecting::Orphans, Some(Err(error))),
                Err(error) => (Expecting::Case, Some(Err(error))),
            },
        };
        Ok(start)
    }

    fn finish(&mut self) -> Result<Option<Found>> {
        let (layout, numbers) = (self.table.options.layout, self.numbers.as_ref().map_or(&[][..], Numbers::items));
        match (std::mem::replace(&mut self.expecting, Expecting::Nothing), self.promised) {
            (Expecting::Count, _) => {
                Err(Error::input("the file should start with the number of positions, but has none"))
            }
            (Expecting::More(true), _) => Err(Error::input("`[` is never closed")),
            (Expecting::More(_), _) if numbers.is_empty() => {
                Err(Error::input(format!("the file has no {}", T::PLURAL)))
            }
            (Expecting::More(_), _) if layout == Layout::Single => {
                require_size::<T>(numbers[0].count(), numbers.len() - 1).map(|()| Some(Found::Case(self.line, Ok(1))))
            }
            (Expecting::More(_), _) => Ok(Some(Found::Case(self.line, Ok(0)))),
            (Expecting::Heaps(size), _) => {
                (self.expecting, self.found) = (Expecting::Case, self.found + 1);
                Ok(Some(Found::Case(self.line, require_size::<T>(Some(size), 0).map(|()| 0))))
            }
            (_, Some(promised)) if promised != self.found => {
                Err(misfit(format!("the number of positions is given as {promised}, but the file has {}", self.found)))
            }
            _ if layout == Layout::Ended => {
                Ok(Some(Found::Note(self.line, "the file ends without a line of zeros".into())))
            }
            _ => Ok(None),
        }
    }

    /// What the rows that were read suggest.
    pub(super) fn doubt(&self) -> Option<Doubt> {
        if self.signs.counts_rows() && self.table.separator.is_some() && !self.table.header.has_labels() {
            return Some(Doubt::RowNumbers);
        }
        self.signs.likely_layout(self.table.options.layout, T::SIGNED).map(Doubt::Layout)
    }
}

fn misfit(cause: String) -> Error {
    Error::input(cause).with_remedy("check the counts, and that {} fits the file", [Setting::Layout])
}

fn require_size<T: Number>(size: Option<u64>, found: usize) -> Result<()> {
    match size {
        Some(size) if size == found as u64 => Ok(()),
        Some(size) => Err(misfit(format!("the number of {} is given as {size}, but {found} follow", T::PLURAL))),
        None => Err(misfit(format!("the number of {} is out of range", T::PLURAL))),
    }
}
