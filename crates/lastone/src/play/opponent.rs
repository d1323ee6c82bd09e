//! The computer's chance: whether it thinks about a move, and which it makes when no move wins.

use std::time::Duration;

use fastrand::Rng;
use lastone_core::{Budget, ErrorKind, Move, Position, Result};

/// A random move is one of the first this many.
const CHOICES: usize = 2000;
/// Where moves are so rare or so large that listing them takes longer than this, the first one will do.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Opponent {
    strength: u8,
    chance: Rng,
}

impl Opponent {
    pub fn new(strength: u8, seed: u64) -> Self {
        Self { strength, chance: Rng::with_seed(seed) }
    }

    pub(super) fn thinks(&mut self) -> bool {
        self.chance.u8(0..100) < self.strength
    }

    /// Any legal move. `first` is the first of them.
    pub(super) fn any_move(&mut self, position: &Position, first: Move, budget: &Budget) -> Result<Move> {
        match position.moves(CHOICES, &budget.clone().with_timeout(PATIENCE)) {
            // A `u32` is drawn the same way on every machine.
            Ok(mut moves) => Ok(moves.swap_remove(self.chance.u32(..moves.len() as u32) as usize)),
            Err(error) if error.kind() == ErrorKind::Undecided => Ok(first),
            Err(error) => Err(error),
        }
    }
}
