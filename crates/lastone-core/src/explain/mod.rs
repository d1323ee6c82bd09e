//! The pattern of a game, and its proof.

mod annotate;
mod checkpoint;
mod finish;
mod first;
mod laws;
mod losing;
mod programs;
mod recurrence;
mod report;
mod required;
mod study;
#[cfg(test)]
mod tests;
mod values;
mod who_loses;

use std::io::{Read, Write};

use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::natural::{Natural, clamped};
use lastone_kernels::store::Store;
use lastone_prove::values::Scale;
pub use recurrence::Recurrence;
pub use report::{Explanation, Obstacle, Pattern, RareHeaps, Record};
use study::Study;
pub use who_loses::{LosingPositions, Start};

use crate::analysis::Analysis;
use crate::game::Game;

/// How far `explain` may compute.
#[derive(Clone, Debug, Default)]
pub struct ExplainOptions {
    to: Option<Natural>,
    is_terse: bool,
    /// Whether the rules stand for a program that has just one heap.
    is_of_one_heap: bool,
}

impl ExplainOptions {
    /// Computes no heap past `to`.
    ///
    /// Without it, a game that some theorem could settle is computed until it is settled or the budget runs out, and any
    /// other to a distance that takes a moment.
    #[must_use]
    pub fn with_to(mut self, to: impl Into<Natural>) -> Self {
        self.to = Some(to.into());
        self
    }

    /// Looks for no conjecture, rule or example, as a survey has no use for them.
    pub(crate) fn terse(self) -> Self {
        Self { is_terse: true, ..self }
    }

    /// A conjecture computes heaps of its own, and so keeps to no limit on them.
    fn may_observe(&self) -> bool {
        self.to.is_none() && !self.is_terse
    }

    /// How many heaps may be computed.
    fn heaps(&self) -> Option<u64> {
        self.to.as_ref().map(|to| clamped(&to.0).saturating_add(1))
    }
}

impl Game {
    /// Finds the least periods, proves them where a theorem applies, and states the strategy.
    ///
    /// If the budget runs out, the report says what is known so far.
    ///
    /// ```
    /// use lastone_core::{Budget, ExplainOptions, Game, Status};
    ///
    /// let report = "kayles".parse::<Game>()?.explain(&ExplainOptions::default(), &Budget::default())?;
    /// let grundy = report.grundy.unwrap();
    /// assert_eq!((grundy.status, grundy.preperiod, grundy.period), (Status::Proved, 71.into(), 12.into()));
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn explain(&self, options: &ExplainOptions, budget: &Budget) -> Result<Explanation> {
        Analysis::default().explain(self, options, budget)
    }
}

impl Analysis {
    pub(crate) fn explain(&mut self, game: &Game, options: &ExplainOptions, budget: &Budget) -> Result<Explanation> {
        let mut report = match game.0.requirements() {
            [] => self.findings(game, options, budget)?,
            _ => self.findings_under_requirements(game, options, budget)?,
        };
        if !options.is_terse {
            report.finish(options.heaps(), self, budget)?;
        }
        Ok(report)
    }

    fn findings(&mut self, game: &Game, options: &ExplainOptions, budget: &Budget) -> Result<Explanation> {
        let mut report = match game.0.require_one_line() {
            Err(_) => self.explain_program(game, options, budget)?,
            Ok(game) => {
                let mut study = Study::new(game, options, self, budget)?;
                let stopped = study.run(self, budget).err();
                study.report(self, stopped, budget)?
            }
        };
        if options.may_observe() {
            report.observe_losing(budget)?;
        }
        Ok(report)
    }
}

/// An `explain` that can be paused, saved and resumed, for work of hours or years.
///
/// ```
/// use lastone_core::{Budget, ExplainOptions, Explainer};
///
/// let (game, budget) = ("officers".parse()?, Budget::default());
/// let mut first = Explainer::new(&game, &ExplainOptions::default().with_to(1000), &budget)?;
/// first.run(&budget)?;
/// let mut checkpoint = Vec::new();
/// first.save(&mut checkpoint)?;
///
/// let mut second = Explainer::resume(&game, &ExplainOptions::default().with_to(2000), &checkpoint[..], &budget)?;
/// assert_eq!(second.heaps_computed(), 1001);
/// second.run(&budget)?;
/// assert_eq!(second.report(None, &budget)?.checked_to, Some(2000.into()));
/// # Ok::<(), lastone_core::Error>(())
/// ```
pub struct Explainer {
    study: Study,
    analysis: Analysis,
}

impl Explainer {
    /// Starts from heap 0. The game must have Grundy values that decide it: only those are saved.
    pub fn new(game: &Game, options: &ExplainOptions, budget: &Budget) -> Result<Self> {
        game.0.require_every_start()?;
        let mut analysis = Analysis::default();
        let study = Study::new(game.0.require_one_line()?, options, &mut analysis, budget)?;
        if study.algebra.is_none() {
            let error = Error::unsupported("a checkpoint holds Grundy values, and those do not decide this game");
            return Err(error.with_remedy("leave out {}", [Setting::Checkpoint]));
        }
        Ok(Self { study, analysis })
    }

    /// Goes on from a checkpoint that [`save`](Self::save) wrote. One that is damaged, or for other rules, is refused.
    pub fn resume(game: &Game, options: &ExplainOptions, checkpoint: impl Read, budget: &Budget) -> Result<Self> {
        let mut explainer = Self::new(game, options, budget)?;
        let game = &explainer.study.game;
        explainer.analysis.resume(game, checkpoint::read(checkpoint, &game.rules().main, budget)?, budget)?;
        Ok(explainer)
    }

    /// Computes until the work is done. If the budget runs out first, nothing is lost, and another call goes on.
    pub fn run(&mut self, budget: &Budget) -> Result<()> {
        self.study.run(&mut self.analysis, budget)
    }

    /// How many heaps, from 0 on, a checkpoint would hold now.
    pub fn heaps_computed(&self) -> u64 {
        self.store().map_or(0, |store| store.end())
    }

    /// Writes a checkpoint. To keep an older one safe, write to a new file and then rename it.
    pub fn save(&self, checkpoint: impl Write) -> Result<()> {
        checkpoint::write(checkpoint, &self.study.game.rules().main, self.store())
    }

    pub(crate) fn store(&self) -> Option<&Store> {
        self.analysis.known_values(&self.study.game, Scale::Grundy)?.tape()?.store()
    }

    /// What is known now. `stopped` is the error of a [`run`](Self::run) that is not to be continued.
    pub fn report(&self, stopped: Option<Error>, budget: &Budget) -> Result<Explanation> {
        let mut report = self.study.report(&self.analysis, stopped, budget)?;
        // The cause of a stop, such as Ctrl-C, is no reason to leave out the last words.
        report.finish(self.study.limit, &mut Analysis::default(), budget).ok();
        Ok(report)
    }
}
