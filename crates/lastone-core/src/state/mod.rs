//! The positions of programs, as the library's users hold them.

mod inputs;
pub(crate) mod moves;
pub(crate) mod text;
mod value;

use std::fmt;
use std::sync::Arc;

use dashu_int::UBig;
pub use inputs::{Input, InputKind};
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
pub use moves::StateMove;
use serde::Serialize;
pub use text::Written;
pub use value::{Bindings, Integer, Value};

use crate::expr::{Datum, Scope};
use crate::game::{Convention, Game, Group, Position};
use crate::program::play::Copies;
use crate::program::{Program, Verdict};

/// A position that was read for a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    /// Of one-line rules, with their `given`s put in.
    Heaps(Position),
    /// Of a program, or of a sum that has one.
    State(State),
}

/// A position of a program, or of a sum of `heap` programs and other games. The first player is the one to move.
///
/// ```
/// use lastone_core::{Budget, Commas, Game, Start};
///
/// let budget = Budget::default();
/// let game: Game = "state a{}; move a -= [x] for x in a".parse()?;
/// let Start::State(state) = game.start("7 2 7", Commas::Auto, &budget)? else { unreachable!() };
/// let moves = state.moves(10, &budget)?;
/// assert_eq!(moves.len(), 2);
/// assert_eq!(moves[0].to_string(), "a -= [2], leaving a = [7, 7]");
/// assert_eq!(moves[1].after().to_string(), "a = [2, 7]");
/// # Ok::<(), lastone_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub(crate) parts: Vec<Part>,
    /// What `player` reads.
    pub(crate) is_second_player: bool,
}

/// What is played under one game's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// Its one state, or each heap with its number of copies. That is 1 unless a split has left very many.
    Program(Instance, Copies),
    Heaps(Group),
}

/// A program with the values of its `given`s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instance {
    pub game: Game,
    pub givens: Arc<[Datum]>,
}

/// How a game ends with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    /// The player about to move wins.
    First,
    /// The other one does.
    Second,
    /// The scores are equal, a `tie` ending is reached, or play goes on for ever.
    Tie,
}

impl Winner {
    pub(crate) fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Win => Self::First,
            Verdict::Lose => Self::Second,
            Verdict::Tie => Self::Tie,
        }
    }
}

impl Instance {
    pub(crate) fn program(&self) -> &Program {
        self.game.program().expect("an instance is made of a program")
    }

    pub(crate) fn scope(&self, row: &[Datum], is_second_player: bool) -> Scope {
        let mut scope = Scope::of(self.givens.to_vec(), row.to_vec());
        scope.is_second_player = is_second_player;
        scope
    }
}

impl Start {
    /// The sum of two games. A program in it must describe a `heap`. If either is misère, the whole game is.
    pub fn and(self, other: Self) -> Result<Self> {
        let parts = match (self, other) {
            (Self::Heaps(mut position), Self::Heaps(other)) => {
                position.groups.extend(other.groups);
                return Ok(Self::Heaps(position));
            }
            (first, second) => [first.into_parts(), second.into_parts()].concat(),
        };
        let adds = |part: &&Part| match part {
            Part::Program(instance, _) => instance.program().is_heap,
            Part::Heaps(group) => group.game.rules().is_impartial() && group.game.rules().opening.is_none(),
        };
        match parts.iter().find(|part| !adds(part)) {
            Some(part) => Err(Error::unsupported(format!("`{}` cannot be part of this sum", excerpt(&part.game().to_string())))
                .with_help("a program in a sum says `heap`, not `state`, and rules beside it have no clause but `misere`, and no memory")),
            None => Ok(Self::State(State { parts, is_second_player: false })),
        }
    }

    fn into_parts(self) -> Vec<Part> {
        match self {
            Self::Heaps(position) => position.groups.into_iter().map(Part::Heaps).collect(),
            Self::State(state) => state.parts,
        }
    }
}

impl Part {
    pub(crate) fn game(&self) -> &Game {
        match self {
            Self::Program(Instance { game, .. }, _) | Self::Heaps(Group { game, .. }) => game,
        }
    }

    fn values(&self) -> Bindings {
        let sizes = |sizes: &mut dyn Iterator<Item = &UBig>| {
            Value::List(sizes.map(|size| Integer(size.clone().into())).collect())
        };
        let (program, rows) = match self {
            Self::Heaps(group) => return Bindings(vec![("heaps".to_owned(), sizes(&mut group.heaps.iter()))]),
            Self::Program(instance, rows) => (instance.program(), rows),
        };
        let mut values = Vec::new();
        for (index, variable) in program.variables.iter().enumerate() {
            let name = variable.name.text.to_string();
            let of_each_heap = rows.iter().map(|(row, _)| &row[index]);
            if !program.is_heap {
                values.push((name, Value::of(&rows[0].0[index])));
            } else if variable.name.is_list() {
                values.extend(
                    (1..).zip(of_each_heap).map(|(heap, list)| (format!("{name} of heap {heap}"), Value::of(list))),
                );
            } else {
                values.push((name, of_each_heap.map(|number| Integer(number.items()[0].clone())).collect()));
            }
        }
        if rows.iter().any(|(_, copies)| !copies.is_one()) {
            values.push(("copies of each".to_owned(), sizes(&mut rows.iter().map(|(_, copies)| copies))));
        }
        Bindings(values)
    }
}

impl State {
    /// The game, or the first game of a sum.
    pub fn game(&self) -> &Game {
        self.parts[0].game()
    }

    /// The variables of that game. For heaps each is a list, and after a split into very many parts, so is
    /// `copies of each`. A heap's own list `a` is named `a of heap 1`, and so on.
    pub fn values(&self) -> Bindings {
        self.parts[0].values()
    }

    /// The `given`s of that game.
    pub fn givens(&self) -> Bindings {
        let Part::Program(instance, _) = &self.parts[0] else { return Bindings::default() };
        let givens = instance.program().givens.iter().zip(instance.givens.iter());
        Bindings(givens.map(|(name, value)| (name.text.to_string(), Value::of(value))).collect())
    }

    /// Whether the player who cannot move loses or wins.
    pub fn convention(&self) -> Convention {
        if self.is_misere() { Convention::Misere } else { Convention::Normal }
    }

    /// Who has won, if the game is over. With `gain` that is a tie, since nothing is left to score.
    pub fn ending(&self, budget: &Budget) -> Result<Option<Winner>> {
        if let Some(verdict) = self.stated_ending(budget)? {
            return Ok(Some(Winner::of(verdict)));
        }
        let is_stuck = self.each_choice(&mut budget.meter(), &mut |_, _| Ok(false))?;
        let verdict = if self.game().has_gain() { Verdict::Tie } else { Verdict::of_win(self.is_misere()) };
        Ok(is_stuck.then_some(Winner::of(verdict)))
    }

    /// The first `win if`, `lose if` or `tie if` that holds.
    pub(crate) fn stated_ending(&self, budget: &Budget) -> Result<Option<Verdict>> {
        let Some((instance, row)) = self.lone_row() else { return Ok(None) };
        instance.program().ending(&instance.scope(row, self.is_second_player), &mut budget.meter())
    }

    pub(crate) fn is_misere(&self) -> bool {
        self.parts.iter().any(|part| part.game().convention() == Convention::Misere)
    }

    /// The program and its state, unless there are several heaps or none.
    pub(crate) fn lone_row(&self) -> Option<(&Instance, &[Datum])> {
        match &self.parts[..] {
            [Part::Program(instance, rows)] if rows.len() == 1 && rows[0].1.is_one() => Some((instance, &rows[0].0)),
            _ => None,
        }
    }
}

/// The variables, and in a sum those of each game. `{:#}` cuts long lists and numbers short.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().map(Part::values).format(" and ").fmt(f)
    }
}
