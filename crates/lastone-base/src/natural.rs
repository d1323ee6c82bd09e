//! Whole numbers of any size.

use std::fmt;

use dashu_base::BitTest;
use dashu_int::UBig;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A whole number from 0 up, of any size: a heap, an amount, a Grundy value or a count.
///
/// It parses from anything that a heap may be written as, and serialises as a decimal string, so that no JSON
/// reader rounds it.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Natural(#[doc(hidden)] pub UBig);

impl Natural {
    /// The number, if it fits in 64 bits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        small(&self.0)
    }

    /// The number with these bytes, least significant first.
    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        Self(UBig::from_le_bytes(bytes))
    }

    /// The number's bytes, least significant first.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.0.to_le_bytes().into_vec()
    }
}

impl From<u64> for Natural {
    #[inline]
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_u64() {
            Some(number) => fmt::Display::fmt(&number, f),
            None => fmt::Display::fmt(&self.0, f),
        }
    }
}

impl fmt::Debug for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Natural {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads only the decimal string that it is serialised as.
impl<'de> Deserialize<'de> for Natural {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let is_decimal = text.len() <= crate::limits::DIGITS && text.bytes().all(|byte| byte.is_ascii_digit());
        let number = is_decimal.then(|| text.parse().ok()).flatten();
        number.map(Self).ok_or_else(|| de::Error::custom("expected a whole number in decimal digits"))
    }
}

#[inline]
pub fn big(number: u64) -> UBig {
    number.into()
}

#[inline]
pub fn small(number: &UBig) -> Option<u64> {
    number.try_into().ok()
}

/// The number, or `u64::MAX` if it is larger.
#[inline]
pub fn clamped(number: &UBig) -> u64 {
    small(number).unwrap_or(u64::MAX)
}

/// About how many [`Meter`](crate::budget::Meter) steps one pass over the number takes.
#[inline]
pub fn weight(number: &UBig) -> u64 {
    8 + number.bit_len() as u64 / 16
}

/// The bytes that the number holds outside itself.
#[inline]
pub fn bytes_outside(number: &UBig) -> u64 {
    match number.as_words().len() as u64 {
        ..=2 => 0,
        words => 32 + 9 * words,
    }
}

/// The number for a sentence: in full while that is readable, and otherwise its size and last digits.
pub fn brief(number: &UBig) -> String {
    if number.bit_len() <= 200 {
        return number.to_string();
    }
    let digits = (number.bit_len() as f64 * std::f64::consts::LOG10_2).round();
    format!("…{:09} (about {digits} digits)", number % 1_000_000_000u64)
}
