//! What kind of game some rules are, however they were written.

mod heaps;

use lastone_base::budget::Budget;
use lastone_base::error::Result;

use crate::program::Program;
use crate::rules::HeapGame;

/// The kind of a game, with the fast form that its kernels and theorems read.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Takes, a code or vectors. The heaps are the numbers of the state, in order.
    Heaps(HeapGame),
    /// Anything else, and any game that still waits for a `given`.
    General,
}

impl Shape {
    pub(crate) fn of_rules(game: &HeapGame) -> Self {
        if game.rules().givens.is_empty() { Self::Heaps(game.clone()) } else { Self::General }
    }

    pub(crate) fn of_program(program: &Program, budget: &Budget) -> Result<Self> {
        if !program.givens.is_empty() {
            return Ok(Self::General);
        }
        match program.as_heap_rules(&mut budget.meter()) {
            Ok(Some(rules)) => Ok(Self::Heaps(HeapGame::new(rules))),
            Ok(None) => Ok(Self::General),
            // What fails here is left to the search, which may never get to it.
            Err(error) if !error.is_undecided() && budget.check().is_ok() => Ok(Self::General),
            Err(error) => Err(error),
        }
    }

    pub fn heaps(&self) -> Option<&HeapGame> {
        match self {
            Self::Heaps(game) => Some(game),
            Self::General => None,
        }
    }
}
