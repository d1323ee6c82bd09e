use itertools::Itertools;

use super::*;

fn check(rules: &str, quantity: Quantity, formula: &str) -> Check {
    let options = CheckOptions::default().with_count(60);
    rules.parse::<Game>().unwrap().check(quantity, formula, &options, &Budget::default()).unwrap()
}

fn wrong_at(check: Check) -> String {
    check.counterexample.unwrap_or_else(|| panic!("{}", check.sentence)).position.to_string()
}

fn run(rules: &str, mut program: impl FnMut(&[i64]) -> Response) -> Check {
    let mut read = |test: &Test| {
        let numbers = test.input.as_ref().unwrap().split_whitespace().map(|word| word.parse().unwrap());
        Ok(program(&numbers.collect_vec()))
    };
    let options = CheckOptions::default().with_count(60);
    rules.parse::<Game>().unwrap().check_program(Quantity::Output, &mut read, &options, &Budget::default()).unwrap()
}

#[test]
fn right_formulas_are_proved() {
    for (rules, quantity, formula) in [
        ("nim-game", Quantity::Wins, "n % 4"),
        ("1..3; misere", Quantity::Loses, "n % 4 == 1"),
        ("1..3", Quantity::Grundy, "n % 4"),
        ("1..3; limit n in 1..10^9", Quantity::Wins, "n % 4 != 0 || n == 10^12"),
        ("1..3; require n % 2 == 0", Quantity::Wins, "n % 4 == 2"),
        ("given m; take 1..m", Quantity::Wins, "n % (1 + m) > 0"),
        ("kayles", Quantity::Wins, "n > 0"),
        ("(1,0), (0,1), (1,1)", Quantity::Loses, "a % 2 + b % 2 == 0"),
        ("state n; move n -= k gain k for k in [1]; limit n in 0..9", Quantity::Lead, "n % 2"),
    ] {
        let check = check(rules, quantity, formula);
        assert_eq!(check.verdict, CheckVerdict::Proved, "{rules}: {}", check.sentence);
    }
}

#[test]
fn the_counterexample_is_the_least() {
    for (rules, quantity, formula, expected) in [
        ("coins-in-a-line", Quantity::Wins, "n % 4 != 0", "n = 3"),
        ("1..3", Quantity::Wins, "n % 4 != 0 || n >= 10^12 + 1", "n = 1000000000004"),
        ("1..3", Quantity::Grundy, "n % 4 + (n == 77777)", "n = 77777"),
        ("1..3", Quantity::Wins, "n % 4 + 0 / (n - 9)", "n = 9"),
        ("(1,0), (0,1), (1,1)", Quantity::Loses, "a % 2 + b % 2 == 0 && a + 3*b < 900", "a = 0, b = 300"),
        ("nim", Quantity::Wins, "max(n) > 0", "n = [1, 1]"),
    ] {
        assert_eq!(wrong_at(check(rules, quantity, formula)), expected, "{rules}: {formula}");
    }
}

#[test]
fn a_formula_with_an_odd_part_is_proved_or_refuted_far_out() {
    let (rules, formula) = ("1..(n+1)/2", "(n+2)/lowbit(n+2)/2");
    assert_eq!(check(rules, Quantity::Grundy, formula).verdict, CheckVerdict::Proved);
    assert_eq!(
        wrong_at(check(rules, Quantity::Grundy, &format!("{formula} if n < 10^12 else 0"))),
        "n = 1000000000000"
    );
}

#[test]
fn nothing_is_proved_of_starts_that_the_provers_do_not_know() {
    let rules = "given m; state n; move n -= k for k in 1..m; limit n in 0..10^9, m in -10^6..10^6";
    let formula = "n % (max(m, 1) + 1) != 0 if m > -500 && m > 0 else m <= -500";
    assert_eq!(check(rules, Quantity::Wins, formula).verdict, CheckVerdict::Wrong);
    assert_eq!(check("nim", Quantity::Wins, "xor(n)").verdict, CheckVerdict::Agrees);
}

#[test]
fn a_counterexample_comes_with_the_truth() {
    let truth = |formula| check("1..2", Quantity::Wins, formula).counterexample.unwrap().truth;
    assert_eq!(truth("n % 2"), "The first player wins: take 2, leaving nothing.");
    assert!(
        truth("n % 4")
            .starts_with("The second player wins. After \"take 1, leaving 2\" comes \"take 2, leaving nothing\".")
    );
}

#[test]
fn an_overflow_is_found_at_the_edge_and_shrunk() {
    let rules = "state i = 0; given a[]; move i += 1 gain (a[i] if player == 1 else 0) if i < len(a); \
                 limit len(a) in 1..50, a in 1..10^9";
    let lead = |input: &[i64]| input[1..].iter().step_by(2).sum::<i64>();
    assert_eq!(run(rules, |input| Response::Said(lead(input).to_string())).verdict, CheckVerdict::Agrees);
    let found = run(rules, |input| Response::Said((lead(input) as i32).to_string())).counterexample.unwrap();
    assert!(found.input.as_ref().unwrap().starts_with("5\n"), "{found:?}");
}

#[test]
fn a_slow_program_is_asked_no_more() {
    let mut slow_runs = 0;
    let check = run("1..3; limit n in 1..10^9", |input| {
        slow_runs += usize::from(input[0] > 1000);
        if input[0] > 1000 {
            Response::TimedOut("took too long".into())
        } else {
            Response::Said((input[0] % 4 != 0).to_string())
        }
    });
    assert_eq!((check.verdict, slow_runs), (CheckVerdict::Wrong, 1));
}

#[test]
fn tests_are_seeded_balanced_and_reach_the_limits() {
    let game: Game = "nim; limit len(n) in 1..40, n in 1..10^9; input m, n[m]".parse().unwrap();
    let tests = |seed| game.tests(&CheckOptions::default().with_seed(seed), &Budget::default()).unwrap();
    let inputs = |seed| tests(seed).0.into_iter().map(|test| test.input.unwrap()).collect_vec();
    assert_eq!(inputs(1), inputs(1));
    assert_ne!(inputs(1), inputs(2));
    assert!(inputs(1).iter().all_unique());
    let (tests, coverage) = tests(0);
    assert_eq!(coverage.in_words(), "30 positions, with len(n) from 1 to 40 and n from 1 to 1000000000");
    assert!((8..=22).contains(&tests.iter().filter(|test| test.expected == "false").count()));
}

#[test]
fn small_limits_are_gone_through_whole() {
    let game: Game = "given a[]; state n = 0; move n = 1 if n == 0; limit len(a) in 0..2, a in -1..2".parse().unwrap();
    let (tests, _) = game.tests(&CheckOptions::default().with_count(100), &Budget::default()).unwrap();
    assert_eq!(tests.len(), 1 + 4 + 16);
}
