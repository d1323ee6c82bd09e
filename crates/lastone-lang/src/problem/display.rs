//! The statements of a problem as text, which parses back to them.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Alphabet, Cases, Item, Limit, Measure, Output, Problem, Segment, Text};
use crate::expr::Expr;

fn escaped(literal: &str) -> String {
    literal.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('{', "{{").replace('}', "}}")
}

/// In brackets, unless it is one name or number.
fn operand(expr: &Expr) -> String {
    if matches!(expr, Expr::Name(_) | Expr::Number(_)) { expr.to_string() } else { format!("({expr})") }
}

impl Problem {
    /// Its statements, but for `as` and `of`, which stand in those of a program.
    pub fn statements(&self) -> Vec<String> {
        let mut statements: Vec<String> = self.limits.iter().map(|limit| format!("limit {limit}")).collect();
        statements.extend(self.input.iter().map(|items| format!("input {}", items.iter().format(", "))));
        if let Some(function) = &self.function {
            let arguments = function.arguments.iter().map(|(label, name)| format!("{label} = {}", name.text));
            statements.push(format!("function {}({})", function.name, arguments.format(", ")));
        }
        statements.extend(self.output.iter().map(ToString::to_string));
        statements.extend(self.show.iter().map(|text| format!("show {text}")));
        statements
    }
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = &self.name.text;
        match self.measure {
            Measure::Entries => write!(f, "{name}")?,
            Measure::Length => write!(f, "len({name})")?,
            Measure::RowLength => write!(f, "len({name}[])")?,
        }
        write!(f, " in {}..{}", operand(&self.low), operand(&self.high))
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(name) | Self::Word(name) => f.write_str(&name.text),
            Self::List(name, count) => write!(f, "{}[{}]", name.text, count.iter().format("")),
            Self::Times(count, items) => write!(f, "{} times ({})", operand(count), items.iter().format(", ")),
            Self::Cases(Cases { count, items, ends_at_zeros }) => {
                count.iter().try_for_each(|count| write!(f, "{} ", operand(count)))?;
                write!(f, "cases ({}){}", items.iter().format(", "), if *ends_at_zeros { " until 0" } else { "" })
            }
        }
    }
}

impl Display for Output {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "output {}", self.text)?;
        self.condition.iter().try_for_each(|condition| write!(f, " if {condition}"))
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.is_quoted {
            return self.exprs().format("").fmt(f);
        }
        let written = |segment: &Segment| match segment {
            Segment::Literal(words) => escaped(words),
            Segment::Value(expr) => format!("{{{expr}}}"),
        };
        write!(f, "\"{}\"", self.segments.iter().map(written).format(""))
    }
}

impl Display for Alphabet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "of \"{}\"", escaped(&String::from_iter(&self.letters)))?;
        if self.first == 0 { Ok(()) } else { write!(f, " from {}", self.first) }
    }
}
