use dashu_int::IBig;
use itertools::Itertools;
use lastone_lang::expr::{Datum, Expr, Name, Scope};
use lastone_lang::program::{Program, parse};

use super::draw::seeded;
use super::horizon::Horizon;
use super::of_rules::scope_of_heaps;
use super::period::Repeating;
use super::*;
use crate::{
    Budget, Commas, CountOptions, ExplainOptions, Game, Natural, Result, SolveOptions, Solver, Status, TableOptions,
    Winner,
};

fn program(text: &str) -> Program {
    parse::program(text, &Budget::default()).unwrap()
}

/// A formula as a user would read it back.
fn read(formula: &str, names: &[Name]) -> Expr {
    let names = names.iter().map(lastone_lang::program::display::declaration).join(", ");
    program(&format!("state {names}, z = 0; lose if {formula}; move z = 0")).endings.remove(0).condition
}

fn observe(text: &str) -> Result<Conjecture> {
    Conjecture::of_program(&program(text), &[], Diligence::BRIEF, &Budget::default())
}

fn list(items: &[u64]) -> Datum {
    Datum::List(items.iter().map(|&item| IBig::from(item)).collect())
}

fn label(conjecture: &Conjecture, state: Vec<Datum>) -> IBig {
    conjecture.label(&Scope::of(Vec::new(), state), &mut Budget::default().meter()).unwrap()
}

#[test]
fn conjectures_on_lists_match_known_solutions_far_past_their_samples() {
    type Loses = fn(&[u64]) -> bool;
    let games: [(&str, Loses); 2] = [
        ("state a{}; win if xor(a) == 0; move a -= [x] for x in distinct(a)", |a| {
            a.len() % 2 == 1 && a.iter().fold(0, |all, x| all ^ x) != 0
        }),
        ("state a{}; move a -= [x], a += [x - 1] for x in distinct(a) if x > 0; misere", |a| {
            a.iter().sum::<u64>() % 2 == 1
        }),
    ];
    let mut random = seeded();
    for (text, loses) in games {
        let conjecture = observe(text).unwrap();
        for _ in 0..50 {
            let items = (0..random.u64(20..=90)).map(|_| random.u64(0..=1 << 40)).sorted().collect_vec();
            assert_eq!(label(&conjecture, vec![list(&items)]), loses(&items).into(), "{text} at {items:?}");
        }
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn conjectures_use_primes_and_grundy_values_by_cases() {
    let odd_divisors = "state n; move n = n/d for d in divisors(n) if d > 1 && d % 2 == 1; move n -= 1 if n > 1";
    let three_halves = "heap n; move n -= 1; move n = [n/2] * 3 if n > 0 && n % 2 == 0";
    let games: [(&str, &[(u64, u8)]); 2] = [
        (odd_divisors, &[(1 << 50, 1), (2 * 1_000_000_007, 1), (2 * 999_999_999, 0), (4 * 1_000_000_007, 0)]),
        (three_halves, &[(3 << 28, 1), (3 << 29, 2), (5 << 28, 2), (5 << 29, 1), (999_999_999, 0), (3, 1)]),
    ];
    for (text, known) in games {
        let conjecture = observe(text).unwrap();
        for &(heap, expected) in known {
            assert_eq!(label(&conjecture, vec![Datum::Number(heap.into())]), expected.into(), "{text} at {heap}");
        }
    }
}

#[test]
fn rules_that_change_past_the_samples_get_no_conjecture() {
    let late = [
        "n == 10^12",
        "n / 1000 / 1000 == 5",
        "n >> 40 > 0",
        "popcount(n) > 20",
        "len(digits(n)) > 9",
        "isqrt(n) > 5000",
        "n % 10^9 == 0 && n > 0",
        "log2(n + 1) == 33",
        "(n - 1000) / 1000 - 1000 > 1000",
    ];
    for condition in late {
        let refused = observe(&format!("state n; move n -= k for k in 1..3; move n -= 4 if {condition}")).unwrap_err();
        assert!(refused.message().contains("too large to check"), "{condition}: {refused}");
    }
    let long = observe("state a{}; lose if len(a) == 15; move a -= [x] for x in distinct(a)").unwrap_err();
    assert!(long.message().contains("lengths too large"), "{long}");
    let game: Game = "1..3 or 4 where n==10^12".parse().unwrap();
    assert!(Conjecture::of_game(&game.0, false, &Budget::default()).unwrap_err().is_undecided());
}

#[test]
fn a_logarithm_of_a_logarithm_has_a_far_horizon() {
    let nested = program("state n; move n -= 1; move n -= 2 if log2(log2(n + 2)) == 5");
    assert!(Horizon::of_program(&nested).number >= 1 << 32);
}

#[test]
fn moves_past_the_samples_refute_a_pattern() {
    for text in [
        "1..10, factorials",
        "1..10, factorials; misere",
        "1..10, factorials; second player 1..10",
        "1..5, len(digits(n))",
        "1..10 or 11 where n in factorials",
        "heap n; move n -= k for k in 1..5; move n -= len(digits(n))",
        "state n; move n = len(digits(n)) if n > 9",
    ] {
        let game: Game = text.parse().unwrap();
        let budget = Budget::default();
        let found = match game.0.program() {
            Some(program) => Conjecture::of_program(program, &[], Diligence::BRIEF, &budget),
            None => {
                Conjecture::of_rules(game.0.one_line().unwrap(), (Labels::Losing, 1), &[], Diligence::BRIEF, &budget)
            }
        };
        let refused = found.map(|found| found.formula().to_string()).expect_err(text);
        assert!(refused.message().contains("not the moves from"), "{text}: {refused}");
    }
}

#[test]
fn a_sparse_family_gets_no_conjecture_where_no_move_can_be_checked() {
    let game: Game = "1..10, factorials; first move 1..3".parse().unwrap();
    let found = Conjecture::of_rules(
        game.0.one_line().unwrap(),
        (Labels::Losing, 1),
        &[],
        Diligence::BRIEF,
        &Budget::default(),
    );
    assert!(found.unwrap_err().message().contains("too large to check"));
}

/// 1413721 is the first square and triangular number past the samples that is a multiple of 29.
#[test]
fn the_winner_alone_is_checked_like_a_whole_answer() {
    let budget = Budget::default();
    let special = "n in squares && n in triangular";
    let one_line = format!("1..28 or 29 where {special}");
    let as_a_program = format!("state n; win if {special} && n > 1; move n -= k for k in 1..28");
    for text in [one_line, as_a_program] {
        let game: Game = text.parse().unwrap();
        let mut solver = conjecturing();
        let mut statuses = |heap: &str| {
            let position = game.start(heap, Commas::Auto, &budget).unwrap();
            [
                solver.judge(&position, &budget).map(|it| Status::of(it.observation.as_ref())),
                solver.solve(&position, &budget).map(|it| it.status),
            ]
        };
        assert_eq!(statuses("1000000"), [Ok(Status::Observed), Ok(Status::Observed)], "{text}");
        for heap in ["1413721", "1413715", "1413740"] {
            for status in statuses(heap) {
                let refused = status.expect_err(&text);
                assert!(refused.to_string().contains("moves from n = 1413721"), "{text} at {heap}: {refused}");
            }
        }
    }
}

#[test]
fn a_value_that_passes_through_a_name_keeps_its_horizon() {
    let through_a_variable = program("state n, c = 0; move n -= 1, c = popcount(n); lose if c > 30");
    let through_a_for = program("state n; move n -= 1; move n -= 2 for c in [n / 1000] if c > 1000");
    assert!(Horizon::of_program(&through_a_variable).number >= 1 << 30);
    assert!(Horizon::of_program(&through_a_for).number >= 1_000_000);
}

#[test]
#[ignore = "slow unless optimised"]
fn games_without_a_pattern_get_no_conjecture() {
    assert!(observe("state n; move n -= k*k for k in 1..isqrt(n)").unwrap_err().is_undecided());
    assert!(observe("state n; move n = (n + 1) % 3").unwrap_err().message().contains("ties"));
}

#[test]
fn losing_heaps_that_thin_out_are_no_period() {
    let budget = Budget::default();
    let observed = |losers: &[usize]| {
        let labels = (0..60_000).map(|heap| losers.contains(&heap).into()).collect_vec();
        Repeating::observe(&labels, 0, &mut budget.meter()).unwrap().map(|period| period.cycle.start)
    };
    assert_eq!(observed(&[2, 4, 16, 256]), None);
    assert_eq!(observed(&[1, 5, 20]), Some(21));
}

#[test]
#[ignore = "slow unless optimised"]
fn proved_formulas_read_back_and_agree_with_solving() {
    let mut random = seeded();
    let sets = (0..24).map(|_| (0..3).map(|_| random.u64(1..=9)).join(",")).collect_vec();
    let others = ["1..3", "2..7", "1..n/2", "1..(n+1)/2", "1..3 where k<n", "wythoff", "euclid", "(1,2), (2,1)"];
    let games = sets.iter().map(String::as_str).chain(others).map(|text| text.parse::<Game>().unwrap());
    let games = games.flat_map(|game| [game.misere(), game]).chain(["fibonacci-nim".parse().unwrap()]);
    let budget = Budget::default();
    for game in games {
        let losing = game.explain(&ExplainOptions::default(), &budget).unwrap().losing.unwrap();
        assert_eq!(losing.status, Status::Proved, "{game}");
        let Some(formula) = losing.formula else {
            assert_eq!(game.to_string(), "take (1,2), (2,1); misere", "only this game has no short formula");
            continue;
        };
        let heaps = game.heap_count().unwrap_or(1);
        let (expr, mut solver) = (read(&formula, &heap_names(heaps)), Solver::default());
        for sizes in (0..heaps).map(|_| 0..if heaps == 1 { 150u64 } else { 20 }).multi_cartesian_product() {
            let loses = solver.winner(&game.position(sizes.clone()).unwrap(), &budget).unwrap() == Winner::Second;
            let scope = scope_of_heaps(&sizes.iter().map(|&size| size.into()).collect_vec());
            assert_eq!(expr.holds(&scope, &mut budget.meter()).unwrap(), loses, "{game}: {formula} at {sizes:?}");
        }
    }
}

#[test]
fn reports_say_who_loses_in_a_sentence() {
    let sentences = [
        ("1..3", "n%4==0", "With one heap, the", "n is a multiple of 4"),
        ("1..(n+1)/2", "n+2 in powers of 2", "With one heap, the", "n + 2 is a power of 2"),
        ("(2*k,-k), (-k,2*k)", "abs(a-b)<=1", "The", "a and b differ by at most 1"),
    ];
    for (rules, formula, opening, words) in sentences {
        let report = rules.parse::<Game>().unwrap().explain(&ExplainOptions::default(), &Budget::default()).unwrap();
        let losing = report.losing.unwrap();
        assert_eq!(losing.formula.as_deref(), Some(formula));
        assert_eq!(losing.sentence, format!("{opening} player to move loses when {words}, and only then."));
    }
}

#[test]
fn opposites_keep_their_meaning_in_words() {
    let names = heap_names(2);
    let said = |formula: &str| words(&read(formula, &names));
    assert_eq!(said("!(a % 2 == 0 && b < 3)"), "a is odd, or b is at least 3");
    assert_eq!(said("a == 1 && (a % 2 != 1 || b in primes)"), "a is 1 and (a is even, or b is prime)");
    assert_eq!(said("!(a % 3 == 0 && a / 3 in powers of 2)"), "a is not 3 times a power of 2");
    assert_eq!(said("!(a % 7 in [0, 2])"), "a does not leave 0 or 2 on division by 7");
}

/// A solver that has a conjecture at once, since no table may be used.
fn conjecturing() -> Solver {
    Solver::new(SolveOptions::default().with_method(crate::Method::Pattern).with_conjecture())
}

#[test]
fn a_conjecture_answers_only_when_asked_and_says_so() {
    let (game, budget) =
        ("state n; move n -= d for d in divisors(n) if d > 1 && d < n".parse::<Game>().unwrap(), Budget::default());
    let state = game.start("10^18", Commas::Auto, &budget).unwrap();
    let mut plain = Solver::new(SolveOptions::default().with_method(crate::Method::Pattern));
    assert!(plain.solve(&state, &budget).unwrap_err().is_undecided());
    let answer = conjecturing().solve(&state, &budget).unwrap();
    assert_eq!((answer.status, answer.winner), (Status::Observed, Winner::First));
    let json = serde_json::to_value(&answer).unwrap();
    assert!(json["formula"].is_string() && json["checked"]["tested"].as_u64() > Some(1000), "{json}");
    assert!(answer.winning_move.is_some());

    let proved =
        conjecturing().solve(&"1..3".parse::<Game>().unwrap().position([1u64 << 60]).unwrap(), &budget).unwrap();
    assert_eq!((proved.status, proved.observation), (Status::Proved, None));
}

#[test]
fn an_observed_period_counts_and_lists_as_a_table_does() {
    let (game, budget) = ("1 or primes where k > 2".parse::<Game>().unwrap(), Budget::default());
    let need = crate::fact::Need::of_starts(game.0.one_line().unwrap(), 1, None, crate::fact::Aim::Outcomes);
    let Supposition { mut analysis, .. } = Supposition::of(&need, &game.0, &[], false, &budget).unwrap();
    let (from, to) = (3u8.into(), 1001u16.into());
    let tuples = crate::count::tuples::Tuples { heaps: 1, unordered: false, modulus: None };
    let census = crate::count::Census { tuples, from: &from, to: &to, total: None, wants_sum: true };
    let supposed = analysis.tally(game.0.one_line().unwrap(), &census, &budget).unwrap();
    let exact = game.count(&CountOptions::new(1001).with_from(3).with_sum(), &budget).unwrap();
    assert_eq!((supposed.count, supposed.sum.map(Natural)), (exact.losing.0.into(), exact.losing_sum));

    let far = TableOptions::new(u64::MAX).with_from(u64::MAX - 1).outcomes_only().with_conjecture();
    let mut table = game.table(&far, &budget.clone().with_memory(1 << 26)).unwrap();
    assert_eq!(table.status(), Status::Observed);
    assert_eq!(table.next_rows(&budget).unwrap().unwrap().losing, [true, false]);
}
