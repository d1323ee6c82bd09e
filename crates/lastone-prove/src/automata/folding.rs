//! Proves that the outcomes repeat in each large number, where moves take only a bounded amount from it.
//!
//! A state's outcome follows from those at most that far below. Once the box has repeated over so many slices, and the
//! rules repeat too, it goes on so for ever. The small numbers, such as a count of passes, are just cases of a slice.

use dashu_base::Gcd;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_lang::relation::{AFTER, Affine, Alteration, Logic, Numeration, Provenance, Relation, Track};

use super::alphabet::Alphabet;
use super::compile::Compile;
use super::dfa::Dfa;
use super::ending::EndingOrder;
use super::learn::mixed;
use super::proof::Compiled;
use super::sample::{BoxAxis, FilledBox, LONGEST_SIDE, cell_bits, resized};
use super::solution::Fold;
use crate::pattern::{Cycle, shortest_cycle};

const LONGEST_REACH: u64 = 1 << 10;
const SHORTEST_SIDE: u64 = 16;
/// The conditions of most rules have settled by here.
const USUAL_THRESHOLD: u64 = 64;
const LARGEST_MODULUS: u64 = 1 << 12;
/// The most cells of one period from which an automaton for all sizes is made.
const MOST_UNFOLDED: u64 = 1 << 16;

/// For each number that is not `below` a bound, the most that a move takes from it.
pub(super) struct Reaches(Vec<(Track, u64)>);

/// How far a number is read.
#[derive(Clone, Copy)]
enum Reading {
    /// It is rejected from here on.
    Below(u64),
    Around(Cycle),
}

/// What the digits so far come to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Prefix {
    Cell(u64),
    /// One more digit would pass a bound, so only the outcome is kept.
    Whole {
        loses: bool,
    },
}

impl Reaches {
    /// `None` unless each such number is a heap that never rises, and falls by a bounded amount.
    pub(super) fn of(
        game: &Compiled,
        below: &[Option<u64>],
        rising: &[bool],
        meter: &mut Meter,
    ) -> Result<Option<Self>> {
        let relation = game.relation;
        let is_played = |origin: &Provenance| matches!(origin, Provenance::Heap | Provenance::Memory);
        if !relation.dimensions.iter().all(|it| is_played(&it.origin)) || game.numeration() != Numeration::BINARY {
            return Ok(None);
        }
        let mut reaches = Vec::new();
        for track in relation.tracks().filter(|&track| below[track as usize].is_none()) {
            let mut takes_more = |reach: u64| {
                game.some_move(
                    |it| Logic::less(Affine::track(it.after(track)) + reach as i64, Affine::track(track)),
                    meter,
                )
            };
            if rising[track as usize] || takes_more(LONGEST_REACH)? {
                return Ok(None);
            }
            let mut reach = LONGEST_REACH;
            for bit in (0..LONGEST_REACH.ilog2()).rev() {
                if !takes_more(reach - (1 << bit))? {
                    reach -= 1 << bit;
                }
            }
            reaches.push((track, reach));
        }
        Ok((!reaches.is_empty()).then_some(Self(reaches)))
    }

    /// A box that repeats in each of the numbers, and the proved folds.
    ///
    /// Where the `sample` repeats in only some, their sides are cut back and the others grow, to `most_bits` in all.
    pub(super) fn table(
        &self,
        game: &Compiled,
        ranking: &EndingOrder,
        mut sample: FilledBox,
        most_bits: u32,
        meter: &mut Meter,
    ) -> Result<Option<(FilledBox, Vec<Fold>)>> {
        // Sides are cut back only once, so that the box must outgrow the bound.
        let mut may_shrink = true;
        loop {
            let folds = self.folds(game.relation, &sample, meter)?;
            if folds.len() == self.0.len() {
                return Ok(Some((sample, folds)));
            }
            let mut sides: Vec<u64> = sample.axes.iter().map(|axis| axis.side).collect();
            for track in self.0.iter().map(|&(track, _)| track as usize) {
                match folds.iter().find(|fold| fold.heap == track) {
                    Some(fold) if may_shrink => sides[track] = fold.end().next_power_of_two().max(SHORTEST_SIDE),
                    Some(_) => {}
                    None => sides[track] *= 2,
                }
            }
            let axes = resized(&sample.axes, &sides);
            if folds.is_empty() || cell_bits(&axes) > most_bits || sides.iter().any(|&side| side > LONGEST_SIDE) {
                return Ok(None);
            }
            drop(sample);
            (sample, may_shrink) = (FilledBox::new(game, ranking, axes, meter)?, false);
        }
    }

    /// A proved fold for each of the numbers in which the `sample` is long enough to show one.
    fn folds(&self, relation: &Relation, sample: &FilledBox, meter: &mut Meter) -> Result<Vec<Fold>> {
        let mut folds = Vec::new();
        for &(track, reach) in &self.0 {
            let axis = &sample.axes[track as usize];
            if let Some(cycle) = cycle_along(axis, reach, sample, meter)? {
                folds.extend(settled_fold(relation, track, cycle, reach, axis.side, meter)?);
            }
        }
        Ok(folds)
    }
}

/// The cycle that the slices of the box have along `axis` to its end, over at least `reach` of them.
fn cycle_along(axis: &BoxAxis, reach: u64, sample: &FilledBox, meter: &mut Meter) -> Result<Option<Cycle>> {
    let mut memory = meter.budget().lease();
    let mut hashes = memory.filled(0u32, axis.side as usize)?;
    sample.each_loser(meter, |cell| {
        let hash = &mut hashes[axis.of(cell) as usize];
        *hash = hash.wrapping_add(mixed(cell & !axis.field()) as u32);
    })?;
    let is_enough = |cycle: Cycle| cycle.end() + reach <= axis.side;
    let found = shortest_cycle(axis.side, |slice| hashes[slice as usize], reach, is_enough, meter)?;
    let Some(cycle) = found else { return Ok(None) };
    // Equal hashes are only a hint.
    let (step, mut holds) = (cycle.length << axis.shift, true);
    sample.each_loser(meter, |cell| {
        let slice = axis.of(cell);
        holds &= slice < cycle.start || slice + cycle.length >= axis.side || sample.loses(cell + step);
        holds &= slice < cycle.end() || sample.loses(cell - step);
    })?;
    Ok(holds.then_some(cycle))
}

/// A fold by `cycle`, or by a multiple of it, with which the rules repeat too and which ends within the `side`.
fn settled_fold(
    relation: &Relation,
    track: Track,
    cycle: Cycle,
    reach: u64,
    side: u64,
    meter: &mut Meter,
) -> Result<Option<Fold>> {
    let modulus = common_modulus(relation);
    let earliest = cycle.start + reach;
    for period in [cycle.length, cycle.length / cycle.length.gcd(modulus) * modulus] {
        let Some(latest) = side.checked_sub(period).filter(|&latest| latest >= earliest) else { continue };
        for settled in [earliest, USUAL_THRESHOLD.clamp(earliest, latest), latest] {
            if rules_repeat(relation, track, settled, period, meter)? {
                let [preperiod, settled, period] = [cycle.start, settled, period].map(big);
                return Ok(Some(Fold { heap: track as usize, preperiod, settled, period }));
            }
        }
    }
    Ok(None)
}

/// A multiple of the moduli of the rules, as far as it stays small.
fn common_modulus(relation: &Relation) -> u64 {
    let mut common = 1u64;
    for statement in relation.statements().chain([&relation.start]) {
        statement.visit(&mut |part| {
            if let Logic::Multiple(_, modulus) = part
                && let Ok(modulus @ ..=LARGEST_MODULUS) = u64::try_from(modulus)
                && common / common.gcd(modulus) * modulus <= LARGEST_MODULUS
            {
                common = common / common.gcd(modulus) * modulus;
            }
        });
    }
    common
}

/// Whether adding `period` to the number on `track`, from `settled` on, changes no move, ending or start value.
fn rules_repeat(relation: &Relation, track: Track, settled: u64, period: u64, meter: &mut Meter) -> Result<bool> {
    let shift = |other| [track, AFTER + track].contains(&other).then(|| Affine::track(other) + period as i64);
    let is_settled = Logic::at_most(settled as i64, Affine::track(track)).compile(Numeration::BINARY, meter)?;
    let of_states = [&relation.may_lose, &relation.domain, &relation.start].map(Logic::clone);
    for statement in of_states.into_iter().chain(relation.moves.iter().map(Alteration::joins)) {
        let shifted = statement.substituted(&shift).compile(Numeration::BINARY, meter)?;
        let changes = statement.compile(Numeration::BINARY, meter)?.combine(&shifted, |a, b| a != b, meter)?;
        if changes.meets(&is_settled, meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Fold {
    /// The first number that is folded back.
    pub(super) fn end(&self) -> u64 {
        clamped(&(&self.settled + &self.period))
    }
}

/// The losing states of the `sample` up to the ends of the `folds`.
pub(super) fn window(sample: &FilledBox, folds: &[Fold], meter: &mut Meter) -> Result<Dfa> {
    let mut readings: Vec<Reading> = sample.axes.iter().map(|axis| Reading::Below(axis.side)).collect();
    for fold in folds {
        readings[fold.heap] = Reading::Below(fold.end());
    }
    automaton(sample, &readings, meter)
}

/// The losing states of all sizes, unless one period has too many cells.
pub(super) fn unfolded(sample: &FilledBox, folds: &[Fold], meter: &mut Meter) -> Result<Option<Dfa>> {
    let mut readings: Vec<Reading> = sample.axes.iter().map(|axis| Reading::Below(axis.side)).collect();
    for fold in folds {
        let cycle = Cycle { start: clamped(&fold.preperiod), length: clamped(&fold.period), saltus: 0 };
        readings[fold.heap] = Reading::Around(cycle);
    }
    let size = |reading: &Reading| match reading {
        Reading::Below(end) => *end,
        Reading::Around(cycle) => cycle.end(),
    };
    let is_small = readings.iter().map(size).product::<u64>() <= MOST_UNFOLDED;
    is_small.then(|| automaton(sample, &readings, meter)).transpose()
}

fn automaton(sample: &FilledBox, readings: &[Reading], meter: &mut Meter) -> Result<Dfa> {
    let step = |prefix: Prefix, letter: usize| {
        let Prefix::Cell(cell) = prefix else { return None };
        let (mut next, mut is_whole) = (0, false);
        for (track, (axis, reading)) in sample.axes.iter().zip(readings).enumerate() {
            let number = 2 * axis.of(cell) + (letter >> track & 1) as u64;
            let kept = match *reading {
                Reading::Below(end) if number >= end => return None,
                Reading::Below(end) => {
                    is_whole |= 2 * number >= end;
                    number
                }
                Reading::Around(cycle) => cycle.reduce(number),
            };
            next |= kept << axis.shift;
        }
        Some(if is_whole { Prefix::Whole { loses: sample.loses(next) } } else { Prefix::Cell(next) })
    };
    let accepts = |prefix: Prefix| match prefix {
        Prefix::Cell(cell) => sample.loses(cell),
        Prefix::Whole { loses } => loses,
    };
    let alphabet = Alphabet::new(Numeration::BINARY, 0..readings.len() as Track)?;
    Dfa::explore(alphabet, Prefix::Cell(0), step, accepts, meter)
}
