//! Lists the tuples that an automaton accepts, and counts them, in time that grows with their digits alone.

use std::ops::RangeInclusive;

use dashu_int::UBig;
use foldhash::HashMap;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_lang::relation::{Digits, Track, pad};

use super::dfa::Dfa;

/// A track to list the values of, and from which end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Direction {
    Rising(Track),
    Falling(Track),
}

/// How many tuples there are, and the total of their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Headcount {
    pub count: UBig,
    pub sum: UBig,
}

struct MemberWalk<'a> {
    dfa: &'a Dfa,
    limit: usize,
    chosen: Vec<UBig>,
    found: Vec<Vec<UBig>>,
}

impl Dfa {
    /// The first `limit` values of the tracks in `order`, lexicographically, where track i holds `fixed[i]`.
    ///
    /// `order` names all other tracks, and they have finitely many values.
    pub(super) fn members(
        &self,
        fixed: &[UBig],
        order: &[Direction],
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Vec<Vec<UBig>>> {
        let mut words = self.numeration().aligned(fixed, meter)?;
        // The listed numbers may be longer than the fixed ones, but by no loop of the automaton.
        let on_fixed = self.alphabet.sums(|track, digit| if (track as usize) < fixed.len() { digit } else { 0 });
        let len = words.first().map_or(0, Digits::len) + self.reachable(|letter| on_fixed[letter] == 0).len();
        let mut memory = meter.budget().lease();
        memory.grow(128 * len as u64 * (order.len() as u64 + 1))?;
        let mut letters = vec![0; len];
        for (track, word) in (0..).zip(&mut words) {
            pad(word, len);
            letters = with_word(&letters, word, self.alphabet.unit(track));
        }
        let mut listing = MemberWalk { dfa: self, limit, chosen: Vec::new(), found: Vec::new() };
        listing.list(&letters, order, meter)?;
        Ok(listing.found)
    }

    /// The number of accepted tuples, if it is at most `most`.
    pub(super) fn few_members(&self, most: usize, meter: &mut Meter) -> Result<Option<usize>> {
        // A string with more digits than there are states goes round a loop, and then there is no end of them.
        let mut ways = vec![0usize; self.states()];
        ways[0] = 1;
        for _ in 0..=self.states() {
            meter.spend(self.transitions.len() as u64)?;
            let mut next = vec![0usize; self.states()];
            for (state, &count) in (0..).zip(&ways).filter(|(_, count)| **count > 0) {
                for target in (0..self.alphabet.letters).filter_map(|letter| self.live_next(state, letter)) {
                    next[target as usize] += count;
                }
            }
            if next == ways || self.is_empty() {
                let count = ways.iter().zip(&self.accepting).filter(|(_, accepts)| **accepts).map(|(count, _)| count);
                return Ok(Some(count.sum()).filter(|&count| count <= most));
            } else if next.iter().any(|&count| count > most) {
                break;
            }
            ways = next;
        }
        Ok(None)
    }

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
}

fn with_word(letters: &[usize], word: &[u8], unit: usize) -> Vec<usize> {
    letters.iter().zip(word).map(|(letter, &digit)| letter + unit * usize::from(digit)).collect()
}

impl Direction {
    fn track(self) -> Track {
        let (Self::Rising(track) | Self::Falling(track)) = self;
        track
    }
}

impl MemberWalk<'_> {
    /// `letters` hold the digits of the tracks that are settled.
    fn list(&mut self, letters: &[usize], order: &[Direction], meter: &mut Meter) -> Result<()> {
        let dfa = self.dfa;
        let Some((&direction, later)) = order.split_first() else {
            if self.found.len() < self.limit && dfa.accepts(letters.iter().fold(0, |state, &it| dfa.next(state, it))) {
                self.found.push(self.chosen.clone());
            }
            return Ok(());
        };
        let (radix, unit) = (dfa.numeration().radix(), dfa.alphabet.unit(direction.track()));
        let useful = self.useful_states(letters, &self.choices(order), meter)?;
        let choices = self.choices(later);
        // Depth first through the digits of this track: the states after each, and how many digits were tried there.
        let (mut path, mut word) = (vec![(useful[0].clone(), 0)], Vec::new());
        while self.found.len() < self.limit
            && let Some((states, tried)) = path.last_mut()
        {
            let place = word.len();
            if place == letters.len() || *tried == radix {
                if place == letters.len() && !states.is_empty() {
                    self.chosen.push(dfa.numeration().number(&word, meter)?);
                    self.list(&with_word(letters, &word, unit), later, meter)?;
                    self.chosen.pop();
                }
                path.pop();
                word.pop();
                continue;
            }
            let digit = if matches!(direction, Direction::Rising(_)) { *tried } else { radix - 1 - *tried };
            *tried += 1;
            let mut next = self.after(states, letters[place] + digit * unit, &choices, meter)?;
            next.retain(|state| useful[place + 1].binary_search(state).is_ok());
            if !next.is_empty() {
                path.push((next, 0));
                word.push(digit as u8);
            }
        }
        Ok(())
    }

    /// What the digits of these tracks can add to a letter.
    fn choices(&self, open: &[Direction]) -> Vec<usize> {
        let is_open = |track| open.iter().any(|direction| direction.track() == track);
        let elsewhere = self.dfa.alphabet.sums(|track, digit| if is_open(track) { 0 } else { digit });
        (0..elsewhere.len()).filter(|&letter| elsewhere[letter] == 0).collect()
    }

    fn after(&self, states: &[u32], letter: usize, choices: &[usize], meter: &mut Meter) -> Result<Vec<u32>> {
        meter.spend(16 + 2 * (states.len() * choices.len()) as u64)?;
        let targets = |&state| choices.iter().filter_map(move |choice| self.dfa.live_next(state, letter + choice));
        let mut next: Vec<u32> = states.iter().flat_map(targets).collect();
        next.sort_unstable();
        next.dedup();
        Ok(next)
    }

    /// Before each place and after the last, the states that lie on the way to acceptance.
    fn useful_states(&self, letters: &[usize], choices: &[usize], meter: &mut Meter) -> Result<Vec<Vec<u32>>> {
        let mut layers = vec![vec![0]];
        for (place, &letter) in letters.iter().enumerate() {
            layers.push(self.after(&layers[place], letter, choices, meter)?);
        }
        layers[letters.len()].retain(|&state| self.dfa.accepts(state));
        for (place, &letter) in letters.iter().enumerate().rev() {
            let (earlier, later) = layers.split_at_mut(place + 1);
            let goes_on = |state, choice| later[0].binary_search(&self.dfa.next(state, letter + choice)).is_ok();
            earlier[place].retain(|&state| choices.iter().any(|choice| goes_on(state, choice)));
        }
        Ok(layers)
    }
}
