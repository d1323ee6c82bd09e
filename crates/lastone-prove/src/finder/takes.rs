//! Plain takes. The legal amounts and the heaps with the wanted value leapfrog each other, so neither is listed.

use dashu_int::UBig;
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped, weight};
use lastone_lang::rules::Turn;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::menu::Menu;

use super::{Finder, Target, ValueSource};
use crate::winning::Wanted;

impl<S: ValueSource> Finder<'_, S> {
    pub fn by_amounts(&mut self, target: &Target, amounts: &Amounts) -> Result<()> {
        if amounts.is_empty() || self.is_done() {
            return Ok(());
        }
        let wanted = Wanted { limit: self.room(), count: self.is_counting() };
        if self.is_main
            && let Some((rests, count)) = self.source.rests(target.heap, &target.goal, wanted, &mut self.meter)?
        {
            self.count(count);
            return rests.into_iter().try_for_each(|rest| self.list(target, [rest]));
        }
        let listed = self.found.steps.len();
        let error = match self.list_and_count(target, amounts) {
            Err(error) if self.meter.budget().can_retry_after(&error) => error,
            other => return other,
        };
        // The amounts cannot all be listed, for want of the heap's factors or of huge primes.
        self.found.count = None;
        let may_name_one = self.is_main && self.found.steps.len() == listed;
        let known = self.source.known_take(target.heap, &target.goal).filter(|_| may_name_one);
        self.found.gap = Some(error);
        known.map_or(Ok(()), |take| self.list(target, [target.heap - take]))
    }

    fn list_and_count(&mut self, target: &Target, amounts: &Amounts) -> Result<()> {
        let heap = target.heap;
        let top = amounts.bound().map_or(heap.clone(), |bound| bound.min(heap.clone()));
        let mut menu = Menu::at(amounts, heap, &Turn::default(), &mut self.meter)?;
        let mut from = UBig::ONE;
        while self.room() > 0
            && let Some((take, _)) = self.next_hit(target, &mut menu, &from, &top)?
        {
            self.list(target, [heap - &take])?;
            self.count(1u8);
            from = take + 1u8;
        }
        if self.room() > 0 || !self.is_counting() {
            return Ok(());
        }
        // Where amounts and values both repeat, one round of the two stands for all the rounds that fit.
        if let (Some(repetition), Some(cycle)) = (amounts.repetition(), self.source.lap())
            && let Some(round) = repetition.period.checked_mul(cycle.length).filter(|_| repetition.period > 1)
        {
            let start = big(repetition.start).max(from.clone());
            if top > &start + cycle.start + round {
                let rounds = (&top - &start - cycle.start) / round;
                self.count_hits(target, &mut menu, &from, &(&start - 1u8), &UBig::ONE)?;
                self.count_hits(target, &mut menu, &start, &(&start + round - 1u8), &rounds)?;
                from = start + rounds * round;
            }
        }
        self.count_hits(target, &mut menu, &from, &top, &UBig::ONE)
    }

    /// The first winning amount in `from..=to`, and the end of the run of legal amounts that it lies in.
    fn next_hit(&mut self, target: &Target, menu: &mut Menu, from: &UBig, to: &UBig) -> Result<Option<(UBig, UBig)>> {
        let (heap, mut from) = (target.heap, from.clone());
        while from <= *to
            && let Some((first, last)) = menu.run_from(&from, &mut self.meter)?.filter(|(first, _)| first <= to)
        {
            let candidate =
                self.source.values().last_candidate(&target.goal, &(heap - to), &(heap - first), &mut self.meter)?;
            let Some(rest) = candidate else { break };
            from = heap - &rest;
            if from <= last {
                if self.reaches(&target.goal, &[&rest])? {
                    return Ok(Some((from, last.min(to.clone()))));
                }
                from += 1u8;
            }
        }
        Ok(None)
    }

    /// Counts each winning amount in `from..=to` as many `times`.
    fn count_hits(&mut self, target: &Target, menu: &mut Menu, from: &UBig, to: &UBig, times: &UBig) -> Result<()> {
        let (heap, mut from) = (target.heap, from.clone());
        let most_leaps = if clamped(heap) < 1 << 28 { u64::MAX } else { efforts::COUNTING_MOVES / weight(heap) };
        for _ in 0..most_leaps {
            let Some((first, last)) = self.next_hit(target, menu, &from, to)? else { return Ok(()) };
            let hits = if first == last {
                UBig::ONE
            } else {
                self.source.values().count(&target.goal, &(heap - &last), &(heap - first), &mut self.meter)?
            };
            self.count(hits * times);
            from = last + 1u8;
        }
        self.found.count = None;
        Ok(())
    }
}
