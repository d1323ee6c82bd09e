//! Recognises a move that takes from one heap.

use dashu_int::IBig;

use super::{K, LoneMove, N, all_of, is_implied};
use crate::expr::family::Family;
use crate::expr::{Domain, Expr, Function, Op};
use crate::program::Operation;
use crate::program::tighten::dividend;
use crate::rules::amounts::{Formula, Term};

/// Its constant formulas are still to be worked out.
pub(super) fn term(LoneMove { operation, value, domain, mut conditions }: LoneMove) -> Option<Term> {
    let (one, is_positive) =
        (Expr::number(1), |amount: &Expr| amount.constant().is_some_and(|amount| *amount > IBig::ZERO));
    conditions.retain(|condition| !is_implied(condition, &value, value.constant().unwrap_or(&IBig::ONE), &N));
    let mut term = Term::default();
    let is_a_square = [Expr::binary(Op::Mul, K, K), Expr::binary(Op::Pow, K, Expr::number(2))].contains(&value);
    match domain {
        _ if operation != Operation::Subtract => return None,
        None if is_positive(&value) => term.formulas.push(Formula::One(value)),
        Some(Domain::Range(first, last)) if is_a_square && first == one && conditions.is_empty() => {
            term.families.push([N, Expr::Call(Function::Isqrt, vec![N])].contains(&last).then_some(Family::Squares)?);
        }
        _ if value != K => return None,
        Some(Domain::Items(list)) if matches!(&list, Expr::List(items) if items.iter().all(is_positive)) => {
            term.formulas.push(Formula::One(list));
        }
        Some(Domain::Items(Expr::Call(Function::Divisors, of))) if of == [N] => {
            term.formulas.push(divisors(&mut conditions))
        }
        Some(Domain::Range(first, last)) if is_positive(&first) => {
            let last = match last {
                Expr::Binary(Op::Min, heap, other) | Expr::Binary(Op::Min, other, heap) if *heap == N => *other,
                last => last,
            };
            let is_whole = first == one && last == N;
            let is_proper = first == one
                && [Expr::binary(Op::Sub, N, one), Expr::binary(Op::Div, N, Expr::number(2))].contains(&last);
            match conditions.first().cloned() {
                Some(Expr::InFamily(member, family)) if is_whole && *member == K => {
                    conditions.remove(0);
                    term.families.push(family);
                }
                Some(condition) if (is_whole || is_proper) && dividend(&condition, &K) == Some(&N) => {
                    conditions.remove(0);
                    term.formulas.push(if is_proper { Formula::ProperDivisors } else { divisors(&mut conditions) });
                }
                _ => term.formulas.push(Formula::Range(first, last)),
            }
        }
        _ => return None,
    }
    Some(Term { condition: all_of(conditions), ..term })
}

/// The divisors, or the proper ones in the place of a condition that says so.
fn divisors(conditions: &mut Vec<Expr>) -> Formula {
    let says_proper = [Expr::binary(Op::Less, K, N), Expr::binary(Op::Unequal, K, N), Expr::binary(Op::Unequal, N, K)];
    match conditions.extract_if(.., |condition| says_proper.contains(condition)).count() {
        0 => Formula::Divisors,
        _ => Formula::ProperDivisors,
    }
}
