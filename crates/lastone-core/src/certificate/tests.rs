use serde_json::{Value, json};

use super::*;
use crate::ErrorKind;
use crate::Sequence;
use crate::explain::{ExplainOptions, Explainer};

const GAMES: [&str; 40] = [
    "nim-game",
    "1,3,4",
    "2,4,7",
    "4,6,11,14",
    "2..7,20",
    "4,9,12; misere",
    "1..100",
    "nim",
    "nim; misere",
    "any but 2,5",
    "any but 1,3; misere",
    "kayles",
    "dawsons-chess",
    "0.31",
    "0.123; misere",
    "0.F",
    "1,2 or split",
    "1,2; second player 1,3",
    "2,5; second player 3,4,9; misere",
    "1..3; first move 2",
    "1..3 where k != last; first move 1..3",
    "1..5 where k >= most; first move 2",
    "1..10^18",
    "10^9..10^30; misere",
    "10^15..n",
    "10^15..n; misere",
    "1,10^18+1",
    "powers of 2",
    "1,prime powers; misere",
    "odd",
    "even",
    "even; misere",
    "any where k%5 != 0",
    "lasker",
    "divisors",
    "divisors; misere",
    "proper divisors",
    "10^12..10^13,3*10^13; misere",
    "10^9..2*10^9,5*10^9",
    "2*10^9,3*10^9",
];

fn certificate(rules: &str) -> Result<Value> {
    let (game, budget) = (rules.parse::<Game>()?, Budget::default());
    let text = game.explain(&ExplainOptions::default(), &budget)?.certificate(&budget)?;
    Ok(serde_json::from_str(&text).unwrap())
}

fn verify(certificate: &Value) -> Result<Verified> {
    verify_certificate(certificate.to_string().as_bytes(), &Budget::default())
}

fn games() -> impl Iterator<Item = (&'static str, Value)> {
    GAMES.into_iter().map(|rules| (rules, certificate(rules).unwrap_or_else(|error| panic!("{rules}: {error}"))))
}

fn changed(certificate: &Value, place: &str, value: impl Into<Value>) -> Value {
    let mut changed = certificate.clone();
    *changed.pointer_mut(place).unwrap() = value.into();
    changed
}

/// Other values for the number or outcome at `place`.
fn others(certificate: &Value, place: &str) -> Vec<String> {
    match certificate.pointer(place).unwrap().as_str().unwrap() {
        "W" => vec!["L".to_owned()],
        "L" => vec!["W".to_owned()],
        text => {
            let number: i128 = text.parse().unwrap();
            let others = [number + 1, number - 1, 2 * number, number / 2, u32::MAX.into(), i128::MAX];
            others.iter().filter(|&&other| other != number).map(i128::to_string).collect()
        }
    }
}

#[test]
fn a_certificate_holds_until_anything_in_it_changes() {
    for (rules, certificate) in games() {
        assert_eq!(json!(verify(&certificate).unwrap().claim), certificate["claim"], "{rules}");
        let count = |list: &str| certificate[list].as_array().map_or(0, Vec::len);
        let places = ["preperiod", "period", "saltus"].map(|field| format!("/claim/{field}")).into_iter();
        let heaps = (0..count("values")).rev().step_by(1 + count("values") / 20);
        let ends = (0..count("losing").min(10) * 2).map(|end| format!("/losing/{}/{}", end / 2, end % 2));
        let places = places.chain(certificate.get("bundle").map(|_| "/bundle".to_owned()));
        for place in places.chain(heaps.map(|heap| format!("/values/{heap}"))).chain(ends) {
            for other in others(&certificate, &place) {
                let verdict = verify(&changed(&certificate, &place, other.clone())).map_err(|error| error.kind());
                assert!(matches!(verdict, Err(ErrorKind::Certificate | ErrorKind::File)), "{rules}: {place} = {other}");
            }
        }
    }
}

#[test]
fn under_other_rules_it_holds_only_if_the_claim_is_true_of_them() {
    let certificates: Vec<_> = games().collect();
    for ((rules, certificate), (other, _)) in itertools::iproduct!(&certificates, &certificates) {
        match verify(&changed(certificate, "/rules", *other)) {
            Ok(Verified { rules: game, claim, .. }) => {
                let report = game.explain(&ExplainOptions::default(), &Budget::default()).unwrap();
                let truth = if claim.of == Sequence::Grundy { report.grundy } else { report.outcome }.unwrap();
                assert_eq!(
                    (truth.preperiod, truth.period, truth.saltus),
                    (claim.preperiod, claim.period, claim.saltus)
                );
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Certificate, "{rules} as {other}: {error}"),
        }
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let kayles = certificate("kayles").unwrap();
    let listing = |rules: &str, preperiod: &str, period: &str, values: &str| {
        let values: Vec<String> = values.chars().map(String::from).collect();
        let claim = json!({"of": "grundy", "preperiod": preperiod, "period": period, "saltus": "0"});
        json!({"format": "lastone-certificate", "version": 1, "rules": rules, "claim": claim, "values": values})
    };
    for (certificate, fault) in [
        (changed(&kayles, "/values/100", "7"), "heap 100 has the Grundy value 1, but is listed with 7"),
        (changed(&kayles, "/claim/preperiod", "70"), "heap 70 has the value 6 and heap 82 has the value 2"),
        (changed(&kayles, "/claim/period", "9".repeat(30)), "and it has 168"),
        (changed(&kayles, "/version", 99), "version 99"),
        (listing("1..3", "0", "8", "012301230123"), "the period 8 is not the least, since 4"),
        (listing("1..3", "1", "4", "012301230123"), "the preperiod 1 is not the least"),
        // The values so far repeat, but not over a whole window.
        (listing("1,10", "0", "2", "0101010101"), "needs 12 values"),
        (listing("grundy", "0", "1", "000"), "no periodicity theorem"),
    ] {
        let error = verify(&certificate).unwrap_err();
        assert!(error.message().contains(fault), "{error}");
    }
}

#[test]
fn a_short_proof_has_a_short_certificate() {
    for rules in ["25000..25010,27000..27020", "any but 1..3,40000", "200,400,70000; misere", "1,70000; misere"] {
        let certificate = certificate(rules).unwrap();
        assert!(certificate.to_string().len() < 3000, "{rules}");
        assert_eq!(json!(verify(&certificate).unwrap().claim), certificate["claim"], "{rules}");
        for place in ["/claim/preperiod", "/claim/period"] {
            let wrong = changed(&certificate, place, others(&certificate, place).remove(0));
            assert_eq!(verify(&wrong).unwrap_err().kind(), ErrorKind::Certificate, "{rules}");
        }
    }
    let bundled = certificate("2*10^9,3*10^9").unwrap();
    assert_eq!((&bundled["bundle"], &bundled["values"][4]), (&json!("1000000000"), &json!("2")));
    assert_eq!(verify(&bundled).unwrap().checked_to, Some(7_999_999_999.into()));
    let unlisted = certificate("25000..25010,27000..27020").unwrap();
    assert!(verify(&changed(&unlisted, "/heaps", "70000")).unwrap_err().message().contains("needs 79040 values"));
}

#[test]
fn values_that_are_worked_out_agree_with_those_listed() {
    for (rules, mut certificate) in
        games().filter(|(rules, _)| rules.parse::<Game>().unwrap().0.one_line().unwrap().rules().main.code.is_empty())
    {
        let Some(values) = certificate.as_object_mut().unwrap().remove("values") else { continue };
        certificate["heaps"] = values.as_array().unwrap().len().to_string().into();
        assert_eq!(json!(verify(&certificate).unwrap().claim), certificate["claim"], "{rules}");
        let wrong = changed(&certificate, "/claim/period", others(&certificate, "/claim/period").remove(0));
        assert_eq!(verify(&wrong).unwrap_err().kind(), ErrorKind::Certificate, "{rules}");
    }
}

#[test]
fn no_proved_period_means_no_certificate() {
    let (squares, budget) = ("squares".parse::<Game>().unwrap(), Budget::default());
    let report = squares.explain(&ExplainOptions::default().with_to(1000), &budget).unwrap();
    assert_eq!(report.certificate(&budget).unwrap_err().kind(), ErrorKind::Undecided);
    assert_eq!(certificate("euclid").unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
#[ignore = "slow unless optimised"]
fn saved_values_give_the_same_certificate() {
    let (game, budget) = ("0.156".parse().unwrap(), Budget::default());
    let mut explainer = Explainer::new(&game, &ExplainOptions::default(), &budget).unwrap();
    explainer.run(&budget).unwrap();
    let report = explainer.report(None, &budget).unwrap();
    assert_eq!(explainer.certificate(&report, &budget), report.certificate(&budget));
    // These heaps are so large that most of their splits are compared in blocks.
    assert!(verify_certificate(report.certificate(&budget).unwrap().as_bytes(), &budget).is_ok());
}

#[test]
fn verification_keeps_to_the_budget() {
    let text = certificate("0.156").unwrap().to_string();
    for budget in [Budget::default().with_memory(1000), Budget::default().with_timeout(std::time::Duration::ZERO)] {
        assert!(verify_certificate(text.as_bytes(), &budget).unwrap_err().is_undecided());
    }
    let endless = verify_certificate(std::io::repeat(b' '), &Budget::default());
    assert_eq!(endless.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn the_checker_shares_no_code_with_the_search() {
    // The compiler keeps the checker to the crates that its manifest names.
    let manifest =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../lastone-check/Cargo.toml")).unwrap();
    let layers: Vec<&str> =
        manifest.lines().filter_map(|line| line.strip_prefix("lastone-")?.split(['.', ' ']).next()).collect();
    assert_eq!(layers, ["base", "kernels", "lang"]);
}
