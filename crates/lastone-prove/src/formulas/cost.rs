//! What a formula costs its reader.

use lastone_lang::expr::{Expr, Function, Op};

use super::report::edge_of;

/// A trick costs as much as two plain tests.
const TRICK: usize = 12;
/// For `min`, `max` and `abs`, which each hide two cases.
const HIDDEN_CASE: usize = 3;
/// What is said of a heap of 0 stands apart, and may be passed over.
const EDGE_DISCOUNT: usize = 3;

pub(crate) fn reading_cost(formula: &Expr) -> usize {
    if let Some((_, edge, rest)) = edge_of(formula) {
        return 1 + reading_cost(edge) / EDGE_DISCOUNT + reading_cost(rest);
    }
    let hides_cases = |part: &&Expr| matches!(part, Expr::Binary(Op::Min | Op::Max, ..) | Expr::Call(Function::Abs, _));
    formula.parts().count() + HIDDEN_CASE * formula.parts().filter(hides_cases).count() + TRICK * tricks(formula)
}

/// Whether it has tricks, or sets such as the powers of 2.
pub(crate) fn has_devices(formula: &Expr) -> bool {
    tricks(formula) > 0 || formula.any(&|part| matches!(part, Expr::InFamily(..)))
}

pub(crate) fn has_cases(formula: &Expr) -> bool {
    formula.any(&|part| matches!(part, Expr::If(..) | Expr::Binary(Op::And | Op::Or, ..)))
}

/// Whether no other formula is worth a look.
pub(crate) fn is_plain(formula: &Expr) -> bool {
    tricks(formula) == 0 && !has_cases(formula)
}

/// How often it has what a person would not say: bits, rounding, sums of remainders, or tests compared with tests.
pub(crate) fn tricks(formula: &Expr) -> usize {
    let inside = |parts: &[&Expr]| parts.iter().flat_map(|part| part.children()).map(tricks).sum();
    match formula {
        Expr::Binary(op, left, right) if op.level() == Op::COMPARISON => match (&**left, &**right) {
            (Expr::Binary(Op::Rem, ..), Expr::Number(_)) => inside(&[left]),
            (Expr::Binary(Op::Rem, _, one), Expr::Binary(Op::Rem, _, other))
                if one == other && matches!(op, Op::Equal | Op::Unequal) =>
            {
                inside(&[left, right])
            }
            _ => usize::from(left.is_condition()) + tricks(left) + tricks(right),
        },
        Expr::Call(Function::In, arguments) if matches!(arguments[0], Expr::Binary(Op::Rem, ..)) => {
            inside(&[&arguments[0]])
        }
        // This is how "3 times a power of 2" is written.
        Expr::InFamily(member, _) if matches!(**member, Expr::Binary(Op::Div, ..)) => inside(&[member]),
        Expr::Binary(Op::Rem | Op::Div | Op::Xor | Op::BitAnd | Op::BitOr, ..)
        | Expr::Call(Function::Lowbit | Function::Popcount, _) => 1 + inside(&[formula]),
        _ => inside(&[formula]),
    }
}
