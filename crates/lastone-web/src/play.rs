//! One turn of a game on the page: the position, who wins it, and the moves to choose from.

use lastone_core::{Budget, Error, ErrorKind, Integer, Move, Natural, Position, Solver, Taking, Winner};
use serde::Serialize;

use crate::question::Reached;
use crate::refusal::Reply;

/// So many legal moves are listed. Others can still be played.
const LISTED_MOVES: usize = 2000;

#[derive(Serialize)]
pub(crate) struct Turn {
    #[serde(flatten)]
    view: View,
    winner: Winner,
    #[serde(rename = "move")]
    best_move: Option<Offered>,
    moves: Vec<Offered>,
    last: Option<String>,
    gains: Option<Vec<Integer>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum View {
    Heaps(Vec<Natural>),
    /// Each name with its value, the `given`s first.
    State(Vec<(String, String)>),
}

/// A move, with what the page sends back to play it: its changes to the heaps, or else its number.
#[derive(Serialize)]
struct Offered {
    #[serde(flatten)]
    taking: Option<Taking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    words: String,
}

impl Turn {
    pub(crate) fn of(Reached { position, last, gains, .. }: Reached, budget: &Budget) -> Reply<Self> {
        let answer = Solver::default().solve(&position, budget)?;
        // Thousands of moves on numbers of a million digits would take more memory than the solving did.
        let has_long_numbers = position.heaps().iter().any(|heap| heap.to_u64().is_none());
        let listed = position.moves(if has_long_numbers { 1 } else { LISTED_MOVES }, budget)?;
        if position.lone_row().is_some_and(|(it, _)| it.program().moves_again() || !it.program().scores.is_empty()) {
            let error = Error::new(ErrorKind::Unsupported, "the page does not play a game with `again` or `score`");
            return Err(error.with_help("play it with `lastone play`").into());
        }
        let mut moves = Vec::new();
        for (index, chosen) in listed.into_iter().enumerate() {
            budget.check()?;
            moves.push(Offered::of(chosen, |_| Ok(index))?);
        }
        let best_move = answer.winning_move.map(|best| Offered::of(best, |best| place_of(best, &position, budget)));
        Ok(Self {
            view: View::of(&position),
            winner: answer.winner,
            best_move: best_move.transpose()?,
            moves,
            last,
            gains: position.has_gain().then_some(gains),
        })
    }
}

impl View {
    fn of(position: &Position) -> Self {
        if !position.has_state() {
            return Self::Heaps(position.heaps());
        }
        let (givens, values) = (position.givens(), position.values());
        let named = givens.iter().chain(values.iter());
        Self::State(named.map(|(name, value)| (name.to_owned(), format!("{value:#}"))).collect())
    }
}

impl Offered {
    fn of(chosen: Move, index: impl FnOnce(&Move) -> Reply<usize>) -> Reply<Self> {
        let number = if chosen.taking.is_none() { Some(index(&chosen)? + 1) } else { None };
        Ok(Self { number, words: chosen.words(), taking: chosen.taking })
    }
}

/// Where `best` comes among the moves, which may be past those that are listed.
fn place_of(best: &Move, position: &Position, budget: &Budget) -> Reply<usize> {
    let found = position.index_of(best, budget)?;
    Ok(found.ok_or_else(|| Error::new(ErrorKind::Unsupported, "the best move has no number to be played by"))?)
}
