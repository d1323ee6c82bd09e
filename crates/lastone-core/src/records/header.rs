//! Tells a header or a title from a first row that is mistyped, and says which columns to read.

use lastone_base::error::excerpt;
use lastone_base::input::typography::fold;

use super::cells::{self, SEPARATORS};

/// The most lines skipped above the data: a title, details of the export, names and units.
pub(super) const MOST_LINES: usize = 5;

/// Names of columns that say something about a row, and are no part of it.
const REMARKS: &str = "id,index,case,name,label,title,description,note,remark,comment,expected,answer,result,winner";
const ROW_NUMBERS: &str = "#,no,no.,nr,nr.,№,n°,s/n,idx,serial,row number,unnamed: 0";
/// Names of a first column that holds row numbers or labels, unless its first value is a number above 1.
const MAYBE_ROW_NUMBERS: &str = "row,line,num,number,game,test,position,rank,item,coin";
const TOTALS: &str = "total,totals,sum,subtotal,grand total,average,mean,summe,gesamt";
const MISSING: &str = "nan,n/a,#n/a,#nv,na,null,none,inf,infinity";

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(',').any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `row` sums up the others.
pub(super) fn is_total(row: &str, separator: char) -> bool {
    cells::filled(row, separator).next().is_some_and(|label| is_among(label.text.trim_end_matches(':'), TOTALS))
}

pub(super) fn note_on_total(row: &str) -> String {
    format!("`{}` is left out as a total", excerpt(cells::trim_empty(row)))
}

fn names_labels(name: &str) -> bool {
    let is_an_id = name.rsplit_once([' ', '_', '-']).is_some_and(|(_, last)| last.eq_ignore_ascii_case("id"));
    is_an_id || is_among(name.strip_suffix(['s', 'S']).unwrap_or(name), REMARKS) || is_among(name, ROW_NUMBERS)
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) names: Vec<String>,
    /// The columns that are not read: row numbers, labels, notes and answers.
    pub(super) labels: Vec<bool>,
    /// The columns that the user chose, in their order.
    pub(super) chosen: Option<Vec<usize>>,
    keeps_first: bool,
}

impl Header {
    pub(super) fn new(record: &str, separator: char, wanted: &[String]) -> Self {
        let names: Vec<String> = cells::split(record, separator).map(|cell| cell.text.to_owned()).collect();
        let margin = names.iter().take_while(|name| name.is_empty()).count();
        let has_values = names.iter().any(|name| !name.is_empty() && !names_labels(name));
        let labels =
            (0..names.len()).map(|index| index < margin || (has_values && names_labels(&names[index]))).collect();
        let find = |wanted: &String| names.iter().position(|name| name.to_lowercase() == wanted.trim().to_lowercase());
        let chosen = wanted.iter().map(find).collect::<Option<Vec<_>>>().filter(|chosen| !chosen.is_empty());
        Self { names, labels, chosen, keeps_first: false }
    }

    /// Reads the columns whose names are `wanted`, even if such a name mostly marks a label.
    pub(super) fn keep(&mut self, wanted: impl Fn(&str) -> bool) {
        if self.names.iter().any(|name| wanted(name)) {
            for (name, is_label) in self.names.iter().zip(&mut self.labels) {
                *is_label = (*is_label || names_labels(name)) && !wanted(name);
            }
        }
        self.keeps_first = self.names.first().is_some_and(|name| wanted(name));
    }

    pub(super) fn is_label(&self, column: usize) -> bool {
        self.chosen.as_ref().map_or(self.labels.get(column) == Some(&true), |chosen| !chosen.contains(&column))
    }

    pub(super) fn has_labels(&self) -> bool {
        self.chosen.is_some() || self.labels.contains(&true)
    }

    /// The named columns.
    pub(super) fn width(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }

    /// Whether a record of words under this header is a row with bad values, and no further heading.
    pub(super) fn takes_as_row(&self, record: &str, separator: char) -> bool {
        let row = Self::new(record, separator, &[]);
        let is_full = self.width() > 1 && self.width() == self.names.len() && row.names.len() == self.width();
        !self.has_as_units(&row)
            && !row.names.iter().any(|name| names_labels(name))
            && (self.has_labels() || (is_full && row.width() < self.width()))
    }

    pub(super) fn has_as_units(&self, row: &Self) -> bool {
        let is_bracketed = row.names.iter().all(|name| name.is_empty() || name.starts_with(['(', '[']));
        self.width() > 1 && (is_bracketed || (row.names[0].is_empty() && row.names.len() == self.names.len()))
    }

    /// Looks at the first row of data, and returns what to say of the columns that are read.
    pub(super) fn settle(&mut self, first_cell: &str) -> Option<String> {
        // `row,col` is a square of a board.
        let is_board = self.names.iter().any(|name| name.to_lowercase().starts_with("col"));
        if self.width() > 1
            && is_among(&self.names[0], MAYBE_ROW_NUMBERS)
            && !is_board
            && !self.keeps_first
            && self.labels[1..].contains(&false)
        {
            self.labels[0] =
                matches!(first_cell, "0" | "1") || first_cell.starts_with(|c: char| c.is_alphabetic() || c == '#');
        }
        let shown = |(index, name): (usize, &String)| {
            if name.is_empty() { format!("column {}", index + 1) } else { name.clone() }
        };
        let left_out: Vec<String> =
            self.names.iter().enumerate().filter(|(index, _)| self.is_label(*index)).map(shown).collect();
        (self.chosen.is_none() && !left_out.is_empty())
            .then(|| format!("left out: `{}`", excerpt(&left_out.join(", "))))
    }
}

pub(super) fn note(record: &str) -> String {
    format!("skipped `{}` as a header", excerpt(&cells::trim_empty(record).trim_start().replace('\t', " ")))
}

/// The separator that parts a record of words most often. One with a space after it may be punctuation, and counts less.
pub(super) fn find_separator(record: &str) -> Option<char> {
    let weight = |&separator: &char| {
        let count = |record: &str| cells::split(record, separator).count();
        (count(&record.replace(&format!("{separator} "), " ")), count(record))
    };
    SEPARATORS.into_iter().rev().max_by_key(weight).filter(|separator| weight(separator).1 > 1)
}

/// Whether `record` is words. In doubt it is not: a header read as data gives an error, but lost data gives none.
pub(super) fn is_words(record: &str) -> bool {
    if record.len() > 1 << 20 || !record.contains(is_letter) {
        return false;
    }
    let folded = fold(record);
    let cells = cells::filled(folded.as_str(), find_separator(folded.as_str()).unwrap_or(','));
    let alone = cells.clone().nth(1).is_none();
    cells.clone().all(|cell| is_name(cell.text, alone))
}

/// The letters of an encoding other than UTF-8 arrive as replacement characters.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER
}

/// Whether `line` is a rule drawn under a header.
pub(super) fn is_underline(line: &str) -> bool {
    (line.contains("---") || line.contains("===")) && line.chars().all(|c| "-=+|,; \t".contains(c))
}

fn is_name(cell: &str, alone: bool) -> bool {
    const LIKE_DIGITS: &str = "OolI";
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let is_missing = is_among(cell, MISSING) || (cell.starts_with('#') && cell.ends_with(['!', '?']));
    let is_value = |value: &str| has_digit(value) || value.trim_start().starts_with(['[', '{', '(', '"', '\'']);
    if is_missing || cell.split_once('=').is_some_and(|(_, value)| is_value(value)) {
        return false;
    }
    let letters = cell.chars().filter(|&c| is_letter(c) && !LIKE_DIGITS.contains(c)).count();
    if !has_digit(cell) {
        return !alone || !cell.chars().all(|c| c == 'O' || c == 'o');
    }
    let start = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
    let after_digits = start.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.len() < start.len() {
        return ["st ", "nd ", "rd ", "th "].iter().any(|ordinal| after_digits.starts_with(ordinal));
    }
    let numbers = cell.split_whitespace().filter(|word| word.bytes().all(|byte| byte.is_ascii_digit())).count();
    let words = cell.split_whitespace().count() - numbers;
    // `x1` and `Heap 1` start a series of names, unlike `q100` and `about 4`.
    let is_in_series =
        !alone || cell.split_whitespace().any(|word| word.trim_start_matches(char::is_alphabetic) == "1");
    if is_in_series { letters >= 1 && words >= numbers } else { letters >= 2 && words > numbers }
}
