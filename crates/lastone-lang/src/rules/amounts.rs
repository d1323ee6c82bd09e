//! The amounts that may be taken from one heap, in normal form, and what can be told from their shape.

use std::fmt;

use dashu_base::Gcd;
use dashu_int::UBig;
use lastone_base::natural::small;

use super::ranges::Ranges;
use crate::expr::family::Family;
use crate::expr::{Expr, Op, Var};

/// Amounts that are worked out anew for each position.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Formula {
    /// One amount. While it waits for a `given`, it may be a list of them.
    One(Expr),
    Range(Expr, Expr),
    Divisors,
    ProperDivisors,
}

impl Formula {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let ends = match self {
            Self::One(amount) => [Some(amount), None],
            Self::Range(first, last) => [Some(first), Some(last)],
            Self::Divisors | Self::ProperDivisors => [None, None],
        };
        ends.into_iter().flatten()
    }

    fn uses(&self, var: Var) -> bool {
        match self {
            Self::One(amount) => amount.uses(var),
            Self::Range(first, last) => first.uses(var) || last.uses(var),
            Self::Divisors | Self::ProperDivisors => var == Var::Heap,
        }
    }
}

/// A list of amounts, or with `excluded` all the others, as far as they meet the condition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term {
    pub constants: Ranges,
    pub families: Vec<Family>,
    pub formulas: Vec<Formula>,
    pub excluded: bool,
    pub condition: Option<Expr>,
}

/// Membership repeats with `period` from the amount `start` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repetition {
    pub start: u64,
    pub period: u64,
}

impl Repetition {
    const NONE_NEEDED: Self = Self { start: 1, period: 1 };
    /// Callers try every amount of one round.
    const LONGEST: u64 = 1 << 16;

    fn with(self, other: Self) -> Option<Self> {
        let period = (self.period / self.period.gcd(other.period)).checked_mul(other.period)?;
        let start = self.start.max(other.start);
        (start.max(period) <= Self::LONGEST).then_some(Self { start, period })
    }

    /// That of a condition in which `k` is only reduced by constants or compared with them.
    pub fn of_condition(expr: &Expr) -> Option<Self> {
        let amount = Expr::Var(Var::Amount);
        if let Expr::Binary(op, left, right) = expr
            && let Some(other) = [(left, right), (right, left)].into_iter().find(|(one, _)| ***one == amount)
        {
            let constant = u64::try_from(other.1.constant()?).ok()?;
            return Self::NONE_NEEDED.with(match op {
                Op::Rem if **left == amount && constant > 0 => Self { start: 1, period: constant },
                Op::Gcd if constant > 0 => Self { start: 1, period: constant },
                _ if op.level() == Op::COMPARISON => Self { start: constant.checked_add(1)?, period: 1 },
                _ => return None,
            });
        }
        if matches!(expr, Expr::Var(_) | Expr::Name(_)) {
            return None;
        }
        expr.children().try_fold(Self::NONE_NEEDED, |all, child| all.with(Self::of_condition(child)?))
    }
}

impl Term {
    pub fn of_constants(constants: Ranges) -> Self {
        Self { constants, ..Self::default() }
    }

    /// Whether it is a bare list, which can join any other.
    pub fn is_plain(&self) -> bool {
        !self.excluded && self.condition.is_none()
    }

    /// The divisors or the proper divisors, where a condition spells them out.
    fn as_divisors(&self) -> Option<&'static Formula> {
        let (n, k) = (Expr::Var(Var::Heap), Expr::Var(Var::Amount));
        let condition = self.condition.as_ref().filter(|_| !self.excluded && self.families.is_empty())?;
        let divides = Expr::binary(Op::Equal, Expr::binary(Op::Rem, n.clone(), k.clone()), Expr::number(0));
        let says_proper = |other: &Expr| {
            [Op::Less, Op::Unequal].into_iter().any(|op| *other == Expr::binary(op, k.clone(), n.clone()))
        };
        let is_proper = match condition {
            Expr::Binary(Op::And, a, b) if (**a == divides && says_proper(b)) || (**b == divides && says_proper(a)) => {
                true
            }
            _ if *condition == divides => false,
            _ => return None,
        };
        let stops_short = |last: &Expr| {
            [(Op::Sub, 1), (Op::Div, 2)]
                .into_iter()
                .any(|(op, c)| *last == Expr::binary(op, n.clone(), Expr::number(c)))
        };
        match &self.formulas[..] {
            [] if self.constants.is_everything() => {
                Some(if is_proper { &Formula::ProperDivisors } else { &Formula::Divisors })
            }
            [Formula::Range(first, last)]
                if self.constants.is_empty() && *first == Expr::number(1) && stops_short(last) =>
            {
                Some(&Formula::ProperDivisors)
            }
            _ => None,
        }
    }

    pub fn lists_only_constants(&self) -> bool {
        self.families.is_empty() && self.formulas.is_empty()
    }

    pub fn uses(&self, var: Var) -> bool {
        self.formulas.iter().any(|formula| formula.uses(var)) || self.condition.iter().any(|expr| expr.uses(var))
    }

    /// An amount that none is above, where the list shows one.
    pub fn bound(&self) -> Option<UBig> {
        self.constants.largest().filter(|_| self.lists_only_constants() && !self.excluded)
    }

    pub fn repetition(&self) -> Option<Repetition> {
        let listed = Repetition { start: small(&self.constants.settles_at())?, period: 1 };
        let condition = self.condition.as_ref().map_or(Some(Repetition::NONE_NEEDED), Repetition::of_condition)?;
        let mut families = self.families.iter().map(Family::period);
        let all = families
            .try_fold(listed.with(condition)?, |all, period| all.with(Repetition { start: 1, period: period? }));
        all.filter(|_| self.formulas.is_empty())
    }
}

/// The union of some terms, of which at most one is plain, and that one the first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Amounts {
    pub terms: Vec<Term>,
}

impl Amounts {
    pub fn of_constants(constants: Ranges) -> Self {
        Self { terms: if constants.is_empty() { Vec::new() } else { vec![Term::of_constants(constants)] } }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn uses(&self, var: Var) -> bool {
        self.terms.iter().any(|term| term.uses(var))
    }

    /// Whether the amounts are one set, the same in every position.
    pub fn is_fixed(&self) -> bool {
        ![Var::Heap, Var::Last, Var::Most].into_iter().any(|var| self.uses(var))
    }

    /// The amounts, if they are constants and ranges alone.
    pub fn constants(&self) -> Option<Ranges> {
        match &self.terms[..] {
            [] => Some(Ranges::default()),
            [term] if term.is_plain() && term.lists_only_constants() => Some(term.constants.clone()),
            _ => None,
        }
    }

    /// The amounts, if they are one formula alone.
    pub fn formula(&self) -> Option<&Formula> {
        let [term] = &self.terms[..] else { return None };
        if let Some(divisors) = term.as_divisors() {
            return Some(divisors);
        }
        let [formula] = &term.formulas[..] else { return None };
        (term.is_plain() && term.constants.is_empty() && term.families.is_empty()).then_some(formula)
    }

    /// The `c` of `1..var op c`.
    pub fn one_up_to(&self, op: Op, var: Var) -> Option<UBig> {
        match self.formula()? {
            Formula::Range(first, last) if *first == Expr::number(1) => last.factor_of(op, var),
            _ => None,
        }
    }

    /// An amount that none is above, where the lists show one.
    pub fn bound(&self) -> Option<UBig> {
        self.terms.iter().try_fold(UBig::ZERO, |bound, term| Some(bound.max(term.bound()?)))
    }

    pub fn repetition(&self) -> Option<Repetition> {
        self.terms.iter().try_fold(Repetition::NONE_NEEDED, |all, term| all.with(term.repetition()?))
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(amount) => write!(f, "{amount}"),
            Self::Range(first, last) => write!(f, "{first}..{last}"),
            Self::Divisors => f.write_str("divisors"),
            Self::ProperDivisors => f.write_str("proper divisors"),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut items = Vec::new();
        let is_all_but = self.constants.tail().is_some() && self.lists_only_constants();
        if self.constants.is_everything() {
            items.push("any".to_owned());
        } else if is_all_but {
            items.push(format!("any but {}", self.constants.complement()));
        } else {
            items.extend((!self.constants.runs().is_empty()).then(|| self.constants.to_string()));
            items.extend(self.constants.tail().map(|first| format!("{first}..n")));
        }
        items.extend(self.families.iter().map(Family::to_string));
        items.extend(self.formulas.iter().map(Formula::to_string));
        write!(f, "take {}{}", if self.excluded { "any but " } else { "" }, items.join(", "))?;
        self.condition.iter().try_for_each(|condition| write!(f, " where {condition}"))
    }
}
