//! What the limits of a problem say of its inputs.

use itertools::Itertools;
use lastone_lang::expr::build::call;
use lastone_lang::expr::{Expr, Function, Name, Op, Role, Sort};
use lastone_lang::plan::{Extent, Known, Ranges};
use lastone_lang::problem::{Measure, Problem};

#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub ranges: Ranges,
    /// The largest size of a number that the function is given. It is infinite if one has no limit.
    pub largest: f64,
    /// The lists that are never empty.
    filled: Vec<Name>,
}

impl Limits {
    pub(crate) fn of(problem: &Problem) -> Self {
        let (stated, inputs) = (problem.ranges(), problem.inputs());
        let mut ranges = Ranges::default();
        let mut filled = Vec::new();
        // A limit may name an input that is declared after its own.
        for input in inputs.iter().chain(&inputs) {
            let mut extent = Extent::ANY;
            let mut row = if input.sort == Sort::Lists { f64::INFINITY } else { 0.0 };
            let own = stated.iter().filter(|limit| limit.name.text == input.text);
            // The other limits of a list may name its length.
            for limit in own.sorted_by_key(|limit| limit.measure != Measure::Length) {
                ranges.set(&input.text, extent);
                let (low, high) = (ranges.of(&limit.low).low, ranges.of(&limit.high).high);
                match limit.measure {
                    Measure::Entries => {
                        extent = Extent { low: extent.low.max(low), high: extent.high.min(high), ..extent }
                    }
                    Measure::Length => extent.len = extent.len.min(high),
                    Measure::RowLength => row = row.min(high),
                }
                if limit.measure == Measure::Length && low >= 1.0 && input.sort != Sort::Lists {
                    filled.push(input.clone());
                }
            }
            extent.len = if input.is_list() { extent.len.max(row) } else { 0.0 };
            ranges.set(&input.text, extent);
        }
        let largest = inputs.iter().map(|input| ranges.get(&input.text).size()).fold(0.0, f64::max);
        ranges.peak = largest;
        Self { ranges, largest, filled }
    }

    /// The limits of a function that also takes the variables of the start, which have these `ranges`.
    pub(crate) fn widened(&self, ranges: Ranges) -> Self {
        Self { largest: ranges.peak, ranges, filled: self.filled.clone() }
    }

    /// Whether they show that `test` holds.
    pub(crate) fn promise(&self, test: &Expr) -> bool {
        let extent = |expr: &Expr| self.ranges.clone().of(expr);
        match test {
            Expr::Binary(Op::And, a, b) => self.promise(a) && self.promise(b),
            Expr::Binary(Op::Or, a, b) => self.promise(a) || self.promise(b),
            Expr::Binary(Op::AtMost, small, large) | Expr::Binary(Op::AtLeast, large, small) => {
                extent(small).high <= extent(large).low
            }
            _ => false,
        }
    }

    /// What they say of the `givens`.
    pub(crate) fn known(&self, givens: &[Name]) -> Known {
        let mut known = Known::default();
        for given in givens {
            let low = self.ranges.get(&given.text).low;
            if low >= 0.0 && given.sort != Sort::Lists {
                known.assume_floor(given, u64::from(low >= 1.0));
            }
        }
        for list in self.filled.iter().filter(|list| matches!(list.role, Role::Given(_))) {
            known.assume_at_most(&Expr::number(1), &call(Function::Len, &Expr::Name(list.clone())));
        }
        known
    }
}
