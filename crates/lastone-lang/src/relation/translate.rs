//! Expressions as statements. Only what is linear, and can fail nowhere, has a translation.

use dashu_base::{BitTest, DivEuclid, Gcd, RemEuclid};
use dashu_int::{IBig, UBig};

use super::FIRST_BOUND;
use crate::expr::family::Family;
use crate::expr::{Expr, Function, Op};
use crate::relation::{Affine, DigitTest, Logic, Numeration, Track};

const MOST_CASES: usize = 64;
/// Larger rules would give automata that are too large anyway.
const MOST_NODES: u32 = 2000;

pub struct Translator {
    /// What the variables and names stand for.
    names: Vec<(Expr, Affine)>,
    next_track: Track,
    nodes_left: u32,
}

/// One case of a value. In each state just one case, with just one choice of its `bound` tracks, meets its `guard`.
#[derive(Clone)]
pub struct ValueCase {
    bound: Vec<Track>,
    guard: Logic,
    value: Affine,
}

impl ValueCase {
    fn when(guard: Logic, value: impl Into<Affine>) -> Self {
        Self { bound: Vec::new(), guard, value: value.into() }
    }

    fn always(value: impl Into<Affine>) -> Vec<Self> {
        vec![Self::when(Logic::TRUE, value)]
    }

    fn binding(track: Track, guard: Logic, value: Affine) -> Self {
        Self { bound: vec![track], guard, value }
    }
}

impl Translator {
    pub fn new(names: impl IntoIterator<Item = (Expr, Affine)>) -> Self {
        Self { names: names.into_iter().collect(), next_track: FIRST_BOUND, nodes_left: MOST_NODES }
    }

    pub fn fresh(&mut self) -> Track {
        self.next_track += 1;
        self.next_track - 1
    }

    /// Runs `inner` while `name` stands for `value`.
    pub fn with<T>(&mut self, name: Expr, value: Affine, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.names.push((name, value));
        let result = inner(self);
        self.names.pop();
        result
    }

    /// That the value of `expr` makes `statement` true.
    pub fn about(
        &mut self,
        expr: &Expr,
        mut statement: impl FnMut(&mut Self, Affine) -> Option<Logic>,
    ) -> Option<Logic> {
        let cases = self.cases(expr)?;
        let close = |case: ValueCase| Some(Logic::exists(case.bound, case.guard & statement(self, case.value)?));
        cases.into_iter().map(close).collect::<Option<Vec<_>>>().map(Logic::any)
    }

    pub fn equals(&mut self, expr: &Expr, other: &Affine) -> Option<Logic> {
        self.about(expr, |_, value| Some(Logic::equal(value, other)))
    }

    /// That `value` lies in `first..last`.
    pub fn between(&mut self, value: &Affine, first: &Expr, last: &Expr) -> Option<Logic> {
        let from = self.about(first, |_, first| Some(Logic::at_most(first, value)))?;
        Some(from & self.about(last, |_, last| Some(Logic::at_most(value, last)))?)
    }

    /// That `expr` is not 0.
    pub fn truth(&mut self, expr: &Expr) -> Option<Logic> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        match expr {
            Expr::Not(inner) => Some(!self.truth(inner)?),
            Expr::Binary(Op::And, left, right) => Some(self.truth(left)? & self.truth(right)?),
            Expr::Binary(Op::Or, left, right) => Some(self.truth(left)? | self.truth(right)?),
            Expr::Binary(Op::Unequal, left, right) => Some(!self.compared(Op::Equal, left, right)?),
            Expr::Binary(op, left, right) if op.level() == Op::COMPARISON => self.compared(*op, left, right),
            Expr::If(condition, then, otherwise) => {
                let then = self.truth(condition)? & self.truth(then)?;
                Some(then | !self.truth(condition)? & self.truth(otherwise)?)
            }
            Expr::InFamily(member, family) => self.about(member, |_, member| in_family(member, family)),
            Expr::Call(Function::In, arguments) => self.about(&arguments[0], |it, member| match &arguments[1] {
                Expr::Call(Function::Range, ends) => it.between(&member, &ends[0], &ends[1]),
                Expr::List(items) => {
                    items.iter().map(|item| it.equals(item, &member)).collect::<Option<Vec<_>>>().map(Logic::any)
                }
                _ => None,
            }),
            _ => Some(!self.equals(expr, &0.into())?),
        }
    }

    fn compared(&mut self, op: Op, left: &Expr, right: &Expr) -> Option<Logic> {
        let small = |expr: &Expr| u8::try_from(expr.constant()?).ok().map(u32::from);
        let (counted, modulus) = match left {
            Expr::Binary(Op::Rem, counted, modulus) if small(modulus) > Some(0) => (&**counted, small(modulus)),
            _ => (left, None),
        };
        if let Expr::Call(Function::Popcount, number) = counted {
            let (bound, has) =
                (small(right)?, |count, number| Logic::Digits(DigitTest::Ones { count, modulus }, vec![number]));
            return self.about(&number[0], |_, number| {
                let below = |end: u32| Logic::any((0..end).map(|count| has(count, number.clone())));
                number.is_natural().then(|| match op {
                    Op::Less => below(bound),
                    Op::AtMost => below(bound + 1),
                    Op::Greater => !below(bound + 1),
                    Op::AtLeast => !below(bound),
                    _ => has(bound, number.clone()),
                })
            });
        }
        self.about(left, |it, a| {
            it.about(right, |_, b| {
                Some(match op {
                    Op::Less => Logic::less(&a, b),
                    Op::AtMost => Logic::at_most(&a, b),
                    Op::Greater => Logic::less(b, &a),
                    Op::AtLeast => Logic::at_most(b, &a),
                    _ => Logic::equal(&a, b),
                })
            })
        })
    }

    fn cases(&mut self, expr: &Expr) -> Option<Vec<ValueCase>> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        if let Some((_, value)) = self.names.iter().rfind(|(name, _)| name == expr) {
            return Some(ValueCase::always(value));
        }
        let either = |test: Logic, then: Affine, otherwise: Affine| {
            Some(vec![ValueCase::when(test.clone(), then), ValueCase::when(!test, otherwise)])
        };
        match expr {
            Expr::Number(value) => Some(ValueCase::always(Affine::number(value.clone()))),
            Expr::Negate(inner) => self.then(inner, |_, value| Some(ValueCase::always(-value))),
            Expr::Not(_) | Expr::InFamily(..) | Expr::Call(Function::In, _) => {
                either(self.truth(expr)?, 1.into(), 0.into())
            }
            Expr::Binary(op, ..) if op.level() <= Op::COMPARISON => either(self.truth(expr)?, 1.into(), 0.into()),
            Expr::Binary(op, left, right) => self.then(left, |it, a| it.then(right, |it, b| it.operated(*op, &a, b))),
            Expr::If(condition, then, otherwise) => {
                let tested = Expr::Not(condition.clone());
                self.then(&tested, |it, fails| it.cases(if fails.constant.is_zero() { then } else { otherwise }))
            }
            Expr::Call(function, arguments) => match (function, &arguments[..]) {
                (Function::Abs, [inner]) => self.then(inner, |it, value| it.operated(Op::Max, &value, -value.clone())),
                (Function::Lowbit, [inner]) => {
                    self.then(inner, |it, value| it.operated(Op::BitAnd, &value, -value.clone()))
                }
                (Function::Sum, [Expr::List(items)]) => self.folded(Op::Add, items),
                (Function::Least, [Expr::List(items)]) => self.folded(Op::Min, items),
                (Function::Greatest, [Expr::List(items)]) => self.folded(Op::Max, items),
                (Function::XorAll, [Expr::List(items)]) => self.folded(Op::Xor, items),
                _ => None,
            },
            Expr::Var(_) | Expr::Name(_) | Expr::List(_) | Expr::Comprehension(..) => None,
        }
    }

    fn folded(&mut self, op: Op, items: &[Expr]) -> Option<Vec<ValueCase>> {
        let items = items.iter().filter(|_| items.len() <= MOST_CASES).cloned();
        self.cases(&items.reduce(|left, right| Expr::binary(op, left, right))?)
    }

    /// The cases of what `next` makes of each case of `expr`.
    fn then(
        &mut self,
        expr: &Expr,
        mut next: impl FnMut(&mut Self, Affine) -> Option<Vec<ValueCase>>,
    ) -> Option<Vec<ValueCase>> {
        let mut all = Vec::new();
        for outer in self.cases(expr)? {
            all.extend(next(self, outer.value)?.into_iter().map(|inner| ValueCase {
                bound: [&outer.bound[..], &inner.bound].concat(),
                guard: outer.guard.clone() & inner.guard,
                value: inner.value,
            }));
        }
        all.retain(|case| case.guard != Logic::FALSE);
        (all.len() <= MOST_CASES).then_some(all)
    }

    fn operated(&mut self, op: Op, a: &Affine, b: Affine) -> Option<Vec<ValueCase>> {
        let power = |base: &IBig| {
            let exponent = usize::try_from(b.as_number()?).ok()?;
            (base.bit_len().max(1).checked_mul(exponent)? <= 1 << 12).then(|| Affine::number(base.pow(exponent)))
        };
        let ordered = |low: &Affine, high: &Affine| {
            Some(vec![ValueCase::when(Logic::at_most(a, &b), low), ValueCase::when(Logic::less(&b, a), high)])
        };
        match op {
            Op::Add => Some(ValueCase::always(b + a)),
            Op::Sub => Some(ValueCase::always(-b + a)),
            Op::Mul => match (a.as_number(), b.as_number()) {
                (_, Some(factor)) => Some(ValueCase::always(a.clone() * factor.clone())),
                (factor, None) => Some(ValueCase::always(b * factor?.clone())),
            },
            Op::Pow => power(a.as_number()?).map(ValueCase::always),
            Op::ShiftLeft => self.operated(Op::Mul, a, power(&2.into())?),
            Op::ShiftRight => self.operated(Op::Div, a, power(&2.into())?),
            Op::Div | Op::Rem => self.divided(op, a, b.as_number().filter(|divisor| **divisor > IBig::ZERO)?),
            Op::Min => ordered(a, &b),
            Op::Max => ordered(&b, a),
            Op::Gcd if b.as_number().is_some() => common_divisors(a, &b),
            Op::Gcd => common_divisors(&b, a),
            Op::Xor => Some(self.bitwise(|a, b| a ^ b, a, &b)),
            Op::BitAnd => Some(self.bitwise(|a, b| a & b, a, &b)),
            Op::BitOr => Some(self.bitwise(|a, b| a | b, a, &b)),
            _ => None,
        }
    }

    fn divided(&mut self, op: Op, value: &Affine, divisor: &IBig) -> Option<Vec<ValueCase>> {
        if let Some(number) = value.as_number() {
            let result = if op == Op::Div { number.div_euclid(divisor) } else { number.rem_euclid(divisor).into() };
            return Some(ValueCase::always(Affine::number(result)));
        }
        let (track, size) = (self.fresh(), Affine::number(divisor.clone()));
        let result = Affine::track(track);
        if op == Op::Rem {
            let guard = Logic::less(&result, size) & Logic::multiple(value.clone() - &result, divisor.clone());
            return Some(vec![ValueCase::binding(track, guard, result)]);
        }
        let quotient = |result: Affine| {
            let rest = value.clone() - result.clone() * divisor.clone();
            ValueCase::binding(track, Logic::at_most(0, &rest) & Logic::less(rest, &size), result)
        };
        Some(vec![quotient(result.clone()), quotient(-result - 1)])
    }

    /// A negative number is the complement of one that is not.
    fn bitwise(&mut self, op: fn(bool, bool) -> bool, a: &Affine, b: &Affine) -> Vec<ValueCase> {
        let track = self.fresh();
        let flipped = |value: &Affine, flip: bool| if flip { -value.clone() - 1 } else { value.clone() };
        let case = |(flip_a, flip_b): (bool, bool)| {
            let (a, b, flip) = (flipped(a, flip_a), flipped(b, flip_b), op(flip_a, flip_b));
            let table = [0, 1, 2, 3].map(|bits| op((bits >= 2) ^ flip_a, (bits % 2 == 1) ^ flip_b) ^ flip);
            let signs = Logic::at_most(0, &a) & Logic::at_most(0, &b);
            let guard = signs & Logic::Digits(DigitTest::Bitwise(table), vec![a, b, Affine::track(track)]);
            ValueCase::binding(track, guard, flipped(&Affine::track(track), flip))
        };
        [(false, false), (false, true), (true, false), (true, true)].map(case).into()
    }
}

/// The cases of `gcd(value, constant)`.
fn common_divisors(value: &Affine, constant: &Affine) -> Option<Vec<ValueCase>> {
    let modulus = u8::try_from(constant.as_number()?).ok().filter(|modulus| (1..=60).contains(modulus))?;
    let case = |divisor: u8| {
        let rests = (1..=modulus).filter(|rest| rest.gcd(modulus) == divisor);
        let guard = Logic::any(rests.map(|rest| Logic::multiple(value.clone() - i64::from(rest), modulus.into())));
        ValueCase::when(guard, i64::from(divisor))
    };
    Some((1..=modulus).filter(|divisor| modulus.is_multiple_of(*divisor)).map(case).collect())
}

pub fn in_family(member: Affine, family: &Family) -> Option<Logic> {
    let place = |numeration, stride| Logic::Digits(DigitTest::Place { numeration, stride }, vec![member.clone()]);
    match family {
        Family::Odd => Some(Logic::less(0, &member) & Logic::multiple(member + 1, 2.into())),
        Family::Even => Some(Logic::less(0, &member) & Logic::multiple(member, 2.into())),
        Family::Fibonacci => Some(place(Numeration::ZECKENDORF, 1)),
        Family::PowersOf(base) => (2..=Numeration::LARGEST_BASE).find_map(|root| {
            let stride = (1..=16).find(|&stride| UBig::from(root).pow(stride) == *base)?;
            Some(place(Numeration::of_base(root), stride as u32))
        }),
        _ => None,
    }
}
