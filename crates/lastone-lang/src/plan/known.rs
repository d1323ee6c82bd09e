//! Proves inequalities at one place in a program, so that a table can be used and needs no idle checks.
//!
//! It is sound and incomplete: what it cannot prove only costs a check, or a search in place of a table.

use std::cell::Cell;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::expr::build::{call, minus, plus};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Role};

/// The most inequalities that one proof chains, and the most that it tries.
const DEEPEST: u32 = 7;
const MOST_TRIES: u32 = 1000;

/// A sum of multiples of expressions that are not themselves sums.
#[derive(Clone, Default, PartialEq)]
struct Linear {
    multiples: BTreeMap<Expr, i128>,
    constant: i128,
}

impl Linear {
    fn of(expr: &Expr) -> Option<Self> {
        let sum = |parts: &mut dyn Iterator<Item = (Expr, i128)>| {
            let mut total = Self::default();
            for (part, factor) in parts {
                total = total.plus(&Self::of(&part)?, factor)?;
            }
            Some(total)
        };
        let factor = |side: &Expr| i128::try_from(side.constant()?).ok();
        match expr {
            Expr::Number(value) => Some(Self { constant: value.try_into().ok()?, ..Self::default() }),
            Expr::Negate(inner) => Self::default().plus(&Self::of(inner)?, -1),
            Expr::Binary(Op::Add, a, b) => Self::of(a)?.plus(&Self::of(b)?, 1),
            Expr::Binary(Op::Sub, a, b) => Self::of(a)?.plus(&Self::of(b)?, -1),
            Expr::Binary(Op::Mul, a, b) if a.constant().is_some() => Self::default().plus(&Self::of(b)?, factor(a)?),
            Expr::Binary(Op::Mul, a, b) if b.constant().is_some() => Self::default().plus(&Self::of(a)?, factor(b)?),
            Expr::Call(measure @ (Function::Len | Function::Sum), list) => match (measure, &list[0]) {
                (Function::Len, Expr::List(items)) => Some(Self { constant: items.len() as i128, ..Self::default() }),
                (_, Expr::List(items)) => sum(&mut items.iter().map(|item| (item.clone(), 1))),
                (_, Expr::Call(Function::Join | Function::Sorted | Function::Reversed, lists)) => {
                    sum(&mut lists.iter().map(|list| (call(*measure, list), 1)))
                }
                _ => Some(Self::atom(expr)),
            },
            _ => Some(Self::atom(expr)),
        }
    }

    fn plus(mut self, other: &Self, factor: i128) -> Option<Self> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        for (atom, multiple) in &other.multiples {
            let own = self.multiples.entry(atom.clone()).or_default();
            *own = own.checked_add(multiple.checked_mul(factor)?)?;
        }
        self.multiples.retain(|_, multiple| *multiple != 0);
        Some(self)
    }

    fn atom(expr: &Expr) -> Self {
        Self { multiples: BTreeMap::from([(expr.clone(), 1)]), constant: 0 }
    }
}

/// Whether `conclusion` is proved to hold wherever `premise` does.
pub fn implies(premise: &Expr, conclusion: &Expr) -> bool {
    Known::default().given(premise, true).holds(conclusion)
}

/// What holds at one place in a program.
#[derive(Clone, Default)]
pub struct Known {
    /// Each is at least 0.
    facts: Vec<Linear>,
    /// A number that no item of each of these lists is below.
    floors: Vec<(Name, u64)>,
    tries: Cell<u32>,
}

impl Known {
    pub fn assume_at_most(&mut self, low: &Expr, high: &Expr) {
        self.facts.extend(Linear::of(&minus(high, low)));
    }

    /// Notes that the number `name`, or every item of that list, is at least `floor`.
    pub fn assume_floor(&mut self, name: &Name, floor: u64) {
        if name.is_list() {
            self.floors.push((name.clone(), floor));
        } else {
            self.assume_at_most(&Expr::number(floor), &Expr::Name(name.clone()));
        }
    }

    /// Notes that `condition` holds, or that it does not.
    pub fn assume(&mut self, condition: &Expr, holds: bool) {
        let above = |value: &Expr| plus(value, &Expr::number(1));
        match (condition, holds) {
            (Expr::Not(inner), _) => self.assume(inner, !holds),
            (Expr::Binary(Op::And, a, b), true) | (Expr::Binary(Op::Or, a, b), false) => {
                self.assume(a, holds);
                self.assume(b, holds);
            }
            (Expr::Binary(Op::AtMost, a, b) | Expr::Binary(Op::AtLeast, b, a), true)
            | (Expr::Binary(Op::Greater, a, b) | Expr::Binary(Op::Less, b, a), false) => self.assume_at_most(a, b),
            (Expr::Binary(Op::Less, a, b) | Expr::Binary(Op::Greater, b, a), true)
            | (Expr::Binary(Op::AtLeast, a, b) | Expr::Binary(Op::AtMost, b, a), false) => {
                self.assume_at_most(&above(a), b)
            }
            (Expr::Binary(Op::Equal, a, b), true) | (Expr::Binary(Op::Unequal, a, b), false) => {
                self.assume_at_most(a, b);
                self.assume_at_most(b, a);
            }
            (Expr::Binary(Op::Unequal, a, b), true) | (Expr::Binary(Op::Equal, a, b), false) => {
                if let Some((low, high)) = [(a, b), (b, a)].into_iter().find(|(low, high)| self.at_most(low, high)) {
                    self.assume_at_most(&above(low), high);
                }
            }
            (Expr::InFamily(member, _), true) => self.assume_at_most(&Expr::number(1), member),
            _ => {}
        }
    }

    /// Notes what holds within `clause`.
    pub fn enter(&mut self, clause: &Clause) {
        let (name, domain) = match clause {
            Clause::If(condition) => return self.assume(condition, true),
            Clause::For(name, domain) => (name, domain),
        };
        let item = Expr::Name(name.clone());
        let floor = match domain {
            Domain::Range(first, last) => {
                self.assume_at_most(first, &item);
                return self.assume_up_to(&item, last, self.at_least(first, 0));
            }
            Domain::Items(list) | Domain::Subsets(list) => self.floor(list),
            Domain::Partitions(_) => Some(1),
        };
        floor.into_iter().for_each(|floor| self.assume_floor(name, floor));
        match domain {
            Domain::Items(Expr::Call(Function::Indices, list)) => {
                self.assume_at_most(&plus(&item, &Expr::number(1)), &call(Function::Len, &list[0]));
            }
            Domain::Items(Expr::Call(Function::Divisors | Function::Digits, of)) => self.assume_at_most(&item, &of[0]),
            Domain::Items(Expr::Call(Function::Reversed, list)) => {
                if let Expr::Call(Function::Range, ends) = &list[0] {
                    self.enter(&Clause::For(name.clone(), Domain::Range(ends[0].clone(), ends[1].clone())));
                }
            }
            Domain::Items(Expr::List(items)) if items.iter().all(|item| item.constant().is_some()) => {
                items.iter().max().into_iter().for_each(|largest| self.assume_at_most(&item, largest));
            }
            _ => {}
        }
    }

    /// Notes that `item` is at most `last`, in the forms that later steps can use.
    fn assume_up_to(&mut self, item: &Expr, last: &Expr, is_natural: bool) {
        let times = |factor: &Expr| Expr::binary(Op::Mul, item.clone(), factor.clone());
        match last {
            Expr::Binary(Op::Min, a, b) => {
                return [a, b].into_iter().for_each(|last| self.assume_up_to(item, last, is_natural));
            }
            Expr::Binary(Op::Div, whole, by) if self.at_least(by, 1) => self.assume_at_most(&times(by), whole),
            Expr::Call(Function::Isqrt, whole) if is_natural => self.assume_at_most(&times(item), &whole[0]),
            _ => {}
        }
        self.assume_at_most(item, last);
    }

    /// 1 or 0, if no item of `list` is below it.
    pub fn floor(&self, list: &Expr) -> Option<u64> {
        let of_number = |known: &Self, number: &Expr| [1, 0].into_iter().find(|&floor| known.at_least(number, floor));
        match list {
            Expr::Name(Name { role: Role::State(_), .. }) | Expr::Call(Function::Indices | Function::Digits, _) => {
                Some(0)
            }
            Expr::Name(name) => self.floors.iter().find(|(own, _)| own == name).map(|(_, floor)| *floor),
            Expr::Call(Function::Divisors, _) => Some(1),
            Expr::Call(Function::Range, ends) => of_number(self, &ends[0]),
            Expr::List(items) => items.iter().try_fold(1, |floor, item| Some(of_number(self, item)?.min(floor))),
            Expr::If(condition, then, otherwise) => {
                self.given(condition, true).floor(then).min(self.given(condition, false).floor(otherwise))
            }
            Expr::Call(Function::Repeat, of) => {
                self.given(&Expr::binary(Op::AtLeast, of[1].clone(), Expr::number(1)), true).floor(&of[0])
            }
            Expr::Comprehension(item, clauses) => {
                let mut inner = self.clone();
                clauses.iter().for_each(|clause| inner.enter(clause));
                of_number(&inner, item)
            }
            _ => list.children().filter(|part| part.is_list()).map(|part| self.floor(part)).min().flatten(),
        }
    }

    pub fn holds(&self, condition: &Expr) -> bool {
        match condition {
            Expr::Binary(Op::AtMost, a, b) | Expr::Binary(Op::AtLeast, b, a) => self.at_most(a, b),
            Expr::Binary(Op::Less, a, b) | Expr::Binary(Op::Greater, b, a) => self.below(a, b),
            _ => false,
        }
    }

    pub fn given(&self, condition: &Expr, holds: bool) -> Self {
        let mut known = self.clone();
        known.assume(condition, holds);
        known
    }

    /// What is known but for the inequalities that `name` is part of.
    pub fn without(&self, name: &Name) -> Self {
        let mut known = self.clone();
        known.facts.retain(|fact| !fact.multiples.keys().any(|atom| atom.names(&|own| own == name)));
        known
    }

    pub fn at_least(&self, value: &Expr, floor: u64) -> bool {
        self.at_most(&Expr::number(floor), value)
    }

    pub fn below(&self, low: &Expr, high: &Expr) -> bool {
        self.at_least(&minus(high, low), 1)
    }

    pub fn at_most(&self, low: &Expr, high: &Expr) -> bool {
        self.tries.set(MOST_TRIES);
        // Short proofs first, so that a blind alley does not use up the tries.
        Linear::of(&minus(high, low))
            .is_some_and(|goal| [2, 4, DEEPEST].into_iter().any(|depth| self.proves(&goal, depth)))
    }

    /// Whether `goal` is at least 0. Each step bounds one of its parts.
    fn proves(&self, goal: &Linear, depth: u32) -> bool {
        if goal.multiples.is_empty() {
            return goal.constant >= 0;
        } else if depth == 0 || self.tries.replace(self.tries.get().saturating_sub(1)) == 0 {
            return false;
        }
        // The bounds of a compound or of a loop's variable bring in other names, which may cancel those of the goal.
        let is_local = |atom: &Expr| matches!(atom, Expr::Name(Name { role: Role::Local, .. }));
        let atoms = goal.multiples.iter().sorted_by_key(|(atom, _)| (atom.operators(), is_local(atom))).rev();
        atoms.take(2).any(|(atom, multiple)| self.proves_by(goal, atom, *multiple, depth))
    }

    fn proves_by(&self, goal: &Linear, atom: &Expr, multiple: i128, depth: u32) -> bool {
        let by_fact = |fact: &Linear| {
            let own = fact.multiples.get(atom).filter(|own| own.signum() == multiple.signum())?;
            Linear::default().plus(goal, own.abs())?.plus(fact, -multiple.abs())
        };
        let holds_with = |bound: &Expr| {
            let rest = Linear::of(&minus(bound, atom)).and_then(|change| goal.clone().plus(&change, multiple));
            rest.is_some_and(|rest| self.proves(&rest, depth - 1))
        };
        self.facts.iter().filter_map(by_fact).any(|rest| self.proves(&rest, depth - 1))
            || self.bounds(atom, multiple > 0, depth - 1).iter().any(holds_with)
            || matches!(atom, Expr::Binary(Op::Min | Op::Max, a, b) | Expr::If(_, a, b) if holds_with(a) && holds_with(b))
    }

    /// What `atom` is at least, if `from_below`, and otherwise at most.
    fn bounds(&self, atom: &Expr, from_below: bool, depth: u32) -> Vec<Expr> {
        let from = |value: &Expr, floor| {
            Linear::of(&minus(value, &Expr::number(floor))).is_some_and(|goal| self.proves(&goal, depth))
        };
        let [zero, one, two] = [0, 1, 2].map(Expr::number);
        let (lower, upper) = match atom {
            _ if atom.is_condition() => (vec![zero], vec![one]),
            Expr::Name(Name { role: Role::State(_), .. }) | Expr::Binary(Op::Gcd, ..) => (vec![zero], vec![]),
            Expr::Name(Name { role: Role::Player, .. }) => (vec![one], vec![two]),
            Expr::Binary(op, a, b) => match (op, &**a, &**b) {
                (Op::Min, a, b) => (vec![], vec![a.clone(), b.clone()]),
                (Op::Max, a, b) => (vec![a.clone(), b.clone()], vec![]),
                (Op::Rem, _, b) if from(b, 1) => (vec![zero], vec![minus(b, &one)]),
                (_, a, _) if !from(a, 0) => (vec![], vec![]),
                (Op::Div, a, b) if !from_below && from(b, 2) && from(a, 1) => (vec![], vec![minus(a, &one)]),
                (Op::Div, a, b) if from_below && b.constant().is_some() && from(b, 1) && from(&minus(a, b), 0) => {
                    (vec![one], vec![])
                }
                (Op::Div, a, b) if from(b, 1) => (vec![zero], vec![a.clone()]),
                (Op::Mul, a, b) if from(a, 1) && from(b, 1) => (vec![minus(&plus(a, b), &one)], vec![]),
                (Op::Mul, a, b) if from(b, 1) => (vec![a.clone()], vec![]),
                (Op::Mul | Op::Xor | Op::BitOr, _, b) if from(b, 0) => (vec![zero], vec![]),
                (Op::Pow, a, _) => (vec![if from(a, 1) { one } else { zero }], vec![]),
                (Op::ShiftLeft, a, _) => (vec![a.clone()], vec![]),
                (Op::ShiftRight | Op::BitAnd, a, _) => (vec![zero], vec![a.clone()]),
                _ => (vec![], vec![]),
            },
            Expr::Call(function, arguments) => match (function, &arguments[0]) {
                (Function::Isqrt | Function::Lowbit | Function::Popcount, a) if from(a, 0) => {
                    (vec![if from(a, 1) { one } else { zero }], vec![a.clone()])
                }
                (Function::Greatest, Expr::Call(Function::Digits, of)) if from(&of[0], 1) => (vec![one], vec![]),
                (Function::Len, Expr::Call(Function::Slice, slice))
                    if slice.len() == 3 && from(&slice[1], 0) && from(&slice[2], 0) =>
                {
                    (vec![zero.clone()], vec![Expr::binary(Op::Max, minus(&slice[2], &slice[1]), zero)])
                }
                (Function::Item | Function::Least | Function::Greatest, list) => {
                    (self.clone().floor(list).map(Expr::number).into_iter().collect(), vec![])
                }
                (Function::Len, Expr::Call(Function::Slice, slice)) if slice.len() == 2 && from(&slice[1], 0) => {
                    let rest = minus(&call(Function::Len, &slice[0]), &slice[1]);
                    (vec![zero.clone()], vec![Expr::binary(Op::Max, rest, zero)])
                }
                (Function::Len, Expr::Call(Function::Digits, _)) => (vec![one], vec![]),
                (Function::Len | Function::Count | Function::Abs | Function::Log2 | Function::GcdAll, _) => {
                    (vec![zero], vec![])
                }
                _ => (vec![], vec![]),
            },
            _ => (vec![], vec![]),
        };
        if from_below { lower } else { upper }
    }
}
