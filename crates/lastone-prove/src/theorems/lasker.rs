//! Lasker's Nim: take any amount, or split a heap in two.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, bytes_outside, weight};
use lastone_kernels::code::{Code, Digit};
use lastone_lang::rules::Moves;

use super::HeapTheorem;
use crate::pattern::periodic::Periodic;
use crate::pattern::{Cycle, Period, Proved};
use crate::values::tape::Tape;
use crate::values::{Band, Scale, Values};
use crate::wording::Theorem;

const CYCLE: Cycle = Cycle { start: 1, length: 4, saltus: 4 };

pub struct Lasker(Periodic);

pub(super) fn recognise(moves: &Moves, budget: &Budget) -> Result<Option<Lasker>> {
    let takes_any = moves.amounts.constants().is_some_and(|amounts| amounts.is_everything());
    if !takes_any || moves.code != Code::new(vec![Digit::new(4, false)], Vec::new()) {
        return Ok(None);
    }
    let mut tape = Tape::new(moves, Scale::Grundy, budget);
    tape.extend(CYCLE.end(), budget)?;
    Ok(Some(Lasker(Periodic::new(tape, Proved::by_theorem(CYCLE)))))
}

/// How much larger a heap is than its value, by the last two bits of that value, which is not 0.
fn excess(low_bits: u8) -> i8 {
    [-1, 0, 0, 1][usize::from(low_bits)]
}

/// The bits of `mask` that the bits of `index` pick, so that a larger index gives a larger number.
fn submask(mask: &UBig, mut index: u64) -> UBig {
    let (mut rest, mut picked) = (mask.clone(), UBig::ZERO);
    while let Some(place) = rest.trailing_zeros().filter(|_| index > 0) {
        if index & 1 == 1 {
            picked.set_bit(place);
        }
        rest.clear_bit(place);
        index >>= 1;
    }
    picked
}

impl Values for Lasker {
    fn value(&mut self, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        self.0.value(heap, meter)
    }

    fn last_candidate(&self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<UBig>> {
        self.0.last_candidate(value, low, high, meter)
    }

    fn histogram(&self, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        self.0.histogram(low, high, meter)
    }
}

impl HeapTheorem for Lasker {
    fn theorem(&self, _: bool) -> Theorem {
        Theorem {
            name: "Sprague's solution of Lasker's Nim",
            statement: "The Grundy value of a heap of n is n, except that 4k+3 and 4k+4 swap their values.".to_owned(),
            argument: "Taking reaches the values of all smaller heaps. By induction a split reaches the least other value only from \
                       4k+3, as 1 and 4k+2, so that heap gets 4k+4 and the next gets 4k+3."
                .to_owned(),
            losing: Some("an empty heap".to_owned()),
        }
    }

    fn grundy_period(&self) -> Option<Period> {
        Some(CYCLE.into())
    }

    fn outcome_period(&self, _: bool) -> Option<Period> {
        Some(Period::level(1u8, 1u8))
    }

    fn is_tame(&self) -> bool {
        false
    }

    /// Two values u and v add up to `u ^ v` plus twice `u & v`. Their last two bits fix that sum, and so the bits that
    /// they share; each other bit of `value` may go to either.
    fn splits(&self, heap: &UBig, value: &UBig, limit: usize, meter: &mut Meter) -> Result<Option<(Vec<UBig>, UBig)>> {
        let (free, low_value) = (value >> 2 << 2, value & 3u8);
        let (mut parts, mut ordered, mut lease) = (Vec::new(), UBig::ZERO, meter.budget().lease());
        for (low, other_low) in (0..4).map(|low| (low, low ^ low_value)) {
            let twice_shared = IBig::from(heap.clone()) - (excess(low) + excess(other_low)) - value;
            let Some(shared) = twice_shared.as_ubig().filter(|twice| !twice.bit(0)).map(|twice| twice >> 1) else {
                continue;
            };
            if !(&shared & value).is_zero() || &shared & 3u8 != low & other_low {
                continue;
            }
            let base = shared >> 2 << 2;
            // A value of 0 is an empty heap, and no part.
            let empty = [low, other_low].into_iter().filter(|&low| low == 0 && base.is_zero()).count();
            let ways = UBig::ONE << free.count_ones();
            ordered += &ways - UBig::from(empty).min(ways.clone());
            for index in (0..=limit as u64).take_while(|&index| big(index) < ways) {
                meter.spend(64 * weight(heap))?;
                lease.grow(2 * size_of::<UBig>() as u64 + bytes_outside(heap))?;
                let own = (&base | submask(&free, index)) + low;
                if let Some(part) = (IBig::from(own.clone()) + excess(low)).as_ubig().filter(|_| own != *value) {
                    parts.extend((part << 1 <= *heap).then(|| part.clone()));
                }
            }
        }
        parts.sort_unstable();
        parts.truncate(limit);
        Ok(Some((parts, (ordered + 1u8) / 2u8)))
    }
}
