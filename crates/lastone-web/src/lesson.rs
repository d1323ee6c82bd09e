//! The facts from which the page steps through the four methods.

use lastone_core::{Budget, Convention, Error, ErrorKind, Game, Result, TableOptions};
use serde::Serialize;

/// A learner can follow a window of this many heaps, and a table of that many.
const LARGEST_AMOUNT: u64 = 9;
const LAST_HEAP: u64 = 59;

#[derive(Debug, Serialize)]
pub struct Lesson {
    amounts: Vec<u64>,
    /// `W` or `L` for each heap from 0.
    outcomes: String,
    /// The heaps at which the first window that comes twice starts.
    repeat: Option<[usize; 2]>,
}

impl Lesson {
    pub fn of(game: &Game, budget: &Budget) -> Result<Self> {
        let Some(amounts) = amounts(game, budget) else {
            let cause =
                format!("the steps are for games that take from a fixed list of amounts, up to {LARGEST_AMOUNT}");
            return Err(Error::new(ErrorKind::Unsupported, cause));
        };
        let (mut table, mut outcomes) = (game.table(&TableOptions::new(LAST_HEAP), budget)?, String::new());
        while let Some(rows) = table.next_rows(budget)? {
            outcomes.extend(rows.losing.iter().map(|loses| if *loses { 'L' } else { 'W' }));
        }
        let windows: Vec<&[u8]> = outcomes.as_bytes().windows(amounts[amounts.len() - 1] as usize).collect();
        let earlier =
            |again: usize| Some([windows[..again].iter().position(|window| *window == windows[again])?, again]);
        let repeat = (0..windows.len()).find_map(earlier);
        Ok(Self { amounts, outcomes, repeat })
    }
}

/// The takes from a large heap, if a list of them is the same game.
fn amounts(game: &Game, budget: &Budget) -> Option<Vec<u64>> {
    let moves = game.position([LAST_HEAP]).ok()?.moves(LARGEST_AMOUNT as usize, budget).ok()?;
    let takes = moves.iter().map(|chosen| chosen.taking.as_ref()?.take.to_u64().filter(|take| *take <= LARGEST_AMOUNT));
    let takes: Vec<u64> = takes.collect::<Option<_>>()?;
    let listed: Game = takes.iter().map(u64::to_string).collect::<Vec<_>>().join(",").parse().ok()?;
    let listed = if game.convention() == Convention::Misere { listed.misere() } else { listed };
    (listed == *game).then_some(takes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lesson(rules: &str) -> Result<Lesson> {
        Lesson::of(&rules.parse()?, &Budget::default())
    }

    #[test]
    fn the_first_repeated_window_is_found() {
        let Lesson { amounts, outcomes, repeat } = lesson("coins-in-a-line").unwrap();
        assert_eq!((amounts, &outcomes[..7], repeat), (vec![1, 2], "LWWLWWL", Some([0, 3])));
        assert_eq!(lesson("1..3; misere").unwrap().outcomes[..5], *"WLWWW");
        assert_eq!(lesson("2,4,7").unwrap().repeat, Some([4, 7]));
    }

    #[test]
    fn a_game_that_only_starts_like_a_list_has_none() {
        for rules in ["kayles", "nim", "1,2,100", "1..2; first move 1,2,99", "wythoff", "1..3 where n > 5", "grundy"] {
            assert_eq!(lesson(rules).unwrap_err().kind(), ErrorKind::Unsupported, "{rules}");
        }
    }
}
