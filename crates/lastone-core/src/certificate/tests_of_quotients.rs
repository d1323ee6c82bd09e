use serde_json::{Value, json};

use super::*;
use crate::ErrorKind;
use crate::QuotientStatus;
use crate::explain::ExplainOptions;

fn certificate(rules: &str) -> Value {
    let (game, budget) = (rules.parse::<Game>().unwrap().misere(), Budget::default());
    let report = game.explain(&ExplainOptions::default(), &budget).unwrap();
    let text = report.certificate(&budget).unwrap();
    let verified = verify_certificate(text.as_bytes(), &budget).unwrap();
    assert_eq!(verified.quotient, Some(report.quotient.unwrap().summary), "{rules}");
    serde_json::from_str(&text).unwrap()
}

fn refusal(certificate: &Value) -> String {
    let error = verify_certificate(certificate.to_string().as_bytes(), &Budget::default()).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Certificate | ErrorKind::File), "{error}");
    error.message().to_owned()
}

/// The JSON pointers of all numbers in quotes.
fn numbers(value: &Value, pointer: String) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| numbers(field, format!("{pointer}/{name}"))).collect()
        }
        Value::Array(items) => {
            (0..).zip(items).flat_map(|(at, item)| numbers(item, format!("{pointer}/{at}"))).collect()
        }
        Value::String(text) if text.parse::<u32>().is_ok() => vec![pointer],
        _ => Vec::new(),
    }
}

#[test]
fn the_checker_accepts_what_the_finder_proves() {
    for rules in ["kayles", "0.15", "0.34", "0.123", "0.71", "0.241", "0.F1", "0.B1", "4.3", "0.4000000001"] {
        let game = rules.parse::<Game>().unwrap().misere();
        let report = game.explain(&ExplainOptions::default(), &Budget::default().with_effort(1 << 22)).unwrap();
        match report.quotient.as_ref().unwrap().summary.status {
            QuotientStatus::Proved => drop(certificate(rules)),
            _ => assert!(report.certificate(&Budget::default()).unwrap_err().is_undecided(), "{rules}"),
        }
    }
}

#[test]
fn no_number_of_a_quotient_can_be_changed() {
    for good in ["0.75", "0.34"].map(certificate) {
        for pointer in numbers(&good, String::new()) {
            let truth: u32 = good.pointer(&pointer).unwrap().as_str().unwrap().parse().unwrap();
            for lie in [0, truth + 1, truth ^ 2, truth.wrapping_sub(1)].into_iter().filter(|lie| *lie != truth) {
                let mut bad = good.clone();
                *bad.pointer_mut(&pointer).unwrap() = lie.to_string().into();
                refusal(&bad);
            }
        }
    }
}

#[test]
fn a_quotient_is_refused_for_the_right_reason() {
    let good = certificate("0.75");
    let values = good["quotient"]["values"].as_array().unwrap();
    for (pointer, lie, words) in [
        ("/rules", json!("0.75"), "only the misère play of a finite code"),
        ("/rules", json!("0.7[5]; misere"), "only the misère play of a finite code"),
        ("/rules", json!("heap n; move n -= 1; misere"), "for one-line rules"),
        ("/rules", json!("0.77; misere"), "heap 3"),
        ("/quotient/values", json!(values[..values.len() - 1]), "needs the values of 22 heaps"),
        ("/quotient/losing", json!(["1"]), "has no winning move"),
        ("/quotient/losing", json!(["1", "2", "4"]), "has a move to a losing position"),
        ("/quotient/products", json!([]), "not square"),
        ("/quotient/period", json!(2), "not a 32-bit number in quotes"),
        ("/claim/of", json!("grundy"), "Grundy values"),
    ] {
        let mut bad = good.clone();
        *bad.pointer_mut(pointer).unwrap() = lie;
        assert!(refusal(&bad).contains(words), "{pointer}: {}", refusal(&bad));
    }
}

#[test]
fn a_monoid_that_decides_but_is_not_the_smallest_is_refused() {
    // Heaps of 0.3 alternate, so counting them modulo 4 decides too.
    let products: Vec<Vec<String>> = (0..4).map(|a| (0..4).map(|b| ((a + b) % 4).to_string()).collect()).collect();
    let padded = json!({
        "format": "lastone-certificate", "version": 2, "rules": "take 1; misere",
        "claim": {"of": "outcome", "preperiod": "0", "period": "2", "saltus": "0"},
        "quotient": {"preperiod": "1", "period": "2", "losing": ["1", "3"], "products": products, "values": ["0", "1", "2", "1"]},
    });
    assert!(refusal(&padded).contains("tells the elements 0 and 2 apart"), "{}", refusal(&padded));
}
