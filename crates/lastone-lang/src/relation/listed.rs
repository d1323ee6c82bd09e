//! An automaton over a relation, as a certificate lists it.

use lastone_base::natural::Natural;
use serde::{Deserialize, Serialize};

use super::{Affine, Logic};

/// The automaton of the losing states. The digit of the first number is the lowest place of a letter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an automaton")]
pub struct ListedAutomaton {
    /// The `a`, `b` and U(1) of the place values U(m+1) = a·U(m) + b·U(m−1).
    pub recurrence: (u32, u32, u32),
    /// Whether numbers start together. The recurrence is then that of a base, which as a digit stands for a blank.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub aligned_left: bool,
    /// The names of the numbers of a state.
    pub reads: Vec<String>,
    /// For each, a bound that play keeps it below.
    pub below: Vec<Option<u32>>,
    pub ranking: Vec<ListedRank>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fold: Option<ListedFold>,
    /// Where the outcomes repeat in several numbers, those after the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_folds: Vec<ListedFold>,
    pub accepting: Vec<u32>,
    /// By state and letter.
    pub transitions: Vec<Vec<u32>>,
}

/// One sum of the order that shows play to end, which may fall as far as `-floor`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rank")]
pub struct ListedRank {
    pub weights: Vec<i64>,
    pub floor: Natural,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<RankCase>,
}

/// The states in which a rank is larger than its sum, by what this `adds`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a case")]
pub struct RankCase {
    pub weights: Vec<i64>,
    pub constant: i64,
    /// Whether the case is that this sum is even. Otherwise it is that the sum is not negative.
    pub parity: bool,
    pub adds: u32,
}

impl RankCase {
    pub fn test(&self) -> Logic {
        let sum = Affine::weighted(&self.weights) + self.constant;
        if self.parity { Logic::multiple(sum, 2.into()) } else { Logic::at_most(0, sum) }
    }
}

impl ListedAutomaton {
    /// The oldest version of the certificate that has its fields.
    pub fn version(&self) -> u64 {
        let has_cases = self.ranking.iter().any(|rank| rank.case.is_some());
        if has_cases || self.aligned_left || !self.more_folds.is_empty() { 3 } else { 2 }
    }
}

/// The outcomes repeat in the number `heap` from `preperiod` on, and the moves from `settled` on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a fold")]
pub struct ListedFold {
    pub heap: u32,
    pub preperiod: Natural,
    pub settled: Natural,
    pub period: Natural,
}
