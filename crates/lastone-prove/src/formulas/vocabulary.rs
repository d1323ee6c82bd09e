//! What a formula may use, and what each operation adds to its size.

use lastone_base::natural::big;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Expr, Function, Op};

/// The value of a term where it fails or overflows.
pub(crate) const UNDEFINED: i32 = i32::MIN;

/// Which operations a formula may use.
#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    /// Products, quotients and remainders of two unknowns, and whatever depends on divisors or decimal digits.
    pub nonlinear: bool,
    /// Sums and differences of two unknowns.
    pub sums: bool,
    /// `xor`, `&`, `|`, `lowbit` and `popcount`.
    pub binary: bool,
    /// `x/lowbit(x)`.
    pub odd_part: bool,
    /// Whether to leave out all [tricks](super::cost::tricks).
    pub plain: bool,
    /// The sets that a number may be tested for, and what each test adds to the size.
    pub families: Vec<(Family, usize)>,
    /// The constants of the rules, which are cheaper than others.
    pub hints: Vec<i32>,
}

/// An operation on one term.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unary {
    With(Op, i32),
    Lowbit,
    OddPart,
    Popcount,
}

/// An operation on two terms.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Binary {
    Plain(Op),
    Distance,
}

impl Vocabulary {
    pub(crate) fn everything(hints: Vec<i32>) -> Self {
        let families = vec![
            (Family::PowersOf(big(2)), 1),
            (Family::Primes, 2),
            (Family::Fibonacci, 2),
            (Family::Squares, 3),
            (Family::PowersOf(big(3)), 3),
            (Family::Triangular, 3),
        ];
        Self { nonlinear: true, sums: true, binary: true, odd_part: true, plain: false, families, hints }
    }

    /// What it costs to compare a term with each constant.
    pub(crate) fn thresholds(&self) -> Vec<(i32, usize)> {
        let plain = [(0, 1), (1, 1), (2, 1), (3, 2), (4, 2), (-1, 2), (5, 3), (6, 3), (7, 3), (8, 3)];
        let hinted = self.hints.iter().flat_map(|&hint| [(hint, 2), (hint - 1, 2), (hint + 1, 3)]);
        cheapest(plain.into_iter().chain(hinted))
    }

    pub(crate) fn unary(&self) -> Vec<(Unary, usize)> {
        let with = |op: Op, plain: &[(i32, usize)], hinted: &[(i32, usize)]| {
            let hinted = self.hints.iter().flat_map(|hint| hinted.iter().map(move |(more, size)| (hint + more, *size)));
            let constants = cheapest(plain.iter().copied().chain(hinted));
            constants.into_iter().map(move |(constant, size)| (Unary::With(op, constant), size))
        };
        let bits = [(Unary::Lowbit, 2), (Unary::Popcount, 2), (Unary::With(Op::Xor, 1), 2)];
        with(Op::Rem, &[(2, 1), (3, 2), (4, 2), (5, 3), (6, 3), (8, 3)], &[(0, 2), (1, 2)])
            .chain(with(Op::Add, &[(1, 1), (2, 2), (3, 3), (4, 3)], &[(0, 3)]))
            .chain(with(Op::Sub, &[(1, 1), (2, 2), (3, 3)], &[(0, 3)]))
            .chain(with(Op::Mul, &[(2, 1), (3, 2), (4, 3)], &[(0, 3)]))
            .chain(with(Op::Div, &[(2, 1), (3, 2), (4, 3)], &[(0, 2), (1, 3)]).filter(|_| !self.plain))
            .chain(bits.into_iter().filter(|_| self.binary))
            .chain(self.odd_part.then_some((Unary::OddPart, 2)))
            .collect()
    }

    pub(crate) fn binary(&self) -> Vec<(Binary, usize)> {
        let plain = |ops: &'static [(Op, usize)], is_allowed: bool| {
            ops.iter().filter(move |_| is_allowed).map(|&(op, size)| (Binary::Plain(op), size))
        };
        plain(&[(Op::Add, 1), (Op::Sub, 1)], self.sums)
            .chain(plain(&[(Op::Min, 1), (Op::Max, 1)], true))
            .chain(self.sums.then_some((Binary::Distance, 1)))
            .chain(plain(&[(Op::Xor, 1), (Op::BitAnd, 2), (Op::BitOr, 3)], self.binary))
            .chain(plain(&[(Op::Rem, 1), (Op::Div, 2), (Op::Gcd, 2), (Op::Mul, 2)], self.nonlinear))
            .collect()
    }
}

/// The number of which `term` is the [odd part](Unary::OddPart), if it is one.
pub(crate) fn whole_of_odd_part(term: &Expr) -> Option<&Expr> {
    let Expr::Binary(Op::Div, whole, lowest) = term else { return None };
    (**lowest == Unary::Lowbit.expr((**whole).clone())).then_some(whole)
}

/// Each constant once, at its least size.
fn cheapest(constants: impl Iterator<Item = (i32, usize)>) -> Vec<(i32, usize)> {
    let mut constants: Vec<_> = constants.collect();
    constants.sort_unstable();
    constants.dedup_by_key(|(constant, _)| *constant);
    constants
}

impl Unary {
    /// Whether one operation does the work of both, as `n + 2` does that of `n + 1 + 1`.
    pub(crate) fn merges_with(self, inner: Self) -> bool {
        let (Self::With(outer, _), Self::With(inner, _)) = (self, inner) else { return false };
        matches!((outer, inner), (Op::Add | Op::Sub, Op::Add | Op::Sub) | (Op::Mul, Op::Mul) | (Op::Div, Op::Div))
    }

    pub(crate) fn apply(self, values: &[i32], out: &mut [i32]) {
        let each = |out: &mut [i32], apply: fn(i32) -> i32| {
            out.iter_mut()
                .zip(values)
                .for_each(|(out, &value)| *out = if value < 0 { UNDEFINED } else { apply(value) });
        };
        match self {
            Self::With(op, constant) => combine(op, values.iter().map(|&value| (value, constant)), out),
            Self::Lowbit => each(out, |value| value & -value),
            Self::OddPart => each(out, |value| value.checked_shr(value.trailing_zeros()).unwrap_or(UNDEFINED)),
            Self::Popcount => each(out, |value| value.count_ones() as i32),
        }
    }

    pub(crate) fn expr(self, term: Expr) -> Expr {
        match self {
            Self::With(Op::Mul, constant) => Expr::binary(Op::Mul, Expr::Number(constant.into()), term),
            Self::With(op, constant) => Expr::binary(op, term, Expr::Number(constant.into())),
            Self::Lowbit => Expr::Call(Function::Lowbit, vec![term]),
            Self::OddPart => Expr::binary(Op::Div, term.clone(), Self::Lowbit.expr(term)),
            Self::Popcount => Expr::Call(Function::Popcount, vec![term]),
        }
    }
}

impl Binary {
    pub(crate) fn commutes(self) -> bool {
        !matches!(self, Self::Plain(Op::Sub | Op::Div | Op::Rem))
    }

    pub(crate) fn apply(self, left: &[i32], right: &[i32], out: &mut [i32]) {
        let pairs = left.iter().copied().zip(right.iter().copied());
        match self {
            Self::Plain(op) => combine(op, pairs, out),
            Self::Distance => combine(Op::Sub, pairs.map(|(a, b)| (a.max(b), a.min(b))), out),
        }
    }

    pub(crate) fn expr(self, left: Expr, right: Expr) -> Expr {
        match self {
            Self::Plain(op) => Expr::binary(op, left, right),
            Self::Distance => Expr::Call(Function::Abs, vec![Expr::binary(Op::Sub, left, right)]),
        }
    }
}

/// Division and bits are left undefined below 0, where readers and languages disagree about them.
#[inline]
fn combine(op: Op, pairs: impl Iterator<Item = (i32, i32)>, out: &mut [i32]) {
    macro_rules! each {
        ($least:expr, $apply:expr) => {
            for (out, (a, b)) in out.iter_mut().zip(pairs) {
                *out = if a.min(b) < $least { UNDEFINED } else { $apply(a, b).unwrap_or(UNDEFINED) };
            }
        };
    }
    match op {
        Op::Add => each!(-i32::MAX, i32::checked_add),
        Op::Sub => each!(-i32::MAX, i32::checked_sub),
        Op::Min => each!(-i32::MAX, |a: i32, b| Some(a.min(b))),
        Op::Max => each!(-i32::MAX, |a: i32, b| Some(a.max(b))),
        Op::Mul => each!(0, i32::checked_mul),
        Op::Div => each!(0, i32::checked_div),
        Op::Rem => each!(0, i32::checked_rem),
        Op::Xor => each!(0, |a, b| Some(a ^ b)),
        Op::BitAnd => each!(0, |a, b| Some(a & b)),
        Op::BitOr => each!(0, |a, b| Some(a | b)),
        Op::Gcd => each!(0, |a, b| Some(if a | b == 0 { 0 } else { dashu_base::Gcd::gcd(a as u32, b as u32) as i32 })),
        _ => unreachable!("the vocabulary has no other operator"),
    }
}
