//! What `explain` reports.

use std::sync::Arc;

use lastone_base::natural::Natural;
use lastone_lang::ruleset::Convention;
use lastone_prove::automata::{Diagram, Solution};
use lastone_prove::fact::Status;
use lastone_prove::pattern::{Observed, Period};
use lastone_prove::quotient::MisereQuotient;
use serde::{Deserialize, Serialize};

use super::LosingPositions;
use super::recurrence::Recurrence;
use crate::game::Game;

/// `value(n + period) = value(n) + saltus` for all `n` from `preperiod` on, with the least such numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pattern {
    /// Proved or observed.
    pub status: Status,
    /// The first heap of the pattern.
    pub preperiod: Natural,
    /// The length of the pattern.
    pub period: Natural,
    /// What each period adds to a Grundy value. For outcomes it is 0.
    pub saltus: Natural,
}

/// What is known about a game's single heaps, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The game.
    pub rules: Game,
    /// Whether the player who cannot move loses or wins.
    pub convention: Convention,
    /// That of the Grundy values, or of the outcomes where the game has no Grundy values. A closed form is proved.
    pub status: Status,
    /// The pattern of the Grundy values.
    pub grundy: Option<Pattern>,
    /// Where that is proved and short, the Grundy values from heap 0 to the end of its first period.
    pub values: Option<Vec<Natural>>,
    /// The pattern of winning and losing.
    pub outcome: Option<Pattern>,
    /// Who loses, as a formula and a sentence, if that is proved or observed.
    pub losing: Option<LosingPositions>,
    /// The last heap whose value the report rests on. A closed form needs none.
    pub checked_to: Option<Natural>,
    /// The name of the theorem that proves the pattern.
    pub theorem: Option<String>,
    /// What was found, in words.
    pub statement: String,
    /// How to win, as a person would say it. Only what is proved is said.
    pub strategy: Option<String>,
    /// Why the theorem applies, or why it is true.
    pub proof: Option<String>,
    /// What researchers record of the computed Grundy values.
    pub record: Option<Record>,
    /// In misère play, the quotient that decides positions of any number of heaps, as far as it was verified.
    ///
    /// ```
    /// use lastone_core::{Budget, ExplainOptions, Game};
    ///
    /// let report = "0.75; misere".parse::<Game>()?.explain(&ExplainOptions::default(), &Budget::default())?;
    /// let quotient = report.quotient.unwrap();
    /// assert_eq!(quotient.summary.order, 8.into());
    /// assert_eq!(quotient.losing, ["a", "b^2"]);
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub quotient: Option<MisereQuotient>,
    /// The automaton that accepts the losing positions, where the proof rests on one.
    pub automaton: Option<Diagram>,
    /// In its place, one that reads the numbers aligned at the left.
    pub left_automaton: Option<Diagram>,
    /// Where it is not proved who loses, what stood in the way.
    pub obstacle: Option<Obstacle>,
    /// For a program that has no proved pattern, how each position is worked out.
    pub recurrence: Option<Recurrence>,
    /// Why the work ended early, if the budget ran out.
    pub stopped: Option<String>,
    /// What a certificate of an automaton is written from.
    #[serde(skip)]
    pub(crate) solution: Option<Arc<Solution>>,
    /// Whether that is also what proves the periods.
    #[serde(skip)]
    pub(crate) has_periods_by_solution: bool,
}

/// What stood in the way of a proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// In a sentence or two.
    pub sentence: String,
    /// The start and the end of the part at fault, in bytes of the report's [`rules`](Explanation::rules) as they display.
    pub span: Option<[usize; 2]>,
}

/// Facts about the Grundy values up to [`Explanation::checked_to`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The largest value.
    pub max: Natural,
    /// The first heap that has it.
    pub max_at: Natural,
    /// How the values fall into rare and common ones, in a game that splits heaps in two.
    pub rare: Option<RareHeaps>,
}

/// The mask that makes the fewest heaps rare: those whose value has an even number of ones under it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RareHeaps {
    /// The bits of a value that count.
    pub mask: Natural,
    /// Whether the parity of the heap counts as one more bit.
    pub uses_parity: bool,
    /// How many heaps are rare.
    pub count: Natural,
    /// The last rare heap.
    pub last: Option<Natural>,
}

impl Pattern {
    pub(crate) fn proved(period: impl Into<Period>) -> Self {
        let Period { start, length, saltus } = period.into();
        Self { status: Status::Proved, preperiod: Natural(start), period: Natural(length), saltus: Natural(saltus) }
    }

    pub(super) fn observed(observed: Observed) -> Self {
        Self { status: Status::Observed, ..Self::proved(observed.cycle()) }
    }

    /// The period, if it is only observed.
    pub(crate) fn unproved(&self) -> Option<Period> {
        (self.status == Status::Observed).then(|| Period {
            start: self.preperiod.0.clone(),
            length: self.period.0.clone(),
            saltus: self.saltus.0.clone(),
        })
    }

    /// Whether Grundy values could have this pattern, where the least one of their outcomes is `outcome`.
    fn allows(&self, outcome: &Self) -> bool {
        if self.saltus.0.is_zero() {
            (&self.period.0 % &outcome.period.0).is_zero() && outcome.preperiod <= self.preperiod
        } else {
            outcome.period.0.is_one() && outcome.preperiod.0 <= &self.preperiod.0 + &self.period.0
        }
    }

    /// What the values do, as a report says it: `repeat with period 12 from heap 71 on`.
    pub fn in_words(&self) -> String {
        if self.period.0.is_one() && self.saltus.0.is_zero() {
            let verb = if self.status == Status::Proved { "stay" } else { "seem to stay" };
            return format!("{verb} the same from heap {} on", self.preperiod);
        }
        let verb = if self.status == Status::Proved { "repeat" } else { "seem to repeat" };
        let rise =
            if self.saltus.0.is_zero() { String::new() } else { format!(", rising by {} each time", self.saltus) };
        format!("{verb} with period {} from heap {} on{rise}", self.period, self.preperiod)
    }
}

impl Explanation {
    /// A report of these patterns, with their statement. `grundy` is `None` where the game has no Grundy values.
    pub(super) fn of(
        game: &Game,
        grundy: Option<Option<Pattern>>,
        outcome: Option<Pattern>,
        checked_to: Option<u64>,
    ) -> Self {
        let proved = outcome.as_ref().filter(|outcome| outcome.status == Status::Proved);
        let may_hold =
            |pattern: &Pattern| pattern.status == Status::Proved || proved.is_none_or(|proved| pattern.allows(proved));
        let grundy = grundy.map(|pattern| pattern.filter(may_hold));
        let (subject, main) = grundy.as_ref().map_or(("outcomes", &outcome), |grundy| ("Grundy values", grundy));
        let extent = checked_to.map(|heap| format!(" up to heap {heap}")).unwrap_or_default();
        let statement = match main {
            Some(pattern) if pattern.status == Status::Proved => format!("The {subject} {}.", pattern.in_words()),
            Some(pattern) => {
                format!("The {subject}{extent} {}. That is not proved, and may break later.", pattern.in_words())
            }
            None => match &outcome {
                Some(pattern) if pattern.status == Status::Proved => {
                    format!("The outcomes {}. The {subject}{extent} show no period.", pattern.in_words())
                }
                Some(pattern) => format!(
                    "The {subject}{extent} show no period. The outcomes {}. That is not proved, and may break later.",
                    pattern.in_words()
                ),
                None => format!("No pattern was found in the {subject}{extent}."),
            },
        };
        Self {
            rules: game.clone(),
            convention: game.convention(),
            status: main.as_ref().map_or(Status::Open, |pattern| pattern.status),
            grundy: grundy.flatten(),
            values: None,
            outcome,
            losing: None,
            checked_to: checked_to.map(Natural::from),
            theorem: None,
            statement,
            strategy: None,
            proof: None,
            record: None,
            quotient: None,
            automaton: None,
            left_automaton: None,
            obstacle: None,
            recurrence: None,
            stopped: None,
            solution: None,
            has_periods_by_solution: false,
        }
    }

    /// What is left to say of the Grundy values, beside a proof of who loses.
    pub(super) fn remark_on_values(&self) -> String {
        let extent = self.checked_to.as_ref().map(|heap| format!(" up to heap {heap}")).unwrap_or_default();
        match &self.grundy {
            Some(pattern) => format!(" The Grundy values{extent} {}, which is not proved.", pattern.in_words()),
            None if self.convention == Convention::Misere || self.checked_to.is_none() => String::new(),
            None => format!(" Several heaps need Grundy values, which were computed{extent} and have no proved rule."),
        }
    }

    /// Takes out an observed period of the Grundy values, which a proof does not bear out.
    pub(crate) fn withdraw_grundy_period(&mut self) {
        self.grundy = None;
        if self.status == Status::Observed {
            self.status = Status::Open;
        }
    }
}
