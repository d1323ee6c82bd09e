//! What can be told of an expression from its form alone.

use dashu_int::IBig;
use lastone_base::error::Result;

use crate::expr::{Expr, Function, Op, Var};

pub(super) const N: Expr = Expr::Var(Var::Heap);
pub(super) const K: Expr = Expr::Var(Var::Amount);

/// With smaller factors than this, sums and products of linear forms do not overflow.
const LARGEST_FACTOR: u64 = 1 << 30;

/// The factor of each of the `atoms`, and in the last place the constant, if `expr` is such a sum.
pub(super) fn linear<const L: usize>(expr: &Expr, atoms: &[Expr]) -> Option<[i64; L]> {
    let only = |place: usize, factor: i64| std::array::from_fn(|own| if own == place { factor } else { 0 });
    if let Some(place) = atoms.iter().position(|atom| atom == expr) {
        return Some(only(place, 1));
    }
    let of = |part: &Expr| linear::<L>(part, atoms);
    let constant = |form: [i64; L]| (form == only(L - 1, form[L - 1])).then_some(form[L - 1]);
    let form = match expr {
        Expr::Number(value) => only(L - 1, value.try_into().ok()?),
        Expr::Negate(inner) => added([0; L], -1, of(inner)?),
        Expr::Binary(Op::Add, left, right) => added(of(left)?, 1, of(right)?),
        Expr::Binary(Op::Sub, left, right) => added(of(left)?, -1, of(right)?),
        Expr::Binary(Op::Mul, left, right) => {
            let (left, right) = (of(left)?, of(right)?);
            match constant(left) {
                Some(factor) => added([0; L], factor, right),
                None => added([0; L], constant(right)?, left),
            }
        }
        _ => return None,
    };
    is_modest(&form).then_some(form)
}

pub(super) fn is_modest(form: &[i64]) -> bool {
    form.iter().all(|factor| factor.unsigned_abs() < LARGEST_FACTOR)
}

/// `form + times * other`.
pub(super) fn added<const L: usize>(form: [i64; L], times: i64, other: [i64; L]) -> [i64; L] {
    std::array::from_fn(|place| form[place] + times * other[place])
}

pub(super) fn integer(value: i64) -> Expr {
    Expr::Number(value.into())
}

/// A number that `expr` is never below, where `n` is at least `heap`, and `k`, `last` and `most` are at least 1.
pub(super) fn least(expr: &Expr, heap: u8) -> Option<IBig> {
    let of = |part: &Expr| least(part, heap);
    let natural = |part: &Expr| of(part).filter(|bound| *bound >= IBig::ZERO);
    let divisor = |part: &Expr| part.constant().filter(|divisor| **divisor > IBig::ZERO).cloned();
    match expr {
        Expr::Number(value) => Some(value.clone()),
        Expr::Var(Var::Heap) => Some(heap.into()),
        Expr::Var(_) => Some(IBig::ONE),
        Expr::Binary(Op::Add, left, right) => Some(of(left)? + of(right)?),
        Expr::Binary(Op::Sub, left, right) => Some(of(left)? - right.constant()?),
        Expr::Binary(Op::Mul, left, right) => Some(natural(left)? * natural(right)?),
        Expr::Binary(Op::Div, left, right) => Some(natural(left)? / divisor(right)?),
        Expr::Binary(Op::Rem, _, right) => divisor(right).map(|_| IBig::ZERO),
        Expr::Binary(Op::Max, left, right) => of(left).max(of(right)),
        Expr::Binary(Op::Min, left, right) | Expr::If(_, left, right) => of(left).min(of(right)),
        Expr::Binary(Op::Gcd, left, right) => Some((of(left).max(of(right)) >= Some(IBig::ONE)).into()),
        Expr::Call(Function::Isqrt | Function::Popcount | Function::Lowbit, inner) => {
            Some(natural(&inner[0])?.min(IBig::ONE))
        }
        _ => None,
    }
}

/// Whether working it out might be an error, where the variables of one-line rules are at least 1.
pub(super) fn may_fail(expr: &Expr) -> bool {
    let is_positive = |part: &Expr| least(part, 1) >= Some(IBig::ONE);
    expr.any(&|part| match part {
        Expr::Binary(Op::Div | Op::Rem | Op::Pow | Op::ShiftLeft | Op::ShiftRight, _, right) => !is_positive(right),
        Expr::Call(Function::In | Function::Range | Function::Abs, _) => false,
        Expr::Call(_, arguments) => !matches!(&arguments[..], [only] if is_positive(only)),
        _ => false,
    })
}

/// `expr` without the tests that are decided, since they are constant or since `last` and `most` are at least 1.
pub(super) fn settled(expr: &Expr) -> Result<Expr> {
    let expr = expr.map(&mut settled)?;
    let decided = match &expr {
        Expr::If(condition, then, otherwise) => truth(condition).map(|holds| if holds { then } else { otherwise }),
        Expr::Binary(op @ (Op::And | Op::Or), left, right) => {
            let decisive = *op == Op::Or;
            match (truth(left), truth(right)) {
                (Some(holds), _) | (_, Some(holds)) if holds == decisive => return Ok(Expr::number(holds.into())),
                (Some(_), Some(_)) => return Ok(Expr::number((!decisive).into())),
                (Some(_), None) => Some(right).filter(|side| side.is_condition()),
                (None, Some(_)) => Some(left).filter(|side| side.is_condition()),
                (None, None) => None,
            }
        }
        _ => None,
    };
    Ok(match (decided, truth(&expr).filter(|_| expr.is_condition())) {
        (Some(part), _) => (**part).clone(),
        (None, Some(holds)) => Expr::number(holds.into()),
        (None, None) => expr.clone(),
    })
}

/// Whether `condition` holds, if that is the same everywhere.
pub(super) fn truth(condition: &Expr) -> Option<bool> {
    let exceeds = |high: &Expr, low: &Expr, by: u8| {
        low.constant().is_some_and(|low| least(high, 0).is_some_and(|high| high >= low + by))
    };
    let at_most = |low: &Expr, high: &Expr| match exceeds(high, low, 0) {
        true => Some(true),
        false => exceeds(low, high, 1).then_some(false),
    };
    match condition {
        Expr::Number(value) => Some(!value.is_zero()),
        Expr::Not(inner) => truth(inner).map(|holds| !holds),
        Expr::Binary(Op::AtMost, low, high) | Expr::Binary(Op::AtLeast, high, low) => at_most(low, high),
        Expr::Binary(Op::Less, low, high) | Expr::Binary(Op::Greater, high, low) => {
            at_most(high, low).map(|holds| !holds)
        }
        Expr::Binary(op @ (Op::Equal | Op::Unequal), left, right) => {
            (exceeds(left, right, 1) || exceeds(right, left, 1)).then_some(*op == Op::Unequal)
        }
        _ => (least(condition, 0) >= Some(IBig::ONE)).then_some(true),
    }
}

/// The operands of a chain of `op`, in order.
pub(super) fn operands(op: Op, expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(own, left, right) if *own == op => [operands(op, left), operands(op, right)].concat(),
        _ => vec![expr],
    }
}

pub(super) fn all_of(conditions: Vec<Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|all, next| Expr::binary(Op::And, all, next))
}

/// The two sides of an inequality, the lower first, and the least that they may differ by.
pub(super) fn inequality(condition: &Expr) -> Option<(&Expr, &Expr, u8)> {
    match condition {
        Expr::Binary(Op::AtMost, low, high) | Expr::Binary(Op::AtLeast, high, low) => Some((low, high, 0)),
        Expr::Binary(Op::Less, low, high) | Expr::Binary(Op::Greater, high, low) => Some((low, high, 1)),
        _ => None,
    }
}

/// The `c` of a condition that says `value >= c`.
pub(super) fn floor_of(condition: &Expr, value: &Expr) -> Option<IBig> {
    let (low, high, gap) = inequality(condition)?;
    Some(low.constant().filter(|_| high == value)? + gap)
}

/// Whether `condition` says just that `heap`, which is never negative, is not 0.
pub(super) fn says_not_empty(condition: &Expr, heap: &Expr) -> bool {
    condition == heap
        || floor_of(condition, heap) == Some(IBig::ONE)
        || *condition == Expr::binary(Op::Unequal, heap.clone(), Expr::number(0))
}

/// Whether `condition` holds of itself where `amount` can be taken from `heap`, and that is at least `least`.
pub(super) fn is_implied(condition: &Expr, amount: &Expr, least: &IBig, heap: &Expr) -> bool {
    inequality(condition) == Some((amount, heap, 0))
        || says_not_empty(condition, heap)
        || floor_of(condition, heap).is_some_and(|floor| floor <= *least)
}
