//! The prover for programs, and for one-line rules whose `given`s have no value.

use std::sync::Arc;

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Op};
use lastone_lang::program::Program;
use lastone_lang::relation::Relation;
use lastone_lang::ruleset::Ruleset;

use super::of_rules::{full_effort, report_effort};
use crate::automata::{
    Mirror, OfStates, Solution, extent_of, family_formula, joined, large_constants, mirrored, within,
};
use crate::extent::Extent;
use crate::fact::{Fact, Ground};
use crate::formulas::ProvedFormula;
use crate::need::{Aim, Need, Subject};
use crate::provers::{Prover, USUAL_SHARE};

struct ProgramProver {
    game: Ruleset,
    /// For the outcomes and for the Grundy values: the effort that was not enough, or the most once they are found.
    tried: [u64; 2],
}

pub(super) fn recruit(subject: &Subject) -> Option<Box<dyn Prover>> {
    let Subject::General(game) = subject else { return None };
    let has_only_numbers =
        |program: &Program| !program.has_gain() && program.variables.iter().all(|it| !it.name.is_list());
    game.program()
        .is_none_or(has_only_numbers)
        .then(|| Box::new(ProgramProver { game: game.clone(), tried: [0; 2] }) as _)
}

impl ProgramProver {
    fn find(&self, wants_values: bool, budget: &Budget) -> Result<Option<Fact>> {
        let opened = self.opened(budget)?;
        let Some(relation) = Relation::of_game(opened.as_ref().unwrap_or(&self.game)) else { return Ok(None) };
        let mut mirror = None;
        if self.game.program().is_some() && !(self.game.givens().is_empty() && large_constants(&relation).is_empty()) {
            mirror = within(efforts::AUTOMATON_AS_AN_EXTRA, budget, |budget| mirrored(&relation, &mut budget.meter()))?
                .flatten();
        }
        if !self.game.givens().is_empty() {
            let family = match mirror.take() {
                Some(mirror) => self.mirrored_formula(&mirror, budget)?,
                None => family_formula(&relation, budget)?,
            };
            if let Some(ProvedFormula { losing, holds_for }) = family {
                let scope = Extent { holds_for, ..extent_of(&relation, &self.game) };
                return Ok(Some(Fact { scope, ground: Ground::Family(losing) }));
            }
        }
        let solve = if wants_values { Solution::of_values } else { Solution::of_outcomes };
        let is_below_the_top = |mirror: &Mirror| {
            let count = relation.dimensions[mirror.track as usize].name.clone();
            Expr::binary(Op::AtMost, count, Expr::Number(mirror.top.constant.clone()))
        };
        let scope = Extent { holds_for: mirror.as_ref().map(is_below_the_top), ..Extent::default() };
        let ground = Ground::AutomatonOfStates(OfStates {
            solution: Arc::new(solve(mirror.as_ref().map_or(&relation, |it| &it.relation), budget)?),
            uses_player: self.game.program().is_some_and(Program::uses_player),
            has_own_starts: mirror.is_none() && opened.is_none(),
            mirror: mirror.map(|it| (it.track as usize, it.top.constant.into_parts().1)),
        });
        Ok(Some(Fact { scope, ground }))
    }

    /// A program with a single start shows no pattern, so it is solved for starts of all sizes.
    fn opened(&self, budget: &Budget) -> Result<Option<Ruleset>> {
        let has_one_start = |it: &&Program| it.givens.is_empty() && it.variables.iter().all(|it| it.start.is_some());
        let Some(program) = self.game.program().filter(has_one_start) else { return Ok(None) };
        let opened = program.with_open_sizes(&mut budget.meter())?;
        Ok((opened != *program).then(|| Ruleset::from(opened)))
    }

    /// The formula of the `mirror`, in the names of the program.
    fn mirrored_formula(&self, mirror: &Mirror, budget: &Budget) -> Result<Option<ProvedFormula>> {
        let left = &mirror.relation.dimensions[mirror.track as usize].name;
        let (Some(program), Expr::Binary(_, top, count)) = (self.game.program(), left) else { return Ok(None) };
        let Some(ProvedFormula { losing: formula, holds_for }) = family_formula(&mirror.relation, budget)? else {
            return Ok(None);
        };
        Ok(match &program.variables[mirror.track as usize - program.givens.len()].start {
            Some(start) if *start == Expr::number(0) => {
                let formula =
                    formula.substituted(&|part| (part == left).then(|| (**top).clone()), &mut budget.meter())?;
                Some(ProvedFormula { losing: formula, holds_for })
            }
            Some(_) => None,
            None => {
                let is_below = Expr::Binary(Op::AtMost, count.clone(), top.clone());
                Some(ProvedFormula {
                    losing: formula,
                    holds_for: Some(joined(Op::And, holds_for.into_iter().chain([is_below]))),
                })
            }
        })
    }
}

impl Prover for ProgramProver {
    fn name(&self) -> &'static str {
        "prover of automata and families"
    }

    fn prove(&mut self, need: &Need, budget: &Budget) -> Result<Option<Fact>> {
        let adds = self.game.program().is_some_and(|it| it.is_heap && !it.misere && it.givens.is_empty());
        let (wants_values, effort) = match need.aim {
            Aim::Report { .. } if self.tried[0] == u64::MAX => (true, efforts::AUTOMATON_AS_AN_EXTRA),
            Aim::Report { .. } => (false, report_effort(budget)),
            aim => {
                let is_a_sum = self.game.heap_count().is_none() && need.heaps[0] > 1;
                (aim == Aim::GrundyValues || is_a_sum, full_effort(need, budget))
            }
        };
        if self.tried[usize::from(wants_values)] >= effort || wants_values && !adds {
            return Ok(None);
        }
        let fact = within(effort, budget, |budget| self.find(wants_values, budget))?.flatten();
        self.tried[usize::from(wants_values)] = if fact.is_some() { u64::MAX } else { effort };
        Ok(fact)
    }

    fn share(&self, need: &Need) -> f64 {
        if need.is_far() { 4.0 } else { USUAL_SHARE }
    }
}
