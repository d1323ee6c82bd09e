//! All starts, from the smallest on.
//!
//! A start is a row of choices, each counted from 0. Raising the last choice that is not 0, or any after it, reaches
//! every row once, so a queue gives them in the order of their sums.

use std::collections::VecDeque;

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::limits;
use lastone_lang::problem::Values;

use super::space::{Chooser, Space, Span};

const MOST_CHOICES: usize = 64;
const MOST_WAITING: usize = 1 << 16;

pub(super) struct Smallest {
    /// Each row without its last zeros.
    waiting: VecDeque<Vec<usize>>,
    has_left_some_out: bool,
}

struct Replay<'a> {
    choices: &'a [usize],
    /// For each choice so far, whether it could be one more.
    can_rise: Vec<bool>,
}

impl Smallest {
    pub fn new() -> Self {
        Self { waiting: [Vec::new()].into(), has_left_some_out: false }
    }

    pub fn has_ended(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn has_given_all(&self) -> bool {
        self.has_ended() && !self.has_left_some_out
    }

    /// The next row of choices may give no start.
    pub fn next(&mut self, space: &Space, meter: &mut Meter) -> Result<Option<Values>> {
        let Some(choices) = self.waiting.front().cloned() else { return Ok(None) };
        let mut replay = Replay { choices: &choices, can_rise: Vec::new() };
        let values = space.draw(&mut replay, meter)?;
        self.waiting.pop_front();
        let places = choices.len().saturating_sub(1)..replay.can_rise.len();
        for place in places.rev().filter(|&place| replay.can_rise[place]) {
            if place >= MOST_CHOICES || self.waiting.len() >= MOST_WAITING {
                self.has_left_some_out = true;
                continue;
            }
            let mut raised = choices.clone();
            raised.resize(place + 1, 0);
            raised[place] += 1;
            self.waiting.push_back(raised);
        }
        Ok(values)
    }
}

impl Chooser for Replay<'_> {
    fn length(&mut self, span: &Span) -> usize {
        usize::try_from(self.number(span)).unwrap_or(usize::MAX).min(limits::HEAPS)
    }

    fn number(&mut self, span: &Span) -> IBig {
        let choice = self.choices.get(self.can_rise.len()).copied().unwrap_or(0);
        self.can_rise.push(span.nth(choice + 1).is_some());
        span.nth(choice).expect("a choice rises only where it can")
    }

    fn list(&mut self, len: usize, entries: &Span) -> Vec<IBig> {
        (0..len).map(|_| self.number(entries)).collect()
    }

    fn rows(&mut self, count: usize, lengths: &Span, entries: &Span) -> Vec<Vec<IBig>> {
        let mut rows = Vec::new();
        let mut room = limits::HEAPS;
        for _ in 0..count {
            let len = self.length(lengths).min(room);
            room -= len;
            rows.push(self.list(len, entries));
        }
        rows
    }
}
