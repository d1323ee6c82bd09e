//! Outcomes for many amounts and few losing heaps: every losing heap plus every amount wins.
//!
//! The marks are bytes in a stretch that stays in the cache.

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;
use lastone_kernels::bits::Bits;

use super::STRETCH;

type Marks = [u8; STRETCH as usize];

pub(super) struct Sieve {
    losers: Vec<u64>,
    /// The heaps whose losers are in `losers`.
    gathered_to: u64,
    /// Whether the outer loop runs over the amounts. It should be the shorter list.
    amounts_lead: bool,
    /// For each item of the outer list, how far it has come in the inner one.
    cursors: Vec<usize>,
    marks: Box<Marks>,
    lease: Lease,
}

impl Sieve {
    pub(super) fn new(amounts: &[u64], bits: &Bits, budget: &Budget) -> Self {
        let losers: u64 = bits.words(true, 0, bits.end() - 1).map(|(_, word)| u64::from(word.count_ones())).sum();
        let (amounts_lead, marks) = (amounts.len() < losers as usize, Box::new([0; STRETCH as usize]));
        Self { losers: Vec::new(), gathered_to: 0, amounts_lead, cursors: Vec::new(), marks, lease: budget.lease() }
    }

    /// Appends one stretch, for which room is reserved and which `amounts` cover.
    pub(super) fn add_stretch(&mut self, amounts: &[u64], bits: &mut Bits) -> Result<()> {
        self.catch_up(amounts, bits)?;
        let start = bits.end();
        let (outer, inner) = if self.amounts_lead { (amounts, &self.losers[..]) } else { (&self.losers[..], amounts) };
        self.marks.fill(0);
        for (&item, cursor) in outer.iter().zip(&mut self.cursors) {
            *cursor += mark(&mut self.marks, start, item, &inner[*cursor..]);
        }
        for base in (0..STRETCH as usize).step_by(64) {
            let mut lost = 0;
            for place in base..base + 64 {
                if self.marks[place] == 0 {
                    lost |= 1 << (place - base);
                    mark(&mut self.marks, start, start + place as u64, amounts);
                }
            }
            bits.push(lost);
        }
        Ok(())
    }

    fn catch_up(&mut self, amounts: &[u64], bits: &Bits) -> Result<()> {
        for (base, mut word) in bits.words(true, self.gathered_to, bits.end() - 1) {
            let len = self.losers.len() + 64;
            self.lease.reserve(&mut self.losers, len)?;
            while word != 0 {
                self.losers.push(base + u64::from(word.trailing_zeros()));
                word &= word - 1;
            }
            self.gathered_to = base + 64;
        }
        let len = if self.amounts_lead { amounts.len() } else { self.losers.len() };
        self.lease.reserve(&mut self.cursors, len)?;
        self.cursors.resize(len, 0);
        Ok(())
    }
}

/// Marks the sums of `item` and `others` that lie in the stretch from `start`, and returns how many lie before its end.
#[inline]
fn mark(marks: &mut Marks, start: u64, item: u64, others: &[u64]) -> usize {
    let (low, high) = (start.saturating_sub(item), (start + STRETCH).saturating_sub(item));
    let mut done = others.iter().take_while(|&&other| other < low).count();
    // A stretch starts at a multiple of its length, so the low bits of a sum are its place.
    let mut set = |other: u64| marks[((other + item) % STRETCH) as usize] = 1;
    for eight in others[done..].as_chunks::<8>().0.iter().take_while(|eight| eight[7] < high) {
        eight.iter().copied().for_each(&mut set);
        done += 8;
    }
    for &other in others[done..].iter().take_while(|&&other| other < high) {
        set(other);
        done += 1;
    }
    done
}
