//! The checker's own automata, which decide statements about whole numbers. They are plain, and none is quick.

use std::collections::{BTreeMap, BTreeSet};

use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_base::natural::{clamped, weight};
use lastone_lang::relation::{Affine, DigitTest, Logic};

/// A track that no statement names.
const SCRATCH: u32 = u32::MAX;
const MOST_LETTERS: usize = 1 << 16;

/// Place values U(0) = 1, U(1) = `second`, and U(m+1) = a·U(m) + b·U(m−1). If b is 1, the digit a is followed by 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Places {
    pub a: i64,
    pub b: i64,
    pub second: i64,
    /// Whether numbers start together, and go on with blanks. These are a base, and the digit a is the blank.
    pub is_left: bool,
}

/// It reads the digits of its tracks from the most significant, and rejects all strings that are not greedy.
#[derive(Clone)]
pub(super) struct Acceptor {
    places: Places,
    tracks: Vec<u32>,
    /// By state and letter. State 0 is the start.
    next: Vec<Vec<usize>>,
    accepts: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NextDigit {
    Any,
    NotZero,
    Padding,
}

fn too_large() -> Error {
    Error::undecided("undecided: the checker's automata would be too large")
}

impl Places {
    pub(super) fn radix(self) -> usize {
        (self.a + self.b) as usize + usize::from(self.is_left)
    }

    /// The digit that fills up a shorter number.
    pub(super) fn padding(self) -> usize {
        if self.is_left { self.a as usize } else { 0 }
    }

    /// All tuples of digits, in the order of their letters.
    fn letters(self, tracks: usize) -> Result<Vec<Vec<usize>>> {
        let radix = self.radix();
        let count = radix.checked_pow(tracks as u32).filter(|&count| count <= MOST_LETTERS).ok_or_else(too_large)?;
        Ok((0..count).map(|letter| (0..tracks as u32).map(|it| letter / radix.pow(it) % radix).collect()).collect())
    }

    /// The greedy digits, least significant first. The last is not 0.
    pub(super) fn digits(self, number: &UBig, meter: &mut Meter) -> Result<Vec<usize>> {
        let (mut values, mut memory) = (vec![UBig::ONE, UBig::from(self.second as u64)], meter.budget().lease());
        while let [.., lower, last] = &values[..]
            && last <= number
        {
            meter.spend(weight(last))?;
            memory.grow(4 * weight(last))?;
            values.push(last * self.a as u64 + lower * self.b as u64);
        }
        let (mut rest, mut digits) = (number.clone(), vec![0; values.len()]);
        for (digit, value) in digits.iter_mut().zip(&values).rev() {
            meter.spend(weight(value))?;
            *digit = clamped(&(&rest / value)) as usize;
            rest %= value;
        }
        digits.truncate(digits.iter().rposition(|&digit| digit > 0).map_or(0, |last| last + 1));
        Ok(digits)
    }

    /// A prefix is known by its worth if it ended here, and if one more 0 followed.
    fn appended(self, (now, next): (i64, i64), digit: i64) -> (i64, i64) {
        (next + digit, self.a * next + self.b * now + digit * self.second)
    }

    /// The automaton whose states are those that `step` reaches from `start`.
    pub(super) fn build<K: Clone + Ord>(
        self,
        tracks: Vec<u32>,
        start: K,
        step: impl Fn(&K, &[usize]) -> K,
        accepts: impl Fn(&K) -> bool,
        meter: &mut Meter,
    ) -> Result<Acceptor> {
        let (letters, mut memory) = (self.letters(tracks.len())?, meter.budget().lease());
        let rule_after = |&digit: &usize| if digit as i64 == self.a { NextDigit::Padding } else { NextDigit::Any };
        let obeys = |(rule, &digit): (&NextDigit, &usize)| match rule {
            NextDigit::Any => true,
            NextDigit::NotZero => digit != 0,
            NextDigit::Padding => digit == self.padding(),
        };
        let first_rule = if self.is_left { NextDigit::NotZero } else { NextDigit::Any };
        // Beside the caller's state stands what each track may read next. `None` has read a bad string.
        let mut states = vec![Some((start, vec![first_rule; tracks.len()]))];
        let mut numbers = BTreeMap::from([(states[0].clone(), 0)]);
        let mut built = Acceptor { places: self, tracks, next: Vec::new(), accepts: Vec::new() };
        while let Some(state) = states.get(built.next.len()).cloned() {
            meter.spend(64 * letters.len() as u64)?;
            memory.grow(1024 + 24 * letters.len() as u64)?;
            let mut row = Vec::new();
            for digits in &letters {
                let allowed = state.as_ref().filter(|(_, rules)| rules.iter().zip(digits).all(obeys));
                let target = allowed.map(|(key, _)| (step(key, digits), digits.iter().map(rule_after).collect()));
                row.push(*numbers.entry(target).or_insert_with_key(|target| {
                    states.push(target.clone());
                    states.len() - 1
                }));
            }
            built.next.push(row);
            // Where U(1) is a, a last digit a would be worth as much.
            let may_end =
                |rules: &[NextDigit]| self.is_left || self.second > self.a || !rules.contains(&NextDigit::Padding);
            built.accepts.push(state.is_some_and(|(key, rules)| may_end(&rules) && accepts(&key)));
        }
        built.minimal(meter)
    }

    pub(super) fn decide(self, statement: &Logic, meter: &mut Meter) -> Result<Acceptor> {
        let fold = |parts: &[Logic], is_all: bool, meter: &mut Meter| {
            let mut whole = self.build(Vec::new(), (), |(), _| (), |()| is_all, meter)?;
            for part in parts {
                whole = whole.join(&self.decide(part, meter)?, |a, b| if is_all { a && b } else { a || b }, meter)?;
            }
            Ok(whole)
        };
        match statement {
            atom if self.is_left && !atom.sums().is_empty() => self.step(atom, meter),
            Logic::Zero(sum) => self.sign_test(sum, |value| value == 0, meter),
            Logic::NotNegative(sum) => self.sign_test(sum, |value| value >= 0, meter),
            Logic::Multiple(sum, modulus) => {
                let (modulus, constant, factors) = (word(modulus)?, word(&sum.constant)?, factors(sum)?);
                let step = |&prefix: &(i64, i64), digits: &[usize]| {
                    let (now, next) = self.appended(prefix, dot(&factors, digits));
                    (now.rem_euclid(modulus), next.rem_euclid(modulus))
                };
                self.build(tracks(sum), (0, 0), step, |(now, _)| (now + constant) % modulus == 0, meter)
            }
            Logic::Digits(test, arguments) => self.digit_test(*test, meter)?.of(arguments, meter),
            Logic::Not(inner) => self.decide(inner, meter)?.not(meter),
            Logic::All(parts) => fold(parts, true, meter),
            Logic::Any(parts) => fold(parts, false, meter),
            Logic::Exists(bound, body) => self.decide(body, meter)?.hide(|track| bound.contains(&track), meter),
        }
    }

    fn sign_test(self, sum: &Affine, test: fn(i64) -> bool, meter: &mut Meter) -> Result<Acceptor> {
        let Some(constant) = word(&sum.constant).ok().filter(|constant| constant.abs() <= 64) else {
            // A large constant is spelled out on a track of its own.
            let mut open = Affine { constant: IBig::ZERO, ..sum.clone() };
            open.factors.insert(SCRATCH, sum.constant.signum());
            let digits = self.digits(&(&sum.constant).unsigned_abs(), meter)?;
            let step = |left: &Option<usize>, read: &[usize]| match (*left)? {
                left if left == digits.len() && read[0] == 0 => Some(left),
                left => left.checked_sub(1).filter(|&place| digits[place] == read[0]),
            };
            let spelled = self.build(vec![SCRATCH], Some(digits.len()), step, |left| *left == Some(0), meter)?;
            return self.sign_test(&open, test, meter)?.and(&spelled, meter)?.hide(|track| track == SCRATCH, meter);
        };
        // With m digits left they change the sum by less than size·U(m). A prefix that outweighs that and the constant
        // for m = 0 and m = 1 does so for every m, and only its sign is kept.
        let factors = factors(sum)?;
        let size: i64 = factors.iter().map(|factor| factor.abs()).sum();
        let outweighs = |now: i64, next: i64| now > size + constant.abs() && next > size * self.second + constant.abs();
        let step = |prefix: &Result<(i64, i64), i64>, digits: &[usize]| match self
            .appended((*prefix)?, dot(&factors, digits))
        {
            (now, next) if outweighs(now, next) => Err(1),
            (now, next) if outweighs(-now, -next) => Err(-1),
            prefix => Ok(prefix),
        };
        self.build(
            tracks(sum),
            Ok((0, 0)),
            step,
            |prefix| test(prefix.map_or_else(|sign| sign, |it| it.0 + constant)),
            meter,
        )
    }

    fn digit_test(self, test: DigitTest, meter: &mut Meter) -> Result<Acceptor> {
        let (a, b, second) = test.numeration().recurrence();
        if self != (Self { a: a.into(), b: b.into(), second: second.into(), is_left: false }) {
            return Err(super::refuted("its numeration cannot read the powers or the bits in its rules"));
        }
        match test {
            // The sum of the digits, as far as 2, and the digits since it was last 0.
            DigitTest::Place { stride, .. } => {
                let step = |&(sum, since): &(usize, u32), digits: &[usize]| {
                    ((sum + digits[0]).min(2), if sum == 0 { 0 } else { (since + 1) % stride })
                };
                self.build(vec![0], (0, 0), step, |state| *state == (1, 0), meter)
            }
            DigitTest::Bitwise(table) => {
                let step = |&holds: &bool, bits: &[usize]| holds && table[2 * bits[0] + bits[1]] == (bits[2] == 1);
                self.build(vec![0, 1, 2], true, step, |&holds| holds, meter)
            }
            DigitTest::Ones { count, modulus } => {
                let reduced = |ones: u32| modulus.map_or(ones.min(count + 1), |modulus| ones % modulus);
                self.build(vec![0], 0, |ones, bits| reduced(ones + bits[0] as u32), |&ones| ones == count, meter)
            }
        }
    }
}

pub(super) fn word(number: &IBig) -> Result<i64> {
    i32::try_from(number).map(i64::from).map_err(|_| too_large())
}

pub(super) fn tracks(sum: &Affine) -> Vec<u32> {
    sum.factors.keys().copied().collect()
}

pub(super) fn factors(sum: &Affine) -> Result<Vec<i64>> {
    sum.factors.values().map(word).collect()
}

fn dot(factors: &[i64], digits: &[usize]) -> i64 {
    factors.iter().zip(digits).map(|(factor, &digit)| factor * digit as i64).sum()
}

impl Acceptor {
    /// States that no string tells apart become one.
    fn minimal(mut self, meter: &mut Meter) -> Result<Self> {
        let (mut class, mut count): (Vec<usize>, _) = (vec![0; self.next.len()], 1);
        loop {
            meter.spend((self.next.len() * (32 + 4 * self.next[0].len())) as u64)?;
            let mut numbers = foldhash::HashMap::default();
            let refined = self.next.iter().zip(&self.accepts).map(|(row, &accepts)| {
                let (fresh, row) = (numbers.len(), row.iter().map(|&it| class[it]).collect::<Vec<_>>());
                *numbers.entry((row, accepts)).or_insert(fresh)
            });
            let refined = refined.collect();
            if numbers.len() == count {
                let classes: BTreeMap<usize, _> = numbers.into_iter().map(|(state, number)| (number, state)).collect();
                (self.next, self.accepts) = classes.into_values().unzip();
                return Ok(self);
            }
            (class, count) = (refined, numbers.len());
        }
    }

    /// The state after these `digits` of `tracks`, which include its own.
    fn after(&self, state: usize, tracks: &[u32], digits: &[usize]) -> usize {
        let digit = |track| tracks.iter().position(|it| it == track).map_or(0, |index| digits[index]);
        self.next[state][self.tracks.iter().rev().fold(0, |letter, track| letter * self.places.radix() + digit(track))]
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    /// Whether padding never changes its answer, as it does not in those of statements.
    pub(super) fn ignores_padding(&self) -> bool {
        let padding = vec![self.places.padding(); self.tracks.len()];
        let padded = |state: usize| self.after(state, &self.tracks, &padding);
        match self.places.is_left {
            true => (0..self.next.len()).all(|state| self.accepts[padded(state)] == self.accepts[state]),
            false => padded(0) == 0,
        }
    }

    /// Only where numbers are aligned at the right.
    pub(super) fn contains(&self, number: impl Fn(u32) -> UBig, meter: &mut Meter) -> Result<bool> {
        let words = self.tracks.iter().map(|&it| self.places.digits(&number(it), meter)).collect::<Result<Vec<_>>>()?;
        let letter = |place| words.iter().map(|word| word.get(place).copied().unwrap_or(0)).collect::<Vec<_>>();
        let places = (0..words.iter().map(Vec::len).max().unwrap_or(0)).rev();
        Ok(self.accepts[places.fold(0, |state, place| self.after(state, &self.tracks, &letter(place)))])
    }

    pub(super) fn join(&self, other: &Self, keep: impl Fn(bool, bool) -> bool, meter: &mut Meter) -> Result<Self> {
        let tracks = Vec::from_iter(BTreeSet::from_iter(self.tracks.iter().chain(&other.tracks).copied()));
        let step = |&(a, b): &(usize, usize), digits: &[usize]| {
            (self.after(a, &tracks, digits), other.after(b, &tracks, digits))
        };
        self.places.build(tracks.clone(), (0, 0), step, |&(a, b)| keep(self.accepts[a], other.accepts[b]), meter)
    }

    pub(super) fn and(&self, other: &Self, meter: &mut Meter) -> Result<Self> {
        self.join(other, |a, b| a && b, meter)
    }

    pub(super) fn but_not(&self, other: &Self, meter: &mut Meter) -> Result<Self> {
        self.join(other, |a, b| a && !b, meter)
    }

    fn not(&self, meter: &mut Meter) -> Result<Self> {
        self.join(self, |a, _| !a, meter)
    }

    /// The same, with each track under its new `name`. No two get one name.
    pub(super) fn renamed(&self, name: impl Fn(u32) -> u32) -> Self {
        Self { tracks: self.tracks.iter().map(|&track| name(track)).collect(), ..self.clone() }
    }

    /// That it accepts the `arguments`, one for each track.
    fn of(&self, arguments: &[Affine], meter: &mut Meter) -> Result<Self> {
        let name = |track: u32| SCRATCH - 1 - track;
        let mut applied = self.renamed(name);
        for (track, argument) in (0..).map(name).zip(arguments) {
            let mut equation = argument.clone();
            equation.factors.insert(track, IBig::NEG_ONE);
            let equation = self.places.sign_test(&equation, |value| value == 0, meter)?;
            applied = applied.and(&equation, meter)?.hide(|other| other == track, meter)?;
        }
        Ok(applied)
    }

    /// That some numbers on the `hidden` tracks make it accept.
    pub(super) fn hide(&self, hidden: impl Fn(u32) -> bool, meter: &mut Meter) -> Result<Self> {
        let (gone, kept): (Vec<u32>, Vec<u32>) = self.tracks.iter().partition(|&&track| hidden(track));
        let (guesses, all) = (self.places.letters(gone.len())?, [&kept[..], &gone].concat());
        let step = |states: &BTreeSet<usize>, digits: &[usize]| {
            let letters = guesses.iter().map(|guess| [digits, guess].concat());
            let (all, mut next) = (&all, BTreeSet::new());
            letters.for_each(|letter| next.extend(states.iter().map(|&state| self.after(state, all, &letter))));
            next
        };
        // The hidden numbers may be the longer ones.
        let padding = vec![self.places.padding(); kept.len()];
        let mut after_padding = |state: usize| {
            let (mut states, mut known) = (BTreeSet::from([state]), 0);
            while states.len() > known {
                meter.spend(16 * (states.len() * guesses.len()) as u64)?;
                known = states.len();
                states.extend(step(&states, &padding));
            }
            Ok::<_, Error>(states)
        };
        let (mut start, mut accepts) = (BTreeSet::from([0]), self.accepts.clone());
        if self.places.is_left {
            for (state, accepts) in accepts.iter_mut().enumerate() {
                *accepts = after_padding(state)?.iter().any(|&later| self.accepts[later]);
            }
        } else {
            start = after_padding(0)?;
        }
        self.places.build(kept, start, step, |states| states.iter().any(|&state| accepts[state]), meter)
    }
}
