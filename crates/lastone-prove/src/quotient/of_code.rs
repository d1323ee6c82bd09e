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
use crate::pattern;
use crate::pattern::words;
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

    /// The least cycle of the outcomes of lone heaps, and a noun phrase for those that lose.
    pub fn lone_heaps(&self, meter: &mut Meter) -> Option<(pattern::Cycle, String)> {
        let loses = |heap: u64| self.quotient.is_losing(self.quotient.values()[heap as usize]);
        let outcomes = pattern::Cycle::from(self.quotient.cycle()?).least_for(loses, meter).ok()?;
        Some((outcomes, words::losing_heaps(outcomes, loses)))
    }

    pub(crate) fn theorem(&self) -> Theorem {
        let (order, last) = (self.quotient.order(), self.quotient.last_heap());
        let verified = format!(
            "For any number of heaps up to {last}, it was verified that no losing position has a losing option, and \
             that every other position with a move has one."
        );
        let (name, statement, argument) = match self.quotient.cycle() {
            Some(ValuePeriod { preperiod, period }) => (
                "the periodicity theorem for misère quotients",
                format!(
                    "The misère quotient has order {order}, and the heaps' values in it repeat with period {period} \
                     from heap {preperiod} on."
                ),
                format!(
                    "{verified} The values have repeated so long by then that the options of each later heap have the \
                     values of those of the heap {period} before it (Plambeck and Siegel)."
                ),
            ),
            None => (
                "a partial misère quotient",
                format!("For heaps up to {last} the quotient has order {order}."),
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
        let values = self.values(heaps, meter).ok()?;
        let (product, word) = (self.product(&values), |&value: &Element| self.quotient.word(value));
        let state = match values.len() {
            1 => "The heap has the value".to_owned(),
            2..=MOST_SHOWN => {
                format!("The heaps have the values {}, whose product is", listed(values.iter().map(word), "and"))
            }
            count => format!("The values of the {count} heaps have the product"),
        };
        let fate = if self.quotient.is_losing(product) { "a" } else { "not a" };
        Some(format!("{state} {}, which is {fate} losing element.", word(&product)))
    }
}
