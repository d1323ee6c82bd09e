//! The checker. It knows the rules, the move generator and the definitions, and nothing that finds values or periods.

mod acceptor;
pub mod automaton;
mod bundles;
mod closed;
mod grundy;
mod left;
mod outcomes;
mod quotient;
mod small_states;
mod stretches;

pub use bundles::in_bundles;
pub use closed::closed_form;
use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::natural::{Natural, big, brief, clamped};
use lastone_kernels::code::Code;
use lastone_lang::expr::Var;
use lastone_lang::rules::Rules;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::ranges::Ranges;

use crate::claim::{Claim, Sequence, refuted};
use crate::format::{Contents, Evidence, LOSES};

const WINDOW: &str = "a repeated window";

/// The argument that carries a repeat among the listed values on to every heap.
pub enum Induction {
    /// Finitely many amounts: each value follows from as many values below it as the largest.
    Window(Ranges),
    /// Every amount from some one on.
    AllBut(Ranges),
    /// A finite code with no unequal parts.
    Code(Code),
    /// Two sides, memory or an opening: the outcomes at all states of the turn repeat over a window.
    States,
}

impl Induction {
    pub fn of(rules: &Rules, of: Sequence) -> Option<Self> {
        if of == Sequence::Grundy && (rules.misere || !rules.heaps_add()) {
            return None;
        } else if !rules.heaps_add() {
            let only_takes = rules.all_moves().all(|moves| moves.plain_takes().is_some());
            return (only_takes && !rules.uses(Var::Heap)).then_some(Self::States);
        }
        match rules.main.plain_takes().and_then(Amounts::constants) {
            Some(amounts) if amounts.tail().is_none() => Some(Self::Window(amounts)),
            Some(amounts) => Some(Self::AllBut(amounts)),
            None => {
                let code = rules.main.as_code().filter(|code| code.repeating().is_empty() && !code.has_unequal())?;
                (of == Sequence::Grundy || !rules.splits()).then_some(Self::Code(code))
            }
        }
    }

    /// How many heaps, from 0 on, must show the claim. [`States`](Self::States) may need more.
    pub fn heaps_needed(&self, claim: &Claim) -> UBig {
        let (start, period) = (&claim.preperiod.0, &claim.period.0);
        // An empty part is no part, so the theorems on parts and on tails start at heap 1.
        let end_from_one = start.max(&UBig::ONE) + period;
        match self {
            Self::Window(amounts) => start + period + amounts.settles_at() - 1u8,
            // For outcomes: some heap up to the tail's first amount loses, and all from that amount above it win.
            Self::AllBut(amounts) if claim.of == Sequence::Outcome => end_from_one + amounts.settles_at() * 2u8,
            Self::AllBut(amounts) => end_from_one + amounts.settles_at() * 2u8 - 1u8,
            Self::Code(code) => end_from_one * code.most_parts().max(1) + (code.leading().len() - 1),
            Self::States => start + period,
        }
    }

    /// Whether the checker works values out as quickly as it checks them, so that a list of them would add nothing.
    pub fn is_quick(&self, of: Sequence) -> bool {
        of == Sequence::Outcome || !matches!(self, Self::Code(_))
    }

    fn name(&self, of: Sequence) -> &'static str {
        match self {
            Self::AllBut(_) if of == Sequence::Outcome => "the move from every large heap to one that loses",
            Self::AllBut(_) => "the periodicity theorem for all-but games",
            Self::Code(code) if code.most_parts() == 2 => "the periodicity theorem of Guy and Smith",
            Self::Code(code) if code.most_parts() == 3 => "the periodicity theorem for three parts",
            _ => WINDOW,
        }
    }
}

/// The amounts, if every turn takes one of finitely many constants.
pub fn finite_amounts(rules: &Rules) -> Option<Ranges> {
    rules.main.plain_takes()?.constants().filter(|amounts| rules.heaps_add() && amounts.tail().is_none())
}

/// The name of the theorem that proves a certificate, and the last heap that was checked.
pub fn verify(contents: &Contents, budget: &Budget) -> Result<(&'static str, Option<Natural>)> {
    let Contents { game, claim, evidence, .. } = contents;
    let checked = match (&contents.automaton, game.require_one_line()) {
        (Some(listed), _) => automaton::check(game, claim, listed, &mut budget.meter()).map(|name| (name, None)),
        (None, Ok(game)) => check(game.rules(), claim, evidence, budget),
        (None, Err(_)) => Err(refuted("its evidence is for one-line rules with no `given`")),
    };
    checked.map_err(|error| if error.kind() == ErrorKind::Rules { refuted(error.message()) } else { error })
}

/// As [`verify`], for a claim about single heaps.
fn check(
    rules: &Rules,
    claim: &Claim,
    evidence: &Evidence,
    budget: &Budget,
) -> Result<(&'static str, Option<Natural>)> {
    let meter = &mut budget.meter();
    if claim.period.0.is_zero() {
        return Err(refuted("its period is 0"));
    } else if claim.of == Sequence::Outcome && !claim.saltus.0.is_zero() {
        return Err(refuted("it gives outcomes a saltus"));
    } else if claim.of == Sequence::Grundy && (rules.misere || !rules.heaps_add()) {
        return Err(refuted("it is about Grundy values, and its rules have none for single heaps"));
    }
    match evidence {
        Evidence::None => match closed_form(rules, claim.of, meter)? {
            Some((theorem, truth)) if truth == *claim => Ok((theorem, None)),
            Some((theorem, truth)) => Err(refuted(format_args!("by {theorem}, {truth}; the claim is that {claim}"))),
            None => Err(refuted("it lists no values, and its rules have no closed form")),
        },
        Evidence::Losing(losing) => {
            let amounts = finite_amounts(rules).filter(|_| claim.of == Sequence::Outcome);
            let amounts =
                amounts.ok_or_else(|| refuted("`losing` proves only outcomes under finitely many amounts"))?;
            let end = Induction::Window(amounts.clone()).heaps_needed(claim);
            stretches::check(&amounts, rules.misere, claim, losing, &end, meter)?;
            Ok((WINDOW, Some(Natural(end - 1u8))))
        }
        Evidence::Values(values) => {
            let induction =
                Induction::of(rules, claim.of).ok_or_else(|| refuted("no periodicity theorem covers its rules"))?;
            check_values(rules, claim, &induction, values, budget)?;
            Ok((induction.name(claim.of), Some((values.len() as u64 - 1).into())))
        }
        Evidence::Heaps(heaps) => {
            let induction = Induction::of(rules, claim.of).filter(|induction| induction.is_quick(claim.of));
            let induction = induction.ok_or_else(|| refuted("its rules need their values listed"))?;
            check_unlisted(rules, claim, &induction, *heaps as usize, budget)?;
            Ok((induction.name(claim.of), Some((u64::from(*heaps) - 1).into())))
        }
        Evidence::Quotient(listed) => {
            quotient::check(rules, claim, listed, meter)?;
            Ok((quotient::THEOREM, Some((listed.values.len() as u64 - 1).into())))
        }
        Evidence::Bundled(bundle, evidence) => {
            let (rules, claim) = in_bundles(rules, claim, bundle)?;
            let in_stones = |last: Natural| Natural((last.0 + 1u8) * bundle - 1u8);
            let (_, checked_to) = check(&rules, &claim, evidence, budget)
                .map_err(|error| error.adding(format_args!("that is counted in bundles of {}", brief(bundle))))?;
            Ok(("a common factor and a repeated window", checked_to.map(in_stones)))
        }
    }
}

/// The claim's preperiod and period, if `len` heaps are enough to show it.
fn require_heaps(claim: &Claim, induction: &Induction, len: usize) -> Result<(usize, usize)> {
    let needed = induction.heaps_needed(claim);
    if needed > big(len as u64) {
        let needed = brief(&needed);
        return Err(refuted(format_args!("a proof that {claim} needs {needed} values, and it has {len}")));
    }
    Ok((clamped(&claim.preperiod.0) as usize, clamped(&claim.period.0) as usize))
}

fn check_unlisted(rules: &Rules, claim: &Claim, induction: &Induction, len: usize, budget: &Budget) -> Result<()> {
    let ((start, period), meter) = (require_heaps(claim, induction, len)?, &mut budget.meter());
    let mut memory = budget.lease();
    let values = match (claim.of, induction) {
        (Sequence::Grundy, Induction::Window(amounts) | Induction::AllBut(amounts)) => {
            grundy::of_takes(amounts, len, &[], &mut memory, meter)?
        }
        _ => {
            let outcomes = outcomes::work_out(rules, len, &[], meter)?;
            if matches!(induction, Induction::States) {
                outcomes.require_repeat(start, period, meter)?;
            }
            outcomes.at_the_start(&mut memory)?
        }
    };
    check_repeat(claim, start, period, induction, &values, meter)
}

fn check_values(rules: &Rules, claim: &Claim, induction: &Induction, values: &[u32], budget: &Budget) -> Result<()> {
    let (len, (start, period)) = (values.len(), require_heaps(claim, induction, values.len())?);
    let by_definition = |budget: &Budget| {
        let meter = &mut budget.meter();
        match (claim.of, induction) {
            (Sequence::Grundy, Induction::Window(amounts) | Induction::AllBut(amounts)) => {
                grundy::of_takes(amounts, len, values, &mut budget.lease(), meter).map(drop)
            }
            (Sequence::Grundy, Induction::Code(code)) => grundy::check_code(code, values, meter),
            (_, Induction::States) => {
                outcomes::work_out(rules, len, values, meter)?.require_repeat(start, period, meter)
            }
            _ => outcomes::work_out(rules, len, values, meter).map(drop),
        }
    };
    match check_repeat(claim, start, period, induction, values, &mut budget.meter()) {
        Ok(()) => by_definition(budget),
        // A wrong value breaks the repeat too, and is the better thing to name if it shows soon.
        Err(broken) => {
            let is_a_fault = |error: &Error| error.kind() == ErrorKind::Certificate;
            let may_ask = is_a_fault(&broken) && !matches!(induction, Induction::States);
            let wrong_value = may_ask.then(|| by_definition(&budget.for_a_moment()).err()).flatten();
            Err(wrong_value.filter(is_a_fault).unwrap_or(broken))
        }
    }
}

/// That the listed values repeat as claimed, and with no smaller period or preperiod.
fn check_repeat(
    claim: &Claim,
    start: usize,
    period: usize,
    induction: &Induction,
    values: &[u32],
    meter: &mut Meter,
) -> Result<()> {
    let rises = claim.of == Sequence::Grundy && matches!(induction, Induction::AllBut(_));
    let saltus = clamped(&claim.saltus.0);
    let follows = |heap: usize, period: usize, saltus: u64| {
        u64::from(values[heap]).checked_add(saltus) == Some(values[heap + period].into())
    };
    meter.spend(values.len() as u64)?;
    if let Some(heap) = (start..values.len() - period).find(|&heap| !follows(heap, period, saltus)) {
        let [early, late] = [heap, heap + period].map(|heap| format!("heap {heap} {}", has(claim.of, values[heap])));
        return Err(refuted(format_args!("{early} and {late}, against the claim that {claim}")));
    } else if rises != (saltus > 0) {
        return Err(refuted(format_args!(
            "the values under its rules {} a saltus",
            if rises { "have" } else { "cannot have" }
        )));
    }
    // The least period divides every other.
    for prime in prime_factors(period).filter(|&prime| saltus.is_multiple_of(prime as u64)) {
        meter.spend(period as u64)?;
        let shorter = period / prime;
        if (start..start + period - shorter).all(|heap| follows(heap, shorter, saltus / prime as u64)) {
            return Err(period_not_least(&claim.period.0, &big(shorter as u64)));
        }
    }
    if start > 0 && follows(start - 1, period, saltus) { Err(preperiod_not_least(claim)) } else { Ok(()) }
}

fn prime_factors(mut number: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let prime =
            (2..=number.isqrt()).find(|&factor| number.is_multiple_of(factor)).or((number > 1).then_some(number))?;
        while number.is_multiple_of(prime) {
            number /= prime;
        }
        Some(prime)
    })
}

fn has(of: Sequence, value: u32) -> String {
    match of {
        Sequence::Grundy => format!("has the value {value}"),
        Sequence::Outcome => if value == LOSES { "loses" } else { "wins" }.to_owned(),
    }
}

fn wrong_outcome(heap: &UBig, loses: bool) -> Error {
    let (truth, listed) = if loses { ("loses", "winning") } else { ("wins", "losing") };
    refuted(format_args!("heap {} {truth}, but is listed as {listed}", brief(heap)))
}

fn period_not_least(period: &UBig, shorter: &UBig) -> Error {
    refuted(format_args!("the period {} is not the least, since {} is one too", brief(period), brief(shorter)))
}

fn preperiod_not_least(claim: &Claim) -> Error {
    let (start, earlier) = (brief(&claim.preperiod.0), brief(&(&claim.preperiod.0 - 1u8)));
    refuted(format_args!("the preperiod {start} is not the least, since heap {earlier} follows the period too"))
}
