//! Rows of coins with values, where the richer player wins.

#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_programs;

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::position::Winner;
use lastone_lang::program::Verdict;
use lastone_lang::rules::coins::{CoinGame, End, Pick, decimal, require_plain_takes, totals};
use serde::Serialize;

use crate::analysis::coins::best_line;
use crate::game::Game;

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
    /// split, couple heaps or are misère are refused, and so are rows past [`limits::COIN_SUM`](crate::limits::COIN_SUM).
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
        let line = best_line(&CoinGame { rules: rules.clone(), end }, coins, budget)?;
        let [first, second] = totals(coins, &line);
        let winner = Verdict::of_lead(&(first - second).into()).into();
        Ok(Score { rules: self.clone(), first, second, winner, best_move: line.first().copied(), line })
    }
}
