//! What `solve` is asked for, and what it answers.

use lastone_base::method::Method;
use lastone_base::natural::Natural;
use serde::Serialize;

use crate::explain::Status;
use crate::formulas::Observation;
use crate::game::{Convention, Game, Move, Player};

/// How to solve, and how much to say.
#[derive(Clone, Copy, Debug, Default)]
pub struct SolveOptions {
    pub(super) method: Method,
    pub(super) moves: Option<usize>,
    pub(super) replies: bool,
    pub(super) length: bool,
    pub(super) conjecture: bool,
}

impl SolveOptions {
    /// Uses this method and no other.
    #[must_use]
    pub fn with_method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// Counts the winning moves, and lists the first `limit`.
    #[must_use]
    pub fn with_moves(mut self, limit: usize) -> Self {
        self.moves = Some(limit);
        self
    }

    /// Finds the number of moves when the winner hurries and the loser stalls. That takes a search of all play.
    #[must_use]
    pub fn with_length(mut self) -> Self {
        self.length = true;
        self
    }

    /// Where nothing else answers in half the timeout, may answer from a pattern that is only observed.
    ///
    /// The `status` of the answer then says so.
    #[must_use]
    pub fn with_conjecture(mut self) -> Self {
        self.conjecture = true;
        self
    }

    /// For a lost position with few moves, finds the reply to each.
    #[must_use]
    pub fn with_replies(mut self) -> Self {
        self.replies = true;
        self
    }
}

/// Who wins a position, how, and why.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The rules of the first group of heaps.
    pub rules: Game,
    /// Whether the player who cannot move loses or wins.
    pub convention: Convention,
    /// Whether the answer is proved, or rests on a conjecture.
    pub status: Status,
    /// The conjecture, if it rests on one.
    #[serde(flatten)]
    pub observation: Option<Observation>,
    /// Who wins with best play.
    pub winner: Player,
    /// The Grundy value, where the position has one and the method found it.
    pub grundy: Option<Natural>,
    /// The number of moves when the winner hurries and the loser stalls, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<Natural>,
    /// A winning move: the smallest take from the first heap that has one, where moves only take from one heap.
    #[serde(rename = "move")]
    pub winning_move: Option<Move>,
    /// The method that was used, which is never [`Method::Auto`].
    pub method: Method,
    /// The reason, in a sentence or two.
    pub reason: String,
    /// The heaps, under their rules.
    pub groups: Vec<GroupOfHeaps>,
    /// The winning moves, if they were asked for.
    #[serde(flatten)]
    pub all_moves: Option<AllMoves>,
    /// The winning reply to each move, if they were asked for and the position is lost with few moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replies: Option<Vec<Reply>>,
}

/// Heaps that are played under the same rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GroupOfHeaps {
    /// Their rules.
    pub rules: Game,
    /// Their sizes.
    pub heaps: Vec<Natural>,
}

/// The winning moves of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AllMoves {
    /// The first of them, by heap and then by take.
    pub moves: Vec<Move>,
    /// How many there are. It is unknown only where that would need factoring, counting primes or the like.
    pub move_count: Option<Natural>,
}

/// A move from a lost position, and the answer to it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reply {
    /// The loser's move.
    #[serde(rename = "move")]
    pub attempt: Move,
    /// The winner's reply, with heaps numbered as after that move. There is none if the game is over.
    pub reply: Option<Move>,
}
