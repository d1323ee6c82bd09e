//! A list of numbers.
//!
//! ```text
//! list  = ["Input:"] [name "="] (items | "[" items "]" | "(" items ")" | "{" items "}")
//! items = formula ((" " | "," | ";") formula)*
//! ```

use std::ops::Range;

use dashu_int::IBig;

use super::commas::Commas;
use super::expression::FormulaText;
use super::numbers::{Number, Numbers};
use crate::advice::Setting;
use crate::budget::Budget;
use crate::error::{Error, Result, excerpt};
use crate::input::literal::count_digits;
use crate::input::typography::{fold, is_plain};
use crate::limits::LINE_BYTES;

/// Adds the numbers of `text`, which may be none, to `numbers`.
pub fn read<T: Number>(text: &str, commas: Commas, budget: &Budget, numbers: &mut Numbers<T>) -> Result<()> {
    if text.len() > LINE_BYTES {
        return Err(Error::limit(format!("the text is too long: the limit is {LINE_BYTES} bytes")));
    }
    let mut lease = None;
    if !is_plain(text) {
        lease.insert(budget.lease()).grow(2 * text.len() as u64)?;
    }
    let folded = fold(text);
    read_folded(folded.as_str(), commas, budget, numbers).map_err(|error| match error.span() {
        Some(span) => error.at(folded.source_span(span)),
        None => error,
    })
}

fn read_folded<T: Number>(text: &str, commas: Commas, budget: &Budget, numbers: &mut Numbers<T>) -> Result<()> {
    let (items, bracketed) = find_items(text);
    if T::SIGNED && bracketed {
        check_not_accounting(text, items.start - 1..items.end + 1)?;
    }
    let text = &text[..items.end];
    let mut cursor = FormulaText::new(text, if bracketed { Commas::Heaps } else { commas }, T::PLURAL, budget);
    cursor.at = items.start;
    let mut previous: Option<Range<usize>> = None;
    loop {
        cursor.at = text.len() - cursor.rest().trim_ascii_start().len();
        if cursor.rest().is_empty() {
            break;
        }
        let (start, after_formula) = (cursor.at, cursor.computed);
        let value = cursor.formula()?;
        let item = start..cursor.at;
        if !cursor.rest().bytes().next().is_none_or(|next| next.is_ascii_whitespace() || b",;".contains(&next)) {
            return Err(cursor.unreadable());
        }
        if cursor.summed && !cursor.computed {
            return Err(plain_sum(&text[item.clone()], &value, T::PLURAL).at(item));
        }
        if T::SIGNED {
            check_not_accounting(text, item.clone())?;
        }
        if let Some(previous) = previous {
            check_neighbours(text, previous, item.clone(), after_formula, commas)?;
        }
        numbers.push(value, &text[item.clone()]).map_err(|error| error.at(item.clone()))?;
        previous = Some(item);
        if let Some(after) = cursor.rest().trim_ascii_start().strip_prefix([',', ';']) {
            cursor.at = text.len() - after.len();
        }
    }
    if let Some(rounded) = cursor.rounded {
        numbers.rounded.get_or_insert_with(|| {
            let rounded = excerpt(rounded);
            format!("a spreadsheet may have rounded `{rounded}`; if so, format the cells as text and enter them again")
        });
    }
    Ok(())
}

/// Where the items are once the name, the closing punctuation and the brackets are gone, and whether there were brackets.
fn find_items(text: &str) -> (Range<usize>, bool) {
    let text = text.trim_ascii_end();
    let text = text.strip_suffix(['.', ';']).unwrap_or(text).trim_ascii_end();
    let mut list = text.trim_ascii_start();
    list = list.strip_prefix("Input:").unwrap_or(list).trim_ascii_start();
    if list.starts_with(char::is_alphabetic) {
        let after_name = list.trim_start_matches(|c: char| c.is_alphanumeric() || "_[]".contains(c));
        list = after_name.trim_ascii_start().strip_prefix('=').unwrap_or(list).trim_ascii_start();
    }
    let start = text.len() - list.len();
    if is_bracketed(list) { (start + 1..text.len() - 1, true) } else { (start..text.len(), false) }
}

/// Whether one pair of brackets holds all of `text`, unlike in `(1+2)*(3+4)`.
fn is_bracketed(text: &str) -> bool {
    let [open, inside @ .., close] = text.as_bytes() else { return false };
    let deeper = |depth: usize, byte: &u8| (depth + usize::from(byte == open)).checked_sub(usize::from(byte == close));
    matches!(&[*open, *close], b"[]" | b"()" | b"{}") && inside.iter().try_fold(0, deeper).is_some()
}

/// Books write a position as `3+4` or `3-4-5`.
fn plain_sum(item: &str, value: &IBig, plural: &str) -> Error {
    let item = excerpt(item);
    let terms: Vec<&str> = item.split(['+', '-', ' ']).filter(|term| !term.is_empty()).collect();
    let one = match i128::try_from(value) {
        Ok(total) if total >= 0 => format!("`{total}`"),
        _ => "the result".into(),
    };
    Error::input(format!("`{item}` may be one number or several {plural}"))
        .with_help(format!("write {one} for one, or `{}` for several", terms.join(" ")))
}

/// Accounts write -12 as `(12)`.
fn check_not_accounting(text: &str, item: Range<usize>) -> Result<()> {
    let Some(inside) = text[item.clone()].strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return Ok(());
    };
    let is_one_number = |number: &str| !number.contains(',') || Commas::Thousands.join(number, "") == Ok(true);
    let inside = inside.trim_ascii();
    if inside.is_empty() || !inside.bytes().all(|byte| b"0123456789.,".contains(&byte)) || !is_one_number(inside) {
        return Ok(());
    }
    let message = format!("`{}` is ambiguous: brackets may mark a negative value", excerpt(&text[item.clone()]));
    Err(Error::input(message).with_help("write a minus sign, or leave out the brackets").at(item))
}

/// Refuses two items that were more likely meant as one: `10^9 +7`, `1 000`, `[1,000]`.
fn check_neighbours(
    text: &str,
    left: Range<usize>,
    right: Range<usize>,
    after_formula: bool,
    commas: Commas,
) -> Result<()> {
    let (first, between, second) = (&text[left.clone()], &text[left.end..right.start], &text[right.clone()]);
    let help = if second.starts_with('+') && after_formula && between == " " {
        "put spaces on both sides of `+` for one number, or leave it out for two"
    } else if second.starts_with('0') && first.len() <= 3 && count_digits(first.as_bytes()) == first.len() {
        match (between, count_digits(second.as_bytes())) {
            _ if first.starts_with('0') => return Ok(()),
            (" ", 3) => "leave out the spaces for one number, or the leading zeros for several",
            (",", 2 | 3) if commas != Commas::Heaps => "leave out the commas for one number, or use {} for several",
            _ => return Ok(()),
        }
    } else {
        return Ok(());
    };
    let both = left.start..right.end;
    let message = format!("`{}` may be one number or two", excerpt(&text[both.clone()]));
    let settings = Vec::from_iter(help.contains("{}").then_some(Setting::CommasAsHeaps));
    Err(Error::input(message).with_remedy(help, settings).at(both))
}
