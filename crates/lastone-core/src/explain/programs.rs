//! The report on a program, or on rules whose `given`s have no values.

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{ErrorKind, Result};
use lastone_base::natural::{big, clamped};
use lastone_lang::program::Verdict;
use lastone_prove::extent::Extent;
use lastone_prove::need::{Aim, Need, Subject};
use lastone_prove::pattern::Observed;

use super::who_loses::{key_to, with_names};
use super::{ExplainOptions, Explanation, Pattern};
use crate::analysis::Analysis;
use crate::analysis::ranges::Ranged;
use crate::game::Game;

/// The heaps that are looked at unless the caller says, and the work that they may take.
const USUAL_HEAPS: u64 = 1001;

impl Explanation {
    /// Says `name` for the heap `n` of one-line rules.
    fn call_the_heap(&mut self, name: &[String]) {
        for text in [&mut self.statement].into_iter().chain(&mut self.strategy).chain(&mut self.proof) {
            *text = with_names(text, &["n"], name);
        }
    }
}

impl Analysis {
    pub(super) fn explain_program(
        &mut self,
        game: &Game,
        options: &ExplainOptions,
        budget: &Budget,
    ) -> Result<Explanation> {
        game.0.require_a_meaning()?;
        let on_heaps = match Ranged::of_single_heaps(&game.0, budget) {
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Unsupported) => None,
            on_heaps => Some(on_heaps?),
        };
        let heaps = game.heap_count().unwrap_or(1);
        let mut report = match on_heaps {
            Some(Ranged::Heaps(rules)) => {
                let mut report = self.findings(&Game::of_heaps(&rules), options, budget)?;
                report.rules = game.clone();
                // What is said of the rules fits the program only if it speaks of the same heaps by the same names.
                let inputs = game.inputs().into_iter().filter(|input| !input.has_start);
                let names: Vec<String> = inputs.map(|input| input.name).collect();
                let is_of_numbers =
                    game.0.program().is_some_and(|program| program.variables.iter().all(|own| !own.name.is_list()));
                let same = if rules.heap_count().is_some() { &["a", "b", "c"][..heaps.min(3)] } else { &["n"] };
                let same_game = |proof: String| format!("{proof} In one line, these moves are written `{rules}`.");
                if names == same && is_of_numbers {
                    return Ok(Explanation { proof: report.proof.take().map(same_game), ..report });
                }
                match &names[..] {
                    [_] if is_of_numbers => report.call_the_heap(&names),
                    _ if is_of_numbers && names.len() == same.len() && report.losing.is_some() => {
                        report.statement += &format!(" {}", key_to(same, &names));
                    }
                    _ => {}
                }
                let losing = report
                    .losing
                    .take()
                    .filter(|_| is_of_numbers)
                    .and_then(|losing| losing.renamed(same, &names, &Extent::of_inputs(&game.0)));
                Explanation { losing, proof: report.proof.take().map(same_game), ..report }
            }
            Some(ranged) if heaps == 1 => self.observe_program(&ranged, options.heaps(), budget)?,
            _ => {
                let mut report = Explanation::of(game, None, None, None);
                report.statement =
                    "No rule for all positions was proved, so each position is worked out from the ones after it."
                        .to_owned();
                report
            }
        };
        let need = Need::of_starts(Subject::General(game.0.clone()), heaps, None, Aim::Report { is_settled: false });
        match self.discover(&need, &budget.or_a_moment()) {
            Err(error) if error.is_undecided() => report.stopped = report.stopped.or(Some(error.to_string())),
            discovered => drop(discovered?),
        }
        if let Some(fact) = self.known_facts(&need).next().filter(|_| report.theorem.is_none()) {
            let theorem = fact.theorem();
            report.strategy = theorem.losing.is_some().then(|| Extent::of_inputs(&game.0).strategy(&theorem));
            report.rest_on(theorem);
        }
        report.annotate(self, &need, options.is_terse);
        if options.may_observe() {
            report.observe_losing(budget)?;
        }
        Ok(report)
    }

    /// The patterns that the first heaps seem to have.
    fn observe_program(&mut self, game: &Ranged, limit: Option<u64>, budget: &Budget) -> Result<Explanation> {
        let look =
            if limit.is_some() { budget.clone() } else { budget.clone().with_effort(efforts::FIRST_HEAPS_IN_A_REPORT) };
        let (mut seen, mut lease, mut stopped) = (Vec::new(), budget.lease(), None);
        for heap in 0..limit.unwrap_or(USUAL_HEAPS) {
            let worth = look
                .meter()
                .spend(1 << 8)
                .and_then(|()| look.check())
                .and_then(|()| self.decide_start(game, &[big(heap)], &look));
            match worth.and_then(|worth| lease.push(&mut seen, (worth.verdict, worth.grundy.as_ref().map(clamped)))) {
                Err(error) if error.is_undecided() => {
                    stopped = (limit.is_some() || !budget.can_retry_after(&error)).then(|| error.to_string());
                    break;
                }
                pushed => pushed?,
            }
        }
        let (heaps, moment) = (seen.len() as u64, budget.or_a_moment());
        let has_ties = seen.iter().any(|(verdict, _)| *verdict == Verdict::Tie);
        let has_values = game.has_heaps_that_add() && seen.iter().all(|(_, grundy)| grundy.is_some());
        let (loses, value) =
            (|heap: u64| seen[heap as usize].0 == Verdict::Lose, |heap: u64| seen[heap as usize].1.unwrap_or(0) as u32);
        // A period of the losing heaps alone would pass the ties off as wins.
        let outcome = Observed::in_outcomes(if has_ties { 0 } else { heaps }, loses, &mut moment.meter())?;
        let grundy = has_values.then(|| Observed::in_values(heaps, value, &mut moment.meter())).transpose()?;
        let grundy = grundy.map(|observed| observed.map(Pattern::observed));
        Ok(Explanation {
            stopped,
            ..Explanation::of(&Game(game.ruleset()), grundy, outcome.map(Pattern::observed), heaps.checked_sub(1))
        })
    }
}
