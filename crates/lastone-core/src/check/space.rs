//! The starts that a problem allows, built one choice at a time.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};
use lastone_lang::expr::{Datum, Name, Role, Sort, rows};
use lastone_lang::problem::{Limit, Measure, Problem, Values};

/// The whole numbers from `low` to `high`, or without end. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub low: IBig,
    pub high: Option<IBig>,
}

/// Makes the choices that a start consists of.
pub(super) trait Chooser {
    fn length(&mut self, span: &Span) -> usize;
    fn number(&mut self, span: &Span) -> IBig;
    fn list(&mut self, len: usize, entries: &Span) -> Vec<IBig>;
    fn rows(&mut self, count: usize, lengths: &Span, entries: &Span) -> Vec<Vec<IBig>>;
}

/// How long the lists of a start are, and how many bits its numbers have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bulk {
    pub length: usize,
    pub bits: usize,
}

pub(super) struct Space {
    pub problem: Problem,
    /// Each comes after those that its limits name.
    inputs: Vec<Name>,
    ranges: Vec<Limit>,
}

impl Span {
    pub fn contains(&self, number: &IBig) -> bool {
        self.low <= *number && self.high.as_ref().is_none_or(|high| number <= high)
    }

    pub fn clamp(&self, number: IBig) -> IBig {
        let number = number.max(self.low.clone());
        self.high.as_ref().map_or(number.clone(), |high| number.min(high.clone()))
    }

    /// Its numbers in the order of their distance from 0, if there are so many.
    pub fn nth(&self, index: usize) -> Option<IBig> {
        let (first, index) = (self.clamp(IBig::ZERO), IBig::from(index));
        let room_below = &first - &self.low;
        let room_above = self.high.as_ref().map(|high| high - &first);
        let is_longer_above = room_above.as_ref().is_none_or(|room| *room >= room_below);
        let on_both_sides = if is_longer_above { room_below } else { room_above? };
        let offset = if index > &on_both_sides * 2u8 {
            if is_longer_above { index - on_both_sides } else { on_both_sides - index }
        } else if index.bit(0) {
            (index + 1u8) / 2u8
        } else {
            -index / 2u8
        };
        Some(first + offset).filter(|number| self.contains(number))
    }
}

impl Space {
    pub fn new(problem: Problem) -> Self {
        let ranges = problem.ranges();
        let (mut waiting, mut inputs) = (problem.inputs(), Vec::new());
        while !waiting.is_empty() {
            let waits_for = |name: &Name, other: &Name| {
                let mut own = ranges.iter().filter(|limit| limit.name.text == name.text);
                other.text != name.text && own.any(|limit| names(limit, other))
            };
            let free = waiting.iter().position(|name| !waiting.iter().any(|other| waits_for(name, other)));
            inputs.push(waiting.remove(free.unwrap_or(0)));
        }
        Self { problem, inputs, ranges }
    }

    pub fn has_lists(&self) -> bool {
        self.inputs.iter().any(Name::is_list)
    }

    /// Whether all choices together give every start. A limit that names its own list is only estimated.
    pub fn is_exact(&self) -> bool {
        !self.ranges.iter().any(|limit| names(limit, &limit.name))
    }

    /// The largest that the limits allow, and `usual` for an input that has no fixed limit.
    pub fn largest(&self, usual: Bulk) -> Bulk {
        let mut largest = Bulk { length: 1, bits: 1 };
        for name in &self.inputs {
            let bits = self.farthest(name, Measure::Entries).map_or(usual.bits, |end| end.bit_len());
            largest.bits = largest.bits.max(bits);
            if name.is_list() {
                let length = self.farthest(name, Measure::Length).map(|end| end.try_into().unwrap_or(usize::MAX));
                largest.length = largest.length.max(length.unwrap_or(usual.length));
            }
        }
        largest
    }

    fn farthest(&self, name: &Name, measure: Measure) -> Option<UBig> {
        let farthest = |limit: &Limit| {
            let below = limit.low.constant().map(UnsignedAbs::unsigned_abs).unwrap_or_default();
            Some(limit.high.constant()?.unsigned_abs().max(below))
        };
        self.limits_of(name, measure).filter_map(farthest).min()
    }

    fn limits_of<'a>(&'a self, name: &'a Name, measure: Measure) -> impl Iterator<Item = &'a Limit> {
        self.ranges.iter().filter(move |limit| limit.name.text == name.text && limit.measure == measure)
    }

    /// The values that `chooser` picks, unless its earlier choices leave no room for a later one.
    pub fn draw(&self, chooser: &mut dyn Chooser, meter: &mut Meter) -> Result<Option<Values>> {
        let mut values = Values::default();
        for name in &self.inputs {
            let Some(value) = self.value(name, chooser, &mut values, meter)? else { return Ok(None) };
            meter.spend(64 + 16 * value.items().len() as u64)?;
            values.set(name, value);
        }
        Ok(Some(values))
    }

    fn value(
        &self,
        name: &Name,
        chooser: &mut dyn Chooser,
        values: &mut Values,
        meter: &mut Meter,
    ) -> Result<Option<Datum>> {
        let mut len = 0;
        if name.is_list() {
            let Some(lengths) = self.span(name, Measure::Length, values, meter)? else { return Ok(None) };
            len = chooser.length(&lengths);
            meter.spend(len as u64)?;
            // The limits of its entries may name its length.
            let blank = match name.sort {
                Sort::Lists => rows::packed(vec![Vec::new(); len]),
                _ => Datum::List(vec![IBig::ZERO; len].into()),
            };
            values.set(name, blank);
        }
        let Some(entries) = self.span(name, Measure::Entries, values, meter)? else { return Ok(None) };
        Ok(match name.sort {
            Sort::Number => Some(Datum::Number(chooser.number(&entries))),
            Sort::List | Sort::Bag => Some(Datum::List(chooser.list(len, &entries).into())),
            Sort::Lists => {
                let lengths = self.span(name, Measure::RowLength, values, meter)?;
                lengths.map(|lengths| rows::packed(chooser.rows(len, &lengths, &entries)))
            }
        })
    }

    /// What the limits that `values` can work out leave for this measure of `name`.
    pub fn span(&self, name: &Name, measure: Measure, values: &Values, meter: &mut Meter) -> Result<Option<Span>> {
        let mut span: Option<Span> = None;
        for limit in self.limits_of(name, measure).filter(|it| values.covers(&it.low) && values.covers(&it.high)) {
            let ends =
                values.evaluate(&limit.low, meter).and_then(|low| Ok((low, values.evaluate(&limit.high, meter)?)));
            let (mut low, mut high) = match ends {
                Err(error) if error.kind() == ErrorKind::Rules => return Ok(None),
                ends => ends?,
            };
            if measure != Measure::Entries {
                low = low.max(IBig::ZERO);
            }
            if let Some(earlier) = span {
                low = low.max(earlier.low);
                high = high.min(earlier.high.expect("a limit has two ends"));
            }
            if low > high {
                return Ok(None);
            }
            span = Some(Span { low, high: Some(high) });
        }
        Ok(Some(span.unwrap_or_else(|| Span { low: usual_least(name, measure).into(), high: None })))
    }
}

/// Where a range starts that no limit states.
pub(super) fn usual_least(name: &Name, measure: Measure) -> u8 {
    match measure {
        Measure::Entries => matches!(name.role, Role::Given(_)).into(),
        Measure::Length => 1,
        Measure::RowLength => 0,
    }
}

fn names(limit: &Limit, name: &Name) -> bool {
    [&limit.low, &limit.high].into_iter().any(|end| end.names(&|other| other.text == name.text))
}

/// The lists of a value: its rows, or else itself.
pub(super) fn lists_of<'a>(name: &Name, value: &'a Datum) -> Vec<&'a [IBig]> {
    if name.sort == Sort::Lists { rows::each(value.items()).collect() } else { vec![value.items()] }
}

/// What makes one start smaller than another: the number of its rows and entries, and then their sum without signs.
pub(super) fn size(values: &Values) -> (usize, UBig) {
    let (mut length, mut sum) = (0, UBig::ZERO);
    for (name, value) in &values.0 {
        for list in lists_of(name, value) {
            length += 1 + list.len();
            sum += list.iter().map(UnsignedAbs::unsigned_abs).sum::<UBig>();
        }
    }
    (length, sum)
}
