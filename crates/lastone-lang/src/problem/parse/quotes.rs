//! Text in double quotes. Its words are hidden from the parser, which reads them from the source when it gets there.

use std::ops::Range;

use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::typography::Folded;

use crate::expr::cursor::{Cursor, LINE_ENDS};
use crate::expr::syntax::{self, Syntax};

/// The text as it was written, and the form of it that a cursor reads.
pub struct Source<'a> {
    pub text: &'a str,
    pub folded: &'a Folded<'a>,
}

pub enum DraftSegment<'a> {
    Literal(String),
    Value(Syntax<'a>),
}

pub struct DraftText<'a> {
    pub segments: Vec<DraftSegment<'a>>,
    pub is_quoted: bool,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Code,
    Comment,
    Words,
    /// In a value in quotes, within so many braces.
    Value(usize),
}

/// The text with spaces in the place of its comments and its quoted words, so that spans stay as they are.
pub fn masked(text: &str) -> String {
    let (mut code, mut place) = (String::with_capacity(text.len()), Place::Code);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let before = place;
        let starts_a_pair = |next: &char| letter == '\\' && !LINE_ENDS.contains(next) || (letter, *next) == ('{', '{');
        if let Some(second) = letters.next_if(|next| place == Place::Words && starts_a_pair(next)) {
            code.extend(std::iter::repeat_n(' ', 1 + second.len_utf8()));
            continue;
        }
        place = match (place, letter) {
            (_, '\n' | '\r') | (Place::Words | Place::Value(_), '"') => Place::Code,
            (Place::Code, '#') => Place::Comment,
            (Place::Code, '"') | (Place::Value(1), '}') => Place::Words,
            (Place::Words, '{') => Place::Value(1),
            (Place::Value(depth), '{') => Place::Value(depth + 1),
            (Place::Value(depth), '}') => Place::Value(depth - 1),
            _ => place,
        };
        if place == Place::Comment || (place, before) == (Place::Words, Place::Words) {
            code.extend(std::iter::repeat_n(' ', letter.len_utf8()));
        } else {
            code.push(letter);
        }
    }
    code
}

/// Text in quotes, or else one value.
pub fn text_or_value<'a>(cursor: &mut Cursor<'a>, source: &Source) -> Result<DraftText<'a>> {
    if cursor.is_at("\"") {
        return text(cursor, source);
    }
    let is_text = cursor.is_at("'");
    let helped = |error: Error| if is_text { error.with_help("text stands in double quotes") } else { error };
    let value = syntax::expression(cursor).map_err(helped)?;
    Ok(DraftText { span: value.span.clone(), segments: vec![DraftSegment::Value(value)], is_quoted: false })
}

pub fn text<'a>(cursor: &mut Cursor<'a>, source: &Source) -> Result<DraftText<'a>> {
    let (start, mut segments) = (cursor.at(), Vec::new());
    let mut opener = start;
    cursor.expect("\"").map_err(|error| error.with_help("text stands in double quotes"))?;
    loop {
        if cursor.is_on_a_new_line() || !cursor.rest().starts_with(['"', '{']) {
            let error = Error::rules("this text has no closing quote").at(start..start + 1);
            return Err(error.with_help("put straight quotes, `\"`, around it on one line; `\\n` breaks a line"));
        }
        let [before, after] = [opener, cursor.at()].map(|at| source.folded.source_span(at..at + 1));
        let words = source.text.get(before.end..after.start).unwrap_or_default();
        if !words.is_empty() {
            let words = unescaped(words).map_err(|error| error.at(opener..cursor.at() + 1))?;
            cursor.lease.push(&mut segments, DraftSegment::Literal(words))?;
        }
        if cursor.eat("\"") {
            return Ok(DraftText { segments, is_quoted: true, span: cursor.since(start) });
        }
        cursor.advance(1);
        let helped = |error: Error| match error.help() {
            Some(_) => error,
            None => error.with_help("braces hold a value, as in `{k}`; write `{{` for a brace"),
        };
        let value = syntax::item(cursor).map_err(helped)?;
        cursor.lease.push(&mut segments, DraftSegment::Value(value))?;
        opener = cursor.at();
        cursor.expect("}").map_err(helped)?;
    }
}

fn unescaped(words: &str) -> Result<String> {
    let (mut plain, mut letters) = (String::new(), words.chars());
    while let Some(letter) = letters.next() {
        let second = if matches!(letter, '\\' | '{' | '}') { letters.next() } else { None };
        plain.push(match (letter, second) {
            ('\\', Some('n')) => '\n',
            ('\\', Some(same @ ('\\' | '"'))) | ('{', Some(same @ '{')) | ('}', Some(same @ '}')) => same,
            ('\\' | '{' | '}', _) => {
                let pair = excerpt(&String::from_iter([Some(letter), second].into_iter().flatten()));
                let error = Error::rules(format!("`{}` has no meaning in text", pair.trim_end()));
                return Err(error.with_help("the escapes are {{ }} \\\" \\\\ and \\n"));
            }
            _ if letter.is_control() && letter != '\t' => {
                return Err(Error::rules("this text holds a control character").with_help("leave it out"));
            }
            _ => letter,
        });
    }
    Ok(plain)
}
