//! A game, as the library's users hold it. Each question adds its own method to [`Game`].

mod inputs;
mod placing;
mod problem;

use std::fmt;
use std::str::FromStr;

pub use inputs::{Input, InputKind};
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_lang::program::{Program, Verdict};
use lastone_lang::rules::HeapGame;
use lastone_lang::rules::names::NamedGame;
use lastone_lang::ruleset::{Convention, Ruleset};
use serde::{Serialize, Serializer};

/// The rules of a game, in one line or as a program. It is cheap to clone, and displays as its normal form,
/// which parses back to it. That, and equality, leave out [its problem](Self::text_with_problem).
///
/// ```
/// use lastone_core::Game;
///
/// let game: Game = "3, 2, 1".parse()?;
/// assert_eq!(game, "nim-game".parse()?);
/// assert_eq!(game.misere().to_string(), "take 1..3; misere");
/// # Ok::<(), lastone_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game(pub(crate) Ruleset);

impl Game {
    /// Reads rules within a budget, which matters only where they hold huge numbers. [`str::parse`] sets none.
    pub fn parse(text: &str, budget: &Budget) -> Result<Self> {
        Ruleset::parse(text, budget).map(Self)
    }

    /// Sentences about likely slips in `text`, each with its fix. Text that does not parse has none.
    ///
    /// ```
    /// let warnings = lastone_core::Game::warnings("take 1..1/2*n", &Default::default());
    /// assert!(warnings[0].ends_with("write `n/2`"));
    /// ```
    pub fn warnings(text: &str, budget: &Budget) -> Vec<String> {
        Ruleset::warnings(text, budget)
    }

    /// Whether it was written as a program.
    pub fn is_program(&self) -> bool {
        self.0.program().is_some()
    }

    /// Whether its moves score.
    pub fn has_gain(&self) -> bool {
        self.0.has_gain()
    }

    /// The same moves, where the player who cannot move wins.
    #[must_use]
    pub fn misere(&self) -> Self {
        Self(self.0.misere())
    }

    /// As [`misere`](Self::misere), for a switch that is set apart from the rules.
    ///
    /// It refuses a program with `win if` or `lose if`, where the switch may be meant to reverse those too.
    pub fn switched_to_misere(&self) -> Result<Self> {
        let names_a_winner = |program: &Program| program.endings.iter().any(|ending| ending.verdict != Verdict::Tie);
        if self.convention() == Convention::Normal && self.0.program().is_some_and(names_a_winner) {
            let error = Error::unsupported("misère play does not reverse the `win if` and `lose if` of this program");
            return Err(error.with_help(
                "swap `win` and `lose` in the program; to let a player who cannot move win, add the statement `misere`",
            ));
        }
        let game = self.misere();
        game.0.require_a_meaning()?;
        Ok(game)
    }

    /// Whether the player who cannot move loses or wins.
    pub fn convention(&self) -> Convention {
        self.0.convention()
    }

    /// The number of heaps that the rules are written for, if they do not allow any number.
    ///
    /// The heaps of a program with `state` are its variables that have no start value.
    pub fn heap_count(&self) -> Option<usize> {
        self.0.heap_count()
    }

    /// The named game that has these one-line rules, whether or not the play is misère.
    ///
    /// ```
    /// assert_eq!("0.77".parse::<lastone_core::Game>()?.named().unwrap().title, "Kayles");
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn named(&self) -> Option<&'static NamedGame> {
        self.0.one_line()?.rules().named()
    }

    pub(crate) fn of_heaps(game: &HeapGame) -> Self {
        Self(game.clone().into())
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Budget::default())
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
