//! Reads pseudocode into the typed form.

use itertools::Itertools;
use lastone_base::error::{Error, Result, excerpt};

use super::expressions::Line;
use super::typing::flaw;
use super::{CodeVariable, Expression, Form, Purpose, Routine, Type, Unit, tidy, walk_expressions};
use crate::pseudocode::languages::Dialect;

const LIBRARY: &str = include_str!("library.txt");

/// What the names in a line stand for.
pub(super) struct Meanings<'a> {
    pub dialect: &'a dyn Dialect,
    pub has_unsigned: bool,
    /// Those whose name starts with `@` are written in place.
    constants: &'a [(String, Expression)],
    /// The heads of all routines: first the draft's own, and then the library's.
    pub routines: Vec<Routine>,
    /// The variables in sight, the innermost last.
    pub variables: Vec<(String, Expression)>,
    pub result: Type,
}

/// The `public` routines of `text`, and all that they need.
pub(crate) fn unit(
    text: &str,
    public: &[&str],
    constants: &[(String, Expression)],
    dialect: &dyn Dialect,
    has_unsigned: bool,
) -> Result<Unit> {
    let mut context =
        Meanings { dialect, has_unsigned, constants, routines: vec![], variables: vec![], result: Type::Nothing };
    let mut bodies = context.heads(text, Purpose::Helper)?;
    for routine in &mut context.routines {
        match routine.name.trim_end_matches("()") {
            "main" => routine.purpose = Purpose::Main,
            name if public.contains(&name) => routine.purpose = Purpose::Public,
            _ => {}
        }
    }
    bodies.extend(context.heads(LIBRARY, Purpose::Library)?);
    let mut bodies = bodies.into_iter().map(Some).collect_vec();
    let mut unit = Unit::default();
    for index in context.routines.iter().positions(|routine| routine.purpose <= Purpose::Public).collect_vec() {
        context.include(index, &mut bodies, &mut unit)?;
    }
    Ok(unit)
}

impl Meanings<'_> {
    pub(super) fn routine(&self, name: &str) -> Option<&Routine> {
        self.routines.iter().find(|routine| routine.name.strip_suffix("()") == Some(name))
    }

    pub(super) fn is_of_library(&self, name: &str) -> bool {
        self.routine(name).is_some_and(|routine| routine.purpose == Purpose::Library)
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
    fn heads<'t>(&mut self, text: &'t str, purpose: Purpose) -> Result<Vec<Vec<(usize, &'t str)>>> {
        let mut bodies: Vec<Vec<_>> = Vec::new();
        let mut comment = Vec::new();
        let mut mark = None;
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            if let Some(body) = bodies.last_mut().filter(|_| line.starts_with(' ')) {
                body.push((line.len() - line.trim_start().len(), line.trim()));
            } else if let Some(paragraph) = line.strip_prefix("# ") {
                comment.push(paragraph.to_owned());
            } else if line.starts_with('@') {
                mark = Some(line);
            } else {
                let mut routine = Routine { comment: std::mem::take(&mut comment), purpose, ..self.head(line)? };
                match mark.take() {
                    Some("@cached") => routine.is_cached = true,
                    Some("@inline") => routine.purpose = Purpose::Inline,
                    Some("@method") => routine.purpose = Purpose::Method,
                    Some(other) => return Err(flaw(other)),
                    None => {}
                }
                self.routines.push(routine);
                bodies.push(Vec::new());
            }
        }
        Ok(bodies)
    }

    /// A helper without its body.
    pub(super) fn head(&self, text: &str) -> Result<Routine> {
        let mut line = Line { rest: text, context: self };
        line.expect("fn")?;
        let name = format!("{}()", line.token());
        line.expect("(")?;
        let parameters = line.series(")", |line| {
            let name = line.token();
            line.expect(":")?;
            Ok(CodeVariable::new(name.to_owned(), line.kind()?))
        })?;
        let result = if line.accept("->") { line.kind()? } else { Type::Nothing };
        let purpose = Purpose::Helper;
        Ok(Routine { comment: Vec::new(), name, purpose, is_cached: false, parameters, result, body: Vec::new() })
    }

    /// Adds a routine to `unit`, after what it calls.
    fn include(&mut self, index: usize, bodies: &mut [Option<Vec<(usize, &str)>>], unit: &mut Unit) -> Result<()> {
        let Some(lines) = bodies.get_mut(index).and_then(Option::take) else { return Ok(()) };
        let mut routine = self.routines[index].clone();
        (self.variables, self.result) = (Vec::new(), routine.result.clone());
        for parameter in &routine.parameters {
            self.declare(&parameter.name, parameter.kind.clone(), routine.purpose != Purpose::Method);
        }
        routine.body = self.block(&mut lines.into_iter().peekable(), 0)?;
        tidy::routine(&mut routine);
        let (mut named, mut too_large) = (Vec::new(), None);
        walk_expressions(&mut routine.body, &mut |part| match &part.form {
            Form::Call(name, _) | Form::Name { name, .. } => named.push(name.clone()),
            Form::Number(number) if !self.dialect.spelling().holds(number, &part.kind) => {
                too_large = Some(number.to_string())
            }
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
}
