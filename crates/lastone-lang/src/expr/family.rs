//! Named infinite sets of amounts. A new family is a variant here, and a case in the code generator.

use std::fmt;

use dashu_base::{BitTest, SquareRoot};
use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_base::natural::{big, small, weight};
use lastone_base::primes::{is_prime, next_prime, next_prime_power};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Family {
    Odd,
    Even,
    Squares,
    Cubes,
    Triangular,
    Fibonacci,
    Factorials,
    Primes,
    PrimePowers,
    /// The base is 2 or more.
    PowersOf(UBig),
}

impl Family {
    /// The families that are one fixed phrase.
    pub const NAMED: [(&str, Self); 9] = [
        ("odd", Self::Odd),
        ("even", Self::Even),
        ("squares", Self::Squares),
        ("cubes", Self::Cubes),
        ("triangular", Self::Triangular),
        ("fibonacci", Self::Fibonacci),
        ("factorials", Self::Factorials),
        ("prime powers", Self::PrimePowers),
        ("primes", Self::Primes),
    ];

    /// The least member at or after `from`, which is at least 1.
    pub fn next(&self, from: &UBig, meter: &mut Meter) -> Result<UBig> {
        meter.spend(weight(from))?;
        let below = from - 1u8;
        let among_words = |next: fn(u64) -> Option<u64>| {
            small(from)
                .and_then(next)
                .map(big)
                .ok_or_else(|| Error::undecided("undecided: primes past 2^64 are out of reach"))
        };
        Ok(match self {
            Self::Odd => from + u8::from(!from.bit(0)),
            Self::Even => from + u8::from(from.bit(0)),
            Self::Squares => (below.sqrt() + 1u8).sqr(),
            Self::Cubes if below.is_zero() => UBig::ONE,
            Self::Cubes => (below.nth_root(3) + 1u8).cubic(),
            Self::Triangular => {
                let side = ((below * 8u8 + 1u8).sqrt() + 1u8) / 2u8;
                (&side + 1u8) * side / 2u8
            }
            Self::Fibonacci => first_term(from, meter, |term, before| (&term + before, term))?,
            Self::Factorials => first_term(from, meter, |term, factor| (term * &factor, factor + 1u8))?,
            Self::Primes => among_words(next_prime)?,
            Self::PrimePowers => among_words(next_prime_power)?,
            Self::PowersOf(_) if below.is_zero() => UBig::ONE,
            Self::PowersOf(base) => base.pow(below.ilog(base) + 1),
        })
    }

    /// Whether `number`, which is at least 1, is a member.
    pub fn contains(&self, number: &UBig, meter: &mut Meter) -> Result<bool> {
        match (self, small(number)) {
            (Self::Primes, Some(word)) => meter.spend(64).map(|()| is_prime(word)),
            _ => Ok(self.next(number, meter)? == *number),
        }
    }

    /// The period of membership, where it has one.
    pub fn period(&self) -> Option<u64> {
        matches!(self, Self::Odd | Self::Even).then_some(2)
    }

    /// Whether it is known that no member is a multiple of `modulus`.
    pub fn avoids_multiples_of(&self, modulus: &UBig) -> bool {
        let word = small(modulus).filter(|&modulus| modulus > 1);
        match self {
            Self::Odd => !modulus.bit(0),
            Self::Primes => word.is_some_and(|modulus| !is_prime(modulus)),
            Self::PrimePowers => word.is_some_and(|modulus| next_prime_power(modulus) > Some(modulus)),
            // No prime occurs more than 64 times in a 64-bit modulus.
            Self::PowersOf(base) => word.is_some_and(|modulus| big(base % modulus).pow(64) % modulus != 0),
            _ => false,
        }
    }
}

/// The first term at or after `from` of a recurrence on a pair that starts at (1, 1).
fn first_term(from: &UBig, meter: &mut Meter, step: impl Fn(UBig, UBig) -> (UBig, UBig)) -> Result<UBig> {
    let (mut term, mut other) = (UBig::ONE, UBig::ONE);
    while term < *from {
        meter.spend(weight(&term))?;
        (term, other) = step(term, other);
    }
    Ok(term)
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PowersOf(base) => write!(f, "powers of {base}"),
            _ => Self::NAMED.iter().filter(|(_, family)| family == self).try_for_each(|(name, _)| f.write_str(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use lastone_base::budget::Budget;

    use super::*;

    fn members(family: &Family, count: usize) -> Vec<u64> {
        let budget = Budget::default();
        let next = |from: u64| small(&family.next(&big(from), &mut budget.meter()).unwrap());
        std::iter::successors(next(1), |member| next(member + 1)).take(count).collect()
    }

    #[test]
    fn families_start_as_they_should() {
        let starts = [
            (Family::Odd, [1, 3, 5, 7, 9, 11]),
            (Family::Even, [2, 4, 6, 8, 10, 12]),
            (Family::Squares, [1, 4, 9, 16, 25, 36]),
            (Family::Cubes, [1, 8, 27, 64, 125, 216]),
            (Family::Triangular, [1, 3, 6, 10, 15, 21]),
            (Family::Fibonacci, [1, 2, 3, 5, 8, 13]),
            (Family::Factorials, [1, 2, 6, 24, 120, 720]),
            (Family::Primes, [2, 3, 5, 7, 11, 13]),
            (Family::PrimePowers, [2, 3, 4, 5, 7, 8]),
            (Family::PowersOf(big(3)), [1, 3, 9, 27, 81, 243]),
        ];
        for (family, start) in starts {
            assert_eq!(members(&family, 6), start, "{family}");
        }
    }

    #[test]
    fn avoided_moduli_divide_no_member() {
        for family in [Family::Odd, Family::Primes, Family::PrimePowers, Family::PowersOf(big(6))] {
            for modulus in 1..30 {
                let divides_one = members(&family, 20).iter().any(|member| member % modulus == 0);
                assert_eq!(family.avoids_multiples_of(&big(modulus)), !divides_one, "{family} mod {modulus}");
            }
        }
    }
}
