//! Code for the operations whose value is a number.

use lastone_base::budget::Meter;
use lastone_base::natural::big;
use lastone_base::primes::is_prime;

use super::{Compiler, Fault, ListCode, ListSpan, NumberCode, Registers};
use crate::expr::family::Family;
use crate::expr::{Expr, Function, Op};

type Word = Result<i64, Fault>;

fn unary(inner: NumberCode, apply: impl Fn(i64) -> Word + Send + Sync + 'static) -> NumberCode {
    NumberCode::of(move |registers, meter| {
        apply(inner.run(registers, meter)).unwrap_or_else(|fault| registers.fail(fault))
    })
}

fn binary(left: NumberCode, right: NumberCode, apply: impl Fn(i64, i64) -> Word + Send + Sync + 'static) -> NumberCode {
    NumberCode::of(move |registers, meter| {
        let (a, b) = (left.run(registers, meter), right.run(registers, meter));
        apply(a, b).unwrap_or_else(|fault| registers.fail(fault))
    })
}

/// Code that reads a list, and then pops it.
fn reading(
    list: ListCode,
    read: impl Fn(ListSpan, &mut Registers, &mut Meter) -> i64 + Send + Sync + 'static,
) -> NumberCode {
    NumberCode::of(move |registers, meter| {
        let kept = registers.items.len();
        let value = read(list.run(registers, meter), registers, meter);
        registers.items.truncate(kept);
        value
    })
}

/// Code that passes over all items of a list.
fn over(list: ListCode, apply: impl Fn(&[i64]) -> Word + Send + Sync + 'static) -> NumberCode {
    reading(list, move |list, registers, meter| {
        registers.spend(list.len, meter);
        apply(&registers.items[list.range()]).unwrap_or_else(|fault| registers.fail(fault))
    })
}

#[inline]
fn fitting(number: impl TryInto<i64>) -> Word {
    number.try_into().map_err(|_| Fault::Overflow)
}

#[inline]
fn checked(number: Option<i64>) -> Word {
    number.ok_or(Fault::Overflow)
}

#[inline]
fn natural(number: i64) -> Result<u64, Fault> {
    number.try_into().map_err(|_| Fault::Failure)
}

#[inline]
pub fn floor_div_rem(a: i64, b: i64) -> Result<(i64, i64), Fault> {
    // Short division is several times as quick on many processors.
    if let (Ok(a), Ok(b @ 1..)) = (u32::try_from(a), u32::try_from(b)) {
        return Ok(((a / b).into(), (a % b).into()));
    }
    let quotient = a.checked_div(b).ok_or(if b == 0 { Fault::Failure } else { Fault::Overflow })?;
    let rest = a % b;
    Ok(if rest != 0 && (rest < 0) != (b < 0) { (quotient - 1, rest + b) } else { (quotient, rest) })
}

static GCD_OF_BYTES: [[u8; 256]; 256] = {
    let (mut table, mut cell) = ([[0; 256]; 256], 0);
    while cell < 256 * 256 {
        let (a, b) = (cell / 256, cell % 256);
        table[a][b] = if a == 0 { b as u8 } else { table[b % a][a] };
        cell += 1;
    }
    table
};

/// Euclid's method. Its last steps are looked up, which for the heaps of a table is most of them.
#[inline]
pub fn gcd(a: u64, b: u64) -> u64 {
    let (mut large, mut small) = (a.max(b), a.min(b));
    while small > u8::MAX.into() {
        (large, small) = (small, large % small);
    }
    large.checked_rem(small).map_or(large, |rest| GCD_OF_BYTES[small as usize][rest as usize].into())
}

fn operator(op: Op, left: NumberCode, right: NumberCode) -> NumberCode {
    match op {
        Op::Or => NumberCode::of(move |regs, meter| (left.run(regs, meter) != 0 || right.run(regs, meter) != 0).into()),
        Op::And => {
            NumberCode::of(move |regs, meter| (left.run(regs, meter) != 0 && right.run(regs, meter) != 0).into())
        }
        Op::Less => binary(left, right, |a, b| Ok((a < b).into())),
        Op::AtMost => binary(left, right, |a, b| Ok((a <= b).into())),
        Op::Greater => binary(left, right, |a, b| Ok((a > b).into())),
        Op::AtLeast => binary(left, right, |a, b| Ok((a >= b).into())),
        Op::Equal => binary(left, right, |a, b| Ok((a == b).into())),
        Op::Unequal => binary(left, right, |a, b| Ok((a != b).into())),
        Op::Add => binary(left, right, |a, b| checked(a.checked_add(b))),
        Op::Sub => binary(left, right, |a, b| checked(a.checked_sub(b))),
        Op::Mul => binary(left, right, |a, b| checked(a.checked_mul(b))),
        Op::Div => binary(left, right, |a, b| Ok(floor_div_rem(a, b)?.0)),
        Op::Rem => binary(left, right, |a, b| Ok(floor_div_rem(a, b)?.1)),
        Op::Pow => binary(left, right, |a, b| checked(u32::try_from(natural(b)?).ok().and_then(|b| a.checked_pow(b)))),
        Op::Min => binary(left, right, |a, b| Ok(a.min(b))),
        Op::Max => binary(left, right, |a, b| Ok(a.max(b))),
        Op::Gcd => binary(left, right, |a, b| fitting(gcd(a.unsigned_abs(), b.unsigned_abs()))),
        Op::Xor => binary(left, right, |a, b| Ok(a ^ b)),
        Op::BitOr => binary(left, right, |a, b| Ok(a | b)),
        Op::BitAnd => binary(left, right, |a, b| Ok(a & b)),
        Op::ShiftLeft => binary(left, right, |a, b| fitting(i128::from(a) << natural(b)?.min(64))),
        Op::ShiftRight => binary(left, right, |a, b| Ok(a >> natural(b)?.min(63))),
    }
}

fn membership(member: NumberCode, family: Family) -> NumberCode {
    let test = |member: NumberCode, test: fn(u64) -> bool| unary(member, move |x| Ok((x > 0 && test(x as u64)).into()));
    match family {
        Family::Odd => test(member, |x| x % 2 == 1),
        Family::Even => test(member, |x| x % 2 == 0),
        Family::Squares => test(member, |x| x.isqrt().pow(2) == x),
        Family::Primes => test(member, |x| is_prime(x)),
        _ => NumberCode::of(move |registers, meter| match member.run(registers, meter) {
            ..=0 => 0,
            number => registers.within_budget(family.contains(&big(number as u64), meter)).into(),
        }),
    }
}

impl Compiler<'_, '_> {
    pub(super) fn operation(&mut self, expr: &Expr) -> NumberCode {
        match expr {
            Expr::Negate(inner) => unary(self.number(inner), |x| checked(x.checked_neg())),
            Expr::Not(inner) => unary(self.number(inner), |x| Ok((x == 0).into())),
            Expr::Binary(op, left, right) => operator(*op, self.number(left), self.number(right)),
            Expr::InFamily(member, family) => membership(self.number(member), family.clone()),
            Expr::If(condition, then, otherwise) => {
                let (condition, then, otherwise) = (self.number(condition), self.number(then), self.number(otherwise));
                NumberCode::of(move |regs, meter| {
                    if condition.run(regs, meter) != 0 { &then } else { &otherwise }.run(regs, meter)
                })
            }
            Expr::Call(Function::In, arguments) => self.search(&arguments[0], &arguments[1]),
            Expr::Call(function, arguments) if arguments[0].is_list() => self.of_a_list(*function, arguments),
            Expr::Call(function, arguments) => {
                let inner = self.number(&arguments[0]);
                match function {
                    Function::Abs => unary(inner, |x| checked(x.checked_abs())),
                    Function::Lowbit => unary(inner, |x| checked(x.checked_neg()).map(|negated| x & negated)),
                    Function::Popcount => unary(inner, |x| Ok(natural(x)?.count_ones().into())),
                    Function::Log2 => unary(inner, |x| x.checked_ilog2().map(i64::from).ok_or(Fault::Failure)),
                    _ => unary(inner, |x| x.checked_isqrt().ok_or(Fault::Failure)),
                }
            }
            _ => unreachable!("the types were checked"),
        }
    }

    fn search(&mut self, member: &Expr, list: &Expr) -> NumberCode {
        let member = self.number(member);
        if let Expr::Call(Function::Range, ends) = list {
            let (low, high) = (self.number(&ends[0]), self.number(&ends[1]));
            return NumberCode::of(move |regs, meter| {
                let member = member.run(regs, meter);
                (low.run(regs, meter)..=high.run(regs, meter)).contains(&member).into()
            });
        }
        let list = self.list(list);
        NumberCode::of(move |registers, meter| {
            let (kept, member) = (registers.items.len(), member.run(registers, meter));
            let list = list.run(registers, meter);
            let is_in = registers.spend(list.len, meter) && registers.items[list.range()].contains(&member);
            registers.items.truncate(kept);
            is_in.into()
        })
    }

    fn of_a_list(&mut self, function: Function, arguments: &[Expr]) -> NumberCode {
        if function == Function::Sum
            && let Some(code) = self.sum_of_a_given(&arguments[0])
        {
            return code;
        }
        let list = self.list(&arguments[0]);
        match function {
            Function::Len => reading(list, |list, _, _| list.len as i64),
            Function::Sum => over(list, |items| fitting(items.iter().map(|item| i128::from(*item)).sum::<i128>())),
            Function::Least => over(list, |items| items.iter().copied().min().ok_or(Fault::Failure)),
            Function::Greatest => over(list, |items| items.iter().copied().max().ok_or(Fault::Failure)),
            Function::XorAll => over(list, |items| Ok(items.iter().fold(0, |all, item| all ^ item))),
            Function::GcdAll => {
                over(list, |items| fitting(items.iter().fold(0, |all, item| gcd(all, item.unsigned_abs()))))
            }
            Function::Same => {
                let other = self.list(&arguments[1]);
                reading(list, move |list, registers, meter| {
                    let other = other.run(registers, meter);
                    (registers.spend(list.len, meter)
                        && registers.items[list.range()] == registers.items[other.range()])
                    .into()
                })
            }
            Function::Count => {
                let wanted = self.number(&arguments[1]);
                reading(list, move |list, registers, meter| {
                    let wanted = wanted.run(registers, meter);
                    registers.spend(list.len, meter);
                    registers.items[list.range()].iter().filter(|item| **item == wanted).count() as i64
                })
            }
            _ => {
                let index = self.number(&arguments[1]);
                reading(list, move |list, registers, meter| match index.run(registers, meter) as u64 {
                    index if index < list.len as u64 => registers.items[list.start + index as usize],
                    _ => registers.fail(Fault::Failure),
                })
            }
        }
    }

    /// A slice of a constant list sums in constant time, by the sums of its beginnings.
    fn sum_of_a_given(&mut self, list: &Expr) -> Option<NumberCode> {
        let Expr::Call(Function::Slice, arguments) = list else { return None };
        // Compiling anything else twice would double the work at each level of nesting.
        let is_constant = arguments[0].depends_only_on(&|name| matches!(name.role, crate::expr::Role::Given(_)));
        let ListCode::Constant(whole) = (is_constant && !self.is_folding).then(|| self.list(&arguments[0]))? else {
            return None;
        };
        let mut sums = self.registers.lease.filled(0i64, whole.len + 1).ok()?;
        for (index, item) in self.registers.items[whole.range()].iter().enumerate() {
            sums[index + 1] = sums[index].checked_add(*item)?;
        }
        let ends = self.slice_ends(arguments);
        Some(NumberCode::of(move |registers, meter| {
            let part = ends.of(ListSpan { start: 0, len: whole.len }, registers, meter);
            registers.or_overflow(sums[part.start + part.len].checked_sub(sums[part.start]))
        }))
    }
}

#[test]
fn gcd_is_the_largest_number_that_divides_both() {
    for (a, b) in itertools::iproduct!((0..1200).step_by(6), (0..600).step_by(5).chain(250..260)) {
        assert_eq!(gcd(a, b), (1..=a.max(b)).rfind(|d| a % d == 0 && b % d == 0).unwrap_or(0), "{a}, {b}");
    }
}
