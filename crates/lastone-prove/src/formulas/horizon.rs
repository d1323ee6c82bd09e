//! How large a position must be before every constant in the rules has shown its effect.
//!
//! Small positions say nothing about `n == 10^12`, and as little about `n >> 40` or `popcount(n) > 20`.

use dashu_base::UnsignedAbs;
use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::natural::clamped;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Op};
use lastone_lang::program::Program;
use lastone_lang::rules::Rules;
use lastone_lang::rules::amounts::Formula;

const MOST_HINTS: usize = 3;
const LARGEST_HINT: u64 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Horizon {
    /// The largest number at which the rules may change.
    pub number: u64,
    /// The same for the length of a list.
    pub len: u64,
    /// Whether the rules take a logarithm, or count bits, digits or divisors.
    pub has_logarithm: bool,
    /// Whether they ask if a number is in a family, such as the primes.
    pub has_family: bool,
    /// Constants that a formula is likely to hold.
    pub hints: Vec<i32>,
}

/// How an expression hides large numbers.
#[derive(Clone, Copy)]
struct Reduction {
    /// Its constants, added or multiplied as it does.
    constant: u64,
    /// The factor by which it may shrink an input.
    divisor: u64,
    /// The base, if it takes a logarithm, and otherwise 1.
    base: u64,
    /// How many logarithms it takes, one of another.
    logarithms: u32,
    /// The degree, if it takes a root.
    root: u32,
    /// Whether it depends on the length of a list, or on a place in one.
    counts: bool,
}

const PLAIN: Reduction = Reduction { constant: 0, divisor: 1, base: 1, logarithms: 0, root: 1, counts: false };

impl Reduction {
    fn with(self, other: Self) -> Self {
        Self {
            constant: self.constant.max(other.constant),
            divisor: self.divisor.max(other.divisor),
            base: self.base.max(other.base),
            logarithms: self.logarithms.max(other.logarithms),
            root: self.root.max(other.root),
            counts: self.counts || other.counts,
        }
    }

    /// The input that it takes to reach the constant.
    fn threshold(self) -> u64 {
        let power = |exponent: u64| self.base.saturating_pow(exponent.min(64) as u32);
        let mut tower = power(self.constant);
        for _ in 1..self.logarithms {
            tower = power(tower);
        }
        let before = self.constant.saturating_pow(self.root).max(tower);
        before.max(1).saturating_mul(self.divisor)
    }
}

impl Horizon {
    /// Whether the rules may change at numbers that none of their constants shows.
    pub(crate) fn is_irregular(&self) -> bool {
        self.has_logarithm || self.has_family
    }

    /// The constant parts of `program` must have been worked out.
    pub(crate) fn of_program(program: &Program) -> Self {
        let mut walk = Walk::default();
        // The second pass knows what each variable may have been set to.
        for _ in 0..2 {
            for variable in &program.variables {
                variable.start.iter().for_each(|start| walk.set(&variable.name, start));
            }
            for ending in &program.endings {
                walk.visit(&ending.condition);
            }
            for expr in program.scores.iter().flat_map(|score| [&score.condition, &score.lead]) {
                walk.visit(expr);
            }
            for rule in &program.moves {
                rule.clauses.iter().for_each(|clause| walk.clause(clause));
                if let Some(gain) = &rule.gain {
                    walk.visit(gain);
                }
                for assignment in &rule.assignments {
                    let place = assignment.index.as_ref().map_or(0, |index| walk.visit(index).constant);
                    walk.horizon.len = walk.horizon.len.max(place);
                    walk.set(&program.variables[assignment.variable].name, &assignment.value);
                }
            }
        }
        walk.end()
    }

    pub(super) fn of_rules(rules: &Rules) -> Self {
        let (mut walk, mut exprs, mut constants) = (Walk::default(), Vec::new(), Vec::new());
        for moves in rules.all_moves() {
            constants.push((moves.code.leading().len() + moves.code.repeating().len()).into());
            exprs.extend(moves.vectors().iter().flat_map(|vector| vector.parts.iter().chain(&vector.condition)));
            for term in &moves.amounts.terms {
                constants
                    .extend(term.constants.runs().iter().map(|(_, last)| last).chain(term.constants.tail()).cloned());
                constants.extend(term.families.iter().filter_map(|family| match family {
                    Family::PowersOf(base) => Some(base.clone()),
                    _ => None,
                }));
                exprs.extend(&term.condition);
                exprs.extend(term.formulas.iter().flat_map(|formula| match formula {
                    Formula::One(amount) => vec![amount],
                    Formula::Range(first, last) => vec![first, last],
                    Formula::Divisors | Formula::ProperDivisors => Vec::new(),
                }));
            }
        }
        let constants = constants.into_iter().map(|constant: UBig| Expr::Number(constant.into())).collect_vec();
        for expr in exprs.into_iter().chain(&constants) {
            walk.visit(expr);
        }
        walk.end()
    }
}

#[derive(Default)]
struct Walk {
    horizon: Horizon,
    constants: Vec<u64>,
    /// What each variable and each name of a `for` stands for.
    names: Vec<(Name, Reduction)>,
}

impl Walk {
    fn end(self) -> Horizon {
        let hints = self.constants.into_iter().filter(|constant| (3..=LARGEST_HINT).contains(constant));
        Horizon {
            hints: hints.sorted().rev().dedup().take(MOST_HINTS).map(|hint| hint as i32).collect(),
            ..self.horizon
        }
    }

    fn set(&mut self, name: &Name, value: &Expr) {
        let found = self.visit(value);
        // A variable that is made from itself shrinks move by move, which small positions show too.
        if !value.names(&|other| other == name) {
            self.names.push((name.clone(), Reduction { constant: 0, ..found }));
        }
    }

    fn clause(&mut self, clause: &Clause) {
        let found = clause.exprs().map(|expr| self.visit(expr)).fold(PLAIN, Reduction::with);
        if let Clause::For(name, domain) = clause {
            if let Domain::Range(..) = domain {
                self.note(found);
            }
            self.names.push((name.clone(), Reduction { constant: 0, ..found }));
        }
    }

    fn note(&mut self, found: Reduction) {
        self.horizon.has_logarithm |= found.base > 1;
        self.horizon.number = self.horizon.number.max(found.threshold());
        self.horizon.len = self.horizon.len.max(if found.counts { found.threshold() } else { 0 });
    }

    fn visit(&mut self, expr: &Expr) -> Reduction {
        let parts: Vec<Reduction> = match expr {
            Expr::Comprehension(item, clauses) => {
                clauses.iter().for_each(|clause| self.clause(clause));
                vec![self.visit(item)]
            }
            _ => expr.children().map(|child| self.visit(child)).collect(),
        };
        self.horizon.has_family |= matches!(expr, Expr::InFamily(..));
        let all = parts.iter().copied().fold(PLAIN, Reduction::with);
        let of_right = || parts[1].constant.max(1);
        let shrunk =
            |by: u64| Reduction { constant: parts[0].constant, divisor: all.divisor.saturating_mul(by), ..all };
        let logarithm =
            |base: u64| Reduction { constant: 0, base: all.base.max(base), logarithms: all.logarithms + 1, ..all };
        let found = match expr {
            Expr::Number(value) => {
                self.constants.push(clamped(&value.unsigned_abs()));
                Reduction { constant: clamped(&value.unsigned_abs()), ..PLAIN }
            }
            Expr::Name(name) => {
                self.names.iter().filter(|(own, _)| own == name).fold(PLAIN, |all, (_, it)| all.with(*it))
            }
            Expr::Binary(Op::Div, ..) => shrunk(of_right()),
            Expr::Binary(Op::ShiftRight, ..) => shrunk(2u64.saturating_pow(of_right().min(64) as u32)),
            Expr::Binary(Op::ShiftLeft, ..) => {
                let factor = 2u64.saturating_pow(of_right().min(64) as u32);
                Reduction { constant: parts[0].constant.max(1).saturating_mul(factor), ..all }
            }
            Expr::Binary(Op::Add | Op::Sub, ..) => {
                Reduction { constant: parts[0].constant.saturating_add(parts[1].constant), ..all }
            }
            Expr::Binary(Op::Mul, ..) => {
                Reduction { constant: parts[0].constant.max(1).saturating_mul(of_right()), ..all }
            }
            Expr::Binary(Op::Pow, ..) => {
                Reduction { constant: parts[0].constant.max(2).saturating_pow(of_right().min(64) as u32), ..all }
            }
            Expr::InFamily(_, Family::PowersOf(base)) => Reduction { constant: all.constant.max(clamped(base)), ..all },
            Expr::Call(Function::Isqrt, _) => Reduction { constant: 0, root: all.root.saturating_mul(2), ..all },
            Expr::Call(Function::Popcount | Function::Log2, _) => logarithm(2),
            Expr::Call(Function::Len | Function::Count | Function::Sum | Function::Indices, arguments) => {
                let is_made_by =
                    |function: Function| arguments[0].any(&|part| matches!(part, Expr::Call(f, _) if *f == function));
                let is_a_sum = matches!(expr, Expr::Call(Function::Sum, _));
                match () {
                    () if is_made_by(Function::Digits) => logarithm(if is_a_sum { 2 } else { 10 }),
                    () if is_made_by(Function::Divisors) => logarithm(2),
                    () => Reduction { constant: 0, counts: all.counts || !is_a_sum, ..all },
                }
            }
            Expr::Call(Function::Item | Function::Slice | Function::Repeat, arguments) => {
                let place = parts[1..].iter().copied().fold(PLAIN, Reduction::with);
                if arguments[0].any(&|part| matches!(part, Expr::Call(Function::Digits, _))) {
                    self.note(Reduction { base: 10, ..place });
                } else {
                    self.note(Reduction { counts: true, ..place });
                }
                Reduction { constant: 0, ..parts[0] }
            }
            _ => all,
        };
        self.note(found);
        // What a test or a remainder leaves is small, however large its inputs are.
        if expr.is_condition() || matches!(expr, Expr::Binary(Op::Rem, ..)) { PLAIN } else { found }
    }
}
