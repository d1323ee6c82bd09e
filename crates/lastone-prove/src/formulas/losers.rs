//! The values of one number that lose, where they repeat.

use itertools::Itertools;
use lastone_base::phrase::listed;
use lastone_lang::expr::{Expr, Name};
use lastone_lang::rules::ranges::{Run, merge};

use super::period::of_period;
use super::report::losing_sentence;
use crate::pattern::Cycle;

/// A formula or a sentence lists at most this many values, or stretches of them.
const MOST_LISTED: usize = 24;

#[derive(Clone, Debug)]
pub struct LosingCycle {
    /// The least one.
    pub cycle: Cycle,
    /// The values below its end that lose.
    losers: Vec<u64>,
}

fn runs_of(values: &[u64]) -> Vec<Run> {
    let mut runs: Vec<Run> = values.iter().map(|&value| (value.into(), value.into())).collect();
    merge(&mut runs);
    runs
}

/// Each of the `values`, but `3 to 9` for three or more in a row.
fn stretches(values: &[u64]) -> Vec<String> {
    let in_words = |row: &[u64]| match row {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        few => few.iter().map(u64::to_string).collect(),
    };
    values.chunk_by(|value, next| value + 1 == *next).flat_map(in_words).collect()
}

impl LosingCycle {
    pub fn new(cycle: Cycle, loses: impl Fn(u64) -> bool) -> Self {
        Self { cycle, losers: (0..cycle.end()).filter(|&value| loses(value)).collect() }
    }

    /// The same period, as if it held from 0 on.
    pub fn without_exceptions(&self) -> Self {
        let Cycle { start, length, .. } = self.cycle;
        let late = self.losers.iter().filter(|&&value| value >= start);
        Self { cycle: Cycle { start: 0, ..self.cycle }, losers: late.map(|value| value % length).sorted().collect() }
    }

    /// The test that the number `name` loses, if it is short.
    pub fn formula(&self, name: &Name) -> Option<Expr> {
        let runs = runs_of(&self.losers);
        (runs.len() <= MOST_LISTED).then(|| of_period(name, &self.cycle.into(), &runs))
    }

    /// The period, and then the exceptions before it.
    pub fn sentence(&self, name: &Name) -> String {
        let Cycle { start, length, .. } = self.cycle;
        let (early, late) = self.losers.split_at(self.losers.partition_point(|&value| value < start));
        let is_simple = start == 0 && late.len() <= 4 || late.is_empty() || length <= 2 && early.len() <= 1;
        if let Some(formula) = self.formula(name).filter(|_| is_simple) {
            return losing_sentence(&formula, None);
        }
        let name = &name.text;
        let remainders = late.iter().map(|value| value % length).sorted().collect_vec();
        let rule = match &remainders[..] {
            [] => "never loses".to_owned(),
            _ if length == 1 => "always loses".to_owned(),
            [0] if length == 2 => format!("loses when {name} is even"),
            [1] if length == 2 => format!("loses when {name} is odd"),
            [0] => format!("loses when {name} is a multiple of {length}"),
            few if stretches(few).len() <= MOST_LISTED => {
                format!("loses when {name} leaves {} on division by {length}", listed(stretches(few), "or"))
            }
            many => format!("loses at {} of the remainders of {name} on division by {length}", many.len()),
        };
        let before = match &stretches(early)[..] {
            _ if start == 0 => return format!("The player to move {rule}, and only then."),
            [] => "they never lose".to_owned(),
            few if few.len() <= MOST_LISTED => format!("they lose only at {}", listed(few, "and")),
            _ => format!("they lose at {} values, which `table` lists", early.len()),
        };
        let only = if length > 1 { ", and only then" } else { "" };
        format!("From {name} = {start} on, the player to move {rule}{only}. Below {start}, {before}.")
    }
}
