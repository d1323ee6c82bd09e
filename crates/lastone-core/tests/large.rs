//! Sizes and budgets at which the cheap ways give out, and another has to give the same answer.

use lastone_base::seeded;
use lastone_core::{
    Answer, Budget, ErrorKind, ExplainOptions, Explainer, Game, Method, Natural, SolveOptions, Solver, Status,
    TableOptions, Winner,
};

fn game(rules: &str) -> Game {
    rules.parse().unwrap()
}

fn natural(text: &str) -> Natural {
    text.parse().unwrap()
}

fn solve(rules: &str, heaps: &[&str], options: SolveOptions, budget: &Budget) -> lastone_core::Result<Answer> {
    Solver::new(options).solve(&game(rules).position(heaps.iter().map(|heap| natural(heap)))?, budget)
}

fn with_moves(rules: &str, heaps: &[&str]) -> Answer {
    solve(rules, heaps, SolveOptions::default().with_moves(3), &Budget::default()).unwrap()
}

#[test]
fn the_puzzles_are_what_the_solver_finds() {
    for heap in (0..20).chain([u64::MAX - 1, u64::MAX]) {
        let wins = |rules: &str| game(rules).solve([heap], &Budget::default()).unwrap().winner == Winner::First;
        assert_eq!(
            [wins("nim-game"), wins("coins-in-a-line")],
            [lastone_core::can_win_nim(heap), lastone_core::first_will_win(heap)]
        );
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn a_period_that_does_not_fit_in_memory_is_found_by_brents_method() {
    let (rules, tight, roomy) = ("26,104,313,417", Budget::default().with_memory(900 << 10), Budget::default());
    let [brent, table] =
        [&tight, &roomy].map(|budget| game(rules).explain(&ExplainOptions::default(), budget).unwrap());
    assert_eq!(table.grundy.as_ref().unwrap().period, 1_019_643.into());
    assert_eq!((brent.grundy, brent.outcome), (table.grundy, table.outcome));
    let [brent, table] = [&tight, &roomy]
        .map(|budget| solve(rules, &["10^30", "10^20+7", "5"], SolveOptions::default(), budget).unwrap());
    assert_eq!((brent.grundy, brent.winning_move), (table.grundy, table.winning_move));
}

#[test]
fn stretches_agree_with_a_table() {
    for rules in seeded::sampled([
        "1..900, 2000..2500",
        "300..1000, 1700",
        "5000..6000, 9001",
        "2..1400, 1500..1600, 4000",
        "9000, 13001",
    ]) {
        for game in [game(rules), game(rules).misere()] {
            let budget = Budget::default();
            let mut by_table = Solver::new(SolveOptions::default().with_method(Method::Table).with_moves(2));
            let mut by_stretches = Solver::new(SolveOptions::default().with_moves(2));
            for heap in (1_000_001..1_040_000).step_by(613) {
                let [a, b] = [&mut by_table, &mut by_stretches]
                    .map(|solver| solver.solve(&game.position([heap]).unwrap(), &budget).unwrap());
                assert_eq!(
                    (a.winner, a.winning_move, a.all_moves.unwrap().move_count),
                    (b.winner, b.winning_move, b.all_moves.unwrap().move_count),
                    "{game} at {heap}"
                );
            }
            let options = TableOptions::new(300_000).with_from(777);
            let [a, b] = [options.clone(), options.outcomes_only()]
                .map(|options| game.table(&options, &budget).unwrap().summary(&budget).unwrap());
            assert_eq!(a.losing_count, b.losing_count, "{game}");
        }
    }
}

#[test]
fn huge_amounts_have_the_outcome_period_of_the_same_game_in_small() {
    for small in [&[2, 4, 7][..], &[1, 6, 9], &[4, 6, 11, 14], &[7, 17, 23]] {
        for clause in ["", "; misere"] {
            let outcome = |unit: &str| {
                let rules: Vec<String> = small.iter().map(|amount| format!("{amount}*{unit}")).collect();
                game(&(rules.join(",") + clause))
                    .explain(&ExplainOptions::default(), &Budget::default().with_memory(8 << 20))
                    .unwrap()
                    .outcome
                    .unwrap()
            };
            let (small, huge) = (outcome("1"), outcome("10^20"));
            let scaled = |figure: &Natural| natural(&format!("{figure}*10^20"));
            assert_eq!(
                (huge.status, huge.preperiod, huge.period),
                (Status::Proved, scaled(&small.preperiod), scaled(&small.period))
            );
        }
    }
}

#[test]
fn moves_of_huge_heaps_are_counted_or_said_to_be_unknown() {
    let count = |rules: &str, heaps: &[&str]| with_moves(rules, heaps).all_moves.unwrap().move_count;
    assert_eq!(count("odd", &["10^30+1"]), Some(natural("5*10^29+1")));
    assert_eq!(count("split", &["10^30"]), Some(natural("5*10^29")));
    assert_eq!(count("powers of 2", &["2^100"]), Some(51.into()));
    assert_eq!(count("1, prime powers", &["10^30+1"]), None);
    assert_eq!(count("proper divisors", &["10^100"]), Some(101.into()));
    let unfactored = with_moves("proper divisors", &["2^128-2"]);
    assert_eq!(
        (unfactored.winning_move.unwrap().taking.unwrap().take, unfactored.all_moves.unwrap().move_count),
        (1.into(), None)
    );
}

#[test]
fn a_winning_move_at_a_googol_is_legal_and_leaves_a_lost_position() {
    let positions: &[(&str, &[&str])] = &[
        ("kayles", &["10^100"]),
        ("lasker", &["10^100", "10^100-77", "2^200"]),
        ("1..n/3", &["10^100", "10^99"]),
        ("even", &["10^100", "12345"]),
        ("wythoff", &["10^100", "10^100+10^99"]),
        ("euclid; misere", &["10^100", "7^50"]),
        ("moore 2", &["10^100", "3^200", "5", "2^300"]),
        ("staircase", &["1", "10^100", "10^100", "7"]),
        ("fibonacci-nim", &["10^100"]),
        ("0.77; first move 1..n-1", &["10^100", "5"]),
        ("1..5 where k!=last; first move 1..5", &["10^100"]),
        ("1,2,5; second player 1,2", &["10^100"]),
        ("n/2", &["10^100", "3"]),
    ];
    for (rules, heaps) in positions {
        let (position, budget) =
            (game(rules).position(heaps.iter().map(|heap| natural(heap))).unwrap(), Budget::default());
        let answer = with_moves(rules, heaps);
        let position = match answer.winning_move {
            Some(chosen) => chosen.after(),
            None => position,
        };
        assert_eq!(Solver::default().winner(&position, &budget), Ok(Winner::Second), "{rules}");
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn a_list_of_moves_keeps_to_the_memory() {
    for (rules, heaps) in [("kayles", &["10^30"][..]), ("lasker", &["2^100+1", "2^100-2"])] {
        let all = SolveOptions::default().with_moves(usize::MAX);
        let error = solve(rules, heaps, all, &Budget::default().with_memory(1 << 20)).unwrap_err();
        assert!(error.message().contains("memory"), "{rules}: {error}");
    }
}

#[test]
fn a_pattern_without_a_proof_answers_for_no_huge_heap() {
    for rules in ["factorials", "0.F6", "grundy"] {
        let error =
            solve(rules, &["10^18"], SolveOptions::default(), &Budget::default().with_memory(1 << 14)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Undecided, "{rules}");
    }
    let report = game("factorials").explain(&ExplainOptions::default().with_to(5000), &Budget::default()).unwrap();
    assert_eq!((report.status, report.strategy), (Status::Observed, None));
}

#[test]
fn a_formula_that_fails_names_the_heap() {
    for (rules, heaps, words) in [
        ("10/(n-3)", &["9"][..], "division by zero in `10/(n-3)` at heap 3"),
        ("1..2 where n/(k-2)>0", &["5"], "k = 2"),
        ("1, n^n^n", &["12"], "overflow"),
        ("isqrt(5-n)", &["6"], "negative number"),
        ("(k,-k)", &["3", "3"], "may never end"),
    ] {
        let error = solve(rules, heaps, SolveOptions::default(), &Budget::default()).unwrap_err();
        assert!(error.kind() == ErrorKind::Rules && error.message().contains(words), "{rules}: {error}");
    }
    assert_eq!(with_moves("2 where 6/(n-3)!=9", &["8"]).winner, Winner::Second, "heap 3 cannot be reached");
}

#[test]
fn a_checkpoint_resumes_to_the_same_report_and_shows_any_damage() {
    let budget = Budget::default();
    for (rules, first, then) in
        [("0.007", 12_000, 13_000), ("0.156", 3000, 20_000), ("0.6", 900, 500), ("squares", 100, 700), ("nim", 5, 9)]
    {
        let mut explainer = Explainer::new(&game(rules), &ExplainOptions::default().with_to(first), &budget).unwrap();
        explainer.run(&budget).unwrap();
        let (mut saved, options) = (Vec::new(), ExplainOptions::default().with_to(then));
        explainer.save(&mut saved).unwrap();
        let mut resumed = Explainer::resume(&game(rules), &options, &saved[..], &budget).unwrap();
        resumed.run(&budget).unwrap();
        assert_eq!(resumed.report(None, &budget), game(rules).explain(&options, &budget));
        let refusal =
            |rules: &str, bytes: &[u8]| Explainer::resume(&game(rules), &options, bytes, &budget).err().unwrap();
        assert!(refusal("0.77", &saved).message().contains("other rules"));
        for place in (0..saved.len()).filter(|place| *place < 60 || place % 997 == 0 || place + 5 > saved.len()) {
            let mut damaged = saved.clone();
            damaged[place] ^= 4;
            assert_eq!([refusal(rules, &damaged).kind(), refusal(rules, &saved[..place]).kind()], [ErrorKind::File; 2]);
        }
    }
}

#[test]
fn a_checkpoint_of_version_1_opens() {
    let (officers, options, budget) = (game("officers"), ExplainOptions::default().with_to(300), Budget::default());
    let mut resumed =
        Explainer::resume(&officers, &options, &include_bytes!("data/officers-v1.checkpoint")[..], &budget).unwrap();
    assert_eq!(resumed.heaps_computed(), 101);
    resumed.run(&budget).unwrap();
    assert_eq!(resumed.report(None, &budget), officers.explain(&options, &budget));
}
