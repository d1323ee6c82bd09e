//! Periods of one heap: the formula for one, and those that are only observed.

use std::iter::successors;

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::expr::{Expr, Function, Name, Op};
use lastone_lang::rules::ranges::{Run, merge};

use super::logic::{Labels, all_of, any_of, one_of};
use crate::pattern::{Cycle, Observed, Period};

/// A formula lists at most this many stretches of losing heaps, or Grundy values.
pub const MOST_RUNS: usize = 12;
/// An observed period must go on for this many times the heaps that show it.
const LAPS: u64 = 32;

/// The test that `heap` loses, from the stretches of losing heaps below the end of the first `period`.
pub fn of_period(heap: &Name, period: &Period, runs: &[Run]) -> Expr {
    let (heap, Period { start, length, .. }) = (Expr::Name(heap.clone()), period);
    let early = runs
        .iter()
        .filter(|(first, _)| first < start)
        .map(|(first, last)| (first.clone(), last.clone().min(start - 1u8)));
    let mut residues: Vec<Run> = Vec::new();
    for (first, last) in runs.iter().filter(|(_, last)| last >= start) {
        let (first, last) = (first.max(start) % length, last % length);
        residues.extend(if first <= last {
            vec![(first, last)]
        } else {
            vec![(first, length - 1u8), (UBig::ZERO, last)]
        });
    }
    merge(&mut residues);
    let number = |value: &UBig| Expr::Number(value.clone().into());
    let early = early.collect_vec();
    let needs_a_start = residues.iter().any(|run| has_early_winner(run, period, &early));
    let is_late = needs_a_start.then(|| Expr::binary(Op::AtLeast, heap.clone(), number(start)));
    let late = within(&Expr::binary(Op::Rem, heap.clone(), number(length)), &residues, Some(length));
    any_of([within(&heap, &early, None), all_of(is_late.into_iter().chain([late]))])
}

/// Whether a heap with one of these remainders may win before the `period` starts. It looks at a few laps only.
fn has_early_winner((first, last): &Run, period: &Period, losing: &[Run]) -> bool {
    let laps = successors(Some(UBig::ZERO), |lap| Some(lap + &period.length));
    let stretches = laps.map(|lap| (first + &lap, last + lap)).take_while(|(first, _)| *first < period.start);
    stretches.enumerate().any(|(lap, (first, last))| {
        let last = last.min(&period.start - 1u8);
        lap > MOST_RUNS || !losing.iter().any(|run| run.0 <= first && last <= run.1)
    })
}

/// The test that `term`, which is below `end`, lies in one of `runs`.
fn within(term: &Expr, runs: &[Run], end: Option<&UBig>) -> Expr {
    let number = |value: &UBig| Expr::Number(value.clone().into());
    let is_whole = |(first, last): &Run| first.is_zero() && end == Some(&(last + 1u8));
    let (short, long): (Vec<&Run>, Vec<&Run>) = runs.iter().partition(|run| &run.1 - &run.0 < big(2) && !is_whole(run));
    let listed = short.into_iter().flat_map(|(first, last)| [first, last]).dedup().map(number);
    let between = |(first, last): &Run| {
        let from = (!first.is_zero()).then(|| Expr::binary(Op::AtLeast, term.clone(), number(first)));
        let to = (end != Some(&(last + 1u8))).then(|| Expr::binary(Op::AtMost, term.clone(), number(last)));
        all_of(from.into_iter().chain(to))
    };
    any_of([one_of(term.clone(), listed.collect())].into_iter().chain(long.into_iter().map(between)))
}

/// Labels of one heap that seem to repeat.
#[derive(Clone, Debug)]
pub(crate) struct Repeating {
    /// From heap 0 to the end of the first period.
    labels: Vec<u32>,
    pub cycle: Cycle,
}

impl Repeating {
    /// The period of the labels of the first heaps, if they go far past it and past the `horizon` of the rules.
    pub(crate) fn observe(labels: &[u32], horizon: u64, meter: &mut Meter) -> Result<Option<Self>> {
        let len = labels.len() as u64;
        let cycle = Observed::in_values(len, |heap| labels[heap as usize], meter)?.map(Observed::cycle);
        // Losing heaps that thin out, even by squaring, look like a period of 1 between one and the next.
        let needed = |cycle: &Cycle| if cycle.length == 1 { 4 * cycle.start.saturating_pow(2) } else { 0 };
        let is_long =
            |cycle: &Cycle| len >= needed(cycle).max(LAPS * cycle.end().max(8)).max(horizon.saturating_mul(8));
        Ok(cycle.filter(is_long).map(|cycle| Self { labels: labels[..cycle.end() as usize].to_vec(), cycle }))
    }

    pub(crate) fn label(&self, heap: &UBig) -> UBig {
        let reduced = self.cycle.reduce_big(heap);
        (heap - reduced) / self.cycle.length * self.cycle.saltus + self.labels[reduced as usize]
    }

    /// Each label of the heaps in `low..=high` with how often it occurs, unless the labels rise.
    pub(crate) fn counts(&self, low: &UBig, high: &UBig) -> Option<Vec<(u32, UBig)>> {
        let stretches = self.cycle.stretches(low, high).into_iter().flat_map(|(from, past, times)| {
            let counts = self.labels[from as usize..past as usize].iter().copied().counts();
            counts.into_iter().map(move |(label, count)| (label, &times * count))
        });
        (self.cycle.saltus == 0).then(|| stretches.sorted().collect())
    }

    /// The total of the heaps in `low..=high` that have `label`.
    pub(crate) fn sum_of(&self, label: u32, low: &UBig, high: &UBig) -> UBig {
        let Cycle { start, length, .. } = self.cycle;
        let below = |end: &UBig| -> UBig {
            let heaps = (0..self.cycle.end()).filter(|&heap| self.labels[heap as usize] == label && big(heap) < *end);
            let copies = |heap: u64| if heap < start { UBig::ONE } else { (end - heap - 1u8) / length + 1u8 };
            heaps.map(|heap| copies(heap) * heap + copies(heap) * (copies(heap) - 1u8) / 2u8 * length).sum()
        };
        below(&(high + 1u8)) - below(low)
    }

    /// The labels as a formula, and whether that is short enough to read.
    pub(crate) fn formula(&self, heap: &Name, kind: Labels) -> (Expr, bool) {
        if kind == Labels::Losing {
            let losers = self.labels.iter().positions(|&label| label == 1);
            let mut runs: Vec<Run> = losers.map(|heap| (heap.into(), heap.into())).collect();
            merge(&mut runs);
            if runs.len() <= MOST_RUNS {
                return (of_period(heap, &self.cycle.into(), &runs), true);
            }
        }
        let (heap, Cycle { start, length, saltus }) = (Expr::Name(heap.clone()), self.cycle);
        let with = |op: Op, term: Expr, constant: u64| Expr::binary(op, term, Expr::number(constant));
        let item = |labels: &mut dyn Iterator<Item = &u32>, index: Expr| {
            Expr::Call(
                Function::Item,
                vec![Expr::List(labels.map(|&label| Expr::number(label.into())).collect()), index],
            )
        };
        let (early, lap) = self.labels.split_at(start as usize);
        let past_start = if start == 0 { heap.clone() } else { with(Op::Sub, heap.clone(), start) };
        let mut formula = item(&mut lap.iter(), with(Op::Rem, past_start.clone(), length));
        if saltus > 0 {
            formula = Expr::binary(Op::Add, formula, with(Op::Mul, with(Op::Div, past_start, length), saltus));
        }
        if start > 0 {
            let early =
                if let [only] = early { Expr::number((*only).into()) } else { item(&mut early.iter(), heap.clone()) };
            formula = Expr::If(Box::new(with(Op::Less, heap, start)), Box::new(early), Box::new(formula));
        }
        (formula, kind == Labels::Grundy && self.labels.len() <= MOST_RUNS)
    }

    pub(crate) fn sentence(&self, kind: Labels) -> String {
        let (Cycle { start, length, saltus }, subject) =
            (self.cycle, if kind == Labels::Grundy { "Grundy values" } else { "outcomes" });
        let rise = if saltus == 0 { String::new() } else { format!(", rising by {saltus} each time") };
        format!("the {subject} repeat with period {length} from {start} on{rise}")
    }
}
