//! Chooses the counters that put a wrongly labelled position right.

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::expand::Counter;
use super::monoid::{Element, IDENTITY, Monoid};

/// Past this index a heap is suspected of a longer period than its value shows so far.
const LONG_INDEX: usize = 8;

/// Counters for as few heaps as it takes to tell `wrong`, the least position with the wrong label, from all smaller
/// ones. It is then labelled by its own options, so the least wrong position rises with each `attempt`.
pub(super) fn counters(
    wrong: &[usize],
    attempt: usize,
    monoid: &Monoid,
    values: &[Element],
    meter: &mut Meter,
) -> Result<Vec<Counter>> {
    let distinct: Vec<(usize, usize)> = wrong.iter().copied().dedup_with_count().collect();
    let counter = |&(copies, heap): &(usize, usize)| {
        let (index, period) = monoid.index_and_period(values[heap]);
        let index = index.max(copies + 1);
        let factor = if index > LONG_INDEX { [2, 4, 6][attempt % 3] } else { 2 };
        Counter { heap, index, period: (1..=factor).map(|times| times * period).find(|p| p % factor == 0).unwrap_or(2) }
    };
    for subset in distinct.iter().powerset().skip(1) {
        let is_counted = |heap: usize| subset.iter().any(|(_, counted)| *counted == heap);
        if is_least_of_its_kind(wrong, is_counted, monoid, values, meter)? {
            return Ok(subset.into_iter().map(counter).collect());
        }
    }
    unreachable!("no smaller position has the same copies of all its heaps")
}

/// Whether no smaller position has the value of `position` and as many copies of each counted heap.
fn is_least_of_its_kind(
    position: &[usize],
    is_counted: impl Fn(usize) -> bool,
    monoid: &Monoid,
    values: &[Element],
    meter: &mut Meter,
) -> Result<bool> {
    let (counted, free): (Vec<usize>, Vec<usize>) = position.iter().partition(|&&heap| is_counted(heap));
    let (start, whole) = (monoid.value_of(&counted, values), monoid.value_of(position, values));
    // The values of the counted heaps with free ones, each with the entry and the heap that first gave it.
    let (mut entries, mut seen) = (vec![(start, 0, 0)], vec![false; monoid.order()]);
    let mut has_been_added = seen.clone();
    (seen[usize::from(start)], has_been_added[usize::from(IDENTITY)]) = (true, true);
    for (heap, &value) in values.iter().enumerate() {
        if seen[usize::from(whole)] {
            break;
        } else if is_counted(heap) || std::mem::replace(&mut has_been_added[usize::from(value)], true) {
            continue;
        }
        let (row, mut rest) = (monoid.row(value), 0);
        while let Some(&(before, ..)) = entries.get(rest) {
            let after = row[usize::from(before)];
            if !std::mem::replace(&mut seen[usize::from(after)], true) {
                entries.push((after, rest, heap));
            }
            rest += 1;
        }
        meter.spend(2 * rest as u64)?;
    }
    meter.spend((values.len() + monoid.order()) as u64)?;
    let last = entries.iter().find(|(value, ..)| *value == whole);
    let least = std::iter::successors(last, |&&(_, rest, _)| entries.get(rest)).map(|&(.., heap)| heap);
    Ok(least.take_while(|&heap| heap != 0).eq(free))
}
