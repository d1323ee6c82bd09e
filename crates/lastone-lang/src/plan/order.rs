//! What holds of all play at once, by induction over the moves, and the order in which play goes.

use itertools::Itertools;

use super::{Known, Plan, clipped, new_number};
use crate::expr::build::{call, minus, plus};
use crate::expr::{Expr, Function, Role};
use crate::program::Program;
use crate::program::{MoveRule, Operation};

impl<'a> Plan<'a> {
    /// For play that may begin anywhere, whatever the start values say.
    pub fn from_anywhere(program: &'a Program, known: Known) -> Self {
        let rules = program.moves.iter().map(|rule| clipped(program, rule, &known)).collect();
        Self { program, rules, known }
    }

    /// For play from the start, where `known` holds of the givens.
    ///
    /// It finds the numbers that never pass their start, or never fall below it.
    pub fn of(program: &'a Program, known: Known) -> Self {
        let mut plan = Self::from_anywhere(program, known);
        for (index, variable) in program.variables.iter().enumerate().filter(|(_, own)| !own.name.is_list()) {
            let Some(start) = plan.fixed_start(index) else { continue };
            let name = Expr::Name(variable.name.clone());
            for (low, high, rises) in [(&name, start, false), (start, &name, true)] {
                // By induction over the moves.
                let mut trial = plan.clone();
                trial.known.assume_at_most(low, high);
                if trial.always(
                    index,
                    |known, new| if rises { known.at_most(start, new) } else { known.at_most(new, start) },
                ) {
                    plan.known = trial.known;
                }
            }
        }
        plan
    }

    /// The start value of a variable, if the givens decide it.
    pub(super) fn fixed_start(&self, variable: usize) -> Option<&'a Expr> {
        let start = self.program.variables[variable].start.as_ref();
        start.filter(|start| start.depends_only_on(&|name| matches!(name.role, Role::Given(_))))
    }

    pub(super) fn value_of(&self, variable: usize) -> Expr {
        Expr::Name(self.program.variables[variable].name.clone())
    }

    /// What holds where `rule` makes a move.
    pub(super) fn within(&self, rule: &MoveRule) -> Known {
        let mut known = self.known.clone();
        self.program.endings.iter().for_each(|ending| known.assume(&ending.condition, false));
        self.program.scores.iter().for_each(|score| known.assume(&score.condition, false));
        rule.clauses.iter().for_each(|clause| known.enter(clause));
        let unsigned = self.program.variables.iter().positions(|variable| !variable.is_signed);
        for new in unsigned.filter_map(|variable| new_number(self.program, rule, variable)) {
            known.assume_at_most(&Expr::number(0), &new);
        }
        known
    }

    /// The values that a number has in the heaps that `rule` leaves, if they can be listed.
    fn new_values(&self, rule: &MoveRule, variable: usize) -> Option<Vec<Expr>> {
        match self.program.split_of(rule).filter(|_| variable == 0) {
            Some(Expr::List(parts)) => Some(parts.clone()),
            Some(_) => None,
            None => new_number(self.program, rule, variable).map(|new| vec![new]),
        }
    }

    pub(super) fn always(&self, variable: usize, test: impl Fn(&Known, &Expr) -> bool) -> bool {
        self.rules.iter().all(|rule| {
            let known = self.within(rule);
            self.new_values(rule, variable).is_some_and(|values| values.iter().all(|new| test(&known, new)))
        })
    }

    /// By how much `rule` raises a number, or the length or sum of a list. A split has one rise for each part.
    pub(super) fn rises(&self, rule: &MoveRule, variable: usize, measure: Function) -> Option<Vec<Expr>> {
        let old = self.value_of(variable);
        if !old.is_list() {
            return Some(self.new_values(rule, variable)?.iter().map(|new| minus(new, &old)).collect());
        }
        let mut rise = Expr::number(0);
        for change in rule.assignments.iter().filter(|change| change.variable == variable) {
            let by = if change.index.is_some() { change.value.clone() } else { call(measure, &change.value) };
            rise = match (change.operation, &change.index) {
                (_, Some(_)) if measure == Function::Len => rise,
                (Operation::Add, _) => plus(&rise, &by),
                (Operation::Subtract, _) => minus(&rise, &by),
                (Operation::Set, None) => minus(&by, &call(measure, &old)),
                (Operation::Set, Some(index)) if rule.assignments.len() == 1 => {
                    minus(&by, &Expr::Call(Function::Item, vec![old.clone(), index.clone()]))
                }
                (Operation::Set, Some(_)) => return None,
            };
        }
        Some(vec![rise])
    }

    /// Picks measures one by one, each of which moves only one way under the rules that the earlier ones leave unmoved.
    ///
    /// Returns them with whether they rise, and what holds within each rule that may move none of them.
    pub(super) fn order(
        &self,
        measures: usize,
        rises: impl Fn(&MoveRule, usize) -> Option<Vec<Expr>>,
    ) -> (Vec<(usize, bool)>, Vec<Known>) {
        let mut left = self.rules.iter().map(|rule| (rule, self.within(rule))).collect_vec();
        let moves_by = |(rule, known): &(&MoveRule, Known), (measure, up): (usize, bool), least: u64| {
            let signed = |rise: &Expr| if up { rise.clone() } else { Expr::Negate(Box::new(rise.clone())) };
            rises(rule, measure).is_some_and(|all| all.iter().all(|rise| known.at_least(&signed(rise), least)))
        };
        let mut order: Vec<(usize, bool)> = Vec::new();
        loop {
            let unused = (0..measures).filter(|measure| order.iter().all(|(used, _)| used != measure));
            let mut ways = unused.cartesian_product([false, true]);
            let Some(way) = ways.find(|way| left.iter().all(|rule| moves_by(rule, *way, 0))) else { break };
            left.retain(|rule| !moves_by(rule, way, 1));
            order.push(way);
        }
        (order, left.into_iter().map(|(_, known)| known).collect())
    }

    /// Whether no position can come again.
    pub fn never_repeats(&self) -> bool {
        let variables = self.program.variables.len();
        let rises = |rule: &MoveRule, measure: usize| match measure.checked_sub(variables) {
            None => self.rises(rule, measure, Function::Sum),
            Some(variable) if variable < variables => self.rises(rule, variable, Function::Len),
            Some(_) => {
                let add =
                    |total: Expr, variable| Some(plus(&total, self.rises(rule, variable, Function::Sum)?.first()?));
                (0..variables).try_fold(Expr::number(0), add).map(|total| vec![total])
            }
        };
        self.order(2 * variables + 1, rises).1.is_empty()
    }
}
