//! The shelf, as the page lists it.

use std::collections::BTreeMap;

use itertools::Itertools;
use lastone_core::{Budget, Game, Result, ShelfGame};
use serde_json::json;

/// A sample of up to this many characters fits its fields.
const SHORT_SAMPLE: usize = 40;

/// The programs of the shelf, as JSON.
pub fn shelf() -> String {
    let entry = |game: &ShelfGame| {
        let ShelfGame { name, text, .. } = game;
        let inputs = sample(game).expect("a test reads every sample");
        json!({"name": name, "title": game.title(), "description": game.description(), "text": text, "inputs": inputs})
    };
    json!({"shelf": lastone_core::shelf().iter().map(entry).collect_vec()}).to_string()
}

/// The fullest of the short samples, as the text of each input.
fn sample(shelved: &ShelfGame) -> Result<BTreeMap<String, String>> {
    let budget = &Budget::default();
    let (game, mut samples) = (Game::parse(shelved.text, budget)?, Vec::new());
    for (input, _) in shelved.samples() {
        for start in game.sample_starts(input, budget)? {
            let inputs = start.named_inputs(budget)?;
            samples
                .push(BTreeMap::from_iter(inputs.texts().map(|(name, text)| (name.to_owned(), text.replace(' ', "")))));
        }
    }
    let len = |sample: &BTreeMap<String, String>| sample.values().map(String::len).sum::<usize>();
    let fullest =
        samples.into_iter().min_by_key(|sample| (len(sample) > SHORT_SAMPLE, len(sample).abs_diff(SHORT_SAMPLE)));
    Ok(fullest.unwrap_or_default())
}
