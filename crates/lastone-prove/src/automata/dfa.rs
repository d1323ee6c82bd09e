//! Complete minimal automata that read one digit of several numbers at a time, the most significant first.
//!
//! Each accepts only valid digit strings, and padding never changes its answer.

use std::hash::Hash;

use dashu_int::UBig;
use foldhash::{HashMap, HashSet};
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{Numeration, Track};

use super::alphabet::{Alphabet, too_large};

const MOST_TRANSITIONS: usize = 1 << 24;

/// The states are numbered breadth first from the start, 0, so that equal languages give equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Dfa {
    pub alphabet: Alphabet,
    pub transitions: Vec<u32>,
    pub accepting: Vec<bool>,
    /// The state from which nothing is accepted.
    pub dead: Option<u32>,
}

impl Dfa {
    /// The valid strings that lead from `start` to a state that `accepts`. A `step` to `None` rejects for good.
    pub(super) fn explore<K: Copy + Eq + Hash>(
        alphabet: Alphabet,
        start: K,
        step: impl Fn(K, usize) -> Option<K>,
        accepts: impl Fn(K) -> bool,
        meter: &mut Meter,
    ) -> Result<Self> {
        let (numeration, grammar) = (alphabet.numeration, alphabet.grammar());
        let mut memory = meter.budget().lease();
        // Beside the caller's state stands that of the grammar. State 1 is dead.
        let mut states = vec![Some((start, grammar.start)), None];
        let mut numbers: HashMap<(K, u32), u32> = [((start, grammar.start), 0)].into_iter().collect();
        let (mut transitions, mut accepting) = (Vec::new(), Vec::new());
        while let Some(&state) = states.get(accepting.len()) {
            meter.spend(16 + alphabet.letters as u64)?;
            if transitions.len() > MOST_TRANSITIONS {
                return Err(too_large());
            }
            memory.grow(4 * size_of::<(K, u64)>() as u64)?;
            let len = transitions.len() + alphabet.letters;
            memory.reserve(&mut transitions, len)?;
            transitions.extend((0..alphabet.letters).map(|letter| {
                let Some((key, on_top)) = state else { return 1 };
                let Some(on_top) = grammar.next(on_top, letter) else { return 1 };
                let Some(next) = step(key, letter) else { return 1 };
                *numbers.entry((next, on_top)).or_insert_with(|| {
                    states.push(Some((next, on_top)));
                    states.len() as u32 - 1
                })
            }));
            let may_end = |on_top: u32| on_top == 0 || numeration.may_end_on_top();
            accepting.push(state.is_some_and(|(key, on_top)| may_end(on_top) && accepts(key)));
        }
        Self::minimal(alphabet, &transitions, &accepting, meter)
    }

    /// Moore's refinement, and then the numbering from the start.
    fn minimal(alphabet: Alphabet, transitions: &[u32], accepting: &[bool], meter: &mut Meter) -> Result<Self> {
        let (letters, mut memory) = (alphabet.letters, meter.budget().lease());
        memory.grow(4 * transitions.len() as u64 + 48 * accepting.len() as u64)?;
        let mut rows = memory.filled(0u32, transitions.len() + accepting.len())?;
        let (mut class, mut classes): (Vec<u32>, _) = (accepting.iter().map(|&accepts| accepts.into()).collect(), 0);
        loop {
            meter.spend(transitions.len() as u64 / 2 + 8 * accepting.len() as u64)?;
            for ((row, targets), &own) in rows.chunks_mut(letters + 1).zip(transitions.chunks(letters)).zip(&class) {
                row.iter_mut().zip(targets).for_each(|(cell, &target)| *cell = class[target as usize]);
                row[letters] = own;
            }
            let mut numbers = HashMap::with_capacity_and_hasher(2 * classes, Default::default());
            for (row, class) in rows.chunks(letters + 1).zip(&mut class) {
                let fresh = numbers.len() as u32;
                *class = *numbers.entry(row).or_insert(fresh);
            }
            if std::mem::replace(&mut classes, numbers.len()) == numbers.len() {
                break;
            }
        }
        let mut number = vec![u32::MAX; classes];
        number[class[0] as usize] = 0;
        let mut dfa = Self { alphabet, transitions: Vec::new(), accepting: Vec::new(), dead: None };
        let mut members = vec![0];
        while let Some(&member) = members.get(dfa.states()) {
            let state = dfa.states() as u32;
            dfa.transitions.extend(transitions[member * letters..][..letters].iter().map(|&target| {
                let number = &mut number[class[target as usize] as usize];
                if *number == u32::MAX {
                    *number = members.len() as u32;
                    members.push(target as usize);
                }
                *number
            }));
            dfa.accepting.push(accepting[member]);
            if !accepting[member] && dfa.row(state).iter().all(|&target| target == state) {
                dfa.dead = Some(state);
            }
        }
        Ok(dfa)
    }

    /// Every tuple of numbers, or none.
    pub(super) fn constant(alphabet: Alphabet, holds: bool, meter: &mut Meter) -> Result<Self> {
        Self::explore(alphabet, (), |(), _| Some(()), |()| holds, meter)
    }

    /// That `track` holds `number`.
    pub(super) fn exactly(track: Track, number: &UBig, numeration: Numeration, meter: &mut Meter) -> Result<Self> {
        let digits = numeration.digits(number, meter)?;
        let padded_at = if numeration.is_aligned_left() { digits.len() } else { 0 };
        let step = |read: usize, digit: usize| match digits.get(read) {
            _ if read == padded_at && digit == numeration.padding() => Some(read),
            next => (next == Some(&(digit as u8))).then_some(read + 1),
        };
        Self::explore(Alphabet::new(numeration, [track])?, 0, step, |read| read == digits.len(), meter)
    }

    pub(super) fn numeration(&self) -> Numeration {
        self.alphabet.numeration
    }

    pub(super) fn tracks(&self) -> &[Track] {
        &self.alphabet.tracks
    }

    pub(super) fn states(&self) -> usize {
        self.accepting.len()
    }

    #[inline]
    pub(super) fn row(&self, state: u32) -> &[u32] {
        &self.transitions[state as usize * self.alphabet.letters..][..self.alphabet.letters]
    }

    #[inline]
    pub(super) fn next(&self, state: u32, letter: usize) -> u32 {
        self.transitions[state as usize * self.alphabet.letters + letter]
    }

    /// The next state, unless it is dead.
    #[inline]
    pub(super) fn live_next(&self, state: u32, letter: usize) -> Option<u32> {
        Some(self.next(state, letter)).filter(|&next| Some(next) != self.dead)
    }

    #[inline]
    pub(super) fn accepts(&self, state: u32) -> bool {
        self.accepting[state as usize]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.dead == Some(0)
    }

    /// Whether padding never changes its answer, which only a guess can get wrong.
    pub(super) fn ignores_padding(&self) -> bool {
        let padded = |state: u32| self.next(state, self.alphabet.padding());
        match self.numeration().is_aligned_left() {
            true => (0..self.states() as u32).all(|state| self.accepts(padded(state)) == self.accepts(state)),
            false => padded(0) == 0,
        }
    }

    /// Whether it accepts `numbers`, one for each track.
    pub(super) fn contains(&self, numbers: &[UBig], meter: &mut Meter) -> Result<bool> {
        let letters = self.alphabet.spelled(numbers, meter)?;
        Ok(self.accepts(letters.iter().fold(0, |state, &letter| self.next(state, letter.into()))))
    }

    /// The tuples on the tracks of both whose two verdicts pass `keep`.
    pub(super) fn combine(&self, other: &Self, keep: fn(bool, bool) -> bool, meter: &mut Meter) -> Result<Self> {
        let alphabet = self.alphabet.with(&other.alphabet)?;
        let (mine, theirs) = (alphabet.seen_by(&self.alphabet), alphabet.seen_by(&other.alphabet));
        let hopeless_mine = self.dead.filter(|_| !keep(false, false) && !keep(false, true));
        let hopeless_theirs = other.dead.filter(|_| !keep(false, false) && !keep(true, false));
        let step = |(a, b): (u32, u32), letter: usize| {
            let (a, b) = (self.next(a, mine[letter]), other.next(b, theirs[letter]));
            (Some(a) != hopeless_mine && Some(b) != hopeless_theirs).then_some((a, b))
        };
        Self::explore(alphabet, (0, 0), step, |(a, b)| keep(self.accepts(a), other.accepts(b)), meter)
    }

    pub(super) fn and(&self, other: &Self, meter: &mut Meter) -> Result<Self> {
        self.combine(other, |a, b| a && b, meter)
    }

    pub(super) fn or(&self, other: &Self, meter: &mut Meter) -> Result<Self> {
        self.combine(other, |a, b| a || b, meter)
    }

    pub(super) fn without(&self, other: &Self, meter: &mut Meter) -> Result<Self> {
        self.combine(other, |a, b| a && !b, meter)
    }

    pub(super) fn complement(&self, meter: &mut Meter) -> Result<Self> {
        let step = |state, letter| Some(self.next(state, letter));
        Self::explore(self.alphabet.clone(), 0, step, |state| !self.accepts(state), meter)
    }

    /// Whether some tuple is accepted by both. It stops at the first.
    pub(super) fn meets(&self, other: &Self, meter: &mut Meter) -> Result<bool> {
        let alphabet = self.alphabet.with(&other.alphabet)?;
        let (mine, theirs) = (alphabet.seen_by(&self.alphabet), alphabet.seen_by(&other.alphabet));
        let (mut seen, mut open): (HashSet<_>, _) = ([(0, 0)].into_iter().collect(), vec![(0, 0)]);
        let mut memory = meter.budget().lease();
        while let Some((a, b)) = open.pop() {
            if self.accepts(a) && other.accepts(b) {
                return Ok(true);
            }
            meter.spend(8 + alphabet.letters as u64)?;
            memory.grow(32)?;
            let pairs = mine.iter().zip(&theirs).filter_map(|(&x, &y)| self.live_next(a, x).zip(other.live_next(b, y)));
            open.extend(pairs.filter(|&pair| seen.insert(pair)));
        }
        Ok(false)
    }

    /// The same relation on other tracks. Tracks that get one name must hold one number.
    pub(super) fn renamed(&self, name: impl Fn(Track) -> Track, meter: &mut Meter) -> Result<Self> {
        let alphabet = Alphabet::new(self.numeration(), self.tracks().iter().map(|&track| name(track)))?;
        let old = alphabet.sums(|track, digit| {
            let named = self.tracks().iter().filter(|&&old| name(old) == track);
            named.map(|&old| digit * self.alphabet.unit(old)).sum::<usize>()
        });
        Self::explore(
            alphabet,
            0,
            |state, letter| self.live_next(state, old[letter]),
            |state| self.accepts(state),
            meter,
        )
    }

    /// The same relation, which also reads the `tracks` that it says nothing about.
    pub(super) fn widened(&self, tracks: impl IntoIterator<Item = Track>, meter: &mut Meter) -> Result<Self> {
        let alphabet = Alphabet::new(self.numeration(), tracks.into_iter().chain(self.tracks().iter().copied()))?;
        if alphabet == self.alphabet {
            return Ok(self.clone());
        }
        let old = alphabet.seen_by(&self.alphabet);
        Self::explore(
            alphabet,
            0,
            |state, letter| self.live_next(state, old[letter]),
            |state| self.accepts(state),
            meter,
        )
    }

    /// The tuples that some numbers on the `hidden` tracks complete to an accepted one.
    pub(super) fn project(&self, hidden: impl Fn(Track) -> bool, meter: &mut Meter) -> Result<Self> {
        let alphabet = Alphabet::new(self.numeration(), self.tracks().iter().copied().filter(|&track| !hidden(track)))?;
        if alphabet == self.alphabet {
            return Ok(self.clone());
        }
        let (kept, mut memory) = (self.alphabet.seen_by(&alphabet), meter.budget().lease());
        meter.spend(self.transitions.len() as u64)?;
        memory.grow(8 * self.transitions.len() as u64)?;
        let edges_of = |state: u32| {
            let live = (0..kept.len()).filter_map(|letter| Some((kept[letter] as u32, self.live_next(state, letter)?)));
            live.collect::<Vec<_>>()
        };
        let edges: Vec<_> = (0..self.states() as u32).map(edges_of).collect();
        // A hidden number may be longer than all the others, at the end where those are padded.
        let padding = alphabet.padding();
        let is_padding = |letter: usize| kept[letter] == padding;
        let (mut start, ends_well) = match self.numeration().is_aligned_left() {
            true => (vec![0], self.leading_to_acceptance(is_padding)),
            false => (self.reachable(is_padding), self.accepting.clone()),
        };
        start.retain(|&state| Some(state) != self.dead);
        start.sort_unstable();
        let mut numbers: HashMap<Vec<u32>, u32> = [(start.clone(), 0)].into_iter().collect();
        let mut open = std::collections::VecDeque::from([start]);
        let (mut transitions, mut accepting, mut targets) =
            (Vec::new(), Vec::new(), vec![Vec::new(); alphabet.letters]);
        while let Some(subset) = open.pop_front() {
            let mut work = 0;
            for &(letter, target) in subset.iter().flat_map(|&state| &edges[state as usize]) {
                targets[letter as usize].push(target);
                work += 3;
            }
            meter.spend(work + 6 * alphabet.letters as u64)?;
            if transitions.len() > MOST_TRANSITIONS {
                return Err(too_large());
            }
            for subset in &mut targets {
                subset.sort_unstable();
                subset.dedup();
                let fresh = numbers.len() as u32;
                let known = numbers.get(subset).copied();
                if known.is_none() {
                    memory.grow(128 + 8 * subset.len() as u64)?;
                    numbers.insert(subset.clone(), fresh);
                    open.push_back(subset.clone());
                }
                memory.push(&mut transitions, known.unwrap_or(fresh))?;
                subset.clear();
            }
            accepting.push(subset.iter().any(|&state| ends_well[state as usize]));
        }
        Self::minimal(alphabet, &transitions, &accepting, meter)
    }

    /// For each state, whether letters which are `allowed` lead from it to one that accepts.
    fn leading_to_acceptance(&self, allowed: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.states()];
        for letter in (0..self.alphabet.letters).filter(|&letter| allowed(letter)) {
            (0..self.states()).for_each(|state| sources[self.next(state as u32, letter) as usize].push(state));
        }
        let mut leads = self.accepting.clone();
        let mut open: Vec<usize> = (0..self.states()).filter(|&state| leads[state]).collect();
        while let Some(state) = open.pop() {
            open.extend(sources[state].iter().filter(|&&source| !std::mem::replace(&mut leads[source], true)));
        }
        leads
    }

    /// The states that letters which are `allowed` lead to from the start.
    pub(super) fn reachable(&self, allowed: impl Fn(usize) -> bool) -> Vec<u32> {
        let letters: Vec<usize> = (0..self.alphabet.letters).filter(|&letter| allowed(letter)).collect();
        let (mut states, mut seen, mut done) = (vec![0], vec![false; self.states()], 0);
        seen[0] = true;
        while let Some(&state) = states.get(done) {
            let targets = letters.iter().map(|&letter| self.next(state, letter));
            states.extend(targets.filter(|&target| !std::mem::replace(&mut seen[target as usize], true)));
            done += 1;
        }
        states
    }
}
