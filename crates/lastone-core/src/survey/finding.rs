//! What a survey keeps of each game.

use lastone_base::error::Error;
use lastone_base::natural::Natural;
use lastone_prove::fact::Status;
use lastone_prove::quotient::QuotientSummary;
use serde::{Deserialize, Serialize};

use super::history::{Cycles, Repeat};
use crate::explain::{Explanation, Pattern};

/// The patterns of one game of a survey, as in its [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The game's place in the whole family, from 0.
    #[serde(with = "decimal")]
    pub index: u64,
    /// The game, as text that parses to it.
    pub rules: String,
    /// That of the Grundy values, or of the outcomes where the game has no Grundy values.
    pub status: Status,
    /// The pattern of the Grundy values.
    pub grundy: Option<Pattern>,
    /// The pattern of winning and losing.
    pub outcome: Option<Pattern>,
    /// In misère play, the figures of the quotient. A family of subtraction sets needs none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quotient: Option<QuotientSummary>,
    /// Why the work ended early, if the game's budget ran out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    /// Why the game cannot be explained, if its rules are at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Finding {
    pub(super) fn of_cycles(index: u64, rules: String, cycles: Cycles) -> Self {
        let pattern = |repeat: Repeat| Pattern {
            status: Status::Proved,
            preperiod: u64::from(repeat.preperiod).into(),
            period: u64::from(repeat.period).into(),
            saltus: Natural::default(),
        };
        let (grundy, outcome) = (cycles.grundy.map(pattern), Some(pattern(cycles.outcome)));
        Self { index, rules, status: Status::Proved, grundy, outcome, quotient: None, stopped: None, error: None }
    }

    pub(super) fn of_report(index: u64, rules: String, report: Explanation) -> Self {
        let Explanation { status, grundy, outcome, quotient, stopped, .. } = report;
        let quotient = quotient.map(|quotient| quotient.summary);
        Self { index, rules, status, grundy, outcome, quotient, stopped, error: None }
    }

    pub(super) fn of_error(index: u64, rules: String, error: &Error) -> Self {
        let cause = Some(error.to_string());
        let (stopped, error) = if error.is_undecided() { (cause, None) } else { (None, cause) };
        Self { index, rules, status: Status::Open, grundy: None, outcome: None, quotient: None, stopped, error }
    }
}

/// A count as a decimal string, like every game quantity.
pub(super) mod decimal {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(count: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(count)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
