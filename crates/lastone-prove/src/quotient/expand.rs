//! Makes a monoid tell more positions apart, by counting the copies of some heaps beside it.

use foldhash::HashMap;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::{Error, Result};

use super::heaps::HeapMoves;
use super::minimise::Partition;
use super::monoid::{Element, IDENTITY, Monoid, Origin};

/// Counts the copies of `heap`, and takes `index + period` of them for `index`.
///
/// The powers of the heap's value must repeat in the same way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    pub heap: usize,
    pub index: usize,
    pub period: usize,
}

/// An element of the larger monoid, with its least position: that of the entry `rest`, and `heap`.
#[derive(Clone, Copy)]
struct NewElement {
    value: Element,
    /// The readings of all counters, as the digits of one number.
    reading: u32,
    rest: u32,
    heap: usize,
}

const UNSEEN: u32 = u32::MAX;

struct Expansion<'a> {
    monoid: &'a Monoid,
    values: &'a [Element],
    counters: &'a [Counter],
    readings: usize,
    /// In increasing order of their least positions.
    entries: Vec<NewElement>,
    /// By [`slot`](Self::slot), the place among the entries.
    places: Vec<u32>,
    /// By slot.
    losing: Vec<bool>,
    /// The heaps that are no product of earlier ones.
    generators: Vec<NewGenerator>,
    /// For some readings, what adding that many copies makes of each reading.
    sums: Vec<Vec<u32>>,
    sum_of_reading: HashMap<u32, usize>,
    memory: Lease,
}

struct NewGenerator {
    heap: usize,
    reading: u32,
    /// The value of each option, and its place in the `sums`.
    options: Vec<(Element, usize)>,
}

/// The smallest monoid, with the heaps' values in it, that labels each element of `monoid` × `counters` by what
/// the options of its least position say.
pub(super) fn expand(
    heaps: &dyn HeapMoves,
    monoid: &Monoid,
    values: &[Element],
    counters: &[Counter],
    meter: &mut Meter,
) -> Result<(Monoid, Vec<Element>)> {
    let sizes = counters.iter().map(|counter| counter.index + counter.period);
    let slots = sizes.fold(monoid.order(), usize::saturating_mul);
    if slots >= UNSEEN as usize {
        return Err(too_large());
    }
    meter.spend(slots as u64)?;
    let mut memory = meter.budget().lease();
    let mut expansion = Expansion {
        monoid,
        values,
        counters,
        readings: slots / monoid.order(),
        entries: vec![NewElement { value: IDENTITY, reading: 0, rest: 0, heap: 0 }],
        places: memory.filled(UNSEEN, slots)?,
        losing: memory.filled(false, slots)?,
        generators: Vec::new(),
        sums: Vec::new(),
        sum_of_reading: HashMap::default(),
        memory,
    };
    expansion.places[0] = 0;
    (1..values.len()).try_for_each(|heap| expansion.sweep(heap, heaps, meter))?;
    expansion.minimised(meter)
}

fn too_large() -> Error {
    Error::undecided(format!("undecided: the next misère quotient to try has more than {} elements", Element::MAX))
}

impl Expansion<'_> {
    #[inline]
    fn slot(&self, value: Element, reading: u32) -> usize {
        reading as usize * self.monoid.order() + usize::from(value)
    }

    /// The reading after adding the copies that `count` gives for each counter and its place value.
    fn advanced(&self, reading: u32, count: impl Fn(&Counter, usize) -> usize) -> u32 {
        let (mut place, mut sum) = (1, 0);
        for counter @ &Counter { index, period, .. } in self.counters {
            let copies = reading as usize / place % (index + period) + count(counter, place);
            sum += place * if copies < index { copies } else { index + (copies - index) % period };
            place *= index + period;
        }
        sum as u32
    }

    fn reading_of(&self, heaps: &[usize]) -> u32 {
        if heaps.iter().all(|&heap| self.counters.iter().all(|counter| counter.heap != heap)) {
            return 0;
        }
        self.advanced(0, |counter, _| heaps.iter().filter(|&&heap| heap == counter.heap).count())
    }

    /// The place in the `sums` for adding `more`.
    fn sum_for(&mut self, more: u32, meter: &mut Meter) -> Result<usize> {
        if let Some(&place) = self.sum_of_reading.get(&more) {
            return Ok(place);
        }
        meter.spend((16 * self.readings * self.counters.len()) as u64)?;
        self.memory.grow(4 * self.readings as u64)?;
        let digit = |counter: &Counter, place| more as usize / place % (counter.index + counter.period);
        self.sums.push((0..self.readings as u32).map(|reading| self.advanced(reading, digit)).collect());
        self.sum_of_reading.insert(more, self.sums.len() - 1);
        Ok(self.sums.len() - 1)
    }

    /// Adds `heap` to each entry of the growing list, and labels what is new.
    fn sweep(&mut self, heap: usize, heaps: &dyn HeapMoves, meter: &mut Meter) -> Result<()> {
        let (row, reading) = (self.monoid.row(self.values[heap]), self.reading_of(&[heap]));
        if self.places[self.slot(self.values[heap], reading)] != UNSEEN {
            return Ok(());
        }
        let mut options = foldhash::HashSet::default();
        heaps.for_each_option(heap, meter, &mut |option| {
            options.insert((self.monoid.value_of(option, self.values), self.reading_of(option)));
        })?;
        let mut options = Vec::from_iter(options);
        options.sort_unstable();
        let options = options.into_iter().map(|(value, reading)| Ok((value, self.sum_for(reading, meter)?)));
        let options = options.collect::<Result<_>>()?;
        self.generators.push(NewGenerator { heap, reading, options });
        let (sum, mut rest) = (self.sum_for(reading, meter)?, 0);
        while let Some(&NewElement { value, reading, .. }) = self.entries.get(rest as usize) {
            let entry =
                NewElement { value: row[usize::from(value)], reading: self.sums[sum][reading as usize], rest, heap };
            let slot = self.slot(entry.value, entry.reading);
            if self.places[slot] == UNSEEN {
                self.places[slot] = self.entries.len() as u32;
                self.losing[slot] = !self.has_losing_option(entry, meter)?;
                self.memory.push(&mut self.entries, entry)?;
            }
            rest += 1;
        }
        meter.spend(2 * u64::from(rest))
    }

    fn has_losing_option(&self, whole: NewElement, meter: &mut Meter) -> Result<bool> {
        let (mut part, mut larger_heaps) = (whole, IDENTITY);
        let mut generators = self.generators.iter().rev().peekable();
        while part.heap != 0 {
            let smaller = self.entries[part.rest as usize];
            while let Some(generator) = generators.next_if(|generator| generator.heap >= part.heap) {
                if generator.heap > part.heap {
                    continue;
                }
                meter.spend(8 + generator.options.len() as u64)?;
                // No counter of a least position has wrapped, so a copy less is a plain subtraction.
                let reading = (whole.reading - generator.reading) as usize;
                let rest = self.monoid.product(larger_heaps, smaller.value);
                let loses = |&(option, sum): &(Element, usize)| {
                    self.losing[self.slot(self.monoid.product(option, rest), self.sums[sum][reading])]
                };
                if generator.options.iter().any(loses) {
                    return Ok(true);
                }
            }
            larger_heaps = self.monoid.product(self.values[part.heap], larger_heaps);
            part = smaller;
        }
        Ok(false)
    }

    /// The place of what adding `generator` makes of each of `entries`.
    fn successors<'e>(
        &self,
        generator: &NewGenerator,
        entries: impl Iterator<Item = &'e NewElement>,
    ) -> impl Iterator<Item = u32> {
        let row = self.monoid.row(self.values[generator.heap]);
        let sum = &self.sums[self.sum_of_reading[&generator.reading]];
        entries.map(|entry| self.places[self.slot(row[usize::from(entry.value)], sum[entry.reading as usize])])
    }

    fn minimised(&self, meter: &mut Meter) -> Result<(Monoid, Vec<Element>)> {
        let loses = |entry: &NewElement| self.losing[self.slot(entry.value, entry.reading)];
        let mut memory = meter.budget().lease();
        memory.grow(self.entries.len() as u64 * Partition::BYTES_EACH)?;
        let mut partition = Partition::by(self.entries.iter().map(loses));
        for generator in &self.generators {
            let successors: Vec<u32> = self.successors(generator, self.entries.iter()).collect();
            partition.refine(&successors, meter)?;
            if partition.classes() > usize::from(Element::MAX) {
                return Err(too_large());
            }
        }
        let (classes, firsts) = partition.in_order_of_appearance();
        let class = |place: u32| classes[place as usize] as Element;
        let least = || firsts.iter().map(|&place| &self.entries[place]);
        let origins = least().map(|entry| Origin { rest: class(entry.rest), heap: entry.heap }).collect();
        let action =
            |generator: &NewGenerator| (generator.heap, self.successors(generator, least()).map(class).collect());
        let actions: HashMap<usize, Vec<Element>> = self.generators.iter().map(action).collect();
        let monoid = Monoid::tabulate(origins, least().map(loses).collect(), |heap| &actions[&heap], meter)?;
        let value = |(heap, &value)| class(self.places[self.slot(value, self.reading_of(&[heap]))]);
        Ok((monoid, self.values.iter().enumerate().map(value).collect()))
    }
}
