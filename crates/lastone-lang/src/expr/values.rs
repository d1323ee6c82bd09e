//! Values in the place of names, and in sentences.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::{Datum, Expr, Name, Role, Sort};

/// `value` as `name` holds it: a bag is sorted.
pub fn held_as(name: &Name, value: Datum) -> Datum {
    match value {
        Datum::List(items) if name.sort == Sort::Bag && !items.is_sorted() => {
            Datum::List(items.iter().cloned().sorted().collect())
        }
        value => value,
    }
}

/// The `given`s that `values` leave open, and what stands for each of the old ones.
pub fn bind(givens: &[Name], values: &[Option<Datum>]) -> (Vec<Name>, Vec<Expr>) {
    let mut open = Vec::new();
    let replace = |(name, value): (&Name, &Option<Datum>)| match value {
        Some(value) => held_as(name, value.clone()).to_expr(),
        None => {
            open.push(Name { role: Role::Given(open.len()), ..name.clone() });
            Expr::Name(open[open.len() - 1].clone())
        }
    };
    let replacements = givens.iter().zip(values).map(replace).collect();
    (open, replacements)
}

/// `expr` with the `replacements` that [`bind`] made.
pub fn substitute(expr: &Expr, replacements: &[Expr], meter: &mut Meter) -> Result<Expr> {
    let replacement = |part: &Expr| match part {
        Expr::Name(Name { role: Role::Given(index), .. }) => Some(replacements[*index].clone()),
        _ => None,
    };
    expr.substituted(&replacement, meter)
}

/// A value for a sentence.
pub fn abridged(value: &Datum) -> String {
    const SHOWN: usize = 30;
    let brief = |number: &IBig| match number.as_ubig() {
        Some(natural) => lastone_base::natural::brief(natural),
        None => format!("-{}", lastone_base::natural::brief(&dashu_base::UnsignedAbs::unsigned_abs(number))),
    };
    match value {
        Datum::Number(number) => brief(number),
        Datum::List(items) if items.len() > SHOWN => {
            format!("[{}, … {} in all]", items[..SHOWN / 2].iter().map(brief).join(", "), items.len())
        }
        Datum::List(items) => format!("[{}]", items.iter().map(brief).join(", ")),
    }
}
