use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::expr::{Datum, Expr, Name, Scope};
use lastone_lang::program::{Program, parse};

use super::draw::seeded;
use super::horizon::Horizon;
use super::period::Repeating;
use super::*;

fn program(text: &str) -> Program {
    parse::program(text, &Budget::default()).unwrap()
}

/// A formula as a user would read it back.
fn read(formula: &str, names: &[Name]) -> Expr {
    let names = names.iter().map(lastone_lang::program::display::declaration).join(", ");
    program(&format!("state {names}, z = 0; lose if {formula}; move z = 0")).endings.remove(0).condition
}

fn observe(text: &str) -> Result<Conjecture> {
    Conjecture::of_program(&program(text), &[], Diligence::BRIEF, &Budget::default())
}

fn list(items: &[u64]) -> Datum {
    Datum::List(items.iter().map(|&item| IBig::from(item)).collect())
}

fn label(conjecture: &Conjecture, state: Vec<Datum>) -> IBig {
    conjecture.label(&Scope::of(Vec::new(), state), &mut Budget::default().meter()).unwrap()
}

#[test]
fn conjectures_on_lists_match_known_solutions_far_past_their_samples() {
    type Loses = fn(&[u64]) -> bool;
    let games: [(&str, Loses); 2] = [
        ("state a{}; win if xor(a) == 0; move a -= [x] for x in distinct(a)", |a| {
            a.len() % 2 == 1 && a.iter().fold(0, |all, x| all ^ x) != 0
        }),
        ("state a{}; move a -= [x], a += [x - 1] for x in distinct(a) if x > 0; misere", |a| {
            a.iter().sum::<u64>() % 2 == 1
        }),
    ];
    let mut random = seeded();
    for (text, loses) in games {
        let conjecture = observe(text).unwrap();
        for _ in 0..50 {
            let items = (0..random.u64(20..=90)).map(|_| random.u64(0..=1 << 40)).sorted().collect_vec();
            assert_eq!(label(&conjecture, vec![list(&items)]), loses(&items).into(), "{text} at {items:?}");
        }
    }
}

#[test]
fn branches_and_stretches_are_said_without_brackets() {
    let names = program("state a, b; move a -= 1").variables.into_iter().map(|variable| variable.name).collect_vec();
    let said = |formula: &str| losing_sentence(&read(formula, &names), None);
    assert_eq!(
        said("a%9<=1 || a%9==7 || a%9>=3 && a%9<=6"),
        "The player to move loses when a leaves 0, 1, 3 to 6 or 7 on division by 9, and only then."
    );
    assert_eq!(
        said("b!=3 && ((a==1 if b>5 else a==2) if a<b else (b%7>2 if a==4 else a>b))"),
        "There are 5 cases. If b is 3, the player to move never loses. \
         Otherwise, if a is less than b and b is more than 5, they lose exactly when a is 1. \
         Otherwise, if a is less than b, they lose exactly when a is 2. \
         Otherwise, if a is 4, they lose exactly when b leaves 3 to 6 on division by 7. \
         Otherwise they lose exactly when a is more than b."
    );
}

#[test]
fn a_plain_conjecture_comes_before_a_shorter_one_with_tricks() {
    // The shortest is `xor(a,b)/2%2==0`.
    let conjecture = observe("state a, b; move a -= 2; move b -= 2").unwrap();
    assert_eq!(conjecture.formula().to_string(), "(b%4 in [0,1] if a%4 in [0,1] else b%4 in [2,3])");
}

#[test]
#[ignore = "slow unless optimised"]
fn conjectures_use_primes_and_grundy_values_by_cases() {
    let odd_divisors = "state n; move n = n/d for d in divisors(n) if d > 1 && d % 2 == 1; move n -= 1 if n > 1";
    let three_halves = "heap n; move n -= 1; move n = [n/2] * 3 if n > 0 && n % 2 == 0";
    let games: [(&str, &[(u64, u8)]); 2] = [
        (odd_divisors, &[(1 << 50, 1), (2 * 1_000_000_007, 1), (2 * 999_999_999, 0), (4 * 1_000_000_007, 0)]),
        (three_halves, &[(3 << 28, 1), (3 << 29, 2), (5 << 28, 2), (5 << 29, 1), (999_999_999, 0), (3, 1)]),
    ];
    for (text, known) in games {
        let conjecture = observe(text).unwrap();
        for &(heap, expected) in known {
            assert_eq!(label(&conjecture, vec![Datum::Number(heap.into())]), expected.into(), "{text} at {heap}");
        }
    }
}

#[test]
fn rules_that_change_past_the_samples_get_no_conjecture() {
    let late = [
        "n == 10^12",
        "n / 1000 / 1000 == 5",
        "n >> 40 > 0",
        "popcount(n) > 20",
        "len(digits(n)) > 9",
        "isqrt(n) > 5000",
        "n % 10^9 == 0 && n > 0",
        "log2(n + 1) == 33",
        "(n - 1000) / 1000 - 1000 > 1000",
    ];
    for condition in late {
        let refused = observe(&format!("state n; move n -= k for k in 1..3; move n -= 4 if {condition}")).unwrap_err();
        assert!(refused.message().contains("too large to check"), "{condition}: {refused}");
    }
    let long = observe("state a{}; lose if len(a) == 15; move a -= [x] for x in distinct(a)").unwrap_err();
    assert!(long.message().contains("lengths too large"), "{long}");
}

#[test]
fn a_logarithm_of_a_logarithm_has_a_far_horizon() {
    let nested = program("state n; move n -= 1; move n -= 2 if log2(log2(n + 2)) == 5");
    assert!(Horizon::of_program(&nested).number >= 1 << 32);
}

#[test]
fn a_value_that_passes_through_a_name_keeps_its_horizon() {
    let through_a_variable = program("state n, c = 0; move n -= 1, c = popcount(n); lose if c > 30");
    let through_a_for = program("state n; move n -= 1; move n -= 2 for c in [n / 1000] if c > 1000");
    assert!(Horizon::of_program(&through_a_variable).number >= 1 << 30);
    assert!(Horizon::of_program(&through_a_for).number >= 1_000_000);
}

#[test]
#[ignore = "slow unless optimised"]
fn games_without_a_pattern_get_no_conjecture() {
    assert!(observe("state n; move n -= k*k for k in 1..isqrt(n)").unwrap_err().is_undecided());
    assert!(observe("state n; move n = (n + 1) % 3").unwrap_err().message().contains("ties"));
}

#[test]
fn losing_heaps_that_thin_out_are_no_period() {
    let budget = Budget::default();
    let observed = |losers: &[usize]| {
        let labels = (0..60_000).map(|heap| losers.contains(&heap).into()).collect_vec();
        Repeating::observe(&labels, 0, &mut budget.meter()).unwrap().map(|period| period.cycle.start)
    };
    assert_eq!(observed(&[2, 4, 16, 256]), None);
    assert_eq!(observed(&[1, 5, 20]), Some(21));
}

#[test]
fn opposites_keep_their_meaning_in_words() {
    let names = heap_names(2);
    let said = |formula: &str| words(&read(formula, &names));
    assert_eq!(said("!(a % 2 == 0 && b < 3)"), "a is odd, or b is at least 3");
    assert_eq!(said("a == 1 && (a % 2 != 1 || b in primes)"), "a is 1 and (a is even, or b is prime)");
    assert_eq!(said("!(a % 3 == 0 && a / 3 in powers of 2)"), "a is not 3 times a power of 2");
    assert_eq!(said("!(a % 7 in [0, 2])"), "a does not leave 0 or 2 on division by 7");
}
