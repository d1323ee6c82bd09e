//! The text of an expression, which parses back to it.

use std::fmt::{self, Display, Formatter};

use dashu_int::IBig;
use itertools::Itertools;

use super::{Clause, Domain, Expr, Function, Op, Sort, rows};

/// An operand, in brackets if it binds less tightly than the level.
struct At<'a>(&'a Expr, u8);

/// A packed list of lists.
pub(super) struct Rows<'a>(pub &'a Expr);

impl Display for Rows<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Expr::List(items) = self.0 else { return self.0.fmt(f) };
        let packed: Vec<IBig> = items.iter().filter_map(Expr::constant).cloned().collect();
        write!(f, "([{}])", rows::each(&packed).map(|row| format!("[{}]", row.iter().format(","))).format(","))
    }
}

impl Expr {
    /// How tightly its outermost operator binds.
    pub(super) fn level(&self) -> u8 {
        match self {
            Self::Binary(op, ..) => op.level(),
            Self::Negate(_) | Self::Not(_) => Op::SIGN,
            Self::Number(value) if *value < IBig::ZERO => Op::SIGN,
            Self::Call(Function::In | Function::Same, _) | Self::InFamily(..) => Op::COMPARISON,
            Self::Call(Function::Range, _) => Op::RANGE,
            Self::Call(Function::Join, _) => Op::Add.level(),
            Self::Call(Function::Repeat, _) => Op::Mul.level(),
            _ => Op::CALL,
        }
    }
}

impl Display for At<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(expr, level) = self;
        if expr.level() < *level { write!(f, "({expr})") } else { expr.fmt(f) }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "{value}"),
            Self::Var(var) => f.write_str(var.name()),
            Self::Name(name) => f.write_str(&name.text),
            Self::Negate(inner) => write!(f, "-{}", At(inner, Op::SIGN + 1)),
            Self::Not(inner) => write!(f, "!{}", At(inner, Op::SIGN + 1)),
            Self::Call(function, arguments) => write_call(*function, arguments, f),
            Self::Binary(op, left, right) => {
                let (symbol, level) = op.syntax();
                if level == Op::CALL {
                    return write!(f, "{symbol}({left},{right})");
                }
                let left = At(left, level + u8::from(*op == Op::Pow || level == Op::COMPARISON));
                let space = if level < Op::COMPARISON { " " } else { "" };
                write!(f, "{left}{space}{symbol}{space}{}", At(right, level + 1))
            }
            Self::If(condition, then, otherwise) => write!(f, "({then} if {condition} else {otherwise})"),
            Self::InFamily(member, family) => write!(f, "{} in {family}", At(member, Op::RANGE)),
            Self::List(items) => write!(f, "[{}]", items.iter().format(",")),
            Self::Comprehension(item, clauses) => write!(f, "[{item} {}]", clauses.iter().format(" ")),
        }
    }
}

fn write_call(function: Function, arguments: &[Expr], f: &mut Formatter<'_>) -> fmt::Result {
    let mut between = |symbol: &str, left: u8, right: u8| {
        write!(f, "{}{symbol}{}", At(&arguments[0], left), At(&arguments[1], right))
    };
    match function {
        Function::In => between(" in ", Op::RANGE, Op::RANGE),
        Function::Same => between("==", Op::RANGE, Op::RANGE),
        Function::Range => between("..", Op::RANGE + 1, Op::RANGE + 1),
        Function::Join => between("+", Op::Add.level(), Op::Mul.level()),
        Function::Repeat => between("*", Op::Mul.level(), Op::SIGN),
        // `[][i]` would be a number. No index finds a row of an empty list.
        Function::Row if matches!(&arguments[0], Expr::List(packed) if packed[0] == Expr::number(0)) => {
            f.write_str("([[]])[1]")
        }
        Function::Row => write!(f, "{}[{}]", Rows(&arguments[0]), arguments[1]),
        Function::Item if matches!(&arguments[0], Expr::Name(name) if name.sort == Sort::Lists) => {
            write!(f, "len({})", arguments[0])
        }
        Function::Item | Function::Slice => {
            // In one-line rules, a square bracket at the start would open the list of amounts.
            let is_literal = matches!(arguments[0], Expr::List(_) | Expr::Comprehension(..));
            write!(f, "{}[{}", At(&arguments[0], Op::CALL + u8::from(is_literal)), arguments[1])?;
            f.write_str(if function == Function::Slice { ":" } else { "" })?;
            write!(f, "{}]", arguments[2..].iter().format(""))
        }
        _ => write!(f, "{}({})", function.name().unwrap_or_default(), arguments.iter().format(",")),
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (name, domain) = match self {
            Self::If(condition) => return write!(f, "if {condition}"),
            Self::For(name, domain) => (&name.text, domain),
        };
        match domain {
            Domain::Range(first, last) => {
                write!(f, "for {name} in {}..{}", At(first, Op::RANGE + 1), At(last, Op::RANGE + 1))
            }
            Domain::Items(list) => write!(f, "for {name} in {list}"),
            Domain::Subsets(list) => write!(f, "for {name} in subsets({list})"),
            Domain::Partitions(total) => write!(f, "for {name} in partitions({total})"),
        }
    }
}
