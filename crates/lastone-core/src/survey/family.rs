//! The families of games, each numbered from 0 so that any game is found without those before it.

use std::fmt;
use std::sync::Arc;

use lastone_base::advice::Setting;
use lastone_base::error::{Error, Result};
use lastone_base::limits::{SURVEY_GAMES, SURVEY_SET_SIZE};
use lastone_lang::rules::ranges::write_runs;
use smallvec::SmallVec;

use crate::game::Game;

#[derive(Clone, Debug)]
pub(super) enum SurveyFamily {
    Subtraction(Sets),
    Octal { digits: u32 },
    List(Arc<[Game]>),
}

/// The sets with one largest amount, in the order of the binary numbers that have a bit for each amount.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sets {
    largest: u64,
    size: Option<u64>,
    games: u64,
}

impl SurveyFamily {
    pub(super) fn subtraction(largest: u64, size: Option<u64>) -> Result<Self> {
        let games = match size {
            _ if largest == 0 => return Err(Error::input("the largest amount must be at least 1")),
            Some(size) if size == 0 || size > largest => {
                let message = format!("a set whose largest amount is {largest} has 1 to {largest} amounts, not {size}");
                return Err(Error::input(message));
            }
            Some(size) if size > SURVEY_SET_SIZE => {
                return Err(Error::limit(format!("the sets are too large: the limit is {SURVEY_SET_SIZE} amounts")));
            }
            Some(size) => choose(largest - 1, size - 1),
            None => 2u64.saturating_pow(u32::try_from(largest - 1).unwrap_or(u32::MAX)),
        };
        if games > SURVEY_GAMES {
            return Err(too_many().with_remedy("a small {} leaves fewer", [Setting::Size]));
        }
        Ok(Self::Subtraction(Sets { largest, size, games }))
    }

    pub(super) fn octal(digits: u64) -> Result<Self> {
        match digits {
            0 => Err(Error::input("an octal code has at least 1 digit")),
            _ if digits > u64::from(SURVEY_GAMES.ilog(8)) => Err(too_many()),
            _ => Ok(Self::Octal { digits: digits as u32 }),
        }
    }

    pub(super) fn games(&self) -> u64 {
        match self {
            Self::Subtraction(sets) => sets.games,
            Self::Octal { digits } => 8u64.pow(*digits) - 1,
            Self::List(games) => games.len() as u64,
        }
    }

    /// The family as subtraction sets, if a window of their values fits in a machine word.
    pub(super) fn word_sized(&self) -> Option<&Sets> {
        match self {
            Self::Subtraction(sets) if sets.largest <= u64::BITS.into() => Some(sets),
            _ => None,
        }
    }

    pub(super) fn game(&self, index: u64, misere: bool) -> Result<Game> {
        match self {
            Self::List(games) if misere => Ok(games[index as usize].misere()),
            Self::List(games) => Ok(games[index as usize].clone()),
            _ => self.rules(index, misere).parse(),
        }
    }

    /// The game as text. An octal game keeps its code, even where it is a subtraction game.
    pub(super) fn rules(&self, index: u64, misere: bool) -> String {
        let clause = if misere { "; misere" } else { "" };
        match self {
            Self::Subtraction(sets) => {
                let mut runs = SmallVec::<[(u64, u64); 32]>::new();
                sets.for_each_amount(index, |amount| match runs.last_mut() {
                    Some((first, _)) if *first - 1 == amount => *first = amount,
                    _ => runs.push((amount, amount)),
                });
                runs.reverse();
                let mut rules = String::with_capacity(64) + "take ";
                // Writing to a string cannot fail.
                let _ = write_runs(&mut rules, &runs, |first, last| last - first == 1);
                rules + clause
            }
            Self::Octal { digits } => {
                format!("0.{}{clause}", format!("{:01$o}", index + 1, *digits as usize).trim_end_matches('0'))
            }
            Self::List(games) if misere => games[index as usize].misere().to_string(),
            Self::List(games) => games[index as usize].to_string(),
        }
    }
}

impl Sets {
    /// The set with bit `k - 1` for each amount `k`.
    #[inline]
    pub(super) fn bits(&self, index: u64) -> u64 {
        if self.size.is_none() {
            return index | 1 << (self.largest - 1);
        }
        let mut bits = 0;
        self.for_each_amount(index, |amount| bits |= 1 << (amount - 1));
        bits
    }

    /// Visits the amounts of a set, largest first.
    fn for_each_amount(&self, index: u64, mut visit: impl FnMut(u64)) {
        visit(self.largest);
        let (mut rest, mut above) = (index, self.largest);
        let Some(size) = self.size else {
            while let Some(bit) = rest.checked_ilog2() {
                visit(u64::from(bit) + 1);
                rest ^= 1 << bit;
            }
            return;
        };
        // Before a set whose next amount is k come all ways to choose the amounts left from below k.
        for left in (1..size).rev() {
            let mut amount = left;
            while above - amount > 1 {
                let middle = amount.midpoint(above);
                if choose(middle - 1, left) <= rest { amount = middle } else { above = middle }
            }
            visit(amount);
            (rest, above) = (rest - choose(amount - 1, left), amount);
        }
    }
}

/// The binomial coefficient, or `u64::MAX` if it is larger.
fn choose(from: u64, chosen: u64) -> u64 {
    let Some(others) = from.checked_sub(chosen) else { return 0 };
    let next = |ways: u64, taken: u64| match ways.checked_mul(from - taken) {
        Some(product) => Some(product / (taken + 1)),
        None => u64::try_from(u128::from(ways) * u128::from(from - taken) / u128::from(taken + 1)).ok(),
    };
    (0..chosen.min(others)).try_fold(1, next).unwrap_or(u64::MAX)
}

fn too_many() -> Error {
    Error::limit(format!("the family has too many games: the limit is 2^{}", SURVEY_GAMES.ilog2()))
}

/// Stored surveys are recognised by this text, so it must not change.
impl fmt::Display for SurveyFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Subtraction(Sets { largest, size: None, .. }) => write!(f, "largest {largest}"),
            Self::Subtraction(Sets { largest, size: Some(size), .. }) => write!(f, "largest {largest}, size {size}"),
            Self::Octal { digits } => write!(f, "octal digits {digits}"),
            Self::List(games) => {
                let mut checksum = crc32fast::Hasher::new();
                games.iter().for_each(|game| checksum.update(format!("{game}\n").as_bytes()));
                write!(f, "list of {}, checksum {:08x}", games.len(), checksum.finalize())
            }
        }
    }
}
