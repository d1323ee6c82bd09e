//! Grows the quotient of one game for questions about ranges of heaps, and for reports.

use std::sync::{Arc, Mutex};

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_kernels::code::Code;
use lastone_lang::rules::Moves;

use super::quotient_work::{Numbering, QuotientWork, as_number};
use crate::fact::Fact;
use crate::need::{Aim, Need};
use crate::provers::{Byproduct, Prover};
use crate::quotient;
use crate::quotient::ValuePeriod;

/// Where Ferguson's rule decides every position already, the largest amount that gets a quotient unasked.
const LARGEST_TAME_AMOUNT: usize = 64;

pub struct QuotientProver {
    work: Arc<Mutex<QuotientWork>>,
    /// Up to which heap the last fact holds.
    proved_to: Option<usize>,
}

impl QuotientProver {
    pub fn sharing(work: &Arc<Mutex<QuotientWork>>) -> Box<dyn Prover> {
        Box::new(Self { work: Arc::clone(work), proved_to: None })
    }
}

fn is_tame(moves: &Moves) -> bool {
    moves.plain_takes().is_some_and(|amounts| amounts.is_fixed())
}

/// How many steps the quotient of `moves` is worth to `need`.
fn steps_for(need: &Need, moves: &Moves) -> Option<u64> {
    let is_near = as_number(need.largest.as_ref()).is_some();
    let code = quotient::as_code(moves);
    let can_end = is_near || code.as_ref().is_some_and(ValuePeriod::can_be_proved_for);
    let is_short = |code: Code| code.leading().len() <= LARGEST_TAME_AMOUNT + 1;
    match need.aim {
        _ if need.is_at_opening() => None,
        Aim::Report { .. } if is_tame(moves) => {
            (can_end && (is_near || code.is_some_and(is_short))).then_some(efforts::TAME_QUOTIENT)
        }
        Aim::Report { .. } if moves.splits() => Some(if can_end { u64::MAX } else { efforts::OPEN_QUOTIENT }),
        Aim::Report { .. } if moves.code.is_empty() => is_near.then_some(efforts::OPEN_QUOTIENT),
        Aim::Report { .. } => can_end.then_some(if is_near { u64::MAX } else { efforts::OPEN_QUOTIENT }),
        // A lone heap that never splits needs no quotient.
        Aim::Outcomes if moves.splits() || (!moves.code.is_empty() && need.heaps.iter().sum::<usize>() > 1) => {
            (can_end && code.is_some()).then_some(u64::MAX)
        }
        Aim::Outcomes | Aim::GrundyValues => None,
    }
}

impl Prover for QuotientProver {
    fn name(&self) -> &'static str {
        "prover of misère quotients"
    }

    fn prove(&mut self, need: &Need, budget: &Budget) -> Result<Option<Fact>> {
        // A position that holds the lock is growing the quotient itself.
        let Ok(mut work) = self.work.try_lock() else { return Ok(None) };
        let last = as_number(need.largest.as_ref());
        let is_proved = self.proved_to.is_some_and(|proved_to| last.unwrap_or(usize::MAX) <= proved_to);
        let moves = QuotientWork::common_moves(need.games()).filter(|_| !is_proved);
        let Some(steps) = moves.and_then(|moves| steps_for(need, moves)) else { return Ok(None) };
        let (Numbering::BySize(heaps), decider) = work.start(budget) else { return Ok(None) };
        if let Err(error) = decider.grow(&**heaps, last, &budget.clone().with_effort(steps)) {
            let is_enough = steps < u64::MAX && budget.can_retry_after(&error);
            // A formula may fail at a heap that play never reaches.
            let is_at_fault = error.shortage().is_none() && budget.check().is_ok();
            if !is_enough && !is_at_fault {
                return Err(error);
            }
            self.proved_to = Some(usize::MAX).filter(|_| matches!(need.aim, Aim::Report { .. }));
            return Ok(None);
        }
        let is_final = decider.quotient().cycle().is_some();
        self.proved_to = if is_final { Some(usize::MAX) } else { last };
        Ok(work.fact(need.largest.as_ref()).filter(|_| !moves.is_some_and(is_tame)))
    }

    fn share(&self, need: &Need) -> f64 {
        // Several heaps are otherwise solved position by position.
        if need.heaps.iter().sum::<usize>() > 1 { 1.0 } else { 1.0 / 4.0 }
    }

    fn byproduct(&self) -> Option<Byproduct> {
        let work = self.work.try_lock().ok()?;
        let rules = work.games[0].rules();
        let quotient = work.quotient().filter(|quotient| rules.opening.is_none() && quotient.last_heap() > 0)?;
        Some(Byproduct::Quotient { quotient: quotient.clone(), is_needed: !is_tame(&rules.main) })
    }
}
