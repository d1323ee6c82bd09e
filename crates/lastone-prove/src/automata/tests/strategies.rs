//! Rules for the winning move are played against the definition.

use itertools::Itertools;
use lastone_lang::expr::{Expr, Scope};

use super::super::actions::{Action, Target};
use super::super::rule_finder::{Rule, RuleFinder};
use super::*;

fn value(expr: &Expr, names: &[Expr], state: &[UBig]) -> UBig {
    let number = |part: &Expr| Some(Expr::Number(state[names.iter().position(|name| name == part)?].clone().into()));
    let (budget, scope) = (Budget::default(), Scope::default());
    let closed = expr.substituted(&number, &mut budget.meter()).unwrap();
    closed.evaluate(&scope, &mut budget.meter()).unwrap().try_into().unwrap()
}

#[test]
fn a_rule_wins_from_every_winning_position() {
    let budget = Budget::default();
    for (text, side) in
        [("1..3", 300), ("1,3,4; misere", 300), ("1..(n+1)/2", 200), ("(1,0), (0,1), (1,1)", 30), ("(k,0), (0,k)", 25)]
    {
        let (Solution { relation, losing, .. }, meter) = (solved(text), &mut budget.meter());
        let finder = RuleFinder::new(&relation, losing, meter).unwrap();
        let (rule, names) = (finder.rule(meter).unwrap().expect(text), &finder.names);
        let (mut brute, turn) = (Brute::new(&rules(text)), Turn::opening());
        for state in names.iter().map(|_| (0..side).map(big)).multi_cartesian_product() {
            let options = brute.options(&state, &turn);
            if options.is_empty() || brute.value(&state, &turn) == 0 {
                continue;
            }
            let after = match &rule {
                Rule::Nearest => (0..clamped(&state[0]))
                    .rev()
                    .map(|heap| vec![big(heap)])
                    .find(|it| brute.value(it, &turn) == 0)
                    .unwrap(),
                Rule::Cases(cases, last) => {
                    let case = cases.iter().find(|(test, _)| !value(test, names, &state).is_zero());
                    let targets = case.map_or(last, |(_, action)| action).0.iter().enumerate();
                    targets.map(|(track, target)| value(&target.expr(track, names), names, &state)).collect()
                }
            };
            assert!(options.contains(&(after, 0)), "{text} at {state:?}: {rule:?}");
        }
    }
}

#[test]
fn a_rule_that_fails_only_far_out_is_not_proved() {
    let (budget, rule) =
        (Budget::default(), Rule::Cases(Vec::new(), Action(vec![Target::Rounded { modulus: 4, rest: 0 }])));
    let (losing, meter) = (solved("1..3").losing, &mut budget.meter());
    for (text, holds) in [("1..3", true), ("1..3 where n!=10^12+1", false)] {
        let relation = relation(text);
        assert_eq!(RuleFinder::new(&relation, losing.clone(), meter).unwrap().proves(&rule, meter), Ok(holds));
    }
}
