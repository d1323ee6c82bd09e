//! The proof that play ends: quantities that moves lower, and never raise.

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{Affine, Alteration, Logic, RankCase};

use super::compile::Compile;
use super::dfa::Dfa;
use super::proof::Compiled;

const MOST_SUMS: usize = 256;

/// A sum of the state by its weights, which may be larger in one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rank {
    pub weights: Vec<i64>,
    pub case: Option<RankCase>,
}

/// Each move keeps the first few ranks from rising, and lowers the next from 0 or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct EndingOrder(pub Vec<Rank>);

/// The index of a kind of move for which no reason was found that it cannot come again and again.
pub(super) struct Unranked(pub usize);

impl Rank {
    fn of_sum(weights: Vec<i64>) -> Self {
        Self { weights, case: None }
    }

    /// That its values before and after a move pass the `test`.
    fn compared(&self, alteration: &Alteration, test: fn(&Affine, &Affine) -> Logic) -> Logic {
        let sum = Affine::weighted(&self.weights);
        let after = alteration.sum_after(&sum);
        let Some(case) = &self.case else { return test(&sum, &after) };
        let sides = [(case.test(), i64::from(case.adds)), (!case.test(), 0)];
        let mut ways = Vec::new();
        for ((was, had), (is, has)) in sides.iter().cartesian_product(&sides) {
            let passes = test(&(sum.clone() + *had), &(after.clone() + *has));
            ways.push(was.clone() & alteration.logic_after(is) & passes);
        }
        Logic::any(ways)
    }

    /// What its case adds in the state whose track i holds `number(i)`.
    pub(super) fn added(&self, number: impl Fn(usize) -> i64) -> usize {
        let Some(case) = &self.case else { return 0 };
        let terms = case.weights.iter().enumerate().map(|(track, weight)| weight * number(track));
        let sum = terms.sum::<i64>() + case.constant;
        let holds = if case.parity { sum % 2 == 0 } else { sum >= 0 };
        if holds { case.adds as usize } else { 0 }
    }

    pub(super) fn most_added(&self) -> usize {
        self.case.as_ref().map_or(0, |case| case.adds as usize)
    }
}

fn only(track: usize, weight: i64, count: usize) -> Vec<i64> {
    (0..count).map(|other| if other == track { weight } else { 0 }).collect()
}

impl EndingOrder {
    pub(super) fn of_tracks(count: usize) -> Self {
        Self((0..count).map(|track| Rank::of_sum(only(track, 1, count))).collect())
    }

    /// Whether it orders states by their first number, then by their second, and so on.
    pub(super) fn is_plain(&self) -> bool {
        self.0.first().is_none_or(|rank| *self == Self::of_tracks(rank.weights.len()))
    }
}

impl Compiled<'_> {
    pub(super) fn stays_in_its_domain(&self, meter: &mut Meter) -> Result<bool> {
        Ok(!self.some_move(|alteration| !alteration.logic_after(&self.relation.domain), meter)?)
    }

    /// Proves that play ends.
    pub(super) fn ranking(&self, meter: &mut Meter) -> Result<Result<EndingOrder, Unranked>> {
        let plain = EndingOrder::of_tracks(self.relation.dimensions.len());
        let mut left = self.moves.clone();
        let mut is_plain = true;
        for rank in &plain.0 {
            is_plain = is_plain && self.rank_by(rank, &mut left, meter)?.is_some();
        }
        if is_plain && left.iter().all(Dfa::is_empty) {
            return Ok(Ok(plain));
        }
        let (mut left, mut ranking) = (self.moves.clone(), Vec::new());
        let mut open = self.likely_sums();
        open.extend(self.likely_cases());
        while let Some(first_left) = left.iter().position(|moves| !moves.is_empty()) {
            let mut index = 0;
            loop {
                let Some(rank) = open.get(index) else {
                    return Ok(Err(Unranked(self.first_that_raises(&left, meter)?.unwrap_or(first_left))));
                };
                if self.rank_by(rank, &mut left, meter)? == Some(true) {
                    break ranking.push(open.remove(index));
                }
                index += 1;
            }
        }
        Ok(Ok(EndingOrder(ranking)))
    }

    /// The first kind of move that is `left` and need not lower the total of the numbers.
    fn first_that_raises(&self, left: &[Dfa], meter: &mut Meter) -> Result<Option<usize>> {
        let total: Affine = self.relation.tracks().map(Affine::track).sum();
        for (index, (dfa, alteration)) in left.iter().zip(&self.relation.moves).enumerate() {
            let keeps = Logic::at_most(&total, alteration.sum_after(&total)).compile(self.numeration(), meter)?;
            if dfa.meets(&keeps, meter)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Unless a move that is `left` raises the `rank`, drops those that lower it, and says whether there were any.
    fn rank_by(&self, rank: &Rank, left: &mut [Dfa], meter: &mut Meter) -> Result<Option<bool>> {
        if self.some_of(left, |it| rank.compared(it, |before, after| Logic::less(before, after)), meter)? {
            return Ok(None);
        }
        let mut any_dropped = false;
        for (dfa, alteration) in left.iter_mut().zip(&self.relation.moves).filter(|(dfa, _)| !dfa.is_empty()) {
            let falls =
                rank.compared(alteration, |before, after| Logic::less(after, before) & Logic::at_most(0, before));
            let rest = dfa.without(&falls.compile(self.numeration(), meter)?, meter)?;
            any_dropped |= rest != *dfa;
            *dfa = rest;
        }
        Ok(Some(any_dropped))
    }

    /// The simplest first.
    fn likely_sums(&self) -> Vec<Rank> {
        let count = self.relation.dimensions.len();
        let range = match count {
            ..=2 => -1..=5,
            3 => -1..=3,
            _ => -1..=1,
        };
        let all = (0..count).map(|_| range.clone().rev()).multi_cartesian_product();
        let cost = |weights: &Vec<i64>| weights.iter().map(|&weight| weight.max(-3 * weight)).sum::<i64>();
        let useful = all.filter(|weights| weights.iter().any(|&weight| weight > 0));
        useful.sorted_by_key(cost).take(MOST_SUMS).map(Rank::of_sum).collect()
    }

    /// Whether a number is 0, is odd or is the larger of two; and the total, with a little more for a parity.
    fn likely_cases(&self) -> Vec<Rank> {
        let count = self.relation.dimensions.len();
        let tracks =
            self.relation.tracks_where(|it| !it.is_parameter()).into_iter().map(|it| it as usize).collect_vec();
        let total = (0..count).map(|track| tracks.contains(&track).into()).collect_vec();
        let case = |weights, constant, parity| RankCase { weights, constant, parity, adds: 1 };
        let mut cases = Vec::new();
        for &track in &tracks {
            cases.extend([case(only(track, -1, count), 0, false), case(only(track, 1, count), -1, false)]);
            for &other in tracks.iter().filter(|&&other| other != track) {
                let mut difference = only(track, 1, count);
                difference[other] = -1;
                cases.push(case(difference, -1, false));
            }
        }
        for weights in tracks.iter().map(|&track| only(track, 1, count)).chain([total.clone()]).dedup() {
            cases.extend([case(weights.clone(), 0, true), case(weights, 1, true)]);
        }
        let mut ranks =
            cases.iter().map(|case| Rank { weights: vec![0; count], case: Some(case.clone()) }).collect_vec();
        for (case, adds) in cases.iter().filter(|case| case.parity).cartesian_product([2, 4]) {
            ranks.push(Rank { weights: total.clone(), case: Some(RankCase { adds, ..case.clone() }) });
        }
        ranks
    }
}
