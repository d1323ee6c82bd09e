//! Code for the operations whose value is a list.

use lastone_base::budget::Meter;
use lastone_base::limits;
use lastone_base::natural::big;
use lastone_base::primes::prime_factors;

use super::{Compiler, Fault, ListCode, ListSpan, NumberCode, Registers};
use crate::expr::{Expr, Function, rows};

/// The two ends of a slice.
pub(super) struct Ends(NumberCode, Option<NumberCode>);

impl Ends {
    #[inline(always)]
    pub(super) fn of(&self, list: ListSpan, registers: &mut Registers, meter: &mut Meter) -> ListSpan {
        let len = list.len as i64;
        let place = |end: i64| (if end < 0 { (end + len).max(0) } else { end.min(len) }) as usize;
        let first = place(self.0.run(registers, meter));
        let end = self.1.as_ref().map_or(list.len, |end| place(end.run(registers, meter)));
        ListSpan { start: list.start + first, len: end.saturating_sub(first) }
    }
}

/// Code that copies a list and rearranges the copy.
fn rearranged(list: ListCode, rearrange: fn(&mut [i64])) -> ListCode {
    ListCode::of(move |registers, meter| {
        let list = list.run(registers, meter);
        let copy = registers.copy(list, meter);
        rearrange(&mut registers.items[copy.range()]);
        copy
    })
}

/// Pushes `len` numbers from `first` up.
fn count_up(first: i64, len: i128, registers: &mut Registers, meter: &mut Meter) -> ListSpan {
    let (start, len) = (registers.items.len(), usize::try_from(len.max(0)).unwrap_or(usize::MAX));
    if registers.make_room(len, meter) {
        registers.items.extend((0..len as i64).map(|offset| first + offset));
    }
    registers.since(start)
}

fn distinct(list: ListSpan, registers: &mut Registers, meter: &mut Meter) -> ListSpan {
    let sorted = registers.copy(list, meter);
    let taken = registers.copy(list, meter);
    let start = registers.items.len();
    if registers.make_room(list.len, meter) {
        let items = &mut registers.items;
        items[sorted.range()].sort_unstable();
        items[taken.range()].fill(0);
        for place in list.range() {
            let item = items[place];
            let rank = items[sorted.range()].partition_point(|other| *other < item);
            if std::mem::replace(&mut items[taken.start + rank], 1) == 0 {
                items.push(item);
            }
        }
    }
    registers.since(start)
}

fn digits(number: i64, registers: &mut Registers, meter: &mut Meter) -> ListSpan {
    let start = registers.items.len();
    if number < 0 {
        return registers.fail(Fault::Failure);
    } else if registers.make_room(19, meter) {
        let shortened = std::iter::successors(Some(number), |rest| Some(rest / 10).filter(|rest| *rest > 0));
        registers.items.extend(shortened.map(|rest| rest % 10));
        registers.items[start..].reverse();
    }
    registers.since(start)
}

fn divisors(number: i64, registers: &mut Registers, meter: &mut Meter) -> ListSpan {
    let start = registers.items.len();
    if number <= 0 {
        return if number < 0 { registers.fail(Fault::Failure) } else { ListSpan::default() };
    }
    let mut primes = registers.within_budget(prime_factors(&big(number as u64), meter)).unwrap_or_default();
    primes.sort_unstable();
    if registers.make_room(primes.chunk_by(u64::eq).map(|same| same.len() + 1).product(), meter) {
        let items = &mut registers.items;
        items.push(1);
        for same in primes.chunk_by(u64::eq) {
            for place in start..start + (items.len() - start) * same.len() {
                items.push(items[place] * same[0] as i64);
            }
        }
        items[start..].sort_unstable();
    }
    registers.since(start)
}

impl Compiler<'_, '_> {
    pub(super) fn slice_ends(&mut self, arguments: &[Expr]) -> Ends {
        Ends(self.number(&arguments[1]), arguments.get(2).map(|end| self.number(end)))
    }

    pub(super) fn list_operation(&mut self, expr: &Expr) -> ListCode {
        match expr {
            Expr::If(condition, then, otherwise) => {
                let (condition, then, otherwise) = (self.number(condition), self.list(then), self.list(otherwise));
                ListCode::of(move |regs, meter| {
                    if condition.run(regs, meter) != 0 { &then } else { &otherwise }.run(regs, meter)
                })
            }
            Expr::List(items) => {
                // A long list of constants needs no code for each.
                if let Some(numbers) = items.iter().map(Expr::constant).collect::<Option<Vec<_>>>()
                    && let Ok(super::Constant::List(list)) = self.words(numbers.into_iter())
                {
                    return ListCode::Constant(list);
                }
                let items: Vec<NumberCode> = items.iter().map(|item| self.number(item)).collect();
                ListCode::of(move |registers, meter| {
                    let start = registers.items.len();
                    if registers.make_room(items.len(), meter) {
                        for item in &items {
                            let item = item.run(registers, meter);
                            registers.items.push(item);
                        }
                    }
                    registers.since(start)
                })
            }
            Expr::Comprehension(item, clauses) => {
                let (loops, item) = self.within(clauses, false, |compiler| compiler.number(item));
                ListCode::of(move |registers, meter| {
                    let (start, outer) = (registers.items.len(), registers.gathered.len());
                    loops.run(&mut [], registers, meter, &mut |registers, meter| {
                        let item = item.run(registers, meter);
                        let pushed = registers.lease.push(&mut registers.gathered, item);
                        registers.within_budget(pushed);
                        registers.gathered.len() - outer <= limits::LIST_ITEMS
                    });
                    if registers.make_room(registers.gathered.len() - outer, meter) {
                        registers.items.extend_from_slice(&registers.gathered[outer..]);
                    }
                    registers.gathered.truncate(outer);
                    registers.since(start)
                })
            }
            Expr::Call(function, arguments) if arguments[0].is_list() => self.made_of_a_list(*function, arguments),
            Expr::Call(Function::Range, ends) => {
                let (first, last) = (self.number(&ends[0]), self.number(&ends[1]));
                ListCode::of(move |registers, meter| {
                    let (first, last) = (first.run(registers, meter), last.run(registers, meter));
                    count_up(first, i128::from(last) - i128::from(first) + 1, registers, meter)
                })
            }
            Expr::Call(function, arguments) => {
                let (number, make) =
                    (self.number(&arguments[0]), if *function == Function::Digits { digits } else { divisors });
                ListCode::of(move |registers, meter| make(number.run(registers, meter), registers, meter))
            }
            _ => unreachable!("the types were checked"),
        }
    }

    fn made_of_a_list(&mut self, function: Function, arguments: &[Expr]) -> ListCode {
        let list = self.list(&arguments[0]);
        match function {
            Function::Slice => {
                let ends = self.slice_ends(arguments);
                ListCode::of(move |registers, meter| ends.of(list.run(registers, meter), registers, meter))
            }
            Function::Join => {
                let other = self.list(&arguments[1]);
                ListCode::of(move |registers, meter| {
                    let (list, other) = (list.run(registers, meter), other.run(registers, meter));
                    let start = registers.items.len();
                    if registers.make_room(list.len + other.len, meter) {
                        registers.items.extend_from_within(list.range());
                        registers.items.extend_from_within(other.range());
                    }
                    registers.since(start)
                })
            }
            Function::Repeat => {
                let times = self.number(&arguments[1]);
                ListCode::of(move |registers, meter| {
                    let (list, times) = (list.run(registers, meter), times.run(registers, meter));
                    let len = usize::try_from(times.max(0)).unwrap_or(usize::MAX).saturating_mul(list.len);
                    let start = registers.items.len();
                    if registers.make_room(len, meter) {
                        (0..len / list.len.max(1)).for_each(|_| registers.items.extend_from_within(list.range()));
                    }
                    registers.since(start)
                })
            }
            Function::Row => {
                let index = self.number(&arguments[1]);
                ListCode::of(move |registers, meter| {
                    let (list, index) = (list.run(registers, meter), index.run(registers, meter));
                    let item = |at: usize| (*registers.items[list.range()].get(at)?).try_into().ok();
                    match index.try_into().ok().and_then(|index| rows::place(index, list.len, item)) {
                        Some(row) => ListSpan { start: list.start + row.start, len: row.len() },
                        None => registers.fail(Fault::Failure),
                    }
                })
            }
            Function::Indices => {
                ListCode::of(move |regs, meter| count_up(0, list.run(regs, meter).len as i128, regs, meter))
            }
            Function::Sorted => rearranged(list, <[i64]>::sort_unstable),
            Function::Reversed => rearranged(list, <[i64]>::reverse),
            _ => ListCode::of(move |registers, meter| distinct(list.run(registers, meter), registers, meter)),
        }
    }
}
