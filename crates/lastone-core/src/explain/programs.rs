//! The report on a program, or on rules whose `given`s have no values.

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{ErrorKind, Result};
use lastone_base::natural::{big, clamped};
use lastone_lang::program::Verdict;
use lastone_prove::extent::Extent;
use lastone_prove::need::{Aim, Need, Subject};
use lastone_prove::pattern::Observed;

use super::who_loses::{with_key, with_names};
use super::{ExplainOptions, Explanation, Pattern};
use crate::analysis::Analysis;
use crate::analysis::ranges::Ranged;
use crate::game::Game;

/// The heaps that are looked at unless the caller says, and the work that they may take.
const USUAL_HEAPS: u64 = 1001;

impl Explanation {
    fn of_no_rule(game: &Game) -> Self {
        let statement = "No rule for all positions was proved, so each position is worked out from the ones after it.";
        Self { statement: statement.to_owned(), ..Self::of(game, None, None, None) }
    }

    /// A report on one-line rules whose heaps are `old`, for a program that calls them `new` or keeps them in a list.
    fn in_names(mut self, old: &[&str], new: Option<&[String]>) -> Self {
        match new {
            Some(name @ [_]) => {
                for text in [&mut self.statement].into_iter().chain(&mut self.strategy).chain(&mut self.proof) {
                    // What is quoted is in the words of one-line rules.
                    let (prose, quoted) = text.split_at(text.find('`').unwrap_or(text.len()));
                    *text = with_names(prose, &["n"], name) + quoted;
                }
            }
            Some(new) if new.len() == old.len() && self.losing.is_some() => {
                self.statement = with_key(&self.statement, old, new);
            }
            _ => {}
        }
        let extent = Extent::of_inputs(&self.rules.0);
        let losing = self.losing.take().zip(new).and_then(|(losing, new)| losing.renamed(old, new, &extent));
        Self { losing, ..self }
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
        let names: Vec<String> = game.inputs().into_iter().filter(|it| !it.has_start).map(|it| it.name).collect();
        let is_of_numbers = game.0.program().is_some_and(|it| it.variables.iter().all(|own| !own.name.is_list()));
        let mut report = match on_heaps {
            Some(Ranged::Heaps(rules)) => {
                let is_of_one_heap = game.heap_count() == Some(1) && is_of_numbers;
                let options = ExplainOptions { is_of_one_heap, ..options.clone() };
                let mut report = self.findings(&Game::of_heaps(&rules), &options, budget)?;
                let same = if rules.heap_count().is_some() { &["a", "b", "c"][..heaps.min(3)] } else { &["n"] };
                report.rules = game.clone();
                report.proof = report.proof.map(|it| format!("{it} In one line, these moves are written `{rules}`."));
                if names == same && is_of_numbers {
                    return Ok(report);
                }
                // A machine's proof is found again below, and is then told in the program's own names.
                if same.len() > 1 && names.len() == same.len() && is_of_numbers && report.has_machine_proof() {
                    Explanation::of_no_rule(game)
                } else {
                    report.in_names(same, is_of_numbers.then_some(&names[..]))
                }
            }
            Some(ranged) if heaps == 1 => self.observe_program(&ranged, options.heaps(), budget)?,
            _ => Explanation::of_no_rule(game),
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
        if !report.proves_who_loses() {
            report.add_proved_law(budget)?;
        }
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
