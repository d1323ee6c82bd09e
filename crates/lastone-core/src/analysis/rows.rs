//! Picks the way to the rows of a table, and to their totals.

use dashu_int::UBig;
use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::excerpt;
use lastone_base::error::{Error, Result};
use lastone_base::natural::brief;
use lastone_base::natural::{Natural, big, clamped, small, weight};
use lastone_lang::position::Heaps;
use lastone_lang::program::Verdict;
use lastone_lang::rules::Turn;
use lastone_lang::rules::generate::counting;
use lastone_lang::ruleset::Ruleset;
use lastone_lang::value::Integer;
use lastone_prove::counting::Census;
use lastone_prove::counting::tuples::Tuples;
use lastone_prove::need::{Aim, Need};
use lastone_prove::quotient::Genus;
use lastone_prove::values::Band;

use super::Analysis;
use super::heaps::Stretch;
use super::ranges::Ranged;

/// The rows of a table that were not read yet.
pub(crate) struct RowCursor {
    pub game: Ranged,
    pub next: UBig,
    pub to: UBig,
    pub has_grundy: bool,
    pub has_leads: bool,
    /// How many rows the next block has. It starts small, so that slow games show their first rows soon.
    pub block: u64,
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
    /// For each heap its Grundy value, if the table [has them](crate::Table::has_grundy).
    pub grundy: Option<Vec<Natural>>,
    /// For each heap the lead of the player to move, if the table [has them](crate::Table::has_leads).
    pub leads: Option<Vec<Integer>>,
    /// For each heap its genus, if that was [asked for](crate::TableOptions::with_genus).
    pub genus: Option<Vec<Genus>>,
}

impl Rows {
    /// The heap of the row at `index`.
    #[inline]
    pub fn heap(&self, index: usize) -> Natural {
        Natural(&self.first.0 + index)
    }
}

pub(crate) fn require_single_heaps(game: &Ruleset) -> Result<()> {
    let is_coupled = game.one_line().is_some_and(|game| game.rules().is_coupled());
    if is_coupled || game.heap_count().is_some_and(|heaps| heaps > 1) {
        let cause = format!(
            "`{}` moves on several heaps at once, and this is a table of single heaps",
            excerpt(&game.to_string())
        );
        return Err(Error::unsupported(cause).with_help("solve a position, or plot two heaps"));
    }
    Ok(())
}

pub(crate) fn require_forwards(from: &UBig, to: &UBig) -> Result<()> {
    if from > to {
        return Err(Error::input(format!("the table would run backwards, from {} to {}", brief(from), brief(to))));
    }
    Ok(())
}

/// How many rows the first block has.
const FIRST_BLOCK: u64 = 1 << 8;

impl RowCursor {
    /// The heaps `from..=to`, with their Grundy values or leads if values are wanted and the game has them.
    pub(crate) fn new(game: &Ranged, from: UBig, to: UBig, wants_values: bool) -> Result<Self> {
        require_single_heaps(&game.ruleset())?;
        require_forwards(&from, &to)?;
        let has_grundy = wants_values && game.has_heaps_that_add();
        let has_leads = wants_values && game.ruleset().has_gain();
        Ok(Self { game: game.clone(), next: from, to, has_grundy, has_leads, block: FIRST_BLOCK })
    }

    /// An analysis that has the last row, if need be by a conjecture.
    pub(crate) fn reaching_the_end(&self, budget: &Budget) -> Result<Analysis> {
        let last_row = |analysis: &mut Analysis, budget: &Budget| {
            let mut end = Self { game: self.game.clone(), next: self.to.clone(), to: self.to.clone(), ..*self };
            end.next_rows(analysis, budget)
        };
        let last = std::slice::from_ref(&self.to);
        let (_, analysis) = Analysis::exact_or_conjectured(&self.need(), &self.game, last, budget, last_row)?;
        Ok(analysis)
    }

    /// Passes over the winning heaps that come next, where what is proved finds their end at once.
    pub(crate) fn skip_winning(&mut self, analysis: &mut Analysis, budget: &Budget) -> Result<()> {
        if let Some(game) = self.game.heaps()
            && let Some(losing) = analysis.next_losing(game, &self.next, &self.to, &mut budget.meter())?
        {
            // Where losing heaps lie far apart, a long block would hold only one.
            if losing > &self.next + self.block {
                self.block = FIRST_BLOCK;
            }
            self.next = losing;
        }
        Ok(())
    }

    /// The totals of the rows that were not read yet.
    pub(crate) fn totals(&mut self, analysis: &mut Analysis, budget: &Budget) -> Result<Totals> {
        let mut totals = Totals::default();
        if self.game.heaps().is_none() && self.has_grundy {
            while let Some(rows) = self.next_rows(analysis, budget)? {
                rows.grundy.into_iter().flatten().for_each(|value| totals.add_next(value));
            }
        } else if !self.has_grundy && self.next <= self.to {
            let tuples = Tuples { heaps: 1, unordered: false, modulus: None };
            let census = Census { tuples, from: &self.next, to: &self.to, total: None, wants_sum: false };
            totals.losing = tuples.reduced(analysis.tally_with_ties(&self.game, &census, budget)?.0.count);
        } else {
            analysis.racing(&self.need(), budget, |analysis, budget| self.add_up(&mut totals, analysis, budget))?;
        }
        Ok(totals)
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
        let leads = self.has_leads.then(Vec::new);
        let mut rows = Rows { first, losing: Vec::new(), ties: Vec::new(), grundy, leads, genus: None };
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
            if worth.verdict == Verdict::Tie {
                rows.ties.push(rows.losing.len());
            }
            rows.losing.push(worth.verdict == Verdict::Lose);
            rows.grundy.iter_mut().for_each(|values| values.extend(worth.grundy.clone().map(Natural)));
            rows.leads.iter_mut().for_each(|leads| leads.extend(worth.lead.clone().map(Integer)));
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
        if let Some(fact) = analysis.facts(&self.need()).next() {
            while losing.len() < len {
                losing.push(!fact.first_wins(std::slice::from_ref(&heap), &Turn::opening(), meter)?);
                heap += 1u8;
            }
        }
        // Once there is a row to show, the others get only a moment between them.
        let moment = budget.clone().with_effort(efforts::FURTHER_ROWS);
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
            leads: None,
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
pub(crate) struct Totals {
    pub losing: UBig,
    pub max: UBig,
    pub sum: UBig,
    pub last: UBig,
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
