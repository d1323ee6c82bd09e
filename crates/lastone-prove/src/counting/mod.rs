//! Counts the positions in a range from how often each value occurs, without a look at each.

pub mod histogram;
mod spectrum;
#[cfg(test)]
mod tests;
mod total;
pub mod tuples;

use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::Result;

use crate::counting::tuples::Tuples;

/// The starts that a count is of. There is at least one.
#[derive(Clone, Copy)]
pub struct Census<'a> {
    pub tuples: Tuples<'a>,
    /// Each heap lies in `from..=to`.
    pub from: &'a UBig,
    pub to: &'a UBig,
    /// The heaps of a position add up to at most this, where that leaves any out.
    pub total: Option<&'a UBig>,
    pub wants_sum: bool,
}

/// The losing positions of a census, and the sum of all their heaps if it is wanted.
pub struct Losers {
    pub count: IBig,
    pub sum: Option<UBig>,
}

impl Census<'_> {
    pub fn is_plain(&self) -> bool {
        self.total.is_none() && !self.wants_sum
    }

    pub fn positions(&self, budget: &Budget) -> Result<IBig> {
        match self.total {
            Some(total) => total::positions(self, total, budget),
            None => self.tuples.total(&(self.to - self.from + 1u8), budget),
        }
    }
}

impl Losers {
    pub fn counted(count: IBig) -> Self {
        Self { count, sum: None }
    }
}
