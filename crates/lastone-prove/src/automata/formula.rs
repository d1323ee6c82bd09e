//! The plainest formula that is proved equal to an automaton.
//!
//! A period comes first. Otherwise the shortest formula is taken if it is one plain test. If not, cases are read off the
//! automaton and searched for, and the formula that costs a reader least is kept.

use dashu_base::Gcd;
use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::expr::build::{by, replaced};
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Datum, Expr, Function, Name, Op, Role, Scope, Sort};
use lastone_lang::relation::{AFTER, Affine, Alteration, Logic, Numeration, Relation, Track};

use super::automaton::Automaton;
use super::compile::Compile;
use super::diagonal::Diagonal;
use super::discover::within;
use super::members::Direction;
use super::odd_parts::WITH_ODD_PARTS;
use super::slices::Slice;
use crate::formulas::cost::{has_cases, has_devices, is_plain, reading_cost, tricks};
use crate::formulas::fit::{Fitter, Sample, place, value_at, value_of};
use crate::formulas::logic::{Labels, operands};
use crate::formulas::samples::Samples;
use crate::formulas::tidy::tidied;
use crate::formulas::vocabulary::Vocabulary;

const TERMS: usize = 2500;
const MOST_EXCEPTIONS: usize = 5;
/// A formula that is short enough to read has a small automaton.
const MOST_STATES: usize = 200;
/// Of cases that are read off an automaton. A longer formula is no help to a reader.
const MOST_PARTS: usize = 100;

/// How long to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patience {
    /// For the reason of an answer.
    Brief,
    Full,
}

impl Patience {
    fn effort(self) -> u64 {
        match self {
            Self::Brief => efforts::AUTOMATON_IN_WORDS,
            Self::Full => efforts::FORMULA_OF_AN_AUTOMATON,
        }
    }
}

struct Search<'a> {
    automaton: &'a Automaton,
    inputs: &'a [Name],
    samples: Vec<&'a Sample>,
}

/// A short formula for the positions that `automaton` accepts.
///
/// Its numbers get the `names` that are written like them. Those that have none are the state, in their order.
pub fn of_automaton(automaton: &Automaton, names: &[Name], budget: &Budget) -> Result<Option<Expr>> {
    plainest(automaton, &inputs_of(automaton, names), &[], Patience::Full, budget)
}

pub(super) fn inputs_of(automaton: &Automaton, names: &[Name]) -> Vec<Name> {
    let mut unnamed = 0..;
    let name = |text: &String| match names.iter().find(|name| *name.text == **text) {
        Some(name) => name.clone(),
        None => Name::new(text, Role::State(unnamed.next().unwrap_or(0)), Sort::Number),
    };
    automaton.names().iter().map(name).collect()
}

/// For each move that takes fixed amounts from several of the `inputs`, how often it can be made: `min(x, y/4)`.
pub(super) fn counts_of_moves(relation: &Relation, inputs: &[Name]) -> Vec<Expr> {
    let count_of = |alteration: &Alteration| {
        let mut counts = Vec::new();
        for &track in alteration.changed.iter().sorted() {
            let name = relation.dimensions[track as usize].name.to_string();
            let input = Expr::Name(inputs.iter().find(|input| *input.text == name)?.clone());
            counts.extend(
                fixed_take(alteration, track).map(|take| if take == 1 { input } else { by(Op::Div, &input, take) }),
            );
        }
        let is_of_several = counts.len() > 1;
        counts.into_iter().reduce(|left, right| Expr::binary(Op::Min, left, right)).filter(|_| is_of_several)
    };
    relation.moves.iter().filter_map(count_of).filter(|count| tricks(count) > 0).unique().collect()
}

/// The amount that a move takes from the number on `track`, if it says so outright.
fn fixed_take(alteration: &Alteration, track: Track) -> Option<u64> {
    let (taken, mut found) = (Affine::track(track) - Affine::track(AFTER + track), None);
    alteration.is_legal.visit(&mut |part| {
        if let Logic::Zero(sum) = part {
            let amounts = [taken.clone() - sum.clone(), taken.clone() + sum.clone()];
            found = found.or(amounts.iter().find_map(|amount| u64::try_from(amount.as_number()?).ok()));
        }
    });
    found.filter(|&take| take > 0)
}

pub(super) fn plainest(
    automaton: &Automaton,
    inputs: &[Name],
    hints: &[Expr],
    patience: Patience,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let effort = patience.effort();
    let attempt = |find: &dyn Fn(&Budget) -> Result<Option<Expr>>| within(effort, budget, find).map(Option::flatten);
    let periodic = attempt(&|budget| of_cycle(automaton, inputs, budget))?.or_else(|| of_lengths(automaton, inputs));
    // Beyond the bases, what relates two numbers is an irrational ratio, which the grammar cannot say.
    let most_names = if automaton.numeration().base().is_some() { usize::MAX } else { 1 };
    if periodic.is_some() || automaton.states() > MOST_STATES || !(1..=most_names).contains(&inputs.len()) {
        return Ok(periodic);
    }
    let oracle = &mut |values, meter: &mut Meter| label(automaton, inputs, values, meter).map(Some);
    let samples = Samples::draw(inputs, 0, oracle, efforts::SAMPLES_OF_AN_AUTOMATON, budget)?;
    let search = Search { automaton, inputs, samples: samples.tiers.iter().flatten().collect() };
    let shortest = attempt(&|budget| search.whole(vocabulary(automaton, false), hints, budget))?;
    if shortest.as_ref().is_some_and(is_plain) {
        return Ok(shortest);
    }
    let mut found = Vec::new();
    if shortest.as_ref().map_or(patience == Patience::Full, has_devices) {
        let slopes = within(effort, budget, |budget| slopes(automaton, inputs, budget))?.unwrap_or_default();
        found.push(attempt(&|budget| search.whole(vocabulary(automaton, true), &slopes, budget))?);
        found.push(attempt(&|budget| search.with_edges(budget))?);
    }
    found.push(shortest);
    for track in (0..2).filter(|_| inputs.len() == 2) {
        found.push(by_slices(automaton, inputs, track, patience, budget)?);
    }
    let mut found = found.into_iter().flatten().sorted_by_key(reading_cost).peekable();
    // Where the outcomes simply repeat, bits or rounding inside of cases fit by accident, and the periods say more.
    let is_contorted = |formula: &Expr| has_cases(formula) && has_devices(formula);
    let repeats = found.peek().is_some_and(is_contorted)
        && within(efforts::PERIOD_OF_AN_AUTOMATON, budget, |it| automaton.cycles(&mut it.meter()))?.flatten().is_some();
    Ok(found.find(|formula| !(repeats && is_contorted(formula))))
}

/// The sums that stay the same along a diagonal on which the outcomes repeat. Their sign tells its two sides apart.
fn slopes(automaton: &Automaton, inputs: &[Name], budget: &Budget) -> Result<Vec<Expr>> {
    let Some(Diagonal { step, .. }) = automaton.diagonal(&mut budget.meter())? else { return Ok(Vec::new()) };
    let multiple = |track: usize| match (step[1 - track] / step[0].gcd(step[1]), Expr::Name(inputs[track].clone())) {
        (1, name) => name,
        (factor, name) => Expr::binary(Op::Mul, Expr::number(factor), name),
    };
    Ok([0, 1].map(|track| Expr::binary(Op::Sub, multiple(track), multiple(1 - track))).into())
}

/// Cases of the number on `track`, each with a formula in the other number.
fn by_slices(
    automaton: &Automaton,
    inputs: &[Name],
    track: usize,
    patience: Patience,
    budget: &Budget,
) -> Result<Option<Expr>> {
    let cut = |budget: &Budget| automaton.slices(track as Track, &mut budget.meter());
    let Some(slices) = within(patience.effort(), budget, cut)?.flatten() else { return Ok(None) };
    let (own, other) = (&inputs[track..][..1], &inputs[1 - track..][..1]);
    let mut formula = None;
    for Slice { case, losing } in slices.iter().rev() {
        let Some(then) = plainest(losing, other, &[], patience, budget)? else { return Ok(None) };
        formula = Some(match formula {
            None => then,
            Some(otherwise) => {
                let Some(test) = test_of_a_case(case, own, patience, budget)? else { return Ok(None) };
                Labels::Losing.by_cases(test, then, otherwise)
            }
        });
    }
    Ok(formula.as_ref().map(tidied).filter(|formula| formula.parts().count() <= MOST_PARTS))
}

/// It need be right only within the domain of the `case`, so it may let in what earlier cases took.
fn test_of_a_case(case: &Automaton, input: &[Name], patience: Patience, budget: &Budget) -> Result<Option<Expr>> {
    let loosened = within(patience.effort(), budget, |budget| {
        let meter = &mut budget.meter();
        let with_earlier = Automaton { dfa: case.domain.without(&case.dfa, meter)?.complement(meter)?, ..case.clone() };
        let from_zero = case.cycle(meter)?.and_then(|cycle| cycle.without_exceptions().formula(&input[0]));
        Ok([from_zero, of_cycle(&with_earlier, input, budget)?])
    })?;
    let whole = Automaton { domain: Logic::TRUE.compile(case.numeration(), &mut budget.meter())?, ..case.clone() };
    let exact = plainest(&whole, input, &[], patience, budget)?;
    let conditions = exact.iter().flat_map(|test| operands(Op::And, test)).cloned().collect_vec();
    let mut tests = Vec::from_iter(exact);
    for test in loosened.into_iter().flatten().flatten().chain(conditions) {
        tests.extend(case.exceptions(&test, 0, budget)?.map(|_| test));
    }
    Ok(tests.into_iter().min_by_key(reading_cost))
}

/// A short formula for the Grundy value of one heap, where the `automaton` reads that heap and then its value.
pub fn of_values(automaton: &Automaton, names: &[Name], budget: &Budget) -> Result<Option<Expr>> {
    let [heap, value] = &inputs_of(automaton, names)[..] else { return Ok(None) };
    let inputs = std::slice::from_ref(heap);
    let label = &mut |mut values: Vec<Datum>, meter: &mut Meter| {
        let size: Vec<UBig> = values[0].items()[0].as_ubig().cloned().into_iter().collect();
        let label = automaton.dfa.members(&size, &[Direction::Rising(1)], 1, meter)?.concat().pop();
        let mut scope = Scope::default();
        place(heap, values.remove(0), &mut scope);
        Ok(label.and_then(|label| label.try_into().ok()).map(|label| Sample { label, scope }))
    };
    let samples = Samples::draw(inputs, 0, label, efforts::FORMULA_OF_AN_AUTOMATON / 4, budget)?;
    let fitted = within(efforts::FORMULA_OF_AN_AUTOMATON, budget, |budget| {
        let meter = &mut budget.meter();
        let fitter = Fitter::new(Labels::Grundy, inputs, inputs, vocabulary(automaton, false), meter)?;
        fitter.fit(&samples.tiers.iter().flatten().collect_vec(), TERMS, meter)
    });
    let Some(formula) = fitted?.flatten().as_ref().map(tidied) else { return Ok(None) };
    let claim = Expr::binary(Op::Equal, Expr::Name(value.clone()), formula.clone());
    Ok(automaton.exceptions(&claim, 0, budget)?.map(|_| formula))
}

fn of_cycle(automaton: &Automaton, inputs: &[Name], budget: &Budget) -> Result<Option<Expr>> {
    Ok(automaton.cycle(&mut budget.meter())?.and_then(|cycle| cycle.formula(&inputs[0])))
}

fn of_lengths(automaton: &Automaton, inputs: &[Name]) -> Option<Expr> {
    let in_places = automaton.cycle_of_lengths()?.formula(&inputs[0])?;
    let number = Expr::Name(inputs[0].clone());
    let places = Expr::Call(Function::Log2, vec![number.clone()]);
    let from_one = replaced(&in_places, &|part| (*part == number).then(|| places.clone())).ok()?;
    let is_zero = Expr::binary(Op::Equal, number, Expr::number(0));
    Some(Labels::Losing.by_cases(is_zero, Expr::number(automaton.accepts(0).into()), from_one))
}

/// What automata of this numeration can decide.
fn vocabulary(automaton: &Automaton, plain: bool) -> Vocabulary {
    let base = automaton.numeration().base().map(u64::from);
    let families = match base {
        Some(base) => vec![(Family::PowersOf(big(base)), 1), (Family::PowersOf(big(base * base)), 2)],
        None => vec![(Family::Fibonacci, 1)],
    };
    let hints = base.filter(|&base| base > 2).map(|base| base as i32).into_iter().collect();
    let binary = automaton.numeration() == Numeration::BINARY && !plain;
    let odd_part = automaton.numeration() == WITH_ODD_PARTS && !plain;
    let sums = !automaton.numeration().is_aligned_left();
    // The numbers of a family are told by a test of digits that are aligned at the right.
    let families = if sums { families } else { Vec::new() };
    Vocabulary { nonlinear: false, sums, binary, odd_part, plain, families, hints }
}

fn label(automaton: &Automaton, inputs: &[Name], values: Vec<Datum>, meter: &mut Meter) -> Result<Sample> {
    meter.spend(1 << 10)?;
    let numbers: Vec<UBig> = values.iter().filter_map(|value| value.items()[0].as_ubig().cloned()).collect();
    let mut scope = Scope::default();
    inputs.iter().zip(values).for_each(|(name, value)| place(name, value, &mut scope));
    Ok(Sample { label: automaton.contains(&numbers, meter)?.into(), scope })
}

impl Search<'_> {
    fn fit(
        &self,
        samples: &[&Sample],
        vocabulary: Vocabulary,
        hints: &[Expr],
        meter: &mut Meter,
    ) -> Result<Option<Expr>> {
        let fitter = Fitter::new(Labels::Losing, self.inputs, self.inputs, vocabulary, meter)?;
        let found = fitter.suggesting(hints).fit(samples, TERMS, meter)?;
        Ok(found.as_ref().map(tidied))
    }

    /// One formula for all positions, with a few exceptions.
    fn whole(&self, vocabulary: Vocabulary, hints: &[Expr], budget: &Budget) -> Result<Option<Expr>> {
        let (Self { automaton, inputs, .. }, meter) = (self, &mut budget.meter());
        let Some(formula) = self.fit(&self.samples, vocabulary, hints, meter)? else { return Ok(None) };
        let Some(positions) = automaton.exceptions(&formula, MOST_EXCEPTIONS, budget)? else { return Ok(None) };
        let mut exceptions = Vec::new();
        for numbers in positions {
            let values: Vec<Datum> = numbers.into_iter().map(|number| Datum::Number(number.into())).collect();
            let sample = label(automaton, inputs, values.clone(), meter)?;
            if value_at(&formula, &sample.scope, meter)? != Some(sample.label.into()) {
                exceptions.push((sample.label, values));
            }
        }
        Ok(Some(Labels::Losing.except(formula, inputs, exceptions)))
    }

    /// For two numbers: a plain formula for both from 1 up, and a period for each case of a 0 that differs from it.
    fn with_edges(&self, budget: &Budget) -> Result<Option<Expr>> {
        let ([_, _], meter) = (self.inputs, &mut budget.meter()) else { return Ok(None) };
        let is_inside =
            |sample: &&Sample| self.inputs.iter().all(|name| !value_of(name, &sample.scope).items()[0].is_zero());
        let inside = self.samples.iter().copied().filter(is_inside).collect_vec();
        let Some(inner) = self.fit(&inside, vocabulary(self.automaton, true), &[], meter)? else { return Ok(None) };
        let edges = [self.edge(0, budget)?, self.edge(1, budget)?];
        for zeros in [&[0][..], &[1], &[0, 1]] {
            let with_edge = |rest: Expr, &zero: &usize| {
                let is_zero = Expr::binary(Op::Equal, Expr::Name(self.inputs[zero].clone()), Expr::number(0));
                Some(Expr::If(is_zero.into(), edges[zero].clone()?.into(), rest.into()))
            };
            if let Some(formula) = zeros.iter().rev().try_fold(inner.clone(), with_edge)
                && self.automaton.exceptions(&formula, 0, budget)?.is_some()
            {
                return Ok(Some(tidied(&formula)));
            }
        }
        Ok(None)
    }

    /// The formula in the other number, where the one at `zero` is 0.
    fn edge(&self, zero: usize, budget: &Budget) -> Result<Option<Expr>> {
        let edge = self.automaton.slice_at(zero as Track, &UBig::ZERO, &mut budget.meter())?;
        of_cycle(&edge, &self.inputs[1 - zero..], budget)
    }
}
