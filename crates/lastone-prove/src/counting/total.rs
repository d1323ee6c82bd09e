//! How many positions have heaps that total at most a bound.

use std::collections::BTreeMap;

use dashu_base::{DivRem, Gcd};
use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::{big, weight};

use super::Census;

/// The coefficient of q^total in a product over the heaps, divided by 1 − q for the slack.
///
/// In order, each heap gives (1 − q^sizes) / (1 − q). Without order, heap i gives (1 − q^(sizes − 1 + i)) / (1 − q^i).
pub(super) fn positions(census: &Census, total: &UBig, budget: &Budget) -> Result<IBig> {
    let (heaps, meter, mut lease) = (census.tuples.heaps, &mut budget.meter(), budget.lease());
    let (room, sizes) = (total - census.from * heaps, census.to - census.from + 1u8);
    let steps = (1..=heaps).map(|heap| if census.tuples.unordered { heap } else { 1 }).chain([1]);
    // Each 1 / (1 − q^step) becomes a polynomial over 1 − q^lap.
    let mut lap = UBig::ONE;
    for step in steps.clone() {
        meter.spend(weight(&lap))?;
        lap *= big(step) / (&lap).gcd(big(step));
    }
    let mut terms = BTreeMap::from([(UBig::ZERO, IBig::ONE)]);
    let mut multiply = |terms: &mut BTreeMap<UBig, IBig>, factor: &mut dyn Iterator<Item = (UBig, i8)>| -> Result<()> {
        let mut product = BTreeMap::<UBig, IBig>::new();
        for (shift, sign) in factor.take_while(|(shift, _)| *shift <= room) {
            for (power, coefficient) in terms.range(..=&room - &shift) {
                meter.spend(8 * weight(&room) + heaps)?;
                *product.entry(power + &shift).or_default() += coefficient * sign;
            }
            lease.resize(product.len() as u64 * (256 + 4 * weight(&room) + heaps))?;
        }
        *terms = product;
        Ok(())
    };
    for (heap, step) in (0..).zip(steps) {
        let multiples = (0u64..).map(|times| big(times) * step).take_while(|power| *power < lap);
        multiply(&mut terms, &mut multiples.map(|power| (power, 1)))?;
        if heap < heaps {
            multiply(&mut terms, &mut [(UBig::ZERO, 1), (&sizes + (step - 1), -1)].into_iter())?;
        }
    }
    let mut count = IBig::ZERO;
    for (power, coefficient) in terms {
        let (laps, rest) = (&room - power).div_rem(&lap);
        if rest.is_zero() {
            let mut ways = UBig::ONE;
            for heap in 1..=heaps {
                meter.spend(weight(&ways))?;
                ways = ways * (&laps + heap) / heap;
            }
            count += coefficient * ways;
        }
    }
    Ok(count)
}
