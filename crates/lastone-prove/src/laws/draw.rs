//! Draws lists that keep to a board: narrow ones have ties, and wide ones have gaps.

use fastrand::Rng;
use lastone_base::advice::Shortage;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_lang::expr::Sort;

use super::board::{Board, Columns};
use super::view::View;

/// How far the entries of a rung of the ladder reach past the least.
const SPREADS: [i64; 12] = [1, 2, 3, 4, 6, 9, 14, 22, 40, 100, 1000, 1_000_000];
const LONGEST_SEARCHED: usize = 12;
/// Entries that only shorter lists reached say little about lists.
const TELLING_LENGTH: usize = 3;

/// How much of the ladder to climb.
#[derive(Clone, Copy)]
pub(super) struct Climb {
    pub longest: usize,
    pub lists_per_rung: usize,
    pub steps_per_length: u64,
}

impl Climb {
    /// Enough to refute most laws, and to fit one.
    pub(super) const BRIEF: Self = Self { longest: 6, lists_per_rung: 4, steps_per_length: 1 << 19 };
    pub(super) const FULL: Self = Self { longest: LONGEST_SEARCHED, lists_per_rung: 12, steps_per_length: 1 << 22 };
}

/// How far a climb got.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub longest: usize,
    pub largest: i64,
}

/// `None` where the work was too much, while there is `budget` left for other work.
pub(super) fn within_reach<T>(result: Result<T>, budget: &Budget) -> Result<Option<T>> {
    let is_too_much = |error: &Error| {
        error.kind() == ErrorKind::Limit || matches!(error.shortage(), Some(Shortage::Time | Shortage::Memory))
    };
    match result {
        Err(error) if is_too_much(&error) => budget.check().map(|()| None),
        result => result.map(Some),
    }
}

/// `None` where a law fails in any way, while there is `budget` left for the next.
pub(crate) fn unless_refuted<T>(result: Result<T>, budget: &Budget) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        Err(_) => budget.check().map(|()| None),
        Ok(value) => Ok(Some(value)),
    }
}

/// Visits lists of each length, with ever larger entries for as long as that is cheap.
pub(super) fn climb(
    board: &Board,
    view: View,
    climb: Climb,
    budget: &Budget,
    visit: &mut dyn FnMut(Columns, &mut Meter) -> Result<()>,
) -> Result<Reach> {
    let mut reach = Reach::default();
    let widest = board.ranges.iter().map(|(low, high)| high - low).max().unwrap_or(0);
    for len in 1..=climb.longest.min(board.longest) {
        // Short lists have to get past the constants of the rules.
        let allowance = budget.clone().with_effort(climb.steps_per_length * if len == TELLING_LENGTH { 4 } else { 1 });
        let meter = &mut allowance.meter();
        let mut random = Rng::with_seed(len as u64);
        let mut spreads = SPREADS.to_vec();
        spreads.truncate(spreads.partition_point(|&spread| spread < widest) + 1);
        let count = climb.lists_per_rung * (4 / spreads.len()).max(1);
        for spread in spreads {
            let mut has_any = false;
            let rung = (0..count).try_for_each(|_| {
                let Some(columns) = lists(board, view, len, spread, &mut random, meter)? else { return Ok(()) };
                has_any = true;
                visit(columns, meter)
            });
            if within_reach(rung, budget)?.is_none() {
                break;
            } else if has_any {
                reach.longest = len;
                if len >= TELLING_LENGTH.min(board.longest) {
                    let (low, high) = board.ranges[0];
                    reach.largest = reach.largest.max(high.min(low.max(0) + spread));
                }
            }
        }
        if len > reach.longest + 2 && reach.longest > 0 {
            break;
        }
    }
    Ok(reach)
}

/// Lists of `len` parts that the board allows, if a few tries give some.
pub(super) fn lists(
    board: &Board,
    view: View,
    len: usize,
    spread: i64,
    random: &mut Rng,
    meter: &mut Meter,
) -> Result<Option<Columns>> {
    const TRIES: usize = 6;
    for attempt in 0..TRIES {
        let mut columns: Columns = Vec::new();
        for (list, &range) in board.lists.iter().zip(&board.ranges) {
            let mut column = view.list(entries(range, len, spread, random));
            // A `require` often asks for a sorted list, or one without repeats.
            if list.sort == Sort::Bag || attempt >= TRIES - 2 {
                column.sort_unstable();
            }
            if attempt == TRIES - 1 {
                column.iter_mut().zip(0..).for_each(|(entry, rise)| *entry += rise);
            }
            columns.push(column);
        }
        let is_allowed = board.start(&columns, meter).and_then(|start| board.allows(&columns, &start, meter));
        if super::board::is_met(is_allowed)? {
            return Ok(Some(columns));
        }
    }
    Ok(None)
}

/// Numbers in one of several styles, since repeats and long runs are rare by chance.
fn entries((low, high): (i64, i64), len: usize, spread: i64, random: &mut Rng) -> Vec<i64> {
    let low = low.max(high.min(0) - spread);
    let high = high.min(low.max(0) + spread).max(low);
    let few = [random.i64(low..=high), random.i64(low..=high)];
    let style = random.u8(0..7);
    let mut entry = || match (style, random.u8(0..4)) {
        (0, _) => few[usize::from(random.bool())],
        (1, 1..) => low,
        (2, 1..) => high,
        (3, 2..) => random.i64(low..=high.min(low + 2)),
        _ => random.i64(low..=high),
    };
    (0..len).map(|_| entry()).collect()
}
