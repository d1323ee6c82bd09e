//! Who loses, as a formula and a sentence.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::Expr;
use lastone_lang::rules::HeapGame;
use lastone_prove::extent::Extent;
use lastone_prove::fact::Status;
use lastone_prove::formulas::{Conjecture, Diligence, Labels, MOST_RUNS, heap_names, of_period};
use lastone_prove::laws::Observed;

use super::{Explanation, LosingPositions};
use crate::analysis::Analysis;

/// The formula for the lone heaps that lose, if they have a proved period and few stretches in it.
pub(super) fn periodic_formula(game: &HeapGame, analysis: &mut Analysis, budget: &Budget) -> Result<Option<Expr>> {
    let misere = game.rules().misere;
    let Some(period) = analysis.proved_starts(game).and_then(|starts| starts.losing(misere)?.period.clone()) else {
        return Ok(None);
    };
    let last = &period.start + &period.length - 1u8;
    let Some(values) = analysis.proved_up_to(game, &last) else { return Ok(None) };
    let (mut runs, mut from, meter) = (Vec::new(), UBig::ZERO, &mut budget.meter());
    while from <= last
        && runs.len() <= MOST_RUNS
        && let Some(run) = values.losing_run(misere, &from, &last, meter)?
    {
        from = &run.1 + 1u8;
        runs.push(run);
    }
    Ok((runs.len() <= MOST_RUNS).then(|| of_period(&heap_names(1)[0], &period, &runs)))
}

impl Explanation {
    /// Where nothing is proved of who loses, adds what a brief look observes.
    pub(crate) fn observe_losing(&mut self, budget: &Budget) -> Result<()> {
        if self.losing.is_some() {
            return Ok(());
        }
        let game = &self.rules.0;
        let look = budget.or_a_moment().with_effort(efforts::CONJECTURE_IN_A_REPORT);
        let found = Analysis::observe(game, false, Diligence::BRIEF, &look);
        // The report may rest on far more heaps than that look, and have seen a period end.
        let is_refuted = |found: &Conjecture| {
            let has_period = self.outcome.as_ref().is_some_and(|outcome| outcome.status == Status::Observed);
            found.is_a_period() && !has_period && self.checked_to.is_some()
        };
        match found {
            Ok(found) if is_refuted(&found) => {}
            // If not one sample wins, the samples were no real positions of the game.
            Ok(found) if found.labels() == Labels::Losing && *found.formula() == Expr::number(1) => {}
            Ok(found) => self.losing = Some(LosingPositions::observed(&found, &Extent::of_inputs(game))),
            Err(error) if error.kind() == crate::ErrorKind::Interrupted => return Err(error),
            Err(_) if game.has_gain() => {}
            Err(_) => match Observed::of(game, None, &budget.or_a_moment()) {
                Err(error) if error.kind() == crate::ErrorKind::Interrupted => return Err(error),
                law => {
                    self.losing = law.ok().flatten().map(|law| LosingPositions::of_law(&law, &Extent::of_inputs(game)))
                }
            },
        }
        Ok(())
    }
}
