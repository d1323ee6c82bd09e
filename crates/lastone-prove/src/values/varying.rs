//! Lists the amounts of one heap after another, where they depend on the heap.

use lastone_base::budget::{Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::expr::compile::{Compiler, Fault, NumberCode, Registers};
use lastone_lang::expr::{Expr, Var};
use lastone_lang::rules::Turn;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::menu::Menu;

/// Some amounts, and the condition on `k` that they are still to meet.
pub(super) type Part = (Amounts, Option<Expr>);

/// Takes the conditions on `k` out of `amounts`. They are where the time goes, so [`Varying`] compiles them.
pub(super) fn parts(amounts: &Amounts) -> Vec<Part> {
    let (mut parts, mut others) = (Vec::new(), Amounts::default());
    for mut term in amounts.terms.iter().cloned() {
        match term.condition.take_if(|condition| condition.uses(Var::Amount)) {
            None => others.terms.push(term),
            condition => parts.push((Amounts { terms: vec![term] }, condition)),
        }
    }
    parts.push((others, None));
    parts
}

pub(super) struct Varying<'a> {
    /// The amounts of the current heap, in no order, and perhaps some twice.
    pub singles: Vec<u64>,
    pub wide: Vec<(u64, u64)>,
    /// Runs of at least this length go to `wide`.
    wide_from: u64,
    whole: Menu<'a>,
    parts: Vec<(Menu<'a>, Option<NumberCode>)>,
    registers: Registers,
    /// The runs that a condition is about to be tried on.
    candidates: Vec<(u64, u64)>,
    lease: Lease,
}

impl<'a> Varying<'a> {
    pub(super) fn new(whole: &'a Amounts, parts: &'a [Part], wide_from: u64, meter: &mut Meter) -> Result<Self> {
        let (whole, lease) = (Menu::new(whole), meter.budget().lease());
        let mut compiler = Compiler::new(&[], 0, meter)?;
        let parts = parts.iter().map(|(list, test)| (Menu::new(list), test.as_ref().map(|test| compiler.number(test))));
        let (parts, (singles, wide, candidates)) = (parts.collect(), Default::default());
        Ok(Self { singles, wide, wide_from, whole, parts, registers: compiler.registers, candidates, lease })
    }

    pub(super) fn move_to(&mut self, heap: u64, meter: &mut Meter) -> Result<()> {
        let Self { singles, wide, wide_from, whole, parts, registers, candidates, lease } = self;
        let (size, turn) = (big(heap), Turn::default());
        singles.clear();
        wide.clear();
        let mut add = |first: u64, last: u64, lease: &mut Lease| match last - first + 1 >= *wide_from {
            true => lease.push(wide, (first, last)),
            false => (first..last + 1).try_for_each(|amount| lease.push(singles, amount)),
        };
        registers.numbers[Var::Heap as usize] = heap as i64;
        for (menu, condition) in parts {
            menu.open(&size, &turn, meter)?;
            let Some(condition) = condition else {
                menu.for_each_run(meter, |first, last| add(first, last, lease))?;
                continue;
            };
            candidates.clear();
            menu.for_each_run(meter, |first, last| lease.push(candidates, (first, last)))?;
            for amount in candidates.iter().flat_map(|&(first, last)| first..last + 1) {
                registers.numbers[Var::Amount as usize] = amount as i64;
                let holds = condition.run(registers, meter) != 0;
                if registers.fault.is_some() {
                    break;
                }
                meter.spend(8)?;
                if holds {
                    add(amount, amount, lease)?;
                }
            }
        }
        match registers.fault.take() {
            None => Ok(()),
            Some(Fault::Budget(error)) => Err(error),
            // The exact evaluator has the larger numbers, and the words for an error.
            Some(Fault::Overflow | Fault::Failure) => {
                whole.open(&size, &turn, meter)?;
                whole.for_each_run(meter, |first, last| add(first, last, lease))
            }
        }
    }
}
