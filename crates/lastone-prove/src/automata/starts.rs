//! The starts of a solved game: their automaton, their number and their sum.

use std::ops::RangeInclusive;

use dashu_base::DivRem;
use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::relation::{AFTER, Affine, Dimension, Logic, Provenance, Track};

use super::automaton::Automaton;
use super::compile::Compile;
use super::dfa::Dfa;
use super::discover::{Alignment, not_found, within};
use super::solution::{Fold, Solution};
use super::totals::Headcount;
use crate::counting::{Census, Losers};
use crate::values::Band;

/// Up to this size, to visit each position is quicker than to look for a second automaton.
const MOST_VISITED: u64 = 1 << 10;

impl Solution {
    /// The starts that lose, or that have this Grundy `value`, on the tracks of the inputs and the parameters.
    pub(super) fn starts(&self, value: Option<&UBig>, meter: &mut Meter) -> Result<Dfa> {
        let is_losing = value.is_some_and(UBig::is_zero);
        if let Some(starts) = self.losing_starts.get().filter(|_| is_losing) {
            return Ok(starts.clone());
        }
        let origin = |track: Track| &self.relation.dimensions[track as usize].origin;
        let values = self.relation.tracks().filter(|&track| *origin(track) == Provenance::Value);
        let is_valued =
            values.zip(value).map(|(track, value)| Logic::equal(Affine::track(track), Affine::number(value.clone())));
        let start = (self.relation.start.clone() & Logic::all(is_valued)).compile(self.numeration(), meter)?;
        let is_hidden =
            |track| *origin(track) == Provenance::Memory || *origin(track) == Provenance::Value && value.is_some();
        let starts = self.losing.and(&start, meter)?.project(is_hidden, meter)?;
        Ok(if is_losing { self.losing_starts.get_or_init(|| starts).clone() } else { starts })
    }

    /// The losing starts, unless their period is too long for an automaton.
    pub fn automaton(&self, budget: &Budget) -> Result<Option<Automaton>> {
        self.automaton_of(Some(&UBig::ZERO), budget)
    }

    /// The starts beside their Grundy value `g`, if it [has those](Self::has_values).
    pub fn automaton_of_values(&self, budget: &Budget) -> Result<Option<Automaton>> {
        if self.has_values() { self.automaton_of(None, budget) } else { Ok(None) }
    }

    fn automaton_of(&self, value: Option<&UBig>, budget: &Budget) -> Result<Option<Automaton>> {
        let is_read = |it: &Dimension| matches!(it.origin, Provenance::Heap | Provenance::Given);
        if !self.folds().is_empty() || !self.relation.dimensions.iter().any(is_read) {
            return Ok(None);
        }
        within(efforts::WAY_TO_A_PROOF, budget, |budget| {
            let (meter, mut names, mut domain) = (&mut budget.meter(), Vec::new(), Logic::TRUE);
            let starts = self.starts(value, meter)?;
            let mut argument = |dimension: &Dimension| {
                let track = Affine::track(names.len() as Track);
                match &dimension.origin {
                    Provenance::Constant(value) => return Affine::number(value.clone()),
                    Provenance::Given => domain = domain.clone() & Logic::less(0, &track),
                    _ => {}
                }
                names.push(dimension.name.to_string());
                track
            };
            let arguments: Vec<Affine> =
                starts.tracks().iter().map(|&it| argument(&self.relation.dimensions[it as usize])).collect();
            let dfa = starts.applied(&arguments, meter)?.aligned_right_if_lone(meter)?;
            Ok(Automaton { domain: domain.compile(dfa.numeration(), meter)?, dfa, names })
        })
    }

    /// How often each Grundy value occurs among the heaps in `low..=high`, if it has those and they are few.
    pub(super) fn histogram(&self, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        let (Some(values), mut bands) = (&self.values, Vec::new()) else { return Ok(None) };
        for value in values {
            let count = self.totals(value, &(low.clone()..=high.clone()), None, false, meter)?.count;
            bands.extend((!count.is_zero()).then(|| Band::single(value.clone(), count)));
        }
        Ok(Some(bands))
    }

    /// Whether a position is so many `heaps`, and each has a start. A start value that is negative is an error.
    pub(super) fn has_every_start(&self, heaps: u64, meter: &mut Meter) -> Result<bool> {
        let remembered = self.relation.tracks_where(|it| it.origin == Provenance::Memory);
        let lacking = !Logic::exists(remembered, self.relation.start.clone());
        let lacking = lacking.compile(self.numeration().aligned_right(), meter)?;
        Ok(lacking.is_empty() && self.relation.tracks_where(|it| it.origin == Provenance::Heap).len() as u64 == heaps)
    }

    /// `None` where a fold has other heaps beside it, or where there is a total and no automaton that can add.
    pub fn tally(&self, census: &Census, meter: &mut Meter) -> Result<Option<Losers>> {
        let heaps = self.relation.tracks_where(|it| it.origin == Provenance::Heap);
        if self.folds().iter().any(|fold| heaps != [fold.heap as Track]) {
            return Ok(None);
        } else if let Some(total) = census.total.filter(|_| heaps.len() > 1 && self.numeration().is_aligned_left()) {
            if *total.min(census.to) < big(MOST_VISITED) {
                return Ok(None);
            }
            let find = |budget: &Budget| Self::of_kernel(self.relation.clone(), Alignment::Right, budget);
            return within(efforts::AUTOMATON, meter.budget(), find)?.map_or(Ok(None), |it| it.tally(census, meter));
        }
        let range = census.from.clone()..=census.to.clone();
        let totals = self.totals(&UBig::ZERO, &range, census.total, census.tuples.unordered, meter)?;
        Ok(Some(Losers { count: totals.count.into(), sum: census.wants_sum.then_some(totals.sum) }))
    }

    /// The starts of this Grundy `value` whose heaps lie in `range`, and add up to at most `total`.
    ///
    /// If they are `unordered`, only those whose heaps rise count.
    pub fn totals(
        &self,
        value: &UBig,
        range: &RangeInclusive<UBig>,
        total: Option<&UBig>,
        unordered: bool,
        meter: &mut Meter,
    ) -> Result<Headcount> {
        let heaps = self.relation.tracks_where(|it| it.origin == Provenance::Heap);
        let (mut starts, mut end) = (self.starts(Some(value), meter)?, range.end().clone());
        for pair in heaps.windows(2).filter(|_| unordered) {
            let rises = Logic::at_most(Affine::track(pair[0]), Affine::track(pair[1]));
            starts = starts.and(&rises.compile(self.numeration(), meter)?, meter)?;
        }
        if let Some(total) = total {
            end = end.min(total.clone());
        }
        if total.is_some() && heaps.len() > 1 {
            let adds_up = Logic::equal(heaps.iter().copied().map(Affine::track).sum::<Affine>(), Affine::track(AFTER));
            starts = starts.and(&adds_up.compile(self.numeration(), meter)?, meter)?;
        }
        let mut between = |first: &UBig, last: &UBig| {
            let range_of = |&track: &Track| match self.relation.dimensions.get(track as usize).map(|it| &it.origin) {
                Some(Provenance::Constant(value)) => value.clone()..=value.clone(),
                Some(_) => first.clone()..=last.clone(),
                None => UBig::ZERO..=total.cloned().unwrap_or_default(),
            };
            starts.totals(
                &starts.tracks().iter().map(range_of).collect::<Vec<_>>(),
                |track| heaps.contains(&track),
                meter,
            )
        };
        let fold = match self.folds() {
            folds if folds.is_empty() || *range.start() > end => return between(range.start(), &end),
            [fold] if heaps == [fold.heap as Track] => fold,
            _ => return Err(not_found()),
        };
        let mut totals = fold.up_to(&end, &mut between)?;
        if !range.start().is_zero() {
            let before = fold.up_to(&(range.start() - 1u8), &mut between)?;
            (totals.count, totals.sum) = (totals.count - before.count, totals.sum - before.sum);
        }
        Ok(totals)
    }
}

impl Fold {
    fn up_to(&self, last: &UBig, between: &mut impl FnMut(&UBig, &UBig) -> Result<Headcount>) -> Result<Headcount> {
        if *last < self.settled {
            return between(&UBig::ZERO, last);
        }
        let (rounds, rest) = (last - &self.settled).div_rem(&self.period);
        let round = between(&self.settled, &(&self.settled + &self.period - 1u8))?;
        let end = &self.settled + rest;
        let (ends, last_part) = (between(&UBig::ZERO, &end)?, between(&self.settled, &end)?);
        let periods_passed = (rounds.sqr() - &rounds) / 2u8 * &round.count + &rounds * last_part.count;
        Ok(Headcount {
            count: ends.count + &rounds * round.count,
            sum: ends.sum + rounds * round.sum + periods_passed * &self.period,
        })
    }
}
