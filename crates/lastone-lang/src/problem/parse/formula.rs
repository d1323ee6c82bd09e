//! Reads a formula about the starts of a game.

use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::input::typography;
use lastone_base::limits;

use super::check::Names;
use crate::expr::cursor::Cursor;
use crate::expr::syntax::{self, Syntax};
use crate::expr::{Expr, Name};
use crate::problem::{Measure, Problem};

impl Problem {
    /// A number or a test, in the game's names or those of its `function`. An error's span is in `text`.
    ///
    /// A number of a heap is read as the problem gives it, or else in the other way: as one, or as the list of all.
    pub fn formula(&self, text: &str, budget: &Budget) -> Result<Expr> {
        if text.len() > limits::RULES_BYTES {
            return Err(Error::limit(format!("the formula is longer than the limit of {} bytes", limits::RULES_BYTES)));
        }
        let folded = typography::fold(text);
        let mut cursor = Cursor::new(folded.as_str(), budget);
        cursor.is_program = true;
        let read = syntax::item(&mut cursor).and_then(|syntax| {
            if !cursor.rest().is_empty() {
                return Err(cursor.expected("the end of the formula"));
            }
            match self.resolved(&syntax, self.has_many_heaps, budget) {
                Err(error) if error.kind() == ErrorKind::Rules && self.cast.is_of_heaps => {
                    self.resolved(&syntax, !self.has_many_heaps, budget).or(Err(error))
                }
                resolved => resolved,
            }
        });
        read.map_err(|error| match error.span() {
            Some(span) => error.at(folded.source_span(span)),
            None => error,
        })
    }

    fn resolved<'a>(&'a self, syntax: &Syntax<'a>, is_of_all_heaps: bool, budget: &'a Budget) -> Result<Expr> {
        let mut checker = Names { problem: self, definitions: &[], budget }.checker(is_of_all_heaps);
        for (label, input) in self.function.iter().flat_map(|function| &function.arguments) {
            let meaning = checker.globals.iter().find(|(own, _)| *own == &*input.text).map(|(_, it)| it.clone());
            if let Some(meaning) = meaning.filter(|_| self.cast.named(label).is_none()) {
                checker.globals.push((label, meaning));
            }
        }
        checker.number(syntax)
    }

    /// The same problem, with one heap or a list of them, as `formula` reads it.
    pub fn as_read_by(&self, formula: &Expr) -> Self {
        let is_of_all_heaps = |name: &Name| name.is_list() && self.is_of_each_heap(name);
        let mut problem = self.clone();
        if formula.names(&is_of_all_heaps) {
            problem.has_many_heaps = true;
        } else if self.has_many_heaps && self.cast.reads_one_heap(formula) {
            let mut ranges = self.ranges();
            ranges.retain(|limit| limit.measure == Measure::Entries || !self.is_of_each_heap(&limit.name));
            ranges.retain(|limit| !limit.low.names(&is_of_all_heaps) && !limit.high.names(&is_of_all_heaps));
            problem.alphabets.retain(|(_, alphabet)| !alphabet.is_of_runs);
            problem = Self { has_many_heaps: false, limits: ranges, input: None, ..problem };
        }
        problem
    }

    fn is_of_each_heap(&self, name: &Name) -> bool {
        self.cast.named(&name.text).is_some_and(|declared| self.cast.is_of_each_heap(declared))
    }
}
