use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::natural::Natural;
use lastone_lang::expr::{Expr, Name};
use lastone_lang::program::{Program, parse};
use lastone_prove::counting::Census;
use lastone_prove::counting::tuples::Tuples;
use lastone_prove::fact::Status;
use lastone_prove::formulas::{Diligence, heap_names, scope_of_heaps};
use lastone_prove::need::{Aim, Need};

use crate::analysis::Analysis;
use crate::analysis::ranges::Ranged;
use crate::{Commas, CountOptions, ExplainOptions, Game, SolveOptions, Solver, TableOptions, Winner};

fn program(text: &str) -> Program {
    parse::program(text, &Budget::default()).unwrap()
}

/// A formula as a user would read it back.
fn read(formula: &str, names: &[Name]) -> Expr {
    let names = names.iter().map(lastone_lang::program::display::declaration).join(", ");
    program(&format!("state {names}, z = 0; lose if {formula}; move z = 0")).endings.remove(0).condition
}

#[test]
fn one_line_rules_that_change_past_the_samples_get_no_conjecture() {
    let game: Game = "1..3 or 4 where n==10^12".parse().unwrap();
    assert!(Analysis::observe(&game.0, false, Diligence::FULL, &Budget::default()).unwrap_err().is_undecided());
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
        let found = Analysis::observe(&game.0, false, Diligence::BRIEF, &Budget::default());
        let refused = found.map(|found| found.formula().to_string()).expect_err(text);
        assert!(refused.message().contains("not the moves from"), "{text}: {refused}");
    }
}

#[test]
fn a_sparse_family_gets_no_conjecture_where_no_move_can_be_checked() {
    let game: Game = "1..10, factorials; first move 1..3".parse().unwrap();
    let found = Analysis::observe(&game.0, false, Diligence::BRIEF, &Budget::default());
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
#[ignore = "slow unless optimised"]
fn proved_formulas_read_back_and_agree_with_solving() {
    let mut random = fastrand::Rng::with_seed(0);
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
    let need = Need::of_starts(game.0.one_line().unwrap(), 1, None, Aim::Outcomes);
    let mut analysis = Analysis::supposing(&need, &Ranged::of(&game.0, &budget).unwrap(), &[], &budget).unwrap();
    assert!(analysis.observation().is_some());
    let (from, to) = (3u8.into(), 1001u16.into());
    let tuples = Tuples { heaps: 1, unordered: false, modulus: None };
    let census = Census { tuples, from: &from, to: &to, total: None, wants_sum: true };
    let supposed = analysis.tally(game.0.one_line().unwrap(), &census, &budget).unwrap();
    let exact = game.count(&CountOptions::new(1001).with_from(3).with_sum(), &budget).unwrap();
    assert_eq!((supposed.count, supposed.sum.map(Natural)), (exact.losing.0.into(), exact.losing_sum));

    let far = TableOptions::new(u64::MAX).with_from(u64::MAX - 1).outcomes_only().with_conjecture();
    let mut table = game.table(&far, &budget.clone().with_memory(1 << 26)).unwrap();
    assert_eq!(table.status(), Status::Observed);
    assert_eq!(table.next_rows(&budget).unwrap().unwrap().losing, [true, false]);
}
