//! The result is a fold: one pass over the list, from either end or sorted, with a short step.
//!
//! The result so far is the value of a shorter list, which search knows. So each sample shows one step, and the step is
//! the smallest term that fits them all.

use foldhash::HashSet;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::phrase::listed;
use lastone_lang::expr::build::call;
use lastone_lang::expr::{Expr, Function, Op};

use super::board::{Board, Columns};
use super::draw::{unless_refuted, within_reach};
use super::law::{Law, Worth};
use super::order;
use super::recipe::{Order, Recipe};
use super::term::{Term, variable};
use super::trial::{Passed, Trial};

const OPS: [Op; 6] = [Op::Sub, Op::Add, Op::Max, Op::Min, Op::Less, Op::Xor];
const CONSTANTS: [i64; 3] = [0, 1, 2];
/// In numbers, names and operators.
const LARGEST_STEP: usize = 7;
const ENTRY_NAMES: [&str; 2] = ["x", "y"];
const MOST_ROWS: usize = 96;
const STEPS_FOR_ROWS: u64 = 1 << 22;

struct Fold {
    worth: Worth,
    order: Order,
    first: i64,
    step: Term,
}

/// The result so far and the entries of an item, and the next result.
type Row = (Vec<i64>, i64);

pub(super) fn find(trial: &mut Trial, _asked: Option<&[Vec<i64>]>) -> Result<Option<Passed>> {
    if trial.board.lists.len() > ENTRY_NAMES.len() || trial.board.horizon.is_irregular() {
        return Ok(None);
    }
    let mut boards = vec![trial.board.down_to_zero(), trial.board.clone()];
    boards.dedup_by(|a, b| a.ranges == b.ranges);
    let mut worths = vec![Worth::of(&trial.board.program)];
    worths.extend(trial.board.is_impartial().then_some(Worth::Grundy));
    for board in boards {
        trial.board = board;
        for &worth in &worths {
            if let Some(passed) = find_of(trial, worth)? {
                return Ok(Some(passed));
            }
        }
    }
    Ok(None)
}

fn find_of(trial: &mut Trial, worth: Worth) -> Result<Option<Passed>> {
    let samples = trial.samples(worth)?;
    let is_sorted = order::is_nothing(trial, worth, &samples)?;
    let meter = &mut trial.budget.meter();
    let empty = vec![Vec::new(); trial.board.lists.len()];
    let first = trial.oracle.value(&trial.board, worth, &empty, meter)?.unwrap_or(0);
    for is_backwards in [false, true] {
        let order = Order { is_sorted, is_backwards };
        let rows = rows(trial, worth, order, first, &samples)?;
        let Some(step) = smallest_step(&rows, meter)? else { continue };
        let step = Term::new(step, empty.len() + 1, meter)?;
        if let Some(passed) = unless_refuted(trial.hold(Box::new(Fold { worth, order, first, step })), trial.budget)? {
            return Ok(Some(passed));
        }
    }
    Ok(None)
}

/// The last step of each sample. There are none if two of them contradict each other.
fn rows(trial: &mut Trial, worth: Worth, order: Order, first: i64, samples: &[(Columns, i64)]) -> Result<Vec<Row>> {
    let allowance = trial.budget.clone().with_effort(STEPS_FOR_ROWS);
    let meter = &mut allowance.meter();
    let mut rows: Vec<Row> = Vec::new();
    for (columns, value) in samples {
        let mut rest = order.arranged(columns);
        let item: Vec<i64> = rest.iter_mut().filter_map(Vec::pop).collect();
        let rest = Order { is_sorted: false, ..order }.arranged(&rest);
        let before =
            if rest[0].is_empty() { Ok(Some(first)) } else { trial.oracle.value(&trial.board, worth, &rest, meter) };
        let Some(before) = within_reach(before, trial.budget)? else { break };
        rows.extend(before.map(|before| ([vec![before], item].concat(), *value)));
    }
    rows.sort_unstable();
    rows.dedup();
    if rows.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return Ok(Vec::new());
    }
    let stride = rows.len().div_ceil(MOST_ROWS).max(1);
    Ok(rows.into_iter().step_by(stride).collect())
}

fn applied(op: Op, a: i64, b: i64) -> i64 {
    match op {
        Op::Sub => a.wrapping_sub(b),
        Op::Add => a.wrapping_add(b),
        Op::Max => a.max(b),
        Op::Min => a.min(b),
        Op::Less => i64::from(a < b),
        _ => a ^ b,
    }
}

/// Builds terms by rising size, and keeps one of those that agree on all rows.
fn smallest_step(rows: &[Row], meter: &mut Meter) -> Result<Option<Expr>> {
    let Some((inputs, _)) = rows.first() else { return Ok(None) };
    let wanted: Vec<i64> = rows.iter().map(|(_, result)| *result).collect();
    let names = ["f"].into_iter().chain(ENTRY_NAMES).take(inputs.len()).enumerate();
    let leaves = names.map(|(at, text)| (Expr::Name(variable(text, at)), rows.iter().map(|row| row.0[at]).collect()));
    let constants = CONSTANTS.map(|constant| (Expr::Number(constant.into()), vec![constant; rows.len()]));
    let mut by_size: Vec<Vec<(Expr, Vec<i64>)>> = vec![Vec::new(), leaves.chain(constants).collect()];
    let mut seen: HashSet<Vec<i64>> = by_size[1].iter().map(|(_, values)| values.clone()).collect();
    for size in 2..=LARGEST_STEP {
        if let Some((found, _)) = by_size[size - 1].iter().find(|(_, values)| *values == wanted) {
            return Ok(Some(found.clone()));
        }
        let mut terms = Vec::new();
        // The largest terms are only compared, which mostly ends at the first row.
        let mut offer = |value: &dyn Fn(usize) -> i64, expr: &dyn Fn() -> Expr| {
            if size < LARGEST_STEP || (0..rows.len()).all(|row| value(row) == wanted[row]) {
                let values: Vec<i64> = (0..rows.len()).map(value).collect();
                terms.extend(seen.insert(values.clone()).then(|| (expr(), values)));
            }
            meter.spend(if size < LARGEST_STEP { 4 * rows.len() as u64 } else { 8 })
        };
        for (inner, values) in &by_size[size - 1] {
            offer(&|row| values[row].wrapping_abs(), &|| call(Function::Abs, inner))?;
        }
        for (left, op) in itertools::iproduct!(1..size - 1, OPS) {
            for ((a, of_a), (b, of_b)) in itertools::iproduct!(&by_size[left], &by_size[size - 1 - left]) {
                offer(&|row| applied(op, of_a[row], of_b[row]), &|| Expr::binary(op, a.clone(), b.clone()))?;
            }
        }
        by_size.push(terms);
    }
    Ok(by_size[LARGEST_STEP].first().map(|(found, _)| found.clone()))
}

impl Law for Fold {
    fn worth(&self) -> Worth {
        self.worth
    }

    fn value(&mut self, _: &Board, columns: &[Vec<i64>], meter: &mut Meter) -> Result<i64> {
        meter.spend(64 + 16 * columns[0].len() as u64)?;
        let columns = self.order.arranged(columns);
        let mut values = vec![self.first; columns.len() + 1];
        for index in 0..columns[0].len() {
            values[1..].iter_mut().zip(&columns).for_each(|(entry, column)| *entry = column[index]);
            values[0] = self.step.at(&values, meter)?;
        }
        Ok(values[0])
    }

    fn sentence(&self, board: &Board) -> String {
        let pass = self.order.words(&listed(board.lists.iter().map(|list| &list.text), "and"));
        let item = if board.lists.len() == 1 { "entry x" } else { "pair of entries x and y" };
        let end = match self.worth {
            Worth::Lead => "The last f is the lead of the player to move",
            _ => "The player to move loses when the last f is 0, and only then",
        };
        format!("{pass}. Start with f = {}, and at each {item} set f to `{}`. {end}.", self.first, self.step.expr)
    }

    fn recipe(&self, board: &Board) -> Option<Recipe> {
        let (lists, step) = (board.lists.clone(), self.step.expr.clone());
        Some(Recipe::Fold { lists, order: self.order, first: self.first, step, worth: self.worth })
    }
}
