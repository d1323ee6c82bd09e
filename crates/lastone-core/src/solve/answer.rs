//! What `solve` is asked for, and what it answers.

use lastone_base::method::Method;
use lastone_base::natural::Natural;
use lastone_lang::position::{Move, Winner};
use lastone_lang::ruleset::Convention;
use lastone_lang::value::{Bindings, Integer};
use lastone_prove::fact::Status;
use lastone_prove::formulas::Observation;
use serde::Serialize;

use crate::game::Game;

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
    /// The game, or the first game of a sum.
    pub rules: Game,
    /// Whether the player who cannot move loses or wins.
    pub convention: Convention,
    /// The `given`s of that game, if the position [has a state](crate::Position::has_state).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Bindings>,
    /// Its variables, if the position has a state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Bindings>,
    /// Whether the answer is proved, or rests on a conjecture.
    pub status: Status,
    /// The conjecture, if it rests on one.
    #[serde(flatten)]
    pub observation: Option<Observation>,
    /// Who wins with best play.
    pub winner: Winner,
    /// With `gain`, the first player's score less the second's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead: Option<Integer>,
    /// The Grundy value, where the position is of heaps that have one and the method found it.
    pub grundy: Option<Natural>,
    /// The number of moves when the winner hurries and the loser stalls, if that was asked for and nobody ties.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<Natural>,
    /// The first move that wins, holds the tie or keeps the lead. Of plain takes it is the smallest from the first heap
    /// that has one. Where a program's length is asked for, or its play may go in circles, it is one of the quickest.
    #[serde(rename = "move")]
    pub winning_move: Option<Move>,
    /// With `gain`, best play by both in turn. A very long one is cut short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<Move>>,
    /// Whether that line stops before the game does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub line_is_cut: bool,
    /// The method that was used, which is never [`Method::Auto`].
    pub method: Method,
    /// The reason, in a sentence or two.
    pub reason: String,
    /// The heaps under their rules, unless the position has a state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupOfHeaps>,
    /// The best moves, if they were asked for.
    #[serde(flatten)]
    pub all_moves: Option<AllMoves>,
    /// The winning reply to each move, if they were asked for and the position is lost with few moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replies: Option<Vec<Reply>>,
}

/// What a position is worth to the player to move, without the move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// Who wins with best play.
    pub winner: Winner,
    /// With `gain`, the first player's score less the second's.
    pub lead: Option<Integer>,
    /// The Grundy value, as in an [`Answer`].
    pub grundy: Option<Natural>,
    /// The conjecture, if it rests on one.
    pub observation: Option<Observation>,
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

/// The moves that win, hold the tie or keep the lead.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AllMoves {
    /// The first of them, in the order of [`Position::moves`](crate::Position::moves).
    pub moves: Vec<Move>,
    /// How many there are. It is unknown where that would need factoring, counting primes or a longer search.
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
