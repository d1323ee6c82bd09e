//! Grundy values and outcomes of single heaps, worked out from the moves.
//!
//! | Rules | Wanted | Kernel |
//! |---|---|---|
//! | a code, or a split beside constant amounts | Grundy values | [`split`](lastone_kernels::split) |
//! | a fixed set of amounts, while its values are few | Grundy values | [`layers`](lastone_kernels::layers), which [`mex`] calls |
//! | any other moves on one heap | Grundy values, or misère outcomes | [`mex`] |
//! | a fixed set of amounts | outcomes | [`outcomes`] |
//! | few sizes can be reached | Grundy values | [`search::heaps`](lastone_lang::search::heaps) |
//! | memory, or two sides | outcomes | [`turns`] |
//! | vectors | outcomes | [`grid`] |
//!
//! A [`tape::Tape`] holds what one of the first four has computed, and [`Values`] is how the questions read it.

mod fixed;
pub mod grid;
mod mex;
pub mod outcomes;
pub mod tape;
#[cfg(test)]
mod tests;
pub mod turns;
mod varying;

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
pub use lastone_lang::search::Scale;
use lastone_lang::search::heaps::Reachable;

/// `count` heaps for each of the `len` values `first`, `first + step` and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Band {
    pub first: UBig,
    pub step: UBig,
    pub len: UBig,
    pub count: UBig,
}

impl Band {
    pub fn single(value: UBig, count: UBig) -> Self {
        Self { first: value, step: UBig::ONE, len: UBig::ONE, count }
    }
}

/// The values of the heaps that some source has reached. Ranges include both ends and are never empty.
pub trait Values: Send + Sync {
    fn value(&mut self, heap: &UBig, meter: &mut Meter) -> Result<UBig>;

    /// A heap in `low..=high` above which none has `value`. `None` means that none has it at all.
    fn last_candidate(&self, _value: &UBig, _low: &UBig, high: &UBig, _meter: &mut Meter) -> Result<Option<UBig>> {
        Ok(Some(high.clone()))
    }

    /// How many heaps in `low..=high` have `value`.
    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        let (mut count, mut below) = (UBig::ZERO, high + 1u8);
        while below > *low
            && let Some(heap) = self.last_candidate(value, low, &(below - 1u8), meter)?
        {
            meter.spend(lastone_base::natural::weight(&heap))?;
            count += u8::from(self.value(&heap, meter)? == *value);
            below = heap;
        }
        Ok(count)
    }

    /// How often each value occurs in `low..=high`, if that needs no look at each heap's value in turn.
    ///
    /// Bands may overlap, and then add up. None is empty.
    fn histogram(&self, _low: &UBig, _high: &UBig, _meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        Ok(None)
    }
}

impl Values for Reachable {
    fn value(&mut self, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        Ok(self.value_within(heap, u64::MAX, meter)?.into())
    }
}
