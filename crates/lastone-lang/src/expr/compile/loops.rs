//! Code for `for`s and `if`s, which can stop at one way through them and go on there later.

use lastone_base::budget::{Lease, Meter};

use super::{Compiler, Fault, ListCode, NumberCode, Registers};
use crate::expr::exact::next_partition;
use crate::expr::{Clause, Domain, Expr, Function, Op};

pub struct Loops {
    /// The `if`s before the first `for`.
    tests: Vec<NumberCode>,
    levels: Vec<Level>,
}

/// A `for`, and the `if`s after it.
struct Level {
    slot: usize,
    round: Round,
    tests: Vec<NumberCode>,
    /// About how many steps one turn takes.
    work: usize,
}

enum Round {
    Range(NumberCode, NumberCode),
    /// With whether to skip an item that equals the one before.
    Items(ListCode, bool),
    Subsets(ListCode),
    Partitions(NumberCode),
}

impl Compiler<'_, '_> {
    /// Compiles the clauses, and then runs `inside` with their names in scope.
    ///
    /// With `skips_repeats`, a way that only repeats the one before may be left out.
    pub fn within<T>(
        &mut self,
        clauses: &[Clause],
        skips_repeats: bool,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Loops, T) {
        let outer = self.locals.len();
        let mut loops = Loops { tests: Vec::new(), levels: Vec::new() };
        for clause in clauses {
            let (name, domain) = match clause {
                Clause::For(name, domain) => (name, domain),
                Clause::If(condition) => {
                    let test = self.number(condition);
                    loops.levels.last_mut().into_iter().for_each(|level| level.work += condition.operators());
                    loops.levels.last_mut().map_or(&mut loops.tests, |level| &mut level.tests).push(test);
                    continue;
                }
            };
            let round = match domain {
                Domain::Range(first, last) => Round::Range(self.number(first), self.number(last)),
                Domain::Items(Expr::Call(Function::Indices, list)) => {
                    let last = Expr::binary(Op::Sub, Expr::Call(Function::Len, list.clone()), Expr::number(1));
                    Round::Range(self.number(&Expr::number(0)), self.number(&last))
                }
                Domain::Items(list) => Round::Items(self.list(list), skips_repeats),
                Domain::Subsets(list) => Round::Subsets(self.list(list)),
                Domain::Partitions(total) => Round::Partitions(self.number(total)),
            };
            let slot = self.new_slot(0);
            self.locals.push((name.text.clone(), slot));
            loops.levels.push(Level { slot, round, tests: Vec::new(), work: 8 });
        }
        let result = inside(self);
        self.locals.truncate(outer);
        (loops, result)
    }
}

#[inline(always)]
fn pass(tests: &[NumberCode], registers: &mut Registers, meter: &mut Meter) -> bool {
    tests.iter().all(|test| test.run(registers, meter) != 0)
}

impl Loops {
    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Visits each way from `cursor` on, and returns whether it got to the end, with `cursor` all zeros again.
    ///
    /// It stops at a fault, or when `visit` returns false, and `cursor` then marks that way. An empty one starts at 0.
    #[inline(always)]
    pub fn run(
        &self,
        cursor: &mut [u64],
        registers: &mut Registers,
        meter: &mut Meter,
        visit: &mut impl FnMut(&mut Registers, &mut Meter) -> bool,
    ) -> bool {
        if !pass(&self.tests, registers, meter) {
            return registers.fault.is_none();
        }
        if self.levels.is_empty() {
            visit(registers, meter)
        } else {
            run_levels(&self.levels, cursor, registers, meter, visit)
        }
    }
}

fn run_levels(
    levels: &[Level],
    cursor: &mut [u64],
    registers: &mut Registers,
    meter: &mut Meter,
    visit: &mut impl FnMut(&mut Registers, &mut Meter) -> bool,
) -> bool {
    let (level, inner) = (&levels[0], &levels[1..]);
    let (mut unkept, kept) = (0, registers.items.len());
    let (place, rest) = cursor.split_first_mut().unwrap_or((&mut unkept, &mut []));
    let (mut list, mut first, mut parts) = (Default::default(), 0, Vec::new());
    let mut lease_of_parts = None;
    let turns = match &level.round {
        Round::Range(low, high) => {
            first = low.run(registers, meter);
            let last = high.run(registers, meter);
            if last < first { 0 } else { last.abs_diff(first).saturating_add(1) }
        }
        Round::Items(items, _) => {
            list = items.run(registers, meter);
            list.len as u64
        }
        Round::Subsets(items) => {
            list = items.run(registers, meter);
            if list.len < 64 { 1 << list.len } else { u64::MAX }
        }
        Round::Partitions(total) => {
            let lease = lease_of_parts.insert(meter.budget().lease());
            partition_at(total.run(registers, meter), *place, &mut parts, lease, registers, meter)
        }
    };
    let (mut turn, top) = (*place, registers.items.len());
    while turn < turns && registers.spend(level.work, meter) {
        match level.round {
            Round::Range(..) => registers.numbers[level.slot] = first.wrapping_add(turn as i64),
            Round::Items(_, skips_repeats) => {
                let at = list.start + turn as usize;
                if skips_repeats && turn > 0 && registers.items[at] == registers.items[at - 1] {
                    turn += 1;
                    continue;
                }
                registers.numbers[level.slot] = registers.items[at];
            }
            _ => {
                registers.items.truncate(top);
                if registers.make_room(list.len.min(64) + parts.len(), meter) {
                    for bit in (0..list.len.min(64)).filter(|bit| turn >> bit & 1 == 1) {
                        registers.items.push(registers.items[list.start + bit]);
                    }
                    registers.items.extend_from_slice(&parts);
                }
                registers.lists[level.slot] = registers.since(top);
            }
        }
        if pass(&level.tests, registers, meter)
            && !(if inner.is_empty() {
                visit(registers, meter)
            } else {
                run_levels(inner, rest, registers, meter, visit)
            })
        {
            *place = turn;
            registers.items.truncate(kept);
            return false;
        }
        if matches!(level.round, Round::Partitions(_)) && !next_partition(&mut parts) {
            break;
        }
        turn += 1;
    }
    *place = 0;
    registers.items.truncate(kept);
    registers.fault.is_none()
}

/// Puts the partition with this `index` in `parts`, and returns a bound on the number of partitions.
#[cold]
fn partition_at(
    total: i64,
    index: u64,
    parts: &mut Vec<i64>,
    lease: &mut Lease,
    registers: &mut Registers,
    meter: &mut Meter,
) -> u64 {
    let Ok(total) = u64::try_from(total) else { return 0 };
    let Ok(total) = usize::try_from(total) else { return registers.fail(Fault::Failure) };
    if !registers.make_room(total, meter) || !registers.spend(4 * index as usize, meter) {
        return 0;
    }
    if let Err(error) = lease.reserve(parts, total) {
        return registers.fail(Fault::Budget(error));
    }
    parts.resize(total, 1);
    (0..index).for_each(|_| _ = next_partition(parts));
    u64::MAX
}
