//! What a check reports, and its words.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::excerpt;
use lastone_base::natural::Natural;
use lastone_base::phrase::{counted, listed};
use lastone_lang::expr::{Datum, Name, Role, Sort};
use lastone_lang::position::{Move, Winner};
use lastone_lang::problem::Values;
use lastone_lang::ruleset::Convention;
use lastone_lang::value::{Bindings, Value};
use serde::Serialize;

use super::space::lists_of;
use super::{Quantity, Response, Test};
use crate::game::Game;
use crate::solve::{Answer, Reply, SolveOptions, Solver};

const MOVES_TOLD: usize = 8;

/// Whether a formula or a program answers a game rightly.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The game.
    pub rules: Game,
    /// Whether the player who cannot move loses or wins.
    pub convention: Convention,
    /// The result in a word.
    pub verdict: CheckVerdict,
    /// The result in full.
    pub sentence: String,
    /// The tests that it passed.
    pub checked: Coverage,
    /// The smallest start found at which it is wrong.
    pub counterexample: Option<Counterexample>,
}

/// The result of a [`Check`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CheckVerdict {
    /// It holds for every start.
    Proved,
    /// It passed every test.
    Agrees,
    /// There is a counterexample.
    Wrong,
    /// No start could be decided.
    Undecided,
}

/// How far some tests went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many there were.
    pub positions: Natural,
    /// The range of each input, in words.
    pub range: String,
    /// How many more were left out, since they were undecided or the game itself failed there.
    pub skipped: Natural,
}

/// A start with a wrong answer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The value of each input.
    pub position: Bindings,
    /// The judge's input for it, if a program was tested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// The right answer.
    pub expected: String,
    /// The wrong one, or what happened in its place.
    pub got: String,
    /// Who wins there and how, in words.
    pub truth: String,
    /// The text of each of the game's [inputs](Game::inputs), with the heaps of one-line rules as `heaps`.
    #[serde(skip)]
    pub texts: Vec<(String, String)>,
}

/// The least and the greatest of each input's lengths and entries.
#[derive(Default)]
pub(super) struct Extremes(Vec<(String, IBig, IBig)>);

impl Extremes {
    pub fn add(&mut self, values: &Values) {
        for (name, value) in &values.0 {
            let lists = lists_of(name, value);
            if name.is_list() {
                let len = if name.sort == Sort::Lists { lists.len() } else { lists[0].len() };
                self.note(format!("len({})", name.text), &len.into());
            }
            for end in lists.into_iter().flatten().minmax().into_option().into_iter().flat_map(<[_; 2]>::from) {
                self.note(name.text.to_string(), end);
            }
        }
    }

    fn note(&mut self, label: String, number: &IBig) {
        match self.0.iter_mut().find(|(own, ..)| *own == label) {
            Some((_, least, _)) if number < least => least.clone_from(number),
            Some((.., greatest)) if number > greatest => greatest.clone_from(number),
            Some(_) => {}
            None => self.0.push((label, number.clone(), number.clone())),
        }
    }

    pub fn in_words(&self) -> String {
        let short = |number: &IBig| Value::of(&Datum::Number(number.clone())).abridged();
        let range = |(label, least, greatest): &(String, IBig, IBig)| {
            format!("{label} from {} to {}", short(least), short(greatest)).replace('`', "")
        };
        listed(self.0.iter().map(range), "and")
    }
}

impl Coverage {
    /// `200 positions, with n from 1 to 1000`.
    pub fn in_words(&self) -> String {
        let positions = counted(self.positions.to_u64().unwrap_or(u64::MAX), "position");
        if self.range.is_empty() { positions } else { format!("{positions}, with {}", self.range) }
    }
}

impl Counterexample {
    pub(super) fn new(game: &Game, test: Test, response: &Response, budget: &Budget) -> Self {
        let answer = Solver::new(SolveOptions::default().with_replies()).solve(&test.start, budget);
        let (Response::Said(got) | Response::Failed(got) | Response::TimedOut(got)) = response;
        Self {
            truth: answer.map_or_else(|_| who_wins(test.verdict.into()) + ".", |answer| truth(&answer)),
            texts: texts(game, &test),
            position: test.position,
            input: test.input,
            expected: test.expected,
            got: got.trim().to_owned(),
        }
    }

    pub(super) fn sentence(&self, quantity: Quantity, response: &Response) -> String {
        let place = if self.position.is_empty() { "the start".to_owned() } else { self.position.to_string() };
        let quoted = |text: &str| if text.is_empty() { "nothing".to_owned() } else { format!("`{}`", excerpt(text)) };
        let fault = match (response, quantity, self.got == "true") {
            (Response::Failed(cause) | Response::TimedOut(cause), ..) => format!("it {cause}"),
            (_, Quantity::Wins, true) => "it says that the first player wins".to_owned(),
            (_, Quantity::Wins, false) => "it says that the first player does not win".to_owned(),
            (_, Quantity::Loses, true) => "it says that the first player loses".to_owned(),
            (_, Quantity::Loses, false) => "it says that the first player does not lose".to_owned(),
            _ => format!("it gives {}, and the answer is {}", quoted(&self.got), quoted(&self.expected)),
        };
        format!("Wrong at {place}: {fault}.")
    }
}

fn texts(game: &Game, test: &Test) -> Vec<(String, String)> {
    let is_a_heap = |name: &Name| !game.is_program() && matches!(name.role, Role::State(_));
    let heaps = test.values.0.iter().filter(|(name, _)| is_a_heap(name));
    let is_a_field = |text: &str| !heaps.clone().any(|(name, _)| *name.text == *text);
    let fields = test.position.texts().filter(|(name, _)| is_a_field(name));
    let mut texts: Vec<(String, String)> = fields.map(|(name, text)| (name.to_owned(), text)).collect();
    if !game.is_program() {
        texts.push(("heaps".to_owned(), test.start.heaps().iter().join(" ")));
    }
    texts
}

fn who_wins(winner: Winner) -> String {
    match winner {
        Winner::First => "The first player wins",
        Winner::Second => "The second player wins",
        Winner::Tie => "It is a tie",
    }
    .to_owned()
}

fn truth(answer: &Answer) -> String {
    let margin = answer.lead.as_ref().filter(|lead| !lead.0.is_zero());
    let by = margin.map(|lead| format!(" by {}", lead.to_string().trim_start_matches('-'))).unwrap_or_default();
    let result = who_wins(answer.winner) + &by;
    let told = |Reply { attempt, reply }: &Reply| match reply {
        Some(reply) => format!("After \"{}\" comes \"{}\".", attempt.words(), reply.words()),
        None => format!("\"{}\" loses at once.", attempt.words()),
    };
    match (answer.line.as_deref(), &answer.winning_move, answer.replies.as_deref()) {
        (Some(line @ [_, ..]), ..) => {
            let more = if line.len() > MOVES_TOLD || answer.line_is_cut { "; and so on" } else { "" };
            format!("{result}. Best play: {}{more}.", line.iter().take(MOVES_TOLD).map(Move::words).join("; "))
        }
        (_, Some(best), _) => format!("{result}: {}.", best.words()),
        (_, _, Some(replies @ [_, ..])) => format!("{result}. {}", replies.iter().map(told).join(" ")),
        _ => format!("{result}. {}", answer.reason),
    }
}
