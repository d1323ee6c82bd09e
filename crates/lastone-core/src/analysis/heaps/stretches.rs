//! Outcomes from stretches of losing heaps, and from their period once that is proved.

use dashu_base::DivRem;
use dashu_int::UBig;
use foldhash::HashMap;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::rules::ranges::Ranges;
use lastone_prove::pattern;
use lastone_prove::pattern::{Cycle, Period};
use lastone_prove::values::Values;
use lastone_prove::values::outcomes::runs::LosingRuns;

pub(crate) struct Stretches {
    losing: LosingRuns,
    window: UBig,
    period: Option<Period>,
    next_look: usize,
}

impl Stretches {
    pub(crate) fn new(amounts: &Ranges, misere: bool, budget: &Budget) -> Self {
        Self {
            losing: LosingRuns::new(amounts, misere, budget),
            window: amounts.settles_at() - 1u8,
            period: None,
            next_look: 4,
        }
    }

    /// The least period, once it is proved.
    pub(crate) fn period(&self) -> Option<&Period> {
        self.period.as_ref()
    }

    /// Works until the period is proved, `heap` is decided, or there are `most` stretches.
    pub(crate) fn extend(&mut self, heap: Option<&UBig>, most: usize, meter: &mut Meter) -> Result<()> {
        while self.period.is_none()
            && heap.is_none_or(|heap| self.losing.end() <= heap)
            && self.losing.runs().len() < most
        {
            self.losing.add_run(meter)?;
            if self.losing.runs().len() >= self.next_look {
                self.period = self.prove(meter)?;
                self.next_look *= 2;
            }
        }
        Ok(())
    }

    /// The outcomes repeat for ever once stretches and gaps have repeated over a whole window.
    fn prove(&self, meter: &mut Meter) -> Result<Option<Period>> {
        let runs = self.losing.runs();
        let length = |index: usize| &runs[index].1 - &runs[index].0 + 1u8;
        let gap_before = |index: usize| {
            index.checked_sub(1).map_or(runs[0].0.clone(), |before| &runs[index].0 - &runs[before].1 - 1u8)
        };
        let (mut numbers, mut shapes, mut lease) = (HashMap::default(), Vec::new(), meter.budget().lease());
        for index in 1..runs.len() {
            meter.spend(32)?;
            let (shape, fresh) = ((length(index - 1), gap_before(index)), numbers.len() as u32);
            let number = numbers
                .get(&shape)
                .copied()
                .map_or_else(|| lease.insert(&mut numbers, shape, fresh).map(|()| fresh), Ok)?;
            lease.push(&mut shapes, number)?;
        }
        let spans_window =
            |cycle: Cycle| &runs[shapes.len() - cycle.length as usize].0 - &runs[cycle.start as usize].0 >= self.window;
        let found =
            pattern::shortest_cycle(shapes.len() as u64, |index| shapes[index as usize], 1, spans_window, meter)?;
        Ok(found.map(|cycle| {
            let (early, late) = (cycle.start as usize, cycle.end() as usize);
            let mut alike = gap_before(early).min(gap_before(late));
            if early > 0 && gap_before(early) == gap_before(late) {
                alike += length(early - 1).min(length(late - 1));
            }
            Period::level(&runs[early].0 - alike, &runs[late].0 - &runs[early].0)
        }))
    }

    /// How many periods lie between `heap` and the computed heap that stands for it, and that heap.
    fn reduce(&self, heap: &UBig) -> (UBig, UBig) {
        match self.period.as_ref().map(|period| (&period.start, &period.length)) {
            Some((start, length)) if heap >= start => {
                let (laps, place) = (heap - start).div_rem(length);
                (laps, place + start)
            }
            _ => (UBig::ZERO, heap.clone()),
        }
    }

    /// The last losing heap up to `heap`, which was computed.
    fn last_loser(&self, heap: &UBig) -> Option<UBig> {
        let runs = self.losing.runs();
        runs[..runs.partition_point(|(first, _)| first <= heap)].last().map(|(_, last)| last.min(heap).clone())
    }

    fn losers_below(&self, heap: &UBig) -> UBig {
        let computed = |heap: &UBig| -> UBig {
            let runs = self.losing.runs().iter().take_while(|(first, _)| first < heap);
            runs.map(|(first, last)| (last + 1u8).min(heap.clone()) - first).sum()
        };
        let (laps, reduced) = self.reduce(heap);
        let each_lap =
            self.period.as_ref().map(|period| computed(&(&period.start + &period.length)) - computed(&period.start));
        computed(&reduced) + laps * each_lap.unwrap_or_default()
    }
}

impl Values for Stretches {
    fn value(&mut self, heap: &UBig, _: &mut Meter) -> Result<UBig> {
        let (_, reduced) = self.reduce(heap);
        Ok(big((self.last_loser(&reduced) != Some(reduced)).into()))
    }

    fn last_candidate(&self, value: &UBig, low: &UBig, high: &UBig, _: &mut Meter) -> Result<Option<UBig>> {
        if !value.is_zero() {
            return Ok(value.is_one().then(|| high.clone()));
        }
        let (laps, reduced) = self.reduce(high);
        let found = match (self.last_loser(&reduced), self.period.as_ref().filter(|_| !laps.is_zero())) {
            (loser, Some(period)) if loser.as_ref().is_none_or(|loser| *loser < period.start) => self
                .last_loser(&(&period.start + &period.length - 1u8))
                .map(|loser| loser + (laps - 1u8) * &period.length),
            (loser, _) => loser.map(|loser| high - (reduced - loser)),
        };
        Ok(found.filter(|heap| heap >= low))
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        meter.spend(32 * self.losing.runs().len() as u64)?;
        let losers = self.losers_below(&(high + 1u8)) - self.losers_below(low);
        Ok(if value.is_zero() { losers } else { (high - low + 1u8 - losers) * u8::from(value.is_one()) })
    }
}

#[cfg(test)]
mod tests {
    use lastone_lang::rules::parse;
    use lastone_prove::pattern::hunt::PeriodHunt;
    use lastone_prove::pattern::proof::Proof;
    use lastone_prove::values::Scale;
    use lastone_prove::values::tape::Tape;

    use super::*;

    #[test]
    fn the_least_period_is_that_of_single_heaps() {
        let budget = Budget::default();
        for (a, b, c, misere) in itertools::iproduct!(1..6, 6..12, 12..20, [false, true]) {
            let moves = parse::rules(&format!("{a}..{}, {b}, {c}..{}", a + b % 2, c + a % 3), &budget).unwrap().main;
            let mut hunt = PeriodHunt::new(Tape::new(&moves, Scale::Outcome { misere }, &budget), Proof::of(&moves));
            let expected = Period::from(hunt.look_until(u64::MAX, &budget).unwrap().unwrap().cycle());
            let mut stretches = Stretches::new(&moves.amounts.constants().unwrap(), misere, &budget);
            stretches.extend(None, usize::MAX, &mut budget.meter()).unwrap();
            assert_eq!(stretches.period(), Some(&expected), "{moves}, misère {misere}");
        }
    }
}
