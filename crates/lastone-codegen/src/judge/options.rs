//! The options that a problem settles for its judge.

use lastone_base::error::{Error, Result};
use lastone_lang::ruleset::Ruleset;

use super::{has_cases, returns_for};
use crate::limits::Limits;
use crate::model::FARTHEST;
use crate::options::{CodeOptions, Returns};

impl CodeOptions {
    /// The options with what the problem of `game` decides, and then those for the move if its output asks for that.
    #[doc(hidden)]
    pub fn for_game(&self, game: &Ruleset) -> Result<(Self, Option<Self>)> {
        if !self.is_judged {
            return Ok((self.clone(), None));
        } else if self.returns.is_some() || self.is_many || self.end.is_some() || self.layout.is_some() {
            return Err(Error::input("for a judge, the game itself says what is read and what is returned")
                .with_help("leave out the other options for that, and state `input`, `function` or `output`"));
        }
        let problem = game.problem();
        let limits = Limits::of(problem);
        let heaps = problem.inputs().into_iter().filter(|name| !game.givens().contains(name));
        let reach = heaps.map(|heap| limits.ranges.get(&heap.text).high).fold(0.0, f64::max);
        let reach = (game.one_line().is_some() && reach.is_finite()).then(|| (reach as u64).min(FARTHEST).into());
        let options = Self {
            returns: Some(returns_for(problem)),
            is_many: problem.has_many_heaps,
            to: self.to.clone().or(reach),
            limits: Some(limits),
            has_cases: has_cases(problem) && problem.afters.is_empty(),
            may_choose_reach: self.may_choose_reach && game.one_line().is_some(),
            ..self.clone()
        };
        let for_move = (!problem.afters.is_empty()).then(|| Self { returns: Some(Returns::Move), ..options.clone() });
        Ok((options, for_move))
    }
}
