//! `explain` over a whole family of games.

mod family;
mod finding;
mod history;
mod lanes;
mod pool;
mod records;
mod shard;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use family::SurveyFamily;
pub use finding::Finding;
use history::Cycles;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::natural::Natural;
use lastone_kernels::isa::Isa;
pub use records::{Longest, SurveyRecords};
pub use shard::Shard;

use crate::explain::ExplainOptions;
use crate::game::Game;

/// Small subtraction games that a thread takes at once: enough that its lanes are seldom idle.
const BATCH_FOR_RECORDS: u64 = 1 << 14;
/// The same where each game's finding is kept in memory until its turn comes.
const BATCH_FOR_FINDINGS: u64 = 1 << 11;
/// The steps for a code in misère play. Most have quotients that would use up any budget.
const EFFORT_FOR_QUOTIENTS: u64 = 1 << 26;

/// A family of games, or one shard of it, to be explained game by game.
///
/// The budget's timeout is for each game, and its memory is divided among the threads. A survey displays as a name
/// that is the same for all its shards, and differs between surveys.
///
/// ```
/// use lastone_core::{Budget, Shard, Survey};
///
/// let (survey, budget) = (Survey::subtraction(10, None)?, Budget::default());
/// let mut records = survey.clone().with_shard(Shard::new(1, 2)?).records(&budget)?;
/// records.merge(survey.clone().with_shard(Shard::new(2, 2)?).records(&budget)?);
/// assert_eq!(records, survey.records(&budget)?);
/// assert_eq!((records.games, records.grundy_period.unwrap().value), (512, 58.into()));
/// # Ok::<(), lastone_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Survey {
    family: SurveyFamily,
    misere: bool,
    to: Option<Natural>,
    effort: Option<u64>,
    shard: Shard,
}

impl Survey {
    /// All subtraction sets whose largest amount is `largest`, or only those of `size` amounts.
    pub fn subtraction(largest: u64, size: Option<u64>) -> Result<Self> {
        SurveyFamily::subtraction(largest, size).map(Self::of)
    }

    /// All octal codes with up to `digits` digits after `0.`, in numerical order.
    pub fn octal(digits: u64) -> Result<Self> {
        SurveyFamily::octal(digits).map(Self::of)
    }

    /// These games, in this order.
    pub fn list(games: impl IntoIterator<Item = Game>) -> Self {
        Self::of(SurveyFamily::List(games.into_iter().collect()))
    }

    fn of(family: SurveyFamily) -> Self {
        Self { family, misere: false, to: None, effort: None, shard: Shard::default() }
    }

    /// The same games, where the player who cannot move wins.
    #[must_use]
    pub fn misere(self) -> Self {
        Self { misere: true, ..self }
    }

    /// Computes no heap past `to`. Unlike a timeout, that gives the same findings on every machine.
    #[must_use]
    pub fn with_to(self, to: impl Into<Natural>) -> Self {
        Self { to: Some(to.into()), ..self }
    }

    /// Gives each game at most about `steps` steps of [effort](Budget::with_effort), which is as reproducible as
    /// [`with_to`](Self::with_to). Without it, a code in misère play gets 2^26 steps, and other games have no limit.
    #[must_use]
    pub fn with_effort(self, steps: u64) -> Self {
        Self { effort: Some(steps), ..self }
    }

    /// Only one shard of the family.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// The shard that is surveyed: `1/1` for the whole family.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// How many games the shard has.
    pub fn games(&self) -> u64 {
        self.shard.games(self.family.games())
    }

    /// The records of the shard.
    pub fn records(&self, budget: &Budget) -> Result<SurveyRecords> {
        let mut records = SurveyRecords::default();
        self.continue_records(&mut records, budget, |_| Ok::<(), Error>(()))?;
        Ok(records)
    }

    /// Completes `records`, which cover the shard's first [`games`](SurveyRecords::games), and calls `on_growth`
    /// whenever they cover more. After an error they are still good to go on from.
    pub fn continue_records<E: From<Error>>(
        &self,
        records: &mut SurveyRecords,
        budget: &Budget,
        mut on_growth: impl FnMut(&SurveyRecords) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |places, budget: &Budget| self.records_at(places, budget);
        pool::in_order(records.games..self.games(), self.batch(BATCH_FOR_RECORDS), budget, work, |more| {
            records.merge(more);
            on_growth(records)
        })
    }

    /// Explains the shard's games after the first `skip`, in batches.
    ///
    /// `prepare` gets each batch on the thread that computed it, which is the place to format it. `consume` gets the
    /// results on the calling thread, in the order of the family.
    pub fn findings<T: Send, E: From<Error>>(
        &self,
        skip: u64,
        budget: &Budget,
        prepare: impl Fn(Vec<Finding>) -> T + Sync,
        consume: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |places, budget: &Budget| self.findings_at(places, budget).map(&prepare);
        pool::in_order(skip..self.games(), self.batch(BATCH_FOR_FINDINGS), budget, work, consume)
    }

    fn batch(&self, of_small_games: u64) -> u64 {
        if self.family.word_sized().is_some() { of_small_games } else { 1 }
    }

    fn findings_at(&self, places: Range<u64>, budget: &Budget) -> Result<Vec<Finding>> {
        let found = self.quick_look(places.clone(), budget)?;
        places.zip(found).map(|(place, cycles)| self.finding(place, cycles, budget)).collect()
    }

    fn records_at(&self, places: Range<u64>, budget: &Budget) -> Result<SurveyRecords> {
        let found = self.quick_look(places.clone(), budget)?;
        let longest = found.iter().flatten().fold([0; 4], |longest, cycles| {
            let lengths = cycles.lengths();
            std::array::from_fn(|kind| lengths[kind].max(longest[kind]))
        });
        // A length of 0 may be a record too, unless it stands for Grundy values that a misère game lacks.
        let kinds = if self.misere { 2 } else { 4 };
        let leads = |cycles: Cycles| cycles.lengths().iter().zip(&longest).take(kinds).any(|(own, most)| own == most);
        let mut records = SurveyRecords::default();
        for (place, cycles) in places.zip(found) {
            if cycles.is_none_or(leads) {
                records.add(&self.finding(place, cycles, budget)?);
            } else {
                records.games += 1;
            }
        }
        Ok(records)
    }

    /// The cycles of those games at `places` of the shard that the lanes settle.
    fn quick_look(&self, places: Range<u64>, budget: &Budget) -> Result<Vec<Option<Cycles>>> {
        let Some(sets) = self.family.word_sized() else { return Ok(places.map(|_| None).collect()) };
        let games: Vec<u64> = places.map(|place| sets.bits(self.shard.index(place))).collect();
        let heaps = self.to.as_ref().and_then(Natural::to_u64).map_or(u64::MAX, |to| to.saturating_add(1));
        lanes::cycles(&games, self.misere, heaps, Isa::best(), budget)
    }

    fn finding(&self, place: u64, cycles: Option<Cycles>, budget: &Budget) -> Result<Finding> {
        let index = self.shard.index(place);
        let rules = self.family.rules(index, self.misere);
        if let Some(cycles) = cycles {
            return Ok(Finding::of_cycles(index, rules, cycles));
        }
        let options = self.to.clone().into_iter().fold(ExplainOptions::default().terse(), ExplainOptions::with_to);
        let explain = |game: Game| {
            let has_quotient =
                game.0.is_misere() && game.0.one_line().is_some_and(|game| !game.rules().main.code.is_empty());
            let effort = self.effort.or(has_quotient.then_some(EFFORT_FOR_QUOTIENTS));
            let mut report =
                game.explain(&options, &effort.into_iter().fold(budget.restarted(), Budget::with_effort))?;
            // The lanes find none, and a finding must not depend on who made it.
            report.quotient.take_if(|_| matches!(self.family, SurveyFamily::Subtraction(_)));
            Ok(report)
        };
        match self.family.game(index, self.misere).and_then(explain) {
            Ok(report) => Ok(Finding::of_report(index, rules, report)),
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            Err(error) => Ok(Finding::of_error(index, rules, &error)),
        }
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.family, if self.misere { ", misere" } else { "" })?;
        self.to.iter().try_for_each(|to| write!(f, ", to {}", lastone_base::natural::brief(&to.0)))?;
        self.effort.iter().try_for_each(|steps| write!(f, ", effort {steps}"))
    }
}
