//! The last pass over a report: what every kind of game is told in the same way.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::relation::Hindrance;
use lastone_prove::automata::hindrance;
use lastone_prove::fact::Status;
use lastone_prove::pattern::proof::Proof;
use lastone_prove::quotient::QuotientStatus;

use super::recurrence::Recurrence;
use super::report::{Explanation, Obstacle};
use crate::analysis::Analysis;

/// No start with a larger number is listed.
const LARGEST_LISTED: u64 = 1 << 60;

impl Explanation {
    /// `heaps` is how many may be computed.
    pub(super) fn finish(&mut self, heaps: Option<u64>, analysis: &mut Analysis, budget: &Budget) -> Result<()> {
        if let Some(losing) = &mut self.losing {
            let largest = heaps.map_or(LARGEST_LISTED, |heaps| heaps.saturating_sub(1).min(LARGEST_LISTED));
            losing.add_first(&self.rules, largest, analysis, budget)?;
        }
        self.add_grundy_values(analysis, budget)?;
        if !self.proves_who_loses() {
            self.obstacle = Some(self.find_obstacle(budget)?);
            self.recurrence = Recurrence::of(&self.rules.0);
            self.say_what_is_known();
        }
        Ok(())
    }

    /// Whether it is proved who loses, whatever is known of the Grundy values.
    pub fn proves_who_loses(&self) -> bool {
        let statuses = [self.losing.as_ref().map(|it| it.status), self.outcome.as_ref().map(|it| it.status)];
        self.status == Status::Proved || statuses.contains(&Some(Status::Proved))
    }

    /// Whether its proof rests on automata, which a [certificate](Self::certificate) holds.
    pub fn has_machine_proof(&self) -> bool {
        self.solution.is_some()
    }

    fn find_obstacle(&self, budget: &Budget) -> Result<Obstacle> {
        let (game, look) = (&self.rules.0, budget.without_timeout());
        let heaps = game.shape(&look).ok().and_then(|shape| shape.heaps());
        let awaits_a_period =
            heaps.is_some_and(|heaps| heaps.rules().heaps_add() && Proof::of(&heaps.rules().main).is_some());
        let last = self.quotient.as_ref().map(|it| &it.summary.checked_to).or(self.checked_to.as_ref());
        let found = match last.filter(|_| awaits_a_period) {
            Some(last) => Hindrance::new(format!(
                "A proof needs the values of the heaps to repeat for long enough, and up to heap {last} they do not."
            )),
            None => hindrance(game, &look)?,
        };
        let span =
            found.quote.and_then(|quote| game.to_string().find(&quote).map(|start| [start, start + quote.len()]));
        Ok(Obstacle { sentence: found.sentence, span })
    }

    /// Where nothing is proved for all positions, starts the statement with the most that is known.
    fn say_what_is_known(&mut self) {
        if let (Status::Open, None, Some(losing)) = (self.status, &self.outcome, &self.losing) {
            self.statement = format!("{} That is observed, and not proved.", losing.sentence);
        }
        if let Some(quotient) =
            self.quotient.as_ref().filter(|it| it.is_needed && it.summary.status == QuotientStatus::Partial)
        {
            let last = &quotient.summary.checked_to;
            self.statement = format!(
                "Who wins is known exactly for any number of heaps of up to {last} stones. Past that nothing is proved. {}",
                self.statement
            );
        }
    }
}
