//! Joins tests into formulas that read well.

use lastone_lang::expr::{Expr, Function, Op};

/// What the samples are labelled with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    /// 1 where the player to move loses, and otherwise 0.
    Losing,
    Grundy,
}

fn joined(op: Op, tests: impl IntoIterator<Item = Expr>) -> Expr {
    let (idle, decisive) = (Expr::number(u64::from(op == Op::And)), Expr::number(u64::from(op == Op::Or)));
    let tests: Vec<Expr> = tests.into_iter().filter(|test| *test != idle).collect();
    if tests.contains(&decisive) {
        return decisive;
    }
    let append =
        |left: Expr, right: &Expr| operands(op, right).into_iter().cloned().fold(left, |l, r| Expr::binary(op, l, r));
    tests.into_iter().reduce(|left, right| append(left, &right)).unwrap_or(idle)
}

pub(crate) fn all_of(tests: impl IntoIterator<Item = Expr>) -> Expr {
    joined(Op::And, tests)
}

pub(crate) fn any_of(tests: impl IntoIterator<Item = Expr>) -> Expr {
    joined(Op::Or, tests)
}

/// The links of a chain such as `a && b && c`.
pub(crate) fn operands(op: Op, chain: &Expr) -> Vec<&Expr> {
    match chain {
        Expr::Binary(found, left, right) if *found == op => [operands(op, left), operands(op, right)].concat(),
        _ => vec![chain],
    }
}

pub(crate) fn negated(test: Expr) -> Expr {
    const OPPOSITES: [(Op, Op); 3] = [(Op::Equal, Op::Unequal), (Op::Less, Op::AtLeast), (Op::AtMost, Op::Greater)];
    let opposite = |op: Op| OPPOSITES.into_iter().find_map(|(a, b)| (op == a).then_some(b).or((op == b).then_some(a)));
    match test {
        Expr::Not(inner) => *inner,
        Expr::Number(value) => Expr::number(value.is_zero().into()),
        Expr::Binary(op, left, right) if opposite(op).is_some() => {
            Expr::Binary(opposite(op).unwrap_or(op), left, right)
        }
        other => Expr::Not(Box::new(other)),
    }
}

/// `term == 1`, or `term in [1, 2]`.
pub(crate) fn one_of(term: Expr, mut values: Vec<Expr>) -> Expr {
    match values.len() {
        0 => Expr::number(0),
        1 => Expr::binary(Op::Equal, term, values.remove(0)),
        _ => Expr::Call(Function::In, vec![term, Expr::List(values)]),
    }
}

impl Labels {
    /// `then` where `test` holds, and `otherwise` elsewhere. Each is evaluated only in its own case.
    pub(crate) fn by_cases(self, test: Expr, then: Expr, otherwise: Expr) -> Expr {
        let truth = |expr: &Expr| expr.constant().filter(|_| self == Self::Losing).map(|value| !value.is_zero());
        match (truth(&then), truth(&otherwise)) {
            (Some(true), _) => any_of([test, otherwise]),
            (Some(false), _) => all_of([negated(test), otherwise]),
            (_, Some(true)) => any_of([negated(test), then]),
            (_, Some(false)) => all_of([test, then]),
            _ => Expr::If(Box::new(test), Box::new(then), Box::new(otherwise)),
        }
    }
}
