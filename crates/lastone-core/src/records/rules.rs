//! A file with one set of rules a line.

use std::io::Read;

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::limits::RULES_BYTES;

use super::header::Header;
use super::lines::{LineStep, Lines};
use super::{cells, header};

/// What [`read_rules`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RulesFile {
    /// Each line's number and its rules, as text that is still to be parsed. A mistyped line is among them.
    pub rules: Vec<(u64, String)>,
    /// Sentences for the user, such as that a header was skipped.
    pub notes: Vec<String>,
}

/// Names for a column of rules.
const COLUMN_NAMES: &str = "rules,rule,ruleset,game,games,code,codes";

/// Names for a column of what a survey finds.
const FINDINGS: &str = "period,preperiod,pre-period,saltus,status,grundy,outcome";

/// Words that mark a header or a title wherever they stand, since no rules hold them.
const HEADING_WORDS: &str = "rules,rule,games,codes,set,sets,name,moves,amounts,subtraction,survey,report";

/// Reads one set of rules a line, undoing a spreadsheet's quotes and its spreading of `1,3,4` over cells.
///
/// `is_rules` says whether text parses as rules. Under a header of several columns, of which one is named `rules`,
/// `game` or `code`, only that column is read. Under any other header, columns of labels such as `id` are left out.
pub fn read_rules(reader: impl Read, is_rules: &dyn Fn(&str) -> bool, budget: &Budget) -> Result<RulesFile> {
    let (mut file, mut lease) = (RulesFile::default(), budget.lease());
    let (mut lines, mut declared, mut table, mut has_data) = (Lines::new(reader), None, None::<Table>, false);
    let mut scope = None;
    loop {
        budget.check()?;
        let (line, text) = match lines.next(declared.or(table.as_ref().map(|table| table.separator)), budget)? {
            LineStep::Record(line, Ok(text)) if text.len() > RULES_BYTES => {
                return Err(Error::limit(format!(
                    "line {line}: the rules are too long: the limit is {RULES_BYTES} bytes"
                )));
            }
            LineStep::Record(line, text) => (line, text.map_err(|error| error.about(format_args!("line {line}")))?),
            LineStep::Waiting => continue,
            LineStep::End => break,
        };
        let row = cells::trim_empty(match &table {
            Some(Table { header, separator }) => {
                cells::uncommented(text, *separator, header.names.len(), |column| header.is_label(column))
            }
            None if !has_data && text.strip_prefix('#').is_some_and(|rest| rest.starts_with(cells::SEPARATORS)) => text,
            None => cells::uncommented(text, declared.or(cells::find_separator(text)).unwrap_or(','), 0, |_| false),
        });
        if let Some(separator) = cells::declared_separator(text).filter(|_| !has_data) {
            declared = Some(separator);
            continue;
        } else if row.is_empty() || (!has_data && header::is_underline(row)) {
            continue;
        } else if has_data && table.as_ref().is_some_and(|table| header::is_total(row, table.separator)) {
            lease.push(&mut file.notes, format!("line {line}: {}", header::note_on_total(row)))?;
            continue;
        }
        let separator = declared.or_else(|| cells::find_separator(row)).unwrap_or(',');
        if let Some(table) = table.as_mut().filter(|_| !has_data) {
            scope = table.settle(row);
        }
        let in_table = table.as_ref().map(|table| table.rules_in(row, is_rules));
        let is_too_wide = in_table == Some(None);
        let rules = in_table.flatten().unwrap_or_else(|| unspread(row, separator, is_rules));
        has_data = has_data
            || (table.is_some() && is_rules(&rules))
            || file.rules.len() + file.notes.len() >= header::MOST_LINES
            || !(header::is_words(row) || rules.starts_with(char::is_alphabetic))
            || (is_rules(&rules) && !is_heading(row, separator, is_rules));
        if has_data && is_too_wide {
            return Err(Error::input(format!("line {line}: the row has more cells than the header"))
                .with_help("put quotes around rules that hold the separator"));
        }
        lease.grow(rules.len() as u64 + 16)?;
        let separator = declared.or_else(|| header::find_separator(row).filter(|_| !has_data)).unwrap_or(separator);
        if has_data || !is_heading(row, separator, is_rules) {
            lease.push(&mut file.rules, (line, rules))?;
            continue;
        }
        // Words above a header are its title, while without one they may be a mistyped name.
        for (line, text) in file.rules.drain(..).chain([(line, row.into())]) {
            file.notes.push(format!("line {line}: {}", header::note(&text)));
        }
        table = Table::under(row, separator).or(table);
    }
    file.notes.extend(scope);
    Ok(file)
}

/// A header of several columns.
struct Table {
    header: Header,
    separator: char,
}

impl Table {
    fn under(heading: &str, separator: char) -> Option<Self> {
        let mut header = Header::new(heading, separator, &[]);
        let ranks = header.names.iter().enumerate().filter_map(|(index, name)| Some((column_rank(name)?, index)));
        header.chosen = ranks.min().map(|(_, index)| vec![index]);
        let is_no_amount = |(name, is_label): (&String, &bool)| *is_label || header::is_among(name, FINDINGS);
        let labels: Vec<bool> = header.names.iter().zip(&header.labels).map(is_no_amount).collect();
        if labels.contains(&false) {
            header.labels = labels;
        }
        (header.names.len() > 1).then_some(Self { header, separator })
    }

    /// Looks at the first row, and returns what to say of the columns that are read.
    fn settle(&mut self, row: &str) -> Option<String> {
        match &self.header.chosen {
            Some(chosen) => Some(format!("only column {} is read as rules", chosen[0] + 1)),
            None => self.header.settle(cells::split(row, self.separator).next().map_or("", |cell| cell.text)),
        }
    }

    /// The rules in the cells that are read, unless the row is so wide that it is open which those are.
    fn rules_in(&self, row: &str, is_rules: &dyn Fn(&str) -> bool) -> Option<String> {
        if !self.header.has_labels() {
            return Some(unspread(row, cells::find_separator(row).unwrap_or(self.separator), is_rules));
        }
        let (cells, last) = (cells::split(row, self.separator), self.header.names.len() - 1);
        if cells.clone().count() > last + 1 && self.header.is_label(last) {
            return None;
        }
        // Cells past the end of the header go on with its last column.
        let read = cells.enumerate().filter(|(column, _)| !self.header.is_label(last.min(*column)));
        let read = read.map(|(_, cell)| cell.written()).join(&self.separator.to_string());
        Some(unspread(cells::trim_empty(&read), self.separator, is_rules))
    }
}

fn column_rank(name: &str) -> Option<usize> {
    COLUMN_NAMES.split(',').position(|known| name.eq_ignore_ascii_case(known))
}

fn is_heading(row: &str, separator: char, is_rules: &dyn Fn(&str) -> bool) -> bool {
    let cells = || cells::filled(row, separator);
    let is_heading_word = |word: &str| header::is_among(word, HEADING_WORDS);
    // `kaylse; misere` has two cells too, but one of them is a clause.
    let is_rules_or_clause = |text: &str| is_rules(text) || is_rules(&format!("1; {text}"));
    let is_name =
        |text: &str| text.chars().all(|c| c.is_alphanumeric() || " _#.".contains(c)) && !is_rules_or_clause(text);
    let has_columns = cells().nth(1).is_some() && cells().all(|cell| is_name(cell.text));
    header::is_words(row)
        && !is_rules(row)
        && (row.split(|c: char| !c.is_alphabetic()).any(is_heading_word)
            || cells().any(|cell| column_rank(cell.text).is_some())
            || has_columns)
}

/// The rules that `row` holds. A row that cannot be made into rules stays as it is, for the parser to name the cause.
fn unspread(row: &str, separator: char, is_rules: &dyn Fn(&str) -> bool) -> String {
    let cells: Vec<&str> = cells::filled(row, separator).map(|cell| cell.text).collect();
    if let [only] = cells[..] {
        return only.into();
    }
    let row = row.trim_start_matches([',', ';', '\t']);
    if !row.contains('"') && (separator == ',' || is_rules(row)) {
        return row.into();
    }
    // A cell with a comma is a whole list, so its neighbour is a clause and no further amount.
    let as_list = (!cells.iter().any(|cell| cell.contains(','))).then(|| cells.join(","));
    as_list.into_iter().chain([cells.join("; ")]).find(|rules| is_rules(rules)).unwrap_or_else(|| row.into())
}
