//! What can be proved of all play at once: that it ends, and within which bounds its numbers stay.

use itertools::Itertools;
use lastone_lang::expr::build::{call, minus, plus};
use lastone_lang::expr::{Expr, Function, Name, Op, Role, Sort};
use lastone_lang::program::{MoveRule, Operation, Program};

use super::known::Known;
use super::moves::{clipped, new_number};

/// More variables than this make a table that is mostly empty.
const MOST_AXES: usize = 3;

/// One variable of a table.
#[derive(Clone)]
pub(crate) struct Axis {
    pub variable: usize,
    pub low: Expr,
    pub high: Expr,
    /// Whether play raises it, so that the table is filled from `high` down.
    pub rises: bool,
}

#[derive(Clone)]
pub(super) struct Outline<'a> {
    program: &'a Program,
    rules: Vec<MoveRule>,
    /// What holds in every position that play reaches.
    pub known: Known,
    /// Whether the [axes](Self::axes) leave the first player a pass, whose entry must then follow the second player's.
    pub first_may_pass: bool,
}

/// The name, in the code, of the largest value that a variable starts with.
pub(super) fn top_of(variable: &Name) -> Name {
    Name::new(&format!("{}__max", variable.text), Role::Local, Sort::Number)
}

impl<'a> Outline<'a> {
    pub(super) fn bare(program: &'a Program, known: Known) -> Self {
        let rules = program.moves.iter().map(|rule| clipped(program, rule, &known)).collect();
        Self { program, rules, known, first_may_pass: false }
    }

    /// With the numbers that never pass their start, or never fall below it.
    pub(super) fn of(program: &'a Program, known: Known) -> Self {
        let mut outline = Self::bare(program, known);
        for (index, variable) in program.variables.iter().enumerate().filter(|(_, own)| !own.name.is_list()) {
            let Some(start) = outline.fixed_start(index) else { continue };
            let name = Expr::Name(variable.name.clone());
            for (low, high, rises) in [(&name, start, false), (start, &name, true)] {
                // By induction over the moves.
                let mut trial = outline.clone();
                trial.known.assume_at_most(low, high);
                if trial.always(
                    index,
                    |known, new| if rises { known.at_most(start, new) } else { known.at_most(new, start) },
                ) {
                    outline.known = trial.known;
                }
            }
        }
        outline
    }

    /// The start value of a variable, if the givens decide it.
    fn fixed_start(&self, variable: usize) -> Option<&'a Expr> {
        let start = self.program.variables[variable].start.as_ref();
        start.filter(|start| start.depends_only_on(&|name| matches!(name.role, Role::Given(_))))
    }

    fn value_of(&self, variable: usize) -> Expr {
        Expr::Name(self.program.variables[variable].name.clone())
    }

    /// What holds where `rule` makes a move.
    fn within(&self, rule: &MoveRule) -> Known {
        let mut known = self.known.clone();
        self.program.endings.iter().for_each(|ending| known.assume(&ending.condition, false));
        rule.clauses.iter().for_each(|clause| known.enter(clause));
        for new in (0..self.program.variables.len()).filter_map(|variable| new_number(self.program, rule, variable)) {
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

    fn always(&self, variable: usize, test: impl Fn(&Known, &Expr) -> bool) -> bool {
        self.rules.iter().all(|rule| {
            let known = self.within(rule);
            self.new_values(rule, variable).is_some_and(|values| values.iter().all(|new| test(&known, new)))
        })
    }

    /// By how much `rule` raises a number, or the length or sum of a list. A split has one rise for each part.
    fn rises(&self, rule: &MoveRule, variable: usize, measure: Function) -> Option<Vec<Expr>> {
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
    fn order(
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
    pub(super) fn never_repeats(&self) -> bool {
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

    /// The axes of a table that holds every position, outermost first. They are then [known](Self::known) to hold.
    pub(super) fn axes(&mut self) -> Option<Vec<Axis>> {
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
        self.first_may_pass = !only_second_passes;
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
        order.iter().copied().chain(unordered).map(axis).collect()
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

/// Whether a table would do much that play never asks for.
pub(super) fn is_sparse(program: &Program) -> bool {
    jumps(program) || program.moves.iter().any(|rule| repeats_its_loop(program, rule))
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
