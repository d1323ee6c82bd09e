//! The rules of one game, in either spelling, and their [`Shape`].

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use serde::Serialize;

use crate::expr::{Datum, Name};
use crate::program::{self, Program};
use crate::rules::{self, HeapGame, Rules, names};
use crate::shape::Shape;
use crate::shelf::{self, ShelfGame};

/// It is cheap to clone, and displays as text that parses back to it.
#[derive(Clone)]
pub struct Ruleset(Arc<Definition>);

struct Definition {
    fingerprint: u64,
    spelling: Spelling,
    shape: OnceLock<Shape>,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Spelling {
    OneLine(HeapGame),
    Program {
        written: Box<Program>,
        /// The form in which to run it: see [`Program::tightened`].
        tightened: Box<Program>,
    },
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

impl Convention {
    pub(crate) fn of(is_misere: bool) -> Self {
        if is_misere { Self::Misere } else { Self::Normal }
    }
}

impl Ruleset {
    /// Reads one line of rules, a program, or the name of either.
    pub fn parse(text: &str, budget: &Budget) -> Result<Self> {
        shelf::require_known_version(text)?;
        let names_one_line = names::rules_of(&text.trim().to_lowercase()).is_some();
        let text = match ShelfGame::named(text) {
            Some(game) if !names_one_line => game.text,
            _ => text,
        };
        if program::parse::is_program(text) {
            program::parse::program(text, budget).map(Self::from)
        } else {
            rules::parse::rules(text, budget).map(Self::from)
        }
    }

    /// Sentences about likely slips in `text`. Text that does not parse has none.
    pub fn warnings(text: &str, budget: &Budget) -> Vec<String> {
        let warnings = if program::parse::is_program(text) {
            program::parse::program_and_warnings(text, budget).map(|(_, warnings)| warnings)
        } else {
            rules::parse::rules_and_warnings(text, budget).map(|(_, warnings)| warnings)
        };
        warnings.unwrap_or_default()
    }

    fn new(spelling: Spelling) -> Self {
        let fingerprint = foldhash::fast::FixedState::default().hash_one(&spelling);
        Self(Arc::new(Definition { fingerprint, spelling, shape: OnceLock::new() }))
    }

    /// The kind of game, and its fast form. It is worked out once.
    pub fn shape(&self, budget: &Budget) -> Result<&Shape> {
        if let Some(shape) = self.0.shape.get() {
            return Ok(shape);
        }
        let shape = match self.spelling() {
            Spelling::OneLine(game) => Shape::of_rules(game),
            Spelling::Program { written, .. } => Shape::of_program(written, budget)?,
        };
        Ok(self.0.shape.get_or_init(|| shape))
    }

    /// How it was written.
    #[inline]
    pub fn spelling(&self) -> &Spelling {
        &self.0.spelling
    }

    #[inline]
    pub fn one_line(&self) -> Option<&HeapGame> {
        match self.spelling() {
            Spelling::OneLine(game) => Some(game),
            Spelling::Program { .. } => None,
        }
    }

    pub fn program(&self) -> Option<&Program> {
        match self.spelling() {
            Spelling::OneLine(_) => None,
            Spelling::Program { written, .. } => Some(written),
        }
    }

    pub fn has_gain(&self) -> bool {
        self.program().is_some_and(Program::has_gain)
    }

    pub fn is_misere(&self) -> bool {
        match self.spelling() {
            Spelling::OneLine(game) => game.rules().misere,
            Spelling::Program { written, .. } => written.misere,
        }
    }

    pub fn convention(&self) -> Convention {
        Convention::of(self.is_misere())
    }

    /// The same moves, where the player who cannot move wins.
    pub fn misere(&self) -> Self {
        match self.spelling() {
            Spelling::OneLine(game) => Rules { misere: true, ..game.rules().clone() }.into(),
            Spelling::Program { written, .. } => Program { misere: true, ..(**written).clone() }.into(),
        }
    }

    /// The number of heaps that the rules are written for, if they do not allow any number.
    ///
    /// The heaps of a program with `state` are its variables that have no start value.
    pub fn heap_count(&self) -> Option<usize> {
        let program = match self.spelling() {
            Spelling::OneLine(game) => return game.heap_count(),
            Spelling::Program { written, .. } => written,
        };
        let open: Vec<_> = program.variables.iter().filter(|variable| variable.start.is_none()).collect();
        let allows_any = matches!(open[..], [only] if program.is_heap != only.name.is_list());
        (!allows_any).then_some(open.len())
    }

    /// The `given`s that have no value.
    pub fn givens(&self) -> &[Name] {
        match self.spelling() {
            Spelling::OneLine(game) => &game.rules().givens,
            Spelling::Program { written, .. } => &written.givens,
        }
    }

    /// The game with values in the place of some `given`s.
    pub fn bound(&self, values: &[Option<Datum>], budget: &Budget) -> Result<Self> {
        if values.iter().all(Option::is_none) {
            return Ok(self.clone());
        }
        let meter = &mut budget.meter();
        match self.spelling() {
            Spelling::OneLine(game) => game.rules().bound(values, meter).map(Self::from),
            Spelling::Program { written, .. } => written.bound(values, meter).map(Self::from),
        }
    }

    /// Refuses a game whose `given`s have no values.
    pub fn require_givens(&self) -> Result<()> {
        let Some(given) = self.givens().first() else { return Ok(()) };
        let example = if given.is_list() { "[3,4,5]" } else { "5" };
        let error = Error::input(format!("the `given` `{}` has no value", given.text));
        Err(error.with_remedy(format!("set it with {{}}, as in `{}={example}`", given.text), [Setting::Given]))
    }

    /// Refuses a program, and rules that wait for a `given`, where only heaps under one-line rules will do.
    pub fn require_one_line(&self) -> Result<&HeapGame> {
        let Some(game) = self.one_line() else {
            let cause = format!("this needs one-line rules, and `{}` is a program", excerpt(&self.to_string()));
            return Err(Error::unsupported(cause).with_help("a program has states in the place of heaps"));
        };
        self.require_givens()?;
        Ok(game)
    }

    /// Refuses misère play of a game that is decided by its scores.
    pub fn require_a_meaning(&self) -> Result<()> {
        if self.is_misere() && self.has_gain() {
            let error = Error::unsupported("`gain` does not mix with misère play");
            return Err(error.with_help("to make the lower score win, negate each gain"));
        }
        Ok(())
    }
}

impl From<HeapGame> for Ruleset {
    fn from(game: HeapGame) -> Self {
        Self::new(Spelling::OneLine(game))
    }
}

impl From<Rules> for Ruleset {
    fn from(rules: Rules) -> Self {
        HeapGame::new(rules).into()
    }
}

impl From<Program> for Ruleset {
    fn from(program: Program) -> Self {
        Self::new(Spelling::Program { tightened: Box::new(program.tightened()), written: Box::new(program) })
    }
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.fingerprint == other.0.fingerprint && self.spelling() == other.spelling())
    }
}

impl Eq for Ruleset {}

impl Hash for Ruleset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.fingerprint.hash(state);
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.spelling() {
            Spelling::OneLine(game) => game.fmt(f),
            Spelling::Program { written, .. } => written.fmt(f),
        }
    }
}

impl fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}
