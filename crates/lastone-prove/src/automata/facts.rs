//! What a solution of one-line rules tells the questions.

use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::relation::state_of;
use lastone_lang::rules::generate::Step;
use lastone_lang::rules::{HeapGame, Rules, Turn};

use super::solution::Solution;
use crate::values::{Band, Values};
use crate::winning::{Wanted, Winning};
use crate::wording::Theorem;

/// Two vectors may give one move, so their moves are counted by listing them, up to this many of each.
const MOST_LISTED: usize = 1000;

/// The outcomes of `rules` on some number of heaps.
pub struct OfPositions {
    pub solution: Arc<Solution>,
    pub rules: Box<Rules>,
}

/// The Grundy values of plain takes.
pub struct OfHeaps {
    pub game: HeapGame,
    pub solution: Arc<Solution>,
}

impl OfPositions {
    /// The domain bounds only what is remembered, and a turn that the caller has set may lie outside it.
    pub(crate) fn has_turn(&self, heaps: usize, turn: &Turn) -> bool {
        if !self.rules.has_memory() {
            return true;
        }
        let state = state_of(&self.rules, &vec![UBig::ZERO; heaps], turn);
        self.solution.covers(&state, &mut Budget::default().meter()) == Ok(true)
    }

    pub(crate) fn first_wins(&self, heaps: &[UBig], turn: &Turn, meter: &mut Meter) -> Result<bool> {
        Ok(!self.solution.loses(&state_of(&self.rules, heaps, turn), meter)?)
    }

    pub(crate) fn winning(&self, heaps: &[UBig], turn: &Turn, wanted: Wanted, meter: &mut Meter) -> Result<Winning> {
        let (solution, state) = (&self.solution, state_of(&self.rules, heaps, turn));
        let is_coupled = self.rules.is_coupled();
        let limit = wanted.limit.max(if is_coupled && wanted.count { MOST_LISTED } else { 1 });
        let kinds = solution.moves_to(&state, &UBig::ZERO, limit, meter)?;
        let mut winning = Winning::all(kinds.iter().flatten().map(|after| Step::between(heaps, &after[..heaps.len()])));
        if kinds.iter().any(|kind| kind.len() == limit) {
            let can_count = wanted.count && !is_coupled;
            winning.count = can_count.then(|| solution.count_moves_to(&state, &UBig::ZERO, meter)).transpose()?;
        }
        Ok(winning)
    }

    pub(crate) fn working(&self, heaps: &[UBig], meter: &mut Meter) -> Option<String> {
        let is_whole_state = state_of(&self.rules, &[], &Turn::opening()).is_empty();
        self.solution.walk(Some(heaps).filter(|_| is_whole_state)?, meter)
    }
}

impl Values for OfHeaps {
    fn value(&mut self, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        self.solution.value(std::slice::from_ref(heap), meter)
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        Ok(self.solution.totals(value, &(low.clone()..=high.clone()), None, false, meter)?.count)
    }

    fn histogram(&self, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        self.solution.histogram(low, high, meter)
    }
}

impl OfHeaps {
    pub(crate) fn theorem(&self, misere: bool) -> Theorem {
        let theorem = self.solution.theorem();
        Theorem { losing: theorem.losing.filter(|_| !misere), ..theorem }
    }

    pub(crate) fn rests(
        &self,
        heap: &UBig,
        value: &UBig,
        wanted: Wanted,
        meter: &mut Meter,
    ) -> Result<Option<(Vec<UBig>, UBig)>> {
        let (solution, state) = (&self.solution, std::slice::from_ref(heap));
        let rests = solution.moves_to(state, value, wanted.limit, meter)?.concat().concat();
        let count = if wanted.count { solution.count_moves_to(state, value, meter)? } else { rests.len().into() };
        Ok(Some((rests, count)))
    }
}
