//! The report on a game that has a `require`.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::program::Program;
use lastone_lang::relation::Relation;
use lastone_lang::rules::Rules;
use lastone_lang::ruleset::{Ruleset, Spelling};

use super::{ExplainOptions, Explanation};
use crate::analysis::Analysis;
use crate::game::Game;

impl Analysis {
    /// What is true of all starts is true of the valid ones. Only a bound that helps the proof is kept.
    pub(super) fn findings_under_requirements(
        &mut self,
        game: &Game,
        options: &ExplainOptions,
        budget: &Budget,
    ) -> Result<Explanation> {
        let free: Ruleset = match game.0.spelling() {
            Spelling::OneLine(game) => Rules { requirements: Vec::new(), ..game.rules().clone() }.into(),
            Spelling::Program { written, .. } => Program { requirements: Vec::new(), ..(**written).clone() }.into(),
        };
        if Relation::of_game(&free) == Relation::of_game(&game.0) {
            return Ok(Explanation { rules: game.clone(), ..self.findings(&Game(free), options, budget)? });
        }
        let mut report = self.explain_program(game, options, budget)?;
        if let Some(losing) = &mut report.losing {
            let requirements = game.0.requirements().iter().map(ToString::to_string);
            let conditions = losing.holds_for.take().into_iter().chain(requirements).collect_vec();
            let valid =
                if let [only] = &conditions[..] { only.clone() } else { format!("({})", conditions.join(") && (")) };
            losing.scope = format!("{} where {valid}", losing.scope.split(" where ").next().unwrap_or_default());
            report.statement += &format!(" That is for the positions where {valid}.");
            losing.holds_for = Some(valid);
        }
        Ok(report)
    }
}
