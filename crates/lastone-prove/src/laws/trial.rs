//! What a law has to pass: search on short lists, and the step of an induction on long ones and on the one asked about.

use fastrand::Rng;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;

use super::board::{Board, Columns, word};
use super::draw::{Climb, Reach, climb, lists, within_reach};
use super::law::{Law, Step, Valued, Worth, after, best_move, broken, step};
use super::oracle::Oracle;
use crate::formulas::{Checked, refusal};

/// Rules with a larger constant have cases that random lists would seldom meet.
pub(super) const LARGEST_CONSTANT: u64 = 32;
const FEWEST_SEARCHED: u64 = 60;
/// How many of the longer lists must have another value than the commonest.
const FEWEST_UNUSUAL: usize = 4;
const SHORTEST_REACH: usize = 5;
/// The move is checked by search on one list in so many.
const LISTS_PER_MOVE: u64 = 8;
const MOST_PROBES: usize = 400;
const PROBE_LENGTHS: [usize; 12] = [4, 6, 8, 10, 12, 14, 17, 21, 27, 36, 50, 70];
const PROBE_SPREADS: [i64; 11] = [1, 1, 2, 3, 5, 8, 20, 60, 300, 10_000, 1_000_000_000];
const STEPS_PER_PROBE: u64 = 1 << 19;

/// A board, and what search has found out about it.
pub(super) struct Trial<'a> {
    pub board: Board,
    pub oracle: &'a mut Oracle,
    pub budget: &'a Budget,
}

/// A law that has passed.
pub(super) struct Passed {
    pub law: Box<dyn Law>,
    pub board: Board,
    pub checked: Checked,
}

fn misfit() -> lastone_base::error::Error {
    refusal("no law fits the short lists")
}

impl Trial<'_> {
    /// Short lists with their true values, to fit a law to.
    pub(super) fn samples(&mut self, worth: Worth) -> Result<Vec<(Columns, i64)>> {
        let mut samples = Vec::new();
        climb(&self.board, super::view::View::PLAIN, Climb::BRIEF, self.budget, &mut |columns, meter| {
            let value = self.oracle.value(&self.board, worth, &columns, meter)?;
            samples.extend(value.map(|value| (columns, value)));
            Ok(())
        })?;
        if samples.is_empty() { Err(refusal("no short list could be searched")) } else { Ok(samples) }
    }

    /// Fails if the shortest lists refute the law.
    pub(super) fn glance(&mut self, law: &mut dyn Law) -> Result<()> {
        self.search(law, Climb::BRIEF, false).map(drop)
    }

    /// The whole trial.
    pub(super) fn hold(&mut self, mut law: Box<dyn Law>) -> Result<Passed> {
        let (reach, values) = self.search(&mut *law, Climb::FULL, true)?;
        self.require_reach(reach, &values)?;
        let (tested, longest) = self.probe(&mut *law)?;
        let cases = format!(
            "searched on lists of up to {} entries, and held against the moves of lists of up to {longest}",
            reach.longest
        );
        let cases = if longest > reach.longest { cases } else { format!("lists of up to {} entries", reach.longest) };
        Ok(Passed { law, board: self.board.clone(), checked: Checked { fitted: values.len() as u64, tested, cases } })
    }

    /// Compares the law with search. Returns how far that got, and the length and the value of each list.
    fn search(&mut self, law: &mut dyn Law, how_far: Climb, with_moves: bool) -> Result<(Reach, Vec<(usize, i64)>)> {
        let Self { board, oracle, budget } = self;
        let mut values = Vec::new();
        let reach = climb(board, law.view(), how_far, budget, &mut |columns, meter| {
            let Some(value) = oracle.value(board, law.worth(), &columns, meter)? else { return Ok(()) };
            let at = Valued::by(law, board, columns, meter)?;
            if at.value != value {
                return Err(misfit());
            }
            values.push((at.columns[0].len(), value));
            let is_due = with_moves && (values.len() as u64).is_multiple_of(LISTS_PER_MOVE);
            if is_due { require_a_best_move(law, board, oracle, &at, meter) } else { Ok(()) }
        })?;
        Ok((reach, values))
    }

    /// The search must have got past every constant of the rules, and have met more than one result.
    fn require_reach(&self, reach: Reach, values: &[(usize, i64)]) -> Result<()> {
        let Board { horizon, longest, ranges, .. } = &self.board;
        let is_exhausted = reach.largest >= ranges[0].1;
        let counted = if self.board.has_a_counter() { horizon.len.max(horizon.number) } else { horizon.len };
        // Where the entries are small, only a long list gets to a large sum.
        let largest = reach.largest * if is_exhausted { reach.longest as i64 } else { 1 };
        if reach.longest < (counted as usize + 2).max(SHORTEST_REACH).min(*longest) {
            return Err(refusal("the rules may change at lengths too large to check"));
        } else if largest <= horizon.number as i64 + 1 {
            return Err(refusal("the rules may change at numbers too large to check"));
        }
        let longer: Vec<i64> = values.iter().filter(|(len, _)| 2 * len >= reach.longest).map(|it| it.1).collect();
        let commonest = itertools::Itertools::counts(longer.iter()).into_values().max().unwrap_or(0);
        if (values.len() as u64) < FEWEST_SEARCHED || longer.len() - commonest < FEWEST_UNUSUAL {
            return Err(refusal("nearly all longer lists have the same result, so they test no law"));
        }
        Ok(())
    }

    /// Tries long lists and large entries. Returns on how many the law was right, and the longest.
    fn probe(&mut self, law: &mut dyn Law) -> Result<(u64, usize)> {
        let all = self.budget.clone().with_effort(efforts::PROBES_OF_A_LAW);
        let mut random = Rng::with_seed(0);
        let (mut tested, mut longest) = (0, 0);
        for _ in (0..MOST_PROBES).take_while(|_| all.check().is_ok()) {
            let len = PROBE_LENGTHS[random.u8(..PROBE_LENGTHS.len() as u8) as usize] - random.u8(..2) as usize;
            let len = len.min(self.board.longest);
            let spread = PROBE_SPREADS[random.u8(..PROBE_SPREADS.len() as u8) as usize];
            let allowance = all.clone().with_effort(STEPS_PER_PROBE);
            let meter = &mut allowance.meter();
            let drawn = lists(&self.board, law.view(), len, spread, &mut random, meter);
            let Some(columns) = within_reach(drawn, self.budget)?.flatten() else { continue };
            let probed = self.probe_at(law, columns, meter);
            if within_reach(probed, self.budget)? == Some(true) {
                tested += 1;
                longest = longest.max(len);
            }
        }
        self.budget.check().map(|()| (tested, longest))
    }

    /// Fails if the law is wrong here, and returns whether that could be told.
    fn probe_at(&mut self, law: &mut dyn Law, columns: Columns, meter: &mut Meter) -> Result<bool> {
        let board = &self.board;
        let at = Valued::by(law, board, columns, meter)?;
        match step(law, board, &at, meter)? {
            Step::Fails => return Err(broken()),
            Step::Follows => {}
            Step::Open => {
                let value = self.oracle.value(board, law.worth(), &at.columns, meter)?;
                return if value.is_some_and(|value| value != at.value) { Err(broken()) } else { Ok(value.is_some()) };
            }
        }
        // Lost positions are rare, and a move that the short lists never had may show only from one of them.
        if law.worth() != Worth::Lead
            && let Some(play) = best_move(law, board, &at, meter)?
            && let Some(columns) = board.columns(&after(&at.scope, &play), meter)?
        {
            let lost = Valued::by(law, board, columns, meter)?;
            if step(law, board, &lost, meter)? == Step::Fails {
                return Err(broken());
            }
        }
        Ok(true)
    }
}

/// Fails if the law names a move, and search shows that it is not among the best.
fn require_a_best_move(
    law: &mut dyn Law,
    board: &Board,
    oracle: &mut Oracle,
    at: &Valued,
    meter: &mut Meter,
) -> Result<()> {
    let Some(play) = best_move(law, board, at, meter)? else { return Ok(()) };
    let left = oracle.of_state(&board.program, law.worth(), &after(&at.scope, &play), meter)?;
    let wanted = if law.worth() == Worth::Lead { word(&play.gain)? - at.value } else { 0 };
    if left == wanted { Ok(()) } else { Err(misfit()) }
}

/// Fails if the moves of the very position refute the law, as far as a brief look goes.
pub(super) fn require_a_step(law: &mut dyn Law, board: &Board, at: &Valued, budget: &Budget) -> Result<()> {
    let allowance = budget.clone().with_effort(efforts::STEP_OF_A_LAW);
    match within_reach(step(law, board, at, &mut allowance.meter()), budget)? {
        Some(Step::Fails) => Err(refusal("a law fits short lists, but not the moves of this one")),
        _ => Ok(()),
    }
}
