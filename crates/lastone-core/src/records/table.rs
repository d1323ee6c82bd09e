//! Rows of numbers: the header above them, and the separator between them.

use itertools::Either;
use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::literal::count_digits;
use lastone_base::input::{self, Commas, Number, Numbers};

use super::cells::{self, CsvCell};
use super::header::{self, Header};
use super::layout::Options;
use crate::game::Input;

#[derive(Default)]
pub(super) struct Sheet {
    pub(super) options: Options,
    /// The names or numbers of the columns to read, if not all.
    pub(super) wanted: Vec<String>,
    /// What a position gives, if the game has named inputs.
    pub(super) inputs: Vec<Input>,
    pub(super) separator: Option<char>,
    pub(super) header: Header,
    /// What the user should be told about the last record.
    pub(super) notes: Vec<String>,
    is_declared: bool,
    header_lines: usize,
    /// Whether the last record was a header, and not a gap under a title.
    follows_header: bool,
    /// Without a header, the empty cells that start the first row.
    margin: Option<usize>,
    has_data: bool,
    warnings_given: Vec<&'static str>,
}

impl Sheet {
    pub(super) fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// The record without its comment, if it is a row of data, good or bad. An error is one for the whole file.
    pub(super) fn admit<'a>(&mut self, record: &'a str) -> Result<Option<&'a str>> {
        let separator = self.separator.unwrap_or(',');
        let row = cells::uncommented(record, separator, self.header.names.len(), |column| self.header.is_label(column));
        if !self.has_data && self.read_heading(record, row) {
            return Ok(None);
        } else if cells::trim_empty(row).is_empty() {
            if self.header.width() > 1
                && record.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_numeric))
            {
                self.warn("comment", || format!("`{}` is skipped as a comment", excerpt(record)));
            } else if record == "\"\"" && self.header.width() <= 1 {
                self.warn("empty", || "an empty cell is skipped".to_owned());
            }
            return Ok(None);
        } else if !std::mem::replace(&mut self.has_data, true) {
            self.settle(row)?;
        }
        if self.header.width() > 1 && header::is_total(row, separator) {
            self.notes.push(header::note_on_total(row));
            return Ok(None);
        }
        Ok(Some(row))
    }

    /// Whether `record`, which is `row` and a comment, stands above the data.
    fn read_heading(&mut self, record: &str, row: &str) -> bool {
        if super::inputs::is_one_string(row, &self.inputs) {
            return false;
        }
        // In a header, `#` is a name or part of one.
        let is_comment =
            record.contains(" # ") || record.strip_prefix('#').is_some_and(|rest| !rest.starts_with(cells::SEPARATORS));
        let record = if is_comment || (row.is_empty() && !record.starts_with('#')) { row } else { record };
        let sets_an_input =
            record.split_once('=').is_some_and(|(name, _)| Input::named(name.trim(), &self.inputs).is_some());
        if cells::trim_empty(record).is_empty() || (self.header_lines > 0 && header::is_underline(record)) {
            self.follows_header &= header::is_underline(record);
            return true;
        } else if let Some(separator) = cells::declared_separator(record) {
            (self.separator, self.is_declared) = (Some(separator), true);
            return true;
        } else if self.header_lines >= header::MOST_LINES
            || record.len() > 1 << 20
            || opens_list(record)
            || sets_an_input
        {
            return false;
        }
        let found = if self.is_declared { self.separator } else { header::find_separator(record).or(self.spaces()) };
        let mut header = Header::new(record, found.unwrap_or(','), &self.wanted);
        header.keep(|name| Input::named(name, &self.inputs).is_some());
        let is_wanted = self.header.chosen.is_none() && header.chosen.is_some() && record.contains(char::is_alphabetic);
        let is_row = self.follows_header && self.header.takes_as_row(record, self.separator.unwrap_or(','));
        let is_units = self.follows_header && self.header.has_as_units(&header);
        if !is_wanted
            && (is_row
                || !(header::is_words(record)
                    || (is_units && header.names.iter().all(|name| name.len() <= 1 && "-%".contains(name)))))
        {
            return false;
        }
        if is_wanted || !is_units {
            let has_columns = header.width() > 1 || header.has_labels();
            self.separator =
                found.filter(|&found| found != ',' || self.is_declared || (has_columns && self.commas_may_separate()));
            self.header = header;
        }
        (self.header_lines, self.follows_header) = (self.header_lines + 1, true);
        self.notes.push(header::note(record));
        true
    }

    /// Decides at the first row which columns are read.
    fn settle(&mut self, row: &str) -> Result<()> {
        // Above a row without tabs, `#` and a tab started a comment.
        if self.separator == Some('\t')
            && self.header.names.first().is_some_and(|name| name == "#")
            && !row.contains('\t')
        {
            (self.header, self.separator, self.header_lines) = Default::default();
        }
        if !self.wanted.is_empty() && self.header.chosen.is_none() {
            let place = |wanted: &String| {
                let named = self.header.names.iter().position(|name| name.eq_ignore_ascii_case(wanted.trim()));
                named.or_else(|| wanted.trim().parse::<usize>().ok()?.checked_sub(1)).ok_or_else(|| {
                    let names = self.header.names.join(", ");
                    let help = if names.is_empty() {
                        "without a header, give numbers from 1".into()
                    } else {
                        format!("the header has `{}`", excerpt(&names))
                    };
                    Error::input(format!("there is no column `{}`", excerpt(wanted))).with_help(help)
                })
            };
            self.header.chosen = Some(self.wanted.iter().map(place).collect::<Result<_>>()?);
            self.separator = self.separator.or(cells::find_separator(row)).or(self.spaces());
        }
        let mut named_cells = cells::split(row, self.separator.unwrap_or(',')).take(self.header.names.len());
        let first = named_cells.next().map_or("", |cell| cell.text);
        if let Some(scope) = self
            .header
            .settle(first)
            .or((self.wanted.is_empty() && self.header.width() > 1).then(|| "every column is read".into()))
        {
            self.notes.push(scope);
        }
        Ok(())
    }

    /// Spaces part columns only where some are to be chosen.
    fn spaces(&self) -> Option<char> {
        (!self.wanted.is_empty()).then_some(' ')
    }

    fn commas_may_separate(&self) -> bool {
        self.options.commas != Commas::Thousands || !self.wanted.is_empty()
    }

    fn warn(&mut self, kind: &'static str, warning: impl FnOnce() -> String) {
        if !self.warnings_given.contains(&kind) {
            self.warnings_given.push(kind);
            self.notes.push(warning());
        }
    }

    /// Adds the numbers in a row of data to `numbers`.
    pub(super) fn read<T: Number>(&mut self, row: &str, budget: &Budget, numbers: &mut Numbers<T>) -> Result<()> {
        let result = match self.separator_of(row) {
            Some(separator) => self.each_cell(row, separator, budget, &mut |cell| cell.read(budget, numbers)),
            None => input::read(cells::trim_empty(row), self.options.commas, budget, numbers),
        };
        self.after_reading(row, result, numbers)
    }

    /// Passes on the warning about the `numbers` of `row`, and words the failure to read them.
    pub(super) fn after_reading<T, U>(&mut self, row: &str, result: Result<U>, numbers: &mut Numbers<T>) -> Result<U> {
        if let Some(warning) = numbers.rounded.take() {
            self.warn("rounded", || warning);
        }
        result.map_err(|error| match error.unplaced() {
            error if row.contains(char::REPLACEMENT_CHARACTER) => error.with_help("save the file as UTF-8"),
            error => error,
        })
    }

    /// What parts the cells of `row`, unless it is a position as typed on the command line.
    pub(super) fn separator_of(&mut self, row: &str) -> Option<char> {
        let start = row.trim();
        let is_list = start.starts_with(['[', '{']) || (start.starts_with('(') && start.ends_with(')'));
        if !self.header.has_labels() && (is_list || row.contains('=')) {
            return None;
        } else if self.separator.is_none() {
            let commas_separate = (self.options.csv || row.contains('"')) && self.commas_may_separate();
            self.separator = cells::find_separator(row.trim_end()).filter(|&found| found != ',' || commas_separate);
        }
        let is_one_quoted_cell = || cells::split(cells::trim_empty(row), ',').all(|cell| cell.quoted);
        self.separator.or_else(|| (start.starts_with('"') && is_one_quoted_cell()).then_some(','))
    }

    /// Visits the cells of `row` that are read and hold something. There is at least one.
    pub(super) fn each_cell(
        &mut self,
        row: &str,
        separator: char,
        budget: &Budget,
        visit: &mut dyn FnMut(DataCell) -> Result<()>,
    ) -> Result<()> {
        let row = &*cells::with_lists_quoted(cells::trim_empty(row), separator);
        let (cells, width) = (cells::split(row, separator), self.header.width());
        let empty = cells.clone().take_while(|cell| cell.text.is_empty()).count();
        let margin = match (self.header_lines + self.wanted.len(), separator) {
            (0, '\t') => empty,
            (0, _) => empty.min(*self.margin.get_or_insert(empty)),
            _ => 0,
        };
        if margin > 0 && separator != '\t' {
            self.warn("margin", || format!("the empty cells that start `{}` are left out", excerpt(row)));
        }
        let (header, several) = (&self.header, cells.clone().nth(margin + 1).is_some());
        let read = cells.clone().enumerate().skip(margin).filter(|(index, _)| !header.is_label(*index));
        let read = match &header.chosen {
            Some(_) if width > 0 && cells.clone().count() > header.names.len() => {
                return Err(Error::input("the row has more cells than the header")
                    .with_help("put quotes around a cell that holds the separator"));
            }
            Some(chosen) => Either::Left(chosen.iter().filter_map(|&index| Some((index, cells.clone().nth(index)?)))),
            None => Either::Right(read),
        };
        let may_be_list = separator == '\t'
            || (!several && width <= 1)
            || header.chosen.as_ref().is_some_and(|chosen| chosen.len() == 1);
        let is_alone = read.clone().filter(|(_, cell)| !cell.text.is_empty()).nth(1).is_none();
        let has_decimal_commas = separator == ';' && self.options.commas != Commas::Thousands;
        let (mut meter, mut has_read, mut gap, mut has_doubtful_comma) = (budget.meter(), false, None, false);
        for (index, cell) in read {
            meter.spend(64)?;
            // Empty cells may end a row, and tabs also line up the columns of plain text.
            if cell.text.is_empty() {
                gap = gap.or((separator != '\t' || width > 1).then_some(index));
                continue;
            } else if let Some(gap) = gap {
                return Err(Error::input(format!("column {}: the cell is empty", gap + 1))
                    .with_help("write 0, or move the later cells up to it"));
            }
            has_doubtful_comma |= has_read && !cell.quoted && may_continue_number(cell.text, width);
            has_read = true;
            let may_be_list = (may_be_list && !cell.quoted) || (is_alone && cell.is_list());
            visit(DataCell { column: index, cell, may_be_list, has_decimal_commas }).map_err(
                |error| match several {
                    true if cell.text.starts_with(char::is_alphabetic) && !header.has_labels() => error
                        .about(format_args!("column {}", index + 1))
                        .with_remedy("{} leaves out a column of words", [Setting::Columns]),
                    true => error.about(format_args!("column {}", index + 1)),
                    false => error,
                },
            )?;
        }
        if has_doubtful_comma && separator == ',' && self.options.commas == Commas::Auto {
            self.warn("commas", || {
                format!(
                    "the commas in `{}` are read as separators; put quotes around a number that has one",
                    excerpt(row)
                )
            });
        }
        if !has_read {
            return Err(Error::input(format!("`{}` has no number under the header", excerpt(row))));
        }
        Ok(())
    }
}

/// A cell that is read.
pub(super) struct DataCell<'a> {
    pub(super) column: usize,
    pub(super) cell: CsvCell<'a>,
    may_be_list: bool,
    has_decimal_commas: bool,
}

impl DataCell<'_> {
    /// Adds its number to `numbers`, or several where it may be a list.
    pub(super) fn read<T: Number>(&self, budget: &Budget, numbers: &mut Numbers<T>) -> Result<()> {
        let before = numbers.items().len();
        input::read_cell(self.cell.text, self.has_decimal_commas, budget, numbers)?;
        match numbers.items().len() - before {
            1 => Ok(()),
            2.. if self.may_be_list => Ok(()),
            _ => Err(Error::input(format!("the cell `{}` is not one number", excerpt(self.cell.text)))
                .with_help("give each number a cell of its own, with one separator throughout the file")),
        }
    }
}

/// Whether a cell looks like the end of `1,000`, `12,0` or `1,23457E+18`.
fn may_continue_number(cell: &str, width: usize) -> bool {
    let digits = count_digits(cell.as_bytes());
    (cell.starts_with('0') && (digits > 1 || width == 1)) || (digits > 1 && cell[digits..].starts_with("E+"))
}

/// Whether `line` is the start of a list that runs over several lines, such as `coins = [`.
pub(super) fn opens_list(line: &str) -> bool {
    let Some((name, items)) = line.split_once('[') else { return false };
    !items.contains(']') && (name.trim().is_empty() || name.trim_end().ends_with('='))
}
