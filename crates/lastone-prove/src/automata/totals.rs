//! Counts the tuples that an automaton accepts, and adds them up, in time that grows with their digits alone.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use dashu_int::UBig;
use foldhash::HashMap;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_lang::relation::{Digits, Track};

use super::dfa::Dfa;
use super::left::compared;

/// How many tuples there are, and the total of their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Headcount {
    pub count: UBig,
    pub sum: UBig,
}

impl Dfa {
    /// The accepted tuples within `ranges`, one for each track, and the total of their tracks that are `summed`.
    pub(super) fn totals(
        &self,
        ranges: &[RangeInclusive<UBig>],
        summed: impl Fn(Track) -> bool,
        meter: &mut Meter,
    ) -> Result<Headcount> {
        let (numeration, alphabet) = (self.numeration(), &self.alphabet);
        let ends: Vec<UBig> = ranges.iter().flat_map(|range| [range.start().clone(), range.end().clone()]).collect();
        let ends = numeration.aligned(&ends, meter)?;
        if numeration.is_aligned_left() {
            return self.totals_from_the_left(&ends, summed, meter);
        }
        let added = alphabet.sums(|track, digit| if summed(track) { digit } else { 0 });
        let (a, b, first_place) = numeration.recurrence();
        // A prefix is known by its state and by the ends of ranges that it still equals, two bits for each track.
        // It holds how many tuples start with it, and their sum as p·U(m) + q·U(m−1).
        let mut prefixes: HashMap<(u32, u32), [UBig; 3]> = HashMap::default();
        prefixes.insert((0, (1 << ends.len()) - 1), [UBig::ONE, UBig::ZERO, UBig::ZERO]);
        let mut memory = meter.budget().lease();
        for place in 0..ends.first().map_or(0, Digits::len) {
            let end_digits: Vec<usize> = ends.iter().map(|end| end[place].into()).collect();
            let marks = |test: fn(usize, usize) -> [bool; 2]| {
                alphabet.sums(|track, digit| {
                    let end = 2 * alphabet.tracks.partition_point(|&other| other < track);
                    (0..2).map(|i| u32::from(test(digit, end_digits[end + i])[i]) << (end + i)).sum::<u32>()
                })
            };
            let (outside, equal) =
                (marks(|digit, end| [digit < end, digit > end]), marks(|digit, end| [digit == end; 2]));
            let mut longer: HashMap<_, [UBig; 3]> = HashMap::default();
            let mut bytes = 0;
            for ((state, touched), [count, p, q]) in prefixes {
                meter.spend(alphabet.letters as u64 * (weight(&p) + weight(&count)))?;
                bytes += 128 + 12 * (weight(&p) + weight(&count));
                let (p, q) = (&p * a + q, p * b);
                for letter in (0..alphabet.letters).filter(|&letter| touched & outside[letter] == 0) {
                    let Some(next) = self.live_next(state, letter) else { continue };
                    let sums = longer.entry((next, touched & equal[letter])).or_default();
                    sums[0] += &count;
                    sums[1] += &p + &count * added[letter];
                    sums[2] += &q;
                }
            }
            memory.resize(bytes)?;
            prefixes = longer;
        }
        let mut totals = Headcount::default();
        for (_, [count, p, q]) in prefixes.into_iter().filter(|((state, _), _)| self.accepts(*state)) {
            totals.count += count;
            totals.sum += p + q * (first_place - a);
        }
        Ok(totals)
    }

    /// `ends` has the digits of the first and the last number of each range.
    fn totals_from_the_left(
        &self,
        ends: &[Digits],
        summed: impl Fn(Track) -> bool,
        meter: &mut Meter,
    ) -> Result<Headcount> {
        let (numeration, tracks) = (self.numeration(), self.tracks());
        // A prefix is known by its state and by how it compares with each end. It holds how many tuples start with it,
        // and for each track the sum of what has been read there.
        let mut prefixes: HashMap<(u32, Vec<Ordering>), (UBig, Vec<UBig>)> = HashMap::default();
        prefixes.insert((0, vec![Ordering::Equal; ends.len()]), (UBig::ONE, vec![UBig::ZERO; tracks.len()]));
        let mut memory = meter.budget().lease();
        for place in 0..ends.first().map_or(0, Digits::len) {
            let (mut longer, mut bytes) = (HashMap::default(), 0);
            for ((state, orders), (count, sums)) in prefixes {
                let size = weight(&count) + sums.iter().map(weight).sum::<u64>();
                bytes += 256 + 12 * size;
                for letter in 0..self.alphabet.letters {
                    let Some(next) = self.live_next(state, letter) else { continue };
                    meter.spend(32 + 2 * size)?;
                    let digit = |index: usize| self.alphabet.digit(letter, tracks[index]);
                    let order =
                        |end: usize| compared(orders[end], [digit(end / 2), ends[end][place].into()], numeration);
                    let key = (next, (0..ends.len()).map(order).collect());
                    let own = longer.entry(key).or_insert_with(|| (UBig::ZERO, vec![UBig::ZERO; tracks.len()]));
                    own.0 += &count;
                    for index in (0..tracks.len()).filter(|&index| summed(tracks[index])) {
                        own.1[index] += match numeration.is_blank(digit(index)) {
                            true => sums[index].clone(),
                            false => &sums[index] * numeration.padding() + &count * digit(index),
                        };
                    }
                }
            }
            memory.resize(bytes)?;
            prefixes = longer;
        }
        let mut totals = Headcount::default();
        for ((state, orders), (count, sums)) in prefixes {
            if self.accepts(state) && orders.chunks(2).all(|ends| ends[0].is_ge() && ends[1].is_le()) {
                totals.count += count;
                totals.sum += sums.iter().sum::<UBig>();
            }
        }
        Ok(totals)
    }
}
