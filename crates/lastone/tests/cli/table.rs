//! `table` in its four formats.

use serde_json::json;

use crate::{json, run};

#[test]
fn every_format_has_rows_losing_heaps_and_totals() {
    let printed = |arguments: &str| run(&format!("table 1..2 --from 2 --to 6 {arguments}")).stdout;
    assert_eq!(printed("--format csv"), "heap,outcome,grundy\n2,W,2\n3,L,0\n4,W,1\n5,W,2\n6,L,0\n");
    assert_eq!(printed("--format csv --losing"), "heap\n3\n6\n");
    assert_eq!(printed("--format csv --summary"), "losing_count,max,sum,last\n2,2,5,0\n");
    assert_eq!(printed("--format bfile"), "2 2\n3 0\n4 1\n5 2\n6 0\n");
    assert_eq!(printed("--format bfile --losing"), "1 3\n2 6\n");
    assert_eq!(printed("--format bfile --misere"), "2 1\n3 1\n4 0\n5 1\n6 1\n");
    assert_eq!(printed("--format json"), printed("--json"));
    assert!(printed("").ends_with("   5  wins          2\n   6  loses         0\n"));
}

#[test]
fn json_stays_whole_across_blocks() {
    let table = json("table 1..3 --to 9999");
    assert_eq!((&table["outcomes"], table["grundy"].as_array().unwrap().len()), (&json!("LWWW".repeat(2500)), 10_000));
    let misere = json("table 1..3 --to 4 --misere");
    assert_eq!((&misere["outcomes"], &misere["grundy"]), (&json!("WLWWW"), &json!(null)));
    assert_eq!(json("table nim --from 1 --to 9999 --losing")["losing"], json!([]));
}

#[test]
fn far_apart_losing_heaps_are_listed_at_once() {
    assert_eq!(json("table nim --to 10^30 --losing")["losing"], json!(["0"]));
    let halving: Vec<String> = (0..60).map(|power| ((1u64 << power) - 1).to_string()).collect();
    assert_eq!(json("table 1..n/2 --to 10^18 --losing")["losing"], json!(halving));
}

#[test]
fn two_numbers_are_a_grid_in_every_format() {
    let printed = |arguments: &str| run(&format!("table wythoff --from 1 --to 2 {arguments}")).stdout;
    assert!(printed("").ends_with("a\\b  1 2\n  1  2 0\n  2  0 1\n"));
    assert!(printed("--misere").ends_with("a\\b  1 2\n  1  . .\n  2  . L\n"));
    assert_eq!(printed("--format csv"), "a,b,outcome,grundy\n1,1,W,2\n1,2,L,0\n2,1,L,0\n2,2,W,1\n");
    assert_eq!(printed("--format csv --losing"), "a,b\n1,2\n2,1\n");
    assert_eq!(json("table wythoff --to 2 --losing")["losing"], json!([["0", "0"], ["1", "2"], ["2", "1"]]));
    assert_eq!(json("table 'given m; take 1..m' --to 2")["outcomes"], json!(["LWL", "LWW"]));
}

#[test]
fn a_game_of_scores_has_leads() {
    let line = "table 'state n; move n -= k gain k for k in [2, 3]' --from 5 --to 6";
    let table = json(line);
    assert_eq!(
        (&table["leads"], &table["grundy"], &table["outcomes"]),
        (&json!(["1", "0"]), &json!(null), &json!("WT"))
    );
    assert_eq!(run(&format!("{line} --format csv")).stdout, "heap,outcome,lead\n5,W,1\n6,T,0\n");
}

#[test]
fn totals_reach_any_size() {
    let nim = json("table nim --to 10^18 --summary");
    assert_eq!(nim["sum"], "500000000000000000500000000000000000");
    let two_sided = json("table '1,2; second player 1,3' --to 10^18 --summary");
    let small = json("table '1,2; second player 1,3' --to 100 --losing");
    assert_eq!(two_sided["losing_count"], small["losing"].as_array().unwrap().len().to_string());
}

#[test]
fn what_has_no_table_says_why() {
    for (arguments, code, cause) in [
        ("'(1,0,0), (0,1,1)' --to 5", 2, "several heaps"),
        ("wythoff --to 5 --summary", 2, "`count`"),
        ("wythoff --to 5 --format bfile", 2, "one number"),
        ("wythoff --to 5 --genus", 2, "single heap"),
        ("1 --from 5 --to 4", 2, "backwards"),
        ("squares --to 10^18 --summary", 3, "no theorem"),
    ] {
        let refused = run(&format!("table {arguments}"));
        assert!(
            refused.code == code && refused.stderr.contains(cause) && refused.stdout.is_empty(),
            "{}",
            refused.stderr
        );
    }
}
