//! Formulas that fit small positions and pass a test on larger ones, but have no proof.

use dashu_int::IBig;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use lastone_base::advice::Shortage;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::{Error, Result};
use lastone_lang::expr::{Datum, Expr, Function, Name, Op, Role, Scope};

use super::cost::{reading_cost, tricks};
use super::fit::{Fitter, Sample, value_at, value_of};
use super::horizon::Horizon;
use super::logic::{Labels, all_of};
use super::referee::Referee;
use super::samples::{Oracle, Samples, TIERS};
use super::tidy::tidied;
use super::vocabulary::Vocabulary;

/// The tests must reach this many times the largest constant of the rules.
const PAST_CONSTANTS: u64 = 4;
const FEWEST_TESTS: usize = 100;
/// How many tests must fall into the same cases of a formula as a position that it answers.
const FEWEST_ALIKE: usize = 2;
/// The terms of the grammar in which a plainer formula is looked for.
const PLAIN_TERMS: usize = 1500;

/// How hard to try.
#[derive(Clone, Copy)]
pub struct Diligence {
    /// The steps for labelling samples.
    pub(super) labelling: u64,
    /// The steps for checking the moves of positions past the samples.
    pub(super) probing: u64,
    /// The terms of each grammar that is tried.
    terms: &'static [usize],
}

impl Diligence {
    /// For a remark in a report.
    pub const BRIEF: Self =
        Self { labelling: efforts::SAMPLES_FOR_A_REMARK, probing: efforts::PROBES_FOR_A_REMARK, terms: &[3000] };
    /// For an answer.
    pub const FULL: Self = Self {
        labelling: efforts::SAMPLES_FOR_AN_ANSWER,
        probing: efforts::PROBES_FOR_AN_ANSWER,
        terms: &[3000, 40_000],
    };
}

/// What a conjecture is sought for.
pub(super) struct Subject<'a> {
    pub labels: Labels,
    pub inputs: &'a [Name],
    /// All the names of the rules.
    pub taken: &'a [Name],
    pub horizon: Horizon,
    pub referee: &'a Referee,
    /// Positions that it must answer.
    pub asked: &'a [Scope],
}

/// The truth of each test of a formula at some position, where it has one.
type Regime = Vec<Option<bool>>;

/// A formula with the record of its tests.
#[derive(Clone, Debug)]
pub(super) struct Tested {
    pub formula: Expr,
    pub conditions: Vec<Expr>,
    pub fitted: usize,
    pub tested: usize,
    pub largest_number: u64,
    pub longest_list: u64,
    inputs: Vec<Name>,
    tests: Vec<Expr>,
    regimes: HashSet<Regime>,
    /// The samples that lie in no regime with enough tests.
    singular: HashSet<Vec<Datum>>,
}

pub fn refusal(reason: impl std::fmt::Display) -> Error {
    Error::short_of(Shortage::Theory, format!("no conjecture: {reason}")).without_help()
}

pub(super) fn unchecked(what: &str) -> Error {
    refusal(format!("the rules may change at {what} too large to check"))
}

impl Subject<'_> {
    /// Fails at once where no effort would take the samples past the constants of the rules.
    pub(super) fn require_reach(&self) -> Result<()> {
        if self.horizon.number > 1 << 18 { Err(unchecked("numbers")) } else { Ok(()) }
    }

    pub(super) fn observe(&self, oracle: &mut Oracle, diligence: Diligence, budget: &Budget) -> Result<Tested> {
        let Horizon { number, len, .. } = self.horizon;
        let samples = Samples::draw(self.inputs, number, oracle, diligence.labelling, budget)?;
        if samples.largest_number() < number.max(2) * PAST_CONSTANTS {
            return Err(if number > 2 { unchecked("numbers") } else { refusal("even small positions take too long") });
        } else if self.inputs.iter().any(Name::is_list) && samples.longest_list() < (2 * len + 1).max(5) {
            return Err(unchecked("lengths"));
        }
        let meter = &mut budget.meter();
        let vocabulary = Vocabulary::everything(self.horizon.hints.clone());
        let fitter = Fitter::new(self.labels, self.inputs, self.taken, vocabulary, meter)?;
        let (domains, mut failure) = (self.domains(meter)?, refusal("no short formula fits the small positions"));
        for (&terms, conditions) in diligence.terms.iter().cartesian_product(&domains) {
            let within = all_of(conditions.iter().cloned());
            let tiers: Vec<_> = samples.tiers.iter().map(|tier| meeting(&within, tier, meter)).try_collect()?;
            for first_test in 1..TIERS {
                let (fitted, tested) = (tiers[..first_test].concat(), tiers[first_test..].concat());
                let Some(formula) = fitter.fit(&fitted, terms, meter)? else { break };
                if tested.len() < FEWEST_TESTS || !fits_all(&formula, tested.iter().copied(), meter)? {
                    failure = refusal("the formulas that fit small positions fail on larger ones");
                    continue;
                }
                for formula in self.plainest_first(formula, &fitted, &tested, budget)? {
                    let conditions = needed(conditions, &formula, &samples, meter)?;
                    let found = Tested::new(self.inputs, formula, conditions, (&fitted, &tested), &samples, meter)?;
                    let checked = found.require_variety(&fitted, &tested, self.labels);
                    let answer = |scope| found.value(scope, meter).map(drop);
                    match checked.and_then(|()| self.asked.iter().try_for_each(answer)) {
                        Ok(()) => return Ok(found),
                        Err(error) if budget.can_retry_after(&error) => failure = error,
                        Err(error) => return Err(error),
                    }
                }
                break;
            }
        }
        Err(failure)
    }

    /// The `shortest` formula, after one without its tricks if that passes the same tests and is easier to read.
    fn plainest_first(
        &self,
        shortest: Expr,
        fitted: &[&Sample],
        tested: &[&Sample],
        budget: &Budget,
    ) -> Result<Vec<Expr>> {
        if self.labels == Labels::Grundy {
            return Ok(vec![shortest]);
        }
        let shortest = tidied(&shortest);
        let find = |meter: &mut Meter| {
            let all = Vocabulary::everything(self.horizon.hints.clone());
            let vocabulary = Vocabulary { nonlinear: false, binary: false, odd_part: false, plain: true, ..all };
            let fitter = Fitter::new(self.labels, self.inputs, self.taken, vocabulary, meter)?;
            let Some(plain) = fitter.fit(fitted, PLAIN_TERMS, meter)?.as_ref().map(tidied) else { return Ok(None) };
            let is_plainer = reading_cost(&plain) < reading_cost(&shortest);
            Ok((is_plainer && fits_all(&plain, tested.iter().copied(), meter)?).then_some(plain))
        };
        let look = budget.clone().with_effort(efforts::PLAINER_CONJECTURE);
        let plain: Result<Option<Expr>> = if tricks(&shortest) == 0 { Ok(None) } else { find(&mut look.meter()) };
        match plain {
            Err(error) if budget.can_retry_after(&error) => Ok(vec![shortest]),
            plain => Ok(plain?.into_iter().chain([shortest]).collect()),
        }
    }

    /// The sets of positions to try, the widest first. Each holds those that were asked for.
    fn domains(&self, meter: &mut Meter) -> Result<Vec<Vec<Expr>>> {
        let of = |function: Function, name: &Name| Expr::Call(function, vec![Expr::Name(name.clone())]);
        let is_positive = |term: Expr| Expr::binary(Op::Greater, term, Expr::number(0));
        let is_given = |name: &&Name| matches!(name.role, Role::Given(_));
        let filled = self.inputs.iter().filter(|name| name.is_list()).map(|name| is_positive(of(Function::Len, name)));
        let least = |name: &Name| if name.is_list() { of(Function::Least, name) } else { Expr::Name(name.clone()) };
        let positive = self.inputs.iter().filter(|name| !is_given(name)).map(|name| is_positive(least(name)));
        let parities = self.inputs.iter().filter(is_given).filter(|name| !name.is_list()).filter_map(|name| {
            let parity = &value_of(name, self.asked.first()?).items()[0] & IBig::ONE;
            let residue = Expr::binary(Op::Rem, Expr::Name(name.clone()), Expr::number(2));
            Some(Expr::binary(Op::Equal, residue, Expr::Number(parity)))
        });
        let mut domains = vec![filled.collect_vec()];
        // For one number, leaving out 0 is no more than an exception.
        let is_lone = matches!(self.inputs, [name] if !name.is_list());
        for narrower in [positive.filter(|_| !is_lone).collect_vec(), parities.collect()] {
            let within = all_of(narrower.iter().cloned());
            let holding: Vec<_> = self.asked.iter().map(|scope| holds(&within, scope, meter)).try_collect()?;
            if !narrower.is_empty() && !holding.contains(&false) {
                domains.push([domains[domains.len() - 1].clone(), narrower].concat());
            }
        }
        Ok(domains)
    }
}

fn holds(test: &Expr, scope: &Scope, meter: &mut Meter) -> Result<bool> {
    Ok(value_at(test, scope, meter)?.is_some_and(|value| !value.is_zero()))
}

fn meeting<'a>(test: &Expr, samples: &'a [Sample], meter: &mut Meter) -> Result<Vec<&'a Sample>> {
    samples.iter().filter_map(|it| holds(test, &it.scope, meter).map(|holds| holds.then_some(it)).transpose()).collect()
}

fn fits_all<'a>(formula: &Expr, samples: impl Iterator<Item = &'a Sample>, meter: &mut Meter) -> Result<bool> {
    samples.map(|sample| sample.fits(formula, meter)).find(|fits| *fits != Ok(true)).unwrap_or(Ok(true))
}

/// Those of `conditions` without which the formula is wrong on some sample.
fn needed(conditions: &[Expr], formula: &Expr, samples: &Samples, meter: &mut Meter) -> Result<Vec<Expr>> {
    let mut kept = conditions.to_vec();
    for index in (0..kept.len()).rev() {
        let dropped = kept.remove(index);
        let within = all_of(kept.iter().cloned());
        let wider: Vec<_> = samples.tiers.iter().map(|tier| meeting(&within, tier, meter)).try_collect()?;
        // `min(a) > 0` has no value on an empty list, and so cannot stand without `len(a) > 0`.
        let guards_another = !kept[index..].is_empty()
            && matches!(&dropped, Expr::Binary(_, len, _) if matches!(**len, Expr::Call(Function::Len, _)));
        if guards_another || !fits_all(formula, wider.into_iter().flatten(), meter)? {
            kept.insert(index, dropped);
        }
    }
    Ok(kept)
}

/// The comparisons by which `formula` tells cases apart, and the remainders by which it looks values up.
fn tests_of(formula: &Expr) -> Vec<Expr> {
    match formula {
        Expr::Comprehension(..) => Vec::new(),
        _ => {
            let own = (formula.is_condition() && !matches!(formula, Expr::Binary(Op::And | Op::Or, ..)))
                .then(|| formula.clone());
            formula.children().flat_map(tests_of).chain(own).collect()
        }
    }
}

impl Tested {
    fn new(
        inputs: &[Name],
        formula: Expr,
        conditions: Vec<Expr>,
        (fitted, tested): (&[&Sample], &[&Sample]),
        samples: &Samples,
        meter: &mut Meter,
    ) -> Result<Self> {
        let mut found = Self {
            tests: tests_of(&formula),
            formula,
            conditions,
            fitted: fitted.len(),
            tested: tested.len(),
            largest_number: samples.largest_number(),
            longest_list: samples.longest_list(),
            inputs: inputs.to_vec(),
            regimes: HashSet::default(),
            singular: HashSet::default(),
        };
        let mut counts = HashMap::<Regime, usize>::default();
        for sample in tested {
            *counts.entry(found.regime(&sample.scope, meter)?).or_default() += 1;
        }
        found.regimes =
            counts.into_iter().filter(|(_, count)| *count >= FEWEST_ALIKE).map(|(regime, _)| regime).collect();
        for sample in samples.tiers.iter().flatten() {
            if !found.regimes.contains(&found.regime(&sample.scope, meter)?) {
                found.singular.insert(found.position(&sample.scope));
            }
        }
        Ok(found)
    }

    fn regime(&self, scope: &Scope, meter: &mut Meter) -> Result<Regime> {
        self.tests.iter().map(|test| Ok(value_at(test, scope, meter)?.map(|value| !value.is_zero()))).collect()
    }

    fn position(&self, scope: &Scope) -> Vec<Datum> {
        self.inputs.iter().map(|name| value_of(name, scope).clone()).collect()
    }

    /// Losing positions that thin out fit many formulas, and a test that met none of them has told those apart by luck.
    fn require_variety(&self, fitted: &[&Sample], tested: &[&Sample], labels: Labels) -> Result<()> {
        let count = |samples: &[&Sample], is_zero: bool| samples.iter().filter(|it| (it.label == 0) == is_zero).count();
        let is_untested = |is_zero: bool| count(tested, is_zero) < FEWEST_ALIKE && count(fitted, is_zero) > 2;
        if is_untested(labels == Labels::Grundy) || is_untested(labels == Labels::Losing) {
            return Err(refusal("nearly all larger positions have the same winner, so they test no formula"));
        }
        Ok(())
    }

    /// The value at a position, if positions like it were tested.
    pub(super) fn value(&self, scope: &Scope, meter: &mut Meter) -> Result<IBig> {
        let within = all_of(self.conditions.iter().cloned());
        let is_natural = |name: &Name| {
            let least = IBig::from(matches!(name.role, Role::Given(_)));
            value_of(name, scope).items().iter().all(|item| *item >= least)
        };
        if !self.inputs.iter().all(is_natural) || !holds(&within, scope, meter)? {
            return Err(refusal("the position is unlike those that were checked"));
        }
        if !self.regimes.contains(&self.regime(scope, meter)?) && !self.singular.contains(&self.position(scope)) {
            return Err(refusal(format!("the position falls into a case of `{}` that no test reached", self.formula)));
        }
        value_at(&self.formula, scope, meter)?.ok_or_else(|| refusal(format!("`{}` has no value here", self.formula)))
    }
}
