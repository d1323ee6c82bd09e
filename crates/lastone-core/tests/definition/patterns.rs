//! Tables, their totals, and what `explain` claims.

use lastone_core::{Budget, ExplainOptions, Game, Pattern, Solver, Status, TableOptions, Winner};
use proptest::prelude::*;

use crate::brute::{Search, grundy_values};
use crate::model::{Rules, Turn};
use crate::{game_of, number, random, seeded};

fn outcomes(rules: &Rules, len: i64) -> Vec<u64> {
    let games = [rules.clone()];
    let mut search = Search::new(&games);
    (0..len).map(|heap| search.first_wins(&[vec![heap]], Turn::default()).into()).collect()
}

fn check_table(game: &Game, from: usize, wins: &[u64], values: Option<&[u64]>) {
    let (options, budget) = (TableOptions::new(wins.len() as u64 - 1).with_from(from as u64), Budget::default());
    let losing: Vec<bool> = wins[from..].iter().map(|&wins| wins == 0).collect();
    for (options, values) in [(options.clone(), values.map(|values| &values[from..])), (options.outcomes_only(), None)]
    {
        let mut table = game.table(&options, &budget).unwrap();
        let blocks: Vec<_> = std::iter::from_fn(|| table.next_rows(&budget).unwrap()).collect();
        assert_eq!(blocks.iter().flat_map(|rows| rows.losing.clone()).collect::<Vec<_>>(), losing, "{game}");
        assert_eq!(
            blocks.iter().flat_map(|rows| rows.grundy.iter().flatten().map(number)).collect::<Vec<_>>(),
            values.unwrap_or_default(),
            "{game}"
        );
        let summary = game.table(&options, &budget).unwrap().summary(&budget).unwrap();
        assert_eq!(
            number(&summary.losing_count),
            losing.iter().filter(|loses| **loses).count() as u64,
            "{game} from {from}"
        );
        let totals = values.map_or([None; 3], |values| {
            [values.iter().max().copied(), Some(values.iter().sum()), values.last().copied()]
        });
        assert_eq!(
            [summary.max, summary.sum, summary.last].map(|total| total.as_ref().map(number)),
            totals,
            "{game} from {from}"
        );
    }
    let mut solver = Solver::default();
    assert!(
        (0..)
            .zip(wins)
            .all(|(heap, &wins)| (solver.winner_of_heap(game, heap, &budget).unwrap() == Winner::First) == (wins == 1)),
        "{game}"
    );
}

/// A proved pattern holds on all of `values`, and an observed one on the first `seen`. Neither could be shorter.
fn check_pattern(game: &Game, pattern: Option<&Pattern>, values: &[u64], seen: usize) {
    let Some(pattern) = pattern else { return };
    let values = if pattern.status == Status::Proved { values } else { &values[..seen] };
    let [start, period, saltus] =
        [&pattern.preperiod, &pattern.period, &pattern.saltus].map(|figure| number(figure) as usize);
    let holds = |start: usize, period: usize, saltus: usize| {
        (start..values.len().saturating_sub(period)).all(|n| values[n + period] == values[n] + saltus as u64)
    };
    assert!(holds(start, period, saltus), "{game}: {pattern:?}");
    if start + 2 * period <= values.len() {
        assert!(start == 0 || !holds(start - 1, period, saltus), "{game}: {pattern:?}");
        assert!(
            (1..period).all(|shorter| period % shorter != 0
                || saltus * shorter % period != 0
                || !holds(start, shorter, saltus * shorter / period)),
            "{game}: {pattern:?}"
        );
    }
    assert!(
        pattern.status == Status::Proved || (2 * start <= seen && start + 2 * period <= seen),
        "{game}: {pattern:?}"
    );
}

fn check_explanations(game: &Game, wins: &[u64], values: Option<&[u64]>) {
    for seen in [1, 7, 20, 45, wins.len() / 2].into_iter().filter(|&seen| seen <= wins.len()) {
        let report = game.explain(&ExplainOptions::default().with_to(seen as u64 - 1), &Budget::default()).unwrap();
        assert!(report.checked_to.as_ref().is_none_or(|heap| number(heap) < seen as u64), "{game}");
        check_pattern(game, report.outcome.as_ref(), wins, seen);
        check_pattern(game, report.grundy.as_ref(), values.unwrap_or_default(), seen);
        assert!(values.is_some() || report.grundy.is_none());
    }
}

fn check_values(main: Vec<crate::model::Action>, len: i64, from: usize) {
    let rules = Rules { main, ..Rules::default() };
    let (game, values) = (game_of(&rules), grundy_values(&rules, len));
    let wins: Vec<u64> = values.iter().map(|&value| value.min(1)).collect();
    check_table(&game, from, &wins, Some(&values));
    check_explanations(&game, &wins, Some(&values));
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn grundy_values_of_one_heap(main in random::heap_moves(), from in 0..200usize) {
        check_values(main, 280, from);
    }

    #[test]
    fn hexadecimal_codes(main in random::codes(15), from in 0..40usize) {
        check_values(main, 44, from);
    }

    #[test]
    fn outcomes_of_one_heap(rules in prop_oneof![random::with_turns(), random::heap_moves().prop_map(|main| Rules { main, misere: true, ..Rules::default() })], from in 0..10usize) {
        let text = rules.to_string();
        let len = if text.contains("split") || text.contains("0x") { 12 } else if text.contains("last") || text.contains("most") { 36 } else { 120 };
        let (game, wins) = (game_of(&rules), outcomes(&rules, len));
        // A clause that repeats the main moves leaves a game that has Grundy values.
        let has_grundy = game.table(&TableOptions::new(0), &Budget::default()).unwrap().has_grundy();
        let values = has_grundy.then(|| grundy_values(&rules, len));
        check_table(&game, from, &wins, values.as_deref());
        check_explanations(&game, &wins, values.as_deref());
    }
}
