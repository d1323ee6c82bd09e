//! A finite commutative monoid with a set of losing elements.

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;

/// Elements are numbered in the order of their least positions.
pub type Element = u16;

/// The value of the empty position.
pub const IDENTITY: Element = 0;

/// The heaps of a position, largest first. The order of such lists is the order of positions: every option is
/// smaller, and adding a heap to two positions keeps their order.
pub(super) type Descending = Vec<usize>;

/// An element's least position is that of `rest` with `heap` added, which is its largest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Origin {
    pub rest: Element,
    pub heap: usize,
}

#[derive(Debug)]
pub(super) struct Monoid {
    products: Vec<Element>,
    losing: Vec<bool>,
    origins: Vec<Origin>,
    _memory: Lease,
}

impl Monoid {
    /// The quotient of games without a move.
    pub(super) fn trivial(budget: &Budget) -> Self {
        Self {
            products: vec![IDENTITY],
            losing: vec![false],
            origins: vec![Origin::default()],
            _memory: budget.lease(),
        }
    }

    /// `action(heap)` lists what adding that heap makes of each element.
    pub(super) fn tabulate<'a>(
        origins: Vec<Origin>,
        losing: Vec<bool>,
        action: impl Fn(usize) -> &'a [Element],
        meter: &mut Meter,
    ) -> Result<Self> {
        let (order, mut memory, mut products) = (origins.len(), meter.budget().lease(), Vec::new());
        memory.reserve(&mut products, order * order)?;
        products.extend((0..order).map(|element| element as Element));
        // With an entry for every element there could be, no index needs a check.
        let (mut added, mut row) = (vec![IDENTITY; 1 << Element::BITS], vec![IDENTITY; order]);
        for with_heap in origins[1..].chunk_by(|a, b| a.heap == b.heap) {
            added[..order].copy_from_slice(action(with_heap[0].heap));
            let added = &added[..1 << Element::BITS];
            for origin in with_heap {
                meter.spend(order as u64 / 2)?;
                let rest = &products[usize::from(origin.rest) * order..][..order];
                row.iter_mut().zip(rest).for_each(|(product, &before)| *product = added[usize::from(before)]);
                products.extend_from_slice(&row);
            }
        }
        Ok(Self { products, losing, origins, _memory: memory })
    }

    pub(super) fn order(&self) -> usize {
        self.losing.len()
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        (0..self.order()).map(|element| element as Element)
    }

    /// The products of `element` with each element.
    #[inline]
    pub(super) fn row(&self, element: Element) -> &[Element] {
        &self.products[usize::from(element) * self.order()..][..self.order()]
    }

    #[inline]
    pub(super) fn product(&self, a: Element, b: Element) -> Element {
        self.products[usize::from(a) * self.order() + usize::from(b)]
    }

    /// The value of the position `heaps`, where each heap has its entry in `values`.
    pub(super) fn value_of(&self, heaps: &[usize], values: &[Element]) -> Element {
        heaps.iter().fold(IDENTITY, |value, &heap| self.product(values[heap], value))
    }

    #[inline]
    pub(super) fn is_losing(&self, element: Element) -> bool {
        self.losing[usize::from(element)]
    }

    pub(super) fn origin(&self, element: Element) -> Origin {
        self.origins[usize::from(element)]
    }

    pub(super) fn least_position(&self, mut element: Element) -> Descending {
        let mut heaps = Vec::new();
        while element != IDENTITY {
            let Origin { rest, heap } = self.origin(element);
            heaps.push(heap);
            element = rest;
        }
        heaps
    }

    /// The least `index` and `period` for which the powers `index` and `index + period` of `element` are equal.
    pub(super) fn index_and_period(&self, element: Element) -> (usize, usize) {
        let mut powers = vec![IDENTITY];
        loop {
            let next = self.product(element, powers[powers.len() - 1]);
            if let Some(index) = powers.iter().position(|&power| power == next) {
                return (index, powers.len() - index);
            }
            powers.push(next);
        }
    }
}
