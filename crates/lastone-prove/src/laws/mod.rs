//! Laws of list games. Each turns a game on a list into a smaller one. `docs/laws.md` tells them for users.
//!
//! | Files | Job |
//! |---|---|
//! | `places`, `cuts`, `key`, `fold`, `alike`, `size` | one law each |
//! | `view`, `order` | the laws that others build on: take the gaps, or sort |
//! | `proved/` | the laws that can be read off the rules |
//! | `board`, `draw`, `oracle` | which lists are tried, and their true values |
//! | `law`, `trial` | what a law can do, and what it has to pass |
//! | `moves`, `term` | the moves of a long list, and short expressions |
//! | `recipe`, `stated` | what code is written from |
//! | `of_formula` | the move that goes with a formula |

mod alike;
mod board;
mod cuts;
pub(crate) mod draw;
mod fold;
mod key;
mod law;
pub(crate) mod moves;
mod of_formula;
mod oracle;
mod order;
mod places;
pub mod proved;
mod recipe;
mod size;
mod stated;
mod term;
mod trial;
mod view;

use dashu_int::IBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Op, Scope};
use lastone_lang::program::play::Play;
use lastone_lang::program::{Program, Verdict};
use lastone_lang::ruleset::Ruleset;

use self::board::{Board, Columns};
use self::draw::{unless_refuted, within_reach};
pub use self::law::Worth;
use self::law::{Valued, best_move};
pub use self::of_formula::move_of_formula;
use self::oracle::Oracle;
pub use self::recipe::{KeyedItems, KeyedPlay, Order, Recipe, Run};
use self::size::Size;
pub use self::stated::Stated;
use self::trial::{LARGEST_CONSTANT, Passed, Trial, require_a_step};
use crate::formulas::{Observation, refusal};

/// Looks for one law. It is told the lists that were asked about, if any.
type Prover = fn(&mut Trial, Option<&[Vec<i64>]>) -> Result<Option<Passed>>;

/// In the order in which they are tried.
const PROVERS: [Prover; 5] = [places::find, cuts::find, fold::find, key::find, alike::find];

/// A law that has passed its trial, and has no proof. Whatever is answered from it carries its [`Observation`].
pub struct Observed(Kind);

enum Kind {
    OfLists(Box<Passed>),
    OfASize(Box<Size>),
}

/// What a law makes of a position.
pub struct Ruling {
    pub verdict: Verdict,
    pub lead: Option<IBig>,
    /// A best move, if one was wanted and the law shows one.
    pub play: Option<Play>,
}

impl Ruling {
    fn new(worth: Worth, value: i64, play: Option<Play>) -> Self {
        Self { verdict: worth.verdict(value), lead: (worth == Worth::Lead).then(|| value.into()), play }
    }
}

/// Whether `program` is of the kind that laws speak of.
pub fn may_have_one(program: &Program) -> bool {
    let names = program.givens.iter().chain(program.variables.iter().map(|variable| &variable.name));
    names.into_iter().any(|name| name.is_list())
        && !(program.is_heap || program.moves_again() || program.has_lists_of_lists())
}

/// The steps for work that has to pass over the lists of `scope` a few times.
fn steps_for(scope: &Scope, least: u64) -> u64 {
    let entries: usize = scope.givens.iter().chain(&scope.state).map(|value| value.items().len()).sum();
    least + efforts::ENTRY_OF_A_LIST * entries as u64
}

impl Observed {
    /// A law that speaks of the position `asked`, or with none of all the starts of `game`.
    pub fn of(game: &Ruleset, asked: Option<&Scope>, budget: &Budget) -> Result<Option<Self>> {
        let Some(program) = game.program().filter(|program| may_have_one(program)) else { return Ok(None) };
        let look = budget.clone().with_effort(efforts::LOOK_FOR_A_LAW);
        if let Some(passed) = unless_refuted(of_lists(game, program, asked, &look), budget)?.flatten() {
            return Ok(Some(Self(Kind::OfLists(Box::new(passed)))));
        }
        let size = unless_refuted(Size::find(program, budget), budget)?.flatten();
        Ok(size.map(|size| Self(Kind::OfASize(Box::new(size)))))
    }

    /// `None` means that the law does not speak of this position. It fails if the position's own moves refute the law.
    pub fn decide(&mut self, scope: &Scope, wants_move: bool, budget: &Budget) -> Result<Option<Ruling>> {
        let reckoning = budget.clone().with_effort(steps_for(scope, efforts::ANSWER_OF_A_LAW));
        let meter = &mut reckoning.meter();
        let look = budget.clone().with_effort(steps_for(scope, efforts::MOVE_OF_A_LAW));
        // The answer stands without its move, also when the time is up.
        let if_in_time = |found: Result<Option<Play>>| Ok(within_reach(found, &budget.without_timeout())?.flatten());
        match &mut self.0 {
            Kind::OfASize(law) => {
                let Some(size) = law.size_of(scope, meter)? else { return Ok(None) };
                let play =
                    if wants_move { if_in_time(law.best_move(scope, size, &mut look.meter())) } else { Ok(None) };
                Ok(Some(Ruling::new(law.worth(), law.value(size)?, play?)))
            }
            Kind::OfLists(passed) => {
                let Passed { law, board, .. } = &mut **passed;
                let Some(columns) = allowed_columns(board, scope, meter)? else { return Ok(None) };
                let at = Valued { value: law.value(board, &columns, meter)?, scope: scope.clone(), columns };
                require_a_step(&mut **law, board, &at, budget)?;
                let play = if wants_move {
                    if_in_time(best_move(&mut **law, board, &at, &mut look.meter()))
                } else {
                    Ok(None)
                };
                Ok(Some(Ruling::new(law.worth(), at.value, play?)))
            }
        }
    }

    pub fn observation(&self) -> Observation {
        let formula = match &self.0 {
            Kind::OfLists(passed) => passed.law.losing(&passed.board),
            Kind::OfASize(law) => match law.recipe() {
                Recipe::Losing(losing) => Some(losing),
                _ => None,
            },
        };
        let formula = formula.map(|formula| formula.to_string());
        let holds_for = self.holds_for().map(|test| test.to_string());
        let (sentence, checked) = match &self.0 {
            Kind::OfLists(passed) => (passed.law.sentence(&passed.board), passed.checked.clone()),
            Kind::OfASize(law) => (law.sentence(), law.checked()),
        };
        Observation { formula, holds_for, sentence, checked }
    }

    /// The lists that it was checked on, unless those are all lists of numbers from 0.
    pub fn holds_for(&self) -> Option<Expr> {
        let Kind::OfLists(passed) = &self.0 else { return None };
        let Passed { law, board, .. } = &**passed;
        let tests = law.view().test(&board.lists[0]).into_iter().chain(board.scope());
        tests.reduce(|all, test| Expr::binary(Op::And, all, test))
    }

    /// What code needs to follow it, if code can.
    pub fn recipe(&self) -> Option<Recipe> {
        match &self.0 {
            Kind::OfLists(passed) => passed.law.recipe(&passed.board),
            Kind::OfASize(law) => Some(law.recipe()),
        }
    }
}

fn allowed_columns(board: &Board, scope: &Scope, meter: &mut Meter) -> Result<Option<Columns>> {
    match board.columns(scope, meter)? {
        Some(columns) if board.allows(&columns, scope, meter)? => Ok(Some(columns)),
        _ => Ok(None),
    }
}

fn of_lists(game: &Ruleset, program: &Program, asked: Option<&Scope>, budget: &Budget) -> Result<Option<Passed>> {
    let meter = &mut budget.meter();
    let board = Board::of(game, program, asked, meter)?;
    if board.horizon.number.max(board.horizon.len) > LARGEST_CONSTANT {
        return Ok(None);
    }
    let columns =
        asked.map(|asked| board.columns(asked, meter)?.ok_or_else(|| refusal("it is no start"))).transpose()?;
    let oracle = &mut Oracle::default();
    for prover in PROVERS {
        let found = prover(&mut Trial { board: board.clone(), oracle, budget }, columns.as_deref());
        if let Some(passed) = unless_refuted(found, budget)?.flatten() {
            return Ok(Some(passed));
        }
    }
    Ok(None)
}
