//! Certificates: proofs of a period or an automaton that can be checked without trusting the code that found it.

mod check;
mod format;
mod write;
mod write_automaton;
mod write_quotient;

use std::fmt;
use std::io::Read;

use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::natural::{Natural, brief};
use lastone_lang::ruleset::Convention;
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::quotient::{QuotientStatus, QuotientSummary};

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

/// What a true certificate proves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The game.
    pub rules: Game,
    /// Whether the player who cannot move loses or wins.
    pub convention: Convention,
    /// What holds for every heap.
    pub claim: Claim,
    /// The name of the theorem that carries the claim to every heap.
    pub theorem: String,
    /// The last heap that was checked against the definition. A closed form needs none.
    pub checked_to: Option<Natural>,
    /// The misère quotient that was checked, if the proof is one. It decides any number of heaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotient: Option<QuotientSummary>,
}

/// Checks a certificate that [`Explanation::certificate`](crate::Explanation::certificate) wrote.
///
/// One that does not prove its claim is an [`ErrorKind::Certificate`] error that says where it fails, and one that
/// cannot be read is an [`ErrorKind::File`] error.
///
/// ```
/// use lastone_core::{Budget, ExplainOptions, Game, verify_certificate};
///
/// let budget = Budget::default();
/// let certificate = "kayles".parse::<Game>()?.explain(&ExplainOptions::default(), &budget)?.certificate(&budget)?;
/// assert_eq!(verify_certificate(certificate.as_bytes(), &budget)?.claim.period, 12.into());
/// assert!(verify_certificate(certificate.replace("0.77", "0.76").as_bytes(), &budget).is_err());
/// # Ok::<(), lastone_core::Error>(())
/// ```
pub fn verify_certificate(certificate: impl Read, budget: &Budget) -> Result<Verified> {
    let contents = format::read(certificate, budget)?;
    let (game, claim) = (&contents.game, &contents.claim);
    let checked = match &contents.automaton {
        Some(listed) => check::automaton::check(game, claim, listed, &mut budget.meter()).map(|name| (name, None)),
        None => match game.require_one_line() {
            Ok(game) => check::check(game.rules(), claim, &contents.evidence, budget),
            Err(_) => Err(refuted("its evidence is for one-line rules with no `given`")),
        },
    };
    let (theorem, checked_to) =
        checked.map_err(|error| if error.kind() == ErrorKind::Rules { refuted(error.message()) } else { error })?;
    let count = |count: usize| Natural::from(count as u64);
    let quotient = match &contents.evidence {
        format::Evidence::Quotient(listed) => Some(QuotientSummary {
            status: QuotientStatus::Proved,
            order: count(listed.products.len()),
            losing_order: count(listed.losing.len()),
            period: Some(count(listed.period as usize)),
            preperiod: Some(count(listed.preperiod as usize)),
            checked_to: count(listed.values.len() - 1),
        }),
        _ => None,
    };
    Ok(Verified {
        quotient,
        convention: contents.game.convention(),
        rules: Game(contents.game),
        claim: contents.claim,
        theorem: theorem.to_owned(),
        checked_to,
    })
}

fn refuted(cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Certificate, format!("the certificate does not hold: {cause}"))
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

#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_automata;
#[cfg(test)]
mod tests_of_quotients;
