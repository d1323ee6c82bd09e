//! Guesses a short rule for the winning move from small states, and proves it for all with automata.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_lang::expr::build::{by, plus};
use lastone_lang::expr::{Expr, Op};
use lastone_lang::relation::{AFTER, Affine, FIRST_BOUND, Logic, Relation, Track};

use super::actions::Action;
use super::compile::Compile;
use super::dfa::Dfa;
use super::discover::not_found;
use super::members::Direction;
use super::proof::Compiled;
use crate::formulas::logic::{all_of, one_of};

/// The side of the box of samples, for one number, two and three.
pub(super) const SIDES: [i64; 3] = [160, 20, 8];
/// The largest modulus in the test of a case, likewise.
const MODULI: [i64; 3] = [40, 6, 4];
const MOST_CASES: usize = 4;
/// So many winning moves of each kind are read from a sample, and so many actions are tried for a case.
const MOST_TRIED: usize = 8;
const LARGEST_THRESHOLD: i64 = 4;

/// How to move from any state that is won by a move.
#[derive(Debug)]
pub(super) enum Rule {
    /// Leave the largest losing number below.
    Nearest,
    /// The first action whose test holds, and otherwise the last.
    Cases(Vec<(Expr, Action)>, Action),
}

type Comparison = fn(&i64, &i64) -> bool;

/// A test, and where among the samples it holds.
struct Test {
    expr: Expr,
    holds: Vec<bool>,
}

pub(super) struct RuleFinder<'a> {
    game: Compiled<'a>,
    pub names: Vec<Expr>,
    losing: Dfa,
    /// The states that are won by a move.
    won: Dfa,
    /// For each kind of move, those that lead to a losing state.
    winning: Vec<Dfa>,
    /// Small states that are won by a move.
    samples: Vec<Vec<i64>>,
    /// For each action, the samples in which it wins.
    actions: BTreeMap<Action, Vec<usize>>,
}

impl<'a> RuleFinder<'a> {
    pub(super) fn new(relation: &'a Relation, losing: Dfa, meter: &mut Meter) -> Result<Self> {
        let game = Compiled::new(relation, losing.numeration(), meter)?;
        let won = game.may_lose.without(&losing, meter)?;
        let mut winning = Vec::new();
        for (dfa, alteration) in game.moves.iter().zip(&relation.moves) {
            winning.push(dfa.and(&losing.renamed(|track| alteration.after(track), meter)?, meter)?);
        }
        let names = relation.dimensions.iter().map(|it| it.name.clone()).collect();
        let mut finder = Self { game, names, losing, won, winning, samples: Vec::new(), actions: BTreeMap::new() };
        let side = SIDES[relation.dimensions.len() - 1];
        for state in relation.tracks().map(|_| 0..side).multi_cartesian_product() {
            finder.add_sample(state, meter)?;
        }
        Ok(finder)
    }

    fn add_sample(&mut self, state: Vec<i64>, meter: &mut Meter) -> Result<()> {
        let numbers: Vec<UBig> = state.iter().map(|&number| big(number as u64)).collect();
        if !self.won.contains(&numbers, meter)? {
            return Ok(());
        }
        for (dfa, alteration) in self.winning.iter().zip(&self.game.relation.moves) {
            let order = alteration.changed.iter().map(|track| Direction::Falling(AFTER + track)).collect_vec();
            for changed in dfa.members(&numbers, &order, MOST_TRIED, meter)? {
                let mut after = state.clone();
                for (&track, number) in alteration.changed.iter().zip(&changed) {
                    after[track as usize] = clamped(number).min(u32::MAX.into()) as i64;
                }
                for action in Action::all(&state, &after, &alteration.changed) {
                    meter.spend(32)?;
                    let wins = self.actions.entry(action).or_default();
                    if wins.last() != Some(&self.samples.len()) {
                        wins.push(self.samples.len());
                    }
                }
            }
        }
        self.samples.push(state);
        Ok(())
    }

    /// The plainest rule that is proved: one action, the nearest loser, or cases.
    pub(super) fn rule(&self, meter: &mut Meter) -> Result<Option<Rule>> {
        if self.samples.is_empty() {
            return Ok(None);
        }
        for (most_cases, may_round) in [(1, true), (MOST_CASES, false), (MOST_CASES, true)] {
            let nearest = (most_cases == 1 && self.names.len() == 1).then_some(Rule::Nearest);
            for rule in self.guess(most_cases, may_round, meter)?.into_iter().chain(nearest) {
                if self.proves(&rule, meter)? {
                    return Ok(Some(rule));
                }
            }
        }
        Ok(None)
    }

    /// Splits off the case that settles the most samples, until one action wins in all the rest.
    fn guess(&self, most_cases: usize, may_round: bool, meter: &mut Meter) -> Result<Option<Rule>> {
        let (mut open, mut cases) = (vec![true; self.samples.len()], Vec::new());
        let comparisons = self.comparisons();
        loop {
            meter.spend(self.actions.values().map(Vec::len).sum::<usize>() as u64)?;
            let actions = self.actions.iter().filter(|(action, _)| may_round || !action.rounds());
            let counted = actions.map(|(action, wins)| (wins.iter().filter(|&&sample| open[sample]).count(), action));
            let best = counted.sorted_by_key(|(count, _)| Reverse(*count)).take(MOST_TRIED).collect_vec();
            match best.first() {
                Some(&(count, action)) if count == open.iter().filter(|&&is_open| is_open).count() => {
                    return Ok(Some(Rule::Cases(cases, action.clone())));
                }
                _ if cases.len() + 1 == most_cases => return Ok(None),
                _ => {}
            }
            let mut chosen: Option<(usize, Expr, Vec<bool>, &Action)> = None;
            for (_, action) in best {
                meter.spend(256 * open.len() as u64)?;
                let mut fails = open.clone();
                self.actions[action].iter().for_each(|&sample| fails[sample] = false);
                let mut remainders = self.remainders(&open, &fails);
                for track in 0..self.names.len() {
                    remainders.extend(self.remainders_above_0(track, &open, &fails));
                }
                for Test { expr, holds } in comparisons.iter().chain(&remainders) {
                    let count = |among: &[bool]| among.iter().zip(holds).filter(|(is, holds)| **is && **holds).count();
                    let settled = count(&open);
                    // A longer test must settle clearly more.
                    if count(&fails) == 0 && settled > chosen.as_ref().map_or(0, |(most, ..)| most + most / 8) {
                        chosen = Some((settled, expr.clone(), holds.clone(), action));
                    }
                }
            }
            let Some((_, test, holds, action)) = chosen else { return Ok(None) };
            open.iter_mut().zip(holds).for_each(|(is_open, holds)| *is_open &= !holds);
            cases.push((test, action.clone()));
        }
    }

    fn test(&self, expr: Expr, holds: &dyn Fn(&[i64]) -> bool) -> Test {
        Test { expr, holds: self.samples.iter().map(|state| holds(state)).collect() }
    }

    /// Of each number with another, and with small constants.
    fn comparisons(&self) -> Vec<Test> {
        let mut tests = Vec::new();
        let ways: [(Op, Comparison); 3] = [(Op::Greater, i64::gt), (Op::Equal, i64::eq), (Op::AtMost, i64::le)];
        for ((op, holds), (track, name)) in ways.into_iter().cartesian_product(self.names.iter().enumerate()) {
            for (other, other_name) in self.names.iter().enumerate().filter(|(other, _)| *other != track) {
                let expr = Expr::binary(op, name.clone(), other_name.clone());
                tests.push(self.test(expr, &|state| holds(&state[track], &state[other])));
            }
            for constant in 0..=LARGEST_THRESHOLD {
                tests.push(self.test(by(op, name, constant as u64), &|state| holds(&state[track], &constant)));
            }
        }
        tests
    }

    /// For each number or sum of two, and each modulus: the remainders of `open` samples that none which `fails` has.
    fn remainders(&self, open: &[bool], fails: &[bool]) -> Vec<Test> {
        let sums = (1..=2).flat_map(|count| (0..self.names.len()).combinations(count)).collect_vec();
        let mut tests = Vec::new();
        for (modulus, tracks) in (2..=MODULI[self.names.len() - 1]).cartesian_product(&sums) {
            let rest_of = |state: &[i64]| tracks.iter().map(|&track| state[track]).sum::<i64>() % modulus;
            let rests_among = |among: &[bool]| {
                let states = self.samples.iter().zip(among).filter(|(_, is_among)| **is_among);
                states.fold(0u64, |rests, (state, _)| rests | 1 << rest_of(state))
            };
            let rests = rests_among(open) & !rests_among(fails);
            let listed = (0..modulus as u64).filter(|rest| rests >> rest & 1 == 1).map(Expr::number).collect_vec();
            let sum = tracks.iter().map(|&track| self.names[track].clone()).reduce(|sum, name| plus(&sum, &name));
            if let Some(sum) = sum.filter(|_| !listed.is_empty()) {
                let expr = one_of(by(Op::Rem, &sum, modulus as u64), listed);
                tests.push(self.test(expr, &|state| rests >> rest_of(state) & 1 == 1));
            }
        }
        tests
    }

    /// The same among the samples whose number on `track` is not 0.
    fn remainders_above_0(&self, track: usize, open: &[bool], fails: &[bool]) -> Vec<Test> {
        let above = self.test(by(Op::Greater, &self.names[track], 0), &|state| state[track] > 0);
        let and_above = |among: &[bool]| among.iter().zip(&above.holds).map(|(is, above)| *is && *above).collect_vec();
        let guarded =
            |test: Test| Test { expr: all_of([above.expr.clone(), test.expr]), holds: and_above(&test.holds) };
        self.remainders(&and_above(open), &and_above(fails)).into_iter().map(guarded).collect()
    }

    /// Whether in every state that is won by a move, the move of `rule` is legal and leads to a losing state.
    pub(super) fn proves(&self, rule: &Rule, meter: &mut Meter) -> Result<bool> {
        let Rule::Cases(cases, last) = rule else {
            return Ok(self.won.without(&self.nearest_wins(meter)?, meter)?.is_empty());
        };
        let mut left = self.won.clone();
        for (test, action) in cases {
            let holds = self.game.relation.translator().truth(test).ok_or_else(not_found)?;
            let holds = holds.compile(self.game.numeration(), meter)?;
            if !left.and(&holds, meter)?.without(&self.wins(action, meter)?, meter)?.is_empty() {
                return Ok(false);
            }
            left = left.without(&holds, meter)?;
        }
        Ok(left.without(&self.wins(last, meter)?, meter)?.is_empty())
    }

    /// The states in which `action` is a winning move.
    fn wins(&self, action: &Action, meter: &mut Meter) -> Result<Dfa> {
        let (relation, numeration) = (self.game.relation, self.game.numeration());
        let mut states = Logic::FALSE.compile(numeration, meter)?;
        for (dfa, alteration) in self.winning.iter().zip(&relation.moves) {
            let (mut translator, mut is_action) = (relation.translator(), Logic::TRUE);
            for (track, target) in action.0.iter().enumerate() {
                let after = Affine::track(alteration.after(track as Track));
                is_action =
                    is_action & translator.equals(&target.expr(track, &self.names), &after).ok_or_else(not_found)?;
            }
            let moves = dfa.and(&is_action.compile(numeration, meter)?, meter)?;
            states = states.or(&moves.project(|track| track >= AFTER, meter)?, meter)?;
        }
        Ok(states)
    }

    /// The numbers from which a move leads to the largest losing one below.
    fn nearest_wins(&self, meter: &mut Meter) -> Result<Dfa> {
        let (numeration, [before, after, other]) = (self.game.numeration(), [0, AFTER, FIRST_BOUND].map(Affine::track));
        let is_between = (Logic::less(&after, &other) & Logic::less(&other, &before)).compile(numeration, meter)?;
        let passes_one = is_between.and(&self.losing.renamed(|_| FIRST_BOUND, meter)?, meter)?;
        let passes_one = passes_one.project(|track| track == FIRST_BOUND, meter)?;
        let is_nearest = Logic::less(after, before).compile(numeration, meter)?.without(&passes_one, meter)?;
        let mut states = Logic::FALSE.compile(numeration, meter)?;
        for dfa in self.winning.iter().filter(|dfa| dfa.tracks().contains(&AFTER)) {
            states = states.or(&dfa.and(&is_nearest, meter)?.project(|track| track == AFTER, meter)?, meter)?;
        }
        Ok(states)
    }
}
