//! The compiled changes of a move.

use lastone_base::budget::Meter;

use super::layout::{BitLayout, Field, Packing, bits_of, mask};
use crate::expr::compile::{Compiler, Fault, ListCode, ListSpan, Loops, NumberCode, Registers};
use crate::expr::{Expr, Function, Op, Sort};
use crate::program::{MoveRule, Operation, Program};
use crate::search::Node;

pub(super) struct CompiledMove {
    pub loops: Loops,
    pub updates: Vec<Update>,
    /// The parts of a split, in which no run of copies is longer than two.
    pub split: Option<ListCode>,
    pub gain: Option<NumberCode>,
    /// About how many steps it takes to try the move.
    pub work: usize,
}

/// All that a move does to one variable.
pub(super) struct Update {
    pub variable: usize,
    sort: Sort,
    /// The least that a number of it may be.
    least: i64,
    edits: Vec<(Operation, Edit)>,
}

enum Edit {
    Number(NumberCode),
    Item(NumberCode, NumberCode),
    List(ListCode),
}

impl CompiledMove {
    pub(super) fn new(program: &Program, rule: &MoveRule, compiler: &mut Compiler) -> Self {
        let (loops, (updates, split, gain)) = compiler.within(&rule.clauses, true, |compiler| {
            let mut updates: Vec<Update> = Vec::new();
            for to in rule.assignments.iter().filter(|to| !program.is_split(to)) {
                let edit = match &to.index {
                    Some(index) => Edit::Item(compiler.number(index), compiler.number(&to.value)),
                    None if to.value.is_list() => Edit::List(compiler.list(&to.value)),
                    None => Edit::Number(compiler.number(&to.value)),
                };
                let (variable, sort) = (to.variable, program.variables[to.variable].name.sort);
                let least = if program.variables[variable].is_signed { i64::MIN } else { 0 };
                match updates.iter_mut().find(|update| update.variable == variable) {
                    Some(update) => update.edits.push((to.operation, edit)),
                    None => updates.push(Update { variable, sort, least, edits: vec![(to.operation, edit)] }),
                }
            }
            let split = program.split_of(rule).map(|parts| compiler.list(&with_few_copies(parts)));
            (updates, split, rule.gain.as_ref().map(|gain| compiler.number(gain)))
        });
        Self { loops, updates, split, gain, work: 8 + rule.exprs().map(Expr::operators).sum::<usize>() }
    }
}

/// Equal heaps cancel in pairs. One pair stays, since it may be negative or have no end.
fn with_few_copies(parts: &Expr) -> Expr {
    match parts {
        Expr::If(condition, then, otherwise) => {
            Expr::If(condition.clone(), Box::new(with_few_copies(then)), Box::new(with_few_copies(otherwise)))
        }
        Expr::Call(Function::Join, lists) => Expr::Call(Function::Join, lists.iter().map(with_few_copies).collect()),
        Expr::Call(Function::Repeat, arguments) => {
            let parity = Expr::binary(Op::BitAnd, arguments[1].clone(), Expr::number(1));
            let times = Expr::binary(Op::Min, arguments[1].clone(), Expr::binary(Op::Sub, Expr::number(2), parity));
            Expr::Call(Function::Repeat, vec![with_few_copies(&arguments[0]), times])
        }
        _ => parts.clone(),
    }
}

#[inline(always)]
fn changed(old: i64, operation: Operation, value: i64, registers: &mut Registers) -> i64 {
    match operation {
        Operation::Set => value,
        Operation::Add => registers.or_overflow(old.checked_add(value)),
        Operation::Subtract => registers.or_overflow(old.checked_sub(value)),
    }
}

impl Update {
    #[inline(always)]
    fn number(&self, registers: &mut Registers, meter: &mut Meter) -> i64 {
        let mut number = registers.numbers[Registers::slot_of(self.variable)];
        for (operation, edit) in &self.edits {
            if let Edit::Number(value) = edit {
                number = changed(number, *operation, value.run(registers, meter), registers);
            }
        }
        number
    }

    /// The new value on the stack, a number as a list of one, unless there is no such move.
    pub(super) fn pushed(&self, registers: &mut Registers, meter: &mut Meter) -> Option<ListSpan> {
        if self.sort == Sort::Number {
            let number = self.number(registers, meter);
            registers.items.push(number);
            return (number >= self.least).then(|| registers.since(registers.items.len() - 1));
        }
        let old = registers.lists[Registers::slot_of(self.variable)];
        let is_replaced = matches!(self.edits[0], (Operation::Set, Edit::List(_)));
        let start = registers.copy(if is_replaced { ListSpan::default() } else { old }, meter).start;
        let mut was_there = true;
        for (operation, edit) in &self.edits {
            let end = registers.items.len();
            match edit {
                Edit::List(list) => {
                    let list = list.run(registers, meter);
                    was_there &= edit_whole(start..end, *operation, list, registers, meter);
                }
                Edit::Item(index, value) => match (index.run(registers, meter) as u64, value.run(registers, meter)) {
                    (index, _) if index >= (end - start) as u64 => registers.fail(Fault::Failure),
                    (index, value) => {
                        let place = start + index as usize;
                        registers.items[place] = changed(registers.items[place], *operation, value, registers);
                    }
                },
                Edit::Number(_) => unreachable!("the types were checked"),
            }
        }
        if self.sort == Sort::Bag {
            registers.items[start..].sort_unstable();
        }
        (was_there && registers.items[start..].iter().all(|item| *item >= self.least)).then(|| registers.since(start))
    }

    /// Changes the variable's field in `node`, and returns whether there is such a move.
    ///
    /// Where the new value is too wide, it leaves the number of bits that it needs in `outgrown`.
    #[inline(always)]
    pub(super) fn repack(
        &self,
        node: &mut Node,
        layout: &BitLayout,
        outgrown: &mut Option<(usize, u32)>,
        registers: &mut Registers,
        meter: &mut Meter,
    ) -> bool {
        let Field { shift, shape } = &layout.fields[self.variable];
        let (number, shift, bits) = match (shape, self.sort, &self.edits[..]) {
            (Packing::Cells { bits, .. }, Sort::Number, _) => (self.number(registers, meter), *shift, *bits),
            (Packing::Cells { len, bits }, Sort::List, [(operation, Edit::Item(index, value))]) => {
                let (index, value) = (index.run(registers, meter) as u64, value.run(registers, meter));
                if index >= u64::from(*len) {
                    return registers.fail(Fault::Failure);
                }
                let shift = shift + index as u32 * bits;
                (changed((*node >> shift & mask(*bits)) as i64, *operation, value, registers), shift, *bits)
            }
            (Packing::Subset(all), ..) => return self.remove(node, *shift, all, registers, meter),
            _ => {
                let Some(list) = self.pushed(registers, meter) else { return false };
                let items = &registers.items[list.range()];
                match shape.pack(items) {
                    Some(word) => *node = *node & !(mask(shape.bits()) << shift) | word << shift,
                    None => *outgrown = Some((self.variable, bits_of(items.iter().copied().max().unwrap_or(0)))),
                }
                return true;
            }
        };
        if number >> bits != 0 {
            *outgrown = Some((self.variable, bits_of(number)));
        }
        *node = *node & !(mask(bits) << shift) | (number as u64) << shift;
        number >= 0
    }

    #[inline]
    fn remove(&self, node: &mut Node, shift: u32, all: &[i64], registers: &mut Registers, meter: &mut Meter) -> bool {
        let mut was_there = true;
        for (_, edit) in &self.edits {
            let Edit::List(list) = edit else { unreachable!("a subset is changed by removing lists") };
            let list = list.run(registers, meter);
            for item in &registers.items[list.range()] {
                // Mostly the items are a run of numbers, and each stands where its value says.
                let guess = item.wrapping_sub(all.first().copied().unwrap_or(0)) as usize;
                let is_last = all.get(guess) == Some(item) && all.get(guess + 1) != Some(item);
                let end = if is_last { guess + 1 } else { all.partition_point(|other| other <= item) };
                let left = *node >> shift & mask(end as u32);
                match left.checked_ilog2().filter(|place| all[*place as usize] == *item) {
                    Some(place) => *node ^= 1 << (shift + place),
                    None => was_there = false,
                }
            }
        }
        was_there
    }
}

/// Applies `list` to the items in `place`, which are then the top of the stack. Returns whether all to take was there.
fn edit_whole(
    place: std::ops::Range<usize>,
    operation: Operation,
    list: ListSpan,
    registers: &mut Registers,
    meter: &mut Meter,
) -> bool {
    let (start, mut end, mut was_there) = (place.start, place.end, true);
    if operation == Operation::Subtract {
        for taken in list.range() {
            if !registers.spend(end - start, meter) {
                break;
            }
            match registers.items[start..end].iter().position(|item| *item == registers.items[taken]) {
                Some(found) => {
                    registers.items.copy_within(start + found + 1..end, start + found);
                    end -= 1;
                }
                None => was_there = false,
            }
        }
    } else {
        let to = if operation == Operation::Set { start } else { end };
        if registers.make_room(to - start + list.len, meter) {
            end = to + list.len;
            registers.items.resize(registers.items.len().max(end), 0);
            registers.items.copy_within(list.range(), to);
        }
    }
    registers.items.truncate(end);
    was_there
}
