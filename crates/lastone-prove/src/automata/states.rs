//! What a solution of a program tells the questions.

use std::sync::Arc;

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::Datum;
use lastone_lang::program::Verdict;
use lastone_lang::relation::Provenance;

use super::solution::Solution;
use crate::counting::{Census, Losers};
use crate::winning::Wanted;

/// Two choices may give one move, so moves are counted by listing them, up to this many of each statement.
const MOST_LISTED: usize = 1000;

/// A solution, and how a state of the program is one of its relation.
pub struct OfStates {
    pub solution: Arc<Solution>,
    pub uses_player: bool,
    /// The variable that counts up, and its top.
    pub mirror: Option<(usize, UBig)>,
    /// Whether the starts of the relation are those of the program, input for input.
    pub has_own_starts: bool,
}

impl OfStates {
    /// The numbers of the relation, if the proof is about them.
    fn numbers(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<Vec<UBig>>> {
        let numbers = state.iter().flat_map(Datum::items).map(|number| number.as_ubig().cloned());
        let numbers: Option<Vec<UBig>> = numbers.chain(self.uses_player.then_some(Some(UBig::ZERO))).collect();
        let Some(numbers) = numbers.and_then(|numbers| self.flipped(numbers)) else { return Ok(None) };
        Ok(self.solution.covers(&numbers, meter)?.then_some(numbers))
    }

    fn flipped(&self, mut numbers: Vec<UBig>) -> Option<Vec<UBig>> {
        if let Some((index, top)) = &self.mirror {
            numbers[*index] = (numbers[*index] <= *top).then(|| top - &numbers[*index])?;
        }
        Some(numbers)
    }

    pub(crate) fn verdict(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<Verdict>> {
        let Some(numbers) = self.numbers(state, meter)? else { return Ok(None) };
        Ok(Some(Verdict::of_win(!self.solution.loses(&numbers, meter)?)))
    }

    pub(crate) fn grundy(&self, heap: &[Datum], meter: &mut Meter) -> Result<Option<UBig>> {
        let numbers = self.numbers(heap, meter)?.filter(|_| self.solution.has_values());
        numbers.map(|numbers| self.solution.value(&numbers, meter)).transpose()
    }

    pub(crate) fn winning(
        &self,
        state: &[Datum],
        grundy: Option<&UBig>,
        wanted: Wanted,
        meter: &mut Meter,
    ) -> Result<(Vec<Vec<Datum>>, Option<UBig>)> {
        let Some(numbers) = self.numbers(state, meter)? else { return Ok((Vec::new(), None)) };
        let limit = wanted.limit.max(if wanted.count { MOST_LISTED } else { 1 });
        let kinds = self.solution.moves_to(&numbers, grundy.unwrap_or(&UBig::ZERO), limit, meter)?;
        // The moves of later statements come after all those of one that was cut short.
        let whole = kinds.iter().take_while(|kind| kind.len() < limit).count();
        let is_complete = whole == kinds.len();
        let afters = kinds.into_iter().take(whole + 1).flatten().unique().filter_map(|after| self.flipped(after));
        let row = |after: Vec<UBig>| after.into_iter().take(state.len()).map(|it| Datum::Number(it.into())).collect();
        let rows: Vec<Vec<Datum>> = afters.map(row).collect();
        let count = is_complete.then(|| rows.len().into());
        Ok((rows, count))
    }

    pub(crate) fn working(&self, state: &[Datum], meter: &mut Meter) -> Option<String> {
        let has_only_inputs = self.solution.relation.dimensions.iter().all(|it| it.origin != Provenance::Memory);
        let numbers = self.numbers(state, meter).ok()?.filter(|_| has_only_inputs && !self.solution.has_values())?;
        self.solution.walk(&numbers, meter)
    }

    pub(crate) fn tally(&self, census: &Census, meter: &mut Meter) -> Result<Option<Losers>> {
        let is_a_sum = census.tuples.heaps > 1 && census.is_plain() && self.has_own_starts;
        if is_a_sum
            && self.solution.has_every_start(1, meter)?
            && let Some(bands) = self.solution.histogram(census.from, census.to, meter)?
        {
            return Ok(Some(Losers::counted(census.tuples.balanced(&bands, meter.budget())?)));
        }
        let counts_starts = self.has_own_starts && self.solution.has_every_start(census.tuples.heaps, meter)?;
        if counts_starts { self.solution.tally(census, meter) } else { Ok(None) }
    }
}
