//! The plain evaluator, on numbers of any size. It defines what an expression means, and words every failure.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use dashu_base::{Abs, BitTest, DivRem, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};
use itertools::Itertools;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::literal;
use lastone_base::limits;
use lastone_base::natural::{bytes_outside, weight};
use lastone_base::primes::divisors;

use super::display::Rows;
use super::{Clause, Domain, Expr, Function, Name, Op, Role, Var, rows};

/// The value of a name or of an expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Datum {
    Number(IBig),
    List(Arc<[IBig]>),
}

/// The values of the names.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    vars: [UBig; 4],
    pub givens: Vec<Datum>,
    pub state: Vec<Datum>,
    pub is_second_player: bool,
}

/// The names of the enclosing `for`s, the innermost first.
pub struct Local<'a> {
    pub name: &'a Name,
    pub value: Datum,
    pub outer: Option<&'a Local<'a>>,
}

/// A place in which expressions have values.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scope: &'a Scope,
    pub locals: Option<&'a Local<'a>>,
}

/// A list that was worked out. Its memory stays claimed while it is held.
pub enum Items<'a> {
    Named(&'a [IBig]),
    Made(Vec<IBig>, Lease),
}

impl Datum {
    /// The items of a list, or a number as a list of one.
    pub fn items(&self) -> &[IBig] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::List(items) => items,
        }
    }

    /// The memory that a list owns.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Number(_) => 0,
            Self::List(items) => bytes_of(items),
        }
    }

    /// The value as a constant.
    pub fn to_expr(&self) -> Expr {
        match self {
            Self::Number(number) => Expr::Number(number.clone()),
            Self::List(items) => Expr::List(items.iter().cloned().map(Expr::Number).collect()),
        }
    }
}

fn bytes_of(items: &[IBig]) -> u64 {
    size_of_val(items) as u64 + items.iter().map(bytes_beyond_its_place).sum::<u64>()
}

fn bytes_beyond_its_place(item: &IBig) -> u64 {
    if item.bit_len() > 128 { bytes_outside(&item.unsigned_abs()) } else { 0 }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::List(items) => write!(f, "[{}]", items.iter().format(", ")),
        }
    }
}

impl Scope {
    pub fn of(givens: Vec<Datum>, state: Vec<Datum>) -> Self {
        Self { givens, state, ..Self::default() }
    }

    #[inline]
    pub fn set(&mut self, var: Var, value: &UBig) {
        self.vars[var as usize].clone_from(value);
    }

    #[inline]
    pub fn get(&self, var: Var) -> &UBig {
        &self.vars[var as usize]
    }

    pub fn context(&self) -> Context<'_> {
        Context { scope: self, locals: None }
    }
}

impl Expr {
    /// The value of an expression that is a number.
    pub fn evaluate(&self, scope: &Scope, meter: &mut Meter) -> Result<IBig> {
        scope.context().number(self, meter)
    }

    pub fn holds(&self, scope: &Scope, meter: &mut Meter) -> Result<bool> {
        scope.context().holds(self, meter)
    }
}

impl Deref for Items<'_> {
    type Target = [IBig];

    fn deref(&self) -> &[IBig] {
        match self {
            Self::Named(items) => items,
            Self::Made(items, _) => items,
        }
    }
}

impl Items<'_> {
    fn new(meter: &Meter) -> Self {
        Self::Made(Vec::new(), meter.budget().lease())
    }

    fn of(items: impl IntoIterator<Item = IBig>, meter: &mut Meter) -> Result<Self> {
        let mut list = Self::new(meter);
        items.into_iter().try_for_each(|item| list.push(item, meter))?;
        Ok(list)
    }

    fn push(&mut self, item: IBig, meter: &mut Meter) -> Result<()> {
        let Self::Made(items, lease) = self else { unreachable!("only a new list grows") };
        list_length(&(items.len() + 1).into())?;
        meter.spend(8 + item.bit_len() as u64 / 64)?;
        lease.grow(bytes_beyond_its_place(&item))?;
        lease.push(items, item)
    }
}

impl<'a> Context<'a> {
    pub fn holds(self, expr: &Expr, meter: &mut Meter) -> Result<bool> {
        Ok(!self.number(expr, meter)?.is_zero())
    }

    /// `lease` takes on the memory of a new list.
    pub fn value(self, expr: &Expr, lease: &mut Lease, meter: &mut Meter) -> Result<Datum> {
        match expr {
            Expr::Name(name) if name.is_list() => self.named(name).cloned(),
            _ if expr.is_list() => {
                let list = self.list(expr, meter)?;
                lease.grow(bytes_of(&list))?;
                Ok(Datum::List((*list).into()))
            }
            _ => self.number(expr, meter).map(Datum::Number),
        }
    }

    pub fn number(self, expr: &Expr, meter: &mut Meter) -> Result<IBig> {
        match expr {
            Expr::Number(value) => Ok(value.clone()),
            Expr::Var(var) => Ok(self.scope.get(*var).clone().into()),
            Expr::Name(Name { role: Role::Player, .. }) => Ok((1 + u8::from(self.scope.is_second_player)).into()),
            Expr::Name(name) => self.named(name).map(|value| value.items()[0].clone()),
            Expr::Negate(inner) => self.number(inner, meter).map(|value| -value),
            Expr::Not(inner) => self.holds(inner, meter).map(|holds| u8::from(!holds).into()),
            Expr::Binary(op, left, right) => self.binary(*op, left, right, meter),
            Expr::If(condition, then, otherwise) => {
                self.number(if self.holds(condition, meter)? { then } else { otherwise }, meter)
            }
            Expr::InFamily(member, family) => match UBig::try_from(self.number(member, meter)?) {
                Ok(member) if !member.is_zero() => family.contains(&member, meter).map(|is_in| u8::from(is_in).into()),
                _ => Ok(IBig::ZERO),
            },
            Expr::Call(function, arguments) => self.call(*function, arguments, meter),
            Expr::List(_) | Expr::Comprehension(..) => unreachable!("the types were checked"),
        }
    }

    fn binary(self, op: Op, left: &Expr, right: &Expr, meter: &mut Meter) -> Result<IBig> {
        let a = self.number(left, meter)?;
        if (op == Op::And && a.is_zero()) || (op == Op::Or && !a.is_zero()) {
            return Ok(u8::from(!a.is_zero()).into());
        }
        let b = self.number(right, meter)?;
        apply(op, a, b, meter)
    }

    fn named(self, name: &Name) -> Result<&'a Datum> {
        let found = match name.role {
            Role::Given(index) => self.scope.givens.get(index),
            Role::State(index) => self.scope.state.get(index),
            _ => self.each_local().find(|local| local.name.text == name.text).map(|local| &local.value),
        };
        found.ok_or_else(|| Error::rules(format!("`{}` has no value", name.text)))
    }

    /// The names of the enclosing `for`s, the innermost first.
    pub fn each_local(self) -> impl Iterator<Item = &'a Local<'a>> {
        std::iter::successors(self.locals, |local| local.outer)
    }

    fn call(self, function: Function, arguments: &[Expr], meter: &mut Meter) -> Result<IBig> {
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        match (function, first, last) {
            (Function::In, _, Expr::Call(Function::Range, ends)) => {
                let member = self.number(first, meter)?;
                let (low, high) = (self.number(&ends[0], meter)?, self.number(&ends[1], meter)?);
                return Ok(u8::from(low <= member && member <= high).into());
            }
            (Function::In, ..) => {
                let (member, list) = (self.number(first, meter)?, self.list(last, meter)?);
                return meter.spend(list.len() as u64).map(|()| u8::from(list.contains(&member)).into());
            }
            _ if !first.is_list() => return of_a_number(function, self.number(first, meter)?, meter),
            _ => {}
        }
        let list = self.list(first, meter)?;
        if !matches!(function, Function::Len | Function::Item) {
            meter.spend(list.iter().map(|item| 4 + item.bit_len() as u64 / 64).sum())?;
        }
        let empty = || Error::rules(format!("`{}` of an empty list", function.name().unwrap_or_default()));
        Ok(match function {
            Function::Len => list.len().into(),
            Function::Sum => literal::within_limit(list.iter().sum())?,
            Function::Least => list.iter().min().ok_or_else(empty)?.clone(),
            Function::Greatest => list.iter().max().ok_or_else(empty)?.clone(),
            Function::XorAll => list.iter().fold(IBig::ZERO, |all, item| all ^ item),
            Function::GcdAll => {
                list.iter().try_fold(UBig::ZERO, |all, item| gcd(all, item.unsigned_abs(), meter))?.into()
            }
            Function::Same => u8::from(*list == *self.list(last, meter)?).into(),
            Function::Count => {
                let wanted = self.number(last, meter)?;
                list.iter().filter(|item| **item == wanted).count().into()
            }
            _ => list[place_in(&self.number(last, meter)?, list.len(), first)?].clone(),
        })
    }

    pub fn list(self, expr: &Expr, meter: &mut Meter) -> Result<Items<'a>> {
        let mut made = Items::new(meter);
        match expr {
            Expr::Name(name) => return Ok(Items::Named(self.named(name)?.items())),
            Expr::If(condition, then, otherwise) => {
                return self.list(if self.holds(condition, meter)? { then } else { otherwise }, meter);
            }
            Expr::Call(function, arguments) => return self.list_call(*function, arguments, meter),
            Expr::List(items) => items.iter().try_for_each(|item| made.push(self.number(item, meter)?, meter))?,
            Expr::Comprehension(item, clauses) => {
                self.each_way(clauses, meter, &mut |inner, meter| {
                    made.push(inner.number(item, meter)?, meter).map(|()| true)
                })?;
            }
            _ => unreachable!("the types were checked"),
        }
        Ok(made)
    }

    fn list_call(self, function: Function, arguments: &[Expr], meter: &mut Meter) -> Result<Items<'a>> {
        if !arguments[0].is_list() {
            let number = self.number(&arguments[0], meter)?;
            if function == Function::Range {
                let len = list_length(&(self.number(&arguments[1], meter)? - &number + 1u8))?;
                return Items::of((0..len).map(|offset| &number + offset), meter);
            }
            let number = not_negative(number, function)?;
            meter.spend(weight(&number).pow(2) / 16)?;
            return match function {
                Function::Digits => Items::of(number.to_string().bytes().map(|digit| (digit - b'0').into()), meter),
                _ if number.is_zero() => Ok(Items::new(meter)),
                _ => Items::of(divisors(&number, meter)?.into_iter().sorted_unstable().map(IBig::from), meter),
            };
        }
        let list = self.list(&arguments[0], meter)?;
        if function == Function::Row {
            let len = list.first().and_then(|len| len.try_into().ok()).unwrap_or(0);
            let index = place_in(&self.number(&arguments[1], meter)?, len, &Rows(&arguments[0]))?;
            return match list {
                Items::Named(packed) => Ok(Items::Named(rows::row(packed, index).unwrap_or_default())),
                Items::Made(..) => Items::of(rows::row(&list, index).unwrap_or_default().iter().cloned(), meter),
            };
        }
        let each = || list.iter().cloned();
        // Sorting holds a reference to each item, and finding repeats a growing hash set of them.
        let mut scratch = meter.budget().lease();
        if matches!(function, Function::Sorted | Function::Distinct) {
            scratch.grow(4 * (list.len() * size_of::<&IBig>()) as u64)?;
        }
        match function {
            Function::Slice => {
                let mut end = |end: &Expr| self.number(end, meter).map(|end| slice_end(&end, list.len()));
                let (first, end) = (end(&arguments[1])?, arguments.get(2).map_or(Ok(list.len()), end)?);
                Items::of(list[first..end.max(first)].iter().cloned(), meter)
            }
            Function::Join => Items::of(each().chain(self.list(&arguments[1], meter)?.iter().cloned()), meter),
            Function::Repeat => {
                let len = list_length(&(self.number(&arguments[1], meter)? * list.len()))?;
                Items::of(each().cycle().take(len), meter)
            }
            Function::Indices => Items::of((0..list.len()).map(IBig::from), meter),
            Function::Sorted => Items::of(list.iter().sorted_unstable().cloned(), meter),
            Function::Reversed => Items::of(each().rev(), meter),
            _ => Items::of(list.iter().unique().cloned(), meter),
        }
    }

    /// Visits each way through the clauses until `visit` returns false, and returns whether it got to the end.
    pub fn each_way(
        self,
        clauses: &[Clause],
        meter: &mut Meter,
        visit: &mut dyn FnMut(Context, &mut Meter) -> Result<bool>,
    ) -> Result<bool> {
        let (name, domain, rest) = match clauses {
            [] => return visit(self, meter),
            [Clause::If(condition), rest @ ..] => {
                return if self.holds(condition, meter)? { self.each_way(rest, meter, visit) } else { Ok(true) };
            }
            [Clause::For(name, domain), rest @ ..] => (name, domain, rest),
        };
        let mut with = |value: Datum, meter: &mut Meter| {
            meter.spend(16 + 4 * value.items().len() as u64)?;
            let local = Local { name, value, outer: self.locals };
            Context { scope: self.scope, locals: Some(&local) }.each_way(rest, meter, visit)
        };
        let mut all = |values: &mut dyn Iterator<Item = Datum>, meter: &mut Meter| {
            values.map(|value| with(value, meter)).find(|went_on| *went_on != Ok(true)).unwrap_or(Ok(true))
        };
        match domain {
            Domain::Range(first, last) => {
                let (first, last) = (self.number(first, meter)?, self.number(last, meter)?);
                let numbers = std::iter::successors(Some(first), |number| Some(number + 1u8));
                all(&mut numbers.take_while(|number| *number <= last).map(Datum::Number), meter)
            }
            Domain::Items(list) => all(&mut self.list(list, meter)?.iter().cloned().map(Datum::Number), meter),
            Domain::Subsets(list) => {
                let list = self.list(list, meter)?;
                // No search gets through 2^64 subsets.
                let len = list.len().min(64);
                let subset =
                    |mask: u128| (0..len).filter(|bit| mask >> bit & 1 == 1).map(|bit| list[bit].clone()).collect();
                all(&mut (0..1u128 << len).map(subset).map(Datum::List), meter)
            }
            Domain::Partitions(total) => {
                let total = self.number(total, meter)?;
                let len = list_length(&total)?;
                let mut lease = meter.budget().lease();
                lease.grow((len * 2 * size_of::<IBig>()) as u64)?;
                let first = (total >= IBig::ZERO).then(|| vec![1; len]);
                let next = |parts: &Vec<i64>| {
                    Some(parts.clone()).and_then(|mut next| next_partition(&mut next).then_some(next))
                };
                let as_datum = |parts: Vec<i64>| Datum::List(parts.into_iter().map(IBig::from).collect());
                all(&mut std::iter::successors(first, next).map(as_datum), meter)
            }
        }
    }
}

/// Steps rising parts to the next with the same sum, unless they are the last.
pub(super) fn next_partition(parts: &mut Vec<i64>) -> bool {
    let [.., second_last, last] = parts[..] else { return false };
    parts.truncate(parts.len() - 2);
    let (part, mut rest) = (second_last + 1, second_last + last);
    while 2 * part <= rest {
        parts.push(part);
        rest -= part;
    }
    parts.push(rest);
    true
}

/// `index` as a place in a list of `len` items, which the message calls `list`.
pub fn place_in(index: &IBig, len: usize, list: &dyn fmt::Display) -> Result<usize> {
    usize::try_from(index).ok().filter(|place| *place < len).ok_or_else(|| {
        let (index, list) = (excerpt(&index.to_string()), excerpt(&list.to_string()));
        Error::rules(format!("index {index} is outside `{list}`, whose length is {len}"))
    })
}

fn slice_end(end: &IBig, len: usize) -> usize {
    let end = if *end < IBig::ZERO { end + len } else { end.clone() };
    usize::try_from(end.clamp(IBig::ZERO, len.into())).unwrap_or(len)
}

/// The length of a list of `len` items, or of none if that is negative.
pub fn list_length(len: &IBig) -> Result<usize> {
    let fitting = usize::try_from(len.max(&IBig::ZERO)).ok().filter(|len| *len <= limits::LIST_ITEMS);
    fitting.ok_or_else(|| Error::limit(format!("a list has more than the limit of {} items", limits::LIST_ITEMS)))
}

fn not_negative(number: IBig, function: Function) -> Result<UBig> {
    number.try_into().map_err(|_| match function {
        Function::Isqrt => Error::rules("the square root of a negative number"),
        _ => Error::rules(format!("`{}` of a negative number", function.name().unwrap_or_default())),
    })
}

fn of_a_number(function: Function, number: IBig, meter: &mut Meter) -> Result<IBig> {
    meter.spend(number.bit_len() as u64 / 8)?;
    Ok(match function {
        Function::Abs => number.abs(),
        Function::Lowbit => &number & -&number,
        Function::Log2 if number.is_zero() => return Err(Error::rules("`log2` of 0")),
        Function::Log2 => (not_negative(number, function)?.bit_len() - 1).into(),
        Function::Popcount => not_negative(number, function)?.count_ones().into(),
        _ => not_negative(number, function)?.sqrt().into(),
    })
}

/// `a op b`. For `&&` and `||`, the left side has not settled it.
fn apply(op: Op, a: IBig, b: IBig, meter: &mut Meter) -> Result<IBig> {
    meter.spend(((a.bit_len() / 64 + 1) * (b.bit_len() / 64 + 1)) as u64 + 2)?;
    let truth = |holds: bool| u8::from(holds).into();
    Ok(match op {
        Op::And | Op::Or => truth(!b.is_zero()),
        Op::Less => truth(a < b),
        Op::AtMost => truth(a <= b),
        Op::Greater => truth(a > b),
        Op::AtLeast => truth(a >= b),
        Op::Equal => truth(a == b),
        Op::Unequal => truth(a != b),
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => literal::product(&a, &b)?,
        Op::Div | Op::Rem if b.is_zero() => return Err(Error::rules("division by zero")),
        Op::Div => floor_div_rem(a, &b).0,
        Op::Rem => floor_div_rem(a, &b).1,
        Op::Pow if b < IBig::ZERO => return Err(Error::rules("a negative exponent")),
        Op::Pow => {
            let power = literal::power(&a, &b)?;
            meter.spend((power.bit_len() as u64 / 64).pow(2))?;
            power
        }
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs(), meter)?.into(),
        Op::Xor => a ^ b,
        Op::BitOr => a | b,
        Op::BitAnd => a & b,
        Op::ShiftLeft | Op::ShiftRight if b < IBig::ZERO => return Err(Error::rules("a shift by a negative number")),
        Op::ShiftLeft if a.is_zero() => a,
        Op::ShiftLeft => {
            let shifted = literal::product(&a, &literal::power(&2.into(), &b)?)?;
            meter.spend(shifted.bit_len() as u64 / 8)?;
            shifted
        }
        Op::ShiftRight => {
            let bits = usize::try_from(b).unwrap_or(usize::MAX).min(a.bit_len() + 1);
            a >> bits
        }
    })
}

fn floor_div_rem(a: IBig, b: &IBig) -> (IBig, IBig) {
    let (quotient, rest) = a.div_rem(b);
    if !rest.is_zero() && rest.sign() != b.sign() { (quotient - 1u8, rest + b) } else { (quotient, rest) }
}

/// The greatest common divisor, where that of 0 and 0 is 0.
pub fn gcd(mut a: UBig, mut b: UBig, meter: &mut Meter) -> Result<UBig> {
    // The library's method cannot be stopped, so it gets only numbers that it finishes at once.
    while a.bit_len().min(b.bit_len()) > 1 << 18 {
        meter.spend(weight(&a))?;
        (a, b) = (b.clone(), a % b);
    }
    Ok(if a.is_zero() { b } else { a.gcd(b) })
}
