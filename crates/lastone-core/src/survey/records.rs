//! The records of a survey, which merge in any order to the same result.

use std::cmp::Ordering;

use lastone_base::limits::SURVEY_LISTED;
use lastone_base::natural::Natural;
use lastone_prove::fact::Status;
use lastone_prove::quotient::QuotientSummary;
use serde::{Deserialize, Serialize};

use super::finding::{Finding, decimal};

/// The longest proved periods and preperiods among some games. The default covers no game.
///
/// Each list is sorted by length and then as text, and keeps its first [`SURVEY_LISTED`] entries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SurveyRecords {
    /// How many games are covered.
    #[serde(with = "decimal")]
    pub games: u64,
    /// How many of them have a [`status`](Finding::status) other than proved. Any of those might beat a record.
    #[serde(with = "decimal")]
    pub unproved: u64,
    /// The longest period of outcomes.
    pub outcome_period: Option<Longest>,
    /// The longest preperiod of outcomes.
    pub outcome_preperiod: Option<Longest>,
    /// The longest period of Grundy values.
    pub grundy_period: Option<Longest>,
    /// The longest preperiod of Grundy values.
    pub grundy_preperiod: Option<Longest>,
    /// How many games have a misère quotient that is proved for all heaps.
    #[serde(with = "decimal", default)]
    pub quotients: u64,
    /// The largest order among those.
    #[serde(default)]
    pub quotient_order: Option<Longest>,
    /// The longest period among those.
    #[serde(default)]
    pub quotient_period: Option<Longest>,
    /// The games that are not proved.
    pub unproved_rules: Vec<String>,
    /// The rules and the [`error`](Finding::error) of those among them that have one.
    pub errors: Vec<String>,
}

/// A record, and the games that hold it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Longest {
    /// The length.
    pub value: Natural,
    /// How many games reach it, listed or not.
    #[serde(with = "decimal")]
    pub count: u64,
    /// The games that reach it.
    pub rules: Vec<String>,
}

impl SurveyRecords {
    /// Covers one more game. A pattern that is not proved sets no record.
    pub fn add(&mut self, finding: &Finding) {
        self.games = self.games.saturating_add(1);
        if finding.status != Status::Proved {
            self.unproved = self.unproved.saturating_add(1);
            list(&mut self.unproved_rules, &finding.rules);
        }
        if let Some(error) = &finding.error {
            list(&mut self.errors, &format!("{}: {error}", finding.rules));
        }
        let holder = std::slice::from_ref(&finding.rules);
        if let Some(QuotientSummary { order, period: Some(period), .. }) = &finding.quotient {
            self.quotients = self.quotients.saturating_add(1);
            challenge(&mut self.quotient_order, order, 1, holder);
            challenge(&mut self.quotient_period, period, 1, holder);
        }
        for (pattern, period, preperiod) in [
            (&finding.outcome, &mut self.outcome_period, &mut self.outcome_preperiod),
            (&finding.grundy, &mut self.grundy_period, &mut self.grundy_preperiod),
        ] {
            if let Some(pattern) = pattern.as_ref().filter(|pattern| pattern.status == Status::Proved) {
                challenge(period, &pattern.period, 1, holder);
                challenge(preperiod, &pattern.preperiod, 1, holder);
            }
        }
    }

    /// Covers the games of `other` too, such as those of another shard.
    pub fn merge(&mut self, other: Self) {
        self.games = self.games.saturating_add(other.games);
        self.unproved = self.unproved.saturating_add(other.unproved);
        self.quotients = self.quotients.saturating_add(other.quotients);
        other.unproved_rules.iter().for_each(|rules| list(&mut self.unproved_rules, rules));
        other.errors.iter().for_each(|error| list(&mut self.errors, error));
        for (record, rival) in [
            (&mut self.outcome_period, other.outcome_period),
            (&mut self.outcome_preperiod, other.outcome_preperiod),
            (&mut self.grundy_period, other.grundy_period),
            (&mut self.grundy_preperiod, other.grundy_preperiod),
            (&mut self.quotient_order, other.quotient_order),
            (&mut self.quotient_period, other.quotient_period),
        ] {
            if let Some(Longest { value, count, rules }) = rival {
                challenge(record, &value, count, &rules);
            }
        }
    }
}

fn challenge(record: &mut Option<Longest>, value: &Natural, count: u64, holders: &[String]) {
    match record.as_ref().map(|record| value.cmp(&record.value)) {
        Some(Ordering::Less) => return,
        Some(Ordering::Greater) => *record = None,
        Some(Ordering::Equal) | None => {}
    }
    let record = record.get_or_insert_with(|| Longest { value: value.clone(), count: 0, rules: Vec::new() });
    record.count = record.count.saturating_add(count);
    holders.iter().for_each(|rules| list(&mut record.rules, rules));
}

fn list(entries: &mut Vec<String>, entry: &str) {
    let place = entries.partition_point(|other| (other.len(), other.as_str()) <= (entry.len(), entry));
    if place < SURVEY_LISTED {
        entries.truncate(SURVEY_LISTED - 1);
        entries.insert(place, entry.to_owned());
    }
}
