//! First-order statements about whole numbers from 0 up, in no numeration yet.

use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, Not};

use dashu_base::{Abs, RemEuclid};
use dashu_int::IBig;

use crate::relation::{Affine, Numeration, Track};

/// A bound track is named by no other quantifier around or inside its own, so substitution captures nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Logic {
    Zero(Affine),
    NotNegative(Affine),
    /// The modulus is 2 or more.
    Multiple(Affine, IBig),
    /// False where an argument is negative.
    Digits(DigitTest, Vec<Affine>),
    Not(Box<Logic>),
    All(Vec<Logic>),
    Any(Vec<Logic>),
    Exists(Vec<Track>, Box<Logic>),
}

/// What automata decide in one numeration alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DigitTest {
    /// The number is one digit 1 and then a multiple of `stride` zeros: a power, or a Fibonacci number.
    Place { numeration: Numeration, stride: u32 },
    /// Each bit of the third number is `table[2 * a + b]`, for the bits a and b of the other two. `table[0]` is false.
    Bitwise([bool; 4]),
    /// The number of bits 1 is `count`, or with a `modulus` leaves that remainder.
    Ones { count: u32, modulus: Option<u32> },
}

impl DigitTest {
    pub fn numeration(self) -> Numeration {
        match self {
            Self::Place { numeration, .. } => numeration,
            Self::Bitwise(_) | Self::Ones { .. } => Numeration::BINARY,
        }
    }
}

impl Logic {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn known(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }

    pub fn equal(a: impl Into<Affine>, b: impl Into<Affine>) -> Self {
        let difference = a.into() - b;
        difference.as_number().map(|number| Self::known(number.is_zero())).unwrap_or(Self::Zero(difference))
    }

    pub fn at_most(a: impl Into<Affine>, b: impl Into<Affine>) -> Self {
        match b.into() - a {
            room if room.is_natural() => Self::TRUE,
            room if (-room.clone() - 1).is_natural() => Self::FALSE,
            room => Self::NotNegative(room),
        }
    }

    pub fn less(a: impl Into<Affine>, b: impl Into<Affine>) -> Self {
        Self::at_most(a.into() + 1, b)
    }

    /// `modulus` is not 0.
    pub fn multiple(mut value: Affine, modulus: IBig) -> Self {
        let modulus = modulus.abs();
        value.factors.values_mut().chain([&mut value.constant]).for_each(|it| *it = (&*it).rem_euclid(&modulus).into());
        value.factors.retain(|_, factor| !factor.is_zero());
        value.as_number().map(|rest| Self::known(rest.is_zero())).unwrap_or(Self::Multiple(value, modulus))
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().flat_map(Self::conjuncts).collect();
        if parts.contains(&Self::FALSE) {
            return Self::FALSE;
        }
        if parts.len() == 1 { parts.remove(0) } else { Self::All(parts) }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = |part| if let Self::Any(parts) = part { parts } else { vec![part] };
        let mut parts: Vec<Self> = parts.into_iter().flat_map(flat).collect();
        if parts.contains(&Self::TRUE) {
            return Self::TRUE;
        }
        if parts.len() == 1 { parts.remove(0) } else { Self::Any(parts) }
    }

    pub fn conjuncts(self) -> Vec<Self> {
        if let Self::All(parts) = self { parts } else { vec![self] }
    }

    /// Every track that an equation gives is replaced, since each track multiplies the alphabet.
    pub fn exists(tracks: impl IntoIterator<Item = Track>, mut body: Self) -> Self {
        let mut bound = Vec::new();
        for track in tracks {
            match body.solved_for(track) {
                Some(value) => {
                    body = body.substituted(&|other| (other == track).then(|| value.clone())) & Self::at_most(0, value)
                }
                None => bound.push(track),
            }
        }
        let free = body.tracks();
        bound.retain(|track| free.contains(track));
        match body {
            _ if bound.is_empty() => body,
            Self::Any(cases) => Self::any(cases.into_iter().map(|case| Self::exists(bound.iter().copied(), case))),
            Self::Exists(inner, body) => Self::exists(bound.into_iter().chain(inner), *body),
            _ => Self::Exists(bound, Box::new(body)),
        }
    }

    fn solved_for(&self, track: Track) -> Option<Affine> {
        match self {
            Self::Zero(sum) => {
                let factor = sum.factors.get(&track).filter(|factor| (*factor).abs().is_one())?;
                Some(Affine::track(track) - sum.clone() * factor.clone())
            }
            Self::All(parts) => {
                parts.iter().filter_map(|part| part.solved_for(track)).min_by_key(|value| value.factors.len())
            }
            _ => None,
        }
    }

    /// With free tracks replaced.
    pub fn substituted(&self, value: &dyn Fn(Track) -> Option<Affine>) -> Self {
        match self {
            Self::Exists(bound, body) => {
                let outside = |track| value(track).filter(|_| !bound.contains(&track));
                Self::exists(bound.iter().copied(), body.substituted(&outside))
            }
            _ => self.rebuilt(&|sum| sum.substituted(value), &|part| part.substituted(value)),
        }
    }

    /// With `change` applied to every sum but those of remainders.
    pub fn with_sums(&self, change: &dyn Fn(&Affine) -> Affine) -> Self {
        match self {
            Self::Multiple(..) => self.clone(),
            _ => self.rebuilt(change, &|part| part.with_sums(change)),
        }
    }

    fn rebuilt(&self, sum: &dyn Fn(&Affine) -> Affine, part: &dyn Fn(&Self) -> Self) -> Self {
        match self {
            Self::Zero(value) => Self::equal(sum(value), 0),
            Self::NotNegative(value) => Self::at_most(0, sum(value)),
            Self::Multiple(value, modulus) => Self::multiple(sum(value), modulus.clone()),
            Self::Digits(test, arguments) => Self::Digits(*test, arguments.iter().map(sum).collect()),
            Self::Not(inner) => !part(inner),
            Self::All(parts) => Self::all(parts.iter().map(part)),
            Self::Any(parts) => Self::any(parts.iter().map(part)),
            Self::Exists(bound, body) => Self::exists(bound.iter().copied(), part(body)),
        }
    }

    /// With each of its [`parts`](Self::parts) changed, unless a `change` fails.
    pub(super) fn with_parts(&self, change: impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let parts = self.parts().iter().map(change).collect::<Option<Vec<_>>>()?;
        Some(match self {
            Self::Not(_) => !Self::all(parts),
            Self::All(_) => Self::all(parts),
            Self::Any(_) => Self::any(parts),
            Self::Exists(bound, _) => Self::exists(bound.iter().copied(), Self::all(parts)),
            _ => self.clone(),
        })
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Not(inner) | Self::Exists(_, inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) => parts,
            _ => &[],
        }
    }

    /// The sums that it compares itself, without those of its parts.
    pub fn sums(&self) -> &[Affine] {
        match self {
            Self::Zero(sum) | Self::NotNegative(sum) | Self::Multiple(sum, _) => std::slice::from_ref(sum),
            Self::Digits(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// Visits it and all its parts.
    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.parts().iter().for_each(|part| part.visit(visit));
    }

    /// The free tracks.
    pub fn tracks(&self) -> BTreeSet<Track> {
        let own = self.sums().iter().flat_map(|sum| sum.factors.keys().copied());
        let mut tracks: BTreeSet<Track> = own.chain(self.parts().iter().flat_map(Self::tracks)).collect();
        if let Self::Exists(bound, _) = self {
            tracks.retain(|track| !bound.contains(track));
        }
        tracks
    }
}

impl Not for Logic {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::NotNegative(sum) => Self::less(sum, 0),
            Self::Not(inner) => *inner,
            Self::All(parts) => Self::any(parts.into_iter().map(Self::not)),
            Self::Any(parts) => Self::all(parts.into_iter().map(Self::not)),
            _ => Self::Not(Box::new(self)),
        }
    }
}

impl BitAnd for Logic {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Logic {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}
