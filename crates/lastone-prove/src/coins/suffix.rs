//! Play from one end: a table over the coins that are left and the turn.

use std::ops::Range;

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;

use super::Spot;
use super::choices::Choices;
use super::key::Key;
use super::plan::{LeadTable, OPENING, ScorePlan};

/// The best take at `spot`, among the `choices` of its turn, or 0.
pub(super) fn best(choices: &Choices, spot: Spot) -> usize {
    choices.get(if spot.turn == OPENING { 0 } else { spot.len })
}

/// For each turn and number of coins, the best take. The `coins` start at the end that nobody takes from.
pub(super) fn best_moves<'a, K: Key>(
    plan: &mut ScorePlan,
    mut coins: impl Iterator<Item = &'a i128>,
    budget: &Budget,
) -> Result<Vec<Choices>> {
    let (mut meter, mut lease, count) = (budget.meter(), budget.lease(), plan.coins());
    let mut columns = vec![Minima::<K>::new(); plan.turn_count()];
    let mut choices = vec![Choices::new(plan.largest_take()); plan.turn_count()];
    let mut fresh = [Minima::new(), Minima::new()];
    let (mut spans, mut sum) = (Vec::new(), 0);
    for len in 0..=count {
        for (side, fresh) in fresh.iter_mut().enumerate() {
            fresh.clear();
            for &(take, turn) in plan.fresh(side).iter().take_while(|(take, _)| *take <= len) {
                lease.push(&mut fresh.keys, columns[turn].keys.get(len - take).copied().unwrap_or(K::NONE))?;
            }
        }
        for turn in 0..plan.turn_count() {
            if !plan.holds(turn, len) {
                continue;
            }
            plan.spans(turn, len, &mut spans)?;
            let mut best = K::NONE;
            for &span in &spans {
                best = best.min(match span.leads {
                    LeadTable::To(next) => columns[next].least(len - span.last..len - span.first + 1, &mut lease)?,
                    LeadTable::Fresh { side } => fresh[side].least(plan.places(side, span), &mut lease)?,
                });
            }
            let (key, take) = best.before(sum, count - len);
            lease.push(&mut columns[turn].keys, key)?;
            choices[turn].push(take, &mut lease)?;
            meter.spend(8 * spans.len() as u64)?;
        }
        meter.advance(4 * plan.turn_count() as u64, "coins", len as u64, Some(count as u64))?;
        sum += coins.next().unwrap_or(&0);
    }
    Ok(choices)
}

/// A growing list that tells the least key of any range. It builds only the summaries that are asked for.
#[derive(Clone)]
struct Minima<K> {
    keys: Vec<K>,
    /// The least key so far, at each place.
    running: Vec<K>,
    /// The least of each block of `BLOCK` keys, then of each block of those, and so on.
    levels: Vec<Vec<K>>,
}

impl<K: Key> Minima<K> {
    const BLOCK: usize = 8;

    fn new() -> Self {
        Self { keys: Vec::new(), running: Vec::new(), levels: Vec::new() }
    }

    fn clear(&mut self) {
        [&mut self.keys, &mut self.running].into_iter().chain(&mut self.levels).for_each(Vec::clear);
    }

    #[inline]
    fn least(&mut self, range: Range<usize>, lease: &mut Lease) -> Result<K> {
        if range.len() < 2 * Self::BLOCK {
            return Ok(least_of(&self.keys[range]));
        }
        if range.start > 0 {
            return self.least_by_blocks(range, lease);
        }
        while self.running.len() < range.end {
            let least = self.keys[self.running.len()].min(self.running.last().copied().unwrap_or(K::NONE));
            lease.push(&mut self.running, least)?;
        }
        Ok(self.running[range.end - 1])
    }

    fn least_by_blocks(&mut self, mut range: Range<usize>, lease: &mut Lease) -> Result<K> {
        let depth = self.keys.len().ilog(Self::BLOCK) as usize;
        self.levels.resize_with(depth.max(self.levels.len()), Vec::new);
        let (mut below, mut least) = (&self.keys, K::NONE);
        for level in &mut self.levels {
            if range.len() < 2 * Self::BLOCK {
                break;
            }
            for block in below[level.len() * Self::BLOCK..].chunks_exact(Self::BLOCK) {
                lease.push(level, least_of(block))?;
            }
            let blocks = range.start.div_ceil(Self::BLOCK)..range.end / Self::BLOCK;
            least = least.min(least_of(&below[range.start..blocks.start * Self::BLOCK]));
            least = least.min(least_of(&below[blocks.end * Self::BLOCK..range.end]));
            (below, range) = (level, blocks);
        }
        Ok(least.min(least_of(&below[range])))
    }
}

#[inline]
fn least_of<K: Key>(keys: &[K]) -> K {
    keys.iter().copied().fold(K::NONE, K::min)
}
