//! Chooses how the values reach the heaps of a question.

use dashu_int::UBig;
use lastone_base::advice::Shortage;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::method::Method;
use lastone_base::natural::{big, brief, clamped};
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::search::heaps::Reachable;
use lastone_prove::fact::Fact;
use lastone_prove::need::FARTHEST;
use lastone_prove::pattern::hunt::{FIRST_LOOK, PeriodHunt};
use lastone_prove::pattern::periodic::Periodic;
use lastone_prove::pattern::proof::Proof;
use lastone_prove::pattern::{Proved, brent};
use lastone_prove::values::Scale;
use lastone_prove::values::outcomes::runs::LosingRuns;
use lastone_prove::values::tape::Tape;

use super::stretches::Stretches;
use super::windows::Windows;
use super::{HeapValues, Stretch, WayToValues};

/// Amounts up to this stay in the rules however small the heap is, so that the reason given is the general one.
const ALWAYS_KEPT: u64 = 4096;
/// No kernel computes more heaps a second than this.
const FASTEST_RATE: f64 = 2e10;

impl HeapValues {
    /// Makes the values of `heaps`, and of all that their moves leave, ready to be read.
    pub(crate) fn cover(&mut self, heaps: &[UBig], budget: &Budget) -> Result<()> {
        let largest = &heaps.iter().max().cloned().unwrap_or_default();
        self.recall(0);
        self.start(Some(largest), budget)?;
        let covered = match (&mut self.state, self.method) {
            (Some(WayToValues::Theorem(_) | WayToValues::Periodic(..)), _) | (_, Method::Search) => Ok(()),
            (Some(WayToValues::Windows(windows)), _) if windows.cycle().is_some() => windows.cover(heaps, budget),
            (Some(WayToValues::Stretches(stretches)), method) => {
                stretches.extend((method == Method::Auto).then_some(largest), usize::MAX, &mut budget.meter())
            }
            (_, Method::Rolling) => self.roll(heaps, budget),
            (_, Method::Table) => self.tabulate(largest, budget),
            (_, Method::Pattern) => self.prove(heaps, budget),
            (_, Method::Auto) => self.cover_in_the_cheapest_way(heaps, largest, budget),
        };
        covered.map_err(|error| self.with_how_far(error))
    }

    /// Whether a closed form gives the value of `heap`, or a period does that shows at once and within `effort` heaps.
    pub(crate) fn cover_quickly(&mut self, effort: &UBig, heap: &UBig, budget: &Budget) -> Result<bool> {
        self.start(Some(heap), budget)?;
        let amounts = self.working.amounts.constants().map_or(1, |constants| constants.runs().len() as u64);
        match self.look_until(clamped(effort).min((1 << 25) / (16 + amounts)).max(FIRST_LOOK), budget) {
            Err(error) if !budget.can_retry_after(&error) => Err(error),
            _ => Ok(matches!(self.state, Some(WayToValues::Theorem(_) | WayToValues::Periodic(..)))),
        }
    }

    /// Makes the values of `stretch` ready. Lower heaps may be forgotten.
    pub(crate) fn cover_stretch(&mut self, stretch: &Stretch, budget: &Budget) -> Result<()> {
        let Stretch { low, goal, .. } = stretch;
        // Where nothing can be forgotten the whole way is told at once, so that what is out of reach is refused at once.
        let high = if stretch.may_widen && !self.can_stream(goal) { goal } else { &stretch.high };
        self.recall(clamped(low));
        self.start(Some(goal), budget)?;
        if self.fact().is_some_and(|fact| fact.is_slow())
            && low <= &(goal >> 1)
            && *goal < big(budget.memory_left() / 32)
        {
            self.state = Some(self.fresh_table(budget));
            self.valid_below = Some(goal + 1u8);
        }
        if let Some(WayToValues::Stretches(stretches)) = &mut self.state {
            return stretches.extend(Some(high), usize::MAX, &mut budget.meter());
        }
        self.stream(clamped(low), high, clamped(goal), budget).map_err(|error| self.with_how_far(error))
    }

    /// Extends a `stretch` that may be widened, and was just covered, to all the heaps that are ready.
    pub(crate) fn widen(&self, stretch: &mut Stretch) {
        if self.is_proved() || !self.can_stream(&stretch.goal) {
            stretch.high = stretch.goal.clone();
        }
    }

    /// Whether the way to `goal` can be gone in stretches, each of which is forgotten afterwards.
    fn can_stream(&self, goal: &UBig) -> bool {
        *goal < big(FARTHEST) && self.moves.plain_takes().is_some_and(|amounts| amounts.bound().is_some())
    }

    /// Starts over if a table that was streamed may have let go of `heap`.
    pub(super) fn recall(&mut self, heap: u64) {
        if heap < self.forgotten_below {
            self.restart();
        }
    }

    /// Sets up the state, unless it still serves a heap of `largest`, or with `None` all heaps.
    pub(super) fn start(&mut self, largest: Option<&UBig>, budget: &Budget) -> Result<()> {
        let serves = self.valid_below.as_ref().is_none_or(|limit| largest.is_some_and(|largest| largest < limit));
        if self.state.is_some() && serves {
            return Ok(());
        }
        self.restart();
        let may_use_theorems = matches!(self.method, Method::Auto | Method::Pattern);
        let formula = |moves| {
            if may_use_theorems && self.scale == Scale::Grundy { Fact::closed_form(moves, budget) } else { Ok(None) }
        };
        let mut found = formula(&self.moves)?;
        let mut working = self.moves.clone();
        if let Some((constants, largest)) = self.moves.amounts.constants().filter(|_| found.is_none()).zip(largest) {
            let (mut kept, mut limit) = constants.within(&big(ALWAYS_KEPT).max(largest.clone()));
            // An endless range helps to prove Grundy values, but outcomes are found from ranges that end.
            if let Some(past) = limit.as_ref().filter(|_| kept.tail().is_some() && self.scale != Scale::Grundy) {
                (kept, limit) = constants.within(&(past - 1u8));
            }
            (working.amounts, self.valid_below) = (Amounts::of_constants(kept), limit);
            found = if self.valid_below.is_some() { formula(&working)? } else { None };
        }
        self.working = working;
        let finite =
            self.working.plain_takes().and_then(Amounts::constants).filter(|constants| constants.tail().is_none());
        self.state = Some(match (found, self.scale, finite) {
            (Some(formula), ..) => WayToValues::Theorem(formula),
            _ if self.method == Method::Search => WayToValues::Search(Box::new(Reachable::new(&self.working, budget))),
            (_, Scale::Outcome { misere }, Some(constants)) if may_use_theorems && LosingRuns::suit(&constants) => {
                WayToValues::Stretches(Stretches::new(&constants, misere, budget))
            }
            _ => self.fresh_table(budget),
        });
        Ok(())
    }

    fn fresh_tape(&self, budget: &Budget) -> Tape {
        Tape::new(&self.working, self.scale, budget)
    }

    pub(super) fn proof(&self) -> Option<Proof> {
        // Outcomes have no saltus, so that theorem says nothing of them.
        Proof::of(&self.working).filter(|proof| self.scale == Scale::Grundy || !matches!(proof, Proof::AllBut(_)))
    }

    fn fresh_table(&self, budget: &Budget) -> WayToValues {
        WayToValues::Table(PeriodHunt::new(self.fresh_tape(budget), self.proof()))
    }

    fn hunt(&mut self, budget: &Budget) -> &mut PeriodHunt {
        if !matches!(self.state, Some(WayToValues::Table(_))) {
            self.state = Some(self.fresh_table(budget));
        }
        let Some(WayToValues::Table(hunt)) = &mut self.state else { unreachable!("the state was just made a table") };
        hunt
    }

    /// Looks for a period in a table as far as `end`, and returns whether there is no table any more.
    pub(super) fn look_until(&mut self, end: u64, budget: &Budget) -> Result<bool> {
        let Some(WayToValues::Table(hunt)) = &mut self.state else { return Ok(true) };
        let proved = hunt.look_until(end, budget)?;
        self.keep(proved);
        Ok(proved.is_some())
    }

    /// Answers from the table's period, if one was `proved`.
    pub(super) fn keep(&mut self, proved: Option<Proved>) {
        if let Some((proved, proof)) = proved.zip(self.proof())
            && let Some(WayToValues::Table(hunt)) = self.state.take()
        {
            self.state = Some(WayToValues::Periodic(Periodic::new(hunt.tape, proved), proof, proved.cycle()));
        }
    }

    fn cover_in_the_cheapest_way(&mut self, heaps: &[UBig], largest: &UBig, budget: &Budget) -> Result<()> {
        if matches!(&self.state, Some(WayToValues::Table(hunt)) if big(hunt.tape.end().max(FIRST_LOOK)) > *largest && hunt.tape.end() > 0)
        {
            return self.tabulate(largest, budget);
        }
        if self.few_sizes_may_be_reached(largest)
            && self.search(heaps, (clamped(largest) / 32).clamp(1 << 10, 1 << 24), budget)?
        {
            return Ok(());
        }
        let (end, is_near) = (clamped(largest).saturating_add(1), *largest < big(FARTHEST));
        let budget = &budget.towards(is_near.then_some(end));
        // Beside a table of values, looks cost little.
        let is_bits = self.hunt(budget).tape.store().is_none();
        let looked = self.look_until(if is_bits { last_look(end) } else { end }.max(FIRST_LOOK), budget);
        let tabulated = looked.and_then(|is_proved| if is_proved { Ok(()) } else { self.tabulate(largest, budget) });
        match tabulated {
            // The formula may fail only at heaps that play cannot reach.
            Err(error) if error.kind() == ErrorKind::Rules && self.scale == Scale::Grundy => {
                if self.search(heaps, u64::MAX, budget)? { Ok(()) } else { Err(error) }
            }
            Err(error) if budget.can_retry_after(&error) && self.can_roll(budget) => {
                if Self::can_compute(largest, budget) && is_near {
                    self.roll(heaps, budget)
                } else {
                    self.roll_past_memory(heaps, budget)
                }
            }
            // A larger heap would have been allowed a longer search.
            Err(error) if budget.can_retry_after(&error) && self.few_sizes_may_be_reached(largest) && is_near => {
                self.state = None;
                if self.search(heaps, 1 << 24, budget)? { Ok(()) } else { Err(error) }
            }
            other => other,
        }
    }

    fn few_sizes_may_be_reached(&self, largest: &UBig) -> bool {
        let Some(amounts) = self.working.plain_takes().filter(|_| self.scale == Scale::Grundy) else { return false };
        let ends_soon = |(smallest, _): &(UBig, UBig)| *largest > big(1 << 22) && largest / smallest < big(1 << 12);
        match amounts.constants() {
            Some(constants) => constants.runs().first().is_some_and(ends_soon),
            None => !amounts.is_fixed() && *largest > big(ALWAYS_KEPT),
        }
    }

    /// Whether a search finds the values of `heaps`, opening at most `allowance` sizes for each.
    fn search(&mut self, heaps: &[UBig], allowance: u64, budget: &Budget) -> Result<bool> {
        let mut search = match self.state.take_if(|state| matches!(state, WayToValues::Search(_))) {
            Some(WayToValues::Search(search)) => search,
            _ => Box::new(Reachable::new(&self.working, budget)),
        };
        let meter = &mut budget.meter();
        match heaps.iter().try_for_each(|heap| search.value_within(heap, allowance, meter).map(drop)) {
            Ok(()) => self.state = Some(WayToValues::Search(search)),
            Err(error) if budget.can_retry_after(&error) => return Ok(false),
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    fn tabulate(&mut self, largest: &UBig, budget: &Budget) -> Result<()> {
        let (end, method) = (clamped(largest).saturating_add(1), self.method);
        let hunt = self.hunt(budget);
        if let Err(error) = hunt.tape.reserve_to(end) {
            let no_theorem = if method == Method::Auto && hunt.proof.is_none() {
                "lastone knows no theorem for these rules, and "
            } else {
                ""
            };
            let refusal =
                method.out_of_reach(format!("{no_theorem}a table to {} does not fit in memory", brief(largest)));
            return Err(if end < FARTHEST { error.reworded(refusal.message()) } else { refusal });
        }
        hunt.tape.extend(end, budget)
    }

    fn prove(&mut self, heaps: &[UBig], budget: &Budget) -> Result<()> {
        if self.hunt(budget).proof.is_none() {
            return Err(self.method.out_of_reach("lastone knows no theorem that proves a pattern for these rules"));
        }
        match self.look_until(u64::MAX, &budget.towards(None)) {
            Err(error) if budget.can_retry_after(&error) && self.can_roll(budget) => {
                self.roll_past_memory(heaps, budget)
            }
            looked => looked.map(drop),
        }
    }

    /// Whether a few windows fit in memory, once the table is gone.
    pub(super) fn can_roll(&self, budget: &Budget) -> bool {
        let held = if let Some(WayToValues::Table(hunt)) = &self.state {
            hunt.tape.store().map_or(hunt.tape.end() / 8, |store| store.end())
        } else {
            0
        };
        matches!(self.proof(), Some(Proof::Window(window)) if window < (budget.memory_left() + held) / 8)
    }

    /// Finds by Brent's method a period that is too long to be held in memory.
    pub(super) fn roll_past_memory(&mut self, heaps: &[UBig], budget: &Budget) -> Result<()> {
        self.state = None;
        let window = self.proof().map_or(1, |proof| proof.fewest_heaps() - 1);
        let proved = brent::period(window, || self.fresh_tape(budget), &budget.towards(None))?;
        self.keep_windows(window, Some(proved), heaps, budget)
    }

    /// Whether the quickest kernel could reach `heap` in the time that is left.
    fn can_compute(heap: &UBig, budget: &Budget) -> bool {
        let seconds = budget.time_left().map_or(f64::INFINITY, |time| time.as_secs_f64());
        *heap < big(FARTHEST) && clamped(heap) as f64 <= seconds * FASTEST_RATE
    }

    fn roll(&mut self, heaps: &[UBig], budget: &Budget) -> Result<()> {
        let largest = &heaps.iter().max().cloned().unwrap_or_default();
        let Some(amounts) = self.working.plain_takes() else {
            return Err(self.method.out_of_reach("it needs moves that only take from one heap"));
        };
        if !Self::can_compute(largest, budget) {
            let refusal =
                self.method.out_of_reach(format!("{} heaps cannot be computed one by one in time", brief(largest)));
            return Err(if *largest < big(FARTHEST) {
                Error::short_of(Shortage::Time, refusal.message())
            } else {
                refusal
            });
        }
        let window = amounts.bound().map_or(u64::MAX, |bound| clamped(&bound)).min(clamped(largest));
        self.keep_windows(window, None, heaps, budget)
    }

    fn keep_windows(&mut self, window: u64, proved: Option<Proved>, heaps: &[UBig], budget: &Budget) -> Result<()> {
        self.state = None;
        let mut windows = Box::new(Windows::new(&self.working, self.scale, window, proved, budget));
        windows.cover(heaps, budget)?;
        self.state = Some(WayToValues::Windows(windows));
        Ok(())
    }

    fn stream(&mut self, low: u64, high: &UBig, goal: u64, budget: &Budget) -> Result<()> {
        let Some(WayToValues::Table(hunt)) = &mut self.state else { return Ok(()) };
        let (end, budget) = (clamped(high).saturating_add(1), &budget.towards((goal < FARTHEST).then(|| goal + 1)));
        let last_look = if hunt.tape.window().is_some() { last_look(goal) } else { goal };
        match self.look_until(last_look.min(end.saturating_mul(2)).max(FIRST_LOOK), budget) {
            Ok(true) => return Ok(()),
            Err(error)
                if budget.can_retry_after(&error) && !Self::can_compute(high, budget) && self.can_roll(budget) =>
            {
                return self.roll_past_memory(&[], budget);
            }
            Err(error) if !budget.can_retry_after(&error) || low >= FARTHEST => return Err(error),
            Err(_) => self.hunt(budget).proof = None,
            Ok(false) => {}
        }
        let hunt = self.hunt(budget);
        if hunt.tape.window().is_none() || low >= FARTHEST {
            return self.tabulate(high, budget);
        }
        if end > last_look {
            hunt.proof = None;
        }
        self.forgotten_below = if hunt.proof.is_some() { 0 } else { low };
        let keep = self.forgotten_below;
        self.hunt(budget).tape.roll_to(end, keep, budget)
    }

    fn with_how_far(&self, error: Error) -> Error {
        match &self.state {
            Some(WayToValues::Table(hunt)) if error.is_undecided() && hunt.tape.end() > FIRST_LOOK * 2 => {
                let unproved = if self.method == Method::Table { "" } else { ", and no period is proved" };
                error.adding(format!("the values are known up to heap {}{unproved}", hunt.tape.end() - 1))
            }
            _ => error,
        }
    }
}

/// How far to look for a period on the way to `goal`, where a look costs a few times as much as the heaps that it covers.
///
/// On a long way the looks go on until they cost as much as the rest, so that no heap is refused below one that is answered.
fn last_look(goal: u64) -> u64 {
    match goal {
        ..0x4000_0000 => goal / 256,
        0x4000_0000..FARTHEST => goal / 4,
        _ => goal,
    }
}
