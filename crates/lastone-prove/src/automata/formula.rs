//! Formulas that are proved equal to an automaton.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Datum, Expr, Name, Role, Scope, Sort};

use super::automaton::Automaton;
use crate::formulas::fit::{Fitter, Sample, place, value_at};
use crate::formulas::logic::Labels;
use crate::formulas::samples::Samples;
use crate::formulas::vocabulary::Vocabulary;

const TERMS: usize = 2500;
const MOST_EXCEPTIONS: usize = 5;
/// A formula that is short enough to read has a small automaton.
const MOST_STATES: usize = 200;

/// A short formula for the positions that `automaton` accepts.
///
/// Its numbers get the `names` that are written like them. Those that have none are the state, in their order.
pub fn of_automaton(automaton: &Automaton, names: &[Name], budget: &Budget) -> Result<Option<Expr>> {
    // Beyond the bases, what relates two numbers is an irrational ratio, which the grammar cannot say.
    let most_names = if automaton.numeration().base().is_some() { usize::MAX } else { 1 };
    if automaton.states() > MOST_STATES || !(1..=most_names).contains(&automaton.names().len()) {
        return Ok(None);
    }
    let mut unnamed = 0..;
    let mut name = |text: &String| match names.iter().find(|name| *name.text == **text) {
        Some(name) => name.clone(),
        None => Name::new(text, Role::State(unnamed.next().unwrap_or(0)), Sort::Number),
    };
    let inputs: Vec<Name> = automaton.names().iter().map(&mut name).collect();
    match search(automaton, &inputs, &budget.clone().with_effort(efforts::FORMULA_OF_AN_AUTOMATON)) {
        Err(error) if budget.can_retry_after(&error) => Ok(None),
        found => found,
    }
}

/// What automata of this numeration can decide.
fn vocabulary(automaton: &Automaton) -> Vocabulary {
    let base = automaton.numeration().base().map(u64::from);
    let families = match base {
        Some(base) => vec![(Family::PowersOf(big(base)), 1), (Family::PowersOf(big(base * base)), 2)],
        None => vec![(Family::Fibonacci, 1)],
    };
    let hints = base.filter(|&base| base > 2).map(|base| base as i32).into_iter().collect();
    Vocabulary { nonlinear: false, binary: base == Some(2), families, hints }
}

fn scope_of(inputs: &[Name], values: Vec<Datum>) -> Scope {
    let mut scope = Scope::default();
    inputs.iter().zip(values).for_each(|(name, value)| place(name, value, &mut scope));
    scope
}

fn search(automaton: &Automaton, inputs: &[Name], budget: &Budget) -> Result<Option<Expr>> {
    let label = |values: Vec<Datum>, meter: &mut Meter| -> Result<Sample> {
        meter.spend(1 << 10)?;
        let numbers: Vec<UBig> = values.iter().filter_map(|value| value.items()[0].as_ubig().cloned()).collect();
        Ok(Sample { label: automaton.contains(&numbers, meter)?.into(), scope: scope_of(inputs, values) })
    };
    let samples = Samples::draw(
        inputs,
        0,
        &mut |values, meter| label(values, meter).map(Some),
        efforts::SAMPLES_OF_AN_AUTOMATON,
        budget,
    )?;
    let meter = &mut budget.meter();
    let fitter = Fitter::new(Labels::Losing, inputs, inputs, vocabulary(automaton), meter)?;
    let Some(formula) = fitter.fit(&samples.tiers.iter().flatten().collect_vec(), TERMS, meter)? else {
        return Ok(None);
    };
    let Some(positions) = automaton.exceptions(&formula, MOST_EXCEPTIONS, budget)? else { return Ok(None) };
    let mut exceptions = Vec::new();
    for numbers in positions {
        let values: Vec<Datum> = numbers.into_iter().map(|number| Datum::Number(number.into())).collect();
        let sample = label(values.clone(), meter)?;
        if value_at(&formula, &sample.scope, meter)? != Some(sample.label.into()) {
            exceptions.push((sample.label, values));
        }
    }
    Ok(Some(Labels::Losing.except(formula, inputs, exceptions)))
}
