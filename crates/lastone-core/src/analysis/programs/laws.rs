//! Decides a list by a law that its rules show.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::expr::Scope;
use lastone_lang::plan::{Known, Plan};
use lastone_lang::position::choices::{Action, Choice};
use lastone_lang::position::{Instance, Part, Position};
use lastone_lang::ruleset::Ruleset;
use lastone_prove::laws::Ruling;
use lastone_prove::laws::proved::{Entries, Proved};
use lastone_prove::winning::Wanted;

use crate::analysis::Analysis;
use crate::analysis::decision::{Basis, Best, Decision};

pub(super) struct OfLaw {
    law: Proved,
    /// Where each entry is a heap, the game of one, and what has been learnt about it.
    heaps: Option<(Ruleset, Box<Analysis>)>,
}

impl Analysis {
    pub(in crate::analysis) fn by_law(
        &mut self,
        position: &Position,
        wants_move: bool,
        budget: &Budget,
    ) -> Result<Option<Decision>> {
        let Some((instance, row)) = position.lone_row().filter(|_| self.may_use_proofs()) else { return Ok(None) };
        let method = self.method;
        let known = self.of_program(instance, budget)?;
        // The tables of a row of coins name all its best moves.
        if known.law.is_none() && known.coins.is_none() {
            let givens: Vec<_> = instance.givens.iter().cloned().map(Some).collect();
            let law = Proved::of(instance.program(), &givens, &mut budget.meter())?;
            known.law = Some(law.map(|law| OfLaw { law, heaps: None }));
        }
        let Some(Some(OfLaw { law, heaps })) = &mut known.law else { return Ok(None) };
        let scope = instance.scope(row, position.turn.is_second_player);
        let (ruling, sentence) = match law {
            Proved::Picks(law) => (Some(law.decide(&scope, wants_move, &mut budget.meter())?), law.sentence()),
            Proved::Neighbours(law) => (law.decide(&scope, wants_move, budget)?, law.sentence()),
            Proved::Entries(law) => {
                let (game, analysis) =
                    heaps.get_or_insert_with(|| (law.heap.clone().into(), Box::new(Self::new(method))));
                let heaps = Instance { game: game.clone(), givens: instance.givens.clone() };
                return analysis.by_entries(law, [instance, &heaps], &scope, wants_move, budget);
            }
        };
        Ok(ruling.map(|ruling| Decision::of_ruling(ruling, instance, Basis::Law(sentence))))
    }

    /// Decides the heaps that the entries are, and makes their winning move in the list.
    fn by_entries(
        &mut self,
        law: &Entries,
        [of_lists, of_heaps]: [&Instance; 2],
        scope: &Scope,
        wants_move: bool,
        budget: &Budget,
    ) -> Result<Option<Decision>> {
        let (rows, indices) = law.heaps(scope.state[0].items(), &mut budget.meter())?;
        if rows.is_empty() {
            return Ok(None);
        }
        let heaps = Position::start(Part::Program(of_heaps.clone(), rows));
        let Decision { verdict, best, basis, grundy, .. } =
            self.decide(&heaps, wants_move.then_some(Wanted::ONE), budget)?;
        // Where play can return, a move that keeps the win need not bring it nearer. A search that stops at
        // the first win may not have seen that, but one for Grundy values has.
        let is_unsure = matches!(basis, Basis::Search { .. }) && grundy.is_none();
        if is_unsure && !Plan::of(&law.heap, Known::default()).never_repeats() {
            return Ok(None);
        }
        let mut choices = Vec::new();
        if let Some(Choice { action: Action::Play { row, left, .. }, .. }) = best.choices.first() {
            choices.push(match law.after(scope, indices[*row], left, budget)? {
                (_, Some(play)) => Choice::of_play(0, 0, of_lists.program(), play),
                (list, None) => Choice::leaving(0, 0, vec![vec![list]]),
            });
        }
        let best = Best { choices, count: None, gap: best.gap };
        Ok(Some(Decision { best, ..Decision::new(verdict, Basis::Law(law.sentence())) }))
    }
}

impl Decision {
    pub(in crate::analysis) fn of_ruling(ruling: Ruling, instance: &Instance, basis: Basis) -> Self {
        let choices = ruling.play.map(|play| Choice::of_play(0, 0, instance.program(), play));
        let best = Best { choices: Vec::from_iter(choices), ..Best::default() };
        Self { lead: ruling.lead, best, ..Self::new(ruling.verdict, basis) }
    }
}
