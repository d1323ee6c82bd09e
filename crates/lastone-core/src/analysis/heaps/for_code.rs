//! The values of single heaps, as the writer of code reads them.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_codegen::ProvedValues;
use lastone_lang::rules::ranges::Run;
use lastone_prove::fact::Fact;
use lastone_prove::pattern::Period;
use lastone_prove::values::Values;
use lastone_prove::wording::Theorem;

use super::HeapValues;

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
