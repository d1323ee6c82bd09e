//! Checks outcomes that are listed as stretches of losing heaps, at a cost that does not grow with their length.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{brief, bytes_outside, weight};
use lastone_lang::rules::ranges::{Ranges, Run, merge};

use super::{period_not_least, preperiod_not_least, prime_factors, wrong_outcome};
use crate::claim::{Claim, refuted};

/// `losing` must be all the losing heaps below `end`, which is one window past the first period.
pub(super) fn check(
    amounts: &Ranges,
    misere: bool,
    claim: &Claim,
    losing: &[Run],
    end: &UBig,
    meter: &mut Meter,
) -> Result<()> {
    let is_misplaced = |&index: &usize| {
        let (first, last) = &losing[index];
        first > last || last >= end || (index > 0 && &losing[index - 1].1 + 1u8 >= *first)
    };
    if let Some(index) = (0..losing.len()).find(is_misplaced) {
        let (number, end) = (index + 1, brief(end));
        return Err(refuted(format_args!("stretch {number} is not after the one before it and below heap {end}")));
    }
    let mut memory = meter.budget().lease();
    memory.grow(4 * losing.len() as u64 * (size_of::<Run>() as u64 + 2 * bytes_outside(end)))?;
    check_definition(amounts, misere, losing, end, meter)?;

    let (start, period) = (&claim.preperiod.0, &claim.period.0);
    let shifted_differ = |from: &UBig, shift: &UBig, len: &UBig| {
        first_difference(&seen_from(losing, from, len), &seen_from(losing, &(from + shift), len))
    };
    if let Some(offset) = shifted_differ(start, period, &(end - start - period)) {
        let (early, late) = (brief(&(start + &offset)), brief(&(start + offset + period)));
        return Err(refuted(format_args!("heaps {early} and {late} differ, against the claim that {claim}")));
    }
    // A shorter period divides the number of stretches that start in this one, and with none all heaps are alike.
    let starts = losing.iter().filter(|(first, _)| first > start && *first <= start + period).count();
    let shorter = prime_factors(starts).filter(|&prime| period % prime == 0).map(|prime| period / prime);
    for shorter in shorter.chain((starts == 0 && !period.is_one()).then_some(UBig::ONE)) {
        meter.spend(weight(end) * losing.len() as u64)?;
        if shifted_differ(start, &shorter, &(period - &shorter)).is_none() {
            return Err(period_not_least(period, &shorter));
        }
    }
    if !start.is_zero() && shifted_differ(&(start - 1u8), period, &UBig::ONE).is_none() {
        return Err(preperiod_not_least(claim));
    }
    Ok(())
}

/// The heaps that a move takes to a listed one must be just those that are not listed.
fn check_definition(amounts: &Ranges, misere: bool, losing: &[Run], end: &UBig, meter: &mut Meter) -> Result<()> {
    let smallest = amounts.runs().first().map_or(end, |(first, _)| first);
    let mut winning: Vec<Run> = misere.then(|| (UBig::ZERO, smallest - 1u8)).into_iter().collect();
    let mut memory = meter.budget().lease();
    for (least, most) in amounts.runs() {
        memory
            .resize(2 * (winning.len() + losing.len()) as u64 * (size_of::<Run>() as u64 + 2 * bytes_outside(end)))?;
        for (first, last) in losing {
            meter.spend(16 * weight(end))?;
            winning.push((first + least, last + most));
        }
        merge(&mut winning);
    }
    let (mut truly_losing, mut next) = (Vec::new(), UBig::ZERO);
    for (first, last) in seen_from(&winning, &UBig::ZERO, end).into_iter().chain([(end.clone(), end.clone())]) {
        truly_losing.extend((next < first).then(|| (next.clone(), &first - 1u8)));
        next = last + 1u8;
    }
    // Below the first difference the list is true, so there the definition gives the truth.
    first_difference(losing, &truly_losing).map_or(Ok(()), |heap| {
        Err(wrong_outcome(&heap, truly_losing.iter().any(|(first, last)| (first..=last).contains(&&heap))))
    })
}

/// The parts of `runs` among the `len` heaps from `from` on, counted from there.
fn seen_from(runs: &[Run], from: &UBig, len: &UBig) -> Vec<Run> {
    let past = from + len;
    let inside = runs.iter().filter(|(first, last)| last >= from && *first < past && !len.is_zero());
    inside.map(|(first, last)| (first.max(from) - from, (last - from).min(len - 1u8))).collect()
}

/// The least number that is in just one of two sets of runs.
fn first_difference(a: &[Run], b: &[Run]) -> Option<UBig> {
    let alike = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    match (a.get(alike), b.get(alike)) {
        (Some(a), Some(b)) if a.0 == b.0 => Some((&a.1).min(&b.1) + 1u8),
        (a, b) => a.into_iter().chain(b).map(|(first, _)| first).min().cloned(),
    }
}
