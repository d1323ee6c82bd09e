//! Source code that answers a game.
//!
//! | Step | Where |
//! |---|---|
//! | ask the analysis what is proved, and let that fact write its pseudocode | `of_rules`, `of_program`, `periodic`, `formula` |
//! | or else write a table or a search | `model/` |
//! | add input and output | `whole` |
//! | check the pseudocode, and print it in a language | `draft`, `form/`, `languages/` |

mod draft;
mod form;
mod formula;
mod languages;
mod model;
mod of_program;
mod of_rules;
mod options;
mod periodic;
#[cfg(test)]
mod tests;
mod whole;

pub(crate) use draft::Draft;
pub use languages::Language;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::ruleset::Convention;
use lastone_lang::ruleset::Spelling;
pub use options::{CodeOptions, Returns};
use serde::Serialize;

use crate::explain::Status;
use crate::game::Game;

/// Generated code, and what its comment says of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The rules that it answers.
    pub rules: Game,
    /// What the last move does.
    pub convention: Convention,
    /// Its language.
    pub language: Language,
    /// The whole file.
    pub code: String,
    /// What its function gives.
    pub returns: Returns,
    /// [`Status::Observed`] for a conjecture.
    pub status: Status,
    /// Its time and memory, in words.
    pub cost: String,
    /// How far it is practical, if it accepts positions that it could not finish in seconds.
    pub warning: Option<String>,
}

impl Game {
    /// Writes the function `first_wins(n)`, in Java `Solution.firstWins(n)`, or what else the `options` ask for, with a
    /// comment on why it is right and what it costs.
    ///
    /// A pattern that is only observed is used only [on request](CodeOptions::with_conjecture).
    ///
    /// ```
    /// use lastone_core::{Budget, CodeOptions, Game, Language};
    ///
    /// let code = "nim-game".parse::<Game>()?.code(&CodeOptions::new(Language::Python), &Budget::default())?;
    /// assert!(code.ends_with("    return n % 4 != 0\n"));
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn code(&self, options: &CodeOptions, budget: &Budget) -> Result<String> {
        self.listing(options, budget).map(|listing| listing.code)
    }

    /// The same code, with its cost and any warning apart.
    pub fn listing(&self, options: &CodeOptions, budget: &Budget) -> Result<Listing> {
        let returns = options.returns.unwrap_or(if self.has_gain() { Returns::Lead } else { Returns::Winner });
        self.0.require_a_meaning()?;
        let mut code = match self.0.spelling() {
            Spelling::Program { written, .. } => of_program::write(&self.0, written, options, returns, budget)?,
            Spelling::OneLine(game) => of_rules::write(game, options, returns, budget)?,
        };
        let (function, meaning) = returns.function();
        let mut opening: Vec<String> = code.conjecture.iter().cloned().chain(self.rules_in_brief()).collect();
        opening.push(code.meaning.clone().unwrap_or_else(|| meaning.to_owned()));
        let mut public = vec![function, if returns == Returns::Winner { "outcome" } else { function }];
        if let Some(layout) = options.layout {
            let declared = self
                .0
                .program()
                .iter()
                .flat_map(|program| program.declared.iter().map(|role| model::written(program.name_of(*role))))
                .collect::<Vec<_>>();
            let has_coins = !self.is_program() && (returns == Returns::Lead || options.end.is_some());
            let may_be_negative =
                |name: &str| has_coins || self.0.givens().iter().any(|given| model::written(given) == name);
            let inputs = whole::Inputs { order: &declared, may_be_negative: &may_be_negative };
            opening.push(whole::write(&mut code, layout, &inputs, options.words.as_ref(), returns)?);
            public = vec!["main"];
        }
        Ok(Listing {
            rules: self.clone(),
            convention: self.convention(),
            language: options.language,
            returns,
            status: if code.conjecture.is_some() { Status::Observed } else { Status::Proved },
            cost: code.cost.clone(),
            warning: code.warning.clone(),
            code: code.finish(&opening, &public)?,
        })
    }

    fn rules_in_brief(&self) -> Vec<String> {
        let cut = |text: &str| text.chars().take(300).chain(text.chars().nth(300).map(|_| '…')).collect::<String>();
        let (text, ending) = (self.to_string(), if self.convention() == Convention::Misere { "wins" } else { "loses" });
        match self.0.program() {
            Some(_) => ["Rules:".to_owned()]
                .into_iter()
                .chain(text.split(['\n', ';']).take(40).map(|line| format!("| {}", cut(line))))
                .collect(),
            None => vec![format!("Rules: {} (who cannot move {ending}).", cut(&text))],
        }
    }
}
