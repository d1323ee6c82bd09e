//! Take a divisor of the heap, or a proper one: the value counts the factors 2.

use dashu_base::BitTest;
use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{bytes_outside, weight};
use lastone_lang::rules::Moves;
use lastone_lang::rules::amounts::Formula;

use super::HeapTheorem;
use crate::pattern::Period;
use crate::values::{Band, Values};
use crate::wording::Theorem;

pub struct Divisors {
    /// The value of an odd heap: 1 if the whole heap may be taken, and otherwise 0.
    pub odd_value: usize,
}

pub(super) fn recognise(moves: &Moves, _: &Budget) -> Result<Option<Divisors>> {
    Ok(match moves.plain_takes().and_then(|amounts| amounts.formula()) {
        Some(Formula::Divisors) => Some(Divisors { odd_value: 1 }),
        Some(Formula::ProperDivisors) => Some(Divisors { odd_value: 0 }),
        _ => None,
    })
}

impl Divisors {
    /// How many heaps in `low..=high` have `value`.
    fn heaps_with(&self, value: usize, low: &UBig, high: &UBig) -> UBig {
        let empty = UBig::from(value == 0 && low.is_zero());
        let Some(twos) = value.checked_sub(self.odd_value) else { return empty };
        let up_to = |heap: &UBig| ((heap >> twos) + 1u8) >> 1;
        empty + up_to(high) - up_to(&(low.max(&UBig::ONE) - 1u8))
    }
}

impl Values for Divisors {
    fn value(&mut self, heap: &UBig, _: &mut Meter) -> Result<UBig> {
        Ok(heap.trailing_zeros().map_or(0, |twos| twos + self.odd_value).into())
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, _: &mut Meter) -> Result<UBig> {
        Ok(usize::try_from(value).map_or(UBig::ZERO, |value| self.heaps_with(value, low, high)))
    }

    fn histogram(&self, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        let (mut bands, mut lease) = (Vec::new(), meter.budget().lease());
        for value in 0..=high.bit_len() {
            meter.spend(weight(high))?;
            let count = self.heaps_with(value, low, high);
            lease.grow(bytes_outside(&count))?;
            bands.extend((!count.is_zero()).then(|| Band::single(value.into(), count)));
        }
        Ok(Some(bands))
    }
}

impl HeapTheorem for Divisors {
    fn theorem(&self, misere: bool) -> Theorem {
        let (plus, losing) = match (self.odd_value, misere) {
            (0, _) => ("", "an odd heap, or an empty one"),
            (_, false) => ("1 more than ", "an empty heap"),
            (_, true) => ("1 more than ", "an odd heap"),
        };
        Theorem {
            name: "the trailing-zeros argument",
            statement: format!("The Grundy value of a heap of n > 0 is {plus}the number of times that 2 divides n."),
            argument: "Taking a divisor always changes that number: one with fewer factors 2 leaves just as many as it has, and one with \
                       as many leaves more. Taking 1, 2, 4 and so on reaches each smaller number."
                .to_owned(),
            losing: Some(losing.to_owned()),
        }
    }

    fn grundy_period(&self) -> Option<Period> {
        None
    }

    fn outcome_period(&self, misere: bool) -> Option<Period> {
        Some(match (self.odd_value, misere) {
            (0, _) => Period::level(1u8, 2u8),
            (_, false) => Period::level(1u8, 1u8),
            (_, true) => Period::level(0u8, 2u8),
        })
    }

    fn is_tame(&self) -> bool {
        self.odd_value == 1
    }

    fn known_take(&self, heap: &UBig, value: &UBig) -> Option<UBig> {
        let (value, own) = (usize::try_from(value).ok()?, heap.trailing_zeros()? + self.odd_value);
        (value < own).then(|| value.checked_sub(self.odd_value).map_or_else(|| heap.clone(), |twos| UBig::ONE << twos))
    }
}
