//! A growing list of values, kept in bytes while they fit and widened when one does not.

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;

/// The values at their current width.
#[derive(Debug)]
pub enum Cells {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Words(Vec<u32>),
}

/// Evaluates `$body` with `$name` bound to the vector inside `$cells`, whatever its width.
#[macro_export]
macro_rules! each_width {
    ($cells:expr, $name:ident => $body:expr) => {
        match $cells {
            $crate::store::Cells::Bytes($name) => $body,
            $crate::store::Cells::Shorts($name) => $body,
            $crate::store::Cells::Words($name) => $body,
        }
    };
}
pub use each_width;

/// One of the three widths.
pub trait Cell: Copy + Eq + Ord + Default + Send + Sync + 'static {
    fn widen(self) -> u32;
    /// Drops the bits that do not fit.
    fn narrow(value: u32) -> Self;
}

macro_rules! impl_cell {
    ($($width:ty),*) => {$(
        impl Cell for $width {
            #[inline(always)]
            fn widen(self) -> u32 {
                self.into()
            }
            #[inline(always)]
            fn narrow(value: u32) -> Self {
                value as Self
            }
        }
    )*};
}
impl_cell!(u8, u16, u32);

/// The values of the heaps from [`start`](Self::start) up to, and not including, [`end`](Self::end).
#[derive(Debug)]
pub struct Store {
    cells: Cells,
    start: u64,
    lease: Lease,
}

impl Store {
    pub fn new(budget: &Budget) -> Self {
        Self::starting_at(0, budget)
    }

    pub fn starting_at(start: u64, budget: &Budget) -> Self {
        Self { cells: Cells::Bytes(Vec::new()), start, lease: budget.lease() }
    }

    /// The first heap held: 0, unless earlier ones were forgotten.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The first heap not yet computed.
    #[inline]
    pub fn end(&self) -> u64 {
        self.start + each_width!(&self.cells, cells => cells.len()) as u64
    }

    #[inline]
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    #[inline]
    pub fn get(&self, heap: u64) -> u32 {
        each_width!(&self.cells, cells => cells[(heap - self.start) as usize].widen())
    }

    #[inline]
    pub fn push(&mut self, value: u32) -> Result<()> {
        self.widen_for(value)?;
        each_width!(&mut self.cells, cells => self.lease.push(cells, Cell::narrow(value)))
    }

    pub fn extend<T: Cell>(&mut self, values: &[T]) -> Result<()> {
        self.widen_for(values.iter().fold(0, |bits, value| bits | value.widen()))?;
        self.reserve_to(self.end() + values.len() as u64)?;
        each_width!(&mut self.cells, cells => append(cells, values));
        Ok(())
    }

    /// Makes room, at the current width, for the heaps below `end`.
    pub fn reserve_to(&mut self, end: u64) -> Result<()> {
        let len = usize::try_from(end.saturating_sub(self.start)).unwrap_or(usize::MAX);
        each_width!(&mut self.cells, cells => self.lease.reserve(cells, len))
    }

    /// Lets go of the heaps below `heap`, once they are at least half of the store, so that moving the rest is cheap.
    pub fn forget_before(&mut self, heap: u64) {
        let count = heap.min(self.end()).saturating_sub(self.start);
        if 2 * count >= self.end() - self.start {
            each_width!(&mut self.cells, cells => drop(cells.drain(..count as usize)));
            self.start += count;
        }
    }

    /// Widens the cells until `value` fits in one.
    #[inline]
    pub fn widen_for(&mut self, value: u32) -> Result<()> {
        self.cells = match &self.cells {
            Cells::Bytes(cells) if value > 0xffff => Cells::Words(widened(cells, &mut self.lease)?),
            Cells::Bytes(cells) if value > 0xff => Cells::Shorts(widened(cells, &mut self.lease)?),
            Cells::Shorts(cells) if value > 0xffff => Cells::Words(widened(cells, &mut self.lease)?),
            _ => return Ok(()),
        };
        Ok(())
    }
}

fn append<A: Cell, B: Cell>(cells: &mut Vec<A>, values: &[B]) {
    cells.extend(values.iter().map(|value| A::narrow(value.widen())));
}

#[cold]
fn widened<A: Cell, B: Cell>(cells: &Vec<A>, lease: &mut Lease) -> Result<Vec<B>> {
    let mut wide = Vec::new();
    lease.reserve(&mut wide, cells.len() + 1)?;
    append(&mut wide, cells);
    lease.release((cells.capacity() * size_of::<A>()) as u64);
    Ok(wide)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_widening_and_forgetting() {
        let mut store = Store::new(&Budget::default());
        let values = [0, 255, 256, 65_535, 65_536, 7];
        values.iter().for_each(|&value| store.push(value).unwrap());
        assert_eq!((0..6).map(|heap| store.get(heap)).collect::<Vec<_>>(), values);
        store.forget_before(4);
        assert_eq!((store.start(), store.end(), store.get(4)), (4, 6, 65_536));
    }
}
