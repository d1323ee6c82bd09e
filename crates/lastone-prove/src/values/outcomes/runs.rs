//! Outcomes as stretches of losing heaps, whose cost does not grow with the size of the amounts.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{bytes_outside, weight};
use lastone_lang::rules::ranges::{Ranges, Run};

pub struct LosingRuns {
    amounts: Vec<Run>,
    /// For each range of amounts, the first losing stretch that may still win a heap through it.
    cursors: Vec<usize>,
    runs: Vec<Run>,
    /// The first heap not yet decided.
    end: UBig,
    lease: Lease,
}

impl LosingRuns {
    /// Whether stretches beat single bits for these amounts, which are finitely many.
    pub fn suit(amounts: &Ranges) -> bool {
        let size: UBig = amounts.runs().iter().map(|(first, last)| last - first + 1u8).sum();
        let (smallest, ranges) = (amounts.runs().first().map(|(first, _)| first), amounts.runs().len());
        smallest.is_some_and(|smallest| *smallest > (4096 * ranges).into()) || size > (256 * ranges).into()
    }

    pub fn new(amounts: &Ranges, misere: bool, budget: &Budget) -> Self {
        let amounts = amounts.runs().to_vec();
        let end = if misere { amounts[0].0.clone() } else { UBig::ZERO };
        Self { cursors: vec![0; amounts.len()], amounts, runs: Vec::new(), end, lease: budget.lease() }
    }

    /// The losing stretches so far. Each is followed by a winning heap.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn end(&self) -> &UBig {
        &self.end
    }

    /// Decides the heaps up to the end of the next losing stretch.
    pub fn add_run(&mut self, meter: &mut Meter) -> Result<()> {
        'skipping_won_heaps: loop {
            meter.advance(
                4 * weight(&self.end) * self.amounts.len() as u64,
                "stretches",
                self.runs.len() as u64,
                None,
            )?;
            let mut next_won = &self.end + &self.amounts[0].0;
            for ((least, most), cursor) in self.amounts.iter().zip(&mut self.cursors) {
                while self.runs.get(*cursor).is_some_and(|(_, last)| last + most < self.end) {
                    *cursor += 1;
                }
                let Some((first, last)) = self.runs.get(*cursor) else { continue };
                if first + least <= self.end {
                    self.end = last + most + 1u8;
                    continue 'skipping_won_heaps;
                }
                next_won = next_won.min(first + least);
            }
            self.lease.grow(2 * bytes_outside(&next_won))?;
            self.lease.push(&mut self.runs, (self.end.clone(), &next_won - 1u8))?;
            self.end = next_won;
            return Ok(());
        }
    }
}
