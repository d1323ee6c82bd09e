//! The automata of statements, against the evaluator.

use itertools::Itertools;
use lastone_lang::expr::{Expr, Scope, Var};
use lastone_lang::relation::{Affine, Logic, Numeration, Translator};

use super::super::compile::Compile;
use super::super::members::Direction;
use super::*;

pub(super) fn condition(text: &str) -> Expr {
    let rules = rules(&format!("primes where {text}"));
    rules.main.amounts.terms[0].condition.clone().unwrap()
}

/// Holds the automaton of `text`, and what it lists and counts, to the values of `text` at small n and k.
pub(super) fn compare(text: &str, numeration: Numeration) {
    let (budget, expr) = (Budget::default(), condition(text));
    let meter = &mut budget.meter();
    let names = [Var::Heap, Var::Amount].map(Expr::Var).into_iter().zip([0, 1].map(Affine::track));
    let statement = Translator::new(names).truth(&expr).unwrap_or_else(|| panic!("{text}"));
    let dfa = statement.compile(numeration, meter).unwrap().widened([0, 1], meter).unwrap();
    let mut members = Vec::new();
    for (n, k) in (0..45).chain(295..305).cartesian_product(0..24) {
        let mut scope = Scope::default();
        scope.set(Var::Heap, &big(n));
        scope.set(Var::Amount, &big(k));
        let holds = expr.holds(&scope, meter).unwrap();
        assert_eq!(dfa.contains(&numbers(&[n, k]), meter), Ok(holds), "{text} in {numeration} at {n}, {k}");
        members.extend((holds && (7..=41).contains(&n) && (2..=23).contains(&k)).then_some((n, k)));
    }
    let totals = dfa.totals(&[big(7)..=big(41), big(2)..=big(23)], |_| true, meter).unwrap();
    assert_eq!(totals.count, members.len().into(), "{text} in {numeration}");
    assert_eq!(totals.sum, big(members.iter().map(|(n, k)| n + k).sum()), "{text} in {numeration}");
    let within = Logic::at_most(2, Affine::track(1)) & Logic::at_most(Affine::track(1), 23);
    let few = dfa.and(&within.compile(numeration, meter).unwrap(), meter).unwrap();
    let listed = few.members(&numbers(&[9]), &[Direction::Falling(1)], 5, meter).unwrap().concat();
    let rising = few.members(&numbers(&[9]), &[Direction::Rising(1)], 99, meter).unwrap().concat();
    assert_eq!(rising, members.iter().filter(|it| it.0 == 9).map(|it| big(it.1)).collect_vec(), "{text}");
    assert_eq!(listed, members.iter().rev().filter(|it| it.0 == 9).take(5).map(|it| big(it.1)).collect_vec(), "{text}");
}

#[test]
fn linear_statements_hold_in_every_numeration() {
    let terms = [
        "n",
        "#*k",
        "n-k",
        "(n-9)/#",
        "(k-n)%3",
        "min(n,k+#)",
        "max(k,#)",
        "abs(n-2*k)",
        "n-297",
        "(k<#)*n",
        "gcd(k,6)",
    ];
    let mut dice = Dice(1);
    for round in 0..54 {
        let test = format!("{} {} {}+k", dice.text(&terms), dice.text(&["<", "==", ">=", "!="]), dice.text(&terms));
        let more = dice.text(&["", " && n%3!=1", " || !(k in [1, n])", " && (k>2 if n in odd else k<9)"]);
        let numeration = Numeration::ALL[round % Numeration::ALL.len()];
        // Two hidden numbers beside n and k would be too many letters for a large base.
        compare(&(test + &more), if numeration.radix() > 5 { Numeration::ZECKENDORF } else { numeration });
    }
    Numeration::ALL.into_iter().for_each(|numeration| compare("2*n-3*k>=7 && (n+k)%4==1 || n==300", numeration));
}

#[test]
fn bits_and_powers_hold_in_their_own_numeration() {
    let binary = [
        "xor(n,k)==n-k",
        "(n&(n-1))==k%2",
        "((k-9)|n)<-3",
        "lowbit(n-4)==k",
        "n>>2==k<<1",
        "popcount(n+k)%2==1",
        "popcount(n)>2",
        "n-k in powers of 4",
    ];
    binary.into_iter().for_each(|text| compare(text, Numeration::BINARY));
    compare("n+k-3 in powers of 3", Numeration::of_base(3));
    compare("n-k in fibonacci", Numeration::ZECKENDORF);
}

#[test]
fn digits_read_back_at_any_size() {
    let budget = Budget::default();
    let meter = &mut budget.meter();
    let sizes = [0, 1, 12, (1 << 60) - 1, 1 << 60, u64::MAX].map(big).into_iter().chain([big(7).pow(150)]);
    for (number, numeration) in sizes.cartesian_product(Numeration::ALL) {
        assert_eq!(numeration.number(&numeration.digits(&number, meter).unwrap(), meter), Ok(number));
    }
}

#[test]
fn a_formula_is_proved_with_its_exceptions_or_not_at_all() {
    let budget = Budget::default();
    let automaton = solved("1..(n+1)/2").automaton(&budget).unwrap().unwrap();
    let exceptions = |text: &str| automaton.exceptions(&condition(text), 3, &budget).unwrap();
    assert_eq!(exceptions("n+2 in powers of 2"), Some(Vec::new()));
    assert_eq!(exceptions("n+2 in powers of 2 && n>2"), Some(vec![numbers(&[0]), numbers(&[2])]));
    assert_eq!(exceptions("n+2 in powers of 2 || n==10^15"), Some(vec![numbers(&[10u64.pow(15)])]));
    assert_eq!(exceptions("n+2 in powers of 2 && n<10^15"), None);
    assert_eq!(exceptions("n+2 in powers of 2 && n>20"), None);
    assert_eq!(exceptions("n in primes"), None);
}
