//! What must not be proved.

use lastone_base::advice::Shortage;

use super::super::dfa::Dfa;
use super::super::proof::Compiled;
use super::*;

#[test]
fn no_changed_state_or_transition_passes() {
    let budget = Budget::default();
    let meter = &mut budget.meter();
    for text in [
        "1..(n+1)/2",
        "any where 2*k<=n; misere",
        "(1,2), (2,1)",
        "wythoff",
        "powers of 3 or 2",
        "1..last; first move 1..n-1",
    ] {
        let Solution { relation, losing, .. } = solved(text);
        let game = Compiled::new(&relation, losing.numeration(), meter).unwrap();
        assert_eq!(game.proves(&losing, meter), Ok(true), "{text}");
        let flipped = (0..losing.states()).map(|state| {
            let mut changed = losing.clone();
            changed.accepting[state] ^= true;
            changed
        });
        let redirected =
            (0..losing.transitions.len()).flat_map(|arrow| (0..losing.states() as u32).map(move |to| (arrow, to)));
        let redirected = redirected.map(|(arrow, target)| {
            let mut changed = losing.clone();
            changed.transitions[arrow] = target;
            changed
        });
        let mut refused = 0;
        for changed in flipped.chain(redirected) {
            let step = |state, letter| Some(changed.next(state, letter));
            let guess = Dfa::explore(changed.alphabet.clone(), 0, step, |state| changed.accepts(state), meter).unwrap();
            if guess != losing {
                assert_eq!(game.proves(&guess, meter), Ok(false), "{text}: {changed:?}");
                refused += 1;
            }
        }
        assert!(refused > losing.transitions.len(), "{text}");
    }
}

#[test]
fn small_cases_never_prove_rules_with_a_late_exception() {
    let budget = Budget::default();
    let meter = &mut budget.meter();
    for (plain, excepted) in [
        ("1..3", "1..3 or 4 where n==10^12"),
        ("1..3", "1..3 where n!=10^30+1"),
        ("1..3", "1..3 or 4*10^9"),
        ("1..n/2", "1..n/2 or 2^39 where n==2^40-1"),
        ("1, 2; misere", "1, 2 where n<10^15; misere"),
        ("wythoff", "(k,0), (0,k), (k,k), (267914296,433494437)"),
    ] {
        let (losing, relation) = (solved(plain).losing, relation(excepted));
        assert_eq!(
            Compiled::new(&relation, losing.numeration(), meter).unwrap().proves(&losing, meter),
            Ok(false),
            "{excepted}"
        );
    }
    let (solution, late) = (solved("1..3 or 4 where n==10^12"), 10u64.pow(12));
    let losing: Vec<u64> = (late - 9..late + 9).filter(|&heap| solution.loses(&[big(heap)], meter).unwrap()).collect();
    assert_eq!(losing, [late - 8, late - 4, late + 1, late + 5]);
}

#[test]
fn a_family_with_a_late_exception_has_no_formula_that_misses_it() {
    let budget = Budget::default();
    for text in [
        "given m; take 1..m or m+1 where n==10^12",
        "given m; take 1..m where m!=10^9 || k>1",
        "given m; take 1..m or n where n==100*m",
        "given m; take 1, m or 2 where m>5000",
    ] {
        assert!(family_formula(&relation(text), &budget).unwrap().is_none(), "{text}");
    }
}

#[test]
fn play_that_may_not_end_is_not_decided() {
    for text in [
        "state n; move n += 1 if n % 2 == 1; move n += 3 if n % 2 == 0",
        "state n; move n -= 1; move n += 1 if n == 10^12",
        "state a, b; move a -= 1, b += 1; move a += 1, b -= 1",
        "state n; move n -= 1; move n = n if n > 1000",
        "(1,0) or (k-1,0) where k==1",
    ] {
        let error = Solution::of_outcomes(&relation(text), &Budget::default().with_effort(1 << 22)).unwrap_err();
        assert!(error.is_undecided(), "{text}");
    }
}

#[test]
fn what_may_fail_has_no_relation() {
    for text in ["10/(n-3)", "n/0 where n>10^9", "isqrt(n)", "1..n*n", "1 where popcount(n-5)==1", "divisors", "0.77"] {
        assert_eq!(Relation::of_rules(&rules(text), 1), None, "{text}");
    }
}

#[test]
fn a_hopeless_look_keeps_to_its_budget() {
    let (budget, effort) = (Budget::default(), 1 << 21);
    let error = Solution::of_outcomes(&relation("1..n/3"), &budget.clone().with_effort(effort)).unwrap_err();
    assert_eq!(error.shortage(), Some(Shortage::Time));
    assert!(budget.trials().work.load(std::sync::atomic::Ordering::Relaxed) < effort + effort / 8);
    let error = Solution::of_outcomes(&relation("1..n/3"), &Budget::default().with_memory(4 << 10)).unwrap_err();
    assert_eq!(error.shortage(), Some(Shortage::Memory));
}
