//! Guesses an automaton from a sample. The guess may be reckless, since only the proof is trusted.
//!
//! The numbers that start with one prefix, and have m more digits, fill a rectangle of the sample. Two prefixes are
//! taken for one state if their rectangles are equal for every m at which both fit. Where numbers are aligned
//! at the left, each may also end sooner, so there is a rectangle for every choice of their lengths.

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{Numeration, Track};
use smallvec::SmallVec;

use super::alphabet::{AT_THE_START, Alphabet};
use super::dfa::Dfa;
use super::sample::FilledBox;

pub(super) const MOST_STATES: usize = 3000;

#[derive(Clone)]
struct Prefix {
    /// For each track, as [`Numeration::append`] takes them.
    worths: SmallVec<[(i64, i64); 4]>,
    /// The state of the grammar, with a bit for each track whose last digit is the top one or a blank.
    on_top: u32,
}

impl Prefix {
    fn is_on_top(&self, track: usize) -> bool {
        self.on_top >> track & 1 == 1
    }
}

/// A prefix, and the hashes of its rectangles for m from 0 on.
struct Class {
    prefix: Prefix,
    rectangles: Vec<u64>,
}

/// An automaton for the sample, unless that is too small to show one.
pub(super) fn guess(sample: &FilledBox, numeration: Numeration, meter: &mut Meter) -> Result<Option<Dfa>> {
    let Ok(alphabet) = Alphabet::new(numeration, 0..sample.axes.len() as Track) else { return Ok(None) };
    let (grammar, places) = (alphabet.grammar(), numeration.small_places());
    let rectangles = if numeration.is_aligned_left() { rectangles_of_all_lengths } else { rectangles };
    // With less to go on, nearly every prefix would pass for an early one.
    let fewest_rectangles = places.iter().take_while(|(place, _)| *place < 3).count() + 1;
    let prefix = Prefix { worths: sample.axes.iter().map(|_| (0, 0)).collect(), on_top: grammar.start };
    let mut states = vec![Class { rectangles: rectangles(sample, &prefix, &places, meter)?, prefix }];
    let (mut transitions, mut memory) = (Vec::new(), meter.budget().lease());
    while let Some(state) = states.get(transitions.len() / alphabet.letters) {
        let letter = transitions.len() % alphabet.letters;
        let appended = |(track, &worth)| match alphabet.digit(letter, track) {
            digit if numeration.is_blank(digit) => worth,
            digit => numeration.append(worth, digit as i64),
        };
        let worths: SmallVec<_> = (0..).zip(&state.prefix.worths).map(appended).collect();
        let mut on_axes = worths.iter().zip(&sample.axes);
        let is_outside = on_axes.any(|(&worth, axis)| axis.is_narrow && numeration.worth(worth) as u64 >= axis.side);
        let Some(on_top) = grammar.next(state.prefix.on_top, letter).filter(|_| !is_outside) else {
            memory.push(&mut transitions, None)?;
            continue;
        };
        let prefix = Prefix { worths, on_top };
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
    Ok((dfa.ignores_padding() && sample.agrees_with(&dfa, meter)?).then_some(dfa))
}

fn rectangles(sample: &FilledBox, prefix: &Prefix, places: &[(i64, i64)], meter: &mut Meter) -> Result<Vec<u64>> {
    let mut hashes = Vec::new();
    for &(place, lower) in places {
        let span = |(track, &(p, q))| (p * place + q * lower, if prefix.is_on_top(track) { lower } else { place });
        let Some(hash) = rectangle(sample, prefix.worths.iter().enumerate().map(span), 1, meter)? else { break };
        hashes.push(hash);
    }
    Ok(hashes)
}

/// For each m, one hash of all the rectangles in which the longest number has m more digits.
fn rectangles_of_all_lengths(
    sample: &FilledBox,
    prefix: &Prefix,
    places: &[(i64, i64)],
    meter: &mut Meter,
) -> Result<Vec<u64>> {
    // The start is like no other prefix, so it is enough to know whether it accepts.
    let is_start = prefix.on_top == AT_THE_START;
    let mut hashes = Vec::new();
    for most in 0..if is_start { 1 } else { places.len() } {
        let lengths = (0..prefix.worths.len()).map(|track| 0..=if prefix.is_on_top(track) { 0 } else { most });
        let mut all = 0u64;
        for (salt, lengths) in (1..).zip(lengths.multi_cartesian_product().filter(|it| it.contains(&most))) {
            let spans = prefix.worths.iter().zip(lengths).map(|((p, _), len)| (p * places[len].0, places[len].0));
            let Some(hash) = rectangle(sample, spans, mixed(salt), meter)? else { return Ok(hashes) };
            all = all.wrapping_add(hash);
        }
        hashes.push(all);
    }
    Ok(hashes)
}

/// The hash of the cells within the `spans`, each a first number and a length, if the sample has them all.
fn rectangle(
    sample: &FilledBox,
    spans: impl Iterator<Item = (i64, i64)>,
    salt: u64,
    meter: &mut Meter,
) -> Result<Option<u64>> {
    let mut inside: SmallVec<[(u64, u64); 4]> = SmallVec::new();
    for ((first, len), axis) in spans.map(|(first, len)| (first as u64, len as u64)).zip(&sample.axes) {
        if !axis.is_narrow && first + len > axis.side {
            return Ok(None);
        }
        inside.push((first, len.min(axis.side.saturating_sub(first))));
    }
    let Some(((_, width), rows)) = inside.split_last() else { return Ok(None) };
    meter.spend(8 + rows.iter().map(|(_, len)| len).product::<u64>() * (1 + width / 64))?;
    Ok(Some(hash(sample, &inside, 0, salt)))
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
