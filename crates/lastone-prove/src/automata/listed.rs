//! A solution as a certificate lists it, with its large constants in place.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::Natural;
use lastone_lang::relation::{Affine, Dimension, ListedAutomaton, ListedFold, ListedRank, Provenance, RankCase, Track};

use super::ending::{EndingOrder, Rank};
use super::solution::{Argument, Solution};

impl Solution {
    pub fn listed(&self, meter: &mut Meter) -> Result<ListedAutomaton> {
        let (mut kept, mut arguments): (Vec<&Dimension>, _) = (Vec::new(), Vec::new());
        for dimension in &self.relation.dimensions {
            if let Provenance::Constant(value) = &dimension.origin {
                arguments.push(Affine::number(value.clone()));
            } else {
                arguments.push(Affine::track(kept.len() as Track));
                kept.push(dimension);
            }
        }
        let dfa = self.losing.applied(&arguments, meter)?;
        let ranking = match &self.argument {
            Argument::Kernel(ranking) | Argument::Folded(ranking, _) => ranking.clone(),
            Argument::Family { .. } => EndingOrder::of_tracks(arguments.len()),
        };
        // A case gives no weight to a parameter.
        let of_kept = |case: &RankCase| {
            let weights = case.weights.iter().zip(&arguments).filter(|(_, argument)| argument.as_track().is_some());
            RankCase { weights: weights.map(|(&weight, _)| weight).collect(), ..case.clone() }
        };
        let rank = |Rank { weights, case }: &Rank| {
            let sum = Affine::weighted(weights).substituted(&|track| Some(arguments[track as usize].clone()));
            let weight = |track| sum.factors.get(&track).and_then(|it| it.try_into().ok()).unwrap_or(0);
            let floor = Natural(sum.constant.clone().max(IBig::ZERO).into_parts().1);
            ListedRank {
                weights: (0..kept.len() as Track).map(weight).collect(),
                floor,
                case: case.as_ref().map(of_kept),
            }
        };
        let below = |it: &&Dimension| it.below.filter(|_| it.origin != Provenance::Value).map(|bound| bound as u32);
        let states = 0..dfa.states() as u32;
        let mut folds = self.folds().iter().map(|fold| ListedFold {
            heap: fold.heap as u32,
            preperiod: Natural(fold.preperiod.clone()),
            settled: Natural(fold.settled.clone()),
            period: Natural(fold.period.clone()),
        });
        let can_fall = |rank: &ListedRank| rank.case.is_some() || rank.weights.iter().any(|&it| it != 0);
        Ok(ListedAutomaton {
            recurrence: dfa.numeration().recurrence(),
            aligned_left: dfa.numeration().is_aligned_left(),
            reads: kept.iter().map(|it| it.name.to_string()).collect(),
            below: kept.iter().map(below).collect(),
            ranking: ranking.0.iter().map(rank).filter(can_fall).collect(),
            fold: folds.next(),
            more_folds: folds.collect(),
            accepting: states.clone().filter(|&state| dfa.accepts(state)).collect(),
            transitions: states.map(|state| dfa.row(state).to_vec()).collect(),
        })
    }
}
