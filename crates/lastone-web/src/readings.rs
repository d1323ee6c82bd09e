//! What text that was refused may have meant. A reading is offered only if it parses.

use std::collections::BTreeMap;

use lastone_core::{Budget, Commas, Error, Game, InputKind, Setting, Value, parse_heaps};
use serde::Serialize;

/// Nobody chooses among readings of a longer text.
const LONGEST: usize = 200;

/// The fields of a question as they could be written.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Reading {
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heaps: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    inputs: BTreeMap<String, String>,
}

/// `1,348,820,613` is one heap, or four.
pub fn of_heaps(text: &str, budget: &Budget) -> Vec<Reading> {
    let read = |commas| Some(Reading { heaps: Some(spaced(text, commas, budget)?), ..Reading::default() });
    let mut readings: Vec<Reading> = [Commas::Thousands, Commas::Heaps].into_iter().filter_map(read).collect();
    readings.dedup();
    readings
}

/// In the field of an input, `100,200,300` is three numbers, or one.
pub fn of_input(name: &str, kind: InputKind, text: &str, error: &Error, budget: &Budget) -> Vec<Reading> {
    let is_about_commas = error.settings().contains(&Setting::CommasAsHeaps) && text.len() <= LONGEST;
    let Some(run) = error.span().and_then(|span| text.get(span)).filter(|_| is_about_commas) else { return Vec::new() };
    let several = (kind != InputKind::Number).then(|| text.replace(", ", ",").replace(',', ", "));
    let one = text.replace(run, &run.replace(',', ""));
    let texts = several.into_iter().chain([one]).filter(|text| Value::parse(text, budget).is_ok());
    texts.map(|text| Reading { inputs: [(name.to_owned(), text)].into(), ..Reading::default() }).collect()
}

/// `1 3 4` is three amounts, or the amount 1 and two heaps.
pub fn of_rules(text: &str, error: &Error, budget: &Budget) -> Vec<Reading> {
    let halves = error.span().and_then(|span| text.split_at_checked(span.start));
    let Some((before, after)) = halves.filter(|_| text.len() <= LONGEST) else { return Vec::new() };
    let Some(numbers) = spaced(after, Commas::Auto, budget) else { return Vec::new() };
    let before = before.trim_end();
    let as_amounts = (format!("{before},{}", numbers.replace(' ', ",")), None);
    [as_amounts, (before.to_owned(), Some(numbers))]
        .into_iter()
        .filter(|(rules, _)| Game::parse(rules, budget).is_ok())
        .map(|(rules, heaps)| Reading { rules: Some(rules), heaps, ..Reading::default() })
        .collect()
}

fn spaced(text: &str, commas: Commas, budget: &Budget) -> Option<String> {
    let numbers = parse_heaps(text, commas, budget).ok()?.numbers;
    let digits = numbers.iter().map(|number| number.to_u64().map(|number| number.to_string()));
    Some(digits.collect::<Option<Vec<_>>>()?.join(" ")).filter(|spaced| spaced.len() <= LONGEST)
}
