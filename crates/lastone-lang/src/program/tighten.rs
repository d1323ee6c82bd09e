//! Narrows the `for`s of moves to the values that can give a move. The moves and their order stay as they are.
//! It also turns that order round, where that is asked for.

use super::{Assignment, MoveRule, Operation, Program};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op};

impl Program {
    pub fn tightened(&self) -> Self {
        let mut program = self.clone();
        for rule in &mut program.moves {
            for place in (0..rule.clauses.len()).rev() {
                only_divisors(rule, place);
                self.only_what_is_there(rule, place);
                tests_first(rule, place);
            }
        }
        program
    }

    /// The same moves, with the statements and the loops over numbers in the opposite order.
    pub fn backwards(&self) -> Self {
        let mut program = self.clone();
        program.moves.reverse();
        for clause in program.moves.iter_mut().flat_map(|rule| &mut rule.clauses) {
            let Clause::For(_, domain) = clause else { continue };
            let list = match domain {
                Domain::Range(first, last) => Expr::Call(Function::Range, vec![first.clone(), last.clone()]),
                Domain::Items(list) => list.clone(),
                Domain::Subsets(_) | Domain::Partitions(_) => continue,
            };
            *domain = Domain::Items(Expr::Call(Function::Reversed, vec![list]));
        }
        program
    }

    /// In `n -= k for k in 1..m`, no `k` above `n` is a move.
    fn only_what_is_there(&self, rule: &mut MoveRule, place: usize) {
        let Clause::For(name, Domain::Range(_, last)) = &mut rule.clauses[place] else { return };
        for assignment in &rule.assignments {
            let Assignment { variable, index: None, operation: Operation::Subtract, value } = assignment else {
                continue;
            };
            let there = Expr::Name(self.variables[*variable].name.clone());
            let is_alone = rule.assignments.iter().filter(|other| other.variable == *variable).count() == 1;
            // A short range is quicker to run through than to cut.
            let is_short = last.constant().is_some_and(|last| *last <= 8.into());
            let may_run_out = !there.is_list() && !self.variables[*variable].is_signed;
            if is_alone && !is_short && may_run_out && *value == Expr::Name(name.clone()) && *last != there {
                *last = Expr::binary(Op::Min, last.clone(), there);
            }
        }
    }
}

/// In `for k in 1..n if n > m`, a test that does not read `k` need not be made for each.
fn tests_first(rule: &mut MoveRule, mut place: usize) {
    while let [Clause::For(name, Domain::Range(first, last)), Clause::If(test), ..] = &rule.clauses[place..]
        && !last.is_closed()
        && !test.names(&|other| other == name)
        && [first, last, test].into_iter().all(cannot_fail)
    {
        rule.clauses.swap(place, place + 1);
        place += 1;
    }
}

fn cannot_fail(expr: &Expr) -> bool {
    expr.parts().all(|part| match part {
        Expr::Number(_) | Expr::Name(_) | Expr::Not(_) => true,
        Expr::Binary(Op::Div | Op::Rem, _, divisor) => divisor.constant().is_some_and(|divisor| *divisor > 0.into()),
        Expr::Binary(op, ..) => op.level() <= Op::COMPARISON || matches!(op, Op::Add | Op::Sub | Op::Min | Op::Max),
        _ => false,
    })
}

/// The `x` of a condition that starts with `x % k == 0`.
pub fn dividend<'a>(condition: &'a Expr, k: &Expr) -> Option<&'a Expr> {
    let remainder = match condition {
        Expr::Binary(Op::And, first, _) => return dividend(first, k),
        Expr::Binary(Op::Equal, remainder, zero) | Expr::Binary(Op::Equal, zero, remainder)
            if **zero == Expr::number(0) =>
        {
            remainder
        }
        Expr::Not(remainder) => remainder,
        _ => return None,
    };
    match &**remainder {
        Expr::Binary(Op::Rem, dividend, divisor) if **divisor == *k => Some(dividend),
        _ => None,
    }
}

/// `for k in 1..n if n % k == 0` need not try every `k`.
fn only_divisors(rule: &mut MoveRule, place: usize) {
    let [Clause::For(name, Domain::Range(first, last)), Clause::If(condition), ..] = &rule.clauses[place..] else {
        return;
    };
    let k = Expr::Name(name.clone());
    let Some(number @ Expr::Name(divided)) = dividend(condition, &k) else { return };
    if first.constant().is_none_or(|first| *first < 1.into()) || !last.names(&|name: &Name| name == divided) {
        return;
    }
    let range = Expr::Call(Function::Range, vec![first.clone(), last.clone()]);
    let is_positive = Expr::binary(Op::Greater, number.clone(), Expr::number(0));
    let divisors = Expr::Call(Function::Divisors, vec![number.clone()]);
    let candidates = Expr::If(Box::new(is_positive), Box::new(divisors), Box::new(range.clone()));
    let clauses =
        [Clause::For(name.clone(), Domain::Items(candidates)), Clause::If(Expr::Call(Function::In, vec![k, range]))];
    rule.clauses.splice(place..=place, clauses);
}
