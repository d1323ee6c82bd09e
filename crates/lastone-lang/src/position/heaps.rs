//! A position in the fast form that kernels and theorems read.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::Result;

use crate::rules::generate::{Step, Visit};
use crate::rules::{HeapGame, Turn};

/// Heaps under the rules of one game or of several, and what the rules remember.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heaps {
    pub groups: Vec<Group>,
    pub turn: Turn,
}

/// The heaps that are played under one game's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub game: HeapGame,
    /// They are shared, since there may be millions.
    pub heaps: Arc<Vec<UBig>>,
}

impl Group {
    pub fn new(game: &HeapGame, heaps: Vec<UBig>) -> Self {
        Self { game: game.clone(), heaps: Arc::new(heaps) }
    }

    /// One heap of Nim, which stands for any games whose Grundy value is its `size`.
    pub fn of_nim(size: UBig) -> Self {
        let nim = crate::rules::parse::rules("take any", &Budget::default()).expect("these are the rules of Nim");
        Self::new(&HeapGame::new(nim), vec![size])
    }
}

impl Heaps {
    /// The start of `game` on `heaps`.
    pub fn start(game: &HeapGame, heaps: Vec<UBig>) -> Self {
        Self { groups: vec![Group::new(game, heaps)], turn: Turn::opening() }
    }

    /// The heaps of all groups, one after another.
    pub fn all_heaps(&self) -> Cow<'_, [UBig]> {
        match &self.groups[..] {
            [group] => group.heaps.as_slice().into(),
            groups => groups.iter().flat_map(|group| group.heaps.iter()).cloned().collect(),
        }
    }

    /// The group that a `step` among [all heaps](Self::all_heaps) is made in, and the same step within that group.
    pub fn locate(&self, mut step: Step) -> (usize, Step) {
        let first = step.changes[0].0;
        let index = (0..self.groups.len()).rfind(|index| self.offset(*index) <= first).unwrap_or(0);
        for (heap, _) in &mut step.changes {
            *heap -= self.offset(index);
        }
        (index, step)
    }

    pub fn has_a_move(&self, budget: &Budget) -> Result<bool> {
        for index in 0..self.groups.len() {
            if !self.for_each_step(index, budget, &mut |_| Ok(false))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn is_misere(&self) -> bool {
        self.groups.iter().any(|group| group.game.rules().misere)
    }

    /// The only heap, if there is just one.
    pub fn lone_heap(&self) -> Option<&UBig> {
        match &self.groups[..] {
            [Group { heaps, .. }] if heaps.len() == 1 => heaps.first(),
            _ => None,
        }
    }

    /// Whether a `first move` clause decides this turn's moves.
    pub fn is_at_opening(&self) -> bool {
        self.turn.is_opening && self.groups.iter().any(|group| group.game.rules().opening.is_some())
    }

    pub fn require_opening(&self) -> Result<()> {
        self.groups.iter().filter(|_| self.turn.is_opening).try_for_each(|group| group.game.require_opening())
    }

    /// How many heaps come before the group at `index`.
    pub fn offset(&self, index: usize) -> usize {
        self.groups[..index].iter().map(|group| group.heaps.len()).sum()
    }

    /// Visits each move in the group at `index` once, until `visit` returns false.
    pub fn for_each_step(&self, index: usize, budget: &Budget, visit: &mut Visit) -> Result<bool> {
        let group = &self.groups[index];
        let moves = group.game.rules().moves(&self.turn);
        let (mut seen, mut lease) = (foldhash::HashSet::default(), budget.lease());
        let may_repeat = !moves.vectors().is_empty();
        moves.for_each(&group.heaps, &self.turn, &mut budget.meter(), &mut |step| {
            if may_repeat {
                lease.grow(step.footprint(&group.heaps))?;
            }
            if may_repeat && !seen.insert(step.clone()) { Ok(true) } else { visit(step) }
        })
    }

    pub fn after_step(&self, index: usize, step: &Step) -> Self {
        let mut groups = self.groups.clone();
        groups[index].heaps = Arc::new(step.apply(&groups[index].heaps));
        Self { groups, turn: self.turn.after(&step.take) }
    }
}
