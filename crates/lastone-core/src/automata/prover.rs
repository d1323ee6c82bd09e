//! Decides when an automaton is worth looking for, and for how long.

use std::sync::Arc;

use foldhash::HashMap;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::expr::Var;
use lastone_lang::rules::HeapGame;
use lastone_lang::rules::Rules;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::ruleset::Ruleset;

use super::discover::within;
use super::facts::{OfHeaps, OfPositions};
use super::relation::Relation;
use super::solution::Solution;
use crate::explain::Explanation;
use crate::fact::ALWAYS_GRUNDY;
use crate::fact::{Aim, Fact, Need, Prover, Subject, USUAL_SHARE};
use crate::theorems;

/// What a look may cost in all: some seconds for a position that nothing else reaches, and less for a report.
const FULL_EFFORT: u64 = 1 << 32;
const REPORT_EFFORT: u64 = 1 << 28;
/// For what is only an extra, or is cheap to do without where no deadline would end the look.
pub(super) const SHORT_EFFORT: u64 = 1 << 24;
/// For the formula of one heap that a theorem has solved.
const GLANCE: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    /// The Grundy values of the main moves of the game with this index.
    Values(usize),
    /// The outcomes on so many heaps.
    Outcomes(usize),
}

struct RulesProver {
    games: Vec<HeapGame>,
    /// The effort that was not enough, or the most that there is for a goal that was reached.
    tried: HashMap<Goal, u64>,
    /// The last Grundy values that were found, for a certificate.
    values: Option<Arc<Solution>>,
}

pub(crate) fn recruit(subject: &Subject) -> Option<Box<dyn Prover>> {
    let Subject::Heaps(games) = subject else { return None };
    let takes_only = |game: &HeapGame| game.rules().main.code.is_empty();
    games
        .iter()
        .any(takes_only)
        .then(|| Box::new(RulesProver { games: games.to_vec(), tried: HashMap::default(), values: None }) as _)
}

/// An automaton for a game that a theorem has solved, for want of another proof that the checker can follow.
#[cfg(feature = "certificates")]
pub(crate) fn for_a_certificate(game: &Ruleset, budget: &Budget) -> Result<Option<Solution>> {
    let Some(relation) = Relation::of_game(game) else { return Ok(None) };
    within(SHORT_EFFORT, budget, |budget| Solution::of_outcomes(&relation, budget))
}

pub(super) fn full_effort(need: &Need, budget: &Budget) -> u64 {
    if budget.time_left().is_some() || need.is_far() { FULL_EFFORT } else { SHORT_EFFORT }
}

pub(super) fn report_effort(budget: &Budget) -> u64 {
    if budget.time_left().is_some() { REPORT_EFFORT } else { SHORT_EFFORT }
}

/// Whether the outcomes of one heap have a period that a table is sure to find, given time.
fn has_period(rules: &Rules) -> bool {
    let is_bounded =
        |amounts: &Amounts| amounts.bound().is_some() || rules.heaps_add() && amounts.constants().is_some();
    !rules.uses(Var::Heap) && rules.all_moves().all(|moves| moves.plain_takes().is_some_and(is_bounded))
}

impl RulesProver {
    /// Whether periods alone would decide the positions of `need`.
    fn periods_serve(&self, need: &Need) -> bool {
        let is_lone = need.heaps[..] == [1];
        self.games.iter().all(|game| has_period(game.rules()) && (is_lone || game.rules().is_impartial()))
    }

    /// What would serve `need`, the best first, and the effort that each deserves.
    fn goals(&self, need: &Need, budget: &Budget) -> Vec<(Goal, u64)> {
        let is_misere = self.games.iter().any(|game| game.rules().misere);
        // In misère play only a fixed set of amounts is known to go by its Grundy values.
        let adds = |rules: &Rules| {
            rules.is_impartial() && !rules.is_coupled() && (!is_misere || rules.main.amounts.is_fixed())
        };
        let all_add =
            self.games.iter().all(|game| adds(game.rules()) || game.rules().is_coupled() && self.games.len() > 1);
        let values =
            (0..self.games.len()).filter(|&index| all_add && adds(self.games[index].rules())).map(Goal::Values);
        let outcomes = (self.games.len() == 1).then(|| Goal::Outcomes(need.heaps[0]));
        let full = full_effort(need, budget);
        let (values, outcomes) =
            (|effort| values.map(move |goal| (goal, effort)), |effort| outcomes.map(|goal| (goal, effort)));
        match need.aim {
            Aim::Report { is_settled: true } if self.periods_serve(need) || need.heaps[..] != [1] => Vec::new(),
            Aim::Report { is_settled: true } => outcomes(GLANCE).into_iter().collect(),
            Aim::Report { is_settled: false } => {
                let has_outcomes = self.tried.get(&Goal::Outcomes(need.heaps[0])) == Some(&u64::MAX);
                outcomes(report_effort(budget))
                    .into_iter()
                    .chain(values(SHORT_EFFORT).filter(|_| has_outcomes && !is_misere))
                    .collect()
            }
            Aim::GrundyValues => values(full).collect(),
            Aim::Outcomes if need.heaps[..] != [1] && all_add => values(full).collect(),
            // The answer for a small heap has its Grundy value, as long as that can be had.
            Aim::Outcomes if !is_misere && need.largest.as_ref().is_some_and(|heap| *heap <= big(ALWAYS_GRUNDY)) => {
                values(SHORT_EFFORT).chain(outcomes(full)).collect()
            }
            Aim::Outcomes => outcomes(full).into_iter().collect(),
        }
    }

    fn reach(&mut self, goal: Goal, effort: u64, budget: &Budget) -> Result<Option<Fact>> {
        let (game, heaps) = match goal {
            Goal::Values(index) => (&self.games[index], 1),
            Goal::Outcomes(heaps) => (&self.games[0], heaps),
        };
        let rules = match goal {
            Goal::Values(_) if theorems::closed_form(&game.rules().main, budget)?.is_some() => return Ok(None),
            Goal::Values(_) => &Rules { main: game.rules().main.clone(), ..Rules::default() },
            Goal::Outcomes(_) => game.rules(),
        };
        let Some(relation) = Relation::of_rules(rules, heaps).filter(|_| rules.givens.is_empty()) else {
            return Ok(None);
        };
        // A table finds a short period sooner, and it says more.
        if heaps == 1 && has_period(rules) && relation.large_constants().is_empty() {
            return Ok(None);
        }
        let solve = if goal == Goal::Outcomes(heaps) { Solution::of_outcomes } else { Solution::of_values };
        let Some(solution) = within(effort, budget, |budget| solve(&relation, budget))? else { return Ok(None) };
        let solution = Arc::new(solution);
        if solution.has_values() {
            self.values = Some(Arc::clone(&solution));
        }
        Ok(Some(match goal {
            Goal::Values(_) => Fact::Values(game.clone(), Box::new(OfHeaps { solution })),
            Goal::Outcomes(_) => Fact::Positions(Box::new(OfPositions { solution, rules: rules.clone(), heaps })),
        }))
    }
}

impl Prover for RulesProver {
    fn name(&self) -> &'static str {
        "prover of automata"
    }

    fn prove(&mut self, need: &Need, budget: &Budget) -> Result<Option<Fact>> {
        for (goal, effort) in self.goals(need, budget) {
            if self.tried.get(&goal) < Some(&effort) {
                let fact = self.reach(goal, effort, budget)?;
                self.tried.insert(goal, if fact.is_some() { u64::MAX } else { effort });
                if fact.is_some() {
                    return Ok(fact);
                }
            }
        }
        Ok(None)
    }

    fn annotate(&self, report: &mut Explanation) {
        report.solution = self.values.clone();
    }

    fn share(&self, need: &Need) -> f64 {
        if need.is_far() && !self.periods_serve(need) { 4.0 } else { USUAL_SHARE }
    }
}
