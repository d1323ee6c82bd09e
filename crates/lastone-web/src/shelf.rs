//! The shelf, as the page lists it.

use std::collections::BTreeMap;

use itertools::Itertools;
use lastone_core::ShelfGame;
use serde_json::json;

/// A sample of up to this many characters fits its fields.
const SHORT_SAMPLE: usize = 40;

/// The programs of the shelf, as JSON.
pub fn shelf() -> String {
    let entry = |game: &ShelfGame| {
        let ShelfGame { name, text, .. } = game;
        json!({"name": name, "title": game.title(), "description": game.description(), "text": text, "inputs": sample(game)})
    };
    json!({"shelf": lastone_core::shelf().iter().map(entry).collect_vec()}).to_string()
}

/// The fullest of the short samples, as the text after each name.
fn sample(game: &ShelfGame) -> BTreeMap<&'static str, &'static str> {
    let positions = game.samples().map(|(position, _)| position);
    let position =
        positions.min_by_key(|position| (position.len() > SHORT_SAMPLE, position.len().abs_diff(SHORT_SAMPLE)));
    // Between two signs stand a value and the next name.
    let pieces = position.unwrap_or_default().split(" = ").collect_vec();
    let named = pieces.iter().tuple_windows().enumerate().map(|(index, (before, after))| {
        let value =
            if index + 2 == pieces.len() { after } else { after.rsplit_once(", ").map_or(*after, |(value, _)| value) };
        (before.rsplit_once(", ").map_or(*before, |(_, name)| name), value)
    });
    named.collect()
}
