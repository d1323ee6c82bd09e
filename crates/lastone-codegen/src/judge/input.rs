//! Writes `main`, which reads the judge's `input` and prints an answer a line.

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Name, Role, Sort};
use lastone_lang::problem::{Cases, Item};

use super::Judge;
use super::layouts::WORDS_IN_THE_LINE;
use crate::model::{Translator, written};
use crate::pseudocode::{Draft, Width};

/// Python reads and prints numbers below this without being asked. It is about the largest `f64`.
const SHORT_NUMBERS: f64 = 1e300;

/// The stack in which the rounds of a `times` gather a list.
fn growing(list: &Name) -> String {
    format!("{}__read", written(list))
}

impl Judge<'_> {
    /// If it `is_strict`, input that is left over is a mistake.
    pub(super) fn write_main(&self, code: &mut Draft, format: &[Item], is_strict: bool) -> Result<()> {
        let outer = code.open("fn main()");
        code.lines("start_input()");
        if code.largest_input().is_none_or(|largest| largest > SHORT_NUMBERS) {
            code.lines("allow_long_numbers()");
        }
        match (&self.callee.table, code.largest_input()) {
            (Some((table, _)), Some(largest)) => code.lines(format!("let {table} = fill_table({largest})")),
            (Some((table, kind)), None) => code.lines(format!("let {table}: {kind}")),
            (None, _) => {}
        }
        code.lines("let answers: stack<text>\nlet case = 0");
        self.read_position(code, format, false)?;
        if is_strict {
            code.lines("if has_input()\n  fail \"the input does not match its counts\"");
        }
        code.lines("write_lines(answers)");
        code.close(outer);
        Ok(())
    }

    /// Reads the `items`, which are one position unless they end with `cases`.
    fn read_position(&self, code: &mut Draft, items: &[Item], is_in_a_case: bool) -> Result<()> {
        items.iter().for_each(|item| self.read(code, item, false));
        if let Some(Item::Cases(cases)) = items.last() {
            return self.read_cases(code, cases, is_in_a_case);
        }
        for (test, cause) in &self.refusals {
            code.lines(format!("if {test}\n  fail \"{cause}\""));
        }
        code.lines("case += 1");
        self.grow_the_table(code);
        self.write_output(code, None)
    }

    fn read_cases(&self, code: &mut Draft, cases: &Cases, is_in_a_case: bool) -> Result<()> {
        let head = match &cases.count {
            Some(count) => format!("for round in 1..{}", Translator::new(code).value(count)),
            None => "while has_input()".to_owned(),
        };
        let outer = code.open(head);
        if cases.ends_at_zeros {
            let test = code.open(format!("if ({} || has_input()) && only_zeros_left()", cases.count.is_none()));
            if is_in_a_case {
                code.lines("while words_left() > 0\n  read_word()");
            }
            code.lines("break");
            code.close(test);
        }
        self.read_position(code, &cases.items, true)?;
        code.close(outer);
        Ok(())
    }

    /// Without a limit, the table is made anew for a larger heap, and at least twice as long.
    fn grow_the_table(&self, code: &mut Draft) {
        let (Some((table, _)), None) = (&self.callee.table, code.largest_input()) else { return };
        let heaps = written(&self.arguments[0]);
        let largest = if self.arguments[0].is_list() { format!("int(largest_heap(heaps({heaps})))") } else { heaps };
        let longer = format!("min(2 * len({table}), {})", code.reach);
        code.lines(format!(
            "if {largest} >= len({table}) / {}\n  {table} = fill_table(max({largest}, {longer}))",
            code.entries_a_heap
        ));
    }

    fn read(&self, code: &mut Draft, item: &Item, is_in_a_round: bool) {
        let keep = |code: &mut Draft, name: &Name, list: &str| match (is_in_a_round, name.sort) {
            (false, _) => code.lines(format!("keep {} = {list}", written(name))),
            (true, Sort::Lists) => code.lines(format!("push({}, {list})", growing(name))),
            (true, _) => code.lines(format!("for x in {list}\n  push({}, x)", growing(name))),
        };
        match item {
            Item::Number(name) if *name.text == *WORDS_IN_THE_LINE => {
                // The first call goes on to the next line.
                code.lines(format!("has_input()\nlet {} = words_left()", written(name)));
            }
            Item::Number(name) => {
                let number = self.next_number(code, name);
                match name.is_list() {
                    true if is_in_a_round && name.sort != Sort::Lists => {
                        code.lines(format!("push({}, {number})", growing(name)))
                    }
                    true => keep(code, name, &format!("[{number}]")),
                    false => code.lines(format!("let {} = {number}", written(name))),
                }
            }
            Item::Word(name) => {
                let list = self.spelled_by(code, name, "read_word()");
                keep(code, name, &list);
            }
            Item::List(name, count) => {
                let list = self.read_list(code, name, count.as_ref());
                if name.role != Role::Local {
                    keep(code, name, &list);
                }
            }
            Item::Times(count, round) => self.read_rounds(code, count, round, is_in_a_round),
            Item::Cases(_) => {}
        }
    }

    /// The list grows as its numbers arrive, so that a wrong count allocates nothing.
    fn read_list(&self, code: &mut Draft, name: &Name, count: Option<&Expr>) -> String {
        let count = match count {
            Some(count) => Translator::new(code).value(count),
            None => {
                code.lines("let on_the_line = has_input() ? words_left() : 0");
                "on_the_line".to_owned()
            }
        };
        if name.role == Role::Local {
            code.lines(format!("for round in 1..{count}\n  read_word()"));
            return String::new();
        }
        let number = self.next_number(code, name);
        code.lines(format!("gather entries = list\n  for round in 1..{count}\n    yield({number})"));
        "entries".to_owned()
    }

    fn read_rounds(&self, code: &mut Draft, count: &Expr, round: &[Item], is_in_a_round: bool) {
        let declared = Item::names_in(round).into_iter().filter(|name| name.role != Role::Local && !is_in_a_round);
        let lists = declared.unique().collect_vec();
        for list in &lists {
            let kind = if list.sort == Sort::Lists { "[int]" } else { "int" };
            code.lines(format!("let {}: stack<{kind}>", growing(list)));
        }
        let count = Translator::new(code).value(count);
        let outer = code.open(format!("for round in 1..{count}"));
        round.iter().for_each(|item| self.read(code, item, true));
        code.close(outer);
        lists.iter().for_each(|list| code.lines(format!("let {} = list({})", written(list), growing(list))));
    }

    /// An expression that reads a number for `name`.
    fn next_number(&self, code: &mut Draft, name: &Name) -> String {
        match self.period.filter(|_| name.role != Role::Local) {
            Some((start, length)) => format!("reduced(read_word(), {start}, {length})"),
            None if code.width == Width::Huge => "long_number(read_word())".to_owned(),
            None => "read_number()".to_owned(),
        }
    }

    /// The list that `word` stands for as the value of `name`.
    pub(super) fn spelled_by(&self, code: &mut Draft, name: &Name, word: &str) -> String {
        let Some(alphabet) = self.problem.alphabet(&name.text) else { return word.to_owned() };
        let letters = code.quote(&String::from_iter(&alphabet.letters));
        match alphabet.is_of_runs {
            true => format!("runs(places({word}, {letters}, 0))"),
            false => format!("places({word}, {letters}, {})", alphabet.first),
        }
    }
}
