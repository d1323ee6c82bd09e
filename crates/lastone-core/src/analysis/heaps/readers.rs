//! The values of single heaps, as the finder of moves and the writer of code read them.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_codegen::ProvedValues;
use lastone_lang::rules::ranges::Run;
use lastone_prove::fact::Fact;
use lastone_prove::finder::{Adding, ValueSource};
use lastone_prove::pattern::{Cycle, Period};
use lastone_prove::values::Values;
use lastone_prove::winning::Wanted;
use lastone_prove::wording::Theorem;

use super::HeapValues;

impl Adding for HeapValues {
    type Total = UBig;

    fn with(&mut self, total: &UBig, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        meter.spend(weight(heap))?;
        Ok(self.values().value(heap, meter)? ^ total)
    }

    fn is_goal(&self, total: &UBig) -> bool {
        total.is_zero()
    }

    fn lap(&self) -> Option<Cycle> {
        self.level_cycle()
    }

    fn splits(&self, heap: &UBig, total: &UBig, limit: usize, meter: &mut Meter) -> Result<Option<(Vec<UBig>, UBig)>> {
        self.fact().map_or(Ok(None), |formula| formula.splits(heap, total, limit, meter))
    }
}

impl ValueSource for HeapValues {
    #[inline]
    fn values(&mut self) -> &mut dyn Values {
        HeapValues::values(self)
    }

    fn rests(&self, heap: &UBig, value: &UBig, wanted: Wanted, meter: &mut Meter) -> Result<Option<(Vec<UBig>, UBig)>> {
        self.fact().map_or(Ok(None), |fact| fact.rests(heap, value, wanted, meter))
    }

    fn known_take(&self, heap: &UBig, value: &UBig) -> Option<UBig> {
        self.fact()?.known_take(heap, value)
    }
}

impl ProvedValues for HeapValues {
    fn theorem(&self, misere: bool) -> Option<Theorem> {
        HeapValues::theorem(self, misere)
    }

    fn fact(&self) -> Option<&Fact> {
        HeapValues::fact(self)
    }

    fn values(&mut self) -> &mut dyn Values {
        HeapValues::values(self)
    }

    fn period(&self) -> Option<Period> {
        HeapValues::period(self)
    }

    fn outcome_period(&mut self, misere: bool, meter: &mut Meter) -> Result<Option<Period>> {
        Ok(self.find_losing(misere, meter)?.and_then(|losing| losing.period.clone()))
    }

    fn losing_run(&mut self, misere: bool, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Run>> {
        HeapValues::losing_run(self, misere, low, high, meter)
    }
}
