//! Finds winning moves by trying each move.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::position::Heaps;
use lastone_lang::rules::generate::Step;
use lastone_prove::winning::{Wanted, Winning};

/// The moves in the group at `index` that leave a position which `is_good`.
pub(super) fn try_each(
    position: &Heaps,
    index: usize,
    wanted: Wanted,
    budget: &Budget,
    mut is_good: impl FnMut(&Heaps) -> Result<bool>,
) -> Result<Winning> {
    let (mut steps, mut count, mut lease) = (Vec::new(), UBig::ZERO, budget.lease());
    let (heaps, meter) = (&position.groups[index].heaps, &mut budget.meter());
    // Moves on several heaps come in no order, so all are kept and sorted.
    let keeps_all = wanted.count && position.groups[index].game.rules().is_coupled();
    position.for_each_step(index, budget, &mut |step| {
        meter.spend(64 * (heaps.len() + position.groups.len()) as u64)?;
        if is_good(&position.after_step(index, &step))? {
            count += 1u8;
            if keeps_all || steps.len() < wanted.limit {
                lease.grow(step.footprint(heaps))?;
                steps.push(step);
            }
        }
        Ok(wanted.count || steps.len() < wanted.limit)
    })?;
    steps.sort_by_key(Step::rank);
    Ok(Winning { steps, count: Some(count), gap: None })
}
