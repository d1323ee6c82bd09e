//! Signs that a file was not read as it was meant.

use lastone_base::input::{Layout, Number};

/// A sign that a file was not read as it was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// Its numbers fit this other layout.
    Layout(Layout),
    /// The first of its columns counts the rows.
    RowNumbers,
}

#[derive(Default)]
pub(super) struct Signs {
    pub(super) rows: u64,
    /// The first number of the file, and whether it is alone in its row.
    first: Option<(u64, bool)>,
    /// The numbers that are not the first of their row.
    others: u64,
    rows_after_their_size: u64,
    rows_after_their_number: u64,
    pub(super) first_row_of_zeros: Option<u64>,
}

impl Signs {
    pub(super) fn add<T: Number>(&mut self, row: &[T]) {
        let (head, others) = (row.first().and_then(T::count), row.len().saturating_sub(1) as u64);
        if self.rows == 0 {
            self.first = head.map(|head| (head, others == 0));
        }
        let is_numbered = self.first.is_some_and(|(first, _)| first <= 1 && head == Some(first + self.rows));
        self.rows_after_their_number += u64::from(others > 0 && is_numbered);
        self.rows_after_their_size += u64::from(others > 0 && head == Some(others));
        (self.rows, self.others) = (self.rows + 1, self.others + others);
        if !row.is_empty() && row.iter().all(|number| number.count() == Some(0)) {
            self.first_row_of_zeros.get_or_insert(self.rows);
        }
    }

    pub(super) fn counts_rows(&self) -> bool {
        self.rows > 2 && self.rows_after_their_number == self.rows
    }

    /// Another layout that fits. A column of numbers is many cases, unless it `may_be_one`.
    pub(super) fn likely_layout(&self, given: Layout, may_be_one: bool) -> Option<Layout> {
        let (later, is_column) = (self.rows.checked_sub(1).filter(|later| *later > 0)?, self.others == 0);
        let count = self.first.filter(|(_, is_alone)| *is_alone).map_or(0, |(count, _)| count);
        let fitting = [
            (Layout::Sized, count == later && later > 1 && self.rows_after_their_size == later),
            (Layout::Single, count == later + self.others && count > 1 && (may_be_one || !is_column)),
            (Layout::Counted, count == later && (later > 1 || !is_column)),
            (Layout::Sized, count.checked_mul(2) == Some(later) && !is_column),
            (Layout::Ended, self.first_row_of_zeros == Some(self.rows) && !(may_be_one && is_column)),
        ];
        let has_no_count = matches!(given, Layout::Lines | Layout::Ended);
        let mut believed =
            fitting.into_iter().take(if has_no_count { 5 } else { usize::from(given == Layout::Counted) });
        believed.find(|(_, fits)| *fits).map(|(layout, _)| layout).filter(|layout| *layout != given)
    }
}
