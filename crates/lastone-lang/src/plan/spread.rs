//! Guesses how much of a table play reaches. A wrong guess costs only time.

use super::{Plan, sets_to};
use crate::expr::{Clause, Domain, Expr, Function, Op, Role};
use crate::program::{MoveRule, Operation, Program};

/// How many of the positions within the bounds play reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// A table would do much that play never asks for, so a search is quicker.
    Few,
    Most,
}

impl Plan<'_> {
    pub fn spread(&self) -> Spread {
        let program = self.program;
        let skips = |rule: &MoveRule| repeats_its_loop(program, rule) || goes_to_a_divisor(rule);
        if jumps(program) || program.moves.iter().any(skips) { Spread::Few } else { Spread::Most }
    }
}

/// Whether `rule` sets a number to a divisor of another.
fn goes_to_a_divisor(rule: &MoveRule) -> bool {
    rule.clauses.iter().any(|clause| {
        let Clause::For(name, Domain::Items(Expr::Call(Function::Divisors, _))) = clause else { return false };
        sets_to(rule, name)
    })
}

/// Whether `rule` has a loop, and sets a number that it never reads: a table would run that loop for each old value.
fn repeats_its_loop(program: &Program, rule: &MoveRule) -> bool {
    let is_read =
        |variable: usize| rule.exprs().any(|expr| expr.names(&|name| *name == program.variables[variable].name));
    let is_chosen = |value: &Expr| value.names(&|name| name.role == Role::Local);
    let mut changes = rule.assignments.iter();
    changes.any(|change| change.operation == Operation::Set && is_chosen(&change.value) && !is_read(change.variable))
}

/// Whether some move multiplies or divides the state.
fn jumps(program: &Program) -> bool {
    let of_state = |expr: &Expr| expr.names(&|name| matches!(name.role, Role::State(_)));
    let scales = |part: &Expr| {
        matches!(part, Expr::Binary(Op::Mul | Op::Div | Op::Rem | Op::ShiftLeft | Op::ShiftRight, ..)) && of_state(part)
    };
    program.moves.iter().flat_map(|rule| &rule.assignments).any(|change| change.value.any(&scales))
}
