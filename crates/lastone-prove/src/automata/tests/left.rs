//! Automata that align numbers at the left, against the evaluator and the search.

use lastone_lang::relation::{Affine, Logic, Numeration};

use super::super::dfa::Dfa;
use super::super::formula::of_automaton;
use super::super::proof::Compiled;
use super::arithmetic::{compare, condition};
use super::*;
use crate::counting::Census;
use crate::counting::tuples::Tuples;

const NIM_BESIDE_HALVES: &str = "state a, b; move a -= k for k in 1..a; move b -= k for k in 1..b/2";

#[test]
fn statements_in_steps_hold() {
    let tests = ["<", "==", ">=", "!="];
    let sides = ["n", "n+#", "n-#", "n/2", "(n+#)/4", "(n-9)/2", "2*n-#", "n%3", "297", "min(n,9)"];
    let others = ["k", "k+#", "2*k", "4*k+#", "k/2+#", "k%4", "#"];
    let more = ["", " && (n+2*k)%3!=1", " || n+k<#", " && n-k<=n/2", " || k-n>(k+1)/2 && k%5<2", " && n-k<=n%3"];
    let mut dice = Dice(24);
    for _ in 0..40 {
        let text = [&sides[..], &tests, &others, &more].map(|forms| dice.text(forms)).concat();
        compare(&text, Numeration::aligned_left(2));
    }
    for text in ["k==n/3", "n-k<=2*n/3 && n%2==k%2", "9*k+2>n || n==300"] {
        compare(text, Numeration::aligned_left(3));
    }
}

#[test]
fn only_rules_that_scale_by_a_base_and_add_no_two_numbers_are_aligned_at_the_left() {
    for (moves, base) in [
        ("move a = a/4; move b -= 1 if b > a", Some(2)),
        ("move a -= k for k in 1..2*a/3; move b -= 2, a += 1", Some(3)),
        ("move a -= k for k in 1..a; move b -= 1 if b > a", None),
        ("move a -= k for k in 1..a/3; move b -= 1", None),
        ("move a = a/2; move b = b/3", None),
        ("move a = a/2; move a -= k, b -= k for k in 1..a", None),
        ("move a = a/2 if a > b + 1000", None),
        ("move a = a/2 if a > b * 2^4000", None),
        ("move a -= k for k in 1..a/97/89/83/79/73/71", None),
    ] {
        let numeration = relation(&format!("state a, b; {moves}")).left_numeration();
        assert_eq!(numeration, base.map(Numeration::aligned_left), "{moves}");
    }
}

#[test]
fn a_sum_with_too_many_cases_has_no_steps() {
    let total = |numbers| (0..numbers).map(Affine::track).sum::<Affine>();
    assert!(Logic::less(total(2), 60).in_steps(2).is_some());
    assert_eq!(Logic::less(total(8), 60).in_steps(2), None);
}

#[test]
fn games_that_halve_a_heap_are_proved() {
    for text in [
        NIM_BESIDE_HALVES,
        "state a, b; move a = a/2 if a > 0 && a <= b; move b -= k for k in 1..b/2; misere",
        "state a, b; move a = x for x in 0..a-1; move b += k for k in -(b/2)..-1",
        "state a, b; move a -= k for k in 1..a; move b -= k for k in 1..2*b/3",
    ] {
        assert!(solved(text).numeration().is_aligned_left(), "{text}");
        assert!(super::programs::compare(text, 14, u64::MAX), "{text}");
    }
    assert!(super::programs::compare("heap n; move n -= k for k in 1..(n+3)/2", 70, u64::MAX));
}

#[test]
fn no_changed_transition_is_proved() {
    let (relation, budget) = (relation(NIM_BESIDE_HALVES), Budget::default());
    let (losing, meter) = (solved(NIM_BESIDE_HALVES).losing, &mut budget.meter());
    let game = Compiled::new(&relation, losing.numeration(), meter).unwrap();
    for (index, target) in itertools::iproduct!(0..losing.transitions.len(), 0..losing.states() as u32) {
        let mut changed = losing.clone();
        changed.transitions[index] = target;
        let step = |state, letter| Some(changed.next(state, letter));
        let changed = Dfa::explore(losing.alphabet.clone(), 0, step, |it| losing.accepts(it), meter);
        assert_eq!(game.proves(changed.as_ref().unwrap(), meter), Ok(changed.as_ref() == Ok(&losing)));
    }
}

#[test]
fn an_odd_part_is_proved_only_where_it_is_defined() {
    let budget = Budget::default();
    let solution = solved("state n, k; move n -= i for i in 1..n; move k -= i for i in 1..k/2");
    let automaton = solution.automaton(&budget).unwrap().unwrap();
    let exceptions = |text: &str| automaton.exceptions(&condition(text), 3, &budget).unwrap();
    assert_eq!(exceptions("(k+1)/lowbit(k+1)==2*n+1"), Some(Vec::new()));
    assert_eq!(exceptions("(k+1)/lowbit(k+1)==2*n+1 && k!=10^9"), Some(vec![numbers(&[500_000_000, 1_000_000_000])]));
    assert_eq!(exceptions("(k+1)/lowbit(k+1)==2*n+1 && k/lowbit(k)>0"), None);
    assert_eq!(exceptions("(k+2)/lowbit(k+2)==2*n+1"), None);
    assert_eq!(of_automaton(&automaton, &[], &budget).unwrap().unwrap().to_string(), "n==(k+1)/lowbit(k+1)/2");
}

#[test]
fn grundy_values_get_their_formula() {
    let solution = Solution::of_values(&relation("1..(n+1)/2"), &Budget::default()).unwrap();
    assert_eq!(
        solution.sentence_of_values(),
        "The Grundy value of a heap is (the odd part of (n + 2)) / 2 (rounded down)."
    );
}

#[test]
#[ignore = "slow unless optimised"]
fn a_count_with_a_total_looks_for_an_automaton_that_can_add() {
    let solution = solved("state a, b; move a = a/2 if a > 0; move b -= k for k in 1..4 if b <= a");
    assert!(solution.numeration().is_aligned_left());
    let (budget, total) = (Budget::default(), 1100);
    let meter = &mut budget.meter();
    let starts = (0..=total).flat_map(|a| (0..=total - a).map(move |b| numbers(&[a, b])));
    let losing = starts.filter(|start| solution.loses(start, meter).unwrap()).count();
    let tuples = Tuples { heaps: 2, unordered: false, modulus: None };
    let census = Census { tuples, from: &UBig::ZERO, to: &big(total), total: Some(&big(total)), wants_sum: false };
    assert_eq!(solution.tally(&census, meter).unwrap().unwrap().count, UBig::from(losing).into());
}
