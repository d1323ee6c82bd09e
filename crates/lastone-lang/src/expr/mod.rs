//! The one expression language, of one-line rules and of programs.
//!
//! Text is read into a [`syntax`] tree that has spans, and [`check`] turns that into an [`Expr`], whose names are
//! resolved and whose types fit. An `Expr` is evaluated on numbers of any size by [`exact`], and on machine words after
//! [`compile`].

pub mod build;
pub mod check;
pub mod compile;
pub mod cursor;
mod display;
pub mod exact;
pub mod family;
mod operators;
pub mod rows;
pub(crate) mod slips;
pub mod syntax;
pub mod values;

use std::sync::Arc;

use dashu_int::{IBig, UBig};
pub use exact::{Datum, Scope, gcd};
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};
pub use operators::{Function, Op};

use crate::expr::family::Family;

/// A variable of one-line rules. Programs have none of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Var {
    Heap,
    Amount,
    Last,
    Most,
}

impl Var {
    pub const ALL: [Self; 4] = [Self::Heap, Self::Amount, Self::Last, Self::Most];

    pub fn name(self) -> &'static str {
        ["n", "k", "last", "most"][self as usize]
    }
}

/// What a name holds. In an expression a bag is just a list, which happens to be sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Sort {
    Number,
    List,
    Bag,
    /// A `given` list of lists, which is [packed](rows) and is read only by [`Function::Row`] and [`rows::count`].
    Lists,
}

/// Where the value of a name comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    /// The `given` with this index.
    Given(usize),
    /// The variable of the state, or of the heap, with this index.
    State(usize),
    /// The enclosing `for` with this name. It hides no other name.
    Local,
    /// 1 or 2.
    Player,
}

/// A name that the user declared, or `player`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    pub text: Arc<str>,
    pub role: Role,
    pub sort: Sort,
}

/// A checked expression. Any `let` has been written out. Tests are numbers, worth 1 or 0, and any number but 0 is true.
///
/// The order of the variants sorts the normal form of one-line rules, which stored files hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Expr {
    Number(IBig),
    Var(Var),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// A function, or an operator that involves a list.
    Call(Function, Vec<Expr>),
    /// An operator on two numbers.
    Binary(Op, Box<Expr>, Box<Expr>),
    Name(Name),
    /// The condition, the value if it holds, and the value if not. Both are numbers, or both lists.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `x in primes`. Every family starts at 1 or above.
    InFamily(Box<Expr>, Family),
    List(Vec<Expr>),
    /// `[e for x in a if c]`.
    Comprehension(Box<Expr>, Vec<Clause>),
}

/// A `for` or an `if`, of a move or in a list. They run from left to right.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Clause {
    For(Name, Domain),
    If(Expr),
}

/// What a `for` runs through.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Domain {
    /// `a..b`, with both ends.
    Range(Expr, Expr),
    /// The numbers of any other list.
    Items(Expr),
    /// The sublists of a list, by a rising bit mask whose lowest bit is the first item. The empty one is first.
    Subsets(Expr),
    /// The rising lists of positive numbers with this sum, in lexicographic order. 0 has one, the empty list.
    Partitions(Expr),
}

impl Name {
    pub fn new(text: &str, role: Role, sort: Sort) -> Self {
        Self { text: text.into(), role, sort }
    }

    pub fn is_list(&self) -> bool {
        self.sort != Sort::Number
    }
}

impl Clause {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let (first, second) = match self {
            Self::For(_, Domain::Range(first, last)) => (first, Some(last)),
            Self::If(only) | Self::For(_, Domain::Items(only) | Domain::Subsets(only) | Domain::Partitions(only)) => {
                (only, None)
            }
        };
        [first].into_iter().chain(second)
    }

    /// The same clause, with each of its expressions passed through `change`.
    pub fn map(&self, change: &mut dyn FnMut(&Expr) -> Result<Expr>) -> Result<Self> {
        let (name, domain) = match self {
            Self::If(condition) => return change(condition).map(Self::If),
            Self::For(name, domain) => (name.clone(), domain),
        };
        let domain = match domain {
            Domain::Range(first, last) => Domain::Range(change(first)?, change(last)?),
            Domain::Items(list) => Domain::of(change(list)?),
            Domain::Subsets(list) => Domain::Subsets(change(list)?),
            Domain::Partitions(total) => Domain::Partitions(change(total)?),
        };
        Ok(Self::For(name, domain))
    }
}

impl Domain {
    fn of(list: Expr) -> Self {
        match list {
            Expr::Call(Function::Range, ends) => Self::Range(ends[0].clone(), ends[1].clone()),
            list => Self::Items(list),
        }
    }
}

impl Expr {
    pub fn number(value: u64) -> Self {
        Self::Number(value.into())
    }

    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    pub fn constant(&self) -> Option<&IBig> {
        match self {
            Self::Number(value) => Some(value),
            _ => None,
        }
    }

    /// The `c` of `var op c`, or of `c * var`. A bare `var` counts as `c = 1`.
    pub fn factor_of(&self, op: Op, var: Var) -> Option<UBig> {
        let constant = match self {
            Self::Var(found) if *found == var => return Some(UBig::ONE),
            Self::Binary(found, left, right) if *found == op && **left == Self::Var(var) => right,
            Self::Binary(Op::Mul, left, right) if op == Op::Mul && **right == Self::Var(var) => left,
            _ => return None,
        };
        constant.constant()?.as_ubig().filter(|c| !c.is_zero()).cloned()
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (few, many, clauses): ([Option<&Self>; 3], &[Self], &[Clause]) = match self {
            Self::Number(_) | Self::Var(_) | Self::Name(_) => ([None; 3], &[], &[]),
            Self::Negate(inner) | Self::Not(inner) | Self::InFamily(inner, _) => ([Some(inner), None, None], &[], &[]),
            Self::Binary(_, left, right) => ([Some(left), Some(right), None], &[], &[]),
            Self::If(condition, then, otherwise) => ([Some(condition), Some(then), Some(otherwise)], &[], &[]),
            Self::Call(_, items) | Self::List(items) => ([None; 3], items, &[]),
            Self::Comprehension(item, clauses) => ([Some(item), None, None], &[], clauses),
        };
        few.into_iter().flatten().chain(many).chain(clauses.iter().flat_map(Clause::exprs))
    }

    /// Whether `test` holds for this expression or for any part of it.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Number(_) | Self::Var(_) | Self::Name(_) => false,
                Self::Binary(_, left, right) => left.any(test) || right.any(test),
                _ => self.children().any(|child| child.any(test)),
            }
    }

    pub fn uses(&self, var: Var) -> bool {
        self.any(&|part| matches!(part, Self::Var(found) if *found == var))
    }

    /// Whether it holds a name that meets `test`.
    pub fn names(&self, test: &dyn Fn(&Name) -> bool) -> bool {
        self.any(&|part| matches!(part, Self::Name(name) if test(name)))
    }

    /// Whether its value is the same everywhere, since it has no variable and no name but those of its own `for`s.
    pub fn is_closed(&self) -> bool {
        self.depends_only_on(&|_| false)
    }

    /// Whether it has no variable of one-line rules, and every name but those of its own `for`s meets `test`.
    pub fn depends_only_on(&self, test: &dyn Fn(&Name) -> bool) -> bool {
        match self {
            Self::Var(_) => false,
            Self::Name(name) => test(name),
            Self::Binary(_, left, right) => right.depends_only_on(test) && left.depends_only_on(test),
            Self::Comprehension(_, clauses) => {
                let is_own =
                    |name: &Name| clauses.iter().any(|clause| matches!(clause, Clause::For(own, _) if own == name));
                self.children().all(|child| child.depends_only_on(&|name| is_own(name) || test(name)))
            }
            _ => self.children().all(|child| child.depends_only_on(test)),
        }
    }

    pub fn operators(&self) -> usize {
        let own = |part: &Self| match part {
            Self::Comprehension(_, clauses) => clauses.len(),
            _ => usize::from(part.children().next().is_some()),
        };
        self.parts().map(own).sum()
    }

    /// This expression and every part of it, in no order.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut waiting: smallvec::SmallVec<[&Self; 8]> = smallvec::smallvec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|part| waiting.extend(part.children())))
    }

    pub fn is_condition(&self) -> bool {
        self.level() <= Op::COMPARISON || matches!(self, Self::Not(_))
    }

    pub fn is_list(&self) -> bool {
        match self {
            Self::List(_) | Self::Comprehension(..) => true,
            Self::Name(name) => name.is_list(),
            Self::Call(function, _) => function.makes_a_list(),
            Self::If(_, then, _) => then.is_list(),
            _ => false,
        }
    }

    /// The same node, with each child passed through `change`.
    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Result<Self>) -> Result<Self> {
        let mut boxed = |child: &Self| change(child).map(Box::new);
        Ok(match self {
            Self::Number(_) | Self::Var(_) | Self::Name(_) => self.clone(),
            Self::Negate(inner) => Self::Negate(boxed(inner)?),
            Self::Not(inner) => Self::Not(boxed(inner)?),
            Self::InFamily(inner, family) => Self::InFamily(boxed(inner)?, family.clone()),
            Self::Binary(op, left, right) => Self::Binary(*op, boxed(left)?, boxed(right)?),
            Self::If(condition, then, otherwise) => Self::If(boxed(condition)?, boxed(then)?, boxed(otherwise)?),
            Self::Call(function, items) => Self::Call(*function, items.iter().map(change).collect::<Result<_>>()?),
            Self::List(items) => Self::List(items.iter().map(change).collect::<Result<_>>()?),
            Self::Comprehension(item, clauses) => {
                let item = boxed(item)?;
                Self::Comprehension(item, clauses.iter().map(|clause| clause.map(change)).collect::<Result<_>>()?)
            }
        })
    }

    /// Puts what `replacement` returns in the place of each part, and works out the numbers that have become constant.
    ///
    /// A constant that fails, such as `1/0`, stays as it is: play may never get there.
    pub fn substituted(&self, replacement: &dyn Fn(&Self) -> Option<Self>, meter: &mut Meter) -> Result<Self> {
        meter.spend(32)?;
        if let Some(replaced) = replacement(self) {
            return Ok(replaced);
        }
        let expr = self.map(&mut |child| child.substituted(replacement, meter))?;
        if expr.constant().is_none() && !expr.is_list() && expr.is_closed() {
            match expr.evaluate(&Scope::default(), meter) {
                Ok(value) => return Ok(Self::Number(value)),
                Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Limit) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(expr.without_idle_parts())
    }

    /// Drops a factor of 1, and the branch that a constant condition rules out.
    fn without_idle_parts(self) -> Self {
        let one = Self::number(1);
        match self {
            Self::Binary(Op::Mul | Op::Div, left, right) if *right == one && !left.is_condition() => *left,
            Self::Binary(Op::Mul, left, right) if *left == one && !right.is_condition() => *right,
            Self::If(condition, then, otherwise) if !then.is_condition() && !otherwise.is_condition() => {
                match condition.constant() {
                    Some(value) => *(if value.is_zero() { otherwise } else { then }),
                    None => Self::If(condition, then, otherwise),
                }
            }
            other => other,
        }
    }
}
