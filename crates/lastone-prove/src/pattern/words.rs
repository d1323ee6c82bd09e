//! Says which heaps lose, as a person would.

use lastone_base::natural::{brief, small};
use lastone_base::phrase::listed;
use lastone_lang::rules::Rules;

use super::Cycle;

/// More sizes than this are counted, and not listed.
const MOST_LISTED: usize = 12;

/// A noun phrase for the losing heaps, from their least cycle: `a multiple of 4`.
pub fn losing_heaps(cycle: Cycle, loses: impl Fn(u64) -> bool) -> String {
    let Cycle { start, length, .. } = cycle;
    let losers = |heaps: std::ops::Range<u64>| heaps.filter(|&heap| loses(heap));
    let early = match losers(0..start).take(MOST_LISTED + 1).collect::<Vec<_>>() {
        early if early.is_empty() => None,
        early if early.len() <= MOST_LISTED => Some(format!("a heap of {}", listed(early, "or"))),
        _ => Some(format!("one of the {} losing heaps below {start}", losers(0..start).count())),
    };
    let mut remainders: Vec<u64> = losers(start..cycle.end()).map(|heap| heap % length).take(MOST_LISTED + 1).collect();
    remainders.sort_unstable();
    let late = match (&remainders[..], length) {
        ([], _) if start == 1 && loses(0) => return "an empty heap".to_owned(),
        ([], _) => return early.unwrap_or_else(|| "no heap at all".to_owned()),
        (_, 1) => "any heap".to_owned(),
        ([0], 2) => "an even heap".to_owned(),
        ([1], 2) => "an odd heap".to_owned(),
        ([0], _) => format!("a multiple of {length}"),
        _ if remainders.len() <= MOST_LISTED => {
            format!("a heap with remainder {} modulo {length}", listed(remainders, "or"))
        }
        _ => format!("a heap with one of {} losing remainders modulo {length}", losers(start..cycle.end()).count()),
    };
    match early {
        _ if start == 0 => late,
        Some(early) => format!("{early}, or from {start} on {late}"),
        None => format!("{late}, from {start} on"),
    }
}

/// The whole strategy for one heap under `1..m`, as a learner would be told it.
pub fn pairing(rules: &Rules) -> Option<String> {
    let amounts = rules.main.plain_takes().filter(|_| rules.heaps_add())?.constants()?;
    let ([(first, most)], None) = (amounts.runs(), amounts.tail()) else { return None };
    if first.is_one() && most.is_one() {
        let losing = if rules.misere { "Odd" } else { "Even" };
        return Some(format!("{losing} heaps lose: every move takes 1, so nobody has a choice."));
    }
    let round = brief(&(most + 1u8));
    let answers = match small(most) {
        Some(most @ ..=3) => {
            let pairs: Vec<String> = (1..=most).map(|take| format!("{take} with {}", most + 1 - take)).collect();
            let (last, rest) = pairs.split_last()?;
            format!("{}, and {last}", rest.join(", "))
        }
        _ => format!("k with {round} - k"),
    };
    let losing = if rules.misere { "Heaps that are 1 more than a multiple" } else { "Multiples" };
    first.is_one().then(|| format!("{losing} of {round} lose: answer {answers}."))
}
