//! Take-and-break codes: what taking each amount may leave of a heap.

use std::fmt;

use dashu_int::UBig;
use lastone_base::natural::small;

/// What taking one amount may leave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digit {
    /// Bit `j` is set when `j` non-empty heaps may be left, for `j` up to 3.
    pub bits: u8,
    /// Whether the heaps left must all differ in size.
    pub unequal: bool,
}

impl Digit {
    /// A plain take, which leaves one heap or none.
    pub const TAKE: Self = Self { bits: 3, unequal: false };

    pub fn new(bits: u8, unequal: bool) -> Self {
        Self { bits, unequal: unequal && bits > 3 }
    }

    pub fn leaves(self, heaps: usize) -> bool {
        self.bits >> heaps & 1 == 1
    }
}

/// Digit `i` is for taking `i` stones. The `repeating` digits follow the `leading` ones for ever.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Code {
    leading: Vec<Digit>,
    repeating: Vec<Digit>,
}

impl Code {
    /// The code in its shortest form. Digit 0 may only leave two or three heaps.
    pub fn new(mut leading: Vec<Digit>, mut repeating: Vec<Digit>) -> Self {
        if repeating.iter().all(|digit| digit.bits == 0) {
            repeating.clear();
            while leading.pop_if(|digit| digit.bits == 0).is_some() {}
        }
        let len = repeating.len();
        let repeats_after = |&p: &usize| len.is_multiple_of(p) && repeating[p..] == repeating[..len - p];
        repeating.truncate((1..len).find(repeats_after).unwrap_or(len));
        let shared =
            leading.iter().skip(1).rev().zip(repeating.iter().rev().cycle()).take_while(|(a, b)| a == b).count();
        if shared > 0 {
            leading.truncate(leading.len() - shared);
            let turn = shared % repeating.len();
            repeating.rotate_right(turn);
        }
        Self { leading, repeating }
    }

    pub fn leading(&self) -> &[Digit] {
        &self.leading
    }

    pub fn repeating(&self) -> &[Digit] {
        &self.repeating
    }

    pub fn is_empty(&self) -> bool {
        self.leading.is_empty() && self.repeating.is_empty()
    }

    pub fn digit(&self, take: u64) -> Digit {
        match take.checked_sub(self.leading.len() as u64) {
            None => self.leading[take as usize],
            Some(_) if self.repeating.is_empty() => Digit::default(),
            Some(past) => self.repeating[(past % self.repeating.len() as u64) as usize],
        }
    }

    /// [`digit`](Self::digit) for an amount of any size.
    pub fn digit_at(&self, take: &UBig) -> Digit {
        let start = self.leading.len() as u64;
        self.digit(small(take).unwrap_or_else(|| start + (take - start) % self.repeating.len().max(1) as u64))
    }

    /// The amounts up to `heap` whose digit is not 0, in order.
    pub fn takes(&self, heap: u64) -> impl Iterator<Item = (u64, Digit)> + '_ {
        let digits = self.leading.iter().chain(self.repeating.iter().cycle());
        (0..=heap).zip(digits.copied()).filter(|(_, digit)| digit.bits != 0)
    }

    fn digits(&self) -> impl Iterator<Item = &Digit> {
        self.leading.iter().chain(&self.repeating)
    }

    /// The most heaps that one move leaves.
    pub fn most_parts(&self) -> usize {
        self.digits().filter_map(|digit| digit.bits.checked_ilog2()).max().unwrap_or(0) as usize
    }

    pub fn has_unequal(&self) -> bool {
        self.digits().any(|digit| digit.unequal)
    }

    /// Calls `visit` with the amount and the heaps left, smallest first, for every move from `heap`.
    pub fn for_each_move<E>(&self, heap: u64, mut visit: impl FnMut(u64, &[u64]) -> Result<(), E>) -> Result<(), E> {
        for (take, digit) in self.takes(heap) {
            let rest = heap - take;
            let gap = u64::from(digit.unequal);
            if rest == 0 {
                if digit.leaves(0) {
                    visit(take, &[])?;
                }
                continue;
            }
            if digit.leaves(1) {
                visit(take, &[rest])?;
            }
            if digit.leaves(2) {
                (1..=(rest - gap) / 2).try_for_each(|a| visit(take, &[a, rest - a]))?;
            }
            if digit.leaves(3) {
                for a in 1..=rest / 3 {
                    (a + gap..=(rest - a - gap) / 2).try_for_each(|b| visit(take, &[a, b, rest - a - b]))?;
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:X}{}", self.bits, if self.unequal { "!" } else { "" })
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if matches!(self.digits().map(|digit| digit.bits).max(), Some(8 | 9)) {
            f.write_str("0x")?;
        }
        write!(f, "{}.", self.digit(0))?;
        self.leading.iter().skip(1).try_for_each(|digit| digit.fmt(f))?;
        if !self.repeating.is_empty() {
            f.write_str("[")?;
            self.repeating.iter().try_for_each(|digit| digit.fmt(f))?;
            f.write_str("]")
        } else if self.leading.len() < 2 {
            f.write_str("0")
        } else {
            Ok(())
        }
    }
}
