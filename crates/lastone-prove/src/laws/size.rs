//! A size builds the start: the results are a sequence in that one number, which may have a period.
//!
//! Search reaches only a few sizes, so the period has to be short and to start early.

use dashu_int::IBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::{ErrorKind, Result};
use lastone_lang::expr::build::{by, plus};
use lastone_lang::expr::{Datum, Expr, Name, Op, Role, Scope};
use lastone_lang::program::Program;
use lastone_lang::program::play::Play;

use super::board::{inputs_of, is_met, word};
use super::draw::within_reach;
use super::law::{Worth, after};
use super::moves::{each_among, each_way, prepared};
use super::oracle::Oracle;
use super::recipe::Recipe;
use super::term::{looked_up, reduced};
use crate::formulas::fit::value_of;
use crate::formulas::horizon::Horizon;
use crate::formulas::{Checked, losing_sentence, refusal};
use crate::pattern::Cycle;

const LARGEST_SIZE: usize = 200;
/// A period must be seen so many times, and on so many sizes.
const LAPS: usize = 4;
const FEWEST_REPEATING: usize = 12;
/// The sizes must reach this many times the start of the period, and the largest constant of the rules.
const PAST_THE_START: usize = 4;
/// A pattern in the best move must hold for so many sizes.
const FEWEST_MOVES: usize = 3;

pub(super) struct Size {
    program: Program,
    size: Name,
    /// The value of each size from 0, unless the game has no such start.
    values: Vec<Option<i64>>,
    /// Its saltus is in `rises`, since a lead may fall.
    cycle: Cycle,
    /// What each value of the period gains in a lap.
    rises: Vec<i64>,
}

/// A move at any size: its statement, and for each `for` a value at size 0 and whether it grows with the size.
type MovePattern = (usize, Vec<(i64, bool)>);

impl Size {
    /// `None` unless one number builds a list of the state.
    pub(super) fn find(written: &Program, budget: &Budget) -> Result<Option<Self>> {
        let program = prepared(written);
        let [size] = &inputs_of(&program)[..] else { return Ok(None) };
        if size.is_list() || !program.variables.iter().any(|variable| variable.name.is_list()) {
            return Ok(None);
        }
        let horizon = Horizon::of_program(&written.bound(&vec![None; program.givens.len()], &mut budget.meter())?);
        let constant = usize::try_from(horizon.number.max(horizon.len)).unwrap_or(usize::MAX);
        if horizon.is_irregular() || constant > LARGEST_SIZE / PAST_THE_START {
            return Ok(None);
        }
        let cycle = Cycle { start: 0, length: 1, saltus: 0 };
        let mut law = Self { size: size.clone(), program, values: Vec::new(), cycle, rises: Vec::new() };
        let allowance = budget.clone().with_effort(efforts::SIZES_OF_A_LAW);
        let meter = &mut allowance.meter();
        while law.values.len() <= LARGEST_SIZE
            && let Some(value) = within_reach(law.searched(law.values.len(), meter), budget)?
        {
            law.values.push(value);
        }
        let has_period = law.values.len() > PAST_THE_START * constant && law.find_period();
        Ok(has_period.then_some(law))
    }

    fn start(&self, size: usize, meter: &mut Meter) -> Result<Scope> {
        let (size, mut free) = (Datum::Number(size.into()), vec![None; self.program.variables.len()]);
        let givens = vec![size.clone(); self.program.givens.len()];
        if let Role::State(index) = self.size.role {
            free[index] = Some(size);
        }
        let state = self.program.start(&givens, free, meter)?;
        Ok(Scope::of(givens, state))
    }

    fn searched(&self, size: usize, meter: &mut Meter) -> Result<Option<i64>> {
        let mut search = || {
            let start = self.start(size, meter)?;
            for requirement in &self.program.requirements {
                if !is_met(requirement.holds(&start, meter))? {
                    return Ok(None);
                }
            }
            Oracle::default().of_state(&self.program, self.worth(), &start, meter).map(Some)
        };
        match search() {
            Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) => Ok(None),
            value => value,
        }
    }

    fn find_period(&mut self) -> bool {
        let len = self.values.len();
        let may_rise = self.worth() == Worth::Lead;
        for (length, start) in itertools::iproduct!(1..=len / LAPS, 0..=len / PAST_THE_START) {
            if len - start < FEWEST_REPEATING.max(LAPS * length) {
                continue;
            }
            let rise = |size: usize| Some(self.values[size + length]? - self.values[size]?);
            let repeats = |size: usize| {
                self.values[size].is_some() == self.values[size + length].is_some()
                    && rise(size) == rise(start + (size - start) % length)
                    && (may_rise || rise(size).unwrap_or(0) == 0)
            };
            if (start..len - length).all(repeats)
                && self.values[start..].iter().flatten().count() >= FEWEST_REPEATING / 2
            {
                self.rises = (start..start + length).map(|size| rise(size).unwrap_or(0)).collect();
                self.cycle = Cycle { start: start as u64, length: length as u64, saltus: 0 };
                return true;
            }
        }
        false
    }

    pub(super) fn worth(&self) -> Worth {
        Worth::of(&self.program)
    }

    /// The size of `scope`, if it is a start.
    pub(super) fn size_of(&self, scope: &Scope, meter: &mut Meter) -> Result<Option<u64>> {
        let size = u64::try_from(&value_of(&self.size, scope).items()[0]).ok();
        Ok(if self.program.is_a_start(scope, meter)? { size } else { None })
    }

    pub(super) fn value(&self, size: u64) -> Result<i64> {
        let like = self.cycle.reduce(size);
        let value =
            self.values[like as usize].ok_or_else(|| refusal("the position is unlike those that were checked"))?;
        let rise = like.checked_sub(self.cycle.start).map_or(0, |place| self.rises[place as usize]);
        word(&(IBig::from(rise) * ((size - like) / self.cycle.length) + value))
    }

    /// The move that is best at all the searched sizes of the same place in the period.
    pub(super) fn best_move(&self, scope: &Scope, size: u64, meter: &mut Meter) -> Result<Option<Play>> {
        let alike = (self.cycle.reduce(size) as usize..self.values.len()).step_by(self.cycle.length as usize);
        // The smallest sizes may have moves of their own, and the largest cost as much again to search.
        let alike: Vec<usize> = alike.skip(1).take(2 * FEWEST_MOVES).collect();
        if alike.len() < FEWEST_MOVES || (self.worth() == Worth::Wins && self.value(size)? == 0) {
            return Ok(None);
        }
        let mut patterns = self.patterns(alike[0], meter)?;
        for (confirmed, &size) in alike.iter().enumerate() {
            let allowance = meter.budget().clone().with_effort(efforts::SIZES_OF_A_LAW / 2);
            match within_reach(self.best_of(&patterns, size, &mut allowance.meter()), meter.budget())? {
                Some(best) => patterns = best,
                None if confirmed < FEWEST_MOVES => return Ok(None),
                None => break,
            }
        }
        patterns.first().map_or(Ok(None), |pattern| self.play(pattern, scope, size as i64, meter))
    }

    /// Each way to read a move of this size as one of any size.
    fn patterns(&self, size: usize, meter: &mut Meter) -> Result<Vec<MovePattern>> {
        let mut patterns = Vec::new();
        each_way(&self.program, &self.start(size, meter)?, meter, &mut |way, _| {
            let mut readings = vec![Vec::new()];
            for local in way.context.each_local() {
                let Datum::Number(value) = &local.value else { return Ok(true) };
                let both = [(word(value)?, false), (word(value)? - size as i64, true)];
                readings =
                    itertools::iproduct!(both, &readings).map(|(own, inner)| [&[own], &inner[..]].concat()).collect();
            }
            patterns.extend(readings.into_iter().map(|reading| (way.rule, reading)));
            Ok(true)
        })?;
        Ok(patterns)
    }

    fn best_of(&self, patterns: &[MovePattern], size: usize, meter: &mut Meter) -> Result<Vec<MovePattern>> {
        let (start, value) = (self.start(size, meter)?, self.value(size as u64)?);
        let (mut best, mut oracle) = (Vec::new(), Oracle::default());
        for pattern in patterns {
            let Some(play) = self.play(pattern, &start, size as i64, meter)? else { continue };
            let wanted = if self.worth() == Worth::Lead { word(&play.gain)? - value } else { 0 };
            if oracle.of_state(&self.program, self.worth(), &after(&start, &play), meter)? == wanted {
                best.push(pattern.clone());
            }
        }
        Ok(best)
    }

    fn play(&self, (rule, locals): &MovePattern, scope: &Scope, size: i64, meter: &mut Meter) -> Result<Option<Play>> {
        let values: Vec<[i64; 1]> = locals.iter().map(|&(value, grows)| [value + size * i64::from(grows)]).collect();
        let values: Vec<&[i64]> = values.iter().map(|value| &value[..]).collect();
        let alone = Program { moves: vec![self.program.moves[*rule].clone()], ..self.program.clone() };
        let mut found = None;
        each_among(&alone, scope, &values, meter, &mut |way, meter| {
            found = way.play(meter)?;
            Ok(false)
        })?;
        found.iter_mut().for_each(|play| play.rule = *rule);
        Ok(found)
    }

    pub(super) fn recipe(&self) -> Recipe {
        let (size, Cycle { start, length, .. }) = (Expr::Name(self.size.clone()), self.cycle);
        let values = self.values[..self.cycle.end() as usize].iter();
        if self.worth() == Worth::Wins {
            let losing: Vec<i64> = values.map(|wins| i64::from(*wins == Some(0))).collect();
            let run = |(size, _): (usize, _)| (size.into(), size.into());
            let mut runs: Vec<_> = losing.iter().enumerate().filter(|(_, loses)| **loses == 1).map(run).collect();
            lastone_lang::rules::ranges::merge(&mut runs);
            return Recipe::Losing(crate::formulas::of_period(&self.size, &self.cycle.into(), &runs));
        }
        let lead = looked_up(&values.map(|lead| lead.unwrap_or(0)).collect::<Vec<_>>(), reduced(self.cycle, &size));
        if self.rises.iter().all(|rise| *rise == 0) {
            return Recipe::Lead(lead);
        }
        let late = if start == 0 { size } else { by(Op::Max, &by(Op::Sub, &size, start), 0) };
        let rise = looked_up(&self.rises, by(Op::Rem, &late, length));
        Recipe::Lead(plus(&lead, &Expr::binary(Op::Mul, rise, by(Op::Div, &late, length))))
    }

    pub(super) fn sentence(&self) -> String {
        match self.recipe() {
            Recipe::Losing(losing) => losing_sentence(&losing, None),
            Recipe::Lead(lead) => format!("The lead of the player to move is `{lead}`."),
            _ => unreachable!("a size has a formula"),
        }
    }

    pub(super) fn checked(&self) -> Checked {
        let (fitted, all) = (self.cycle.end(), self.values.len() as u64);
        Checked { fitted, tested: all - fitted, cases: format!("{} up to {}", self.size.text, all - 1) }
    }
}
