//! Endings by cases, small numbers and tables that repeat, against the search.

use lastone_lang::expr::Datum;
use lastone_lang::program::Verdict;
use lastone_lang::search::Explorer;

use super::programs::compare;
use super::*;

#[test]
fn play_is_shown_to_end_by_cases() {
    for text in [
        "state a, b; move a = x, b = a - x for x in 1..a-1; move a = x, b = b - x for x in 1..b-1",
        "state n; move n -= 3 if n % 2 == 0; move n += 1 if n % 2 == 1",
    ] {
        assert!(compare(text, 16, u64::MAX), "{text}");
    }
}

#[test]
fn a_heap_that_stays_small_leaves_room_for_a_long_period() {
    let text = "state a, b; move a -= k for k in [2, 12, 14] if b <= 2; move b -= 1 if a > 0 && b <= 2";
    assert!(compare(text, 50, 1 << 24));
}

/// Compares the states on a line that leaves the window of the table.
fn compare_beyond(text: &str, states: impl Iterator<Item = Vec<u64>>) {
    let (solution, game, budget) = (solved(text), game(text), Budget::default());
    assert!(!solution.folds().is_empty(), "{text}");
    let (mut explorer, meter) =
        (Explorer::new(game.program().unwrap(), Vec::new(), &budget).unwrap(), &mut budget.meter());
    let mut loses = |state: &[UBig]| {
        let data: Vec<Datum> = state.iter().map(|number| Datum::Number(number.clone().into())).collect();
        explorer.verdict(&data, &mut budget.meter()) == Ok(Verdict::Lose)
    };
    for state in states.map(|state| numbers(&state)) {
        assert_eq!(solution.loses(&state, meter), Ok(loses(&state)), "{text} at {state:?}");
        let winning = solution.moves_to(&state, &UBig::ZERO, 9, meter).unwrap().concat();
        assert_eq!(winning.is_empty(), loses(&state), "{text} at {state:?}");
        assert!(winning.iter().all(|after| loses(after)), "{text} at {state:?}");
    }
}

#[test]
fn a_table_that_repeats_decides_larger_positions() {
    let three =
        "state a, b, c; move a -= k for k in [3, 20]; move b -= k for k in [1, 18]; move c -= k for k in [4, 15, 17]";
    compare_beyond(three, (0..150).flat_map(|n| [vec![n, 9, 5], vec![4, n, 21], vec![7, 3, n]]));
}

#[test]
fn only_the_heap_with_the_long_period_gets_a_long_side() {
    let text = "state a, b; move a -= k for k in [5, 22, 27]; move b -= k for k in [4, 27]";
    let solution = Solution::of_outcomes(&relation(text), &Budget::default().with_effort(1 << 26)).unwrap();
    let periods: Vec<u64> = solution.folds().iter().map(|fold| clamped(&fold.period)).collect();
    assert_eq!(periods, [230, 31]);
    compare_beyond(text, (250..520).map(|n| vec![n, n / 4]));
}

#[test]
fn a_table_proves_nothing_of_rules_that_change_later() {
    let text = "state a, p = 1; move a -= k for k in [2, 12, 14] if a != 5000; move p = 0 if p > 0 && a > 0";
    let (solution, budget) = (solved(text), Budget::default());
    assert_eq!(solution.loses(&numbers(&[5000, 0]), &mut budget.meter()), Ok(true));
    assert_eq!(solution.loses(&numbers(&[5002, 0]), &mut budget.meter()), Ok(false));
}
