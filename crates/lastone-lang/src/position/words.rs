//! A move of a program in the words of its `as`.

use dashu_base::{SquareRoot, UnsignedAbs};
use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};

use super::Instance;
use super::choices::Operands;
use crate::expr::{Clause, Datum, Domain, Expr, Function, Scope};
use crate::program::Program;
use crate::program::play::Copies;

/// The work that may go into finding the statement behind a move that a proof has named.
const TRACING_STEPS: u64 = 1 << 20;

/// The words for the move from `scope` that leaves `left`, if its statement has any.
pub(super) fn of(
    instance: &Instance,
    scope: &Scope,
    operands: Option<&Operands>,
    left: &Copies,
    meter: &mut Meter,
) -> Result<Option<String>> {
    let problem = instance.game.problem();
    if problem.words.iter().all(Option::is_none) {
        return Ok(None);
    }
    let way = match operands {
        Some(operands) => Some((operands.rule, operands.locals.clone())),
        None => traced(instance.program(), scope, left, meter)?,
    };
    let Some((statement, values)) = way else { return Ok(None) };
    let names = instance.program().moves[statement].clauses.iter().rev().filter_map(|clause| match clause {
        Clause::For(name, _) => Some(name.clone()),
        Clause::If(_) => None,
    });
    problem.words_of(statement, scope, &names.zip(values).collect_vec(), meter)
}

/// The statement that leaves `left`, and the values of its `for`s. A range may be huge, so only likely values are tried.
fn traced(program: &Program, scope: &Scope, left: &Copies, meter: &Meter) -> Result<Option<(usize, Vec<Datum>)>> {
    let narrowed = narrowed(program, likely_values(&scope.state, left));
    let without_empty_heaps = |mut rows: Copies| {
        rows.retain(|(row, _)| !program.splits() || row[0] != Datum::Number(IBig::ZERO));
        rows.sort();
        rows
    };
    let (wanted, mut found) = (without_empty_heaps(left.clone()), None);
    let budget = meter.budget().clone().with_effort(TRACING_STEPS);
    let looked = narrowed.each_play(scope, &mut 0, &mut budget.meter(), &mut |play, _| {
        if without_empty_heaps(play.rows()) == wanted {
            found = Some((play.rule, play.locals));
        }
        Ok(found.is_none())
    });
    match looked {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        _ => Ok(found),
    }
}

/// The program in which each `for` over a range tries only the `likely` values.
pub(super) fn narrowed(program: &Program, likely: Vec<IBig>) -> Program {
    let likely = Expr::List(likely.into_iter().map(Expr::Number).collect());
    let mut narrowed = program.clone();
    for rule in &mut narrowed.moves {
        for clause in std::mem::take(&mut rule.clauses) {
            let Clause::For(name, Domain::Range(first, last)) = clause else {
                rule.clauses.push(clause);
                continue;
            };
            let range = Expr::Call(Function::Range, vec![first, last]);
            let is_within = Expr::Call(Function::In, vec![Expr::Name(name.clone()), range]);
            rule.clauses.extend([Clause::For(name, Domain::Items(likely.clone())), Clause::If(is_within)]);
        }
    }
    narrowed
}

/// The places that have changed, their new values, their changes, and the roots of those.
fn likely_values(before: &[Datum], left: &Copies) -> Vec<IBig> {
    let mut values = vec![IBig::ZERO, IBig::ONE];
    for (old, new) in left.iter().flat_map(|(row, _)| before.iter().zip(row)) {
        for (place, (old, new)) in old.items().iter().zip(new.items()).enumerate().filter(|(_, (old, new))| old != new)
        {
            let change = (old - new).unsigned_abs();
            values.extend([change.sqrt().into(), change.into(), place.into(), new.clone()]);
        }
    }
    values.into_iter().unique().collect()
}
