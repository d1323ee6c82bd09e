//! Works out what a run of positions is worth.

use lastone_base::budget::Meter;
use lastone_kernels::cells::{self, Operator, SliceMut};
use smallvec::SmallVec;

use super::code::{Code, Stage, Statement, Term, Test};
use super::lanes::{Live, Registers, Stop, Value};
use super::layout::{Layout, MOST_VARIABLES};
use super::store::Store;

/// About the steps that a move takes beside its passes over the lanes.
pub(super) const STEPS_OF_A_MOVE: u64 = 48;

/// Positions that lie side by side in a row of the table, and their cells, which are blank.
pub(super) struct Run<'a> {
    /// The state in the first lane.
    pub state: [i64; MOST_VARIABLES],
    pub player: i64,
    pub len: usize,
    pub cells: SliceMut<'a>,
}

/// What all threads read.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub code: &'a Code,
    pub layout: &'a Layout,
    pub store: &'a Store,
}

struct Evaluator<'a, 'm> {
    shared: Shared<'a>,
    /// As [`Term::Name`] numbers them.
    names: SmallVec<[Value<'a>; 6]>,
    player: i64,
    best: SliceMut<'a>,
    registers: &'a mut Registers,
    meter: &'a mut Meter<'m>,
}

impl Shared<'_> {
    /// Fills the cells of `run`, and returns the largest magnitude among them.
    pub(super) fn fill(self, run: Run, registers: &mut Registers, meter: &mut Meter) -> Result<u64, Stop> {
        let Run { state, player, len, cells: best } = run;
        let mut names = SmallVec::new();
        for (first, step) in state.into_iter().zip(self.layout.steps()).take(self.layout.variables()) {
            names.push(Value::ramp(first, step)?);
        }
        names.push(Value::ramp(player, 0)?);
        registers.height = 0;
        let mut own = Evaluator { shared: self, names, player, best, registers, meter };
        let mut live = Live::all(len);
        for (test, worth) in &self.code.endings {
            let ended = own.filter(test, live)?;
            if !ended.is_empty() {
                let worth = own.value(worth, ended)?;
                own.registers.raise(&mut own.best, worth, Value::ZERO, ended)?;
            }
            live = own.registers.without(live, ended)?;
        }
        for statement in &self.code.moves {
            own.each_way(statement, &statement.stages, live)?;
        }
        Ok(cells::settle(own.best, self.code.stuck))
    }
}

impl<'a> Evaluator<'a, '_> {
    /// Tries the moves of `statement` for each way through the `stages`, and frees the registers that it took.
    fn each_way(&mut self, statement: &Statement, stages: &[Stage], live: Live) -> Result<(), Stop> {
        let (height, work) = (self.registers.height, self.registers.work);
        match stages {
            _ if live.is_empty() => {}
            [] => {
                self.try_move(statement, live)?;
                self.registers.work += STEPS_OF_A_MOVE;
                self.meter.spend(self.registers.work - work)?;
            }
            [Stage::If(test), rest @ ..] => {
                let live = self.filter(test, live)?;
                self.meter.spend(8 + self.registers.work - work)?;
                self.each_way(statement, rest, live)?;
            }
            [Stage::Each(items), rest @ ..] => {
                for item in items {
                    self.with_local(Value::ramp(*item, 0)?, statement, rest, live)?;
                }
            }
            [Stage::Count { start, step, ends }, rest @ ..] => {
                let start = self.value(start, live)?;
                let ends = ends.iter().map(|end| self.value(end, live)).collect::<Result<SmallVec<[_; 2]>, _>>()?;
                let height = self.registers.height;
                for turn in 0.. {
                    self.registers.height = height;
                    self.meter.spend(8)?;
                    let local = self.registers.combine(Operator::Add, start, Value::ramp(turn * step, 0)?, live)?;
                    let mut within = live;
                    for &end in &ends {
                        within = if *step > 0 {
                            self.at_most(local, end, within)
                        } else {
                            self.at_most(end, local, within)
                        }?;
                    }
                    if within.is_empty() {
                        break;
                    }
                    self.with_local(local, statement, rest, within)?;
                }
            }
        }
        self.registers.height = height;
        Ok(())
    }

    fn with_local(&mut self, local: Value<'a>, statement: &Statement, rest: &[Stage], live: Live) -> Result<(), Stop> {
        self.names.push(local);
        self.each_way(statement, rest, live)?;
        self.names.pop();
        Ok(())
    }

    fn try_move(&mut self, statement: &Statement, mut live: Live) -> Result<(), Stop> {
        let mut after = [Value::ZERO; MOST_VARIABLES];
        for (new, (term, _)) in after.iter_mut().zip(&statement.after) {
            *new = self.value(term, live)?;
        }
        for (new, (_, may_be_negative)) in after.iter().zip(&statement.after) {
            if *may_be_negative {
                live = self.at_most(Value::ZERO, *new, live)?;
            }
        }
        if live.is_empty() {
            return Ok(());
        }
        let gain = self.value(&statement.gain, live)?;
        let reply = if statement.again {
            let own = self.worth(after, self.player, live)?;
            self.registers.combine(Operator::Sub, Value::ZERO, own, live)?
        } else {
            self.worth(after, 3 - self.player, live)?
        };
        self.registers.raise(&mut self.best, gain, reply, live)
    }

    /// Reads `state` from the table.
    fn worth(&mut self, state: [Value<'a>; MOST_VARIABLES], player: i64, live: Live) -> Result<Value<'a>, Stop> {
        let Shared { layout, store, .. } = self.shared;
        let mut sum = Value::ZERO;
        for (value, weight) in state.iter().zip(&layout.weights).filter(|(_, weight)| **weight != 0) {
            sum = self.registers.combine(if *weight > 0 { Operator::Add } else { Operator::Sub }, sum, *value, live)?;
        }
        let [row, column] = [layout.down, layout.along].map(|axis| axis.map_or(Value::ZERO, |axis| state[axis]));
        if let (Some(sum), Some(row)) = (sum.uniform(live), row.uniform(live))
            && let Some(source) = store.row(layout.level_of(sum, player), row)
        {
            return self.registers.load(source, column, live);
        }
        let read = |[sum, row, column]: [i64; 3]| store.get(layout.level_of(sum, player), row, column);
        self.registers.one_by_one([sum, row, column], live, &read)
    }

    fn at_most(&mut self, low: Value, high: Value, live: Live) -> Result<Live, Stop> {
        if live.is_empty() {
            return Ok(live);
        }
        let above = self.registers.filter(Operator::Less, high, low, live)?;
        self.registers.without(live, above)
    }

    /// The lanes of `live` in which `test` holds.
    fn filter(&mut self, test: &Test, live: Live) -> Result<Live, Stop> {
        let (comparison, [a, b]) = match test {
            _ if live.is_empty() => return Ok(live),
            Test::Not(inner) => {
                let holding = self.filter(inner, live)?;
                return self.registers.without(live, holding);
            }
            Test::Both(tests) => {
                let live = self.filter(&tests[0], live)?;
                return self.filter(&tests[1], live);
            }
            Test::Less(operands) => (Operator::Less, operands),
            Test::Equal(operands) => (Operator::Equal, operands),
        };
        let (a, b) = (self.value(a, live)?, self.value(b, live)?);
        self.registers.filter(comparison, a, b, live)
    }

    /// `live` is not empty.
    fn value(&mut self, term: &Term, live: Live) -> Result<Value<'a>, Stop> {
        match term {
            Term::Constant(number) => Value::ramp(*number, 0),
            Term::Name(index) => Ok(self.names[*index]),
            Term::Item(list, index) => {
                let (source, index) = (self.shared.store.list(*list), self.value(index, live)?);
                self.registers.load(source, index, live)
            }
            Term::Vector(operator, operands) => {
                let (a, b) = (self.value(&operands[0], live)?, self.value(&operands[1], live)?);
                self.registers.combine(*operator, a, b, live)
            }
            Term::Scalar(apply, operands) => {
                let (a, b) = (self.value(&operands[0], live)?, self.value(&operands[1], live)?);
                self.registers.one_by_one([a, b, Value::ZERO], live, &|[a, b, _]| apply(a, b))
            }
            Term::If(test, branches) => {
                let holding = self.filter(test, live)?;
                let failing = self.registers.without(live, holding)?;
                if holding.is_empty() || failing.is_empty() {
                    return self.value(&branches[usize::from(holding.is_empty())], live);
                }
                let (then, otherwise) = (self.value(&branches[0], holding)?, self.value(&branches[1], failing)?);
                self.registers.merge([(then, holding), (otherwise, failing)], live)
            }
        }
    }
}
