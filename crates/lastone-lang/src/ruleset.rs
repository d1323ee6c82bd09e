//! The rules of one game, in either spelling, and their [`Shape`].

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use serde::Serialize;

use crate::expr::{Datum, Expr, Name};
use crate::problem::{Cast, Problem};
use crate::program::lets::Lets;
use crate::program::play::{bind, substitute};
use crate::program::{self, Program};
use crate::rules::{self, HeapGame, Rules, names};
use crate::shape::Shape;
use crate::shelf::{self, ShelfGame};

/// It is cheap to clone, and displays as its normal form, which parses back to it. Equality leaves out its [`Problem`].
#[derive(Clone)]
pub struct Ruleset(Arc<Definition>);

struct Definition {
    fingerprint: u64,
    spelling: Spelling,
    shape: OnceLock<Shape>,
    problem: OnceLock<Problem>,
    lets: OnceLock<Lets>,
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
        let Some(shelved) = ShelfGame::named(text) else { return Self::read(text, budget).map(|(game, _)| game) };
        let (program, _) = Self::read(shelved.text, budget)?;
        if names::rules_of(&text.trim().to_lowercase()).is_none() {
            return Ok(program);
        }
        // A game with both spellings is played as one-line rules, which have words of their own for heaps and moves.
        let rules = rules::parse::rules(text, budget)?;
        let problem =
            Problem { cast: Cast::of_rules(&rules), show: None, words: Vec::new(), ..program.problem().clone() };
        Ok(Self::from(rules).posing(Some(problem)))
    }

    fn read(text: &str, budget: &Budget) -> Result<(Self, Vec<String>)> {
        if program::parse::is_program(text) {
            let (program, problem, lets, warnings) = program::parse::read(text, budget)?;
            Ok((Self::from(program).posing(Some(problem)).naming(lets), warnings))
        } else {
            let (rules, problem, warnings) = rules::parse::read(text, budget)?;
            Ok((Self::from(rules).posing(problem), warnings))
        }
    }

    /// Sentences about likely slips in `text`. Text that does not parse has none.
    pub fn warnings(text: &str, budget: &Budget) -> Vec<String> {
        Self::read(text, budget).map(|(_, warnings)| warnings).unwrap_or_default()
    }

    fn new(spelling: Spelling) -> Self {
        let fingerprint = foldhash::fast::FixedState::default().hash_one(&spelling);
        let (shape, problem, lets) = Default::default();
        Self(Arc::new(Definition { fingerprint, spelling, shape, problem, lets }))
    }

    /// Gives rules that were just made their problem.
    fn posing(self, problem: Option<Problem>) -> Self {
        if let Some(problem) = problem {
            self.0.problem.get_or_init(|| problem);
        }
        self
    }

    /// Gives rules that were just made their `let`s.
    fn naming(self, lets: Lets) -> Self {
        self.0.lets.get_or_init(|| lets);
        self
    }

    pub fn lets(&self) -> &Lets {
        self.0.lets.get_or_init(Lets::default)
    }

    /// The text for a reader: the normal form, but with the `let`s that it was written with.
    pub fn text_with_lets(&self) -> String {
        let Some(program) = self.program() else { return self.to_string() };
        let (named, definitions) = self.lets().named_in(program);
        definitions.iter().fold(named.to_string(), |text, definition| format!("{text}; let {definition}"))
    }

    /// Its limits, how it is asked, and how it is told.
    pub fn problem(&self) -> &Problem {
        self.0.problem.get_or_init(|| Problem::of(self.cast()))
    }

    fn cast(&self) -> Cast {
        match self.spelling() {
            Spelling::OneLine(game) => Cast::of_rules(game.rules()),
            Spelling::Program { written, .. } => Cast::of_program(written),
        }
    }

    /// The normal form with the statements of its problem. It parses back to both.
    pub fn text_with_problem(&self) -> String {
        let problem = self.problem();
        let rules = self.program().map_or_else(|| vec![self.to_string()], |program| program.statements(problem));
        [rules, problem.statements()].concat().join("; ")
    }

    /// The conditions of its `require` statements.
    #[inline]
    pub fn requirements(&self) -> &[Expr] {
        match self.spelling() {
            Spelling::OneLine(game) => &game.rules().requirements,
            Spelling::Program { written, .. } => &written.requirements,
        }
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

    /// The game as a program, however it was written.
    pub fn to_program(&self, budget: &Budget) -> Result<Program> {
        match self.spelling() {
            Spelling::OneLine(game) => crate::lower::whole_program(game.rules(), budget),
            Spelling::Program { written, .. } => Ok((**written).clone()),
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
        let game: Self = match self.spelling() {
            Spelling::OneLine(game) => Rules { misere: true, ..game.rules().clone() }.into(),
            Spelling::Program { written, .. } => Program { misere: true, ..(**written).clone() }.into(),
        };
        game.posing(self.0.problem.get().cloned()).naming(self.lets().clone())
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

    /// As [`bound`](Self::bound), with its problem. It refuses values that break a `require`.
    pub fn with_givens(&self, values: &[Option<Datum>], budget: &Budget) -> Result<Self> {
        if values.iter().all(Option::is_none) {
            return Ok(self.clone());
        }
        let (meter, (_, replacements)) = (&mut budget.meter(), bind(self.givens(), values));
        for requirement in self.requirements() {
            if substitute(requirement, &replacements, meter)? == Expr::number(0) {
                return Err(breach_of(requirement));
            }
        }
        let game = self.bound(values, budget)?;
        let problem = self.problem().bound(self.givens(), values, game.cast(), meter)?;
        Ok(game.posing(Some(problem)))
    }

    /// Refuses a question about a range of starts, some of which may break a `require`.
    pub fn require_every_start(&self) -> Result<()> {
        let Some(requirement) = self.requirements().first() else { return Ok(()) };
        let cause =
            format!("this runs through all starts, and some may break `require {}`", excerpt(&requirement.to_string()));
        Err(Error::unsupported(cause).with_help("leave out `require`, or solve the positions that keep to it"))
    }

    /// The game with values in the place of some `given`s, and without its problem.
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

/// The refusal of a start that breaks `requirement`.
pub fn breach_of(requirement: &Expr) -> Error {
    const LONGEST_QUOTED: usize = 200;
    let quoted = String::from_iter(requirement.to_string().chars().take(LONGEST_QUOTED));
    Error::input(format!("the position breaks `require {quoted}`")).with_help("give one that keeps to it")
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
