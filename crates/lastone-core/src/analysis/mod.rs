//! The only place that picks a method. It keeps what it learns, and every question reads that.
//!
//! | File | Picks the way to |
//! |---|---|
//! | `plan` | the winner and the winning moves of a position |
//! | `lone` | a range of lone heaps, and a proof for all of them |
//! | `for_code` | the proof that generated code rests on |
//! | `tally` | the number of losing positions |
//! | `length` | the number of moves |
//! | `heaps/` | the values of single heaps: a theorem, a period, a table or a search |
//! | `quotients/` | misère play of heaps that are not tame |
//! | `programs/` | all of that for a program |
//! | `provers` | a fact that none of those gives |

pub(crate) mod algebra;
mod enumerate;
mod finder;
pub(crate) mod for_code;
mod glance;
pub(crate) mod heaps;
mod length;
pub(crate) mod lone;
pub(crate) mod plan;
pub(crate) mod programs;
mod provers;
mod quotients;
pub(crate) mod shape;
pub(crate) mod sum;
mod tally;
#[cfg(test)]
mod tests;
mod trial;
mod turns;

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use heaps::HeapValues;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::method::Method;
use provers::Provers;
use quotients::{QuotientProver, QuotientWork};
use shape::Shape;
use turns::TurnValues;

use crate::fact::{Games, Need, StateFact, Strategy};
use crate::game::Game;
use crate::search::Search;
use crate::theorems;
use crate::values::Scale;
use crate::values::grid::Grid;

#[derive(Default)]
pub(crate) struct Analysis {
    method: Method,
    games: HashMap<Game, OfGame>,
    sums: HashMap<Games, OfSum>,
    programs: programs::Programs,
    /// Whether the provers already run beside the current work.
    is_racing: bool,
}

/// What has been learnt about the heaps of one game.
struct OfGame {
    shape: Shape,
    /// By [`slot`]: of the main moves, the Grundy values and the outcomes in normal and in misère play.
    values: [Option<HeapValues>; 3],
    /// The outcomes of lone heaps at the opening, where those are not the main moves' own.
    starts: Option<HeapValues>,
    /// How many heaps were searched for their period.
    starts_sought: u64,
    turns: Option<TurnValues>,
    grid: Option<Grid>,
    /// The Grundy values of a group of coupled heaps, for sums with other games.
    group_values: Option<Search>,
}

/// What has been learnt about whole positions under one list of games.
struct OfSum {
    strategies: Vec<Arc<dyn Strategy>>,
    state_facts: Vec<Arc<dyn StateFact>>,
    provers: Arc<Mutex<Provers>>,
    search: Option<Search>,
    quotient_work: Option<Arc<Mutex<QuotientWork>>>,
}

fn slot(scale: Scale) -> usize {
    match scale {
        Scale::Grundy => 0,
        Scale::Outcome { misere } => 1 + usize::from(misere),
    }
}

impl Analysis {
    /// An analysis that uses only `method`.
    pub(crate) fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    fn of_game(&mut self, game: &Game) -> &mut OfGame {
        self.games.entry(game.clone()).or_insert_with(|| OfGame {
            shape: Shape::of(game.rules()),
            values: Default::default(),
            starts: None,
            starts_sought: 0,
            turns: None,
            grid: None,
            group_values: None,
        })
    }

    fn of_sum(&mut self, games: &Games) -> &mut OfSum {
        self.sums.entry(games.clone()).or_insert_with(|| {
            let theorem = if let [game] = &games[..]
                && game.require_one_line().is_ok()
            {
                theorems::strategy(game.rules())
            } else {
                None
            };
            let strategies = theorem.into_iter().map(Arc::from).collect();
            let quotient_work = QuotientWork::of(games);
            let provers = Provers::of(games, quotient_work.as_ref().map(QuotientProver::sharing));
            OfSum {
                strategies,
                state_facts: Vec::new(),
                provers: Arc::new(Mutex::new(provers)),
                search: None,
                quotient_work,
            }
        })
    }

    pub(crate) fn shape(&mut self, game: &Game) -> Shape {
        self.of_game(game).shape
    }

    fn may_use_proofs(&self) -> bool {
        matches!(self.method, Method::Auto | Method::Pattern)
    }

    /// The known facts that decide the positions of `need`, the earliest first.
    pub(crate) fn strategies<'a>(&'a mut self, need: &'a Need) -> impl Iterator<Item = &'a Arc<dyn Strategy>> {
        let may_use = self.may_use_proofs();
        self.of_sum(&need.games).strategies.iter().filter(move |strategy| may_use && strategy.applies(need))
    }

    /// The known facts about the program of `need`, the earliest first.
    pub(crate) fn state_facts(&self, need: &Need) -> &[Arc<dyn StateFact>] {
        self.sums.get(&need.games).filter(|_| self.may_use_proofs()).map_or(&[], |sum| &sum.state_facts)
    }

    /// The values for the main moves of `game`, whose heaps must be independent.
    pub(crate) fn heap_values(&mut self, game: &Game, scale: Scale, budget: &Budget) -> Result<&mut HeapValues> {
        let method = self.method;
        match &mut self.of_game(game).values[slot(scale)] {
            Some(values) => Ok(values),
            empty => Ok(empty.insert(HeapValues::new(&game.rules().main, scale, method, budget)?)),
        }
    }

    /// The same values, if some question has asked for them.
    pub(crate) fn known_values(&self, game: &Game, scale: Scale) -> Option<&HeapValues> {
        self.games.get(game)?.values[slot(scale)].as_ref()
    }
}
