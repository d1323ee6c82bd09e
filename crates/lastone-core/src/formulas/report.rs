//! What an answer says about a formula.

use std::fmt;

use itertools::Itertools;
use lastone_lang::expr::{Expr, Op};
use serde::Serialize;

use super::conjecture::Conjecture;
use super::logic::Labels;
use super::proved::ProvedFormula;
use super::words::{value_words, words};
use crate::explain::{Extent, Status};
use crate::fact::Theorem;

/// A pattern that fits every position that was computed, and has no proof.
///
/// It displays as the warning that an answer from it starts with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Observation {
    /// True where the player to move loses, or the Grundy value of one heap. A long period has none.
    pub formula: Option<String>,
    /// The positions that it speaks of, unless it speaks of all.
    pub holds_for: Option<String>,
    /// The pattern in words.
    pub sentence: String,
    /// The cases that it was checked on.
    pub checked: Checked,
}

/// The positions on which an observed pattern was right.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// How many it was found from.
    pub fitted: u64,
    /// How many larger ones it was then tested on.
    pub tested: u64,
    /// How far they reach, in words.
    pub cases: String,
}

impl Checked {
    pub(super) fn new(fitted: usize, tested: usize, cases: String) -> Self {
        Self { fitted: fitted as u64, tested: tested as u64, cases }
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fitted, tested, cases } = self;
        write!(f, "It fits {fitted} small positions, and was then right on {tested} larger ones ({cases}).")
    }
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Observed, not proved: {}", self.sentence)?;
        self.formula.iter().try_for_each(|formula| writeln!(f, "Formula: {formula}"))?;
        self.checked.fmt(f)
    }
}

/// Who loses, as [`explain`](crate::Game::explain) reports it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LosingPositions {
    /// Proved or observed.
    pub status: Status,
    /// An expression that is true exactly where the player to move loses, if there is a short one.
    pub formula: Option<String>,
    /// The positions and values of `given`s that it speaks of, unless it speaks of all. A `given` is 1 or more.
    pub holds_for: Option<String>,
    /// The positions that it speaks of, in words: `a single heap`, `the start of the game`, `every position where a<=b`.
    pub scope: String,
    /// Who loses, in words.
    pub sentence: String,
    /// The cases that an observed formula was checked on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<Checked>,
}

impl LosingPositions {
    /// What a theorem or an automaton proves, where no short formula says it.
    pub(crate) fn proved(sentence: &str, extent: Extent) -> Self {
        Self {
            status: Status::Proved,
            formula: None,
            holds_for: None,
            scope: extent.in_words(None),
            sentence: extent.qualify(sentence),
            checked: None,
        }
    }

    /// The statement of a theorem says itself at which turns it holds.
    pub(crate) fn of_theorem(theorem: &Theorem, extent: Extent) -> Self {
        Self { scope: extent.in_words(None), ..Self::proved(&theorem.statement, extent.at_any_turn()) }
    }

    pub(crate) fn of_formula(proved: &ProvedFormula, extent: Extent) -> Self {
        let holds_for = proved.holds_for.as_ref().map(Expr::to_string);
        Self {
            formula: Some(proved.losing.to_string()),
            scope: extent.in_words(holds_for.as_deref()),
            holds_for,
            ..Self::proved(&proved.sentence(), extent)
        }
    }

    pub(crate) fn observed(conjecture: &Conjecture, extent: Extent) -> Self {
        let Observation { mut formula, holds_for, sentence, checked } = conjecture.observation().clone();
        let mut of_sentence = extent;
        if conjecture.labels() == Labels::Grundy {
            formula =
                formula.map(|_| Expr::binary(Op::Equal, conjecture.formula().clone(), Expr::number(0)).to_string());
            // A heap has its Grundy value beside others too.
            of_sentence.is_one_heap = false;
        }
        Self {
            status: Status::Observed,
            formula,
            scope: extent.in_words(holds_for.as_deref()),
            holds_for,
            sentence: of_sentence.qualify(&sentence),
            checked: Some(checked),
        }
    }

    /// What is said of one-line rules, for a program that is those rules and calls its heaps `names`.
    pub(crate) fn renamed(self, names: &[String], extent: Extent) -> Option<Self> {
        // In a sentence the heap `a` cannot be told from the article, so only a lone heap is renamed.
        let [name] = names else {
            let sentence = "The losing positions are those of the one-line rules that the program is.";
            return (self.status == Status::Proved).then(|| Self::proved(sentence, extent));
        };
        let rename = |text: String| -> String {
            let pieces = text.chars().chunk_by(|letter| letter.is_alphanumeric());
            let words = pieces.into_iter().map(|(_, letters)| letters.collect::<String>());
            words.map(|word| if word == "n" { name.clone() } else { word }).collect()
        };
        let (formula, holds_for) = (self.formula.map(rename), self.holds_for.map(rename));
        Some(Self { formula, holds_for, scope: rename(self.scope), sentence: rename(self.sentence), ..self })
    }
}

impl ProvedFormula {
    /// `The player to move loses when n + 2 is a power of 2, and only then.`
    pub(crate) fn sentence(&self) -> String {
        sentence(&claim(Labels::Losing, &self.losing), self.holds_for.as_ref())
    }
}

impl Status {
    /// That of an answer which rests on `observation`, if on any.
    pub(crate) fn of(observation: Option<&Observation>) -> Self {
        if observation.is_some() { Self::Observed } else { Self::Proved }
    }
}

/// What `formula` says, as a clause that starts with `the`.
pub(super) fn claim(labels: Labels, formula: &Expr) -> String {
    match (labels, formula.constant()) {
        (Labels::Grundy, _) => format!("the Grundy value of a heap is {}", value_words(formula)),
        (Labels::Losing, Some(_)) => format!("the player to move {} loses", words(formula)),
        (Labels::Losing, None) => format!("the player to move loses when {}, and only then", words(formula)),
    }
}

pub(super) fn sentence(claim: &str, holds_for: Option<&Expr>) -> String {
    match holds_for {
        Some(condition) => format!("Where {}, {claim}.", words(condition)),
        None => format!("T{}.", &claim[1..]),
    }
}
