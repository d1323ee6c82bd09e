//! One number, written as a literal or a formula.
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = signed (("*" | "·" | "x") signed)*
//! signed  = ["+" | "-"] atom [("^" | "**") signed]
//! atom    = literal | "(" sum ")" | "{" sum "}" | quote sum quote
//! ```

use dashu_base::BitTest;
use dashu_int::IBig;

use super::commas::Commas;
use super::numbers::heap_bytes;
use crate::budget::{Budget, Meter};
use crate::error::{Error, Result, excerpt};
use crate::input::literal::{self, Literal};
use crate::limits::NESTING;

/// A place in folded text, from which formulas are read.
pub(super) struct FormulaText<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) commas: Commas,
    /// The first literal that a spreadsheet may have rounded.
    pub(super) rounded: Option<&'a str>,
    /// Whether the last formula had a product, a power or brackets, and not just numbers and signs.
    pub(super) computed: bool,
    /// Whether the last formula had `+` or `-` between terms.
    pub(super) summed: bool,
    plural: &'static str,
    depth: usize,
    budget: &'a Budget,
    meter: Meter<'a>,
}

impl<'a> FormulaText<'a> {
    pub(super) fn new(text: &'a str, commas: Commas, plural: &'static str, budget: &'a Budget) -> Self {
        let meter = budget.meter();
        Self { text, at: 0, commas, rounded: None, computed: false, summed: false, plural, depth: 0, budget, meter }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn formula(&mut self) -> Result<IBig> {
        (self.computed, self.summed) = (false, false);
        match self.bare_number() {
            Some(number) => self.meter.spend(16).map(|()| number.into()),
            None => self.sum(),
        }
    }

    /// A short cut for the bulk of a long list: digits that nothing can continue.
    fn bare_number(&mut self) -> Option<u64> {
        let (digits, after) = self.rest().split_at(literal::count_digits(self.rest().as_bytes()));
        let number = digits.parse().ok().filter(|_| matches!(after.as_bytes(), [] | [b' ', b'0'..=b'9', ..]))?;
        self.at += digits.len();
        Some(number)
    }

    fn sum(&mut self) -> Result<IBig> {
        let start = self.at;
        let mut total = self.product()?;
        loop {
            let gap = gap(self.rest());
            let ahead = &self.rest()[gap..];
            let is_sign = gap > 0 && self.depth == 0 && !ahead.get(1..).is_some_and(|after| after.starts_with(' '));
            if !ahead.starts_with(['+', '-']) || is_sign {
                return Ok(total);
            }
            self.summed = true;
            self.pass(gap + 1);
            let term = self.holding(&total, Self::product)?;
            self.spend_on(&total)?;
            total = if ahead.starts_with('+') { total + term } else { total - term };
            total = literal::within_limit(total).map_err(|error| error.at(start..self.at))?;
        }
    }

    fn product(&mut self) -> Result<IBig> {
        let start = self.at;
        let mut total = self.signed()?;
        while let Some(len) = times_sign(self.rest()) {
            self.computed = true;
            self.pass(len);
            let factor = self.holding(&total, Self::signed)?;
            total = literal::product(&total, &factor).map_err(|error| error.at(start..self.at))?;
            self.spend_on(&total)?;
        }
        Ok(total)
    }

    fn signed(&mut self) -> Result<IBig> {
        let negative = self.rest().starts_with('-');
        self.at += usize::from(negative || self.rest().starts_with('+'));
        let start = self.at;
        let mut value = self.atom()?;
        if let Some(len) = power_sign(self.rest()) {
            self.computed = true;
            self.pass(len);
            let exponent = self.holding(&value, |cursor| cursor.nested(Self::signed))?;
            value = literal::power(&value, &exponent).map_err(|error| error.at(start..self.at))?;
            self.spend_on(&value)?;
        }
        Ok(if negative { -value } else { value })
    }

    fn atom(&mut self) -> Result<IBig> {
        let start = self.at;
        let close = match self.rest().bytes().next() {
            Some(b'0'..=b'9') => return self.literal(),
            Some(b'(') => ')',
            Some(b'{') => '}',
            Some(quote @ (b'"' | b'\'')) => char::from(quote),
            _ => return Err(self.unreadable()),
        };
        self.computed |= matches!(close, ')' | '}');
        self.pass(1);
        let value = self.nested(Self::sum)?;
        self.pass(0);
        if !self.rest().starts_with(close) {
            let message = format!("`{close}` is missing after `{}`", excerpt(self.text[start..self.at].trim_end()));
            return Err(Error::input(message).at(start..self.at));
        }
        self.at += 1;
        Ok(value)
    }

    fn literal(&mut self) -> Result<IBig> {
        let (start, rest) = (self.at, self.rest());
        let placed = |error: Error| {
            let span = error.span().unwrap_or_default();
            error.at(start + span.start..start + span.end)
        };
        // A run of digits and commas is judged once, at its start: `3,4,500` does not end in 4500.
        let inside_run = matches!(self.text.as_bytes()[..start], [.., b'0'..=b'9', b',']);
        let thousands = !inside_run && self.commas.join(rest, self.plural).map_err(placed)?;
        let literal = Literal::scan(rest, thousands).map_err(placed)?;
        self.at += literal.text.len();
        self.computed |= literal.has_exponent();
        if literal.looks_rounded() {
            self.rounded.get_or_insert(literal.text);
        }
        let exponent = match literal.has_fraction() && !literal.has_exponent() && !is_exponent(&self.text[..start]) {
            true => self.power_of_ten()?,
            false => None,
        };
        let value = exponent.map_or_else(|| literal.value(), |exponent| literal.times_ten_to(exponent));
        let value = value.map_err(placed)?.into();
        self.spend_on(&value)?;
        Ok(value)
    }

    /// Reads the `*10^5` of `2.5*10^5`, which makes a whole number of a fraction, and returns its exponent.
    fn power_of_ten(&mut self) -> Result<Option<i64>> {
        let Some(times) = times_sign(self.rest()) else { return Ok(None) };
        let factor = self.rest()[times..].trim_start_matches(' ');
        let Some(raised) = factor.strip_prefix("10").and_then(power_sign) else { return Ok(None) };
        self.at = self.text.len() - factor.len();
        self.pass("10".len() + raised);
        self.computed = true;
        let exponent = self.nested(Self::signed)?;
        Ok(Some(i64::try_from(&exponent).unwrap_or(if exponent < IBig::ZERO { i64::MIN } else { i64::MAX })))
    }

    /// Moves past `len` bytes and the spaces after them.
    fn pass(&mut self, len: usize) {
        self.at += len;
        self.at += gap(self.rest());
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<IBig>) -> Result<IBig> {
        if self.depth >= NESTING {
            let message = format!("brackets and powers are nested too deeply: the limit is {NESTING}");
            return Err(Error::limit(message).at(self.at..self.at));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Reads a right operand while the left one counts against the memory.
    fn holding(&mut self, left: &IBig, read: impl FnOnce(&mut Self) -> Result<IBig>) -> Result<IBig> {
        let mut lease = self.budget.lease();
        lease.grow(heap_bytes(left))?;
        read(self)
    }

    fn spend_on(&mut self, number: &IBig) -> Result<()> {
        self.meter.spend(16 + number.bit_len() as u64)
    }

    /// The error for text at the cursor that is no part of a number.
    pub(super) fn unreadable(&self) -> Error {
        let is_break = |c: char| c.is_ascii_whitespace() || c == ',' || c == ';';
        let start = self.text[..self.at].trim_end_matches(|c| !is_break(c)).len();
        let end = self.text.len() - self.rest().trim_start_matches(|c| !is_break(c)).len();
        let word = &self.text[start..end];
        let error = match self.rest().chars().next() {
            Some(next) if word.is_empty() && !next.is_ascii_whitespace() => {
                return Error::input(format!("a number is missing before `{next}`")).at(self.at..self.at + 1);
            }
            _ if word.is_empty() => Error::input("a number is missing after the operator"),
            _ => Error::input(format!("`{}` is not a whole number", excerpt(word))),
        };
        let help = match self.rest().chars().next() {
            Some('[' | ']' | '(' | ')' | '{' | '}') => "brackets come in pairs, and one pair holds the whole list",
            Some('x' | 'X' | '·') if self.at > start => "write digits in base ten, and `*` to multiply",
            _ if word.contains("..") => "write each number out; a range is not a list",
            _ => "write numbers such as `12`, `1e18` or `2^31-1`",
        };
        error.with_help(help).at(start..end)
    }
}

/// The spaces that start `text`. A formula runs over neither a tab nor the end of a line.
fn gap(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b' ').count()
}

/// The length of the power sign that starts `text`, with the spaces before it.
fn power_sign(text: &str) -> Option<usize> {
    let gap = gap(text);
    match text.as_bytes()[gap..] {
        [b'^', ..] => Some(gap + 1),
        [b'*', b'*', ..] => Some(gap + 2),
        _ => None,
    }
}

/// The length of the multiplication sign that starts `text`, with the spaces before it.
fn times_sign(text: &str) -> Option<usize> {
    let ahead = &text[gap(text)..];
    // `2·5` may be a decimal and `0x10` hexadecimal, so these signs count only before a power.
    let before_power = |after: &&str| {
        let factor = &after[gap(after)..];
        power_sign(&factor[literal::count_digits(factor.as_bytes())..]).is_some()
    };
    let after = ahead.strip_prefix('*').or_else(|| ahead.strip_prefix(['·', 'x', 'X']).filter(before_power))?;
    Some(text.len() - after.len())
}

/// Whether what follows `before` is an exponent, as the fraction in `2^1.5*10^3` is.
fn is_exponent(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '+', '-']);
    before.ends_with('^') || before.ends_with("**")
}
