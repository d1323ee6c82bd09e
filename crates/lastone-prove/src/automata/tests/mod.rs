mod arithmetic;
mod games;
mod left;
mod programs;
mod reach;
mod readings;
mod soundness;
mod strategies;

use std::collections::BTreeSet;

use dashu_int::UBig;
use foldhash::HashMap;
use lastone_base::budget::Budget;
use lastone_base::natural::{big, clamped};
use lastone_lang::relation::Relation;
use lastone_lang::rules::{Rules, Turn};
use lastone_lang::ruleset::Ruleset;

use super::Solution;
use super::family_formula;

/// The same numbers on every run.
struct Dice(u64);

impl Dice {
    fn below(&mut self, end: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) % end
    }

    /// One of the `forms`, with a small number for each `#`.
    fn text(&mut self, forms: &[&str]) -> String {
        let form = forms[self.below(forms.len() as u64) as usize];
        form.chars().map(|it| if it == '#' { (b'1' + self.below(4) as u8).into() } else { it }).collect()
    }
}

fn rules(text: &str) -> Rules {
    lastone_lang::rules::parse::rules(text, &Budget::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn game(text: &str) -> Ruleset {
    Ruleset::parse(text, &Budget::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn relation(text: &str) -> Relation {
    Relation::of_game(&game(text)).unwrap_or_else(|| panic!("{text}"))
}

fn solved(text: &str) -> Solution {
    Solution::of_outcomes(&relation(text), &Budget::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn numbers(small: &[u64]) -> Vec<UBig> {
    small.iter().copied().map(big).collect()
}

/// Grundy values, or in misère play 0 for a loss, by the definition.
struct Brute {
    rules: Rules,
    known: HashMap<Vec<UBig>, u64>,
}

impl Brute {
    fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), known: HashMap::default() }
    }

    /// The heaps after each move, and their value.
    fn options(&mut self, heaps: &[UBig], turn: &Turn) -> BTreeSet<(Vec<UBig>, u64)> {
        let mut steps = Vec::new();
        let mut collect = |step| {
            steps.push(step);
            Ok(true)
        };
        self.rules.moves(turn).for_each(heaps, turn, &mut Budget::default().meter(), &mut collect).unwrap();
        steps.iter().map(|it| (it.apply(heaps), self.value(&it.apply(heaps), &turn.after(&it.take)))).collect()
    }

    fn value(&mut self, heaps: &[UBig], turn: &Turn) -> u64 {
        let state = lastone_lang::relation::state_of(&self.rules, heaps, turn);
        if !self.known.contains_key(&state) {
            let values: BTreeSet<u64> = self.options(heaps, turn).into_iter().map(|(_, value)| value).collect();
            let mex = (0..).find(|value| !values.contains(value)).unwrap();
            self.known.insert(state.clone(), if self.rules.misere && values.is_empty() { 1 } else { mex });
        }
        self.known[&state]
    }
}

fn total(heaps: &[UBig]) -> u64 {
    heaps.iter().map(clamped).sum()
}
