//! Amounts that are all multiples of one number: the stones go in bundles, and those left over never matter.

use dashu_int::UBig;
use lastone_base::error::Result;
use lastone_base::natural::{Natural, brief};
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::ranges::Ranges;
use lastone_lang::rules::{Moves, Rules};

use super::finite_amounts;
use crate::claim::{Claim, refuted};

/// The rules and the claim counted in bundles. Either claim holds if the other does.
///
/// A heap's value is that of its whole bundles, and heaps one move apart do not stay alike. So values go on changing,
/// and change only where a bundle starts: that makes the least period and preperiod multiples of the bundle.
pub fn in_bundles(rules: &Rules, claim: &Claim, bundle: &UBig) -> Result<(Rules, Claim)> {
    let divides = |number: &UBig| !bundle.is_zero() && (number % bundle).is_zero();
    let is_bundled = |amounts: &Ranges| {
        !amounts.is_empty() && amounts.runs().iter().all(|(first, last)| first == last && divides(first))
    };
    let Some(amounts) = finite_amounts(rules).filter(is_bundled) else {
        return Err(refuted(format_args!("its amounts are not a list of multiples of {}", brief(bundle))));
    };
    if !divides(&claim.preperiod.0) || !divides(&claim.period.0) {
        return Err(refuted(format_args!("the least period and preperiod are multiples of {}", brief(bundle))));
    }
    let divided = amounts.runs().iter().map(|(amount, _)| (amount / bundle, amount / bundle)).collect();
    let main = Moves::of_amounts(Amounts::of_constants(Ranges::new(divided, None)));
    let [preperiod, period] = [&claim.preperiod, &claim.period].map(|number| Natural(&number.0 / bundle));
    Ok((Rules { main, ..rules.clone() }, Claim { preperiod, period, ..claim.clone() }))
}
