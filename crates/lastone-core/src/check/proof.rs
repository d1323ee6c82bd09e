//! Holds a formula against what is proved of the game.

use dashu_int::IBig;
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{ErrorKind, Result};
use lastone_lang::expr::{Datum, Expr, Name, Op};
use lastone_lang::problem::{Measure, Problem, Values};
use lastone_prove::automata::{Assertion, Comparison, Reading};
use lastone_prove::fact::Status;

use super::Quantity;
use super::space::usual_least;
use crate::explain::ExplainOptions;
use crate::game::Game;

pub(super) enum Proof {
    Holds,
    /// The least start at which it seems to fail. That is still to be tested.
    Suspect(Values),
    Unknown,
}

pub(super) fn seek(
    game: &Game,
    problem: &Problem,
    quantity: Quantity,
    formula: &Expr,
    budget: &Budget,
) -> Result<Proof> {
    let reading = match quantity {
        Quantity::Wins => Reading::Wins,
        Quantity::Loses => Reading::Loses,
        Quantity::Grundy => Reading::Grundy,
        Quantity::Lead | Quantity::Output => return Ok(Proof::Unknown),
    };
    let inputs = problem.inputs();
    let Some(conditions) = conditions(game, problem, &inputs) else { return Ok(Proof::Unknown) };
    let assertion = Assertion { inputs: &inputs, conditions: &conditions, formula, reading };
    let allowance = || budget.clone().with_effort(efforts::PROOF_FOR_A_CHECK);
    let mut comparison = unless_it_fails(assertion.against_automaton(&game.0, &allowance()))?;
    if comparison == Comparison::Unknown && reading != Reading::Grundy {
        comparison = unless_it_fails(against_report(&assertion, game, problem, &allowance()))?;
    }
    Ok(match comparison {
        Comparison::Agrees => Proof::Holds,
        Comparison::Unknown => Proof::Unknown,
        Comparison::DiffersAt(numbers) => {
            let numbers = numbers.into_iter().map(|number| Datum::Number(number.into()));
            Proof::Suspect(Values(inputs.iter().cloned().zip(numbers).collect()))
        }
    })
}

/// Periods, theorems and families all give their formula to the report.
fn against_report(assertion: &Assertion, game: &Game, problem: &Problem, budget: &Budget) -> Result<Comparison> {
    let report = game.explain(&ExplainOptions::default(), budget)?;
    let proved = report.losing.filter(|losing| losing.status == Status::Proved);
    let Some((Some(losing), holds_for)) = proved.map(|losing| (losing.formula, losing.holds_for)) else {
        return Ok(Comparison::Unknown);
    };
    // The report may have used up the effort.
    let budget = &budget.restarted();
    let holds_for = holds_for.map(|text| problem.formula(&text, budget)).transpose()?;
    assertion.against_formula(&problem.formula(&losing, budget)?, holds_for.as_ref(), budget)
}

/// The tests come next, and report what is wrong with the game.
fn unless_it_fails(compared: Result<Comparison>) -> Result<Comparison> {
    match compared {
        Err(error) if error.kind() != ErrorKind::Interrupted => Ok(Comparison::Unknown),
        compared => compared,
    }
}

/// What every start keeps to, if all starts are of numbers from 0 up. The provers know no others.
fn conditions(game: &Game, problem: &Problem, inputs: &[Name]) -> Option<Vec<Expr>> {
    let (ranges, mut conditions) = (problem.ranges(), game.0.requirements().to_vec());
    for input in inputs {
        let name = Expr::Name(input.clone());
        let own: Vec<_> =
            ranges.iter().filter(|it| it.name.text == input.text && it.measure == Measure::Entries).collect();
        if input.is_list() || !(own.is_empty() || own.iter().any(|limit| is_natural(&limit.low))) {
            return None;
        } else if own.is_empty() {
            let least = Expr::number(usual_least(input, Measure::Entries).into());
            conditions.push(Expr::binary(Op::AtMost, least, name.clone()));
        }
        for limit in own {
            conditions.push(Expr::binary(Op::AtMost, limit.low.clone(), name.clone()));
            conditions.push(Expr::binary(Op::AtMost, name.clone(), limit.high.clone()));
        }
    }
    let is_grounded = |input: &Name| ranges.iter().all(|it| it.name.text != input.text || it.low.is_closed());
    let rests_on_grounded = |low: &Expr| low.depends_only_on(&is_grounded);
    ranges.iter().all(|limit| rests_on_grounded(&limit.low)).then_some(conditions)
}

/// Whether it is 0 or more wherever its names are.
fn is_natural(expr: &Expr) -> bool {
    match expr {
        Expr::Number(number) => *number >= IBig::ZERO,
        Expr::Name(_) => true,
        Expr::Binary(Op::Add | Op::Mul, left, right) => is_natural(left) && is_natural(right),
        _ => false,
    }
}
