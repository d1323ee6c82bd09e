//! The one value that carries time, memory, threads, cancellation and progress through all long work.

mod lease;
#[cfg(feature = "testing")]
mod trials;

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub use lease::Lease;

use crate::advice::Shortage;
use crate::error::{Error, ErrorKind, Result};

/// What a question may spend. When it runs out, the answer is an [`ErrorKind::Undecided`] error.
///
/// The default has no timeout, 2 GiB of memory and every processor. Clones share one memory account.
///
/// ```
/// use std::time::Duration;
/// let budget = lastone_base::budget::Budget::default().with_timeout(Duration::from_secs(5)).with_memory(64 << 20);
/// assert!(budget.check().is_ok());
/// ```
#[derive(Clone)]
pub struct Budget {
    /// What `now` read at the start, and the timeout.
    clock: Option<(Duration, Duration)>,
    now: fn() -> Duration,
    effort: Option<Arc<Effort>>,
    memory: u64,
    account: Arc<Account>,
    threads: Option<usize>,
    cancelled: Option<Arc<AtomicBool>>,
    on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    on_trace: Option<Trace>,
    /// The total to report in place of that of the current stretch of work.
    goal: Option<Option<u64>>,
}

type Trace = Arc<dyn Fn(&str) + Send + Sync>;

/// What the clones of a budget share.
#[derive(Debug, Default)]
struct Account {
    /// The bytes that are claimed.
    memory: AtomicU64,
    #[cfg(feature = "testing")]
    trials: trials::Trials,
}

/// A limit on the steps of work, which also count towards the limit around it.
struct Effort {
    steps: AtomicU64,
    spent: AtomicU64,
    outer: Option<Arc<Effort>>,
    /// Is told the work so far when the limit is reached, and says whether to double it.
    pause: Option<Box<dyn Fn(u64) -> bool + Send + Sync>>,
}

impl Effort {
    fn is_spent(&self) -> bool {
        let spent = self.spent.load(Relaxed);
        if spent < self.steps.load(Relaxed) {
            return false;
        }
        let goes_on = self.pause.as_ref().is_some_and(|pause| pause(spent));
        self.steps.fetch_max(if goes_on { spent.saturating_mul(2) } else { 0 }, Relaxed);
        !goes_on
    }
}

/// How far long work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, in the plural: `heaps`, `positions`.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there will be, where that is known.
    pub total: Option<u64>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            clock: None,
            now: system_clock,
            effort: None,
            memory: 2 << 30,
            account: Arc::default(),
            threads: None,
            cancelled: None,
            on_progress: None,
            on_trace: None,
            goal: None,
        }
    }
}

fn system_clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

impl Budget {
    /// Measures timeouts by `now`, the time since any fixed moment. WebAssembly in a browser has no clock of its own.
    #[must_use]
    pub fn with_clock(mut self, now: fn() -> Duration) -> Self {
        self.now = now;
        self.clock = self.clock.map(|(_, timeout)| (now(), timeout));
        self
    }

    /// Stops the work once `timeout` has passed, counted from now.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.clock = Some(((self.now)(), timeout));
        self
    }

    /// Stops the work after about `steps` steps of a few nanoseconds each. Unlike a timeout it needs no clock, and on
    /// one thread it stops at the same place on every run.
    #[must_use]
    pub fn with_effort(self, steps: u64) -> Self {
        self.counting(steps, None)
    }

    /// Calls `pause` after `steps` of work, and again whenever the work has doubled. Once it returns false, the work stops.
    #[doc(hidden)]
    pub fn with_pauses(self, steps: u64, pause: impl Fn(u64) -> bool + Send + Sync + 'static) -> Self {
        self.counting(steps, Some(Box::new(pause)))
    }

    fn counting(mut self, steps: u64, pause: Option<Box<dyn Fn(u64) -> bool + Send + Sync>>) -> Self {
        self.effort = Some(Arc::new(Effort { steps: steps.into(), spent: 0.into(), outer: self.effort.take(), pause }));
        self
    }

    /// Keeps tables and memos within `bytes`.
    #[must_use]
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.memory = bytes;
        self
    }

    /// Uses at most `threads` threads. No answer depends on their number.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    /// Stops the work with [`ErrorKind::Interrupted`] soon after `flag` is set.
    #[must_use]
    pub fn with_cancel_flag(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancelled = Some(flag);
        self
    }

    /// Calls `report` many times a second during long work, from any thread.
    #[must_use]
    pub fn with_progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Arc::new(report));
        self
    }

    /// Calls `trace` with a line for each attempt at an answer: which it was, how long it ran, and why it gave up.
    #[must_use]
    pub fn with_trace(mut self, trace: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.on_trace = Some(Arc::new(trace));
        self
    }

    /// Makes an `attempt`, which gives `None` if it has nothing to offer. Attempts within it are not traced.
    #[doc(hidden)]
    pub fn traced<T>(
        &self,
        name: impl fmt::Display,
        attempt: impl FnOnce(&Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(trace) = &self.on_trace else { return attempt(self) };
        let start = (self.now)();
        let result = attempt(&self.untraced());
        let ending = match &result {
            Ok(Some(_)) => "succeeded",
            Ok(None) => "had nothing to offer",
            Err(error) => error.message(),
        };
        trace(&format!("{name}, {:.1?}: {ending}", (self.now)().saturating_sub(start)));
        result
    }

    /// The same budget, for many small questions that would flood the trace.
    #[doc(hidden)]
    pub fn untraced(&self) -> Self {
        Self { on_trace: None, ..self.clone() }
    }

    /// The same budget for the next question: its timeout and its effort count from now.
    #[must_use]
    pub fn restarted(&self) -> Self {
        let clock = self.clock.map(|(_, timeout)| ((self.now)(), timeout));
        self.effort_limit().into_iter().fold(Self { clock, ..self.without_timeout() }, Self::with_effort)
    }

    /// Fails once the time is up or the work is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        if let Some(effort) = self.efforts().find(|effort| effort.is_spent()) {
            return Err(Error::short_of(
                Shortage::Time,
                format!("undecided after {} steps", effort.steps.load(Relaxed)),
            )
            .without_help());
        }
        match self.clock {
            Some((start, timeout)) if (self.now)().saturating_sub(start) >= timeout => {
                Err(Error::short_of(Shortage::Time, format!("undecided after {} s", timeout.as_secs_f64())))
            }
            _ => Ok(()),
        }
    }

    /// [`check`](Self::check), and tells the listener how far the work is. Call it about every millisecond.
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>) -> Result<()> {
        self.charge(1 << 18);
        self.tell(unit, done, total)
    }

    fn efforts(&self) -> impl Iterator<Item = &Effort> {
        std::iter::successors(self.effort.as_deref(), |effort| effort.outer.as_deref())
    }

    #[inline]
    fn charge(&self, work: u64) {
        let work = work.min(1 << 48);
        #[cfg(feature = "testing")]
        self.account.trials.work.fetch_add(work, Relaxed);
        for effort in self.efforts() {
            effort.spent.fetch_add(work, Relaxed);
        }
    }

    fn tell(&self, unit: &'static str, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(report) = &self.on_progress {
            report(Progress { unit, done, total: self.goal.unwrap_or(total) });
        }
        self.check()
    }

    /// The same budget, for work done in stretches whose progress counts towards `total`.
    #[doc(hidden)]
    pub fn towards(&self, total: Option<u64>) -> Self {
        Self { goal: Some(total), ..self.clone() }
    }

    /// The same budget with a moment's work from now, for an extra that an answer can do without.
    /// It is never longer than the whole effort.
    #[doc(hidden)]
    pub fn for_a_moment(&self) -> Self {
        let clock = self.clock.map(|_| ((self.now)(), Duration::from_millis(250)));
        Self { clock, ..self.without_timeout() }.with_effort(self.effort_limit().unwrap_or(u64::MAX).min(1 << 26))
    }

    fn effort_limit(&self) -> Option<u64> {
        self.efforts().filter(|effort| effort.pause.is_none()).map(|effort| effort.steps.load(Relaxed)).min()
    }

    /// The same budget, or [a moment](Self::for_a_moment) if it has run out.
    #[doc(hidden)]
    pub fn or_a_moment(&self) -> Self {
        if self.check().is_ok() { self.clone() } else { self.for_a_moment() }
    }

    /// The same budget with no deadline, for writing up what was found when the time ran out.
    #[doc(hidden)]
    pub fn without_timeout(&self) -> Self {
        Self { clock: None, effort: None, ..self.clone() }
    }

    /// The budget for one of `parts` threads that each work on questions of their own, and report no progress.
    ///
    /// Each has its own memory account, so that a hungry question cannot starve the others.
    #[doc(hidden)]
    pub fn share(&self, parts: u64) -> Self {
        let memory = self.memory_left() / parts;
        Self { memory, account: Arc::default(), threads: Some(1), on_progress: None, ..self.clone() }
    }

    /// Whether `error` says that memory or a method's reach ran out, while there is time to try another way.
    #[doc(hidden)]
    pub fn can_retry_after(&self, error: &Error) -> bool {
        error.is_undecided() && self.check().is_ok()
    }

    #[doc(hidden)]
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    #[doc(hidden)]
    pub fn time_left(&self) -> Option<Duration> {
        self.clock.map(|(start, timeout)| timeout.saturating_sub((self.now)().saturating_sub(start)))
    }

    #[doc(hidden)]
    pub fn memory_left(&self) -> u64 {
        self.memory.saturating_sub(self.account.memory.load(Relaxed))
    }

    /// An empty claim on this budget's memory.
    #[doc(hidden)]
    pub fn lease(&self) -> Lease {
        Lease::new(self.memory, &self.account)
    }

    /// A counter for tight loops, which looks at the clock only now and then.
    #[doc(hidden)]
    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, work: 0 }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("timeout", &self.clock.map(|(_, timeout)| timeout))
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// Counts work in steps of a few nanoseconds, and checks the budget when enough has gathered.
pub struct Meter<'a> {
    budget: &'a Budget,
    work: u64,
}

impl<'a> Meter<'a> {
    const WORK_BETWEEN_CHECKS: u64 = 1 << 16;

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<()> {
        if self.is_due(work)? { self.budget.check() } else { Ok(()) }
    }

    /// [`spend`](Self::spend), with progress.
    #[inline]
    pub fn advance(&mut self, work: u64, unit: &'static str, done: u64, total: Option<u64>) -> Result<()> {
        if self.is_due(work)? { self.budget.tell(unit, done, total) } else { Ok(()) }
    }

    #[inline]
    fn is_due(&mut self, work: u64) -> Result<bool> {
        #[cfg(feature = "testing")]
        self.budget.account.trials.step(Shortage::Time)?;
        self.work = self.work.saturating_add(work);
        let due = self.work >= Self::WORK_BETWEEN_CHECKS;
        if due {
            self.budget.charge(std::mem::take(&mut self.work));
        }
        Ok(due)
    }
}

/// Many short-lived meters add up too.
impl Drop for Meter<'_> {
    #[inline]
    fn drop(&mut self) {
        self.budget.charge(self.work);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leases_share_one_account_and_give_back() {
        let budget = Budget::default().with_memory(100);
        let mut first = budget.lease();
        first.grow(70).unwrap();
        assert!(budget.restarted().lease().filled(0u8, 31).unwrap_err().is_undecided());
        drop(first);
        assert_eq!(budget.lease().filled(0u8, 100).unwrap().len(), 100);
    }

    #[test]
    fn an_inner_effort_counts_towards_the_outer_one() {
        let outer = Budget::default().with_effort(1000);
        for is_spent in [false, true] {
            let inner = outer.clone().with_effort(100);
            inner.meter().spend(600).unwrap();
            assert_eq!(inner.check().unwrap_err().shortage(), Some(Shortage::Time));
            assert_eq!(outer.check().is_err(), is_spent);
        }
        assert!(outer.restarted().check().is_ok());
    }

    #[test]
    fn time_and_cancellation_stop_the_work() {
        assert!(Budget::default().with_timeout(Duration::ZERO).check().unwrap_err().is_undecided());
        let cancelled = Budget::default().with_cancel_flag(Arc::new(AtomicBool::new(true)));
        assert_eq!(cancelled.check().unwrap_err().kind(), ErrorKind::Interrupted);
    }
}
