//! Settles the positions whose value hangs on a cycle, by working back from those that are certain.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lastone_base::budget::Meter;

use super::memo::Memo;
use super::{Arena, Halt, MemoCell, Node, Race};
use crate::program::Verdict;

/// Every option of an `unsure` position is in the memo, and is either certain or unsure too.
///
/// A position wins once an option is known to lose, and loses once all are known to win. The rest are ties.
pub(super) fn settle<A: Arena, C: MemoCell>(
    arena: &mut A,
    unsure: &mut Vec<Node>,
    memo: &mut Memo<C>,
    counts_moves: bool,
    meter: &mut Meter,
) -> Result<(), Halt> {
    if unsure.is_empty() {
        return Ok(());
    }
    unsure.sort_unstable();
    let mut lease = meter.budget().lease();
    let mut waiting = lease.filled(0u64, unsure.len())?;
    // An unsure option and its parent; and the length of a certain option, whether it loses, and its parent.
    let (mut edges, mut news) = (Vec::new(), Vec::new());
    for (parent, node) in unsure.iter().enumerate() {
        let mut kept = Ok(());
        arena.options(*node, &mut vec![0; arena.cursor_len()], true, meter, |option, _| {
            waiting[parent] += 1;
            kept = match memo.get(option[0]) {
                cell if cell == C::open() => lease.push(&mut edges, (option[0], parent)),
                cell => match Race::of(cell) {
                    Race { verdict: Verdict::Tie, .. } => Ok(()),
                    Race { verdict, moves } => {
                        lease.push(&mut news, Reverse((moves, verdict == Verdict::Lose, parent)))
                    }
                },
            };
            kept.is_ok()
        })?;
        kept?;
    }
    meter.spend(16 * edges.len() as u64)?;
    edges.sort_unstable();
    let most = news.len() + edges.len();
    lease.reserve(&mut news, most)?;
    let mut news = BinaryHeap::from(news);
    while let Some(Reverse((moves, option_loses, index))) = news.pop() {
        meter.spend(64)?;
        waiting[index] -= 1;
        let node = unsure[index];
        if memo.get(node) == C::open() && (option_loses || waiting[index] == 0) {
            let moves = moves + u64::from(counts_moves);
            memo.set(node, Race { verdict: if option_loses { Verdict::Win } else { Verdict::Lose }, moves }.cell()?)?;
            let parents = edges[edges.partition_point(|(option, _)| *option < node)..].iter();
            news.extend(parents.take_while(|edge| edge.0 == node).map(|edge| Reverse((moves, !option_loses, edge.1))));
        }
    }
    for node in unsure.drain(..) {
        if memo.get(node) == C::open() {
            memo.set(node, Race { verdict: Verdict::Tie, moves: 0 }.cell()?)?;
        }
    }
    Ok(())
}
