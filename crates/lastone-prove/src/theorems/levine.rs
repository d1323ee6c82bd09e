//! Levine's maximum Nim: take 1 to n / c.

use dashu_base::DivRem;
use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{brief, weight};
use lastone_lang::expr::{Op, Var};
use lastone_lang::rules::Moves;

use super::HeapTheorem;
use crate::pattern::Period;
use crate::values::Values;
use crate::wording::Theorem;

pub struct Levine {
    /// At least 2.
    pub divisor: UBig,
}

pub(super) fn recognise(moves: &Moves, _: &Budget) -> Result<Option<Levine>> {
    let divisor = moves.plain_takes().and_then(|amounts| amounts.one_up_to(Op::Div, Var::Heap));
    Ok(divisor.filter(|divisor| !divisor.is_one()).map(|divisor| Levine { divisor }))
}

impl Levine {
    /// The last heap up to `high` that has `value`, and how many have it.
    fn climb(&self, value: &UBig, high: &UBig, meter: &mut Meter) -> Result<(Option<UBig>, UBig)> {
        let (mut heap, mut count, lap) = (value * &self.divisor, UBig::ONE, &self.divisor - 1u8);
        if heap > *high {
            return Ok((None, UBig::ZERO));
        }
        loop {
            meter.spend(4 * weight(&heap))?;
            // The next heap with the value lies `stride` higher, for as long as the quotient stays.
            let (quotient, remainder) = (&heap).div_rem(&lap);
            let stride = quotient + 1u8;
            let strides = ((&lap - remainder + &stride - 1u8) / &stride).min((high - &heap) / &stride);
            if strides.is_zero() {
                return Ok((Some(heap), count));
            }
            heap += stride * &strides;
            count += strides;
        }
    }
}

impl Values for Levine {
    fn value(&mut self, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        let mut heap = heap.clone();
        loop {
            meter.spend(4 * weight(&heap))?;
            let (quotient, remainder) = (&heap).div_rem(&self.divisor);
            if remainder.is_zero() {
                return Ok(quotient);
            }
            let stride = quotient + 1u8;
            heap -= (remainder + &stride - 1u8) / &stride * stride;
        }
    }

    fn last_candidate(&self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<UBig>> {
        Ok(self.climb(value, high, meter)?.0.filter(|heap| heap >= low))
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        let below = if low.is_zero() { UBig::ZERO } else { self.climb(value, &(low - 1u8), meter)?.1 };
        Ok(self.climb(value, high, meter)?.1 - below)
    }
}

impl HeapTheorem for Levine {
    fn theorem(&self, misere: bool) -> Theorem {
        let c = brief(&self.divisor);
        Theorem {
            name: "Levine's recurrence for maximum Nim",
            statement: format!(
                "The Grundy value of a heap of n is n/{c} if {c} divides n, and otherwise that of n - n/{c} - 1, rounding down."
            ),
            argument: format!(
                "By induction, a heap and the n/{c} heaps below it hold each value from 0 to n/{c} once. So each heap takes over the \
                 value that has just gone out of reach, or a new one where none has."
            ),
            losing: (self.divisor == UBig::from(2u8)).then(|| {
                if misere {
                    "a heap of 2, 5, 11, 23 and so on, one less than 3 times a power of 2"
                } else {
                    "one less than a power of 2"
                }
                .to_owned()
            }),
        }
    }

    fn losing_formula(&self, misere: bool) -> Option<String> {
        let formula = if misere { "(n+1)%3==0 && (n+1)/3 in powers of 2" } else { "n+1 in powers of 2" };
        (self.divisor == UBig::from(2u8)).then(|| formula.to_owned())
    }

    fn grundy_period(&self) -> Option<Period> {
        None
    }

    fn outcome_period(&self, _: bool) -> Option<Period> {
        None
    }

    fn is_tame(&self) -> bool {
        true
    }

    fn is_slow(&self) -> bool {
        true
    }
}
