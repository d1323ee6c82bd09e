//! What is read off an automaton is plain, and says the same as the automaton.

use itertools::iproduct;
use lastone_lang::expr::{Datum, Scope};

use super::super::diagonal::Diagonal;
use super::*;

/// The sentence of a game on `a` and `b`, after its formula was held against the search and the solution.
fn sentence(moves: &str) -> String {
    let text = format!("state a, b; {moves}");
    assert!(programs::compare(&text, 12, u64::MAX), "{text}");
    let (solution, budget) = (solved(&text), Budget::default());
    let (telling, meter) = (solution.telling(), &mut budget.meter());
    let formula = telling.formula.expect(moves);
    let sizes = (0..40).chain([63, 64, 95, 1023, 1024, 10u64.pow(12)]);
    for (a, b) in iproduct!(sizes.clone(), sizes) {
        let scope = Scope::of(Vec::new(), vec![Datum::Number(a.into()), Datum::Number(b.into())]);
        let is_true = !formula.evaluate(&scope, meter).unwrap().is_zero();
        assert_eq!(Ok(is_true), solution.loses(&numbers(&[a, b]), meter), "{formula} at {a}, {b}");
    }
    telling.sentence
}

#[test]
fn cases_of_one_number_are_read_off() {
    assert_eq!(
        sentence("move a -= k for k in 1..2; move b -= k for k in 1..b/2"),
        "There are 3 cases. If a is a multiple of 3, the player to move loses exactly when b + 1 is a power of 2. \
         Otherwise, if a leaves 1 on division by 3, they lose exactly when b + 1 is 3 times a power of 2. \
         Otherwise they lose exactly when b + 1 is 5 times a power of 2."
    );
    assert_eq!(
        sentence("move a -= k for k in [7, 12] if b <= 4; move b -= k for k in 1..b if b <= 4"),
        "There are 3 cases. If a leaves 0 to 6 on division by 19, the player to move loses exactly when b is 0 or at \
         least 5. Otherwise, if a leaves 0 to 13 on division by 19, they lose exactly when b is 1 or at least 5. \
         Otherwise they lose exactly when b is 2 or at least 5."
    );
}

#[test]
fn a_game_that_only_repeats_is_told_without_bits() {
    for moves in [
        "move a -= k, b -= 3*k for k in 1..a; move a -= k for k in 1..3 if a <= b",
        "move a -= k, b -= 3*k for k in 1..a if b % 3 != 0; move a -= k for k in 1..3 if a <= b; \
         move b -= 3*k, a -= k for k in 1..b",
        "move b -= 3, a += 1 if a >= 3; move b -= 6, a += 3 if b % 2 == 1",
    ] {
        let sentence = sentence(moves);
        assert!(!sentence.contains("xor") && !sentence.contains("power"), "{sentence}");
    }
}

#[test]
fn halving_is_told_by_the_number_of_digits() {
    assert_eq!(
        sentence("move a = a/2 if a > 0; move b -= k for k in 1..3"),
        "There are 2 cases. If a is 0, or a has an even number of binary digits, the player to move loses exactly when b \
         is a multiple of 4. Otherwise they lose exactly when b leaves 1 on division by 4."
    );
}

#[test]
fn a_slanting_line_parts_two_regions() {
    assert_eq!(
        sentence("move a -= 2, b -= 2; move a -= 3, b -= 2"),
        "There are 2 cases. If 5 * b - 4 * a is at most 2, the player to move loses exactly when b leaves 0 or 1 on \
         division by 4. Otherwise they lose exactly when a leaves 0 or 1 on division by 5."
    );
}

#[test]
fn the_steps_of_a_diagonal_lead_into_its_table() {
    let (solution, budget) = (solved("state a, b; move a -= 3; move b -= 3, a -= 1"), Budget::default());
    let (automaton, meter) = (solution.automaton(&budget).unwrap().unwrap(), &mut budget.meter());
    let Diagonal { step, start, edges } = automaton.diagonal(meter).unwrap().unwrap();
    for (a, b) in iproduct!((0..400).step_by(7), (0..400).step_by(5)) {
        let mut small = [a, b];
        while (0..2).all(|track| small[track] >= start[track] + step[track]) {
            small = [small[0] - step[0], small[1] - step[1]];
        }
        let far = usize::from(small[0] < start[0] + step[0]);
        small[far] = edges[far].reduce_big(&big(small[far]));
        assert!(small[0] <= 5 && small[1] <= 6, "{a}, {b}");
        assert_eq!(solution.loses(&numbers(&[a, b]), meter), solution.loses(&numbers(&small), meter));
    }
    assert!(solution.telling().sentence.ends_with("So the table up to a = 5 and b = 6 decides every position."));
    let wythoff = solved("(k,0), (0,k), (k,k)").automaton(&budget).unwrap().unwrap();
    assert!(wythoff.diagonal(meter).unwrap().is_none());
}
