//! Writes a bag that holds some of a run of small numbers as the bits of one number.

use lastone_base::error::Result;
use lastone_lang::expr::build::{by, call, minus, replaced};
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort};
use lastone_lang::plan::{Mask, Ranges};
use lastone_lang::program::Operation;

use super::Model;

/// The last bit that a signed 64-bit number has room to shift past.
pub(super) const LAST_BIT: u64 = 61;
/// The bits below the least item are wasted.
const MOST_UNUSED: u64 = 8;

fn bit(place: &Expr) -> Expr {
    Expr::binary(Op::ShiftLeft, Expr::number(1), place.clone())
}

impl Model {
    /// The same game with `mask` in the place of its bag, if its items fit in the bits that there are.
    pub(super) fn with_mask(&self, mask: &Mask, ranges: &Ranges, has_big_integers: bool) -> Result<Option<Self>> {
        let (first, last) = match &mask.items {
            Expr::Call(Function::Range, ends) => (ends[0].clone(), ends[1].clone()),
            Expr::Call(Function::Indices, list) => (Expr::number(0), by(Op::Sub, &call(Function::Len, &list[0]), 1)),
            _ => return Ok(None),
        };
        let starts_low = first.constant().is_some_and(|first| (0.into()..=MOST_UNUSED.into()).contains(first));
        if !starts_low || !has_big_integers && ranges.clone().of(&last).high > LAST_BIT as f64 {
            return Ok(None);
        }
        let mut model = self.clone();
        let bag = Expr::Name(self.program.variables[mask.variable].name.clone());
        let variable = &mut model.program.variables[mask.variable];
        variable.name.sort = Sort::Number;
        let bits = Expr::Name(variable.name.clone());
        let past = by(Op::Add, &last, 1);
        let is_in_order = model.known.at_most(&first, &past);
        let past = if is_in_order { past } else { Expr::binary(Op::Max, past, first.clone()) };
        let unused =
            Expr::number(first.constant().and_then(|first| u32::try_from(first).ok()).map_or(1, |first| 1 << first));
        variable.start = Some(minus(&bit(&past), &unused));
        model.known.assume_at_most(&unused, &bit(&past));
        if !has_big_integers {
            model.known.assume_at_most(&last, &Expr::number(LAST_BIT));
        }
        let each = |item: &Name| {
            let is_there = by(Op::BitAnd, &Expr::binary(Op::ShiftRight, bits.clone(), Expr::Name(item.clone())), 1);
            [Clause::For(item.clone(), Domain::Range(first.clone(), last.clone())), Clause::If(is_there)]
        };
        for (rule, item) in model.program.moves.iter_mut().zip(&mask.taken) {
            let draws = |clause: &Clause| matches!(clause, Clause::For(own, _) if own == item);
            let Some(place) = rule.clauses.iter().position(draws) else { return Ok(None) };
            rule.clauses.splice(place..=place, each(item));
            for change in rule.assignments.iter_mut().filter(|change| change.variable == mask.variable) {
                change.operation = Operation::Set;
                change.value = Expr::binary(Op::Xor, bits.clone(), bit(&Expr::Name(item.clone())));
            }
        }
        let item = Name::new("item__", Role::Local, Sort::Number);
        let unpacked = |part: &Expr| match part {
            Expr::Call(Function::Len, list) if list[0] == bag => Some(call(Function::Popcount, &bits)),
            _ if *part == bag => Some(Expr::Comprehension(Box::new(Expr::Name(item.clone())), each(&item).to_vec())),
            _ => None,
        };
        model.program = model.program.map(&mut |expr| replaced(expr, &unpacked))?;
        model.mask = Some(mask.clone());
        Ok(Some(model))
    }
}
