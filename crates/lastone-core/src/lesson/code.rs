//! The code beside a method. It is what `Game::code` writes, without the opening comment, or else an outline.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::method::Method;
use lastone_codegen::{CodeOptions, Language};

use super::graph::Graph;
use super::{Walk, outline};
use crate::game::Game;

/// The line by which Python remembers the results of a function.
pub(super) const MEMO: &str = "@cache";

pub(super) fn add(walk: &mut Walk, game: &Game, graph: &Graph, budget: &Budget) -> Result<()> {
    let python = CodeOptions::new(Language::Python);
    let place_of_memo = |code: &[String]| code.iter().position(|line| line.trim() == MEMO);
    match walk.method {
        "recursion" | "memo" => {
            // A memo that is handed from call to call would hide the recursion.
            let own = written(game, &python.with_memo(), budget)?.filter(|code| place_of_memo(code).is_some());
            walk.code = own.unwrap_or_else(|| outline::memo(graph));
            let memo = place_of_memo(&walk.code).expect("both have that line");
            if walk.method == "recursion" {
                walk.code.remove(memo);
            }
            mark_calls(walk, memo + usize::from(walk.method == "memo"));
        }
        "table" => {
            let own = written(game, &python.with_method(Method::Table), budget)?;
            walk.code = own.unwrap_or_else(|| outline::table(graph));
            mark_cells(walk);
        }
        "window" => {
            walk.code = written(game, &python.with_method(Method::Rolling), budget)?.unwrap_or_default();
            mark_cells(walk);
        }
        _ => walk.code = written(game, &python.with_method(Method::Pattern), budget)?.unwrap_or_default(),
    }
    Ok(())
}

/// The game's own code, if that method can be written for every start.
fn written(game: &Game, options: &CodeOptions, budget: &Budget) -> Result<Option<Vec<String>>> {
    let Ok(code) = game.code(options, budget) else { return budget.check().map(|()| None) };
    let is_a_preamble = |line: &&str| ["#", "import ", "from ", "sys."].iter().any(|start| line.starts_with(start));
    Ok(Some(code.lines().skip_while(|line| line.is_empty() || is_a_preamble(line)).map(str::to_owned).collect()))
}

/// The lines that are indented under the one at `head`.
fn block(code: &[String], head: usize) -> Vec<usize> {
    let indent = |line: usize| code[line].len() - code[line].trim_start().len();
    (head + 1..code.len()).take_while(|line| indent(*line) > indent(head)).collect()
}

/// A call starts at the line `head`, is answered by the lines under that, and is recalled by the line above.
fn mark_calls(walk: &mut Walk, head: usize) {
    let body = block(&walk.code, head);
    for call in &walk.calls {
        walk.steps[call.asked].lines = vec![head];
        if let Some(answered) = call.answered {
            walk.steps[answered].lines = if call.is_recalled { vec![head - 1] } else { body.clone() };
        }
    }
}

/// A cell is filled by the innermost loop around the last assignment to an entry.
fn mark_cells(walk: &mut Walk) {
    let code = &walk.code;
    let Some(filling) = code.iter().rposition(|line| line.contains("] = ")) else { return };
    let is_its_loop =
        |head: &usize| code[*head].trim_start().starts_with("for ") && block(code, *head).contains(&filling);
    let lines = (0..filling).rfind(is_its_loop).map(|head| block(code, head)).unwrap_or_default();
    for step in walk.steps.iter_mut().filter(|step| !step.reads.is_empty()) {
        step.lines = lines.clone();
    }
}
