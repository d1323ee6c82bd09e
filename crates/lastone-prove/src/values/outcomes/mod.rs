//! Which single heaps lose, for a fixed set of amounts: far cheaper than Grundy values.
//!
//! | Amounts | Kernel |
//! |---|---|
//! | constants, or a family with few members | [`Shifts`]: ORs shifted words of earlier losing bits |
//! | a family with many members | [`sieve`]: marks forward from each losing heap |
//! | wide ranges, or only large amounts | [`runs`]: whole stretches of losing heaps at once |
//!
//! In misère play the heaps below the smallest amount win, and nothing else changes.

pub mod runs;
mod sieve;

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_kernels::bits::Bits;
use lastone_kernels::isa::Isa;
use lastone_kernels::shifts::Shifts;
use lastone_lang::rules::amounts::{Amounts, Term};
use lastone_lang::rules::ranges::Run;

use self::sieve::Sieve;
use super::fixed::AmountList;

/// The heaps that the sieve takes at once.
const STRETCH: u64 = 1 << 15;

/// The sieve starts once fewer than one heap in this many loses.
const RARE: u64 = 100;

pub(super) struct OutcomeKernel {
    listing: AmountList,
    is_finite: bool,
    misere: bool,
    shifts: Shifts,
    sieve: Option<Sieve>,
}

impl OutcomeKernel {
    /// Whether the amounts are a fixed set with no wide range: these kernels pay for each amount.
    pub(super) fn suits(amounts: &Amounts) -> bool {
        let is_narrow = |(first, last): &Run| last - first < 4096u16.into();
        let is_thin = |term: &Term| {
            term.is_plain() && term.constants.tail().is_none() && term.constants.runs().iter().all(is_narrow)
        };
        amounts.is_fixed() && amounts.terms.iter().all(is_thin)
    }

    pub(super) fn new(amounts: &Amounts, misere: bool, isa: Isa, budget: &Budget) -> Self {
        let (listing, is_finite) = (AmountList::new(amounts, u64::MAX, budget), amounts.bound().is_some());
        Self { listing, is_finite, misere, shifts: Shifts::new(isa, budget), sieve: None }
    }

    /// Extends `bits` to `end`, or a little past it.
    pub(super) fn extend(&mut self, bits: &mut Bits, end: u64, budget: &Budget) -> Result<()> {
        while bits.end() < end {
            let start = bits.end();
            let stop = (start / STRETCH + 1) * STRETCH;
            let sieves =
                self.sieve.is_some() || (start > 0 && start.is_multiple_of(STRETCH) && self.is_worth_sieving(bits));
            let stop = if sieves { stop } else { stop.min(end.next_multiple_of(Shifts::BLOCK)) };
            self.listing.extend(stop, budget)?;
            bits.reserve_to(stop)?;
            let amounts = &self.listing.singles;
            if sieves {
                self.sieve.get_or_insert_with(|| Sieve::new(amounts, bits, budget)).add_stretch(amounts, bits)?;
            } else {
                let smallest = amounts.first().copied().unwrap_or(u64::MAX);
                self.shifts.take_on(amounts)?;
                bits.extend(&mut self.shifts, if self.misere { smallest } else { 0 }, stop, &mut budget.meter())?;
            }
            budget.report("heaps", stop.min(end), Some(end))?;
        }
        Ok(())
    }

    /// A mark costs about as much as shifting a hundred heaps, so the losing heaps have to be rare.
    fn is_worth_sieving(&self, bits: &Bits) -> bool {
        let losers = || {
            bits.words(true, bits.end() - STRETCH, bits.end() - 1)
                .map(|(_, word)| u64::from(word.count_ones()))
                .sum::<u64>()
        };
        !self.is_finite && self.listing.singles.len() > 128 && losers() * RARE < STRETCH
    }
}
