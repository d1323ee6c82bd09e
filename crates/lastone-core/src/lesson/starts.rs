//! Starts like the user's that are small enough for a lesson.

use dashu_int::{IBig, UBig};
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_lang::expr::{Datum, Sort};
use lastone_lang::position::{Part, Position};
use lastone_lang::program::play::abridged;

use super::Repetition;
use super::graph::{Graph, too_large};
use crate::game::Game;

const LARGEST_SIZE: usize = 20;
/// A start that nobody has picked makes at most so many calls.
const USUAL_CALLS: u8 = 40;
/// Fewer calls than this show nothing of a recursion.
const FEWEST_CALLS: u8 = 4;
/// A start that nobody has picked is at most the one with this index, if that makes enough calls.
const USUAL_SIZE: usize = 7;
/// A list of amounts starts this far past its largest, so that the window has slid.
const PAST_THE_WINDOW: usize = 3;

pub(super) struct Starts {
    pub game: Game,
    givens: Vec<Datum>,
    /// The variables, with nothing for those that have a start value.
    variables: Vec<Option<Datum>>,
    /// Whether a start is one number, which then runs through all sizes.
    pub is_one_number: bool,
    pub small: Vec<Small>,
    /// The index among them of the user's own.
    pub own: Option<usize>,
}

pub(super) struct Small {
    pub words: String,
    size: usize,
    pub position: Position,
    calls: UBig,
}

impl Starts {
    pub(super) fn of(position: &Position, budget: &Budget) -> Result<Self> {
        let [part] = &position.parts[..] else { return Err(Error::unsupported("a lesson is about one game")) };
        let (instance, variables) = (position.instance(), open_variables(part));
        let mut starts = Self {
            game: Game(instance.game.clone()),
            givens: instance.givens.to_vec(),
            is_one_number: matches!(variables.iter().flatten().exactly_one(), Ok(Datum::Number(_))),
            variables,
            small: Vec::new(),
            own: None,
        };
        let mut obstacle = None;
        for size in 1..=LARGEST_SIZE {
            match starts.add(size, starts.of_size(size, budget), budget) {
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    obstacle = Some(error);
                    break;
                }
                // A `require` or an index may rule out a start that was cut down.
                Err(_) => budget.check()?,
            }
        }
        if !starts.is_one_number {
            let own = starts.game.start_with(some(&starts.givens), starts.variables.clone(), false, budget);
            match starts.add(usize::MAX, own, budget) {
                Ok(index) => starts.own = Some(index),
                Err(error) if error.kind() == ErrorKind::Unsupported => obstacle = Some(error),
                Err(error) => return Err(error),
            }
        }
        // Games that are over before a move teach nothing.
        let has_a_move = starts.small.iter().any(|small| !small.calls.is_one());
        if !has_a_move && starts.own.is_none() && (obstacle.is_some() || starts.small.is_empty()) {
            return Err(obstacle.unwrap_or_else(too_large));
        }
        Ok(starts)
    }

    fn add(&mut self, size: usize, position: Result<Position>, budget: &Budget) -> Result<usize> {
        let position = position?;
        if let Some(known) = self.small.iter().position(|small| small.position == position) {
            return Ok(known);
        }
        let calls = Graph::of(&position, budget)?.plain_calls();
        let words = match position.has_state() {
            _ if self.is_one_number => size.to_string(),
            true => format!("{:#}", position.named_inputs(budget)?),
            false => position.heaps().iter().map(|heap| abridged(&Datum::Number(heap.0.clone().into()))).join(" "),
        };
        let words = if words.is_empty() { format!("{position:#}") } else { words };
        self.small.push(Small { words, size, position, calls });
        Ok(self.small.len() - 1)
    }

    /// The start whose numbers and lengths are cut down to `size`. The `given`s are cut where nothing else is open.
    fn of_size(&self, size: usize, budget: &Budget) -> Result<Position> {
        let capped = |number: &IBig| number.clone().min(size.into());
        let cut = |value: &Datum, caps_entries: bool| match value {
            Datum::Number(_) if self.is_one_number => Datum::Number(size.into()),
            Datum::Number(number) => Datum::Number(capped(number)),
            Datum::List(items) if caps_entries => Datum::List(items.iter().take(size).map(capped).collect()),
            Datum::List(items) => Datum::List(items.iter().take(size).cloned().collect()),
        };
        let mut givens = some(&self.givens);
        if self.variables.iter().all(Option::is_none) {
            for (given, name) in givens.iter_mut().flatten().zip(self.game.0.givens()) {
                if name.sort != Sort::Lists {
                    *given = cut(given, false);
                }
            }
        }
        let are_piles = !self.game.has_gain() && !self.game.has_strings();
        let variables = self.variables.iter().map(|value| value.as_ref().map(|value| cut(value, are_piles)));
        self.game.start_with(givens, variables.collect(), false, budget)
    }

    /// The index of the start to show first.
    pub(super) fn usual(&self, window: Option<usize>) -> usize {
        let is_usual = |(index, small): &(usize, &Small)| match window {
            Some(width) => small.size <= width + PAST_THE_WINDOW,
            None => *index <= USUAL_SIZE && small.calls <= USUAL_CALLS.into(),
        };
        let largest = self.small.iter().enumerate().rfind(is_usual);
        let has_enough = |(_, small): &(usize, &Small)| window.is_some() || small.calls >= FEWEST_CALLS.into();
        let bearable = self.small.iter().enumerate().filter(|(_, small)| small.calls <= USUAL_CALLS.into());
        let largest = largest.filter(has_enough).or_else(|| bearable.max_by_key(|(_, small)| small.calls.clone()));
        self.own.or(largest.map(|(index, _)| index)).unwrap_or(0)
    }

    /// The positions from one of the small starts. A table of one number also has the smaller ones that play skips.
    pub(super) fn graph(&self, index: usize, budget: &Budget) -> Result<Graph> {
        let Small { position, size, .. } = &self.small[index];
        let mut graph = Graph::of(position, budget)?;
        let falls = |numbers: Option<Vec<i64>>| matches!(numbers.as_deref(), Some([only]) if *only <= *size as i64);
        if self.is_one_number && graph.nodes.iter().all(|node| falls(node.numbers())) {
            for smaller in 0..*size {
                // The table can do without one that the rules refuse.
                if self.of_size(smaller, budget).and_then(|start| graph.add(&start, budget)).is_err() {
                    budget.check()?;
                }
            }
        }
        Ok(graph)
    }

    /// The windows, if the game takes from a list of amounts, however it is written.
    pub(super) fn repetition(&self, budget: &Budget) -> Result<Option<Repetition>> {
        if !self.is_one_number {
            return Ok(None);
        }
        let bound = self.game.0.bound(&some(&self.givens), budget)?;
        let Some(heaps) = bound.shape(budget)?.open_heaps(bound.program()) else { return Ok(None) };
        Repetition::of(&Game::of_heaps(heaps), budget)
    }
}

fn some(values: &[Datum]) -> Vec<Option<Datum>> {
    values.iter().cloned().map(Some).collect()
}

/// What a start gives beside the `given`s. Of heaps that are played each by itself, one is enough.
fn open_variables(part: &Part) -> Vec<Option<Datum>> {
    match part {
        Part::Program(instance, rows) => {
            let variables = instance.program().variables.iter().enumerate();
            let value = |index: usize| rows.first().map_or(Datum::Number(IBig::ZERO), |(row, _)| row[index].clone());
            variables.map(|(index, variable)| variable.start.is_none().then(|| value(index))).collect()
        }
        Part::Heaps(group) => {
            let count = if group.game.rules().is_coupled() { group.heaps.len() } else { 1 };
            group.heaps.iter().take(count).map(|heap| Some(Datum::Number(heap.clone().into()))).collect()
        }
    }
}
