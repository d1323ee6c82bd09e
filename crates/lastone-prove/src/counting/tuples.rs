//! Counts choices of several heaps, exactly or modulo any number.
//!
//! A character gives each heap a sign, and a position the product of its heaps' signs. The mean of that product over
//! all characters is 1 where the values xor to 0, and 0 elsewhere.

use dashu_base::{BitTest, EstimatedLog2, Gcd, RemEuclid, UnsignedAbs};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::{IBig, UBig};
use lastone_base::advice::Setting;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::limits;
use lastone_base::natural::{big, clamped, weight};

use super::histogram;
use super::spectrum::Spectrum;
use crate::values::Band;

/// What counts as a position, and in which arithmetic. Modular results are right only up to multiples of the modulus.
#[derive(Clone, Copy)]
pub struct Tuples<'a> {
    pub heaps: u64,
    pub unordered: bool,
    pub modulus: Option<&'a UBig>,
}

impl Tuples<'_> {
    /// The number of positions, if each heap has one of so many `sizes`.
    pub fn total(&self, sizes: &UBig, budget: &Budget) -> Result<IBig> {
        self.even_less_odd(sizes, &UBig::ZERO, budget)
    }

    /// The positions with an even number of heaps of the `odd` sizes, less those with an odd number.
    pub fn even_less_odd(&self, even: &UBig, odd: &UBig, budget: &Budget) -> Result<IBig> {
        self.mean(&Spectrum::of_one_character(even, odd, budget), budget)
    }

    /// The positions whose values xor to 0.
    pub fn balanced(&self, bands: &[Band], budget: &Budget) -> Result<IBig> {
        if self.heaps != 2 {
            let mut lease = budget.lease();
            return self.mean(&Spectrum::of(&histogram::bars(bands, &mut lease, budget)?, budget)?, budget);
        }
        // Two values xor to 0 when they are equal, which needs no transform however many there are.
        let pairs = |count: &UBig| if self.unordered { (count * (count + 1u8)) >> 1 } else { count.sqr() };
        Ok(histogram::counts(bands, budget)?.iter().map(|(count, values)| pairs(count) * values).sum::<UBig>().into())
    }

    /// The count as it is reported.
    pub fn reduced(&self, count: IBig) -> UBig {
        match self.modulus {
            Some(modulus) => residue(count, modulus),
            None => count.unsigned_abs(),
        }
    }

    fn mean(&self, spectrum: &Spectrum, budget: &Budget) -> Result<IBig> {
        if self.unordered && self.heaps > limits::HEAPS as u64 {
            return Err(Error::limit(format!("an unordered count has a limit of {} heaps", limits::HEAPS)));
        }
        let (exact_bits, meter) = (self.exact_bits(&spectrum.heaps), &mut budget.meter());
        let Some(modulus) = self.modulus else {
            if exact_bits * std::f64::consts::LOG10_2 > limits::DIGITS as f64 {
                return Err(Error::limit(format!("the count has more than the limit of {} digits", limits::DIGITS))
                    .with_remedy("with {} only the remainder is counted", [Setting::Modulus]));
            }
            return self.exact_mean(spectrum, budget);
        };

        // The sum must be divided by the number of characters and, if unordered, by the factorial of the heaps. What
        // of that divisor shares a prime with the modulus has no inverse, so the sum is taken modulo that much more.
        let (mut wider, mut invertible) = (modulus << spectrum.bits, UBig::ONE);
        for factor in (2..=if self.unordered { self.heaps } else { 0 }).map(big) {
            let coprime = coprime_part(factor.clone(), modulus);
            wider *= factor / &coprime;
            invertible = invertible * coprime % modulus;
            meter.spend(4 * weight(&wider))?;
            if wider.bit_len() as f64 > exact_bits {
                return self.exact_mean(spectrum, budget);
            }
        }
        let ring = ConstDivisor::new(wider.clone());
        let sum = sum_over(spectrum, budget, |result, meter| {
            Ok(if self.unordered {
                scaled_multisets(result, &spectrum.heaps, self.heaps, &wider, meter)?
            } else {
                meter.spend(weight(&wider).pow(2))?;
                ring.reduce(result.clone()).pow(&big(self.heaps)).residue().into()
            })
        })?;
        let inverse = ConstDivisor::new(modulus.clone()).reduce(invertible).inv().map(|inverse| inverse.residue());
        // Only 0 modulo 1 may have no inverse, and there every count is 0.
        Ok((residue(sum, &wider) / (wider / modulus) * inverse.unwrap_or_default()).into())
    }

    fn exact_mean(&self, spectrum: &Spectrum, budget: &Budget) -> Result<IBig> {
        let sum = sum_over(spectrum, budget, |result, meter| {
            if self.unordered {
                return multisets(result, &spectrum.heaps, self.heaps, meter);
            }
            // With 0 or 1 sizes the number of heaps has no limit, and only its parity matters.
            let power = result.pow(if spectrum.heaps > UBig::ONE { self.heaps } else { 2 - self.heaps % 2 } as usize);
            meter.spend(power.bit_len() as u64).map(|()| power)
        })?;
        Ok(sum >> spectrum.bits)
    }

    /// About how many bits the number of positions has.
    pub fn exact_bits(&self, sizes: &UBig) -> f64 {
        let log = |number: &UBig| f64::from(number.log2_bounds().0).max(0.0);
        if !self.unordered {
            return self.heaps as f64 * log(sizes);
        }
        let chosen = self.heaps.min(clamped(sizes)).max(1) as f64;
        chosen * (log(&(sizes + self.heaps)) + std::f64::consts::LOG2_E - chosen.log2())
    }
}

fn sum_over(spectrum: &Spectrum, budget: &Budget, term: impl Fn(&IBig, &mut Meter) -> Result<IBig>) -> Result<IBig> {
    let (mut sum, mut meter) = (IBig::ZERO, budget.meter());
    for (done, (result, characters)) in spectrum.classes.iter().enumerate() {
        sum += term(result, &mut meter)? * characters;
        meter.advance(1024, "characters", done as u64, Some(spectrum.classes.len() as u64))?;
    }
    Ok(sum)
}

/// The sum of the signs of all multisets of `heaps` heaps, where the signs of the `sizes` add up to `result`.
///
/// With p signs + and q signs −, it is the coefficient c(heaps) of f = (1 − x)^−p (1 + x)^−q. From
/// (1 − x²) f′ = (p − q + (p + q) x) f follows (h + 1) c(h + 1) = (p − q) c(h) + (p + q + h − 1) c(h − 1).
fn multisets(result: &IBig, sizes: &UBig, heaps: u64, meter: &mut Meter) -> Result<IBig> {
    let (mut before, mut now) = (IBig::ONE, result.clone());
    for h in 1..heaps {
        let next = (result * &now + before * (sizes + (h - 1))) / (h + 1);
        meter.spend(16 + (next.bit_len() as u64 / 64) * weight(sizes))?;
        (before, now) = (now, next);
    }
    Ok(now)
}

/// [`multisets`] times the factorial of `heaps`, which needs no division, modulo `modulus`.
fn scaled_multisets(result: &IBig, sizes: &UBig, heaps: u64, modulus: &UBig, meter: &mut Meter) -> Result<IBig> {
    let (result, sizes) = (result % modulus, sizes % modulus);
    let (mut before, mut now) = (IBig::ONE, result.clone());
    for h in 1..heaps {
        let next = (&result * &now + before * ((&sizes + (h - 1)) * h)) % modulus;
        meter.spend(weight(modulus) * weight(&sizes) / 4)?;
        (before, now) = (now, next);
    }
    Ok(now)
}

/// The largest divisor of `number` that shares no prime with `modulus`.
fn coprime_part(mut number: UBig, modulus: &UBig) -> UBig {
    let mut shared = modulus.gcd(&number);
    while !shared.is_one() {
        number /= &shared;
        shared = shared.gcd(&number);
    }
    number
}

fn residue(number: IBig, modulus: &UBig) -> UBig {
    number.rem_euclid(IBig::from(modulus.clone()))
}
