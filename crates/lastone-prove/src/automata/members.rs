//! Lists the tuples that an automaton accepts, in time that grows with their digits alone.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{Digits, Track};

use super::dfa::Dfa;

/// A track to list the values of, and from which end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Direction {
    Rising(Track),
    Falling(Track),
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
        let longer_by = match self.numeration().is_aligned_left() {
            true => self.states(),
            false => self.reachable(|letter| on_fixed[letter] == 0).len(),
        };
        let len = words.first().map_or(0, Digits::len) + longer_by;
        let mut memory = meter.budget().lease();
        memory.grow(128 * len as u64 * (order.len() as u64 + 1))?;
        let mut letters = vec![0; len];
        for (track, word) in (0..).zip(&mut words) {
            self.numeration().pad(word, len);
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
}

fn with_word(letters: &[usize], word: &[u8], unit: usize) -> Vec<usize> {
    letters.iter().zip(word).map(|(letter, &digit)| letter + unit * usize::from(digit)).collect()
}

impl Direction {
    pub(super) fn track(self) -> Track {
        let (Self::Rising(track) | Self::Falling(track)) = self;
        track
    }

    /// The number below `end` that it comes to after `index` others.
    fn nth(self, index: usize, end: usize) -> usize {
        if matches!(self, Self::Rising(_)) { index } else { end - 1 - index }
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
        let all = self.choices(order);
        let useful = self.useful_states(letters, |_| &all, meter)?;
        if !dfa.numeration().is_aligned_left() {
            return self.list_digits(letters, direction, later, &useful, letters.len(), meter);
        }
        // The digits give the order only among numbers of one length.
        let is_blank = |&choice: &usize| dfa.numeration().is_blank(dfa.alphabet.digit(choice, direction.track()));
        let (blanks, digits): (Vec<usize>, Vec<usize>) = all.iter().copied().partition(is_blank);
        for index in 0..letters.len() {
            let len = direction.nth(index, letters.len());
            let ending = match len.checked_sub(1) {
                Some(last) => self.after(&useful[last], letters[last], &digits, meter)?,
                None => useful[0].clone(),
            };
            let ended = self.after(&ending, letters[len], &blanks, meter)?;
            if self.found.len() < self.limit && ended.iter().any(|state| useful[len + 1].binary_search(state).is_ok()) {
                let useful = self.useful_states(letters, |place| if place < len { &digits } else { &blanks }, meter)?;
                self.list_digits(letters, direction, later, &useful, len, meter)?;
            }
        }
        Ok(())
    }

    /// Lists the numbers on one track that have `len` digits and then blanks, and with each those on the `later` ones.
    fn list_digits(
        &mut self,
        letters: &[usize],
        direction: Direction,
        later: &[Direction],
        useful: &[Vec<u32>],
        len: usize,
        meter: &mut Meter,
    ) -> Result<()> {
        let numeration = self.dfa.numeration();
        let (radix, unit) = (numeration.radix(), self.dfa.alphabet.unit(direction.track()));
        let choices = self.choices(later);
        // Depth first through the digits of this track: the states after each, and how many digits were tried there.
        let (mut path, mut word) = (vec![(useful[0].clone(), 0)], Vec::new());
        while self.found.len() < self.limit
            && let Some((states, tried)) = path.last_mut()
        {
            let place = word.len();
            if place == letters.len() || *tried == radix {
                if place == letters.len() && !states.is_empty() {
                    self.chosen.push(numeration.number(&word, meter)?);
                    self.list(&with_word(letters, &word, unit), later, meter)?;
                    self.chosen.pop();
                }
                path.pop();
                word.pop();
                continue;
            }
            let digit = direction.nth(*tried, radix);
            *tried += 1;
            if numeration.is_blank(digit) == (place < len) {
                continue;
            }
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
    fn useful_states<'a>(
        &self,
        letters: &[usize],
        choices: impl Fn(usize) -> &'a [usize],
        meter: &mut Meter,
    ) -> Result<Vec<Vec<u32>>> {
        let mut layers = vec![vec![0]];
        for (place, &letter) in letters.iter().enumerate() {
            layers.push(self.after(&layers[place], letter, choices(place), meter)?);
        }
        layers[letters.len()].retain(|&state| self.dfa.accepts(state));
        for (place, &letter) in letters.iter().enumerate().rev() {
            let (earlier, later) = layers.split_at_mut(place + 1);
            let goes_on = |state, choice| later[0].binary_search(&self.dfa.next(state, letter + choice)).is_ok();
            earlier[place].retain(|&state| choices(place).iter().any(|choice| goes_on(state, choice)));
        }
        Ok(layers)
    }
}
