//! The one plan for a program, which `solve` runs and `code` prints.
//!
//! | Question | Method | File |
//! |---|---|---|
//! | What holds in every position, and does play end? | [`Plan::of`], [`Plan::never_repeats`] | `order`, `known` |
//! | Which table holds it, and how much of that is kept? | [`Plan::grid`] | `grid` |
//! | Which positions can be worked out side by side? | [`Plan::levels`] | `levels` |
//! | Is a bag a bit mask? | [`Plan::mask`] | `mask` |
//! | Does play reach few positions or most? | [`Plan::spread`] | `spread` |
//! | How large do numbers and tables grow? | [`Gauge`] | `gauge` |
//! | What bounds its numbers, and the length of a game? | [`Ranges`], [`Plan::longest_game`] | `ranges`, `depth` |

mod depth;
mod gauge;
mod grid;
mod known;
mod levels;
mod mask;
mod moves;
mod order;
mod ranges;
mod spread;
#[cfg(test)]
mod tests;

pub use gauge::{Gauge, entries_on, moves_of_a_position};
pub use grid::{Axis, Grid, top_of};
pub use known::{Known, implies};
pub use levels::Levels;
pub use mask::Mask;
pub use moves::{clipped, new_number, sets_to};
pub use ranges::{Extent, Ranges};
pub use spread::Spread;

use crate::program::{MoveRule, Program};

/// How to work out the positions of a program. Each part is found when it is asked for.
///
/// The program has no `signed` variable.
#[derive(Clone)]
pub struct Plan<'a> {
    program: &'a Program,
    /// The moves of the program, [`clipped`].
    rules: Vec<MoveRule>,
    /// What holds in every position that play reaches.
    pub known: Known,
}

/// The least step below 2^30 for which `holds`, which then holds for all larger ones too.
fn least_that(holds: &dyn Fn(u64) -> bool) -> Option<u64> {
    const BITS: u32 = 30;
    if !holds((1 << BITS) - 1) {
        return None;
    }
    let bits = (0..=BITS).find(|bits| holds((1 << bits) - 1))?;
    let mut least = (1 << bits) - 1;
    for bit in (0..bits.saturating_sub(1)).rev() {
        if holds(least - (1 << bit)) {
            least -= 1 << bit;
        }
    }
    Some(least)
}
