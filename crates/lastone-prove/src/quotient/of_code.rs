//! The quotient of one code as the ground of a fact.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_base::natural::weight;
use lastone_base::phrase::listed;
use lastone_kernels::code::Code;

use super::{Element, IDENTITY, Quotient, ValuePeriod};
use crate::counting::{Census, Losers};
use crate::finder::{Adding, Finder, Target};
use crate::formulas::{LosingCycle, heap_names};
use crate::pattern;
use crate::winning::{Wanted, Winning};
use crate::wording::Theorem;

/// The values of more heaps than this are not spelled out.
const MOST_SHOWN: usize = 8;

pub struct ByQuotient {
    pub quotient: Quotient,
    pub code: Code,
}

fn value(quotient: &Quotient, heap: &UBig, meter: &mut Meter) -> Result<Element> {
    meter.spend(weight(heap))?;
    quotient.value(heap).ok_or_else(|| Error::undecided("undecided: the position lies outside its quotient"))
}

impl Adding for &Quotient {
    type Total = Element;

    fn with(&mut self, total: &Element, heap: &UBig, meter: &mut Meter) -> Result<Element> {
        Ok(self.product(*total, value(self, heap, meter)?))
    }

    fn is_goal(&self, total: &Element) -> bool {
        self.is_losing(*total)
    }

    fn lap(&self) -> Option<pattern::Cycle> {
        self.cycle().map(Into::into)
    }
}

impl ByQuotient {
    fn values(&self, heaps: &[UBig], meter: &mut Meter) -> Result<Vec<Element>> {
        heaps.iter().map(|heap| value(&self.quotient, heap, meter)).collect()
    }

    fn product(&self, values: &[Element]) -> Element {
        values.iter().fold(IDENTITY, |product, &value| self.quotient.product(value, product))
    }

    /// The lone heaps that lose, if the quotient is proved for all heaps.
    pub fn lone_heaps(&self, meter: &mut Meter) -> Option<LosingCycle> {
        let loses = |heap: u64| self.quotient.is_losing(self.quotient.values()[heap as usize]);
        let outcomes = pattern::Cycle::from(self.quotient.cycle()?).least_for(loses, meter).ok()?;
        Some(LosingCycle::new(outcomes, loses))
    }

    pub(crate) fn theorem(&self) -> Theorem {
        let (order, last) = (self.quotient.order(), self.quotient.last_heap());
        let verified = format!(
            "A machine checked, for any number of heaps of up to {last} stones, that no move leads from one losing product \
             to another, and that every other position with a move can reach a losing one."
        );
        let (name, statement, argument) = match self.quotient.cycle() {
            Some(ValuePeriod { preperiod, period }) => (
                "the periodicity theorem for misère quotients",
                format!(
                    "Heaps combine by a multiplication table of {order} values, the misère quotient, and their values \
                     repeat with period {period} from heap {preperiod} on."
                ),
                format!(
                    "{verified} By then the values have repeated for so long that the moves of each larger heap reach \
                     the same values as those of the heap {period} smaller (Plambeck and Siegel)."
                ),
            ),
            None => (
                "a partial misère quotient",
                format!("It decides every position whose heaps have at most {last} stones."),
                verified,
            ),
        };
        Theorem { name, statement, argument, losing: None }
    }

    pub(crate) fn first_wins(&self, heaps: &[UBig], meter: &mut Meter) -> Result<bool> {
        Ok(!self.quotient.is_losing(self.product(&self.values(heaps, meter)?)))
    }

    pub(crate) fn winning(&self, heaps: &[UBig], wanted: Wanted, meter: &mut Meter) -> Result<Winning> {
        let (quotient, values) = (&self.quotient, self.values(heaps, meter)?);
        // Nothing cancels in a monoid, so the value of the other heaps is built from both sides.
        let mut after = vec![IDENTITY; values.len() + 1];
        (0..values.len()).rev().for_each(|place| after[place] = quotient.product(values[place], after[place + 1]));
        let (mut adding, mut before) = (quotient, IDENTITY);
        let mut finder = Finder::new(&mut adding, true, wanted, meter.budget());
        for (place, heap) in heaps.iter().enumerate() {
            if finder.is_done() {
                break;
            }
            finder.by_code(&Target { place, heap, goal: quotient.product(before, after[place + 1]) }, &self.code)?;
            before = quotient.product(values[place], before);
        }
        Ok(finder.found)
    }

    pub(crate) fn tally(&self, census: &Census, meter: &mut Meter) -> Result<Option<Losers>> {
        census.total.is_none().then(|| self.quotient.tally(census, meter)).transpose()
    }

    pub(crate) fn working(&self, heaps: &[UBig], meter: &mut Meter) -> Option<String> {
        // A partial quotient has fewer values, and may write them otherwise, than the one that a report shows.
        self.quotient.cycle()?;
        let values = self.values(heaps, meter).ok()?;
        let (product, word) = (self.product(&values), |&value: &Element| self.quotient.word(value));
        let state = match values.len() {
            ..=1 => return None,
            2..=MOST_SHOWN => {
                format!("The heaps have the values {}, whose product is", listed(values.iter().map(word), "and"))
            }
            count => format!("The values of the {count} heaps have the product"),
        };
        let fate = if self.quotient.is_losing(product) { "loses" } else { "wins" };
        Some(format!("{state} {}, and that product {fate}.", word(&product)))
    }

    /// Which single heaps lose, as a sentence that needs no algebra.
    pub fn lone_sentence(&self, meter: &mut Meter) -> Option<String> {
        Some(self.lone_heaps(meter)?.sentence(&heap_names(1)[0]))
    }
}
