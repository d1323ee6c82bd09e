//! Holds every method to brute force, on random rules from the grammar.

mod agreement;
mod brute;
mod model;
mod patterns;
mod positions;
mod random;
mod spellings;

use lastone_base::seeded::{self, scaled, seeded};
use lastone_core::{Game, Natural};

/// Parses the model's text, and checks on the way that the normal form reads back as itself.
fn game_of(rules: &model::Rules) -> Game {
    let game: Game = rules.to_string().parse().unwrap_or_else(|error| panic!("{rules}: {error}"));
    assert_eq!(game.to_string().parse().as_ref(), Ok(&game), "{rules}");
    game
}

fn number(natural: &Natural) -> u64 {
    natural.to_u64().unwrap()
}
