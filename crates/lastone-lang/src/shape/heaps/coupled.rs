//! Recognises Euclid, the staircase and Moore's Nim.

use dashu_int::IBig;
use itertools::Itertools;

use super::algebra::{floor_of, inequality, linear, says_not_empty};
use super::outline::{Change, all_indices, conditions, ends, loops};
use crate::expr::build::{by, call};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Sort};
use crate::program::{MoveRule, Program};
use crate::rules::Coupling;

/// Whether each of two `heaps` may lose any multiple of the other. The game ends when one of `ending_heaps` is empty.
pub(super) fn is_euclid(rules: &[MoveRule], heaps: &[Name], ending_heaps: &[&Name], program: &Program) -> bool {
    let takes_multiples = |rule: &MoveRule| {
        let change = Change::lone(&rule.assignments, program)?;
        let other = heaps.iter().find(|heap| Expr::Name((*heap).clone()) != change.heap)?;
        let (heap, unit, amount) = (&change.heap, Expr::Name(other.clone()), change.amount()?);
        let (name, domain) = loops(&rule.clauses).exactly_one().ok()?;
        let (k, (first, last)) = (Expr::Name(name.clone()), ends(domain)?);
        let is_a_multiple = operands_are(Op::Mul, amount, &k, &unit);
        let runs_through =
            first == Expr::number(1) && (last == *heap || last == Expr::binary(Op::Div, heap.clone(), unit.clone()));
        let is_implied = |condition: &Expr| {
            says_not_empty(condition, heap)
                || says_not_empty(condition, &unit)
                || [&unit, amount].into_iter().any(|low| inequality(condition) == Some((low, heap, 0)))
        };
        // A division by the other heap needs its guard before it.
        let guards = rule.clauses.iter().take_while(|clause| last == *heap || matches!(clause, Clause::If(_)));
        let is_guarded = ending_heaps.contains(&other)
            || guards.into_iter().any(|guard| matches!(guard, Clause::If(guard) if says_not_empty(guard, &unit)));
        (is_a_multiple && runs_through && is_guarded && conditions(&rule.clauses).all(is_implied)).then_some(other)
    };
    let units: Option<Vec<&Name>> = rules.iter().map(takes_multiples).collect();
    units.is_some_and(|units| units.into_iter().unique().count() == 2)
}

fn operands_are(op: Op, expr: &Expr, a: &Expr, b: &Expr) -> bool {
    [(a, b), (b, a)].into_iter().any(|(left, right)| *expr == Expr::binary(op, left.clone(), right.clone()))
}

/// The staircase, or Moore's Nim on two heaps at once or more.
pub(super) fn on_a_list(rules: &[MoveRule], name: &Name, program: &Program) -> Option<Coupling> {
    let list = Expr::Name(name.clone());
    if name.sort == Sort::Bag {
        return None;
    } else if let [only] = rules
        && steps_down(only, &list, program).is_some()
    {
        return Some(Coupling::Staircase);
    }
    let counts: Vec<usize> = rules.iter().map(|rule| heaps_taken_from(rule, &list, program)).collect::<Option<_>>()?;
    let most = *counts.iter().max()?;
    (most > 1 && counts.iter().unique().count() == most).then_some(Coupling::Moore(most as u64))
}

/// Whether `change` takes any amount, by a `for` of `rule`.
fn takes_any(change: &Change, rule: &MoveRule) -> bool {
    let any = Domain::Range(Expr::number(1), change.heap.clone());
    loops(&rule.clauses).any(|(name, domain)| change.amount() == Some(&Expr::Name(name.clone())) && *domain == any)
}

/// `Some` for `a[i] -= k, a[i-1] += k for i in 1..len(a)-1 for k in 1..a[i]`, however the places are counted.
fn steps_down(rule: &MoveRule, list: &Expr, program: &Program) -> Option<()> {
    let ((counter, places), _) = loops(&rule.clauses).collect_tuple()?;
    let changes = rule.assignments.iter().map(|to| Some((Change::of(to, program)?, to.index.as_ref()?)));
    let mut changes: Vec<(Change, &Expr)> = changes.collect::<Option<_>>()?;
    changes.sort_by_key(|(change, _)| !takes_any(change, rule));
    let [(taken, from), (added, to)] = &changes[..] else { return None };
    let is_moved = takes_any(taken, rule) && *added.amount()? == Expr::Negate(Box::new(taken.amount()?.clone()));

    let atoms = [Expr::Name(counter.clone()), call(Function::Len, list)];
    let (first, last) = ends(places)?;
    let [Some([1, 0, shift]), Some([1, 0, below]), Some([0, 0, first]), Some([0, 1, last])] =
        [*from, *to, &first, &last].map(|expr| linear(expr, &atoms))
    else {
        return None;
    };
    let mut floors = conditions(&rule.clauses).map(|condition| floor_of(condition, &atoms[0]));
    let first = floors.try_fold(IBig::from(first), |first, floor| Some(first.max(floor?)))?;
    (is_moved && below == shift - 1 && first + shift == IBig::ONE && last + shift == -1).then_some(())
}

/// How many heaps `rule` takes from, if they are any that differ, and it takes any amount from each.
fn heaps_taken_from(rule: &MoveRule, list: &Expr, program: &Program) -> Option<usize> {
    let changes: Vec<Change> = rule.assignments.iter().map(|to| Change::of(to, program)).collect::<Option<_>>()?;
    let is_an_index = |name: &Name| rule.assignments.iter().any(|to| to.index == Some(Expr::Name(name.clone())));
    let places = loops(&rule.clauses).filter(|(name, _)| is_an_index(name)).collect_vec();
    let is_free = changes.iter().all(|change| takes_any(change, rule))
        && places.len() == changes.len()
        && loops(&rule.clauses).count() == 2 * changes.len();

    let (first, last) = all_indices(list);
    let mut said = conditions(&rule.clauses).collect_vec();
    let mut rises = Vec::new();
    for ((before, _), (own, domain)) in places.iter().tuple_windows() {
        let (before, own) = (Expr::Name((*before).clone()), Expr::Name((*own).clone()));
        let range = ends(domain)?;
        rises.push(if range == (by(Op::Add, &before, 1), last.clone()) {
            true
        } else if range == (first.clone(), by(Op::Sub, &before, 1)) {
            false
        } else {
            let condition = said.pop().filter(|_| places.len() == 2 && range == all_indices(list))?;
            let differ = operands_are(Op::Unequal, condition, &before, &own)
                || [(&before, &own, 1), (&own, &before, 1)].contains(&inequality(condition)?);
            differ.then_some(true)?
        });
    }
    let starts_anywhere = ends(places.first()?.1)? == (first, last);
    (is_free && starts_anywhere && said.is_empty() && rises.iter().all_equal()).then_some(changes.len())
}
