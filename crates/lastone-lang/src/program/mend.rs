//! Where a statement cannot be read, looks around the place for the slip behind it, so that the error leads to the fix.

use std::ops::Range;

use lastone_base::error::{Error, ErrorKind, excerpt};
use lastone_base::phrase::nearest;

use crate::expr::cursor::{LINE_ENDS, leading_name};
use crate::expr::slips::starts_a_change;
use crate::expr::syntax::RESERVED;
use crate::problem;

/// The words that start a statement of a program, besides those of its problem.
pub(super) const STATEMENTS: [&str; 10] =
    ["given", "state", "heap", "move", "win", "lose", "tie", "score", "let", "misere"];
/// The statements that list names.
const LISTS: [&str; 5] = ["given", "state", "heap", "limit", "input"];
/// The words that stand within statements.
const KEYWORDS: [&str; 15] =
    ["if", "for", "in", "gain", "again", "as", "else", "and", "or", "not", "mod", "of", "times", "cases", "until"];
const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];

/// A statement that could not be read. Its `text` is the whole program, without comments and the insides of quotes.
struct Broken<'a> {
    text: &'a str,
    start: usize,
    /// Where the reading failed.
    at: usize,
}

/// The `error` in a statement of which the part `read` was read, or a better one.
pub(super) fn explained(error: Error, text: &str, read: Range<usize>) -> Error {
    let Some(span) = error.span().filter(|_| error.kind() == ErrorKind::Rules) else { return error };
    let broken = Broken { text, start: read.start, at: span.start };
    if span.start <= read.start || !text.is_char_boundary(span.start) {
        return error;
    }
    let is_at_a_word = span.start == read.end && span == broken.span_of_word();
    let slip = if is_at_a_word { broken.missing_comma().or_else(|| broken.misspelt_keyword()) } else { None };
    slip.or_else(|| broken.lone_bracket()).unwrap_or(error)
}

impl Broken<'_> {
    fn keyword(&self) -> &str {
        leading_name(&self.text[self.start..])
    }

    fn word(&self) -> &str {
        leading_name(&self.text[self.at..])
    }

    fn span_of_word(&self) -> Range<usize> {
        self.at..self.at + self.word().len()
    }

    fn before(&self) -> &str {
        self.text[self.start..self.at].trim_end()
    }

    fn after_the_word(&self) -> &str {
        self.text[self.span_of_word().end..].trim_start()
    }

    /// `state a b`, `state a and b` and `move a -= 1 b -= 1`.
    fn missing_comma(&self) -> Option<Error> {
        let (word, before) = (self.word(), self.before());
        let follows_an_item = before.ends_with(|c: char| c.is_alphanumeric() || "_)]}\"".contains(c));
        if word.is_empty() || !follows_an_item || before == self.keyword() || !open_brackets(before).is_empty() {
            return None;
        }
        let lists_names = LISTS.contains(&self.keyword());
        if lists_names && word == "and" {
            let error = Error::rules("names are joined by a comma, not by `and`").at(self.span_of_word());
            return Some(error.with_help(format!("write `{} a, b`", self.keyword())));
        }
        let is_an_item = match self.keyword() {
            "move" => starts_a_change(&self.text[self.at..]),
            // Only `of`, `times` and `cases` stand before a quote or a bracket.
            _ => lists_names && !self.after_the_word().starts_with(['"', '(']),
        };
        let is_a_name = !RESERVED.contains(&word) && !KEYWORDS.contains(&word) && !starts_a_statement(word);
        let is_past_the_changes = before.split_whitespace().any(|word| ["gain", "for", "if"].contains(&word));
        let error = Error::rules(format!("a comma is missing before `{}`", excerpt(word))).at(self.span_of_word());
        let example = match self.keyword() {
            "move" if is_past_the_changes => {
                let error = error.reworded("this change comes too late in its move");
                return is_an_item
                    .then(|| error.with_help("put all changes first: `move a -= k, b += k for k in 1..3`"));
            }
            "move" => "move a -= 1, b -= 1".to_owned(),
            "limit" if !self.after_the_word().starts_with("in ") => return None,
            "limit" => "limit a in 1..9, b in 1..9".to_owned(),
            keyword => format!("{keyword} a, b"),
        };
        (is_an_item && is_a_name).then(|| error.with_help(format!("write `{example}`")))
    }

    /// `gian`, `iff` and `For`, where a keyword could stand.
    fn misspelt_keyword(&self) -> Option<Error> {
        let word = self.word();
        let (near, likeness) = nearest(&word.to_lowercase(), KEYWORDS.into_iter())?;
        let is_alike = likeness >= 0.6 || near.chars().rev().eq(word.chars());
        let error = Error::rules(format!("unknown word `{}`", excerpt(word))).at(self.span_of_word());
        let is_known = RESERVED.contains(&word) || KEYWORDS.contains(&word) || starts_a_statement(word);
        (is_alike && !is_known).then(|| error.with_help(format!("did you mean `{near}`?")))
    }

    /// A bracket that the statement never closes, or one that closes nothing.
    fn lone_bracket(&self) -> Option<Error> {
        let next = self.text[self.at..].chars().next();
        if let Some((open, close)) = BRACKETS.into_iter().find(|(_, close)| Some(*close) == next) {
            // A bracket of the wrong kind is what the parser already speaks of.
            let error = Error::rules(format!("this `{close}` closes nothing")).at(self.at..self.at + 1);
            let help = format!("leave it out, or add its `{open}`");
            return open_brackets(self.before()).is_empty().then(|| error.with_help(help));
        }
        let places = open_brackets(&self.text[self.start..self.end()]);
        let (place, open, close) = places.into_iter().rfind(|(place, ..)| self.start + place < self.at)?;
        let error = Error::rules(format!("this `{open}` is never closed"));
        Some(error.at(self.start + place..self.start + place + 1).with_help(format!("add the missing `{close}`")))
    }

    /// The next `;`, or the next line that starts a statement.
    fn end(&self) -> usize {
        let rest = &self.text[self.at..];
        let mut breaks = rest.match_indices([';', LINE_ENDS[0], LINE_ENDS[1]]);
        let first_word = |place: usize| leading_name(rest[place + 1..].trim_start_matches([' ', '\t']));
        let found = breaks.find(|&(place, sign)| sign == ";" || starts_a_statement(first_word(place)));
        self.at + found.map_or(rest.len(), |(place, _)| place)
    }
}

fn starts_a_statement(word: &str) -> bool {
    STATEMENTS.contains(&word) || problem::parse::STATEMENTS.contains(&word)
}

/// The place and the two signs of each bracket that is open at the end of `text`, or that an outer one closes over.
fn open_brackets(text: &str) -> Vec<(usize, char, char)> {
    let mut places: [Vec<usize>; 3] = Default::default();
    for (place, sign) in text.char_indices() {
        for (open_ones, (open, close)) in places.iter_mut().zip(BRACKETS) {
            if sign == open {
                open_ones.push(place);
            } else if sign == close {
                open_ones.pop();
            }
        }
    }
    let mut open = Vec::new();
    for (open_ones, signs) in places.into_iter().zip(BRACKETS) {
        open.extend(open_ones.into_iter().map(|place| (place, signs.0, signs.1)));
    }
    open.sort_unstable();
    open
}

#[cfg(test)]
mod tests {
    use lastone_base::budget::Budget;

    use crate::ruleset::Ruleset;

    /// Each program has its mistake between `«` and `»`.
    fn assert_leads_to(fix: &str, programs: &[&str]) {
        for marked in programs {
            let text = marked.replace(['«', '»'], "");
            let error = Ruleset::parse(&text, &Budget::default()).expect_err(marked);
            let span = error.span().expect(marked);
            let found = format!("{}«{}»{}", &text[..span.start], &text[span.clone()], &text[span.end..]);
            assert_eq!(&found, marked, "{error}");
            assert!(error.to_string().contains(fix), "{marked}: {error}");
        }
    }

    #[test]
    fn changes_and_names_want_commas() {
        assert_leads_to(
            "comma",
            &[
                "state a, b; move a -= 1 «and» b -= 1",
                "state a[]; move a[0] -= 1 «&&» a[len(a[1:])] += 1",
                "state a, b; move a = 1 «and» b = 2",
                "state a, b; move a -= k «and» b = k for k in 1..3",
                "state a, b; move a -= 1 «b» -= 1",
                "state a «b»; move a -= 1",
                "state n «i» = 0; move n -= 1",
                "state a[] «b»[]; move a = b",
                "state a = 1 «and» b = 2; move a -= 1",
                "given m «and» k; state n; move n -= k",
                "heap n «passes» = 1; move n -= 1",
                "state a, b; move a -= 1; input a «b»",
                "state a, b; move a -= 1; limit a in 1..9 «b» in 1..9",
            ],
        );
        assert_leads_to("`move` of its own", &["state a, b; move a -= 1 «or» b -= 1"]);
        assert_leads_to("all changes first", &["state a, b; move a -= k for k in 1..3 «b» += 1"]);
        assert_leads_to("new line", &["state n «move» n -= 1"]);
    }

    #[test]
    fn slips_get_the_word_or_sign_that_was_meant() {
        for (meant, programs) in [
            ("gain", &["state n; move n -= 1 «gian» 2", "state n; move n -= 1 «Gain» 2"][..]),
            (
                "if",
                &["state n; move n -= 1 «iff» n > 2", "state n; move n -= (1 «fi» n else 2)", "state n; win «iff» n"],
            ),
            ("for", &["state n; move n -= k «fro» k in 1..3", "state a[]; move a = [x «forr» x in a]"]),
            ("in", &["state n; move n -= k for k «inn» 1..3"]),
            ("else", &["state n; move n -= (1 if n > 2 «esle» 2)"]),
            ("and", &["state n; move n -= 1 if n > 1 «adn» n < 9"]),
            ("state", &["«stat» n; move n -= 1", "«stat» n", "# the first game\n«sate» n\nmvoe n -= 1"]),
            ("move", &["given m\nstate n\n«mvoe» n -= m"]),
            ("<=", &["state n; move n -= 1 if n «=<» 5", "take any where k «=<» 5", "state n; win if n «< =» 5"]),
            (">=", &["state n; move n -= 1 if n «=>» 5"]),
            ("==", &["state n; move n -= 1 if n «===» 5"]),
            ("+=", &["state n; move n «=+» 1"]),
        ] {
            assert_leads_to(&format!("did you mean `{meant}`?"), programs);
        }
    }

    #[test]
    fn a_missing_bracket_is_no_missing_else() {
        assert_leads_to(
            "never closed",
            &[
                "given a[]; state i = 0; move i += 1 gain sum«(»a[i:] if i < len(a)",
                "given a[]\nstate i = 0\nmove i += 1 gain a«[»i if i < len(a)\nmove i += 2",
                "state n\nmove n -= «(»n/2\nmove n -= (1)",
                "state n; move n -= k for k in 1..min«(»3, n as \"take :)\" # )",
            ],
        );
        assert_leads_to("closes nothing", &["state n; move n -= (1 + 2)«)» if n > 4"]);
        assert_leads_to("`else`", &["state n; move n -= (1 if n > 2«)»"]);
    }

    #[test]
    fn a_slip_that_has_a_meaning_gets_a_warning() {
        for (text, advice) in [("state signed n; move n =- 1", "`-=`"), ("state a, b; move a = b and b = a", "comma")] {
            let warnings = Ruleset::warnings(text, &Budget::default());
            assert!(warnings.iter().any(|warning| warning.contains(advice)), "{text}: {warnings:?}");
        }
        for text in ["state signed n; move n = -1", "state a, b; move a = a > 1 and b = 2 if a = 1 and b = 2"] {
            assert!(Ruleset::parse(text, &Budget::default()).is_ok());
            assert_eq!(Ruleset::warnings(text, &Budget::default()), [""; 0], "{text}");
        }
    }
}
