//! Brent's method on the window of a subtraction game: the period in memory that does not grow with it.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_kernels::store::Store;

use super::find::RollingHash;
use super::{Cycle, Proved};
use crate::values::tape::Tape;

const CHUNK: u64 = 1 << 16;

/// The least cycle of the tapes that `fresh` makes, each of whose values follows from the `window` before it.
pub fn period(window: u64, fresh: impl Fn() -> Tape, budget: &Budget) -> Result<Proved> {
    let (length, repeats_by) = length(window, fresh(), budget)?;
    let (mut behind, mut ahead, mut start) = (fresh(), fresh(), 0);
    for from in (0..repeats_by).step_by(CHUNK as usize) {
        let to = repeats_by.min(from + CHUNK);
        behind.roll_to(to, from, budget)?;
        ahead.roll_to(to + length, from + length, budget)?;
        start = (from..to).rfind(|&heap| behind.get(heap) != ahead.get(heap + length)).map_or(start, |heap| heap + 1);
    }
    Ok(Proved(Cycle { start, length, saltus: 0 }))
}

/// The least period, and a heap from which on it holds.
fn length(window: u64, mut tape: Tape, budget: &Budget) -> Result<(u64, u64)> {
    let meter = &mut budget.meter();
    let mut anchor = 0;
    loop {
        tape.roll_to(anchor + window, anchor, budget)?;
        let mut saved = Store::new(budget);
        (anchor..anchor + window).try_for_each(|heap| saved.push(tape.get(heap)))?;
        let mut current = RollingHash::of((0..window).map(|place| saved.get(place)), meter)?;
        let (wanted, next_anchor) = (current.hash, 2 * anchor + window.max(CHUNK));
        for from in (anchor..next_anchor).step_by(CHUNK as usize) {
            let to = next_anchor.min(from + CHUNK);
            tape.roll_to(to + window, from, budget)?;
            for heap in from..to {
                current.slide(tape.get(heap), tape.get(heap + window));
                if current.hash == wanted && (0..window).all(|place| saved.get(place) == tape.get(heap + 1 + place)) {
                    return Ok((heap + 1 - anchor, anchor));
                }
            }
        }
        anchor = next_anchor;
    }
}
