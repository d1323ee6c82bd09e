//! The outcomes and Grundy values of a range of single heaps, streamed or summed up.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::Natural;
use lastone_prove::fact::Status;
use lastone_prove::formulas::Observation;
use lastone_prove::quotient::Genera;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::analysis::ranges::Ranged;
use crate::analysis::rows::{RowCursor, Rows, require_single_heaps};
use crate::explain::{ExplainOptions, Explanation};
use crate::game::Game;

/// Which heaps a table has, and what it says of them.
#[derive(Clone, Debug)]
pub struct TableOptions {
    pub(crate) from: Natural,
    pub(crate) to: Natural,
    pub(crate) outcomes_only: bool,
    pub(crate) with_genus: bool,
    conjecture: bool,
}

impl TableOptions {
    /// The heaps from 0 to `to`, both included.
    pub fn new(to: impl Into<Natural>) -> Self {
        Self { from: Natural::default(), to: to.into(), outcomes_only: false, with_genus: false, conjecture: false }
    }

    /// Starts at `from`.
    #[must_use]
    pub fn with_from(mut self, from: impl Into<Natural>) -> Self {
        self.from = from.into();
        self
    }

    /// Leaves out the Grundy values and the leads, which may be far quicker.
    #[must_use]
    pub fn outcomes_only(mut self) -> Self {
        self.outcomes_only = true;
        self
    }

    /// If nothing else reaches the last heap in half the timeout, the rows may come from a pattern that is only
    /// observed. The table's [`status`](Table::status) then says so.
    #[must_use]
    pub fn with_conjecture(mut self) -> Self {
        self.conjecture = true;
        self
    }

    /// Adds each heap's genus. Where heaps split, that takes a search of all the positions that they lead to.
    ///
    /// ```
    /// use lastone_core::{Budget, Game, TableOptions};
    ///
    /// let (options, budget) = (TableOptions::new(5).with_from(5).with_genus(), Budget::default());
    /// let rows = "kayles".parse::<Game>()?.table(&options, &budget)?.next_rows(&budget)?.unwrap();
    /// assert_eq!(rows.genus.unwrap()[0].to_string(), "4^146");
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_genus(mut self) -> Self {
        self.with_genus = true;
        self
    }
}

/// A table that is computed as it is read.
///
/// ```
/// use lastone_core::{Budget, Game, TableOptions};
///
/// let (game, budget) = ("kayles".parse::<Game>()?, Budget::default());
/// let rows = game.table(&TableOptions::new(5), &budget)?.next_rows(&budget)?.unwrap();
/// assert_eq!(rows.grundy.unwrap(), [0, 1, 2, 3, 1, 4].map(Into::into));
///
/// let summary = game.table(&TableOptions::new(10u64.pow(18)), &budget)?.summary(&budget)?;
/// assert_eq!((summary.losing_count, summary.max), (1.into(), Some(8.into())));
/// # Ok::<(), lastone_core::Error>(())
/// ```
pub struct Table {
    cursor: RowCursor,
    analysis: Analysis,
    genera: Option<Genera>,
}

/// The totals of a table. Those of the Grundy values are `None` if it has none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many heaps lose for the player to move.
    pub losing_count: Natural,
    /// The largest Grundy value.
    pub max: Option<Natural>,
    /// The sum of the Grundy values.
    pub sum: Option<Natural>,
    /// The Grundy value of the last heap.
    pub last: Option<Natural>,
}

impl Game {
    /// Starts a table of single heaps. Time grows with the last heap, unless a closed form or a period is found.
    pub fn table(&self, options: &TableOptions, budget: &Budget) -> Result<Table> {
        let game = Ranged::of_single_heaps(&self.0, budget)?;
        // The rules that a program is may allow any number of heaps, where the program has two.
        require_single_heaps(&self.0)?;
        let cursor = RowCursor::new(&game, options.from.0.clone(), options.to.0.clone(), !options.outcomes_only)?;
        let mut genera = None;
        if options.with_genus {
            genera = Some(Genera::of(game.ruleset().require_one_line()?.rules(), budget)?);
        }
        let analysis = if options.conjecture { cursor.reaching_the_end(budget)? } else { Analysis::default() };
        Ok(Table { cursor, analysis, genera })
    }

    /// Fails unless a position is made of heaps, whose sizes a table or a plot can run through.
    pub fn require_heaps(&self, budget: &Budget) -> Result<()> {
        Ranged::of_single_heaps(&self.0, budget).map(drop)
    }
}

impl Table {
    /// Whether the rows have Grundy values: they were asked for, and the game has them.
    pub fn has_grundy(&self) -> bool {
        self.cursor.has_grundy
    }

    /// Whether the rows have leads: they were asked for, and the game has `gain`.
    pub fn has_leads(&self) -> bool {
        self.cursor.has_leads
    }

    /// Whether the rows are proved, or rest on a conjecture.
    pub fn status(&self) -> Status {
        Status::of(self.observation())
    }

    /// The conjecture, if the rows rest on one.
    pub fn observation(&self) -> Option<&Observation> {
        self.analysis.observation()
    }

    /// The next rows, or `None` after the last.
    pub fn next_rows(&mut self, budget: &Budget) -> Result<Option<Rows>> {
        let Self { cursor, analysis, genera } = self;
        let Some(genera) = genera.as_mut().filter(|_| cursor.next <= cursor.to) else {
            return cursor.next_rows(analysis, budget);
        };
        let mut genus = genera.of_first_heaps(&cursor.next, &cursor.to, budget)?;
        cursor.block = genus.len() as u64;
        Ok(cursor.next_rows(analysis, budget)?.map(|rows| {
            genus.truncate(rows.losing.len());
            Rows { genus: Some(genus), ..rows }
        }))
    }

    /// Passes over the winning heaps that come next, where a period or a closed form finds their end at once.
    ///
    /// ```
    /// use lastone_core::{Budget, Game, TableOptions};
    ///
    /// let (options, budget) = (TableOptions::new(u64::MAX).with_from(1), Budget::default());
    /// let mut table = "1..10^15".parse::<Game>()?.table(&options, &budget)?;
    /// table.next_rows(&budget)?;
    /// table.skip_winning(&budget)?;
    /// assert_eq!(table.next_rows(&budget)?.unwrap().first, 1_000_000_000_000_001.into());
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn skip_winning(&mut self, budget: &Budget) -> Result<()> {
        self.cursor.skip_winning(&mut self.analysis, budget)
    }

    /// The totals of the rows that were not read yet. With a period or a closed form, any range takes no time.
    pub fn summary(mut self, budget: &Budget) -> Result<Summary> {
        let totals = self.cursor.totals(&mut self.analysis, budget)?;
        let [max, sum, last] =
            [totals.max, totals.sum, totals.last].map(|total| self.cursor.has_grundy.then_some(Natural(total)));
        Ok(Summary { losing_count: Natural(totals.losing), max, sum, last })
    }

    /// As [`Game::explain`], going on from what the table has computed and proved.
    pub fn explain(&mut self, options: &ExplainOptions, budget: &Budget) -> Result<Explanation> {
        let game = Game(self.cursor.game.ruleset());
        match self.observation() {
            Some(_) => game.explain(options, budget),
            None => self.analysis.explain(&game, options, budget),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_carries_a_summary_past_64_bits() {
        let (game, budget) = ("kayles".parse::<Game>().unwrap(), Budget::default());
        let options = TableOptions::new("10^30".parse::<Natural>().unwrap());
        let summary = game.table(&options, &budget).unwrap().summary(&budget).unwrap();
        assert_eq!((summary.losing_count, summary.max), (1.into(), Some(8.into())));
    }
}
