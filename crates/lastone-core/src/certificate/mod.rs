//! Certificates: proofs of a period or an automaton that can be checked without trusting the code that found it.

mod write;
mod write_automaton;
mod write_quotient;

use std::io::Read;

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::Natural;
use lastone_check::claim::Claim;
use lastone_check::{check, format};
use lastone_lang::ruleset::Convention;
use lastone_prove::quotient::{QuotientSummary, ValuePeriod};
use serde::Serialize;

use crate::game::Game;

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
/// One that does not prove its claim is an [`ErrorKind::Certificate`](crate::ErrorKind::Certificate) error that says where it fails, and one that
/// cannot be read is an [`ErrorKind::File`](crate::ErrorKind::File) error.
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
    let (theorem, checked_to) = check::verify(&contents, budget)?;
    let quotient = match &contents.evidence {
        format::Evidence::Quotient(listed) => {
            let cycle = ValuePeriod { preperiod: listed.preperiod as usize, period: listed.period as usize };
            Some(QuotientSummary::proved(listed.products.len(), listed.losing.len(), cycle, listed.values.len() - 1))
        }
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

#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_automata;
#[cfg(test)]
mod tests_of_quotients;
