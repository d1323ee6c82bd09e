//! Conway's genus. A quotient need not contain the Nim heaps that define it, so it is found by search.

use std::fmt;

use dashu_int::UBig;
use foldhash::HashMap;
use itertools::Itertools;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result};
use lastone_lang::rules::Rules;
use lastone_lang::search::eager::{Eager, Generator};
use lastone_lang::search::{Descent, Halt, Listing, Look, Measure, Memo, Node};
use serde::{Serialize, Serializer};

use super::heaps::{HeapMoves, by_size};
use super::sums::{Shortener, read, written};

/// A game's Grundy value, and its misère Grundy values beside 0, 1, 2, … Nim heaps of two stones.
///
/// It displays and serialises as in the books: `4^146` stands for 4 and 1, 4, 6, 4, 6, … A misère value of several
/// digits is put in brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Genus {
    /// The Grundy value under normal play.
    pub grundy: u32,
    /// The shortest list whose last two values then alternate for ever.
    pub misere: Vec<u32>,
}

impl Genus {
    fn at(&self, twos: usize) -> u32 {
        let tail = self.misere.len() - 2;
        self.misere[if twos < tail { twos } else { tail + (twos - tail) % 2 }]
    }

    fn of_options(options: &[&Self]) -> Self {
        let least_without = |own: &[u32], value: &dyn Fn(&Self) -> u32| {
            let reached = options.iter().map(|option| value(option)).chain(own.iter().copied()).sorted_unstable();
            reached.fold(0, |least, value| least + u32::from(value == least))
        };
        let alternating_from = options.iter().map(|option| option.misere.len() - 2).max().unwrap_or(0);
        let mut misere = vec![if options.is_empty() { 1 } else { least_without(&[], &|option| option.at(0)) }];
        let repeats = |values: &[u32]| matches!(values, [.., early, _, late] if early == late);
        while misere.len() < alternating_from + 3 || !repeats(&misere) {
            // The new heap of two can go to one stone or none.
            let (twos, last) = (misere.len(), misere[misere.len() - 1]);
            misere.push(least_without(&[last, last ^ 1], &|option| option.at(twos)));
        }
        while repeats(&misere) {
            misere.pop();
        }
        Self { grundy: least_without(&[], &|option| option.grundy), misere }
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^", self.grundy)?;
        self.misere.iter().try_for_each(|value| if *value < 10 { write!(f, "{value}") } else { write!(f, "({value})") })
    }
}

impl Serialize for Genus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The genera of the heaps of one game, and of all positions that they lead to.
pub struct Genera {
    arena: Eager<GenusPositions>,
    descent: Descent<Distinct, u32>,
}

struct GenusPositions {
    heaps: Box<dyn HeapMoves>,
    shortener: Shortener,
}

/// The few different genera. A position's cell is the place of its own among them.
#[derive(Default)]
struct Distinct {
    genera: Vec<Genus>,
    cells: HashMap<Genus, u32>,
    /// The cells of the options seen so far, of each position that is open. Its record says where its own start.
    reached: Vec<u32>,
}

impl Genera {
    pub fn of(rules: &Rules, budget: &Budget) -> Result<Self> {
        if !rules.heaps_add() {
            return Err(Error::unsupported("a heap has a genus only where each move depends on that heap alone"));
        }
        let positions = GenusPositions { heaps: by_size(&rules.main), shortener: Shortener::default() };
        Ok(Self { arena: Eager::new(positions, budget), descent: Descent::new(budget) })
    }

    /// The genus of the heap `from`, and of as many more up to `to` as take a moment.
    pub fn of_first_heaps(&mut self, from: &UBig, to: &UBig, budget: &Budget) -> Result<Vec<Genus>> {
        let too_large = |_| Error::undecided("undecided: a genus is found by search, which cannot reach this heap");
        let first = u32::try_from(from).map_err(too_large)?;
        let mut genera = vec![self.of_heap(first, &mut budget.meter())?];
        let moment = budget.clone().with_effort(1 << 22);
        let (later, meter) = ((first..=u32::try_from(to).unwrap_or(u32::MAX)).skip(1), &mut moment.meter());
        genera.extend(later.take(1 << 12).map_while(|heap| self.of_heap(heap, meter).ok()));
        Ok(genera)
    }

    fn of_heap(&mut self, heap: u32, meter: &mut Meter) -> Result<Genus> {
        let GenusPositions { heaps, shortener } = &mut self.arena.generator;
        let start = shortener.start(&[heap as usize], &**heaps, meter)?;
        let root = self.arena.root(written(&start, &mut Vec::new()))?;
        self.descent.measure.reached.clear();
        let cell = self.descent.value(&mut self.arena, root, meter).map_err(Halt::into_error)?;
        Ok(self.descent.measure.genus(cell).clone())
    }
}

impl Generator for GenusPositions {
    fn is_misere(&self) -> bool {
        true
    }

    fn for_each_option(
        &self,
        key: &[u8],
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> Result<bool>,
    ) -> Result<bool> {
        let option_key = &mut Vec::new();
        meter.spend(256)?;
        self.shortener.for_each_option(&read(key), &*self.heaps, meter, |option| visit(written(&option, option_key)))
    }
}

impl Distinct {
    /// The cells below it are unknown and open.
    const FIRST: u32 = 2;

    fn genus(&self, cell: u32) -> &Genus {
        &self.genera[(cell - Self::FIRST) as usize]
    }
}

impl Measure<()> for Distinct {
    type Cell = u32;

    fn begin(&mut self) -> u64 {
        self.reached.len() as u64
    }

    fn look(&mut self, _: &mut u64, option: &[Node], (): &(), memo: &Memo<u32>, lease: &mut Lease) -> Look {
        match memo.get(option[0]) {
            0 => Look::Needs(option[0]),
            cell => {
                lease.push(&mut self.reached, cell).map_or_else(|error| Look::Halted(error.into()), |()| Look::Next)
            }
        }
    }

    fn end(&mut self, start: u64, _: Listing, _: bool) -> Result<u32, Halt> {
        let mut reached = Vec::from_iter(self.reached.drain(start as usize..));
        reached.sort_unstable();
        reached.dedup();
        let genus = Genus::of_options(&Vec::from_iter(reached.into_iter().map(|cell| self.genus(cell))));
        Ok(*self.cells.entry(genus).or_insert_with_key(|genus| {
            self.genera.push(genus.clone());
            Self::FIRST + self.genera.len() as u32 - 1
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::Genus;

    #[test]
    fn a_value_of_two_digits_stands_in_brackets() {
        assert_eq!(Genus { grundy: 10, misere: vec![1, 10, 8] }.to_string(), "10^1(10)8");
    }
}
