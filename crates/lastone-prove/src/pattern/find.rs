//! The shortest cycle at the end of a sequence, in linear time and constant memory.

use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::Cycle;

/// A polynomial hash of a window that slides one value at a time. A match is only a hint, and is always checked.
pub(super) struct RollingHash {
    pub hash: u64,
    /// The weight that the oldest value has once it has left.
    leaving: u64,
}

impl RollingHash {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

    pub(super) fn of(window: impl Iterator<Item = u32>, meter: &mut Meter) -> Result<Self> {
        let (mut hash, mut leaving) = (0u64, 1u64);
        for value in window {
            meter.spend(1)?;
            hash = hash.wrapping_mul(Self::BASE).wrapping_add(value.into());
            leaving = leaving.wrapping_mul(Self::BASE);
        }
        Ok(Self { hash, leaving })
    }

    #[inline]
    pub(super) fn slide(&mut self, oldest: u32, newest: u32) {
        let change = u64::from(newest).wrapping_sub(self.leaving.wrapping_mul(oldest.into()));
        self.hash = self.hash.wrapping_mul(Self::BASE).wrapping_add(change);
    }
}

/// The shortest cycle with no saltus that reaches the end of the `len` values and that `is_enough`.
///
/// Such a cycle must show in at least `least_match` equal pairs. If `is_enough` refuses a cycle, it must refuse every
/// longer one that starts no earlier.
pub fn level(
    len: u64,
    value: impl Fn(u64) -> u32,
    least_match: u64,
    is_enough: impl Fn(Cycle) -> bool,
    meter: &mut Meter,
) -> Result<Option<Cycle>> {
    let from_end = |back: u64| value(len - 1 - back);
    let least_match = least_match.max(1);
    // A short needle is cheap to set up. It grows whenever it lets a false match through.
    let (mut length, mut needle) = (1, least_match.min(32));
    // The last match that was looked at, and how far the end matches itself at the distance between the last two.
    let (mut earlier, mut overlap) = (0..0, (0, 0));
    let matching = |shift: u64, known: u64, meter: &mut Meter| -> Result<u64> {
        let mut matched = known;
        while matched + shift < len && from_end(matched) == from_end(matched + shift) {
            meter.spend(1)?;
            matched += 1;
        }
        Ok(matched)
    };
    'with_this_needle: while length + least_match <= len {
        let wanted = RollingHash::of((0..needle).map(from_end), meter)?.hash;
        let mut window = RollingHash::of((length..length + needle).map(from_end), meter)?;
        let mut shortest = length;
        loop {
            if length >= shortest && window.hash == wanted {
                // As in the Z-algorithm, matches that overlap share their comparisons.
                let is_inside = length < earlier.end;
                if is_inside && overlap.0 != length - earlier.start {
                    overlap = (length - earlier.start, matching(length - earlier.start, 0, meter)?);
                }
                let matched = matching(length, if is_inside { overlap.1.min(earlier.end - length) } else { 0 }, meter)?;
                let cycle = Cycle { start: len - length - matched, length, saltus: 0 };
                if matched >= least_match && is_enough(cycle) {
                    return Ok(Some(cycle));
                }
                // By Fine and Wilf, a cycle that starts earlier than this one is longer than the match.
                (earlier, shortest) = (length..length + matched, matched.max(length) + 1);
                if matched >= needle && needle < least_match {
                    (length, needle) = (shortest, least_match.min(2 * matched));
                    continue 'with_this_needle;
                }
            }
            if length + least_match >= len {
                return Ok(None);
            }
            meter.spend(1)?;
            window.slide(from_end(length), from_end(length + needle));
            length += 1;
        }
    }
    Ok(None)
}

/// As [`level`], for a cycle that adds a saltus of 0 or more.
pub(super) fn rising(
    len: u64,
    value: impl Fn(u64) -> u32,
    least_match: u64,
    is_enough: impl Fn(Cycle) -> bool,
    meter: &mut Meter,
) -> Result<Option<Cycle>> {
    let step = |heap: u64| value(heap + 1).wrapping_sub(value(heap));
    let found = level(len.saturating_sub(1), step, least_match.saturating_sub(1), is_enough, meter)?;
    Ok(found
        .and_then(|cycle| Some(Cycle { saltus: value(cycle.end()).checked_sub(value(cycle.start))?.into(), ..cycle })))
}

#[cfg(test)]
mod tests {
    use lastone_base::budget::Budget;

    use super::*;

    #[test]
    fn long_runs_take_linear_work() {
        let (len, budget) = (1_000_000, Budget::default().with_effort(20_000_000));
        let is_enough = |cycle: Cycle| 2 * cycle.start <= len && cycle.start + 2 * cycle.length <= len;
        assert_eq!(level(len, |heap| heap.is_power_of_two().into(), len / 4, is_enough, &mut budget.meter()), Ok(None));
    }

    #[test]
    fn finds_what_trying_every_length_finds() {
        let budget = Budget::default();
        for (len, bits) in (1..=12u64).flat_map(|len| (0..1u32 << len).map(move |bits| (len, bits))) {
            let value = |heap: u64| bits >> heap & 1;
            let cycle_of = |length: u64| {
                let start =
                    (0..len - length).rfind(|&heap| value(heap) != value(heap + length)).map_or(0, |heap| heap + 1);
                Cycle { start, length, saltus: 0 }
            };
            let is_enough = |cycle: Cycle| 2 * cycle.start <= len && cycle.start + 2 * cycle.length <= len;
            let plain = (1..len).map(cycle_of).find(|cycle| is_enough(*cycle));
            assert_eq!(level(len, value, len / 4, is_enough, &mut budget.meter()).unwrap(), plain, "{bits:b} of {len}");
        }
    }
}
