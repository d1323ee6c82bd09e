//! Answers from a conjecture, where nothing else answers in half the time.
//!
//! For one-line rules a conjecture is put into an [`Analysis`] of its own, which finds moves, sums and counts as it
//! would from a theorem. A [`Supposition`] keeps that analysis apart from those that prove.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use lastone_base::advice::Shortage;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::expr::{Datum, Scope};
use lastone_lang::position::Heaps;
use lastone_lang::program::{Program, Verdict};
use lastone_lang::rules::HeapGame;
use lastone_lang::rules::{Rules, Turn};
use lastone_lang::ruleset::Ruleset;
use lastone_lang::ruleset::Spelling;

use super::conjecture::{Conjecture, Footing};
use super::logic::Labels;
use super::of_rules::scope_of_heaps;
use super::report::Observation;
use super::tested::{Diligence, refusal};
use crate::analysis::Analysis;
use crate::count::{Census, Losers};
use crate::fact::{Fact, HeapFact, Need, StateFact, Strategy, Subject, Theorem, Wanted, Winning};
use crate::pattern::Period;
use crate::values::{Band, Scale, Values};

/// Stands for half the timeout where there is none: some ten seconds.
const PATIENCE: u64 = 1 << 32;
/// A conjecture needs no more memory than this.
const ROOM: u64 = 1 << 28;

/// Who is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attempt {
    Exact,
    /// The exact methods have given up, and hold memory that they should give back.
    Conjecture {
        is_cramped: bool,
    },
}

/// Gives the exact methods half of the time, then a conjecture, and if there is none the exact methods the rest.
///
/// Once a conjecture `is_at_hand` they get only a moment, so that a batch does not wait at every position.
pub(crate) fn or_conjectured<T>(
    is_at_hand: bool,
    budget: &Budget,
    mut attempt: impl FnMut(Attempt, &Budget) -> Result<T>,
) -> Result<T> {
    let half = match budget.time_left() {
        Some(left) => budget.clone().with_timeout(left / 2),
        None => budget.clone().with_effort(PATIENCE),
    };
    let half = if is_at_hand { half.with_effort(1 << 20) } else { half };
    let undecided = match attempt(Attempt::Exact, &half) {
        Err(error) if budget.can_retry_after(&error) => error,
        ended => return ended,
    };
    let refused = match attempt(Attempt::Conjecture { is_cramped: budget.memory_left() < ROOM }, budget) {
        Err(error) if error.is_undecided() => error,
        ended => return ended,
    };
    let last =
        if undecided.shortage() == Some(Shortage::Time) { attempt(Attempt::Exact, budget) } else { Err(undecided) };
    last.map_err(|error| match refused.message() {
        reason if error.is_undecided() && reason != error.message() => error.adding(reason),
        _ => error,
    })
}

/// An analysis that takes a conjecture for granted. Whatever it answers must carry the observation.
pub(crate) struct Supposition {
    pub analysis: Analysis,
    pub observation: Observation,
    conjecture: Arc<Conjecture>,
    /// The game that it is about, which may be one of a sum.
    game: Ruleset,
    subject: Subject,
    /// The number of heaps that it is for, unless they add.
    heaps: Option<usize>,
}

impl Supposition {
    /// A conjecture on the Grundy values of `game` where `need` takes those, and otherwise on who loses. It covers the
    /// `heaps` of that game, and is checked at the end of the range that is needed.
    pub(crate) fn of(need: &Need, game: &Ruleset, heaps: &[UBig], wants_values: bool, budget: &Budget) -> Result<Self> {
        let found = Self::for_positions(need, game, heaps, wants_values, budget)?;
        if let Some(largest) = &need.largest {
            found.conjecture.check_near_size(largest, budget)?;
        }
        Ok(found)
    }

    /// As [`of`](Self::of), for a caller that [checks](Self::check_near) each position that it answers.
    pub(crate) fn for_positions(
        need: &Need,
        game: &Ruleset,
        heaps: &[UBig],
        wants_values: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let on_heaps = match game.spelling() {
            Spelling::Program { written, .. } => return Self::of_program(need, game, written, budget),
            Spelling::OneLine(on_heaps) => on_heaps,
        };
        let rules = on_heaps.rules();
        let adds = rules.is_impartial() && !rules.is_coupled() && !rules.misere;
        let needs_values = wants_values || need.heaps[..] != [1];
        let supposing = |conjecture: Conjecture, heaps: Option<usize>| {
            let observation = conjecture.observation().clone();
            let conjecture = Arc::new(conjecture);
            let supposed = Box::new(Supposed { conjecture: Arc::clone(&conjecture), rules: rules.clone() });
            let fact =
                if heaps.is_some() { Fact::Positions(supposed) } else { Fact::Values(on_heaps.clone(), supposed) };
            Ok(Self {
                analysis: Analysis::granting(need, fact, budget)?,
                observation,
                conjecture,
                game: game.clone(),
                subject: need.subject.clone(),
                heaps,
            })
        };
        // Without Grundy values, no move of a game that splits can be judged.
        if adds && (needs_values || rules.splits()) {
            let main = HeapGame::new(Rules { main: rules.main.clone(), ..Rules::default() });
            let asked: Vec<_> = heaps.chunks(1).map(scope_of_heaps).collect();
            match Conjecture::of_rules(&main, (Labels::Grundy, 1), &asked, Diligence::FULL, budget) {
                Err(error) if budget.can_retry_after(&error) && !needs_values => {}
                found => return supposing(found?, None),
            }
        }
        let (&[count], true) = (&need.heaps[..], need.turn == Turn::opening()) else {
            return Err(refusal("one is sought only for the start of a game, or for heaps that add"));
        };
        let asked = (heaps.len() == count).then(|| scope_of_heaps(heaps));
        supposing(
            Conjecture::of_rules(on_heaps, (Labels::Losing, count), asked.as_slice(), Diligence::FULL, budget)?,
            Some(count),
        )
    }

    /// For the ranges of a program whose `given`s have been put in.
    fn of_program(need: &Need, game: &Ruleset, program: &Program, budget: &Budget) -> Result<Self> {
        let conjecture = Arc::new(Conjecture::of_program(program, &[], Diligence::FULL, budget)?);
        let observation = conjecture.observation().clone();
        let supposed = Supposed { conjecture: Arc::clone(&conjecture), rules: Rules::default() };
        let fact = Fact::States(Box::new(SupposedStates { supposed, program: program.clone() }));
        Ok(Self {
            analysis: Analysis::granting(need, fact, budget)?,
            observation,
            conjecture,
            game: game.clone(),
            subject: need.subject.clone(),
            heaps: None,
        })
    }

    /// Fails if the moves at or near `position` refute the conjecture.
    pub(crate) fn check_near(&self, position: &Heaps, budget: &Budget) -> Result<()> {
        let groups = position.groups.iter().filter(|group| Some(&group.game) == self.game.one_line());
        let starts = groups.flat_map(|group| group.heaps.chunks(self.heaps.unwrap_or(1).max(1)));
        self.conjecture.check_near(&starts.map(scope_of_heaps).collect::<Vec<_>>(), budget)
    }

    pub(crate) fn serves(&self, need: &Need) -> bool {
        self.subject == need.subject
            && self.heaps.is_none_or(|heaps| need.heaps[..] == [heaps] && need.turn == Turn::opening())
    }
}

impl Analysis {
    /// Whether a moment's work gives the Grundy values of `game` at every size.
    pub(crate) fn is_settled_soon(&mut self, game: &HeapGame, budget: &Budget) -> bool {
        self.settle(game, None, &budget.for_a_moment()).ok();
        self.known_values(game, Scale::Grundy).is_some_and(|values| values.is_proved_for_all())
    }
}

/// A conjecture in the dress of a fact. Only a [`Supposition`] holds one.
struct Supposed {
    conjecture: Arc<Conjecture>,
    rules: Rules,
}

impl Supposed {
    fn label(&self, heaps: &[UBig], meter: &mut Meter) -> Result<UBig> {
        let label = self.conjecture.label(&scope_of_heaps(heaps), meter)?;
        label.try_into().map_err(|_| refusal("the formula gives a value below 0"))
    }

    fn counts(&self, low: &UBig, high: &UBig) -> Option<Vec<(u32, UBig)>> {
        if let Footing::Period(period) = &self.conjecture.basis { period.counts(low, high) } else { None }
    }

    fn as_theorem(&self) -> Theorem {
        let observation = self.conjecture.observation();
        let (statement, argument) = (observation.sentence.clone(), observation.checked.to_string());
        Theorem { name: "an observation that is not proved", statement, argument, losing: None }
    }
}

impl Values for Supposed {
    fn value(&mut self, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        self.label(std::slice::from_ref(heap), meter)
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        let bands = crate::count::histogram::bands(self, low, high, meter.budget())?;
        Ok(crate::count::histogram::count_of(&bands, value))
    }

    fn histogram(&self, low: &UBig, high: &UBig, _: &mut Meter) -> Result<Option<Vec<Band>>> {
        let band = |(value, count): (u32, UBig)| Band::single(value.into(), count);
        Ok(self.counts(low, high).map(|counts| counts.into_iter().map(band).collect()))
    }
}

impl HeapFact for Supposed {
    fn theorem(&self, _misere: bool) -> Theorem {
        self.as_theorem()
    }

    fn grundy_period(&self) -> Option<Period> {
        if let Footing::Period(period) = &self.conjecture.basis { Some(period.cycle.into()) } else { None }
    }

    fn outcome_period(&self, _misere: bool) -> Option<Period> {
        self.grundy_period().filter(|period| period.saltus.is_zero())
    }

    fn is_tame(&self) -> bool {
        false
    }
}

impl Strategy for Supposed {
    fn theorem(&self) -> Theorem {
        self.as_theorem()
    }

    fn applies(&self, need: &Need) -> bool {
        need.heaps[..] == [self.conjecture.inputs.len()] && need.turn == Turn::opening()
    }

    fn first_wins(&self, heaps: &[UBig], _: &Turn, meter: &mut Meter) -> Result<bool> {
        Ok(self.label(heaps, meter)?.is_zero())
    }

    /// The first move to a start that loses. Where moves leave no start, none is known.
    fn winning(&self, heaps: &[UBig], turn: &Turn, _: Wanted, meter: &mut Meter) -> Result<Winning> {
        let (mut steps, inner) = (Vec::new(), &mut meter.budget().meter());
        if self.rules.is_impartial() && self.rules.opening.is_none() {
            self.rules.main.for_each(heaps, turn, meter, &mut |step| {
                let after = step.apply(heaps);
                steps.extend((after.len() == heaps.len() && self.label(&after, inner)?.is_one()).then_some(step));
                Ok(steps.is_empty())
            })?;
        }
        Ok(Winning { steps, count: None, gap: Some(refusal("it names no winning move")) })
    }

    fn tally(&self, census: &Census, _: &mut Meter) -> Result<Option<Losers>> {
        let (Footing::Period(period), 1) = (&self.conjecture.basis, census.tuples.heaps) else { return Ok(None) };
        let lost = u32::from(self.conjecture.labels() == Labels::Losing);
        Ok(period.counts(census.from, census.to).map(|counts| Losers {
            count: counts.into_iter().filter(|(label, _)| *label == lost).map(|(_, count)| count).sum::<UBig>().into(),
            sum: census.wants_sum.then(|| period.sum_of(lost, census.from, census.to)),
        }))
    }
}

struct SupposedStates {
    supposed: Supposed,
    program: Program,
}

impl SupposedStates {
    fn label(&self, state: &[Datum], meter: &mut Meter) -> Result<IBig> {
        let scope = Scope::of(Vec::new(), state.to_vec());
        super::require_a_start(&self.program, &scope, meter)?;
        self.supposed.conjecture.label(&scope, meter)
    }
}

impl StateFact for SupposedStates {
    fn theorem(&self) -> Theorem {
        self.supposed.as_theorem()
    }

    fn verdict(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<Verdict>> {
        let is_grundy = self.supposed.conjecture.labels() == Labels::Grundy;
        Ok(Some(Verdict::of_win(self.label(state, meter)?.is_zero() != is_grundy)))
    }

    fn grundy(&self, heap: &[Datum], meter: &mut Meter) -> Result<Option<UBig>> {
        let is_grundy = self.supposed.conjecture.labels() == Labels::Grundy;
        Ok(self.label(heap, meter)?.try_into().ok().filter(|_| is_grundy))
    }

    fn tally(&self, census: &Census, meter: &mut Meter) -> Result<Option<Losers>> {
        Strategy::tally(&self.supposed, census, meter)
    }
}
