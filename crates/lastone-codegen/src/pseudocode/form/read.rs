//! Reads pseudocode into the typed form.

use std::iter::Peekable;

use itertools::Itertools;
use lastone_base::error::{Error, Result, excerpt};

use super::expressions::Line;
pub(crate) use super::typing::flaw;
use super::typing::{converted, native};
use super::{CodeVariable, Expression, Form, Instruction, Routine, Type, Unit, tidy, typing, walk_expressions};
use crate::pseudocode::languages::Spelling;

const LIBRARY: &str = include_str!("library.txt");

/// The indentation and the text of each line that is left.
type Lines<'a> = Peekable<std::vec::IntoIter<(usize, &'a str)>>;

/// What the names in a line stand for.
pub(super) struct Meanings<'a> {
    pub spelling: &'static Spelling,
    pub has_unsigned: bool,
    /// Those whose name starts with `@` are written in place.
    constants: &'a [(String, Expression)],
    /// The heads of all routines: first the draft's own, and then the library's.
    routines: Vec<Routine>,
    own_routines: usize,
    /// The variables in sight, the innermost last.
    variables: Vec<(String, Expression)>,
    result: Type,
}

/// The `public` routines of `text`, and all that they need.
pub(crate) fn unit(
    text: &str,
    public: &[&str],
    constants: &[(String, Expression)],
    spelling: &'static Spelling,
    has_unsigned: bool,
) -> Result<Unit> {
    let mut context = Meanings {
        spelling,
        has_unsigned,
        constants,
        routines: vec![],
        own_routines: 0,
        variables: vec![],
        result: Type::Nothing,
    };
    let mut bodies = context.heads(text)?;
    context.own_routines = bodies.len();
    bodies.extend(context.heads(LIBRARY)?);
    let (mut unit, mut bodies) =
        (Unit { constants: vec![], routines: vec![] }, bodies.into_iter().map(Some).collect_vec());
    for routine in &mut context.routines[..context.own_routines] {
        routine.is_public = public.contains(&routine.name.trim_end_matches("()"));
    }
    for index in context.routines.iter().positions(|routine| routine.is_public).collect_vec() {
        context.include(index, &mut bodies, &mut unit)?;
    }
    Ok(unit)
}

impl Meanings<'_> {
    pub(super) fn routine(&self, name: &str) -> Option<&Routine> {
        self.routines.iter().find(|routine| routine.name.strip_suffix("()") == Some(name))
    }

    pub(super) fn is_of_library(&self, name: &str) -> bool {
        self.routines[..self.own_routines].iter().all(|routine| routine.name.strip_suffix("()") != Some(name))
    }

    pub(super) fn value_of(&self, word: &str) -> Result<Expression> {
        if let Some((_, variable)) = self.variables.iter().rfind(|(name, _)| name == word) {
            return Ok(variable.clone());
        }
        let found = self.constants.iter().find(|(name, _)| name == word);
        let (name, value) = found.ok_or_else(|| flaw(format!("`{}` is not declared", excerpt(word))))?;
        let by_name = Expression { form: Form::Name { name: name.clone(), is_lent: true }, kind: value.kind.clone() };
        Ok(if name.starts_with('@') { value.clone() } else { by_name })
    }

    /// Notes the head of each routine in `text`, and returns their bodies.
    fn heads<'t>(&mut self, text: &'t str) -> Result<Vec<Vec<(usize, &'t str)>>> {
        let (mut bodies, mut comment): (Vec<Vec<_>>, _) = (Vec::new(), Vec::new());
        for rest in text.lines().filter(|line| !line.trim().is_empty()) {
            if let Some(body) = bodies.last_mut().filter(|_| rest.starts_with(' ')) {
                body.push((rest.len() - rest.trim_start().len(), rest.trim()));
            } else if let Some(paragraph) = rest.strip_prefix("# ") {
                comment.push(paragraph.to_owned());
            } else {
                let mut line = Line { rest, context: self };
                line.expect("fn")?;
                let name = format!("{}()", line.token());
                line.expect("(")?;
                let parameters = line.series(")", |line| {
                    let name = line.token();
                    line.expect(":")?;
                    Ok(variable(name.to_owned(), line.kind()?))
                })?;
                let result = if line.accept("->") { line.kind()? } else { Type::Nothing };
                let comment = std::mem::take(&mut comment);
                self.routines.push(Routine { comment, name, is_public: false, parameters, result, body: Vec::new() });
                bodies.push(Vec::new());
            }
        }
        Ok(bodies)
    }

    /// Adds a routine to `unit`, after what it calls.
    fn include(&mut self, index: usize, bodies: &mut [Option<Vec<(usize, &str)>>], unit: &mut Unit) -> Result<()> {
        let Some(lines) = bodies[index].take() else { return Ok(()) };
        let mut routine = self.routines[index].clone();
        (self.variables, self.result) = (Vec::new(), routine.result.clone());
        for parameter in &routine.parameters {
            self.declare(&parameter.name, parameter.kind.clone(), true);
        }
        routine.body = self.block(&mut lines.into_iter().peekable(), 0)?;
        tidy::routine(&mut routine);
        let (mut named, mut too_large) = (Vec::new(), None);
        walk_expressions(&mut routine.body, &mut |part| match &part.form {
            Form::Call(name, _) | Form::Name { name, .. } => named.push(name.clone()),
            Form::Number(number) if !self.spelling.holds(number, &part.kind) => too_large = Some(number.to_string()),
            _ => {}
        });
        if let Some(number) = too_large {
            return Err(Error::limit(format!("the number {} does not fit in 64 bits", excerpt(&number)))
                .with_help("Python and JavaScript have no such limit"));
        }
        for name in named.into_iter().unique() {
            if let Some(callee) = self.routines.iter().position(|routine| routine.name == name) {
                self.include(callee, bodies, unit)?;
            } else if unit.constants.iter().all(|(known, _)| *known != name) {
                unit.constants.extend(self.constants.iter().find(|(known, _)| *known == name).cloned());
            }
        }
        unit.routines.push(routine);
        Ok(())
    }

    /// Brings a variable into sight. One that hides another is marked with a prime, since Java and Python cannot hide.
    fn declare(&mut self, written: &str, kind: Type, is_lent: bool) -> CodeVariable {
        let name = written.to_owned() + &"'".repeat(self.variables.iter().filter(|(name, _)| name == written).count());
        let value = Expression { form: Form::Name { name: name.clone(), is_lent }, kind: kind.clone() };
        self.variables.push((written.to_owned(), value));
        variable(name, kind)
    }

    /// The lines that are indented by more than `outer`.
    fn block(&mut self, lines: &mut Lines, outer: usize) -> Result<Vec<Instruction>> {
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
                Instruction::Let(variable(name, value.kind.clone()), value)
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
            "for" => self.repetition(rest, lines, depth, block)?,
            _ => self.action(text)?,
        };
        block.push(instruction);
        Ok(())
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
        let counter = self.declare(name, kind, false);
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

fn variable(name: String, kind: Type) -> CodeVariable {
    CodeVariable { name, kind, is_read: true, is_reassigned: false, is_changed: false }
}
