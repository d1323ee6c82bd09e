//! Reads periods off a solution, and holds observed ones against it, which proves or refutes them.

use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_lang::relation::{Affine, Dimension, Logic, Numeration, Provenance, Track};

use super::automaton::Automaton;
use super::compile::Compile;
use super::solution::{Argument, Solution};
use crate::formulas::LosingCycle;
use crate::pattern::{Cycle, Observed, Period, shortest_cycle};

/// A period is looked for among this many numbers for each state, within the two bounds.
const NUMBERS_FOR_A_STATE: u64 = 16;
const FEWEST_NUMBERS: u64 = 1 << 8;
const MOST_NUMBERS: u64 = 1 << 15;
/// With several numbers, a period is looked for among this many values of each.
const SLICES: u64 = 128;

impl Automaton {
    /// Its least period, if it reads one number and is proved to have one.
    pub(super) fn cycle(&self, meter: &mut Meter) -> Result<Option<LosingCycle>> {
        if self.names.len() != 1 {
            return Ok(None);
        }
        let len = (NUMBERS_FOR_A_STATE * self.states() as u64).clamp(FEWEST_NUMBERS, MOST_NUMBERS);
        let accepted: Vec<bool> = (0..len).map(|number| self.contains(&[big(number)], meter)).collect::<Result<_>>()?;
        let loses = |number: u64| accepted[number as usize];
        let Some(cycle) = Observed::in_outcomes(len, loses, meter)?.map(Observed::cycle) else { return Ok(None) };
        Ok(self.repeats(&cycle.into(), meter)?.then(|| LosingCycle::new(cycle, loses)))
    }

    /// The period of its number of digits, if it reads one binary number and nothing else matters from 1 up.
    ///
    /// The cycle counts the digits after the first.
    pub(super) fn cycle_of_lengths(&self) -> Option<LosingCycle> {
        if self.names.len() != 1 || self.numeration() != Numeration::BINARY {
            return None;
        }
        let (mut states, mut state) = (Vec::new(), self.next(0, &[1]));
        while !states.contains(&state) {
            states.push(state);
            state = [0, 1].into_iter().map(|digit| self.next(state, &[digit])).all_equal_value().ok()?;
        }
        let start = states.iter().position(|&earlier| earlier == state)? as u64;
        let cycle = Cycle { start, length: states.len() as u64 - start, saltus: 0 };
        Some(LosingCycle::new(cycle, |digits| self.accepts(states[digits as usize])))
    }

    /// A proved period for each of its two or three numbers, if it has them.
    pub(super) fn cycles(&self, meter: &mut Meter) -> Result<Option<Vec<Cycle>>> {
        if !(2..=3).contains(&self.names.len()) {
            return Ok(None);
        }
        let mut cycles = Vec::new();
        for track in 0..self.names.len() {
            let Some(cycle) = self.cycle_in(track, None, meter)? else { return Ok(None) };
            cycles.push(cycle);
        }
        Ok(Some(cycles))
    }

    /// A proved period of the number on `track`, wherever the others are `below` a bound, or everywhere.
    pub(super) fn cycle_in(&self, track: usize, below: Option<u64>, meter: &mut Meter) -> Result<Option<Cycle>> {
        let others = (0..self.names.len()).filter(|&other| other != track).collect_vec();
        let side = below.unwrap_or(if others.len() == 1 { 64 } else { 8 });
        // A slice is told from others by a corner of it. That gives only a guess, which is then proved.
        let mut slices = vec![Vec::new(); SLICES as usize];
        for corner in others.iter().map(|_| 0..side).multi_cartesian_product() {
            let mut numbers = corner.into_iter().map(big).collect_vec();
            numbers.insert(track, big(0));
            for (number, slice) in (0..).zip(&mut slices) {
                numbers[track] = big(number);
                slice.push(self.contains(&numbers, meter)?);
            }
        }
        let kinds = slices.iter().map(|own| slices.iter().take_while(|slice| *slice != own).count()).collect_vec();
        let is_enough = |cycle: Cycle| cycle.end() <= SLICES / 2;
        let guess = shortest_cycle(SLICES, |number| kinds[number as usize] as u32, SLICES / 2, is_enough, meter)?;
        let Some(cycle) = guess else { return Ok(None) };
        let number = |track: usize| Affine::track(track as Track);
        let mut later = (0..self.names.len()).map(number).collect_vec();
        later[track] = number(track) + cycle.length as i64;
        let bounds = others.iter().cartesian_product(below).map(|(&it, below)| Logic::less(number(it), below as i64));
        let late = Logic::at_most(cycle.start as i64, number(track)) & Logic::all(bounds);
        Ok(self.is_kept_by(&later, late, meter)?.then_some(cycle))
    }

    /// Whether it says the same of the `later` numbers, wherever its own are `late`.
    pub(super) fn is_kept_by(&self, later: &[Affine], late: Logic, meter: &mut Meter) -> Result<bool> {
        let changes = self.dfa.applied(later, meter)?.combine(&self.dfa, |a, b| a != b, meter)?;
        Ok(changes.and(&late.compile(self.numeration(), meter)?, meter)?.is_empty())
    }

    /// Whether it has this period. It reads a heap, and perhaps then its Grundy value, which rises by the saltus.
    fn repeats(&self, period: &Period, meter: &mut Meter) -> Result<bool> {
        let heap = Affine::track(0);
        let mut later = vec![heap.clone() + Affine::number(period.length.clone())];
        if self.names.len() > 1 {
            later.push(Affine::track(1) + Affine::number(period.saltus.clone()));
        }
        self.is_kept_by(&later, Logic::at_most(Affine::number(period.start.clone()), heap), meter)
    }
}

/// Whether there is an `automaton`, it reads so many numbers, and it is shown to have the `period`.
fn is_shown(period: &Period, automaton: Option<Automaton>, numbers: usize, budget: &Budget) -> bool {
    let automaton = automaton.filter(|automaton| automaton.names.len() == numbers);
    automaton.is_some_and(|automaton| automaton.repeats(period, &mut budget.meter()) == Ok(true))
}

impl Solution {
    /// The least period of the starts, if a start is one number and a table of it was proved to repeat.
    pub(super) fn cycle_of_table(&self, meter: &mut Meter) -> Result<Option<LosingCycle>> {
        let Argument::Folded(_, folds) = &self.argument else { return Ok(None) };
        let heaps = self.relation.tracks_where(|it: &Dimension| it.origin == Provenance::Heap);
        let Some(fold) = folds.first().filter(|fold| folds.len() == 1 && heaps == [fold.heap as Track]) else {
            return Ok(None);
        };
        let starts = self.starts(Some(&big(0)), meter)?;
        let lost: Vec<bool> =
            (0..fold.end()).map(|heap| starts.contains(&[big(heap)], meter)).collect::<Result<_>>()?;
        let loses = |heap: u64| lost[heap as usize];
        let cycle = Cycle { start: clamped(&fold.settled), length: clamped(&fold.period), saltus: 0 };
        Ok(Some(LosingCycle::new(cycle.least_for(loses, meter)?, loses)))
    }

    /// Whether the outcomes are shown to have this `period`.
    pub fn outcomes_repeat(&self, period: &Period) -> bool {
        if let Some(least) = self.period() {
            return period.start >= least.start && (&period.length % least.length).is_zero();
        }
        let budget = Budget::default().with_effort(efforts::PERIOD_OF_AN_AUTOMATON);
        is_shown(period, self.automaton(&budget).ok().flatten(), 1, &budget)
    }

    /// Whether the Grundy values are shown to have this `period`.
    pub fn values_repeat(&self, period: &Period) -> bool {
        let budget = Budget::default().with_effort(efforts::PERIOD_OF_AN_AUTOMATON);
        is_shown(period, self.automaton_of_values(&budget).ok().flatten(), 2, &budget)
    }
}
