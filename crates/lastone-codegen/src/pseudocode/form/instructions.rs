//! Reads the instructions in the body of a routine.

use std::iter::Peekable;

use lastone_base::error::{Result, excerpt};

use super::expressions::Line;
use super::gather::Gathering;
use super::read::Meanings;
use super::typing::{self, converted, flaw, native};
use super::{CodeVariable, Expression, Form, Instruction, Type, tidy};

/// The indentation and the text of each line that is left.
type Lines<'a> = Peekable<std::vec::IntoIter<(usize, &'a str)>>;

impl Meanings<'_> {
    /// Brings a variable into sight. One that hides another is marked with a prime, since Java and Python cannot hide.
    pub(super) fn declare(&mut self, written: &str, kind: Type, is_lent: bool) -> CodeVariable {
        let name = written.to_owned() + &"'".repeat(self.variables.iter().filter(|(name, _)| name == written).count());
        let value = Expression { form: Form::Name { name: name.clone(), is_lent }, kind: kind.clone() };
        self.variables.push((written.to_owned(), value));
        CodeVariable::new(name, kind)
    }

    /// The lines that are indented by more than `outer`.
    pub(super) fn block(&mut self, lines: &mut Lines, outer: usize) -> Result<Vec<Instruction>> {
        let (mut block, in_sight) = (Vec::new(), self.variables.len());
        while let Some((depth, text)) = lines.next_if(|(depth, _)| *depth > outer) {
            self.instruction(text, lines, depth, &mut block).map_err(|error| error.adding(excerpt(text)))?;
        }
        self.variables.truncate(in_sight);
        Ok(block)
    }

    fn instruction(&mut self, text: &str, lines: &mut Lines, depth: usize, block: &mut Vec<Instruction>) -> Result<()> {
        let (keyword, rest) = text.split_once(' ').unwrap_or((text, ""));
        let instruction = match keyword {
            "#" => Instruction::Comment(rest.to_owned()),
            "fail" => Instruction::Fail(rest.trim_matches('"').to_owned()),
            "signed" if !self.has_unsigned => return Ok(()),
            "signed" => {
                let value = self.whole(rest, None)?;
                let name = value.root().unwrap_or(rest).to_owned();
                let value = if value.kind.is_number() {
                    converted(value, &Type::Int)?
                } else {
                    native("ints", vec![value], Type::Int.list())
                };
                let signed =
                    Expression { form: Form::Name { name: name.clone(), is_lent: false }, kind: value.kind.clone() };
                self.variables.push((rest.to_owned(), signed));
                Instruction::Let(CodeVariable::new(name, value.kind.clone()), value)
            }
            "break" => Instruction::Break,
            "continue" => Instruction::Continue,
            "return" => Instruction::Return(self.whole(rest, Some(&self.result))?),
            "while" => Instruction::While(self.whole(rest, Some(&Type::Bool))?, self.block(lines, depth)?),
            "if" => {
                let (condition, then) = (self.whole(rest, Some(&Type::Bool))?, self.block(lines, depth)?);
                let otherwise = lines.next_if_eq(&(depth, "else")).map(|_| self.block(lines, depth)).transpose()?;
                Instruction::If(condition, then, otherwise.unwrap_or_default())
            }
            "let" => {
                let (head, value) = rest.split_once(" = ").unwrap_or((rest, "[]"));
                let (name, kind) = head.split_once(": ").map_or((head, None), |(name, kind)| (name, Some(kind)));
                let value = match kind.map(|rest| Line { rest, context: self }.kind()).transpose()? {
                    Some(kind @ Type::Map(..)) => native("map", Vec::new(), kind),
                    kind => self.whole(value, kind.as_ref())?,
                };
                Instruction::Let(self.declare(name, value.kind.clone(), false), value)
            }
            "alias" | "keep" => {
                let (name, value) = rest.split_once(" = ").ok_or_else(|| flaw("a name lacks `=`"))?;
                let value = self.whole(value, None)?;
                if keyword == "alias" || value.is_plain() {
                    self.variables.push((name.to_owned(), value));
                    return Ok(());
                }
                Instruction::Let(self.declare(name, value.kind.clone(), false), value)
            }
            "gather" => return self.gathering(rest, lines, depth, block),
            "fn" => self.definition(text, lines, depth)?,
            "for" => self.repetition(rest, lines, depth, block)?,
            _ => match self.action(text)? {
                // Most languages need nothing of the kind.
                Instruction::Do(Expression {
                    form: Form::Native(name @ ("start_input" | "allow_long_numbers"), _),
                    ..
                }) if self.dialect.native(name).is_none() => {
                    return Ok(());
                }
                action => action,
            },
        };
        block.push(instruction);
        Ok(())
    }

    fn gathering(&mut self, text: &str, lines: &mut Lines, depth: usize, block: &mut Vec<Instruction>) -> Result<()> {
        let (name, fold) = text.split_once(" = ").ok_or_else(|| flaw("a gathering lacks `=`"))?;
        let mut body = self.block(lines, depth)?;
        tidy::block(&mut body);
        let is_returned = lines.peek().is_some_and(|(_, next)| next.strip_prefix("return ") == Some(name));
        let value = Gathering { context: self, name, is_returned, block }.fold(fold, body)?;
        self.variables.push((name.to_owned(), value));
        Ok(())
    }

    fn definition(&mut self, head: &str, lines: &mut Lines, depth: usize) -> Result<Instruction> {
        let mut routine = self.head(head)?;
        routine.is_cached = true;
        self.routines.push(routine.clone());
        let in_sight = self.variables.len();
        for parameter in &mut routine.parameters {
            *parameter = self.declare(&parameter.name, parameter.kind.clone(), true);
        }
        let outer_result = std::mem::replace(&mut self.result, routine.result.clone());
        routine.body = self.block(lines, depth)?;
        self.result = outer_result;
        self.variables.truncate(in_sight);
        Ok(Instruction::Define(Box::new(routine)))
    }

    fn whole(&self, rest: &str, kind: Option<&Type>) -> Result<Expression> {
        let mut line = Line { rest, context: self };
        let value = line.expression()?;
        line.expect("")?;
        kind.into_iter().try_fold(value, converted)
    }

    fn repetition(
        &mut self,
        text: &str,
        lines: &mut Lines,
        depth: usize,
        block: &mut Vec<Instruction>,
    ) -> Result<Instruction> {
        let (name, rest) = text.split_once(" in ").ok_or_else(|| flaw("a loop lacks `in`"))?;
        // The counter of an array is small, in a language whose arrays are.
        let (name, is_small) = name.strip_suffix(": small").map_or((name, false), |name| (name, true));
        let mut line = Line { rest, context: self };
        let first = line.expression()?;
        let falls = line.accept("down") && line.accept("to");
        let last = (falls || line.accept("..")).then(|| line.expression()).transpose()?;
        line.expect("")?;
        let Some(mut last) = last else {
            let kind = first.kind.element().ok_or_else(|| flaw("a loop over what is no list"))?.clone();
            let item = self.declare(name, kind, true);
            let body = self.block(lines, depth)?;
            self.variables.pop();
            return Ok(Instruction::Each(item, first, body));
        };
        // Most languages work out the end anew for every turn.
        let is_costly = |part: &Expression| match &part.form {
            Form::Call(name, _) => !matches!(name.as_str(), "min()" | "max()"),
            Form::Native(name, _) => !matches!(*name, "min" | "max" | "len" | "height" | "at" | "cast"),
            _ => false,
        };
        if last.any(&mut { is_costly }) {
            block.push(Instruction::Let(self.declare("bound", last.kind.clone(), false), last));
            last = self.value_of("bound")?;
        }
        let kind = if last.kind == Type::Heap { Type::Heap } else { first.kind.clone() };
        let (first, last) = (converted(first, &kind)?, converted(last, &kind)?);
        let (low, high) = if falls { (last, first) } else { (first, last) };
        let mut counter = self.declare(name, kind, false);
        if is_small && self.dialect.spelling().has_small_arrays {
            counter.kind = Type::Small;
        }
        let body = self.block(lines, depth)?;
        self.variables.pop();
        Ok(Instruction::Count { counter, low, high, falls, body })
    }

    /// An assignment or a call.
    fn action(&self, rest: &str) -> Result<Instruction> {
        let mut line = Line { rest, context: self };
        let place = line.expression()?;
        let Some(written) = line.token().strip_suffix('=') else { return Ok(Instruction::Do(place)) };
        let operator = ["", "+", "-", "*", "/", "%", "^", "|"].into_iter().find(|operator| *operator == written);
        let operator = operator.ok_or_else(|| flaw(written))?;
        let value = self.whole(line.rest, Some(&place.kind))?;
        let Form::Native(name @ ("get" | "stack_at"), parts) = &place.form else {
            return Ok(Instruction::Assign(place, operator, value));
        };
        let value = if operator.is_empty() { value } else { typing::binary(operator, place.clone(), value)? };
        let name = if *name == "get" { "put" } else { "stack_set" };
        Ok(Instruction::Do(native(name, [&parts[..], &[value]].concat(), Type::Nothing)))
    }
}
