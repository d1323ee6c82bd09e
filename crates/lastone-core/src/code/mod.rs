//! Source code that answers a game.

#[cfg(test)]
mod tests;

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_codegen::{CodeOptions, Language, Returns, Source};
use lastone_lang::ruleset::Convention;
use lastone_prove::fact::Status;
use serde::Serialize;

use crate::analysis::for_code;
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
        let Source { code, language, returns, status, cost, warning } = for_code::source(&self.0, options, budget)?;
        Ok(Listing {
            rules: self.clone(),
            convention: self.convention(),
            language,
            code,
            returns,
            status,
            cost,
            warning,
        })
    }
}
