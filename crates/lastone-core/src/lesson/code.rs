//! The code beside a method. It is what `Game::code` writes, without the opening comment.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::method::Method;
use lastone_codegen::{CodeOptions, Language};

use super::Walk;
use crate::game::Game;

/// The line by which Python remembers the results of a function.
const MEMO: &str = "@cache";

pub(super) fn add(walk: &mut Walk, game: &Game, budget: &Budget) -> Result<()> {
    let python = CodeOptions::new(Language::Python);
    let options = match walk.method {
        "recursion" | "memo" => python.with_memo(),
        "table" => python.with_method(Method::Table),
        "window" => python.with_method(Method::Rolling),
        _ => python.with_method(Method::Pattern),
    };
    // The steps stand without it, where this method cannot be written for every start.
    let Ok(code) = game.code(&options, budget) else { return budget.check() };
    let is_a_preamble = |line: &&str| ["#", "import ", "from ", "sys."].iter().any(|start| line.starts_with(start));
    walk.code = code.lines().skip_while(|line| line.is_empty() || is_a_preamble(line)).map(str::to_owned).collect();
    match walk.method {
        "recursion" => {
            // A memo that is handed from call to call cannot be left out so simply.
            let memo = walk.code.iter().position(|line| line.trim() == MEMO);
            walk.code = memo.map_or(Vec::new(), |memo| [&walk.code[..memo], &walk.code[memo + 1..]].concat());
            mark_calls(walk, memo);
        }
        "memo" => mark_calls(walk, walk.code.iter().position(|line| line.trim() == MEMO).map(|memo| memo + 1)),
        "table" | "window" => mark_cells(walk),
        _ => {}
    }
    Ok(())
}

/// The lines that are indented under the one at `head`.
fn block(code: &[String], head: usize) -> Vec<usize> {
    let indent = |line: usize| code[line].len() - code[line].trim_start().len();
    (head + 1..code.len()).take_while(|line| indent(*line) > indent(head)).collect()
}

/// A call starts at the line `head`, is answered by the lines under that, and is recalled by the line above.
fn mark_calls(walk: &mut Walk, head: Option<usize>) {
    let Some(head) = head else { return };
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
