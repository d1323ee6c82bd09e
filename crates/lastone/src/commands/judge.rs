//! `lastone solve --judge`

use std::io::{IsTerminal, Read, Write};
use std::path::Path;

use lastone_core::{Error, ErrorKind, Position, Solver, limits};

use super::solve::Setting;
use crate::context::Context;
use crate::failure::{Failure, Outcome, note};
use crate::{files, text};

/// Prints the `output` of `start`, or else of each position on standard input.
pub fn run(setting: &Setting, start: Option<Position>, mut solver: Solver, context: &Context) -> Outcome {
    let input = if start.is_none() { standard_input()? } else { String::new() };
    let (mut out, mut has_warned, mut unwritten) = (text::stdout(), false, None);
    let mut answer = |start: Position, case: u64| {
        let budget = context.budget();
        let printed = solver.output(&setting.around(start)?, case, &budget)?;
        if let Some(observation) = printed.observation.as_ref().filter(|_| !has_warned && !context.json) {
            note(format_args!("case {case} is observed, not proved, and later ones may be. {}", observation.sentence));
            has_warned = true;
        }
        let line = if context.json { text::json(&printed, &budget)? } else { printed.text };
        writeln!(out, "{line}").map_err(|error| {
            unwritten = Some(error);
            Error::new(ErrorKind::File, "cannot write the output")
        })
    };
    let answered = match start {
        Some(start) => answer(start, 1),
        None => setting.game.read_input(&input, &context.budget(), &mut answer),
    };
    unwritten.map_or_else(|| out.flush(), Err)?;
    Ok(answered?)
}

fn standard_input() -> Outcome<String> {
    if std::io::stdin().is_terminal() {
        note("reading the judge's input; end it with Ctrl-D");
    }
    let (path, mut bytes) = (Path::new("-"), Vec::new());
    let read = files::open(path)?.take(limits::LINE_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| files::failed("read", path, &error))? > limits::LINE_BYTES {
        let cause = format!("the input is longer than the limit of {} bytes", limits::LINE_BYTES);
        return Err(Error::new(ErrorKind::Limit, cause).into());
    }
    String::from_utf8(bytes).map_err(|_| Failure::input("the input is not UTF-8 text; save it as that"))
}
