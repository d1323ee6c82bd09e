//! The values of one small subtraction game as bit planes, and the search for their cycles.
//!
//! With largest amount M, the last M values decide all later ones. So if they also stood p heaps earlier, p is a
//! period, and the first such p is the least. The same holds of the outcomes alone.

use lastone_base::budget::Lease;
use lastone_base::error::Result;

/// The seven binary digits of a Grundy value, and the outcomes.
pub(super) const PLANES: usize = 8;
/// The plane of the heaps that lose.
pub(super) const OUTCOMES: usize = PLANES - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Repeat {
    pub preperiod: u32,
    pub period: u32,
}

/// The least cycles of a game, both proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cycles {
    pub outcome: Repeat,
    pub grundy: Option<Repeat>,
}

impl Cycles {
    /// The period and preperiod of the outcomes, then those of the Grundy values or 0.
    #[inline]
    pub(super) fn lengths(self) -> [u32; 4] {
        let grundy = self.grundy.unwrap_or(Repeat { preperiod: 0, period: 0 });
        [self.outcome.period, self.outcome.preperiod, grundy.period, grundy.preperiod]
    }
}

/// One game after another uses the same history, and so the same memory.
#[derive(Default)]
pub(super) struct History {
    /// 64 heaps a row, the latest in bit 0.
    rows: Vec<[u64; PLANES]>,
    largest: usize,
    misere: bool,
    outcome: Option<Repeat>,
    rows_at_next_look: usize,
}

impl History {
    #[inline(always)]
    pub(super) fn start(&mut self, amounts: u64, misere: bool) {
        self.rows.clear();
        self.largest = (u64::BITS - amounts.leading_zeros()) as usize;
        (self.misere, self.outcome, self.rows_at_next_look) = (misere, None, 0);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, row: [u64; PLANES], lease: &mut Lease) -> Result<()> {
        lease.push(&mut self.rows, row)
    }

    #[inline(always)]
    pub(super) fn heaps(&self) -> u64 {
        self.end() as u64
    }

    /// How many heaps the proof of `cycles` rests on.
    #[inline(always)]
    pub(super) fn heaps_needed(&self, cycles: Cycles) -> u64 {
        let Repeat { preperiod, period } = cycles.grundy.unwrap_or(cycles.outcome);
        u64::from(preperiod + period) + self.largest as u64
    }

    /// The cycles, if the heaps so far prove them. A long history is searched only each time it has grown by an eighth.
    #[inline(always)]
    pub(super) fn cycles(&mut self) -> Option<Cycles> {
        if self.rows.len() < self.rows_at_next_look {
            return None;
        }
        self.rows_at_next_look = self.rows.len() + self.rows.len() / 8;
        if self.outcome.is_none() {
            let period = self.outcome_period()?;
            self.outcome = Some(self.repeat::<OUTCOMES>(period, self.end() - period));
        }
        let outcome = self.outcome?;
        if self.misere {
            return Some(Cycles { outcome, grundy: None });
        }
        // The values can only repeat where the outcomes do.
        let (step, earliest) = (outcome.period as usize, outcome.preperiod as usize + self.largest);
        let mut period = step;
        while earliest + period <= self.end() {
            if self.differences::<0>(self.end() - period, self.end()) & self.window() == 0 {
                return Some(Cycles { outcome, grundy: Some(self.repeat::<0>(period, self.end() - period)) });
            }
            period += step;
        }
        None
    }

    #[inline(always)]
    fn end(&self) -> usize {
        64 * self.rows.len()
    }

    #[inline(always)]
    fn window(&self) -> u64 {
        u64::MAX >> (64 - self.largest)
    }

    /// How far back the last window of outcomes stood before.
    #[inline(always)]
    fn outcome_period(&self) -> Option<usize> {
        let last = self.rows.last()?[OUTCOMES] & self.window();
        for (back, row) in (0..self.rows.len()).rev().enumerate() {
            let older = row.checked_sub(1).map_or(0, |older| self.rows[older][OUTCOMES]);
            let from = |bit: u32| joined(older, self.rows[row][OUTCOMES], bit);
            // All 64 windows that end in this row are sifted at once, for having the last one's losing heaps.
            let (mut ends, mut losing) = (!u64::from(back == 0), last);
            while losing != 0 {
                ends &= from(losing.trailing_zeros());
                losing &= losing - 1;
            }
            while ends != 0 {
                if from(ends.trailing_zeros()) & self.window() == last {
                    let period = 64 * back + ends.trailing_zeros() as usize;
                    return (period + self.largest <= self.end()).then_some(period);
                }
                ends &= ends - 1;
            }
        }
        None
    }

    /// The cycle of the planes from `FIRST` on, whose heaps from `start` on have `period`.
    #[inline(always)]
    fn repeat<const FIRST: usize>(&self, period: usize, mut start: usize) -> Repeat {
        while start > 0 {
            let equal = self.differences::<FIRST>(start, start + period).trailing_zeros() as usize;
            start = start.saturating_sub(equal);
            if equal < 64 {
                break;
            }
        }
        Repeat { preperiod: start as u32, period: period as u32 }
    }

    /// Where the 64 heaps before `early` differ from those before `late`, which ends a row, in planes from `FIRST` on.
    #[inline(always)]
    fn differences<const FIRST: usize>(&self, early: usize, late: usize) -> u64 {
        let (row, bit) = ((early - 1) / 64, (early.wrapping_neg() % 64) as u32);
        // Whatever stands for the heaps below 0 is never looked at.
        let (older, newer, later) = (&self.rows[row.saturating_sub(1)], &self.rows[row], &self.rows[late / 64 - 1]);
        let mut differences = 0;
        for plane in FIRST..PLANES {
            differences |= joined(older[plane], newer[plane], bit) ^ later[plane];
        }
        differences
    }
}

/// The 64 heaps that end at `bit` of `newer`.
#[inline(always)]
fn joined(older: u64, newer: u64, bit: u32) -> u64 {
    newer >> bit | (older << 1) << (63 - bit)
}
