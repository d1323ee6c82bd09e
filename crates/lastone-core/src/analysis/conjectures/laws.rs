//! Decides positions on lists by laws that are only observed, and keeps those for the next.

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{ErrorKind, Result};
use lastone_lang::position::Position;
use lastone_lang::ruleset::Ruleset;
use lastone_lang::shape::Shape;
use lastone_prove::laws::proved::Proved;
use lastone_prove::laws::{Observed, may_have_one};

use crate::analysis::decision::{Basis, Decision};

/// A batch whose rows differ in a number beside the lists needs a law for each.
const MOST_KEPT: usize = 8;

#[derive(Default)]
pub(super) struct Laws {
    found: Vec<(Ruleset, Observed)>,
    /// The last game for which none was found.
    lawless: Option<Ruleset>,
}

impl Laws {
    pub(super) fn has_any(&self) -> bool {
        !self.found.is_empty()
    }

    /// Whether the state of `position` holds a list, and a look for a law has not just failed.
    pub(super) fn may_come_early(&self, position: &Position) -> bool {
        position.lone_row().is_some_and(|(instance, _)| {
            let program = instance.program();
            may_have_one(program)
                && program.variables.iter().any(|variable| variable.name.is_list())
                && self.lawless.as_ref() != Some(&instance.game)
        })
    }

    /// The work that the exact attempts get first. Where the rules show a method, it is enough for a list of any length.
    pub(super) fn steps_before(&self, position: &Position, budget: &Budget) -> Result<u64> {
        let least = if self.has_any() { efforts::BEFORE_A_KNOWN_CONJECTURE } else { efforts::BEFORE_A_LAW };
        let Some((instance, _)) = position.lone_row() else { return Ok(least) };
        let givens: Vec<_> = instance.givens.iter().cloned().map(Some).collect();
        let has_a_method = !matches!(*instance.game.shape(budget)?, Shape::General)
            || Proved::of(instance.program(), &givens, &mut budget.meter())?.is_some();
        Ok(least + if has_a_method { 4 * position.bytes() } else { 0 })
    }

    /// `None` means that no law reaches the position.
    pub(super) fn decide(
        &mut self,
        position: &Position,
        wants_move: bool,
        budget: &Budget,
    ) -> Result<Option<Decision>> {
        match budget.traced("Observed law", |budget| self.by_a_law(position, wants_move, budget)) {
            Err(error) if error.kind() != ErrorKind::Interrupted => budget.check().map(|()| None),
            decided => decided,
        }
    }

    fn by_a_law(&mut self, position: &Position, wants_move: bool, budget: &Budget) -> Result<Option<Decision>> {
        let Some((instance, row)) = position.lone_row() else { return Ok(None) };
        let scope = instance.scope(row, position.turn.is_second_player);
        let decide = |law: &mut Observed| {
            let ruling = law.decide(&scope, wants_move, budget)?;
            Ok(ruling.map(|ruling| Decision::of_ruling(ruling, instance, Basis::Conjecture(law.observation()))))
        };
        for index in 0..self.found.len() {
            let (game, law) = &mut self.found[index];
            match if *game == instance.game { decide(law) } else { Ok(None) } {
                Ok(None) => {}
                Ok(decided) => return Ok(decided),
                Err(error) => {
                    // A law that one position refutes answers no other.
                    self.found.remove(index);
                    return Err(error);
                }
            }
        }
        self.lawless = Some(instance.game.clone());
        let Some(mut law) = Observed::of(&instance.game, Some(&scope), budget)? else { return Ok(None) };
        let decided = decide(&mut law)?;
        self.lawless = None;
        self.found.truncate(MOST_KEPT);
        self.found.insert(0, (instance.game.clone(), law));
        Ok(decided)
    }
}
