//! Turns the typography of a pasted problem statement into ASCII, and remembers where each piece came from.

use std::borrow::Cow;
use std::ops::Range;

/// Source bytes between landmarks. A span is traced back by folding again from the landmark before it.
const LANDMARK_SPACING: usize = 64;

/// Text in ASCII spelling, with the way back to its source.
pub struct Folded<'a> {
    source: &'a str,
    text: Cow<'a, str>,
    landmarks: Vec<Landmark>,
}

#[derive(Clone, Copy, Default)]
struct Landmark {
    source: usize,
    folded: usize,
}

/// Whether [`fold`] leaves `text` as it is without a copy.
pub fn is_plain(text: &str) -> bool {
    text.is_ascii() && !text.contains('$') && !text.contains('\\')
}

/// Letter case, `·` and characters that have no ASCII spelling stay as they are.
pub fn fold(source: &str) -> Folded<'_> {
    if is_plain(source) {
        return Folded { source, text: Cow::Borrowed(source), landmarks: Vec::new() };
    }
    let mut text = String::with_capacity(source.len());
    let mut landmarks = Vec::new();
    let (mut at, mut next_landmark) = (0, 0);
    while at < source.len() {
        if at >= next_landmark {
            landmarks.push(Landmark { source: at, folded: text.len() });
            next_landmark = at + LANDMARK_SPACING;
        }
        at += fold_piece(source, at, &mut text);
    }
    Folded { source, text: Cow::Owned(text), landmarks }
}

impl Folded<'_> {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The bytes of the source that gave `span` of the folded text.
    pub fn source_span(&self, span: Range<usize>) -> Range<usize> {
        let first = self.origin(span.start);
        if span.is_empty() { first.start..first.start } else { first.start..self.origin(span.end - 1).end }
    }

    /// The piece of the source that gave one byte of the folded text.
    fn origin(&self, byte: usize) -> Range<usize> {
        if byte >= self.text.len() {
            return self.source.len()..self.source.len();
        }
        let Some(before) = self.landmarks.partition_point(|landmark| landmark.folded <= byte).checked_sub(1) else {
            return byte..byte + 1;
        };
        let Landmark { source: mut at, folded } = self.landmarks[before];
        let mut text = String::new();
        loop {
            let end = at + fold_piece(self.source, at, &mut text);
            if folded + text.len() > byte {
                return at..end;
            }
            at = end;
        }
    }
}

/// Folds the piece that starts at `at` onto `out`, and returns its length in the source.
fn fold_piece(source: &str, at: usize, out: &mut String) -> usize {
    let (before, rest) = source.split_at(at);
    let Some(first) = rest.chars().next() else { return 0 };
    let (len, spelling) = match first {
        '\\' => latex_command(rest).unwrap_or((1, "\\")),
        '{' if rest.starts_with("{,}") => (3, ","),
        '$' => {
            let after = rest.trim_start_matches('$');
            // Dropping it from `3$4` would make up the number 34.
            let parts_digits = before.ends_with(is_digit) && after.starts_with(is_digit);
            (rest.len() - after.len(), if parts_digits { "$" } else { "" })
        }
        _ if superscript(first).is_some() => return fold_exponent(rest, out),
        _ => match spelling(first) {
            Some(spelling) => (first.len_utf8(), spelling),
            None => {
                out.push(narrow(first));
                return first.len_utf8();
            }
        },
    };
    match spelling {
        THIN_SPACE if joins_groups(before, &rest[len..]) => {}
        THIN_SPACE => out.push(' '),
        _ => out.push_str(spelling),
    }
    len
}

const THIN_SPACE: &str = "\u{2009}";

fn spelling(c: char) -> Option<&'static str> {
    Some(match c {
        '×' | '⋅' | '∙' | '∗' | '✕' => "*",
        '−' | '\u{2010}'..='\u{2015}' | '﹣' => "-",
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≠' => "!=",
        '…' | '‥' | '⋯' => "..",
        '‘' | '’' | '‚' => "'",
        '“' | '”' | '„' => "\"",
        '、' => ",",
        'ˆ' => "^",
        '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{200a}' | '\u{202f}' => THIN_SPACE,
        _ if is_invisible(c) => "",
        _ if !c.is_ascii() && c.is_whitespace() => " ",
        _ => return None,
    })
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}' | '\u{202c}' | '\u{202d}' | '\u{2060}' | '\u{feff}')
}

/// The ASCII twin of a full-width character.
fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        _ => c,
    }
}

fn is_digit(c: char) -> bool {
    narrow(c).is_ascii_digit()
}

fn latex_command(text: &str) -> Option<(usize, &'static str)> {
    let letters = text.bytes().skip(1).take_while(u8::is_ascii_alphabetic).count();
    let len = 1 + letters.max(1);
    let spelling = match text.get(1..len)? {
        "times" | "cdot" => "*",
        "le" | "leq" | "leqslant" => "<=",
        "ge" | "geq" | "geqslant" => ">=",
        "ne" | "neq" => "!=",
        "dots" | "ldots" | "cdots" => "..",
        "{" => "{",
        "}" => "}",
        "," => THIN_SPACE,
        _ => return None,
    };
    Some((len, spelling))
}

fn superscript(c: char) -> Option<char> {
    match c {
        '¹' => Some('1'),
        '²' => Some('2'),
        '³' => Some('3'),
        '⁰' | '⁴'..='⁹' => char::from_digit(c as u32 - '⁰' as u32, 10),
        '⁺' => Some('+'),
        '⁻' => Some('-'),
        'ⁿ' => Some('n'),
        'ᵏ' => Some('k'),
        _ => None,
    }
}

fn fold_exponent(text: &str, out: &mut String) -> usize {
    let after = text.trim_start_matches(|c| superscript(c).is_some() || is_invisible(c));
    let raised = &text[..text.len() - after.len()];
    let exponent = || raised.chars().filter_map(superscript);
    // Brackets keep `2³¹⁻¹` together, and `10²3` apart.
    let runs_on = |c| narrow(c).is_alphanumeric() || "_^".contains(narrow(c));
    let mut following = after.chars().filter(|&c| c != '$' && !is_invisible(c)).skip_while(|&c| narrow(c) == '.');
    let bare = exponent().all(|c| c.is_ascii_digit()) && !following.next().is_some_and(runs_on);
    out.push_str(if bare { "^" } else { "^(" });
    out.extend(exponent());
    out.push_str(if bare { "" } else { ")" });
    raised.len()
}

/// Whether a thin space here stands inside a number such as `12 345 678`.
fn joins_groups(before: &str, after: &str) -> bool {
    let left = before.chars().rev().take(4).take_while(|&c| is_digit(c)).count();
    let right = after.chars().take(4).take_while(|&c| is_digit(c)).count();
    (1..=3).contains(&left) && right == 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_text_becomes_ascii() {
        for (pasted, ascii) in [
            ("10⁹ + 2³¹−1", "10^9 + 2^31-1"),
            ("2³¹⁻¹ 10²3", "2^(31-1) 10^(2)3"),
            ("$2\\times 10^{5}$, 2⋅3×4", "2* 10^{5}, 2*3*4"),
            ("１２，３ Ａ", "12,3 A"),
            ("\u{feff}1–3 ≤ ≥ ≠ … “a” ‘b’", "1-3 <= >= != .. \"a\" 'b'"),
            ("1\u{a0}000\u{202f}000 3\u{a0}4 1234\u{2009}567 1\\,000", "1000000 3 4 1234 567 1000"),
            ("0·77 Misère 3$4 \\alpha \\é", "0·77 Misère 3$4 \\alpha \\é"),
        ] {
            assert_eq!(fold(pasted).as_str(), ascii);
        }
        assert!(matches!(fold("take 1..3").text, Cow::Borrowed(_)));
    }

    #[test]
    fn spans_lead_back_to_whole_characters() {
        let source = "\u{feff}１２ $10⁹$ é ".repeat(20) + "−x";
        let folded = fold(&source);
        let text = folded.as_str();
        let traced = |piece: &str| {
            let start = text.rfind(piece).unwrap();
            &source[folded.source_span(start..start + piece.len())]
        };
        assert_eq!([traced("12"), traced("10^9"), traced("-x")], ["１２", "10⁹", "−x"]);
        for start in 0..text.len() + 2 {
            for len in 0..4 {
                assert!(source.get(folded.source_span(start..start + len)).is_some());
            }
        }
    }
}
