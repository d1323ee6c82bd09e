//! A solution as a certificate lists it, with its large constants in place.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::Natural;
use lastone_lang::relation::{Affine, Dimension, ListedAutomaton, ListedFold, ListedRank, Provenance, Track};

use super::proof::EndingOrder;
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
        let (ranking, fold) = match &self.argument {
            Argument::Kernel(ranking) => (ranking.clone(), None),
            Argument::Family { fold, .. } => (EndingOrder::of_tracks(arguments.len()), fold.as_ref()),
        };
        let rank = |weights: &Vec<i64>| {
            let sum = Affine::weighted(weights).substituted(&|track| Some(arguments[track as usize].clone()));
            let weight = |track| sum.factors.get(&track).and_then(|it| it.try_into().ok()).unwrap_or(0);
            let floor = Natural(sum.constant.clone().max(IBig::ZERO).into_parts().1);
            ListedRank { weights: (0..kept.len() as Track).map(weight).collect(), floor }
        };
        let below = |it: &&Dimension| it.below.filter(|_| it.origin != Provenance::Value).map(|bound| bound as u32);
        let states = 0..dfa.states() as u32;
        Ok(ListedAutomaton {
            recurrence: dfa.numeration().recurrence(),
            reads: kept.iter().map(|it| it.name.to_string()).collect(),
            below: kept.iter().map(below).collect(),
            ranking: ranking.0.iter().map(rank).filter(|rank| rank.weights.iter().any(|&it| it != 0)).collect(),
            fold: fold.map(|fold| ListedFold {
                heap: fold.heap as u32,
                preperiod: Natural(fold.preperiod.clone()),
                settled: Natural(fold.settled.clone()),
                period: Natural(fold.period.clone()),
            }),
            accepting: states.clone().filter(|&state| dfa.accepts(state)).collect(),
            transitions: states.map(|state| dfa.row(state).to_vec()).collect(),
        })
    }
}
