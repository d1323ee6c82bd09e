//! Reads values for a game in which a list may be written as a string.

use std::ops::Range;

use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::input::Commas;

use super::{Value, Written, text};

const QUOTES: [char; 2] = ['"', '\''];

/// What a value is, if it is taken as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Letters {
    Bare(String),
    Quoted(String),
    /// `["ab", "c"]`
    Rows(Vec<String>),
}

impl Written {
    /// As [`of_string`](Self::of_string), for a game that has strings.
    pub fn of_letters(text: &str, budget: &Budget) -> Result<Self> {
        let word = text.trim();
        let is_one_value = word.is_empty() || value_len(word) == Some(word.len());
        match letters_of(word).filter(|_| is_one_value) {
            Some(letters) => Self::with_letters(Self::of_string(text, budget), letters),
            None => Self::of_string(text, budget),
        }
    }

    /// Several strings, as the rows of a list of lists.
    pub fn of_rows(rows: Vec<String>) -> Self {
        Self { letters: Some(Letters::Rows(rows)), is_only_text: true, ..Value::List(Vec::new()).into() }
    }

    fn with_letters(as_numbers: Result<Self>, letters: Letters) -> Result<Self> {
        match as_numbers {
            Ok(written) => Ok(Self { letters: Some(letters), ..written }),
            Err(error) if !matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) => Err(error),
            Err(_) => Ok(Self { letters: Some(letters), ..Self::of_rows(Vec::new()) }),
        }
    }
}

impl Letters {
    /// The start of it, for a message.
    pub fn excerpt(&self) -> String {
        match self {
            Self::Bare(word) | Self::Quoted(word) => excerpt(word),
            Self::Rows(rows) => excerpt(&rows.join(" ")),
        }
    }
}

/// As [`text::values`], where each word and each string also keeps its letters.
pub(super) fn values(text: &str, span: Range<usize>, commas: Commas, budget: &Budget) -> Result<Vec<Written>> {
    let (mut values, mut at) = (Vec::new(), span.start);
    loop {
        let rest = text[at..span.end].trim_start_matches(text::is_gap);
        at = span.end - rest.len();
        if rest.is_empty() {
            return Ok(values);
        }
        budget.check()?;
        let len = value_len(rest).ok_or_else(|| Error::input("this is never closed").at(at..at + 1))?;
        let numbers = text::values(text, at..at + len, commas, budget);
        match (letters_of(&rest[..len]), numbers) {
            (None, numbers) => values.extend(numbers?),
            (Some(Letters::Bare(word)), Ok(numbers)) if numbers.len() > 1 && word.contains(',') => {
                values.extend(numbers)
            }
            (Some(letters), numbers) => {
                let one = |numbers| <[Written; 1]>::try_from(numbers).map_err(|_| Error::input("it is not one number"));
                values.push(Written::with_letters(numbers.and_then(one).map(|[one]| one), letters)?);
            }
        }
        at += len;
    }
}

/// The places of the signs `=` that stand in no quotes.
pub(super) fn signs(text: &str) -> Vec<usize> {
    outside_quotes(text).filter(|(_, letter)| *letter == '=').map(|(at, _)| at).collect()
}

/// The letters that stand in no quotes, and each closing quote.
fn outside_quotes(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut open = None;
    text.char_indices().filter(move |(_, letter)| {
        if open.take_if(|quote| quote == letter).is_none() && open.is_none() && QUOTES.contains(letter) {
            open = Some(*letter);
        }
        open.is_none()
    })
}

/// The length of the string, list or word that `text` starts with.
fn value_len(text: &str) -> Option<usize> {
    if !text.starts_with(['[', QUOTES[0], QUOTES[1]]) {
        let word = text.split(char::is_whitespace).next()?;
        return Some(word.trim_end_matches(text::is_gap).len());
    }
    let mut depth = 0i64;
    let is_the_end = |(_, letter): &(usize, char)| {
        depth += i64::from(*letter == '[') - i64::from(*letter == ']');
        depth == 0
    };
    outside_quotes(text).find(is_the_end).map(|(at, _)| at + 1)
}

fn letters_of(value: &str) -> Option<Letters> {
    let Some(mut rest) = value.strip_prefix('[') else {
        let quoted = text::unquoted(value).map(|word| Letters::Quoted(word.to_owned()));
        return quoted.or_else(|| Some(Letters::Bare(value.to_owned())));
    };
    let mut rows = Vec::new();
    loop {
        rest = rest.trim_start_matches(text::is_gap);
        let Some(quote) = rest.chars().next().filter(|first| QUOTES.contains(first)) else {
            return (rest == "]" && !rows.is_empty()).then_some(Letters::Rows(rows));
        };
        let (row, after) = rest[1..].split_once(quote)?;
        rows.push(row.to_owned());
        rest = after;
    }
}
