//! Writes a formula of the inputs, whether it is proved or only observed.

use itertools::Itertools;
use lastone_lang::expr::family::Family::{Cubes, PrimePowers, Primes};
use lastone_lang::expr::{Expr, Function, Name, Op, Role, Sort};
use lastone_lang::plan::implies;

use crate::model::{FARTHEST, Translator, room_for, written};
use crate::pseudocode::Draft;
use crate::pseudocode::languages::comment_lines;

fn all_of(conditions: Vec<Expr>) -> Option<Expr> {
    conditions.into_iter().reduce(|a, b| Expr::binary(Op::And, a, b))
}

impl Draft {
    /// The inputs as parameters.
    pub(crate) fn parameters(&self) -> String {
        self.inputs
            .iter()
            .map(|name| format!("{}: {}", written(name), if name.is_list() { "[int]" } else { "heap" }))
            .join(", ")
    }

    /// That each `given` number is at least 1, as every proof assumes.
    fn floors(&self) -> Vec<Expr> {
        let givens = self.inputs.iter().filter(|name| matches!(name.role, Role::Given(_)) && !name.is_list());
        givens.map(|name| Expr::binary(Op::AtLeast, Expr::Name(name.clone()), Expr::number(1))).collect()
    }

    /// Whether the fact holds for all `given` numbers from 1 up.
    pub(crate) fn has_usual_scope(&self) -> bool {
        self.precondition == all_of(self.floors())
    }

    /// Stops the code on a `given` below 1, and on inputs that a fact does not hold for.
    pub(crate) fn refuse_outside(&mut self, holds_for: Option<&Expr>) {
        let mut conditions = self.floors();
        if let Some(range) = holds_for {
            conditions.retain(|floor| !implies(range, floor));
            conditions.push(range.clone());
        }
        let Some(scope) = all_of(conditions) else { return };
        let condition = Translator::new(self).condition(&scope);
        let words = comment_lines(&scope.to_string()).join(" ");
        self.lines(format!("if !{condition}\n  fail \"this holds only where {words}\""));
        self.precondition = Some(scope);
    }

    /// Sorts the bags among `names`, which a caller may pass in any order.
    pub(crate) fn sort_bags<'a>(&mut self, names: impl IntoIterator<Item = &'a Name>) {
        for bag in names.into_iter().filter(|name| name.sort == Sort::Bag).map(written) {
            self.lines(format!("let {bag} = sorted({bag})"));
        }
    }

    /// Whether `formula` stays within the language's numbers on heaps as large as problems have.
    pub(crate) fn has_room_for(&self, formula: &Expr) -> bool {
        self.spelling().has_big_integers || room_for(formula) >= FARTHEST
    }

    /// Writes `first_wins` from a test for losing, or with `is_value` writes `heap_value`.
    pub(crate) fn formula(&mut self, formula: &Expr, holds_for: Option<&Expr>, is_value: bool) {
        let (name, result) = if is_value { ("heap_value", "heap") } else { ("first_wins", "bool") };
        let inputs = self.inputs.clone();
        let outer = self.open(format!("fn {name}({}) -> {result}", self.parameters()));
        if !self.floors().is_empty() || inputs.iter().any(|input| input.is_list()) {
            self.explain_overflow();
        } else if !self.spelling().has_big_integers {
            let room = holds_for.into_iter().chain([formula]).map(room_for).min().unwrap_or(0);
            for input in inputs.iter().map(written) {
                self.refuse_above(&input, room);
                self.lines(format!("signed {input}"));
            }
        }
        let mut ranges = self.limits.as_ref().map(|limits| limits.ranges.clone()).unwrap_or_default();
        holds_for.into_iter().chain([formula]).for_each(|expr| _ = ranges.of(expr));
        self.note_peak(ranges.peak);
        self.sort_bags(&inputs);
        self.refuse_outside(holds_for);
        let mut own = Translator::of_inputs(self, formula);
        let result = if is_value { own.value(formula) } else { format!("!{}", own.condition(formula)) };
        self.lines(format!("return {result}"));
        self.close(outer);
        let is_plain =
            !formula.any(&|part| matches!(part, Expr::Call(..) | Expr::InFamily(..) | Expr::Binary(Op::Gcd, ..)));
        let tries_divisors = |part: &Expr| {
            matches!(part, Expr::InFamily(_, Primes | PrimePowers | Cubes) | Expr::Call(Function::Divisors, _))
        };
        match inputs.iter().any(|input| input.is_list()) {
            true => self.costs_for_lists("N log N", "N"),
            false if formula.any(&tries_divisors) => self.costs("sqrt n", "1"),
            false => self.costs(if is_plain { "1" } else { "log n" }, "1"),
        }
    }
}
