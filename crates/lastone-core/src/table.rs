//! The outcomes and Grundy values of a range of single heaps, streamed or summed up.

use dashu_int::UBig;
use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::natural::{Natural, big, brief, clamped, small, weight};
use lastone_lang::position::Heaps;
use lastone_lang::program::Verdict;
use lastone_lang::rules::Turn;
use lastone_lang::rules::generate::counting;
use lastone_lang::ruleset::Ruleset;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::analysis::heaps::Stretch;
use crate::analysis::ranges::Ranged;
use crate::count::Census;
use crate::count::tuples::Tuples;
use crate::explain::{ExplainOptions, Explanation, Status};
use crate::fact::{Aim, Need};
use crate::formulas::{Attempt, Observation, Supposition, or_conjectured};
use crate::game::Game;
use crate::quotient::{Genera, Genus};
use crate::values::Band;

/// Which heaps a table has, and what it says of them.
#[derive(Clone, Debug)]
pub struct TableOptions {
    from: Natural,
    to: Natural,
    outcomes_only: bool,
    with_genus: bool,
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

    /// Leaves out the Grundy values, which may be far quicker.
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

    pub(crate) fn cursor(&self, game: &Ranged) -> Result<RowCursor> {
        require_single_heaps(&game.ruleset())?;
        let Self { from: Natural(from), to: Natural(to), .. } = self.clone();
        if from > to {
            return Err(Error::input(format!(
                "the table would run backwards, from {} to {}",
                brief(&from),
                brief(&to)
            )));
        }
        let has_grundy = game.has_heaps_that_add() && !self.outcomes_only;
        Ok(RowCursor { game: game.clone(), next: from, to, has_grundy, block: 1 << 8 })
    }
}

fn require_single_heaps(game: &Ruleset) -> Result<()> {
    let is_coupled = game.one_line().is_some_and(|game| game.rules().is_coupled());
    if is_coupled || game.heap_count().is_some_and(|heaps| heaps > 1) {
        let cause =
            format!("`{}` moves on several heaps at once, and a table is of single heaps", excerpt(&game.to_string()));
        return Err(Error::unsupported(cause).with_help("solve a position, or plot two heaps"));
    }
    Ok(())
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
    /// What the analysis takes for granted without a proof.
    observation: Option<Observation>,
}

/// The rows of a table that were not read yet.
pub(crate) struct RowCursor {
    game: Ranged,
    next: UBig,
    to: UBig,
    has_grundy: bool,
    /// How many rows the next block has. It starts small, so that slow games show their first rows soon.
    block: u64,
}

/// Consecutive rows of a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rows {
    /// The heap of the first row.
    pub first: Natural,
    /// For each heap, whether the player to move loses.
    pub losing: Vec<bool>,
    /// The indices of the heaps that tie, rising. Only a program has any.
    pub ties: Vec<usize>,
    /// For each heap its Grundy value, if the table [has them](Table::has_grundy).
    pub grundy: Option<Vec<Natural>>,
    /// For each heap its genus, if that was [asked for](TableOptions::with_genus).
    pub genus: Option<Vec<Genus>>,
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

impl Rows {
    /// The heap of the row at `index`.
    #[inline]
    pub fn heap(&self, index: usize) -> Natural {
        Natural(&self.first.0 + index)
    }
}

impl Game {
    /// Starts a table of single heaps. Time grows with the last heap, unless a closed form or a period is found.
    pub fn table(&self, options: &TableOptions, budget: &Budget) -> Result<Table> {
        let game = Ranged::of_single_heaps(&self.0, budget)?;
        // The rules that a program is may allow any number of heaps, where the program has two.
        require_single_heaps(&self.0)?;
        let cursor = options.cursor(&game)?;
        let mut genera = None;
        if options.with_genus {
            genera = Some(Genera::of(game.ruleset().require_one_line()?.rules(), budget)?);
        }
        let (analysis, observation) =
            if options.conjecture { cursor.reaching_the_end(budget)? } else { (Analysis::default(), None) };
        Ok(Table { cursor, analysis, genera, observation })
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

    /// Whether the rows are proved, or rest on a conjecture.
    pub fn status(&self) -> Status {
        Status::of(self.observation())
    }

    /// The conjecture, if the rows rest on one.
    pub fn observation(&self) -> Option<&Observation> {
        self.observation.as_ref()
    }

    /// The next rows, or `None` after the last.
    pub fn next_rows(&mut self, budget: &Budget) -> Result<Option<Rows>> {
        let Self { cursor, analysis, genera, .. } = self;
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
        let RowCursor { game, next, to, block, .. } = &mut self.cursor;
        if let Some(game) = game.heaps()
            && let Some(losing) = self.analysis.next_losing(game, next, to, &mut budget.meter())?
        {
            // Where losing heaps lie far apart, a long block would hold only one.
            if losing > &*next + *block {
                *block = 1 << 8;
            }
            *next = losing;
        }
        Ok(())
    }

    /// The totals of the rows that were not read yet. With a period or a closed form, any range takes no time.
    pub fn summary(mut self, budget: &Budget) -> Result<Summary> {
        let (Self { cursor, analysis, .. }, mut totals) = (&mut self, Totals::default());
        if cursor.game.heaps().is_none() && cursor.has_grundy {
            while let Some(rows) = cursor.next_rows(analysis, budget)? {
                rows.grundy.into_iter().flatten().for_each(|value| totals.add_next(value));
            }
        } else if !cursor.has_grundy && cursor.next <= cursor.to {
            let tuples = Tuples { heaps: 1, unordered: false, modulus: None };
            let census = Census { tuples, from: &cursor.next, to: &cursor.to, total: None, wants_sum: false };
            totals.losing = tuples.reduced(analysis.tally_with_ties(&cursor.game, &census, budget)?.0.count);
        } else {
            analysis.racing(&cursor.need(), budget, |analysis, budget| cursor.add_up(&mut totals, analysis, budget))?;
        }
        let [max, sum, last] =
            [totals.max, totals.sum, totals.last].map(|total| cursor.has_grundy.then_some(Natural(total)));
        Ok(Summary { losing_count: Natural(totals.losing), max, sum, last })
    }

    /// As [`Game::explain`], going on from what the table has computed and proved.
    pub fn explain(&mut self, options: &ExplainOptions, budget: &Budget) -> Result<Explanation> {
        let game = Game(self.cursor.game.ruleset());
        match self.observation {
            Some(_) => game.explain(options, budget),
            None => self.analysis.explain(&game, options, budget),
        }
    }
}

impl RowCursor {
    /// An analysis that has the last row, if need be by a conjecture.
    fn reaching_the_end(&self, budget: &Budget) -> Result<(Analysis, Option<Observation>)> {
        or_conjectured(false, budget, |attempt, budget| {
            let (mut analysis, mut observation) = (Analysis::default(), None);
            if attempt != Attempt::Exact {
                let last = std::slice::from_ref(&self.to);
                let supposition = Supposition::of(&self.need(), &self.game.ruleset(), last, self.has_grundy, budget)?;
                (analysis, observation) = (supposition.analysis, Some(supposition.observation));
            }
            let mut end = Self { game: self.game.clone(), next: self.to.clone(), to: self.to.clone(), ..*self };
            end.next_rows(&mut analysis, budget).map(|_| (analysis, observation))
        })
    }

    fn need(&self) -> Need {
        Need::of_starts(&self.game, 1, Some(&self.to), if self.has_grundy { Aim::GrundyValues } else { Aim::Outcomes })
    }

    pub(crate) fn next_rows(&mut self, analysis: &mut Analysis, budget: &Budget) -> Result<Option<Rows>> {
        if self.next > self.to {
            return Ok(None);
        }
        budget.report("heaps", clamped(&self.next), small(&self.to))?;
        let len = self.next_block((1 << 18) / weight(&self.to) + 1);
        let last = (&self.next + (len - 1)).min(self.to.clone());
        let stretch = Stretch::of(&self.next, &last, &self.to);
        let rows = analysis.racing(&self.need(), budget, |analysis, budget| self.rows(&stretch, analysis, budget))?;
        self.next += rows.losing.len();
        Ok(Some(rows))
    }

    /// The rows of `stretch`, or only the first of them where each is a question of its own.
    fn rows_one_by_one(&self, stretch: &Stretch, analysis: &mut Analysis, budget: &Budget) -> Result<Rows> {
        let (first, grundy) = (Natural(stretch.low.clone()), self.has_grundy.then(Vec::new));
        let mut rows = Rows { first, losing: Vec::new(), ties: Vec::new(), grundy, genus: None };
        for heap in counting(stretch.low.clone(), stretch.high.clone()) {
            let worth = match analysis.decide_start(&self.game, std::slice::from_ref(&heap), budget) {
                Ok(worth) if worth.grundy.is_some() || !self.has_grundy => worth,
                _ if !rows.losing.is_empty() => break,
                worth => {
                    let cause = format!("heap {} can be played for ever, so it has no Grundy value", brief(&heap));
                    return worth
                        .and(Err(Error::unsupported(cause).with_remedy("{} lists the outcomes", [Setting::Losing])));
                }
            };
            rows.ties.extend((worth.verdict == Verdict::Tie).then_some(rows.losing.len()));
            rows.losing.push(worth.verdict == Verdict::Lose);
            rows.grundy.iter_mut().for_each(|values| values.extend(worth.grundy.clone().map(Natural)));
        }
        Ok(rows)
    }

    fn rows(&self, stretch: &Stretch, analysis: &mut Analysis, budget: &Budget) -> Result<Rows> {
        let Some(game) = self.game.heaps() else { return self.rows_one_by_one(stretch, analysis, budget) };
        let (len, meter) = (clamped(&(&stretch.high - &stretch.low)) as usize + 1, &mut budget.meter());
        let (mut losing, mut grundy) =
            (Vec::with_capacity(len), Vec::with_capacity(if self.has_grundy { len } else { 0 }));
        let mut heap = stretch.low.clone();
        if let Some(known) = analysis.lone_heaps(game, stretch, self.has_grundy, budget)? {
            let (lost, values) = (known.losing_value(game.rules().misere), known.values());
            for _ in 0..len {
                let value = values.value(&heap, meter)?;
                losing.push(value == lost);
                grundy.extend(self.has_grundy.then_some(Natural(value)));
                heap += 1u8;
            }
        }
        if let Some(strategy) = analysis.strategies(&self.need()).next() {
            while losing.len() < len {
                losing.push(!strategy.first_wins(std::slice::from_ref(&heap), &Turn::opening(), meter)?);
                heap += 1u8;
            }
        }
        // Once there is a row to show, the others get only a moment between them.
        let moment = budget.clone().with_effort(1 << 24);
        while losing.len() < len {
            let position = Heaps::start(game, vec![heap.clone()]);
            match analysis.wins(position, if losing.is_empty() { budget } else { &moment }) {
                Ok(wins) => losing.push(!wins),
                Err(error) if losing.is_empty() => return Err(error),
                Err(_) => break,
            }
            heap += 1u8;
        }
        Ok(Rows {
            first: Natural(stretch.low.clone()),
            losing,
            ties: Vec::new(),
            grundy: self.has_grundy.then_some(grundy),
            genus: None,
        })
    }

    /// Adds the remaining Grundy values to `totals`, without making rows of them where that can be done.
    fn add_up(&mut self, totals: &mut Totals, analysis: &mut Analysis, budget: &Budget) -> Result<()> {
        let meter = &mut budget.meter();
        while self.next <= self.to {
            let len = self.next_block(1 << 20);
            let mut stretch = Stretch::at_least(&self.next, len, &self.to);
            let Some(game) = self.game.heaps() else { break };
            let Some(known) = analysis.lone_heaps(game, &stretch, true, budget)? else { break };
            known.widen(&mut stretch);
            let (Stretch { low, high, .. }, values) = (&stretch, known.values());
            if let Some(bands) = values.histogram(low, high, meter)? {
                (totals.last, self.next) = (values.value(high, meter)?, high + 1u8);
                bands.into_iter().for_each(|band| totals.add(band));
            } else if high - low < big(1 << 40) {
                let values = self.next_rows(analysis, budget)?.and_then(|rows| rows.grundy);
                values.into_iter().flatten().for_each(|value| totals.add_next(value));
            } else {
                let cause =
                    "undecided: lastone knows no theorem for these totals, and the range is too long to go through";
                return Err(
                    Error::undecided(cause).with_remedy("{} may still count the losing heaps", [Setting::Losing])
                );
            }
        }
        Ok(())
    }

    /// How many heaps the next block has, which is at most `most`.
    fn next_block(&mut self, most: u64) -> u64 {
        let len = self.block.min(most);
        self.block = (self.block + self.block / 4 + 1).min(1 << 20);
        len
    }
}

#[derive(Default)]
struct Totals {
    losing: UBig,
    max: UBig,
    sum: UBig,
    last: UBig,
}

impl Totals {
    fn add_next(&mut self, Natural(value): Natural) {
        self.add(Band::single(value.clone(), UBig::ONE));
        self.last = value;
    }

    fn add(&mut self, Band { first, step, len, count }: Band) {
        self.losing += &count * u8::from(first.is_zero());
        let top = &first + step * (&len - 1u8);
        self.sum += (first + &top) * len * count / 2u8;
        self.max = top.max(std::mem::take(&mut self.max));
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
