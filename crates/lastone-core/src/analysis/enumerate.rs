//! Counts by solving every position, where nothing counts them at once.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::limits;
use lastone_base::natural::{big, small, weight};
use lastone_lang::program::Verdict;
use lastone_prove::counting::tuples::Tuples;
use lastone_prove::counting::{Census, Losers};

use super::Analysis;
use super::ranges::Ranged;

/// Hours of work for the quickest games.
const MOST_POSITIONS: u64 = 1 << 35;

/// Only a program has ties.
pub(super) fn losers_and_ties(
    analysis: &mut Analysis,
    game: &Ranged,
    census: &Census,
    budget: &Budget,
) -> Result<(Losers, UBig)> {
    let (Census { tuples, from, to, .. }, sorted_only) = (*census, game.ignores_order());
    let visited = Census { tuples: Tuples { unordered: sorted_only, modulus: None, ..tuples }, ..*census };
    let positions = positions(&visited, budget)?;
    let (mut meter, mut lease) = (budget.meter(), budget.lease());
    lease.grow(tuples.heaps * (128 + 2 * weight(to)))?;
    // Each heap from `place` on becomes as large as it may be. The largest position comes first, so one table serves all.
    let fill_after = |heaps: &mut [UBig], place: usize| {
        let mut room =
            census.total.map(|total| total - heaps[..place].iter().sum::<UBig>() - from * (heaps.len() - place));
        for index in place..heaps.len() {
            let most = if sorted_only && index > 0 { &heaps[index - 1] } else { to };
            heaps[index] = room.as_ref().map_or(most.clone(), |room| (from + room).min(most.clone()));
            room = room.map(|room| room + from - &heaps[index]);
        }
    };
    let (mut heaps, mut count, mut sum) = (vec![from.clone(); tuples.heaps as usize], UBig::ZERO, UBig::ZERO);
    let mut ties = UBig::ZERO;
    fill_after(&mut heaps, 0);
    for done in 0..positions {
        let copies = || if sorted_only && !tuples.unordered { orders(&heaps, budget) } else { Ok(UBig::ONE) };
        match analysis.decide_start(game, &heaps, budget)?.verdict {
            Verdict::Win => {}
            Verdict::Tie => ties += copies()?,
            Verdict::Lose => {
                let copies = copies()?;
                sum += heaps.iter().sum::<UBig>() * &copies;
                count += copies;
            }
        }
        meter.advance(64 * tuples.heaps, "positions", done, Some(positions))?;
        if let Some(place) = heaps.iter().rposition(|heap| heap > from) {
            heaps[place] -= 1u8;
            fill_after(&mut heaps, place + 1);
        }
    }
    Ok((Losers { count: count.into(), sum: census.wants_sum.then_some(sum) }, ties))
}

/// How many positions there are to solve, if that can be done at all.
fn positions(census: &Census, budget: &Budget) -> Result<u64> {
    let Census { tuples, from, to, .. } = *census;
    if tuples.heaps > limits::HEAPS as u64 {
        return Err(Error::limit(format!("the position has more than the limit of {} heaps", limits::HEAPS)));
    }
    let may_be_few = census.total.is_some() || tuples.exact_bits(&(to - from + 1u8)) < 128.0;
    let positions = may_be_few.then(|| census.positions(budget)).transpose()?;
    positions.and_then(|count| small(&tuples.reduced(count))).filter(|count| *count <= MOST_POSITIONS).ok_or_else(
        || {
            Error::undecided(
                "undecided: lastone knows no way to count these at once, and they are too many to solve each",
            )
            .with_help("ask for a shorter range or fewer heaps")
        },
    )
}

/// In how many orders the sorted `heaps` can stand.
fn orders(heaps: &[UBig], budget: &Budget) -> Result<UBig> {
    let (mut orders, mut placed, mut meter) = (UBig::ONE, 0, budget.meter());
    for alike in heaps.chunk_by(UBig::eq).flat_map(|equal| 1..=equal.len()) {
        placed += 1;
        orders = orders * big(placed) / alike;
        meter.spend(weight(&orders))?;
    }
    Ok(orders)
}
