//! How large the numbers of a program grow, and how many moves and entries it has, for inputs of some size.

use foldhash::HashMap;

use super::Axis;
use crate::expr::{Clause, Domain, Expr, Function, Name, Op};
use crate::program::{MoveRule, Program};

/// About the most moves that a position has.
pub fn moves_of_a_position(program: &Program, size: f64) -> f64 {
    program.moves.iter().map(|rule| Gauge::new(size).ways(rule)).sum::<f64>().max(1.0)
}

/// The entries of a table on `axes`.
pub fn entries_on(program: &Program, axes: &[Axis], size: f64) -> f64 {
    let sides = if program.uses_player() { 2.0 } else { 1.0 };
    sides * axes.iter().map(|axis| Gauge::new(size).of(&axis.high) + 1.0).product::<f64>()
}

/// Upper bounds, where every input and the length of every list is at most `size`.
pub struct Gauge {
    size: f64,
    locals: HashMap<Name, f64>,
    /// The largest value that any part of an expression may have, and that part.
    pub peak: (f64, Option<Expr>),
    /// Whether the bounds must also hold below 0.
    heeds_signs: bool,
}

impl Gauge {
    pub fn new(size: f64) -> Self {
        Self { size, locals: HashMap::default(), peak: (0.0, None), heeds_signs: false }
    }

    /// Its bounds also hold where a difference is below 0.
    pub fn heeding_signs(size: f64) -> Self {
        Self { heeds_signs: true, ..Self::new(size) }
    }

    /// A bound on a number without its sign, or on the length of a list.
    pub fn of(&mut self, expr: &Expr) -> f64 {
        let parts: Vec<f64> = expr.children().map(|part| self.of(part)).collect();
        let (a, b) = (parts.first().copied().unwrap_or(0.0), parts.get(1).copied().unwrap_or(0.0));
        let bound = match expr {
            _ if expr.is_condition() => 1.0,
            Expr::Number(number) => number.to_f64().value().abs(),
            Expr::Name(name) => self.locals.get(name).copied().unwrap_or(self.size),
            Expr::List(items) => items.len() as f64,
            Expr::Binary(Op::Sub, ..) | Expr::Binary(Op::Max | Op::Gcd, ..) if !self.is_signed(expr) => a.max(b),
            Expr::Binary(Op::Add | Op::Sub | Op::Xor | Op::BitOr, ..) | Expr::Call(Function::Join, _) => a + b,
            Expr::Binary(Op::Mul, ..) | Expr::Call(Function::Repeat, _) => a * b,
            Expr::Binary(Op::Div, _, by) if by.constant().is_some() => (a / b.max(1.0)).ceil(),
            Expr::Binary(Op::Div | Op::ShiftRight, ..) => a,
            Expr::Binary(Op::Rem, ..) => b,
            Expr::Binary(Op::Min, ..) if !self.is_signed(expr) => a.min(b),
            Expr::Binary(Op::Pow, ..) => a.max(1.0).powf(b),
            Expr::Binary(Op::ShiftLeft, ..) => a * b.exp2(),
            Expr::Call(Function::Isqrt, _) => a.sqrt(),
            // Not their number, but what it takes to find them.
            Expr::Call(Function::Divisors, _) => a.sqrt(),
            Expr::Call(Function::Popcount | Function::Log2 | Function::Digits, _) => 64.0,
            Expr::Call(Function::Item | Function::Least | Function::Greatest | Function::Sum | Function::XorAll, _) => {
                self.size.max(a)
            }
            _ => parts.iter().copied().fold(0.0, f64::max),
        };
        if bound > self.peak.0 {
            self.peak = (bound, Some(expr.clone()));
        }
        bound
    }

    /// Whether an operand has a minus in it, and so may be negative.
    fn is_signed(&self, expr: &Expr) -> bool {
        let has_minus = |part: &Expr| match part {
            Expr::Number(number) => *number < 0.into(),
            _ => matches!(part, Expr::Negate(_) | Expr::Binary(Op::Sub, ..)),
        };
        self.heeds_signs && expr.children().any(|part| part.any(&has_minus))
    }

    /// How many ways there are through the clauses of `rule`.
    pub fn ways(&mut self, rule: &MoveRule) -> f64 {
        let mut ways = 1.0;
        for clause in &rule.clauses {
            let bound = clause.exprs().map(|expr| self.of(expr)).last().unwrap_or(0.0);
            let Clause::For(name, domain) = clause else { continue };
            let (turns, largest) = match domain {
                Domain::Range(first, _) if first.constant().is_some() => (bound - self.of(first) + 1.0, bound),
                Domain::Range(..) => (bound, bound),
                Domain::Items(_) => (bound, self.size),
                Domain::Subsets(_) => (bound.exp2(), bound),
                Domain::Partitions(_) => ((2.6 * bound.sqrt()).exp(), bound),
            };
            let is_exponential = matches!(domain, Domain::Subsets(_) | Domain::Partitions(_));
            ways *= if is_exponential { turns } else { turns.clamp(1.0, self.size.max(1.0)) };
            self.locals.insert(name.clone(), largest.min(self.size));
        }
        rule.assignments.iter().for_each(|change| _ = self.of(&change.value));
        ways
    }
}
