//! A game has the same shape and the same answers as one-line rules and as a program.

use lastone_core::{
    Answer, Budget, Commas, CountOptions, ExplainOptions, Game, Method, Move, Natural, Result, SolveOptions, Solver,
    TableOptions,
};
use lastone_lang::rules::{HeapGame, Moves};
use lastone_lang::ruleset::Ruleset;
use lastone_lang::shape::Shape;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{game_of, random, seeded};

const FAR: u64 = 10u64.pow(18);

/// Programs as people write them, a position, and the one-line rules that they are.
const NATURAL: &[(&str, &str, &str)] = &[
    ("heap n; move n = [i, n-t-i] for t in 1..3 for i in 0..n-t", "9 4", "0.777"),
    ("heap n; move n = [i, n-i-t] for t in 1..n if t % 2 == 1 for i in 1..n-t-1", "9 4", "0.[40]"),
    ("heap n; move n = [i, j, n-2-i-j] for i in 0..n for j in 0..n; move n -= 1", "9 4", "0.3F"),
    ("heap n; move n = [i, j-i, n-j] for i in 1..n for j in i+1..n-1", "9 4", "0x8.0"),
    ("heap n; move n = [i, n-t-i] for t in 1..3 if [7,0,4][t-1] & 4 for i in 1..n-t-1; move n -= 1", "9 4", "0.704"),
    ("state n; move n -= 1 if n == 1; move n -= 2 if n > 2", "9", "0.12"),
    ("state n; move n -= k^3 for k in 1..n", "30", "cubes"),
    ("state n; move n -= 2*k+1 for k in 0..n/2", "30", "odd"),
    ("state n; move n -= 3*k+1 for k in 0..n", "30", "any where k%3==1"),
    ("state n; move n -= k*(k+1)/2 for k in 1..n", "30", "triangular"),
    ("state n; move n -= 2^k if n > 0 for k in 0..log2(n)", "31", "powers of 2"),
    ("state n; move n -= k for k in 1..n if k in primes || k in [1]", "30", "1, primes"),
    ("state n; move n -= k for k in 1..n if !(k in squares)", "30", "any but squares"),
    ("state n; move n -= k for k in [j*j+1 for j in 1..3]", "30", "2,5,10"),
    ("state n; move n = x for x in n-3..n-1", "30", "1..3"),
    ("state n; win if n == 0; move n -= k for k in 1..3; misere", "30", "1..3; misere"),
    ("state a{}; move a -= [x], a += [x-k] for x in distinct(a) for k in 1..x", "[3,3,5]", "nim"),
    ("state n; move n -= k for k in 1..(2 if player == 1 else 3)", "12", "1..2; second player 1..3"),
    ("state n, cap = n-1; move n -= k, cap = 2*k for k in 1..cap", "20", "fibonacci-nim"),
    ("state n, last = 0; move n -= k, last = k for k in 1..(n-1 if last == 0 else 2*last)", "20", "fibonacci-nim"),
    (
        "state n, last = 0; move n -= k, last = k for k in 1..3 if k != last",
        "21",
        "1..3 where k!=last; first move 1..3",
    ),
    ("state n, most = 0; move n -= k, most = max(k, most) for k in 1..most+2", "20", "1..most+2; first move 1..2"),
    ("state a, b; move a -= k*b if b > 0 for k in 1..a/b; move b -= k*a if a > 0 for k in 1..b/a", "25 7", "euclid"),
    (
        "state a, b; lose if a == 0 || b == 0; move a -= b*k for k in 1..a; move b -= a*k for k in 1..b",
        "25 7",
        "euclid",
    ),
    ("state a[]; move a[i+1] -= k, a[i] += k for i in 0..len(a)-2 for k in 1..a[i+1]", "[1,2,3,1]", "staircase"),
    (
        "state a[]; move a[i] -= k for i in indices(a) for k in 1..a[i]; \
         move a[i] -= k, a[j] -= l for i in indices(a) for j in indices(a) if i < j for k in 1..a[i] for l in 1..a[j]",
        "[1,2,3]",
        "moore 2",
    ),
];

/// Programs that come close to one-line rules, and a position.
const NEAR_MISSES: &[(&str, &str)] = &[
    ("state n; lose if n == 1; move n -= k for k in 1..3", "9"),
    ("state n; win if n == 0; move n -= k for k in 2..3", "9"),
    ("state n; lose if n == 0; move n -= k for k in 1..3; misere", "9"),
    ("state n; move n -= k for k in 0..3", "8"),
    ("state n; move n -= k*k for k in 1..n/5", "12"),
    ("state n; move n -= 2*k-1 for k in 1..n/2", "9"),
    ("heap n; move n = [i, n-1-i] for i in 2..n-3", "9 7"),
    ("heap n; move n = [i, n-1-i] for i in 0..n-1 if i % 2 == 0", "9 7"),
    ("heap n; move n = [i, n-i] for i in 1..n/3", "9 7"),
    ("heap n; move n = [i, j, n-i-j] for i in 1..n for j in 1..n-i-1 if i != j", "9 7"),
    ("heap n, last = 1; move n -= k, last = k for k in 1..2*last", "9 7"),
    ("state n, cap = 2; move n -= k, cap = k-2 for k in 1..cap+2", "12"),
    ("state n, cap = 2; move n -= k, cap = 2*k for k in 1..cap; move n -= 5", "12"),
    ("state n, most = 0; move n -= k, most = max(k-1, most) for k in 1..most+1", "12"),
    ("state a, b; lose if a == 0; move a -= k for k in 1..a; move b -= k for k in 1..b", "3 4"),
    ("state a, b; move a -= k*b if b > 1 for k in 1..a/b; move b -= k*a if a > 0 for k in 1..b/a", "25 7"),
    ("state a[]; move a[i] -= k, a[i-1] += k for i in 2..len(a)-1 for k in 1..a[i]", "[1,2,3,1]"),
    (
        "state a[]; move a[i] -= k, a[j] -= l for i in indices(a) for j in 0..i-1 for k in 1..a[i] for l in 1..a[j]",
        "[1,2,3]",
    ),
];

fn effort(steps: u64) -> Budget {
    Budget::default().with_threads(1).with_effort(steps)
}

fn shape(text: &str) -> Option<HeapGame> {
    let budget = Budget::default();
    match Ruleset::parse(text, &budget).unwrap().shape(&budget).unwrap() {
        Shape::Heaps(game, _) => Some(game.clone()),
        _ => None,
    }
}

fn written_out(rules: &str) -> String {
    let budget = Budget::default();
    Ruleset::parse(rules, &budget).unwrap().to_program(&budget).unwrap().to_string()
}

fn solve(game: &Game, position: &str, options: SolveOptions, budget: &Budget) -> Result<Answer> {
    Solver::new(options).solve(&game.start(position, Commas::Auto, budget)?, budget)
}

fn assert_agrees_with_search(program: &str, position: &str) {
    let game = program.parse().unwrap();
    let [auto, search] = [Method::Auto, Method::Search].map(|method| {
        let options = SolveOptions::default().with_method(method).with_moves(1000);
        let answer = solve(&game, position, options, &Budget::default()).expect(program);
        (answer.winner, answer.grundy, answer.all_moves.unwrap().moves)
    });
    assert_eq!(auto, search, "`{program}` at {position}");
}

/// What the winning moves leave: the heaps that are not empty, in no order.
fn heaps_left(answer: &Answer) -> Vec<Vec<String>> {
    let left = |chosen: &Move| {
        let mut text = chosen.after().to_string();
        for remembered in [", last", ", most", ", opening"] {
            text.truncate(text.find(remembered).unwrap_or(text.len()));
        }
        let sizes = text.split(|c: char| !c.is_ascii_digit()).filter(|size| !["", "0"].contains(size));
        itertools::sorted(sizes.map(str::to_owned)).collect::<Vec<_>>()
    };
    let mut all: Vec<_> = answer.all_moves.iter().flat_map(|all| &all.moves).map(left).collect();
    all.sort();
    all.dedup();
    all
}

fn assert_same_position(rules: &Game, program: &Game, heaps: &[u64]) {
    let (position, case) = (itertools::join(heaps, " "), format!("`{rules}` as `{program}` at {heaps:?}"));
    let is_small = heaps.iter().all(|heap| *heap < 100);
    let options = if is_small { SolveOptions::default().with_moves(1000) } else { SolveOptions::default() };
    let expected = match solve(rules, &position, options, &effort(if is_small { 1 << 28 } else { 1 << 18 })) {
        Err(error) if error.is_undecided() && !is_small => return,
        // A glance is the last resort, so a larger budget would be used up before it.
        Ok(answer) if answer.reason.starts_with("The move decides the game at once") => return,
        expected => expected.expect(&case),
    };
    let found = solve(program, &position, options, &effort(1 << 28)).expect(&case);
    assert_eq!(found.winner, expected.winner, "{case}");
    if program.to_string().starts_with("heap") && found.grundy.is_some() && expected.grundy.is_some() {
        assert_eq!(found.grundy, expected.grundy, "{case}");
    }
    assert_eq!(heaps_left(&found), heaps_left(&expected), "{case}");
    if let Some(chosen) = found.winning_move {
        let reply = Solver::default().solve(&chosen.after(), &effort(1 << 28)).expect(&case);
        assert_ne!(reply.winner, found.winner, "{case}");
    }
}

fn assert_same_ranges(rules: &Game, program: &Game) {
    let budget = || effort(1 << 26);
    let [expected, found] = [rules, program].map(|game| {
        let rows = game.table(&TableOptions::new(12u64), &budget()).unwrap().next_rows(&budget()).unwrap().unwrap();
        let count: Natural = game.count(&CountOptions::new(6u64).with_heaps(2), &budget()).unwrap().losing;
        (rows.losing, rows.grundy, count)
    });
    assert_eq!(found, expected, "`{rules}` as `{program}`");
}

fn assert_same_report(rules: &Game, program: &Game) {
    let [expected, found] = [rules, program].map(|game| {
        let report = game.explain(&ExplainOptions::default().with_to(100), &effort(1 << 20)).unwrap();
        let periods = [report.grundy, report.outcome].map(|all| all.map(|it| (it.status, it.preperiod, it.period)));
        (report.status, periods)
    });
    assert_eq!(found, expected, "`{rules}` as `{program}`");
}

/// Formulas and conditions stay as written, so rules that have them may come back in other words.
fn has_one_spelling(game: &HeapGame) -> bool {
    let is_plain = |moves: &Moves| {
        moves.vectors().is_empty() && moves.amounts.terms.iter().all(|term| term.is_plain() && term.formulas.is_empty())
    };
    game.rules().all_moves().all(is_plain)
        && (game.rules().heaps_add() || game.rules().all_moves().all(|moves| moves.code.is_empty()))
}

fn check(rules: &Game, heaps: &[u64]) {
    let own = shape(&rules.to_string()).unwrap();
    // The code 0.0 allows no move, and no statement of a program says that.
    if own.rules().all_moves().any(|moves| *moves == Moves::default()) {
        return;
    }
    let text = written_out(&rules.to_string());
    let program = text.parse().unwrap();
    assert_agrees_with_search(&text, &itertools::join(heaps, " "));
    assert_same_position(rules, &program, heaps);
    // Heaps that split and do not add are a bag that grows, which has no fast form.
    if own.rules().splits() && !own.rules().heaps_add() {
        return;
    }
    let found = shape(&text).unwrap_or_else(|| panic!("`{rules}` as `{text}` is general"));
    if has_one_spelling(&own) {
        assert_eq!(found.to_string(), own.to_string(), "{text}");
    }
    if !own.rules().is_coupled() {
        assert_same_ranges(rules, &program);
    }
    if found == own {
        let far: Vec<u64> = heaps.iter().take(own.heap_count().unwrap_or(1)).map(|heap| FAR + heap).collect();
        assert_same_position(rules, &program, &far);
        if !own.rules().is_coupled() {
            assert_same_report(rules, &program);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn impartial_rules_are_the_same_as_programs(
        rules in random::impartial(prop_oneof![3 => random::heap_moves(), 1 => random::codes(15)]),
        heaps in vec(0..9u64, 1..3),
    ) {
        check(&game_of(&rules), &heaps);
    }

    #[test]
    fn rules_with_turns_are_the_same_as_programs(rules in random::with_turns(), heaps in vec(0..8u64, 1..3)) {
        check(&game_of(&rules), &heaps);
    }

    #[test]
    fn coupled_rules_are_the_same_as_programs((rules, heaps) in random::coupled()) {
        check(&game_of(&rules), &heaps.into_iter().map(i64::unsigned_abs).collect::<Vec<_>>());
    }
}

#[test]
fn natural_programs_are_their_one_line_rules() {
    for (program, position, rules) in NATURAL {
        assert_eq!(shape(program).map(|game| game.to_string()), shape(rules).map(|game| game.to_string()), "{program}");
        assert_agrees_with_search(program, position);
    }
}

#[test]
fn near_misses_stay_general() {
    for (program, position) in NEAR_MISSES {
        assert_eq!(shape(program).map(|game| game.to_string()), None, "{program}");
        assert_agrees_with_search(program, position);
    }
}

#[test]
fn wide_rules_keep_their_shape() {
    let wide = format!("0.{}", "7F06".repeat(150));
    for rules in [&wide, "1..10^30, 10^40", "powers of 3", "any but 10^25", "moore 5", "0.1[4!03]"] {
        assert_eq!(shape(&written_out(rules)), shape(rules), "{rules}");
    }
    assert_eq!(
        shape("heap n; move n = [i, n-t-i] for t in 1..600 for i in 0..n-t"),
        shape(&format!("0.{}", "7".repeat(600)))
    );
}

#[test]
fn any_remembered_state_agrees_with_the_search() {
    let program = "state n, cap; move n -= k, cap = 2*k + 1 for k in 1..cap if k != 2 || player == 1";
    for (heap, cap) in itertools::iproduct!(5..12, 0..7) {
        assert_agrees_with_search(program, &format!("{heap} {cap}"));
    }
}

#[test]
fn a_proof_names_a_move_with_what_it_remembers() {
    let game = "state n, cap = n-1; move n -= k, cap = 2*k for k in 1..cap".parse().unwrap();
    // The sum of the Fibonacci numbers 12586269025 and 102334155.
    let answer = solve(&game, "12688603180", SolveOptions::default(), &effort(1 << 28)).unwrap();
    assert_eq!(answer.winning_move.unwrap().state.unwrap().to_string(), "n = 12586269025, cap = 204668310");
}
