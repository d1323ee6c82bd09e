//! Finds, and counts without listing them, the moves that give one heap a wanted value.

mod splits;
mod takes;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_lang::rules::generate::Step;

use crate::pattern::Cycle;
use crate::values::Values;
use crate::winning::{Wanted, Winning};

/// How the parts of a heap are added to a total, and which totals are wanted.
pub trait Adding {
    type Total: Clone;

    fn with(&mut self, total: &Self::Total, heap: &UBig, meter: &mut Meter) -> Result<Self::Total>;

    fn is_goal(&self, total: &Self::Total) -> bool;

    /// The proved cycle of the heaps' values, if they have one with no saltus.
    fn lap(&self) -> Option<Cycle>;

    /// As the method of a fact with this name.
    fn splits(&self, _: &UBig, _: &Self::Total, _limit: usize, _: &mut Meter) -> Result<Option<(Vec<UBig>, UBig)>> {
        Ok(None)
    }
}

/// Grundy values or outcomes, and what a fact about them knows of plain takes.
pub trait ValueSource: Adding<Total = UBig> {
    fn values(&mut self) -> &mut dyn Values;

    /// As the method of a fact with this name.
    fn rests(&self, heap: &UBig, value: &UBig, wanted: Wanted, meter: &mut Meter) -> Result<Option<(Vec<UBig>, UBig)>>;

    /// As the method of a fact with this name.
    fn known_take(&self, heap: &UBig, value: &UBig) -> Option<UBig>;
}

/// A heap, and the total that its remains are added to: for Grundy values, what they must xor to.
pub struct Target<'a, Total = UBig> {
    /// Its index in its group.
    pub place: usize,
    pub heap: &'a UBig,
    pub goal: Total,
}

pub struct Finder<'a, A> {
    source: &'a mut A,
    /// Whether the moves are those that the source's values are for, and not those of an opening.
    is_main: bool,
    wanted: Wanted,
    pub found: Winning,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a, A: Adding> Finder<'a, A> {
    pub fn new(source: &'a mut A, is_main: bool, wanted: Wanted, budget: &'a Budget) -> Self {
        let found = Winning::all([]);
        Self { source, is_main, wanted, found, meter: budget.meter(), lease: budget.lease() }
    }

    pub fn is_done(&self) -> bool {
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
