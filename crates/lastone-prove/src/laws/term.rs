//! Short expressions in a few numbers: how to run one quickly, and how to find one for a sequence.

use std::hash::Hash;

use foldhash::HashMap;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::build::by;
use lastone_lang::expr::compile::{Compiler, Fault, NumberCode, Registers};
use lastone_lang::expr::{Datum, Expr, Function, Name, Op, Role, Scope, Sort};

use super::draw::within_reach;
use crate::formulas::fit::{Fitter, Sample};
use crate::formulas::logic::one_of;
use crate::formulas::vocabulary::Vocabulary;
use crate::formulas::{Labels, refusal};
use crate::pattern::{Cycle, shortest_cycle};

/// A period is believed once it has been seen so many times.
const LAPS: u64 = 4;
/// The terms of the grammar that a formula is sought in.
pub(super) const FEW_TERMS: usize = 3000;

/// An expression in [`variable`]s, compiled.
pub(super) struct Term {
    pub expr: Expr,
    code: NumberCode,
    registers: Registers,
}

/// The variable of a term that takes the value at `index`.
pub(super) fn variable(text: &str, index: usize) -> Name {
    Name::new(text, Role::State(index), Sort::Number)
}

impl Term {
    pub(super) fn new(expr: Expr, variables: usize, meter: &mut Meter) -> Result<Self> {
        let mut compiler = Compiler::new(&[], variables, meter)?;
        let code = compiler.number(&expr);
        Ok(Self { expr, code, registers: compiler.registers })
    }

    pub(super) fn at(&mut self, values: &[i64], meter: &mut Meter) -> Result<i64> {
        meter.spend(12)?;
        let first = Registers::slot_of(0);
        self.registers.numbers[first..first + values.len()].copy_from_slice(values);
        let constants = self.registers.items.len();
        let value = self.code.run(&mut self.registers, meter);
        self.registers.items.truncate(constants);
        match self.registers.fault.take() {
            None => Ok(value),
            Some(Fault::Budget(error)) => Err(error),
            Some(_) => Err(refusal(format!("`{}` has no value here", self.expr))),
        }
    }
}

/// A number for each of `items`, which is the same for equal ones.
pub(super) fn numbered<T: Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<u32> {
    let mut numbers = HashMap::default();
    let number = |item: T| {
        let next = numbers.len() as u32;
        *numbers.entry(item).or_insert(next)
    };
    items.map(number).collect()
}

/// The period of `values`, if it starts early and has been seen several times.
pub(super) fn cycle_of(values: &[u32], meter: &mut Meter) -> Result<Option<Cycle>> {
    let len = values.len() as u64;
    let is_enough = |cycle: Cycle| LAPS * cycle.start <= len && cycle.start + LAPS * cycle.length <= len;
    shortest_cycle(len, |at| values[at as usize], len / 2, is_enough, meter)
}

/// The place in a table of one `cycle` that stands for `at`.
pub(super) fn reduced(cycle: Cycle, at: &Expr) -> Expr {
    match cycle.start {
        0 => by(Op::Rem, at, cycle.length),
        start if cycle.length == 1 => by(Op::Min, at, start),
        start => {
            let late = by(Op::Add, &by(Op::Rem, &by(Op::Sub, at, start), cycle.length), start);
            Expr::If(Box::new(by(Op::Less, at, start)), Box::new(at.clone()), Box::new(late))
        }
    }
}

/// The one of `values` at `place`.
pub(super) fn looked_up(values: &[i64], place: Expr) -> Expr {
    if values.iter().all(|value| *value == values[0]) {
        return Expr::Number(values[0].into());
    } else if values.iter().copied().eq(0..values.len() as i64) {
        return place;
    } else if values.iter().all(|value| (0..=1).contains(value)) {
        let ones = (0..).zip(values).filter(|(_, value)| **value == 1);
        return one_of(place, ones.map(|(at, _)| Expr::number(at)).collect());
    }
    Expr::Call(Function::Item, vec![Expr::List(values.iter().map(|&it| Expr::Number(it.into())).collect()), place])
}

/// An expression in `name` that has these `values` from 0 on: a period, a straight line or a short formula.
pub(super) fn of_sequence(values: &[i64], name: &Name, hints: &[i32], budget: &Budget) -> Result<Option<Expr>> {
    let at = Expr::Name(name.clone());
    if let Some(cycle) = cycle_of(&numbered(values.iter()), &mut budget.meter())? {
        return Ok(Some(looked_up(&values[..cycle.end() as usize], reduced(cycle, &at))));
    } else if values.iter().copied().eq(values[0]..values[0] + values.len() as i64) {
        return Ok(Some(if values[0] == 0 { at } else { by(Op::Add, &at, values[0] as u64) }));
    }
    let Role::State(index) = name.role else { unreachable!("it is a variable of a term") };
    let row = |(at, &value): (i64, &i64)| (vec![at; index + 1], value);
    let rows: Vec<_> = (0..).zip(values).map(row).collect();
    fitted(Labels::Grundy, std::slice::from_ref(name), &rows, hints, FEW_TERMS, budget)
}

/// A short formula in `names` that gives each row of their values its label.
pub(super) fn fitted(
    labels: Labels,
    names: &[Name],
    rows: &[(Vec<i64>, i64)],
    hints: &[i32],
    terms: usize,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let sample = |(values, label): &(Vec<i64>, i64)| Sample {
        scope: Scope::of(Vec::new(), values.iter().map(|&value| Datum::Number(value.into())).collect()),
        label: *label as i32,
    };
    let samples: Vec<Sample> = rows.iter().map(sample).collect();
    let allowance = budget.clone().with_effort(efforts::FORMULA_OF_A_LAW * terms.div_ceil(2 * FEW_TERMS) as u64);
    let meter = &mut allowance.meter();
    let fitter = Fitter::new(labels, names, names, Vocabulary::everything(hints.to_vec()), meter);
    let found = fitter.and_then(|fitter| fitter.fit(&Vec::from_iter(&samples), terms, meter));
    Ok(within_reach(found, budget)?.flatten())
}
