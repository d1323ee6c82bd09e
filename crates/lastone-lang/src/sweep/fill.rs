//! Fills the table level by level. It keeps the levels that moves still reach, and checkpoints to get the others back.

use std::ops::Range;

use lastone_base::budget::{Budget, Meter};
use lastone_kernels::threads::share;

use super::code::Code;
use super::lanes::{LANES, Registers, Stop};
use super::layout::{Bounds, Layout};
use super::run::{Run, Shared};
use super::store::{Level, Store};

/// Threads share a level if the one before it took so many steps for each. Starting one takes some ten thousand.
const STEPS_FOR_A_THREAD: u64 = 1 << 15;

/// Of every `period` levels, the first `depth` stay. No move jumps over those.
#[derive(Clone, Copy)]
pub(super) struct Checkpoints {
    pub depth: i64,
    pub period: i64,
}

pub(super) struct Filler {
    pub store: Store,
    /// Without them, every level stays.
    checkpoints: Option<Checkpoints>,
    /// The levels outside checkpoints that are at hand lie in this range.
    passing: Range<i64>,
    /// One for each thread that has been used.
    workers: Vec<Worker>,
    /// The steps that the latest level took.
    work: u64,
    most_threads: Option<usize>,
}

struct Worker {
    registers: Registers,
    /// The largest magnitude among the cells that it has filled, or why it stopped.
    outcome: Result<u64, Stop>,
}

impl Checkpoints {
    /// For the levels up to `top`. The checkpoints then take about as much memory as the levels between two of them.
    pub(super) fn new(depth: i64, top: i64) -> Self {
        Self { depth, period: depth * (top / depth).isqrt().max(2) }
    }
}

impl Filler {
    pub(super) fn new(code: &Code, checkpoints: Option<Checkpoints>, budget: &Budget) -> Result<Self, Stop> {
        let store = Store::new(&code.lists, budget)?;
        Ok(Self { store, checkpoints, passing: 0..0, workers: Vec::new(), work: 0, most_threads: None })
    }

    fn stays(&self, level: i64) -> bool {
        self.checkpoints.is_none_or(|Checkpoints { depth, period }| level % period < depth)
    }

    fn forget_below(&mut self, end: i64) {
        for level in self.passing.start..end {
            if !self.stays(level) {
                self.store.forget(level);
            }
        }
        self.passing.start = self.passing.start.max(end);
    }

    /// Fills the levels up to `top`. After the budget has run out, it goes on where it stopped.
    pub(super) fn fill_to(&mut self, top: i64, code: &Code, layout: &Layout, meter: &mut Meter) -> Result<(), Stop> {
        self.most_threads = None;
        for level in self.store.height()..=top {
            self.fill_level(level, &layout.bounds, code, layout, meter)?;
            self.passing.end = level + 1;
            if let Some(Checkpoints { depth, .. }) = self.checkpoints {
                self.forget_below(level - depth);
            }
            meter.advance(64, "levels", level as u64, Some(top as u64))?;
        }
        Ok(())
    }

    /// Gets back the positions within `bounds` that are on `level`, or a move below it.
    pub(super) fn restore(
        &mut self,
        level: i64,
        bounds: &Bounds,
        code: &Code,
        layout: &Layout,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Checkpoints { depth, period } = self.checkpoints.ok_or(Stop::Fault)?;
        self.forget_below(self.passing.end);
        self.passing = (level - depth).max(0) / period * period..level + 1;
        for level in self.passing.clone() {
            if !self.stays(level) {
                self.fill_level(level, bounds, code, layout, meter)?;
            }
        }
        Ok(())
    }

    fn fill_level(
        &mut self,
        level: i64,
        bounds: &Bounds,
        code: &Code,
        layout: &Layout,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        loop {
            let mut lease = meter.budget().lease();
            let mut cells = self.store.blank(layout, bounds, level, &mut lease)?;
            match self.fill_cells(level, &mut cells, code, layout, meter) {
                Ok(bound) => return Ok(self.store.insert(level, cells, bound, lease)?),
                Err(Stop::TooNarrow) => {
                    self.store.widen()?;
                    self.workers.clear();
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// Returns the largest magnitude among the `cells`.
    fn fill_cells(
        &mut self,
        level: i64,
        cells: &mut Level,
        code: &Code,
        layout: &Layout,
        meter: &mut Meter,
    ) -> Result<u64, Stop> {
        let budget = meter.budget();
        let threads = match (self.work / STEPS_FOR_A_THREAD) as usize {
            0 | 1 => 1,
            deserved => deserved.min(*self.most_threads.get_or_insert_with(|| budget.threads())),
        };
        while self.workers.len() < threads {
            self.workers.push(Worker { registers: Registers::new(self.store.width, budget.lease()), outcome: Ok(0) });
        }
        let (shared, workers) = (Shared { code, layout, store: &self.store }, &mut self.workers[..threads]);
        let runs = runs(level, cells, layout, threads);
        if let [only] = workers {
            runs.for_each(|run| only.fill(shared, run, meter));
        } else {
            let fill = |worker: &mut Worker, run| {
                worker.fill(shared, run, &mut budget.meter());
                budget.check()
            };
            if let Err(error) = share(workers, runs, || Ok(()), fill) {
                workers[0].outcome = Err(error.into());
            }
        }
        self.work = 0;
        let mut outcome = Ok(0);
        for worker in workers {
            self.work += std::mem::take(&mut worker.registers.work);
            let own = std::mem::replace(&mut worker.outcome, Ok(0));
            outcome = outcome.and_then(|bound: u64| Ok(bound.max(own?)));
        }
        outcome
    }
}

impl Worker {
    fn fill(&mut self, shared: Shared, run: Run, meter: &mut Meter) {
        if let Ok(bound) = self.outcome {
            self.outcome = shared.fill(run, &mut self.registers, meter).map(|own| own.max(bound));
        }
    }
}

/// Cuts the rows of a level into runs, of which each of the `threads` gets one at least.
fn runs<'a>(level: i64, cells: &'a mut Level, layout: &'a Layout, threads: usize) -> impl Iterator<Item = Run<'a>> {
    let (sum, player) = layout.meaning_of(level);
    let runs_of_a_row = threads.div_ceil(cells.rows.len().max(1));
    (cells.first_row..).zip(&mut cells.rows).flat_map(move |(row, (first, cells))| {
        let (first, total) = (*first, cells.all().len());
        let longest = total.div_ceil(runs_of_a_row).clamp(1, LANES);
        let mut rest = cells.all_mut();
        (0..total).step_by(longest).map(move |done| {
            let len = longest.min(total - done);
            Run { state: layout.state_at(sum, row, first + done as i64), player, len, cells: rest.take_front(len) }
        })
    })
}
