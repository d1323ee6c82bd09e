//! Rewrites a test that a search found into the one that a person would write. The two are equal for all integers.

use dashu_base::RemEuclid;
use dashu_int::IBig;
use lastone_lang::expr::{Expr, Function, Op};

use super::logic::{Labels, negated, one_of};
use super::report::edge_of;

const LARGEST_MODULUS: i64 = 64;
/// So many remainders are better listed than compared.
const FEW_REMAINDERS: usize = 3;

/// `b == 3` for `b - 1 == 2`, `n >= 6` for `n / 2 > 2`, and `b % 5 == 3` for `2 * b % 5 == 1`.
pub(crate) fn tidied(test: &Expr) -> Expr {
    match test {
        Expr::Not(inner) => negated(tidied(inner)),
        Expr::Binary(op @ (Op::And | Op::Or), left, right) => Expr::binary(*op, tidied(left), tidied(right)),
        Expr::If(condition, then, otherwise) => by_cases(tidied(condition), tidied(then), tidied(otherwise)),
        _ => of_remainder(test).or_else(|| solved(test).map(|test| tidied(&test))).unwrap_or_else(|| test.clone()),
    }
}

/// The narrow case comes first, and a case that is always or never true needs no `if`.
fn by_cases(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    if matches!(condition, Expr::Binary(Op::Unequal, ..)) {
        by_cases(negated(condition), otherwise, then)
    } else if edge_of(&otherwise).is_some() {
        Expr::If(condition.into(), then.into(), otherwise.into())
    } else {
        Labels::Losing.by_cases(condition, then, otherwise)
    }
}

pub(super) fn small(expr: &Expr) -> Option<i64> {
    i32::try_from(expr.constant()?).ok().map(i64::from)
}

/// A comparison with a constant, with the last operation of its left side undone.
fn solved(test: &Expr) -> Option<Expr> {
    let Expr::Binary(op, left, right) = test else { return None };
    let Expr::Binary(last, term, operand) = &**left else { return None };
    let (operand, bound) = (small(operand)?, small(right).filter(|_| op.level() == Op::COMPARISON)?);
    let (op, bound) = match (last, op) {
        (Op::Add, _) => (*op, bound - operand),
        (Op::Sub, _) => (*op, bound + operand),
        (Op::Div, Op::Less | Op::AtLeast) if operand > 0 => (*op, bound * operand),
        (Op::Div, Op::AtMost) if operand > 0 => (Op::Less, (bound + 1) * operand),
        (Op::Div, Op::Greater) if operand > 0 => (Op::AtLeast, (bound + 1) * operand),
        _ => return None,
    };
    (bound >= 0).then(|| Expr::binary(op, (**term).clone(), Expr::Number(bound.into())))
}

/// The term, the factor and the offset of `factor * term + offset`.
fn scaled(expr: &Expr) -> (&Expr, IBig, IBig) {
    let whole = (expr, IBig::ONE, IBig::ZERO);
    let Expr::Binary(op, left, right) = expr else { return whole };
    match (op, left.constant(), right.constant()) {
        (Op::Add | Op::Sub, _, Some(more)) => {
            let (term, factor, offset) = scaled(left);
            (term, factor, if *op == Op::Add { offset + more } else { offset - more })
        }
        (Op::Mul, Some(times), _) => {
            let (term, factor, offset) = scaled(right);
            (term, factor * times, offset * times)
        }
        _ => whole,
    }
}

/// A test of a remainder, as the list of the remainders of its bare term that pass.
fn of_remainder(test: &Expr) -> Option<Expr> {
    let (remainder, op, values) = match test {
        Expr::Binary(op, left, right) if op.level() == Op::COMPARISON => (&**left, *op, vec![small(right)?]),
        Expr::Call(Function::In, arguments) if matches!(arguments[1], Expr::List(_)) => {
            (&arguments[0], Op::Equal, arguments[1].children().map(small).collect::<Option<_>>()?)
        }
        _ => return None,
    };
    let Expr::Binary(Op::Rem, dividend, divisor) = remainder else { return None };
    let modulus = small(divisor).filter(|modulus| (2..=LARGEST_MODULUS).contains(modulus))?;
    let (term, factor, offset) = scaled(dividend);
    let passes = |rest: &i64| {
        let found = IBig::from((&factor * rest + &offset).rem_euclid(IBig::from(modulus)));
        values.iter().map(|&value| found.cmp(&value.into())).any(|order| match op {
            Op::Equal => order.is_eq(),
            Op::Unequal => order.is_ne(),
            Op::Less => order.is_lt(),
            Op::AtMost => order.is_le(),
            Op::Greater => order.is_gt(),
            _ => order.is_ge(),
        })
    };
    let (passing, failing): (Vec<i64>, Vec<i64>) = (0..modulus).partition(passes);
    let is_bare = term == &**dividend;
    if is_bare && (matches!(op, Op::Equal | Op::Unequal) || passing.len() > FEW_REMAINDERS) {
        return None;
    }
    let leaves = |rests: &[i64]| {
        let remainder = Expr::binary(Op::Rem, term.clone(), (**divisor).clone());
        one_of(remainder, rests.iter().map(|&rest| Expr::Number(rest.into())).collect())
    };
    Some(if passing.len() <= failing.len().max(FEW_REMAINDERS) { leaves(&passing) } else { negated(leaves(&failing)) })
}

#[cfg(test)]
mod tests {
    use lastone_base::budget::Budget;
    use lastone_lang::expr::{Datum, Scope};
    use lastone_lang::program::parse::program;

    use super::*;

    fn test_of(text: &str) -> Expr {
        let program = program(&format!("state a, b; win if {text}; move a -= 1"), &Budget::default()).unwrap();
        program.endings[0].condition.clone()
    }

    #[test]
    fn a_test_is_said_of_the_bare_number() {
        for (found, plain) in [
            ("b-1==2", "b==3"),
            ("a/2>2", "a>=6"),
            ("2*b%5==1", "b%5==3"),
            ("(b-1)%5<=1", "b%5 in [1,2]"),
            ("(1 if b==0 else a%3==0)", "b==0 || a%3==0"),
            ("(a%2==0 if a!=1 else b-1<=2)", "(b<=3 if a==1 else a%2==0)"),
        ] {
            assert_eq!(tidied(&test_of(found)).to_string(), plain);
        }
    }

    #[test]
    fn a_tidied_test_is_true_at_the_same_numbers() {
        let budget = Budget::default();
        for term in ["a+2", "a-3", "a/3", "(a-1)/2+1", "a%7", "(a-2)%6", "(2*a+1)%6", "3*(a-1)%8", "4*a%2"] {
            for test in ["==1", "!=2", "<2", "<=4", ">1", ">=3", " in [0,3]"] {
                let found = test_of(&format!("{term}{test}"));
                for a in -20..20 {
                    let mut scope = Scope::default();
                    scope.state.push(Datum::Number(a.into()));
                    let at = |test: &Expr| test.evaluate(&scope, &mut budget.meter());
                    assert_eq!(at(&tidied(&found)), at(&found), "{found} at {a}");
                }
            }
        }
    }
}
