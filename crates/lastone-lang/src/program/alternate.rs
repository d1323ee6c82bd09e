//! States `again` and `score` by plain moves, so that the search knows only players who take turns.

use super::{Assignment, MoveRule, Operation, Program, Variable};
use crate::expr::build::by;
use crate::expr::{Clause, Expr, Name, Op, Role, Sort};

/// The values of the added variable, which is 0 while play goes on as usual.
const MUST_PASS: u64 = 1;
const IS_OVER: u64 = 2;

impl Program {
    /// The same game with one more variable, if it needs that.
    ///
    /// After a move with `again` the opponent must pass. Where a `score` holds, the only move gains it and ends the game.
    pub fn alternating(mut self) -> Self {
        if !self.moves_again() && self.scores.is_empty() {
            return self;
        }
        let variable = self.variables.len();
        let name = Name::new("phase of the turn", Role::State(variable), Sort::Number);
        let is = |phase: u64| by(Op::Equal, &Expr::Name(name.clone()), phase);
        let set =
            |phase: u64| Assignment { variable, index: None, operation: Operation::Set, value: Expr::number(phase) };
        let only_sets = |phase: u64, gain: Option<Expr>, condition: Expr| MoveRule {
            assignments: vec![set(phase)],
            gain,
            again: false,
            clauses: vec![Clause::If(condition)],
        };
        for ending in &mut self.endings {
            ending.condition = Expr::binary(Op::And, is(0), ending.condition.clone());
        }
        let mut added = vec![only_sets(0, None, is(MUST_PASS))];
        let mut goes_on = is(0);
        for score in std::mem::take(&mut self.scores) {
            let ends_here = Expr::binary(Op::And, goes_on.clone(), score.condition.clone());
            added.push(only_sets(IS_OVER, Some(score.for_the_mover()), ends_here));
            goes_on = Expr::binary(Op::And, goes_on, Expr::Not(Box::new(score.condition)));
        }
        for rule in &mut self.moves {
            rule.clauses.insert(0, Clause::If(goes_on.clone()));
            if std::mem::take(&mut rule.again) {
                rule.assignments.push(set(MUST_PASS));
            }
        }
        self.moves.extend(added);
        self.variables.push(Variable { name, start: Some(Expr::number(0)), is_signed: false });
        self
    }
}
