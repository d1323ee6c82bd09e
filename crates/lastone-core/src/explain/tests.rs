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
    let state = start("state a{}; move a -= [x] gain x * len(a) % 7 for x in a", &format!("a={stones}"));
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

const DISCARD_AND_SPLIT: &str =
    "state a, b; move a = x, b = a - x for x in 1..a-1; move a = x, b = b - x for x in 1..b-1";

#[test]
fn the_plainest_true_form_is_said() {
    for (rules, words) in [
        (DISCARD_AND_SPLIT, "For a and b from 1 up, the player to move loses when a and b are both odd"),
        (
            TWO_SIDES,
            "from n = 12 on, the player to move always loses. Below 12, they lose only at 0, 3, 6, 7, 9 and 10.",
        ),
        ("state x, p = 1; move x -= k for k in [2,12,14]; move p = 0 if p > 0 && x > 0", "on division by 24"),
        ("kayles; misere", "loses when n is 1, 4, 9, 12 or 20, and only then"),
        ("coin-game", "loses when the smaller of x and y / 4 (rounded down) is even"),
        ("state a, p = 1; move a -= k for k in [17,25]; move p -= 1 if a > 0", "a leaves 18 to 34 on division by 42"),
        (
            "state a, b; move a -= 1 if a > b; move a -= k, b -= k for k in 1..a",
            "If b is more than 1, the player to move loses exactly when a is 0. Otherwise they lose exactly when a is even.",
        ),
        (
            "state a, b; move a -= 3 if a > b; move b -= k for k in 1..3 if a >= 4",
            "as b grows, with period 4 from b = 3 on. So the table up to a = 16 and b = 6 decides every position.",
        ),
    ] {
        let statement = report(rules).statement;
        assert!(statement.contains(words), "{rules}: {statement}");
    }
}

#[test]
fn a_proved_period_lists_its_grundy_values() {
    let values = |rules: &str| report(rules).values.map(|values| values.iter().map(ToString::to_string).collect());
    assert_eq!(values("1,3,4"), Some("0101232".to_owned()));
    assert_eq!(values("heap x; move x -= k for k in [2,5]"), Some("0011021".to_owned()));
    assert_eq!(report("kayles").values.map(|values| values.len()), Some(71 + 12));
    for without in ["1,3,4; misere", "squares", "1,200"] {
        assert_eq!(values(without), None, "{without}");
    }
}

#[test]
fn the_winning_move_is_a_rule() {
    for (rules, words) in [
        ("1..(n+1)/2", "leave the largest number below n of the form 2^j - 2"),
        (DISCARD_AND_SPLIT, "go from (a, b) to"),
        ("given m; take 1..m", "take n mod (m + 1)"),
        ("coin-game", "take 1 from x and 4 from y"),
        ("1", "even heaps lose: every move takes 1"),
        ("state x; move x -= k for k in [1, 3, 4]", "take 3 if x leaves 3 or 5 on division by 7"),
    ] {
        let strategy = report(rules).strategy.unwrap();
        assert!(strategy.contains(words), "{rules}: {strategy}");
    }
}

#[test]
fn an_automaton_that_aligns_at_the_left_has_a_field_of_its_own() {
    let game: Game = "state a, b; move a = a/2 if a > 0 && a <= b; move b -= k for k in 1..b/2".parse().unwrap();
    let report = game.explain(&ExplainOptions::default(), &Budget::default()).unwrap();
    let automaton = report.left_automaton.unwrap();
    assert_eq!(report.automaton, None);
    for (a, b) in itertools::iproduct!(0..20u32, 0..20u32) {
        let [a_digits, b_digits] =
            [a, b].map(|number| format!("{:2<5}", format!("{number:b}").trim_start_matches('0')));
        let follow = |state: usize, (x, y): (u8, u8)| {
            automaton.states[state].iter().find(|arrow| arrow.digits == [x - b'0', y - b'0']).map(|arrow| arrow.to)
        };
        let end = a_digits.bytes().zip(b_digits.bytes()).try_fold(0, follow);
        let state = game.start(&format!("{a} {b}"), Commas::Auto, &Budget::default()).unwrap();
        assert_eq!(end.is_some_and(|end| automaton.accepting.contains(&end)), loses(&state), "{a} {b}");
    }
}

#[test]
fn the_first_losing_positions_are_listed() {
    for (rules, first) in [
        ("1..3", "0 4 8 12 16 20 24 28"),
        ("kayles", "0"),
        ("wythoff", "(0,0) (1,2) (2,1) (3,5) (5,3) (4,7) (7,4) (6,10)"),
        ("given a, b; take a..b", "(1,1,0) (1,2,0) (1,1,2) (1,3,0) (2,2,0) (1,4,0) (2,2,1) (2,3,0)"),
    ] {
        let listed: Vec<String> = report(rules).losing.unwrap().first.iter().map(ToString::to_string).collect();
        assert_eq!(listed.join(" "), first, "{rules}");
    }
}

#[test]
fn what_stood_in_the_way_is_pointed_at() {
    for (rules, part, words) in [
        ("state a, b; move a -= k for k in 1..a if k*b < 9; move b -= 1", Some("k*b"), "multiplies two variables"),
        ("state n; move n -= 1; move n += 2 if n < 9", Some("move n += 2 if n<9"), "for ever"),
        ("squares", Some("squares"), "no pattern in the digits"),
        ("vowels-game", Some("a[]"), "is a list"),
        ("officers", None, "up to heap 1000"),
    ] {
        let report = report(rules);
        let (obstacle, text) = (report.obstacle.expect(rules), report.rules.to_string());
        assert_eq!(obstacle.span.map(|[start, end]| &text[start..end]), part, "{rules}");
        assert!(obstacle.sentence.contains(words), "{rules}: {}", obstacle.sentence);
    }
    assert_eq!(report("1..(n+1)/2").obstacle, None);
}

#[test]
fn a_game_of_scores_has_its_recurrence() {
    let recurrence = report("stone-game-vii").recurrence.unwrap();
    assert_eq!(recurrence.equation[1], "  sum(a[i+1:j]) - lead(i+1, j) if i<j");
    assert_eq!(recurrence.answer, "lead(0, len(a))");
    assert!(recurrence.cost.contains("(len(a)+1)^2 entries"), "{}", recurrence.cost);
}

#[test]
fn a_recurrence_keeps_the_names_of_the_lets() {
    let equation = report("cat-and-mouse-ii").recurrence.unwrap().equation;
    assert!(equation[1].ends_with("if mouse==cat || mouse==food || cat==food"), "{equation:?}");
    assert!(equation.contains(&"let food = cells(4)[0]".to_owned()), "{equation:?}");
}

#[test]
fn a_program_with_one_heap_is_told_nothing_of_several() {
    assert_eq!(report("divisor-game").strategy.unwrap(), "Leave an odd heap, or an empty one.");
}

#[test]
fn no_pattern_is_denied_beside_one() {
    for rules in ["1..(n+1)/2", "any where gcd(k,n)==1"] {
        let statement = report(rules).statement;
        assert!(!statement.contains("No pattern"), "{rules}: {statement}");
    }
}

#[test]
fn a_requirement_narrows_a_proof_and_the_first_positions() {
    let moves = "state a, b; move a -= k for k in 1..a; move b -= k for k in 1..b; move a -= 2*k, b -= k for k in 1..b";
    let losing = report(&format!("{moves}; require b <= 2")).losing.unwrap();
    assert_eq!((losing.status, losing.scope.as_str()), (Status::Proved, "every position where b<=2"));
    let first = report("take 1..3; require n >= 5").losing.unwrap().first;
    assert_eq!(first[0].to_string(), "8");
}

#[test]
fn a_report_tells_the_law_that_solve_uses() {
    let picks = report("stone-game-vi");
    assert_eq!((picks.status, picks.obstacle), (Status::Proved, None));
    assert!(picks.statement.contains("the largest `a[i]+b[i]`"), "{}", picks.statement);
    let entries = report("state a[]; move a[i] -= k for i in indices(a) for k in 1..a[i] if k % (i + 2) == 1");
    assert!(entries.statement.contains("each entry is a game of its own"), "{}", entries.statement);
}
