//! What the page asks of programs: the shelf, answers, and play by numbered moves.

use std::collections::BTreeMap;

use itertools::Itertools;
use lastone_core::{Budget, Error, ErrorKind, Integer, ShelfGame, Solver, State, StateAnswer, StateMove, Winner};
use serde::Serialize;
use serde_json::json;

use crate::question::Played;
use crate::refusal::{Refusal, Reply};
use crate::routes::LISTED_MOVES;

/// A sample of up to this many characters fits its fields.
const SHORT_SAMPLE: usize = 40;

/// The programs of the shelf, as JSON.
pub fn shelf() -> String {
    let entry = |game: &ShelfGame| {
        let ShelfGame { name, text, .. } = game;
        json!({"name": name, "title": game.title(), "description": game.description(), "text": text, "inputs": sample(game)})
    };
    json!({"shelf": lastone_core::shelf().iter().map(entry).collect_vec()}).to_string()
}

/// The fullest of the short samples, as the text after each name.
fn sample(game: &ShelfGame) -> BTreeMap<&'static str, &'static str> {
    let positions = game.samples().map(|(position, _)| position);
    let position =
        positions.min_by_key(|position| (position.len() > SHORT_SAMPLE, position.len().abs_diff(SHORT_SAMPLE)));
    // Between two signs stand a value and the next name.
    let pieces = position.unwrap_or_default().split(" = ").collect_vec();
    let named = pieces.iter().tuple_windows().enumerate().map(|(index, (before, after))| {
        let value =
            if index + 2 == pieces.len() { after } else { after.rsplit_once(", ").map_or(*after, |(value, _)| value) };
        (before.rsplit_once(", ").map_or(*before, |(_, name)| name), value)
    });
    named.collect()
}

/// A state after some moves.
pub(crate) struct Match {
    state: State,
    last: Option<String>,
    gains: Vec<Integer>,
}

#[derive(Serialize)]
pub(crate) struct Solved {
    #[serde(flatten)]
    answer: StateAnswer,
    words: Option<String>,
    line_words: Vec<String>,
    warnings: [String; 0],
}

#[derive(Serialize)]
pub(crate) struct Turn {
    /// Each name with its value, the `given`s first.
    state: Vec<(String, String)>,
    winner: Winner,
    #[serde(rename = "move")]
    best_move: Option<Numbered>,
    moves: Vec<Numbered>,
    last: Option<String>,
    gains: Option<Vec<Integer>>,
}

#[derive(Serialize)]
struct Numbered {
    number: usize,
    words: String,
}

impl Match {
    pub(crate) fn after(state: State, played: &[Played], budget: &Budget) -> Reply<Self> {
        let mut reached = Self { state, last: None, gains: Vec::new() };
        for step in played {
            let chosen = match *step {
                Played::Numbered(number @ 1..) => reached.state.move_at(number - 1, budget)?,
                _ => None,
            };
            let missing = Error::new(ErrorKind::Input, "one of the moves played is not a move of this program");
            let chosen = chosen.ok_or_else(|| Refusal::in_field("played")(missing))?;
            (reached.state, reached.last) = (chosen.after(), Some(chosen.to_string()));
            reached.gains.extend(chosen.gain);
        }
        Ok(reached)
    }

    pub(crate) fn solved(&self, budget: &Budget) -> Reply<Solved> {
        let answer = Solver::default().solve_state(&self.state, budget)?;
        let words = answer.best_move.as_ref().map(StateMove::to_string);
        let line_words = answer.line.iter().flatten().map(StateMove::to_string).collect();
        Ok(Solved { answer, words, line_words, warnings: [] })
    }

    pub(crate) fn turn(self, budget: &Budget) -> Reply<Turn> {
        let Self { state, last, gains } = self;
        let answer = Solver::default().solve_state(&state, budget)?;
        let numbered = |(index, chosen): (usize, &StateMove)| Numbered { number: index + 1, words: chosen.to_string() };
        let listed = state.moves(LISTED_MOVES, budget)?;
        let best_move = match &answer.best_move {
            Some(best) => Some(numbered((place_of(best, &state, budget)?, best))),
            None => None,
        };
        let values = answer.given.iter().chain(answer.state.iter());
        Ok(Turn {
            state: values.map(|(name, value)| (name.to_owned(), format!("{value:#}"))).collect(),
            winner: answer.judgement.winner,
            best_move,
            moves: listed.iter().enumerate().map(numbered).collect(),
            last,
            gains: state.game().has_gain().then_some(gains),
        })
    }
}

/// Where `best` comes among the moves, which may be past those that are listed.
fn place_of(best: &StateMove, state: &State, budget: &Budget) -> Reply<usize> {
    let found = state.index_of(best, budget)?;
    Ok(found.ok_or_else(|| Error::new(ErrorKind::Unsupported, "the best move has no number to be played by"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_falls_into_its_fields() {
        for game in lastone_core::shelf() {
            let inputs = game.text.parse::<lastone_core::Game>().unwrap().inputs();
            let (sample, needed) = (sample(game), inputs.iter().filter(|input| !input.has_start));
            assert!(needed.into_iter().all(|input| sample.contains_key(&*input.name)), "{}: {sample:?}", game.name);
            assert!(
                sample.values().all(|text| lastone_core::Value::parse(text, &Budget::default()).is_ok()),
                "{sample:?}"
            );
        }
    }
}
