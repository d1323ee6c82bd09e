//! Picks the way to count the losing positions in a range.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::{ErrorKind, Result};
use lastone_base::natural::{big, clamped, weight};
use lastone_lang::rules::{HeapGame, HeapKind};
use lastone_prove::counting::{Census, Losers, histogram};
use lastone_prove::formulas::Observation;
use lastone_prove::need::{Aim, Need};
use lastone_prove::values::Scale;
use lastone_prove::values::grid::Sweep;

use super::heaps::Stretch;
use super::ranges::Ranged;
use super::{Analysis, enumerate};

impl Analysis {
    /// The losing positions and the number of ties, and what was only observed if they rest on that.
    pub(crate) fn count(
        game: &Ranged,
        census: &Census,
        may_conjecture: bool,
        budget: &Budget,
    ) -> Result<((Losers, UBig), Option<Observation>)> {
        let tally = |analysis: &mut Self, budget: &Budget| analysis.tally_with_ties(game, census, budget);
        if !may_conjecture {
            return Ok((tally(&mut Self::default(), budget)?, None));
        }
        let heaps = usize::try_from(census.tuples.heaps).unwrap_or(usize::MAX);
        let need = Need::of_starts(game, heaps, Some(census.to), Aim::Outcomes);
        let (counts, analysis) = Self::exact_or_conjectured(&need, game, &[], budget, tally)?;
        Ok((counts, analysis.observation().cloned()))
    }

    pub(crate) fn tally(&mut self, game: &HeapGame, census: &Census, budget: &Budget) -> Result<Losers> {
        let heaps = usize::try_from(census.tuples.heaps).unwrap_or(usize::MAX);
        let need = Need::of_starts(game, heaps, Some(census.to), Aim::Outcomes);
        self.racing(&need, budget, |analysis, budget| {
            for fact in analysis.facts(&need) {
                if let Some(losers) = fact.tally(census, &mut budget.meter())? {
                    return Ok(losers);
                }
            }
            let by_values = match heaps {
                1 => analysis.tally_lone_heaps(game, census, budget)?,
                _ => analysis.tally_sums(game, census, budget)?,
            };
            match by_values.map_or_else(|| tally_vectors(game, census, budget), |losers| Ok(Some(losers)))? {
                Some(losers) => Ok(losers),
                None => Ok(enumerate::losers_and_ties(analysis, &Ranged::Heaps(game.clone()), census, budget)?.0),
            }
        })
    }

    fn tally_lone_heaps(&mut self, game: &HeapGame, census: &Census, budget: &Budget) -> Result<Option<Losers>> {
        let (mut count, mut sum, mut low) = (UBig::ZERO, UBig::ZERO, census.from.clone());
        let (misere, meter) = (game.rules().misere, &mut budget.meter());
        let mut block = 1 << 8;
        while low <= *census.to {
            let mut stretch = Stretch::at_least(&low, block, census.to);
            let Some(values) = self.lone_heaps(game, &stretch, false, budget)? else { return Ok(None) };
            values.widen(&mut stretch);
            count += values.count_losing(misere, &low, &stretch.high, meter)?;
            if census.wants_sum {
                sum += values.sum_losing(misere, &low, &stretch.high, meter)?;
            }
            meter.spend(weight(&low))?;
            (low, block) = (stretch.high + big(1), (2 * block).min(1 << 20));
        }
        Ok(Some(Losers { count: count.into(), sum: census.wants_sum.then_some(sum) }))
    }

    fn tally_sums(&mut self, game: &HeapGame, census: &Census, budget: &Budget) -> Result<Option<Losers>> {
        let Some(algebra) = self.algebra_of_starts(game, budget)?.filter(|_| census.is_plain()) else {
            return Ok(None);
        };
        let values = self.heap_values(game, Scale::Grundy, budget)?;
        values.cover_stretch(&Stretch::of(census.from, census.to, census.to), budget)?;
        let bands = histogram::bands(values.values(), census.from, census.to, budget)?;
        // The transform may need the table's memory.
        self.of_game(game).values.grundy.take_if(|values| !values.is_proved());
        Ok(Some(Losers::counted(algebra.count_losing(census.tuples, &bands, budget)?)))
    }
}

/// Meets each losing position of a game of vectors in turn, and keeps none.
fn tally_vectors(game: &HeapGame, census: &Census, budget: &Budget) -> Result<Option<Losers>> {
    let (rules, vectors) = (game.rules(), game.rules().main.vectors());
    if game.kind() != HeapKind::Coupled
        || vectors.is_empty()
        || !rules.main.amounts.is_empty()
        || rules.opening.is_some()
    {
        return Ok(None);
    }
    let largest = census.total.map_or(census.to, |total| total.min(census.to));
    let sweep = match Sweep::new(vectors, rules.misere, &vec![largest.clone(); vectors[0].parts.len()], budget) {
        // A vector may add to a heap, or its formula fail only where play does not go.
        Err(error) if budget.can_retry_after(&error) || error.kind() == ErrorKind::Rules => return Ok(None),
        sweep => sweep?,
    };
    let (from, mut count, mut sum) = (clamped(census.from), 0u64, 0u128);
    sweep.for_each_loser(census.total.map_or(u64::MAX, clamped), budget, |heaps| {
        if heaps.iter().all(|&heap| heap >= from) && (!census.tuples.unordered || heaps.is_sorted()) {
            count += 1;
            sum += u128::from(heaps.iter().sum::<u64>());
        }
        Ok(())
    })?;
    Ok(Some(Losers { count: count.into(), sum: census.wants_sum.then(|| sum.into()) }))
}
