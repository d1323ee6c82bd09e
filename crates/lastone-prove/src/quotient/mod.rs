//! Misère quotients, after Plambeck and Siegel: how heaps add when the player who cannot move wins.

mod audit;
mod beyond;
mod catalogue;
mod count;
mod cycle;
mod expand;
mod genus;
mod grow;
mod heaps;
mod minimise;
mod monoid;
mod of_code;
mod repair;
mod report;
mod sums;

use std::sync::Arc;

pub use beyond::Decider;
pub use catalogue::{Catalogue, VisitOption};
pub use cycle::ValuePeriod;
use dashu_int::UBig;
pub use genus::Genera;
pub use genus::Genus;
pub use grow::Grower;
pub use heaps::{HeapMoves, as_code, by_size};
use lastone_base::natural::small;
use monoid::Monoid;
pub use monoid::{Element, IDENTITY};
pub use of_code::ByQuotient;
pub use report::{MisereQuotient, Presentation, QuotientStatus, QuotientSummary};

/// A verified quotient: the player to move loses exactly where the product of the heaps' values is a losing element.
#[derive(Clone, Debug)]
pub struct Quotient {
    monoid: Arc<Monoid>,
    values: Vec<Element>,
    cycle: Option<ValuePeriod>,
}

impl Quotient {
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    pub fn product(&self, a: Element, b: Element) -> Element {
        self.monoid.product(a, b)
    }

    pub fn is_losing(&self, element: Element) -> bool {
        self.monoid.is_losing(element)
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        self.monoid.elements()
    }

    pub fn losing_elements(&self) -> impl Iterator<Item = Element> {
        self.monoid.elements().filter(|&element| self.is_losing(element))
    }

    /// Of each heap that was verified, from 0 on.
    pub fn values(&self) -> &[Element] {
        &self.values
    }

    pub fn last_heap(&self) -> usize {
        self.values.len() - 1
    }

    /// With a cycle the quotient holds for all heaps, and without one up to the [`last_heap`](Self::last_heap).
    pub fn cycle(&self) -> Option<ValuePeriod> {
        self.cycle
    }

    /// Whether it holds up to the heap `last`, or if there is none for all.
    pub fn covers(&self, last: Option<usize>) -> bool {
        self.cycle.is_some() || last.is_some_and(|last| last <= self.last_heap())
    }

    /// Whether the player to move loses a position of heaps that it [`covers`](Self::covers).
    pub fn loses(&self, heaps: impl Iterator<Item = usize>) -> bool {
        let listed = |heap: usize| match self.cycle {
            Some(ValuePeriod { preperiod, period }) if heap > self.last_heap() => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.is_losing(heaps.fold(IDENTITY, |product, heap| self.product(self.values[listed(heap)], product)))
    }

    /// The value of a position, if it covers all its `heaps`.
    pub fn value_of_all<'a>(&self, mut heaps: impl Iterator<Item = &'a UBig>) -> Option<Element> {
        heaps.try_fold(IDENTITY, |product, heap| Some(self.product(self.value(heap)?, product)))
    }

    pub fn value(&self, heap: &UBig) -> Option<Element> {
        let listed = small(heap).and_then(|heap| self.values.get(usize::try_from(heap).ok()?));
        listed.copied().or_else(|| {
            let ValuePeriod { preperiod, period } = self.cycle?;
            Some(self.values[preperiod + (heap - preperiod) % period])
        })
    }
}
