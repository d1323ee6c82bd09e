//! Who loses, as a report says it.

use itertools::Itertools;
use lastone_lang::expr::{Expr, Op};
use lastone_prove::extent::Extent;
use lastone_prove::fact::Status;
use lastone_prove::formulas::Observation;
use lastone_prove::formulas::{Checked, Conjecture, Labels, losing_sentence};
use lastone_prove::wording::Theorem;
use serde::Serialize;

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
    pub(super) fn proved(sentence: &str, extent: &Extent) -> Self {
        Self {
            status: Status::Proved,
            formula: None,
            holds_for: extent.holds_for.as_ref().map(Expr::to_string),
            scope: extent.in_words(),
            sentence: extent.qualify(sentence),
            checked: None,
        }
    }

    /// The statement of a theorem says itself at which turns it holds.
    pub(super) fn of_theorem(theorem: &Theorem, extent: &Extent) -> Self {
        Self { scope: extent.in_words(), ..Self::proved(&theorem.statement, &extent.at_any_turn()) }
    }

    pub(super) fn of_formula(losing: &Expr, extent: &Extent) -> Self {
        let sentence = losing_sentence(losing, extent.holds_for.as_ref());
        Self { formula: Some(losing.to_string()), ..Self::proved(&sentence, extent) }
    }

    pub(super) fn observed(conjecture: &Conjecture, extent: &Extent) -> Self {
        let Observation { mut formula, holds_for, sentence, checked, .. } = conjecture.observation().clone();
        let extent = Extent { holds_for: conjecture.holds_for().cloned(), ..extent.clone() };
        let mut of_sentence = extent.clone();
        if conjecture.labels() == Labels::Grundy {
            formula =
                formula.map(|_| Expr::binary(Op::Equal, conjecture.formula().clone(), Expr::number(0)).to_string());
            // A heap has its Grundy value beside others too.
            of_sentence.heaps = None;
        }
        Self {
            status: Status::Observed,
            formula,
            scope: extent.in_words(),
            holds_for,
            sentence: of_sentence.qualify(&sentence),
            checked: Some(checked),
        }
    }

    /// What is said of one-line rules, for a program that is those rules and calls its heaps `names`.
    pub(super) fn renamed(self, names: &[String], extent: &Extent) -> Option<Self> {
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
