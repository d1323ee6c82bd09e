//! Cuts an automaton of two numbers into cases of one number, in each of which only the other matters.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{Logic, Track};

use super::automaton::Automaton;
use super::compile::Compile;
use super::dfa::Dfa;
use super::members::Direction;

const MOST_CASES: usize = 6;
const FEW_VALUES: usize = 64;

pub(super) struct Slice {
    /// The values of the one number. Its domain leaves out those of the slices before it.
    pub case: Automaton,
    /// The values of the other that then lose.
    pub losing: Automaton,
}

/// The order in which cases are told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// All but a few values, at which the other number does not matter.
    Settled,
    /// A few values.
    Exception,
    Regular,
}

impl Slice {
    fn place(&self, meter: &mut Meter) -> Result<Place> {
        let is_constant = self.losing.dfa.is_empty() || self.losing.dfa == self.losing.domain;
        if is_constant && self.case.dfa.complement(meter)?.few_members(FEW_VALUES, meter)?.is_some() {
            return Ok(Place::Settled);
        }
        Ok(if self.case.dfa.few_members(FEW_VALUES, meter)?.is_some() { Place::Exception } else { Place::Regular })
    }
}

impl Automaton {
    /// The values of the other number that lose, where the one on `track` has this `value`.
    pub(super) fn slice_at(&self, track: Track, value: &UBig, meter: &mut Meter) -> Result<Self> {
        let losing = self.losing_at(track, value, meter)?;
        self.of_one_number(1 - track, &losing, meter)
    }

    /// The cases of the number on `track`, if they are few and it says something of all pairs.
    pub(super) fn slices(&self, track: Track, meter: &mut Meter) -> Result<Option<Vec<Slice>>> {
        if !self.domain.complement(meter)?.is_empty() {
            return Ok(None);
        }
        let mut unsorted = Logic::TRUE.compile(self.numeration(), meter)?.widened([track], meter)?;
        let mut found = Vec::new();
        while let Some(least) = unsorted.members(&[], &[Direction::Rising(track)], 1, meter)?.concat().pop() {
            if found.len() == MOST_CASES {
                return Ok(None);
            }
            let losing = self.losing_at(track, &least, meter)?;
            let differences = self.dfa.combine(&losing, |a, b| a != b, meter)?;
            let others = differences.project(|hidden| hidden != track, meter)?;
            let case = self.of_one_number(track, &unsorted.without(&others, meter)?, meter)?;
            let slice = Slice { case, losing: self.of_one_number(1 - track, &losing, meter)? };
            found.push((slice.place(meter)?, slice));
            unsorted = unsorted.and(&others, meter)?;
        }
        let mut slices = found.into_iter().sorted_by_key(|(place, _)| *place).map(|(_, slice)| slice).collect_vec();
        for next in 1..slices.len() {
            let earlier = &slices[next - 1].case;
            slices[next].case.domain = earlier.domain.without(&earlier.dfa, meter)?;
        }
        Ok(Some(slices))
    }

    fn losing_at(&self, track: Track, value: &UBig, meter: &mut Meter) -> Result<Dfa> {
        let is_value = Dfa::exactly(track, value, self.numeration(), meter)?;
        self.dfa.and(&is_value, meter)?.project(|hidden| hidden == track, meter)
    }

    /// The automaton of a `dfa` that reads only the number on `track`.
    fn of_one_number(&self, track: Track, dfa: &Dfa, meter: &mut Meter) -> Result<Self> {
        let dfa = dfa.renamed(|_| 0, meter)?.aligned_right_if_lone(meter)?;
        let domain = Dfa::constant(dfa.alphabet.clone(), true, meter)?;
        Ok(Self { names: vec![self.names[track as usize].clone()], dfa, domain })
    }
}
