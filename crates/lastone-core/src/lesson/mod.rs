//! The textbook methods on a small position, step by step.

mod calls;
mod cells;
mod code;
mod graph;
mod outline;
mod starts;
#[cfg(test)]
mod tests;
mod window;
mod words;

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::position::Position;
use serde::Serialize;
pub use window::Repetition;

use self::starts::Starts;

/// Recursion, memo and table on one small start. A list of amounts also has a window and a pattern.
///
/// ```
/// use lastone_core::{Budget, Commas, Game, Lesson};
///
/// let budget = Budget::default();
/// let coins = "coins-in-a-line-iii".parse::<Game>()?.start("3 2 2", Commas::Auto, &budget)?;
/// let lesson = Lesson::of(&coins, None, &budget)?;
/// assert_eq!(lesson.walks[2].cells.last().unwrap().worth, "3");
/// # Ok::<(), lastone_core::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Lesson {
    /// The starts that are small enough to follow, in words.
    pub starts: Vec<String>,
    /// The index of the one that is worked out.
    pub start: usize,
    /// Says so, if the position that was asked for is too large to be among them.
    pub note: Option<&'static str>,
    /// What the letter or number of a position means.
    pub key: &'static str,
    /// The methods, from the plainest on.
    pub walks: Vec<Walk>,
}

/// One method. It has `calls` or `cells`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Walk {
    /// `recursion`, `memo`, `table`, `window` or `repeat`.
    pub method: &'static str,
    /// How it works.
    pub idea: String,
    /// What it took.
    pub cost: String,
    /// The lines of its code in Python. It is an outline where lastone cannot write the method for this game.
    pub code: Vec<String>,
    /// What it does, in order.
    pub steps: Vec<WalkStep>,
    /// The calls, in the order in which they start.
    pub calls: Vec<Call>,
    /// The cells, in the order in which they are filled.
    pub cells: Vec<Cell>,
    /// The heading of each row of cells. A lone row has none.
    pub rows: Vec<String>,
    /// The heading of each column.
    pub columns: Vec<String>,
    /// What the headings are, such as `i` down and `j` across.
    pub axes: String,
}

/// One step of a [`Walk`].
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct WalkStep {
    /// What happens.
    pub words: String,
    /// Its position in the words of the game's `show`.
    pub shown: Option<String>,
    /// The index of the call or cell that it works on.
    pub at: Option<usize>,
    /// The cells that it reads.
    pub reads: Vec<usize>,
    /// The first and the last cell that are held after it.
    pub known: [usize; 2],
    /// The first and the last cell of each window.
    pub windows: Vec<[usize; 2]>,
    /// The indices of the lines of code that do it.
    pub lines: Vec<usize>,
}

/// A call of the recursion.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// The numbers of its position.
    pub label: String,
    /// What it returns: `W`, `L`, `T` or a number.
    pub worth: String,
    /// The index of the call that makes it.
    pub caller: Option<usize>,
    /// The step at which it starts.
    pub asked: usize,
    /// The step at which it returns, unless the steps stop before that.
    pub answered: Option<usize>,
    /// Whether the memo has its answer.
    pub is_recalled: bool,
}

/// A cell of the table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cell {
    /// The index of its row.
    pub row: usize,
    /// The index of its column.
    pub column: usize,
    /// What it holds: `W`, `L`, `T` or a number.
    pub worth: String,
}

impl Lesson {
    /// The lesson on `position` or a smaller one like it. `start` picks another among the [`starts`](Self::starts).
    ///
    /// It is unsupported where play can go in circles, or even the smallest start has too many positions.
    pub fn of(position: &Position, start: Option<usize>, budget: &Budget) -> Result<Self> {
        let starts = Starts::of(position, budget)?;
        let repetition = starts.repetition(budget)?;
        let usual = || starts.usual(repetition.as_ref().map(Repetition::width));
        let start = start.filter(|start| *start < starts.small.len()).unwrap_or_else(usual);
        let graph = starts.graph(start, budget)?;
        let mut walks = vec![calls::walk(&graph, false), calls::walk(&graph, true), cells::walk(&graph)];
        if let Some(repetition) = repetition.filter(|repetition| repetition.describes(&graph)) {
            walks.extend([repetition.window(&walks[2]), repetition.pattern()]);
        }
        for walk in &mut walks {
            code::add(walk, &starts.game, &graph, budget)?;
        }
        let is_cut = starts.own.is_none() && !starts.is_one_number;
        Ok(Self {
            starts: starts.small.into_iter().map(|small| small.words).collect(),
            start,
            note: is_cut.then_some("Your position has too many steps to follow, so this is a smaller one like it."),
            key: graph.worth.key(),
            walks,
        })
    }
}
