//! The shelf, as the page lists it.

use std::collections::BTreeMap;

use itertools::Itertools;
use lastone_core::{Budget, Game, Result, ShelfGame};
use serde_json::{Value, json};

/// The programs of the shelf, as JSON.
pub fn shelf() -> String {
    json!({"shelf": lastone_core::shelf().iter().map(entry).collect_vec()}).to_string()
}

/// The entry of the program that `rules` name, or whose text they are.
pub(crate) fn stated_by(rules: &str) -> Option<Value> {
    let by_text = || lastone_core::shelf().iter().find(|game| game.text.trim() == rules.trim());
    ShelfGame::named(rules).or_else(by_text).map(entry)
}

fn entry(game: &ShelfGame) -> Value {
    json!({
        "name": game.name,
        "title": game.title(),
        "description": game.description(),
        "source": game.source(),
        "text": game.text,
        "inputs": first_sample(game).expect("a test reads every sample"),
    })
}

/// The first that has a move to make, as the text of each input.
fn first_sample(shelved: &ShelfGame) -> Result<BTreeMap<String, String>> {
    let budget = &Budget::default();
    let game = Game::parse(shelved.text, budget)?;
    for (input, _) in shelved.samples() {
        for start in game.sample_starts(input, budget)? {
            if start.ending(budget)?.is_none() {
                let inputs = start.named_inputs(budget)?;
                return Ok(inputs.texts().map(|(name, text)| (name.to_owned(), text.replace(", ", ","))).collect());
            }
        }
    }
    Ok(BTreeMap::new())
}
