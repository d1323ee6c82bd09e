//! Finding periods, and proving them.
//!
//! A [`Proved`] cycle and an [`Observed`] one are different types, and only the first answers for a heap that was not
//! computed.

pub mod brent;
mod find;
pub mod hunt;
pub mod periodic;
pub mod proof;
pub mod words;

use dashu_int::UBig;
pub use find::level as shortest_cycle;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped, small};
use lastone_base::primes::divisors;

/// `value(n + length) = value(n) + saltus` for each `n` from `start` on, as far as it is known to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub start: u64,
    pub length: u64,
    pub saltus: u64,
}

/// A cycle that a theorem makes true of every heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proved(Cycle);

/// A cycle that repeats at least twice, and covers the last half of what was computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observed(Cycle);

/// A cycle of any size, for reports.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: UBig,
    pub length: UBig,
    pub saltus: UBig,
}

impl Cycle {
    pub fn end(self) -> u64 {
        self.start + self.length
    }

    /// The heap below [`end`](Self::end) that stands for `heap`.
    #[inline]
    pub fn reduce(self, heap: u64) -> u64 {
        if heap < self.start { heap } else { self.start + (heap - self.start) % self.length }
    }

    #[inline]
    pub fn reduce_big(self, heap: &UBig) -> u64 {
        small(heap).map_or_else(|| self.start + (heap - self.start) % self.length, |heap| self.reduce(heap))
    }

    /// The stretches below the end that the heaps `low..=high` stand for, and how often each does.
    pub fn stretches(self, low: &UBig, high: &UBig) -> Vec<(u64, u64, UBig)> {
        let Cycle { start, length, .. } = self;
        let mut stretches = vec![(clamped(low), clamped(high).saturating_add(1).min(start), UBig::ONE)];
        let from = big(start).max(low.clone());
        if from <= *high {
            let heaps = high - &from + 1u8;
            let first = self.reduce_big(&from);
            let past = first + &heaps % length;
            stretches.push((start, self.end(), heaps / length));
            stretches.push((first, past.min(self.end()), UBig::ONE));
            stretches.push((start, past.saturating_sub(length), UBig::ONE));
        }
        stretches.retain(|(from, past, times)| from < past && !times.is_zero());
        stretches
    }

    /// The least cycle of a sequence that has this one, with no saltus. `value` is asked only below the end.
    pub fn least_for<T: Eq>(self, value: impl Fn(u64) -> T, meter: &mut Meter) -> Result<Self> {
        let mut lengths: Vec<u64> = divisors(&big(self.length), meter)?.iter().map(clamped).collect();
        lengths.sort_unstable();
        for length in lengths {
            let matched =
                (self.start..self.end() - length).take_while(|&heap| value(heap) == value(heap + length)).count();
            meter.spend(matched as u64)?;
            if matched as u64 == self.length - length {
                let earlier = (0..self.start).rev().take_while(|&heap| value(heap) == value(heap + length)).count();
                return Ok(Self { start: self.start - earlier as u64, length, saltus: 0 });
            }
        }
        Ok(self)
    }
}

impl Proved {
    /// For a closed form, whose own argument is the proof.
    pub fn by_theorem(cycle: Cycle) -> Self {
        Self(cycle)
    }

    #[inline]
    pub fn cycle(self) -> Cycle {
        self.0
    }
}

impl Observed {
    /// The least such cycle among the first `len` Grundy values, perhaps with a saltus.
    pub fn in_values(len: u64, value: impl Fn(u64) -> u32, meter: &mut Meter) -> Result<Option<Self>> {
        let found = match find::level(len, &value, len / 4, Self::is_enough(len), meter)? {
            None => find::rising(len, &value, len / 4, Self::is_enough(len), meter)?,
            level => level,
        };
        Ok(found.map(Self))
    }

    /// The least such cycle among the first `len` outcomes.
    pub fn in_outcomes(len: u64, loses: impl Fn(u64) -> bool, meter: &mut Meter) -> Result<Option<Self>> {
        Ok(find::level(len, |heap| loses(heap).into(), len / 4, Self::is_enough(len), meter)?.map(Self))
    }

    fn is_enough(len: u64) -> impl Fn(Cycle) -> bool {
        move |cycle| 2 * cycle.start <= len && cycle.start + 2 * cycle.length <= len
    }

    pub fn cycle(self) -> Cycle {
        self.0
    }
}

impl Period {
    /// A period with no saltus.
    pub fn level(start: impl Into<UBig>, length: impl Into<UBig>) -> Self {
        Self { start: start.into(), length: length.into(), saltus: UBig::ZERO }
    }
}

impl From<Cycle> for Period {
    fn from(cycle: Cycle) -> Self {
        Self { start: big(cycle.start), length: big(cycle.length), saltus: big(cycle.saltus) }
    }
}
