//! Who loses, as a report says it.

use std::fmt;

use itertools::Itertools;
use lastone_base::phrase::listed;
use lastone_lang::expr::{Expr, Op};
use lastone_lang::value::Value;
use lastone_prove::extent::Extent;
use lastone_prove::fact::Status;
use lastone_prove::formulas::Observation;
use lastone_prove::formulas::{Checked, Conjecture, Labels, losing_sentence};
use lastone_prove::laws::Observed;
use lastone_prove::wording::Theorem;
use serde::{Serialize, Serializer};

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
    /// The names of what a start is made of.
    pub names: Vec<String>,
    /// What each of them is, in words.
    pub legend: String,
    /// The first starts in its scope that lose, by the sum of their numbers. They are decided exactly.
    pub first: Vec<Start>,
    /// What `holds_for` says.
    #[serde(skip)]
    pub(super) condition: Option<Expr>,
}

/// A value for each of the [names](LosingPositions::names). One alone displays and serialises as itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start(pub Vec<Value>);

impl Serialize for Start {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => only.serialize(serializer),
            several => several.serialize(serializer),
        }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0[..] {
            [only] => only.fmt(f),
            several => write!(f, "({})", several.iter().format(",")),
        }
    }
}

/// `text`, with the word of `new` in the place of each word of `old`.
pub(super) fn with_names(text: &str, old: &[&str], new: &[String]) -> String {
    let pieces = text.chars().chunk_by(|&letter| letter.is_alphanumeric() || letter == '_');
    let words = pieces.into_iter().map(|(_, letters)| letters.collect::<String>());
    words.map(|word| old.iter().position(|old| *old == word).map_or(word, |place| new[place].clone())).collect()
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
            names: Vec::new(),
            legend: String::new(),
            first: Vec::new(),
            condition: extent.holds_for.clone(),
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
        let Observation { mut formula, mut sentence, checked, .. } = conjecture.observation().clone();
        let without_zeros = conjecture.without_zeros();
        if without_zeros.is_some() {
            sentence = format!("{}, as long as no given list has a 0 in it.", sentence.trim_end_matches('.'));
        }
        let conditions = conjecture.holds_for().cloned().into_iter().chain(without_zeros);
        let holds_for = conditions.reduce(|left, right| Expr::binary(Op::And, left, right));
        let extent = Extent { holds_for, ..extent.clone() };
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
            sentence: of_sentence.qualify(&sentence),
            checked: Some(checked),
            ..Self::proved(&sentence, &extent)
        }
    }

    pub(super) fn of_law(law: &Observed, extent: &Extent) -> Self {
        let Observation { formula, holds_for, sentence, checked, .. } = law.observation();
        let extent = Extent { holds_for: law.holds_for(), ..extent.clone() };
        let stated = Self::proved(&sentence, &extent);
        Self { status: Status::Observed, formula, holds_for, checked: Some(checked), ..stated }
    }

    /// What is said of one-line rules whose heaps are `old`, for a program that is those rules and calls them `new`.
    pub(super) fn renamed(self, old: &[&str], new: &[String], extent: &Extent) -> Option<Self> {
        if old.len() != new.len() {
            let sentence = "The player to move loses as under the same moves on any number of heaps.";
            return (self.status == Status::Proved).then(|| Self::proved(sentence, extent));
        }
        let rename = |text: String| with_names(&text, old, new);
        let (formula, holds_for) = (self.formula.map(rename), self.holds_for.map(rename));
        // In a sentence the heap `a` cannot be told from the article, so only a lone heap is renamed.
        let (scope, sentence) = match new {
            [_] => (rename(self.scope), rename(self.sentence)),
            _ => (self.scope, with_key(&self.sentence, old, new)),
        };
        Some(Self { formula, holds_for, scope, sentence, ..self })
    }
}

/// `text`, and then `Here a and b are x and y.` if it names a heap. The first name may be only the article.
pub(super) fn with_key(text: &str, old: &[&str], new: &[String]) -> String {
    let names_a_heap = text.split(|letter: char| !letter.is_alphanumeric()).any(|word| old[1..].contains(&word));
    match names_a_heap {
        true => format!("{text} Here {} are {}.", listed(old, "and"), listed(new, "and")),
        false => text.to_owned(),
    }
}
