//! Sums of multiples of tracks, and a constant.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::IBig;

/// The name of one number that an automaton reads.
pub type Track = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Affine {
    /// No factor is 0.
    pub factors: BTreeMap<Track, IBig>,
    pub constant: IBig,
}

impl Affine {
    pub fn track(track: Track) -> Self {
        Self { factors: [(track, IBig::ONE)].into(), constant: IBig::ZERO }
    }

    pub fn number(value: impl Into<IBig>) -> Self {
        Self { factors: BTreeMap::new(), constant: value.into() }
    }

    /// The first tracks, each times its weight.
    pub fn weighted(weights: &[i64]) -> Self {
        (0..).zip(weights).map(|(track, &weight)| Self::track(track) * weight).sum()
    }

    pub fn as_number(&self) -> Option<&IBig> {
        self.factors.is_empty().then_some(&self.constant)
    }

    pub fn as_track(&self) -> Option<Track> {
        let (&track, factor) = self.factors.first_key_value()?;
        (self.factors.len() == 1 && factor.is_one() && self.constant.is_zero()).then_some(track)
    }

    /// Whether its signs show that it is never negative.
    pub fn is_natural(&self) -> bool {
        self.factors.values().chain([&self.constant]).all(|factor| *factor >= IBig::ZERO)
    }

    /// With each track replaced by its `value`, where it has one.
    pub fn substituted(&self, value: &dyn Fn(Track) -> Option<Self>) -> Self {
        let term =
            |(&track, factor): (&Track, &IBig)| value(track).unwrap_or_else(|| Self::track(track)) * factor.clone();
        self.factors.iter().map(term).sum::<Self>() + Self::number(self.constant.clone())
    }

    /// Its value, where track i holds `values[i]`.
    pub fn at<T: Clone + Into<IBig>>(&self, values: &[T]) -> IBig {
        let terms = self.factors.iter().map(|(&track, factor)| factor * values[track as usize].clone().into());
        terms.sum::<IBig>() + &self.constant
    }
}

impl From<i64> for Affine {
    fn from(value: i64) -> Self {
        Self::number(value)
    }
}

impl From<&Affine> for Affine {
    fn from(value: &Affine) -> Self {
        value.clone()
    }
}

impl<T: Into<Affine>> Add<T> for Affine {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        let other = other.into();
        for (track, factor) in other.factors {
            *self.factors.entry(track).or_default() += factor;
        }
        self.factors.retain(|_, factor| !factor.is_zero());
        self.constant += other.constant;
        self
    }
}

impl<T: Into<Affine>> Sub<T> for Affine {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(other.into().neg())
    }
}

impl<T: Into<IBig>> Mul<T> for Affine {
    type Output = Self;

    fn mul(mut self, by: T) -> Self {
        let by = by.into();
        self.factors.values_mut().chain([&mut self.constant]).for_each(|factor| *factor *= &by);
        self.factors.retain(|_, factor| !factor.is_zero());
        self
    }
}

impl Neg for Affine {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl std::iter::Sum for Affine {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}
