//! Finds, and counts without listing them, the moves that give one heap a wanted value.

mod splits;
mod takes;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_lang::rules::generate::Step;

use crate::analysis::heaps::HeapValues;
use crate::fact::{Wanted, Winning};
use crate::pattern::Cycle;

/// How the parts of a heap are added to a total, and which totals are wanted.
pub(super) trait Adding {
    type Total: Clone;

    fn with(&mut self, total: &Self::Total, heap: &UBig, meter: &mut Meter) -> Result<Self::Total>;

    fn is_goal(&self, total: &Self::Total) -> bool;

    /// The proved cycle of the heaps' values, if they have one with no saltus.
    fn lap(&self) -> Option<Cycle>;

    /// As [`HeapFact::splits`](crate::fact::HeapFact::splits).
    fn splits(&self, _: &UBig, _: &Self::Total, _limit: usize, _: &mut Meter) -> Result<Option<(Vec<UBig>, UBig)>> {
        Ok(None)
    }
}

impl Adding for HeapValues {
    type Total = UBig;

    fn with(&mut self, total: &UBig, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        meter.spend(weight(heap))?;
        Ok(self.values().value(heap, meter)? ^ total)
    }

    fn is_goal(&self, total: &UBig) -> bool {
        total.is_zero()
    }

    fn lap(&self) -> Option<Cycle> {
        self.level_cycle()
    }

    fn splits(&self, heap: &UBig, total: &UBig, limit: usize, meter: &mut Meter) -> Result<Option<(Vec<UBig>, UBig)>> {
        self.fact().map_or(Ok(None), |formula| formula.splits(heap, total, limit, meter))
    }
}

/// A heap, and the total that its remains are added to: for Grundy values, what they must xor to.
pub(super) struct Target<'a, Total = UBig> {
    /// Its index in its group.
    pub place: usize,
    pub heap: &'a UBig,
    pub goal: Total,
}

pub(super) struct Finder<'a, A = HeapValues> {
    source: &'a mut A,
    /// Whether the moves are those that the source's values are for, and not those of an opening.
    is_main: bool,
    wanted: Wanted,
    pub found: Winning,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a, A: Adding> Finder<'a, A> {
    pub(super) fn new(source: &'a mut A, is_main: bool, wanted: Wanted, budget: &'a Budget) -> Self {
        let found = Winning::all([]);
        Self { source, is_main, wanted, found, meter: budget.meter(), lease: budget.lease() }
    }

    pub(super) fn is_done(&self) -> bool {
        self.room() == 0 && !self.is_counting()
    }

    fn room(&self) -> usize {
        self.wanted.limit - self.found.steps.len()
    }

    fn is_counting(&self) -> bool {
        self.wanted.count && self.found.count.is_some()
    }

    /// Whether the `parts`, added to `total`, give the goal.
    fn reaches(&mut self, total: &A::Total, parts: &[&UBig]) -> Result<bool> {
        let total =
            parts.iter().try_fold(total.clone(), |total, part| self.source.with(&total, part, &mut self.meter))?;
        Ok(self.source.is_goal(&total))
    }

    /// Lists a move, if there is room. It is counted apart.
    fn list(&mut self, target: &Target<A::Total>, parts: impl IntoIterator<Item = UBig>) -> Result<()> {
        if self.room() > 0 {
            self.meter.spend(8 * weight(target.heap))?;
            self.lease.grow(256 + 24 * weight(target.heap))?;
            self.found.steps.push(Step::leaving(target.place, target.heap, parts));
        }
        Ok(())
    }

    fn count(&mut self, more: impl Into<UBig>) {
        self.found.count = self.found.count.take().map(|count| count + more.into());
    }
}
