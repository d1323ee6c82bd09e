//! The legal amounts of one heap, in rising order: the heart of the move generator.

use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};
use itertools::Itertools;
use lastone_base::advice::Shortage;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::natural::{big, brief, clamped, small, weight};
use lastone_base::primes::divisors;
use smallvec::SmallVec;

use super::Turn;
use super::amounts::{Amounts, Formula, Term};
use super::ranges::{self, Run};
use crate::expr::compile::Warming;
use crate::expr::{Expr, Scope, Var};
use crate::program::tighten::dividend;

/// Up to this heap, trying each amount is quicker than factoring.
const SHORT_SCAN: u64 = 256;

/// The amounts open to one heap after another. Formulas without `k` are evaluated once a heap.
pub struct Menu<'a> {
    sources: SmallVec<[Source<'a>; 1]>,
    scope: Scope,
}

/// One term, as it stands for the current heap.
struct Source<'a> {
    term: &'a Term,
    /// The ends of its formulas, in order.
    ends: SmallVec<[Warming<'a>; 2]>,
    once_a_heap: Option<Warming<'a>>,
    per_amount: Option<Warming<'a>>,
    /// The rising divisors of `x`, where the condition starts with `x % k == 0`. No other amount need be tried.
    candidates: Option<Vec<UBig>>,
    is_open: bool,
    computed: Vec<Run>,
    /// The last question and its answer, so that a condition is not tried twice on an amount.
    answered: Option<(UBig, Option<Run>)>,
}

impl<'a> Menu<'a> {
    pub fn new(amounts: &'a Amounts) -> Self {
        let source = |term: &'a Term| Source {
            term,
            ends: term.formulas.iter().flat_map(Formula::exprs).map(Warming::new).collect(),
            once_a_heap: term.condition.as_ref().filter(|condition| !condition.uses(Var::Amount)).map(Warming::new),
            per_amount: term.condition.as_ref().filter(|condition| condition.uses(Var::Amount)).map(Warming::new),
            candidates: None,
            is_open: false,
            computed: Vec::new(),
            answered: None,
        };
        Self { sources: amounts.terms.iter().map(source).collect(), scope: Scope::default() }
    }

    /// The menu of `heap` at `turn`.
    pub fn at(amounts: &'a Amounts, heap: &UBig, turn: &Turn, meter: &mut Meter) -> Result<Self> {
        let mut menu = Self::new(amounts);
        menu.open(heap, turn, meter)?;
        Ok(menu)
    }

    /// Moves on to `heap` at `turn`.
    pub fn open(&mut self, heap: &UBig, turn: &Turn, meter: &mut Meter) -> Result<()> {
        self.scope.set(Var::Heap, heap);
        self.scope.set(Var::Last, &turn.last);
        self.scope.set(Var::Most, &turn.most);
        meter.spend(weight(heap) * self.sources.len() as u64)?;
        self.sources.iter_mut().try_for_each(|source| source.open(&self.scope, meter))
    }

    /// The first legal amounts at or after `from`. The next amount after the run may be legal too.
    pub fn run_from(&mut self, from: &UBig, meter: &mut Meter) -> Result<Option<Run>> {
        let mut best = None;
        for source in &mut self.sources {
            best = earlier(best, source.run_from(from, &mut self.scope, meter)?);
        }
        Ok(best)
    }

    pub fn allows(&mut self, amount: &UBig, meter: &mut Meter) -> Result<bool> {
        for source in &mut self.sources {
            if !amount.is_zero() && source.search(amount, amount, &mut self.scope, meter)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An amount that none is above, where the lists show one. The heap does not cap it, unless a formula uses `n`.
    pub fn bound(&self) -> Option<UBig> {
        self.sources.iter().filter(|source| source.is_open).try_fold(
            UBig::ZERO,
            |bound, Source { term, computed, .. }| {
                let constants = term.constants.largest().filter(|_| term.families.is_empty() && !term.excluded)?;
                Some(computed.last().map_or(&bound, |(_, last)| last.max(&bound)).max(&constants).clone())
            },
        )
    }

    /// The first `limit` runs.
    pub fn first_runs(&mut self, limit: usize, meter: &mut Meter) -> Result<Vec<Run>> {
        let (mut runs, mut from) = (Vec::new(), UBig::ONE);
        while runs.len() < limit
            && let Some(run) = self.run_from(&from, meter)?
        {
            from = &run.1 + 1u8;
            runs.push(run);
        }
        Ok(runs)
    }

    /// Calls `visit` with the first and last amount of each run, which do not touch, for a heap that fits in 64 bits.
    pub fn for_each_run(&mut self, meter: &mut Meter, mut visit: impl FnMut(u64, u64) -> Result<()>) -> Result<()> {
        let mut pending: Option<(u64, u64)> = None;
        let mut join = |first: u64, last: u64| match &mut pending {
            Some((_, end)) if end.saturating_add(1) >= first => {
                *end = last.max(*end);
                Ok(())
            }
            _ => pending.replace((first, last)).map_or(Ok(()), |(first, last)| visit(first, last)),
        };
        if let [source] = &mut self.sources[..] {
            source.for_each_run(&mut self.scope, meter, join)?;
        } else {
            let (mut runs, mut lease) = (SmallVec::<[(u64, u64); 16]>::new(), None);
            for source in &mut self.sources {
                let budget = meter.budget();
                source.for_each_run(&mut self.scope, meter, |first, last| {
                    if runs.len() == runs.capacity() {
                        lease.get_or_insert_with(|| budget.lease()).grow(2 * size_of_val(&runs[..]) as u64)?;
                    }
                    runs.push((first, last));
                    Ok(())
                })?;
            }
            // The stable sort merges the rising stretches that it finds.
            runs.sort();
            runs.into_iter().try_for_each(|(first, last)| join(first, last))?;
        }
        pending.map_or(Ok(()), |(first, last)| visit(first, last))
    }
}

impl Source<'_> {
    fn open(&mut self, scope: &Scope, meter: &mut Meter) -> Result<()> {
        let heap = scope.get(Var::Heap);
        self.answered = None;
        self.computed.clear();
        self.is_open = !heap.is_zero()
            && self.once_a_heap.as_mut().map_or(Ok(true), |condition| holds(condition, scope, meter))?;
        if !self.is_open {
            return Ok(());
        }
        self.candidates = self.candidates(scope, meter)?;
        let mut ends = self.ends.iter_mut();
        let mut next_end = |meter: &mut Meter| evaluate(ends.next().expect("each end was listed"), scope, meter);
        for formula in &self.term.formulas {
            let (first, last) = match formula {
                Formula::One(_) => next_end(meter).map(|amount| (amount.clone(), amount))?,
                Formula::Range(..) => (next_end(meter)?, next_end(meter)?),
                Formula::Divisors | Formula::ProperDivisors => {
                    let counts = |divisor: &UBig| *formula == Formula::Divisors || divisor != heap;
                    self.computed.extend(divisors(heap, meter)?.into_iter().filter(counts).map(|d| (d.clone(), d)));
                    continue;
                }
            };
            if let (Ok(first), Ok(last)) = (UBig::try_from(first.max(IBig::ONE)), UBig::try_from(last))
                && first <= last
            {
                self.computed.push((first, last));
            }
        }
        if self.computed.len() > 1 {
            ranges::merge(&mut self.computed);
        }
        Ok(())
    }

    fn candidates(&self, scope: &Scope, meter: &mut Meter) -> Result<Option<Vec<UBig>>> {
        let dividend = self.per_amount.as_ref().and_then(|condition| dividend(condition.expr, &Expr::Var(Var::Amount)));
        let is_long = || scope.get(Var::Heap).min(&self.term.bound().unwrap_or(big(u64::MAX))) > &big(SHORT_SCAN);
        let Some(dividend) = dividend.filter(|dividend| !dividend.uses(Var::Amount) && is_long()) else {
            return Ok(None);
        };
        let number = dividend.evaluate(scope, meter).map(UnsignedAbs::unsigned_abs);
        match number.and_then(|number| (!number.is_zero()).then(|| divisors(&number, meter)).transpose()) {
            // The scan meets the same failure if it matters, and needs no factors.
            Err(error) if error.shortage().is_none_or(|shortage| shortage == Shortage::Theory) => {
                meter.budget().check().map(|()| None)
            }
            divisors => Ok(divisors?.map(|divisors| divisors.into_iter().sorted_unstable().collect())),
        }
    }

    /// Visits rising runs that cover its amounts, for a heap that fits in 64 bits.
    #[inline]
    fn for_each_run(
        &mut self,
        scope: &mut Scope,
        meter: &mut Meter,
        mut visit: impl FnMut(u64, u64) -> Result<()>,
    ) -> Result<()> {
        let (heap, mut from) = (scope.get(Var::Heap).clone(), UBig::ONE);
        while let Some((first, last)) = self.offered(&from, &heap, meter)? {
            from = &last + 1u8;
            let (mut k, last) = (clamped(&first), clamped(&last));
            let Some(condition) = &mut self.per_amount else {
                visit(k, last)?;
                continue;
            };
            loop {
                k = condition.sift((k, last), scope, meter, |k| visit(k, k).map(|()| true))?;
                if k > last {
                    break;
                }
                meter.spend(32)?;
                scope.set(Var::Amount, &big(k));
                if holds(condition, scope, meter)? {
                    visit(k, k)?;
                }
                let Some(next) = k.checked_add(1) else { break };
                k = next;
            }
        }
        Ok(())
    }

    fn run_from(&mut self, from: &UBig, scope: &mut Scope, meter: &mut Meter) -> Result<Option<Run>> {
        match &self.answered {
            Some((asked, None)) if asked <= from => return Ok(None),
            Some((asked, Some((first, last)))) if asked <= from && from <= last => {
                return Ok(Some((first.max(from).clone(), last.clone())));
            }
            _ => {}
        }
        let heap = scope.get(Var::Heap).clone();
        let run = self.search(from, &heap, scope, meter)?;
        if !self.term.is_plain() {
            self.answered = Some((from.clone(), run.clone()));
        }
        Ok(run)
    }

    /// The first legal run within `from..=to`.
    fn search(&mut self, from: &UBig, to: &UBig, scope: &mut Scope, meter: &mut Meter) -> Result<Option<Run>> {
        let mut from = from.clone();
        while to <= scope.get(Var::Heap)
            && let Some((mut first, last)) = self.offered(&from, to, meter)?
        {
            let Some(condition) = &mut self.per_amount else { return Ok(Some((first, last))) };
            while first <= last {
                meter.spend(32)?;
                scope.set(Var::Amount, &first);
                if holds(condition, scope, meter)? {
                    return Ok(Some((first.clone(), first)));
                }
                first += 1u8;
                if let Some(next) = small(&first) {
                    first = big(condition.sift((next, clamped(&last)), scope, meter, |_| Ok(false))?);
                }
            }
            from = first;
        }
        Ok(None)
    }

    /// The first run within `from..=to` that is worth putting to the condition.
    fn offered(&self, from: &UBig, to: &UBig, meter: &mut Meter) -> Result<Option<Run>> {
        let mut from = from.clone();
        while self.is_open && from <= *to {
            meter.spend(weight(&from))?;
            let listed = self.listed(&from, to, meter)?;
            let (first, last) = match (self.term.excluded, listed) {
                (false, None) => break,
                (false, Some(run)) => run,
                (true, None) => (from, to.clone()),
                (true, Some((first, _))) if first > from => (from, first - 1u8),
                (true, Some((_, last))) => {
                    from = last + 1u8;
                    continue;
                }
            };
            let Some(candidates) = &self.candidates else { return Ok(Some((first, last))) };
            match candidates.get(candidates.partition_point(|candidate| *candidate < first)) {
                Some(candidate) if *candidate <= last => return Ok(Some((candidate.clone(), candidate.clone()))),
                Some(candidate) => from = candidate.clone(),
                None => break,
            }
        }
        Ok(None)
    }

    /// The first run of the term's list within `from..=to`.
    fn listed(&self, from: &UBig, to: &UBig, meter: &mut Meter) -> Result<Option<Run>> {
        let mut best = earlier(self.term.constants.run_from(from, to), ranges::run_from(&self.computed, from));
        for family in &self.term.families {
            if best.as_ref().is_none_or(|(first, _)| first > from) {
                let member = family.next(from, meter)?;
                best = earlier(best, Some((member.clone(), member)));
            }
        }
        Ok(best
            .filter(|(first, _)| first <= to)
            .map(|(first, last)| (first, if last > *to { to.clone() } else { last })))
    }
}

#[inline]
fn earlier(a: Option<Run>, b: Option<Run>) -> Option<Run> {
    match (a, b) {
        (Some(a), Some(b)) => Some(if (&a.0, &b.1) <= (&b.0, &a.1) { a } else { b }),
        (a, b) => a.or(b),
    }
}

#[inline]
fn evaluate(formula: &mut Warming, scope: &Scope, meter: &mut Meter) -> Result<IBig> {
    formula.evaluate(scope, meter).map_err(|error| at_heap(error, formula.expr, scope))
}

#[inline]
fn holds(condition: &mut Warming, scope: &Scope, meter: &mut Meter) -> Result<bool> {
    evaluate(condition, scope, meter).map(|value| !value.is_zero())
}

#[cold]
fn at_heap(error: Error, expr: &Expr, scope: &Scope) -> Error {
    in_formula(error, expr, scope, &format!("heap {}", brief(scope.get(Var::Heap))))
}

/// Says in which formula, and at which `place`, an evaluation failed.
pub(super) fn in_formula(error: Error, expr: &Expr, scope: &Scope, place: &str) -> Error {
    let cause = match error.kind() {
        ErrorKind::Rules => error.message().to_owned(),
        ErrorKind::Limit => format!("overflow ({})", error.message()),
        _ => return error,
    };
    let others = Var::ALL[1..].iter().filter(|var| expr.uses(**var));
    let others: String = others.map(|var| format!(", {} = {}", var.name(), brief(scope.get(*var)))).collect();
    Error::rules(format!("{cause} in `{}` at {place}{others}", excerpt(&expr.to_string())))
        .with_help("rule that case out with `where`; `&&` and `||` stop early")
}
