//! Recognises moves that take from one heap.

use dashu_int::{IBig, UBig};
use foldhash::HashMap;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::LoneMove;
use super::algebra::{
    K, N, all_of, floor_of, inequality, integer, is_implied, least, linear, may_fail, operands, says_not_empty,
};
use super::outline::Outline;
use crate::expr::build::{by, call, minus, plus, replaced};
use crate::expr::family::Family;
use crate::expr::{Domain, Expr, Function, Op, Var};
use crate::program::tighten::dividend;
use crate::rules::Moves;
use crate::rules::amounts::{Amounts, Formula, Term};

/// The amounts of all the `takes`, in normal form.
pub(super) fn amounts(takes: &[&LoneMove], meter: &mut Meter) -> Result<Option<Amounts>> {
    let mut terms: Vec<Term> = Vec::new();
    let mut by_condition = HashMap::default();
    for LoneMove { change, clauses } in takes {
        let amount = change.amount().cloned().unwrap_or_else(|| minus(&change.heap, &change.left));
        let Some(term) = Outline::of(clauses, &[amount], Some(&change.heap), meter)?.and_then(term) else {
            return Ok(None);
        };
        let place = if term.excluded {
            terms.len()
        } else {
            *by_condition.entry(term.condition.clone()).or_insert(terms.len())
        };
        match terms.get_mut(place) {
            Some(alike) => {
                alike.families.extend(term.families);
                alike.formulas.extend(term.formulas);
            }
            None => terms.push(term),
        }
    }
    Ok(Some(Moves::of_amounts(Amounts { terms }).with(&mut |expr, _| Ok(expr.clone()), meter)?.amounts))
}

/// Its constant formulas are still to be worked out.
fn term(Outline { mut guards, domain, mut conditions, mut values }: Outline) -> Option<Term> {
    let amount = values.remove(0);
    let least_heap =
        u8::from(guards.iter().any(|guard| floor_of(guard, &N) >= Some(IBig::ONE) || says_not_empty(guard, &N)));
    let says_positive = |condition: &Expr, amount: &Expr| floor_of(condition, amount) == Some(IBig::ONE);
    let is_said_positive = guards.iter().chain(&conditions).any(|own| floor_of(own, &amount) >= Some(IBig::ONE));
    let is_positive = |first: &Expr| is_said_positive || least(first, least_heap) >= Some(IBig::ONE);

    // One-line rules see to `1 <= k <= n` themselves. A test of another amount may have to stay, to ward off an error.
    let is_risky = guards.iter().chain(&conditions).chain([&amount]).any(may_fail);
    let checked = if is_risky { &K } else { &amount };
    let smallest = checked.constant().cloned().unwrap_or(IBig::ONE);
    let is_needed = |own: &Expr| {
        !(is_implied(own, checked, &smallest, &N) || says_positive(own, checked))
            || (*checked != amount && own.uses(Var::Amount))
    };
    guards.retain(is_needed);
    conditions.retain(is_needed);

    let mut term = match domain {
        None => is_positive(&amount).then(|| of_formulas([Formula::One(amount.clone())]))?,
        Some(Domain::Items(Expr::List(items))) if amount == K && items.iter().all(is_positive) => {
            of_formulas(items.into_iter().map(Formula::One))
        }
        Some(Domain::Items(list)) if amount == K && list == call(Function::Divisors, &N) => {
            of_formulas([divisors(&mut conditions)])
        }
        Some(Domain::Range(first, last)) => match linear(&amount, &[N, K]) {
            Some([0, 1, _] | [1, -1, 0]) => {
                let (first, last) = in_amounts(&amount, first, last, &mut conditions)?;
                is_positive(&first).then(|| of_range(first, last, &mut conditions))?
            }
            _ => of_sequence(&amount, &first, &last, least_heap, &mut conditions)?,
        },
        _ => return None,
    };
    let exprs = || term.formulas.iter().flat_map(Formula::exprs);
    // Under a condition on `k`, the formulas are worked out before any guard is tested.
    let is_unguarded =
        !guards.is_empty() && conditions.iter().any(|own| own.uses(Var::Amount)) && exprs().any(may_fail);
    guards.append(&mut conditions);
    if is_unguarded || exprs().chain(&guards).any(|expr| expr.names(&|_| true)) {
        return None;
    }
    term.condition = all_of(guards);
    Some(term)
}

fn of_formulas(formulas: impl IntoIterator<Item = Formula>) -> Term {
    Term { formulas: formulas.into_iter().collect(), ..Term::default() }
}

/// The ends of `amount`, which is `k + c` or `n - k`. In the `conditions`, `k` becomes the amount.
fn in_amounts(amount: &Expr, first: Expr, last: Expr, conditions: &mut [Expr]) -> Option<(Expr, Expr)> {
    let with = |expr: &Expr, counter: &Expr| replaced(expr, &|part| (*part == K).then(|| counter.clone())).ok();
    let at = |end: &Expr| {
        let end = with(amount, end)?;
        Some(match linear(&end, &[N]) {
            Some([0, constant]) => integer(constant),
            Some([1, 0]) => N,
            Some([1, shift @ ..0]) => minus(&N, &integer(-shift)),
            _ => end,
        })
    };
    let (counter, ends) = match linear(amount, &[N, K])? {
        [0, 1, 0] => return Some((first, last)),
        [0, 1, shift] => (minus(&K, &integer(shift)), (at(&first)?, at(&last)?)),
        _ => (minus(&N, &K), (at(&last)?, at(&first)?)),
    };
    for condition in conditions {
        *condition = with(condition, &counter)?;
    }
    Some(ends)
}

/// The amounts from `first` to `last`. A first condition that lists amounts takes their place.
fn of_range(first: Expr, last: Expr, conditions: &mut Vec<Expr>) -> Term {
    let one = Expr::number(1);
    let first = match first {
        Expr::Binary(Op::Max, other, floor) | Expr::Binary(Op::Max, floor, other) if *floor == one => *other,
        first => first,
    };
    let last = match last {
        Expr::Binary(Op::Min, other, heap) | Expr::Binary(Op::Min, heap, other) if *heap == N => *other,
        last => last,
    };
    let divides = conditions.first().is_some_and(|condition| dividend(condition, &K) == Some(&N));
    let stops_short = [by(Op::Sub, &N, 1), by(Op::Div, &N, 2)].contains(&last);
    if first == one && divides && (last == N || stops_short) {
        conditions.remove(0);
        return of_formulas([if stops_short { Formula::ProperDivisors } else { divisors(conditions) }]);
    }
    let starts_in_time = |term: &Term| {
        let lacks_one = |family: &Family| matches!(family, Family::Primes | Family::PrimePowers | Family::Even);
        let are_above_one = !term.excluded && term.formulas.is_empty() && term.families.iter().all(lacks_one);
        first == one || (first == Expr::number(2) && are_above_one)
    };
    match conditions.first().filter(|_| last == N).and_then(listed_by).filter(starts_in_time) {
        Some(term) => {
            conditions.remove(0);
            term
        }
        None => of_formulas([Formula::Range(first, last)]),
    }
}

/// The amounts that meet `condition`, if it says that `k` is, or is not, in some lists and families.
fn listed_by(condition: &Expr) -> Option<Term> {
    let (excluded, any) = match condition {
        Expr::Not(any) => (true, &**any),
        _ => (false, condition),
    };
    let mut term = Term { excluded, ..Term::default() };
    let is_a_divisor = |test: &Expr| matches!(test, Expr::Binary(Op::Equal, ..)) && dividend(test, &K) == Some(&N);
    for test in operands(Op::Or, any) {
        match test {
            Expr::InFamily(member, family) if **member == K => term.families.push(family.clone()),
            Expr::Call(Function::In, arguments) if arguments[0] == K => match &arguments[1] {
                Expr::List(items) => term.formulas.extend(items.iter().cloned().map(Formula::One)),
                Expr::Call(Function::Range, ends) => {
                    term.formulas.push(Formula::Range(ends[0].clone(), ends[1].clone()))
                }
                _ => return None,
            },
            _ if !excluded => return None,
            Expr::Binary(Op::Equal, member, amount) if **member == K => {
                term.formulas.push(Formula::One((**amount).clone()))
            }
            Expr::Binary(Op::And, first, second) if is_a_divisor(first) && says_proper(second) => {
                term.formulas.push(Formula::ProperDivisors);
            }
            _ if is_a_divisor(test) => term.formulas.push(Formula::Divisors),
            _ => return None,
        }
    }
    let is_plain = |expr: &Expr| !expr.uses(Var::Amount) && !may_fail(expr);
    let are_plain = term.formulas.iter().flat_map(Formula::exprs).all(is_plain);
    are_plain.then_some(term)
}

fn says_proper(condition: &Expr) -> bool {
    inequality(condition) == Some((&K, &N, 1))
        || [Expr::binary(Op::Unequal, K, N), Expr::binary(Op::Unequal, N, K)].contains(condition)
}

/// The divisors, or the proper ones in the place of a first condition that says so.
fn divisors(conditions: &mut Vec<Expr>) -> Formula {
    if !conditions.first().is_some_and(says_proper) {
        return Formula::Divisors;
    }
    conditions.remove(0);
    Formula::ProperDivisors
}

/// The values of `amount` from `k = first` to `k = last`, if they are a family or go up in equal steps.
fn of_sequence(amount: &Expr, first: &Expr, last: &Expr, least_heap: u8, conditions: &mut Vec<Expr>) -> Option<Term> {
    for condition in conditions.iter_mut() {
        let with = |meaning: Expr| replaced(condition, &|part| (part == amount).then(|| meaning.clone())).ok();
        with(N).filter(|rest| !rest.uses(Var::Amount))?;
        *condition = with(K)?;
    }
    conditions.retain(|condition| !is_implied(condition, &K, &IBig::ONE, &N));
    let first = i64::try_from(first.constant()?).ok().filter(|first| (0..1 << 30).contains(first))?;
    let of_family = |family| Term { families: vec![family], ..Term::default() };
    let Some([step, shift]) = linear(amount, &[K]).filter(|[step, _]| *step > 1) else {
        return family(amount, first, last, least_heap).map(of_family);
    };
    let smallest = Some(step * first + shift).filter(|smallest| *smallest >= 1)?;
    // Whether no `k` past `last` has an amount that the heap allows.
    let reaches_the_heap = match last {
        Expr::Binary(Op::Div, whole, divisor) => matches!(
            (linear(whole, &[N]), linear(divisor, &[])),
            (Some([1, extra]), Some([divisor])) if extra >= -shift && (1..=step).contains(&divisor)
        ),
        _ => *last == N && step + shift > 0,
    };
    let largest = match last.constant() {
        Some(last) => Expr::Number(last * step + shift),
        None if !reaches_the_heap => return None,
        None if step == 2 && smallest <= 2 => {
            return Some(of_family(if smallest == 1 { Family::Odd } else { Family::Even }));
        }
        None => N,
    };
    let remainder = Expr::binary(Op::Rem, K, integer(step));
    conditions.insert(0, Expr::binary(Op::Equal, remainder, integer(smallest % step)));
    Some(of_formulas([Formula::Range(integer(if smallest <= step { 1 } else { smallest }), largest)]))
}

/// The family whose members up to `n` are all among the values of `amount`, and which has all of those.
fn family(amount: &Expr, first: i64, last: &Expr, least_heap: u8) -> Option<Family> {
    let times = |a: &Expr, b: &Expr| Expr::binary(Op::Mul, a.clone(), b.clone());
    let (root, square, next) = (call(Function::Isqrt, &N), times(&K, &K), plus(&K, &Expr::number(1)));
    let power_of = |base: &UBig| (*base > UBig::ONE).then(|| Family::PowersOf(base.clone()));
    let (family, start, enough) = match amount {
        Expr::Binary(Op::Pow, base, exponent) if **exponent == K => {
            (power_of(base.constant()?.as_ubig()?)?, 0, call(Function::Log2, &N))
        }
        _ if *amount == Expr::binary(Op::ShiftLeft, Expr::number(1), K) => {
            (power_of(&2u8.into())?, 0, call(Function::Log2, &N))
        }
        _ if [square.clone(), by(Op::Pow, &K, 2)].contains(amount) => (Family::Squares, 1, root),
        _ if [times(&square, &K), by(Op::Pow, &K, 3)].contains(amount) => (Family::Cubes, 1, root),
        _ if [times(&K, &next), times(&next, &K)].map(|twice| by(Op::Div, &twice, 2)).contains(amount) => {
            (Family::Triangular, 1, times(&Expr::number(2), &root))
        }
        _ => return None,
    };
    // `log2(0)` is an error.
    let is_enough = *last == N || (*last == enough && (start == 1 || least_heap == 1));
    (first == start && is_enough).then_some(family)
}
