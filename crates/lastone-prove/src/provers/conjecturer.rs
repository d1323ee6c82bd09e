//! Looks for a pattern that fits the small positions. What it finds is observed, and never proved.

use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::program::Program;
use lastone_lang::rules::{HeapGame, Rules, Turn};

use crate::extent::{Extent, Turns};
use crate::fact::{About, Conjectured, Fact, Ground};
use crate::formulas::{Conjecture, Diligence, Judges, Labels, refusal, scope_of_heaps};
use crate::need::{Aim, Need};
use crate::provers::Prover;

pub enum Conjecturer<'a> {
    /// The `game` may be one of a sum, and the conjecture has to cover its `heaps`.
    OfHeaps { game: &'a HeapGame, heaps: &'a [UBig], judges: Judges },
    /// For the ranges of a program whose `given`s have been put in.
    OfStates(&'a Program),
}

impl Prover for Conjecturer<'_> {
    fn name(&self) -> &'static str {
        "finder of conjectures"
    }

    fn prove(&mut self, need: &Need, budget: &Budget) -> Result<Option<Fact>> {
        match *self {
            Self::OfHeaps { game, heaps, judges } => of_heaps(need, game, heaps, judges, budget).map(Some),
            Self::OfStates(program) => {
                let conjecture = Conjecture::of_program(program, &[], Diligence::FULL, budget)?;
                let scope = Extent { turns: Turns::Start, ..Extent::default() };
                Ok(Some(observed(conjecture, About::States(Box::new(program.clone())), scope)))
            }
        }
    }
}

/// A conjecture on the Grundy values of `game` where `need` takes those, and otherwise on who loses.
fn of_heaps(need: &Need, game: &HeapGame, heaps: &[UBig], judges: Judges, budget: &Budget) -> Result<Fact> {
    let rules = game.rules();
    let adds = rules.is_impartial() && !rules.is_coupled() && !rules.misere;
    let needs_values = need.aim == Aim::GrundyValues || need.heaps[..] != [1];
    // Without Grundy values, no move of a game that splits can be judged.
    if adds && (needs_values || rules.splits()) {
        let main = HeapGame::new(Rules { main: rules.main.clone(), ..Rules::default() });
        let asked: Vec<_> = heaps.chunks(1).map(scope_of_heaps).collect();
        match Conjecture::of_rules(&main, (Labels::Grundy, 1), &asked, Diligence::FULL, judges, budget) {
            Err(error) if budget.can_retry_after(&error) && !needs_values => {}
            found => return Ok(observed(found?, About::Values(game.clone()), Extent::after_opening())),
        }
    }
    if need.heaps.len() != 1 || need.turn != Turn::opening() {
        return Err(refusal("one is sought only for the start of a game, or for heaps that add"));
    }
    let count = need.heaps[0];
    let asked = (heaps.len() == count).then(|| scope_of_heaps(heaps));
    let found = Conjecture::of_rules(game, (Labels::Losing, count), asked.as_slice(), Diligence::FULL, judges, budget)?;
    let scope = Extent { heaps: Some(count), turns: Turns::Start, ..Extent::default() };
    Ok(observed(found, About::Heaps(game.clone()), scope))
}

fn observed(conjecture: Conjecture, about: About, scope: Extent) -> Fact {
    let scope = Extent { holds_for: conjecture.holds_for().cloned(), ..scope };
    Fact { scope, ground: Ground::Conjecture(Conjectured { conjecture: Arc::new(conjecture), about }) }
}
