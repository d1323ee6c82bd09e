//! Puts one-line rules as a program on a list of heaps, which keep their places.

use lastone_base::error::{Error, Result};

use super::takes::{HEAP, Take};
use super::{Lowering, RawRule, add_variable, change, raw};
use crate::expr::build::{by, call, plus};
use crate::expr::{Domain, Expr, Function, Op, Sort};
use crate::program::{Assignment, Operation, Program};
use crate::rules::{Coupling, Moves};

/// Moore's Nim has a `move` for each number of heaps that it may touch, with two `for`s for each heap.
const MOST_TOUCHED: u64 = 32;

fn item(heaps: &Expr, index: &Expr) -> Expr {
    Expr::Call(Function::Item, vec![heaps.clone(), index.clone()])
}

fn change_at(variable: usize, index: &Expr, operation: Operation, amount: &Expr) -> Assignment {
    Assignment { index: Some(index.clone()), ..change(variable, operation, amount.clone()) }
}

impl Lowering<'_> {
    /// Any number of heaps, of rules that never split one.
    pub(super) fn listed_heaps(mut self) -> Result<Program> {
        let mut program = self.program();
        let heaps = add_variable(&mut program, &self.fresh("heaps"), Sort::List, None);
        self.add_turns(&mut program, false, &mut |own, moves| own.on_listed_heaps(moves, &heaps))?;
        Ok(program)
    }

    fn on_listed_heaps(&mut self, moves: &Moves, heaps: &Expr) -> Result<Vec<RawRule>> {
        let (each, i) = self.each("i", Domain::Items(call(Function::Indices, heaps)));
        let rule = |Take { mut clauses, amount, .. }| {
            clauses.insert(0, each.clone());
            raw(clauses, vec![change_at(0, &i, Operation::Subtract, &amount)], &item(heaps, &i), &amount)
        };
        let mut rules: Vec<RawRule> = self.takes(moves)?.into_iter().map(rule).collect();
        match moves.coupling {
            Some(Coupling::Staircase) => rules.push(self.step_down(0, heaps)),
            Some(Coupling::Moore(most @ ..=MOST_TOUCHED)) => {
                rules.extend((1..=most).map(|count| self.take_from_several(count, heaps)));
            }
            Some(Coupling::Moore(_)) => {
                return Err(Error::unsupported(format!(
                    "lastone writes `moore` as a program up to `moore {MOST_TOUCHED}`"
                )));
            }
            _ => {}
        }
        Ok(rules)
    }

    /// The move of the staircase, which takes nothing from the total.
    pub(super) fn step_down(&self, variable: usize, heaps: &Expr) -> RawRule {
        let (each, i) = self.each("i", Domain::Range(Expr::number(1), by(Op::Sub, &call(Function::Len, heaps), 1)));
        let (amounts, k) = self.each("k", Domain::Range(Expr::number(1), item(heaps, &i)));
        let below = by(Op::Sub, &i, 1);
        let steps =
            vec![change_at(variable, &i, Operation::Subtract, &k), change_at(variable, &below, Operation::Add, &k)];
        raw(vec![each, amounts], steps, &HEAP, &Expr::number(0))
    }

    /// Takes any amounts from exactly `count` heaps.
    fn take_from_several(&self, count: u64, heaps: &Expr) -> RawRule {
        let (mut clauses, mut changes, mut amounts) = (Vec::new(), Vec::new(), Vec::new());
        let mut places = Domain::Items(call(Function::Indices, heaps));
        for number in 1..=count {
            let (each_place, i) = self.each(&format!("i{number}"), places);
            let (each_amount, k) = self.each(&format!("k{number}"), Domain::Range(Expr::number(1), item(heaps, &i)));
            places = Domain::Range(Expr::number(0), by(Op::Sub, &i, 1));
            clauses.extend([each_place, each_amount]);
            changes.push(change_at(0, &i, Operation::Subtract, &k));
            amounts.push(k);
        }
        let total = amounts.into_iter().reduce(|total, amount| plus(&total, &amount)).unwrap_or(Expr::number(0));
        raw(clauses, changes, &HEAP, &total)
    }
}
