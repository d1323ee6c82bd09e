//! Whole positions of `heap` programs as an arena, for what Grundy values do not tell: misère play, cycles and lengths.

use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;

use super::eager::{Eager, Generator};
use super::interner::{read_number, read_word, write_number, write_word};
use super::{Descent, Halt, Lengths, Outcomes, Race};
use crate::position::{Group, Part, Position};
use crate::program::Verdict;
use crate::rules::Turn;
use crate::search::interpreter::{read_state, write_state};

/// A search of the states that have the games of one state.
pub struct SumSearch {
    arena: Eager<Sums>,
    outcomes: Descent<Outcomes, u8>,
    lengths: Descent<Lengths, u32>,
}

/// The games, with no heaps.
#[derive(PartialEq)]
struct Sums(Position);

impl SumSearch {
    pub fn new(state: &Position, budget: &Budget) -> Self {
        Self {
            arena: Eager::new(Sums::of(state), budget),
            outcomes: Descent::new(budget),
            lengths: Descent::new(budget),
        }
    }

    pub fn suits(&self, state: &Position) -> bool {
        self.arena.generator == Sums::of(state)
    }

    pub fn positions(&self) -> u64 {
        self.outcomes.positions().max(self.lengths.positions())
    }

    pub fn verdict(&mut self, state: &Position, meter: &mut Meter) -> Result<Verdict> {
        let root = self.arena.root(&key_of(state.clone(), meter)?)?;
        self.outcomes.value(&mut self.arena, root, meter).map(|cell| Race::of(cell).verdict).map_err(Halt::into_error)
    }

    pub fn race(&mut self, state: &Position, meter: &mut Meter) -> Result<Race> {
        let root = self.arena.root(&key_of(state.clone(), meter)?)?;
        self.lengths.value(&mut self.arena, root, meter).map(Race::of).map_err(Halt::into_error)
    }
}

/// The heaps that have a move, in order where that does not matter.
fn key_of(state: Position, meter: &mut Meter) -> Result<Vec<u8>> {
    let mut key = Vec::new();
    for part in state.parts.iter().cloned() {
        match part {
            Part::Heaps(Group { game, heaps }) => {
                let mut heaps = heaps.to_vec();
                if game.rules().heap_count().is_none() && game.rules().is_symmetric() {
                    heaps.retain(|heap| !heap.is_zero());
                    heaps.sort_unstable();
                }
                write_word(heaps.len() as u64, &mut key);
                heaps.iter().for_each(|heap| write_number(heap, &mut key));
            }
            Part::Program(instance, mut rows) => {
                rows.sort_unstable();
                for same in rows.chunk_by(|a, b| a.0 == b.0) {
                    meter.spend(256)?;
                    let scope = instance.scope(&same[0].0, false);
                    if !instance.tightened().each_play(&scope, &mut 0, meter, &mut |_, _| Ok(false))? {
                        write_number(&same.iter().map(|(_, copies)| copies).sum(), &mut key);
                        write_state(&same[0].0, &mut key);
                    }
                }
                write_word(0, &mut key);
            }
        }
    }
    Ok(key)
}

impl Sums {
    fn of(state: &Position) -> Self {
        Self(Position::of(state.parts.iter().map(Part::emptied).collect(), Turn::default()))
    }
}

impl Generator for Sums {
    fn is_misere(&self) -> bool {
        self.0.is_misere()
    }

    fn for_each_option(
        &self,
        mut key: &[u8],
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> Result<bool>,
    ) -> Result<bool> {
        let key = &mut key;
        let mut parts = self.0.parts.to_vec();
        for part in &mut parts {
            match part {
                Part::Heaps(group) => group.heaps = Arc::new((0..read_word(key)).map(|_| read_number(key)).collect()),
                Part::Program(instance, rows) => rows.extend(std::iter::from_fn(|| {
                    let copies = Some(read_number(key)).filter(|copies| *copies != UBig::ZERO)?;
                    Some((read_state(instance.program(), key), copies))
                })),
            }
        }
        let state = Position::of(parts.into(), Turn::default());
        state.each_choice(meter, &mut |choice, meter| visit(&key_of(state.after(&choice), meter)?))
    }
}
