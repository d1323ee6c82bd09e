//! Picks what generated code rests on.

use std::sync::Arc;

use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_codegen::{Approach, CodeOptions, Draft, Facts, HeapProof, Request, Source, Starts};
use lastone_lang::rules::{HeapGame, HeapKind};
use lastone_lang::ruleset::Ruleset;
use lastone_prove::fact::Fact;
use lastone_prove::formulas::{Conjecture, Diligence};
use lastone_prove::laws::Stated;
use lastone_prove::need::{Aim, Need, Subject};
use lastone_prove::values::Scale;

use super::{Analysis, MainValues};

/// The approaches that are tried, in order, before loops.
const APPROACHES: [Approach; 3] = [Approach::Proof, Approach::ProofOfAllStarts, Approach::Conjecture];

/// The largest heaps that a loop may serve where the caller names none. The first that fits in a table is taken.
const REACHES: [u64; 3] = [100_000, 1000, 30];

/// Tables of more letters than this fill a screen.
const LONG_TABLES: usize = 2000;

/// The code that `options` ask for.
pub(crate) fn source(game: &Ruleset, options: &CodeOptions, budget: &Budget) -> Result<Source> {
    let (settled, for_move) = options.for_game(game)?;
    let request = Request::new(game, &settled)?;
    let write = || {
        let mut code = draft(&request, budget)?;
        if let Some(options) = &for_move {
            code.absorb(draft(&Request::new(game, options)?, &budget.restarted())?)?;
        }
        request.finish(code)
    };
    if !request.leaves_the_reach_open() {
        return write();
    }
    let write_to = |reach: u64| source(game, &options.clone().with_to(reach), &budget.restarted());
    let mut reaches = REACHES.into_iter();
    let first_reach = if request.allows(Approach::Loops) { None } else { reaches.next() };
    let mut written = first_reach.map_or_else(write, write_to);
    for reach in reaches {
        if written.as_ref().is_err_and(needs_a_smaller_reach) {
            written = write_to(reach);
        }
    }
    written
}

fn needs_a_smaller_reach(error: &Error) -> bool {
    error.kind() == ErrorKind::Limit || error.settings().contains(&Setting::To)
}

/// The code of the first approach that `request` allows and that works.
fn draft(request: &Request, budget: &Budget) -> Result<Draft> {
    let mut unproved = None;
    for approach in APPROACHES.into_iter().filter(|&approach| request.allows(approach)) {
        let budget = if approach == Approach::Conjecture { budget.restarted() } else { budget.clone() };
        match request.draft(approach, &mut Analysis::default(), &budget) {
            Err(error) if error.is_undecided() => unproved = Some(error),
            Ok(code) => return Ok(quick_loop_in_place_of(&code, request, &budget).unwrap_or(code)),
            Err(error) => return Err(error),
        }
    }
    match unproved {
        Some(error) if !request.allows(Approach::Loops) => Err(request.advise_a_loop(error)),
        _ => request.draft(Approach::Loops, &mut Analysis::default(), &budget.restarted()),
    }
}

/// Within a judge's limits, a short loop that is quick reads better than the long tables of a proof.
fn quick_loop_in_place_of(proof: &Draft, request: &Request, budget: &Budget) -> Option<Draft> {
    if proof.size_of_tables() <= LONG_TABLES || !request.has_limits() || !request.allows(Approach::Loops) {
        return None;
    }
    request.draft(Approach::Loops, &mut Analysis::default(), &budget.restarted()).ok().filter(Draft::is_quick)
}

impl Facts for Analysis {
    fn of_heaps(
        &mut self,
        game: &HeapGame,
        starts: Starts,
        has_code: &dyn Fn(&Fact) -> bool,
        budget: &Budget,
    ) -> Result<Option<HeapProof<'_>>> {
        let heaps = game.heap_count().unwrap_or(if starts.is_many { 3 } else { 1 });
        let need =
            Need::of_starts(game, heaps, None, if starts.wants_values { Aim::GrundyValues } else { Aim::Outcomes });
        let known_fact = |analysis: &mut Self| {
            let found = analysis.facts(&need).find(|fact| !starts.wants_values && has_code(fact));
            found.cloned().map(HeapProof::Positions)
        };
        if let Some(theorem) = known_fact(self) {
            return Ok(Some(theorem));
        }
        if !self.prove_values(game, starts, budget)? {
            let effort = if starts.is_optional { efforts::PROOF_IN_PLACE_OF_A_LOOP } else { efforts::PROOF_FOR_CODE };
            self.discover_within(effort, &need, budget)?;
        }
        if let Some(found) = known_fact(self) {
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
        Ok(all.find(|values| values.is_proved_for_all()).map(|values| HeapProof::Values(values)))
    }

    fn of_states(&mut self, game: &Ruleset, wants_values: bool, budget: &Budget) -> Result<Option<Arc<Fact>>> {
        let aim = if wants_values { Aim::GrundyValues } else { Aim::Outcomes };
        let need = Need::of_starts(Subject::General(game.clone()), game.heap_count().unwrap_or(1), None, aim);
        self.discover_within(efforts::PROOF_IN_PLACE_OF_A_LOOP, &need, budget)?;
        Ok(self.known_facts(&need).last().cloned())
    }

    fn conjecture(&mut self, game: &Ruleset, wants_values: bool, budget: &Budget) -> Result<Conjecture> {
        Self::observe(game, wants_values, Diligence::FULL, budget)
    }

    fn law(&mut self, game: &Ruleset, is_observed: bool, budget: &Budget) -> Result<Option<Stated>> {
        if is_observed { Stated::observed(game, budget) } else { Stated::proved(game, budget) }
    }

    fn heaps_add(&mut self, game: &HeapGame, budget: &Budget) -> Result<bool> {
        Ok(self.algebra_of_starts(game, budget)?.is_some())
    }

    fn level_end(&self, game: &HeapGame) -> Option<u64> {
        self.known_values(game, Scale::Grundy)?.level_cycle().map(|cycle| cycle.end())
    }
}

impl Analysis {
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
}
