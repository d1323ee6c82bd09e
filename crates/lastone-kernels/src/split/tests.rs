//! Every kernel against the plain move generator.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use lastone_base::seeded::sampled;

use super::census::RareCensus;
use super::*;
use crate::code::Digit;

/// Reads `4!.0` or `0.3[7F]`.
fn code(text: &str) -> Code {
    let digits = |text: &str| {
        let unequal = |at: usize| text[at + 1..].starts_with('!');
        let digit = |(at, c): (usize, char)| Some(Digit::new(c.to_digit(16)? as u8, unequal(at)));
        text.char_indices().filter_map(digit).collect()
    };
    let (leading, repeating) = text.split_once('[').unwrap_or((text, ""));
    Code::new(digits(leading), digits(repeating))
}

fn brute_force(code: &Code, history: &[u32], end: usize) -> Vec<u32> {
    let mut values = history.to_vec();
    for heap in history.len()..end {
        let mut seen = vec![false; 2 * values.iter().max().map_or(0, |&most| most as usize) + 2];
        let reach = |_, parts: &[u64]| {
            seen[parts.iter().fold(0, |sum, &part| sum ^ values[part as usize]) as usize] = true;
            Ok::<(), ()>(())
        };
        code.for_each_move(heap as u64, reach).unwrap();
        values.push(seen.iter().position(|&seen| !seen).unwrap() as u32);
    }
    values
}

fn store_of(values: &[u32]) -> Store {
    let mut store = Store::new(&Budget::default());
    store.extend(values).unwrap();
    store
}

fn values_of(store: &Store) -> Vec<u32> {
    (0..store.end()).map(|heap| store.get(heap)).collect()
}

/// A seeded stream of numbers below a bound.
fn dice(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    }
}

#[test]
fn any_code_matches_brute_force_from_any_start() {
    let (mut roll, budget) = (dice(1), Budget::default());
    for _ in 0..400 {
        let mut digits = |most: usize| -> Vec<Digit> {
            (0..roll(most)).map(|_| Digit::new((roll(16) * roll(3).min(1)) as u8, roll(4) == 0)).collect()
        };
        let (mut leading, repeating) = (digits(7), digits(4));
        leading.insert(0, Digit::new([0, 0, 4, 8, 12][roll(5)], roll(3) == 0));
        let code = Code::new(leading, repeating);
        let expected = brute_force(&code, &[], 48);
        let (mut engine, mut store) = (SplitEngine::new(&code, Isa::best(), &budget), store_of(&[]));
        engine.extend(&mut store, roll(12) as u64, &budget).unwrap();
        store.extend(&expected[store.end() as usize..12 + roll(20)]).unwrap();
        engine.extend(&mut store, 48, &budget).unwrap();
        assert_eq!(values_of(&store), expected, "{code}");
    }
}

#[test]
fn three_parts_and_repeats_match_past_one_word_of_values() {
    let budget = Budget::default();
    for text in ["0.9C", "0.F6", "0.FF!", "C!.3F", "0.[7]", "4.[3]", "0.1[074!]"] {
        let (code, mut store) = (code(text), store_of(&[]));
        SplitEngine::new(&code, Isa::best(), &budget).extend(&mut store, 300, &budget).unwrap();
        assert_eq!(values_of(&store), brute_force(&code, &[], 300), "{text}");
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn officers_has_its_known_census() {
    let (code, budget, mut store) = (code("0.6"), Budget::default(), store_of(&[]));
    SplitEngine::new(&code, Isa::best(), &budget).extend(&mut store, 21_000, &budget).unwrap();
    let expected = RareCensus { mask: 0x1EE, uses_parity: false, rare_count: 1584, last_rare: Some(20_627) };
    assert_eq!(census(&code, &store, 21_000), Some(expected));
}

/// Every kernel, with a mask for the sparse one.
fn choices(code: &Code, mask: u32) -> Vec<KernelChoice> {
    let sparse = |parity| KernelChoice::Sparse { classes: Classes { mask, parity }, allowance: usize::MAX };
    let mut choices =
        vec![KernelChoice::General, KernelChoice::Dense { hunting: true }, KernelChoice::Dense { hunting: false }];
    choices.extend([Some(None), take_parity(code).map(Some)].into_iter().flatten().map(sparse));
    choices
}

/// An engine that keeps to `choice` for as long as that kernel can go on, and starts threads for any work at all.
fn forced(code: &Code, isa: Isa, choice: KernelChoice, budget: &Budget) -> SplitEngine {
    SplitEngine { choice, review_at: usize::MAX, work_per_thread: 1, ..SplitEngine::new(code, isa, budget) }
}

/// Checks that every way to run `choices` continues the first `known` values as `expected` does.
fn check_choices(code: &Code, choices: &[KernelChoice], expected: &[u32], known: usize, may_give_up: bool) {
    let mut roll = dice(known as u64);
    for (&choice, isa) in choices.iter().flat_map(|choice| Isa::available().into_iter().map(move |isa| (choice, isa))) {
        // Unoptimised, the portable code is slow, and the threads are the same for every instruction set.
        for threads in if isa == Isa::best() { vec![1, 3] } else { vec![1] } {
            let budget = Budget::default().with_threads(threads);
            let (mut engine, mut store) = (forced(code, isa, choice, &budget), store_of(&expected[..known]));
            while let left @ 1.. = expected.len() - store.end() as usize {
                let (first, len) = (store.end() as usize, [1, 63, 65, 1 + roll(left), left][roll(5)].min(left));
                match roll(8) {
                    0 => store.extend(&expected[first..first + len.min(70)]).unwrap(),
                    _ => engine.extend(&mut store, (first + len) as u64, &budget).unwrap(),
                }
            }
            assert!(values_of(&store) == expected, "{code} from {known}: {choice:?}, {isa:?}, {threads} threads");
            assert!(may_give_up || engine.choice == choice, "{code}: {choice:?} gave up");
        }
    }
}

#[test]
fn every_kernel_matches_brute_force_on_known_games() {
    for text in sampled(["0.007", "0.6", "4!.0", "0.167", "0.106", "0.4!7"]) {
        let code = code(text);
        let expected = brute_force(&code, &[], 1200);
        let mask = census(&code, &store_of(&expected), 1200).unwrap().mask;
        check_choices(&code, &choices(&code, mask), &expected, 1060, false);
    }
}

#[test]
fn every_kernel_continues_any_history() {
    let mut roll = dice(2);
    for round in sampled(0..12) {
        let mut leading = vec![Digit::default(); 1 + [3, 9, 80][roll(3)]];
        for _ in 0..roll(4) {
            let take = 1 + roll(leading.len() - 1);
            leading[take] = Digit::new(roll(8) as u8, roll(3) == 0);
        }
        let take = roll(leading.len());
        leading[take] = Digit::new(4, roll(2) == 0);
        let code = Code::new(leading, Vec::new());

        // A history that is mostly common under the mask, so that guesses are often right but not always.
        let span = [4, 16, 32, 64, 16, 128][round % 6];
        let classes = Classes { mask: 1 + roll(span - 1) as u32, parity: take_parity(&code).filter(|_| roll(2) == 0) };
        let known = SplitMoves::of(&code).unwrap().first_heap() + roll(300);
        let mut value_for = |heap: usize| loop {
            let value = roll(span) as u32;
            if !classes.is_rare(heap, value) || roll(60) == 0 {
                return value;
            }
        };
        let history: Vec<u32> = (0..known).map(|heap| if heap == 0 { 0 } else { value_for(heap) }).collect();
        check_choices(&code, &choices(&code, classes.mask), &brute_force(&code, &history, known + 100), known, true);
    }
}

#[test]
fn a_forbidden_pair_of_equal_parts_is_not_a_move() {
    // No two heaps have the same value, so only equal parts could reach 0.
    let (code, history) = (code("4!.0"), (0..1200).collect::<Vec<u32>>());
    let expected = brute_force(&code, &history, 1204);
    assert_eq!(expected[1200], 0);
    check_choices(&code, &choices(&code, 1), &expected, 1200, false);
}

#[test]
fn values_outgrow_each_width_and_each_kernel() {
    for limit in [1 << 8, 1 << 12, 1 << 15, 1 << 16] {
        // The plain takes reach every value below the limit, so the next heap has the limit itself.
        let code = code(&format!("4.{}", "3".repeat(limit)));
        let known = SplitMoves::of(&code).unwrap().first_heap();
        let history: Vec<u32> = (0..known).map(|heap| (heap % limit) as u32).collect();
        let expected = brute_force(&code, &history, known + 3);
        assert_eq!(expected[known], limit as u32);
        let choices = if limit > 1 << 8 { vec![KernelChoice::Dense { hunting: true }] } else { choices(&code, 1) };
        check_choices(&code, &choices, &expected, known, true);
    }
}

#[test]
fn the_sparse_kernel_hands_over_when_values_grow_too_large() {
    let (code, budget) = (code(&format!("4.{}", "3".repeat(4096))), Budget::default());
    let known = SplitMoves::of(&code).unwrap().first_heap();
    let history: Vec<u32> =
        (0..known).map(|heap| (known - 1 - heap) as u32).map(|age| if age < 4096 { age } else { 1 }).collect();
    let (expected, mut store) = (brute_force(&code, &history, known + 3), store_of(&history));
    let mut engine = forced(
        &code,
        Isa::best(),
        KernelChoice::Sparse { classes: Classes { mask: 1, parity: None }, allowance: usize::MAX },
        &budget,
    );
    engine.extend(&mut store, known as u64 + 3, &budget).unwrap();
    assert!(values_of(&store) == expected && expected[known] == 4096);
    assert!(!matches!(engine.choice, KernelChoice::Sparse { .. }));
}

#[test]
fn large_values_that_share_their_low_bits_are_told_apart() {
    let (code, mut roll) = (code("0.4"), dice(3));
    let history: Vec<u32> = (0..2000).map(|_| (roll(8) << 12 | roll(32)) as u32).collect();
    check_choices(&code, &[KernelChoice::Dense { hunting: true }], &brute_force(&code, &history, 2150), 2000, false);
}

#[test]
#[ignore = "slow unless optimised"]
fn the_least_missing_value_may_lie_rows_of_1024_up() {
    for (text, span, len) in [("4!.1", 2048, 40_000), ("0.46", 4096, 44_000)] {
        let (code, mut roll) = (code(text), dice(4));
        // The last heaps are small, so that the kernel expects a small value.
        let history: Vec<u32> = (0..len).map(|heap| roll(if heap < len - 99 { span } else { 40 }) as u32).collect();
        let expected = brute_force(&code, &history, len + 6);
        assert!(expected[len..].iter().any(|&value| value > 1024), "{text}");
        check_choices(&code, &[KernelChoice::Dense { hunting: true }], &expected, len, false);
    }
}

#[test]
fn the_engine_changes_kernel_with_the_game() {
    let budget = Budget::default();
    for (text, end, uses_parity) in [("0.161", 12_000, false), ("0.106", 6000, true)] {
        let (code, mut store, mut slow_store) = (code(text), store_of(&[]), store_of(&[]));
        let mut engine = SplitEngine::new(&code, Isa::best(), &budget);
        engine.extend(&mut store, 1000, &budget).unwrap();
        assert_eq!(engine.choice, KernelChoice::General);
        engine.extend(&mut store, end, &budget).unwrap();
        let chosen = engine.choice;
        assert!(
            matches!(chosen, KernelChoice::Sparse { classes, .. } if classes.parity.is_some() == uses_parity),
            "{chosen:?}"
        );
        forced(&code, Isa::best(), KernelChoice::General, &budget).extend(&mut slow_store, end, &budget).unwrap();
        assert!(values_of(&store) == values_of(&slow_store), "{text}");
    }
    let mut engine = SplitEngine::new(&code("0.007"), Isa::best(), &budget);
    engine.extend(&mut store_of(&[]), 4000, &budget).unwrap();
    assert!(matches!(engine.choice, KernelChoice::Dense { .. }));
}

#[test]
fn work_that_is_cut_short_leaves_true_values_and_carries_on() {
    let sparse = choices(&code("0.6"), 0xEE).into_iter().map(|choice| ("0.6", 1100, 1300, choice));
    for (text, known, end, choice) in sparse.chain([("C.[7]", 0, 200, KernelChoice::General)]) {
        let code = code(text);
        let expected = brute_force(&code, &[], end);
        let memory = Budget::default().with_memory(4 << 20).with_threads(2);
        let (mut engine, mut store) = (forced(&code, Isa::best(), choice, &memory), store_of(&expected[..known]));

        let mut stops = 0;
        for allowed in 0.. {
            // First the memory runs out, ever later, and then the work is cancelled, ever later.
            let mut hog = memory.lease();
            hog.grow(memory.memory_left().saturating_sub(1 << (2 * allowed).min(40))).unwrap();
            let (flag, reports) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
            let budget = memory.clone().with_cancel_flag(Arc::clone(&flag)).with_progress(move |progress| {
                assert!(progress.done <= end as u64 && progress.total == Some(end as u64));
                flag.fetch_or(reports.fetch_add(1, Relaxed) >= allowed, Relaxed);
            });
            let result = engine.extend(&mut store, end as u64, &budget);
            assert!(expected.starts_with(&values_of(&store)), "{text}: {choice:?}");
            if result.is_ok() {
                break;
            }
            stops += 1;
        }
        assert!(stops > 0 && store.end() == end as u64, "{text}: {choice:?}");
    }
}

#[test]
fn the_census_is_the_best_of_all_masks() {
    let budget = Budget::default();
    for text in ["0.106", "0.167", "4!.0", "0.04", "0.77"] {
        let code = code(text);
        let values = brute_force(&code, &[], 400);
        let all = [None, take_parity(&code)]
            .into_iter()
            .flat_map(|parity| (0..256).map(move |mask| Classes { mask, parity }));
        let census_of = |classes: Classes| {
            let rare: Vec<u64> =
                (0..300).filter(|&heap| classes.is_rare(heap as usize, values[heap as usize])).collect();
            let (mask, uses_parity) = (classes.mask, classes.parity.is_some());
            RareCensus { mask, uses_parity, rare_count: rare.len() as u64, last_rare: rare.last().copied() }
        };
        assert_eq!(census(&code, &store_of(&values), 300), all.map(census_of).min_by_key(|census| census.rare_count));
    }
    for text in ["0.33", "0.9C", "0.[7]"] {
        let (code, mut store) = (code(text), store_of(&[]));
        SplitEngine::new(&code, Isa::best(), &budget).extend(&mut store, 50, &budget).unwrap();
        assert_eq!(census(&code, &store, 50), None);
    }
}

#[test]
fn the_engine_can_move_to_another_thread() {
    let (budget, mut store) = (Budget::default(), store_of(&[]));
    let mut engine = SplitEngine::new(&code("0.77"), Isa::best(), &budget);
    let kayles = std::thread::spawn(move || engine.extend(&mut store, 6, &budget).map(|()| values_of(&store)));
    assert_eq!(kayles.join().unwrap().unwrap(), [0, 1, 2, 3, 1, 4]);
}
