//! Everything that is proved, against brute force.

use std::sync::Arc;

use itertools::Itertools;
use lastone_lang::expr::{Datum, Scope, Var};

use super::super::facts::{OfHeaps, OfPositions};
use super::*;
use crate::counting::Census;
use crate::counting::tuples::Tuples;
use crate::values::Values;
use crate::winning::Wanted;

const EFFORT: u64 = 1 << 20;
const TAKES: [&str; 14] = [
    "#",
    "#..4",
    "n/2",
    "n-n/3",
    "1..(n+#)/2",
    "# where n%3==1",
    "n-#",
    "any where 2*k<=n+#",
    "odd where k<n",
    "powers of 2",
    "any but #,5 where k<7",
    "# where n>9",
    "min(n/2,#)",
    "n%4",
];

/// Compares the winner, the winning moves and the counts up to `side`, and returns whether anything was proved.
fn compare_outcomes(text: &str, heaps: usize, side: u64, effort: u64) -> bool {
    let (rules, budget) = (rules(text), Budget::default());
    let relation = Relation::of_rules(&rules, heaps).unwrap_or_else(|| panic!("{text}"));
    let Ok(solution) = Solution::of_outcomes(&relation, &budget.clone().with_effort(effort)) else { return false };
    let (mut brute, meter, turn) = (Brute::new(&rules), &mut budget.meter(), Turn::opening());
    let (fact, mut losing) = (OfPositions { solution: Arc::new(solution), rules: Box::new(rules) }, Vec::new());
    for (index, position) in (0..heaps).map(|_| (0..=side).map(big)).multi_cartesian_product().enumerate() {
        let wins = brute.value(&position, &turn) != 0;
        assert_eq!(fact.first_wins(&position, &turn, meter), Ok(wins), "{text} at {position:?}");
        if index % 13 == 12 {
            let winning =
                brute.options(&position, &turn).into_iter().filter(|it| it.1 == 0).map(|it| it.0).collect_vec();
            let found = fact.winning(&position, &turn, Wanted { limit: 2, count: true }, meter).unwrap();
            assert_eq!(found.count, Some(winning.len().into()), "{text} at {position:?}");
            assert!(found.steps.len() >= winning.len().min(2), "{text} at {position:?}");
            assert!(found.steps.iter().all(|step| winning.contains(&step.apply(&position))), "{text} at {position:?}");
        }
        losing.extend((!wins).then_some(position));
    }
    let (from, to, most) = (big(2), big(side - 1), big(side));
    for (unordered, bound) in [(false, None), (true, Some(&most))] {
        let tuples = Tuples { heaps: heaps as u64, unordered, modulus: None };
        let losers = fact
            .solution
            .tally(&Census { tuples, from: &from, to: &to, total: bound, wants_sum: true }, meter)
            .unwrap()
            .unwrap();
        let inside = losing.iter().filter(|heaps| heaps.iter().all(|heap| (&from..=&to).contains(&heap)));
        let inside = inside.filter(|heaps| !unordered || heaps.is_sorted() && total(heaps) <= side).collect_vec();
        let sum = inside.iter().map(|heaps| total(heaps)).sum();
        assert_eq!((losers.count, losers.sum), (inside.len().into(), Some(big(sum))), "{text}");
    }
    true
}

#[test]
fn random_games_on_one_heap() {
    let clauses = ["", "", "; misere", "; second player #,3", "; first move 1..n-#; misere"];
    let mut dice = Dice(2);
    let game = |_| format!("{} or {}{}", dice.text(&TAKES), dice.text(&TAKES), dice.text(&clauses));
    let may_stay_open = ["3..4 or n-n/3; misere"];
    for text in (0..40).map(game) {
        let is_proved = compare_outcomes(&text, 1, 150, EFFORT);
        assert!(is_proved || may_stay_open.contains(&text.as_str()), "{text}");
    }
}

#[test]
fn random_games_on_two_heaps() {
    let vectors = ["(k,0)", "(0,k)", "(k,k)", "(#,#)", "(0,#)", "(k,#)", "(2*k,k)", "(3,-1)", "(-k,2*k)", "(k/2,1)"];
    let mut dice = Dice(3);
    let game = |_| {
        let ending = dice.text(&["", "", " where k%2==1", " where k<=#", "; misere"]);
        format!("{} or {} or {}{ending}", dice.text(&vectors), dice.text(&vectors), dice.text(&vectors))
    };
    let may_stay_open = ["(4,3) or (0,4) or (k,2); misere", "(0,4) or (k/2,1) or (-k,2*k); misere"];
    for text in (0..24).map(game) {
        let is_proved = compare_outcomes(&text, 2, 17, EFFORT);
        assert!(is_proved || may_stay_open.contains(&text.as_str()), "{text}");
    }
}

#[test]
fn memory_misere_sums_and_other_numerations() {
    for (text, heaps, side) in [
        ("fibonacci-nim", 1, 60),
        ("1..last; first move 1..n-1; misere", 1, 40),
        ("1..most+1 where k<4 && k!=last; first move 1,2", 1, 60),
        ("1 or 2 where n%2==0; second player 1..2; misere", 2, 14),
        ("any; misere", 3, 7),
        ("wythoff; misere", 2, 25),
        ("(k,0), (0,k), (k,k), (k,k+1), (k+1,k)", 2, 25),
        ("powers of 3 or 2", 1, 100),
    ] {
        assert!(compare_outcomes(text, heaps, side, 1 << 27), "{text}");
    }
}

#[test]
fn large_constants_go_by_their_family() {
    for text in [
        "1,2,51",
        "1,4,55",
        "50..93; misere",
        "1,52,53",
        "2,67; misere",
        "1..3 or 4 where n==200",
        "1,50; first move 3",
    ] {
        assert!(solved(text).formula().is_some(), "{text}");
        assert!(compare_outcomes(text, 1, 420, u64::MAX));
    }
}

#[test]
fn grundy_values_and_the_moves_to_each() {
    let (mut dice, budget, turn) = (Dice(4), Budget::default(), Turn::default());
    let random = (0..16).map(|_| (format!("{} or {}", dice.text(&TAKES), dice.text(&TAKES)), false));
    let known = ["1, n-n/2", "1,2,51", "any where k<n"].map(|text| (text.to_owned(), true));
    for (text, must_be_proved) in random.chain(known) {
        let effort = if must_be_proved { u64::MAX } else { EFFORT };
        let Ok(solution) = Solution::of_values(&relation(&text), &budget.clone().with_effort(effort)) else {
            assert!(!must_be_proved, "{text}");
            continue;
        };
        let (mut fact, mut brute, meter) = (
            OfHeaps { game: lastone_lang::rules::HeapGame::new(rules(&text)), solution: Arc::new(solution) },
            Brute::new(&rules(&text)),
            &mut budget.meter(),
        );
        let values = (0..170).map(|heap| brute.value(&[big(heap)], &turn)).collect_vec();
        for (heap, &value) in (0..).map(big).zip(&values) {
            assert_eq!(fact.value(&heap, meter), Ok(big(value)), "{text} at {heap}");
        }
        for (heap, goal) in [(9, 0), (120, 1), (169, 2)] {
            let options = brute.options(&[big(heap)], &turn).into_iter().rev();
            let rests = options.filter(|it| it.1 == goal).flat_map(|it| it.0).collect_vec();
            let found = fact.rests(&big(heap), &big(goal), Wanted { limit: 3, count: true }, meter);
            assert_eq!(found, Ok(Some((rests.iter().take(3).cloned().collect(), rests.len().into()))), "{text}");
            let count = values[5..=heap as usize].iter().filter(|&&value| value == goal).count();
            assert_eq!(fact.count(&big(goal), &big(5), &big(heap), meter), Ok(count.into()), "{text}");
        }
    }
}

#[test]
fn the_formula_of_a_family_holds_where_it_says() {
    let budget = Budget::default();
    let meter = &mut budget.meter();
    for (amounts, holds_for) in [
        ("1..p", None),
        ("1..p; misere", None),
        ("1, p", None),
        ("1, 2, p", None),
        ("1, 3, p", Some("p>=3")),
        ("1, p, p+1; misere", None),
        ("p..q", Some("p<=q")),
    ] {
        let has_two = amounts.contains('q');
        let text = format!("given p{}; take {amounts}", if has_two { ", q" } else { "" });
        let family = family_formula(&relation(&text), &budget).unwrap().unwrap_or_else(|| panic!("{text}"));
        assert_eq!(family.holds_for.as_ref().map(ToString::to_string).as_deref(), holds_for, "{text}");
        for (p, q) in (1..10u64).cartesian_product(if has_two { 1..8u64 } else { 0..1 }) {
            let mut scope = Scope::default();
            scope.givens = [p, q].map(|value| Datum::Number(value.into())).into();
            if family.holds_for.as_ref().is_some_and(|range| range.holds(&scope, meter) == Ok(false)) {
                continue;
            }
            let mut brute = Brute::new(&rules(&amounts.replace('p', &p.to_string()).replace('q', &q.to_string())));
            for heap in (0..70).map(big) {
                scope.set(Var::Heap, &heap);
                let loses = brute.value(std::slice::from_ref(&heap), &Turn::opening()) == 0;
                assert_eq!(family.losing.holds(&scope, meter), Ok(loses), "{text} with {p}, {q} at {heap}");
            }
        }
    }
}
