//! Tells the law of lists that the rules show, as `solve` uses it.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_prove::fact::Status;
use lastone_prove::laws::{Recipe, Stated};

use super::Explanation;

const PROOF_OF_PICKS: &str = "Pay the second player for every item beforehand. An item that the first player takes then \
    moves the lead by both players' gains for it, and one that the second takes moves it by nothing. The number of each \
    player's turns is fixed, so both do best to take the item for which that sum is largest.";

impl Explanation {
    pub(super) fn add_proved_law(&mut self, budget: &Budget) -> Result<()> {
        let Some(law) = Stated::proved(&self.rules.0, &budget.or_a_moment())? else { return Ok(()) };
        self.statement = match law.holds_for {
            Some(condition) => format!("{} That is proved where `{condition}`.", law.sentence),
            None => law.sentence,
        };
        // The other laws leave smaller games, whose values may have no rule.
        if matches!(law.recipe, Recipe::Picks { .. }) {
            self.status = Status::Proved;
            self.theorem = Some("a law of lists".to_owned());
            self.proof = Some(PROOF_OF_PICKS.to_owned());
        }
        Ok(())
    }
}
