//! Computes partial quotients heap by heap.

use std::sync::Arc;

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;

use super::audit::{Audit, Audited};
use super::cycle::ValuePeriod;
use super::expand::{Counter, expand};
use super::heaps::HeapMoves;
use super::monoid::{Element, IDENTITY, Monoid};
use super::{Quotient, repair};

/// A verified quotient, and the work towards the next one. After any error it can go on.
pub struct Grower {
    verified: Quotient,
    stage: Stage,
    /// The number of values at which to look for a cycle again.
    next_look: usize,
    memory: Lease,
}

enum Stage {
    /// The audit of the verified quotient has to be made.
    Unaudited,
    Audited(Box<Audit>),
    /// No element fits the next heap.
    Outgrown,
    /// A guess for one more heap, after so many repairs.
    Guessed(Monoid, Vec<Element>, usize),
}

impl Grower {
    pub fn new(budget: &Budget) -> Self {
        let verified = Quotient { monoid: Arc::new(Monoid::trivial(budget)), values: vec![IDENTITY], cycle: None };
        Self { verified, stage: Stage::Unaudited, next_look: 0, memory: budget.lease() }
    }

    pub fn quotient(&self) -> &Quotient {
        &self.verified
    }

    /// Goes on until the quotient covers the heap `last`, or is proved for all. `heaps` must be the same each time.
    pub fn grow(&mut self, heaps: &dyn HeapMoves, last: Option<usize>, meter: &mut Meter) -> Result<()> {
        let mut result = Ok(());
        while result.is_ok() && !self.verified.covers(last) {
            result = self.report(last, meter).and_then(|()| self.advance(heaps, meter));
            if self.verified.values.len() >= self.next_look {
                self.look_for_cycle(heaps);
            }
        }
        self.look_for_cycle(heaps);
        if self.verified.covers(last) { Ok(()) } else { result }
    }

    /// Gives back the memory of all but the verified quotient.
    pub fn rest(&mut self) {
        self.stage = Stage::Unaudited;
    }

    fn report(&self, last: Option<usize>, meter: &mut Meter) -> Result<()> {
        let done = self.verified.last_heap() as u64;
        let is_quick = matches!(self.stage, Stage::Audited(_)) && !done.is_multiple_of(64);
        meter.advance(if is_quick { 64 } else { 1 << 16 }, "heaps", done, last.map(|last| last as u64))
    }

    fn advance(&mut self, heaps: &dyn HeapMoves, meter: &mut Meter) -> Result<()> {
        let Quotient { monoid, values, .. } = &mut self.verified;
        self.memory.reserve(values, values.len() + 1)?;
        match &mut self.stage {
            Stage::Unaudited => match Audit::of(heaps, monoid, values, meter)? {
                Audited::Right(audit) => self.stage = Stage::Audited(audit),
                Audited::Wrong(_) => unreachable!("the quotient was verified"),
            },
            Stage::Audited(audit) => match audit.admit(heaps, monoid, values, meter) {
                Ok(Some(value)) => values.push(value),
                Ok(None) => self.stage = Stage::Outgrown,
                Err(error) => {
                    self.rest();
                    return Err(error);
                }
            },
            Stage::Outgrown => {
                let counter = Counter { heap: values.len(), index: 2, period: 2 };
                let (monoid, values) = expand(heaps, monoid, &[&values[..], &[IDENTITY]].concat(), &[counter], meter)?;
                self.stage = Stage::Guessed(monoid, values, 0);
            }
            Stage::Guessed(guess, guessed, repairs) => match Audit::of(heaps, guess, guessed, meter)? {
                Audited::Wrong(position) => {
                    let counters = repair::counters(&position, *repairs, guess, guessed, meter)?;
                    (*guess, *guessed) = expand(heaps, guess, guessed, &counters, meter)?;
                    *repairs += 1;
                }
                Audited::Right(audit) => {
                    *monoid = Arc::new(std::mem::replace(guess, Monoid::trivial(meter.budget())));
                    values.clear();
                    values.append(guessed);
                    self.stage = Stage::Audited(audit);
                }
            },
        }
        Ok(())
    }

    fn look_for_cycle(&mut self, heaps: &dyn HeapMoves) {
        let Some(code) = heaps.code().filter(|code| ValuePeriod::can_be_proved_for(code)) else { return };
        let Quotient { values, cycle, .. } = &mut self.verified;
        self.next_look = values.len() + values.len() / 32 + 1;
        if let Some(found) = ValuePeriod::proved_by(values, code) {
            values.truncate(found.heaps_needed(code));
            *cycle = Some(found);
            self.rest();
        }
    }
}
