//! Lists that are written as strings.

use dashu_int::IBig;
use foldhash::HashMap;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::limits;
use serde::{Serialize, Serializer};

/// In a sentence, a longer list or string is cut short.
pub(crate) const LONGEST_SHOWN: usize = 60;

/// The letters of a list that may be written as a string. It serialises as its letters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet {
    /// All different, and at least one.
    pub letters: Vec<char>,
    /// The number that the first letter stands for.
    pub first: i64,
    /// Whether the string gives heaps: each run of the second letter is one, and the first letter parts them.
    pub is_of_runs: bool,
}

impl Alphabet {
    /// The numbers that `word` stands for, as the value of `name`.
    #[doc(hidden)]
    pub fn read(&self, word: &str, name: &str) -> Result<Vec<IBig>> {
        if word.chars().count() > limits::LIST_ITEMS {
            return Err(Error::limit(format!("`{name}` has more than the limit of {} letters", limits::LIST_ITEMS)));
        }
        let places: HashMap<char, usize> = self.letters.iter().copied().zip(0..).collect();
        if let Some(stranger) = word.chars().find(|letter| !places.contains_key(letter)) {
            let error = Error::input(format!("`{}` is not a letter of `{name}`", excerpt(&stranger.to_string())));
            return Err(error.with_help(format!("its letters are `{}`", excerpt(&String::from_iter(&self.letters)))));
        }
        if self.is_of_runs {
            let runs = word.split(self.letters[0]).filter(|run| !run.is_empty());
            return Ok(runs.map(|run| run.chars().count().into()).collect());
        }
        Ok(word.chars().map(|letter| IBig::from(self.first) + places[&letter]).collect())
    }

    /// The string for `items`, if they all have letters.
    #[doc(hidden)]
    pub fn spelled(&self, items: &[IBig]) -> Option<String> {
        if !self.is_of_runs {
            let letter = |item: &IBig| self.letters.get(usize::try_from(item - self.first).ok()?);
            return items.iter().map(letter).collect();
        }
        if items.iter().sum::<IBig>() > limits::LIST_ITEMS.into() {
            return None;
        }
        let [gap, stone] = [0, 1].map(|place| self.letters[place].to_string());
        let runs: Option<Vec<String>> = items.iter().map(|size| Some(stone.repeat(size.try_into().ok()?))).collect();
        Some(runs?.join(&gap)).filter(|word| !word.is_empty()).or(Some(gap))
    }
}

impl Serialize for Alphabet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from_iter(&self.letters))
    }
}

pub(crate) fn brief_string(letters: &str) -> String {
    match letters.chars().count() {
        ..=LONGEST_SHOWN => letters.to_owned(),
        len => format!("{}… {len} in all", String::from_iter(letters.chars().take(LONGEST_SHOWN / 2))),
    }
}
