//! What kind of game some rules are, however they were written.

mod coins;
mod heaps;

pub use coins::CoinProgram;
pub use heaps::Layout;
use lastone_base::budget::Budget;
use lastone_base::error::Result;

use crate::program::Program;
use crate::rules::HeapGame;

/// The kind of a game, with the fast form that its kernels and theorems read.
#[derive(Clone, Debug)]
pub enum Shape {
    /// What one-line rules can say, and where a program's state holds their heaps and their turn.
    Heaps(HeapGame, Layout),
    /// Takes from the ends of a row of coins, for their values. The row may be a `given` that has no value yet.
    Coins(Box<CoinProgram>),
    /// Anything else, and any game whose moves still wait for a `given`.
    General,
}

impl Shape {
    pub(crate) fn of_rules(game: &HeapGame) -> Self {
        if game.rules().givens.is_empty() { Self::Heaps(game.clone(), Layout::default()) } else { Self::General }
    }

    pub(crate) fn of_program(program: &Program, budget: &Budget) -> Result<Self> {
        let meter = &mut budget.meter();
        let found = if !program.is_plain() {
            Ok(None)
        } else if program.has_gain() {
            CoinProgram::of(program, meter).map(|coins| coins.map(Box::new).map(Self::Coins))
        } else if program.givens.is_empty() {
            program
                .as_heap_rules(meter)
                .map(|found| found.map(|(rules, layout)| Self::Heaps(HeapGame::new(rules), layout)))
        } else {
            Ok(None)
        };
        match found {
            Ok(shape) => Ok(shape.unwrap_or(Self::General)),
            // What fails here is left to the search, which may never get to it.
            Err(error) if !error.is_undecided() && budget.check().is_ok() => Ok(Self::General),
            Err(error) => Err(error),
        }
    }

    /// As [`heaps`](Self::heaps), if a position of `program` gives all those heaps.
    pub fn open_heaps(&self, program: Option<&Program>) -> Option<&HeapGame> {
        let Self::Heaps(_, layout) = self else { return None };
        self.heaps().filter(|_| program.is_none_or(|program| layout.has_open_heaps(program)))
    }

    /// The one-line rules that also start as the game does. One that is told the last move has only a [`Layout`].
    pub fn heaps(&self) -> Option<&HeapGame> {
        match self {
            Self::Heaps(game, layout) => layout.starts_from_heaps().then_some(game),
            _ => None,
        }
    }

    pub fn coins(&self) -> Option<&CoinProgram> {
        match self {
            Self::Coins(program) => Some(program),
            _ => None,
        }
    }
}
