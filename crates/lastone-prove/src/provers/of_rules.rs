//! Decides when an automaton is worth looking for, and for how long.

use std::sync::Arc;

use foldhash::HashMap;
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::expr::Var;
use lastone_lang::relation::Relation;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::{HeapGame, Rules};
use lastone_lang::ruleset::Ruleset;

use crate::automata::{OfHeaps, OfPositions, Solution, large_constants, within};
use crate::extent::Extent;
use crate::fact::{Fact, Ground};
use crate::need::{ALWAYS_GRUNDY, Aim, Need, Subject};
use crate::provers::{Byproduct, Prover, USUAL_SHARE};
use crate::theorems::ClosedForm;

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

pub(super) fn recruit(subject: &Subject) -> Option<Box<dyn Prover>> {
    let Subject::Heaps(games) = subject else { return None };
    let takes_only = |game: &HeapGame| game.rules().main.code.is_empty();
    games
        .iter()
        .any(takes_only)
        .then(|| Box::new(RulesProver { games: games.to_vec(), tried: HashMap::default(), values: None }) as _)
}

/// An automaton for a game that a theorem has solved, for want of another proof that the checker can follow.
pub fn for_a_certificate(game: &Ruleset, budget: &Budget) -> Result<Option<Solution>> {
    let Some(relation) = Relation::of_game(game) else { return Ok(None) };
    within(efforts::AUTOMATON_AS_AN_EXTRA, budget, |budget| Solution::of_outcomes(&relation, budget))
}

pub(super) fn full_effort(need: &Need, budget: &Budget) -> u64 {
    if budget.time_left().is_some() || need.is_far() { efforts::AUTOMATON } else { efforts::AUTOMATON_AS_AN_EXTRA }
}

pub(super) fn report_effort(budget: &Budget) -> u64 {
    if budget.time_left().is_some() { efforts::AUTOMATON_IN_A_REPORT } else { efforts::AUTOMATON_AS_AN_EXTRA }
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
            Aim::Report { is_settled: true } => outcomes(efforts::AUTOMATON_BESIDE_A_THEOREM).into_iter().collect(),
            Aim::Report { is_settled: false } => {
                let has_outcomes = self.tried.get(&Goal::Outcomes(need.heaps[0])) == Some(&u64::MAX);
                outcomes(report_effort(budget))
                    .into_iter()
                    .chain(values(efforts::AUTOMATON_AS_AN_EXTRA).filter(|_| has_outcomes && !is_misere))
                    .collect()
            }
            Aim::GrundyValues => values(full).collect(),
            Aim::Outcomes if need.heaps[..] != [1] && all_add => values(full).collect(),
            // The answer for a small heap has its Grundy value, as long as that can be had.
            Aim::Outcomes if !is_misere && need.largest.as_ref().is_some_and(|heap| *heap <= big(ALWAYS_GRUNDY)) => {
                values(efforts::AUTOMATON_AS_AN_EXTRA).chain(outcomes(full)).collect()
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
            Goal::Values(_) if ClosedForm::of(&game.rules().main, budget)?.is_some() => return Ok(None),
            Goal::Values(_) => &Rules { main: game.rules().main.clone(), ..Rules::default() },
            Goal::Outcomes(_) => game.rules(),
        };
        let Some(relation) = Relation::of_rules(rules, heaps).filter(|_| rules.givens.is_empty()) else {
            return Ok(None);
        };
        // A table finds a short period sooner, and it says more.
        if heaps == 1 && has_period(rules) && large_constants(&relation).is_empty() {
            return Ok(None);
        }
        let solve = if goal == Goal::Outcomes(heaps) { Solution::of_outcomes } else { Solution::of_values };
        let Some(solution) = within(effort, budget, |budget| solve(&relation, budget))? else { return Ok(None) };
        let solution = Arc::new(solution);
        if solution.has_values() {
            self.values = Some(Arc::clone(&solution));
        }
        Ok(Some(match goal {
            Goal::Values(_) => {
                let ground = Ground::AutomatonOfValues(OfHeaps { game: game.clone(), solution });
                Fact { scope: Extent::after_opening(), ground }
            }
            Goal::Outcomes(_) => {
                let ground = Ground::AutomatonOfHeaps(OfPositions { solution, rules: Box::new(rules.clone()) });
                Fact { scope: Extent { heaps: Some(heaps), ..Extent::default() }, ground }
            }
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

    fn byproduct(&self) -> Option<Byproduct> {
        self.values.clone().map(Byproduct::Values)
    }

    fn share(&self, need: &Need) -> f64 {
        if need.is_far() && !self.periods_serve(need) { 4.0 } else { USUAL_SHARE }
    }
}
