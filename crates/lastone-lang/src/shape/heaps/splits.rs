//! Recognises moves that split a heap in two anywhere, and makes a code of them.

use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::small;
use lastone_kernels::code::{Code, Digit};

use super::{LoneMove, N};
use crate::expr::{Domain, Expr, Op, Var};
use crate::rules::amounts::Amounts;
use crate::rules::{Moves, normalise};

/// No code is made with more digits.
const LONGEST: u64 = 50_000;

/// The factors of `n` and of `k`, and the constant.
pub(super) type Linear = [i64; 3];

pub(super) fn linear(expr: &Expr) -> Option<Linear> {
    let sum = |left: &Expr, right: &Expr, sign: i64| {
        let (left, right) = (linear(left)?, linear(right)?);
        Some([0, 1, 2].map(|place| left[place] + sign * right[place]))
    };
    let form = match expr {
        Expr::Number(value) => [0, 0, value.try_into().ok()?],
        Expr::Var(Var::Heap) => [1, 0, 0],
        Expr::Var(Var::Amount) => [0, 1, 0],
        Expr::Negate(inner) => linear(inner)?.map(|factor| -factor),
        Expr::Binary(Op::Add, left, right) => sum(left, right, 1)?,
        Expr::Binary(Op::Sub, left, right) => sum(left, right, -1)?,
        Expr::Binary(Op::Mul, left, right) => match (linear(left)?, linear(right)?) {
            ([0, 0, factor], other) | (other, [0, 0, factor]) => other.map(|part| part * factor),
            _ => return None,
        },
        _ => return None,
    };
    form.iter().all(|factor| factor.unsigned_abs() < 1 << 31).then_some(form)
}

/// The moves of the `splits` and the `takes` together.
pub(super) fn beside(splits: &[LoneMove], takes: Moves, meter: &mut Meter) -> Result<Option<Moves>> {
    let Some(mut found) = splits.iter().map(digit).collect::<Option<Vec<_>>>() else { return Ok(None) };
    if let [(0, split)] = found[..] {
        return Ok(Some(Moves { code: Code::new(vec![split], Vec::new()), ..takes }));
    }
    let Some(takes) = digits_of(&takes.amounts) else { return Ok(None) };
    found.extend(takes);
    let mut digits = vec![Digit::default(); found.iter().map(|(take, _)| *take as usize + 1).max().unwrap_or(1)];
    for (take, digit) in found {
        let old = &mut digits[take as usize];
        let forbids_equals = |digit: &Digit| digit.bits & 4 == 0 || digit.unequal;
        *old = Digit::new(
            old.bits | digit.bits,
            forbids_equals(old) && forbids_equals(&digit) && (old.bits | digit.bits) & 4 != 0,
        );
    }
    normalise::code(Code::new(digits, Vec::new()), meter).map(Some)
}

/// Each constant amount, with whether it may take the whole heap and whether it may leave some.
fn digits_of(amounts: &Amounts) -> Option<Vec<(u64, Digit)>> {
    let mut digits = Vec::new();
    for term in &amounts.terms {
        term.bound().as_ref().and_then(small).filter(|bound| *bound <= LONGEST)?;
        for take in
            term.constants.runs().iter().flat_map(|(first, last)| small(first).unwrap_or(1)..=small(last).unwrap_or(0))
        {
            let is = |op: Op, left: Expr, right: Expr| term.condition == Some(Expr::binary(op, left, right));
            let bits = match term.condition {
                None => 3,
                _ if is(Op::Equal, N, Expr::number(take)) => 1,
                _ if is(Op::Less, Expr::number(take), N) => 2,
                _ => return None,
            };
            digits.push((take, Digit::new(bits, false)));
        }
    }
    Some(digits)
}

/// The take and the digit of `n = [k + c, n - k + d] for k in first..last`.
fn digit(outline: &LoneMove) -> Option<(u64, Digit)> {
    let (Expr::List(parts), Some(Domain::Range(first, last))) = (&outline.value, &outline.domain) else { return None };
    let (([0, 1, c], [1, -1, d]) | ([1, -1, d], [0, 1, c])) = (linear(parts.first()?)?, linear(parts.get(1)?)?) else {
        return None;
    };
    let (take, [0, 0, first]) = (-c - d, linear(first)?) else { return None };
    // The least size of each part, where a negative one is no move.
    let left = (first + c).max(0);
    let (right, mut is_unequal) = match last {
        Expr::Binary(Op::Div, whole, two) if **two == Expr::number(2) && c == 0 => match linear(whole)? {
            [1, 0, shift] if shift == -take || shift == -take - 1 => (left, shift != -take),
            _ => return None,
        },
        _ => match linear(last)? {
            [1, 0, shift] => ((d - shift).max(0), false),
            _ => return None,
        },
    };
    for condition in &outline.conditions {
        let Expr::Binary(op, low, high) = condition else { return None };
        let difference = linear(&Expr::binary(Op::Sub, (**high).clone(), (**low).clone()))?;
        match (op, difference) {
            (Op::AtMost, [1, 0, shift]) if shift >= -take - left - right => {}
            (Op::Less, [1, 0, shift]) if shift > -take - left - right => {}
            (Op::Unequal | Op::Less, _) if difference == [1, -2, d - c] => is_unequal = true,
            (Op::Unequal, _) if difference == [-1, 2, c - d] => is_unequal = true,
            _ => return None,
        }
    }
    let leaves_fewer = left == 0 || right == 0;
    let is_a_digit = parts.len() == 2 && left.max(right) <= 1 && !(leaves_fewer && (is_unequal || take == 0));
    let bits = 4 + 2 * u8::from(leaves_fewer) + u8::from(left + right == 0);
    Some((u64::try_from(take).ok().filter(|take| is_a_digit && *take <= LONGEST)?, Digit::new(bits, is_unequal)))
}
