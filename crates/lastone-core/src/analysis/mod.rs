//! The only place that picks a method. It keeps what it learns, and every question reads that.
//!
//! | File | Picks the way to |
//! |---|---|
//! | `attempts` | the winner and the best moves of a position |
//! | `on_heaps` | the same, in the attempts that read the `fast_form` of a position |
//! | `lone` | a range of lone heaps, and a proof for all of them |
//! | `for_code` | what generated code rests on |
//! | `ranges` | any game as one on heaps, for the questions about ranges |
//! | `rows` | the rows of a table, and their totals |
//! | `tally` | the number of losing positions |
//! | `length` | the number of moves |
//! | `coins` | best play on a row of coins |
//! | `heaps/` | the values of single heaps: a theorem, a period, a table or a search |
//! | `quotients/` | misère play of heaps that are not tame |
//! | `programs/` | all of that for a game that has no fast form |
//! | `provers` | a fact that none of those gives |
//! | `conjectures/` | an answer that is only observed, where the caller allows one |

pub(crate) mod algebra;
mod attempts;
pub(crate) mod coins;
pub(crate) mod conjectures;
pub(crate) mod decision;
mod enumerate;
mod fast_form;
#[cfg(feature = "code")]
pub(crate) mod for_code;
mod glance;
pub(crate) mod heaps;
pub(crate) mod length;
pub(crate) mod lone;
mod on_heaps;
pub(crate) mod pairs;
pub(crate) mod programs;
mod provers;
mod quotients;
pub(crate) mod ranges;
pub(crate) mod rows;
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
use lastone_lang::rules::HeapGame;
use lastone_lang::search::Search;
use lastone_prove::fact::Fact;
use lastone_prove::formulas::Conjecture;
use lastone_prove::need::{Need, Subject};
use lastone_prove::provers::{QuotientProver, QuotientWork};
use lastone_prove::values::Scale;
use lastone_prove::values::grid::Grid;
use provers::Provers;
use turns::TurnValues;

#[derive(Default)]
pub(crate) struct Analysis {
    method: Method,
    games: HashMap<HeapGame, OfGame>,
    subjects: HashMap<Subject, OfSubject>,
    programs: programs::Programs,
    /// Whether the provers already run beside the current work.
    is_racing: bool,
    /// What it takes for granted without a proof. Whatever it answers must say so.
    assumed: Option<Arc<Conjecture>>,
}

/// What has been learnt about the heaps of one game.
struct OfGame {
    values: MainValues,
    /// The outcomes of lone heaps at the opening, where those are not the main moves' own.
    starts: Option<HeapValues>,
    /// How many heaps were searched for their period.
    starts_sought: u64,
    turns: Option<TurnValues>,
    grid: Option<Grid>,
    /// The Grundy values of a group of coupled heaps, for sums with other games.
    group_values: Option<Search>,
}

/// What has been learnt about whole positions of one subject.
struct OfSubject {
    facts: Vec<Arc<Fact>>,
    provers: Arc<Mutex<Provers>>,
    search: Option<Search>,
    quotient_work: Option<Arc<Mutex<QuotientWork>>>,
}

/// The values of single heaps under the main moves of a game.
#[derive(Default)]
struct MainValues {
    grundy: Option<HeapValues>,
    normal_outcomes: Option<HeapValues>,
    misere_outcomes: Option<HeapValues>,
}

impl MainValues {
    fn on(&self, scale: Scale) -> Option<&HeapValues> {
        match scale {
            Scale::Grundy => self.grundy.as_ref(),
            Scale::Outcome { misere: false } => self.normal_outcomes.as_ref(),
            Scale::Outcome { misere: true } => self.misere_outcomes.as_ref(),
        }
    }

    fn slot(&mut self, scale: Scale) -> &mut Option<HeapValues> {
        match scale {
            Scale::Grundy => &mut self.grundy,
            Scale::Outcome { misere: false } => &mut self.normal_outcomes,
            Scale::Outcome { misere: true } => &mut self.misere_outcomes,
        }
    }
}

impl Analysis {
    /// An analysis that uses only `method`.
    pub(crate) fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    fn of_game(&mut self, game: &HeapGame) -> &mut OfGame {
        self.games.entry(game.clone()).or_insert_with(|| OfGame {
            values: Default::default(),
            starts: None,
            starts_sought: 0,
            turns: None,
            grid: None,
            group_values: None,
        })
    }

    fn of_subject(&mut self, subject: &Subject) -> &mut OfSubject {
        self.subjects.entry(subject.clone()).or_insert_with(|| {
            let games = match subject {
                Subject::Heaps(games) => &games[..],
                Subject::General(_) => &[],
            };
            let theorem = if let [game] = games { Fact::criterion(game.rules()) } else { None };
            let quotient_work = QuotientWork::of(games);
            let provers = Provers::of(subject, quotient_work.as_ref().map(QuotientProver::sharing));
            OfSubject {
                facts: theorem.into_iter().map(Arc::new).collect(),
                provers: Arc::new(Mutex::new(provers)),
                search: None,
                quotient_work,
            }
        })
    }

    fn may_use_proofs(&self) -> bool {
        matches!(self.method, Method::Auto | Method::Pattern)
    }

    /// The known facts that decide the positions of `need`, the earliest first.
    pub(crate) fn facts<'a>(&'a mut self, need: &'a Need) -> impl Iterator<Item = &'a Arc<Fact>> {
        let may_use = self.may_use_proofs();
        self.of_subject(&need.subject).facts.iter().filter(move |fact| may_use && fact.covers(need))
    }

    /// The same facts, if some question has been about their subject.
    pub(crate) fn known_facts<'a>(&'a self, need: &Need) -> impl Iterator<Item = &'a Arc<Fact>> {
        let known = self.subjects.get(&need.subject).filter(|_| self.may_use_proofs());
        known.into_iter().flat_map(|known| &known.facts).filter(move |fact| fact.covers(need))
    }

    /// The values for the main moves of `game`, whose heaps must be independent.
    pub(crate) fn heap_values(&mut self, game: &HeapGame, scale: Scale, budget: &Budget) -> Result<&mut HeapValues> {
        let method = self.method;
        match self.of_game(game).values.slot(scale) {
            Some(values) => Ok(values),
            empty => Ok(empty.insert(HeapValues::new(&game.rules().main, scale, method, budget)?)),
        }
    }

    /// The same values, if some question has asked for them.
    pub(crate) fn known_values(&self, game: &HeapGame, scale: Scale) -> Option<&HeapValues> {
        self.games.get(game)?.values.on(scale)
    }
}
