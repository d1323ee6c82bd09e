//! Writes expressions as pseudocode with their meaning kept: division rounds down, and slices are clamped.

use itertools::Itertools;
use lastone_lang::expr::build::call;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort, Var};
use lastone_lang::plan::Known;

use super::lists::{Fold, all_or_any, free_names};
use crate::pseudocode::Draft;

pub(crate) struct Translator<'a> {
    pub code: &'a mut Draft,
    pub(super) known: Known,
    /// What the routine has worked out beforehand: an expression, and the array that stands for it.
    pub(super) prepared: Vec<(Prepared, String)>,
    /// Whether something was written that is not proved to succeed.
    pub(super) may_fail: bool,
    /// Whether that was so within the loops of a table.
    pub(super) table_may_fail: bool,
}

#[derive(PartialEq)]
pub(super) enum Prepared {
    /// The prefix sums of a list.
    Sums(Expr),
    /// Which of the numbers from 0 to this one are members.
    Members(Family, Expr),
}

pub(crate) fn written(name: &Name) -> String {
    // The name of an `after` is its whole text.
    let plain = |c: char| if c.is_alphanumeric() || c == '_' { c.to_string() } else { format!("_{}_", u32::from(c)) };
    format!("${}", name.text.chars().map(plain).join(""))
}

/// `name` as a parameter.
pub(crate) fn declared(name: &Name) -> String {
    let kind = match name.sort {
        Sort::Number => "int",
        Sort::List | Sort::Bag => "[int]",
        Sort::Lists => "[[int]]",
    };
    format!("{}: {kind}", written(name))
}

/// The one value that a loop would run through.
fn sole_value(domain: &Domain) -> Option<&Expr> {
    match domain {
        Domain::Range(first, last) if first == last => Some(first),
        Domain::Items(Expr::List(items)) if items.len() == 1 => items.first(),
        _ => None,
    }
}

impl<'a> Translator<'a> {
    pub(crate) fn new(code: &'a mut Draft) -> Self {
        Self { code, known: Known::default(), prepared: Vec::new(), may_fail: false, table_may_fail: false }
    }

    /// For a formula, whose heaps are not negative and whose givens are at least 1.
    pub(crate) fn of_inputs(code: &'a mut Draft, formula: &Expr) -> Self {
        let mut own = Self::new(code);
        // A prover may give an input another role than the game does.
        for name in free_names(formula).iter().filter(|name| !name.is_list()) {
            let is_given =
                own.code.inputs.iter().any(|input| input.text == name.text && matches!(input.role, Role::Given(_)));
            own.known.assume_floor(name, is_given.into());
        }
        own.known.assume_at_most(&Expr::number(0), &Expr::Var(Var::Heap));
        own
    }

    /// Runs `write` within blocks and assumptions that end with it.
    pub(crate) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (known, depth) = (self.known.clone(), self.code.depth());
        let result = write(self);
        self.known = known;
        self.code.close(depth);
        result
    }

    fn assuming<T>(&mut self, condition: &Expr, holds: bool, write: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|inner| {
            inner.known.assume(condition, holds);
            write(inner)
        })
    }

    /// Opens the block of a `for` or an `if`.
    pub(crate) fn enter(&mut self, clause: &Clause) {
        let head = match clause {
            Clause::If(condition) if self.known.holds(condition) => return,
            Clause::If(Expr::Binary(Op::And, first, second)) => {
                return [first, second].into_iter().for_each(|part| self.enter(&Clause::If((**part).clone())));
            }
            Clause::If(condition) => format!("if {}", self.condition(condition)),
            Clause::For(name, domain) => {
                if let Some(only) = sole_value(domain) {
                    let only = self.value(only);
                    self.code.lines(format!("keep {} = {only}", written(name)));
                    return self.known.enter(clause);
                }
                let domain = match domain {
                    Domain::Range(first, last) => format!("{}..{}", self.value(first), self.value(last)),
                    Domain::Items(Expr::Call(Function::Indices, list)) => {
                        format!("0..len({}) - 1", self.value(&list[0]))
                    }
                    Domain::Items(whole @ Expr::Call(Function::Reversed, list)) => match &list[0] {
                        Expr::Call(Function::Range, ends) => {
                            format!("{} down to {}", self.value(&ends[1]), self.value(&ends[0]))
                        }
                        _ => self.value(whole),
                    },
                    Domain::Items(list) => self.value(list),
                    Domain::Subsets(list) => format!("subsets({})", self.value(list)),
                    Domain::Partitions(total) => format!("partitions({}, 1)", self.value(total)),
                };
                format!("for {} in {domain}", written(name))
            }
        };
        self.code.open(head);
        self.known.enter(clause);
    }

    pub(crate) fn condition(&mut self, expr: &Expr) -> String {
        if let Some((fold, whole @ Expr::Comprehension(item, clauses))) = all_or_any(expr) {
            return self.comprehension(fold, whole, item, clauses);
        }
        match expr {
            Expr::Not(inner) => format!("!{}", self.condition(inner)),
            Expr::Binary(op @ (Op::And | Op::Or), left, right) => {
                let second = self.assuming(left, *op == Op::And, |inner| inner.condition(right));
                format!("({} {} {second})", self.condition(left), op.syntax().0)
            }
            Expr::Binary(op, left, right) if op.level() == Op::COMPARISON => {
                format!("({} {} {})", self.value(left), op.syntax().0, self.value(right))
            }
            Expr::If(condition, then, otherwise) => {
                let then = self.assuming(condition, true, |inner| inner.condition(then));
                let otherwise = self.assuming(condition, false, |inner| inner.condition(otherwise));
                format!("({} ? {then} : {otherwise})", self.condition(condition))
            }
            Expr::InFamily(member, family) => self.membership(member, family),
            Expr::Call(Function::In, parts) => match (self.value(&parts[0]), &parts[1]) {
                (x, Expr::Call(Function::Range, ends)) => {
                    format!("({x} >= {} && {x} <= {})", self.value(&ends[0]), self.value(&ends[1]))
                }
                (x, list) => format!("contains({}, {x})", self.value(list)),
            },
            Expr::Call(Function::Same, lists) => format!("same({})", self.values(lists)),
            _ => format!("({} != 0)", self.value(expr)),
        }
    }

    pub(super) fn membership(&mut self, member: &Expr, family: &Family) -> String {
        let x = self.value(member);
        let covers = |top: &Expr| self.known.at_least(member, 0) && self.known.at_most(member, top);
        let is_for_it =
            |prepared: &Prepared| matches!(prepared, Prepared::Members(own, top) if own == family && covers(top));
        if let Some((_, array)) = self.prepared.iter().find(|(prepared, _)| is_for_it(prepared)) {
            return format!("{array}[{x}]");
        }
        let is_positive = if self.known.at_least(member, 1) { "true".to_owned() } else { format!("{x} > 0") };
        match family {
            Family::Odd => format!("({is_positive} && {x} % 2 == 1)"),
            Family::Even => format!("({is_positive} && {x} % 2 == 0)"),
            Family::Squares => format!("is_square({x})"),
            Family::Cubes => format!("is_cube({x})"),
            Family::Triangular => format!("is_triangular({x})"),
            Family::Fibonacci => format!("is_fibonacci({x})"),
            Family::Factorials => format!("is_factorial({x})"),
            Family::Primes => format!("is_prime({x})"),
            Family::PrimePowers => format!("is_prime_power({x})"),
            Family::PowersOf(base) => format!("is_power_of({x}, {base})"),
        }
    }

    fn values(&mut self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.value(expr)).join(", ")
    }

    /// A number or a list, as an operand.
    pub(crate) fn value(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Number(number) => number.to_string(),
            Expr::Var(var) => format!("${}", var.name()),
            Expr::Name(name) => written(name),
            Expr::Negate(inner) => format!("(-{})", self.value(inner)),
            Expr::List(items) => format!("[{}]", self.values(items)),
            Expr::Comprehension(item, clauses) => self.comprehension(Fold::List, expr, item, clauses),
            Expr::If(condition, then, otherwise) => {
                let then = self.assuming(condition, true, |inner| inner.value(then));
                let otherwise = self.assuming(condition, false, |inner| inner.value(otherwise));
                format!("({} ? {then} : {otherwise})", self.condition(condition))
            }
            Expr::Binary(op, a, b) if op.level() > Op::COMPARISON => self.operation(*op, a, b),
            Expr::Call(function, arguments) if !matches!(function, Function::In | Function::Same) => {
                self.call(*function, arguments)
            }
            _ => format!("int({})", self.condition(expr)),
        }
    }

    /// Whether `value` is proved to be at least `floor`. If not, the code may fail.
    fn needs(&mut self, value: &Expr, floor: u64) -> bool {
        let is_proved = self.known.at_least(value, floor);
        self.may_fail |= !is_proved;
        is_proved
    }

    fn operation(&mut self, op: Op, left: &Expr, right: &Expr) -> String {
        let (a, b) = (self.value(left), self.value(right));
        let is_short_shift = |own: &mut Self| {
            own.needs(right, 0) && (own.code.has_big_integers() || own.known.at_most(right, &Expr::number(62)))
        };
        let function = match op {
            Op::Div | Op::Rem if self.needs(right, 1) && self.known.at_least(left, 0) => None,
            Op::Div => Some("floor_div"),
            Op::Rem => Some("floor_mod"),
            Op::Pow if right.constant() == Some(&2.into()) => return format!("({a} * {a})"),
            Op::Pow if left.constant() == Some(&2.into()) && self.known.at_least(right, 0) => {
                return format!("(1 << {b})");
            }
            Op::Pow => {
                self.needs(right, 0);
                Some("power")
            }
            Op::ShiftLeft if !(is_short_shift(self) && self.known.at_least(left, 0)) => {
                return format!("({a} * power(2, {b}))");
            }
            Op::ShiftRight if !is_short_shift(self) => Some("shifted_right"),
            Op::Min | Op::Max | Op::Gcd => Some(op.syntax().0),
            Op::Xor => return format!("({a} ^ {b})"),
            _ => None,
        };
        function.map_or_else(|| format!("({a} {} {b})", op.syntax().0), |function| format!("{function}({a}, {b})"))
    }

    /// `index`, checked unless it is proved to lie in `list`.
    pub(crate) fn index(&mut self, list: &Expr, index: &Expr) -> String {
        if self.known.at_least(index, 0) && self.known.below(index, &call(Function::Len, list)) {
            return self.value(index);
        }
        self.may_fail = true;
        if self.code.spelling().checks_indices || self.code.limits.is_some() {
            return self.value(index);
        }
        format!("checked({}, len({}))", self.value(index), self.value(list))
    }

    /// The ends of a slice, counted from the front.
    fn ends(&mut self, slice: &[Expr]) -> [String; 2] {
        let size = call(Function::Len, &slice[0]);
        [&slice[1], slice.get(2).unwrap_or(&size)].map(|end| match self.value(end) {
            text if self.known.at_least(end, 0) => text,
            text => format!("slice_end({text}, {})", self.value(&size)),
        })
    }

    /// The sum of a slice from the prefix sums of its list.
    fn sum_of_slice(&mut self, sums: &str, slice: &[Expr]) -> String {
        let size = call(Function::Len, &slice[0]);
        let (start, end) = (&slice[1], slice.get(2).unwrap_or(&size));
        let ([mut first, mut past], len) = (self.ends(slice), self.value(&size));
        if !self.known.at_most(end, &size) {
            past = format!("min({past}, {len})");
        }
        if !(self.known.at_least(start, 0) && self.known.at_most(start, end) && self.known.at_most(start, &size)) {
            first = format!("min({first}, {past})");
        }
        if *start == Expr::number(0) {
            format!("{sums}[{past}]")
        } else {
            format!("({sums}[{past}] - {sums}[{first}])")
        }
    }

    fn call(&mut self, function: Function, arguments: &[Expr]) -> String {
        let first = &arguments[0];
        if let (Function::Sum, Expr::Call(Function::Slice, slice)) = (function, first)
            && let Some((_, sums)) = self.prepared.iter().find(|(own, _)| *own == Prepared::Sums(slice[0].clone()))
        {
            return self.sum_of_slice(&sums.clone(), slice);
        }
        match (function, first) {
            (Function::Sum, Expr::Comprehension(item, clauses)) => {
                return self.comprehension(Fold::Sum, first, item, clauses);
            }
            (Function::Sum, Expr::Call(Function::Slice, slice)) => {
                return format!("sum_between({}, {})", self.value(&slice[0]), self.ends(slice).join(", "));
            }
            (Function::Item, Expr::Name(rows)) if rows.sort == Sort::Lists => return format!("len({})", written(rows)),
            (Function::Row, Expr::Name(rows)) if rows.sort == Sort::Lists => {
                return format!("{}[{}]", written(rows), self.index(first, &arguments[1]));
            }
            (Function::Row, _) => {
                let (packed, index) = (self.value(first), self.value(&arguments[1]));
                self.may_fail = true;
                return format!("slice({packed}, {packed}[{index} + 1], {packed}[{index} + 2])");
            }
            (Function::Len, Expr::Comprehension(item, clauses)) => {
                return self.comprehension(Fold::Count, first, item, clauses);
            }
            _ => {}
        }
        match function {
            Function::Isqrt | Function::Popcount | Function::Digits | Function::Divisors => self.needs(first, 0),
            Function::Log2 => self.needs(first, 1),
            Function::Least | Function::Greatest => self.needs(&call(Function::Len, first), 1),
            _ => true,
        };
        let name = match function {
            Function::Item => return format!("{}[{}]", self.value(first), self.index(first, &arguments[1])),
            Function::Slice => return format!("slice({}, {})", self.value(first), self.ends(arguments).join(", ")),
            Function::Indices => return format!("numbers_from(0, len({}) - 1)", self.value(first)),
            Function::Log2 => return format!("(bit_length({}) - 1)", self.value(first)),
            Function::Least => "least",
            Function::Greatest => "greatest",
            Function::GcdAll => "gcd_of_all",
            Function::Range => "numbers_from",
            Function::Join => "joined",
            Function::Repeat => "repeated",
            _ => function.name().unwrap_or_default(),
        };
        format!("{name}({})", self.values(arguments))
    }
}
