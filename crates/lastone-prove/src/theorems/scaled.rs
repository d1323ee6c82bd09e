//! Large amounts with a common factor: the same game as with the amounts divided by it, played on bundles.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, brief};
use lastone_lang::expr::gcd;
use lastone_lang::rules::Moves;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::ranges::Ranges;

use super::HeapTheorem;
use crate::pattern::hunt::PeriodHunt;
use crate::pattern::periodic::Periodic;
use crate::pattern::proof::Proof;
use crate::pattern::{Cycle, Period};
use crate::values::tape::Tape;
use crate::values::{Band, Scale, Values};
use crate::wording::Theorem;

/// A smaller common factor saves too little to be worth a second game.
const LEAST_BUNDLE: u64 = 64;
/// How far the small game is searched for its period, if it has few amounts.
const MOST_BUNDLES: u64 = 1 << 18;

pub struct Scaled {
    pub bundle: UBig,
    pub small_game: Periodic,
    /// The least cycles of the small game's outcomes, in normal and in misère play.
    pub outcomes: [Cycle; 2],
}

pub(super) fn recognise(moves: &Moves, budget: &Budget) -> Result<Option<Scaled>> {
    let is_of_singles =
        |amounts: &Ranges| amounts.tail().is_none() && amounts.runs().iter().all(|(first, last)| first == last);
    let Some(amounts) = moves.plain_takes().and_then(Amounts::constants).filter(is_of_singles) else { return Ok(None) };
    let meter = &mut budget.meter();
    let bundle =
        amounts.runs().iter().try_fold(UBig::ZERO, |common, (amount, _)| gcd(common, amount.clone(), meter))?;
    if bundle < big(LEAST_BUNDLE) {
        return Ok(None);
    }
    let divided = amounts.runs().iter().map(|(amount, _)| (amount / &bundle, amount / &bundle)).collect();
    let small_moves = Moves::of_amounts(Amounts::of_constants(Ranges::new(divided, None)));
    let mut hunt = PeriodHunt::new(Tape::new(&small_moves, Scale::Grundy, budget), Proof::of(&small_moves));
    let Some(proved) = hunt.look_until(MOST_BUNDLES / (1 + amounts.runs().len() as u64 / 16), budget)? else {
        return Ok(None);
    };
    let mut outcomes_for = |losing: u32| proved.cycle().least_for(|heap| hunt.tape.get(heap) == losing, meter);
    let outcomes = [outcomes_for(0)?, outcomes_for(1)?];
    Ok(Some(Scaled { bundle, small_game: Periodic::new(hunt.tape, proved), outcomes }))
}

impl Scaled {
    fn scaled(&self, cycle: Cycle) -> Option<Period> {
        Some(Period::level(&self.bundle * cycle.start, &self.bundle * cycle.length))
    }
}

impl Values for Scaled {
    fn value(&mut self, heap: &UBig, _: &mut Meter) -> Result<UBig> {
        Ok(self.small_game.get(&(heap / &self.bundle)))
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        let bands = self.histogram(low, high, meter)?.into_iter().flatten();
        Ok(bands.filter(|band| band.first <= *value && *value < &band.first + &band.len).map(|band| band.count).sum())
    }

    fn histogram(&self, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        let (first, last) = (low / &self.bundle, high / &self.bundle);
        if first == last {
            return Ok(Some(vec![Band::single(self.small_game.get(&first), high - low + 1u8)]));
        }
        let mut bands = vec![
            Band::single(self.small_game.get(&first), (&first + 1u8) * &self.bundle - low),
            Band::single(self.small_game.get(&last), high + 1u8 - &last * &self.bundle),
        ];
        if &first + 1u8 < last {
            let whole = self.small_game.histogram(&(first + 1u8), &(last - 1u8), meter)?.into_iter().flatten();
            bands.extend(whole.map(|band| Band { count: band.count * &self.bundle, ..band }));
        }
        Ok(Some(bands))
    }
}

impl HeapTheorem for Scaled {
    fn theorem(&self, _: bool) -> Theorem {
        let (bundle, Cycle { start, length, .. }) = (brief(&self.bundle), self.small_game.cycle());
        Theorem {
            name: "a common factor and a repeated window",
            statement: format!(
                "A heap of n has the Grundy value of n / {bundle}, rounded down, under the amounts divided by {bundle}."
            ),
            argument: format!(
                "Every amount is a multiple of {bundle}, so the stones go in bundles and the odd ones never matter. The game on bundles \
                 has period {length} from {start} on, since a whole window of its values repeats."
            ),
            losing: None,
        }
    }

    fn grundy_period(&self) -> Option<Period> {
        self.scaled(self.small_game.cycle())
    }

    fn outcome_period(&self, misere: bool) -> Option<Period> {
        self.scaled(self.outcomes[usize::from(misere)])
    }

    fn is_tame(&self) -> bool {
        true
    }
}
