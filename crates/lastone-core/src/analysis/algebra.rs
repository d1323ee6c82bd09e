//! How the values of heaps add up to the outcome of a position.

use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_prove::counting::histogram::count_of;
use lastone_prove::counting::tuples::Tuples;
use lastone_prove::values::{Band, Scale};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algebra {
    /// Normal play: a position loses when its Grundy values xor to 0.
    Xor,
    /// Misère play of tame games: the same, but with an xor of 1 where no value is above 1 (Ferguson).
    Ferguson,
    /// One heap that never splits, whose value is its outcome.
    Alone { misere: bool },
}

/// The values of all heaps, added up.
pub(crate) struct Total {
    pub algebra: Algebra,
    pub xor: UBig,
    /// How many values are above 1.
    large: usize,
}

impl Algebra {
    pub(crate) fn scale(self) -> Scale {
        match self {
            Self::Xor | Self::Ferguson => Scale::Grundy,
            Self::Alone { misere } => Scale::Outcome { misere },
        }
    }

    pub(super) fn add<'a>(self, values: impl Iterator<Item = &'a UBig>) -> Total {
        let add = |(xor, large), value: &UBig| (xor ^ value, large + usize::from(*value > UBig::ONE));
        let (xor, large) = values.fold((UBig::ZERO, 0), add);
        Total { algebra: self, xor, large }
    }

    /// How many `tuples` lose, whose heaps have the values in `bands`.
    pub(crate) fn count_losing(self, tuples: Tuples, bands: &[Band], budget: &Budget) -> Result<IBig> {
        let balanced = tuples.balanced(bands, budget)?;
        if self != Self::Ferguson {
            return Ok(balanced);
        }
        let [zeros, ones] = [0, 1].map(|value| count_of(bands, &big(value)));
        Ok(balanced - tuples.even_less_odd(&zeros, &ones, budget)?)
    }

    /// What to leave of several heaps, in words.
    pub(crate) fn goal(self) -> Option<&'static str> {
        match self {
            Self::Xor => Some("Grundy values that xor to 0"),
            Self::Ferguson => Some("Grundy values that xor to 0, or to 1 once none is above 1"),
            Self::Alone { .. } => None,
        }
    }
}

impl Total {
    pub(super) fn is_lost(&self) -> bool {
        self.xor == UBig::from(self.algebra == Algebra::Ferguson && self.large == 0)
    }

    /// What a heap of this `value` must be turned into, to leave a lost position.
    pub(super) fn goal_for(&self, value: &UBig) -> UBig {
        let others_are_small = self.large == usize::from(*value > UBig::ONE);
        &self.xor ^ value ^ UBig::from(self.algebra == Algebra::Ferguson && others_are_small)
    }
}
