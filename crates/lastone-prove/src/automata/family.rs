//! Proves a game on one heap for all values of its parameters.
//!
//! No automaton knows `n % (m + 1)`, but one knows its first few periods. Where the moves repeat with the period and
//! reach no further back than those, the kernel property there is the kernel property everywhere.

use std::collections::BTreeMap;

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::clamped;
use lastone_lang::expr::{Expr, Op};
use lastone_lang::relation::{AFTER, Affine, Dimension, Logic, Numeration, Provenance, Relation, Track};

use super::blueprint::{Blueprint, OutcomeSketch, joined};
use super::compile::Compile;
use super::constants::constants;
use super::dfa::Dfa;
use super::ending::EndingOrder;
use super::proof::Compiled;
use super::sample;
use super::sample::FilledBox;
use crate::formulas::ProvedFormula;

const SAMPLED_HEAPS: u64 = 2048;
/// The parameters of the samples start here: well past every short pattern, and a multiple of most moduli.
const SAMPLED_PARAMETER: i64 = 60;
const MOST_PERIODS_BACK: i64 = 4;

/// From `preperiod` on the outcomes have this `period`, and from `settled` on so do the moves.
#[derive(Clone, Debug)]
pub(super) struct AffinePeriod {
    pub heap: Track,
    pub preperiod: Affine,
    pub period: Affine,
    pub settled: Affine,
}

/// What is proved for the parameters that leave some remainders.
pub(super) struct Branch {
    /// With a repeat, it is exact up to one period after that has settled, and rejects the rest.
    pub losing: Dfa,
    pub repeat: Option<AffinePeriod>,
    /// True where a start loses.
    pub formula: Option<Expr>,
    /// The parameters for which nothing is proved.
    failing: Dfa,
}

pub(super) struct Parametric<'a> {
    game: Compiled<'a>,
    heap: Track,
    parameters: Vec<Track>,
    /// The other numbers, and the bounds that they stay below. They follow the heap.
    narrow: Vec<(Track, u64)>,
    names: Vec<Expr>,
    outlines: BTreeMap<Vec<i64>, Option<OutcomeSketch>>,
}

impl<'a> Parametric<'a> {
    /// If the game has one heap and one or two parameters.
    pub(super) fn new(relation: &'a Relation, meter: &mut Meter) -> Result<Option<Self>> {
        let rules = relation.moves.iter().map(|it| &it.is_legal).chain([&relation.may_lose]);
        let used: Vec<Track> = rules.flat_map(Logic::tracks).collect();
        let mut parameters = relation.tracks_where(Dimension::is_parameter);
        parameters
            .retain(|track| used.contains(track) || relation.dimensions[*track as usize].origin != Provenance::Given);
        let bounds = relation.tracks().zip(&relation.dimensions);
        let narrow: Vec<(Track, u64)> = bounds.filter_map(|(track, it)| Some((track, it.below?))).collect();
        let [heap] = relation.tracks_where(|it| !it.is_parameter() && it.below.is_none())[..] else { return Ok(None) };
        let fits = narrow.iter().map(|(_, bound)| bound).product::<u64>() <= 64 && narrow.iter().all(|it| it.0 > heap);
        if !fits || !(1..=2).contains(&parameters.len()) || relation.own_numeration().is_some() {
            return Ok(None);
        }
        let game = Compiled::new(relation, Numeration::BINARY, meter)?;
        let names = relation.dimensions.iter().map(|dimension| dimension.name.clone()).collect();
        Ok(Some(Self { game, heap, parameters, narrow, names, outlines: BTreeMap::new() }))
    }

    fn moduli(&self) -> std::ops::RangeInclusive<i64> {
        1..=if self.parameters.len() == 1 { 12 } else { 2 }
    }

    /// Proves the game whose constants the parameters stand for.
    pub(super) fn for_its_constants(&mut self, meter: &mut Meter) -> Result<Option<Branch>> {
        let constants: Vec<UBig> = constants(self.game.relation).cloned().collect();
        for modulus in self.moduli() {
            // The samples keep the ratio of the constants, as far as they have room.
            let sampled = |constant: &UBig| {
                let near = clamped(&(constant * SAMPLED_PARAMETER as u64 / &constants[0])).min(200) as i64;
                let near = if *constant == constants[0] { near } else { near.max(SAMPLED_PARAMETER + 15) };
                near - near % modulus + (constant % modulus as u64) as i64
            };
            if let Some(branch) = self.branch(&constants.iter().map(sampled).collect_vec(), modulus, meter)?
                && !branch.failing.contains(&constants, meter)?
            {
                return Ok(Some(branch));
            }
        }
        Ok(None)
    }

    pub(super) fn for_all_givens(&mut self, meter: &mut Meter) -> Result<Option<ProvedFormula>> {
        let (low, high) = (SAMPLED_PARAMETER, 3 * SAMPLED_PARAMETER - 24);
        let corners = if self.parameters.len() == 1 { vec![vec![low]] } else { vec![vec![low, high], vec![high, low]] };
        for (modulus, corner) in self.moduli().cartesian_product(corners) {
            let examples = corner.iter().map(|&first| first..first + modulus).multi_cartesian_product().collect_vec();
            if let Some(found) = self.for_all_remainders(&examples, modulus, meter)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn for_all_remainders(
        &mut self,
        examples: &[Vec<i64>],
        modulus: i64,
        meter: &mut Meter,
    ) -> Result<Option<ProvedFormula>> {
        for example in examples {
            if self.blueprint(example, modulus, meter)?.is_none() {
                return Ok(None);
            }
        }
        let (mut cases, mut failing) =
            (Vec::<(Expr, Vec<Expr>)>::new(), Logic::TRUE.compile(Numeration::BINARY, meter)?);
        for example in examples {
            let branch = self.branch(example, modulus, meter)?;
            let Some(Branch { formula: Some(formula), failing: own, .. }) = branch else { return Ok(None) };
            failing = failing.and(&own, meter)?;
            let test = self.remainder_test(example, modulus);
            match cases.iter_mut().find(|(other, _)| *other == formula) {
                Some((_, tests)) => tests.push(test),
                None => cases.push((formula, vec![test])),
            }
        }
        // The commonest case needs no test.
        let cases = cases.into_iter().map(|(formula, tests)| (tests.len(), joined(Op::Or, tests), formula));
        let mut cases = cases.sorted_by_key(|case| case.0).rev();
        let Some((.., otherwise)) = cases.next() else { return Ok(None) };
        let formula =
            cases.fold(otherwise, |otherwise, (_, test, then)| Expr::If(test.into(), then.into(), otherwise.into()));
        failing = failing.and(&self.lawful().compile(Numeration::BINARY, meter)?, meter)?;
        for holds_for in self.likely_ranges() {
            let allowed = holds_for.as_ref().map_or(Some(Logic::TRUE), |it| self.game.relation.translator().truth(it));
            if !failing.meets(&allowed.unwrap_or(Logic::TRUE).compile(Numeration::BINARY, meter)?, meter)? {
                return Ok(Some(ProvedFormula { losing: formula, holds_for }));
            }
        }
        Ok(None)
    }

    /// That the parameters are in the domain.
    fn lawful(&self) -> Logic {
        let others = self.game.relation.tracks().filter(|track| !self.parameters.contains(track));
        Logic::exists(others, self.game.relation.domain.clone())
    }

    fn remainder_test(&self, example: &[i64], modulus: i64) -> Expr {
        let test = |(&track, value): (&Track, &i64)| {
            let remainder = Expr::binary(Op::Rem, self.names[track as usize].clone(), Expr::Number(modulus.into()));
            Expr::binary(Op::Equal, remainder, Expr::Number((value % modulus).into()))
        };
        joined(Op::And, self.parameters.iter().zip(example).map(test))
    }

    /// The widest first.
    fn likely_ranges(&self) -> Vec<Option<Expr>> {
        let names = self.parameters.iter().map(|&track| self.names[track as usize].clone()).collect_vec();
        let at_least = |name: &Expr, least| Expr::binary(Op::AtLeast, name.clone(), Expr::number(least));
        let from = |least| joined(Op::And, names.iter().map(|name| at_least(name, least)));
        let mut ranges = (2..=32).map(from).collect_vec();
        for (low, high) in names.iter().tuple_combinations().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let twice = Expr::binary(Op::Mul, Expr::number(2), low.clone());
            for (op, below) in [(Op::AtMost, low), (Op::Less, low), (Op::AtMost, &twice), (Op::Less, &twice)] {
                let order = Expr::binary(op, below.clone(), high.clone());
                ranges.push(order.clone());
                ranges.extend((2..=4).map(|least| Expr::binary(Op::And, at_least(low, least), order.clone())));
            }
        }
        [None].into_iter().chain(ranges.into_iter().map(Some)).collect()
    }

    fn blueprint(&mut self, example: &[i64], modulus: i64, meter: &mut Meter) -> Result<Option<Blueprint>> {
        let mut by_track = vec![1; self.names.len()];
        self.parameters.iter().zip(example).for_each(|(&track, &value)| by_track[track as usize] = value);
        Blueprint::fit(&self.parameters.clone(), &by_track, modulus, |values| {
            if !self.outlines.contains_key(values) {
                self.outlines.insert(values.to_vec(), OutcomeSketch::of(&self.symbols(values, meter)?));
            }
            Ok(self.outlines[values].clone())
        })
    }

    /// For each small heap of the game with these parameters, which of its states lose.
    fn symbols(&self, values: &[i64], meter: &mut Meter) -> Result<Vec<u64>> {
        let parameters = self.game.relation.tracks_where(Dimension::is_parameter);
        let value = |track| parameters.contains(&track).then(|| values[track as usize].into());
        let relation = self.game.relation.map(|statement| statement.substituted(&value));
        let below =
            relation.dimensions.iter().map(|it| if it.is_parameter() { Some(1) } else { it.below }).collect_vec();
        let axes = sample::axes(SAMPLED_HEAPS, &below, &vec![false; below.len()]);
        let game = Compiled::new(&relation, Numeration::BINARY, meter)?;
        let (sample, states) =
            (FilledBox::new(&game, &EndingOrder::of_tracks(below.len()), axes, meter)?, self.states());
        Ok((0..SAMPLED_HEAPS).map(|heap| sample.cells(heap * states, states)).collect())
    }

    fn states(&self) -> u64 {
        self.narrow.iter().map(|(_, bound)| bound).product()
    }

    /// The narrow numbers of the state that has this bit in a symbol.
    fn numbers_of(&self, mut bit: u64) -> BTreeMap<Track, Affine> {
        let number = |&(track, bound): &(Track, u64)| {
            let value = bit % bound;
            bit /= bound;
            (track, Affine::number(value))
        };
        self.narrow.iter().rev().map(number).collect()
    }

    fn branch(&mut self, example: &[i64], modulus: i64, meter: &mut Meter) -> Result<Option<Branch>> {
        let Some(blueprint) = self.blueprint(example, modulus, meter)? else { return Ok(None) };
        let (relation, heap) = (self.game.relation, Affine::track(self.heap));
        let remainders = self.parameters.iter().zip(example);
        let scope = self.lawful()
            & Logic::all(remainders.map(|(&it, &value)| Logic::multiple(Affine::track(it) - value, modulus.into())));
        let (mut within, mut faults, mut repeat) = (scope.clone(), Vec::new(), None);
        let mut copies = vec![(Logic::TRUE, heap.clone())];
        if let Some((preperiod, period)) = blueprint.repeat.clone() {
            let Some((back, unlike)) = self.settling(&preperiod, &period, example, meter)? else { return Ok(None) };
            let start = |copy: i64| period.clone() * copy + &preperiod;
            let copy = |copy: i64| {
                let from = if copy == 0 { Logic::TRUE } else { Logic::at_most(start(copy), &heap) };
                (from & Logic::less(&heap, start(copy + 1)), heap.clone() - period.clone() * copy)
            };
            copies = (0..=back).map(copy).collect();
            within = within & Logic::less(&heap, start(back + 1));
            faults = vec![
                unlike,
                (Logic::less(&preperiod, 0) | Logic::less(&period, 1)).compile(Numeration::BINARY, meter)?,
            ];
            repeat = Some(AffinePeriod { heap: self.heap, settled: start(back), preperiod, period });
        }
        let Some(loses) = self.guess(&blueprint, &copies) else { return Ok(None) };
        let within =
            (within & relation.domain.clone()).compile(Numeration::BINARY, meter)?.widened(relation.tracks(), meter)?;
        let losing = loses.compile(Numeration::BINARY, meter)?.and(&within, meter)?;
        let mut truth = self.game.may_lose.and(&within, meter)?;
        for (dfa, alteration) in self.game.moves.iter().zip(&relation.moves) {
            let winning =
                dfa.and(&within, meter)?.and(&losing.renamed(|track| alteration.after(track), meter)?, meter)?;
            truth = truth.without(&winning.project(|track| track >= AFTER, meter)?, meter)?;
        }
        faults.push(truth.combine(&losing, |a, b| a != b, meter)?);
        let mut failing = (!scope).compile(Numeration::BINARY, meter)?.widened(self.parameters.clone(), meter)?;
        for fault in faults.into_iter().chain([self.disorder(meter)?]) {
            failing = failing.or(&fault.project(|track| !self.parameters.contains(&track), meter)?, meter)?;
        }
        Ok(Some(Branch { losing, repeat, formula: self.formula(&blueprint), failing }))
    }

    /// The states that the blueprint says lose. Each copy of the period has a range, and the heap that stands in there.
    fn guess(&self, blueprint: &Blueprint, copies: &[(Logic, Affine)]) -> Option<Logic> {
        let (name, mut cases) = (&self.names[self.heap as usize], Vec::new());
        for (bit, (range, heap)) in (0..self.states()).cartesian_product(copies) {
            let is_state =
                self.numbers_of(bit).into_iter().map(|(track, value)| Logic::equal(Affine::track(track), value));
            let test = blueprint.test(bit as u32, name, &self.names);
            let loses = self.game.relation.translator().with(name.clone(), heap.clone(), |it| it.truth(&test))?;
            cases.push(Logic::all(is_state) & range.clone() & loses);
        }
        Some(Logic::any(cases))
    }

    fn formula(&self, blueprint: &Blueprint) -> Option<Expr> {
        let is_start = |&bit: &u64| {
            let numbers = self.numbers_of(bit);
            self.game.relation.start.substituted(&|track| numbers.get(&track).cloned()) == Logic::TRUE
        };
        // A Grundy value is the last number, so the first start has the value 0.
        let bit = (0..self.states()).find(is_start)?;
        Some(blueprint.test(bit as u32, &blueprint.folded(&self.names[self.heap as usize], &self.names), &self.names))
    }

    /// The moves that leave the domain, or do not lower the state in the order of its numbers.
    fn disorder(&self, meter: &mut Meter) -> Result<Dfa> {
        let mut faults = Logic::FALSE.compile(Numeration::BINARY, meter)?;
        for (dfa, alteration) in self.game.moves.iter().zip(&self.game.relation.moves) {
            let falls = alteration.changed.iter().sorted().rev().fold(Logic::FALSE, |later, &track| {
                let (before, after) = (Affine::track(track), Affine::track(AFTER + track));
                Logic::less(&after, &before) | Logic::equal(after, before) & later
            });
            let orderly =
                (falls & alteration.logic_after(&self.game.relation.domain)).compile(Numeration::BINARY, meter)?;
            faults = faults.or(&dfa.without(&orderly, meter)?.project(|track| track >= AFTER, meter)?, meter)?;
        }
        Ok(faults)
    }

    /// How many periods a move of the `example` reaches back, and the states from which, past those, the moves or the
    /// endings reach further or do not repeat.
    fn settling(
        &self,
        preperiod: &Affine,
        period: &Affine,
        example: &[i64],
        meter: &mut Meter,
    ) -> Result<Option<(i64, Dfa)>> {
        let (relation, heap) = (self.game.relation, Affine::track(self.heap));
        let shift =
            |track: Track| (track < 2 * AFTER && track % AFTER == self.heap).then(|| Affine::track(track) + period);
        let unlike = |statement: Logic, meter: &mut Meter| {
            let shifted = statement.substituted(&shift).compile(Numeration::BINARY, meter)?;
            statement.compile(Numeration::BINARY, meter)?.combine(&shifted, |a, b| a != b, meter)
        };
        let mut changes = vec![unlike(relation.may_lose.clone(), meter)?, unlike(relation.domain.clone(), meter)?];
        for alteration in &relation.moves {
            changes.push(unlike(alteration.joins(), meter)?);
        }
        let example = example.iter().map(|&value| UBig::from(value as u64)).collect_vec();
        for back in 1..=MOST_PERIODS_BACK {
            let reach = period.clone() * back;
            let is_settled = (Logic::at_most(reach.clone() + preperiod, &heap) & relation.domain.clone())
                .compile(Numeration::BINARY, meter)?;
            let mut faults = changes.clone();
            for (dfa, alteration) in self.game.moves.iter().zip(&relation.moves) {
                let is_far = Logic::less(alteration.sum_after(&heap) + &reach, &heap);
                faults.push(dfa.and(&is_far.compile(Numeration::BINARY, meter)?, meter)?);
            }
            let mut failing =
                Logic::FALSE.compile(Numeration::BINARY, meter)?.widened(self.parameters.clone(), meter)?;
            for fault in faults {
                let fault = fault.and(&is_settled, meter)?.project(|track| !self.parameters.contains(&track), meter)?;
                failing = failing.or(&fault, meter)?;
            }
            if !failing.contains(&example, meter)? {
                return Ok(Some((back, failing)));
            }
        }
        Ok(None)
    }
}
