//! Best play on a row of coins with values, where the richer player wins.
//!
//! | Play | File |
//! |---|---|
//! | from one end | `suffix` |
//! | from either end | `interval` |
//! | one coin at a time from either end | `fusion` |
//!
//! Both tables hold a position's *worth*: the sum of its coins plus the lead of the player to move. A move's lead is
//! then the sum less the worth of what it leaves, so the best of many moves is a plain minimum.

mod choices;
pub mod fusion;
mod interval;
mod key;
mod plan;
mod suffix;

use choices::Choices;
use foldhash::HashMap;
use key::{Key, Packed, Wide};
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::limits;
use lastone_lang::rules::Turn;
use lastone_lang::rules::coins::{CoinGame, End, Pick};
use plan::{OPENING, ScorePlan, Turns};

/// A walk along best play notes the lead once in so many coins, so that a later one can stop where it joins.
const STRIDE: usize = 64;

/// A position in the play of a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot {
    turn: usize,
    start: usize,
    len: usize,
}

/// The best move at every position that play can reach: the smallest take of those, and left before right.
pub struct CoinTable {
    end: End,
    coins: usize,
    turns: Turns,
    /// For each turn. There are none if the game is over at once.
    choices: Vec<Choices>,
    leads: HashMap<Spot, i128>,
    lease: Lease,
}

impl Spot {
    /// The start of a row of `len` coins.
    pub fn whole(len: usize) -> Self {
        Self { turn: OPENING, start: 0, len }
    }

    /// The coins that are left of `row`.
    pub fn coins(self, row: &[i128]) -> &[i128] {
        &row[self.start..][..self.len]
    }

    /// What `pick` leaves, where the turn remembers nothing.
    pub fn without(self, pick: Pick) -> Self {
        let start = if pick.end == End::Left { self.start + pick.take } else { self.start };
        Self { start, len: self.len - pick.take, ..self }
    }
}

impl CoinTable {
    /// The table of `coins` at `turn`, whose `last` and `most` are at most [`limits::HEAPS`].
    pub fn new(game: &CoinGame, coins: &[i128], turn: &Turn, budget: &Budget) -> Result<Self> {
        let magnitude = magnitude(coins)?;
        let mut plan = ScorePlan::new(&game.rules, coins.len(), turn, budget)?;
        let choices = if Packed::<15>::holds(coins.len(), magnitude) {
            best_moves::<Packed<15>>(&mut plan, coins, game.end, budget)?
        } else if Packed::<25>::holds(coins.len(), magnitude) {
            best_moves::<Packed<25>>(&mut plan, coins, game.end, budget)?
        } else {
            best_moves::<Wide>(&mut plan, coins, game.end, budget)?
        };
        let mut lease = budget.lease();
        lease.grow(choices.iter().map(Choices::bytes).sum())?;
        let turns = plan.into_turns();
        Ok(Self { end: game.end, coins: coins.len(), turns, choices, leads: HashMap::default(), lease })
    }

    /// `None` means that there is no move.
    pub fn best(&self, spot: Spot) -> Option<Pick> {
        let choices = self.choices.get(spot.turn)?;
        let pick = match self.end {
            End::Either => interval::best(choices, spot, self.coins),
            end => Pick::new(suffix::best(choices, spot), end),
        };
        (pick.take > 0).then_some(pick)
    }

    /// `pick` is a legal move.
    pub fn after(&self, spot: Spot, pick: Pick) -> Spot {
        Spot { turn: self.turns.after(spot.turn, pick.take), ..spot.without(pick) }
    }

    /// Best play from the start.
    pub fn line(&self) -> Vec<Pick> {
        let mut line = Vec::new();
        let mut spot = Spot::whole(self.coins);
        while let Some(pick) = self.best(spot) {
            line.push(pick);
            spot = self.after(spot, pick);
        }
        line
    }

    /// The lead of the player to move at `spot`. It takes at most a step for each coin.
    pub fn lead(&mut self, mut spot: Spot, row: &[i128], meter: &mut Meter) -> Result<i128> {
        let mut passed = Vec::new();
        let mut lead = 0;
        let mut sign = 1;
        while let Some(pick) = self.best(spot) {
            meter.spend(4 + pick.take as u64 / 4)?;
            lead += sign * pick.gain(spot.coins(row));
            sign = -sign;
            let strides = spot.len / STRIDE;
            spot = self.after(spot, pick);
            if spot.len / STRIDE == strides {
                continue;
            } else if let Some(known) = self.leads.get(&spot) {
                lead += sign * known;
                break;
            }
            passed.push((spot, lead, sign));
        }
        for (spot, lead_before, sign) in passed {
            self.lease.insert(&mut self.leads, spot, sign * (lead - lead_before))?;
        }
        Ok(lead)
    }
}

/// The sum of the values without their signs, which bounds every total. It refuses a row that is past the limits.
pub fn magnitude(coins: &[i128]) -> Result<u128> {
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

fn best_moves<K: Key>(plan: &mut ScorePlan, coins: &[i128], end: End, budget: &Budget) -> Result<Vec<Choices>> {
    match end {
        End::Left => suffix::best_moves::<K>(plan, coins.iter().rev(), budget),
        End::Right => suffix::best_moves::<K>(plan, coins.iter(), budget),
        _ if !plan.has_opening_move()? => Ok(Vec::new()),
        _ => interval::best_moves::<K>(plan, coins, budget),
    }
}
