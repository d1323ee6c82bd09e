//! The automata of atoms, where numbers are aligned at the left. Reading `1101` beside `11` shows that one starts with the
//! other, which is the kind of pattern that halving a heap makes.

use std::cmp::Ordering;

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_lang::relation::{Affine, Numeration, Track};

use super::alphabet::Alphabet;
use super::dfa::Dfa;

/// No alphabet has more tracks, since each has three digits or more.
const MOST_TERMS: usize = 8;

pub(super) fn cannot_add() -> Error {
    Error::undecided("undecided: an automaton that aligns numbers at the left cannot add them")
}

/// How two numbers compare after one more digit of each. The one that ends first is the smaller.
pub(super) fn compared(so_far: Ordering, digits: [usize; 2], numeration: Numeration) -> Ordering {
    let [first, second] = digits;
    numeration.is_blank(second).cmp(&numeration.is_blank(first)).then(so_far).then(first.cmp(&second))
}

/// `sum == 0`, or `sum >= 0`, for an atom of a statement [in steps](lastone_lang::relation::Logic::in_steps).
pub(super) fn step(sum: &Affine, is_equation: bool, numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
    let track_with = |sign: IBig| sum.factors.iter().find(|(_, factor)| factor.signum() == sign).map(|it| *it.0);
    match (track_with(IBig::NEG_ONE), track_with(IBig::ONE)) {
        (None, Some(track)) => Dfa::exactly(track, &sum.constant.clone().into_parts().1, numeration, meter),
        (Some(smaller), Some(larger)) if is_equation => with_zeros(smaller, larger, false, numeration, meter),
        (Some(smaller), Some(larger)) => {
            let (alphabet, digits) = pair(smaller, larger, numeration)?;
            let step = |so_far, letter: usize| Some(compared(so_far, digits[letter], numeration));
            Dfa::explore(alphabet, Ordering::Equal, step, Ordering::is_lt, meter)
        }
        _ => Err(cannot_add()),
    }
}

/// That the `longer` number is the `shorter` followed by one 0, or by `any_number` of them.
pub(super) fn with_zeros(
    shorter: Track,
    longer: Track,
    any_number: bool,
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Dfa> {
    let (alphabet, digits) = pair(shorter, longer, numeration)?;
    let blank = numeration.padding();
    // The state is whether a 0 is still owed. To the number 0, none is.
    let step = |is_owed: bool, letter: usize| match digits[letter] {
        [first, second] if first != blank => (first == second).then_some(!any_number),
        [_, 0] => (is_owed || any_number).then_some(false),
        [_, second] => (second == blank && !is_owed).then_some(false),
    };
    Dfa::explore(alphabet, false, step, |is_owed| !is_owed, meter)
}

/// The alphabet of two tracks, and their digits in each letter.
fn pair(first: Track, second: Track, numeration: Numeration) -> Result<(Alphabet, Vec<[usize; 2]>)> {
    let alphabet = Alphabet::new(numeration, [first, second])?;
    let digits = (0..alphabet.letters).map(|letter| [first, second].map(|track| alphabet.digit(letter, track)));
    let digits = digits.collect();
    Ok((alphabet, digits))
}

/// That the tracks, each times its factor, and the `constant` add up to a multiple of `modulus`.
pub(super) fn multiple(
    factors: &[(Track, i64)],
    constant: i64,
    modulus: i64,
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Dfa> {
    let alphabet = Alphabet::new(numeration, factors.iter().map(|(track, _)| *track))?;
    let (digits, base) = (alphabet.clone(), numeration.padding() as i64);
    // The numbers end at different times, so each keeps a remainder of its own.
    let step = |mut rests: [i16; MOST_TERMS], letter: usize| {
        for (rest, &(track, factor)) in rests.iter_mut().zip(factors) {
            let digit = digits.digit(letter, track);
            if !numeration.is_blank(digit) {
                *rest = (base * i64::from(*rest) + factor * digit as i64).rem_euclid(modulus) as i16;
            }
        }
        Some(rests)
    };
    let accepts = |rests: [i16; MOST_TERMS]| (rests.into_iter().map(i64::from).sum::<i64>() + constant) % modulus == 0;
    Dfa::explore(alphabet, [0; MOST_TERMS], step, accepts, meter)
}

impl Dfa {
    /// The same set, aligned at the right, if it reads a single number. Otherwise itself.
    pub(super) fn aligned_right_if_lone(self, meter: &mut Meter) -> Result<Self> {
        if !self.numeration().is_aligned_left() || self.tracks().len() != 1 {
            return Ok(self);
        }
        let alphabet = Alphabet::new(self.numeration().aligned_right(), self.tracks().to_vec())?;
        // The state is `None` among the leading zeros.
        let step = |state: Option<u32>, digit: usize| match (state, digit) {
            (None, 0) => Some(None),
            _ => Some(Some(self.next(state.unwrap_or(0), digit))),
        };
        Self::explore(alphabet, None, step, |state| self.accepts(state.unwrap_or(0)), meter)
    }
}
