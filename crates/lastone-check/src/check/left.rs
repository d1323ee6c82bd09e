//! The checker's atoms for numbers that are aligned at the left: `x < y`, `x == c`, `y == base·x` and remainders.

use std::cmp::Ordering;

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::Logic;

use super::acceptor::{Acceptor, Places, factors, tracks, word};
use super::refuted;

impl Places {
    pub(super) fn step(self, atom: &Logic, meter: &mut Meter) -> Result<Acceptor> {
        let (sum, blank) = (&atom.sums()[0], self.padding());
        let (tracks, factors) = (tracks(sum), factors(sum)?);
        let has = |factor: i64| factors.iter().position(|&own| own == factor);
        match (atom, factors.len(), has(1)) {
            (Logic::Multiple(_, modulus), ..) => {
                let (modulus, constant) = (word(modulus)?, word(&sum.constant)?);
                let appended = |(&rest, &digit): (&i64, &usize)| match digit == blank {
                    true => rest,
                    false => (rest * self.a + digit as i64) % modulus,
                };
                let step = |rests: &Vec<i64>, digits: &[usize]| rests.iter().zip(digits).map(appended).collect();
                let total = |rests: &[i64]| rests.iter().zip(&factors).map(|(a, b)| a * b % modulus).sum::<i64>();
                self.build(
                    tracks,
                    vec![0; factors.len()],
                    step,
                    |rests| (total(rests) + constant) % modulus == 0,
                    meter,
                )
            }
            (Logic::Zero(_), 1, Some(_)) if sum.constant <= IBig::ZERO => {
                let digits = self.digits(&sum.constant.clone().into_parts().1, meter)?;
                let step = |left: &Option<usize>, read: &[usize]| match (*left)? {
                    0 => (read[0] == blank).then_some(0),
                    left => (read[0] == digits[left - 1]).then_some(left - 1),
                };
                self.build(tracks, Some(digits.len()), step, |left| *left == Some(0), meter)
            }
            (Logic::Zero(_), 2, Some(y)) if has(-self.a).is_some() && sum.constant.is_zero() => {
                // The state is whether x had a digit in the last place. Just after its last, y has a 0.
                let step = |had_digit: &Option<bool>, digits: &[usize]| {
                    let expected = if (*had_digit)? && digits[1 - y] == blank { 0 } else { digits[1 - y] };
                    (digits[y] == expected).then_some(digits[1 - y] != blank)
                };
                self.build(tracks, Some(false), step, |had_digit| *had_digit == Some(false), meter)
            }
            (Logic::NotNegative(_), 2, Some(y)) if has(-1).is_some() && sum.constant == IBig::NEG_ONE => {
                let step = |&order: &Ordering, digits: &[usize]| match (digits[1 - y] == blank, digits[y] == blank) {
                    (true, false) => Ordering::Less,
                    (false, true) => Ordering::Greater,
                    _ => order.then(digits[1 - y].cmp(&digits[y])),
                };
                self.build(tracks, Ordering::Equal, step, |order| order.is_lt(), meter)
            }
            _ => Err(refuted("its rules add numbers, which it aligns at the left")),
        }
    }
}
