//! The answer to a position, as its problem's judge wants it.

use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::position::{Group, Part, Position, Solved};
use lastone_lang::program::Verdict;
use lastone_prove::fact::Status;
use lastone_prove::formulas::Observation;
use lastone_prove::winning::Wanted;
use serde::Serialize;

use super::Solver;
use crate::analysis::decision::Decision;

/// What the game's `output` prints for one position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Printed {
    /// The line, without its end.
    #[serde(rename = "output")]
    pub text: String,
    /// Whether it is proved, or rests on a conjecture.
    pub status: Status,
    /// The conjecture, if it rests on one.
    #[serde(flatten)]
    pub observation: Option<Observation>,
}

pub(crate) struct Asked<'a> {
    solver: &'a mut Solver,
    position: &'a Position,
    decision: Decision,
    /// What the best move leaves, once that has been asked for.
    after: Option<Option<Position>>,
    observation: Option<Observation>,
    budget: &'a Budget,
}

impl Solver {
    /// The `output` of the position's game, where the position is number `case` of an input, from 1.
    ///
    /// ```
    /// use lastone_core::{Budget, Commas, Game, Solver};
    ///
    /// let budget = Budget::default();
    /// let position = "stone-game-ii".parse::<Game>()?.start("piles = [2,7,9,4,4]", Commas::Auto, &budget)?;
    /// assert_eq!(Solver::default().output(&position, 1, &budget)?.text, "10");
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn output(&mut self, position: &Position, case: u64, budget: &Budget) -> Result<Printed> {
        let mut asked = self.solved(position, budget)?;
        let text = position.output(case, &mut asked, budget)?;
        Ok(Printed { text, status: Status::of(asked.observation.as_ref()), observation: asked.observation })
    }

    pub(crate) fn solved<'a>(&'a mut self, position: &'a Position, budget: &'a Budget) -> Result<Asked<'a>> {
        let decision = self.decide(position, None, budget)?;
        let observation = decision.observation().cloned();
        Ok(Asked { solver: self, position, decision, after: None, observation, budget })
    }
}

impl Asked<'_> {
    fn decide(&mut self, position: &Position, wanted: Option<Wanted>) -> Result<Decision> {
        let decision = self.solver.decide(position, wanted, self.budget)?;
        self.observation = self.observation.take().or_else(|| decision.observation().cloned());
        Ok(decision)
    }
}

impl Solved for Asked<'_> {
    fn verdict(&self) -> Verdict {
        self.decision.verdict
    }

    fn lead(&self) -> Option<IBig> {
        self.decision.lead.clone()
    }

    fn grundy(&mut self) -> Result<Option<UBig>> {
        // A large lone heap is decided without its value, which a sum needs.
        let nothing = Position::start(Part::Heaps(Group::of_nim(UBig::ZERO)));
        if self.decision.grundy.is_none()
            && !self.position.is_misere()
            && let Ok(sum) = self.position.clone().and(nothing)
        {
            self.decision.grundy = self.decide(&sum, None)?.grundy;
        }
        Ok(self.decision.grundy.clone())
    }

    fn after(&mut self) -> Result<Option<Position>> {
        if self.after.is_none() {
            let best = self.decide(self.position, Some(Wanted::ONE))?.best;
            self.after = match (best.choices.first(), best.gap) {
                (None, Some(gap)) => return Err(gap),
                (choice, _) => Some(choice.map(|choice| self.position.after(choice))),
            };
        }
        Ok(self.after.clone().flatten())
    }
}
