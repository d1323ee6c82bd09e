//! Statements for automata that read numbers aligned at the left.
//!
//! Such an automaton sees that one number is another with digits cut off, however many. In return it cannot add two
//! numbers. It decides a statement *in steps*, whose atoms are `x < y`, `x == c`, `y == base·x` and remainders.

use dashu_base::{Abs, DivEuclid, Gcd};
use dashu_int::{IBig, UBig};

use super::{Affine, Logic, Numeration, Relation, Track};

/// The tracks from here on hold the numbers between two steps.
const FIRST_STEP: Track = 1 << 20;
/// Each unit of the distance between two numbers takes a step.
const LARGEST_DISTANCE: u8 = 64;
/// The most comparisons that one statement may turn into.
const MOST_STEPS: u32 = 1 << 13;

struct Stepper {
    base: IBig,
    next_track: Track,
    steps_left: u32,
}

impl Logic {
    /// The same statement in steps, if each of its comparisons is of two numbers, up to powers of `base` and a constant.
    pub fn in_steps(&self, base: u32) -> Option<Self> {
        Stepper { base: base.into(), next_track: FIRST_STEP, steps_left: MOST_STEPS }.rewritten(self)
    }

    /// Whether the alignment of `numeration` is no obstacle to it.
    pub fn is_read_in(&self, numeration: Numeration) -> bool {
        !numeration.is_aligned_left() || numeration.base().and_then(|base| self.in_steps(base)).is_some()
    }
}

impl Relation {
    /// The numeration aligned at the left that reads the game, if its rules multiply or divide by a base.
    pub fn left_numeration(&self) -> Option<Numeration> {
        let reads_and_scales = |&base: &u32| {
            let statements = self.moves.iter().map(|it| it.joins());
            let statements = statements.chain([&self.domain, &self.start, &self.may_lose].map(Logic::clone));
            let Some(steps) = statements.map(|it| it.in_steps(base)).collect::<Option<Vec<_>>>() else { return false };
            let mut scales = false;
            Logic::All(steps).visit(&mut |part| scales |= matches!(part, Logic::Zero(sum) if sum.factors.len() > 1));
            scales
        };
        let base = Numeration::ALL.into_iter().filter_map(Numeration::base).find(reads_and_scales)?;
        Some(Numeration::aligned_left(base as u8))
    }
}

impl Stepper {
    fn rewritten(&mut self, statement: &Logic) -> Option<Logic> {
        match statement {
            Logic::Zero(sum) => Some(self.not_negative(sum)? & self.not_negative(&-sum.clone())?),
            Logic::NotNegative(sum) => self.not_negative(sum),
            Logic::Digits(..) => None,
            Logic::Not(inner) => Some(negated(self.rewritten(inner)?)),
            Logic::Exists(bound, body) => match self.rewritten(body) {
                Some(body) => Some(Logic::Exists(bound.clone(), Box::new(body))),
                // `x - y <= x/2` has three numbers, until the quotient is gone.
                None => self.rewritten(&statement.without_quantifiers()?),
            },
            _ => statement.with_parts(|part| self.rewritten(part)),
        }
    }

    fn not_negative(&mut self, sum: &Affine) -> Option<Logic> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let sum = in_lowest_terms(sum);
        let Logic::NotNegative(_) = Logic::at_most(0, &sum) else { return Some(Logic::at_most(0, sum)) };
        if sum.constant >= IBig::ZERO {
            return Some(negated(self.not_negative(&(-sum - 1))?));
        }
        let (rising, falling): (Vec<Track>, Vec<Track>) =
            sum.factors.keys().partition(|it| sum.factors[it] > IBig::ZERO);
        match (&rising[..], &falling[..]) {
            (&[track], []) => {
                let below = self.fresh();
                let is_below = Logic::equal(Affine::track(below), Affine::number(-sum.constant - 1));
                Some(for_some(below, is_below & Logic::less(Affine::track(below), Affine::track(track))))
            }
            (&[first, ..], []) => self.total_reaches(first, &sum),
            (&[larger], &[smaller]) => self.apart(smaller, larger, &sum),
            _ => None,
        }
    }

    /// The factors of `sum` are positive, so it is negative for only a few numbers on the track `first`.
    fn total_reaches(&mut self, first: Track, sum: &Affine) -> Option<Logic> {
        let mut cases = Vec::new();
        for least in 0..=i64::from(distance(sum)?) {
            let rest = sum.substituted(&|track| (track == first).then(|| least.into()));
            cases.push(self.not_negative(&(Affine::track(first) - least))? & self.not_negative(&rest)?);
        }
        Some(Logic::any(cases))
    }

    /// `sum` has two tracks, with a negative factor for the `smaller`, and a negative constant.
    fn apart(&mut self, smaller: Track, larger: Track, sum: &Affine) -> Option<Logic> {
        // Each power of the base nests the statement one level deeper.
        sum.factors.values().try_for_each(|factor| i16::try_from(factor).ok().map(drop))?;
        let between = self.fresh();
        let moved = |track: Track, factor: IBig| {
            sum.clone() - Affine::track(track) * sum.factors[&track].clone() + Affine::track(between) * factor
        };
        if let Some((&track, factor)) = sum.factors.iter().find(|(_, factor)| (*factor % &self.base).is_zero()) {
            let is_scaled = Logic::equal(Affine::track(between), Affine::track(track) * self.base.clone());
            let rest = self.not_negative(&moved(track, factor / &self.base))?;
            return Some(for_some(between, is_scaled & rest));
        } else if !sum.factors.values().all(|factor| factor.abs().is_one()) {
            return None;
        } else if distance(sum)? == 1 {
            return Some(Logic::less(Affine::track(smaller), Affine::track(larger)));
        }
        let rest = self.not_negative(&(moved(smaller, IBig::NEG_ONE) + 1))?;
        Some(for_some(between, Logic::less(Affine::track(smaller), Affine::track(between)) & rest))
    }

    fn fresh(&mut self) -> Track {
        self.next_track += 1;
        self.next_track - 1
    }
}

/// `!` would turn `x < y` into another atom.
fn negated(statement: Logic) -> Logic {
    match statement {
        Logic::Not(inner) => *inner,
        _ => Logic::Not(Box::new(statement)),
    }
}

/// [`Logic::exists`] would join the steps again.
fn for_some(track: Track, body: Logic) -> Logic {
    Logic::Exists(vec![track], Box::new(body))
}

fn distance(sum: &Affine) -> Option<u8> {
    u8::try_from(-&sum.constant).ok().filter(|&distance| distance <= LARGEST_DISTANCE)
}

/// A sum that is negative at the same numbers, and whose factors have no common divisor.
fn in_lowest_terms(sum: &Affine) -> Affine {
    let divisor = sum.factors.values().fold(UBig::ZERO, |divisor, factor| (&divisor).gcd(factor));
    let divisor = IBig::from(divisor.max(UBig::ONE));
    let factors = sum.factors.iter().map(|(&track, factor)| (track, factor / &divisor));
    Affine { factors: factors.collect(), constant: (&sum.constant).div_euclid(&divisor) }
}
