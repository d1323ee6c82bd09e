//! An automaton over a relation, as a certificate lists it.

use lastone_base::natural::Natural;
use serde::{Deserialize, Serialize};

/// The automaton of the losing states. The digit of the first number is the lowest place of a letter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an automaton")]
pub struct ListedAutomaton {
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

/// One sum of the order that shows play to end, which may fall as far as `-floor`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rank")]
pub struct ListedRank {
    pub weights: Vec<i64>,
    pub floor: Natural,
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
