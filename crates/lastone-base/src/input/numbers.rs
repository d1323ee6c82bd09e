//! Where the numbers that are read gather, within the limits and the budget's memory.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use crate::budget::{Budget, Lease};
use crate::error::{Error, Result, excerpt};
use crate::limits::HEAPS;
use crate::natural::Natural;

/// Numbers that were read, and what the user should be told about them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parsed<T> {
    /// The numbers, in the order given.
    pub numbers: Vec<T>,
    /// Sentences for the user, such as that a spreadsheet may have rounded a number.
    pub warnings: Vec<String>,
}

/// A heap or the value of a coin.
pub trait Number: Sized {
    const PLURAL: &str;
    const SIGNED: bool;

    /// `text` is how the value was written.
    fn new(value: IBig, text: &str) -> Result<Self>;

    /// The number, if it can count something.
    fn count(&self) -> Option<u64>;
}

impl Number for Natural {
    const PLURAL: &str = "heaps";
    const SIGNED: bool = false;

    fn new(value: IBig, text: &str) -> Result<Self> {
        UBig::try_from(value).map(Self).map_err(|_| {
            Error::input(format!("`{}` is negative", excerpt(text))).with_help("write a whole number from 0 up")
        })
    }
    fn count(&self) -> Option<u64> {
        self.to_u64()
    }
}

impl Number for i128 {
    const PLURAL: &str = "coins";
    const SIGNED: bool = true;

    fn new(value: IBig, text: &str) -> Result<Self> {
        Self::try_from(value).map_err(|_| {
            Error::limit(format!("`{}` is too large: the limit for a coin is -2^127 to 2^127-1", excerpt(text)))
        })
    }
    fn count(&self) -> Option<u64> {
        u64::try_from(*self).ok()
    }
}

pub struct Numbers<T> {
    items: Vec<T>,
    lease: Lease,
    /// The warning about the first number that a spreadsheet may have rounded.
    pub rounded: Option<String>,
}

impl<T: Number> Numbers<T> {
    pub fn new(budget: &Budget) -> Self {
        Self { items: Vec::new(), lease: budget.lease(), rounded: None }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn push(&mut self, value: IBig, text: &str) -> Result<()> {
        if self.items.len() >= HEAPS {
            return Err(Error::limit(format!("there are too many {}: the limit is {HEAPS}", T::PLURAL)));
        }
        let bytes = heap_bytes(&value);
        if bytes > 0 {
            self.lease.grow(bytes)?;
        }
        self.lease.push(&mut self.items, T::new(value, text)?)
    }

    pub fn into_parsed(self) -> Parsed<T> {
        Parsed { numbers: self.items, warnings: self.rounded.into_iter().collect() }
    }
}

/// The memory that a number owns beyond its own place, with the spare room it is allocated with.
pub(super) fn heap_bytes(number: &IBig) -> u64 {
    match number.bit_len() as u64 {
        0..=128 => 0,
        bits => bits / 7 + 32,
    }
}
