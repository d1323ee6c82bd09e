//! What kind of game some rules are, however they were written.

mod coins;
mod heaps;

pub use coins::CoinProgram;
use lastone_base::budget::Budget;
use lastone_base::error::Result;

use crate::program::Program;
use crate::rules::HeapGame;

/// The kind of a game, with the fast form that its kernels and theorems read.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Takes, a code or vectors. The heaps are the numbers of the state, in order.
    Heaps(HeapGame),
    /// Takes from the ends of a row of coins, for their values. The row may be a `given` that has no value yet.
    Coins(Box<CoinProgram>),
    /// Anything else, and any game whose moves still wait for a `given`.
    General,
}

impl Shape {
    pub(crate) fn of_rules(game: &HeapGame) -> Self {
        if game.rules().givens.is_empty() { Self::Heaps(game.clone()) } else { Self::General }
    }

    pub(crate) fn of_program(program: &Program, budget: &Budget) -> Result<Self> {
        let meter = &mut budget.meter();
        let found = if program.has_gain() {
            CoinProgram::of(program, meter).map(|coins| coins.map(Box::new).map(Self::Coins))
        } else if program.givens.is_empty() {
            program.as_heap_rules(meter).map(|rules| rules.map(HeapGame::new).map(Self::Heaps))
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

    pub fn heaps(&self) -> Option<&HeapGame> {
        match self {
            Self::Heaps(game) => Some(game),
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
