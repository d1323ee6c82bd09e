//! Picks the proof that generated code rests on.

use std::sync::Arc;

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::rules::{HeapGame, HeapKind};
use lastone_lang::ruleset::Ruleset;

use super::Analysis;
use super::MainValues;
use super::heaps::HeapValues;
use crate::fact::{Aim, Need, StateFact, Strategy, Subject};
use crate::values::Scale;

/// What the provers may spend where a loop would do instead, and where nothing else would.
const SHORT_EFFORT: u64 = 1 << 26;
const LONG_EFFORT: u64 = 1 << 28;

/// The starts that the code has to answer.
#[derive(Clone, Copy)]
pub(crate) struct Starts {
    pub is_many: bool,
    pub wants_values: bool,
    /// Whether a loop would do instead, which keeps the search for a proof short.
    pub is_optional: bool,
}

pub(crate) enum ProofOfCode<'a> {
    Positions(Arc<dyn Strategy>),
    /// Values that are proved for all heaps: Grundy values, unless only the outcome of a lone heap is wanted.
    Values(&'a mut HeapValues),
}

impl Analysis {
    pub(crate) fn basis_of_code(
        &mut self,
        game: &HeapGame,
        starts: Starts,
        has_code: &dyn Fn(&dyn Strategy) -> bool,
        budget: &Budget,
    ) -> Result<Option<ProofOfCode<'_>>> {
        let heaps = game.heap_count().unwrap_or(if starts.is_many { 3 } else { 1 });
        let need =
            Need::of_starts(game, heaps, None, if starts.wants_values { Aim::GrundyValues } else { Aim::Outcomes });
        let strategy = |analysis: &mut Self| {
            let found = analysis.strategies(&need).find(|strategy| !starts.wants_values && has_code(&***strategy));
            found.cloned().map(ProofOfCode::Positions)
        };
        if let Some(theorem) = strategy(self) {
            return Ok(Some(theorem));
        }
        if !self.prove_values(game, starts, budget)? {
            let effort = if starts.is_optional { SHORT_EFFORT } else { LONG_EFFORT };
            self.discover_within(effort, &need, budget)?;
        }
        if let Some(found) = strategy(self) {
            return Ok(Some(found));
        }
        let (has_values, misere) = (self.algebra_of_starts(game, budget)?.is_some(), game.rules().misere);
        let known = self.of_game(game);
        let MainValues { grundy, normal_outcomes: normal, misere_outcomes: in_misere } = &mut known.values;
        let outcomes = [known.starts.as_mut(), if misere { in_misere } else { normal }.as_mut()].into_iter().flatten();
        let mut all = grundy
            .as_mut()
            .filter(|_| has_values)
            .into_iter()
            .chain(outcomes.filter(|_| heaps == 1 && !starts.wants_values));
        Ok(all.find(|values| values.is_proved_for_all()).map(ProofOfCode::Values))
    }

    /// A fact about all starts of a program, or of one-line rules with open `given`s.
    pub(crate) fn fact_for_code(
        &mut self,
        game: &Ruleset,
        wants_values: bool,
        budget: &Budget,
    ) -> Result<Option<Arc<dyn StateFact>>> {
        let aim = if wants_values { Aim::GrundyValues } else { Aim::Outcomes };
        let need = Need::of_starts(Subject::General(game.clone()), game.heap_count().unwrap_or(1), None, aim);
        self.discover_within(SHORT_EFFORT, &need, budget)?;
        Ok(self.state_facts(&need).last().cloned())
    }

    fn discover_within(&mut self, effort: u64, need: &Need, budget: &Budget) -> Result<()> {
        match self.discover(need, &budget.clone().with_effort(effort)) {
            Err(error) if !budget.can_retry_after(&error) => Err(error),
            _ => Ok(()),
        }
    }

    /// Looks for a theorem or a period, no further than code could print it.
    fn prove_values(&mut self, game: &HeapGame, starts: Starts, budget: &Budget) -> Result<bool> {
        let (rules, is_lone_outcome) = (game.rules(), !starts.is_many && !starts.wants_values);
        let limit = match (rules.main.code.most_parts(), starts.is_optional) {
            (3, _) => 1 << 10,
            (2, true) => 1 << 14,
            (2, false) => 1 << 20,
            _ => 1 << 23,
        };
        let has_outcomes = is_lone_outcome && game.kind() == HeapKind::Takes && rules.opening.is_none();
        if self.algebra_of_starts(game, budget)?.is_some() {
            let limit = if has_outcomes && self.has_quick_outcomes(game) { 1 << 12 } else { limit };
            if self.heap_values(game, Scale::Grundy, budget)?.look(limit, budget)? {
                return Ok(true);
            }
        }
        if has_outcomes {
            let outcomes = self.heap_values(game, Scale::Outcome { misere: rules.misere }, budget)?;
            return outcomes.settle_briefly(u64::MAX, limit, rules.misere, budget).map(|()| outcomes.is_proved());
        } else if is_lone_outcome && !rules.heaps_add() && !rules.is_coupled() {
            self.prove_starts(game, 1 << 20, budget)?;
        }
        Ok(self.of_game(game).starts.is_some())
    }

    /// The heap by which the Grundy values of `game` have been through their period once, if they have a level one.
    pub(crate) fn level_end(&self, game: &HeapGame) -> Option<u64> {
        self.known_values(game, Scale::Grundy)?.level_cycle().map(|cycle| cycle.end())
    }
}
