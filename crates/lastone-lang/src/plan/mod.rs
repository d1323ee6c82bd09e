//! The one plan for a program, which `solve` runs and `code` prints.
//!
//! | Question | Method | File |
//! |---|---|---|
//! | What holds in every position, and does play end? | [`Plan::of`], [`Plan::never_repeats`] | `order`, `known` |
//! | Which table holds it, and how much of that is kept? | [`Plan::grid`] | `grid` |
//! | Is a bag a bit mask? | [`Plan::mask`] | `mask` |
//! | Does play reach few positions or most? | [`Plan::spread`] | `spread` |
//! | How large do numbers and tables grow? | [`Gauge`] | `gauge` |

mod gauge;
mod grid;
mod known;
mod mask;
mod moves;
mod order;
mod spread;
#[cfg(test)]
mod tests;

pub use gauge::{Gauge, entries_on, moves_of_a_position};
pub use grid::{Axis, Grid, top_of};
pub use known::{Known, implies};
pub use mask::Mask;
pub use moves::{clipped, new_number};
pub use spread::Spread;

use crate::program::{MoveRule, Program};

/// How to work out the positions of a program. Each part is found when it is asked for.
#[derive(Clone)]
pub struct Plan<'a> {
    program: &'a Program,
    /// The moves of the program, [`clipped`].
    rules: Vec<MoveRule>,
    /// What holds in every position that play reaches.
    pub known: Known,
}
