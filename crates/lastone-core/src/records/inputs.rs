//! Turns a row into the text of a position with named inputs, in which each column goes to the input that it names.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::input::Numbers;
use lastone_lang::value::{Written, text};

use super::cells;
use super::table::Sheet;
use crate::game::{Input, InputKind};

pub(super) struct PositionText {
    pub(super) text: String,
    /// Its numbers, if it holds nothing else. They show the layout of the file.
    pub(super) numbers: Vec<Written>,
}

/// The input that a heading such as `n`, `a[0]` or `stones (n)` names with its first or last word.
fn of_heading<'a>(heading: &str, inputs: &'a [Input]) -> Option<&'a Input> {
    let mut words = heading.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let ends = [words.next(), words.next_back()];
    ends.into_iter().flatten().filter_map(|word| Input::named(word, inputs)).exactly_one().ok()
}

/// Whether `row` is one word in the letters of an input, and not the name of one.
pub(super) fn is_one_string(row: &str, inputs: &[Input]) -> bool {
    let word = row.trim();
    let mut alphabets = inputs.iter().filter_map(|input| input.alphabet.as_ref());
    alphabets.any(|alphabet| word.chars().all(|letter| alphabet.letters.contains(&letter)))
        && !inputs.iter().any(|input| input.name == word || input.label.as_deref() == Some(word))
}

pub(super) fn read(table: &mut Sheet, row: &str, budget: &Budget) -> Result<PositionText> {
    let is_quoted = row.trim_start().starts_with('"');
    let is_a_string = table.header.width() <= 1 && is_one_string(row, &table.inputs);
    if is_a_string || (row.contains('=') && !is_quoted && !table.header.has_labels()) {
        return Ok(PositionText { text: row.to_owned(), numbers: Vec::new() });
    }
    let separator = match table.separator {
        Some(separator) if table.header.width() > 1 && !row.trim_start().starts_with(['(', '{']) => Some(separator),
        _ if is_quoted && row.contains('=') => cells::find_separator(row).or(Some(',')),
        _ if row.contains('[') && !row.contains('"') && !table.header.has_labels() => None,
        _ => table.separator_of(row),
    };
    let mut numbers = Numbers::new(budget);
    let read = match separator {
        Some(separator) => read_cells(table, row, separator, budget, &mut numbers),
        None => read_typed(table, row, budget, &mut numbers),
    };
    let (text, is_all_numbers) = table.after_reading(row, read, &mut numbers)?;
    Ok(PositionText { text, numbers: if is_all_numbers { numbers.into_parsed().numbers } else { Vec::new() } })
}

/// The text of a row that is written as on the command line, and whether `numbers` holds all of it.
fn read_typed(table: &mut Sheet, row: &str, budget: &Budget, numbers: &mut Numbers<Written>) -> Result<(String, bool)> {
    if row.contains('[') {
        let values = text::values(row, 0..row.len(), table.options.commas, budget)?;
        return Ok((under_header(table, &values), false));
    }
    table.read(row, budget, numbers)?;
    Ok((under_header(table, numbers.items()), true))
}

/// The text of a row of cells, and whether `numbers` holds all of it.
fn read_cells(
    table: &mut Sheet,
    row: &str,
    separator: char,
    budget: &Budget,
    numbers: &mut Numbers<Written>,
) -> Result<(String, bool)> {
    let mut columns = Vec::new();
    table.each_cell(row, separator, budget, &mut |data| {
        columns.push(data.column);
        Ok(())
    })?;
    let (inputs, headings) = (table.inputs.clone(), &table.header.names);
    // Cells past the end of the header go on with its last column.
    let heading = |column: &usize| headings.get(*column).or(headings.last());
    let mut targets: Vec<_> = columns.iter().map(|column| of_heading(heading(column)?, &inputs)).collect();
    fill_in_order(&mut targets, &inputs);
    let (mut fields, mut is_all_numbers) = (Vec::new(), true);
    table.each_cell(row, separator, budget, &mut |data| {
        let (cell, target) = (data.cell, targets[fields.len()]);
        let is_a_whole_list =
            target.is_some_and(Input::is_list) && targets.iter().filter(|it| **it == target).nth(1).is_none();
        let is_digits = cell.text.bytes().all(|byte| byte.is_ascii_digit());
        let value = if cell.text.contains('=') {
            is_all_numbers = false;
            fields.push((None, cell.text.replace("\"\"", "\"")));
            return Ok(());
        } else if cell.is_list() || (is_a_whole_list && !is_digits) {
            is_all_numbers = false;
            cell.text.to_owned()
        } else {
            let before = numbers.items().len();
            data.read(budget, numbers)?;
            if is_a_whole_list { cell.written() } else { numbers.items()[before..].iter().join(" ") }
        };
        fields.push((target, value));
        Ok(())
    })?;
    // A header such as `n m` has a word for each cell.
    if table.header.names.len() == 1 && is_all_numbers && numbers.items().len() > 1 {
        return Ok((under_header(table, numbers.items()), true));
    }
    Ok((joined(fields), is_all_numbers))
}

/// Gives the values that have no name to the inputs that have no value, if there are as many.
fn fill_in_order<'a>(targets: &mut [Option<&'a Input>], inputs: &'a [Input]) {
    let open: Vec<&Input> = inputs.iter().filter(|input| !input.has_start && !targets.contains(&Some(input))).collect();
    let nameless: Vec<_> = targets.iter_mut().filter(|target| target.is_none()).collect();
    if nameless.len() == open.len() && open.iter().any(|input| input.is_list()) {
        for (target, input) in nameless.into_iter().zip(open) {
            *target = Some(input);
        }
    }
}

/// The text of `values` that stood in no cells. They have names if the header has a word for each, or ends with a list.
pub(super) fn under_header(table: &Sheet, values: &[Written]) -> String {
    let header = &table.header;
    let all = || (0..header.names.len()).filter(|&column| !header.is_label(column)).collect();
    let columns = header.chosen.clone().unwrap_or_else(all);
    let words = columns.iter().filter_map(|&column| header.names.get(column)).flat_map(|name| name.split_whitespace());
    let targets: Vec<_> = words.map(|word| of_heading(word, &table.inputs)).collect();
    let last = targets.last().copied().flatten();
    let ends_with_a_list = last.is_some_and(|input| input.kind != InputKind::Number) && !targets.contains(&None);
    if targets.len() != values.len() && !ends_with_a_list {
        return values.iter().join(" ");
    }
    let targets = targets.into_iter().chain(std::iter::repeat(last));
    joined(targets.zip(values.iter().map(Written::to_string)).collect())
}

/// The values without a name come first, since a list would take them for its items.
fn joined(fields: Vec<(Option<&Input>, String)>) -> String {
    let mut bare = Vec::new();
    let mut by_name: Vec<(&str, String)> = Vec::new();
    for (target, value) in fields {
        let Some(input) = target else {
            bare.push(value);
            continue;
        };
        match by_name.iter_mut().find(|(name, _)| *name == input.name) {
            Some((_, values)) => values.extend([" ", &value]),
            None => by_name.push((&input.name, value)),
        }
    }
    let bare = (!bare.is_empty()).then(|| bare.join(" "));
    bare.into_iter().chain(by_name.iter().map(|(name, values)| format!("{name} = {values}"))).join(", ")
}
