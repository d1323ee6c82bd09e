//! Makes a start that fails smaller, for as long as it still fails.

use std::ops::Range;

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::{Datum, Name, Sort, rows};
use lastone_lang::problem::{Measure, Values};

use super::space::{Space, lists_of, size};

/// Single entries are lowered only among the first so many of a list.
const MOST_LOWERED: usize = 32;

/// What became of a smaller start.
#[derive(PartialEq, Eq)]
pub(super) enum Retrial {
    Fails,
    /// It passes, or it is no test.
    Passes,
    /// No more are to be tried.
    Enough,
}

struct Shrinker<'a> {
    best: Values,
    retry: &'a mut dyn FnMut(&Values) -> Result<Retrial>,
    has_ended: bool,
}

/// For each input, the entry nearest to 0 that the limits allow.
pub(super) fn floors(space: &Space, values: &Values, meter: &mut Meter) -> Result<Vec<IBig>> {
    let mut floors = Vec::new();
    for (name, _) in &values.0 {
        let span = space.span(name, Measure::Entries, values, meter)?;
        floors.push(span.map_or(IBig::ZERO, |span| span.clamp(IBig::ZERO)));
    }
    Ok(floors)
}

/// Hands ever smaller starts to `retry`. The last that fails is the smallest.
pub(super) fn shrink(values: Values, floors: &[IBig], retry: &mut dyn FnMut(&Values) -> Result<Retrial>) -> Result<()> {
    let mut shrinker = Shrinker { best: values, retry, has_ended: false };
    loop {
        let before = shrinker.best.clone();
        for input in 0..floors.len() {
            shrinker.shorten(input)?;
        }
        for (input, floor) in floors.iter().enumerate() {
            shrinker.lower_all(input, floor)?;
            shrinker.lower_each(input, floor)?;
        }
        if shrinker.has_ended || shrinker.best == before {
            return Ok(());
        }
    }
}

impl Shrinker<'_> {
    /// Whether `values` are the new best.
    fn adopts(&mut self, values: Values) -> Result<bool> {
        if self.has_ended || size(&values) >= size(&self.best) {
            return Ok(false);
        }
        let retrial = (self.retry)(&values)?;
        self.has_ended = retrial == Retrial::Enough;
        if retrial == Retrial::Fails {
            self.best = values;
        }
        Ok(retrial == Retrial::Fails)
    }

    fn length(&self, input: usize) -> usize {
        let (name, value) = &self.best.0[input];
        match name.sort {
            Sort::Number => 0,
            Sort::Lists => lists_of(name, value).len(),
            Sort::List | Sort::Bag => value.items().len(),
        }
    }

    /// Cuts pieces out of a list: from all that are equally long, since they may have to stay so, and from it alone.
    fn shorten(&mut self, input: usize) -> Result<()> {
        let mut piece = self.length(input).div_ceil(2);
        while piece > 0 && !self.has_ended {
            let mut start = 0;
            while start + piece <= self.length(input) && !self.has_ended {
                let is_as_long = |other: &usize| self.length(*other) == self.length(input);
                let alike: Vec<usize> = (0..self.best.0.len()).filter(is_as_long).collect();
                let places = start..start + piece;
                let is_cut = self.adopts(self.without(&alike, &places))?
                    || (alike.len() > 1 && self.adopts(self.without(&[input], &places))?);
                start += if is_cut { 0 } else { piece };
            }
            // A piece of two keeps the length even or odd.
            piece = if piece == 3 { 2 } else { piece / 2 };
        }
        Ok(())
    }

    fn without(&self, inputs: &[usize], places: &Range<usize>) -> Values {
        let mut values = self.best.clone();
        for &input in inputs {
            let (name, value) = &self.best.0[input];
            let mut lists = owned_lists(name, value);
            if name.sort == Sort::Lists {
                lists.drain(places.clone());
            } else {
                lists[0].drain(places.clone());
            }
            values.0[input].1 = value_of(name, lists);
        }
        values
    }

    /// With `change` applied to each entry of an input, which it gets with its place.
    fn changed(&self, input: usize, change: &dyn Fn(usize, &IBig) -> IBig) -> Values {
        let (name, value) = &self.best.0[input];
        let mut lists = owned_lists(name, value);
        for (place, entry) in lists.iter_mut().flatten().enumerate() {
            *entry = change(place, entry);
        }
        let mut values = self.best.clone();
        values.0[input].1 = value_of(name, lists);
        values
    }

    fn lower_all(&mut self, input: usize, floor: &IBig) -> Result<()> {
        self.adopts(self.changed(input, &|_, _| floor.clone()))?;
        for divisor in [1 << 10, 8, 2u16] {
            while self.adopts(self.changed(input, &|_, entry| floor + (entry - floor) / divisor))? {}
        }
        Ok(())
    }

    fn lower_each(&mut self, input: usize, floor: &IBig) -> Result<()> {
        let (name, value) = &self.best.0[input];
        let entries: Vec<IBig> = lists_of(name, value).into_iter().flatten().take(MOST_LOWERED).cloned().collect();
        for (place, mut entry) in entries.into_iter().enumerate() {
            let mut step = &entry - floor;
            while !step.is_zero() && entry != *floor && !self.has_ended {
                let lower = &entry - &step;
                let lowered = self.changed(input, &|at, other| if at == place { &lower } else { other }.clone());
                if self.adopts(lowered)? {
                    entry = lower;
                }
                step /= 2u8;
            }
        }
        Ok(())
    }
}

fn owned_lists(name: &Name, value: &Datum) -> Vec<Vec<IBig>> {
    lists_of(name, value).into_iter().map(<[IBig]>::to_vec).collect()
}

fn value_of(name: &Name, mut lists: Vec<Vec<IBig>>) -> Datum {
    match name.sort {
        Sort::Lists => rows::packed(lists),
        Sort::Number => Datum::Number(lists[0].remove(0)),
        Sort::List | Sort::Bag => Datum::List(lists.remove(0).into()),
    }
}
