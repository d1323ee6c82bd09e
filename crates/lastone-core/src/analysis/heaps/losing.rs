//! The lone heaps that lose: their period, their stretches, their number and their sum.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped, weight};
use lastone_lang::rules::ranges::Run;
use lastone_prove::pattern::{Cycle, Period, words};
use lastone_prove::values::Scale;

use super::{HeapValues, WayToValues};

/// What is proved of the lone heaps that lose.
#[derive(Clone)]
pub(crate) struct LosingHeaps {
    /// The least period of the outcomes.
    pub period: Option<Period>,
    /// A noun phrase for them: `a multiple of 4`.
    pub words: Option<String>,
}

/// The first heap in `low..=high` that loses, or that wins, or else the one after `high`, from counts of losing heaps.
pub(in crate::analysis) fn first_by_counts(
    loses: bool,
    low: &UBig,
    high: &UBig,
    meter: &mut Meter,
    mut count_losing: impl FnMut(&UBig, &UBig, &mut Meter) -> Result<UBig>,
) -> Result<UBig> {
    // Strides double until one holds such a heap, and then halve.
    let (mut next, mut stride, mut is_growing) = (low.clone(), UBig::ONE, true);
    while next <= *high && !stride.is_zero() {
        meter.spend(16 * weight(high))?;
        let past = (&next + &stride).min(high + 1u8);
        if count_losing(&next, &(&past - 1u8), meter)? == (&past - &next) * u8::from(!loses) {
            next = past;
        } else {
            is_growing = false;
        }
        stride = if is_growing { stride << 1 } else { stride >> 1 };
    }
    Ok(next)
}

impl HeapValues {
    /// What [`find_losing`](Self::find_losing) has found.
    pub(crate) fn losing(&self, misere: bool) -> Option<&LosingHeaps> {
        self.losing[usize::from(misere)].as_ref()
    }

    /// Works out from the proof, if there is one, which lone heaps lose.
    pub(crate) fn find_losing(&mut self, misere: bool, meter: &mut Meter) -> Result<Option<&LosingHeaps>> {
        let lost = clamped(&self.losing_value(misere));
        let losing = match &self.state {
            _ if self.losing(misere).is_some() => return Ok(self.losing(misere)),
            Some(WayToValues::Theorem(fact)) => {
                LosingHeaps { period: fact.outcome_period(misere), words: fact.theorem_of_values(misere).losing }
            }
            Some(WayToValues::Periodic(periodic, ..)) => {
                let (cycle, tape) = (periodic.cycle(), periodic.tape());
                let loses = |heap: u64| match heap < cycle.end() {
                    true => u64::from(tape.get(heap)) == lost,
                    false => periodic.get(&big(heap)) == big(lost),
                };
                // Values that rise are above 1 after two laps.
                let level = if cycle.saltus == 0 {
                    cycle
                } else {
                    Cycle { start: cycle.end() + cycle.length, length: 1, saltus: 0 }
                };
                let outcomes = level.least_for(loses, meter)?;
                meter.spend(outcomes.end())?;
                LosingHeaps { period: Some(outcomes.into()), words: Some(words::losing_heaps(outcomes, loses)) }
            }
            _ if self.is_proved() && self.scale != Scale::Grundy => LosingHeaps { period: self.period(), words: None },
            _ => return Ok(None),
        };
        Ok(Some(self.losing[usize::from(misere)].insert(losing)))
    }

    pub(crate) fn count_losing(&mut self, misere: bool, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        let lost = self.losing_value(misere);
        self.values().count(&lost, low, high, meter)
    }

    /// The first stretch of losing heaps in `low..=high`, found by counting, since it may be of any length.
    pub(crate) fn losing_run(
        &mut self,
        misere: bool,
        low: &UBig,
        high: &UBig,
        meter: &mut Meter,
    ) -> Result<Option<Run>> {
        let first = self.first_that(true, misere, low, high, meter)?;
        let past = self.first_that(false, misere, &first, high, meter)?;
        Ok((first <= *high).then(|| (first, past - 1u8)))
    }

    /// The first heap in `low..=high` that loses, or that wins, or else the one after `high`.
    pub(crate) fn first_that(
        &mut self,
        loses: bool,
        misere: bool,
        low: &UBig,
        high: &UBig,
        meter: &mut Meter,
    ) -> Result<UBig> {
        first_by_counts(loses, low, high, meter, |low, high, meter| self.count_losing(misere, low, high, meter))
    }

    /// The sum of the losing heaps in `low..=high`. Under a period, one lap stands for all the whole ones.
    pub(crate) fn sum_losing(&mut self, misere: bool, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        let period = self.find_losing(misere, meter)?.and_then(|losing| losing.period.clone());
        let Some(Period { start, length, .. }) =
            period.filter(|period| period.start.clone().max(low.clone()) + &period.length <= *high)
        else {
            return self.sum_of_runs(misere, low, &(high + 1u8), meter);
        };
        let (first, past) = (start.max(low.clone()), high + 1u8);
        let (laps, second) = ((&past - &first) / &length, &first + &length);
        let each_lap = self.count_losing(misere, &first, &(&second - 1u8), meter)?;
        let whole = self.sum_of_runs(misere, &first, &second, meter)? * &laps
            + each_lap * &length * ((laps.sqr() - &laps) >> 1);
        let ends = self.sum_of_runs(misere, low, &first, meter)?
            + self.sum_of_runs(misere, &(first + laps * length), &past, meter)?;
        Ok(whole + ends)
    }

    fn sum_of_runs(&mut self, misere: bool, low: &UBig, past: &UBig, meter: &mut Meter) -> Result<UBig> {
        let (mut sum, mut low) = (UBig::ZERO, low.clone());
        while low < *past
            && let Some((first, last)) = self.losing_run(misere, &low, &(past - 1u8), meter)?
        {
            low = &last + 1u8;
            sum += ((&low - &first) * (first + last)) >> 1;
        }
        Ok(sum)
    }
}
