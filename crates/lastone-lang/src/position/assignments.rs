//! The changes that a move of a program makes, in the program's own terms.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::natural::brief;

use super::Instance;
use super::choices::Operands;
use crate::expr::{Datum, Sort};
use crate::program::play::{Copies, abridged};
use crate::program::{Assignment, Operation};

pub(super) fn as_written(instance: &Instance, play: &Operands) -> String {
    let program = instance.program();
    let change = |(assignment, (index, value)): (&Assignment, &(Option<IBig>, Datum))| {
        let index = index.as_ref().map(|index| format!("[{index}]")).unwrap_or_default();
        let value = match play.parts.as_ref().filter(|_| program.is_split(assignment)) {
            Some(parts) if parts.iter().all(|(_, copies)| copies.is_one()) => {
                abridged(&Datum::List(parts.iter().map(|(size, _)| size.clone()).collect()))
            }
            Some(parts) => parts.iter().map(|(size, copies)| format!("[{size}] * {}", brief(copies))).join(" + "),
            None => abridged(value),
        };
        let (symbol, _) = Operation::NAMED[assignment.operation as usize];
        format!("{}{index} {symbol} {value}", program.variables[assignment.variable].name.text)
    };
    program.moves[play.rule].assignments.iter().zip(&play.values).map(change).join(", ")
}

/// The changes that lead from `before` to the rows that are `left`.
pub(super) fn differences(instance: &Instance, before: &[Datum], left: &Copies) -> String {
    let variables = &instance.program().variables;
    let [(after, _)] = &left[..] else {
        let parts = Datum::List(left.iter().map(|(row, _)| row[0].items()[0].clone()).collect());
        return format!("{} = {}", variables[0].name.text, abridged(&parts));
    };
    let mut changes = Vec::new();
    for ((variable, before), after) in
        variables.iter().zip(before).zip(after).filter(|((_, before), after)| before != after)
    {
        let name = &variable.name.text;
        let step = |place: String, old: &IBig, new: &IBig| match old - new {
            fall if fall > IBig::ZERO => format!("{name}{place} -= {}", abridged(&Datum::Number(fall))),
            fall => format!("{name}{place} += {}", abridged(&Datum::Number(-fall))),
        };
        match (before, after) {
            (Datum::Number(old), Datum::Number(new)) => changes.push(step(String::new(), old, new)),
            (Datum::List(old), Datum::List(new)) if old.len() == new.len() && variable.name.sort == Sort::List => {
                let changed = (0..old.len()).filter(|index| old[*index] != new[*index]);
                changes.extend(changed.map(|index| step(format!("[{index}]"), &old[index], &new[index])));
            }
            _ => changes.push(format!("{name} = {}", abridged(after))),
        }
    }
    changes.join(", ")
}
