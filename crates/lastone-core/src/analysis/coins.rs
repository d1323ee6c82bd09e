//! Picks the way to play a row of coins: by a table, or by fusing its coins.

use std::cmp::Ordering;

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;
use lastone_lang::rules::Turn;
use lastone_lang::rules::coins::{CoinGame, End, Pick, totals};
use lastone_prove::coins::{CoinTable, Spot, fusion, magnitude};

/// The table of a row up to this length is quick from either end too. It breaks ties on every move and not just the first.
const SHORT: usize = 5000;

enum Strategy {
    Table(Box<CoinTable>),
    /// One line of best play, from its last move back.
    Fused(Vec<Pick>),
}

/// A solved row, in which play has got to some position.
pub(super) struct SolvedRow {
    coins: Vec<i128>,
    strategy: Strategy,
    spot: Spot,
    /// Of the player to move.
    pub lead: i128,
    _lease: Lease,
}

fn is_fused(game: &CoinGame, coins: usize) -> bool {
    coins > SHORT && fusion::suits(game)
}

/// Whether the table of so many coins is slow, even if play reaches few of its positions.
pub(super) fn has_a_large_table(game: &CoinGame, coins: usize) -> bool {
    coins > SHORT && game.end == End::Either && !is_fused(game, coins)
}

/// Best play from the opening to the end.
pub(crate) fn best_line(game: &CoinGame, coins: &[i128], budget: &Budget) -> Result<Vec<Pick>> {
    magnitude(coins)?;
    let mut lease = budget.lease();
    lease.grow((coins.len() * size_of::<Pick>()) as u64)?;
    Ok(match Strategy::new(game, coins, &Turn::opening(), budget)? {
        Strategy::Table(table) => table.line(),
        Strategy::Fused(line) => reversed(line),
    })
}

fn reversed(mut line: Vec<Pick>) -> Vec<Pick> {
    line.reverse();
    line
}

impl Strategy {
    fn new(game: &CoinGame, coins: &[i128], turn: &Turn, budget: &Budget) -> Result<Self> {
        if is_fused(game, coins.len()) {
            return Ok(Self::Fused(reversed(fusion::line(coins, budget)?)));
        }
        Ok(Self::Table(Box::new(CoinTable::new(game, coins, turn, budget)?)))
    }
}

impl SolvedRow {
    /// The `coins` are within the limits.
    pub(super) fn new(game: &CoinGame, coins: Vec<i128>, turn: &Turn, budget: &Budget) -> Result<Self> {
        let mut lease = budget.lease();
        lease.grow((coins.len() * (size_of::<i128>() + size_of::<Pick>())) as u64)?;
        let spot = Spot::whole(coins.len());
        let mut strategy = Strategy::new(game, &coins, turn, budget)?;
        let lead = match &mut strategy {
            Strategy::Table(table) => table.lead(spot, &coins, &mut budget.meter())?,
            Strategy::Fused(line) => {
                let [first, second] = totals(&coins, line.iter().rev());
                first - second
            }
        };
        Ok(Self { coins, strategy, spot, lead, _lease: lease })
    }

    pub(super) fn is_fused(&self) -> bool {
        matches!(self.strategy, Strategy::Fused(_))
    }

    pub(super) fn coins_left(&self) -> usize {
        self.spot.coins(&self.coins).len()
    }

    pub(super) fn gain(&self, pick: Pick) -> i128 {
        pick.gain(self.spot.coins(&self.coins))
    }

    /// Whether the legal move `pick` keeps the lead.
    ///
    /// Where `one_will_do`, a fused row that is past its first move owns only to the move on its line.
    pub(super) fn is_best(&mut self, pick: Pick, one_will_do: bool, budget: &Budget) -> Result<bool> {
        let is_past_the_start = self.coins_left() < self.coins.len();
        let reply = match &mut self.strategy {
            Strategy::Table(table) => match Some(pick.rank()).cmp(&table.best(self.spot).map(Pick::rank)) {
                Ordering::Less => return Ok(false),
                Ordering::Equal => return Ok(true),
                Ordering::Greater => table.lead(table.after(self.spot, pick), &self.coins, &mut budget.meter())?,
            },
            Strategy::Fused(line) if line.last() == Some(&pick) => return Ok(true),
            Strategy::Fused(_) if one_will_do && is_past_the_start => return Ok(false),
            Strategy::Fused(_) => fusion::lead(self.spot.without(pick).coins(&self.coins), budget)?,
        };
        Ok(self.gain(pick) - reply == self.lead)
    }

    /// Makes a move that [is best](Self::is_best).
    pub(super) fn play(&mut self, pick: Pick, budget: &Budget) -> Result<()> {
        let mut next = self.spot.without(pick);
        match &mut self.strategy {
            Strategy::Table(table) => next = table.after(self.spot, pick),
            Strategy::Fused(line) if line.last() == Some(&pick) => line.truncate(line.len() - 1),
            Strategy::Fused(line) => *line = reversed(fusion::line(next.coins(&self.coins), budget)?),
        }
        self.lead = self.gain(pick) - self.lead;
        self.spot = next;
        Ok(())
    }
}
