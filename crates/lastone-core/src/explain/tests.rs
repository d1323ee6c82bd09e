//! What a report says is played out against a search.

use crate::{
    Budget, Commas, ErrorKind, ExplainOptions, Explanation, Game, Method, Position, Setting, SolveOptions, Solver,
    Status, TableOptions, Winner,
};

/// The `max` keeps it from being read as one-line rules.
const TWO_SIDES: &str =
    "state n; move n = max(0, n-k) for k in [1,4] if player==1 && k<=n; move n -= k for k in [2,3] if player==2";
const ONE_PASS: &str = "state n, p = 1; move n -= k for k in 1..3; move p -= 1";
const CLAMPED: &str = "heap n; move n = max(0, n-k) for k in [2,5,7] if n > 0";

fn report(rules: &str) -> Explanation {
    rules.parse::<Game>().unwrap().explain(&ExplainOptions::default().with_to(1000), &Budget::default()).unwrap()
}

fn start(rules: &str, position: &str) -> Position {
    rules.parse::<Game>().unwrap().start(position, Commas::Auto, &Budget::default()).unwrap()
}

fn loses(state: &Position) -> bool {
    let mut solver = Solver::new(SolveOptions::default().with_method(Method::Search));
    solver.judge(state, &Budget::default()).unwrap().winner == Winner::Second
}

/// Whether `formula` is true of the number `n` in `state`.
fn holds(formula: &str, state: &Position) -> bool {
    // A `heap` program shows its heaps as a list.
    let heap = state.values().get("n").unwrap().to_string().replace(['[', ']'], "");
    loses(&start(&format!("state n; lose if {formula}; win if n >= 0; move n -= 1"), &heap))
}

#[test]
fn a_formula_holds_in_its_scope_and_a_stated_strategy_wins() {
    for (rules, scope) in [
        (TWO_SIDES, "the start of the game"),
        (ONE_PASS, "the start of the game"),
        (CLAMPED, "a single heap"),
        ("state n; move n = max(0, n-k) for k in [1,4] if n > 0", "every position"),
    ] {
        let Explanation { losing, strategy, statement, .. } = report(rules);
        let losing = losing.unwrap();
        let formula = losing.formula.unwrap();
        assert_eq!(losing.scope, scope, "{rules}");
        assert_eq!(statement.starts_with("At the start of the game"), strategy.is_none(), "{statement}");
        let mut strategy_fails = false;
        for heap in 0..24 {
            let state = start(rules, &heap.to_string());
            assert_eq!(holds(&formula, &state), loses(&state), "{rules} at {heap}");
            for chosen in state.moves(usize::MAX, &Budget::default()).unwrap() {
                strategy_fails |= holds(&formula, &chosen.after()) != loses(&chosen.after());
            }
        }
        assert_eq!(strategy_fails, strategy.is_none(), "{rules}: {strategy:?}");
    }
}

#[test]
fn what_is_true_of_one_heap_says_so() {
    for rules in ["nim", "1..3", "1,3,4; misere", "1..(n+1)/2", "fibonacci-nim", "given m; take 1..m", CLAMPED] {
        let Explanation { losing, strategy, .. } = report(rules);
        let losing = losing.unwrap();
        assert!(losing.scope.starts_with("a single heap"), "{rules}: {}", losing.scope);
        assert!(losing.sentence.starts_with("With one heap"), "{rules}: {}", losing.sentence);
        assert!(strategy.unwrap().starts_with("With one heap"), "{rules}");
    }
    for rules in ["wythoff", "moore 2"] {
        assert_eq!(report(rules).losing.unwrap().scope, "every position", "{rules}");
    }
    assert_eq!(report("given a, b; take a..b").losing.unwrap().scope, "a single heap where a<=b");
}

#[test]
fn a_proof_takes_out_the_periods_that_it_refutes() {
    let rules = "heap n; move n -= 1; move n = n/4 if n > 0";
    let report = report(rules);
    assert_ne!(loses(&start(rules, "896")), loses(&start(rules, "1024")));
    assert_eq!((report.losing.unwrap().status, report.outcome, report.grundy), (Status::Proved, None, None));
}

#[test]
fn a_proof_proves_the_period_that_it_has() {
    let report = report(CLAMPED);
    let outcome = report.outcome.clone().unwrap();
    assert_eq!((outcome.status, outcome.preperiod, outcome.period), (Status::Proved, 0.into(), 22.into()));
    #[cfg(feature = "certificates")]
    {
        let budget = Budget::default();
        crate::verify_certificate(report.certificate(&budget).unwrap().as_bytes(), &budget).unwrap();
    }
}

#[test]
fn a_list_is_no_heap() {
    let (game, budget) = ("colored-pieces".parse::<Game>().unwrap(), Budget::default());
    assert_eq!(game.table(&TableOptions::new(3), &budget).err().unwrap().kind(), ErrorKind::Unsupported);
    let report = report("colored-pieces");
    assert_eq!((report.outcome, report.checked_to), (None, None));
    // The entries of this list are heaps.
    let nim: Game = "state a[]; move a[i] -= k for i in indices(a) for k in 1..a[i]".parse().unwrap();
    assert!(nim.table(&TableOptions::new(3), &budget).is_ok());
}

#[test]
fn a_move_that_decides_the_game_at_once_is_named() {
    let state = start("given m; state n; move n -= x for x in 1..n if gcd(x, m) == 1", "m=999002449 n=100000");
    let answer = Solver::default().solve(&state, &Budget::default().with_effort(1 << 22)).unwrap();
    assert_eq!(answer.winning_move.unwrap().text.unwrap(), "n -= 100000");
}

#[test]
fn a_search_promises_nothing_of_a_larger_budget() {
    let stones = format!("{:?}", Vec::from_iter(1..=100));
    let state = start("stone-game-vi", &format!("a={stones} b={stones}"));
    let error = Solver::default().judge(&state, &Budget::default().with_memory(1 << 20)).unwrap_err();
    assert_eq!(error.settings(), [Setting::Memory]);
    assert!(error.help().unwrap().contains("more positions than any"), "{error}");
}

#[test]
fn a_move_is_found_by_its_index_and_its_index_by_the_move() {
    let (state, budget) = (start("state n; move n -= k / 2 for k in 2..n", "20"), Budget::default());
    let moves = state.moves(usize::MAX, &budget).unwrap();
    assert_eq!(moves.len(), 10);
    for (index, chosen) in moves.iter().enumerate() {
        assert_eq!(state.move_at(index, &budget).unwrap().as_ref(), Some(chosen));
        assert_eq!(state.index_of(chosen, &budget).unwrap(), Some(index));
    }
    assert_eq!(state.move_at(10, &budget).unwrap(), None);
}

#[test]
fn a_race_to_a_target_is_a_family() {
    for (text, formula) in [
        ("given m; state n; move n -= k for k in 1..m", "n%(m+1)==0"),
        ("given m, t; state s = 0; move s += k for k in 1..m if s + k <= t", "t%(m+1)==0"),
        ("given m, t; state s; move s += k for k in 1..m if s + k <= t; misere", "(t-s)%(m+1)==1"),
    ] {
        let report = text.parse::<Game>().unwrap().explain(&Default::default(), &Budget::default()).unwrap();
        assert_eq!(report.losing.unwrap().formula.as_deref(), Some(formula), "{text}");
    }
}
