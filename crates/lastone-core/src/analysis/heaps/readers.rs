//! The values of single heaps, as the finder of moves reads them.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_prove::finder::{Adding, ValueSource};
use lastone_prove::pattern::Cycle;
use lastone_prove::values::Values;
use lastone_prove::winning::Wanted;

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
