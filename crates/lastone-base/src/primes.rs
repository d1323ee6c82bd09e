//! Primes, prime powers and divisors.

use dashu_int::UBig;
pub use machine_prime::is_prime;

use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::natural::{big, brief, bytes_outside, small, weight};

/// The least prime at or after `from`, if it fits in 64 bits.
pub fn next_prime(from: u64) -> Option<u64> {
    (from.max(2)..=u64::MAX).find(|&number| is_prime(number))
}

/// The least prime power above 1 at or after `from`, if it fits in 64 bits.
pub fn next_prime_power(from: u64) -> Option<u64> {
    let mut best = next_prime(from)?;
    for exponent in 2..=best.ilog2() {
        // The estimate is off by far less than 1, so this starts above the true root.
        let above = (best as f64).powf(1.0 / f64::from(exponent)) as u64 + 1;
        let powers = (2..=above).rev().filter_map(|base| Some((base, base.checked_pow(exponent)?)));
        for (base, power) in powers.take_while(|&(_, power)| power >= from) {
            if power < best && is_prime(base) {
                best = power;
            }
        }
    }
    Some(best)
}

/// Every divisor of `number`, in no order. Undecided where it cannot be factored, or has very many.
pub fn divisors(number: &UBig, meter: &mut Meter) -> Result<Vec<UBig>> {
    const MOST_WORK: u64 = 1 << 24;
    let too_hard = || Error::undecided(format!("undecided: the divisors of {} are out of reach", brief(number)));
    let mut primes = prime_factors(number, meter)?.ok_or_else(too_hard)?;
    primes.sort_unstable();
    let (mut divisors, mut lease) = (vec![UBig::ONE], meter.budget().lease());
    for same in primes.chunk_by(|a, b| a == b) {
        let added = divisors.len() * same.len();
        if added as u64 * weight(number) > MOST_WORK {
            return Err(too_hard());
        }
        meter.spend(added as u64 * weight(number))?;
        // Callers keep two more copies of each, as the ends of a run.
        lease.grow(4 * added as u64 * (size_of::<UBig>() as u64 + bytes_outside(number)))?;
        for index in 0..added {
            divisors.push(&divisors[index] * same[0]);
        }
    }
    Ok(divisors)
}

pub fn prime_factors(number: &UBig, meter: &mut Meter) -> Result<Option<Vec<u64>>> {
    const LARGEST_TRIED: u64 = 1 << 16;
    const MOST_FACTORS: usize = 1 << 12;
    let (mut rest, mut primes) = (number.clone(), Vec::new());
    let mut trial = 2;
    let mut rest = loop {
        match small(&rest) {
            Some(rest) => break rest,
            None if trial > LARGEST_TRIED || primes.len() > MOST_FACTORS => return Ok(None),
            None if &rest % trial == 0 => {
                rest /= big(trial);
                primes.push(trial);
            }
            None => trial = next_prime(trial + 1).unwrap_or(u64::MAX),
        }
        meter.spend(weight(&rest))?;
    };
    while trial < 2048 && trial * trial <= rest {
        if rest % trial == 0 {
            rest /= trial;
            primes.push(trial);
        } else {
            trial += 1 + trial % 2;
        }
    }
    let mut unsplit = vec![rest];
    while let Some(part) = unsplit.pop() {
        if is_prime(part) {
            primes.push(part);
        } else if part > 1 {
            let root = part.isqrt();
            let factor = if root * root == part { root } else { machine_factor::get_factor(part) };
            meter.spend(1 << 12)?;
            unsplit.extend([factor, part / factor]);
        }
    }
    Ok(Some(primes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    fn sorted_divisors(number: UBig) -> Vec<UBig> {
        let mut found = divisors(&number, &mut Budget::default().meter()).unwrap();
        found.sort();
        found
    }

    #[test]
    fn divisors_follow_the_definition() {
        for number in (1..600).chain([2053 * 2053, 2053 * 2063]) {
            let expected: Vec<_> = (1..=number).filter(|d| number % d == 0).map(big).collect();
            assert_eq!(sorted_divisors(big(number)), expected);
        }
    }

    #[test]
    fn large_numbers_are_factored() {
        assert_eq!(sorted_divisors(big(10).pow(100)).len(), 101 * 101);
        assert_eq!(sorted_divisors(big(4_294_967_291 * 4_294_967_279)).len(), 4);
        for prime in (2048..6000).chain(1_000_000..1_001_000).filter(|&p| is_prime(p)) {
            assert_eq!(sorted_divisors(big(prime.pow(3))).len(), 4);
            assert_eq!(sorted_divisors(big(prime.pow(2) * 7919)).len(), 6);
        }
        assert!(divisors(&(big(2).pow(127) - 1u8), &mut Budget::default().meter()).unwrap_err().is_undecided());
    }

    #[test]
    fn prime_powers_follow_the_definition() {
        let is_power = |x: u64| (2..=x).filter(|&p| x.is_multiple_of(p) && is_prime(p)).count() == 1;
        for from in 0..1100 {
            assert_eq!(next_prime_power(from), (from..).find(|&x| is_power(x)));
        }
    }
}
