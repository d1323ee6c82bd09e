//! Checks that each listed Grundy value is the least value that no move reaches.

use std::ops::BitXor;

use lastone_base::budget::{Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::clamped;
use lastone_kernels::code::Code;
use lastone_lang::rules::ranges::Ranges;

use crate::claim::refuted;

/// Splits with a part up to this size are marked one by one. They reach nearly all the values that are reached.
const SMALL_PART: usize = 1024;

fn require(heap: usize, least: usize, values: &[u32]) -> Result<()> {
    let listed = values[heap];
    if listed as usize == least {
        return Ok(());
    }
    Err(refuted(format_args!("heap {heap} has the Grundy value {least}, but is listed with {listed}")))
}

/// The values of `len` heaps under moves that take one of `amounts`. Those that are `listed` must agree.
///
/// Each range keeps a count of the values that it reaches.
pub(super) fn of_takes(
    amounts: &Ranges,
    len: usize,
    listed: &[u32],
    memory: &mut Lease,
    meter: &mut Meter,
) -> Result<Vec<u32>> {
    let mut values = memory.filled(0u32, len)?;
    let index = |amount| clamped(amount).min(len as u64) as usize;
    let runs = amounts.runs().iter().map(|(first, last)| (index(first), index(last)));
    let (narrow, ranges): (Vec<_>, Vec<_>) =
        runs.chain(amounts.tail().map(|first| (index(first), len))).partition(|(first, last)| last - first < 4);
    let singles: Vec<usize> = narrow.into_iter().flat_map(|(first, last)| first..=last).collect();
    // Both have a place for each value so far.
    let (mut marked_by, mut in_ranges) = (Vec::<usize>::new(), Vec::<u32>::new());
    let mut least_outside_ranges = 0;
    for heap in 0..len {
        for take in singles.iter().take_while(|&&take| take <= heap) {
            marked_by[values[heap - take] as usize] = heap;
        }
        for &(first, last) in ranges.iter().take_while(|(first, _)| *first <= heap) {
            in_ranges[values[heap - first] as usize] += 1;
            if last < heap {
                let gone = values[heap - last - 1] as usize;
                in_ranges[gone] -= 1;
                if in_ranges[gone] == 0 {
                    least_outside_ranges = least_outside_ranges.min(gone);
                }
            }
        }
        let (from, size) = (least_outside_ranges, in_ranges.len());
        least_outside_ranges = (from..size).find(|&value| in_ranges[value] == 0).unwrap_or(size);
        let is_unreached = |&value: &usize| in_ranges[value] == 0 && marked_by[value] != heap;
        let least = (least_outside_ranges..size).find(is_unreached).unwrap_or(size);
        if heap < listed.len() {
            require(heap, least, listed)?;
        }
        values[heap] = least as u32;
        if least == size {
            memory.push(&mut marked_by, usize::MAX)?;
            memory.push(&mut in_ranges, 0)?;
        }
        let work = 1 + singles.len() + 2 * ranges.len() + least - from;
        meter.advance(work as u64, "heaps", heap as u64, Some(len as u64))?;
    }
    Ok(values)
}

/// For a take-and-break code with no unequal parts.
pub(super) fn check_code(code: &Code, values: &[u32], meter: &mut Meter) -> Result<()> {
    match values.iter().max() {
        Some(..=0xFF) => Splits::<u8>::new(values, meter)?.check(code, values, meter),
        Some(..=0xFFFF) => Splits::<u16>::new(values, meter)?.check(code, values, meter),
        _ => Splits::<u32>::new(values, meter)?.check(code, values, meter),
    }
}

/// The values in the narrowest type and in both directions, so that the compiler can compare many splits at once.
struct Splits<T> {
    rising: Vec<T>,
    falling: Vec<T>,
    _memory: Lease,
}

impl<T: Copy + Default + Eq + BitXor<Output = T> + TryFrom<u32>> Splits<T> {
    fn new(values: &[u32], meter: &mut Meter) -> Result<Self> {
        let mut memory = meter.budget().lease();
        memory.grow(2 * (values.len() * size_of::<T>()) as u64)?;
        let rising: Vec<T> = values.iter().map(|&value| T::try_from(value).unwrap_or_default()).collect();
        Ok(Self { falling: rising.iter().rev().copied().collect(), rising, _memory: memory })
    }

    /// Whether `stones` split into two heaps, of at least `smallest` each, whose values xor to `target`.
    fn has_pair(&self, stones: usize, smallest: usize, target: T, meter: &mut Meter) -> Result<bool> {
        let Some(small) = self.rising.get(smallest..=stones / 2).filter(|small| !small.is_empty()) else {
            return Ok(false);
        };
        meter.spend(4 + small.len() as u64 / 8)?;
        let large = &self.falling[self.falling.len() - 1 - (stones - smallest)..];
        let hits =
            |(small, large): (&[T], &[T])| small.iter().zip(large).fold(false, |hit, (&a, &b)| hit | (a ^ b == target));
        Ok(small.chunks(1024).zip(large.chunks(1024)).any(hits))
    }

    /// Whether a move from `heap` that was not marked reaches `value`.
    fn reaches(&self, code: &Code, heap: usize, value: usize, meter: &mut Meter) -> Result<bool> {
        let Some(target) = u32::try_from(value).ok().and_then(|value| T::try_from(value).ok()) else {
            return Ok(false);
        };
        for (take, digit) in code.takes(heap as u64) {
            let stones = heap - take as usize;
            if digit.leaves(2) && self.has_pair(stones, SMALL_PART + 1, target, meter)? {
                return Ok(true);
            }
            for part in (1..=stones / 3).take_while(|_| digit.leaves(3)) {
                if self.has_pair(stones - part, part, target ^ self.rising[part], meter)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn check(&self, code: &Code, values: &[u32], meter: &mut Meter) -> Result<()> {
        let (mut marked_by, mut memory) = (vec![usize::MAX], meter.budget().lease());
        for heap in 0..values.len() {
            meter.advance(code.leading().len() as u64, "heaps", heap as u64, Some(values.len() as u64))?;
            for (take, digit) in code.takes(heap as u64) {
                let stones = heap - take as usize;
                if digit.leaves(stones.min(1)) {
                    marked_by[if stones == 0 { 0 } else { values[stones] as usize }] = heap;
                }
                let parts = if digit.leaves(2) { SMALL_PART.min(stones / 2) } else { 0 };
                (1..=parts).for_each(|part| marked_by[(values[part] ^ values[stones - part]) as usize] = heap);
                meter.spend(parts as u64)?;
            }
            let mut least = 0;
            while least < marked_by.len() && (marked_by[least] == heap || self.reaches(code, heap, least, meter)?) {
                least += 1;
            }
            require(heap, least, values)?;
            // The length stays a power of 2 above all values, and so above every xor of them.
            if least == marked_by.len() {
                memory.reserve(&mut marked_by, 2 * least)?;
                marked_by.resize(2 * least, usize::MAX);
            }
        }
        Ok(())
    }
}
