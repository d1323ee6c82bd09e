//! A solution as a certificate lists it, with its large constants in place.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::Natural;
use serde::{Deserialize, Serialize};

use super::dfa::Track;
use super::linear::Affine;
use super::proof::EndingOrder;
use super::relation::{Dimension, Provenance};
use super::solution::{ProvedBy, Solution};

/// The automaton of the losing states. The digit of the first number is the lowest place of a letter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an automaton")]
pub(crate) struct ListedAutomaton {
    /// The `a`, `b` and U(1) of the place values U(m+1) = a·U(m) + b·U(m−1).
    pub recurrence: (u32, u32, u32),
    /// The names of the numbers of a state.
    pub reads: Vec<String>,
    /// For each, a bound that play keeps it below.
    pub below: Vec<Option<u32>>,
    pub ranking: Vec<ListedRank>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fold: Option<ListedFold>,
    pub accepting: Vec<u32>,
    /// By state and letter.
    pub transitions: Vec<Vec<u32>>,
}

/// One sum of an [`EndingOrder`], which may fall as far as `-floor`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rank")]
pub(crate) struct ListedRank {
    pub weights: Vec<i64>,
    pub floor: Natural,
}

/// The outcomes repeat in the number `heap` from `preperiod` on, and the moves from `settled` on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a fold")]
pub(crate) struct ListedFold {
    pub heap: u32,
    pub preperiod: Natural,
    pub settled: Natural,
    pub period: Natural,
}

impl Solution {
    pub(crate) fn listed(&self, meter: &mut Meter) -> Result<ListedAutomaton> {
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
        let (ranking, fold) = match &self.basis {
            ProvedBy::Kernel(ranking) => (ranking.clone(), None),
            ProvedBy::Family { fold, .. } => (EndingOrder::of_tracks(arguments.len()), fold.as_ref()),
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
