//! Gathers the terms of sums, so that two ways to write a place in the row become one.

use std::collections::BTreeMap;

use dashu_base::Abs;
use dashu_int::IBig;

use crate::expr::build::minus;
use crate::expr::{Expr, Op};

/// Terms with their factors, none of which is 0, and a constant.
#[derive(Default)]
struct Sum {
    terms: BTreeMap<Expr, IBig>,
    constant: IBig,
}

/// `expr` with like terms gathered in every sum, and across every comparison.
pub(super) fn gathered(expr: &Expr) -> Expr {
    match Sum::of(expr).sides() {
        (added, taken) if taken == Expr::number(0) => added,
        (Expr::Number(added), Expr::Number(taken)) => Expr::Number(added - taken),
        (added, taken) => minus(&added, &taken),
    }
}

pub(super) fn difference(a: &Expr, b: &Expr) -> Expr {
    gathered(&minus(a, b))
}

pub(super) fn are_equal(a: &Expr, b: &Expr) -> bool {
    difference(a, b) == Expr::number(0)
}

/// Whether `high - low` is a constant that is not negative.
pub(super) fn is_at_most(low: &Expr, high: &Expr) -> bool {
    difference(high, low).constant().is_some_and(|excess| *excess >= IBig::ZERO)
}

impl Sum {
    fn of(expr: &Expr) -> Self {
        let mut sum = Self::default();
        sum.add(expr, &IBig::ONE);
        sum.terms.retain(|_, factor| !factor.is_zero());
        sum
    }

    fn add(&mut self, expr: &Expr, factor: &IBig) {
        let term = match expr {
            Expr::Number(value) => return self.constant += value * factor,
            Expr::Negate(inner) => return self.add(inner, &-factor),
            Expr::Binary(op @ (Op::Add | Op::Sub), left, right) => {
                self.add(left, factor);
                return self.add(right, &if *op == Op::Add { factor.clone() } else { -factor });
            }
            Expr::Binary(Op::Mul, left, right) if left.constant().or(right.constant()).is_some() => {
                let (times, other) = if left.constant().is_some() { (left, right) } else { (right, left) };
                return self.add(other, &(Self::of(times).constant * factor));
            }
            Expr::Binary(op, left, right) if op.level() == Op::COMPARISON => {
                let (left, right) = Self::of(&minus(left, right)).sides();
                Expr::binary(*op, left, right)
            }
            _ => expr.map(&mut |part| Ok(gathered(part))).expect("gathering does not fail"),
        };
        *self.terms.entry(term).or_default() += factor;
    }

    /// What is added, and what is taken away.
    fn sides(self) -> (Expr, Expr) {
        let mut sides = [Vec::new(), Vec::new()];
        for (term, factor) in self.terms {
            let side = &mut sides[usize::from(factor < IBig::ZERO)];
            let times = factor.abs();
            side.push(if times.is_one() { term } else { Expr::binary(Op::Mul, Expr::Number(times), term) });
        }
        if !self.constant.is_zero() {
            sides[usize::from(self.constant < IBig::ZERO)].push(Expr::Number(self.constant.abs()));
        }
        let total = |terms: Vec<Expr>| terms.into_iter().reduce(|sum, term| Expr::binary(Op::Add, sum, term));
        sides.map(|terms| total(terms).unwrap_or(Expr::number(0))).into()
    }
}
