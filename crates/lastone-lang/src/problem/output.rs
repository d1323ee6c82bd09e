//! The statements that print: `output`, and the `as` of a move.

use std::borrow::Cow;

use lastone_base::budget::Meter;
use lastone_base::error::{Error, ErrorKind, Result, excerpt};

use super::{Problem, Shown, Text, with_locals};
use crate::expr::{Datum, Expr, Name, Role, Scope, Sort};

/// One `output` statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub text: Text,
    pub condition: Option<Expr>,
}

/// `after(expr)`, which stands in an [`Output`] as a local name that is spelled so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct After {
    pub name: Name,
    pub expr: Expr,
}

/// The words of `output` for what is known of the first player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputWord {
    Wins,
    Ties,
    Lead,
    Grundy,
    Case,
}

impl OutputWord {
    pub const NAMED: [(&str, Self); 5] = [
        ("wins", Self::Wins),
        ("ties", Self::Ties),
        ("lead", Self::Lead),
        ("grundy", Self::Grundy),
        ("case", Self::Case),
    ];

    /// What a name in an [`Output`] means, if it is one of these.
    pub fn of(name: &Name) -> Option<Self> {
        let found = Self::NAMED.into_iter().find(|(word, _)| name.role == Role::Local && *name.text == **word);
        found.map(|(_, known)| known)
    }

    pub fn name(self) -> Name {
        Name::new(Self::NAMED[self as usize].0, Role::Local, Sort::Number)
    }
}

impl Problem {
    /// The `output` statements, or else `lead` in a game of scores and `wins` in any other.
    pub fn outputs(&self) -> Cow<'_, [Output]> {
        if !self.output.is_empty() {
            return Cow::Borrowed(&self.output);
        }
        let known = if self.cast.has_gain { OutputWord::Lead } else { OutputWord::Wins };
        Cow::Owned(vec![Output { text: Text::of_value(Expr::Name(known.name())), condition: None }])
    }

    /// The words for a move by the `move` statement with this index, whose `for`s have these values.
    pub(crate) fn words_of(
        &self,
        statement: usize,
        scope: &Scope,
        locals: &[(Name, Datum)],
        meter: &mut Meter,
    ) -> Result<Option<String>> {
        let Some(Some(text)) = self.words.get(statement) else { return Ok(None) };
        let pieces = with_locals(scope.context(), locals, &mut |context| self.render(text, context, meter));
        Ok(Some(format!("{:#}", Shown(pieces.map_err(|error| in_statement(error, format!("as {text}")))?))))
    }
}

pub(crate) fn in_statement(error: Error, statement: String) -> Error {
    if error.kind() != ErrorKind::Rules {
        return error;
    }
    let cause = format!("{}, in `{}`", error.message(), excerpt(&statement));
    error.reworded(cause)
}
