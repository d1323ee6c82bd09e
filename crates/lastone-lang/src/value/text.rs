//! Reads values as a problem prints them: `m = 10, a = [5,3,1]`, or `10 5 3 1`.

use std::fmt;
use std::ops::Range;

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::{self, Commas, Number, Numbers};

use super::{Integer, Letters, Value, strings};

/// A [`Value`] as it was written. A string of digits, such as `"0100"`, may be a number but is refused as a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    #[doc(hidden)]
    pub value: Value,
    /// The digits, if there were several, in quotes or with a 0 in front.
    #[doc(hidden)]
    pub digits: Option<Box<str>>,
    /// What it is as a string, in a game that has strings.
    #[doc(hidden)]
    pub letters: Option<Letters>,
    /// Whether it is nothing else, so that `value` means nothing.
    #[doc(hidden)]
    pub is_only_text: bool,
}

impl Written {
    /// Reads a string that a caller gave as one value, as [`Value::parse`] does.
    pub fn of_string(text: &str, budget: &Budget) -> Result<Self> {
        let digits = several_digits(unquoted(text.trim()).unwrap_or(text.trim()));
        Ok(Self { digits: digits.map(Box::from), ..Value::parse(text, budget)?.into() })
    }
}

impl From<Value> for Written {
    fn from(value: Value) -> Self {
        Self { value, digits: None, letters: None, is_only_text: false }
    }
}

/// It reads back as itself.
impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.digits {
            Some(digits) => write!(f, "\"{digits}\""),
            None => self.value.fmt(f),
        }
    }
}

impl Number for Written {
    const PLURAL: &str = "numbers";
    const SIGNED: bool = true;

    fn new(value: IBig, text: &str) -> Result<Self> {
        let string = unquoted(text).or(text.starts_with('0').then_some(text));
        Ok(Self { digits: string.and_then(several_digits).map(Box::from), ..Value::Number(Integer(value)).into() })
    }

    fn count(&self) -> Option<u64> {
        self.value.as_number()?.count()
    }
}

/// An item of a list in brackets.
impl Number for Integer {
    const PLURAL: &str = "numbers";
    const SIGNED: bool = true;

    fn new(value: IBig, text: &str) -> Result<Self> {
        if unquoted(text).and_then(several_digits).is_some_and(|digits| digits.starts_with('0')) {
            let error = Error::input(format!("`{}` is a string, and a list holds numbers", excerpt(text)));
            return Err(error.with_help("put commas between its digits, or leave out the quotes for one number"));
        }
        Ok(Self(value))
    }

    fn count(&self) -> Option<u64> {
        (&self.0).try_into().ok()
    }
}

pub(super) fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || letter == ',' || letter == ';'
}

pub(super) fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}

fn several_digits(text: &str) -> Option<&str> {
    (text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_digit())).then_some(text)
}

pub fn string_for_a_list(digits: &str, name: &str) -> Error {
    let each = excerpt(&digits.chars().join(","));
    let whole = excerpt(Some(digits.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0"));
    Error::input(format!("`{name}` is a list, and `{}` may be its digits or one number", excerpt(digits)))
        .with_help(format!("write `{name} = [{each}]` for the digits, or `{name} = [{whole}]` for one number"))
}

/// The values after each name, and before the first.
pub fn named<'a>(
    text: &'a str,
    has_strings: bool,
    commas: Commas,
    budget: &Budget,
) -> Result<Vec<(Option<&'a str>, Vec<Written>)>> {
    let mut start = text.len() - text.trim_start().strip_prefix("Input:").unwrap_or(text).len();
    let (mut groups, mut name) = (Vec::new(), None);
    let signs = if has_strings { strings::signs(text) } else { text.match_indices('=').map(|(at, _)| at).collect() };
    let values = if has_strings { strings::values } else { values };
    for sign in signs.into_iter().chain([text.len()]) {
        let before = text[start..sign].trim_end();
        let before = ["[]", "{}"].into_iter().find_map(|brackets| before.strip_suffix(brackets)).unwrap_or(before);
        let next = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let end = if sign == text.len() { sign } else { start + next };
        let values = values(text, start..end, commas, budget)?;
        if let Some(name) = name.filter(|_| values.is_empty()) {
            return Err(Error::input(format!("`{}` has no value after its `=`", excerpt(name))).at(start - 1..start));
        }
        groups.push((name, values));
        if sign < text.len() && !before[next..].starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err(Error::input("a name is missing before `=`")
                .at(sign..sign + 1)
                .with_help("write `m = 10, a = [5,3,1]`"));
        }
        (name, start) = (Some(&before[next..]), sign + 1);
    }
    Ok(groups)
}

fn numbers<T: Number>(text: &str, span: Range<usize>, commas: Commas, budget: &Budget) -> Result<Vec<T>> {
    let mut numbers = Numbers::new(budget);
    input::read(&text[span.clone()], commas, budget, &mut numbers).map_err(|error| match error.span() {
        Some(inner) => error.at(span.start + inner.start..span.start + inner.end),
        None => error,
    })?;
    Ok(numbers.into_parsed().numbers)
}

/// The numbers, and the lists in square brackets, within `span` of `text`.
pub fn values(text: &str, span: Range<usize>, commas: Commas, budget: &Budget) -> Result<Vec<Written>> {
    let (mut values, mut at) = (Vec::new(), span.start);
    loop {
        let rest = text[at..span.end].trim_start_matches(is_gap);
        at = span.end - rest.len();
        let len = match rest.find('[') {
            _ if rest.trim_end() == "." || rest.is_empty() => return Ok(values),
            Some(0) if rest[1..].trim_start().starts_with('[') => {
                let (rows, len) = rows(text, at..span.end, commas, budget)?;
                values.push(Value::Lists(rows).into());
                at += len;
                continue;
            }
            Some(0) => rest.find(']').ok_or_else(|| Error::input("this list has no `]`").at(at..at + 1))? + 1,
            bracket => rest[..bracket.unwrap_or(rest.len())].trim_end_matches(is_gap).len(),
        };
        match rest[..len].strip_prefix('[') {
            Some(inside) if inside.contains('[') => {
                return Err(mixed_list(at..at + len));
            }
            Some(_) => values.push(Value::List(numbers(text, at..at + len, commas, budget)?).into()),
            None => values.extend(numbers::<Written>(text, at..at + len, commas, budget)?),
        }
        at += len;
    }
}

/// The list of lists that `span` of `text` starts with, and its length there.
fn rows(text: &str, span: Range<usize>, commas: Commas, budget: &Budget) -> Result<(Vec<Vec<Integer>>, usize)> {
    let (mut rows, mut at, mut lease) = (Vec::new(), span.start + 1, budget.lease());
    loop {
        let rest = text[at..span.end].trim_start_matches(is_gap);
        at = span.end - rest.len();
        let len =
            rest.find(']').ok_or_else(|| Error::input("this list has no `]`").at(span.start..span.start + 1))? + 1;
        if len == 1 {
            return Ok((rows, at + 1 - span.start));
        } else if rest[..len].rfind('[') != Some(0) {
            return Err(mixed_list(at..at + len));
        }
        let row: Vec<Integer> = numbers(text, at..at + len, commas, budget)?;
        lease.grow(size_of_val(&row[..]) as u64)?;
        lease.push(&mut rows, row)?;
        at += len;
    }
}

fn mixed_list(span: Range<usize>) -> Error {
    Error::input("a list holds numbers, or else lists of numbers")
        .at(span)
        .with_help("write `[1, 2]`, or `[[1, 2], [3]]`")
}
