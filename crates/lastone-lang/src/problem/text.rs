//! Text with values in it, as `output`, `show` and `as` state it.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use serde::Serialize;

use super::{Alphabet, OutputWord, Problem};
use crate::expr::exact::Context;
use crate::expr::values::abridged;
use crate::expr::{Datum, Expr, Function, Role};
use crate::value::Integer;
use crate::value::alphabet::{LONGEST_SHOWN, brief_string};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub segments: Vec<Segment>,
    /// Without quotes it is one value, which a `function` returns as it is.
    pub is_quoted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Literal(String),
    Value(Expr),
}

/// A position in its game's own words. `{:#}` cuts long lists, strings and numbers short.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Shown(pub Vec<Piece>);

/// A part of what is [`Shown`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Piece {
    /// Fixed words, or the `true` or `false` of a test.
    Text(String),
    /// A number.
    Number(Integer),
    /// A list, which displays with spaces.
    List(Vec<Integer>),
    /// A list that is written as a string.
    Letters(String),
}

impl Text {
    pub fn of_value(value: Expr) -> Self {
        Self { segments: vec![Segment::Value(value)], is_quoted: false }
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.segments.iter().filter_map(|segment| match segment {
            Segment::Value(expr) => Some(expr),
            Segment::Literal(_) => None,
        })
    }
}

impl Problem {
    /// Whether `expr` prints as `true` or `false`.
    pub fn is_a_test(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Name(name) if name.role == Role::Local => {
                let after = self.afters.iter().find(|after| after.name == *name && !name.is_list());
                matches!(OutputWord::of(name), Some(OutputWord::Wins | OutputWord::Ties))
                    || after.is_some_and(|after| after.expr.is_condition())
            }
            Expr::If(_, then, otherwise) => self.is_a_test(then) && self.is_a_test(otherwise),
            _ => expr.is_condition(),
        }
    }

    /// The letters in which the list `expr` prints, if it is made of a string.
    pub fn alphabet_of(&self, expr: &Expr) -> Option<&Alphabet> {
        match expr {
            Expr::Name(name) => match self.afters.iter().find(|after| after.name == *name) {
                Some(after) => self.alphabet_of(&after.expr),
                None => self.alphabet(&name.text).filter(|_| name.role != Role::Local),
            },
            Expr::Call(
                Function::Slice | Function::Row | Function::Join | Function::Sorted | Function::Reversed,
                arguments,
            ) => self.alphabet_of(&arguments[0]),
            Expr::If(_, then, otherwise) => self.alphabet_of(then).filter(|it| self.alphabet_of(otherwise) == Some(it)),
            _ => None,
        }
    }

    pub(crate) fn render(&self, text: &Text, context: Context, meter: &mut Meter) -> Result<Vec<Piece>> {
        let (mut pieces, mut lease) = (Vec::new(), meter.budget().lease());
        for segment in &text.segments {
            pieces.push(match segment {
                Segment::Literal(words) => Piece::Text(words.clone()),
                Segment::Value(expr) => match context.value(expr, &mut lease, meter)? {
                    Datum::Number(number) if self.is_a_test(expr) => Piece::Text((!number.is_zero()).to_string()),
                    Datum::Number(number) => Piece::Number(Integer(number)),
                    Datum::List(items) => {
                        meter.spend(8 * items.len() as u64)?;
                        lease.grow(size_of_val(&items[..]) as u64)?;
                        let letters = self.alphabet_of(expr).and_then(|alphabet| alphabet.spelled(&items));
                        letters
                            .map_or_else(|| Piece::List(items.iter().cloned().map(Integer).collect()), Piece::Letters)
                    }
                },
            });
        }
        Ok(pieces)
    }
}

impl Display for Shown {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_brief = f.alternate();
        let number = |number: &Integer| match is_brief {
            true => abridged(&Datum::Number(number.0.clone())),
            false => number.to_string(),
        };
        for piece in &self.0 {
            match piece {
                Piece::Number(value) => f.write_str(&number(value))?,
                Piece::List(items) if is_brief && items.is_empty() => f.write_str("nothing")?,
                Piece::List(items) if is_brief && items.len() > LONGEST_SHOWN / 2 => {
                    write!(f, "{} … {} in all", items[..LONGEST_SHOWN / 4].iter().map(number).format(" "), items.len())?
                }
                Piece::List(items) => write!(f, "{}", items.iter().map(number).format(" "))?,
                Piece::Letters(letters) if is_brief && letters.is_empty() => f.write_str("nothing")?,
                Piece::Letters(letters) if is_brief => f.write_str(&brief_string(letters))?,
                Piece::Text(words) | Piece::Letters(words) => f.write_str(words)?,
            }
        }
        Ok(())
    }
}
