//! The ways to decide a position, in the order in which they are tried.

use std::fmt;
use std::sync::Arc;

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::method::Method;
use lastone_base::natural::big;
use lastone_lang::position::choices::Choice;
use lastone_lang::position::{Heaps, Position};
use lastone_lang::program::Verdict;
use lastone_lang::rules::HeapKind;
use lastone_prove::need::{ALWAYS_GRUNDY, Need};
use lastone_prove::winning::Wanted;

use super::algebra::Algebra;
use super::decision::{Basis, Best, Decision};
use super::on_heaps::needs_each_opening;
use super::{Analysis, fast_form, glance};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Attempt {
    /// A theorem, or a fact that a prover has found.
    Fact,
    /// A law that takes a list apart, where the rules show one.
    Law,
    /// Each move of a `first move` clause in turn.
    Opening,
    /// A misère quotient.
    Quotient,
    /// The values of single heaps, added up.
    Values,
    /// The tables of a row of coins.
    Coins,
    /// The table that the plan of a program gives. Where a search may be quicker, the two take turns.
    Plan,
    /// A table of whole positions.
    Table,
    Search,
    /// The outcomes of single heaps, where their Grundy values were out of reach.
    Outcomes,
    /// A look for a move that wins at once.
    Glance,
}

/// What an attempt may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effort {
    /// So many steps, and only where [either a table or a search may be far quicker](Question::is_a_toss_up).
    Steps(u64),
    /// A few steps, and only where the program may have a plan that is yet to be worked out.
    BeforeAPlan,
    /// What is left of the budget.
    All,
    /// The same, or a moment if nothing is left.
    Extra,
    /// A moment, after the provers too have given up.
    LastResort,
}

/// The provers run beside these, and the list starts again whenever one of them has found a fact.
const ATTEMPTS: &[(Attempt, Effort)] = &[
    (Attempt::Fact, Effort::All),
    (Attempt::Law, Effort::All),
    (Attempt::Opening, Effort::All),
    (Attempt::Quotient, Effort::All),
    (Attempt::Values, Effort::Steps(1 << 24)),
    (Attempt::Search, Effort::Steps(1 << 24)),
    (Attempt::Coins, Effort::All),
    (Attempt::Search, Effort::BeforeAPlan),
    (Attempt::Plan, Effort::All),
    (Attempt::Values, Effort::Steps(1 << 27)),
    (Attempt::Search, Effort::Steps(1 << 28)),
    (Attempt::Values, Effort::All),
    (Attempt::Table, Effort::All),
    (Attempt::Search, Effort::All),
    (Attempt::Outcomes, Effort::Extra),
    (Attempt::Glance, Effort::LastResort),
];

struct Question<'a> {
    position: &'a Position,
    /// Its fast form, if its games have the shape for one.
    heaps: Option<Heaps>,
    /// The positions that a fact would have to cover, if one fact could decide it.
    need: Option<Need>,
    /// The moves to find on the heaps.
    wanted: Option<Wanted>,
    /// Whether a move of its program is wanted.
    wants_a_play: bool,
    /// How the values of the heaps add, once an attempt has asked.
    algebra: Option<Option<Algebra>>,
    /// Whether it is a row of coins whose table is large. Play may reach only a few of its stretches.
    has_many_stretches: bool,
}

impl Analysis {
    /// Decides `position`, and finds its best moves if any are `wanted`.
    pub(crate) fn decide(&mut self, position: &Position, wanted: Option<Wanted>, budget: &Budget) -> Result<Decision> {
        position.require_opening()?;
        let heaps = self.fast_form(position, budget)?;
        let need = match &heaps {
            Some(heaps) => Some(Need::of(heaps)),
            None => self.need_of_state(position, budget)?,
        };
        // A program lists its moves in the order written, which the fast form does not know.
        let as_written = wanted.filter(|_| position.has_state());
        let wanted = wanted.filter(|_| as_written.is_none());
        let has_many_stretches = self.needs_many_stretches(position, budget)?;
        let question = &mut Question {
            position,
            heaps,
            need,
            wanted,
            wants_a_play: as_written.is_some(),
            algebra: None,
            has_many_stretches,
        };
        let mut decision = self.answer(question, budget)?;
        if let Some(heaps) = decision.heaps.as_ref().filter(|_| position.has_state()) {
            decision.best.choices = self.restated(&decision.best.choices, heaps, position, 0, budget)?;
            decision.grundy.take_if(|_| !fast_form::is_of_heaps(position));
        }
        if let Some(wanted) = as_written {
            let best = self.best_as_written(position, &decision, None, wanted, &budget.untraced())?;
            // A glance has found its move after the budget ran out.
            if !best.choices.is_empty() || decision.best.choices.is_empty() {
                decision.best = best;
            }
        }
        Ok(decision)
    }

    fn answer(&mut self, question: &mut Question, budget: &Budget) -> Result<Decision> {
        let is_outermost = !self.is_racing;
        let (last_resorts, usual): (Vec<_>, Vec<_>) =
            ATTEMPTS.iter().partition(|(_, effort)| *effort == Effort::LastResort);
        let decided = match question.need.clone() {
            Some(need) => self.racing(&need, budget, |analysis, budget| {
                question.algebra = None;
                analysis.try_in_turn(&usual, question, budget)
            }),
            None => self.try_in_turn(&usual, question, budget),
        };
        match decided {
            Err(error) if error.is_undecided() && is_outermost => {
                self.try_in_turn(&last_resorts, question, budget).or(Err(error))
            }
            decided => decided,
        }
    }

    fn try_in_turn(
        &mut self,
        attempts: &[(Attempt, Effort)],
        question: &mut Question,
        budget: &Budget,
    ) -> Result<Decision> {
        let mut failure: Option<(Attempt, Error)> = None;
        for &(attempt, effort) in attempts {
            let limited;
            let allowance = match effort {
                Effort::Steps(_) if self.method != Method::Auto || !question.is_a_toss_up() => continue,
                Effort::BeforeAPlan if question.heaps.is_some() || !self.may_plan(question.position, budget)? => {
                    continue;
                }
                Effort::Steps(_) | Effort::BeforeAPlan | Effort::All
                    if failure.is_some() && budget.check().is_err() =>
                {
                    continue;
                }
                Effort::Extra | Effort::LastResort if self.method != Method::Auto => continue,
                Effort::All => budget,
                _ => {
                    limited = effort.within(budget);
                    &limited
                }
            };
            let error = match allowance
                .traced(Traced(attempt, effort), |budget| self.attempt(attempt, effort, question, budget))
            {
                Ok(Some(decision)) => return Ok(decision),
                Ok(None) => continue,
                Err(error) => error,
            };
            // A formula may fail where a table looks, and play never goes.
            if !error.is_undecided() && error.kind() != ErrorKind::Rules {
                return Err(error);
            }
            let has_more_to_come =
                matches!(effort, Effort::Steps(_) | Effort::BeforeAPlan) && budget.can_retry_after(&error);
            // How far a table or a quotient got says more than that a search failed too.
            let says_less = error.is_undecided()
                && failure.as_ref().is_some_and(|(earlier, first)| {
                    matches!(earlier, Attempt::Values | Attempt::Plan | Attempt::Quotient) && first.is_undecided()
                });
            if !has_more_to_come && !says_less {
                failure = Some((attempt, error));
            }
        }
        Err(failure.map_or_else(|| self.method.out_of_reach("no method applies to this position"), |(_, error)| error))
    }

    /// `None` means that the attempt does not apply.
    fn attempt(
        &mut self,
        attempt: Attempt,
        effort: Effort,
        question: &mut Question,
        budget: &Budget,
    ) -> Result<Option<Decision>> {
        let position = question.position;
        if !matches!(attempt, Attempt::Search | Attempt::Plan) && position.needs_a_search() {
            return Ok(None);
        }
        let Some(heaps) = question.heaps.clone() else {
            return match attempt {
                Attempt::Fact => self.by_state_fact(position, question.need.as_ref(), budget),
                Attempt::Law => self.by_law(position, question.wants_a_play, budget),
                Attempt::Quotient => self.by_quotient_of_states(position, budget),
                Attempt::Coins => self.by_coins(position, budget),
                Attempt::Plan => self.by_plan(position, budget),
                Attempt::Search => self.search_states(position, budget).map(Some),
                _ => Ok(None),
            };
        };
        if attempt == Attempt::Search && position.has_state() && matches!(self.method, Method::Auto | Method::Search) {
            return self.search_states(position, budget).map(Some);
        } else if attempt == Attempt::Glance {
            return Ok(at_a_glance(heaps, budget));
        }
        let Some(basis) = self.basis_on_heaps(attempt, effort, &heaps, question, budget)? else { return Ok(None) };
        self.conclude(basis, &heaps, question.wanted, budget).map(Some)
    }

    fn basis_on_heaps(
        &mut self,
        attempt: Attempt,
        effort: Effort,
        heaps: &Heaps,
        question: &mut Question,
        budget: &Budget,
    ) -> Result<Option<Basis>> {
        let need = question.need.as_ref().expect("heaps have a need");
        match attempt {
            Attempt::Fact => return Ok(self.facts(need).next().map(Arc::clone).map(Basis::Fact)),
            Attempt::Opening => return Ok(needs_each_opening(heaps).then_some(Basis::Opening)),
            Attempt::Law | Attempt::Coins | Attempt::Plan => return Ok(None),
            Attempt::Outcomes => return self.outcome_alone(heaps, budget),
            Attempt::Quotient if self.method != Method::Auto || !heaps.is_misere() || heaps.is_at_opening() => {
                return Ok(None);
            }
            _ if needs_each_opening(heaps) => return Ok(None),
            _ => {}
        }
        let algebra = match question.algebra {
            Some(algebra) => algebra,
            None => *question.algebra.insert(self.algebra_of(heaps, budget)?),
        };
        let is_alone = matches!(algebra, Some(Algebra::Alone { .. }));
        let is_searched = match self.method {
            Method::Search => algebra.is_none() || is_alone,
            Method::Auto => algebra.is_none() || effort != Effort::All || (is_alone && has_varying_amounts(heaps)),
            _ => false,
        };
        match (attempt, algebra) {
            (Attempt::Search, _) => Ok(is_searched.then_some(Basis::NEW_SEARCH)),
            _ if self.method == Method::Search && is_searched => Ok(None),
            (Attempt::Quotient, None) => self.by_quotient(heaps, need, budget),
            (Attempt::Values, Some(algebra)) => self.sum(heaps, algebra, budget).map(Basis::Sum).map(Some),
            (Attempt::Table, None) => self.table_of_states(heaps, budget).map(Some),
            _ => Ok(None),
        }
    }
}

impl Question<'_> {
    /// Where the amounts depend on the heap, a table tries them all, and a search only until one wins. But a search
    /// gives no Grundy value, which the answer owes to all but a large lone heap.
    fn is_a_toss_up(&self) -> bool {
        let Some(heaps) = self.heaps.as_ref().filter(|heaps| has_varying_amounts(heaps)) else {
            return self.has_many_stretches;
        };
        let is_large_and_alone = heaps.lone_heap().is_some_and(|heap| *heap > big(ALWAYS_GRUNDY) || heaps.is_misere());
        let is_owed_a_value = fast_form::is_of_heaps(self.position) && !is_large_and_alone;
        !is_owed_a_value && heaps.groups.iter().all(|group| group.game.kind() == HeapKind::Takes)
    }
}

fn has_varying_amounts(heaps: &Heaps) -> bool {
    heaps.groups.iter().any(|group| !group.game.rules().main.amounts.is_fixed())
}

fn at_a_glance(heaps: Heaps, budget: &Budget) -> Option<Decision> {
    let (part, step) = glance::ending_move(&heaps, budget)?;
    let best = Best { choices: vec![Choice::of_step(part, step)], ..Best::default() };
    Some(Decision { best, heaps: Some(heaps), ..Decision::new(Verdict::Win, Basis::Glance) })
}

impl Effort {
    fn within(self, budget: &Budget) -> Budget {
        match self {
            Self::Steps(steps) => budget.clone().with_effort(steps),
            Self::BeforeAPlan => budget.clone().with_effort(efforts::BEFORE_A_PLAN),
            Self::All => budget.clone(),
            Self::Extra => budget.or_a_moment(),
            Self::LastResort => budget.for_a_moment(),
        }
    }
}

/// An attempt as the trace names it.
struct Traced(Attempt, Effort);

impl fmt::Display for Traced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)?;
        match self.1 {
            Effort::Steps(steps) => write!(f, " within {steps} steps"),
            Effort::BeforeAPlan => write!(f, " within {} steps", efforts::BEFORE_A_PLAN),
            _ => Ok(()),
        }
    }
}
