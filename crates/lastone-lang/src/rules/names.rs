//! The named games. A name is only a row in this table: no method looks at it.

use std::sync::LazyLock;

use lastone_base::budget::Budget;
use lastone_base::phrase::letters;
use serde::Serialize;

use super::{Rules, parse};

/// A game that is known by name.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct NamedGame {
    /// What to type. `moore K` takes a number for its `K`.
    pub name: &'static str,
    /// What people call it: `Dawson's Kayles`.
    pub title: &'static str,
    /// The rules that the name stands for.
    pub rules: &'static str,
    /// The game in a sentence.
    pub description: &'static str,
}

const fn row(name: &'static str, title: &'static str, rules: &'static str, description: &'static str) -> NamedGame {
    NamedGame { name, title, rules, description }
}

const NAMED: &[NamedGame] = &[
    row("nim-game", "Nim Game", "take 1..3", "Take 1 to 3 stones."),
    row("coins-in-a-line", "Coins in a Line", "take 1..2", "Take 1 or 2 coins."),
    row("nim", "Nim", "take any", "Take any number of stones from one heap."),
    row("subtract-a-square", "Subtract a Square", "take squares", "Take a square number of stones."),
    row("kayles", "Kayles", "0.77", "Knock down one pin, or two that stand side by side."),
    row("dawsons-chess", "Dawson's Chess", "0.137", "Take a coin together with its neighbours."),
    row("dawsons-kayles", "Dawson's Kayles", "0.07", "Take two coins that lie side by side."),
    row("officers", "Officers", "0.6", "Take one stone, and leave the rest as one heap or two."),
    row("grundy", "Grundy's game", "split unequal", "Split a heap into two of different sizes."),
    row("lasker", "Lasker's Nim", "take any or split", "Take any number from a heap, or split it in two."),
    row(
        "fibonacci-nim",
        "Fibonacci Nim",
        "take 1..2*last; first move 1..n-1",
        "Take at most twice the last move; not all at first.",
    ),
    row("wythoff", "Wythoff's game", "take (k,0), (0,k), (k,k)", "Two heaps: take from one, or equally from both."),
    row("euclid", "Euclid's game", "euclid", "Two heaps: take a multiple of the smaller from the larger."),
    row("moore K", "Moore's Nim", "moore K", "Take any amounts from up to K heaps at once."),
    row("staircase", "Staircase Nim", "staircase", "Move stones to the heap before; heap 1 is the ground."),
];

/// The games that can be given by name.
///
/// ```
/// assert_eq!(lastone_lang::rules::names::named_games()[0].rules, "take 1..3");
/// ```
pub fn named_games() -> &'static [NamedGame] {
    NAMED
}

/// The rules behind a name in lower case, written as in the table or as in a book: `grundy's game`.
pub fn rules_of(name: &str) -> Option<&'static str> {
    let typed = letters(name);
    let stems = ["", "sgame", "snim", "game", "nim", "s"].into_iter().filter_map(|suffix| typed.strip_suffix(suffix));
    stems.into_iter().find_map(|stem| NAMED.iter().find(|game| letters(game.name) == stem)).map(|game| game.rules)
}

impl Rules {
    /// The named game that has these moves, whether or not the play is misère.
    pub fn named(&self) -> Option<&'static NamedGame> {
        static GAMES: LazyLock<Vec<(Rules, &NamedGame)>> = LazyLock::new(|| {
            let parsed = |row: &'static NamedGame| Some((parse::rules(row.rules, &Budget::default()).ok()?, row));
            NAMED.iter().filter_map(parsed).collect()
        });
        let in_normal_play = Self { misere: false, ..self.clone() };
        GAMES.iter().find(|(rules, _)| *rules == in_normal_play).map(|(_, row)| *row)
    }
}
