//! How many moves a game can have, which is how deep a recursion goes.

use super::{Plan, Ranges, new_number};
use crate::expr::{Clause, Domain, Expr, Function, Op};
use crate::program::MoveRule;

/// A number that is halved or doubled is taken to have no more bits than this, unless it is known to.
const USUAL_BITS: f64 = 64.0;

/// A number, or the sum or the length of a list, and a way for it to go.
#[derive(Clone, Copy, PartialEq)]
struct Measure {
    variable: usize,
    function: Function,
    rises: bool,
}

impl Plan<'_> {
    /// A bound on the moves of a game that repeats no position, from the ranges of its `start` and of all its `play`.
    pub fn longest_game(&self, start: &Ranges, play: &Ranges) -> f64 {
        let mut one_way = Vec::new();
        for (variable, own) in self.program.variables.iter().enumerate() {
            let functions: &[Function] =
                if own.name.is_list() { &[Function::Sum, Function::Len] } else { &[Function::Sum] };
            for (&function, rises) in functions.iter().flat_map(|function| [(function, false), (function, true)]) {
                let measure = Measure { variable, function, rises };
                if self.rules.iter().all(|rule| self.scales(rule, measure, play) || self.moves_by(rule, measure, 0)) {
                    one_way.push(measure);
                }
            }
        }
        // Rules that use up the same measure in the same way share its room.
        let mut used: Vec<(Measure, f64)> = Vec::new();
        for rule in &self.rules {
            let turns = |&measure: &Measure| {
                let room = self.room(measure, if measure.rises { play } else { start });
                if self.scales(rule, measure, play) {
                    return Some((measure, if room.is_finite() { (room + 1.0).log2() + 1.0 } else { USUAL_BITS }));
                }
                self.moves_by(rule, measure, 1).then_some((measure, room))
            };
            match one_way.iter().filter_map(turns).min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some(least) if !used.contains(&least) => used.push(least),
                Some(_) => {}
                None => return f64::INFINITY,
            }
        }
        used.iter().map(|(_, turns)| turns).sum()
    }

    /// The most that `measure` can be.
    fn room(&self, measure: Measure, ranges: &Ranges) -> f64 {
        if self.program.variables[measure.variable].is_signed {
            return f64::INFINITY;
        }
        let value = self.value_of(measure.variable);
        let whole = if value.is_list() { Expr::Call(measure.function, vec![value]) } else { value };
        let extent = ranges.clone().of(&whole);
        extent.high - extent.low.min(0.0)
    }

    fn moves_by(&self, rule: &MoveRule, measure: Measure, least: u64) -> bool {
        let known = self.within(rule);
        let signed = |rise: &Expr| if measure.rises { rise.clone() } else { Expr::Negate(Box::new(rise.clone())) };
        let rises = self.rises(rule, measure.variable, measure.function);
        rises.is_some_and(|all| all.iter().all(|rise| known.at_least(&signed(rise), least)))
    }

    /// Whether `rule` at least halves or doubles a number, unless it leaves it as it is.
    fn scales(&self, rule: &MoveRule, measure: Measure, play: &Ranges) -> bool {
        let old = self.value_of(measure.variable);
        let new = match self.program.split_of(rule).filter(|_| measure.variable == 0) {
            Some(Expr::Call(Function::Repeat, of)) => match &of[0] {
                Expr::List(parts) if parts.len() == 1 => Some(parts[0].clone()),
                _ => None,
            },
            _ => new_number(self.program, rule, measure.variable),
        };
        let (mut within, _) = play.within(self.program, rule);
        match (new, measure.rises) {
            _ if within.of(&old).low < 0.0 => false,
            (Some(Expr::Binary(Op::Div, whole, by)), false) => *whole == old && within.of(&by).low >= 1.0,
            (Some(Expr::Binary(Op::Mul, a, b)), true) => {
                *a == old && within.of(&b).low >= 1.0 || *b == old && within.of(&a).low >= 1.0
            }
            (Some(Expr::Name(name)), false) => {
                rule.clauses.contains(&Clause::For(name, Domain::Items(Expr::Call(Function::Divisors, vec![old]))))
            }
            _ => false,
        }
    }
}
