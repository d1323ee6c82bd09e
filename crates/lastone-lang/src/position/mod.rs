//! A position of any game, and its moves.

mod assignments;
mod board;
pub mod choices;
mod described;
mod endings;
mod heaps;
mod legal;
mod moves;
mod notation;
mod taking;
mod told;
mod words;

use std::fmt;
use std::sync::Arc;

pub use board::{Board, BoardRow, PieceKind, Touch};
use dashu_int::UBig;
pub use heaps::{Group, Heaps};
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::natural::Natural;
pub use moves::Move;
use serde::Serialize;
pub use taking::{Change, Taking};
pub use told::Solved;

use crate::expr::{Datum, Scope};
use crate::program::play::Copies;
use crate::program::{Program, Verdict};
use crate::rules::Turn;
use crate::ruleset::{Convention, Ruleset, Spelling};
use crate::value::{Bindings, Integer, Value};

/// Where a game stands, or a sum of games. The first player is the one to move. It is cheap to clone.
///
/// It displays as its variables, and in a sum those of each game. `{:#}` cuts long lists and numbers short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    #[doc(hidden)]
    pub parts: Arc<[Part]>,
    #[doc(hidden)]
    pub turn: Turn,
    #[doc(hidden)]
    pub origin: Origin,
}

/// One-line rules as they were stated, since their heaps know neither the problem nor the `given`s. Equality leaves it out.
#[derive(Clone, Debug, Default)]
pub struct Origin(pub Option<Instance>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Origin {}

/// What is played under one game's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// Its one state, or each heap with its number of copies. That is 1 unless a split has left very many.
    Program(Instance, Copies),
    Heaps(Group),
}

/// A program with the values of its `given`s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub game: Ruleset,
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

impl From<Verdict> for Winner {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Win => Self::First,
            Verdict::Lose => Self::Second,
            Verdict::Tie => Self::Tie,
        }
    }
}

/// `first`, `second` or `tie`.
impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::First => "first",
            Self::Second => "second",
            Self::Tie => "tie",
        })
    }
}

impl Instance {
    pub fn program(&self) -> &Program {
        self.game.program().expect("an instance is made of a program")
    }

    /// The form in which to run the program.
    pub fn tightened(&self) -> &Program {
        let Spelling::Program { tightened, .. } = self.game.spelling() else {
            unreachable!("an instance is made of a program")
        };
        tightened
    }

    pub fn scope(&self, row: &[Datum], is_second_player: bool) -> Scope {
        let mut scope = Scope::of(self.givens.to_vec(), row.to_vec());
        scope.is_second_player = is_second_player;
        scope
    }
}

impl Part {
    pub fn game(&self) -> Ruleset {
        match self {
            Self::Program(instance, _) => instance.game.clone(),
            Self::Heaps(group) => group.game.clone().into(),
        }
    }

    /// The same game with no heaps.
    pub fn emptied(&self) -> Self {
        match self {
            Self::Program(instance, _) => Self::Program(instance.clone(), Vec::new()),
            Self::Heaps(group) => Self::Heaps(Group::new(&group.game, Vec::new())),
        }
    }

    fn is_misere(&self) -> bool {
        match self {
            Self::Program(instance, _) => instance.game.is_misere(),
            Self::Heaps(group) => group.game.rules().misere,
        }
    }

    /// Whether it can stand in a sum with a program, whose turn remembers nothing.
    fn adds_to_a_program(&self) -> bool {
        match self {
            Self::Program(instance, _) => instance.program().is_heap,
            Self::Heaps(group) => group.game.rules().is_impartial() && group.game.rules().opening.is_none(),
        }
    }

    fn values(&self) -> Bindings {
        let sizes = |sizes: &mut dyn Iterator<Item = &UBig>| {
            Value::List(sizes.map(|size| Integer(size.clone().into())).collect())
        };
        let mut values = Bindings::default();
        let (instance, rows) = match self {
            Self::Heaps(group) => {
                values.push("heaps".to_owned(), sizes(&mut group.heaps.iter()));
                return values;
            }
            Self::Program(instance, rows) => (instance, rows),
        };
        let program = instance.program();
        for (index, variable) in program.variables.iter().enumerate() {
            let name = variable.name.text.to_string();
            let of_each_heap = rows.iter().map(|(row, _)| &row[index]);
            if !program.is_heap {
                values.add(&variable.name, &rows[0].0[index], instance.game.problem().alphabet(&name));
            } else if variable.name.is_list() {
                for (heap, list) in (1..).zip(of_each_heap) {
                    values.push(format!("{name} of heap {heap}"), Value::of(list));
                }
            } else {
                values.push(name, of_each_heap.map(|number| Integer(number.items()[0].clone())).collect());
            }
        }
        if rows.iter().any(|(_, copies)| !copies.is_one()) {
            values.push("copies of each".to_owned(), sizes(&mut rows.iter().map(|(_, copies)| copies)));
        }
        values
    }
}

impl From<Heaps> for Position {
    fn from(heaps: Heaps) -> Self {
        Self::of(heaps.groups.into_iter().map(Part::Heaps).collect(), heaps.turn)
    }
}

impl Position {
    /// The sum of two games. A program in it must describe a `heap`. If either is misère, the whole game is.
    pub fn and(self, other: Self) -> Result<Self> {
        let sum = Self { parts: [self.parts, other.parts].concat().into(), ..self };
        match sum.parts.iter().find(|part| sum.has_state() && !part.adds_to_a_program()) {
            Some(part) => {
                let cause = format!("`{}` cannot be part of this sum", excerpt(&part.game().to_string()));
                Err(Error::unsupported(cause).with_help(
                    "a program in a sum says `heap`, not `state`, and rules beside it have no clause but `misere`, and no memory",
                ))
            }
            None => Ok(sum),
        }
    }

    /// Continues a game whose previous move took `amount`, which is also the most so far. The opening is over.
    pub fn with_last(mut self, amount: impl Into<Natural>) -> Result<Self> {
        if self.has_state() {
            let error = Error::input("only one-line rules are told the last move");
            return Err(error.with_help("a program keeps what it remembers in its state"));
        }
        self.turn = Turn::continuing(amount.into().0);
        Ok(self)
    }

    /// Whether it is told by its [`values`](Self::values), as that of a program is, and not by its [`heaps`](Self::heaps).
    pub fn has_state(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Program(..)))
    }

    /// The heaps under one-line rules, in the order of their numbers.
    pub fn heaps(&self) -> Vec<Natural> {
        self.groups().flat_map(|group| group.heaps.iter()).cloned().map(Natural).collect()
    }

    /// The variables of the first game. For heaps each is a list, and after a split into very many parts, so is
    /// `copies of each`. A heap's own list `a` is named `a of heap 1`, and so on.
    pub fn values(&self) -> Bindings {
        self.parts[0].values()
    }

    /// The `given`s of the first game, if it is a program.
    pub fn givens(&self) -> Bindings {
        let Part::Program(instance, _) = &self.parts[0] else { return Bindings::default() };
        let mut givens = Bindings::default();
        for (name, value) in instance.program().givens.iter().zip(instance.givens.iter()) {
            givens.add(name, value, instance.game.problem().alphabet(&name.text));
        }
        givens
    }

    /// Whether the player who cannot move loses or wins.
    pub fn convention(&self) -> Convention {
        Convention::of(self.is_misere())
    }

    /// Whether its moves score.
    pub fn has_gain(&self) -> bool {
        matches!(&self.parts[0], Part::Program(instance, _) if instance.game.has_gain())
    }

    /// What a `score` that holds here adds to the lead of the player to move.
    pub fn final_score(&self, budget: &Budget) -> Result<Option<Integer>> {
        let Some((instance, row)) = self.lone_row() else { return Ok(None) };
        let scope = instance.scope(row, self.turn.is_second_player);
        Ok(instance.program().final_score(&scope, &mut budget.meter())?.map(Integer))
    }

    /// Who has won, if the game is over. Earlier gains do not count, so with `gain` alone that is a tie.
    pub fn ending(&self, budget: &Budget) -> Result<Option<Winner>> {
        self.require_opening()?;
        if let Some(verdict) = self.stated_ending(budget)? {
            return Ok(Some(verdict.into()));
        }
        let is_stuck = self.each_choice(&mut budget.meter(), &mut |_, _| Ok(false))?;
        let verdict = if self.has_gain() { Verdict::Tie } else { Verdict::of_win(self.is_misere()) };
        Ok(is_stuck.then_some(verdict.into()))
    }
}

#[doc(hidden)]
impl Position {
    /// The start of a game that is one `part`.
    pub fn start(part: Part) -> Self {
        Self::of([part].into(), Turn::opening())
    }

    pub fn of(parts: Arc<[Part]>, turn: Turn) -> Self {
        Self { parts, turn, origin: Origin::default() }
    }

    /// Whether some program of it has what only the search knows.
    pub fn needs_a_search(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Program(instance, _) if !instance.program().is_plain()))
    }

    /// The parts under one-line rules.
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.parts.iter().filter_map(|part| match part {
            Part::Heaps(group) => Some(group),
            Part::Program(..) => None,
        })
    }

    /// The position itself, if all its parts are heaps under one-line rules.
    pub fn as_heaps(&self) -> Option<Heaps> {
        (!self.has_state()).then(|| Heaps { groups: self.groups().cloned().collect(), turn: self.turn.clone() })
    }

    pub fn is_lone_heap(&self) -> bool {
        matches!(&self.parts[..], [Part::Heaps(group)] if group.heaps.len() == 1)
    }

    /// The program and its state, unless there are several heaps or none.
    pub fn lone_row(&self) -> Option<(&Instance, &[Datum])> {
        match &self.parts[..] {
            [Part::Program(instance, rows)] if rows.len() == 1 && rows[0].1.is_one() => Some((instance, &rows[0].0)),
            _ => None,
        }
    }

    pub fn is_misere(&self) -> bool {
        self.parts.iter().any(Part::is_misere)
    }

    /// The first `win if`, `lose if`, `tie if` or `score` that holds.
    pub fn stated_ending(&self, budget: &Budget) -> Result<Option<Verdict>> {
        let Some((instance, row)) = self.lone_row() else { return Ok(None) };
        instance.program().ending(&instance.scope(row, self.turn.is_second_player), &mut budget.meter())
    }

    pub fn require_opening(&self) -> Result<()> {
        if self.turn.is_opening {
            self.groups().try_for_each(|group| group.game.require_opening())?;
        }
        Ok(())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().map(Part::values).format(" and ").fmt(f)
    }
}
