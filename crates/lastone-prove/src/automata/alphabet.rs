//! The letters of an automaton, which are one digit of each of several numbers, and the strings that are numbers.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_lang::relation::{Digits, Numeration, Track};
use smallvec::SmallVec;

const MOST_LETTERS: usize = 1 << 14;
/// Among the bits of a [`Grammar`]: no digit has been read, and the first may not be 0.
pub(super) const AT_THE_START: u32 = 1 << 31;

/// The letters over some tracks. The digit of the first track is the lowest place of a letter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Alphabet {
    pub numeration: Numeration,
    /// In rising order.
    pub tracks: Vec<Track>,
    pub letters: usize,
}

/// Which strings are numbers. Its state has a bit for each track whose last digit was the top one.
pub(super) struct Grammar {
    pub start: u32,
    /// For each letter, the state after it, and the bits that bar it.
    after: Vec<u32>,
    barred_by: Vec<u32>,
}

impl Grammar {
    #[inline]
    pub(super) fn next(&self, state: u32, letter: usize) -> Option<u32> {
        (state & self.barred_by[letter] == 0).then(|| self.after[letter])
    }
}

pub(super) fn too_large() -> Error {
    Error::undecided("undecided: the automata grow too large")
}

impl Alphabet {
    pub(super) fn new(numeration: Numeration, tracks: impl IntoIterator<Item = Track>) -> Result<Self> {
        let mut tracks: Vec<Track> = tracks.into_iter().collect();
        tracks.sort_unstable();
        tracks.dedup();
        let letters = numeration.radix().checked_pow(tracks.len() as u32).filter(|&letters| letters <= MOST_LETTERS);
        Ok(Self { numeration, tracks, letters: letters.ok_or_else(too_large)? })
    }

    /// What a digit 1 on `track` adds to a letter, which is nothing if there is no such track.
    pub(super) fn unit(&self, track: Track) -> usize {
        self.tracks.binary_search(&track).map_or(0, |index| self.numeration.radix().pow(index as u32))
    }

    /// The digit that `letter` has on one of its tracks.
    pub(super) fn digit(&self, letter: usize, track: Track) -> usize {
        letter / self.unit(track) % self.numeration.radix()
    }

    /// For each letter, the sum of what `worth` gives for each track and its digit.
    pub(super) fn sums<T>(&self, worth: impl Fn(Track, usize) -> T) -> Vec<T>
    where
        T: Copy + Default + std::ops::Add<Output = T>,
    {
        let mut sums = vec![T::default()];
        for &track in &self.tracks {
            let digits = (0..self.numeration.radix()).map(|digit| worth(track, digit));
            sums = digits.flat_map(|more| sums.iter().map(move |&sum| sum + more)).collect();
        }
        sums
    }

    /// For each letter, the letter of `other` with the same digits on the tracks that they share.
    pub(super) fn seen_by(&self, other: &Self) -> Vec<usize> {
        self.sums(|track, digit| digit * other.unit(track))
    }

    /// For each letter, a bit for each track whose digit passes `test`.
    pub(super) fn masks(&self, test: impl Fn(usize) -> bool) -> Vec<u32> {
        self.sums(|track, digit| u32::from(test(digit)) << self.tracks.partition_point(|&other| other < track))
    }

    /// The letter that has the padding on every track.
    pub(super) fn padding(&self) -> usize {
        self.tracks.iter().map(|&track| self.unit(track) * self.numeration.padding()).sum()
    }

    pub(super) fn grammar(&self) -> Grammar {
        let numeration = self.numeration;
        let start = if numeration.is_aligned_left() { AT_THE_START } else { 0 };
        let (digits, zeros) = (self.masks(|digit| digit != numeration.padding()), self.masks(|digit| digit == 0));
        let barred_by = digits.into_iter().zip(zeros).map(|(digits, zeros)| digits | if zeros > 0 { start } else { 0 });
        Grammar { start, after: self.masks(|digit| numeration.is_top(digit)), barred_by: barred_by.collect() }
    }

    /// The letters of `numbers`, one for each track.
    pub(super) fn spelled(&self, numbers: &[UBig], meter: &mut Meter) -> Result<SmallVec<[u16; 96]>> {
        let (mut words, radix) = (SmallVec::<[Digits; 4]>::new(), self.numeration.radix() as u16);
        for number in numbers {
            words.push(self.numeration.digits(number, meter)?);
        }
        let mut letters = SmallVec::from_elem(0, words.iter().map(Digits::len).max().unwrap_or(0));
        for word in words.iter_mut().rev() {
            self.numeration.pad(word, letters.len());
            letters.iter_mut().zip(word).for_each(|(letter, digit)| *letter = *letter * radix + u16::from(*digit));
        }
        Ok(letters)
    }

    pub(super) fn with(&self, other: &Self) -> Result<Self> {
        Self::new(self.numeration, self.tracks.iter().chain(&other.tracks).copied())
    }
}
