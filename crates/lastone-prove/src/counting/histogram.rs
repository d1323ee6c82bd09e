//! How often each Grundy value occurs in a range of heaps. It is told in bands, which may overlap.

use dashu_base::{DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use foldhash::HashMap;
use lastone_base::budget::{Budget, Lease};
use lastone_base::error::{Error, Result};
use lastone_base::natural::{bytes_outside, clamped, weight};

use super::spectrum::Bar;
use crate::values::{Band, Values};

/// More values than this are not listed one by one: no machine holds them.
const MOST_LISTED: u64 = 1 << 36;

/// `height` at each of the `len` values `first`, `first + step` and so on, for a step that all combs share.
struct Comb {
    first: UBig,
    len: UBig,
    height: IBig,
}

/// The values of the heaps in `from..=to`.
pub fn bands(values: &mut dyn Values, from: &UBig, to: &UBig, budget: &Budget) -> Result<Vec<Band>> {
    let meter = &mut budget.meter();
    if let Some(bands) = values.histogram(from, to, meter)? {
        return Ok(bands);
    }
    let len = clamped(&(to - from + 1u8));
    if len > MOST_LISTED {
        return Err(Error::undecided(
            "undecided: lastone knows no theorem on how often each Grundy value occurs, and the range is too long to go through",
        )
        .with_help("ask for a shorter range or one heap"));
    }
    let (mut counts, mut lease) = (HashMap::<UBig, u64>::default(), budget.lease());
    for done in 0..len {
        let value = values.value(&(from + done), meter)?;
        meter.advance(weight(to), "heaps", done, Some(len))?;
        match counts.get_mut(&value) {
            Some(count) => *count += 1,
            None => {
                lease.grow(size_of::<Band>() as u64 + bytes_outside(&value))?;
                lease.insert(&mut counts, value, 1)?;
            }
        }
    }
    Ok(counts.into_iter().map(|(value, count)| Band::single(value, count.into())).collect())
}

/// How many heaps have `value`.
pub fn count_of(bands: &[Band], value: &UBig) -> UBig {
    let has_value = |band: &&Band| {
        let place = (band.first <= *value).then(|| (value - &band.first).div_rem(&band.step));
        place.is_some_and(|(place, remainder)| place < band.len && remainder.is_zero())
    };
    bands.iter().filter(has_value).map(|band| &band.count).sum()
}

/// Each number of heaps that some values have, with how many values. A number may come up several times.
pub(super) fn counts(bands: &[Band], budget: &Budget) -> Result<Vec<(UBig, UBig)>> {
    let (step, mut lease) = (common_step(bands), budget.lease());
    let combs = combs(bands, &step, &mut lease)?;
    let sum = add_up(combs, &step, &mut lease, budget)?;
    Ok(sum.into_iter().map(|comb| (comb.height.unsigned_abs(), comb.len)).collect())
}

/// The histogram as runs of values with equal counts.
pub(super) fn bars(bands: &[Band], lease: &mut Lease, budget: &Budget) -> Result<Vec<Bar>> {
    // Where the count changes from one value to the next is a sum of combs too, and in it level stretches cancel.
    let step = common_step(bands);
    let mut changes = Vec::new();
    for comb in combs(bands, &step, lease)? {
        lease.push(&mut changes, Comb { first: &comb.first + 1u8, len: comb.len.clone(), height: -&comb.height })?;
        lease.push(&mut changes, comb)?;
    }
    let changes = add_up(changes, &step, lease, budget)?;
    let mut points = Vec::new();
    for comb in &changes {
        let values = teeth(&comb.first, &step, &comb.len, lease)?;
        points.extend(values.map(|value| (value, &comb.height)));
        budget.check()?;
    }
    points.sort_unstable();
    let (mut bars, mut count) = (Vec::new(), IBig::ZERO);
    for ((first, change), (next, _)) in points.iter().zip(points.iter().skip(1)) {
        count += *change;
        if !count.is_zero() {
            lease.push(&mut bars, Bar { first: first.clone(), last: next - 1u8, count: (&count).unsigned_abs() })?;
        }
    }
    Ok(bars)
}

fn common_step(bands: &[Band]) -> UBig {
    bands.iter().max_by_key(|band| &band.len).map_or(UBig::ONE, |band| band.step.clone())
}

fn combs(bands: &[Band], step: &UBig, lease: &mut Lease) -> Result<Vec<Comb>> {
    let mut combs = Vec::new();
    for band in bands {
        let comb = |first, len| Comb { first, len, height: band.count.clone().into() };
        lease.grow(4 * (bytes_outside(&band.first) + bytes_outside(&band.len) + bytes_outside(&band.count)))?;
        if band.step == *step {
            lease.push(&mut combs, comb(band.first.clone(), band.len.clone()))?;
        } else {
            combs.extend(teeth(&band.first, &band.step, &band.len, lease)?.map(|value| comb(value, UBig::ONE)));
        }
    }
    Ok(combs)
}

/// The values of a comb one by one, with the memory claimed to keep a comb for each.
fn teeth<'a>(
    first: &'a UBig,
    step: &'a UBig,
    len: &UBig,
    lease: &mut Lease,
) -> Result<impl Iterator<Item = UBig> + use<'a>> {
    if clamped(len) > MOST_LISTED {
        return Err(Error::undecided(
            "undecided: the Grundy values grow with the heap, and too many occur unequally often to list them",
        )
        .with_help("one or two heaps can be counted at any size"));
    }
    lease.grow(clamped(len).saturating_mul(2 * size_of::<Comb>() as u64 + bytes_outside(first)))?;
    Ok((0..clamped(len)).map(move |tooth| first + step * tooth))
}

/// The sum of `combs`, as combs that share no value.
fn add_up(combs: Vec<Comb>, step: &UBig, lease: &mut Lease, budget: &Budget) -> Result<Vec<Comb>> {
    let (mut edges, mut meter) = (Vec::new(), budget.meter());
    for Comb { first, len, height } in combs {
        meter.spend(4 * weight(&first))?;
        let (lap, remainder) = first.div_rem(step);
        lease.push(&mut edges, (remainder.clone(), &lap + len, -&height))?;
        lease.push(&mut edges, (remainder, lap, height))?;
    }
    edges.sort();
    let (mut sum, mut height) = (Vec::new(), IBig::ZERO);
    for ((remainder, lap, change), (_, next_lap, _)) in edges.iter().zip(edges.iter().skip(1)) {
        meter.spend(4 * weight(lap))?;
        height += change;
        // The height is back at 0 before the remainder changes.
        if !height.is_zero() && lap < next_lap {
            lease
                .push(&mut sum, Comb { first: lap * step + remainder, len: next_lap - lap, height: height.clone() })?;
        }
    }
    Ok(sum)
}
