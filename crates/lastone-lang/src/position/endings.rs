//! How the end of a program's game is told.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;

use super::Position;
use crate::expr::{Clause, Expr, Name, Op, Role, Sort};
use crate::program::{MoveRule, Verdict};

impl Position {
    /// The ending that holds, as in `lose if mouse==0`. Of tests that `||` joins, it has only the first that holds.
    pub fn ending_in_words(&self, budget: &Budget) -> Result<Option<String>> {
        let Some((instance, row)) = self.lone_row() else { return Ok(None) };
        let (program, scope) = (instance.program(), instance.scope(row, self.turn.is_second_player));
        let scores = program.scores.iter().map(|score| (format!("score {}", score.lead), &score.condition));
        let word = |verdict: Verdict| Verdict::NAMED[verdict as usize].0.to_owned();
        let endings = program.endings.iter().map(|ending| (word(ending.verdict), &ending.condition));
        for (result, condition) in scores.chain(endings) {
            for case in joined_by(Op::Or, condition) {
                if case.holds(&scope, &mut budget.meter())? {
                    return Ok(Some(format!("{result} if {case}")));
                }
            }
        }
        Ok(None)
    }

    /// What the player to move and the other one play as, where each moves one variable of their own: `mouse` and `cat`.
    pub fn sides(&self) -> Option<[String; 2]> {
        let program = self.lone_row()?.0.program();
        let mut moved = [Vec::new(), Vec::new()];
        for rule in &program.moves {
            let side = (0..2).find(|side| is_only_for(rule, *side as u64 + 1))?;
            moved[side].extend(rule.assignments.iter().map(|change| change.variable));
        }
        if self.turn.is_second_player {
            moved.reverse();
        }
        let [own, other] = moved.map(|variables| variables.into_iter().all_equal_value().ok());
        (own != other).then_some([own?, other?].map(|variable| program.variables[variable].name.text.to_string()))
    }
}

fn is_only_for(rule: &MoveRule, player: u64) -> bool {
    let mover = Expr::Name(Name::new("player", Role::Player, Sort::Number));
    let test = Expr::binary(Op::Equal, mover, Expr::number(player));
    rule.clauses.iter().any(|clause| matches!(clause, Clause::If(own) if joined_by(Op::And, own).contains(&&test)))
}

fn joined_by(op: Op, expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(own, left, right) if *own == op => [joined_by(op, left), joined_by(op, right)].concat(),
        _ => vec![expr],
    }
}
