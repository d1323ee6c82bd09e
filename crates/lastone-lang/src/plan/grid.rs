//! The table that holds every position: its bounds, its order, and how much of it is needed at a time.

use itertools::Itertools;

use super::{Known, Plan, least_that, new_number};
use crate::expr::build::{by, call, plus, replaced};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort};
use crate::program::{MoveRule, Program};

/// More variables than this make a table that is mostly empty.
const MOST_AXES: usize = 3;

/// A table in which the moves of each entry lead to entries that are filled before it.
#[derive(Clone)]
pub struct Grid {
    /// Outermost first.
    pub axes: Vec<Axis>,
    /// Whether the second player's entry of a position is filled before the first player's, who may pass.
    pub starts_with_second: bool,
    /// How many values of the outermost axis are needed at a time, with the one being filled, if not all.
    pub window: Option<u64>,
    /// If the one move jumps to any later entry for a gain that depends on that entry alone, the program in which it
    /// only jumps to the next. An entry is then the better of that jump and the entry before it.
    pub running_best: Option<Program>,
    /// What holds in every entry that play reaches.
    pub known: Known,
}

/// One variable of a table.
#[derive(Clone)]
pub struct Axis {
    pub variable: usize,
    pub low: Expr,
    /// It reads the givens, and the [tops](top_of) of the variables whose start the givens do not decide.
    pub high: Expr,
    /// Whether play raises it, so that the table is filled from `high` down.
    pub rises: bool,
}

/// The name of the largest value that a variable starts with.
pub fn top_of(variable: &Name) -> Name {
    Name::new(&format!("{}__max", variable.text), Role::Local, Sort::Number)
}

impl Plan<'_> {
    /// The table, if one is proved to hold every position.
    pub fn grid(&self) -> Option<Grid> {
        let mut bounded = self.clone();
        let (axes, starts_with_second) = bounded.axes()?;
        let window = bounded.window(axes.first()?);
        Some(Grid { starts_with_second, window, ..bounded.grid_over(axes) })
    }

    /// The table on `axes`, which the caller knows to hold every position. It has no window.
    pub fn grid_over(&self, axes: Vec<Axis>) -> Grid {
        let running_best = self.running_best(&axes[0]);
        Grid { axes, starts_with_second: false, window: None, running_best, known: self.known.clone() }
    }

    fn window(&self, axis: &Axis) -> Option<u64> {
        let old = self.value_of(axis.variable);
        let moves_at_most = |step: u64| {
            self.always(axis.variable, |known, new| {
                let (low, high) = if axis.rises { (&old, new) } else { (new, &old) };
                known.at_most(high, &by(Op::Add, low, step))
            })
        };
        least_that(&moves_at_most).map(|longest_step| longest_step + 1)
    }

    fn running_best(&self, axis: &Axis) -> Option<Program> {
        let program = Some(self.program).filter(|program| program.is_plain())?;
        let ([rule], [variable], []) = (&program.moves[..], &program.variables[..], &program.endings[..]) else {
            return None;
        };
        let ([Clause::For(target, Domain::Range(first, last))], Some(gain)) = (&rule.clauses[..], &rule.gain) else {
            return None;
        };
        let target = Expr::Name(target.clone());
        let next = by(if axis.rises { Op::Add } else { Op::Sub }, &Expr::Name(variable.name.clone()), 1);
        let (near, far) = if axis.rises { (first, last) } else { (last, first) };
        let is_fixed = |expr: &Expr| !expr.names(&|name| matches!(name.role, Role::State(_) | Role::Player));
        if *near != next || !is_fixed(far) || !is_fixed(gain) || new_number(program, rule, 0)? != target {
            return None;
        }
        let mut stepping = program.clone();
        stepping.moves[0].clauses = vec![Clause::If(Expr::binary(Op::AtMost, first.clone(), last.clone()))];
        stepping.map(&mut |expr| replaced(expr, &|part| (*part == target).then(|| next.clone()))).ok()
    }

    /// The axes, which are then known to hold, and whether the second player's entries come first.
    fn axes(&mut self) -> Option<(Vec<Axis>, bool)> {
        let program = self.program;
        if program.variables.len() > MOST_AXES || program.variables.iter().any(|variable| variable.name.is_list()) {
            return None;
        }
        let top = |index: usize| {
            self.fixed_start(index).cloned().unwrap_or_else(|| Expr::Name(top_of(&program.variables[index].name)))
        };
        let tops = (0..program.variables.len()).map(top).collect_vec();
        let mut bounds = vec![None; tops.len()];
        // The bound of one variable may rest on that of a later one.
        for index in (0..tops.len()).cycle().take(2 * tops.len()) {
            bounds[index] = bounds[index].take().or_else(|| self.bound(index, &tops));
        }
        let (order, passes) = self.order(tops.len(), |rule, variable| self.rises(rule, variable, Function::Sum));
        // A pass reads the other player's entry. That can be filled first, unless they may pass too.
        let player = Expr::Name(Name::new("player", Role::Player, Sort::Number));
        let only_first_passes = passes.iter().all(|known| known.at_most(&player, &Expr::number(1)));
        let only_second_passes = passes.iter().all(|known| known.at_least(&player, 2));
        let one_side_passes =
            program.uses_player() && order.len() == tops.len() && (only_first_passes || only_second_passes);
        if !passes.is_empty() && !one_side_passes {
            return None;
        }
        let unordered =
            (0..tops.len()).filter(|index| order.iter().all(|(own, _)| own != index)).map(|index| (index, false));
        let axis = |(variable, rises): (usize, bool)| {
            let floor = self
                .fixed_start(variable)
                .filter(|start| self.known.at_most(start, &self.value_of(variable)) && self.known.at_least(start, 0));
            Some(Axis {
                variable,
                low: floor.cloned().unwrap_or(Expr::number(0)),
                high: bounds[variable].clone()?,
                rises,
            })
        };
        let axes = order.iter().copied().chain(unordered).map(axis).collect::<Option<_>>()?;
        Some((axes, !only_second_passes))
    }

    /// A number that `variable` never passes, which is then known.
    fn bound(&mut self, variable: usize, tops: &[Expr]) -> Option<Expr> {
        let of_given = |given: &Name| match Expr::Name(given.clone()) {
            list if given.is_list() => call(Function::Len, &list),
            number => number,
        };
        let constants = std::cell::RefCell::new(Vec::new());
        let conditions = self.program.endings.iter().map(|ending| &ending.condition);
        for expr in conditions.chain(self.program.moves.iter().flat_map(MoveRule::exprs)) {
            expr.any(&|part| {
                constants.borrow_mut().extend(part.constant().map(|_| part.clone()));
                false
            });
        }
        let constants = constants.into_inner().into_iter().unique().sorted().tail(3);
        let simple = tops
            .iter()
            .cloned()
            .chain(self.program.givens.iter().map(of_given))
            .chain(constants)
            .unique()
            .collect_vec();
        let sums = simple.iter().tuple_combinations().map(|(a, b)| plus(a, b));
        let (start, before) = (&tops[variable], self.known.clone());
        for candidate in [start.clone()].into_iter().chain(simple.iter().cloned()).chain(sums).take(40) {
            let is_above = before.at_most(start, &candidate);
            let bound = if is_above { candidate } else { Expr::binary(Op::Max, candidate, start.clone()) };
            self.known = before.clone();
            self.known.assume_at_most(&self.value_of(variable), &bound);
            if self.always(variable, |known, new| known.at_most(new, &bound)) {
                return Some(bound);
            }
        }
        self.known = before;
        None
    }
}
