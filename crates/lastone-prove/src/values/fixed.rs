//! Lists a fixed set of amounts as far as a table has come.

use std::ops::Range;

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_lang::rules::Turn;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::menu::Menu;

/// The amounts of a fixed set, in rising order. It may list some that no heap so far can take.
pub(super) struct AmountList {
    amounts: Amounts,
    /// Runs of at least this length go to `wide`, and shorter ones to `singles`.
    wide_from: u64,
    listed_to: u64,
    pub singles: Vec<u64>,
    pub wide: Vec<(u64, u64)>,
    lease: Lease,
}

impl AmountList {
    pub(super) fn new(amounts: &Amounts, wide_from: u64, budget: &Budget) -> Self {
        let lease = budget.lease();
        Self { amounts: amounts.clone(), wide_from, listed_to: 0, singles: Vec::new(), wide: Vec::new(), lease }
    }

    /// Lists every amount up to `heap`.
    pub(super) fn extend(&mut self, heap: u64, budget: &Budget) -> Result<()> {
        if heap <= self.listed_to {
            return Ok(());
        }
        // A condition may fail past the heaps that were asked about, so only constants are listed ahead.
        let is_ahead = self.wide_from < u64::MAX && self.amounts.constants().is_some();
        let to = if is_ahead { u64::MAX / 2 } else { heap };
        let meter = &mut budget.meter();
        let mut menu = Menu::at(&self.amounts, &big(to), &Turn::default(), meter)?;
        while let Some((first, last)) = menu.run_from(&big(self.listed_to + 1), meter)? {
            let (first, last) = (clamped(&first), clamped(&last));
            match self.wide.last_mut() {
                Some((_, end)) if *end + 1 == first => *end = last,
                _ if last - first + 1 >= self.wide_from => self.lease.push(&mut self.wide, (first, last))?,
                _ => {
                    let len = self.singles.len() + (last - first + 1) as usize;
                    self.lease.reserve(&mut self.singles, len)?;
                    self.singles.extend(first..=last);
                }
            }
            self.listed_to = last;
        }
        self.listed_to = to;
        Ok(())
    }

    /// The wide runs, as far as they lie in `amounts`.
    pub(super) fn wide_within(&self, amounts: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let runs = self.wide.iter().take_while(move |(first, _)| *first < amounts.end);
        runs.map(move |&(first, last)| first.max(amounts.start)..amounts.end.min(last + 1))
            .filter(|run| !run.is_empty())
    }

    /// How many of the `singles` are at most `heap`.
    #[inline]
    pub(super) fn usable(&self, heap: u64) -> usize {
        self.singles.partition_point(|&amount| amount <= heap)
    }
}
