//! What a prover yields, and every question reads: the values of single heaps, or the outcome of whole positions.

use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::natural::big;
use lastone_lang::expr::Datum;
use lastone_lang::position::Heaps;
use lastone_lang::program::Verdict;
use lastone_lang::rules::HeapGame;
use lastone_lang::rules::Turn;
use lastone_lang::rules::generate::Step;
use lastone_lang::ruleset::Ruleset;
use smallvec::SmallVec;

use crate::codegen::Draft;
use crate::count::{Census, Losers};
use crate::explain::Explanation;
use crate::pattern::Period;
use crate::values::Values;

/// Hours of work for the quickest kernel, so that only a proof reaches further.
pub(crate) const FARTHEST: u64 = 1 << 42;

/// The games of a position's groups, in order.
pub(crate) type Games = SmallVec<[HeapGame; 1]>;

/// The games that a question is about, by their shape.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Heaps(Games),
    /// One game that has no fast form.
    General(Ruleset),
}

impl From<&HeapGame> for Subject {
    fn from(game: &HeapGame) -> Self {
        Self::Heaps([game.clone()].into())
    }
}

/// The positions that a question is about.
#[derive(Clone)]
pub(crate) struct Need {
    pub subject: Subject,
    /// How many heaps each game has.
    pub heaps: SmallVec<[usize; 1]>,
    /// No heap is larger. A report may be of all heaps.
    pub largest: Option<UBig>,
    pub turn: Turn,
    pub aim: Aim,
}

/// What a question wants to know of its positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Outcomes,
    GrundyValues,
    /// All that can be proved. It is settled if a theorem or a period gives the outcomes already.
    Report {
        is_settled: bool,
    },
}

impl Need {
    pub(crate) fn of(position: &Heaps) -> Self {
        let groups = &position.groups;
        Self {
            subject: Subject::Heaps(games_of(position)),
            heaps: groups.iter().map(|group| group.heaps.len()).collect(),
            largest: groups.iter().flat_map(|group| group.heaps.iter()).max().cloned(),
            turn: position.turn.clone(),
            aim: Aim::Outcomes,
        }
    }

    /// The starts of one game on so many `heaps`.
    pub(crate) fn of_starts(subject: impl Into<Subject>, heaps: usize, largest: Option<&UBig>, aim: Aim) -> Self {
        Self { subject: subject.into(), heaps: [heaps].into(), largest: largest.cloned(), turn: Turn::opening(), aim }
    }

    /// The games on heaps that it is about.
    pub(crate) fn games(&self) -> &[HeapGame] {
        match &self.subject {
            Subject::Heaps(games) => games,
            Subject::General(_) => &[],
        }
    }

    /// Whether a `first move` clause decides the turn's moves.
    pub(crate) fn is_at_opening(&self) -> bool {
        self.turn.is_opening && self.games().iter().any(|game| game.rules().opening.is_some())
    }

    /// Whether no table could reach the heaps.
    pub(crate) fn is_far(&self) -> bool {
        self.largest.as_ref().is_none_or(|largest| *largest >= big(FARTHEST))
    }
}

pub(crate) fn games_of(position: &Heaps) -> Games {
    position.groups.iter().map(|group| group.game.clone()).collect()
}

pub(crate) enum Fact {
    /// The Grundy values of this game's main moves.
    Values(HeapGame, Box<dyn HeapFact>),
    Positions(Box<dyn Strategy>),
    States(Box<dyn StateFact>),
}

/// A prover starts afresh at each turn and its steps are slow, so this share costs about a twentieth of the time.
pub(crate) const USUAL_SHARE: f64 = 1.0 / 48.0;

/// A search for a proof about one list of games. It may keep its work from one call to the next.
pub(crate) trait Prover: Send + Sync {
    /// What the trace calls it.
    fn name(&self) -> &'static str;

    /// A new fact that serves `need`. `None` means that no budget would give one, and should come at once where the
    /// rules show that. Under a budget with no deadline it must end by itself.
    fn prove(&mut self, need: &Need, budget: &Budget) -> Result<Option<Fact>>;

    /// While a table or a search is under way, it gets a turn each time that their work has doubled, of this part of it.
    fn share(&self, _need: &Need) -> f64 {
        USUAL_SHARE
    }

    /// Adds to a report what it has found short of a fact.
    fn annotate(&self, _report: &mut Explanation) {}
}

/// A theorem in words.
#[derive(Clone)]
pub(crate) struct Theorem {
    pub name: &'static str,
    /// What it claims, as a sentence.
    pub statement: String,
    /// Why it is true, in brief.
    pub argument: String,
    /// A noun phrase for the positions that lose, where one says it: `a multiple of 4`.
    pub losing: Option<String>,
}

impl Theorem {
    /// How to win, as a sentence.
    pub(crate) fn strategy(&self) -> String {
        self.losing.as_ref().map_or(self.statement.clone(), |losing| format!("Leave {losing}."))
    }
}

/// The Grundy value of every heap.
pub(crate) trait HeapFact: Values {
    fn theorem(&self, misere: bool) -> Theorem;

    /// An expression in `n` that is true where a lone heap loses, if there is a short one and no period gives it.
    fn losing_formula(&self, _misere: bool) -> Option<String> {
        None
    }

    fn grundy_period(&self) -> Option<Period>;

    /// The period of a lone heap's outcomes. Misère play is asked about only if the game [is tame](Self::is_tame).
    fn outcome_period(&self, misere: bool) -> Option<Period>;

    /// Whether no move splits, and every heap of value 0 that has a move has one to value 1.
    ///
    /// Misère sums of such games are played like misère Nim.
    fn is_tame(&self) -> bool;

    /// Writes `fn heap_value(n: heap) -> heap` in [pseudocode](crate::codegen), states its cost, and returns true. A short
    /// period needs none. It may add `fn take_to(n: heap, value: heap) -> heap`: the least take that leaves `value`, or 0.
    fn code(&self, _code: &mut Draft, _budget: &Budget) -> Result<bool> {
        Ok(false)
    }

    /// Whether a table is the quicker way to the values of many heaps.
    fn is_slow(&self) -> bool {
        false
    }

    /// An amount that leads from `heap` to `value`, for when the moves cannot be listed.
    fn known_take(&self, _heap: &UBig, _value: &UBig) -> Option<UBig> {
        None
    }

    /// What the first takes to a heap of `value` leave of `heap`, and how many there are if that is `wanted`.
    fn rests(&self, _heap: &UBig, _value: &UBig, _: Wanted, _: &mut Meter) -> Result<Option<(Vec<UBig>, UBig)>> {
        Ok(None)
    }

    /// The ways to split `heap` in two whose values xor to `value`: the first `limit` smaller parts, and how many.
    fn splits(
        &self,
        _heap: &UBig,
        _value: &UBig,
        _limit: usize,
        _meter: &mut Meter,
    ) -> Result<Option<(Vec<UBig>, UBig)>> {
        Ok(None)
    }
}

/// Some winning moves, and how many there are if that is known.
#[derive(Default)]
pub(crate) struct Winning {
    pub steps: Vec<Step>,
    pub count: Option<UBig>,
    /// Why some moves could not be looked at. With it, an empty list does not say that there is none.
    pub gap: Option<Error>,
}

impl Winning {
    /// All of the winning moves, given in any order and perhaps twice.
    pub(crate) fn all(steps: impl IntoIterator<Item = Step>) -> Self {
        let mut steps: Vec<Step> = steps.into_iter().collect();
        steps.sort_by_key(Step::rank);
        steps.dedup();
        Self { count: Some(steps.len().into()), steps, gap: None }
    }
}

/// How many winning moves a caller wants.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub limit: usize,
    pub count: bool,
}

impl Wanted {
    pub(crate) const ONE: Self = Self { limit: 1, count: false };
}

/// The outcome of whole positions, in normal or misère play as the rules say.
///
/// The `heaps` are those of all groups, one after another.
pub(crate) trait Strategy: Send + Sync {
    fn theorem(&self) -> Theorem;

    /// An expression in `n`, or in `a`, `b` and so on, that is true where a start loses, if there is a short one.
    fn losing_formula(&self) -> Option<String> {
        None
    }

    /// Whether it decides all the positions of `need`.
    fn applies(&self, need: &Need) -> bool {
        !need.is_at_opening()
    }

    fn first_wins(&self, heaps: &[UBig], turn: &Turn, meter: &mut Meter) -> Result<bool>;

    /// The first winning moves by heap and then by take. It may give more than are wanted.
    fn winning(&self, heaps: &[UBig], turn: &Turn, wanted: Wanted, meter: &mut Meter) -> Result<Winning>;

    /// How many starts lose, if that needs no look at each. The `census` has no total, and wants no sum.
    fn count_losing(&self, _census: &Census, _meter: &mut Meter) -> Result<Option<IBig>> {
        Ok(None)
    }

    /// As [`count_losing`](Self::count_losing), for any `census`.
    fn tally(&self, census: &Census, meter: &mut Meter) -> Result<Option<Losers>> {
        Ok(if census.is_plain() { self.count_losing(census, meter)?.map(Losers::counted) } else { None })
    }

    /// A sentence on how the theorem decides these `heaps`, where that is not plain from its statement.
    fn working(&self, _heaps: &[UBig], _meter: &mut Meter) -> Option<String> {
        None
    }

    /// Writes `first_wins` of a start in [pseudocode](crate::codegen), states its cost, and returns true. It takes a list
    /// if the heaps are `many`. It may add `winning_move`.
    fn code(&self, _code: &mut Draft, _many: bool, _budget: &Budget) -> Result<bool> {
        Ok(false)
    }

    /// Adds to a report what only this fact knows.
    fn annotate(&self, _report: &mut Explanation) {}
}

/// The outcome of a program's states, or the Grundy value of its heaps. `None` means that a state lies outside it.
pub(crate) trait StateFact: Send + Sync {
    fn theorem(&self) -> Theorem;

    /// In normal or misère play as the program says, with player 1 to move. For `heap`, of that heap alone.
    fn verdict(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<Verdict>>;

    fn grundy(&self, _heap: &[Datum], _meter: &mut Meter) -> Result<Option<UBig>> {
        Ok(None)
    }

    /// The states that winning moves leave, or with `grundy` the heaps of that value, and their number if it is known.
    ///
    /// It is asked only where there are too many moves to try each.
    fn winning(
        &self,
        _state: &[Datum],
        _grundy: Option<&UBig>,
        _wanted: Wanted,
        _meter: &mut Meter,
    ) -> Result<(Vec<Vec<Datum>>, Option<UBig>)> {
        Ok((Vec::new(), None))
    }

    /// As [`Strategy::working`].
    fn working(&self, _state: &[Datum], _meter: &mut Meter) -> Option<String> {
        None
    }

    /// How many starts lose, if that needs no look at each. Its heaps are the variables without a start value.
    fn tally(&self, _census: &Census, _meter: &mut Meter) -> Result<Option<Losers>> {
        Ok(None)
    }

    /// Writes `first_wins` of the code's inputs, or for a heap `heap_value`, states its cost, and returns true.
    fn code(&self, _code: &mut Draft, _is_heap: bool, _budget: &Budget) -> Result<bool> {
        Ok(false)
    }

    /// Adds to a report what only this fact knows.
    fn annotate(&self, _report: &mut Explanation) {}
}

/// A lone heap above this gets a Grundy value only if a pattern gives it at once.
pub(crate) const ALWAYS_GRUNDY: u64 = 1_000_000;
