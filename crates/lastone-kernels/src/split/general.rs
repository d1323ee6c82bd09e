//! The kernel for every code: it builds the whole set of values that a heap's moves reach.
//!
//! What a move reaches depends only on the stones that stay (the rest) and on the shape they are left in,
//! so each rest is worked out once, however many amounts lead to it.

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;

use super::bits::{SmallSet, xor_members};
use super::crew::{Job, Pace};
use crate::code::{Code, Digit};
use crate::lanes::pack;
use crate::store::{Cell, Store, each_width};

/// A way to leave the rest: in `parts` heaps whose sizes differ by at least `gap`.
#[derive(Clone, Copy, Debug)]
struct Remainder {
    parts: usize,
    gap: usize,
}

impl Remainder {
    const ONE: Self = Self { parts: 1, gap: 0 };
    const SPLITS: [Self; 4] =
        [Self { parts: 2, gap: 0 }, Self { parts: 2, gap: 1 }, Self { parts: 3, gap: 0 }, Self { parts: 3, gap: 1 }];

    /// The amounts that may leave this shape, where the first of `digits` is for taking `first`.
    fn takes(self, digits: &[Digit], first: usize) -> Vec<usize> {
        let allows =
            |digit: &Digit| digit.leaves(self.parts) && (self.parts == 1 || usize::from(digit.unequal) == self.gap);
        (first..).zip(digits).filter(|(_, digit)| allows(digit)).map(|(take, _)| take).collect()
    }
}

/// The moves that leave one shape, and what they reach from the latest rests.
#[derive(Debug)]
struct SameShape {
    shape: Remainder,
    takes: Vec<usize>,
    /// Whether each amount recurs every `slots` stones. A slot then gathers all the rests that fall in it.
    repeats: bool,
    slots: usize,
    /// What each rest reaches, at `rest % slots`.
    reached: Vec<SmallSet>,
    next_rest: usize,
    /// For three parts, by the sum of the two smaller: what they reach, and the next middle part to add.
    smaller: Vec<(SmallSet, usize)>,
}

/// Working space that the families share.
#[derive(Debug)]
struct Scratch {
    /// A power of two, at least 64, above every value so far and so above every xor of them.
    span: usize,
    flags: Vec<u8>,
    words: Vec<u64>,
    lease: Lease,
}

#[derive(Debug)]
pub(super) struct General {
    code: Code,
    /// The leading amounts that may leave one heap.
    plain_takes: Vec<usize>,
    families: Vec<SameShape>,
    /// The heaps whose values `scratch.span` allows for.
    spanned: usize,
    options: SmallSet,
    scratch: Scratch,
}

impl General {
    pub(super) fn new(code: &Code, budget: &Budget) -> Self {
        let (leading, repeating) = (code.leading(), code.repeating());
        let family = |shape: Remainder, takes: Vec<usize>, repeats: bool| {
            let width = takes.last()? - takes[0] + 1;
            let slots = if repeats { repeating.len() } else { width };
            Some(SameShape { shape, takes, repeats, slots, reached: Vec::new(), next_rest: 1, smaller: Vec::new() })
        };
        let once = Remainder::SPLITS.into_iter().filter_map(|shape| family(shape, shape.takes(leading, 0), false));
        let shapes = Remainder::SPLITS.into_iter().chain([Remainder::ONE]);
        let for_ever = shapes.filter_map(|shape| family(shape, shape.takes(repeating, leading.len()), true));
        Self {
            code: code.clone(),
            plain_takes: Remainder::ONE.takes(leading, 0),
            families: once.chain(for_ever).collect(),
            spanned: 0,
            options: SmallSet::default(),
            scratch: Scratch { span: 64, flags: Vec::new(), words: Vec::new(), lease: budget.lease() },
        }
    }

    /// Appends the values of the heaps below `end`.
    pub(super) fn extend(&mut self, store: &mut Store, end: usize, job: &Job) -> Result<()> {
        let mut pace = job.pace(0);
        while store.end() < end as u64 {
            pace.done = store.end();
            let value = each_width!(store.cells(), values => self.next_value(values, &mut pace))?;
            store.push(value)?;
        }
        Ok(())
    }

    fn next_value<T: Cell>(&mut self, values: &[T], pace: &mut Pace) -> Result<u32> {
        let heap = values.len();
        let scratch = &mut self.scratch;
        let bits = values[self.spanned..].iter().fold(0, |bits, value| bits | value.widen());
        scratch.span = scratch.span.max((bits as usize + 1).next_power_of_two());
        self.spanned = heap;

        self.options.clear();
        if heap > 0 && self.code.digit(heap as u64).leaves(0) {
            self.options.insert(0, &mut scratch.lease)?;
        }
        let takes = &self.plain_takes[..self.plain_takes.partition_point(|&take| take < heap)];
        scratch.gather(takes.iter().map(|take| values[heap - take].widen()), &mut self.options)?;
        pace.spend(takes.len() + scratch.span / 8)?;

        for family in &mut self.families {
            family.catch_up(values, scratch, pace)?;
            for take in family.takes.iter().take_while(|&&take| take < heap) {
                let reached = family.reached[(heap - take) % family.slots].words();
                self.options.unite(reached, &mut scratch.lease)?;
                pace.spend(reached.len() + 1)?;
            }
        }
        Ok(self.options.mex())
    }
}

impl SameShape {
    /// Works out the rests that the next heap can leave. Cut short by an error, it can be run again.
    fn catch_up<T: Cell>(&mut self, values: &[T], scratch: &mut Scratch, pace: &mut Pace) -> Result<()> {
        let last_rest = values.len().saturating_sub(self.takes[0]);
        if !self.repeats {
            self.next_rest = self.next_rest.max((last_rest + 1).saturating_sub(self.slots));
        }
        while self.reached.len() < self.slots.min(last_rest + 1) {
            scratch.lease.push(&mut self.reached, SmallSet::default())?;
        }
        while self.next_rest <= last_rest {
            let rest = self.next_rest;
            if self.shape.parts == 3 {
                self.split_in_three(values, rest, scratch, pace)?;
            }
            let reached = &mut self.reached[rest % self.slots];
            if !self.repeats {
                reached.clear();
            }
            match self.shape.parts {
                1 => reached.insert(values[rest].widen(), &mut scratch.lease)?,
                2 => {
                    let smaller = &values[1..][..(rest - self.shape.gap) / 2];
                    let pairs = smaller.iter().zip(values[..rest].iter().rev());
                    scratch.gather(pairs.map(|(a, b)| a.widen() ^ b.widen()), reached)?;
                }
                _ => reached.unite(&scratch.words[..scratch.span / 64], &mut scratch.lease)?,
            }
            self.next_rest += 1;
            pace.spend(if self.shape.parts == 2 { rest / 2 + scratch.span / 8 } else { 1 })?;
        }
        Ok(())
    }

    /// Leaves what three parts of `rest` reach at the start of `scratch.words`.
    ///
    /// Each largest part is xored into the set of all the smaller pairs at once. Its high bits move whole words;
    /// its low six bits choose one of 64 rows, and each row has its bits moved only at the end.
    fn split_in_three<T: Cell>(
        &mut self,
        values: &[T],
        rest: usize,
        scratch: &mut Scratch,
        pace: &mut Pace,
    ) -> Result<()> {
        let (gap, width) = (self.shape.gap, scratch.span / 64);
        scratch.zero_words(64 * width)?;
        let sums = (2 * rest / 3 + 1).min(rest);
        for sum in self.smaller.len()..sums {
            scratch.lease.push(&mut self.smaller, (SmallSet::default(), (sum + gap).div_ceil(2)))?;
        }
        for (sum, (pairs, middle)) in self.smaller.iter_mut().enumerate().take(sums).skip(2) {
            let (largest, first_middle) = (rest - sum, *middle);
            while *middle < sum && *middle + gap <= largest {
                pairs.insert(values[*middle].widen() ^ values[sum - *middle].widen(), &mut scratch.lease)?;
                *middle += 1;
            }
            let value = values[largest].widen() as usize;
            let row = &mut scratch.words[value % 64 * width..][..width];
            pairs.words().iter().enumerate().for_each(|(at, word)| row[at ^ (value / 64)] |= word);
            pace.spend(width + *middle - first_middle)?;
        }
        let (first, others) = scratch.words.split_at_mut(width);
        for (low_bits, row) in (1..).zip(others.chunks_exact(width)) {
            for (word, &more) in first.iter_mut().zip(row).filter(|(_, more)| **more != 0) {
                *word |= xor_members(more, low_bits);
            }
        }
        Ok(())
    }
}

impl Scratch {
    fn zero_words(&mut self, len: usize) -> Result<()> {
        self.lease.reserve(&mut self.words, len)?;
        self.words.clear();
        self.words.resize(len, 0);
        Ok(())
    }

    /// Adds `values` to `set`. Many are first marked in bytes, since those stores do not wait for each other.
    #[inline]
    fn gather(&mut self, mut values: impl ExactSizeIterator<Item = u32>, set: &mut SmallSet) -> Result<()> {
        if values.len() < self.span / 4 {
            return values.try_for_each(|value| set.insert(value, &mut self.lease));
        }
        self.zero_words(self.span / 64)?;
        self.lease.reserve(&mut self.flags, self.span)?;
        self.flags.clear();
        self.flags.resize(self.span, 0);
        let flags = &mut self.flags[..];
        values.for_each(|value| flags[value as usize] = 1);
        self.words.iter_mut().zip(flags.as_chunks::<64>().0).for_each(|(word, flags)| *word = pack(flags));
        set.unite(&self.words, &mut self.lease)
    }
}
