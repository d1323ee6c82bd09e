//! The proof that an automaton accepts exactly the losing states. Nothing else in this folder is trusted.
//!
//! If all play ends, one set alone has no move inside it and a move into it from everywhere else.

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{AFTER, Affine, Alteration, Logic, Numeration, Relation, Track};

use super::compile::Compile;
use super::dfa::Dfa;

/// A relation within its domain, in one numeration.
pub(super) struct Compiled<'a> {
    pub relation: &'a Relation,
    /// Each reads the whole state, and the changed numbers after it.
    pub moves: Vec<Dfa>,
    pub may_lose: Dfa,
}

/// Sums of the state, by their weights. Each move keeps the first few from rising, and lowers the next from 0 or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndingOrder(pub Vec<Vec<i64>>);

impl EndingOrder {
    pub(super) fn of_tracks(count: usize) -> Self {
        Self((0..count).map(|track| (0..count).map(|other| (other == track).into()).collect()).collect())
    }

    /// Whether it orders states by their first number, then by their second, and so on.
    pub(super) fn is_plain(&self) -> bool {
        self.0.first().is_none_or(|weights| *self == Self::of_tracks(weights.len()))
    }
}

impl<'a> Compiled<'a> {
    pub(super) fn new(relation: &'a Relation, numeration: Numeration, meter: &mut Meter) -> Result<Self> {
        let domain = relation.domain.compile(numeration, meter)?.widened(relation.tracks(), meter)?;
        let may_lose = relation.may_lose.compile(numeration, meter)?.and(&domain, meter)?;
        let compile = |alteration: &Alteration| {
            let after = alteration.changed.iter().map(|track| AFTER + track);
            alteration.joins().compile(numeration, meter)?.and(&domain, meter)?.widened(after, meter)
        };
        Ok(Self { relation, moves: relation.moves.iter().map(compile).collect::<Result<_>>()?, may_lose })
    }

    pub(super) fn numeration(&self) -> Numeration {
        self.may_lose.numeration()
    }

    /// Whether some move makes its `statement` true.
    pub(super) fn some_move(&self, statement: impl Fn(&Alteration) -> Logic, meter: &mut Meter) -> Result<bool> {
        self.some_of(&self.moves, statement, meter)
    }

    fn some_of(&self, moves: &[Dfa], statement: impl Fn(&Alteration) -> Logic, meter: &mut Meter) -> Result<bool> {
        for (dfa, alteration) in moves.iter().zip(&self.relation.moves).filter(|(dfa, _)| !dfa.is_empty()) {
            if dfa.meets(&statement(alteration).compile(self.numeration(), meter)?, meter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Proves that play stays in the domain and ends.
    pub(super) fn ranking(&self, meter: &mut Meter) -> Result<Option<EndingOrder>> {
        if self.some_move(|alteration| !alteration.logic_after(&self.relation.domain), meter)? {
            return Ok(None);
        }
        let plain = EndingOrder::of_tracks(self.relation.dimensions.len());
        let mut left = self.moves.clone();
        let mut is_plain = true;
        for weights in &plain.0 {
            is_plain = is_plain && self.rank_by(weights, &mut left, meter)?.is_some();
        }
        if is_plain && left.iter().all(Dfa::is_empty) {
            return Ok(Some(plain));
        }
        let (mut left, mut ranking, mut open) = (self.moves.clone(), Vec::new(), self.likely_weights());
        while !left.iter().all(Dfa::is_empty) {
            let mut index = 0;
            loop {
                let Some(weights) = open.get(index) else { return Ok(None) };
                if self.rank_by(weights, &mut left, meter)? == Some(true) {
                    break ranking.push(open.remove(index));
                }
                index += 1;
            }
        }
        Ok(Some(EndingOrder(ranking)))
    }

    /// Unless a move that is `left` raises this sum, drops those that lower it, and says whether there were any.
    fn rank_by(&self, weights: &[i64], left: &mut [Dfa], meter: &mut Meter) -> Result<Option<bool>> {
        let sum = Affine::weighted(weights);
        if self.some_of(left, |alteration| Logic::less(&sum, alteration.sum_after(&sum)), meter)? {
            return Ok(None);
        }
        let mut any_dropped = false;
        for (dfa, alteration) in left.iter_mut().zip(&self.relation.moves).filter(|(dfa, _)| !dfa.is_empty()) {
            let falls = Logic::less(alteration.sum_after(&sum), &sum) & Logic::at_most(0, &sum);
            let rest = dfa.without(&falls.compile(self.numeration(), meter)?, meter)?;
            any_dropped |= rest != *dfa;
            *dfa = rest;
        }
        Ok(Some(any_dropped))
    }

    /// The simplest first.
    fn likely_weights(&self) -> Vec<Vec<i64>> {
        let count = self.relation.dimensions.len();
        let range = match count {
            ..=2 => -1..=5,
            3 => -1..=3,
            _ => -1..=1,
        };
        let all = (0..count).map(|_| range.clone().rev()).multi_cartesian_product();
        let cost = |weights: &Vec<i64>| weights.iter().map(|&weight| weight.max(-3 * weight)).sum::<i64>();
        all.filter(|weights| weights.iter().any(|&weight| weight > 0)).sorted_by_key(cost).take(256).collect()
    }

    /// Whether `losing`, which reads the whole state, ignores leading zeros and has the two properties.
    pub(super) fn proves(&self, losing: &Dfa, meter: &mut Meter) -> Result<bool> {
        if losing.next(0, 0) != 0 || !losing.without(&self.may_lose, meter)?.is_empty() {
            return Ok(false);
        }
        // Most wrong guesses fail this half, which needs no subsets.
        let mut winning_moves = Vec::new();
        for (dfa, alteration) in self.moves.iter().zip(&self.relation.moves) {
            let winning = dfa.and(&losing.renamed(|track| alteration.after(track), meter)?, meter)?;
            if winning.meets(losing, meter)? {
                return Ok(false);
            }
            winning_moves.push(winning);
        }
        let mut unexplained = self.may_lose.without(losing, meter)?;
        for winning in winning_moves {
            unexplained = unexplained.without(&winning.project(|track: Track| track >= AFTER, meter)?, meter)?;
        }
        Ok(unexplained.is_empty())
    }
}
