//! Number literals, and arithmetic that stays within [`DIGITS`].

use std::f64::consts::LOG10_2;

use dashu_base::{BitTest, Sign};
use dashu_int::{IBig, UBig};

use crate::error::{Error, Result, excerpt};
use crate::limits::DIGITS;

/// Reads the unsigned literal that starts `text`, and returns it with its length in bytes. An error's span is in `text`.
pub fn read(text: &str) -> Result<(UBig, usize)> {
    let literal = Literal::scan(text, false)?;
    Ok((literal.value()?, literal.text.len()))
}

/// The parts of a literal such as `1_000.5e3`.
pub struct Literal<'a> {
    pub text: &'a str,
    whole: &'a str,
    fraction: &'a str,
    /// With its sign, if one is written.
    exponent: &'a str,
}

impl<'a> Literal<'a> {
    /// With `thousands`, commas between the digits belong to the number.
    pub fn scan(text: &'a str, thousands: bool) -> Result<Self> {
        let bytes = text.as_bytes();
        let digits = |from: usize| count_digits(bytes.get(from..).unwrap_or_default());
        let mut end = digits(0);
        if end == 0 {
            return Err(Error::input(format!("`{}` is not a number", excerpt(text))).at(0..0));
        }
        loop {
            let group = match bytes.get(end) {
                Some(b'_') => digits(end + 1),
                Some(b',') if thousands => digits(end + 1),
                Some(b'\'') if digits(end + 1) == 3 => 3,
                _ => 0,
            };
            if group == 0 {
                break;
            }
            end += 1 + group;
        }
        let (whole, mut fraction, mut exponent) = (&text[..end], "", "");
        if bytes.get(end) == Some(&b'.') && digits(end + 1) > 0 {
            fraction = &text[end + 1..][..digits(end + 1)];
            end += 1 + fraction.len();
        }
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            let sign = usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
            if digits(end + 1 + sign) > 0 {
                exponent = &text[end + 1..][..sign + digits(end + 1 + sign)];
                end += 1 + exponent.len();
            }
        }
        Ok(Self { text: &text[..end], whole, fraction, exponent })
    }

    pub fn has_exponent(&self) -> bool {
        !self.exponent.is_empty()
    }

    pub fn has_fraction(&self) -> bool {
        !self.fraction.is_empty()
    }

    /// Whether this is how a spreadsheet shows a number whose last digits it has dropped: `1.23457E+18`.
    pub fn looks_rounded(&self) -> bool {
        const FIRST_EXPONENT_SHOWN: i64 = 11;
        self.exponent.starts_with('+')
            && self.exponent() > self.fraction.len() as i64
            && (self.has_fraction() || self.exponent() >= FIRST_EXPONENT_SHOWN)
    }

    pub fn value(&self) -> Result<UBig> {
        if let Ok(number) = self.text.parse::<u64>() {
            return Ok(number.into());
        }
        if !self.has_exponent() && self.fraction.len() == 3 && self.whole.len() <= 3 && !self.whole.starts_with('0') {
            let Self { text, whole, fraction, .. } = self;
            let help = match *fraction {
                "000" => format!("write `{whole}` or `{whole}{fraction}`"),
                _ => format!("only whole numbers will do; write `{whole}{fraction}` for thousands"),
            };
            let message = format!("`{text}` is ambiguous: the point may mark decimals or thousands");
            return Err(Error::input(message).with_help(help).at(0..text.len()));
        }
        self.times_ten_to(self.exponent())
    }

    /// The digits before any `e`, times a power of ten.
    pub fn times_ten_to(&self, exponent: i64) -> Result<UBig> {
        let digits = || self.whole.bytes().chain(self.fraction.bytes()).filter(u8::is_ascii_digit);
        let leading = digits().take_while(|&digit| digit == b'0').count();
        let trailing = digits().rev().take_while(|&digit| digit == b'0').count();
        let Some(significant) = digits().count().checked_sub(leading + trailing) else { return Ok(UBig::ZERO) };
        let zeros = exponent.saturating_add(trailing as i64 - self.fraction.len() as i64);
        if zeros < 0 {
            return Err(Error::input(format!("`{}` is not a whole number", excerpt(self.text))).at(0..self.text.len()));
        }
        if zeros.saturating_add(significant as i64) > DIGITS as i64 {
            return Err(too_many_digits().at(0..self.text.len()));
        }
        let kept: String = digits().skip(leading).take(significant).map(char::from).collect();
        let number = UBig::from_str_radix(&kept, 10).expect("decimal digits");
        Ok(number * ten_to(zeros as usize))
    }

    fn exponent(&self) -> i64 {
        match self.exponent.parse() {
            Ok(exponent) => exponent,
            Err(_) if self.exponent.is_empty() => 0,
            Err(_) if self.exponent.starts_with('-') => i64::MIN,
            Err(_) => i64::MAX,
        }
    }
}

pub fn count_digits(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// `base^exponent`, where that is a whole number within the limit.
pub fn power(base: &IBig, exponent: &IBig) -> Result<IBig> {
    if *base == IBig::ONE || exponent.is_zero() {
        return Ok(IBig::ONE);
    }
    if *base == IBig::NEG_ONE {
        return Ok(if exponent.bit(0) { IBig::NEG_ONE } else { IBig::ONE });
    }
    match (exponent.sign(), base.is_zero()) {
        (Sign::Negative, true) => Err(Error::input("a negative power of 0 divides by zero")),
        (Sign::Negative, false) => Err(Error::input("a negative power is not a whole number")),
        (Sign::Positive, true) => Ok(IBig::ZERO),
        (Sign::Positive, false) => {
            let exponent = usize::try_from(exponent).map_err(|_| too_many_digits())?;
            if *base == IBig::from(10) {
                return if exponent < DIGITS { Ok(ten_to(exponent).into()) } else { Err(too_many_digits()) };
            }
            compute_within_limit(log10(base) * exponent as f64, || base.pow(exponent))
        }
    }
}

/// `a * b`, where that is within the limit.
pub fn product(a: &IBig, b: &IBig) -> Result<IBig> {
    if a.bit_len() + b.bit_len() < DIGITS {
        return Ok(a * b);
    }
    compute_within_limit(log10(a) + log10(b), || a * b)
}

/// Passes on a number that is already computed, such as a sum, if it is within the limit.
pub fn within_limit(number: IBig) -> Result<IBig> {
    if number.bit_len() < DIGITS { Ok(number) } else { compute_within_limit(log10(&number), || number) }
}

/// Only a result that the logarithm cannot tell from the limit is computed before it is refused.
fn compute_within_limit(log10: f64, compute: impl FnOnce() -> IBig) -> Result<IBig> {
    const ROUNDING: f64 = 1e-6;
    if log10 < DIGITS as f64 - ROUNDING {
        return Ok(compute());
    }
    if log10 > DIGITS as f64 + ROUNDING {
        return Err(too_many_digits());
    }
    let (sign, size) = compute().into_parts();
    if size < ten_to(DIGITS) { Ok(IBig::from_parts(sign, size)) } else { Err(too_many_digits()) }
}

fn log10(number: &IBig) -> f64 {
    let dropped = number.bit_len().saturating_sub(64);
    (number >> dropped).to_f64().value().abs().log10() + dropped as f64 * LOG10_2
}

fn ten_to(exponent: usize) -> UBig {
    UBig::from(10u8).pow(exponent)
}

fn too_many_digits() -> Error {
    Error::limit(format!("the number is too large: the limit is {DIGITS} digits"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn a_literal_ends_where_it_should() {
        for (text, value, len) in [
            ("12", 12u64, 2),
            ("1_000_", 1000, 5),
            ("1'000'0", 1000, 5),
            ("1e18", 1_000_000_000_000_000_000, 4),
            ("1.5E+3x", 1500, 6),
            ("1.000e3", 1000, 7),
            ("1200e-2", 12, 7),
            ("12.0", 12, 4),
            ("1..3", 1, 1),
            ("1,000", 1, 1),
            ("2even", 2, 1),
            ("0.000", 0, 5),
            ("0e99999999999999999999", 0, 22),
        ] {
            assert_eq!(read(text).unwrap(), (value.into(), len), "{text}");
        }
    }

    #[test]
    fn fractions_and_giants_are_refused() {
        for text in ["", "x", "2.5", "1.000", "1.25e1", "1e-1", "1e-99999999999999999999"] {
            assert_eq!(read(text).unwrap_err().kind(), ErrorKind::Input, "{text}");
        }
        for text in ["1e2000000", "1e99999999999999999999", &"7".repeat(DIGITS + 1)] {
            assert_eq!(read(text).unwrap_err().kind(), ErrorKind::Limit);
        }
    }

    #[test]
    fn arithmetic_stops_at_the_limit() {
        let raised = |base: i64, exponent: i64| power(&base.into(), &exponent.into());
        for (base, exponent, value) in [(-2, 3, -8), (0, 0, 1), (0, i64::MAX, 0), (-1, -3, -1), (-1, -2, 1), (1, -5, 1)]
        {
            assert_eq!(raised(base, exponent).unwrap(), value.into());
        }
        assert_eq!(raised(2, -1).unwrap_err().kind(), ErrorKind::Input);
        assert_eq!(raised(10, DIGITS as i64).unwrap_err().kind(), ErrorKind::Limit);
        let largest = raised(2, (DIGITS as f64 / LOG10_2) as i64).unwrap();
        assert_eq!(product(&largest, &IBig::ZERO).unwrap(), IBig::ZERO);
        assert_eq!(product(&largest, &IBig::from(-2)).unwrap_err().kind(), ErrorKind::Limit);
        assert_eq!(within_limit(&largest + &largest).unwrap_err().kind(), ErrorKind::Limit);
    }
}
