//! Labels ever larger positions for as long as that is cheap, and sorts them into those to fit and those to test on.

use foldhash::HashSet;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_lang::expr::{Datum, Name};

use super::draw::{Point, SampleSize, data, seeded};
use super::fit::Sample;

const LONGEST_LIST: usize = 12;
/// The samples that a formula is fitted to first, then the larger ones, and the largest.
pub(crate) const TIERS: usize = 3;

/// Labels the position with these values of the inputs, or returns `None` if the rules have no such position.
pub(crate) type Oracle<'a> = dyn FnMut(Vec<Datum>, &mut Meter) -> Result<Option<Sample>> + 'a;

pub(crate) struct Samples {
    pub tiers: [Vec<Sample>; TIERS],
    /// For each length of the lists, the largest extent that was labelled.
    pub extents: Vec<SampleSize>,
    _lease: Lease,
}

/// So many `steps` of `budget`, and at most one of so many `parts` of the time that it has left.
pub(crate) fn part_of(budget: &Budget, steps: u64, parts: u32) -> Budget {
    budget.time_left().into_iter().fold(budget.clone().with_effort(steps), |it, left| it.with_timeout(left / parts))
}

impl Samples {
    /// Spends about `effort`, and goes at least as far as `horizon` if that is enough.
    pub(crate) fn draw(
        inputs: &[Name],
        horizon: u64,
        oracle: &mut Oracle,
        effort: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let has_lists = inputs.iter().any(Name::is_list);
        let (lens, count, highest) = match inputs.len() {
            _ if has_lists => (0..=LONGEST_LIST, 120, 64),
            1 => (0..=0, 2000, 1 << 13),
            2 => (0..=0, 1200, 512),
            _ => (0..=0, 1000, 128),
        };
        let highest = horizon.saturating_mul(16).clamp(highest, 1 << 20);
        let ladders = lens.clone().count();
        let share = effort / ladders as u64;
        let (mut random, mut seen, mut lease) = (seeded(), HashSet::<Point>::default(), budget.lease());
        let mut batches: Vec<(SampleSize, Vec<Sample>)> = Vec::new();
        for len in lens {
            let allowance = part_of(budget, share, 4 * ladders as u32);
            let meter = &mut allowance.meter();
            let next = |&top: &u64| Some(if top.is_power_of_two() { top * 3 / 2 } else { top * 4 / 3 });
            for top in std::iter::successors(Some(2), next).take_while(|&top| top <= highest) {
                let (extent, mut batch) = (SampleSize { len, top }, Vec::new());
                let mut points = extent.points(inputs, count, &mut random);
                points.retain(|point| seen.insert(point.clone()));
                // Positions with the same givens follow each other, and so share a search.
                points.sort_unstable();
                lease.grow((points.len() * (256 + inputs.len() * (128 + 32 * len))) as u64)?;
                let mut label = |point| oracle(data(inputs, point), meter).map(|sample| batch.extend(sample));
                match points.iter().try_for_each(&mut label) {
                    Ok(()) => batches.push((extent, batch)),
                    Err(error) if budget.can_retry_after(&error) => break,
                    Err(error) => return Err(error),
                }
            }
            if batches.last().is_none_or(|(extent, _)| extent.len != len) {
                break;
            }
        }
        let ladders = batches.chunk_by(|(a, _), (b, _)| a.len == b.len);
        let extents: Vec<SampleSize> = ladders.map(|ladder| ladder[ladder.len() - 1].0).collect();
        let mut tiers: [Vec<Sample>; TIERS] = Default::default();
        for (SampleSize { len, top }, batch) in batches {
            // How many times the numbers double before the largest, and how many lengths are left.
            let doublings = (extents[len].top / top).ilog2() as usize;
            let by_number = if inputs.len() == 1 && !has_lists { doublings / 2 } else { doublings };
            let by_len = if has_lists { extents.len() - 1 - len } else { TIERS };
            let is_tiny = top <= 3 && len <= 3;
            tiers[if is_tiny { 0 } else { (TIERS - 1).saturating_sub(by_number.min(by_len)) }].extend(batch);
        }
        Ok(Self { tiers, extents, _lease: lease })
    }

    pub(crate) fn largest_number(&self) -> u64 {
        // A number that only lone items reached says little about lists.
        let enough = if self.extents.len() > 1 { 3 } else { 0 };
        self.extents.iter().skip(enough).map(|extent| extent.top).max().unwrap_or(0)
    }

    pub(crate) fn longest_list(&self) -> u64 {
        self.extents.len().saturating_sub(1) as u64
    }
}
