//! Moves that take from several heaps at once.

use dashu_int::{IBig, UBig};
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::natural::brief;

use super::menu::in_formula;
use crate::expr::{Expr, Op, Scope, Var};

/// What to take from each heap, for any `k` from 1 to the total of the heaps that meets the condition.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Vector {
    pub condition: Option<Expr>,
    pub parts: Vec<Expr>,
}

impl Vector {
    pub fn uses(&self, var: Var) -> bool {
        self.parts.iter().chain(&self.condition).any(|expr| expr.uses(var))
    }

    /// A `k` past which no move is legal from `heaps`.
    pub fn largest_k(&self, heaps: &[UBig]) -> UBig {
        let total: UBig = heaps.iter().sum();
        if !self.uses(Var::Amount) {
            return total.min(UBig::ONE);
        }
        self.k_that_takes(heaps).map_or(total.clone(), |k| k.min(total))
    }

    /// The largest `k` that takes no more than `amounts`, if some part is a multiple of `k`.
    pub fn k_that_takes(&self, amounts: &[UBig]) -> Option<UBig> {
        self.parts
            .iter()
            .zip(amounts)
            .filter_map(|(part, amount)| Some(amount / part.factor_of(Op::Mul, Var::Amount)?))
            .min()
    }

    /// The amounts for the `k` in `scope`, if it meets the condition. `heaps` is for the message of an error.
    pub fn amounts(&self, heaps: &[UBig], scope: &Scope, meter: &mut Meter) -> Result<Option<Vec<IBig>>> {
        meter.spend(32 * self.parts.len() as u64)?;
        let mut evaluate =
            |expr: &Expr| expr.evaluate(scope, meter).map_err(|error| in_formula(error, expr, scope, &place(heaps)));
        if self.condition.as_ref().map(&mut evaluate).transpose()?.is_some_and(|value| value.is_zero()) {
            return Ok(None);
        }
        self.parts.iter().map(evaluate).collect::<Result<_>>().map(Some)
    }

    /// The heaps after the move with the `k` in `scope`, if it is legal.
    pub fn apply(&self, heaps: &[UBig], scope: &Scope, meter: &mut Meter) -> Result<Option<Vec<UBig>>> {
        let Some(amounts) = self.amounts(heaps, scope, meter)? else { return Ok(None) };
        let after: Option<Vec<UBig>> =
            heaps.iter().zip(&amounts).map(|(heap, amount)| (heap - amount).try_into().ok()).collect();
        if after.is_some() && amounts.iter().sum::<IBig>() <= IBig::ZERO {
            let (vector, k) = (excerpt(&self.tuple()), brief(scope.get(Var::Amount)));
            let cause = format!(
                "`{vector}` with k = {k} does not lower the total at {}, so the game may never end",
                place(heaps)
            );
            return Err(
                Error::rules(cause).with_help("make the parts add up to 1 or more, or rule that k out with `where`")
            );
        }
        Ok(after)
    }

    fn tuple(&self) -> String {
        format!("({})", self.parts.iter().map(Expr::to_string).collect::<Vec<_>>().join(","))
    }
}

fn place(heaps: &[UBig]) -> String {
    format!("heaps {}", excerpt(&heaps.iter().take(20).map(brief).collect::<Vec<_>>().join(" ")))
}

/// One `take` for each stretch of vectors that share a condition.
pub(super) fn describe(vectors: &[Vector]) -> impl Iterator<Item = String> {
    vectors.chunk_by(|a, b| a.condition == b.condition).map(|same| {
        let condition = same[0].condition.as_ref().map(|condition| format!(" where {condition}")).unwrap_or_default();
        format!("take {}{condition}", same.iter().map(Vector::tuple).collect::<Vec<_>>().join(", "))
    })
}
