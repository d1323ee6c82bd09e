//! Guesses an automaton from a sample. The guess may be reckless, since only the proof is trusted.
//!
//! The numbers that start with one prefix, and have m more digits, fill a rectangle of the sample. Two prefixes are
//! taken for one state if their rectangles are equal for every m at which both fit.

use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{Numeration, Track};
use smallvec::SmallVec;

use super::dfa::{Alphabet, Dfa};
use super::sample::FilledBox;

pub(super) const MOST_STATES: usize = 3000;

#[derive(Clone)]
struct Prefix {
    /// For each track, as [`Numeration::append`] takes them.
    worths: SmallVec<[(i64, i64); 4]>,
    /// The tracks whose last digit is the top one.
    on_top: u32,
}

/// A prefix, and the hashes of its rectangles for m from 0 on.
struct Class {
    prefix: Prefix,
    rectangles: Vec<u64>,
}

/// An automaton that agrees with the whole sample, unless that is too small to show one.
pub(super) fn guess(sample: &FilledBox, numeration: Numeration, meter: &mut Meter) -> Result<Option<Dfa>> {
    let Ok(alphabet) = Alphabet::new(numeration, 0..sample.axes.len() as Track) else { return Ok(None) };
    let (tops, nonzero) = (alphabet.masks(|digit| numeration.is_top(digit)), alphabet.masks(|digit| digit > 0));
    let (places, radix) = (numeration.small_places(), numeration.radix());
    // With less to go on, nearly every prefix would pass for an early one.
    let fewest_rectangles = places.iter().take_while(|(place, _)| *place < 3).count() + 1;
    let prefix = Prefix { worths: sample.axes.iter().map(|_| (0, 0)).collect(), on_top: 0 };
    let mut states = vec![Class { rectangles: rectangles(sample, &prefix, &places, meter)?, prefix }];
    let (mut transitions, mut memory) = (Vec::new(), meter.budget().lease());
    while let Some(state) = states.get(transitions.len() / alphabet.letters) {
        let letter = transitions.len() % alphabet.letters;
        let digit = |track: usize| (letter / radix.pow(track as u32) % radix) as i64;
        let worths =
            state.prefix.worths.iter().enumerate().map(|(track, &worth)| numeration.append(worth, digit(track)));
        let prefix = Prefix { worths: worths.collect(), on_top: tops[letter] };
        let mut on_axes = prefix.worths.iter().zip(&sample.axes);
        let is_outside = on_axes.any(|(&worth, axis)| axis.is_narrow && numeration.worth(worth) as u64 >= axis.side);
        if is_outside || state.prefix.on_top & nonzero[letter] != 0 {
            memory.push(&mut transitions, None)?;
            continue;
        }
        let rectangles = rectangles(sample, &prefix, &places, meter)?;
        meter.spend(32 + states.len() as u64)?;
        let is_same = |other: &Class| {
            other.prefix.on_top == prefix.on_top && other.rectangles.iter().zip(&rectangles).all(|(a, b)| a == b)
        };
        let target = states.iter().position(is_same).unwrap_or(states.len());
        if rectangles.len() < fewest_rectangles || target == MOST_STATES {
            return Ok(None);
        } else if target == states.len() {
            states.push(Class { prefix, rectangles });
        }
        memory.push(&mut transitions, Some(target as u32))?;
    }
    let letters = alphabet.letters;
    let step = |state: u32, letter: usize| transitions[state as usize * letters + letter];
    let dfa = Dfa::explore(alphabet, 0, step, |state| states[state as usize].rectangles[0] != 0, meter)?;
    Ok((dfa.next(0, 0) == 0 && sample.agrees_with(&dfa, meter)?).then_some(dfa))
}

fn rectangles(sample: &FilledBox, prefix: &Prefix, places: &[(i64, i64)], meter: &mut Meter) -> Result<Vec<u64>> {
    let mut hashes = Vec::new();
    for &(place, lower) in places {
        let mut spans: SmallVec<[(u64, u64); 4]> = SmallVec::new();
        for (track, (&(p, q), axis)) in prefix.worths.iter().zip(&sample.axes).enumerate() {
            let first = (p * place + q * lower) as u64;
            let len = if prefix.on_top >> track & 1 == 1 { lower } else { place } as u64;
            if !axis.is_narrow && first + len > axis.side {
                return Ok(hashes);
            }
            spans.push((first, len.min(axis.side.saturating_sub(first))));
        }
        let Some(((_, width), rows)) = spans.split_last() else { break };
        meter.spend(8 + rows.iter().map(|(_, len)| len).product::<u64>() * (1 + width / 64))?;
        hashes.push(hash(sample, &spans, 0, 1));
    }
    Ok(hashes)
}

/// It depends only on where the losing cells lie within the `spans` of the last axes, and is 0 if none does.
fn hash(sample: &FilledBox, spans: &[(u64, u64)], corner: u64, salt: u64) -> u64 {
    let ((first, len), inner) = (spans[0], &spans[1..]);
    let shift = sample.axes[sample.axes.len() - spans.len()].shift;
    let part = |step: u64| {
        let (corner, salt) = (corner + ((first + step) << shift), mixed(salt.wrapping_add(step)));
        match inner {
            [] => {
                Some(sample.cells(corner, (len - step).min(64))).filter(|&it| it != 0).map_or(0, |it| mixed(it ^ salt))
            }
            _ => hash(sample, inner, corner, salt),
        }
    };
    (0..len).step_by(if inner.is_empty() { 64 } else { 1 }).map(part).fold(0, u64::wrapping_add)
}

#[inline]
pub(super) fn mixed(word: u64) -> u64 {
    let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
