//! Tests that only pick some values of one term, and so can be said as a list: `3, 7 or 10 to 12`.

use itertools::Itertools;
use lastone_base::phrase::listed;
use lastone_lang::expr::{Expr, Function, Op};

use super::tidy::small;

pub(super) struct Listing<'a> {
    pub term: &'a Expr,
    /// The first and the last value of each stretch.
    stretches: Vec<(i64, i64)>,
}

/// The term of a comparison with a constant, and the least and the largest value that pass, where it has those.
fn bounds(test: &Expr) -> Option<(&Expr, Option<i64>, Option<i64>)> {
    let Expr::Binary(op, term, bound) = test else { return None };
    let modulus = if let Expr::Binary(Op::Rem, _, modulus) = &**term { small(modulus) } else { None };
    let (least, largest) = modulus.filter(|&modulus| modulus > 0).map(|modulus| (0, modulus - 1)).unzip();
    match (op, small(bound)?) {
        (Op::Equal, value) => Some((term, Some(value), Some(value))),
        (Op::AtMost, value) => Some((term, least, Some(value))),
        (Op::Less, value) => Some((term, least, Some(value - 1))),
        (Op::AtLeast, value) => Some((term, Some(value), largest)),
        (Op::Greater, value) => Some((term, Some(value + 1), largest)),
        _ => None,
    }
}

impl<'a> Listing<'a> {
    pub(super) fn of(test: &'a Expr) -> Option<Self> {
        let (term, least, largest) = match test {
            Expr::Call(Function::In, arguments) if matches!(arguments[1], Expr::List(_)) => {
                let stretches = arguments[1].children().map(|value| small(value).map(|value| (value, value)));
                return Some(Self { term: &arguments[0], stretches: stretches.collect::<Option<_>>()? });
            }
            Expr::Binary(Op::Or, left, right) => {
                let (mut left, right) = Self::of(left).zip(Self::of(right)).filter(|(a, b)| a.term == b.term)?;
                left.stretches.extend(right.stretches);
                return Some(left);
            }
            Expr::Binary(Op::And, left, right) => {
                let (left, right) = bounds(left).zip(bounds(right)).filter(|(a, b)| a.0 == b.0)?;
                (left.0, left.1.max(right.1), left.2.into_iter().chain(right.2).min())
            }
            _ => bounds(test)?,
        };
        let stretch = least.zip(largest).filter(|(least, largest)| least <= largest)?;
        Some(Self { term, stretches: vec![stretch] })
    }

    pub(super) fn values(&self) -> String {
        let in_words = |&(first, last): &(i64, i64)| match last - first {
            0..=2 => (first..=last).map(|value| value.to_string()).collect(),
            _ => vec![format!("{first} to {last}")],
        };
        listed(self.stretches.iter().sorted().flat_map(in_words), "or")
    }
}

/// The `operands` of a chain, with neighbours joined where together they are a listing.
pub(super) fn with_listings_joined(op: Op, operands: Vec<&Expr>) -> Vec<Expr> {
    let join = |first: Expr, second: Expr| {
        let both = Expr::binary(op, first.clone(), second.clone());
        if Listing::of(&both).is_some() { Ok(both) } else { Err((first, second)) }
    };
    operands.into_iter().cloned().coalesce(join).collect()
}
