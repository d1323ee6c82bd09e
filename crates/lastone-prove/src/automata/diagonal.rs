//! Outcomes of two numbers that repeat along a diagonal, as they do where one move takes from both.

use itertools::{Itertools, iproduct};
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::relation::{Affine, Logic, Track};

use super::automaton::Automaton;
use crate::pattern::Cycle;

/// A step is guessed from a square of the table with this side, which starts this far out. No step is longer.
const SIDE: usize = 48;

/// Adding the `step` to the two numbers does not change who loses, where each is at least its `start`.
pub(super) struct Diagonal {
    pub step: [u64; 2],
    pub start: [u64; 2],
    /// For each number, its period where the other is too small to take a step back.
    pub edges: [Cycle; 2],
}

impl Automaton {
    /// The shortest step, if it reads two numbers and is proved to repeat along a diagonal and along both edges.
    pub(super) fn diagonal(&self, meter: &mut Meter) -> Result<Option<Diagonal>> {
        if self.names.len() != 2 {
            return Ok(None);
        }
        let Some((step, start)) = self.guess_a_step(meter)? else { return Ok(None) };
        let later = [0, 1].map(|track: Track| Affine::track(track) + step[track as usize] as i64);
        let is_late = [0, 1].map(|track: Track| Logic::at_most(start[track as usize] as i64, Affine::track(track)));
        if !self.is_kept_by(&later, Logic::all(is_late), meter)? {
            return Ok(None);
        }
        let first = self.cycle_in(0, Some(start[1] + step[1]), meter)?;
        let second = self.cycle_in(1, Some(start[0] + step[0]), meter)?;
        Ok(first.zip(second).map(|edges| Diagonal { step, start, edges: edges.into() }))
    }

    fn guess_a_step(&self, meter: &mut Meter) -> Result<Option<([u64; 2], [u64; 2])>> {
        let row = |a: usize, meter: &mut Meter| -> Result<Vec<bool>> {
            (0..3 * SIDE).map(|b| self.contains(&[big(a as u64), big(b as u64)], meter)).collect()
        };
        let table: Vec<Vec<bool>> = (0..3 * SIDE).map(|a| row(a, meter)).try_collect()?;
        let repeats = |(up, right): (usize, usize), start: (usize, usize)| {
            iproduct!(start.0..2 * SIDE, start.1..2 * SIDE).all(|(a, b)| table[a][b] == table[a + up][b + right])
        };
        let by_total = |least: usize| iproduct!(least..=SIDE, least..=SIDE).sorted_by_key(|(a, b)| a + b);
        let Some(step) = by_total(1).find(|&step| repeats(step, (SIDE, SIDE))) else { return Ok(None) };
        let start = by_total(0).find(|&start| repeats(step, start));
        let pair = |(a, b): (usize, usize)| [a as u64, b as u64];
        Ok(start.map(|start| (pair(step), pair(start))))
    }
}
