//! The cells of one record, and its comment.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

/// In the order that they are believed. Commas come last, since they also occur inside numbers.
pub(super) const SEPARATORS: [char; 3] = [';', '\t', ','];

#[derive(Clone, Copy)]
pub(super) struct CsvCell<'a> {
    /// Trimmed, and without its quotes.
    pub(super) text: &'a str,
    pub(super) quoted: bool,
    /// Where it starts in the record.
    start: usize,
    is_open: bool,
}

impl CsvCell<'_> {
    /// Whether it is a list in brackets.
    pub(super) fn is_list(&self) -> bool {
        self.text.starts_with(['[', '{'])
            || (self.text.starts_with('(') && self.text.ends_with(')') && self.text.contains(','))
    }

    /// The cell with its quotes.
    pub(super) fn written(&self) -> String {
        if self.quoted { format!("\"{}\"", self.text) } else { self.text.to_owned() }
    }
}

/// The length of the field that starts `text`, and whether `text` ends inside its quotes.
fn field(text: &str, separator: char) -> (usize, bool) {
    // A reader takes far longer to build than a record to read.
    thread_local!(static READERS: RefCell<Vec<(char, Reader)>> = RefCell::default());
    READERS.with_borrow_mut(|readers| {
        let place = readers.iter().position(|(own, _)| *own == separator).unwrap_or_else(|| {
            // Lines are cut already, so the terminator is a byte that no text holds.
            let reader = ReaderBuilder::new().delimiter(separator as u8).terminator(Terminator::Any(0xff)).build();
            readers.push((separator, reader));
            readers.len() - 1
        });
        let (reader, copy, mut len) = (&mut readers[place].1, &mut [0; 64], 0);
        reader.reset();
        while len < text.len() {
            match reader.read_field(&text.as_bytes()[len..], copy) {
                (ReadFieldResult::Field { .. }, read, _) => return (len + read - 1, false),
                (_, read, _) => len += read,
            }
        }
        (len, !matches!(reader.read_field(&[separator as u8], copy).0, ReadFieldResult::Field { .. }))
    })
}

/// A cell whose quotes do not enclose it keeps them as text.
pub(super) fn split(record: &str, separator: char) -> impl Iterator<Item = CsvCell<'_>> + Clone {
    let mut rest = Some(record);
    std::iter::from_fn(move || {
        let text = rest?.trim_start_matches(' ');
        let (len, is_open) = field(text, separator);
        let (whole, start) = (text[..len].trim(), record.len() - text.len());
        rest = text.get(len + 1..);
        let inside = whole.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        let inside = inside.filter(|inside| inside.split("\"\"").all(|part| !part.contains('"')));
        Some(CsvCell { text: inside.map_or(whole, str::trim), quoted: inside.is_some(), start, is_open })
    })
}

/// The cells that hold something.
pub(super) fn filled(record: &str, separator: char) -> impl Iterator<Item = CsvCell<'_>> + Clone {
    split(record, separator).filter(|cell| !cell.text.is_empty())
}

/// The record with quotes around each list in square brackets that the separator would tear apart.
pub(super) fn with_lists_quoted(record: &str, separator: char) -> Cow<'_, str> {
    if !record.contains('[') {
        return record.into();
    }
    let (mut quoted, mut copied) = (String::new(), 0);
    for cell in split(record, separator) {
        if cell.start < copied || cell.quoted || !cell.text.starts_with('[') || cell.text.contains(']') {
            continue;
        }
        let Some((list, _)) = record[cell.start..].split_once(']').filter(|(list, _)| !list.contains('"')) else {
            break;
        };
        quoted.extend([&record[copied..cell.start], "\"", list, "]\""]);
        copied = cell.start + list.len() + 1;
    }
    (quoted + &record[copied..]).into()
}

/// Whether the record goes on in the next line. Until the separator is known, any will do.
pub(super) fn ends_in_quotes(line: &str, separator: Option<char>) -> bool {
    let is_open = |separator| split(line, separator).any(|cell| cell.is_open);
    line.contains('"')
        && separator.map_or_else(|| !line.starts_with('#') && SEPARATORS.into_iter().any(is_open), is_open)
}

/// The first of the separators that parts the cells of `record`.
pub(super) fn find_separator(record: &str) -> Option<char> {
    let (record, [a, b, c]) = (record.trim_start(), SEPARATORS.map(|separator| separator as u8));
    memchr::memchr3(a, b, c, record.as_bytes())?;
    SEPARATORS.into_iter().find(|&separator| record.contains(separator) && split(record, separator).nth(1).is_some())
}

/// The separator that a first line such as `sep=;` names.
pub(super) fn declared_separator(line: &str) -> Option<char> {
    let mut named = line.trim_matches('"').strip_prefix("sep=")?.chars();
    // A tab is trimmed away with the end of the line.
    let separator = named.next().unwrap_or('\t');
    (separator.is_ascii() && named.all(|c| c == separator)).then_some(separator)
}

/// The record without the empty cells at its end, quoted or not.
pub(super) fn trim_empty(mut record: &str) -> &str {
    let is_separator = |c: char| c == ',' || c == ';' || c.is_whitespace();
    loop {
        record = record.trim_end_matches(is_separator);
        match record.strip_suffix("\"\"") {
            Some(rest) if rest.is_empty() || rest.ends_with(is_separator) => record = rest,
            _ => return record,
        }
    }
}

/// The record up to its comment. A `#` is data in quotes, and in a column of labels if the row has `width` cells.
pub(super) fn uncommented(record: &str, separator: char, width: usize, is_label: impl Fn(usize) -> bool) -> &str {
    if !record.contains('#') {
        return record;
    }
    let cells = split(record, separator);
    // A spreadsheet quotes a comment, and pads it to the width of the table.
    let mut texts = filled(record, separator).map(|cell| cell.text);
    if texts.next().is_some_and(|text| text.starts_with("# ")) && !texts.any(|text| text.starts_with(char::is_numeric))
    {
        return "";
    }
    let fits = cells.clone().count() == width;
    let is_data = |index, cell: &CsvCell| is_label(index) && (fits || (index == 0 && !cell.text.starts_with('#')));
    let mut bare = cells.enumerate().filter(|(index, cell)| !cell.quoted && !is_data(*index, cell));
    let comment = bare.find_map(|(_, cell)| {
        // In `"x, #1" # y` only the part after the quotes may hold the comment.
        let from = quoted_length(cell.text);
        let start = record.len() - record[cell.start..].trim_start().len() + from;
        cell.text[from..].match_indices('#').map(|(at, _)| start + at).find(|&at| starts_comment(record, at))
    });
    record[..comment.unwrap_or(record.len())].trim_end()
}

/// The length of the quoted text that starts `cell`, with its quotes. A doubled quote does not end it.
fn quoted_length(cell: &str) -> usize {
    let mut ends = cell.match_indices('"').skip(1).step_by(2).map(|(at, _)| at + 1);
    ends.find(|&end| cell.starts_with('"') && !cell[end..].starts_with('"')).unwrap_or(0)
}

/// A spreadsheet's failed cell, such as `#N/A` or `#DIV/0!`, is a bad value and no comment, and so is `3,#4`.
fn starts_comment(record: &str, at: usize) -> bool {
    let after = &record[at + 1..];
    let end = after.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '/' || c == '0');
    let name = &after[..after.len() - end.len()];
    let stands_apart = at == 0 || record[..at].ends_with(char::is_whitespace) || after.starts_with(' ');
    stands_apart && !(matches!(name, "N/A" | "NV") || (name.len() >= 3 && end.starts_with(['!', '?'])))
}
