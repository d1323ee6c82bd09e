//! A game as the laws see it: lists of one length that vary, while everything else keeps the value that was asked.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};
use lastone_lang::expr::build::{by, call};
use lastone_lang::expr::{Datum, Expr, Function, Name, Op, Role, Scope};
use lastone_lang::problem::{Limit, Measure, Values};
use lastone_lang::program::Program;
use lastone_lang::program::play::held_as;
use lastone_lang::ruleset::Ruleset;

use super::moves::prepared;
use crate::formulas::fit::value_of;
use crate::formulas::horizon::Horizon;
use crate::formulas::refusal;

/// Entries stay below this, so that a few of them add up within a machine word.
pub(super) const LARGEST_ENTRY: i64 = 1 << 61;

/// The entries of each list. Those at one place are one item.
pub(super) type Columns = Vec<Vec<i64>>;

#[derive(Clone)]
pub(super) struct Board {
    pub program: Program,
    pub lists: Vec<Name>,
    /// Whether the state is the one list, so that every move leaves a position of the board.
    pub is_bare: bool,
    /// The least and the largest entry of each list.
    pub ranges: Vec<(i64, i64)>,
    pub longest: usize,
    pub horizon: Horizon,
    /// The values of the inputs that are numbers.
    numbers: Vec<(Name, Datum)>,
    /// The limits whose ends depend on the inputs.
    limits: Vec<Limit>,
}

pub(super) fn word(number: &IBig) -> Result<i64> {
    let word = i64::try_from(number).ok().filter(|word| (-LARGEST_ENTRY..=LARGEST_ENTRY).contains(word));
    word.ok_or_else(|| refusal("a number is too large for a law"))
}

pub(super) fn words(list: &Datum, meter: &mut Meter) -> Result<Vec<i64>> {
    meter.spend(list.items().len() as u64)?;
    list.items().iter().map(word).collect()
}

pub(super) fn datum(entries: &[i64]) -> Datum {
    Datum::List(entries.iter().map(|&entry| IBig::from(entry)).collect())
}

/// The `given`s, and the variables that have no start value.
pub(super) fn inputs_of(program: &Program) -> Vec<Name> {
    let free = program.variables.iter().filter(|variable| variable.start.is_none());
    program.givens.iter().chain(free.map(|variable| &variable.name)).cloned().collect()
}

/// Whether the state is one list, and play reads no other.
pub(super) fn is_bare(program: &Program) -> bool {
    matches!(&program.variables[..], [only] if only.name.is_list())
        && !program.givens.iter().any(|given| given.is_list() && program.plays_with(given))
}

/// A test that fails is not met.
pub(super) fn is_met(test: Result<bool>) -> Result<bool> {
    match test {
        Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input | ErrorKind::Limit) => Ok(false),
        test => test,
    }
}

impl Board {
    /// The board that holds the position `asked`, or with none all the starts of `game`.
    pub(super) fn of(game: &Ruleset, written: &Program, asked: Option<&Scope>, meter: &mut Meter) -> Result<Self> {
        let mut program = prepared(written);
        let mut limits = game.problem().ranges();
        let is_bare = is_bare(&program);
        if is_bare && (program.variables[0].start.is_some() || program.givens.iter().any(Name::is_list)) {
            // The limits and requirements speak of what the list is built from.
            program.variables[0].start = None;
            program.requirements.clear();
            limits.clear();
        }
        let (mut lists, others): (Vec<Name>, Vec<Name>) = inputs_of(&program).into_iter().partition(Name::is_list);
        lists.retain(|list| !is_bare || list.role == Role::State(0));
        if lists.is_empty() {
            return Err(refusal("the game has no list to vary"));
        }
        let mut numbers = Vec::new();
        for name in others {
            match asked {
                _ if is_bare && !program.plays_with(&name) && program.requirements.is_empty() => {}
                Some(asked) => numbers.push((name.clone(), value_of(&name, asked).clone())),
                None => return Err(refusal(format!("a law needs a value for `{}`", name.text))),
            }
        }
        let horizon = horizon_of(&program, &numbers, meter)?;
        let least = |list: &Name| i64::from(matches!(list.role, Role::Given(_)));
        let ranges = lists.iter().map(|list| (least(list), LARGEST_ENTRY)).collect();
        let mut board =
            Self { program, lists, is_bare, ranges, longest: usize::MAX, horizon, numbers, limits: Vec::new() };
        if let Some(asked) = asked {
            board.reach_down_to(asked, meter)?;
            // A position past the limits needs a law that holds past them.
            if !board.keeps_to(&limits, asked, meter)? {
                limits.clear();
            }
        }
        board.adopt(limits);
        Ok(board)
    }

    fn reach_down_to(&mut self, asked: &Scope, meter: &mut Meter) -> Result<()> {
        for (list, (low, _)) in self.lists.iter().zip(&mut self.ranges) {
            let least = words(value_of(list, asked), meter)?.into_iter().min().unwrap_or(0);
            *low = if least < 0 { -LARGEST_ENTRY } else { least.min(1) };
        }
        Ok(())
    }

    fn adopt(&mut self, limits: Vec<Limit>) {
        let constant = |end: &Expr| end.constant().map(|end| word(end).unwrap_or(LARGEST_ENTRY * end_sign(end)));
        for limit in limits {
            let Some(column) = self.lists.iter().position(|list| list.text == limit.name.text) else { continue };
            match (limit.measure, constant(&limit.low), constant(&limit.high)) {
                (Measure::Entries, Some(low), Some(high)) => {
                    let (own_low, own_high) = &mut self.ranges[column];
                    *own_low = if *own_high == LARGEST_ENTRY { low } else { low.max(*own_low) };
                    *own_high = high.min(*own_high);
                }
                // Short lists are the only ones that a search reaches, whatever the least length.
                (_, Some(_), Some(high)) => self.longest = self.longest.min(high.try_into().unwrap_or(usize::MAX)),
                _ => self.limits.push(limit),
            }
        }
    }

    /// The same board with entries from 0, which moves often leave where no start has them.
    pub(super) fn down_to_zero(&self) -> Self {
        Self { ranges: self.ranges.iter().map(|&(low, high)| (low.min(0), high)).collect(), ..self.clone() }
    }

    /// The start that has these lists.
    pub(super) fn start(&self, columns: &[Vec<i64>], meter: &mut Meter) -> Result<Scope> {
        meter.spend(256 + 16 * columns.iter().map(|column| column.len() as u64).sum::<u64>())?;
        let mut givens = vec![Datum::Number(IBig::ZERO); self.program.givens.len()];
        let mut free = vec![None; self.program.variables.len()];
        let lists = self.lists.iter().zip(columns).map(|(list, column)| (list.clone(), held_as(list, datum(column))));
        for (name, value) in lists.chain(self.numbers.iter().cloned()) {
            match name.role {
                Role::Given(index) => givens[index] = value,
                Role::State(index) => free[index] = Some(value),
                _ => unreachable!("inputs are givens and variables"),
            }
        }
        let state = self.program.start(&givens, free, meter)?;
        Ok(Scope::of(givens, state))
    }

    /// The lists of `scope`, if it is a start of this board. Its entries may have grown past the limits.
    pub(super) fn columns(&self, scope: &Scope, meter: &mut Meter) -> Result<Option<Columns>> {
        let is_start = match self.is_bare {
            true => !(scope.is_second_player && self.program.uses_player()),
            false => self.program.is_a_start(scope, meter)?,
        };
        if !is_start || self.numbers.iter().any(|(name, value)| value_of(name, scope) != value) {
            return Ok(None);
        }
        let columns: Columns = self.lists.iter().map(|list| words(value_of(list, scope), meter)).try_collect()?;
        let is_high_enough = |(column, (low, _)): (&Vec<i64>, &(i64, i64))| column.iter().all(|entry| entry >= low);
        let fits = columns.iter().map(Vec::len).all_equal() && columns.iter().zip(&self.ranges).all(is_high_enough);
        Ok(fits.then_some(columns))
    }

    /// Whether a start keeps to the limits and to every `require`.
    pub(super) fn allows(&self, columns: &[Vec<i64>], scope: &Scope, meter: &mut Meter) -> Result<bool> {
        let is_within = |(column, (low, high)): (&Vec<i64>, &(i64, i64))| {
            column.len() <= self.longest && column.iter().all(|entry| low <= entry && entry <= high)
        };
        if !columns.iter().zip(&self.ranges).all(is_within) {
            return Ok(false);
        }
        for requirement in &self.program.requirements {
            if !is_met(requirement.holds(scope, meter))? {
                return Ok(false);
            }
        }
        self.keeps_to(&self.limits, scope, meter)
    }

    fn keeps_to(&self, limits: &[Limit], scope: &Scope, meter: &mut Meter) -> Result<bool> {
        let with_value = |name: Name| (name.clone(), value_of(&name, scope).clone());
        let values = Values(inputs_of(&self.program).into_iter().map(with_value).collect());
        for limit in limits {
            if !is_met(limit.holds(&values, meter))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The test that lists are among its own, unless all are.
    pub(super) fn scope(&self) -> Option<Expr> {
        let mut tests = Vec::new();
        for (list, &(low, high)) in self.lists.iter().zip(&self.ranges) {
            let list = Expr::Name(list.clone());
            let is_empty = by(Op::Equal, &call(Function::Len, &list), 0);
            let bound = |op, function, end: i64| Expr::binary(op, call(function, &list), Expr::Number(end.into()));
            let low = (low > 0 || (low == 0 && matches!(list, Expr::Name(Name { role: Role::Given(_), .. }))))
                .then(|| bound(Op::AtLeast, Function::Least, low));
            let high = (high < LARGEST_ENTRY).then(|| bound(Op::AtMost, Function::Greatest, high));
            let within = low.into_iter().chain(high).reduce(|low, high| Expr::binary(Op::And, low, high));
            tests.extend(within.map(|within| Expr::binary(Op::Or, is_empty, within)));
        }
        if self.longest != usize::MAX {
            tests.push(by(Op::AtMost, &call(Function::Len, &Expr::Name(self.lists[0].clone())), self.longest as u64));
        }
        for pair in self.lists.windows(2) {
            let [a, b] = [0, 1].map(|at| call(Function::Len, &Expr::Name(pair[at].clone())));
            tests.push(Expr::binary(Op::Equal, a, b));
        }
        tests.into_iter().reduce(|all, test| Expr::binary(Op::And, all, test))
    }

    /// Whether its positions have Grundy values.
    pub(super) fn is_impartial(&self) -> bool {
        let program = &self.program;
        program.is_plain()
            && program.endings.is_empty()
            && !(program.misere || program.has_gain() || program.uses_player())
    }

    /// Whether the state holds a number, which may count the moves.
    pub(super) fn has_a_counter(&self) -> bool {
        self.program.variables.iter().any(|variable| !variable.name.is_list())
    }

    /// The name of the first list.
    pub(super) fn name(&self) -> &str {
        &self.lists[0].text
    }
}

fn end_sign(end: &IBig) -> i64 {
    if *end < IBig::ZERO { -1 } else { 1 }
}

/// A number that keeps its value is one more constant of the rules.
fn horizon_of(program: &Program, numbers: &[(Name, Datum)], meter: &mut Meter) -> Result<Horizon> {
    let mut givens = vec![None; program.givens.len()];
    let mut program = program.clone();
    for (name, value) in numbers {
        match name.role {
            Role::Given(index) => givens[index] = Some(value.clone()),
            Role::State(index) => program.variables[index].start = Some(value.to_expr()),
            _ => unreachable!("inputs are givens and variables"),
        }
    }
    Ok(Horizon::of_program(&program.bound(&givens, meter)?))
}
