//! Recognises the moves of a take-and-break code.
//!
//! What a move leaves is three parts, some perhaps empty. In rising order, each part either equals the one before it
//! (the first: is 0) or is larger. That makes eight *cases*, and a digit is a set of them. The clauses of a move become
//! linear tests on its parts, and the move is recognised if they hold throughout each case or nowhere in it.

use dashu_base::Gcd;
use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_kernels::code::{Code, Digit};

use super::LoneMove;
use super::algebra::{K, added, all_of, inequality, is_modest, linear, operands};
use super::outline::{conditions, loops};
use crate::expr::build::{minus, plus, replaced};
use crate::expr::{Domain, Expr, Op, Scope, Var};
use crate::rules::amounts::Repetition;
use crate::rules::{Moves, normalise};

/// No code is made with more digits.
const LONGEST: u64 = 1 << 16;

/// The factors of three parts and of the amount, and a constant. Or those of the heap and of three counters.
type Form = [i64; 5];
const AMOUNT: usize = 3;
const CONSTANT: usize = 4;

/// Bit `c` stands for the case `c`, whose bit `p` is set if part `p` is larger than the one before it.
type Cases = u8;
const NO_HEAP: Cases = 1 << 0b000;
const ONE_HEAP: Cases = 1 << 0b100;
const TWO_UNEQUAL: Cases = 1 << 0b110;
const TWO: Cases = TWO_UNEQUAL | 1 << 0b010;
const THREE_UNEQUAL: Cases = 1 << 0b111;
const THREE: Cases = THREE_UNEQUAL | 1 << 0b001 | 1 << 0b011 | 1 << 0b101;

/// How a form compares with 0: [`Op::AtLeast`], [`Op::Equal`] or [`Op::Unequal`].
type Test = (Op, Form);

/// Amounts that may leave the same `cases`. Those from the start of the `repetition` on come again with its period.
struct Digits {
    amounts: Vec<u64>,
    repetition: Option<Repetition>,
    cases: Cases,
}

pub(super) fn moves(moves: &[&LoneMove], meter: &mut Meter) -> Result<Option<Moves>> {
    let mut all = Vec::new();
    for own in moves {
        meter.spend(1 << 10)?;
        let Some(digits) = digits(own, meter) else { return meter.budget().check().map(|()| None) };
        all.push(digits);
    }
    code(&all).map(|code| normalise::code(code, meter)).transpose()
}

fn code(all: &[Digits]) -> Option<Code> {
    let start = all.iter().flat_map(|digits| &digits.amounts).max().map_or(1, |largest| largest + 1);
    let mut periods = all.iter().filter_map(|digits| Some(digits.repetition?.period));
    let period = periods.try_fold(1u64, |all, own| Some(all / all.gcd(own) * own).filter(|all| *all <= LONGEST))?;
    let mut cases: Vec<Cases> = vec![0; (start + period) as usize];
    for digits in all {
        for &amount in &digits.amounts {
            let repetition = digits.repetition.filter(|repetition| amount >= repetition.start);
            let step = repetition.map_or(usize::MAX, |repetition| repetition.period as usize);
            cases[amount as usize..].iter_mut().step_by(step).for_each(|cases| *cases |= digits.cases);
        }
    }
    // A move that takes nothing and splits nothing would go on for ever.
    (cases[0] & (NO_HEAP | ONE_HEAP) == 0).then_some(())?;
    let mut leading: Vec<Digit> = cases.into_iter().map(digit).collect::<Option<_>>()?;
    let repeating = leading.split_off(start as usize);
    Some(Code::new(leading, repeating))
}

fn digit(cases: Cases) -> Option<Digit> {
    let kinds = [[NO_HEAP, ONE_HEAP, TWO, THREE], [NO_HEAP, ONE_HEAP, TWO_UNEQUAL, THREE_UNEQUAL]];
    kinds.into_iter().zip([false, true]).find_map(|(by_heaps, unequal)| {
        let heaps = (0..4).filter(|heaps| cases & by_heaps[*heaps] != 0);
        let (bits, all) = heaps.fold((0, 0), |(bits, all), heaps| (bits | 1 << heaps, all | by_heaps[heaps]));
        (all == cases).then(|| Digit::new(bits, unequal))
    })
}

fn digits(LoneMove { change, clauses }: &LoneMove, meter: &mut Meter) -> Option<Digits> {
    let parts = match &change.left {
        Expr::List(parts) => parts.clone(),
        left => vec![left.clone()],
    };
    let counters = loops(clauses).map(|(name, domain)| (Expr::Name(name.clone()), domain)).collect_vec();
    if !(1..=3).contains(&parts.len()) || counters.len() > parts.len() {
        return None;
    }
    let atoms = [&change.heap].into_iter().chain(counters.iter().map(|(name, _)| name)).cloned().collect_vec();
    let parts: Vec<Form> = parts.iter().map(|part| linear(part, &atoms)).collect::<Option<_>>()?;
    let taken = parts.iter().fold(unit(0), |rest, part| added(rest, -1, *part));
    let counter = (1..atoms.len()).find(|atom| taken == unit(*atom));
    let meanings = in_parts(&parts, taken, counter, atoms.len())?;

    let mut said = conditions(clauses).cloned().collect_vec();
    for (atom, (name, domain)) in (1..).zip(&counters) {
        match domain {
            Domain::Range(first, last) => {
                let at_most = |low: &Expr, high: &Expr| Expr::binary(Op::AtMost, low.clone(), high.clone());
                said.extend(operands(Op::Max, first).into_iter().map(|first| at_most(first, name)));
                said.extend(operands(Op::Min, last).into_iter().map(|last| at_most(name, last)));
            }
            _ => (counter == Some(atom)).then_some(())?,
        }
    }
    let amount = counter.map(|atom| &counters[atom - 1]);
    let is_of_the_amount = |condition: &Expr| {
        amount.is_some_and(|(amount, _)| condition.depends_only_on(&|name| Expr::Name(name.clone()) == *amount))
    };
    let (of_the_amount, of_the_parts): (Vec<_>, Vec<_>) = said.into_iter().partition(is_of_the_amount);
    let tests: Vec<Test> = of_the_parts.iter().map(|own| test(own, &atoms, &meanings)).collect::<Option<_>>()?;
    let cases = cases(&tests, parts.len())?;
    let (amounts, repetition) = match amount {
        Some((name, domain)) => amounts(name, domain, of_the_amount, meter)?,
        None => (vec![taken[CONSTANT].try_into().ok()?], None),
    };
    amounts.iter().all(|amount| *amount <= 2 * LONGEST).then_some(Digits { amounts, repetition, cases })
}

fn unit(place: usize) -> Form {
    std::array::from_fn(|own| (own == place).into())
}

/// The heap and each counter in terms of the parts, if any parts come from just one value of each.
fn in_parts(parts: &[Form], taken: Form, counter: Option<usize>, atoms: usize) -> Option<[Form; 5]> {
    let amount = match counter {
        Some(_) => unit(AMOUNT),
        None => Some(taken).filter(|taken| taken[..CONSTANT] == [0; 4])?,
    };
    let mut meanings = [[0; 5]; 5];
    meanings[CONSTANT] = unit(CONSTANT);
    meanings[0] = (0..parts.len()).fold(amount, |sum, part| added(sum, 1, unit(part)));
    counter.into_iter().for_each(|atom| meanings[atom] = amount);
    let free = (1..atoms).filter(|atom| Some(*atom) != counter).collect_vec();
    if free.len() + 1 != parts.len() {
        return None;
    }
    for (solved, &atom) in free.iter().enumerate() {
        let gives_it = |part: &&Form| part[atom].abs() == 1 && free[solved + 1..].iter().all(|later| part[*later] == 0);
        let (place, part) = parts.iter().find_position(gives_it)?;
        meanings[atom] = added([0; 5], part[atom], added(unit(place), -1, composed(*part, &meanings)?));
    }
    Some(meanings)
}

fn composed(form: Form, meanings: &[Form; 5]) -> Option<Form> {
    let sum = form.into_iter().zip(meanings).fold([0; 5], |sum, (factor, meaning)| added(sum, factor, *meaning));
    is_modest(&sum).then_some(sum)
}

/// `condition` as a test of the parts alone.
fn test(condition: &Expr, atoms: &[Expr], meanings: &[Form; 5]) -> Option<Test> {
    let (op, difference) = match (inequality(condition), condition) {
        (Some((low, high, gap)), _) => {
            let low = plus(low, &Expr::number(gap.into()));
            let difference = match high {
                Expr::Binary(Op::Div, whole, by) if *by.constant()? > IBig::ZERO => {
                    minus(whole, &Expr::binary(Op::Mul, (**by).clone(), low))
                }
                _ => minus(high, &low),
            };
            (Op::AtLeast, difference)
        }
        (None, Expr::Binary(op @ (Op::Equal | Op::Unequal), left, right)) => (*op, minus(left, right)),
        (None, _) => (Op::Unequal, condition.clone()),
    };
    let form = composed(linear(&difference, atoms)?, meanings)?;
    (form[AMOUNT] == 0).then_some((op, form))
}

/// The cases in which some order of the `count` parts passes all `tests`.
fn cases(tests: &[Test], count: usize) -> Option<Cases> {
    let absent = 3 - count;
    let ranks = (absent..3).permutations(count).collect_vec();
    let mut cases = 0;
    for case in (0..8u8).step_by(1 << absent) {
        let passes = |ranks: &Vec<usize>| {
            let results = tests.iter().map(|test| holds(test, ranks, case)).collect_vec();
            if results.contains(&Some(false)) { Some(false) } else { (!results.contains(&None)).then_some(true) }
        };
        let results = ranks.iter().map(passes).collect_vec();
        if results.contains(&Some(true)) {
            cases |= 1 << case;
        } else if results.contains(&None) {
            return None;
        }
    }
    Some(cases)
}

/// Whether a test holds, if that is the same throughout `case`. `ranks` has the place of each part in rising order.
fn holds((op, form): &Test, ranks: &[usize], case: u8) -> Option<bool> {
    // Each step up is 1 or more, and raises all the parts from its place on.
    let steps = (0..3).filter(|step| case >> step & 1 == 1);
    let slope = |step| ranks.iter().zip(form).filter(|(rank, _)| **rank >= step).map(|(_, factor)| factor).sum::<i64>();
    let slopes = steps.map(slope).collect_vec();
    let at_least_steps = form[CONSTANT] + slopes.iter().sum::<i64>();
    let lowest = if slopes.iter().all(|slope| *slope >= 0) { at_least_steps } else { i64::MIN };
    let highest = if slopes.iter().all(|slope| *slope <= 0) { at_least_steps } else { i64::MAX };
    match op {
        Op::AtLeast => (lowest >= 0 || highest < 0).then_some(lowest >= 0),
        _ if lowest > 0 || highest < 0 => Some(*op == Op::Unequal),
        _ => (lowest == highest).then_some(*op == Op::Equal),
    }
}

/// The values of the counter `name` that meet the `conditions`, up to the end of their first period.
fn amounts(
    name: &Expr,
    domain: &Domain,
    conditions: Vec<Expr>,
    meter: &mut Meter,
) -> Option<(Vec<u64>, Option<Repetition>)> {
    let condition = all_of(conditions).unwrap_or(Expr::number(1));
    let condition = replaced(&condition, &|part| (part == name).then_some(K)).ok()?;
    let natural = |value: &Expr| u64::try_from(value.constant()?).ok();
    let (candidates, repetition): (Vec<u64>, _) = match domain {
        Domain::Items(Expr::List(items)) => (items.iter().map(natural).collect::<Option<_>>()?, None),
        Domain::Range(first, Expr::Number(last)) => {
            ((natural(first)?..=last.try_into().ok().filter(|last| *last <= LONGEST)?).collect(), None)
        }
        Domain::Range(first, _) => {
            let repetition = Repetition::of_condition(&condition)?;
            ((natural(first)?..repetition.start + repetition.period).collect(), Some(repetition))
        }
        _ => return None,
    };
    let (mut scope, mut amounts) = (Scope::default(), Vec::new());
    for amount in candidates {
        scope.set(Var::Amount, &big(amount));
        if condition.holds(&scope, meter).ok()? {
            amounts.push(amount);
        }
    }
    Some((amounts, repetition))
}
