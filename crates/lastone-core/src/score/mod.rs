//! Rows of coins with values, where the richer player wins.
//!
//! | Play | File |
//! |---|---|
//! | from one end | `suffix` |
//! | from either end | `interval` |
//! | one coin at a time from either end of a long row | `fusion` |
//!
//! Both tables hold a position's *worth*: the sum of its coins plus the lead of the player to move. A move's lead is
//! then the sum less the worth of what it leaves, so the best of many moves is a plain minimum.

mod choices;
mod fusion;
mod interval;
mod key;
mod plan;
mod suffix;
#[cfg(test)]
mod tests;

use std::fmt;

use key::{Key, Packed, Wide};
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::limits;
use lastone_lang::position::Winner;
use lastone_lang::program::Verdict;
use lastone_lang::rules::Rules;
use lastone_lang::rules::coins::{End, require_plain_takes};
use plan::ScorePlan;
use serde::{Serialize, Serializer};

use crate::game::Game;

/// A move in a row of coins. It displays in words: `take 2 from the left`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pick {
    /// How many coins are taken.
    #[serde(serialize_with = "decimal")]
    pub take: usize,
    /// From which end: never [`End::Either`].
    pub end: End,
}

/// How a row of coins is shared when each player makes their lead as large as they can.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The rules that were played.
    pub rules: Game,
    /// The total of the player who moves first.
    #[serde(serialize_with = "decimal")]
    pub first: i128,
    /// The total of the other player.
    #[serde(serialize_with = "decimal")]
    pub second: i128,
    /// The player with the larger total.
    pub winner: Winner,
    /// The best first move, if there is any move. Of equally good ones it is the smallest take, and left before right.
    #[serde(rename = "move")]
    pub best_move: Option<Pick>,
    /// Best play to the end, the players taking turns.
    pub line: Vec<Pick>,
}

impl Game {
    /// Plays for the values of `coins`. The rules say how many a player takes from `end`, `n` being the coins left.
    ///
    /// The game ends when the player to move has no move, and the coins that are left count for neither. Rules that
    /// split, couple heaps or are misère are refused, and so are rows past [`limits::COIN_SUM`].
    ///
    /// From one end it takes about one step for each coin and each range of amounts. Either end multiplies that by
    /// the number of coins, except under `take 1`, and so does each of `last` and `most`.
    ///
    /// ```
    /// use lastone_core::{Budget, End, Game};
    ///
    /// let score = "take 1".parse::<Game>()?.score(&[1, 5, 233, 7], End::Either, &Budget::default())?;
    /// assert_eq!((score.first, score.second), (234, 12));
    /// assert_eq!(score.line[0].to_string(), "take 1 from the left");
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn score(&self, coins: &[i128], end: End, budget: &Budget) -> Result<Score> {
        let game = self.0.require_one_line()?;
        let rules = game.rules();
        require_plain_takes(rules)?;
        game.require_opening()?;
        let magnitude = magnitude(coins)?;
        let mut lease = budget.lease();
        lease.grow((coins.len() * size_of::<Pick>()) as u64)?;
        let line = if end == End::Either && fusion::suits(rules, coins.len()) {
            fusion::line(coins, budget)?
        } else if Packed::<15>::holds(coins.len(), magnitude) {
            by_table::<Packed<15>>(rules, coins, end, budget)?
        } else if Packed::<25>::holds(coins.len(), magnitude) {
            by_table::<Packed<25>>(rules, coins, end, budget)?
        } else {
            by_table::<Wide>(rules, coins, end, budget)?
        };
        let [first, second] = totals(coins, &line);
        let winner = Verdict::of_lead(&(first - second).into()).into();
        Ok(Score { rules: self.clone(), first, second, winner, best_move: line.first().copied(), line })
    }
}

/// The sum of the values without their signs, which bounds every total.
fn magnitude(coins: &[i128]) -> Result<u128> {
    if coins.len() > limits::HEAPS {
        return Err(Error::limit(format!("the row has more than the limit of {} coins", limits::HEAPS)));
    }
    let sum = coins.iter().fold(0u128, |sum, coin| sum.saturating_add(coin.unsigned_abs()));
    if sum > limits::COIN_SUM {
        let limit = limits::COIN_SUM.ilog10();
        return Err(Error::limit(format!(
            "without their signs, the values add up to more than the limit of 10^{limit}"
        )));
    }
    Ok(sum)
}

fn by_table<K: Key>(rules: &Rules, coins: &[i128], end: End, budget: &Budget) -> Result<Vec<Pick>> {
    let plan = ScorePlan::new(rules, coins.len(), budget)?;
    match end {
        End::Left => suffix::line::<K>(plan, coins.iter().rev(), end, budget),
        End::Right => suffix::line::<K>(plan, coins.iter(), end, budget),
        _ => interval::line::<K>(plan, coins, budget),
    }
}

fn totals(mut coins: &[i128], line: &[Pick]) -> [i128; 2] {
    let mut totals = [0; 2];
    for (turn, pick) in line.iter().enumerate() {
        let taken = if pick.end == End::Left {
            coins.split_off(..pick.take)
        } else {
            coins.split_off(coins.len() - pick.take..)
        };
        totals[turn % 2] += taken.into_iter().flatten().sum::<i128>();
    }
    totals
}

fn decimal<S: Serializer>(number: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "take {} from the {}", self.take, self.end)
    }
}
