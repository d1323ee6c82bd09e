//! The Walsh–Hadamard transform of a histogram of Grundy values, with equal results gathered.
//!
//! At the character χ it is the number of heaps whose value shares an even number of bits with χ, less the others.

use std::collections::BTreeMap;
use std::ops::{Add, Sub};

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;
use lastone_base::natural::{clamped, weight};

/// Each value from `first` to `last` belongs to `count` heaps.
#[derive(Clone, Debug)]
pub(super) struct Bar {
    pub first: UBig,
    pub last: UBig,
    pub count: UBig,
}

impl Bar {
    pub(super) fn width(&self) -> UBig {
        &self.last - &self.first + 1u8
    }
}

pub(super) struct Spectrum {
    /// The number of heaps.
    pub heaps: UBig,
    /// There are `2^bits` characters.
    pub bits: usize,
    /// Each result of the transform, and at how many characters.
    pub classes: BTreeMap<IBig, UBig>,
    lease: Lease,
}

impl Spectrum {
    /// One character, at which `even` heaps count for and `odd` heaps against.
    pub(super) fn of_one_character(even: &UBig, odd: &UBig, budget: &Budget) -> Self {
        let classes = [(IBig::from(even.clone()) - odd, UBig::ONE)].into();
        Self { heaps: even + odd, bits: 0, classes, lease: budget.lease() }
    }

    /// The transform of `bars`, which do not overlap.
    pub(super) fn of(bars: &[Bar], budget: &Budget) -> Result<Self> {
        let heaps = bars.iter().map(|bar| bar.width() * &bar.count).sum();
        let bits = bars.iter().map(|bar| bar.last.bit_len()).max().unwrap_or(0);
        let mut spectrum = Self { heaps, bits, classes: BTreeMap::new(), lease: budget.lease() };
        if bits <= (64 * bars.len()).max(1).ilog2() as usize {
            let values = |bar: &Bar| clamped(&bar.first) as usize..=clamped(&bar.last) as usize;
            let counts = bars.iter().flat_map(|bar| values(bar).map(|value| (value, bar.count.clone().into())));
            spectrum.add_transform(counts, bits, bits, &spectrum.heaps.clone(), budget)?;
        } else {
            spectrum.add_by_steps(bars, budget)?;
        }
        Ok(spectrum)
    }

    /// For few bars over a wide span of values.
    ///
    /// The histogram is a sum of multiples of the ranges `0..x`. At a character whose lowest bit is `t`, whole blocks
    /// of `2^(t+1)` values cancel, and the last block leaves a sum whose sign depends on the higher bits of `x` alone.
    /// So the characters with that lowest bit need a transform only over the space that those higher bits span.
    fn add_by_steps(&mut self, bars: &[Bar], budget: &Budget) -> Result<()> {
        let (mut meter, mut lease) = (budget.meter(), budget.lease());
        lease.grow(bars.iter().map(|bar| 512 + 8 * (weight(&bar.last) + weight(&bar.count))).sum())?;
        let mut steps: BTreeMap<UBig, IBig> = BTreeMap::new();
        for bar in bars {
            *steps.entry(&bar.last + 1u8).or_default() += &bar.count;
            *steps.entry(bar.first.clone()).or_default() -= &bar.count;
        }
        self.add_class(self.heaps.clone().into(), UBig::ONE)?;
        for lowest in 0..self.bits {
            let block = UBig::ONE << (lowest + 1);
            let mut sums: BTreeMap<UBig, IBig> = BTreeMap::new();
            for (x, height) in &steps {
                let (within, blocks) = x.clone().split_bits(lowest + 1);
                *sums.entry(blocks).or_default() += height * (&block - &within).min(within);
                meter.spend(8 * weight(x))?;
            }
            sums.retain(|_, sum| !sum.is_zero());
            let mut basis = Vec::new();
            let mut entries = Vec::new();
            for (blocks, sum) in sums {
                meter.spend(weight(&blocks) * basis.len() as u64)?;
                entries.push((coordinates(blocks, &mut basis), sum));
                // The transform must fit in memory, which also keeps coordinates within a word.
                budget.lease().grow(8u64.saturating_mul(1 << basis.len()))?;
            }
            let bound = entries.iter().map(|(_, sum)| sum.unsigned_abs()).sum();
            self.add_transform(entries.into_iter(), basis.len(), self.bits - lowest - 1, &bound, budget)?;
        }
        Ok(())
    }

    /// Transforms `entries` over `rank` bits, to stand for `2^bits` characters. No result exceeds `bound`.
    fn add_transform(
        &mut self,
        entries: impl Iterator<Item = (usize, IBig)>,
        rank: usize,
        bits: usize,
        bound: &UBig,
        budget: &Budget,
    ) -> Result<()> {
        let mut add = |result: IBig, times: usize| self.add_class(result, UBig::from(times) << (bits - rank));
        if i64::try_from(bound).is_ok() {
            let entries = entries.map(|(place, number)| (place, i64::try_from(number).unwrap_or_default()));
            transform(entries, rank, 1, budget, |&result, times| add(result.into(), times))
        } else {
            let mut digits = budget.lease();
            digits.grow((2 * weight(bound)).saturating_mul(1 << rank))?;
            transform(entries, rank, weight(bound), budget, |result, times| add(result.clone(), times))
        }
    }

    fn add_class(&mut self, result: IBig, characters: UBig) -> Result<()> {
        if !self.classes.contains_key(&result) {
            self.lease.grow(96 + 2 * (weight(&self.heaps) + weight(&characters)))?;
        }
        *self.classes.entry(result).or_default() += characters;
        Ok(())
    }
}

/// The members of `basis` whose xor is `vector`, as bits. The basis grows if it must.
fn coordinates(mut vector: UBig, basis: &mut Vec<UBig>) -> usize {
    let mut members = 0;
    for (place, member) in basis.iter().enumerate() {
        if vector.bit(member.bit_len() - 1) {
            vector ^= member;
            members |= 1 << place;
        }
    }
    if !vector.is_zero() {
        members |= 1 << basis.len();
        basis.push(vector);
    }
    members
}

/// Visits each distinct result of the transform of `entries`, with the number of times that it comes up.
fn transform<T>(
    entries: impl Iterator<Item = (usize, T)>,
    rank: usize,
    work_per_sum: u64,
    budget: &Budget,
    mut visit: impl FnMut(&T, usize) -> Result<()>,
) -> Result<()>
where
    T: Clone + Default + Ord,
    for<'a> &'a T: Add<Output = T> + Sub<Output = T>,
{
    let (mut meter, mut lease) = (budget.meter(), budget.lease());
    let mut table = lease.filled(T::default(), 1 << rank)?;
    entries.for_each(|(place, number)| table[place] = number);
    for half in (0..rank).map(|bit| 1 << bit) {
        for block in table.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(low, high)| (*low, *high) = (&*low + &*high, &*low - &*high));
            meter.spend(work_per_sum * half as u64)?;
        }
    }
    table.sort_unstable();
    table.chunk_by(T::eq).try_for_each(|equal| meter.spend(64).and_then(|()| visit(&equal[0], equal.len())))
}
