//! Numbers, heaps and coin values as people type them.
mod cell;
mod commas;
mod expression;
mod layout;
mod list;
pub mod literal;
mod method;
mod numbers;
#[cfg(test)]
mod tests;
pub mod typography;

use std::str::FromStr;

pub use cell::read_cell;
pub use commas::Commas;
pub use layout::Layout;
pub use list::read;
pub use numbers::Parsed;
pub use numbers::{Number, Numbers};

use crate::budget::Budget;
use crate::error::{Error, Result, excerpt};
use crate::natural::Natural;

/// Reads one or more heaps: `3 4 5`, `piles = [3,4,5]`, `10^18+3`, `1,000,000`.
///
/// Text that can be read two ways is an error that shows how to write each. An error's span is in `text`.
///
/// ```
/// use lastone_base::{budget::Budget, input::{Commas, parse_heaps}};
/// let heaps = parse_heaps("[3, 2^5-1, 1e3]", Commas::Auto, &Budget::default())?.numbers;
/// assert_eq!(heaps, [3.into(), 31.into(), 1000.into()]);
/// assert!(parse_heaps("100,200", Commas::Auto, &Budget::default()).is_err());
/// # Ok::<(), lastone_base::error::Error>(())
/// ```
pub fn parse_heaps(text: &str, commas: Commas, budget: &Budget) -> Result<Parsed<Natural>> {
    parse(text, commas, budget)
}

/// Reads the values of a row of coins, written as for [`parse_heaps`]. They may be negative, and must fit in an `i128`.
pub fn parse_coins(text: &str, commas: Commas, budget: &Budget) -> Result<Parsed<i128>> {
    parse(text, commas, budget)
}

fn parse<T: Number>(text: &str, commas: Commas, budget: &Budget) -> Result<Parsed<T>> {
    let mut numbers = Numbers::new(budget);
    read(text, commas, budget, &mut numbers)?;
    if numbers.items().is_empty() {
        let error = Error::input(format!("no {} are given", T::PLURAL));
        return Err(error.with_help("write whole numbers, such as `3 4 5`").at(0..text.len()));
    }
    Ok(numbers.into_parsed())
}

/// Reads one heap, with any commas marking thousands. [`parse_heaps`] does so within a [`Budget`].
impl FromStr for Natural {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let several = |_| Error::input(format!("`{}` is not one number", excerpt(text))).at(0..text.len());
        let [number] = parse_heaps(text, Commas::Thousands, &Budget::default())?.numbers.try_into().map_err(several)?;
        Ok(number)
    }
}
