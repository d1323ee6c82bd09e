//! Writes the call of the function, and the `output` that its result gives.

use itertools::Itertools;
use lastone_base::error::{Error, Result};
use lastone_lang::expr::build::replaced;
use lastone_lang::expr::{Expr, Name, Role};
use lastone_lang::problem::{After, Alphabet, OutputWord, Segment, Text};

use super::layouts::MOVE;
use super::{Callee, Judge, reads};
use crate::model::{Translator, written};
use crate::options::Returns;
use crate::pseudocode::Draft;

/// `name` in the position that the best move leaves.
fn later(name: &Name) -> Name {
    Name::new(&format!("{}__after", name.text), Role::Local, name.sort)
}

impl Judge<'_> {
    fn call(&self, callee: &Callee) -> String {
        let argument = |(name, (_, kind)): (&Name, &(String, String))| match kind.as_str() {
            _ if kind.starts_with('[') && !name.is_list() => format!("[{}]", written(name)),
            "[heap]" => format!("heaps({})", written(name)),
            _ => written(name),
        };
        let table = callee.table.iter().map(|(table, _)| table.clone());
        let arguments = table.chain(self.arguments.iter().zip(&callee.parameters).map(argument));
        format!("{}({})", callee.name, arguments.format(", "))
    }

    /// Adds the output to the `answers`, or for a method with this type of `result` returns it.
    pub(super) fn write_output(&self, code: &mut Draft, result: Option<&str>) -> Result<()> {
        let outputs = self.problem.outputs();
        let is_the_result = |expr: &Expr| match expr {
            Expr::Name(name) if self.callee.result == "bool" => OutputWord::of(name) == Some(OutputWord::Wins),
            Expr::Name(name) => OutputWord::of(name) == Some(OutputWord::Lead) && result == Some("int"),
            _ => false,
        };
        let is_passed_on = outputs.len() == 1
            && outputs[0].condition.is_none()
            && outputs[0].text.exprs().collect_vec().len() == 1
            && outputs[0].text.exprs().all(is_the_result);
        code.lines(format!("{} result = {}", if is_passed_on { "alias" } else { "let" }, self.call(&self.callee)));
        self.name_what_is_known(code);
        let outer = code.depth();
        for output in outputs.iter() {
            let level = code.depth();
            if let Some(condition) = &output.condition {
                self.work_out_afters(code, &[condition], false)?;
                let test = Translator::new(code).condition(condition);
                code.open(format!("if {test}"));
            }
            self.work_out_afters(code, &output.text.exprs().collect_vec(), true)?;
            let line = match result {
                Some(kind) => format!("return {}", self.returned(code, &output.text, kind)),
                None => format!("push(answers, {})", self.line(code, &output.text)),
            };
            code.lines(line);
            code.close(level);
            if output.condition.is_none() {
                code.close(outer);
                return Ok(());
            } else if result.is_none() {
                code.open("else");
            }
        }
        code.lines("fail \"no output holds for this position\"");
        code.close(outer);
        Ok(())
    }

    fn name_what_is_known(&self, code: &mut Draft) {
        let (wins, ties) = match self.callee.name {
            "first_wins" => ("result", "false"),
            "grundy" => ("result != 0", "false"),
            _ => ("result > 0", "result == 0"),
        };
        for (_, word) in OutputWord::NAMED {
            let value = match word {
                OutputWord::Wins => format!("int({wins})"),
                OutputWord::Ties => format!("int({ties})"),
                OutputWord::Lead | OutputWord::Grundy => "result".to_owned(),
                OutputWord::Case if self.problem.function.is_some() => "1".to_owned(),
                OutputWord::Case => "case".to_owned(),
            };
            if reads(self.problem, &|name| *name == word.name()) {
                code.lines(format!("alias {} = {value}", written(&word.name())));
            }
        }
        if self.callee.name == "winning_move" {
            code.lines(format!("alias ${MOVE} = result"));
        }
        let reads_the_start = reads(self.problem, &|name| name.role != Role::Local) || !self.problem.afters.is_empty();
        if reads_the_start {
            code.sort_bags(&self.arguments);
        }
        let program = self.game.program().filter(|_| reads_the_start && !self.problem.has_many_heaps);
        for variable in program.iter().flat_map(|program| &program.variables) {
            let Some(start) = &variable.start else { continue };
            let start = Translator::new(code).value(start);
            code.lines(format!("keep {} = {start}", written(&variable.name)));
            code.sort_bags([&variable.name]);
        }
    }

    /// Declares each `after` that the `exprs` read. If they `need_a_move`, the code stops where there is none.
    fn work_out_afters(&self, code: &mut Draft, exprs: &[&Expr], need_a_move: bool) -> Result<()> {
        let is_read = |after: &&After| exprs.iter().any(|expr| expr.names(&|name| *name == after.name));
        let afters = self.problem.afters.iter().filter(is_read).collect_vec();
        if afters.is_empty() {
            return Ok(());
        }
        let mover = Callee::of(code, Returns::Move)?;
        let is_a_take = !mover.result.starts_with('[');
        let has_none = if is_a_take { "best == 0" } else { "len(best) == 0" };
        code.lines(format!("let best = {}", self.call(&mover)));
        let state =
            self.problem.cast.names.iter().map(|(name, _)| name).filter(|name| matches!(name.role, Role::State(_)));
        let state = state.sorted_by_key(|name| name.role).collect_vec();
        let is_one_list = matches!(state[..], [only] if only.is_list());
        if need_a_move && !is_one_list {
            code.lines(format!("if {has_none}\n  fail \"no move wins\""));
        }
        let unless_none = |value: String, name: &Name| match need_a_move || is_one_list {
            true => value,
            false => format!("{has_none} ? {} : {value}", written(name)),
        };
        let (cast, many) = (&self.problem.cast, self.problem.has_many_heaps);
        let is_of_listed_heaps = cast.is_of_heaps && self.game.one_line().is_some_and(|game| game.rules().is_coupled());
        let lists = state.iter().filter(|name| name.is_list()).count();
        let is_whole =
            |after: &&After| matches!(after.expr, Expr::Name(_)) || !after.name.is_list() || !cast.is_of_heaps;
        if cast.splits || lists > 1 || many && state.len() > 1 || !afters.iter().all(is_whole) {
            return Err(Error::unsupported("lastone writes no code for `after` with splits or with several lists"));
        }
        let mut at = "0".to_owned();
        for name in &state {
            let own = written(name);
            let value = match name.is_list() {
                _ if is_a_take => format!("{own} - best"),
                _ if many && is_of_listed_heaps => "best".to_owned(),
                _ if many => format!(
                    "joined(joined(slice({own}, 0, best[0]), [best[1]]), slice({own}, best[0] + 1, len({own})))"
                ),
                true => format!("slice(best, {at}, {at} + len(best) - {})", state.len() - 1),
                false => format!("best[{at}]"),
            };
            at = if name.is_list() { format!("{at} + len(best) - {}", state.len() - 1) } else { format!("{at} + 1") };
            code.lines(format!("alias {} = {}", written(&later(name)), unless_none(value, name)));
        }
        for after in afters {
            let moved = |part: &Expr| match part {
                Expr::Name(name) if matches!(name.role, Role::State(_)) => Some(Expr::Name(later(name))),
                _ => None,
            };
            let value = Translator::new(code).value(&replaced(&after.expr, &moved)?);
            code.lines(format!("alias {} = {value}", written(&after.name)));
        }
        Ok(())
    }

    fn returned(&self, code: &mut Draft, text: &Text, kind: &str) -> String {
        match (kind, text.exprs().next()) {
            ("bool", Some(test)) => Translator::new(code).condition(test),
            ("int" | "[int]", Some(value)) => Translator::new(code).value(value),
            ("small", Some(value)) if value.is_closed() => Translator::new(code).value(value),
            ("small" | "[small]", Some(value)) => {
                let value = Translator::new(code).value(value);
                code.lines(format!("keep answer = {value}"));
                "narrowed(answer)".to_owned()
            }
            _ => self.line(code, text),
        }
    }

    fn line(&self, code: &mut Draft, text: &Text) -> String {
        let piece = |segment: &Segment| match segment {
            Segment::Literal(words) => code.quote(words),
            Segment::Value(test) if self.problem.is_a_test(test) => {
                let test = Translator::new(code).condition(test);
                format!("({test} ? {} : {})", code.quote("true"), code.quote("false"))
            }
            Segment::Value(Expr::Number(number)) => code.quote(&number.to_string()),
            Segment::Value(expr) => {
                let value = Translator::new(code).value(expr);
                match self.problem.alphabet_of(expr).filter(|_| expr.is_list()) {
                    Some(alphabet) => format!("{}({value})", write_speller(code, alphabet)),
                    None => format!("text({value})"),
                }
            }
        };
        match &text.segments.iter().map(piece).collect_vec()[..] {
            [] => code.quote(""),
            [only] => only.clone(),
            pieces => format!("concat({})", pieces.join(", ")),
        }
    }
}

/// Writes the function that makes a string of a list, and returns its name.
fn write_speller(code: &mut Draft, alphabet: &Alphabet) -> String {
    let letters = alphabet.letters.iter().map(|letter| code.quote(&letter.to_string())).collect_vec();
    let (first, last) = (alphabet.first, alphabet.first + letters.len() as i64 - 1);
    code.helper("spelled", "(numbers: [int]) -> text", &mut |code| {
        code.lines("let letters: stack<text>");
        let outer = code.open("for x in numbers");
        if alphabet.is_of_runs {
            let (gap, stone) = (&letters[0], &letters[1]);
            code.lines(format!(
                "if len(letters) > 0\n  push(letters, {gap})\nfor round in 1..x\n  push(letters, {stone})"
            ));
        } else {
            code.lines(format!("if x < {first} || x > {last}\n  return text(numbers)"));
            for (number, letter) in (first..).zip(&letters) {
                code.lines(format!("if x == {number}\n  push(letters, {letter})"));
            }
        }
        code.close(outer);
        code.lines("return glued(letters)");
    })
}
