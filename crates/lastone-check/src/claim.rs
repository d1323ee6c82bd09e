//! What a certificate claims.

use std::fmt;

use lastone_base::error::{Error, ErrorKind};
use lastone_base::natural::{Natural, brief};
use serde::{Deserialize, Serialize};

/// What a [`Claim`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sequence {
    /// The Grundy values of single heaps.
    Grundy,
    /// Whether the first player wins a lone heap.
    Outcome,
}

/// `value(n + period) = value(n) + saltus` for all `n` from `preperiod` on, with the least such numbers.
///
/// With a period of 0 it claims instead that the certificate's automaton gives every value. It displays in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// Which values repeat.
    pub of: Sequence,
    /// The first heap of the pattern.
    pub preperiod: Natural,
    /// The length of the pattern.
    pub period: Natural,
    /// What each period adds to a Grundy value. For outcomes it is 0.
    pub saltus: Natural,
}

impl Claim {
    #[doc(hidden)]
    pub fn new(of: Sequence, preperiod: Natural, period: Natural, saltus: Natural) -> Self {
        Self { of, preperiod, period, saltus }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = if self.of == Sequence::Grundy { "Grundy values" } else { "outcomes" };
        if self.period.0.is_zero() {
            return write!(f, "the automaton gives the {values} of all positions");
        }
        write!(f, "the {values} have period {} and preperiod {}", brief(&self.period.0), brief(&self.preperiod.0))?;
        if self.saltus.0.is_zero() { Ok(()) } else { write!(f, ", with saltus {}", brief(&self.saltus.0)) }
    }
}

pub(crate) fn refuted(cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Certificate, format!("the certificate does not hold: {cause}"))
}
