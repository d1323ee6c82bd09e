//! Games, positions and moves, as the library's users hold them.

mod moves;
mod notation;
mod position;

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
pub use moves::{Change, Move};
pub(crate) use position::Group;
pub use position::Position;
use serde::{Serialize, Serializer};

use crate::expr::{Datum, Name};
use crate::program::{self, Program, Verdict};
use crate::rules::{Rules, names, parse};
use crate::shelf::{self, ShelfGame};

/// The rules of a game, in one line or as a program. It is cheap to clone, and displays as text that parses back to it.
///
/// ```
/// use lastone_core::Game;
///
/// let game: Game = "3, 2, 1".parse()?;
/// assert_eq!(game, "nim-game".parse()?);
/// assert_eq!(game.misere().to_string(), "take 1..3; misere");
/// # Ok::<(), lastone_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Game {
    fingerprint: u64,
    /// A program has no moves here.
    rules: Arc<Rules>,
    /// The program as it was written, and [tightened](Program::tightened).
    program: Option<Arc<[Program; 2]>>,
}

/// What the last move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// The player who cannot move loses.
    Normal,
    /// The player who cannot move wins.
    Misere,
}

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// The player about to move.
    First,
    /// The other one.
    Second,
}

impl Player {
    pub(crate) fn winner(first_wins: bool) -> Self {
        if first_wins { Self::First } else { Self::Second }
    }
}

impl Game {
    /// Reads rules within a budget, which matters only where they hold huge numbers. [`str::parse`] sets none.
    pub fn parse(text: &str, budget: &Budget) -> Result<Self> {
        shelf::require_known_version(text)?;
        let is_shelved = |_: &&ShelfGame| names::rules_of(&text.trim().to_lowercase()).is_none();
        let text = ShelfGame::named(text).filter(is_shelved).map_or(text, |game| game.text);
        match program::parse::is_program(text) {
            true => program::parse::program(text, budget).map(Self::of_program),
            false => parse::rules(text, budget).map(Self::of),
        }
    }

    /// Whether it is a program. Its positions are then [`State`](crate::State)s, which [`start`](Self::start) reads.
    pub fn is_program(&self) -> bool {
        self.program.is_some()
    }

    /// Whether it is a program whose moves score.
    pub fn has_gain(&self) -> bool {
        self.program().is_some_and(Program::has_gain)
    }

    /// The same moves, where the player who cannot move wins.
    #[must_use]
    pub fn misere(&self) -> Self {
        match self.program() {
            Some(program) => Self::of_program(Program { misere: true, ..program.clone() }),
            None => Self::of(Rules { misere: true, ..self.rules().clone() }),
        }
    }

    /// As [`misere`](Self::misere), for a switch that is set apart from the rules.
    ///
    /// It refuses a program with `win if` or `lose if`, where the switch may be meant to reverse those too.
    pub fn switched_to_misere(&self) -> Result<Self> {
        let names_a_winner = |program: &Program| program.endings.iter().any(|ending| ending.verdict != Verdict::Tie);
        if self.convention() == Convention::Normal && self.program().is_some_and(names_a_winner) {
            let error = Error::unsupported("misère play does not reverse the `win if` and `lose if` of this program");
            return Err(error.with_help(
                "swap `win` and `lose` in the program; to let a player who cannot move win, add the statement `misere`",
            ));
        }
        Ok(self.misere())
    }

    /// Whether the player who cannot move loses or wins.
    pub fn convention(&self) -> Convention {
        if self.rules.misere { Convention::Misere } else { Convention::Normal }
    }

    /// The number of heaps that the rules are written for, if they do not allow any number.
    ///
    /// The heaps of a program with `state` are its variables that have no start value.
    pub fn heap_count(&self) -> Option<usize> {
        let Some(program) = self.program() else { return self.rules.heap_count() };
        let open: Vec<_> = program.variables.iter().filter(|variable| variable.start.is_none()).collect();
        let allows_any = matches!(open[..], [only] if program.is_heap != only.name.is_list());
        (!allows_any).then_some(open.len())
    }

    pub(crate) fn of(rules: Rules) -> Self {
        Self {
            fingerprint: foldhash::fast::FixedState::default().hash_one(&rules),
            rules: Arc::new(rules),
            program: None,
        }
    }

    pub(crate) fn of_program(program: Program) -> Self {
        let (rules, tightened) = (Rules { misere: program.misere, ..Rules::default() }, program.tightened());
        let fingerprint = foldhash::fast::FixedState::default().hash_one(&program);
        Self { fingerprint, rules: Arc::new(rules), program: Some(Arc::new([program, tightened])) }
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        self.program.as_deref().map(|[written, _]| written)
    }

    /// The form in which to run a game that is a program.
    pub(crate) fn tightened_program(&self) -> &Program {
        &self.program.as_ref().expect("the game is a program")[1]
    }

    /// The `given`s that have no value.
    pub(crate) fn givens(&self) -> &[Name] {
        self.program().map_or(&self.rules.givens, |program| &program.givens)
    }

    /// The game with values in the place of some `given`s.
    pub(crate) fn bound(&self, values: &[Option<Datum>], budget: &Budget) -> Result<Self> {
        match self.program() {
            _ if values.iter().all(Option::is_none) => Ok(self.clone()),
            Some(program) => program.bound(values, &mut budget.meter()).map(Self::of_program),
            None => self.rules.bound(values, &mut budget.meter()).map(Self::of),
        }
    }

    /// The one-line rules that a program really is, whose heaps are the numbers of its state.
    pub(crate) fn lowered(&self, budget: &Budget) -> Result<Option<Self>> {
        let Some(program) = self.program().filter(|program| program.givens.is_empty()) else { return Ok(None) };
        match program.lowered(&mut budget.meter()) {
            // What fails here is left to the search, which may never get to it.
            Err(error) if !error.is_undecided() && budget.check().is_ok() => Ok(None),
            lowered => Ok(lowered?.map(Self::of)),
        }
    }

    /// Refuses a program, and rules that wait for a `given`, where only heaps under one-line rules will do.
    pub(crate) fn require_one_line(&self) -> Result<()> {
        if self.is_program() {
            let error = Error::unsupported(format!(
                "this needs one-line rules, and `{}` is a program",
                excerpt(&self.to_string())
            ));
            return Err(error.with_help("a program has states in the place of heaps"));
        }
        self.require_givens()
    }

    /// Refuses misère play of a game that is decided by its scores.
    pub(crate) fn require_a_meaning(&self) -> Result<()> {
        match self.rules.misere && self.has_gain() {
            true => Err(Error::unsupported("`gain` does not mix with misère play")
                .with_help("to make the lower score win, negate each gain")),
            false => Ok(()),
        }
    }

    /// A quick test that implies equality.
    #[inline]
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rules, &other.rules)
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Refuses rules that cannot start, since they look back at a move that was never made.
    pub(crate) fn require_opening(&self) -> Result<()> {
        self.require_one_line()?;
        let first_moves = self.rules.opening.as_ref().unwrap_or(&self.rules.main);
        if first_moves.has_memory() {
            return Err(Error::rules("the rules use `last` or `most`, but the first move has no move before it")
                .with_remedy(
                    "add a clause such as `; first move 1..n-1`, or give the previous amount with {}",
                    [Setting::Last],
                ));
        }
        Ok(())
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Budget::default())
    }
}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.program() {
            Some(program) => program.fmt(f),
            None => self.rules.fmt(f),
        }
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.to_string()).finish()
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
