//! Recognises moves that take constants, or formulas in one `k`, from several heaps.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::algebra::{K, all_of, inequality, integer, is_implied, least, linear, may_fail, operands};
use super::layout::variable_of;
use super::outline::{Change, Outline};
use crate::expr::build::plus;
use crate::expr::{Domain, Expr, Name, Op};
use crate::program::{MoveRule, Program};
use crate::rules::Coupling;
use crate::rules::vectors::Vector;

pub(super) fn coupling(
    rules: &[MoveRule],
    heaps: &[Name],
    program: &Program,
    meter: &mut Meter,
) -> Result<Option<Coupling>> {
    let names = heaps.iter().cloned().map(Expr::Name).collect_vec();
    let mut vectors = Vec::new();
    for rule in rules {
        let Some(parts) = heaps.iter().map(|heap| part(rule, heap, program)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let Some(vector) = Outline::of(&rule.clauses, &parts, None, meter)?.and_then(|own| vector(own, &names)) else {
            return Ok(None);
        };
        vectors.push(vector);
    }
    vectors.sort();
    vectors.dedup();
    Ok((!vectors.is_empty()).then_some(Coupling::Vectors(vectors)))
}

/// What `rule` takes from `heap`.
fn part(rule: &MoveRule, heap: &Name, program: &Program) -> Option<Expr> {
    match rule.assignments.iter().filter(|to| to.variable == variable_of(heap)).at_most_one().ok()? {
        Some(assignment) => Change::of(assignment, program)?.amount().cloned(),
        None => Some(Expr::number(0)),
    }
}

fn vector(Outline { mut guards, domain, mut conditions, values }: Outline, heaps: &[Expr]) -> Option<Vector> {
    let parts = values.into_iter().map(plainest).collect_vec();
    let is_total = |expr: &Expr| operands(Op::Add, expr).into_iter().sorted().eq(heaps.iter().sorted());
    guards.append(&mut conditions);
    let mut conditions = guards;
    if !conditions.iter().chain(&parts).any(may_fail) {
        for (heap, part) in heaps.iter().zip(&parts) {
            let Some(least) = least(part, 0).filter(|least| *least >= IBig::ONE) else { continue };
            conditions.retain(|condition| !is_implied(condition, part, &least, heap));
        }
    }
    conditions.retain(|own| {
        !inequality(own).is_some_and(|(low, high, gap)| is_total(high) && *low == integer(1 - i64::from(gap)))
    });
    match domain {
        Some(Domain::Range(Expr::Number(first), last)) if first >= IBig::ONE => {
            conditions.splice(..0, (first > IBig::ONE).then(|| Expr::binary(Op::AtLeast, K, Expr::Number(first))));
            if !is_total(&last) {
                bound(&last, &parts, heaps, &mut conditions)?;
            }
        }
        Some(_) => return None,
        None => {}
    }
    let reads_the_state = conditions.iter().chain(&parts).any(|expr| expr.names(&|_| true));
    (lowers_the_total(&parts) && !reads_the_state).then(|| Vector { condition: all_of(conditions), parts })
}

/// A multiple of `k` has one spelling.
fn plainest(part: Expr) -> Expr {
    match linear(&part, &[K]) {
        Some([0, constant]) => integer(constant),
        Some([1, 0]) => K,
        Some([-1, 0]) => Expr::Negate(Box::new(K)),
        Some([factor, 0]) => Expr::binary(Op::Mul, integer(factor), K),
        _ => part,
    }
}

fn lowers_the_total(parts: &[Expr]) -> bool {
    let total = parts.iter().fold(Expr::number(0), |total, part| plus(&total, part));
    match linear(&total, &[K]) {
        Some([factor, constant]) => factor >= 0 && factor + constant >= 1,
        None => least(&total, 0) >= Some(IBig::ONE),
    }
}

/// Adds the condition `k <= last`, unless the heaps see to that. Some heap must keep `k` within the total.
fn bound(last: &Expr, parts: &[Expr], heaps: &[Expr], conditions: &mut Vec<Expr>) -> Option<()> {
    // A heap loses at least so many times `k`.
    let factor = |part: &Expr| match linear(part, &[K]) {
        Some([factor, extra]) if extra >= 0 => factor,
        _ => 0,
    };
    let factor_of = |heap: &Expr| Some(factor(&parts[heaps.iter().position(|own| own == heap)?]));
    parts.iter().find(|part| factor(part) > 0)?;
    for end in operands(Op::Min, last) {
        match end {
            Expr::Binary(Op::Div, heap, divisor) => {
                (1..=factor_of(heap)?).contains(&divisor.constant()?.try_into().ok()?).then_some(())?;
            }
            _ if !end.names(&|_| true) => conditions.insert(0, Expr::binary(Op::AtMost, K, end.clone())),
            heap => (factor_of(heap)? > 0).then_some(())?,
        }
    }
    Some(())
}
