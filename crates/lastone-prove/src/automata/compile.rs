//! The automaton of a statement.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_lang::relation::{Affine, DigitTest, Logic, Numeration, Track};

use super::alphabet::{Alphabet, too_large};
use super::dfa::Dfa;
use super::left;

/// The tracks from here on hold the arguments of one atom, and are hidden again at once.
const SPARE: Track = 1 << 30;
/// Read from the high end, a sum passes through every value up to its constant. A larger one gets a track.
const SMALL_CONSTANT: i64 = 128;
const LARGEST_FACTOR: i64 = 1 << 14;

pub(crate) trait Compile {
    /// It reads at most the free tracks.
    fn compile(&self, numeration: Numeration, meter: &mut Meter) -> Result<Dfa>;
}

impl Compile for Logic {
    fn compile(&self, numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
        match numeration.base().filter(|_| numeration.is_aligned_left()) {
            Some(base) => as_written(&self.in_steps(base).ok_or_else(left::cannot_add)?, numeration, meter),
            None => as_written(self, numeration, meter),
        }
    }
}

fn as_written(statement: &Logic, numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
    let comparison = if numeration.is_aligned_left() { left::step } else { comparison };
    match statement {
        Logic::Zero(sum) => comparison(sum, true, numeration, meter),
        Logic::NotNegative(sum) => comparison(sum, false, numeration, meter),
        Logic::Multiple(sum, modulus) => multiple(sum, word(modulus)?, numeration, meter),
        Logic::Digits(test, arguments) if test.numeration() == numeration => {
            digit_test(*test, meter)?.applied(arguments, meter)
        }
        Logic::Digits(..) => Err(Error::undecided("undecided: no one numeration reads all of the rules")),
        Logic::Not(inner) => as_written(inner, numeration, meter)?.complement(meter),
        Logic::All(parts) => all_of(parts, &[], numeration, meter),
        Logic::Any(parts) => {
            let none = Dfa::constant(Alphabet::new(numeration, [])?, false, meter)?;
            parts.iter().try_fold(none, |any, part| any.or(&as_written(part, numeration, meter)?, meter))
        }
        Logic::Exists(bound, body) => match &**body {
            Logic::All(parts) => all_of(parts, bound, numeration, meter),
            _ => as_written(body, numeration, meter)?.project(|track| bound.contains(&track), meter),
        },
    }
}

impl Dfa {
    /// The statement that it accepts `arguments`, one for each of its tracks.
    pub(super) fn applied(&self, arguments: &[Affine], meter: &mut Meter) -> Result<Dfa> {
        let names: Vec<Track> =
            (SPARE + 1..).zip(arguments).map(|(spare, sum)| sum.as_track().unwrap_or(spare)).collect();
        let mut dfa = self.renamed(|track| names[self.tracks().partition_point(|&other| other < track)], meter)?;
        for (&name, sum) in names.iter().zip(arguments).filter(|(_, sum)| sum.as_track().is_none()) {
            let equation = Logic::equal(Affine::track(name), sum).compile(self.numeration(), meter)?;
            dfa = dfa.and(&equation, meter)?.project(|track| track == name, meter)?;
        }
        Ok(dfa)
    }
}

/// Hides each `bound` track as soon as the parts that read it are joined.
fn all_of(parts: &[Logic], bound: &[Track], numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
    let mut parts = parts.iter().map(|part| as_written(part, numeration, meter)).collect::<Result<Vec<_>>>()?;
    for &track in bound.iter().rev() {
        let reading: Vec<Dfa> = parts.extract_if(.., |part| part.tracks().contains(&track)).collect();
        parts.push(joined(reading, numeration, meter)?.project(|other| other == track, meter)?);
    }
    joined(parts, numeration, meter)
}

fn joined(mut parts: Vec<Dfa>, numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
    parts.sort_by_key(|part| part.tracks().len());
    let mut parts = parts.into_iter();
    let Some(first) = parts.next() else { return Dfa::constant(Alphabet::new(numeration, [])?, true, meter) };
    parts.try_fold(first, |all, part| all.and(&part, meter))
}

fn word(number: &IBig) -> Result<i64> {
    i64::try_from(number).ok().filter(|word| word.unsigned_abs() <= LARGEST_FACTOR as u64).ok_or_else(too_large)
}

/// The alphabet of `sum`, and what each letter adds to it.
fn weighed(sum: &Affine, numeration: Numeration) -> Result<(Alphabet, Vec<i64>)> {
    let alphabet = Alphabet::new(numeration, sum.factors.keys().copied())?;
    sum.factors.values().try_for_each(|factor| word(factor).map(drop))?;
    let weights = alphabet.sums(|track, digit| word(&sum.factors[&track]).unwrap_or_default() * digit as i64);
    Ok((alphabet, weights))
}

/// `sum == 0`, or `sum >= 0`.
fn comparison(sum: &Affine, is_equation: bool, numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
    let Some(constant) = word(&sum.constant).ok().filter(|constant| constant.abs() <= SMALL_CONSTANT) else {
        let variable = Affine { constant: IBig::ZERO, ..sum.clone() } + Affine::track(SPARE) * sum.constant.signum();
        let number = Dfa::exactly(SPARE, &(&sum.constant).unsigned_abs(), numeration, meter)?;
        let both = comparison(&variable, is_equation, numeration, meter)?.and(&number, meter)?;
        return both.project(|track| track == SPARE, meter);
    };
    let (alphabet, weights) = weighed(sum, numeration)?;
    let factors = || sum.factors.values().flat_map(word);
    let (rising, falling): (i64, i64) = (factors().map(|f| f.max(0)).sum(), factors().map(|f| (-f).max(0)).sum());
    // With m digits left they add from -falling·(U(m) − 1) to rising·(U(m) − 1). A bound that is not negative and
    // holds for m = 0 and m = 1 holds for every m, by the recurrence.
    let stays_above = |prefix: (i64, i64), bound: i64| {
        [prefix, numeration.append(prefix, 0)].into_iter().all(|prefix| numeration.worth(prefix) >= bound.max(0))
    };
    // `None` stands for a sum that is sure to be positive.
    let step = |prefix: Option<(i64, i64)>, letter: usize| {
        let Some((p, q)) = prefix.map(|prefix| numeration.append(prefix, weights[letter])) else { return Some(None) };
        if stays_above((p - falling, q), 1 - falling - constant) {
            (!is_equation).then_some(None)
        } else {
            (!stays_above((-p - rising, -q), 1 - rising + constant)).then_some(Some((p, q)))
        }
    };
    let holds = |value: i64| if is_equation { value == 0 } else { value >= 0 };
    let accepts = |prefix: Option<(i64, i64)>| prefix.is_none_or(|prefix| holds(numeration.worth(prefix) + constant));
    Dfa::explore(alphabet, Some((0, 0)), step, accepts, meter)
}

fn multiple(sum: &Affine, modulus: i64, numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
    let ((alphabet, weights), constant) = (weighed(sum, numeration)?, word(&sum.constant)?);
    if numeration.is_aligned_left() {
        let factors: Vec<_> = sum.factors.keys().copied().zip(sum.factors.values().flat_map(word)).collect();
        return left::multiple(&factors, constant, modulus, numeration, meter);
    }
    let step = |prefix, letter: usize| {
        let (p, q) = numeration.append(prefix, weights[letter]);
        Some((p.rem_euclid(modulus), q))
    };
    Dfa::explore(alphabet, (0, 0), step, |prefix| (numeration.worth(prefix) + constant) % modulus == 0, meter)
}

fn digit_test(test: DigitTest, meter: &mut Meter) -> Result<Dfa> {
    let tracks = |count: Track| Alphabet::new(test.numeration(), 0..count);
    match test {
        DigitTest::Place { stride, .. } => {
            let step = |zeros: Option<u32>, digit: usize| match (zeros, digit) {
                (None, 0) => Some(None),
                (None, 1) => Some(Some(0)),
                (Some(zeros), 0) => Some(Some((zeros + 1) % stride)),
                _ => None,
            };
            Dfa::explore(tracks(1)?, None, step, |zeros| zeros == Some(0), meter)
        }
        DigitTest::Bitwise(table) => {
            let step = |(), bits: usize| (table[2 * (bits & 1) + (bits >> 1 & 1)] == (bits >= 4)).then_some(());
            Dfa::explore(tracks(3)?, (), step, |()| true, meter)
        }
        DigitTest::Ones { count, modulus } => {
            let step = |ones: u32, bit: usize| match modulus {
                Some(modulus) => Some((ones + bit as u32) % modulus),
                None => Some(ones + bit as u32).filter(|&ones| ones <= count),
            };
            Dfa::explore(tracks(1)?, 0, step, |ones| ones == count, meter)
        }
    }
}
