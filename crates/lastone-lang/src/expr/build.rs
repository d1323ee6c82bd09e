//! Short ways to put an expression together.

use lastone_base::error::Result;

use super::{Expr, Function, Op};

pub fn call(function: Function, argument: &Expr) -> Expr {
    Expr::Call(function, vec![argument.clone()])
}

pub fn plus(a: &Expr, b: &Expr) -> Expr {
    Expr::binary(Op::Add, a.clone(), b.clone())
}

pub fn minus(a: &Expr, b: &Expr) -> Expr {
    Expr::binary(Op::Sub, a.clone(), b.clone())
}

pub fn by(op: Op, left: &Expr, right: u64) -> Expr {
    Expr::binary(op, left.clone(), Expr::number(right))
}

/// `expr`, with what `replacement` returns in the place of each part.
pub fn replaced(expr: &Expr, replacement: &dyn Fn(&Expr) -> Option<Expr>) -> Result<Expr> {
    replacement(expr).map_or_else(|| expr.map(&mut |part| replaced(part, replacement)), Ok)
}
