//! Reads take-and-break codes: `0.77`, `.77`, `0x0.28`, `0.[3]`, `4!.0`.

use lastone_base::error::{Result, excerpt};
use lastone_base::input::literal;
use lastone_kernels::code::{Code, Digit};

use crate::expr::cursor::Cursor;

/// Reads a code, if one comes next.
pub(super) fn code(cursor: &mut Cursor) -> Result<Option<Code>> {
    let (start, rest) = (cursor.at(), cursor.rest());
    let is_part = |c: char| c.is_ascii_alphanumeric() || "![].·".contains(c);
    let text = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
    let (is_hexadecimal, body) = text.strip_prefix("0x").map_or((false, text), |body| (true, body));
    let Some((whole, fraction)) = body.split_once(['.', '·']) else { return Ok(None) };
    let is_one_digit = digits(whole).is_some_and(|whole| whole.len() <= 1);
    if !is_one_digit || fraction.is_empty() || fraction.contains('.') {
        return Ok(None);
    }
    let first = digits(whole).and_then(|whole| whole.first().copied()).unwrap_or_default();
    let is_a_start = first.bits & 3 == 0;
    let is_scientific = text.contains('e') && literal::read(text).is_ok_and(|(_, used)| used == text.len());
    if !is_a_start && is_scientific {
        return Ok(None);
    }
    cursor.advance(text.len());
    let quoted = excerpt(text);
    if !is_a_start {
        let error = cursor.error_since(start, format!("`{quoted}` is not a code: a code starts with 0, 4, 8 or C"));
        return Err(error.with_help("for a range write `1..3`, and for a list `1,3`"));
    }
    let (leading, repeating) =
        fraction.strip_suffix(']').and_then(|open| open.split_once('[')).unwrap_or((fraction, ""));
    let (Some(mut leading), Some(repeating)) = (digits(leading), digits(repeating)) else {
        let error = cursor.error_since(start, format!("`{quoted}` is not a code: its digits are 0 to 9 and A to F"));
        return Err(error.with_help("repeating digits stand last, in brackets, as in `0.1[3]`"));
    };
    leading.insert(0, first);
    if !is_hexadecimal && matches!(leading.iter().chain(&repeating).map(|digit| digit.bits).max(), Some(8 | 9)) {
        let error = cursor.error_since(start, format!("`{quoted}` has an 8 or a 9, which no octal code has"));
        return Err(error.with_help(format!("if it is hexadecimal, write `0x{quoted}`")));
    }
    Ok(Some(Code::new(leading, repeating)))
}

fn digits(text: &str) -> Option<Vec<Digit>> {
    let mut digits = Vec::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        digits.push(Digit::new(c.to_digit(16)? as u8, chars.next_if_eq(&'!').is_some()));
    }
    Some(digits)
}
