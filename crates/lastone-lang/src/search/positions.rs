//! Whole positions of one-line rules as an arena, for games whose heaps do not add.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, small};
use smallvec::SmallVec;

use super::eager::{Eager, Generator};
use super::interner::{read_number, read_word, write_number, write_word};
use super::{Descent, Grundy, Halt, Lengths, Outcomes, Race};
use crate::expr::Var;
use crate::position::Heaps;
use crate::program::Verdict;
use crate::rules::HeapGame;
use crate::rules::{Moves, Turn};

/// A search of whole positions.
pub struct Search {
    arena: Eager<PackedPositions>,
    scale: Scale,
    outcomes: Descent<Outcomes, u8>,
    grundy: Descent<Grundy, u32>,
}

/// Positions in few bytes: the turn, and each group's number of heaps and their sizes.
struct PackedPositions {
    games: Vec<HeapGame>,
    is_misere: bool,
    /// Which of the opening, the side, `last` and `most` some rule looks at.
    remembers: [bool; 4],
    /// For each group, what its small heaps are, where that allows a position to be reduced.
    kinds: Vec<Vec<Kind>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// It has no move, so it can be left out.
    Dead,
    /// Every move ends it. Two of these cancel in any sum, also in misère play.
    OneMove,
    Other,
}

impl Search {
    /// A search of positions under `games`, one for each group. Here an outcome may be that of split heaps too.
    pub fn new(games: Vec<HeapGame>, scale: Scale, budget: &Budget) -> Self {
        let positions = PackedPositions::new(games, scale == Scale::Outcome { misere: true }, budget);
        Self {
            arena: Eager::new(positions, budget),
            scale,
            outcomes: Descent::new(budget),
            grundy: Descent::new(budget),
        }
    }

    pub fn positions(&self) -> u64 {
        self.outcomes.positions() + self.grundy.positions()
    }

    pub fn value(&mut self, position: &Heaps, meter: &mut Meter) -> Result<u32> {
        let root = self.arena.root(&self.arena.generator.key_of(position))?;
        let value = match self.scale {
            Scale::Grundy => self.grundy.value(&mut self.arena, root, meter).map(Grundy::value),
            _ => self
                .outcomes
                .value(&mut self.arena, root, meter)
                .map(|cell| (Race::of(cell).verdict == Verdict::Win).into()),
        };
        value.map_err(Halt::into_error)
    }
}

/// Who wins `position`, and in how many moves.
pub fn race(position: &Heaps, meter: &mut Meter) -> Result<Race> {
    let games = position.groups.iter().map(|group| group.game.clone()).collect();
    let mut positions = PackedPositions::new(games, position.is_misere(), meter.budget());
    // Two heaps that cancel still take two moves.
    positions.kinds.iter_mut().flatten().filter(|kind| **kind == Kind::OneMove).for_each(|kind| *kind = Kind::Other);
    let mut arena = Eager::new(positions, meter.budget());
    let root = arena.root(&arena.generator.key_of(position))?;
    Descent::<Lengths, u32>::new(meter.budget()).value(&mut arena, root, meter).map(Race::of).map_err(Halt::into_error)
}

impl PackedPositions {
    fn new(games: Vec<HeapGame>, is_misere: bool, budget: &Budget) -> Self {
        let any = |test: &dyn Fn(&crate::rules::Rules) -> bool| games.iter().any(|game| test(game.rules()));
        let remembers = [
            any(&|rules| rules.opening.is_some()),
            any(&|rules| rules.second.is_some()),
            any(&|rules| rules.uses(Var::Last)),
            any(&|rules| rules.uses(Var::Most)),
        ];
        let reducible = |game: &HeapGame| !remembers[1..].contains(&true) && !game.rules().is_coupled();
        let kinds = games
            .iter()
            .map(|game| if reducible(game) { kinds(&game.rules().main, budget) } else { Vec::new() })
            .collect();
        Self { games, is_misere, remembers, kinds }
    }

    fn key_of(&self, position: &Heaps) -> Vec<u8> {
        let mut key = Vec::new();
        self.write_turn(&position.turn, &mut key);
        for (index, group) in position.groups.iter().enumerate() {
            self.write_group(index, &mut group.heaps.iter().collect(), position.is_at_opening(), &mut key);
        }
        key
    }

    fn write_turn(&self, turn: &Turn, key: &mut Vec<u8>) {
        let fields = [&big(turn.is_opening.into()), &big(turn.is_second_player.into()), &turn.last, &turn.most];
        fields
            .into_iter()
            .zip(self.remembers)
            .filter(|(_, counts)| *counts)
            .for_each(|(field, _)| write_number(field, key));
    }

    fn write_group(&self, index: usize, heaps: &mut SmallVec<[&UBig; 16]>, is_at_opening: bool, key: &mut Vec<u8>) {
        let rules = self.games[index].rules();
        if rules.heap_count().is_none() && rules.is_symmetric() {
            let kinds = if is_at_opening { &[][..] } else { &self.kinds[index] };
            let kind = |heap: &UBig| {
                usize::try_from(heap).ok().and_then(|heap| kinds.get(heap).copied()).unwrap_or(Kind::Other)
            };
            let one_movers = heaps.iter().filter(|heap| kind(heap) == Kind::OneMove).count();
            let mut keeps_one = one_movers % 2 == 1;
            heaps.retain(|heap| match kind(heap) {
                Kind::Dead => false,
                Kind::OneMove => std::mem::take(&mut keeps_one),
                Kind::Other => !heap.is_zero(),
            });
            heaps.sort_unstable();
        }
        write_word(heaps.len() as u64, key);
        heaps.iter().for_each(|heap| write_number(heap, key));
    }

    fn read_position(&self, mut key: &[u8]) -> (Turn, Vec<Vec<UBig>>) {
        let [opening, second, last, most] =
            self.remembers.map(|counts| if counts { read_number(&mut key) } else { UBig::ZERO });
        let turn = Turn { is_opening: opening.is_one(), is_second_player: second.is_one(), last, most };
        let mut group = |_| (0..read_word(&mut key)).map(|_| read_number(&mut key)).collect();
        (turn, self.games.iter().map(&mut group).collect())
    }
}

impl Generator for PackedPositions {
    fn is_misere(&self) -> bool {
        self.is_misere
    }

    fn for_each_option(
        &self,
        key: &[u8],
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> Result<bool>,
    ) -> Result<bool> {
        let mut written = Vec::new();
        let (turn, groups) = self.read_position(key);
        let mut option = |moved: usize, heaps: &mut SmallVec<[&UBig; 16]>, take: &UBig| {
            let key = &mut written;
            key.clear();
            self.write_turn(&turn.after(take), key);
            for (index, others) in groups.iter().enumerate() {
                match index == moved {
                    true => self.write_group(index, heaps, false, key),
                    false => self.write_group(index, &mut others.iter().collect(), false, key),
                }
            }
            visit(key)
        };
        let work_meter = &mut meter.budget().meter();
        for (index, heaps) in groups.iter().enumerate() {
            let rules = self.games[index].rules();
            let moves = rules.moves(&turn);
            if rules.is_coupled() {
                let went_on = moves.for_each(heaps, &turn, meter, &mut |step| {
                    work_meter.spend(4 * key.len() as u64)?;
                    option(index, &mut step.apply(heaps).iter().collect(), &step.take)
                })?;
                if !went_on {
                    return Ok(false);
                }
                continue;
            }
            // Equal heaps have the same moves.
            for (place, heap) in heaps.iter().enumerate().filter(|(place, heap)| heaps.get(place + 1) != Some(heap)) {
                let went_on = moves.for_each_rest(heap, &turn, meter, |parts| {
                    work_meter.spend(4 * key.len() as u64)?;
                    let take = parts.iter().fold(heap.clone(), |rest, part| rest - part);
                    option(index, &mut heaps[..place].iter().chain(parts).chain(&heaps[place + 1..]).collect(), &take)
                })?;
                if !went_on {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// The kinds of the first heaps. It stops early at an error, which the search meets again if it matters.
fn kinds(moves: &Moves, budget: &Budget) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for heap in 0..32 {
        let mut kind = Kind::Dead;
        let is_dead = |part: &UBig| kinds[small(part).unwrap_or(0) as usize] == Kind::Dead;
        let looked = moves.for_each_rest(&big(heap), &Turn::default(), &mut budget.meter(), |parts| {
            kind = if parts.iter().all(is_dead) { Kind::OneMove } else { Kind::Other };
            Ok(kind == Kind::OneMove)
        });
        if looked.is_err() {
            break;
        }
        kinds.push(kind);
    }
    kinds
}

/// What the value of a heap stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The Grundy value, in normal play.
    Grundy,
    /// 0 where the heap alone loses, and 1 where it wins. No move may split a heap.
    Outcome { misere: bool },
}
