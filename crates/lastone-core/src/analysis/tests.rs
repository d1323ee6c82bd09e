//! Budgets hold, and one that runs out never changes an answer.

use std::sync::atomic::Ordering::Relaxed;

use lastone_base::efforts;
use lastone_base::seeded::{sampled, scaled};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{
    Budget, CountOptions, ExplainOptions, Game, Natural, Position, Result, SolveOptions, Solver, TableOptions,
};

fn position(groups: &[(&str, &str)]) -> Position {
    let heaps = |text: &str| text.split(' ').map(|heap| heap.parse::<Natural>().unwrap()).collect::<Vec<_>>();
    let start = |(rules, text): &(&str, &str)| rules.parse::<Game>().unwrap().position(heaps(text)).unwrap();
    groups.iter().map(start).reduce(|sum, next| sum.and(next).unwrap()).unwrap()
}

/// Asks `question` once for each of its budgeted steps, with that step failing. Long runs of steps are sampled.
fn fail_each_step<T>(question: impl Fn(&Budget) -> Result<T>, check: impl Fn(T)) {
    let unharmed = Budget::default().with_threads(1);
    question(&unharmed).map(&check).ok();
    let (steps, work) = (unharmed.trials().steps.load(Relaxed), unharmed.trials().work.load(Relaxed));
    assert!(steps > 0);
    let samples = scaled(8) as u64;
    for failing in (1..=steps).filter(|&step| step.min(steps - step) < samples || step % steps.div_ceil(samples) == 0) {
        // What the failed step would have proved may be out of reach of every other method.
        let budget = Budget::default().with_threads(1).with_effort(4 * work + (1 << 16));
        budget.trials().failing.store(failing, Relaxed);
        match question(&budget) {
            Ok(answer) => check(answer),
            Err(error) => assert!(error.is_undecided(), "step {failing}: {error}"),
        }
    }
}

#[test]
fn a_failed_step_leaves_the_right_answer_or_none() {
    let positions: [&[(&str, &str)]; 16] = [
        &[("divisors", "12"), ("nim; first move 5", "2")],
        &[("nim", "10^30"), ("1; first move 2", "0")],
        &[("nim", "10^30 5")],
        &[("proper divisors; misere", "12")],
        &[("1,3,4; first move 2..5", "10^18")],
        &[("1,3,4; misere", "10^18 7")],
        &[("kayles; first move 1", "13 2")],
        &[("kayles; misere", "7 2")],
        &[("1..2*last; first move 4", "30")],
        &[("1,2; second player 1,3", "10^18")],
        &[("1..3 where k != last; first move 1..3", "5 4")],
        &[("(k,0), (k,k), (0,1)", "6 9")],
        &[("wythoff", "2 3"), ("squares", "6")],
        &[("5000..6000, 9000", "10^9+5000")],
        &[("1..(n+1)/2", "10^18")],
        &[("1, n-n/2", "10^18 7")],
    ];
    for position in sampled(positions).map(position) {
        let solve = |budget: &Budget| Solver::new(SolveOptions::default().with_moves(3)).solve(&position, budget);
        let (right, ample) = (solve(&Budget::default()).unwrap(), Budget::default());
        fail_each_step(solve, |answer| {
            assert_eq!(
                (answer.winner, answer.winning_move.is_some()),
                (right.winner, right.winning_move.is_some()),
                "{position:?}"
            );
            let count = |answer: &crate::Answer| answer.all_moves.as_ref().unwrap().move_count.clone();
            assert!(count(&answer).is_none() || count(&answer) == count(&right), "{position:?}");
            assert!(answer.grundy.is_none() || right.grundy.is_none() || answer.grundy == right.grundy, "{position:?}");
            if let Some(chosen) = answer.winning_move {
                let after = chosen.after();
                assert_eq!(
                    Solver::default().winner(&after, &ample),
                    Ok(crate::Winner::Second),
                    "{chosen} in {position:?}"
                );
            }
        });
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn a_failed_step_leaves_the_right_count_and_period_or_none() {
    for rules in ["2,5", "1..3; first move 1", "1..n/2", "0.123; misere", "5000..6000, 9000"] {
        let (game, ample) = (rules.parse::<Game>().unwrap(), Budget::default());
        let count = |budget: &Budget| game.count(&CountOptions::new(10u64.pow(18)), budget);
        let right = count(&ample).unwrap();
        fail_each_step(count, |count| assert_eq!(count, right));
        let explain = |budget: &Budget| game.explain(&ExplainOptions::default().with_to(30_000), budget);
        let proved =
            |report: crate::Explanation| report.outcome.filter(|pattern| pattern.status == crate::Status::Proved);
        let right = proved(explain(&ample).unwrap());
        fail_each_step(explain, |report| {
            assert!(proved(report).is_none_or(|pattern| Some(pattern) == right), "{rules}")
        });
    }
}

fn hard_rules() -> impl Strategy<Value = String> {
    let amounts = || {
        select(vec![
            "1..n/2",
            "7",
            "squares",
            "primes",
            "2,10^7",
            "divisors",
            "n/3..n/2",
            "any where gcd(k,n)==1",
            "cubes",
            "3..10^5",
        ])
    };
    let memory = select(vec!["1..last+1", "last*4..most+4", "1..most where k%2==1"]);
    let rules = prop_oneof![
        (amounts(), amounts()).prop_map(|(one, other)| format!("{one} or {other}")),
        (amounts(), amounts()).prop_map(|(main, second)| format!("{main}; second player {second}")),
        (memory, amounts()).prop_map(|(main, opening)| format!("{main}; first move {opening}")),
        amounts().prop_map(|amounts| format!("{amounts} or split")),
        select(vec!["0.6", "0.007", "0.3F", "grundy"]).prop_map(str::to_owned),
    ];
    (rules, select(vec!["", "; misere"])).prop_map(|(rules, ending)| rules + ending)
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(12))]

    #[test]
    fn every_question_stops_soon_after_its_effort(rules in hard_rules(), heap in select(vec![3000u64, 1 << 20, 1 << 60]), question in 0..4) {
        const EFFORT: u64 = 1 << 21;
        let (game, budget) = (rules.parse::<Game>().unwrap(), Budget::default().with_threads(1).with_effort(EFFORT));
        let answered = match question {
            0 => game.solve([heap], &budget).map(drop),
            1 => game.explain(&ExplainOptions::default().with_to(heap), &budget).map(drop),
            2 => game.count(&CountOptions::new(heap).with_heaps(2), &budget).map(drop),
            _ => game.table(&TableOptions::new(heap), &budget).and_then(|table| table.summary(&budget)).map(drop),
        };
        prop_assert!(answered.as_ref().err().is_none_or(|error| error.is_undecided()), "{answered:?}");
        // A question has up to three extras after its end, and the wording of a report has efforts of its own.
        let wording = efforts::RULE_OF_A_MOVE + efforts::AUTOMATON_AS_AN_EXTRA + efforts::LISTS_OF_A_REPORT;
        let allowed = 5 * EFFORT + if question == 1 { wording } else { 0 };
        prop_assert!(budget.trials().work.load(Relaxed) < allowed);
    }
}
