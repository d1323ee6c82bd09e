//! What a move makes of the numbers of the state.

use itertools::Itertools;

use super::Known;
use crate::expr::build::{minus, plus};
use crate::expr::{Clause, Domain, Expr, Name, Op};
use crate::program::{Assignment, MoveRule, Operation, Program};

/// The value that `rule` gives a number of the state. `None` for a list, and for a heap that splits.
pub fn new_number(program: &Program, rule: &MoveRule, variable: usize) -> Option<Expr> {
    let old = Expr::Name(program.variables[variable].name.clone());
    let apply = |value: Expr, change: &Assignment| match change.operation {
        Operation::Set => change.value.clone(),
        Operation::Add => plus(&value, &change.value),
        Operation::Subtract => minus(&value, &change.value),
    };
    let changes = rule.assignments.iter().filter(|change| change.variable == variable);
    Some(old).filter(|old| !old.is_list()).map(|old| changes.fold(old, apply)).filter(|new| !new.is_list())
}

/// Whether `rule` sets some variable to `local` itself.
pub fn sets_to(rule: &MoveRule, local: &Name) -> bool {
    let local = Expr::Name(local.clone());
    rule.assignments.iter().any(|change| change.operation == Operation::Set && change.value == local)
}

/// `rule`, with a loop over an amount to subtract cut off where nothing would be left.
pub fn clipped(program: &Program, rule: &MoveRule, known: &Known) -> MoveRule {
    let (mut rule, mut known) = (rule.clone(), known.clone());
    let unsigned = program.variables.iter().positions(|variable| !variable.is_signed);
    let falls = unsigned.filter_map(|variable| match new_number(program, &rule, variable)? {
        Expr::Binary(Op::Sub, old, amount) if *old == Expr::Name(program.variables[variable].name.clone()) => {
            Some((*old, *amount))
        }
        _ => None,
    });
    let falls = falls.collect_vec();
    for clause in &mut rule.clauses {
        if let Clause::For(name, Domain::Range(_, last)) = clause
            && let Some((old, _)) = falls.iter().find(|(_, amount)| *amount == Expr::Name(name.clone()))
            && !known.at_most(last, old)
        {
            *last =
                if known.at_most(old, last) { old.clone() } else { Expr::binary(Op::Min, last.clone(), old.clone()) };
        }
        known.enter(clause);
    }
    rule
}
