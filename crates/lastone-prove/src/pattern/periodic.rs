//! The value of any heap, from a tape and its proved cycle.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};

use super::{Cycle, Proved};
use crate::values::tape::Tape;
use crate::values::{Band, Values};

pub struct Periodic {
    tape: Tape,
    cycle: Cycle,
}

impl Periodic {
    /// `tape` must hold every heap below the end of the cycle.
    pub fn new(tape: Tape, proved: Proved) -> Self {
        Self { tape, cycle: proved.cycle() }
    }

    #[inline]
    pub fn cycle(&self) -> Cycle {
        self.cycle
    }

    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    #[inline]
    pub fn get(&self, heap: &UBig) -> UBig {
        let reduced = self.cycle.reduce_big(heap);
        let value = UBig::from(self.tape.get(reduced));
        if self.cycle.saltus == 0 { value } else { value + (heap - reduced) / self.cycle.length * self.cycle.saltus }
    }

    /// With a saltus, the few heaps in `low..=high` that have `value`.
    fn heaps_with(&self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Vec<UBig>> {
        let Cycle { start, length, saltus } = self.cycle;
        meter.spend(4 * self.cycle.end())?;
        let (word, remainder) = (clamped(value), value % saltus);
        let heap_for = |base: u64| match u64::from(self.tape.get(base)) {
            own if base < start => (own == word).then(|| big(base)),
            own => (own <= word && own % saltus == remainder).then(|| (value - own) / saltus * length + base),
        };
        Ok((0..self.cycle.end()).filter_map(heap_for).filter(|heap| (low..=high).contains(&heap)).collect())
    }
}

impl Values for Periodic {
    #[inline]
    fn value(&mut self, heap: &UBig, _: &mut Meter) -> Result<UBig> {
        Ok(self.get(heap))
    }

    fn last_candidate(&self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<UBig>> {
        if self.cycle.saltus > 0 {
            return Ok(self.heaps_with(value, low, high, meter)?.into_iter().max());
        }
        let Ok(value) = value.try_into() else { return Ok(None) };
        // The rest of this lap, one whole lap, and the heaps before the cycle.
        let mut top = high.clone();
        for lap in 0..3 {
            let reduced = self.cycle.reduce_big(&top);
            let floor = if reduced < self.cycle.start { 0 } else { self.cycle.start };
            let span = clamped(&(&top - low)).min(reduced - floor);
            if let Some(found) = self.tape.last_with(value, reduced - span, reduced, meter)? {
                return Ok(Some(top - (reduced - found)));
            }
            let below = if lap == 0 { top - span } else { big(self.cycle.start).min(top - span) };
            if below <= *low {
                break;
            }
            top = below - 1u8;
        }
        Ok(None)
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        if self.cycle.saltus > 0 {
            return Ok(self.heaps_with(value, low, high, meter)?.len().into());
        }
        let stretches = self.cycle.stretches(low, high).into_iter();
        stretches
            .map(|(from, past, times)| Ok(self.tape.count(value, &big(from), &big(past - 1), meter)? * times))
            .sum()
    }

    fn histogram(&self, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        let Cycle { start, length, saltus } = self.cycle;
        let mut bands = Vec::new();
        for (from, past, times) in
            self.cycle.stretches(low, high).into_iter().filter(|(from, ..)| saltus == 0 || *from < start)
        {
            bands.extend(self.tape.bands(from, past - 1, &times, meter)?);
        }
        let (from, mut lease) = (big(start).max(low.clone()), meter.budget().lease());
        for heap in (0..length).map(|offset| &from + offset).take_while(|heap| saltus > 0 && heap <= high) {
            meter.spend(4 * lastone_base::natural::weight(high))?;
            lease.grow(2 * lastone_base::natural::bytes_outside(high))?;
            let band =
                Band { first: self.get(&heap), step: big(saltus), len: (high - heap) / length + 1u8, count: UBig::ONE };
            lease.push(&mut bands, band)?;
        }
        Ok(Some(bands))
    }
}
