//! Sharing work among threads, and keeping each of them within the budget.

use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;

use crate::isa::Isa;
pub(super) use crate::threads::share;

/// What one call of the engine has to work with. Work is counted in processor cycles, roughly.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub isa: Isa,
    pub budget: &'a Budget,
    /// The heap that progress is reported against.
    pub goal: u64,
    /// The work that repays starting one more thread.
    pub work_per_thread: usize,
}

impl<'a> Job<'a> {
    /// A meter for one thread, while `done` heaps are known.
    pub(super) fn pace(&self, done: usize) -> Pace<'a> {
        Pace { meter: self.budget.meter(), done: done as u64, goal: self.goal, spent: 0 }
    }

    /// How many threads `work` deserves. Asking the system is slow, so `most` remembers its answer.
    pub(super) fn threads_for(&self, work: usize, most: &mut Option<usize>) -> usize {
        match work / self.work_per_thread {
            0 | 1 => 1,
            deserved => deserved.min(*most.get_or_insert_with(|| self.budget.threads())),
        }
    }
}

/// Counts work, and reports progress now and then.
pub(super) struct Pace<'a> {
    meter: Meter<'a>,
    pub done: u64,
    goal: u64,
    pub spent: usize,
}

impl Pace<'_> {
    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(work);
        self.meter.advance(work as u64 / 8 + 1, "heaps", self.done, Some(self.goal))
    }
}
