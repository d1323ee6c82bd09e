//! Decides whether a user's formula says the same as what is proved of a game.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Name, Op, Role};
use lastone_lang::relation::{AFTER, Affine, Logic, MOST_NUMBERS, Numeration, Relation, Track, Translator};
use lastone_lang::ruleset::Ruleset;

use super::compile::Compile;
use super::dfa::Dfa;
use super::members::Direction;
use super::odd_parts::OddParts;
use super::solution::Solution;

/// A formula, said of all starts that meet the `conditions`. Their `inputs` are numbers from 0 up, and track i holds
/// input i.
pub struct Assertion<'a> {
    pub inputs: &'a [Name],
    pub conditions: &'a [Expr],
    pub formula: &'a Expr,
    pub reading: Reading,
}

/// What a formula's value stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Wins,
    Loses,
    Grundy,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Comparison {
    Agrees,
    /// The smallest inputs at which no agreement was shown. They may yet break a condition, or agree.
    DiffersAt(Vec<UBig>),
    Unknown,
}

impl Assertion<'_> {
    /// Compares it with an automaton of the game's outcomes or values.
    pub fn against_automaton(&self, game: &Ruleset, budget: &Budget) -> Result<Comparison> {
        let wants_values = self.reading == Reading::Grundy;
        let has_values =
            |it: &Relation| it.may_lose == Logic::TRUE && it.dimensions.iter().all(|it| it.below.is_none());
        let relation = Relation::of_game(game).filter(|relation| !wants_values || has_values(relation));
        let odd_parts = OddParts::of(self.formula, self.names());
        let (mut translator, value) = (odd_parts.translator(), self.inputs.len() as Track);
        let claim = match self.reading {
            Reading::Grundy => translator.equals(self.formula, &Affine::track(value)),
            _ => self.loses(&mut translator),
        };
        let Some((relation, claim)) = relation.zip(claim) else { return Ok(Comparison::Unknown) };
        let automaton = match wants_values {
            true => Solution::of_values(&relation, budget)?.automaton_of_values(budget)?,
            false => Solution::of_outcomes(&relation, budget)?.automaton(budget)?,
        };
        let Some(automaton) = automaton else { return Ok(Comparison::Unknown) };
        let named = &automaton.names[..automaton.names.len() - usize::from(wants_values)];
        let track_of = |name: &String| self.inputs.iter().position(|input| *input.text == **name);
        let tracks: Option<Vec<Affine>> =
            named.iter().map(|name| Some(Affine::track(track_of(name)? as Track))).collect();
        let Some(mut tracks) = tracks else { return Ok(Comparison::Unknown) };
        tracks.extend(wants_values.then(|| Affine::track(value)));
        let meter = &mut budget.meter();
        let truth = automaton.dfa.applied(&tracks, meter)?;
        let claim = odd_parts.compile(&claim, automaton.numeration(), meter)?;
        let difference = match wants_values {
            true => truth.without(&claim, meter)?.project(|track| track == value, meter)?,
            false => truth.combine(&claim, |a, b| a != b, meter)?,
        };
        self.conclude(difference, None, meter)
    }

    /// Compares it with a formula for the losing starts, which is proved where `holds_for` is true.
    ///
    /// No automaton knows a remainder by an input, so each stands for any number below its divisor.
    pub fn against_formula(&self, losing: &Expr, holds_for: Option<&Expr>, budget: &Budget) -> Result<Comparison> {
        let Some((names, remainders)) = self.names_with_remainders(losing) else { return Ok(Comparison::Unknown) };
        let mut translator = Translator::new(names);
        let Some((claim, truth)) = self.loses(&mut translator).zip(translator.truth(losing)) else {
            return Ok(Comparison::Unknown);
        };
        let differs = remainders & (claim.clone() & !truth.clone() | !claim & truth);
        let mut numeration = Numeration::BINARY;
        differs.visit(&mut |part| {
            if let Logic::Digits(test, _) = part {
                numeration = test.numeration();
            }
        });
        let meter = &mut budget.meter();
        let difference =
            differs.compile(numeration, meter)?.project(|track| track as usize >= self.inputs.len(), meter)?;
        self.conclude(difference, holds_for, meter)
    }

    fn names(&self) -> Vec<(Expr, Affine)> {
        self.inputs.iter().zip(0..).map(|(name, track)| (Expr::Name(name.clone()), Affine::track(track))).collect()
    }

    fn loses(&self, translator: &mut Translator) -> Option<Logic> {
        let holds = translator.truth(self.formula)?;
        Some(if self.reading == Reading::Wins { !holds } else { holds })
    }

    /// The names, with a track for each remainder by an input in `losing`, and what is known of those tracks.
    ///
    /// A remainder in the user's formula shares the track of an equal one. Any other is left unknown, since it might fail.
    fn names_with_remainders(&self, losing: &Expr) -> Option<(Vec<(Expr, Affine)>, Logic)> {
        let (mut names, mut known, mut kinds) = (self.names(), Logic::TRUE, Vec::new());
        let proved = losing.parts().map(|part| (part, true));
        for (part, is_proved) in proved.chain(self.formula.parts().map(|part| (part, false))) {
            let Expr::Binary(Op::Rem, dividend, divisor) = part else { continue };
            if divisor.constant().is_some() {
                continue;
            }
            let translator = || Translator::new(self.names());
            let kind = [dividend, divisor].map(|side| translator().equals(side, &Affine::track(AFTER)));
            if is_proved && !kinds.contains(&kind) && !kind.contains(&None) {
                kinds.push(kind.clone());
            }
            let remainder = Affine::track((self.inputs.len() + kinds.iter().position(|own| *own == kind)?) as Track);
            // The formula may guard a remainder whose sides are negative or 0, so nothing is said of it there.
            let is_plain = translator().about(dividend, |_, value| Some(Logic::at_most(0, value)))?
                & translator().about(divisor, |_, value| Some(Logic::less(0, value)))?;
            known =
                known & (!is_plain | translator().about(divisor, |_, value| Some(Logic::less(&remainder, value)))?);
            names.push((part.clone(), remainder));
        }
        (self.inputs.len() + kinds.len() <= MOST_NUMBERS).then_some((names, known))
    }

    /// `difference` holds the starts at which the two may differ, among those that the proof speaks of.
    fn conclude(&self, difference: Dfa, holds_for: Option<&Expr>, meter: &mut Meter) -> Result<Comparison> {
        let numeration = difference.numeration();
        let tracks = 0..self.inputs.len() as Track;
        let givens = tracks.clone().filter(|&track| matches!(self.inputs[track as usize].role, Role::Given(_)));
        let Some(stated) = holds_for.map_or(Some(Logic::TRUE), |it| Translator::new(self.names()).truth(it)) else {
            return Ok(Comparison::Unknown);
        };
        let covered = stated & Logic::all(givens.map(|track| Logic::less(0, Affine::track(track))));
        let covered = covered.compile(numeration, meter)?;
        let starts = self.starts(numeration, meter)?.widened(tracks.clone(), meter)?;
        let difference = difference.and(&covered, meter)?.and(&starts, meter)?;
        if difference.is_empty() {
            let is_covered = starts.without(&covered, meter)?.is_empty();
            return Ok(if is_covered && !starts.is_empty() { Comparison::Agrees } else { Comparison::Unknown });
        }
        let adds_up = Logic::equal(tracks.clone().map(Affine::track).sum::<Affine>(), Affine::track(AFTER));
        let is_largest = Logic::all(tracks.clone().map(|it| Logic::at_most(Affine::track(it), Affine::track(AFTER))));
        let size = if numeration.is_aligned_left() { is_largest } else { adds_up };
        let with_size = difference.and(&size.compile(numeration, meter)?, meter)?;
        // The least member has no more digits than the automaton has states, which is as far as this lists.
        let order: Vec<Direction> = [AFTER].into_iter().chain(tracks).map(Direction::Rising).collect();
        let least = with_size.members(&[], &order, 1, meter)?.pop();
        Ok(least.map_or(Comparison::Unknown, |least| Comparison::DiffersAt(least[1..].to_vec())))
    }

    /// A condition that no automaton decides is left out, which only asks more of the formula.
    fn starts(&self, numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
        let mut starts = Logic::TRUE.compile(numeration, meter)?;
        for condition in self.conditions.iter().filter_map(|it| Translator::new(self.names()).truth(it)) {
            match condition.compile(numeration, meter).and_then(|own| starts.and(&own, meter)) {
                Ok(narrower) => starts = narrower,
                Err(error) if meter.budget().can_retry_after(&error) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(starts)
    }
}
