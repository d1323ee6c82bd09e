//! Bounds on the numbers of a program, from bounds on each of its inputs. They hold for certain, and may be loose.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Plan, new_number};
use crate::expr::{Clause, Domain, Expr, Function, Op, Sort};
use crate::program::{MoveRule, Operation, Program, Variable};

/// A bound that still grows after this many moves is given up.
const ROUNDS: usize = 24;
/// No number below 2^64 has more divisors.
const MOST_DIVISORS: f64 = 184_320.0;

/// What a number, or each number in a list, lies within.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
    /// The most items of a list, and of each list in it.
    pub len: f64,
}

impl Extent {
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, len: f64::INFINITY };

    pub fn between(low: f64, high: f64) -> Self {
        Self { low, high, len: 0.0 }
    }

    /// The largest size of a number, without its sign.
    pub fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    fn or(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), len: self.len.max(other.len) }
    }

    /// The part of it that `variable` can hold.
    fn held_by(self, variable: &Variable) -> Self {
        if variable.is_signed { self } else { Self { low: self.low.max(0.0), high: self.high.max(0.0), ..self } }
    }

    fn with_len(self, len: f64) -> Self {
        Self { len: len.max(0.0), ..self }
    }

    /// The numbers of at most this `size`, with negative ones only if `self` has some.
    fn up_to(self, size: f64) -> Self {
        Self::between(if self.low < 0.0 { -size } else { 0.0 }, size)
    }

    fn times(self, other: Self) -> Self {
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let with = |a: f64| Self::between(product(a, other.low), product(a, other.high));
        let turned = |own: Self| own.or(Self::between(own.high, own.low));
        turned(with(self.low)).or(turned(with(self.high)))
    }

    /// What any bits of these numbers can make.
    fn bits(self) -> Self {
        let past = (self.size() + 1.0).log2().ceil().exp2();
        Self::between(if self.low < 0.0 { -past } else { 0.0 }, past - 1.0)
    }
}

/// The extents of the names in sight. A name that has none may be anything.
#[derive(Clone, Debug, Default)]
pub struct Ranges {
    names: HashMap<Arc<str>, Extent>,
    /// The largest size of any number that was bounded so far.
    pub peak: f64,
}

impl Ranges {
    pub fn set(&mut self, name: &str, extent: Extent) {
        self.peak = self.peak.max(extent.size());
        self.names.insert(name.into(), extent);
    }

    pub fn get(&self, name: &str) -> Extent {
        self.names.get(name).copied().unwrap_or(Extent::ANY)
    }

    pub fn of(&mut self, expr: &Expr) -> Extent {
        let extent = match expr {
            Expr::Number(number) => Extent::between(number.to_f64().value(), number.to_f64().value()),
            Expr::Name(name) => self.get(&name.text),
            Expr::Var(var) => self.get(var.name()),
            Expr::Negate(inner) => self.of(inner).times(Extent::between(-1.0, -1.0)),
            Expr::Binary(op, left, right) => {
                let (a, b) = (self.of(left), self.of(right));
                self.operation(*op, a, b)
            }
            Expr::If(condition, then, otherwise) => {
                self.of(condition);
                self.of(then).or(self.of(otherwise))
            }
            Expr::Not(inner) | Expr::InFamily(inner, _) => {
                self.of(inner);
                Extent::between(0.0, 1.0)
            }
            Expr::List(items) => {
                let all = items.iter().map(|item| self.of(item)).reduce(Extent::or);
                let all = all.unwrap_or(Extent::between(0.0, 0.0));
                let holds_lists = items.iter().any(Expr::is_list);
                all.with_len((items.len() as f64).max(if holds_lists { all.len } else { 0.0 }))
            }
            Expr::Comprehension(item, clauses) => {
                let outer = self.names.clone();
                let turns = self.enter_all(clauses);
                let items = self.of(item);
                self.names = outer;
                items.with_len(turns.max(if item.is_list() { items.len } else { 0.0 }))
            }
            Expr::Call(Function::Item, of) if matches!(&of[0], Expr::Name(rows) if rows.sort == Sort::Lists) => {
                Extent::between(0.0, self.of(&of[0]).len)
            }
            Expr::Call(function, arguments) => match (function, &arguments[..]) {
                (Function::Slice, [list, start, end @ Expr::Binary(Op::Add, base, width)]) if **base == *start => {
                    let list = self.of(list);
                    let ends_are_natural = self.of(start).low >= 0.0 && self.of(end).low >= 0.0;
                    if ends_are_natural { list.with_len(list.len.min(self.of(width).high)) } else { list }
                }
                _ => {
                    let parts: Vec<Extent> = arguments.iter().map(|argument| self.of(argument)).collect();
                    call(*function, parts[0], parts[parts.len() - 1])
                }
            },
        };
        // Infinity less infinity is no number.
        let extent = if extent.low.is_nan() || extent.high.is_nan() { Extent::ANY } else { extent };
        self.peak = self.peak.max(extent.size());
        extent
    }

    fn operation(&mut self, op: Op, a: Extent, b: Extent) -> Extent {
        let is_natural = a.low >= 0.0 && b.low >= 0.0;
        match op {
            _ if op.level() <= Op::COMPARISON => Extent::between(0.0, 1.0),
            Op::Add => Extent::between(a.low + b.low, a.high + b.high),
            Op::Sub => Extent::between(a.low - b.high, a.high - b.low),
            Op::Mul => a.times(b),
            Op::Div if is_natural => Extent::between(0.0, (a.high / b.low.max(1.0)).floor()),
            Op::Div => Extent::between(-a.size(), a.size()),
            Op::Rem => Extent::between((b.low + 1.0).min(0.0), (b.high - 1.0).max(0.0)),
            Op::Pow => a.up_to(a.size().max(1.0).powf(b.high.max(0.0))),
            Op::Min => Extent::between(a.low.min(b.low), a.high.min(b.high)),
            Op::Max => Extent::between(a.low.max(b.low), a.high.max(b.high)),
            Op::Gcd => Extent::between(0.0, a.or(b).size()),
            Op::BitAnd if is_natural => Extent::between(0.0, a.high.min(b.high)),
            Op::ShiftLeft | Op::ShiftRight => {
                // A machine shifts by no more places than its numbers have.
                self.peak = self.peak.max(b.high.exp2());
                a.up_to(a.size() * if op == Op::ShiftLeft { b.high.max(0.0).exp2() } else { 1.0 })
            }
            _ => a.or(b).bits(),
        }
    }

    /// Notes what holds within the `clauses`, and returns the most ways through them.
    pub fn enter_all(&mut self, clauses: &[Clause]) -> f64 {
        let mut ways = 1.0;
        for clause in clauses {
            let (name, domain) = match clause {
                Clause::For(name, domain) => (name, domain),
                Clause::If(condition) => {
                    self.of(condition);
                    self.assume(condition, true);
                    continue;
                }
            };
            let (item, turns) = match domain {
                Domain::Range(first, last) => {
                    let range = call(Function::Range, self.of(first), self.of(last));
                    (range, range.len)
                }
                Domain::Items(list) => {
                    let items = self.of(list);
                    (items, items.len)
                }
                Domain::Subsets(list) => (self.of(list), self.of(list).len.exp2()),
                Domain::Partitions(total) => {
                    let total = self.of(total).high.max(0.0);
                    (Extent { low: 1.0, high: total, len: total }, (2.6 * total.sqrt()).exp())
                }
            };
            self.set(&name.text, item);
            ways *= turns.max(1.0);
        }
        ways
    }

    /// Narrows the names that `condition` compares.
    fn assume(&mut self, condition: &Expr, holds: bool) {
        let Expr::Binary(op, a, b) = condition else { return };
        match (op, holds) {
            (Op::And, true) | (Op::Or, false) => [a, b].into_iter().for_each(|part| self.assume(part, holds)),
            (Op::Less, true) | (Op::AtLeast, false) => self.assume_below(a, b, 1.0),
            (Op::AtMost, true) | (Op::Greater, false) => self.assume_below(a, b, 0.0),
            (Op::Greater, true) | (Op::AtMost, false) => self.assume_below(b, a, 1.0),
            (Op::AtLeast, true) | (Op::Less, false) => self.assume_below(b, a, 0.0),
            _ => {}
        }
    }

    fn assume_below(&mut self, small: &Expr, large: &Expr, gap: f64) {
        let (a, b) = (self.of(small), self.of(large));
        if let Expr::Name(name) = small {
            self.names.insert(name.text.clone(), Extent { high: a.high.min(b.high - gap).max(a.low), ..a });
        }
        if let Expr::Name(name) = large {
            self.names.insert(name.text.clone(), Extent { low: b.low.max(a.low + gap).min(b.high), ..b });
        }
    }

    /// Adds the variables of `program` as they start.
    pub fn start(&mut self, program: &Program) {
        self.set("player", Extent::between(1.0, 2.0));
        for variable in &program.variables {
            let start = variable.start.as_ref().map_or(self.get(&variable.name.text), |start| self.of(start));
            self.set(&variable.name.text, start.held_by(variable));
        }
    }

    /// What holds where `rule` of `program` makes a move, and the most ways in which it can.
    pub fn within(&self, program: &Program, rule: &MoveRule) -> (Self, f64) {
        let mut within = self.clone();
        for ending in &program.endings {
            within.of(&ending.condition);
            within.assume(&ending.condition, false);
        }
        let ways = within.enter_all(&rule.clauses);
        rule.exprs().for_each(|expr| _ = within.of(expr));
        (within, ways)
    }

    /// What `rule` makes of a variable.
    fn after(&mut self, program: &Program, rule: &MoveRule, variable: usize) -> Extent {
        let mut new = self.get(&program.variables[variable].name.text);
        if let Some(number) = new_number(program, rule, variable) {
            return self.of(&number);
        }
        for change in rule.assignments.iter().filter(|change| change.variable == variable) {
            let value = self.of(&change.value);
            new = match (change.operation, &change.index) {
                (Operation::Set, None) => value,
                (Operation::Add, None) => call(Function::Join, new, value),
                (Operation::Subtract, None) => new,
                (Operation::Set, Some(_)) => new.or(value.with_len(0.0)),
                (Operation::Add, Some(_)) => new.or(self.operation(Op::Add, new, value)),
                (Operation::Subtract, Some(_)) => new.or(self.operation(Op::Sub, new, value)),
            };
        }
        self.peak = self.peak.max(new.size());
        new
    }
}

/// `function` of arguments of which `a` is the first and `b` the last.
fn call(function: Function, a: Extent, b: Extent) -> Extent {
    let natural = |high: f64| Extent::between(0.0, high.max(0.0));
    let bits = (a.size() + 1.0).log2().ceil();
    match function {
        Function::Isqrt => natural(a.size().sqrt()),
        Function::Abs | Function::Lowbit | Function::GcdAll => natural(a.size()),
        Function::Popcount | Function::Log2 => natural(bits),
        Function::Len | Function::Count => natural(a.len),
        Function::Sum => a.times(natural(a.len)),
        Function::XorAll => a.bits(),
        Function::Range => Extent { low: a.low, high: b.high.max(a.low), len: (b.high - a.low + 1.0).max(0.0) },
        Function::Join => a.or(b).with_len(a.len + b.len),
        Function::Repeat => a.with_len(natural(a.len).times(b).high),
        Function::Indices => natural(a.len - 1.0).with_len(a.len),
        Function::Digits => natural(9.0).with_len(bits + 1.0),
        Function::Divisors => {
            let most = if bits <= 64.0 { MOST_DIVISORS } else { f64::INFINITY };
            Extent { low: 1.0, high: a.high.max(1.0), len: most.min(2.0 * a.size().sqrt()) }
        }
        Function::Least | Function::Greatest | Function::Item => a,
        _ if function.makes_a_list() => a,
        _ => natural(1.0),
    }
}

impl Plan<'_> {
    /// The ranges of all positions that play reaches from those of the `start`.
    pub fn ranges_in_play(&self, start: &Ranges) -> Ranges {
        let mut ranges = start.clone();
        for round in 0.. {
            let mut next = self.one_move_on(&ranges, &ranges);
            if next.names == ranges.names {
                break;
            }
            for (name, extent) in next.names.iter_mut().filter(|_| round >= ROUNDS) {
                let old = ranges.get(name);
                let widened = |new: f64, old: f64| if new == old { old } else { (new - old) * f64::INFINITY };
                *extent = Extent {
                    low: widened(extent.low, old.low),
                    high: widened(extent.high, old.high),
                    len: widened(extent.len, old.len),
                };
            }
            ranges = next;
        }
        // The tests of the moves may bound again what was given up.
        let mut ranges = self.one_move_on(&ranges, start);
        ranges.peak = ranges.names.values().fold(start.peak, |peak, extent| peak.max(extent.size()));
        ranges
    }

    /// `known`, with what one move from `ranges` reaches.
    fn one_move_on(&self, ranges: &Ranges, known: &Ranges) -> Ranges {
        let mut next = known.clone();
        for rule in &self.rules {
            let (mut within, _) = ranges.within(self.program, rule);
            for (index, variable) in self.program.variables.iter().enumerate() {
                let new = within.after(self.program, rule, index);
                let len = if variable.name.is_list() { new.len } else { 0.0 };
                let new = Extent { len, ..new.held_by(variable) };
                next.names.insert(variable.name.text.clone(), next.get(&variable.name.text).or(new));
            }
        }
        next
    }
}
