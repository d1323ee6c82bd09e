//! Checks a formula. No request can name a command.

use lastone_core::{Budget, CheckOptions};
use serde_json::{Map, Value};

use crate::question::{Question, required};
use crate::refusal::{Refusal, Reply};

/// The command line's JSON, where a counterexample also has the text for each field of the form.
pub(crate) fn answer(question: &Question, budget: &Budget) -> Reply<Value> {
    let quantity = required("claim", &question.claim)?.parse().map_err(Refusal::in_field("claim"))?;
    let formula = required("formula", &question.formula)?;
    let check = question.game(budget)?.check(quantity, formula, &CheckOptions::default(), budget);
    let check = check.map_err(Refusal::in_field("formula"))?;
    let mut answer = serde_json::json!(check);
    if let Some(counterexample) = check.counterexample {
        let texts = counterexample.texts.into_iter().map(|(name, text)| (name, Value::from(text)));
        answer["counterexample"]["inputs"] = Map::from_iter(texts).into();
    }
    Ok(answer)
}
