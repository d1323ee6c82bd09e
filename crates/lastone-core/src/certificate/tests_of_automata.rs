use lastone_lang::relation::Relation;
use lastone_prove::automata::Solution;
use serde_json::{Value, json};

use super::*;
use crate::ErrorKind;
use crate::Sequence;
use crate::explain::ExplainOptions;

fn certificate(rules: &str) -> Value {
    let (game, budget) = (rules.parse::<Game>().unwrap(), Budget::default());
    let report = game.explain(&ExplainOptions::default().with_to(100), &budget).unwrap();
    let certificate: Value = serde_json::from_str(&report.certificate(&budget).unwrap()).unwrap();
    assert!(certificate["automaton"].is_object(), "{rules}");
    assert_eq!(verdict(&certificate), Ok(()), "{rules}");
    certificate
}

/// That of who loses on one heap, even where a report would prove more.
fn of_outcomes(rules: &str) -> Value {
    let (game, budget) = (rules.parse::<Game>().unwrap(), Budget::default());
    let solution = Solution::of_outcomes(&Relation::of_game(&game.0).unwrap(), &budget).unwrap();
    serde_json::from_str(&write_automaton::write(&game.0, &solution, &budget).unwrap()).unwrap()
}

fn verdict(certificate: &Value) -> Result<(), String> {
    verify_certificate(certificate.to_string().as_bytes(), &Budget::default()).map(drop).map_err(|error| {
        assert!(matches!(error.kind(), ErrorKind::Certificate | ErrorKind::File), "{error}");
        error.message().to_owned()
    })
}

fn with(certificate: &Value, pointer: &str, value: Value) -> Value {
    let mut changed = certificate.clone();
    *changed.pointer_mut(pointer).unwrap() = value;
    changed
}

#[test]
#[ignore = "slow unless optimised"]
fn each_kind_of_automaton_is_verified() {
    for rules in
        ["wythoff; misere", "(2,-1), (-1,2)", "1..last+1 where k<n; first move 1", "powers of 3 or n/3; misere"]
    {
        certificate(rules);
    }
    certificate("state n, m; move n -= k, m = 2*k for k in 1..m");
    certificate("state x; move x -= player; move x = x/2 if x > 4; win if x == 3");
    certificate("state a, b; move a -= k for k in 1..a/2 if a > b; move b -= 1, a -= 3 if a % 3 != 0; misere");
    assert_eq!(certificate("1..(n+3)/2")["automaton"]["aligned_left"], true);
    assert_eq!(certificate("1, n-n/2")["claim"]["of"], "grundy");
}

#[test]
fn a_stored_certificate_opens() {
    let stored = include_bytes!("../../tests/data/automaton-v2.json");
    assert_eq!(verify_certificate(&stored[..], &Budget::default()).unwrap().claim.of, Sequence::Outcome);
}

#[test]
fn an_ending_by_cases_is_held_to_the_rules() {
    let true_one = certificate("state n; move n -= 3 if n % 2 == 0; move n += 1 if n % 2 == 1");
    assert_eq!(true_one["version"], 3);
    for (pointer, value) in [
        ("/automaton/ranking/0/case", Value::Null),
        ("/automaton/ranking/0/case/adds", json!(1)),
        ("/automaton/ranking/0/case/weights", json!([1, 1])),
        ("/rules", json!("state n; move n -= 1 if n % 2 == 0; move n += 1 if n % 2 == 1")),
    ] {
        assert!(verdict(&with(&true_one, pointer, value)).is_err(), "{pointer}");
    }
}

/// The file must verify for ever, and is never written anew.
#[test]
fn each_of_several_folds_is_held_to_the_rules() {
    let stored: Value = serde_json::from_slice(include_bytes!("../../tests/data/automaton-v3.json")).unwrap();
    assert_eq!(verdict(&stored), Ok(()));
    for (pointer, value) in [
        ("/automaton/more_folds", json!([])),
        ("/automaton/more_folds/0/heap", json!(0)),
        ("/automaton/more_folds/0/period", json!("2")),
    ] {
        assert!(verdict(&with(&stored, pointer, value)).is_err(), "{pointer}");
    }
}

/// The file must verify for ever, and is never written anew.
#[test]
fn an_automaton_that_aligns_at_the_left_is_held_to_the_rules() {
    let stored: Value = serde_json::from_slice(include_bytes!("../../tests/data/automaton-v3-left.json")).unwrap();
    assert_eq!(verdict(&stored), Ok(()));
    let with_moves = |more: &str| json!(format!("{}; move {more}", stored["rules"].as_str().unwrap()));
    for (pointer, value, cause) in [
        ("/rules", with_moves("b = 0 if a == 0 && b == 2^40 - 1"), "a move joins two positions"),
        ("/rules", with_moves("a -= k, b -= k for k in 1..a"), "its rules add numbers"),
        (
            "/rules",
            json!("state a, b; move a -= k for k in 1..a; move b -= k for k in 1..b/2 if b != 10^12"),
            "has no move",
        ),
        ("/automaton/aligned_left", json!(false), "its table"),
        ("/automaton/recurrence", json!([1, 1, 2]), "needs a base"),
        ("/automaton/transitions/0/8", json!(1), "trailing blanks"),
    ] {
        let refusal = verdict(&with(&stored, pointer, value)).unwrap_err();
        assert!(refusal.contains(cause), "{pointer}: {refusal}");
    }
}

#[test]
fn no_changed_transition_or_state_is_verified() {
    let true_one = of_outcomes("1..(n+1)/2");
    let states = true_one["automaton"]["transitions"].as_array().unwrap().len();
    for (state, letter, target) in itertools::iproduct!(0..states, 0..2, 0..=states) {
        let changed = with(&true_one, &format!("/automaton/transitions/{state}/{letter}"), json!(target));
        assert_eq!(verdict(&changed).is_ok(), changed == true_one, "{changed}");
    }
    for accepting in itertools::Itertools::powerset(0..=states) {
        let changed = with(&true_one, "/automaton/accepting", json!(accepting));
        assert_eq!(verdict(&changed).is_ok(), changed == true_one, "{changed}");
    }
}

#[test]
fn other_rules_and_gaps_in_the_proof_are_refused() {
    let true_one = of_outcomes("1..(n+1)/2");
    for (pointer, value, cause) in [
        ("/rules", json!("1..(n+1)/2 or 2^39 where n==2^40-2"), "a move joins two positions"),
        ("/rules", json!("1..(n+1)/2 where n!=10^12"), "has no move to one that it accepts"),
        ("/rules", json!("1..(n+1)/2; misere"), "does not hold"),
        ("/rules", json!("wythoff"), "does not read"),
        ("/rules", json!("primes"), "does not read"),
        ("/claim/of", json!("grundy"), "does not read"),
        ("/claim/period", json!("2"), "claims a period"),
        ("/automaton/ranking", json!([]), "play ends"),
        ("/automaton/ranking/0/weights", json!([-1]), "play ends"),
        ("/automaton/below", json!([8]), "a start lies outside"),
        ("/automaton/recurrence", json!([1, 0, 1]), "numeration"),
        ("/automaton/recurrence", json!([1, 1, 2]), "does not hold"),
        ("/automaton/transitions", json!([]), "its table"),
    ] {
        let refusal = verdict(&with(&true_one, pointer, value)).unwrap_err();
        assert!(refusal.contains(cause), "{pointer}: {refusal}");
    }
}

#[test]
fn a_fold_is_held_to_the_rules() {
    let true_one = of_outcomes("1, 200; first move 1..2");
    assert_eq!(verdict(&true_one), Ok(()));
    for (pointer, value) in [
        ("/automaton/fold/period", json!("200")),
        ("/automaton/fold/period", json!("0")),
        ("/automaton/fold/settled", json!("100")),
        ("/automaton/fold/heap", json!(1)),
        ("/automaton/fold", Value::Null),
        ("/rules", json!("1, 200 or 2 where n==10^6; first move 1..2")),
    ] {
        assert!(verdict(&with(&true_one, pointer, value)).is_err(), "{pointer}");
    }
}

#[test]
fn a_game_with_an_opening_is_certified_by_its_own_automaton() {
    assert_eq!(certificate("n; first move 1")["claim"]["of"], "outcome");
}
