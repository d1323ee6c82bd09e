//! A law for all the starts of a game, as code and reports need it.

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::Expr;
use lastone_lang::ruleset::Ruleset;

use super::Observed;
use super::board::Board;
use super::draw::unless_refuted;
use super::proved::Proved;
use super::recipe::Recipe;
use crate::formulas::Observation;

pub struct Stated {
    pub recipe: Recipe,
    /// The inputs that it speaks of, unless that is all.
    pub holds_for: Option<Expr>,
    pub sentence: String,
    /// What it rests on, if that is no proof.
    pub observation: Option<Observation>,
}

impl Stated {
    /// The law that the rules show, if code can follow it.
    pub fn proved(game: &Ruleset, budget: &Budget) -> Result<Option<Self>> {
        let Some(program) = game.program() else { return Ok(None) };
        let allowance = budget.clone().with_effort(efforts::PROOF_FOR_CODE);
        let meter = &mut allowance.meter();
        let stated = |recipe, holds_for, sentence| Self { recipe, holds_for, sentence, observation: None };
        let found = match Proved::of(program, &vec![None; program.givens.len()], meter)? {
            None => Ok(None),
            Some(Proved::Picks(law)) => Ok(Some(stated(law.recipe(), None, law.sentence()))),
            Some(Proved::Entries(law)) => {
                Ok(Some(stated(Recipe::Heaps(Box::new(law.heap.clone())), None, law.sentence())))
            }
            Some(Proved::Neighbours(mut law)) => Board::of(game, program, None, meter).and_then(|mut board| {
                let (low, high) = board.ranges[0];
                let recipe = if high - low == 1 { law.recipe(low, meter)? } else { None };
                board.longest = usize::MAX;
                Ok(recipe.map(|recipe| stated(recipe, board.scope(), law.sentence())))
            }),
        };
        Ok(unless_refuted(found, budget)?.flatten())
    }

    /// A law that has passed its trial, if code can follow it.
    pub fn observed(game: &Ruleset, budget: &Budget) -> Result<Option<Self>> {
        let Some(law) = Observed::of(game, None, budget)? else { return Ok(None) };
        let (observation, holds_for) = (law.observation(), law.holds_for());
        let sentence = observation.sentence.clone();
        Ok(law.recipe().map(|recipe| Self { recipe, holds_for, sentence, observation: Some(observation) }))
    }
}
