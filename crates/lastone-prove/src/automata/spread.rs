//! Lists the cells of a box that an automaton accepts.

use lastone_base::budget::{Lease, Meter};
use lastone_base::error::Result;
use lastone_lang::relation::{AFTER, Track};

use super::dfa::Dfa;
use super::sample::BoxAxis;

const NO_CELL: u64 = 1 << 48;
const UNLISTED: (u32, u32) = (1, 0);

/// An automaton laid out to run through its open tracks, while the letters of the others are known.
pub(super) struct Spread<'a> {
    dfa: &'a Dfa,
    known_letters: usize,
    /// For each state and known letter, its range of `edges`.
    starts: Vec<u32>,
    /// The letter, and the next state.
    edges: Vec<(u32, u32)>,
    /// For each place from the lowest and each letter, what the open tracks add to a cell: `NO_CELL` or more outside.
    offsets: Vec<Vec<u64>>,
    /// The carries that leave a field.
    carries: u64,
    forbidden: u64,
}

/// The cells from which one kind of move leads to a given cell. Neighbours share the work on their high digits, and all
/// cells that on their low ones.
pub(super) struct Predecessors<'a> {
    spread: Spread<'a>,
    /// The bits of a cell that the move keeps.
    kept: u64,
    /// The states after the high digits, and what those add to a cell.
    heads: Vec<(u32, u64)>,
    /// By state and low digits, a range of `tails`: what those can add.
    ranges: Vec<(u32, u32)>,
    tails: Vec<u64>,
    memory: Lease,
}

impl<'a> Spread<'a> {
    /// A known letter is one of the state after a move. The `places` fall, and no cell has a `forbidden` bit.
    pub(super) fn new(
        dfa: &'a Dfa,
        axes: &[BoxAxis],
        places: &[u64],
        open: impl Fn(Track) -> bool,
        forbidden: u64,
    ) -> Self {
        let radix = dfa.numeration().radix();
        let known = dfa.alphabet.sums(|track, digit| match track.checked_sub(AFTER) {
            None if open(track) => 0,
            after => digit * radix.pow(after.unwrap_or(track)),
        });
        let known_letters = known.iter().max().map_or(1, |last| last + 1);
        let mut by_known: Vec<usize> = (0..known.len()).collect();
        by_known.sort_by_key(|&letter| known[letter]);
        let (mut starts, mut edges) = (vec![0], Vec::new());
        for state in 0..dfa.states() as u32 {
            for letters in by_known.chunk_by(|&a, &b| known[a] == known[b]) {
                edges.extend(letters.iter().filter_map(|&letter| Some((letter as u32, dfa.live_next(state, letter)?))));
                starts.push(edges.len() as u32);
            }
        }
        let offsets_at = |place: u64| {
            dfa.alphabet.sums(|track, digit| match axes.get(track as usize).filter(|_| open(track)) {
                Some(axis) if (place * digit as u64) >> axis.bits > 0 => NO_CELL,
                Some(axis) => (place * digit as u64) << axis.shift,
                None => 0,
            })
        };
        let offsets = places.iter().rev().copied().map(offsets_at).collect();
        let carries = axes.iter().fold(0, |carries, axis| carries | 1 << (axis.shift + axis.bits));
        Self { dfa, known_letters, starts, edges, offsets, carries, forbidden: forbidden | !(NO_CELL - 1) }
    }

    #[inline]
    fn added(&self, cell: u64, offset: u64) -> Option<u64> {
        let sum = cell + offset;
        ((sum ^ cell ^ offset) & self.carries | sum & self.forbidden == 0).then_some(sum)
    }

    /// Visits the accepted cells of an automaton whose tracks are all open, and returns whether `visit` let it finish.
    pub(super) fn each_cell(&self, meter: &mut Meter, mut visit: impl FnMut(u64) -> bool) -> Result<bool> {
        let visit = &mut |state, cell| !self.dfa.accepts(state) || visit(cell);
        self.walk((0, 0), &vec![0; self.offsets.len()], 0, meter, visit)
    }

    /// Reads the `known` letters, which have so many places `below` them, until `visit` returns false.
    fn walk(
        &self,
        (state, cell): (u32, u64),
        known: &[usize],
        below: usize,
        meter: &mut Meter,
        visit: &mut impl FnMut(u32, u64) -> bool,
    ) -> Result<bool> {
        let Some((letter, later)) = known.split_first() else { return Ok(visit(state, cell)) };
        let row = state as usize * self.known_letters + letter;
        let edges = &self.edges[self.starts[row] as usize..self.starts[row + 1] as usize];
        meter.spend(2 + edges.len() as u64)?;
        let offsets = &self.offsets[later.len() + below];
        for &(letter, next) in edges {
            let Some(sum) = self.added(cell, offsets[letter as usize]) else { continue };
            if !if later.is_empty() { visit(next, sum) } else { self.walk((next, sum), later, below, meter, visit)? } {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<'a> Predecessors<'a> {
    pub(super) fn new(dfa: &'a Dfa, changed: &[Track], axes: &[BoxAxis], places: &[u64], meter: &Meter) -> Self {
        Self {
            spread: Spread::new(dfa, axes, places, |track| changed.contains(&track), 0),
            kept: !changed.iter().map(|&track| axes[track as usize].field()).sum::<u64>(),
            heads: Vec::new(),
            ranges: Vec::new(),
            tails: Vec::new(),
            memory: meter.budget().lease(),
        }
    }

    /// Moves on to the cells with these `high` letters, before so many `low` ones.
    pub(super) fn enter(&mut self, high: &[usize], low: usize, meter: &mut Meter) -> Result<()> {
        if self.ranges.is_empty() {
            let len = self.spread.dfa.states() * self.spread.known_letters.pow(low as u32);
            self.ranges = self.memory.filled(UNLISTED, len)?;
        }
        self.heads.clear();
        let mut room = Ok(());
        self.spread.walk((0, 0), high, low, meter, &mut |state, offset| {
            room = self.memory.push(&mut self.heads, (state, offset));
            room.is_ok()
        })?;
        room
    }

    /// Visits those of `cell`, which has the high letters that were entered and these `low` ones.
    #[inline]
    pub(super) fn each(
        &mut self,
        cell: u64,
        low: &[usize],
        meter: &mut Meter,
        mut visit: impl FnMut(u64),
    ) -> Result<()> {
        let Self { spread, kept, heads, ranges, tails, memory } = self;
        let (ending, mut work) = (low.iter().fold(0, |word, letter| word * spread.known_letters + letter), 2);
        for &(state, head) in &*heads {
            let range = &mut ranges[ending * spread.dfa.states() + state as usize];
            if *range == UNLISTED {
                let (first, mut found) = (tails.len(), Vec::new());
                spread.walk((state, 0), low, 0, meter, &mut |state, tail| {
                    found.extend(spread.dfa.accepts(state).then_some(tail));
                    true
                })?;
                memory.reserve(tails, first + found.len())?;
                tails.extend(found);
                *range = (first as u32, tails.len() as u32);
            }
            let tails = &tails[range.0 as usize..range.1 as usize];
            tails.iter().filter_map(|&tail| spread.added(cell & *kept | head, tail)).for_each(&mut visit);
            work += 1 + tails.len() as u64 / 2;
        }
        meter.spend(work)
    }
}

/// Visits the trusted cells that `dfa` accepts, which is aligned at the left, until `visit` returns false.
pub(super) fn each_cell_from_the_left(
    dfa: &Dfa,
    axes: &[BoxAxis],
    meter: &mut Meter,
    mut visit: impl FnMut(u64) -> bool,
) -> Result<bool> {
    let (alphabet, blank) = (&dfa.alphabet, dfa.numeration().padding());
    let digits_of = |letter| alphabet.tracks.iter().map(|&track| alphabet.digit(letter, track)).collect();
    // The last letter is all blanks, and leads to no other cell.
    let letters: Vec<Vec<usize>> = (0..alphabet.letters - 1).map(digits_of).collect();
    let appended = |cell: u64, digits: &[usize]| {
        axes.iter().zip(digits).try_fold(0, |longer, (axis, &digit)| {
            let number = if digit == blank { axis.of(cell) } else { axis.of(cell) * blank as u64 + digit as u64 };
            (number < axis.side).then_some(longer | number << axis.shift)
        })
    };
    let mut open = vec![(0, 0)];
    while let Some((state, cell)) = open.pop() {
        meter.spend(letters.len() as u64)?;
        if dfa.accepts(state) && !visit(cell) {
            return Ok(false);
        }
        let longer =
            |(letter, digits): (usize, &Vec<usize>)| Some((dfa.live_next(state, letter)?, appended(cell, digits)?));
        open.extend(letters.iter().enumerate().filter_map(longer));
    }
    Ok(true)
}
