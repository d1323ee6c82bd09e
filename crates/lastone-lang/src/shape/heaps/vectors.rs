//! Recognises moves that take constants, or multiples of one `k`, from several heaps.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::splits::linear;
use super::{K, all_of, flattened, is_implied};
use crate::expr::{Domain, Expr, Name, Op, Role};
use crate::program::{MoveRule, Operation, Program};
use crate::rules::vectors::Vector;
use crate::rules::{Coupling, Moves};

pub(super) fn moves(program: &Program, rules: &[MoveRule], meter: &mut Meter) -> Result<Option<Moves>> {
    let mut vectors = Vec::new();
    for rule in rules {
        let values: Vec<&Expr> = rule.assignments.iter().map(|assignment| &assignment.value).collect();
        let found = flattened(&rule.clauses, &values, None, meter)?;
        let Some(vector) =
            found.and_then(|(domain, conditions, values)| vector(program, rule, domain, conditions, &values))
        else {
            return Ok(None);
        };
        vectors.push(vector);
    }
    vectors.sort();
    vectors.dedup();
    Ok((!vectors.is_empty()).then(|| Moves { coupling: Some(Coupling::Vectors(vectors)), ..Moves::default() }))
}

fn vector(
    program: &Program,
    rule: &MoveRule,
    domain: Option<Domain>,
    mut conditions: Vec<Expr>,
    values: &[Expr],
) -> Option<Vector> {
    // What each heap loses: a constant, or with a `for` a factor of `k`.
    let mut factors = vec![0; program.variables.len()];
    for (assignment, value) in rule.assignments.iter().zip(values) {
        let factor = match (linear(value)?, &domain) {
            ([0, 0, factor], None) | ([0, factor, 0], Some(_)) => factor,
            _ => return None,
        };
        factors[assignment.variable] += match assignment.operation {
            Operation::Subtract => factor,
            Operation::Add => -factor,
            Operation::Set => return None,
        };
    }
    let part = |factor: &i64| match (*factor, &domain) {
        (0, _) | (_, None) => Expr::Number((*factor).into()),
        (1, _) => K,
        (-1, _) => Expr::Negate(Box::new(K)),
        _ => Expr::binary(Op::Mul, Expr::Number((*factor).into()), K),
    };
    let parts: Vec<Expr> = factors.iter().map(part).collect();
    for ((variable, part), factor) in
        program.variables.iter().zip(&parts).zip(&factors).filter(|(_, factor)| **factor > 0)
    {
        conditions
            .retain(|condition| !is_implied(condition, part, &(*factor).into(), &Expr::Name(variable.name.clone())));
    }
    match domain {
        Some(Domain::Range(Expr::Number(first), last)) if first >= IBig::ONE => {
            conditions.splice(..0, (first > IBig::ONE).then(|| Expr::binary(Op::AtLeast, K, Expr::Number(first))));
            bound(&last, &factors, &mut conditions)?;
        }
        Some(_) => return None,
        None => {}
    }
    let is_a_vector = factors.iter().sum::<i64>() > 0 && !conditions.iter().any(|condition| condition.names(&|_| true));
    is_a_vector.then(|| Vector { condition: all_of(conditions), parts })
}

/// Adds the condition `k <= last`, unless the heaps see to that.
fn bound(last: &Expr, factors: &[i64], conditions: &mut Vec<Expr>) -> Option<()> {
    let factor_of =
        |heap: &Expr| if let Expr::Name(Name { role: Role::State(index), .. }) = heap { factors[*index] } else { 0 };
    match last {
        Expr::Binary(Op::Min, left, right) => bound(left, factors, conditions).and(bound(right, factors, conditions)),
        Expr::Binary(Op::Div, heap, divisor) => {
            (1..=factor_of(heap)).contains(&divisor.constant()?.try_into().ok()?).then_some(())
        }
        Expr::Number(_) => {
            conditions.insert(0, Expr::binary(Op::AtMost, K, last.clone()));
            Some(())
        }
        heap => (factor_of(heap) > 0).then_some(()),
    }
}
