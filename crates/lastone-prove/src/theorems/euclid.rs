//! Euclid's game: take a multiple of the smaller heap from the larger.

use dashu_int::{IBig, UBig};
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::weight;
use lastone_lang::rules::generate::Step;
use lastone_lang::rules::{Coupling, Rules, Turn};

use super::PositionTheorem;
use super::wythoff::golden;
use crate::counting::Census;
use crate::winning::{Wanted, Winning};
use crate::wording::Theorem;

pub struct Euclid {
    pub misere: bool,
}

pub(super) fn recognise(rules: &Rules) -> Option<Euclid> {
    (rules.main.coupling == Some(Coupling::Euclid)).then_some(Euclid { misere: rules.misere })
}

/// The sum of the numbers below `end`.
fn sum_below(end: &UBig) -> UBig {
    (end.sqr() - end) >> 1
}

/// The sum over all a below `end`, which is at least 1, of a × φ − a, rounded down.
///
/// It counts the points under a line of slope 1/φ. Those above it in the same box make a shorter sum of the same kind.
fn partners_below(end: &UBig, meter: &mut Meter) -> Result<UBig> {
    let (mut width, mut sums, mut round) = (end - 1u8, [UBig::ZERO, UBig::ZERO], 0);
    while !width.is_zero() {
        meter.spend(weight(&width).pow(2))?;
        let height = golden(&width) - &width;
        sums[round % 2] += width * &height - sum_below(&(&height + 1u8));
        (width, round) = (height, round + 1);
    }
    Ok(&sums[0] - &sums[1])
}

impl Euclid {
    fn wins(&self, a: &UBig, b: &UBig) -> bool {
        let (smaller, larger) = (a.min(b), a.max(b));
        if smaller.is_zero() || smaller == larger {
            return smaller.is_zero() == self.misere;
        }
        // The ratio x is above the golden one when x² > x + 1.
        larger.sqr() > smaller * (larger + smaller)
    }
}

impl PositionTheorem for Euclid {
    fn theorem(&self) -> Theorem {
        let ends = if self.misere { "when a heap is empty" } else { "when the heaps are equal and not empty" };
        Theorem {
            name: "the golden-ratio theorem of Cole and Davie",
            statement: format!("The player to move wins {ends}, and when the larger is more than the golden ratio times a smaller one that is not empty."),
            argument: "Below that ratio there is only one move, and it leaves a ratio above it. From above it, leaving the remainder, or \
                       the remainder plus the smaller heap, hands over a lost position."
                .to_owned(),
            losing: None,
        }
    }

    fn losing_formula(&self) -> Option<String> {
        let ends = if self.misere { "" } else { "min(a,b)==0 || a!=b && " };
        Some(format!("{ends}max(a,b)^2<min(a,b)*(a+b)"))
    }

    fn first_wins(&self, heaps: &[UBig], _: &Turn, meter: &mut Meter) -> Result<bool> {
        meter.spend(weight(&heaps[0])).map(|()| self.wins(&heaps[0], &heaps[1]))
    }

    fn winning(&self, heaps: &[UBig], _: &Turn, _: Wanted, meter: &mut Meter) -> Result<Winning> {
        let mut steps = Vec::new();
        for (index, other) in [(0, &heaps[1]), (1, &heaps[0])].into_iter().filter(|(_, other)| !other.is_zero()) {
            meter.spend(weight(other))?;
            // Leaving more than these leaves a ratio of 2 or more, which wins for the opponent.
            let remainder = &heaps[index] % other;
            let good = [&remainder + other, remainder]
                .into_iter()
                .filter(|left| *left < heaps[index] && !self.wins(left, other));
            steps.extend(good.map(|left| Step::leaving(index, &heaps[index], [left])));
        }
        Ok(Winning::all(steps))
    }

    fn count_losing(&self, census: &Census, meter: &mut Meter) -> Result<Option<IBig>> {
        let (from, to, unordered) = (census.from, census.to, census.tuples.unordered);
        // A smaller heap a loses with each larger one up to a × φ, or from `cut` on up to `to`.
        let (first, above) = (from.clone().max(UBig::ONE), to + 1u8);
        let cut = (golden(&above) - &above + 1u8).max(first.clone());
        let below_cut = partners_below(&cut, meter)? - partners_below(&first, meter)?;
        let unequal = below_cut + sum_below(&(&above - cut));
        let (unequal, equal) = match (self.misere, from.is_zero()) {
            (true, _) => (unequal, above - first),
            (false, true) => (unequal + to, UBig::ONE),
            (false, false) => (unequal, UBig::ZERO),
        };
        Ok(Some(IBig::from(unequal << usize::from(!unordered)) + equal))
    }
}
