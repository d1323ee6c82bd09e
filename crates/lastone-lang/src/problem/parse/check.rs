//! Resolves the names in the statements of a problem.

use std::ops::Range;

use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::phrase::listed;

use super::quotes::DraftSegment;
use super::{DraftFunction, DraftLimit, DraftText, Drafts};
use crate::expr::check::{Afters, Checker, Definition};
use crate::expr::syntax::Declared;
use crate::expr::{Expr, Name, Role, Sort};
use crate::problem::{After, Item, Limit, Measure, Output, OutputWord, Problem, Segment, Signature, Text};

/// What the statements may name.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub problem: &'a Problem,
    pub definitions: &'a [Definition<'a>],
    pub budget: &'a Budget,
}

pub(super) fn refusal<T>(cause: impl Into<String>, span: &Range<usize>, help: impl Into<String>) -> Result<T> {
    Err(Error::rules(cause).at(span.clone()).with_help(help))
}

impl Drafts<'_> {
    /// Adds the statements to a `problem` that has its cast and its alphabets, and returns the requirements.
    pub fn check(&self, problem: &mut Problem, definitions: &[Definition], budget: &Budget) -> Result<Vec<Expr>> {
        problem.has_many_heaps = self.has_many_heaps(problem);
        let before = problem.clone();
        let names = Names { problem: &before, definitions, budget };
        problem.input = self.input.as_ref().map(|(span, items)| names.format(items, span)).transpose()?;
        let read = Item::names_in(problem.input.as_deref().unwrap_or_default());
        let counts: Vec<&Name> = read.into_iter().filter(|name| name.role == Role::Local && !name.is_list()).collect();
        problem.limits = self.limits.iter().map(|limit| names.limit(limit, &counts)).collect::<Result<_>>()?;
        problem.function = self.function.as_ref().map(|function| names.signature(function)).transpose()?;
        for (text, condition) in &self.outputs {
            if problem.output.last().is_some_and(|last| last.condition.is_none()) {
                let cause = "this `output` is never printed, since the one before it has no `if`";
                return refusal(cause, &text.span, "put the `output` without `if` last");
            }
            let (output, afters) = names.of_heaps_or_of_one(&mut |mut checker| {
                names.add_what_is_known(&mut checker);
                let text = checked_text(text, &mut checker)?;
                let condition = condition.as_ref().map(|condition| checker.number(condition)).transpose()?;
                Ok((Output { text, condition }, checker.afters.map(|afters| afters.found).unwrap_or_default()))
            })?;
            problem.output.push(output);
            for after in afters.into_iter().map(|(name, expr)| After { name, expr }) {
                match problem.afters.iter().find(|earlier| earlier.name.text == after.name.text) {
                    None => problem.afters.push(after),
                    Some(earlier) if *earlier == after => {}
                    Some(_) => {
                        let cause =
                            format!("`{}` is of one heap in one `output`, and of all in another", after.name.text);
                        return refusal(excerpt(&cause), &text.span, "speak of the heaps in the same way in both");
                    }
                }
            }
        }
        if let Some(text) = &self.show {
            problem.show = Some(names.of_heaps_or_of_one(&mut |mut checker| checked_text(text, &mut checker))?);
        }
        self.requirements.iter().map(|test| names.of_heaps_or_of_one(&mut |mut checker| checker.number(test))).collect()
    }

    fn has_many_heaps(&self, problem: &Problem) -> bool {
        let cast = &problem.cast;
        let is_of_each_heap = |name: &Declared| cast.named(name.text).is_some_and(|name| cast.is_of_each_heap(name));
        let has_a_length = |limit: &DraftLimit| limit.measure == Measure::Length && is_of_each_heap(&limit.name);
        match &self.input {
            _ if problem.alphabets.iter().any(|(_, alphabet)| alphabet.is_of_runs) => true,
            Some((_, items)) => super::check_input::reads_as_a_list(items, false, &is_of_each_heap),
            None => cast.has_many_heaps || self.limits.iter().any(has_a_length),
        }
    }
}

pub fn checked_text<'a>(draft: &DraftText<'a>, checker: &mut Checker<'a>) -> Result<Text> {
    let mut segments = Vec::new();
    for segment in &draft.segments {
        segments.push(match segment {
            DraftSegment::Literal(words) => Segment::Literal(words.clone()),
            DraftSegment::Value(value) => Segment::Value(checker.check(value)?),
        });
    }
    Ok(Text { segments, is_quoted: draft.is_quoted })
}

impl<'a> Names<'a> {
    /// In it, a number of a heap is the list over all heaps if `is_of_all_heaps`.
    pub(super) fn checker(self, is_of_all_heaps: bool) -> Checker<'a> {
        let cast = &self.problem.cast;
        let mut globals = Vec::new();
        for (name, _) in &cast.names {
            if !is_of_all_heaps || !cast.is_of_heaps || matches!(name.role, Role::Given(_)) {
                globals.push((&*name.text, Expr::Name(name.clone())));
            } else if cast.is_of_each_heap(name) {
                globals.push((&*name.text, Expr::Name(Name { sort: Sort::List, ..name.clone() })));
            }
        }
        let mut checker = Checker::new(globals, self.budget);
        checker.definitions = self.definitions.iter().map(|definition| (definition.name.text, definition)).collect();
        checker
    }

    /// Checks a statement with the heaps as a start gives them, and if its types do not fit then, in the other way.
    fn of_heaps_or_of_one<T>(self, check: &mut dyn FnMut(Checker<'a>) -> Result<T>) -> Result<T> {
        let mut attempt = |is_of_all_heaps: bool| {
            let mut checker = self.checker(is_of_all_heaps);
            checker.globals.push(("player", Expr::Name(Name::new("player", Role::Player, Sort::Number))));
            check(checker)
        };
        match attempt(self.problem.has_many_heaps) {
            Err(error) if error.kind() == ErrorKind::Rules && self.problem.cast.is_of_heaps => {
                attempt(!self.problem.has_many_heaps).or(Err(error))
            }
            checked => checked,
        }
    }

    fn add_what_is_known(self, checker: &mut Checker<'a>) {
        let cast = &self.problem.cast;
        let meaningless = if cast.has_gain { OutputWord::Grundy } else { OutputWord::Lead };
        for (word, known) in OutputWord::NAMED {
            if known != meaningless && cast.named(word).is_none() && !checker.definitions.contains_key(word) {
                checker.globals.push((word, Expr::Name(known.name())));
            }
        }
        checker.afters = Some(Afters { found: Vec::new(), splits: cast.splits });
    }

    /// The `given` or variable of this name, as a start gives it.
    pub(super) fn input(self, name: &Declared) -> Option<Name> {
        self.problem.cast.named(name.text).map(|name| self.problem.as_input(name))
    }

    pub(super) fn no_input<T>(self, name: &Declared) -> Result<T> {
        let inputs = listed(self.problem.inputs().iter().take(12).map(|input| format!("`{}`", input.text)), "and");
        refusal(format!("the game has no input `{}`", excerpt(name.text)), &name.span, format!("it has {inputs}"))
    }

    fn limit(self, draft: &DraftLimit<'a>, counts: &[&'a Name]) -> Result<Limit> {
        let count = || counts.iter().find(|count| *count.text == *draft.name.text).map(|count| (*count).clone());
        let Some(name) = self.input(&draft.name).or_else(count) else { return self.no_input(&draft.name) };
        let (quoted, span) = (excerpt(&name.text), &draft.name.span);
        match draft.measure {
            Measure::Length if !name.is_list() && !self.problem.cast.is_of_each_heap(&name) => {
                return refusal(
                    format!("`{quoted}` is a number, and has no length"),
                    span,
                    format!("write `{quoted} in …`"),
                );
            }
            Measure::RowLength if name.sort != Sort::Lists => {
                return refusal(format!("`{quoted}` has no rows"), span, format!("write `len({quoted}) in …`"));
            }
            _ => {}
        }
        let mut checker = self.checker(self.problem.has_many_heaps);
        checker.globals.extend(counts.iter().map(|count| (&*count.text, Expr::Name((*count).clone()))));
        let (low, high) = (checker.number(&draft.ends[0])?, checker.number(&draft.ends[1])?);
        if low.constant().zip(high.constant()).is_some_and(|(low, high)| low > high) {
            let ends = draft.ends[0].span.start..draft.ends[1].span.end;
            return refusal("this range is empty", &ends, "write the smaller end first");
        }
        Ok(Limit { name, measure: draft.measure, low, high })
    }

    fn signature(self, draft: &DraftFunction) -> Result<Signature> {
        let mut arguments: Vec<(String, Name)> = Vec::new();
        for (label, declared) in &draft.arguments {
            let Some(name) = self.input(declared) else { return self.no_input(declared) };
            if arguments.iter().any(|(other_label, other)| other_label == label || *other == name) {
                return refusal("`function` has this argument twice", &declared.span, "keep one of the two");
            }
            arguments.push((label.clone(), name));
        }
        let is_left_out = |input: &Name| arguments.iter().all(|(_, name)| name != input);
        if let Some(input) = self.problem.inputs().into_iter().find(is_left_out) {
            let cause = format!("`function` has no argument for `{}`", excerpt(&input.text));
            return refusal(cause, &draft.span, "add it, or give it a start value");
        }
        Ok(Signature { name: draft.name.clone(), arguments })
    }
}
