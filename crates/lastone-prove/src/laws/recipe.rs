//! A law as data, from which code is written.

use lastone_lang::expr::{Expr, Name};
use lastone_lang::program::Program;

use super::law::Worth;
use crate::pattern::Cycle;

#[derive(Clone, Debug)]
pub enum Recipe {
    /// An expression in the inputs, or in the one list of the state, that is true where the player to move loses.
    Losing(Expr),
    /// The same for the lead.
    Lead(Expr),
    /// Each entry of the list is a heap of this game.
    Heaps(Box<Program>),
    /// The xor over the runs between the `cut`s. Each table has one `cycle` of values, by the length of the run.
    Runs { list: Name, cut: i64, cycle: Cycle, tables: Vec<(Run, Vec<i64>)> },
    /// The players take the items of `pool` in turn, by falling sum of the two `gains`, which speak of `item`.
    Picks { pool: Name, item: Name, gains: [Expr; 2] },
    /// `step` speaks of the result so far as variable 0, and of the entries of an item as the next variables.
    Fold { lists: Vec<Name>, order: Order, first: i64, step: Expr, worth: Worth },
}

/// Equal entries, and the cut on each side of them, unless the list ends there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub entry: i64,
    pub left: Option<i64>,
    pub right: Option<i64>,
}

/// The order in which a pass meets the items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub is_sorted: bool,
    pub is_backwards: bool,
}
