//! One coin at a time from either end, in linear time.
//!
//! After Idziaszek, *An optimal algorithm for calculating the profit in the coins in a row game*. Three neighbours
//! a ≤ b ≥ c play like one coin worth a − b + c: whoever takes one of the outer two loses b and gets the other. Once
//! no such three are left, the values fall and then rise, and taking the larger end is best.

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;
use lastone_lang::rules::coins::{CoinGame, End, Pick};

/// An odd number of coins that play like one.
#[derive(Clone, Copy)]
struct Block {
    value: i128,
    coins: usize,
}

pub fn suits(game: &CoinGame) -> bool {
    let bound = || game.rules.main.plain_takes()?.constants()?.largest();
    game.end == End::Either && game.rules.all_moves().count() == 1 && bound().is_some_and(|bound| bound.is_one())
}

/// The lead of the player to move.
pub fn lead(coins: &[i128], budget: &Budget) -> Result<i128> {
    let mut blocks = Vec::new();
    fuse(coins, &mut blocks, &mut budget.lease(), budget)?;
    Ok(play_greedily(&blocks, |_, _| {}))
}

/// Best play. Only the first move is sure to be from the left whenever that is as good.
pub fn line(coins: &[i128], budget: &Budget) -> Result<Vec<Pick>> {
    let [leftmost, .., rightmost] = coins else { return Ok(vec![Pick::new(1, End::Left); coins.len()]) };
    let (mut blocks, mut lease) = (Vec::new(), budget.lease());
    let mut opening = |end, rest: &[i128]| -> Result<(i128, Vec<Pick>)> {
        fuse(rest, &mut blocks, &mut lease, budget)?;
        let mut line = Vec::new();
        lease.reserve(&mut line, coins.len())?;
        line.push(Pick::new(1, end));
        let lead = play_greedily(&blocks, |end, coins| line.extend(std::iter::repeat_n(Pick::new(1, end), coins)));
        Ok((lead, line))
    };
    let (reply_to_left, from_left) = opening(End::Left, &coins[1..])?;
    let (reply_to_right, from_right) = opening(End::Right, &coins[..coins.len() - 1])?;
    Ok(if leftmost - reply_to_left >= rightmost - reply_to_right { from_left } else { from_right })
}

fn fuse(coins: &[i128], blocks: &mut Vec<Block>, lease: &mut Lease, budget: &Budget) -> Result<()> {
    let mut meter = budget.meter();
    blocks.clear();
    for &value in coins {
        let mut c = Block { value, coins: 1 };
        while let [.., a, b] = blocks[..]
            && b.value >= a.value.max(c.value)
        {
            c = Block { value: a.value - b.value + c.value, coins: a.coins + b.coins + c.coins };
            blocks.truncate(blocks.len() - 2);
        }
        lease.push(blocks, c)?;
        meter.spend(1)?;
    }
    Ok(())
}

/// Tells `take` the end and the coins of each block in turn, and returns the lead of the player who starts.
fn play_greedily(mut blocks: &[Block], mut take: impl FnMut(End, usize)) -> i128 {
    let (mut lead, mut sign) = (0, 1);
    while let (Some((left, without_left)), Some((right, without_right))) = (blocks.split_first(), blocks.split_last()) {
        let (block, end, rest) = if left.value >= right.value {
            (left, End::Left, without_left)
        } else {
            (right, End::Right, without_right)
        };
        take(end, block.coins);
        (lead, sign, blocks) = (lead + sign * block.value, -sign, rest);
    }
    lead
}
