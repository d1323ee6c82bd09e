//! Closed forms, for which the checker tests the hypotheses on the rules, since there are too many values to list.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{Natural, big, small};
use lastone_kernels::code::{Code, Digit};
use lastone_lang::rules::amounts::{Amounts, Formula, Repetition, Term};
use lastone_lang::rules::menu::Menu;
use lastone_lang::rules::{Rules, Turn};

use crate::claim::{Claim, Sequence};

/// The name of the theorem that covers `rules`, and what it says of `of`.
pub fn closed_form(rules: &Rules, of: Sequence, meter: &mut Meter) -> Result<Option<(&'static str, Claim)>> {
    let claim = |preperiod: UBig, period: UBig, saltus: u64| Claim {
        of,
        preperiod: Natural(preperiod),
        period: Natural(period),
        saltus: saltus.into(),
    };
    // The value n / width, under which the losing heaps are those of value 0, or in misère play 1.
    let endless_stairs = |width: &UBig| match of {
        Sequence::Grundy => claim(UBig::ZERO, width.clone(), 1),
        Sequence::Outcome => claim(width << usize::from(rules.misere), UBig::ONE, 0),
    };
    let (amounts, constants) = (&rules.main.amounts, rules.main.amounts.constants());
    if !rules.heaps_add() {
        return Ok(None);
    } else if !rules.main.code.is_empty() {
        let is_lasker = constants.is_some_and(|constants| constants.is_everything())
            && rules.main.code == Code::new(vec![Digit::new(4, false)], Vec::new());
        let theorem = ("Sprague's solution of Lasker's Nim", claim(UBig::ONE, big(4), 4));
        return Ok((is_lasker && of == Sequence::Grundy).then_some(theorem));
    }
    let (range, zeros) = ("the closed form for one range", "the trailing-zeros argument");
    Ok(match (constants.as_ref().map(|set| (set.runs(), set.tail())), amounts.formula(), of, rules.misere) {
        (Some(([(first, last)], None)), ..) => Some((range, claim(UBig::ZERO, first + last, 0))),
        (Some(([], Some(first))), ..) => Some((range, endless_stairs(first))),
        (_, Some(Formula::Divisors), Sequence::Outcome, false) => Some((zeros, claim(UBig::ONE, UBig::ONE, 0))),
        (_, Some(Formula::Divisors), Sequence::Outcome, true) => Some((zeros, claim(UBig::ZERO, big(2), 0))),
        (_, Some(Formula::ProperDivisors), Sequence::Outcome, false) => Some((zeros, claim(UBig::ONE, big(2), 0))),
        _ if !amounts.is_fixed() => None,
        _ if is_just_even(amounts, meter)? => Some(("the closed form for even amounts", endless_stairs(&big(2)))),
        _ => modulus(amounts, meter)?.map(|modulus| ("the remainder argument", claim(UBig::ZERO, modulus, 0))),
    })
}

fn is_just_even(amounts: &Amounts, meter: &mut Meter) -> Result<bool> {
    let Some(Repetition { start, period }) = amounts.repetition() else { return Ok(false) };
    let last = start + 2 * period;
    let mut menu = Menu::at(amounts, &big(last), &Turn::default(), meter)?;
    for amount in 1..=last {
        if menu.allows(&big(amount), meter)? != amount.is_multiple_of(2) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The q above 1 such that 1 to q − 1 are amounts, and no multiple of q is.
fn modulus(amounts: &Amounts, meter: &mut Meter) -> Result<Option<UBig>> {
    let beyond_constants: UBig = amounts.terms.iter().map(|term| term.constants.settles_at()).sum();
    let heap = beyond_constants + (1u64 << 32);
    let (mut menu, mut missing) = (Menu::at(amounts, &heap, &Turn::default(), meter)?, UBig::ONE);
    for _ in 0..1 << 16 {
        if menu.allows(&missing, meter)? {
            missing = menu.run_from(&missing, meter)?.map_or(missing, |(_, last)| last) + 1u8;
            continue;
        }
        let mut holds = !missing.is_one() && missing <= heap;
        for term in &amounts.terms {
            holds = holds && has_no_multiple(term, &missing, meter)?;
        }
        return Ok(holds.then_some(missing));
    }
    Ok(None)
}

fn has_no_multiple(term: &Term, modulus: &UBig, meter: &mut Meter) -> Result<bool> {
    let lists_none = term.constants.tail().is_none()
        && term.formulas.is_empty()
        && term.constants.runs().iter().all(|(first, last)| (first - 1u8) / modulus == last / modulus)
        && term.families.iter().all(|family| family.avoids_multiples_of(modulus));
    if lists_none && !term.excluded {
        return Ok(true);
    }
    // Where membership repeats, the first multiples stand for all.
    let (Some(Repetition { start, period }), Some(word)) = (term.repetition(), small(modulus)) else {
        return Ok(false);
    };
    let (alone, count) = (Amounts { terms: vec![term.clone()] }, start / word + 1 + period);
    let mut menu = Menu::at(&alone, &(modulus * count), &Turn::default(), meter)?;
    for factor in 1..=count {
        if menu.allows(&(modulus * factor), meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}
