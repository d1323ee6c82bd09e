//! Reduces parsed moves to the normal form, from which the method is chosen.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};
use lastone_base::natural::{big, small};
use lastone_kernels::code::{Code, Digit};

use super::amounts::{Amounts, Formula, Repetition, Term};
use super::menu::Menu;
use super::ranges::Ranges;
use super::{Moves, Turn};
use crate::expr::{Expr, Op, Scope, Var};

/// How many amounts may be tried in all, to turn conditions into lists.
const MOST_TRIED: u64 = 1 << 18;

pub fn amounts(terms: Vec<Term>, meter: &mut Meter) -> Result<Amounts> {
    let mut tries_left = MOST_TRIED;
    let (mut plain, mut others) = (Vec::new(), Vec::new());
    let mut simplest = |term: Term| {
        let term = tidy(term);
        match as_constants(&term, &mut tries_left, meter) {
            Ok(constants) => Ok(constants.map_or(term, Term::of_constants)),
            // The formula may fail at an amount that no heap of the question allows.
            Err(error) if error.kind() == ErrorKind::Rules => Ok(term),
            Err(error) => Err(error),
        }
    };
    for term in terms {
        let term = simplest(term)?;
        if term.is_plain() { plain.push(term) } else { others.push(term) }
    }
    let joined = simplest(Term {
        families: plain.iter_mut().flat_map(|term| std::mem::take(&mut term.families)).collect(),
        formulas: plain.iter_mut().flat_map(|term| std::mem::take(&mut term.formulas)).collect(),
        ..Term::of_constants(Ranges::union(plain.into_iter().map(|term| term.constants)))
    })?;
    if joined.constants.is_everything() {
        others.clear();
    }
    others.insert(0, joined);
    others.retain(|term| term.excluded || !term.constants.is_empty() || !term.lists_only_constants());
    Ok(Amounts { terms: others })
}

fn tidy(mut term: Term) -> Term {
    let mut tails = vec![std::mem::take(&mut term.constants)];
    term.formulas.retain(|formula| {
        let Formula::Range(Expr::Number(first), Expr::Var(Var::Heap)) = formula else { return true };
        tails.push(Ranges::new(Vec::new(), first.as_ubig().cloned()));
        false
    });
    term.constants = Ranges::union(tails);
    if term.constants.is_everything() {
        term.families.clear();
        term.formulas.clear();
    }
    term.families.sort();
    term.families.dedup();
    term.formulas.sort();
    term.formulas.dedup();
    if term.excluded && term.lists_only_constants() {
        term.constants = term.constants.complement();
        term.excluded = false;
    }
    term
}

/// The term as a list of constants, if it is a fixed set that is finite or lacks only finitely many amounts.
fn as_constants(term: &Term, tries_left: &mut u64, meter: &mut Meter) -> Result<Option<Ranges>> {
    let alone = Amounts { terms: vec![term.clone()] };
    if !alone.is_fixed() || alone.constants().is_some() {
        return Ok(None);
    }
    let finite = |bound: UBig| Some(Repetition { start: small(&bound)?.checked_add(1)?, period: 1 });
    let ended =
        match term.condition.as_ref().and_then(|condition| Some((condition, Repetition::of_condition(condition)?))) {
            Some((condition, repetition)) if repetition.period == 1 => {
                let mut scope = Scope::default();
                scope.set(Var::Amount, &big(repetition.start));
                (!condition.holds(&scope, meter)?).then_some(repetition)
            }
            _ => None,
        };
    let Some(Repetition { start, period }) =
        ended.or_else(|| term.bound().and_then(finite)).or_else(|| term.repetition())
    else {
        return Ok(None);
    };
    let Some(left) = tries_left.checked_sub(start.saturating_add(period)) else { return Ok(None) };
    *tries_left = left;
    let end = start + period - 1;
    let mut runs = Vec::new();
    Menu::at(&alone, &big(end), &Turn::default(), meter)?.for_each_run(meter, |first, last| {
        runs.push((big(first), big(last)));
        Ok(())
    })?;
    Ok(match runs.last() {
        Some((first, last)) if *first <= big(start) && *last == big(end) => Some(Ranges::new(runs, Some(big(start)))),
        Some((_, last)) if *last >= big(start) => None,
        _ => Some(Ranges::new(runs, None)),
    })
}

/// The moves of a code. One that holds only plain takes, and perhaps a plain split, becomes those.
pub fn code(code: Code, meter: &mut Meter) -> Result<Moves> {
    let is_plain = |digit: &Digit| digit.bits == 0 || *digit == Digit::TAKE;
    let split = code.digit(0);
    if split.bits > 4 || !code.leading().iter().skip(1).chain(code.repeating()).all(is_plain) {
        return Ok(Moves { code, ..Moves::default() });
    }
    let (start, period) = (code.leading().len() as u64, code.repeating().len() as u64);
    let takes = || code.takes(start + period).map(|(take, _)| take).filter(|&take| take > 0);
    let listed = takes().filter(|&take| take < start).map(|take| (big(take), big(take))).collect();
    let mut terms = vec![Term::of_constants(Ranges::new(listed, None))];
    terms.extend(takes().filter(|take| (start..start + period).contains(take)).map(|take| {
        let remainder = Expr::binary(Op::Rem, Expr::Var(Var::Amount), Expr::number(period));
        let condition = Expr::binary(Op::Equal, remainder, Expr::number(take % period));
        Term { condition: (period > 1).then_some(condition), ..Term::of_constants(Ranges::starting_at(start)) }
    }));
    Ok(Moves { amounts: amounts(terms, meter)?, code: Code::new(vec![split], Vec::new()), coupling: None })
}
