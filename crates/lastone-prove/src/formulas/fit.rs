//! The one search for a formula that fits labelled samples.
//!
//! It looks at a few rows only, checks what it finds on all samples, and starts again with those that were wrong.

use dashu_int::IBig;
use foldhash::HashMap;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};
use lastone_lang::expr::{Datum, Expr, Function, Name, Op, Role, Scope};

use super::cases::{Assembler, Candidate};
use super::features::features;
use super::grammar::{Grammar, Members};
use super::logic::{Labels, all_of, any_of, one_of};
use super::rows::{MOST_ROWS, RowSet};
use super::vocabulary::{UNDEFINED, Vocabulary};

const FIRST_ROWS: usize = 176;
/// The smallest samples are always among the rows.
const SMALLEST_ROWS: usize = 40;
const NEW_ROWS: usize = 20;
const MOST_ROUNDS: usize = 12;
const MOST_EXCEPTIONS: usize = 5;
/// Only this many of the smallest positions may be exceptions.
const EXCUSABLE: usize = 10;
const EXCEPTION_SIZE: usize = 2;
const SUGGESTED_SIZE: usize = 3;
/// With fewer terms than this, it is cheap to look at one more size for a better formula.
const FEW_TERMS: usize = 600;

/// A position, and its outcome or Grundy value.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub scope: Scope,
    pub label: i32,
}

/// What a formula is sought for.
pub(crate) struct Fitter {
    kind: Labels,
    inputs: Vec<Name>,
    /// The inputs that an exception names.
    keys: Vec<Name>,
    vocabulary: Vocabulary,
    members: Members,
    features: Vec<(usize, Expr)>,
}

enum FitRound {
    Ended(Option<Expr>),
    /// The samples that refute a formula, and the size of grammar that it took.
    Refuted(Vec<usize>, usize),
}

pub(crate) fn value_of<'a>(name: &Name, scope: &'a Scope) -> &'a Datum {
    match name.role {
        Role::Given(index) => &scope.givens[index],
        Role::State(index) => &scope.state[index],
        _ => unreachable!("inputs are givens and variables"),
    }
}

pub(crate) fn place(name: &Name, value: Datum, scope: &mut Scope) {
    let (row, index) = match name.role {
        Role::Given(index) => (&mut scope.givens, index),
        Role::State(index) => (&mut scope.state, index),
        _ => unreachable!("inputs are givens and variables"),
    };
    row.resize(row.len().max(index + 1), Datum::Number(IBig::ZERO));
    row[index] = value;
}

/// The value of `expr`, or `None` where it has none.
pub(crate) fn value_at(expr: &Expr, scope: &Scope, meter: &mut Meter) -> Result<Option<IBig>> {
    meter.spend(64)?;
    match expr.evaluate(scope, meter) {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Limit) => Ok(None),
        Err(error) => Err(error),
    }
}

impl Sample {
    pub(crate) fn fits(&self, formula: &Expr, meter: &mut Meter) -> Result<bool> {
        Ok(value_at(formula, &self.scope, meter)? == Some(self.label.into()))
    }
}

/// The test that `names` have the values of one of `positions`.
pub(crate) fn is_one_of(names: &[Name], positions: &[Vec<Datum>]) -> Expr {
    if let [name] = names
        && !name.is_list()
    {
        return one_of(Expr::Name(name.clone()), positions.iter().map(|values| values[0].to_expr()).collect());
    }
    let is = |(name, value): (&Name, &Datum)| match value {
        Datum::List(_) => Expr::Call(Function::Same, vec![Expr::Name(name.clone()), value.to_expr()]),
        Datum::Number(_) => Expr::binary(Op::Equal, Expr::Name(name.clone()), value.to_expr()),
    };
    any_of(positions.iter().map(|values| all_of(names.iter().zip(values).map(is))))
}

impl Labels {
    /// `formula`, but for `exceptions`: values of `names`, each with its label.
    pub(crate) fn except(self, formula: Expr, names: &[Name], exceptions: Vec<(i32, Vec<Datum>)>) -> Expr {
        let by_label = exceptions.into_iter().sorted().into_group_map().into_iter().sorted().rev();
        by_label.fold(formula, |rest, (label, positions)| {
            self.by_cases(is_one_of(names, &positions), Expr::Number(label.into()), rest)
        })
    }
}

impl Fitter {
    /// `taken` holds all the names of the rules, which a formula must not hide.
    pub(crate) fn new(
        kind: Labels,
        inputs: &[Name],
        taken: &[Name],
        vocabulary: Vocabulary,
        meter: &mut Meter,
    ) -> Result<Self> {
        let members = Members::of(&vocabulary, meter)?;
        let features = features(inputs, taken, (&vocabulary, &members), meter)?;
        let variables: Vec<Name> = inputs.iter().filter(|name| matches!(name.role, Role::State(_))).cloned().collect();
        let keys = if variables.is_empty() { inputs.to_vec() } else { variables };
        Ok(Self { kind, inputs: inputs.to_vec(), keys, vocabulary, members, features })
    }

    /// Adds `terms` that the rules suggest, at a size that makes them among the first to be tried.
    pub(crate) fn suggesting(mut self, terms: &[Expr]) -> Self {
        self.features.extend(terms.iter().map(|term| (SUGGESTED_SIZE, term.clone())));
        self
    }

    /// A short formula that gives every sample its label, from a grammar of about `most_terms` terms.
    pub(crate) fn fit(&self, samples: &[&Sample], most_terms: usize, meter: &mut Meter) -> Result<Option<Expr>> {
        meter.spend(256 * samples.len() as u64)?;
        let mut samples = samples.to_vec();
        samples.sort_by_cached_key(|sample| magnitude(&self.inputs, sample));
        let is_excusable = self.excusable(&samples);
        let mut rows = first_rows(&samples);
        let (mut added, mut first_size) = (rows.len(), 1);
        for _ in 0..MOST_ROUNDS {
            let (wrong, size) = match self.round(&samples, &is_excusable, &rows, first_size..most_terms, meter)? {
                FitRound::Ended(formula) => return Ok(formula),
                FitRound::Refuted(wrong, size) => (wrong, size),
            };
            first_size = size;
            for sample in spread(&wrong, NEW_ROWS) {
                match rows.len() {
                    MOST_ROWS => rows[SMALLEST_ROWS + (added * 7) % (MOST_ROWS - SMALLEST_ROWS)] = sample,
                    _ => rows.push(sample),
                }
                added += 1;
            }
        }
        Ok(None)
    }

    /// Grows a grammar on `rows` from the size `effort.start` to `effort.end` terms.
    fn round(
        &self,
        samples: &[&Sample],
        is_excusable: &[bool],
        rows: &[usize],
        effort: std::ops::Range<usize>,
        meter: &mut Meter,
    ) -> Result<FitRound> {
        let labels: Vec<i32> = rows.iter().map(|&row| samples[row].label).collect();
        let all = RowSet::of(rows.iter().map(|_| true));
        let ordinary = RowSet::of(rows.iter().map(|&row| !is_excusable[row]));
        let mut grammar = Grammar::new(&self.vocabulary, &self.members, rows.len(), meter.budget().lease());
        let mut best: Option<Candidate> = None;
        loop {
            let size = grammar.size() + 1;
            let mut columns = Vec::new();
            for (_, expr) in self.features.iter().filter(|(own, _)| *own == size) {
                let mut at = |&row: &usize| value_at(expr, &samples[row].scope, meter);
                let word = |value: Option<IBig>| value.and_then(|value| value.try_into().ok()).unwrap_or(UNDEFINED);
                columns.push((expr.clone(), rows.iter().map(|row| at(row).map(word)).try_collect()?));
            }
            grammar.grow(columns, effort.end, meter)?;
            let assembler = Assembler::new(&grammar, self.kind, &labels);
            for wanted in [all, ordinary].into_iter().dedup().filter(|_| size >= effort.start) {
                let price = if wanted == all { 1 } else { 1 + EXCEPTION_SIZE };
                let Some(limit) = best.as_ref().map_or(Some(5 * size), |best| best.size.checked_sub(price)) else {
                    break;
                };
                let Some(found) = assembler.smallest(wanted, limit, meter)? else { continue };
                match self.with_exceptions(found, samples, is_excusable, meter)? {
                    Ok(found) => best = best.into_iter().chain([found]).min_by_key(|candidate| candidate.size),
                    Err(wrong) if best.is_none() && wrong.iter().any(|sample| !rows.contains(sample)) => {
                        return Ok(FitRound::Refuted(wrong, size));
                    }
                    Err(_) => {}
                }
            }
            let is_settled = |best: &Candidate| best.size <= size + 2 || grammar.term_count() > FEW_TERMS;
            if best.as_ref().is_some_and(is_settled) || 2 * grammar.term_count() > effort.end || size == 12 {
                return Ok(FitRound::Ended(best.map(|best| best.expr)));
            }
        }
    }

    /// The candidate with its exceptions listed, or else the samples on which it is wrong.
    fn with_exceptions(
        &self,
        found: Candidate,
        samples: &[&Sample],
        is_excusable: &[bool],
        meter: &mut Meter,
    ) -> Result<Result<Candidate, Vec<usize>>> {
        let mut wrong = Vec::new();
        for (index, sample) in samples.iter().enumerate() {
            wrong.extend((!sample.fits(&found.expr, meter)?).then_some(index));
        }
        if wrong.iter().any(|&index| !is_excusable[index]) {
            return Ok(Err(wrong.into_iter().filter(|&index| !is_excusable[index]).collect()));
        }
        let exceptions: Vec<_> = wrong.iter().map(|&at| (samples[at].label, self.key(samples[at]))).unique().collect();
        if exceptions.len() > MOST_EXCEPTIONS {
            return Ok(Err(Vec::new()));
        }
        let size = found.size + EXCEPTION_SIZE * exceptions.len();
        Ok(Ok(Candidate { expr: self.kind.except(found.expr, &self.keys, exceptions), size }))
    }

    fn key(&self, sample: &Sample) -> Vec<Datum> {
        self.keys.iter().map(|name| value_of(name, &sample.scope).clone()).collect()
    }

    /// For each sample, whether it is among the smallest positions, and has its label whatever the givens are.
    fn excusable(&self, samples: &[&Sample]) -> Vec<bool> {
        let mut labels: HashMap<Vec<Datum>, (u64, Option<i32>)> = HashMap::default();
        for sample in samples {
            let (_, label) =
                labels.entry(self.key(sample)).or_insert((magnitude(&self.keys, sample), Some(sample.label)));
            *label = label.filter(|&label| label == sample.label);
        }
        let by_size = labels.iter().map(|(key, (magnitude, label))| (magnitude, key, label));
        let smallest = by_size.k_smallest(EXCUSABLE.min(labels.len() / 8));
        let excusable: Vec<_> = smallest.filter(|(.., label)| label.is_some()).map(|(_, key, _)| key).collect();
        samples.iter().map(|sample| excusable.contains(&&self.key(sample))).collect()
    }
}

fn magnitude(names: &[Name], sample: &Sample) -> u64 {
    let items = names.iter().flat_map(|name| value_of(name, &sample.scope).items());
    items.fold(0, |total: u64, item| total.saturating_add(item.try_into().unwrap_or(u64::MAX)).saturating_add(1))
}

/// The smallest samples, and of the rest equally many with each of the first labels, so that a rare outcome is seen.
fn first_rows(samples: &[&Sample]) -> Vec<usize> {
    let smallest = SMALLEST_ROWS.min(samples.len());
    let groups = (smallest..samples.len()).into_group_map_by(|&index| samples[index].label.min(3));
    let mut rows: Vec<usize> = (0..smallest).collect();
    let mut left = groups.len();
    for (_, group) in groups.into_iter().sorted_by_key(|(label, group)| (group.len(), *label)) {
        rows.extend(spread(&group, (FIRST_ROWS - rows.len()) / left));
        left -= 1;
    }
    rows
}

/// Up to `count` of `items`, at random but with more from the start.
fn spread(items: &[usize], count: usize) -> Vec<usize> {
    let (mut items, mut random) = (items.to_vec(), super::draw::seeded());
    let count = count.min(items.len());
    let pick = |_| {
        let last = (items.len() as u64 - 1) >> random.u64(0..=3);
        items.remove(random.u64(0..=last) as usize)
    };
    (0..count).map(pick).collect()
}
