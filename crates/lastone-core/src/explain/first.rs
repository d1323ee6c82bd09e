//! The first losing positions, and what their names stand for.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{ErrorKind, Result};
use lastone_base::natural::{big, clamped};
use lastone_base::phrase::listed;
use lastone_lang::expr::Expr;
use lastone_lang::program::Verdict;
use lastone_lang::value::{Integer, Value};

use super::who_loses::{LosingPositions, Start};
use crate::analysis::Analysis;
use crate::game::{Game, Input, InputKind};

const FIRST_LOSERS: usize = 8;
/// So many starts are tried.
const MOST_STARTS: usize = 600;
/// With more inputs, the smallest starts say little.
const MOST_INPUTS: usize = 4;
/// What a start costs beside its decision.
const STEPS_FOR_A_START: u64 = 1 << 8;

impl LosingPositions {
    /// Adds the names and the first losing starts, with no number above `largest`.
    pub(super) fn add_first(
        &mut self,
        game: &Game,
        largest: u64,
        analysis: &mut Analysis,
        budget: &Budget,
    ) -> Result<()> {
        let inputs = game.open_inputs();
        self.names = inputs.iter().map(|input| input.name.clone()).collect();
        self.legend = legend(game, &inputs);
        if !(1..=MOST_INPUTS).contains(&inputs.len()) || inputs.iter().any(|input| input.kind == InputKind::Lists) {
            return Ok(());
        }
        let look = budget.without_timeout().untraced().with_effort(efforts::LISTS_OF_A_REPORT);
        match self.find_first(game, &inputs, largest, analysis, &look) {
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            // Those that were found are still the first.
            _ => Ok(()),
        }
    }

    fn find_first(
        &mut self,
        game: &Game,
        inputs: &[Input],
        largest: u64,
        analysis: &mut Analysis,
        budget: &Budget,
    ) -> Result<()> {
        let (mut size, mut tried, meter) = (0, 0, &mut budget.meter());
        while size <= largest && tried < MOST_STARTS {
            if let (Some(rules), [_]) = (game.0.one_line(), inputs)
                && let Some(next) = analysis.next_losing(rules, &big(size), &big(largest), meter)?
            {
                size = clamped(&next);
            }
            for values in starts_of_size(inputs, size).into_iter().filter(|_| size <= largest) {
                meter.spend(STEPS_FOR_A_START)?;
                tried += 1;
                if self.speaks_of(inputs, &values, budget) && loses(game, inputs, &values, analysis, budget)? {
                    self.first.push(Start(values));
                }
                if self.first.len() == FIRST_LOSERS {
                    return Ok(());
                }
            }
            size += 1;
        }
        Ok(())
    }

    fn speaks_of(&self, inputs: &[Input], values: &[Value], budget: &Budget) -> bool {
        let Some(condition) = &self.condition else { return true };
        let value = |part: &Expr| {
            let is_a_name = matches!(part, Expr::Name(_) | Expr::Var(_));
            let place = inputs.iter().position(|input| is_a_name && input.name == part.to_string())?;
            Some(values[place].clone().into_datum().to_expr())
        };
        let truth = condition.substituted(&value, &mut budget.meter());
        truth.is_ok_and(|truth| truth.constant().is_some_and(|truth| !truth.is_zero()))
    }
}

/// A start that the rules refuse, or on which they fail, does not lose.
fn loses(game: &Game, inputs: &[Input], values: &[Value], analysis: &mut Analysis, budget: &Budget) -> Result<bool> {
    match game.start_at(inputs, values, budget).and_then(|start| analysis.decide(&start, None, budget)) {
        Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Rules) => Ok(false),
        decision => Ok(decision?.verdict == Verdict::Lose),
    }
}

/// The starts whose numbers and lengths of lists add up to `size`. A `given` number is 1 or more.
fn starts_of_size(inputs: &[Input], size: u64) -> Vec<Vec<Value>> {
    let Some((input, others)) = inputs.split_first() else {
        return if size == 0 { vec![Vec::new()] } else { Vec::new() };
    };
    let mut starts = Vec::new();
    for own in if others.is_empty() { size } else { 0 }..=size {
        let values = match input.kind {
            InputKind::List => lists_of_size(own).into_iter().map(Value::List).collect(),
            InputKind::Bag => lists_of_size(own).into_iter().filter(|list| list.is_sorted()).map(Value::List).collect(),
            _ if input.is_given && own == 0 => Vec::new(),
            _ => vec![Value::Number(integer(own))],
        };
        for (value, rest) in values.iter().cartesian_product(&starts_of_size(others, size - own)) {
            starts.push([std::slice::from_ref(value), rest].concat());
        }
    }
    starts
}

fn integer(number: u64) -> Integer {
    Integer(UBig::from(number).into())
}

fn lists_of_size(size: u64) -> Vec<Vec<Integer>> {
    let mut lists = if size == 0 { vec![Vec::new()] } else { Vec::new() };
    for first in 0..size {
        lists.extend(lists_of_size(size - first - 1).into_iter().map(|rest| [vec![integer(first)], rest].concat()));
    }
    lists
}

/// `m is a given number, from 1 up; n is the size of the heap`.
fn legend(game: &Game, inputs: &[Input]) -> String {
    let meaning = |input: &Input| match input.kind {
        InputKind::List | InputKind::Bag | InputKind::Lists if input.is_given => ["a given list", "given lists"],
        InputKind::List | InputKind::Bag => ["the list that the moves change", "the lists that the moves change"],
        _ if input.is_given => ["a given number, from 1 up", "given numbers, from 1 up"],
        InputKind::Heaps if game.is_program() => ["the size of a heap", "the numbers of a heap"],
        InputKind::Heaps => ["the size of the heap", "the sizes of the heaps, in order"],
        _ => ["the number that the moves change", "the numbers that the moves change"],
    };
    let clause = |alike: &[Input]| {
        let (names, [one, several]) = (listed(alike.iter().map(|input| &input.name), "and"), meaning(&alike[0]));
        if alike.len() == 1 { format!("{names} is {one}") } else { format!("{names} are {several}") }
    };
    inputs.chunk_by(|a, b| meaning(a) == meaning(b)).map(clause).join("; ")
}
