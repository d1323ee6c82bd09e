//! Holds the kernels for fixed sets to their plain twins, on every instruction set.

use lastone_base::budget::Budget;
use lastone_kernels::isa::Isa;
use lastone_kernels::store::Store;
use lastone_lang::rules::parse;
use proptest::collection::vec;
use proptest::prelude::*;

use super::Scale;
use super::tape::Tape;

fn plain_values(amounts: &[u64], len: u64) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    for heap in 0..len as usize {
        let mut reached = vec![false; amounts.len() + 1];
        for rest in amounts.iter().filter_map(|amount| heap.checked_sub(*amount as usize)) {
            reached[values[rest] as usize] = true;
        }
        values.push(reached.iter().take_while(|reached| **reached).count() as u32);
    }
    values
}

fn plain_outcomes(amounts: &[u64], misere: bool, len: u64) -> Vec<u32> {
    let mut wins: Vec<u32> =
        (0..len).map(|heap| u32::from(misere && amounts.iter().all(|&amount| amount > heap))).collect();
    for heap in 0..len {
        if wins[heap as usize] == 0 {
            amounts.iter().filter(|&&amount| heap + amount < len).for_each(|amount| wins[(heap + amount) as usize] = 1);
        }
    }
    wins
}

/// Computes in uneven steps, forgetting as it goes.
fn check(rules: &str, scale: Scale, expected: &[u32]) {
    let (budget, len) = (Budget::default(), expected.len() as u64);
    let moves = parse::rules(rules, &budget).unwrap().main;
    for isa in Isa::available() {
        let (mut tape, mut from) = (Tape::resume(&moves, scale, Store::new(&budget), isa, &budget), 0);
        while from < len {
            let to = len.min(from + from / 3 + 37);
            tape.roll_to(to, from, &budget).unwrap();
            let wrong = (from..to).find(|&heap| tape.get(heap) != expected[heap as usize]);
            assert_eq!(wrong, None, "{rules} as {scale:?} with {isa:?}");
            let zeros = expected[from as usize..to as usize].iter().filter(|&&value| value == 0).count() as u64;
            assert_eq!(tape.counts(from, to - 1, &mut budget.meter()).unwrap()[0], zeros);
            from = to;
        }
    }
}

fn check_all_scales(rules: &str, amounts: &[u64], len: u64) {
    check(rules, Scale::Grundy, &plain_values(amounts, len.min(9000)));
    for misere in [false, true] {
        check(rules, Scale::Outcome { misere }, &plain_outcomes(amounts, misere, len));
    }
}

proptest! {
    #![proptest_config(lastone_base::seeded::seeded(10))]

    #[test]
    fn constant_amounts(ranges in vec((prop_oneof![1..70u64, 60..600u64, 500..3000u64], prop_oneof![9 => Just(0), 1 => 0..40u64]), 1..12)) {
        let rules: Vec<String> = ranges.iter().map(|(first, more)| format!("{first}..{}", first + more)).collect();
        let amounts: Vec<u64> = ranges.iter().flat_map(|(first, more)| *first..=first + more).collect();
        check_all_scales(&rules.join(","), &amounts, 8191);
    }
}

#[test]
fn values_outgrow_the_layers_and_a_byte() {
    let amounts: Vec<u64> = (1..=1500).filter(|amount| amount % 2 == 0).collect();
    check_all_scales("1..1500 where k%2==0", &amounts, 3000);
    check_all_scales("1..300, 700..5000", &(1..=300).chain(700..=5000).collect::<Vec<_>>(), 7000);
}

#[test]
fn families_pass_from_shifts_to_the_sieve() {
    let len = lastone_base::seeded::scaled(140_000).min(700_000) as u64;
    check_all_scales("squares", &(1..900).map(|side| side * side).collect::<Vec<_>>(), len);
    check_all_scales(
        "primes",
        &(2..len / 4).filter(|&number| lastone_base::primes::is_prime(number)).collect::<Vec<_>>(),
        len / 4,
    );
}

#[test]
fn distant_amounts_reach_across_tiles() {
    let amounts = [2, 7, 100, 999, 32_767, 32_768, 32_769, 40_003, 40_011, 66_000, 70_001];
    let rules = amounts.map(|amount| amount.to_string()).join(",");
    check(&rules, Scale::Grundy, &plain_values(&amounts, 150_000));
    check(&rules, Scale::Outcome { misere: true }, &plain_outcomes(&amounts, true, 150_000));
}

#[test]
fn a_table_goes_on_heap_by_heap_where_the_layers_do_not_fit() {
    let budget = Budget::default().with_memory(24 << 10);
    let mut tape = Tape::new(&parse::rules("1..3", &budget).unwrap().main, Scale::Grundy, &budget);
    tape.reserve_to(22_000).and_then(|()| tape.extend(22_000, &budget)).unwrap();
    assert!((0..22_000).all(|heap| u64::from(tape.get(heap)) == heap % 4));
}

#[test]
fn compiled_conditions_give_way_to_exact_ones() {
    let budget = Budget::default();
    let values_to = |rules: &str, end: u64| {
        let mut tape = Tape::new(&parse::rules(rules, &budget).unwrap().main, Scale::Grundy, &budget);
        tape.extend(end, &budget).map(|()| (0..end).map(|heap| tape.get(heap)).collect::<Vec<_>>())
    };
    // A power of 2 leaves 1 modulo 3 where its exponent is even, and soon outgrows a word.
    let small = values_to("any where k%2==n%3 or n/2..n/2+12", 150).unwrap();
    assert_eq!(values_to("any where 2^k%3-1==n%3 or n/2..n/2+12", 150).unwrap(), small);
    let error = values_to("any where 1/(n-2*k-5)==0", 20).unwrap_err();
    assert!(error.message().contains("at heap 7, k = 1"), "{error}");
}
