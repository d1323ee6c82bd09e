//! Values that climb by 1 every `width` heaps, and perhaps start again at 0 after `period` heaps.
//!
//! That covers Nim, one range of amounts, `even`, and any set that has 1 to q − 1 and no multiple of q.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, brief, small};
use lastone_lang::rules::amounts::{Amounts, Repetition, Term};
use lastone_lang::rules::menu::Menu;
use lastone_lang::rules::{Moves, Turn};

use super::HeapTheorem;
use crate::pattern::Period;
use crate::values::{Band, Values};
use crate::wording::Theorem;

/// Constant amounts up to this are left to the general search, whose proof a reader can check by eye.
const SMALL_AMOUNT: u64 = 64;

pub struct Stairs {
    pub width: UBig,
    pub period: Option<UBig>,
    pub cause: Cause,
}

pub enum Cause {
    Range,
    Even,
    Remainder,
}

pub(super) fn recognise(moves: &Moves, budget: &Budget) -> Result<Option<Stairs>> {
    let Some(amounts) = moves.plain_takes().filter(|amounts| amounts.is_fixed()) else { return Ok(None) };
    let stairs = |width: &UBig, period, cause| Ok(Some(Stairs { width: width.clone(), period, cause }));
    if let Some(constants) = amounts.constants() {
        match (constants.runs(), constants.tail()) {
            _ if constants.largest().is_some_and(|largest| largest <= big(SMALL_AMOUNT)) => return Ok(None),
            ([(first, last)], None) => return stairs(first, Some(first + last), Cause::Range),
            ([], Some(first)) => return stairs(first, None, Cause::Range),
            _ => {}
        }
    }
    match by_membership(amounts, &mut budget.meter()) {
        Ok(found) => Ok(found),
        Err(error) if budget.check().is_err() => Err(error),
        // A formula that fails at some amount is for the table to report, if a heap gets that far.
        Err(_) => Ok(None),
    }
}

fn by_membership(amounts: &Amounts, meter: &mut Meter) -> Result<Option<Stairs>> {
    let settled = amounts.terms.iter().map(|term| term.constants.settles_at()).max().unwrap_or_default();
    let mut menu = Menu::at(amounts, &(settled.max(big(1 << 32)) << 2), &Turn::default(), meter)?;
    if let Some(Repetition { start, period }) = amounts.repetition() {
        let wrong = (1..=start + 2 * period).map(|amount| Ok(menu.allows(&big(amount), meter)? != (amount % 2 == 0)));
        if !wrong.collect::<Result<Vec<bool>>>()?.contains(&true) {
            return Ok(Some(Stairs { width: big(2), period: None, cause: Cause::Even }));
        }
    }
    let mut missing = UBig::ONE;
    for _ in 0..1 << 12 {
        if !menu.allows(&missing, meter)? {
            let avoided = amounts.terms.iter().map(|term| avoids_multiples(term, &missing, meter));
            let holds = !missing.is_one() && !avoided.collect::<Result<Vec<bool>>>()?.contains(&false);
            return Ok(holds.then_some(Stairs { width: UBig::ONE, period: Some(missing), cause: Cause::Remainder }));
        }
        // Only a plain range is skipped whole: a condition could be tried in vain for ever.
        let listed = amounts
            .terms
            .iter()
            .filter(|term| term.is_plain())
            .find_map(|term| term.constants.run_from(&missing, &missing));
        missing = listed.filter(|(first, _)| *first == missing).map_or(missing, |(_, last)| last) + 1u8;
    }
    Ok(None)
}

/// Whether it is known that `term` allows no multiple of `modulus`.
fn avoids_multiples(term: &Term, modulus: &UBig, meter: &mut Meter) -> Result<bool> {
    let in_runs = term.constants.runs().iter().any(|(first, last)| last / modulus * modulus >= *first);
    let in_families = !term.families.iter().all(|family| family.avoids_multiples_of(modulus));
    if !term.excluded && term.constants.tail().is_none() && !in_runs && !in_families {
        return Ok(true);
    }
    let (Some(Repetition { start, period }), Some(modulus)) = (term.repetition(), small(modulus)) else {
        return Ok(false);
    };
    let (alone, laps) = (Amounts { terms: vec![term.clone()] }, start / modulus + 1 + period);
    let mut menu = Menu::at(&alone, &(big(modulus) * laps), &Turn::default(), meter)?;
    let allowed = (1..=laps).map(|lap| menu.allows(&(big(modulus) * lap), meter));
    Ok(!allowed.collect::<Result<Vec<bool>>>()?.contains(&true))
}

impl Stairs {
    /// The whole laps before `heap`, and its place in its own.
    fn place(&self, heap: &UBig) -> (UBig, UBig) {
        self.period.as_ref().map_or((UBig::ZERO, heap.clone()), |period| dashu_base::DivRem::div_rem(heap, period))
    }

    /// The places in a lap that have `value`: the first, and the one past the last.
    fn places_of(&self, value: &UBig) -> Option<(UBig, UBig)> {
        let first = value * &self.width;
        let past = self.period.iter().fold(&first + &self.width, |past, period| past.min(period.clone()));
        (first < past).then_some((first, past))
    }

    /// The histogram of the places from `first` up to `past`, each counted `times`.
    fn bands(&self, first: &UBig, past: &UBig, times: &UBig) -> Vec<Band> {
        if first >= past || times.is_zero() {
            return Vec::new();
        }
        let (low, high) = (first / &self.width, (past - 1u8) / &self.width);
        if low == high {
            return vec![Band::single(low, (past - first) * times)];
        }
        let middle = Band { first: &low + 1u8, step: UBig::ONE, len: &high - &low - 1u8, count: &self.width * times };
        let ends = [
            Band::single(low, (&middle.first * &self.width - first) * times),
            Band::single(high.clone(), (past - high * &self.width) * times),
        ];
        ends.into_iter().chain((!middle.len.is_zero()).then_some(middle)).collect()
    }
}

impl Values for Stairs {
    #[inline]
    fn value(&mut self, heap: &UBig, _: &mut Meter) -> Result<UBig> {
        Ok(self.period.as_ref().map_or_else(|| heap / &self.width, |period| heap % period / &self.width))
    }

    fn last_candidate(&self, value: &UBig, low: &UBig, high: &UBig, _: &mut Meter) -> Result<Option<UBig>> {
        let Some((first, past)) = self.places_of(value) else { return Ok(None) };
        let (laps, place) = self.place(high);
        let lap_start = high - &place;
        let found = match &self.period {
            _ if place >= first => Some(lap_start + place.min(past - 1u8)),
            Some(period) if !laps.is_zero() => Some(lap_start - period + past - 1u8),
            _ => None,
        };
        Ok(found.filter(|heap| heap >= low))
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, _: &mut Meter) -> Result<UBig> {
        let Some((first, past)) = self.places_of(value) else { return Ok(UBig::ZERO) };
        let below = |heap: &UBig| {
            let (laps, place) = self.place(heap);
            laps * (&past - &first) + place.clamp(first.clone(), past.clone()) - &first
        };
        Ok(below(&(high + 1u8)) - below(low))
    }

    fn histogram(&self, low: &UBig, high: &UBig, _: &mut Meter) -> Result<Option<Vec<Band>>> {
        let ((first_lap, first), (last_lap, last)) = (self.place(low), self.place(high));
        Ok(Some(match self.period.as_ref().filter(|_| first_lap < last_lap) {
            None => self.bands(&first, &(last + 1u8), &UBig::ONE),
            Some(period) => {
                let whole = self.bands(&UBig::ZERO, period, &(last_lap - first_lap - 1u8));
                [self.bands(&first, period, &UBig::ONE), whole, self.bands(&UBig::ZERO, &(last + 1u8), &UBig::ONE)]
                    .concat()
            }
        }))
    }
}

impl HeapTheorem for Stairs {
    fn theorem(&self, misere: bool) -> Theorem {
        let (width, period) = (brief(&self.width), self.period.as_ref().map(brief));
        let place = period.as_ref().map_or("n".to_owned(), |period| format!("n mod {period}"));
        let formula = match &period {
            _ if self.width.is_one() => place,
            None => format!("{place} / {width}, rounded down"),
            Some(_) => format!("({place}) / {width}, rounded down"),
        };
        let (name, argument) = match (&self.cause, &period) {
            (Cause::Range, None) if self.width.is_one() => (
                "Bouton's theorem",
                "A heap can be made any smaller heap, so it reaches exactly the smaller values.".to_owned(),
            ),
            (Cause::Range, _) => (
                "the closed form for one range",
                format!(
                    "Every move takes at least {width}, so it changes that value, and the range is wide enough to reach each smaller one."
                ),
            ),
            (Cause::Even, _) => (
                "the closed form for even amounts",
                "The stones go in pairs, so this is Nim on the number of pairs.".to_owned(),
            ),
            (Cause::Remainder, _) => {
                let modulus = period.as_deref().unwrap_or_default();
                (
                    "the remainder argument",
                    format!(
                        "No amount is a multiple of {modulus}, so every move changes the remainder; every smaller amount is allowed, so each smaller remainder can be reached."
                    ),
                )
            }
        };
        let (first, past) = self.places_of(&big(misere.into())).unwrap_or_default();
        let places =
            if self.width.is_one() { brief(&first) } else { format!("{} to {}", brief(&first), brief(&(past - 1u8))) };
        let losing = match period {
            None if places == "0" => "an empty heap".to_owned(),
            None => format!("a heap of {places}"),
            Some(period) if places == "0" => format!("a multiple of {period}"),
            Some(period) => format!("a heap with remainder {places} modulo {period}"),
        };
        Theorem {
            name,
            statement: format!("The Grundy value of a heap of n is {formula}."),
            argument,
            losing: Some(losing),
        }
    }

    fn grundy_period(&self) -> Option<Period> {
        Some(match &self.period {
            Some(period) => Period::level(0u8, period.clone()),
            None => Period { start: UBig::ZERO, length: self.width.clone(), saltus: UBig::ONE },
        })
    }

    fn outcome_period(&self, misere: bool) -> Option<Period> {
        Some(match &self.period {
            Some(period) => Period::level(0u8, period.clone()),
            None => Period::level(&self.width << usize::from(misere), 1u8),
        })
    }

    fn is_tame(&self) -> bool {
        true
    }
}
