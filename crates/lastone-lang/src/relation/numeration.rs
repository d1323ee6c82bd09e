//! Ways to write numbers for automata: bases, and Ostrowski's systems such as Zeckendorf's.

use std::fmt;

use dashu_base::BitTest;
use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::{clamped, small, weight};
use smallvec::SmallVec;

pub type Digits = SmallVec<[u8; 96]>;

/// Place values U(0) = 1 and U(m+1) = a·U(m) + b·U(m−1), with greedy digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeration {
    a: u8,
    /// 0 for a base. Otherwise 1, and then the digit `a` is followed by 0.
    b: u8,
    /// U(−1). Where it is 0 and `b` is 1, a number does not end in the digit `a`.
    before: u8,
    /// Whether numbers start together, and a shorter one is followed by blanks. Otherwise it has leading zeros.
    is_left: bool,
}

impl Numeration {
    pub const BINARY: Self = Self::of_base(2);
    pub const ZECKENDORF: Self = Self::ostrowski(1, 1);
    pub const PELL: Self = Self::ostrowski(2, 0);
    pub const LARGEST_BASE: u8 = 16;

    /// Those that are tried, in order. A power of a base, or other first places, would recognise the same sets.
    pub const ALL: [Self; 9] = [
        Self::BINARY,
        Self::ZECKENDORF,
        Self::of_base(3),
        Self::PELL,
        Self::ostrowski(3, 1),
        Self::of_base(5),
        Self::of_base(6),
        Self::of_base(7),
        Self::of_base(10),
    ];

    pub const fn of_base(base: u8) -> Self {
        Self { a: base, b: 0, before: 0, is_left: false }
    }

    const fn ostrowski(a: u8, before: u8) -> Self {
        Self { a, b: 1, before, is_left: false }
    }

    /// The blank is written as one more digit, `base` itself. The number 0 is all blanks.
    pub const fn aligned_left(base: u8) -> Self {
        Self { is_left: true, ..Self::of_base(base) }
    }

    pub fn is_aligned_left(self) -> bool {
        self.is_left
    }

    /// The one with the same digits, in which automata can add.
    pub fn aligned_right(self) -> Self {
        Self { is_left: false, ..self }
    }

    pub fn base(self) -> Option<u32> {
        (self.b == 0).then_some(self.a.into())
    }

    /// The number of digits, with any blank.
    #[inline]
    pub fn radix(self) -> usize {
        usize::from(self.a + self.b) + usize::from(self.is_left)
    }

    /// The digit that fills up a shorter number.
    #[inline]
    pub fn padding(self) -> usize {
        if self.is_left { self.a.into() } else { 0 }
    }

    #[inline]
    pub fn is_blank(self, digit: usize) -> bool {
        self.is_left && digit == self.padding()
    }

    /// `a`, `b` and U(1).
    pub fn recurrence(self) -> (u32, u32, u32) {
        (self.a.into(), self.b.into(), (self.a + self.before).into())
    }

    /// The word before "digits".
    pub fn adjective(self) -> String {
        match self.base() {
            Some(2) => "binary".to_owned(),
            Some(10) => "decimal".to_owned(),
            _ => self.aligned_right().to_string().replace("base ", "base-"),
        }
    }

    /// Whether only the [`padding`](Self::padding) may follow `digit`.
    #[inline]
    pub fn is_top(self, digit: usize) -> bool {
        (self.b == 1 || self.is_left) && digit == usize::from(self.a)
    }

    pub fn may_end_on_top(self) -> bool {
        self.before == 1 || self.is_left
    }

    /// Appends a digit to a prefix (p, q), which is worth p·U(m) + q·U(m−1) while m digits are left.
    #[inline]
    pub fn append(self, (p, q): (i64, i64), digit: i64) -> (i64, i64) {
        (i64::from(self.a) * p + q + digit, i64::from(self.b) * p)
    }

    /// What a prefix is worth when no digit is left.
    #[inline]
    pub fn worth(self, (p, q): (i64, i64)) -> i64 {
        p + q * i64::from(self.before)
    }

    /// (U(m), U(m−1)) for m from 0 on.
    pub fn places(self) -> impl Iterator<Item = (UBig, UBig)> {
        let next = move |(place, lower): &(UBig, UBig)| Some((place * self.a + lower * self.b, place.clone()));
        std::iter::successors(Some((UBig::ONE, self.before.into())), next)
    }

    /// The first [`places`](Self::places), to well past any table.
    pub fn small_places(self) -> Vec<(i64, i64)> {
        let places = self.places().map(|(place, lower)| (clamped(&place) as i64, clamped(&lower) as i64));
        places.take_while(|(place, _)| *place < 1 << 32).collect()
    }

    /// The digits of `number`, most significant first. 0 has none.
    pub fn digits(self, number: &UBig, meter: &mut Meter) -> Result<Digits> {
        meter.spend(2 * weight(number))?;
        if self.base() == Some(2) {
            return Ok(match small(number) {
                Some(word) => (0..number.bit_len()).rev().map(|place| (word >> place & 1) as u8).collect(),
                None => (0..number.bit_len()).rev().map(|place| number.bit(place).into()).collect(),
            });
        } else if let Some(word) = small(number).filter(|&word| word < 1 << 60) {
            return Ok(self.digits_of_word(word));
        } else if self.b == 0 {
            let text = number.in_radix(self.a).to_string();
            return Ok(text.chars().filter_map(|digit| digit.to_digit(36)).map(|digit| digit as u8).collect());
        }
        let (mut place, mut lower, mut len) = (UBig::ONE, UBig::from(self.before), 0);
        while place <= *number {
            meter.spend(weight(&place))?;
            (place, lower, len) = (&place * self.a + lower, place, len + 1);
        }
        let (mut rest, mut digits) = (number.clone(), Digits::from_elem(0, len));
        for digit in &mut digits {
            meter.spend(weight(&place))?;
            (lower, place) = (place - &lower * self.a, lower);
            while rest >= place {
                rest -= &place;
                *digit += 1;
            }
        }
        Ok(digits)
    }

    fn digits_of_word(self, mut word: u64) -> Digits {
        let (a, b) = (u64::from(self.a), u64::from(self.b));
        let next = |&(place, lower): &(u64, u64)| Some((a * place + b * lower, place)).filter(|it| it.0 <= word);
        let first = (word > 0).then_some((1, self.before.into()));
        let places: SmallVec<[u64; 96]> = std::iter::successors(first, next).map(|(place, _)| place).collect();
        let digit = |place: &u64| {
            let digit = word / place;
            word -= digit * place;
            digit as u8
        };
        places.iter().rev().map(digit).collect()
    }

    /// The digits of each number, filled up to one length.
    pub fn aligned(self, numbers: &[UBig], meter: &mut Meter) -> Result<Vec<Digits>> {
        let mut words = numbers.iter().map(|number| self.digits(number, meter)).collect::<Result<Vec<_>>>()?;
        let len = words.iter().map(Digits::len).max().unwrap_or(0);
        words.iter_mut().for_each(|word| self.pad(word, len));
        Ok(words)
    }

    pub fn pad(self, word: &mut Digits, len: usize) {
        let at = if self.is_left { word.len() } else { 0 };
        word.insert_many(at, std::iter::repeat_n(self.padding() as u8, len - word.len()));
    }

    pub fn number(self, digits: &[u8], meter: &mut Meter) -> Result<UBig> {
        if self.b == 0 {
            meter.spend(4 * digits.len() as u64)?;
            let digits = digits.iter().filter(|&&digit| !self.is_blank(digit.into()));
            let text: String = digits.filter_map(|&digit| char::from_digit(digit.into(), 36)).collect();
            return Ok(UBig::from_str_radix(&text, self.a.into()).unwrap_or_default());
        }
        let (mut p, mut q) = (UBig::ZERO, UBig::ZERO);
        for &digit in digits {
            meter.spend(weight(&p))?;
            (p, q) = (&p * self.a + q + digit, p);
        }
        Ok(p + q * self.before)
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self, self.base()) {
            (_, Some(base)) if self.is_left => write!(f, "base {base}, aligned at the left"),
            (_, Some(base)) => write!(f, "base {base}"),
            (Self::ZECKENDORF, _) => f.write_str("Zeckendorf"),
            (Self::PELL, _) => f.write_str("Pell"),
            _ => {
                let places: Vec<String> = self.places().take(4).map(|(place, _)| place.to_string()).collect();
                write!(f, "Ostrowski ({}, …)", places.join(", "))
            }
        }
    }
}
