use lastone_base::budget::Budget;

use super::{Known, Plan, Spread};
use crate::program::{Program, parse};
use crate::shelf::ShelfGame;

/// A game of the shelf, or the text of a program.
fn program(text: &str) -> Program {
    parse::program(ShelfGame::named(text).map_or(text, |game| game.text), &Budget::default()).unwrap()
}

#[test]
fn a_window_holds_what_a_move_can_reach() {
    let windows = [
        ("coins-in-a-line", Some(3)),
        ("coins-in-a-line-ii", Some(3)),
        ("stone-game-iii", Some(4)),
        ("stone-game-vii", Some(2)),
        ("stone-game-ii", None),
        ("stone-game-iv", None),
    ];
    for (name, window) in windows {
        assert_eq!(Plan::of(&program(name), Known::default()).grid().unwrap().window, window, "{name}");
    }
}

#[test]
fn a_jump_to_any_later_entry_keeps_a_running_best() {
    for (name, keeps_best) in [("stone-game-viii", true), ("stone-game-iii", false)] {
        let grid = Plan::of(&program(name), Known::default()).grid().unwrap();
        assert_eq!(grid.running_best.is_some(), keeps_best, "{name}");
    }
}

#[test]
fn a_mask_implies_only_what_the_order_of_the_moves_cannot_change() {
    let implied = |text| Plan::of(&program(text), Known::default()).mask().map(|mask| mask.implied);
    assert_eq!(implied("can-i-win"), Some(vec![1]));
    assert_eq!(implied("kill-all-pawns"), Some(vec![]));
    assert_eq!(implied("state a{}, t = 0; move a -= [x], t += x * player for x in a"), Some(vec![]));
    assert_eq!(implied("state a{}; move a -= [x], a += [x - 1] for x in a"), None);
}

#[test]
fn play_on_divisors_reaches_few_positions() {
    let spread = |text| Plan::of(&program(text), Known::default()).spread();
    assert_eq!(spread("state n; move n = d for d in divisors(n) if 1 < d < n"), Spread::Few);
    assert_eq!(spread("multiplication-game"), Spread::Few);
    assert_eq!(spread("stone-game-vii"), Spread::Most);
}
