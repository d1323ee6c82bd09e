//! The losing states within a box, which guesses are made from.
//!
//! They are exact where no move leaves the box. Only then may a proof rest on them, as `folding` does.

use lastone_base::budget::{Lease, Meter};
use lastone_base::error::{Error, Result};
use lastone_lang::relation::{Affine, Logic, Numeration};

use super::dfa::Dfa;
use super::ending::{EndingOrder, Rank};
use super::proof::Compiled;
use super::spread::{Predecessors, Spread, each_cell_from_the_left};

pub(super) const LONGEST_SIDE: u64 = 1 << 20;

/// One bit for each state. The index of a cell holds its numbers side by side, the first in the highest bits.
pub(super) struct FilledBox {
    pub axes: Vec<BoxAxis>,
    losing: Vec<u64>,
    /// How many cells lose within the trusted sides.
    pub count: u64,
    _memory: Lease,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BoxAxis {
    /// The cells below this are trusted.
    pub side: u64,
    /// Whether nothing loses beyond the side.
    pub is_narrow: bool,
    /// The bits of its field in a cell, and where they start. If moves can raise it, the field is wider than the side.
    pub bits: u32,
    pub shift: u32,
}

/// The letters of one cell after another, of which few change each time.
struct CellLetters<'a> {
    axes: &'a [BoxAxis],
    places: &'a [u64],
    radix: usize,
    letters: Vec<usize>,
    /// How many of the letters count as high.
    high: usize,
    /// For each axis, the numbers that have the same high digits as the last cell.
    block: Vec<std::ops::Range<u64>>,
    /// For each number that the low places can hold, its digits there.
    endings: Vec<Vec<u8>>,
    numeration: Numeration,
}

impl<'a> CellLetters<'a> {
    fn new(game: &Compiled, axes: &'a [BoxAxis], places: &'a [u64]) -> Self {
        let (numeration, low) = (game.numeration(), 1024usize.ilog(game.may_lose.alphabet.letters.max(2)) as usize);
        let high = places.len() - low.min(places.len() / 2);
        let endings = (0..places[high - 1]).map(|number| digits(number, &places[high..]).map(|it| it as u8).collect());
        let (letters, block) = (vec![0; places.len()], vec![0..0; axes.len()]);
        Self { axes, places, radix: numeration.radix(), letters, high, block, endings: endings.collect(), numeration }
    }

    /// Returns whether the high letters have changed.
    #[inline]
    fn spell(&mut self, cell: u64) -> bool {
        let (high, low) = self.letters.split_at_mut(self.high);
        let is_new = !self.axes.iter().zip(&self.block).all(|(axis, block)| block.contains(&axis.of(cell)));
        if is_new {
            high.fill(0);
            for (axis, block) in self.axes.iter().zip(&mut self.block).rev() {
                let (mut first, mut last_digit) = (0, 0);
                for ((letter, digit), place) in high.iter_mut().zip(digits(axis.of(cell), self.places)).zip(self.places)
                {
                    (*letter, first, last_digit) = (*letter * self.radix + digit, first + place * digit as u64, digit);
                }
                let room = self.places.get(self.high - usize::from(!self.numeration.is_top(last_digit)));
                *block = first..first + room.unwrap_or(&1);
            }
        }
        low.fill(0);
        for (axis, block) in self.axes.iter().zip(&self.block).rev() {
            let ending = &self.endings[(axis.of(cell) - block.start) as usize];
            low.iter_mut().zip(ending).for_each(|(letter, &digit)| *letter = *letter * self.radix + usize::from(digit));
        }
        is_new
    }
}

fn digits(number: u64, places: &[u64]) -> impl Iterator<Item = usize> {
    places.iter().scan(number as u32, |rest, &place| {
        let digit = *rest / place as u32;
        *rest %= place as u32;
        Some(digit as usize)
    })
}

impl BoxAxis {
    pub(super) fn field(&self) -> u64 {
        ((1 << self.bits) - 1) << self.shift
    }

    pub(super) fn of(&self, cell: u64) -> u64 {
        cell >> self.shift & ((1 << self.bits) - 1)
    }
}

/// For each number of the state, whether a move can raise it.
pub(super) fn rising(game: &Compiled, meter: &mut Meter) -> Result<Vec<bool>> {
    let rises = |track| game.some_move(|it| Logic::less(Affine::track(track), Affine::track(it.after(track))), meter);
    game.relation.tracks().map(rises).collect()
}

/// The axes of a box of `side`, but for the numbers that stay `below` a bound.
pub(super) fn axes(side: u64, below: &[Option<u64>], rising: &[bool]) -> Vec<BoxAxis> {
    let mut axes: Vec<BoxAxis> = Vec::new();
    for (below, &rises) in below.iter().zip(rising).rev() {
        let (side, is_narrow) = (below.unwrap_or(side), below.is_some());
        let shift = axes.first().map_or(0, |lower| lower.shift + lower.bits);
        axes.insert(0, BoxAxis { side, is_narrow, bits: side.ilog2() + u32::from(rises && !is_narrow), shift });
    }
    axes
}

/// The same `axes` with other `sides`, which are powers of 2.
pub(super) fn resized(axes: &[BoxAxis], sides: &[u64]) -> Vec<BoxAxis> {
    let (mut axes, mut shift) = (axes.to_vec(), 0);
    for (axis, &side) in axes.iter_mut().zip(sides).rev() {
        *axis = BoxAxis { side, bits: axis.bits + side.ilog2() - axis.side.ilog2(), shift, ..*axis };
        shift += axis.bits;
    }
    axes
}

pub(super) fn cell_bits(axes: &[BoxAxis]) -> u32 {
    axes.iter().map(|axis| axis.bits).sum()
}

fn untrusted_bits(axes: &[BoxAxis]) -> u64 {
    axes.iter().map(|axis| ((1 << axis.bits) - axis.side) << axis.shift).sum()
}

impl FilledBox {
    /// In the order of the `ranking`, a state that is not yet marked loses, and marks those that can move to it.
    pub(super) fn new(game: &Compiled, ranking: &EndingOrder, axes: Vec<BoxAxis>, meter: &mut Meter) -> Result<Self> {
        let (mut memory, mut passing) = (meter.budget().lease(), meter.budget().lease());
        let cells = 1u64 << cell_bits(&axes);
        let words = cells.div_ceil(64) as usize;
        let (mut losing, mut marked) = (memory.filled(0u64, words)?, passing.filled(0u64, words)?);
        let widest = axes.iter().map(|axis| 1 << axis.bits).max().unwrap_or(1);
        let places = places_below(&game.may_lose, widest);
        let barred = game.may_lose.complement(meter)?;
        Spread::new(&barred, &axes, &places, |_| true, 0).each_cell(meter, |cell| {
            set(&mut marked, cell);
            true
        })?;
        let moves = game.moves.iter().zip(&game.relation.moves).filter(|(dfa, _)| !dfa.is_empty());
        let mut moves: Vec<_> =
            moves.map(|(dfa, it)| Predecessors::new(dfa, &it.changed, &axes, &places, meter)).collect();
        let (mut spelling, untrusted, mut count) = (CellLetters::new(game, &axes, &places), untrusted_bits(&axes), 0);
        let mut lose = |cell: u64, marked: &mut [u64], meter: &mut Meter| {
            set(&mut losing, cell);
            count += u64::from(cell & untrusted == 0);
            let is_new_block = spelling.spell(cell);
            let (high, low) = spelling.letters.split_at(spelling.high);
            meter.spend(4)?;
            for predecessors in &mut moves {
                if is_new_block {
                    predecessors.enter(high, low.len(), meter)?;
                }
                predecessors.each(cell, low, meter, |cell| set(marked, cell))?;
            }
            Ok::<_, Error>(())
        };
        if ranking.is_plain() {
            let mut cell = 0;
            while cell < cells {
                let open = !marked[(cell / 64) as usize] >> (cell % 64);
                cell += u64::from(open.trailing_zeros()).min(64 - cell % 64);
                if open != 0 && cell < cells {
                    lose(cell, &mut marked, meter)?;
                    cell += 1;
                }
            }
            meter.spend(words as u64)?;
        } else {
            for cell in in_order(ranking, &axes, &mut passing, meter)?.into_iter().map(u64::from) {
                if !get(&marked, cell) {
                    lose(cell, &mut marked, meter)?;
                }
            }
        }
        Ok(Self { axes, losing, count, _memory: memory })
    }

    /// Up to 64 cells from `first` on, the first in the lowest bit.
    #[inline]
    pub(super) fn cells(&self, first: u64, len: u64) -> u64 {
        let word = |index: u64| u128::from(self.losing.get(index as usize).copied().unwrap_or(0));
        ((word(first / 64) | word(first / 64 + 1) << 64) >> (first % 64)) as u64 & u64::MAX >> (64 - len)
    }

    #[inline]
    pub(super) fn loses(&self, cell: u64) -> bool {
        get(&self.losing, cell)
    }

    /// Visits the losing cells, in rising order.
    pub(super) fn each_loser(&self, meter: &mut Meter, mut visit: impl FnMut(u64)) -> Result<()> {
        for (first, &word) in (0..).step_by(64).zip(&self.losing) {
            meter.spend(1 + u64::from(word.count_ones()))?;
            let mut rest = word;
            while rest != 0 {
                visit(first + u64::from(rest.trailing_zeros()));
                rest &= rest - 1;
            }
        }
        Ok(())
    }

    /// Whether `guess` accepts just the losing cells.
    pub(super) fn agrees_with(&self, guess: &Dfa, meter: &mut Meter) -> Result<bool> {
        let mut count = 0;
        let loses = |cell| {
            count += 1;
            get(&self.losing, cell)
        };
        let all_lose = if guess.numeration().is_aligned_left() {
            each_cell_from_the_left(guess, &self.axes, meter, loses)?
        } else {
            let places = places_below(guess, self.axes.iter().map(|axis| axis.side).max().unwrap_or(1));
            Spread::new(guess, &self.axes, &places, |_| true, untrusted_bits(&self.axes)).each_cell(meter, loses)?
        };
        Ok(all_lose && count == self.count)
    }
}

#[inline]
fn get(bits: &[u64], cell: u64) -> bool {
    bits[(cell / 64) as usize] >> (cell % 64) & 1 == 1
}

#[inline]
fn set(bits: &mut [u64], cell: u64) {
    bits[(cell / 64) as usize] |= 1 << (cell % 64);
}

/// The largest first.
fn places_below(dfa: &Dfa, side: u64) -> Vec<u64> {
    let places = dfa.numeration().small_places().into_iter().map(|(place, _)| place as u64);
    places.filter(|&place| place < side).rev().collect()
}

/// The cells by rising rank, as far as a trusted one may need them.
fn in_order(ranking: &EndingOrder, axes: &[BoxAxis], memory: &mut Lease, meter: &mut Meter) -> Result<Vec<u32>> {
    let sum = |weights: &[i64], cell: u32| {
        let term =
            |(&weight, axis): (&i64, &BoxAxis)| weight * axis.of(cell.into()) as i64 + (-weight.min(0) << axis.bits);
        weights.iter().zip(axes).map(term).sum::<i64>() as usize
    };
    let value =
        |rank: &Rank, cell: u32| sum(&rank.weights, cell) + rank.added(|track| axes[track].of(cell.into()) as i64);
    let corner = |weights: &[i64], side: fn(&BoxAxis) -> u64| {
        weights
            .iter()
            .zip(axes)
            .filter(|(weight, _)| **weight > 0)
            .map(|(_, it)| (side(it) - 1) << it.shift)
            .sum::<u64>()
    };
    let (first, cells) = (&ranking.0[0], 1u32 << cell_bits(axes));
    meter.spend(2 * u64::from(cells))?;
    memory.grow(8 * u64::from(cells))?;
    let top = |rank: &Rank, side| sum(&rank.weights, corner(&rank.weights, side) as u32) + rank.most_added();
    let highest = top(first, |axis| axis.side);
    let mut order: Vec<u32> = (0..cells).filter(|&cell| value(first, cell) <= highest).collect();
    for rank in ranking.0.iter().rev() {
        meter.spend(4 * order.len() as u64)?;
        let mut starts = memory.filled(0u32, top(rank, |axis| 1 << axis.bits) + 2)?;
        order.iter().for_each(|&cell| starts[value(rank, cell) + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut sorted = vec![0; order.len()];
        for cell in order {
            let start = &mut starts[value(rank, cell)];
            sorted[*start as usize] = cell;
            *start += 1;
        }
        order = sorted;
    }
    Ok(order)
}
