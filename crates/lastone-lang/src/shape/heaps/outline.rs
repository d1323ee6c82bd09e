//! Brings a `move` statement to the plain forms that the recognisers read.

use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::algebra::{K, N, operands, settled, truth};
use crate::expr::build::{call, minus};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Scope, Sort};
use crate::lower::mapped;
use crate::program::{Assignment, MoveRule, Operation, Program};

/// The change that a move makes to one heap.
pub(super) struct Change {
    pub heap: Expr,
    /// What is left: a number, or the list of a split.
    pub left: Expr,
}

/// Clauses with at most one `for`, whose name has become `k`.
pub(super) struct Outline {
    /// The conditions before the `for`.
    pub guards: Vec<Expr>,
    pub domain: Option<Domain>,
    /// Those after it.
    pub conditions: Vec<Expr>,
    pub values: Vec<Expr>,
}

impl Change {
    pub fn of(assignment: &Assignment, program: &Program) -> Option<Self> {
        let name = &program.variables[assignment.variable].name;
        let heap = match (&assignment.index, name.is_list()) {
            (Some(index), _) => Expr::Call(Function::Item, vec![Expr::Name(name.clone()), index.clone()]),
            (None, false) => Expr::Name(name.clone()),
            (None, true) => return None,
        };
        let value = &assignment.value;
        let left = match assignment.operation {
            Operation::Set => value.clone(),
            Operation::Subtract => minus(&heap, value),
            Operation::Add => minus(&heap, &Expr::Negate(Box::new(value.clone()))),
        };
        Some(Self { heap, left })
    }

    /// The change, if the `assignments` make only one. In a bag that is `a -= [x], a += [left]`.
    pub fn lone(assignments: &[Assignment], program: &Program) -> Option<Self> {
        let item = |assignment: &Assignment, operation| match &assignment.value {
            Expr::List(items) if items.len() == 1 && assignment.operation == operation => Some(items[0].clone()),
            _ => None,
        };
        match assignments {
            [only] => Self::of(only, program),
            [out, back] if out.variable == back.variable && program.variables[out.variable].name.sort == Sort::Bag => {
                Some(Self { heap: item(out, Operation::Subtract)?, left: item(back, Operation::Add)? })
            }
            _ => None,
        }
    }

    /// What it takes, if it is written so.
    pub fn amount(&self) -> Option<&Expr> {
        match &self.left {
            Expr::Binary(Op::Sub, from, amount) if **from == self.heap => Some(amount),
            _ => None,
        }
    }
}

impl Outline {
    /// Of `clauses` and the `values` that they lead to, with `n` for `heap`.
    pub fn of(clauses: &[Clause], values: &[Expr], heap: Option<&Expr>, meter: &mut Meter) -> Result<Option<Self>> {
        let counter = match loops(clauses).collect::<Vec<_>>()[..] {
            [] => None,
            [(name, _)] if !name.is_list() => Some(name),
            _ => return Ok(None),
        };
        let replacement = |part: &Expr| match part {
            Expr::Name(name) if Some(name) == counter => Some(K),
            _ => (Some(part) == heap).then_some(N),
        };
        let values = values.iter().map(|value| value.substituted(&replacement, meter)).collect::<Result<_>>()?;
        let mut outline = Self { guards: Vec::new(), domain: None, conditions: Vec::new(), values };
        for clause in clauses {
            match clause.map(&mut |expr| expr.substituted(&replacement, meter))? {
                Clause::For(_, domain) => outline.domain = Some(domain),
                Clause::If(condition) if outline.domain.is_none() => outline.guards.push(condition),
                Clause::If(condition) => outline.conditions.push(condition),
            }
        }
        Ok(Some(outline))
    }
}

pub(super) fn loops(clauses: &[Clause]) -> impl Iterator<Item = (&Name, &Domain)> {
    clauses.iter().filter_map(|clause| match clause {
        Clause::For(name, domain) => Some((name, domain)),
        Clause::If(_) => None,
    })
}

pub(super) fn conditions(clauses: &[Clause]) -> impl Iterator<Item = &Expr> {
    clauses.iter().filter_map(|clause| match clause {
        Clause::If(condition) => Some(condition),
        Clause::For(..) => None,
    })
}

/// The first and the last value of a `for` over a range or over the indices of a list.
pub(super) fn ends(domain: &Domain) -> Option<(Expr, Expr)> {
    match domain {
        Domain::Range(first, last) => Some((first.clone(), last.clone())),
        Domain::Items(Expr::Call(Function::Indices, list)) => Some(all_indices(&list[0])),
        _ => None,
    }
}

pub(super) fn all_indices(list: &Expr) -> (Expr, Expr) {
    (Expr::number(0), minus(&call(Function::Len, list), &Expr::number(1)))
}

/// `rule` after a `replacement`, with one test to each `if` and none that is decided. `None` if it is never a move.
pub(super) fn specialised(
    rule: &MoveRule,
    replacement: &dyn Fn(&Expr) -> Option<Expr>,
    meter: &mut Meter,
) -> Result<Option<MoveRule>> {
    let mut rule = mapped(rule.clone(), &mut |expr| settled(&expr.substituted(replacement, meter)?))?;
    for clause in std::mem::take(&mut rule.clauses) {
        let Clause::If(condition) = &clause else {
            rule.clauses.push(clause);
            continue;
        };
        for test in operands(Op::And, condition) {
            match truth(test) {
                Some(false) => return Ok(None),
                Some(true) => {}
                None => rule.clauses.push(Clause::If(test.clone())),
            }
        }
    }
    Ok(Some(rule))
}

/// Adds `rule` once for each value of its constant `for`s, while there is `room`. One over the amount itself stays.
pub(super) fn unroll(
    mut rule: MoveRule,
    program: &Program,
    room: &mut usize,
    rules: &mut Vec<MoveRule>,
    meter: &mut Meter,
) -> Result<()> {
    let amount = Change::lone(&rule.assignments, program).and_then(|change| change.amount().cloned());
    for place in 0..rule.clauses.len() {
        let Clause::For(name, domain) = &mut rule.clauses[place] else { continue };
        let own = Expr::Name(name.clone());
        let is_the_amount = amount.as_ref() == Some(&own);
        let list = match &*domain {
            Domain::Range(Expr::Number(first), Expr::Number(last))
                if !is_the_amount && last - first < (*room).into() =>
            {
                Expr::Call(Function::Range, vec![Expr::Number(first.clone()), Expr::Number(last.clone())])
            }
            Domain::Items(list) if list.is_closed() => list.clone(),
            _ => continue,
        };
        let values = Scope::default().context().list(&list, meter)?.iter().cloned().map(Expr::Number).collect();
        if is_the_amount {
            *domain = Domain::Items(Expr::List(values));
            continue;
        }
        let Some(left) = room.checked_sub(Vec::len(&values)) else { continue };
        *room = left;
        rule.clauses.remove(place);
        for value in values {
            if let Some(one) = specialised(&rule, &|part| (*part == own).then(|| value.clone()), meter)? {
                unroll(one, program, room, rules, meter)?;
            }
        }
        return Ok(());
    }
    rules.push(rule);
    Ok(())
}
