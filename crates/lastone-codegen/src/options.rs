//! Which code to write.

use std::fmt;
use std::str::FromStr;

use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::Layout;
use lastone_base::method::Method;
use lastone_base::natural::Natural;
use lastone_lang::rules::coins::End;
use serde::Serialize;

use crate::limits::Limits;
use crate::pseudocode::{Draft, Language};

/// What the generated function gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Returns {
    /// `first_wins`, which is the default for games without `gain`.
    Winner,
    /// `lead`, of a program with `gain`, or under one-line rules of a row of coins as in `Game::score`.
    Lead,
    /// `grundy`, the Grundy value of the position.
    Grundy,
    /// `winning_move`: for plain takes from one heap the smallest winning take or 0, and otherwise what the move leaves.
    Move,
}

impl Returns {
    const NAMED: [(&str, Self); 4] =
        [("winner", Self::Winner), ("lead", Self::Lead), ("grundy", Self::Grundy), ("move", Self::Move)];

    /// The name of the function, and what it gives.
    pub(crate) fn function(self) -> (&'static str, &'static str) {
        match self {
            Self::Winner => ("first_wins", "Whether the first player wins."),
            Self::Lead => ("lead", "By how much the first player leads at the end, when both play their best."),
            Self::Grundy => ("grundy", "The Grundy value of the position."),
            Self::Move => ("winning_move", "The position that a winning move leaves, or an empty list if none wins."),
        }
    }
}

impl FromStr for Returns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|(_, returns)| returns).ok_or_else(|| {
            Error::input(format!("no function returns `{}`", excerpt(text)))
                .with_help("use winner, lead, grundy or move")
        })
    }
}

impl fmt::Display for Returns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Self::NAMED.iter().filter(|(_, returns)| returns == self).try_for_each(|(name, _)| f.write_str(name))
    }
}

/// Which code to write.
#[derive(Clone, Debug)]
pub struct CodeOptions {
    pub(crate) language: Language,
    pub(crate) method: Method,
    /// Whether the search is a recursion.
    pub(crate) is_memo: bool,
    pub(crate) to: Option<Natural>,
    pub(crate) returns: Option<Returns>,
    pub(crate) is_many: bool,
    pub(crate) end: Option<End>,
    pub(crate) layout: Option<Layout>,
    pub(crate) words: Option<[String; 3]>,
    pub(crate) is_judged: bool,
    /// Those of the judge, once the options are [for a game](Self::for_game).
    pub(crate) limits: Option<Limits>,
    /// Whether the code answers many positions in one run.
    pub(crate) has_cases: bool,
    pub(crate) may_conjecture: bool,
    pub(crate) may_choose_reach: bool,
}

impl CodeOptions {
    /// A proved pattern or closed form in `language`, or for a program the best that there is.
    pub fn new(language: Language) -> Self {
        Self {
            language,
            method: Method::Auto,
            is_memo: false,
            to: None,
            returns: None,
            is_many: false,
            end: None,
            layout: None,
            words: None,
            is_judged: false,
            limits: None,
            has_cases: false,
            may_conjecture: false,
            may_choose_reach: false,
        }
    }

    /// Writes this method. [`Method::Pattern`] never falls back on a loop.
    #[must_use]
    pub fn with_method(mut self, method: Method) -> Self {
        self.method = method;
        self.is_memo = false;
        self
    }

    /// Writes a function that calls itself and remembers its results, however deep that goes.
    #[must_use]
    pub fn with_memo(mut self) -> Self {
        self.method = Method::Search;
        self.is_memo = true;
        self
    }

    /// Writes the method of this name, which is `memo` or that of a [`Method`].
    pub fn with_method_named(self, name: &str) -> Result<Self> {
        if name.eq_ignore_ascii_case("memo") {
            return Ok(self.with_memo());
        }
        let method = name
            .parse()
            .map_err(|error: Error| error.with_help("use auto, memo, table, rolling, search or pattern"))?;
        Ok(self.with_method(method))
    }

    /// Where no pattern is proved, allows a loop that is valid up to the heap `to`, and refuses larger ones.
    #[must_use]
    pub fn with_to(mut self, to: impl Into<Natural>) -> Self {
        self.to = Some(to.into());
        self
    }

    /// Where no pattern is proved and no `to` is given, allows a loop as far as a modest table reaches.
    #[must_use]
    pub fn with_any_reach(mut self) -> Self {
        self.may_choose_reach = true;
        self
    }

    /// Writes the function that gives this.
    #[must_use]
    pub fn with_returns(mut self, returns: Returns) -> Self {
        self.returns = Some(returns);
        self
    }

    /// Makes one-line rules take a list of heaps.
    #[must_use]
    pub fn with_many(mut self) -> Self {
        self.is_many = true;
        self
    }

    /// Makes one-line rules take a row of coins with values from this end.
    #[must_use]
    pub fn with_end(mut self, end: End) -> Self {
        self.end = Some(end);
        self
    }

    /// Writes a whole program, which reads positions from standard input and prints an answer for each.
    #[must_use]
    pub fn with_main(mut self, layout: Layout) -> Self {
        self.layout = Some(layout);
        self.has_cases = true;
        self
    }

    /// What a whole program prints for a win of the first player, for one of the second, and for a tie.
    #[must_use]
    pub fn with_words(mut self, first: &str, second: &str, tie: &str) -> Self {
        self.words = Some([first, second, tie].map(str::to_owned));
        self
    }

    /// Where nothing is proved, allows a formula that is only observed. The code then says so in its first line.
    #[must_use]
    pub fn with_conjecture(mut self) -> Self {
        self.may_conjecture = true;
        self
    }

    /// Writes what the game's judge takes: the method of its `function`, or a program that follows `input` and `output`.
    ///
    /// Its `limit`s choose the method and the types of numbers, and the code need not answer what lies outside them.
    #[must_use]
    pub fn with_judge(mut self) -> Self {
        self.is_judged = true;
        self
    }

    /// An empty file.
    pub(crate) fn draft(&self) -> Draft {
        let mut code = if self.is_judged { Draft::new(self.language).signed() } else { Draft::new(self.language) };
        code.limits.clone_from(&self.limits);
        code
    }

    pub(crate) fn may_use_proofs(&self) -> bool {
        matches!(self.method, Method::Auto | Method::Pattern)
    }

    /// A layout that gives each position a length has several heaps in one.
    pub(crate) fn takes_many(&self) -> bool {
        self.is_many || matches!(self.layout, Some(Layout::Sized | Layout::Single))
    }
}
