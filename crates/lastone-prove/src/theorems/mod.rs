//! Theorems, one a file. Each is matched on the normal form of the rules, never on a name.
//!
//! A new one is a file with a `recognise` function, and a variant of [`ClosedForm`] or of [`Criterion`].

mod divisors;
mod euclid;
mod lasker;
mod levine;
mod moore;
mod scaled;
mod schwenk;
mod staircase;
mod stairs;
mod wythoff;

use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_lang::rules::{Moves, Rules, Turn};

pub use self::divisors::Divisors;
pub use self::euclid::Euclid;
pub use self::lasker::Lasker;
pub use self::levine::Levine;
pub use self::moore::Moore;
pub use self::scaled::Scaled;
pub use self::schwenk::Schwenk;
pub use self::staircase::Staircase;
pub use self::stairs::{Cause, Stairs};
pub use self::wythoff::Wythoff;
use crate::counting::Census;
use crate::extent::Extent;
use crate::pattern::Period;
use crate::values::Values;
use crate::winning::{Wanted, Winning};
use crate::wording::Theorem;

/// A formula for the Grundy value of every heap.
pub enum ClosedForm {
    Stairs(Stairs),
    Scaled(Box<Scaled>),
    Lasker(Box<Lasker>),
    Levine(Levine),
    Divisors(Divisors),
}

/// A test for who wins a whole position, in normal or misère play as the rules say.
pub enum Criterion {
    Wythoff(Wythoff),
    Euclid(Euclid),
    Moore(Moore),
    Staircase(Staircase),
    Schwenk(Box<Schwenk>),
}

impl ClosedForm {
    /// The one for `moves`, if one is known.
    pub(crate) fn of(moves: &Moves, budget: &Budget) -> Result<Option<Self>> {
        if moves.coupling.is_some() {
            Ok(None)
        } else if let Some(theorem) = stairs::recognise(moves, budget)? {
            Ok(Some(Self::Stairs(theorem)))
        } else if let Some(theorem) = scaled::recognise(moves, budget)? {
            Ok(Some(Self::Scaled(Box::new(theorem))))
        } else if let Some(theorem) = lasker::recognise(moves, budget)? {
            Ok(Some(Self::Lasker(Box::new(theorem))))
        } else if let Some(theorem) = levine::recognise(moves, budget)? {
            Ok(Some(Self::Levine(theorem)))
        } else {
            Ok(divisors::recognise(moves, budget)?.map(Self::Divisors))
        }
    }

    pub(crate) fn proof(&self) -> &dyn HeapTheorem {
        match self {
            Self::Stairs(theorem) => theorem,
            Self::Scaled(theorem) => &**theorem,
            Self::Lasker(theorem) => &**theorem,
            Self::Levine(theorem) => theorem,
            Self::Divisors(theorem) => theorem,
        }
    }

    #[inline]
    pub(crate) fn values(&mut self) -> &mut dyn Values {
        match self {
            Self::Stairs(theorem) => theorem,
            Self::Scaled(theorem) => &mut **theorem,
            Self::Lasker(theorem) => &mut **theorem,
            Self::Levine(theorem) => theorem,
            Self::Divisors(theorem) => theorem,
        }
    }
}

impl Criterion {
    /// The one for `rules`, if one is known.
    pub(crate) fn of(rules: &Rules) -> Option<Self> {
        if rules.second.is_some() {
            return None;
        }
        wythoff::recognise(rules)
            .map(Self::Wythoff)
            .or_else(|| euclid::recognise(rules).map(Self::Euclid))
            .or_else(|| moore::recognise(rules).map(Self::Moore))
            .or_else(|| staircase::recognise(rules).map(Self::Staircase))
            .or_else(|| schwenk::recognise(rules).map(Box::new).map(Self::Schwenk))
    }

    /// The positions that it decides.
    pub(crate) fn scope(&self) -> Extent {
        match self {
            Self::Schwenk(_) => Extent { heaps: Some(1), ..Extent::default() },
            _ => Extent::after_opening(),
        }
    }

    pub(crate) fn proof(&self) -> &dyn PositionTheorem {
        match self {
            Self::Wythoff(theorem) => theorem,
            Self::Euclid(theorem) => theorem,
            Self::Moore(theorem) => theorem,
            Self::Staircase(theorem) => theorem,
            Self::Schwenk(theorem) => &**theorem,
        }
    }
}

/// What each closed form knows. The methods of a fact with these names say what they mean.
pub(crate) trait HeapTheorem: Values {
    fn theorem(&self, misere: bool) -> Theorem;

    fn losing_formula(&self, _misere: bool) -> Option<String> {
        None
    }

    fn grundy_period(&self) -> Option<Period>;

    fn outcome_period(&self, misere: bool) -> Option<Period>;

    fn is_tame(&self) -> bool;

    fn is_slow(&self) -> bool {
        false
    }

    fn known_take(&self, _heap: &UBig, _value: &UBig) -> Option<UBig> {
        None
    }

    fn splits(
        &self,
        _heap: &UBig,
        _value: &UBig,
        _limit: usize,
        _meter: &mut Meter,
    ) -> Result<Option<(Vec<UBig>, UBig)>> {
        Ok(None)
    }
}

/// What each criterion knows.
pub(crate) trait PositionTheorem {
    fn theorem(&self) -> Theorem;

    fn losing_formula(&self) -> Option<String> {
        None
    }

    fn first_wins(&self, heaps: &[UBig], turn: &Turn, meter: &mut Meter) -> Result<bool>;

    fn winning(&self, heaps: &[UBig], turn: &Turn, wanted: Wanted, meter: &mut Meter) -> Result<Winning>;

    /// How many starts lose, if that needs no look at each. The `census` has no total, and wants no sum.
    fn count_losing(&self, _census: &Census, _meter: &mut Meter) -> Result<Option<IBig>> {
        Ok(None)
    }
}
