//! The questions that the page asks. Their answers are the command line's JSON.

use std::io::{self, Write};

use lastone_core::{
    Answer, Budget, CodeOptions, ErrorKind, ExplainOptions, Game, Move, SolveOptions, Solver, TableOptions, Winner,
    named_games,
};
use lastone_plot::{Pairs, Plot, PlotOptions};
use serde::Serialize;
use serde_json::json;

use crate::lesson;
use crate::play::Turn;
use crate::question::{Question, Reached, required};
use crate::refusal::{Refusal, Reply};

const LAST_ROW: u64 = 10_000;
const LAST_OF_A_PAIR: u64 = 100;

/// Answers one kind of question, as JSON.
pub type Route = fn(&Question, &Budget) -> Result<String, Refusal>;

/// The route of that name, such as `solve`.
pub fn route(name: &str) -> Option<Route> {
    Some(match name {
        "read" => read,
        "solve" => solve,
        "play" => |question, budget| send(&Turn::of(question, budget)?, budget),
        "explain" => explain,
        "table" => table,
        "pairs" => pairs,
        "grid" => grid,
        "lesson" => |question, budget| send(&lesson::repetition(question, budget)?, budget),
        "steps" => |question, budget| send(&lesson::steps(question, budget)?, budget),
        "plot" => plot,
        "code" => code,
        "check" => |question, budget| send(&crate::check::answer(question, budget)?, budget),
        _ => return None,
    })
}

/// The list of that name, `games` or `shelf`, as JSON.
pub fn list(name: &str) -> Option<String> {
    match name {
        "games" => Some(json!({"games": named_games()}).to_string()),
        "shelf" => Some(crate::shelf::shelf()),
        _ => None,
    }
}

/// Huge numbers take long to write in decimal, so that too is held to a budget.
fn send(answer: &impl Serialize, budget: &Budget) -> Reply {
    struct Body(Vec<u8>, Budget);

    impl Write for Body {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if bytes.len() > 1000 {
                self.1.check().map_err(io::Error::other)?;
            }
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut body = Body(Vec::new(), budget.restarted());
    // Writing to memory fails only when the budget has run out.
    serde_json::to_writer(&mut body, answer).or_else(|_| body.1.check())?;
    Ok(String::from_utf8_lossy(&body.0).into_owned())
}

fn letter(loses: bool) -> char {
    if loses { 'L' } else { 'W' }
}

/// How the text was understood. Nothing is solved.
fn read(question: &Question, budget: &Budget) -> Reply {
    let game = question.game(budget)?;
    let read = json!({
        "rules": game,
        "convention": game.convention(),
        "named": game.named(),
        "heap_count": game.heap_count(),
        "is_program": game.is_program(),
        "has_gain": game.has_gain(),
        "inputs": game.inputs(),
        "shelved": game.is_program().then(|| crate::shelf::stated_by(&question.rules)).flatten(),
        "warnings": Game::warnings(&question.rules, budget),
    });
    send(&read, budget)
}

fn solve(question: &Question, budget: &Budget) -> Reply {
    #[derive(Serialize)]
    struct Solved {
        #[serde(flatten)]
        answer: Answer,
        words: Option<String>,
        line_words: Vec<String>,
        shown: Option<String>,
        /// An answer also lacks a move where that is harder to find than the winner.
        is_over: bool,
        warnings: Vec<String>,
    }
    let Reached { position, warnings, .. } = question.position(budget)?;
    let options = SolveOptions::default();
    let options = if question.conjecture { options.with_conjecture() } else { options };
    let answer = Solver::new(options).solve(&position, budget)?;
    let words = answer.winning_move.as_ref().map(Move::words);
    let line_words = answer.line.iter().flatten().map(Move::words).collect();
    // The answer stands even where `show` fails.
    let shown = position.shown(&budget.restarted()).ok().flatten().map(|shown| format!("{shown:#}"));
    let is_over = words.is_none() && matches!(position.ending(&budget.restarted()), Ok(Some(_)));
    send(&Solved { answer, words, line_words, shown, is_over, warnings }, budget)
}

fn explain(question: &Question, budget: &Budget) -> Reply {
    let options = question.to_if_given(budget)?.into_iter().fold(ExplainOptions::default(), ExplainOptions::with_to);
    send(&question.game(budget)?.explain(&options, budget)?, budget)
}

/// The rows from heap 0 on, or as many of them as the budget allows.
fn table(question: &Question, budget: &Budget) -> Reply {
    let (game, to) = (question.game(budget)?, question.to_within(LAST_ROW, budget)?);
    let mut table = game.table(&TableOptions::new(to), budget)?;
    let (mut outcomes, mut grundy, mut leads) = (String::new(), Vec::new(), Vec::new());
    loop {
        let rows = match table.next_rows(budget) {
            Err(error) if error.kind() == ErrorKind::Undecided && !outcomes.is_empty() => None,
            rows => rows?,
        };
        let Some(rows) = rows else { break };
        let outcome = |(index, loses)| if rows.ties.contains(&index) { 'T' } else { letter(loses) };
        outcomes.extend(rows.losing.into_iter().enumerate().map(outcome));
        grundy.extend(rows.grundy.into_iter().flatten());
        leads.extend(rows.leads.into_iter().flatten());
    }
    let mut rows = json!({"outcomes": outcomes, "grundy": table.has_grundy().then_some(grundy)});
    if table.has_leads() {
        rows["leads"] = json!(leads);
    }
    send(&rows, budget)
}

/// The table of a game whose start is two numbers.
fn grid(question: &Question, budget: &Budget) -> Reply {
    let (game, to) = (question.game(budget)?, question.to_within(LAST_OF_A_PAIR, budget)?);
    send(&game.grid(&TableOptions::new(to), budget)?, budget)
}

/// The outcomes of two heaps: a row for each size of the first.
fn pairs(question: &Question, budget: &Budget) -> Reply {
    let (game, to) = (question.game(budget)?, question.to_within(LAST_OF_A_PAIR, budget)?);
    let mut pairs = Pairs::new(&game)?;
    let mut outcome = |pair| {
        let winner = pairs.winner(pair, budget)?;
        Ok(if winner == Winner::Tie { 'T' } else { letter(winner == Winner::Second) })
    };
    let rows = (0..=to).map(|first| (0..=to).map(|second| outcome([first, second])).collect());
    send(&json!({"outcomes": rows.collect::<Reply<Vec<String>>>()?}), budget)
}

fn plot(question: &Question, budget: &Budget) -> Reply {
    let (game, options) = (question.game(budget)?, PlotOptions::new(question.to(budget)?));
    let options = question.width.into_iter().fold(options, PlotOptions::with_width);
    let options = question.explained.clone().into_iter().fold(options, PlotOptions::with_findings);
    let plot = Plot::new(&game, &if question.partial { options.or_fewer() } else { options }, budget)?;
    let svg = plot.svg().map_err(|error| Refusal::new(500, error.to_string()))?;
    send(&json!({"svg": svg, "caption": plot.caption(), "partial": plot.is_short()}), budget)
}

fn code(question: &Question, budget: &Budget) -> Reply {
    let options = CodeOptions::new(required("lang", &question.lang)?.parse().map_err(Refusal::in_field("lang"))?);
    let options =
        options.with_method_named(question.method.as_deref().unwrap_or("auto")).map_err(Refusal::in_field("method"))?;
    let options = if question.judge { options.with_judge() } else { options };
    let options = if question.conjecture { options.with_conjecture() } else { options };
    let options = match question.to_if_given(budget)? {
        Some(to) => options.with_to(to),
        None => options.with_any_reach(),
    };
    send(&question.game(budget)?.listing(&options, budget)?, budget)
}
