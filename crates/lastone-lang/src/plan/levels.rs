//! Levels: sets of positions between which there is no move, so that they can be worked out side by side.

use itertools::Itertools;

use super::{Known, Plan, least_that};
use crate::expr::build::{by, minus, plus};
use crate::expr::{Expr, Name, Op, Role, Sort};

/// The floors that are tried, the best first.
const FLOORS: [i64; 3] = [1, 0, -1];

/// A sum of the variables, each with a sign or left out, that every move lowers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Levels {
    /// 1, -1 or 0 for each variable.
    pub weights: Vec<i64>,
    /// The one player, 1 or 2, whose moves may also leave the sum as it is.
    pub passer: Option<i64>,
    /// The most that a move lowers it by.
    pub depth: Option<u64>,
    /// No move leads below this.
    pub floor: Option<i64>,
    /// For each variable, whether no move lowers it, and whether none raises it.
    pub trends: Vec<(bool, bool)>,
}

/// What holds where a move is made, and the state that it leaves.
type Step = (Known, Vec<Expr>);

impl Plan<'_> {
    /// The levels with the fewest variables, for a state of a few numbers.
    pub fn levels(&self) -> Option<Levels> {
        let count = self.program.variables.len();
        let old = (0..count).map(|variable| self.value_of(variable)).collect_vec();
        let mut steps: Vec<Step> = Vec::new();
        for rule in &self.rules {
            let new = (0..count).map(|variable| super::new_number(self.program, rule, variable));
            steps.push((self.within(rule), new.collect::<Option<_>>()?));
        }
        let always = |test: &dyn Fn(&Known, &[Expr]) -> bool| steps.iter().all(|(known, new)| test(known, new));
        let player = Expr::Name(Name::new("player", Role::Player, Sort::Number));
        let falls = |weights: &[i64], passer: Option<i64>| {
            always(&|known, new| {
                let (before, after) = (level(weights, &old), level(weights, new));
                let may_pass = match passer {
                    Some(1) => known.at_most(&player, &Expr::number(1)),
                    Some(_) => known.at_least(&player, 2),
                    None => false,
                };
                if may_pass { known.at_most(&after, &before) } else { known.below(&after, &before) }
            })
        };
        let passers: &[_] = if self.program.uses_player() { &[None, Some(2), Some(1)] } else { &[None] };
        let mut candidates = (0..count).map(|_| [0, 1, -1]).multi_cartesian_product().skip(1).collect_vec();
        candidates.sort_by_key(|weights| weights.iter().filter(|weight| **weight != 0).count());
        let (weights, &passer) =
            candidates.into_iter().cartesian_product(passers).find(|(weights, passer)| falls(weights, **passer))?;

        let falls_at_most = |depth: u64| {
            always(&|known, new| known.at_most(&level(&weights, &old), &by(Op::Add, &level(&weights, new), depth)))
        };
        let stays_above =
            |floor: &i64| always(&|known, new| known.at_most(&Expr::Number((*floor).into()), &level(&weights, new)));
        let trend = |variable: usize| {
            let never_falls = always(&|known, new| known.at_most(&old[variable], &new[variable]));
            (never_falls, always(&|known, new| known.at_most(&new[variable], &old[variable])))
        };
        let depth = least_that(&falls_at_most);
        let floor = FLOORS.into_iter().find(stays_above);
        Some(Levels { trends: (0..count).map(trend).collect(), weights, passer, depth, floor })
    }
}

fn level(weights: &[i64], state: &[Expr]) -> Expr {
    let add = |sum: Expr, (weight, value): (&i64, &Expr)| match weight {
        1 => plus(&sum, value),
        -1 => minus(&sum, value),
        _ => sum,
    };
    weights.iter().zip(state).fold(Expr::number(0), add)
}
