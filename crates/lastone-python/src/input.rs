//! Numbers as Python holds them. Text is only copied here, and read later without the GIL.

use lastone_core::{Budget, Commas, Natural, Parsed, limits, parse_coins, parse_heaps};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyFrozenSet, PyInt, PyMapping, PySet, PyString};

use crate::failure::{Failure, Outcome};
use crate::ints::as_int;
use crate::job::{Job, Limits};

/// A heap or the value of a coin.
pub trait Quantity: Sized {
    /// What a message calls one.
    const NAME: &str;

    fn of_int(name: &str, int: &Bound<'_, PyAny>) -> PyResult<Self>;

    fn parse(text: &str, commas: Commas, budget: &Budget) -> lastone_core::Result<Parsed<Self>>;
}

impl Quantity for Natural {
    const NAME: &str = "a heap";

    fn of_int(name: &str, int: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(small) = int.extract::<u64>() {
            return Ok(small.into());
        } else if int.lt(0)? {
            return Err(Failure::input(format!("{name} is negative"), "give a whole number from 0 up").into());
        }
        let bits = bits_of(name, int)?;
        // Bytes, since Python refuses to write a long integer in decimal.
        let bytes = int.call_method1("to_bytes", (bits.div_ceil(8), "little"))?;
        Ok(Self::from_le_bytes(bytes.cast::<PyBytes>()?.as_bytes()))
    }

    fn parse(text: &str, commas: Commas, budget: &Budget) -> lastone_core::Result<Parsed<Self>> {
        parse_heaps(text, commas, budget)
    }
}

impl Quantity for i128 {
    const NAME: &str = "a coin";

    fn of_int(name: &str, int: &Bound<'_, PyAny>) -> PyResult<Self> {
        int.extract().map_err(|_| Failure::limit(format!("{name} is past the limit of -2^127 to 2^127-1")).into())
    }

    fn parse(text: &str, commas: Commas, budget: &Budget) -> lastone_core::Result<Parsed<Self>> {
        parse_coins(text, commas, budget)
    }
}

/// One number.
pub enum Number<T> {
    Ready(T),
    Text(String),
}

impl<T: Quantity> Number<T> {
    /// `name` is what a message calls the number.
    pub fn of(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if value.is_exact_instance_of::<PyInt>() {
            T::of_int(name, value).map(Self::Ready)
        } else if let Ok(text) = value.cast::<PyString>() {
            Ok(Self::Text(text.to_string_lossy().into_owned()))
        } else {
            T::of_int(name, &as_int(name, value)?).map(Self::Ready)
        }
    }

    pub fn read(self, name: &str, commas: Commas, job: &mut Job) -> Outcome<T> {
        match self {
            Self::Ready(number) => Ok(number),
            Self::Text(text) => <[T; 1]>::try_from(parsed(&text, commas, job)?)
                .map(|[number]| number)
                .map_err(|all| Failure::input(format!("{name} is a text of {} numbers", all.len()), "give one number")),
        }
    }
}

/// Heaps or coins: one number, one text of any count of them, or a list with one in each place.
pub enum Numbers<T> {
    Text(String),
    List(Vec<Number<T>>),
}

impl<T: Quantity> Numbers<T> {
    pub fn of(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = value.cast::<PyString>() {
            return Ok(Self::Text(text.to_string_lossy().into_owned()));
        }
        let items = each_item(value, |item| Number::of(T::NAME, item))?;
        items.map_or_else(|| Number::of(T::NAME, value).map(|number| vec![number]), Ok).map(Self::List)
    }

    pub fn read(self, commas: Commas, job: &mut Job) -> Outcome<Vec<T>> {
        match self {
            Self::Text(text) => parsed(&text, commas, job),
            Self::List(numbers) => numbers.into_iter().map(|number| number.read(T::NAME, commas, job)).collect(),
        }
    }
}

/// The items of `value`, if it is a list or the like.
pub fn each_item<T>(
    value: &Bound<'_, PyAny>,
    read: impl Fn(&Bound<'_, PyAny>) -> PyResult<T>,
) -> PyResult<Option<Vec<T>>> {
    // These can be iterated, but not over what the user has in mind: a set has lost its order and its twins.
    let misleads = value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
        || value.is_instance_of::<PySet>()
        || value.is_instance_of::<PyFrozenSet>()
        || value.cast::<PyMapping>().is_ok();
    let (Ok(items), false) = (value.try_iter(), misleads) else { return Ok(None) };
    let mut all = Vec::new();
    for item in items {
        if all.len() == limits::HEAPS {
            return Err(Failure::limit(format!("the list is longer than the limit of {}", limits::HEAPS)).into());
        }
        value.py().check_signals()?;
        all.push(read(&item?)?);
    }
    Ok(Some(all))
}

/// The length in bits of an integer that is not 0, and is within the limit.
pub fn bits_of(name: &str, int: &Bound<'_, PyAny>) -> PyResult<usize> {
    let bits: usize = int.call_method0("bit_length")?.extract()?;
    if (bits - 1) as f64 * std::f64::consts::LOG10_2 >= limits::DIGITS as f64 {
        return Err(Failure::limit(format!("{name} has more than the limit of {} digits", limits::DIGITS)).into());
    }
    Ok(bits)
}

/// A keyword whose value is one number, written like a heap.
pub struct Keyword<'a>(&'a str, Number<Natural>);

impl<'a> Keyword<'a> {
    pub fn of(name: &'a str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        Number::of(name, value).map(|number| Self(name, number))
    }

    pub fn if_given(name: &'a str, value: Option<&Bound<'_, PyAny>>) -> PyResult<Option<Self>> {
        value.map(|value| Self::of(name, value)).transpose()
    }

    pub fn read(self, job: &mut Job) -> Outcome<Natural> {
        self.1.read(self.0, Commas::Thousands, job)
    }

    /// Reads it at once, with a job of its own if it is text.
    pub fn read_now(self, py: Python<'_>) -> PyResult<Natural> {
        match self.1 {
            Number::Ready(number) => Ok(number),
            Number::Text(_) => Limits::default().run(py, |job| self.read(job)),
        }
    }
}

pub fn commas(choice: Option<&str>) -> Outcome<Commas> {
    match choice {
        None => Ok(Commas::Auto),
        Some("heaps") => Ok(Commas::Heaps),
        Some("thousands") => Ok(Commas::Thousands),
        Some(_) => Err(Failure::input("commas has no such value", r#"give "heaps" or "thousands""#)),
    }
}

fn parsed<T: Quantity>(text: &str, commas: Commas, job: &mut Job) -> Outcome<Vec<T>> {
    job.budget.check()?;
    let parsed = T::parse(text, commas, &job.budget).map_err(|error| Failure::in_text(error, text))?;
    if job.warnings.is_empty() {
        job.warnings = parsed.warnings;
    }
    Ok(parsed.numbers)
}
