//! Proofs that have to be searched for. They run beside the tables and searches, and after those have given up.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lastone_base::advice::{Setting, Shortage};
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::{efforts, limits};
use lastone_prove::fact::Fact;
use lastone_prove::need::{Need, Subject};
use lastone_prove::provers::{Byproduct, Prover, recruit};
use lastone_prove::values::Scale;

use super::Analysis;

pub(super) struct Provers {
    provers: Vec<Box<dyn Prover>>,
    found: Option<Fact>,
}

impl Provers {
    /// The listed provers, and `last` one that may never end.
    pub(super) fn of(subject: &Subject, last: Option<Box<dyn Prover>>) -> Self {
        let mut provers = recruit(subject);
        provers.extend(last);
        Self { provers, found: None }
    }

    /// Gives each prover its share of the work `beside` it, or else all that is left, until one has found a fact.
    fn take_turns(&mut self, need: &Need, beside: Option<u64>, budget: &Budget) -> Result<()> {
        let mut shortage = None;
        for prover in &mut self.provers {
            let mut turn = budget.towards(None);
            if let Some(work) = beside {
                turn = turn.with_effort((work as f64 * prover.share(need)) as u64);
            }
            match turn.traced(prover.name(), |turn| prover.prove(need, turn)) {
                Ok(None) => {}
                Err(error) if budget.can_retry_after(&error) => shortage = Some(error),
                proved => return proved.map(|fact| self.found = fact),
            }
        }
        shortage.map_or(Ok(()), Err)
    }
}

fn locked(provers: &Mutex<Provers>) -> MutexGuard<'_, Provers> {
    provers.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Analysis {
    /// Makes the `attempt`, and again whenever a prover has found a fact for `need` before it succeeded.
    pub(crate) fn racing<T>(
        &mut self,
        need: &Need,
        budget: &Budget,
        mut attempt: impl FnMut(&mut Self, &Budget) -> Result<T>,
    ) -> Result<T> {
        if self.is_racing {
            return attempt(self, budget);
        }
        let provers = Arc::clone(&self.of_subject(&need.subject).provers);
        let can_race = self.may_use_proofs() && !locked(&provers).provers.is_empty();
        // A sum may need a fact for each of its games, and one for the whole.
        let mut rounds = if can_race { need.heaps.len() + 1 } else { 0 };
        loop {
            self.is_racing = true;
            let attempted = match rounds {
                0 => attempt(self, budget),
                _ => attempt(self, &beside(&provers, need, budget)),
            };
            self.is_racing = false;
            let was_overtaken = self.adopt(need, budget)?;
            match attempted {
                Err(error) if error.is_undecided() && rounds > 0 => {
                    if !was_overtaken && !self.discover_after(&error, need, budget)? {
                        return Err(without_false_hope(error, need));
                    }
                }
                // No position of so many heaps can be solved, but a fact may count them.
                Err(_)
                    if rounds > 0
                        && need.heaps.iter().any(|&heaps| heaps > limits::HEAPS)
                        && self.discover(need, budget)? => {}
                attempted => return attempted.map_err(|error| without_false_hope(error, need)),
            }
            rounds -= 1;
        }
    }

    fn discover_after(&mut self, error: &Error, need: &Need, budget: &Budget) -> Result<bool> {
        if !budget.can_retry_after(error) {
            return Ok(false);
        } else if error.shortage() == Some(Shortage::Memory) {
            self.of_subject(&need.subject).search = None;
        }
        self.discover(need, budget).or_else(|error| if error.is_undecided() { Ok(false) } else { Err(error) })
    }

    /// Gives the provers all of the `budget`, and returns whether they found a fact.
    pub(crate) fn discover(&mut self, need: &Need, budget: &Budget) -> Result<bool> {
        locked(&self.of_subject(&need.subject).provers).take_turns(need, None, budget)?;
        self.adopt(need, budget)
    }

    fn adopt(&mut self, need: &Need, budget: &Budget) -> Result<bool> {
        let Some(fact) = locked(&self.of_subject(&need.subject).provers).found.take() else { return Ok(false) };
        self.learn(need, fact, budget).map(|()| true)
    }

    pub(super) fn learn(&mut self, need: &Need, fact: Fact, budget: &Budget) -> Result<()> {
        if let Some(conjecture) = fact.conjecture() {
            self.assumed = Some(Arc::clone(conjecture));
        }
        match fact.valued_game() {
            Some(game) => self.heap_values(game, Scale::Grundy, budget)?.adopt(fact),
            None => self.of_subject(&need.subject).facts.push(Arc::new(fact)),
        }
        Ok(())
    }

    /// What the provers for `need` have found short of a fact.
    pub(crate) fn byproducts(&self, need: &Need) -> Vec<Byproduct> {
        let Some(known) = self.subjects.get(&need.subject) else { return Vec::new() };
        locked(&known.provers).provers.iter().filter_map(|prover| prover.byproduct()).collect()
    }
}

/// The `budget`, with pauses in which the provers take their turns. It runs out once they have found a fact.
fn beside(provers: &Arc<Mutex<Provers>>, need: &Need, budget: &Budget) -> Budget {
    let (provers, need, outer) = (Arc::clone(provers), need.clone(), budget.clone());
    budget.clone().with_pauses(efforts::BEFORE_THE_PROVERS, move |work| {
        // Another thread of the same work may be giving them their turn.
        let Ok(mut provers) = provers.try_lock() else { return true };
        if provers.found.is_none() {
            // A prover that fails here fails again in its last turn, and the work that it runs beside may yet succeed.
            provers.take_turns(&need, Some(work), &outer).ok();
        }
        provers.found.is_none()
    })
}

/// A table knows how far it has to go. A search does not, and its positions may double with each stone.
pub(super) fn after_a_search(error: Error) -> Error {
    match *error.settings() {
        [setting @ (Setting::Timeout | Setting::Memory)] => error.with_remedy(
            "a search can need more positions than any {} allows; smaller inputs show how fast it grows",
            [setting],
        ),
        _ => error,
    }
}

/// No budget takes a table that far, so more of it can only help to find a proof.
fn without_false_hope(error: Error, need: &Need) -> Error {
    match *error.settings() {
        [setting @ (Setting::Timeout | Setting::Memory)] if need.is_far() => {
            error.with_remedy("a larger {} looks further for a proof, but there may be none", [setting])
        }
        _ => error,
    }
}
