//! One turn of a game on the page: the position, who wins it, and the moves to choose from.

use lastone_core::{Board, Budget, Error, ErrorKind, Integer, Move, Natural, Position, Solver, Taking, Touch, Winner};
use serde::Serialize;

use crate::question::{Question, Reached};
use crate::refusal::Reply;

/// So many legal moves are listed. Others can still be played.
const LISTED_MOVES: usize = 2000;
/// Each move is held against every piece, so a long row lists fewer: this many pieces in all, but at least that many moves.
const PIECES_OF_ALL_MOVES: usize = 400_000;
const FEWEST_LISTED: usize = 8;
/// Thousands of moves on a longer heap would take more memory than the solving did.
const LONGEST_HEAP_IN_BYTES: usize = 64;

#[derive(Serialize)]
pub(crate) struct Turn {
    #[serde(flatten)]
    view: View,
    board: Option<Board>,
    /// Unknown only if the game goes on and was not to be solved.
    winner: Option<Winner>,
    #[serde(rename = "move")]
    best_move: Option<Offered>,
    moves: Vec<Offered>,
    /// Whether there are more moves than those.
    is_cut: bool,
    /// Splits that are listed only with their parts in another order.
    mirrored: Vec<Offered>,
    last: Option<String>,
    last_move: Option<Offered>,
    /// Who made each move, and then who is to move: 0 for the player who started, and 1 for the other.
    movers: Vec<usize>,
    /// What those two play as.
    sides: Option<[String; 2]>,
    gains: Option<Vec<Integer>>,
    /// What a `score` adds to the lead of the player to move.
    final_score: Option<Integer>,
    ending: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum View {
    Heaps(Vec<Natural>),
    /// Each name with its value, the `given`s first.
    State(Vec<(String, String)>),
}

/// A move, with what the page sends back to play it: its changes to the heaps, or else its number or its full text.
#[derive(Serialize)]
struct Offered {
    #[serde(flatten)]
    taking: Option<Taking>,
    words: String,
    #[serde(flatten)]
    of_a_program: Option<Choice>,
}

#[derive(Serialize)]
struct Choice {
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    in_full: Option<String>,
    label: String,
    gain: Option<Integer>,
    again: bool,
    touches: Vec<Touch>,
}

impl Turn {
    pub(crate) fn of(question: &Question, budget: &Budget) -> Reply<Self> {
        let Reached { position, last, gains, movers, .. } = question.position(budget)?;
        let board = position.board(budget)?;
        let limit = moves_to_list(&position, board.as_ref());
        let listed = position.moves(limit + 1, budget)?;
        let offer = |chosen: &Move, index: Option<usize>| Offered::of(chosen, index, board.as_ref(), budget);
        let mut turn = Self {
            view: View::of(&position),
            board: None,
            winner: None,
            best_move: None,
            moves: Vec::new(),
            is_cut: listed.len() > limit,
            mirrored: Vec::new(),
            last: last.as_ref().map(Move::words),
            last_move: last.map(|last| Offered::of(&last, None, None, budget)).transpose()?,
            sides: position
                .sides()
                .map(|[own, other]| if movers.last() == Some(&0) { [own, other] } else { [other, own] }),
            movers,
            gains: position.has_gain().then_some(gains),
            final_score: position.final_score(budget)?,
            ending: position.ending_in_words(budget)?,
        };
        for (index, chosen) in listed.iter().take(limit).enumerate() {
            turn.moves.push(offer(chosen, Some(index))?);
        }
        if listed.is_empty() {
            turn.winner = position.ending(budget)?;
        } else {
            for chosen in position.mirrored_moves(budget)?.iter().take(limit) {
                turn.mirrored.push(offer(chosen, None)?);
            }
        }
        if !question.moves_only {
            let answer = Solver::default().solve(&position, budget)?;
            turn.winner = Some(answer.winner);
            if let Some(best) = answer.winning_move {
                let is_named_in_full = question.in_full && turn.is_cut && reads_back(&best, &position, budget);
                let has_a_number = best.taking.is_none() && !is_named_in_full;
                let index = has_a_number.then(|| place_of(&best, &position, budget)).transpose()?;
                turn.best_move = Some(offer(&best, index)?);
            }
        }
        Ok(Self { board, ..turn })
    }
}

fn moves_to_list(position: &Position, board: Option<&Board>) -> usize {
    if position.heaps().iter().any(|heap| heap.to_le_bytes().len() > LONGEST_HEAP_IN_BYTES) {
        return 1;
    }
    let pieces: usize = board.iter().flat_map(|board| &board.rows).map(|row| row.pieces.len()).sum();
    (PIECES_OF_ALL_MOVES / pieces.max(1)).clamp(FEWEST_LISTED, LISTED_MOVES)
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
    fn of(chosen: &Move, index: Option<usize>, board: Option<&Board>, budget: &Budget) -> Reply<Self> {
        budget.check()?;
        let touches = board.map_or(Ok(Vec::new()), |board| board.touches(chosen, budget))?;
        let of_a_program = chosen.taking.is_none().then(|| Choice {
            number: index.map(|index| index + 1),
            in_full: if index.is_none() { chosen.in_full() } else { None },
            label: chosen.label(),
            gain: chosen.gain.clone(),
            again: chosen.again,
            touches,
        });
        Ok(Self { taking: chosen.taking.clone(), words: chosen.words(), of_a_program })
    }
}

/// Whether `best` is found again from its full text.
fn reads_back(best: &Move, position: &Position, budget: &Budget) -> bool {
    let found = best.in_full().and_then(|text| position.move_described(&text, budget).ok());
    found.is_some_and(|found| found.in_full() == best.in_full())
}

/// Where `best` comes among the moves, which may be past those that are listed.
fn place_of(best: &Move, position: &Position, budget: &Budget) -> Reply<usize> {
    let found = position.index_of(best, budget)?;
    Ok(found.ok_or_else(|| Error::new(ErrorKind::Unsupported, "the best move has no number to be played by"))?)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn turn(rules: &str, heaps: &str, played: Value) -> Value {
        let question = json!({"rules": rules, "heaps": heaps, "played": played, "in_full": true});
        let question = Question::read(question.to_string().as_bytes()).unwrap();
        match Turn::of(&question, &Budget::default()) {
            Ok(turn) => json!(turn),
            Err(refusal) => json!(format!("{refusal:?}")),
        }
    }

    /// Where the places, or the stones, that each move touches start and end.
    fn touched(moves: &Value, what: &str) -> Value {
        let ends = |touch: &Value| json!([touch[what]["start"], touch[what]["end"]]);
        moves.as_array().unwrap().iter().map(|chosen| ends(&chosen["touches"][0])).collect()
    }

    #[test]
    fn equal_coins_are_told_apart_by_their_ends() {
        let rules =
            "given a[]; state i = 0, j = len(a); move i += 1 gain a[i] if i < j; move j -= 1 gain a[j-1] if i < j";
        let shown = turn(&format!("{rules}; show a[i:j]"), "5 5 5 5", json!([1]));
        assert_eq!(shown["board"]["rows"], json!([{"name": "a", "kind": "coins", "pieces": ["5", "5", "5"]}]));
        assert_eq!(touched(&shown["moves"], "places"), json!([[0, 1], [2, 3]]));
        assert_eq!(turn(rules, "5 7", json!([]))["board"], json!({"caption": "a = [5, 7], i = 0, j = 2", "rows": []}));
    }

    #[test]
    fn piles_signs_and_bags_know_what_a_move_touches() {
        let piles = turn("state a[]; move a[i] -= k for i in indices(a) for k in 1..2", "1 3", json!([]));
        assert_eq!(touched(&piles["moves"], "stones"), json!([[0, 1], [2, 3], [1, 3]]));
        let bag = turn("state a{}; move a -= [x] for x in a", "4 2 2 2 1", json!([]));
        assert_eq!(touched(&bag["moves"], "places"), json!([[0, 1], [2, 3], [4, 5]]));
        let signs = turn("heap n of \"-+\"; move n = [i, n - 2 - i] for i in 0..n-2; show n", "++++", json!([]));
        assert_eq!(touched(&signs["moves"], "places"), json!([[0, 2], [1, 3]]));
        assert_eq!(touched(&signs["mirrored"], "places"), json!([[2, 4]]));
        assert_eq!(signs["mirrored"][0]["in_full"], "n = [2, 0]");
    }

    #[test]
    fn a_move_past_the_list_is_typed_and_named_in_full() {
        let nim = "heap n; move n -= k for k in 1..n as \"take {k}\"";
        let start = turn(nim, "10^20 7", json!([]));
        assert_eq!((&start["is_cut"], &start["move"]["in_full"]), (&json!(true), &json!("n = 7 on heap 1")));
        for text in ["take 10^20-7 on heap 1", "99999999999999999993", "n = 7 on heap 1"] {
            assert_eq!(turn(nim, "10^20 7", json!([text]))["last_move"]["in_full"], "n = 7 on heap 1", "{text}");
        }
        for (text, cause) in
            [("take 3", "fits several moves"), ("take 10^21", "no move was found"), ("", "no move was found")]
        {
            assert!(turn(nim, "10^20 7", json!([text])).as_str().unwrap().contains(cause), "{text}");
        }
        assert_eq!(turn("1..3", "10^20", json!([]))["moves"].as_array().unwrap().len(), 3);
    }

    #[test]
    fn again_and_the_ending_are_told() {
        let rules = "state n; move n -= 1 gain 2 again; move n -= 2; score 5 if n == 1 || n == 0";
        let end = turn(rules, "3", json!([1, 2]));
        assert_eq!((&end["movers"], &end["final_score"]), (&json!([0, 0, 1]), &json!("-5")));
        assert_eq!(end["ending"], "score 5 if n==0");
        let chase = "state fox, hen; lose if fox == hen; move fox += 1 if player == 1; move hen -= 1 if player == 2";
        assert_eq!(turn(chase, "0 3", json!([1]))["sides"], json!(["fox", "hen"]));
    }
}
