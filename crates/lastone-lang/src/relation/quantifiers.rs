//! Removes the quantifiers of a linear statement, by the method of D. C. Cooper, *Theorem proving in arithmetic without
//! multiplication*.

use dashu_base::{Abs, Gcd};
use dashu_int::IBig;
use itertools::Itertools;

use super::{Affine, Logic, Track};

/// The most parts that a statement may have once a bound track is gone.
const MOST_PARTS: usize = 1 << 12;

impl Logic {
    /// The same statement with no `Exists`. `None` if it tests digits, or would grow too large.
    pub(super) fn without_quantifiers(&self) -> Option<Self> {
        match self {
            Self::Digits(..) => None,
            Self::Exists(bound, body) => {
                bound.iter().try_fold(body.without_quantifiers()?, |body, &track| body.for_some(track))
            }
            _ => self.with_parts(Self::without_quantifiers),
        }
    }

    /// That it holds for some number on `track`. It has no quantifier itself.
    fn for_some(&self, track: Track) -> Option<Self> {
        let (mut atoms, mut parts) = (Vec::new(), 0);
        self.visit(&mut |part| {
            parts += 1;
            let factor = part.sums().first().and_then(|sum| sum.factors.get(&track));
            atoms.extend(factor.map(|factor| (part.clone(), factor.clone())));
        });
        // Each atom is multiplied until it speaks of `scale` times the track.
        let scale = atoms.iter().fold(IBig::ONE, |scale, (_, factor)| least_common_multiple(&scale, factor));
        let period = atoms.iter().fold(scale.clone(), |period, (atom, factor)| match atom {
            Self::Multiple(_, modulus) => least_common_multiple(&period, &(modulus * (&scale / factor))),
            _ => period,
        });
        let period = i64::from(u8::try_from(period).ok()?);
        // A period below the least value that serves, something must fail: a lower bound, or an equation.
        let mut candidates = (0..period).map(Affine::from).collect_vec();
        for (atom, factor) in &atoms {
            let root = |sum: &Affine| -without(track, sum) * (&scale / factor);
            match atom {
                Self::Zero(sum) => candidates.extend([root(sum), root(sum) + period]),
                Self::NotNegative(sum) if *factor > IBig::ZERO => {
                    candidates.extend((0..period).map(|more| root(sum) + more))
                }
                _ => {}
            }
        }
        let candidates = candidates.into_iter().unique().collect_vec();
        if candidates.len() * parts > MOST_PARTS {
            return None;
        }
        let case = |value: Affine| {
            let holds = self.where_scaled(track, &scale, &value)?;
            Some(Self::at_most(0, &value) & Self::multiple(value, scale.clone()) & holds)
        };
        let cases = candidates.into_iter().map(case).collect::<Option<Vec<_>>>()?;
        Some(Self::any(cases.into_iter().unique()))
    }

    /// What it says where `scale` times the number on `track` is `value`.
    fn where_scaled(&self, track: Track, scale: &IBig, value: &Affine) -> Option<Self> {
        let Some((sum, factor)) = self.sums().first().and_then(|sum| Some((sum, sum.factors.get(&track)?))) else {
            return self.with_parts(|part| part.where_scaled(track, scale, value));
        };
        let times = scale / factor.abs();
        let sum = without(track, sum) * times.clone() + value.clone() * factor.signum();
        match self {
            Self::Zero(_) => Some(Self::equal(sum, 0)),
            Self::NotNegative(_) => Some(Self::at_most(0, sum)),
            Self::Multiple(_, modulus) => Some(Self::multiple(sum, modulus * times)),
            _ => None,
        }
    }
}

fn without(track: Track, sum: &Affine) -> Affine {
    sum.substituted(&|other| (other == track).then(Affine::default))
}

fn least_common_multiple(a: &IBig, b: &IBig) -> IBig {
    (a * b).abs() / IBig::from(a.gcd(b))
}
