//! A law as data, from which code is written.

use lastone_lang::expr::{Clause, Expr, Name};
use lastone_lang::program::Program;

use super::law::Worth;
use crate::pattern::Cycle;

#[derive(Clone, Debug)]
pub enum Recipe {
    /// An expression in the inputs, or in the one list of the state, that is true where the player to move loses.
    Losing(Expr),
    /// The same for the lead.
    Lead(Expr),
    /// The player to move loses where the xor of `value` over `each` place is 0.
    Xor {
        each: Clause,
        value: Expr,
    },
    /// The same where `losing` holds of the counts. Each is a name, and the test that `each` item is counted by.
    Counts {
        each: Clause,
        counts: Vec<(Name, Expr)>,
        losing: Expr,
    },
    /// Each entry of the list is a heap of this game.
    Heaps(Box<Program>),
    /// The xor over the runs between the `cut`s. Each table has one `cycle` of values, by the length of the run.
    Runs {
        list: Name,
        cut: i64,
        cycle: Cycle,
        tables: Vec<(Run, Vec<i64>)>,
    },
    /// The players take the items of `pool` in turn, by falling sum of the two `gains`, which speak of `item`.
    Picks {
        pool: Name,
        item: Name,
        gains: [Expr; 2],
    },
    /// `step` speaks of the result so far as variable 0, and of the entries of an item as the next variables.
    Fold {
        lists: Vec<Name>,
        order: Order,
        first: i64,
        step: Expr,
        worth: Worth,
    },
    Key(Box<KeyedPlay>),
}

/// One game, in which both players take the items by falling key, and the earlier of two with equal keys.
#[derive(Clone, Debug)]
pub struct KeyedPlay {
    /// The rules, in which one more variable stands for the number of items that are left. They do not read `pool`.
    pub program: Program,
    /// The variable that the items are taken out of, unless they are marked in some list.
    pub pool: Option<usize>,
    pub items: KeyedItems,
}

#[derive(Clone, Debug)]
pub enum KeyedItems {
    /// The numbers of the pool.
    Values { is_largest_first: bool },
    /// The places from 0 to `last`. A key is the sum of each list's entry there, times its weight.
    Places { last: Expr, weights: Vec<(Name, i64)> },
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
