//! The order of the tests: the smallest starts, then ever larger random ones with the edges of the limits.

use std::collections::VecDeque;

use fastrand::Rng;
use foldhash::HashSet;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_lang::expr::Datum;
use lastone_lang::problem::Values;
use lastone_lang::program::Verdict;

use super::Test;
use super::examiner::{Examined, Examiner};
use super::random::{MOST_ENTRIES, Random, Style};
use super::smallest::Smallest;
use super::space::{Bulk, size};

/// Bulks rise in so many steps, by equal factors, to the largest.
const TOP_RUNG: u8 = 12;
/// The tests in one climb to the top.
const CLIMB: usize = 24;
/// How many starts may be drawn for each test, since `require` refuses some.
const DRAWS_A_TEST: usize = 100;
/// Starts of more entries are too many to repeat by chance.
const LONGEST_REMEMBERED: usize = 64;
/// After so many undecided starts, only random ones are tried.
const MOST_UNDECIDED: usize = 3;

/// The rung of the lengths, and that of the numbers.
type Rungs = [u8; 2];

const EDGES: [(Rungs, Style); 5] = [
    ([0, TOP_RUNG], Style::Highest),
    ([TOP_RUNG, TOP_RUNG], Style::Highest),
    ([TOP_RUNG, TOP_RUNG], Style::Even),
    ([TOP_RUNG, TOP_RUNG], Style::Lowest),
    ([TOP_RUNG, 0], Style::Even),
];

pub(super) struct Series {
    count: usize,
    /// How many of the first tests are the smallest starts.
    small_count: usize,
    largest: Bulk,
    rng: Rng,
    smallest: Smallest,
    seen: HashSet<Vec<Datum>>,
    /// What is left of the current climb.
    climb: VecDeque<(Rungs, Style)>,
    /// Where a start was undecided. Nothing is drawn that is as large in both ways.
    too_hard: Vec<Rungs>,
    likely_loss: Option<Values>,
    draws: usize,
    /// How many of the `unanswered` starts were too large, and not faults of the game.
    undecided: usize,
    /// How many starts were won, and how many not.
    outcomes: [usize; 2],
    pub unanswered: usize,
    pub first_error: Option<Error>,
}

impl Series {
    pub fn new(count: usize, small_count: usize, largest: Bulk, seed: u64) -> Self {
        Self {
            count,
            small_count,
            largest: Bulk { length: largest.length.min(MOST_ENTRIES), ..largest },
            rng: Rng::with_seed(seed),
            smallest: Smallest::new(),
            seen: HashSet::default(),
            climb: VecDeque::new(),
            too_hard: Vec::new(),
            likely_loss: None,
            draws: 0,
            undecided: 0,
            outcomes: [0; 2],
            unanswered: 0,
            first_error: None,
        }
    }

    pub fn given(&self) -> usize {
        self.outcomes.iter().sum()
    }

    /// Whether every start has been a test.
    pub fn is_complete(&self, examiner: &Examiner) -> bool {
        self.smallest.has_given_all() && self.unanswered == 0 && examiner.space.is_exact()
    }

    /// The next test, unless there are enough or `budget` has run out. One start gets so many `steps`.
    pub fn next(&mut self, examiner: &mut Examiner, steps: u64, budget: &Budget) -> Result<Option<Test>> {
        match self.search(examiner, steps, budget) {
            Err(error) if error.is_undecided() => {
                self.first_error.get_or_insert(error);
                Ok(None)
            }
            found => found,
        }
    }

    fn search(&mut self, examiner: &mut Examiner, steps: u64, budget: &Budget) -> Result<Option<Test>> {
        let most_draws = self.count.saturating_mul(DRAWS_A_TEST);
        while self.given() < self.count && self.draws < most_draws && !self.smallest.has_given_all() {
            budget.report("tests", self.given() as u64, Some(self.count as u64))?;
            let allowance = budget.clone().with_effort(steps);
            let test = if let Some(values) = self.likely_loss.take() {
                self.examine(values, examiner, &allowance)?
            } else if self.wants_a_small_start() {
                self.small_test(examiner, &allowance)?
            } else {
                self.random_test(examiner, &allowance)?
            };
            if let Some(test) = test {
                self.outcomes[usize::from(test.verdict != Verdict::Win)] += 1;
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    /// Small starts come first, and later wherever random ones are refused or repeat themselves.
    fn wants_a_small_start(&self) -> bool {
        let is_their_turn = match self.given() < self.small_count {
            true => self.draws < self.small_count * DRAWS_A_TEST / 2,
            false => self.draws > self.given() * DRAWS_A_TEST / 2,
        };
        is_their_turn && !self.smallest.has_ended() && self.undecided < MOST_UNDECIDED
    }

    fn small_test(&mut self, examiner: &mut Examiner, budget: &Budget) -> Result<Option<Test>> {
        self.draws += 1;
        let Some(values) = self.smallest.next(&examiner.space, &mut budget.meter())? else { return Ok(None) };
        self.examine(values, examiner, budget)
    }

    fn random_test(&mut self, examiner: &mut Examiner, budget: &Budget) -> Result<Option<Test>> {
        let (wanted, mut style) = self.next_step(examiner.space.has_lists());
        let rungs = self.within_reach(wanted);
        let bulk = self.bulk_at(rungs);
        // A long start is dear to draw, and so is drawn less often.
        for attempt in 0..(DRAWS_A_TEST / bulk.length.isqrt()).max(4) {
            self.draws += 1;
            if attempt >= 2 {
                style = Style::Mixed;
            }
            let undecided_before = self.undecided;
            let drawn = examiner.space.draw(&mut Random::new(&mut self.rng, bulk, style), &mut budget.meter());
            let test = match drawn {
                Ok(Some(values)) => self.examine(values, examiner, budget)?,
                Err(error) if !error.is_undecided() => return Err(error),
                _ => None,
            };
            if let Some(test) = &test
                && test.verdict == Verdict::Win
                && self.outcomes[0] >= self.outcomes[1]
            {
                self.likely_loss = examiner.after_the_best_move(test, budget)?;
            }
            if test.is_some() {
                return Ok(test);
            } else if self.undecided > undecided_before || budget.check().is_err() {
                self.too_hard.push(rungs);
                break;
            }
        }
        Ok(None)
    }

    fn examine(&mut self, values: Values, examiner: &mut Examiner, budget: &Budget) -> Result<Option<Test>> {
        let key = || values.0.iter().map(|(_, value)| value.clone()).collect();
        if size(&values).0 <= LONGEST_REMEMBERED && !self.seen.insert(key()) {
            return Ok(None);
        }
        match examiner.examine(values, budget)? {
            Examined::Answered(test) => return Ok(Some(*test)),
            Examined::NoStart => {}
            Examined::Unanswered(error) => {
                self.unanswered += 1;
                self.undecided += usize::from(error.kind() != ErrorKind::Rules);
                self.first_error.get_or_insert(error);
            }
        }
        Ok(None)
    }

    fn next_step(&mut self, has_lists: bool) -> (Rungs, Style) {
        if self.climb.is_empty() {
            self.plan_a_climb();
        }
        let ([length, bits], style) = self.climb.pop_front().expect("a climb has steps");
        (if has_lists { [length, bits] } else { [0, length.max(bits)] }, style)
    }

    /// The first climb ends at the edges. Later ones stop lower, where tests are cheap and mistakes are many.
    fn plan_a_climb(&mut self) {
        let is_first = self.given() <= self.small_count;
        let top = usize::from(if is_first { TOP_RUNG } else { self.rng.u8(TOP_RUNG / 2..=TOP_RUNG) });
        // Each step may be followed by a likely loss.
        let room = ((self.count - self.given()) / 2).saturating_sub(if is_first { EDGES.len() } else { 0 });
        let steps = room.clamp(1, CLIMB);
        for step in 1..=steps {
            let rung = (step * top).div_ceil(steps) as u8;
            let other = self.rng.u8(1..=TOP_RUNG);
            let rungs = if self.rng.bool() { [rung, other] } else { [other.min(rung), rung] };
            self.climb.push_back((rungs, Style::Mixed));
        }
        if is_first {
            self.climb.extend(EDGES);
        }
    }

    fn within_reach(&mut self, mut rungs: Rungs) -> Rungs {
        let first = self.rng.usize(..2);
        for way in [first, 1 - first] {
            let is_too_hard =
                |rungs: Rungs| self.too_hard.iter().any(|hard| rungs[0] >= hard[0] && rungs[1] >= hard[1]);
            while rungs[way] > 0 && is_too_hard(rungs) {
                rungs[way] -= 1;
            }
        }
        rungs
    }

    fn bulk_at(&self, [length, bits]: Rungs) -> Bulk {
        let part =
            |largest: usize, rung: u8| (largest as f64).powf(f64::from(rung) / f64::from(TOP_RUNG)).ceil() as usize;
        Bulk { length: part(self.largest.length, length), bits: part(self.largest.bits, bits) }
    }
}
