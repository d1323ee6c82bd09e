//! The one error type.

use std::fmt;
use std::ops::Range;

use crate::advice::{Advice, Setting, Shortage};
use crate::method::Method;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules cannot be read, or a formula in them fails at some heap.
    Rules,
    /// A position, number, move or option cannot be read or does not fit the rules.
    Input,
    /// The input is past one of the [`limits`](crate::limits).
    Limit,
    /// The question has no meaning for these rules.
    Unsupported,
    /// The budget ran out before the answer was certain.
    Undecided,
    /// The work was cancelled.
    Interrupted,
    /// Stored data could not be read or written, is damaged, or belongs to other rules.
    File,
    /// A certificate claims something false.
    Certificate,
}

impl ErrorKind {
    /// The name that JSON output uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Input => "input",
            Self::Limit => "limit",
            Self::Unsupported => "unsupported",
            Self::Undecided => "undecided",
            Self::Interrupted => "interrupted",
            Self::File => "file",
            Self::Certificate => "certificate",
        }
    }
}

/// A failure: its kind, its cause, and where known its place in the text and a fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    shortage: Shortage,
    advice: Option<Advice>,
    span: Option<Range<usize>>,
}

impl Error {
    /// An error of `kind`, whose `message` names the cause.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), shortage: Shortage::Theory, advice: None, span: None }))
    }

    /// Adds a suggested fix.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.with_remedy(help, [])
    }

    /// Adds a suggested fix that speaks of `settings`. Each has a `{}` in the `wording`.
    #[must_use]
    pub fn with_remedy(mut self, wording: impl Into<String>, settings: impl Into<Vec<Setting>>) -> Self {
        self.0.advice = Some(Advice::new(wording.into(), settings.into()));
        self
    }

    /// Puts before the cause what it is about, such as a file or a line.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the fix.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A suggested fix, in plain words.
    pub fn help(&self) -> Option<&str> {
        self.0.advice.as_ref().map(|advice| advice.plain.as_str())
    }

    /// The suggested fix, with each setting under the name that the asker knows it by.
    ///
    /// ```
    /// use lastone_base::{advice::Shortage, budget::Budget};
    ///
    /// let error = Budget::default().with_timeout(std::time::Duration::ZERO).check().unwrap_err();
    /// assert_eq!(error.shortage(), Some(Shortage::Time));
    /// assert_eq!(error.help_naming(|setting| format!("-{}", setting.name())).unwrap(), "a larger -timeout goes further");
    /// ```
    pub fn help_naming(&self, name: impl Fn(Setting) -> String) -> Option<String> {
        self.0.advice.as_ref().map(|advice| advice.naming(name))
    }

    /// The settings that the suggested fix would change.
    pub fn settings(&self) -> &[Setting] {
        self.0.advice.as_ref().map_or(&[], |advice| &advice.settings)
    }

    /// What ran out, if the question is undecided.
    pub fn shortage(&self) -> Option<Shortage> {
        self.is_undecided().then_some(self.0.shortage)
    }

    /// The bytes of the parsed text that are at fault.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    #[doc(hidden)]
    pub fn at(mut self, span: Range<usize>) -> Self {
        self.0.span = Some(span);
        self
    }

    /// The same error without its place, for text that the caller never sees.
    #[doc(hidden)]
    pub fn unplaced(mut self) -> Self {
        self.0.span = None;
        self
    }

    /// The same error, fix and shortage with another cause.
    #[doc(hidden)]
    pub fn reworded(mut self, message: impl Into<String>) -> Self {
        self.0.message = message.into();
        self
    }

    #[doc(hidden)]
    pub fn without_help(mut self) -> Self {
        self.0.advice = None;
        self
    }

    /// Adds a clause to the cause, such as how far the work got.
    #[doc(hidden)]
    pub fn adding(mut self, clause: impl fmt::Display) -> Self {
        self.0.message = format!("{}; {clause}", self.0.message);
        self
    }

    #[doc(hidden)]
    pub fn rules(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Rules, message)
    }

    #[doc(hidden)]
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    #[doc(hidden)]
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    #[doc(hidden)]
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// Undecided, with the advice to raise the limit that was reached.
    #[doc(hidden)]
    pub fn short_of(shortage: Shortage, message: impl Into<String>) -> Self {
        let mut error = Self::undecided(message);
        error.0.shortage = shortage;
        match shortage {
            Shortage::Time => error.with_remedy("a larger {} goes further", [Setting::Timeout]),
            Shortage::Memory => error.with_remedy("a larger {} goes further", [Setting::Memory]),
            Shortage::Theory => error,
        }
    }

    /// Undecided for want of a method.
    #[doc(hidden)]
    pub fn undecided(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Undecided, message)
    }

    #[doc(hidden)]
    pub fn is_undecided(&self) -> bool {
        self.kind() == ErrorKind::Undecided
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.help() {
            Some(help) => write!(f, "{} ({help})", self.message()),
            None => f.write_str(self.message()),
        }
    }
}

impl std::error::Error for Error {}

/// A piece of the user's text that is short and safe enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let visible = |c: char| if c.is_control() { '\u{fffd}' } else { c };
    let mut piece: String = text.chars().take(LONGEST).map(visible).collect();
    if text.chars().nth(LONGEST).is_some() {
        piece.push('…');
    }
    piece
}

impl Method {
    /// The error for a position that this method cannot reach, and why not.
    #[doc(hidden)]
    pub fn out_of_reach(self, why: impl fmt::Display) -> Error {
        match self {
            Self::Auto => Error::undecided(format!("undecided: {why}")),
            _ => Error::undecided(format!("undecided by the {self} method: {why}")),
        }
    }
}
