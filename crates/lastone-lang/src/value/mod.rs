//! Numbers and lists, as the users of programs give and get them.

pub(crate) mod alphabet;
mod strings;
pub mod text;

use std::fmt;
use std::str::FromStr;

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::Commas;
use lastone_base::natural::Natural;
use serde::{Serialize, Serializer};

use self::alphabet::{Alphabet, brief_string};
pub use self::strings::Letters;
pub use self::text::Written;
use crate::expr::values::abridged;
use crate::expr::{Datum, Name, Sort, rows};

/// A whole number of any size and sign: a `given`, a gain or a lead. It serialises as a decimal string.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(#[doc(hidden)] pub IBig);

/// The value of a `given` or of a variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A number.
    Number(Integer),
    /// A list, a bag, or one number for each heap.
    List(Vec<Integer>),
    /// A list of lists.
    Lists(Vec<Vec<Integer>>),
}

/// Names with their values, in the order declared. It displays as `i = 0, a = [1, 2]`, and serialises as an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings(Vec<Binding>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Binding {
    name: String,
    value: Value,
    /// The string, or that of each row, where it is written in letters.
    strings: Option<Vec<String>>,
}

impl Integer {
    /// The number, if it fits in 64 bits.
    pub fn to_i64(&self) -> Option<i64> {
        (&self.0).try_into().ok()
    }

    /// The number with these bytes in two's complement, least significant first.
    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        Self(IBig::from_le_bytes(bytes))
    }

    /// The number's bytes in two's complement, least significant first.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.0.to_le_bytes().into_vec()
    }
}

impl From<i64> for Integer {
    fn from(number: i64) -> Self {
        Self(number.into())
    }
}

impl From<Natural> for Integer {
    fn from(number: Natural) -> Self {
        Self(number.0.into())
    }
}

impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match &text::values(text, 0..text.len(), Commas::Thousands, &Budget::default())?[..] {
            [Written { value: Value::Number(number), .. }] => Ok(number.clone()),
            _ => Err(Error::input(format!("`{}` is not one number", excerpt(text))).at(0..text.len())),
        }
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Integer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Value {
    /// Reads one number, or a list: `-7`, `10^18`, `[5,3,1]`, `5 3 1`. An error's span is in `text`.
    pub fn parse(text: &str, budget: &Budget) -> Result<Self> {
        let mut values = text::values(text, 0..text.len(), Commas::Auto, budget)?;
        match values.iter().map(|written| written.value.as_number().cloned()).collect::<Option<Vec<_>>>() {
            _ if values.len() == 1 => Ok(values.remove(0).value),
            Some(numbers) if !numbers.is_empty() => Ok(Self::List(numbers)),
            _ => Err(Error::input(format!("`{}` is not one number or one list", excerpt(text))).at(0..text.len())),
        }
    }

    /// The number, unless it is a list.
    pub fn as_number(&self) -> Option<&Integer> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    #[doc(hidden)]
    pub fn of(datum: &Datum) -> Self {
        match datum {
            Datum::Number(number) => Self::Number(Integer(number.clone())),
            Datum::List(items) => Self::List(items.iter().cloned().map(Integer).collect()),
        }
    }

    #[doc(hidden)]
    pub fn into_datum(self) -> Datum {
        match self {
            Self::Number(number) => Datum::Number(number.0),
            Self::List(items) => Datum::List(items.into_iter().map(|item| item.0).collect()),
            Self::Lists(all) => {
                rows::packed(all.into_iter().map(|row| row.into_iter().map(|item| item.0).collect()).collect())
            }
        }
    }

    /// The value for a sentence, cut short where it is long.
    #[doc(hidden)]
    pub fn abridged(&self) -> String {
        match self {
            Self::Lists(rows) => first_rows(rows.len(), &|index| Self::List(rows[index].clone()).abridged()),
            _ => abridged(&self.clone().into_datum()),
        }
    }
}

/// `[row, row]`, cut short where there are many.
fn first_rows(count: usize, row: &dyn Fn(usize) -> String) -> String {
    const SHOWN: usize = 12;
    let rest = if count > SHOWN { format!(", … {count} in all") } else { String::new() };
    format!("[{}{rest}]", (0..count.min(SHOWN)).map(row).format(", "))
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

impl<T: Into<Integer>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::List(items) => write!(f, "[{}]", items.iter().format(", ")),
            Self::Lists(rows) => {
                write!(f, "[{}]", rows.iter().map(|row| format!("[{}]", row.iter().format(", "))).format(", "))
            }
        }
    }
}

impl Binding {
    fn text(&self, is_brief: bool) -> String {
        let Some(strings) = &self.strings else {
            return if is_brief { self.value.abridged() } else { self.value.to_string() };
        };
        let quoted = |index: usize| {
            let letters: &String = &strings[index];
            let quote = if letters.contains('"') { '\'' } else { '"' };
            format!("{quote}{}{quote}", if is_brief { brief_string(letters) } else { letters.clone() })
        };
        match self.value {
            Value::Lists(_) if is_brief => first_rows(strings.len(), &quoted),
            Value::Lists(_) => format!("[{}]", (0..strings.len()).map(quoted).format(", ")),
            _ => quoted(0),
        }
    }
}

impl Bindings {
    pub(crate) fn push(&mut self, name: String, value: Value) {
        self.0.push(Binding { name, value, strings: None });
    }

    /// Adds the value of a declared name, which displays in its `alphabet` if it can.
    #[doc(hidden)]
    pub fn add(&mut self, name: &Name, value: &Datum, alphabet: Option<&Alphabet>) {
        let has_rows = name.sort == Sort::Lists;
        let rows = if has_rows { rows::each(value.items()).collect() } else { vec![value.items()] };
        let strings = alphabet.and_then(|alphabet| rows.iter().map(|row| alphabet.spelled(row)).collect());
        let entries = |row: &&[IBig]| row.iter().cloned().map(Integer).collect();
        let value = if has_rows { Value::Lists(rows.iter().map(entries).collect()) } else { Value::of(value) };
        self.0.push(Binding { name: name.text.to_string(), value, strings });
    }

    /// Each name, and its value as it is typed: a string in quotes, and a list in brackets.
    pub fn texts(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|binding| (binding.name.as_str(), binding.text(false)))
    }

    /// Each name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|binding| (binding.name.as_str(), &binding.value))
    }

    /// The value of `name`.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    /// The value of `name` as a string, or as one for each row, if it is written in letters.
    pub fn strings(&self, name: &str) -> Option<&[String]> {
        self.0.iter().find(|binding| binding.name == name)?.strings.as_deref()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// `{:#}` cuts long lists and numbers short.
impl fmt::Display for Bindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_brief = f.alternate();
        write!(f, "{}", self.0.iter().map(|it| format!("{} = {}", it.name, it.text(is_brief))).format(", "))
    }
}

impl Serialize for Bindings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
