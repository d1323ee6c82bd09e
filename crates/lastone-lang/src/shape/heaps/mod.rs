//! Finds the one-line rules that a program really is, so that it reaches their theorems and kernels.
//!
//! The heaps of those rules are the numbers of the state, in order. Only moves that are sure to take something are
//! recognised, since one-line rules have no others.

mod splits;
mod takes;
mod vectors;

use lastone_base::budget::Meter;
use lastone_base::error::Result;

use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Scope, Sort, Var};
use crate::program::{Ending, MoveRule, Operation, Program, Verdict};
use crate::rules::{Moves, Rules};

/// A `for` over more constants than this is not written out.
const MOST_UNROLLED: usize = 256;

/// A move on the heap `n`, with at most one `for`, whose name is `k`.
struct LoneMove {
    operation: Operation,
    value: Expr,
    domain: Option<Domain>,
    /// All that must hold, in order.
    conditions: Vec<Expr>,
}

const N: Expr = Expr::Var(Var::Heap);
const K: Expr = Expr::Var(Var::Amount);

impl Program {
    /// The one-line rules with the same moves, if they can be seen. The program has no `given` without a value.
    pub(super) fn as_heap_rules(&self, meter: &mut Meter) -> Result<Option<Rules>> {
        let first = Expr::Name(self.variables[0].name.clone());
        let is_lone = self.variables.len() == 1;
        let says_nothing = |ending: &Ending| {
            is_lone
                && !self.misere
                && ending.verdict == Verdict::Lose
                && ending.condition == Expr::binary(Op::Equal, first.clone(), Expr::number(0))
        };
        if self.has_gain() || self.uses_player() || !self.endings.iter().all(says_nothing) || (self.is_heap && !is_lone)
        {
            return Ok(None);
        }
        let mut rules = Vec::new();
        for rule in &self.moves {
            unroll(rule.clone(), &mut rules, meter)?;
        }
        let main = match self.variables[0].name.sort {
            Sort::List if is_lone => on_each_item(&rules, &first, meter)?,
            _ if self.variables.iter().any(|variable| variable.name.is_list()) => None,
            _ => match self.alike_on_each_variable(&rules, meter)? {
                None if !is_lone => vectors::moves(self, &rules, meter)?,
                moves => moves,
            },
        };
        Ok(main.map(|main| Rules { main, misere: self.misere, ..Rules::default() }))
    }

    /// The moves on one heap, if each variable is a heap with those moves.
    fn alike_on_each_variable(&self, rules: &[MoveRule], meter: &mut Meter) -> Result<Option<Moves>> {
        let mut all = Vec::new();
        for (index, variable) in self.variables.iter().enumerate() {
            let heap = Expr::Name(variable.name.clone());
            let own = rules.iter().filter(|rule| rule.assignments[0].variable == index);
            let outlines = own.map(|rule| outline(rule, &rule.clauses, &heap, meter)).collect::<Result<Option<_>>>()?;
            all.push(outlines.map_or(Ok(None), |outlines| moves(outlines, meter))?);
        }
        all.dedup();
        Ok(all.pop().filter(|_| all.is_empty()).flatten())
    }
}

/// The moves on one heap, if each rule reads `a[i] -= … for i in indices(a) …`.
fn on_each_item(rules: &[MoveRule], list: &Expr, meter: &mut Meter) -> Result<Option<Moves>> {
    let indices = Domain::Items(Expr::Call(Function::Indices, vec![list.clone()]));
    let of_an_item = |rule: &MoveRule| match (&rule.clauses[..], &rule.assignments[0].index) {
        ([Clause::For(name, domain), rest @ ..], Some(index @ Expr::Name(own)))
            if *domain == indices && name == own =>
        {
            outline(rule, rest, &Expr::Call(Function::Item, vec![list.clone(), index.clone()]), meter)
        }
        _ => Ok(None),
    };
    rules.iter().map(of_an_item).collect::<Result<Option<_>>>()?.map_or(Ok(None), |outlines| moves(outlines, meter))
}

fn moves(outlines: Vec<LoneMove>, meter: &mut Meter) -> Result<Option<Moves>> {
    let (splits, takes): (Vec<_>, Vec<_>) = outlines.into_iter().partition(|outline| outline.value.is_list());
    let Some(terms) = takes.into_iter().map(takes::term).collect::<Option<Vec<_>>>() else { return Ok(None) };
    let takes =
        Moves::of_amounts(crate::rules::amounts::Amounts { terms }).with(&mut |expr, _| Ok(expr.clone()), meter)?;
    if splits.is_empty() { Ok(Some(takes)) } else { splits::beside(&splits, takes, meter) }
}

/// `rule` in terms of `n` and `k`, if it has one assignment, and its `clauses` read nothing else.
fn outline(rule: &MoveRule, clauses: &[Clause], heap: &Expr, meter: &mut Meter) -> Result<Option<LoneMove>> {
    let [assignment] = &rule.assignments[..] else { return Ok(None) };
    let Some((domain, conditions, mut values)) = flattened(clauses, &[&assignment.value], Some(heap), meter)? else {
        return Ok(None);
    };
    let value = values.remove(0);
    let ends = domain.clone().map(|domain| Clause::For(Name::new("k", Role::Local, Sort::Number), domain));
    if conditions.iter().chain([&value]).chain(ends.iter().flat_map(Clause::exprs)).any(|expr| expr.names(&|_| true)) {
        return Ok(None);
    }
    Ok(Some(match (assignment.operation, value) {
        (Operation::Set, Expr::Binary(Op::Sub, from, amount)) if *from == N => {
            LoneMove { operation: Operation::Subtract, value: *amount, domain, conditions }
        }
        (operation, value) => LoneMove { operation, value, domain, conditions },
    }))
}

/// The domain of the only `for`, the conditions and the `values`, with `k` for the name of that `for` and `n` for `heap`.
#[expect(clippy::type_complexity, reason = "the three parts are taken apart at once")]
fn flattened(
    clauses: &[Clause],
    values: &[&Expr],
    heap: Option<&Expr>,
    meter: &mut Meter,
) -> Result<Option<(Option<Domain>, Vec<Expr>, Vec<Expr>)>> {
    let mut names =
        clauses.iter().filter_map(|clause| if let Clause::For(name, _) = clause { Some(name) } else { None });
    let counter = names.next();
    if names.next().is_some() || counter.is_some_and(Name::is_list) {
        return Ok(None);
    }
    let replacement = |part: &Expr| match part {
        Expr::Name(name) if Some(name) == counter => Some(K),
        _ => (Some(part) == heap).then_some(N),
    };
    let (mut domain, mut conditions) = (None, Vec::new());
    for clause in clauses {
        match clause.map(&mut |expr| expr.substituted(&replacement, meter))? {
            Clause::For(_, found) => domain = Some(found),
            Clause::If(condition) => conjuncts(condition, &mut conditions),
        }
    }
    let values = values.iter().map(|value| value.substituted(&replacement, meter)).collect::<Result<_>>()?;
    Ok(Some((domain, conditions, values)))
}

fn conjuncts(condition: Expr, all: &mut Vec<Expr>) {
    match condition {
        Expr::Binary(Op::And, left, right) => [left, right].into_iter().for_each(|side| conjuncts(*side, all)),
        // Written with `<` and `<=`, a comparison has one form.
        Expr::Binary(Op::Greater, left, right) => all.push(Expr::Binary(Op::Less, right, left)),
        Expr::Binary(Op::AtLeast, left, right) => all.push(Expr::Binary(Op::AtMost, right, left)),
        Expr::Number(value) if !value.is_zero() => {}
        condition => all.push(condition),
    }
}

/// Whether `condition` holds of itself where `amount` can be taken from `heap`, and that is at least `least`.
fn is_implied(condition: &Expr, amount: &Expr, least: &dashu_int::IBig, heap: &Expr) -> bool {
    match condition {
        Expr::Binary(Op::AtMost, low, high) if **high == *heap => {
            **low == *amount || low.constant().is_some_and(|low| low <= least)
        }
        Expr::Binary(Op::Less, low, high) if **high == *heap => low.constant().is_some_and(|low| low < least),
        _ => false,
    }
}

fn all_of(conditions: Vec<Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|all, next| Expr::binary(Op::And, all, next))
}

/// Adds `rule` once for each value of its short constant `for`s. One that runs through the amount itself stays.
fn unroll(rule: MoveRule, rules: &mut Vec<MoveRule>, meter: &mut Meter) -> Result<()> {
    for (place, clause) in rule.clauses.iter().enumerate() {
        let Clause::For(name, domain) = clause else { continue };
        let (list, own) = match domain {
            Domain::Range(first, last) => {
                (Expr::Call(Function::Range, vec![first.clone(), last.clone()]), Expr::Name(name.clone()))
            }
            Domain::Items(list) => (list.clone(), Expr::Name(name.clone())),
            _ => continue,
        };
        let is_long = matches!(domain, Domain::Range(Expr::Number(first), Expr::Number(last)) if last - first > MOST_UNROLLED.into());
        if is_long || !list.is_closed() || matches!(&rule.assignments[..], [only] if only.value == own) {
            continue;
        }
        let scope = Scope::default();
        let values = scope.context().list(&list, meter)?;
        if rules.len() + values.len() > MOST_UNROLLED {
            break;
        }
        for value in values.iter() {
            let mut one = Program { moves: vec![rule.clone()], ..Program::default() };
            one.moves[0].clauses.remove(place);
            let replacement = |part: &Expr| (*part == own).then(|| Expr::Number(value.clone()));
            unroll(one.map(&mut |expr| expr.substituted(&replacement, meter))?.moves.remove(0), rules, meter)?;
        }
        return Ok(());
    }
    rules.push(rule);
    Ok(())
}
