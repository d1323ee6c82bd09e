//! A place in the folded text of rules or of a program.

use std::ops::Range;

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result, excerpt};

use super::Name;

pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
    /// Where the last thing read ended, before any spaces.
    end: usize,
    pub depth: usize,
    /// Whether `or` is `||`. In one-line rules it joins moves.
    pub is_program: bool,
    /// The `given`s of one-line rules.
    pub givens: Vec<Name>,
    /// Sentences about likely slips.
    pub warnings: Vec<String>,
    pub meter: Meter<'a>,
    /// Covers the constants, which a short text can make huge.
    pub lease: Lease,
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic()
}

/// The name that `text` starts with, or nothing.
pub(crate) fn leading_name(text: &str) -> &str {
    let len = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(|c| is_letter(c) || c == '_') { &text[..len] } else { "" }
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, budget: &'a Budget) -> Self {
        let mut cursor = Self {
            text,
            at: 0,
            end: 0,
            depth: 0,
            is_program: false,
            givens: Vec::new(),
            warnings: Vec::new(),
            meter: budget.meter(),
            lease: budget.lease(),
        };
        cursor.advance(0);
        cursor
    }

    /// The start of the next thing to read.
    pub fn at(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn advance(&mut self, bytes: usize) {
        self.end = self.at + bytes;
        self.at = self.text.len() - self.text[self.end..].trim_start().len();
    }

    pub fn go_back(&mut self, at: usize) {
        self.at = at;
        self.end = at;
    }

    /// Whether no space stands between the last thing read and the next.
    pub fn is_joined(&self) -> bool {
        self.at == self.end
    }

    /// From `start` to the end of the last thing read.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    pub fn text_since(&self, start: usize) -> &'a str {
        &self.text[self.since(start)]
    }

    /// The letters that come next.
    pub fn word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !is_letter(c)).unwrap_or(rest.len())]
    }

    /// The name that comes next: a letter, and then letters, digits and `_`.
    pub fn name(&self) -> &'a str {
        leading_name(self.rest())
    }

    /// Whether a line ends between the last thing read and the next.
    pub fn is_on_a_new_line(&self) -> bool {
        self.text[self.end..self.at].contains(['\n', '\r'])
    }

    /// Reads `symbol`, or whole words, if that comes next.
    pub fn eat(&mut self, expected: &str) -> bool {
        let (at, end) = (self.at, self.end);
        for (index, piece) in expected.split(' ').enumerate() {
            if index > 0 && self.rest().starts_with(['-', '_']) {
                self.advance(1);
            }
            if !self.is_at(piece) {
                (self.at, self.end) = (at, end);
                return false;
            }
            self.advance(piece.len());
        }
        true
    }

    /// Whether this symbol or whole word comes next.
    pub fn is_at(&self, piece: &str) -> bool {
        let word = || if self.is_program { self.name() } else { self.word() };
        self.rest().starts_with(piece) && (!piece.starts_with(is_letter) || word() == piece)
    }

    pub fn expect(&mut self, expected: &str) -> Result<()> {
        if self.eat(expected) { Ok(()) } else { Err(self.expected(&format!("`{expected}`"))) }
    }

    pub fn eat_any(&mut self, options: &[&str]) -> bool {
        options.iter().any(|option| self.eat(option))
    }

    /// An error about what was read from `start` on.
    pub fn error_since(&self, start: usize, message: impl Into<String>) -> Error {
        Error::rules(message).at(self.since(start))
    }

    /// An error about the next word, number or sign.
    pub fn expected(&self, wanted: &str) -> Error {
        let rest = self.rest();
        if self.is_program && self.is_on_a_new_line() {
            return Error::rules(format!("the line ends where {wanted} should follow")).at(self.end..self.end);
        }
        let Some(first) = rest.chars().next() else {
            return Error::rules(format!("the rules end where {wanted} should follow")).at(self.end..self.end);
        };
        let len = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8());
        Error::rules(format!("expected {wanted}, and found `{}`", excerpt(&rest[..len]))).at(self.at..self.at + len)
    }
}
