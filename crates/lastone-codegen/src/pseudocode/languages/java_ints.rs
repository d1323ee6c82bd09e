//! Finds the numbers that can be `int`s in Java code of `long`s: lengths, the counters of arrays, and their sums.
//!
//! Java's arrays take no `long`, so each index would need a cast otherwise.

use foldhash::HashMap;
use lastone_lang::plan::Extent;

use crate::pseudocode::form::typing::native;
use crate::pseudocode::form::{Expression, Form, Instruction, Type};

/// No array is taken to be longer.
const INDICES: Extent = Extent { low: 0.0, high: 1_000_000_001.0, len: 0.0 };
const LARGEST_INT: f64 = i32::MAX as f64;

/// The `int` variables in sight, with their bounds.
pub(super) type Ints = HashMap<String, Extent>;

pub(super) fn narrow(block: &mut [Instruction], mut ints: Ints) {
    for instruction in block {
        let is_counter = matches!(instruction, Instruction::Count { .. });
        let is_let = matches!(instruction, Instruction::Let(_, value) if value.as_number().is_none());
        let (variable, values, blocks) = instruction.anatomy();
        let bounds: Vec<Option<Extent>> = values.into_iter().map(|value| extent(value, &ints)).collect();
        let mut within = ints.clone();
        if let Some(variable) = variable.filter(|own| own.kind.is_number() && !own.is_changed) {
            let own = match bounds[..] {
                _ if is_counter && variable.kind == Type::Small => Some(INDICES),
                [Some(first), Some(last)] if is_counter => Some(Extent::between(first.low, last.high)),
                [value] if is_let => value,
                _ => None,
            };
            if let Some(own) = own.filter(|own| own.size() < LARGEST_INT) {
                variable.kind = Type::Small;
                if is_let { &mut ints } else { &mut within }.insert(variable.name.clone(), own);
            }
        }
        blocks.into_iter().for_each(|inner| narrow(inner, within.clone()));
    }
}

fn widen(value: &mut Expression) {
    if value.kind == Type::Small {
        *value = native("cast", vec![value.clone()], Type::Int);
    }
}

/// The bounds of `value`, if Java works it out as an `int`. It is then marked so, unless it is a literal.
fn extent(value: &mut Expression, ints: &Ints) -> Option<Extent> {
    let parts: Vec<Option<Extent>> = value.parts_mut().iter_mut().map(|part| extent(part, ints)).collect();
    let up_to = |size: f64| Extent::between(-size, size);
    let own = match (&mut value.form, &parts[..]) {
        (Form::Number(number), _) => {
            let number = number.to_f64().value();
            return (number.abs() <= LARGEST_INT).then_some(Extent::between(number, number));
        }
        (Form::Name { name, .. }, _) => *ints.get(name)?,
        (Form::Native("len" | "height" | "words_left" | "letter" | "popcount", _), _) => INDICES,
        (Form::Negate(_), [Some(inner)]) => up_to(inner.size()),
        (Form::Native("min", _), [Some(a), Some(b)]) => Extent::between(a.low.min(b.low), a.high.min(b.high)),
        (Form::Native("max", _), [Some(a), Some(b)]) => Extent::between(a.low.max(b.low), a.high.max(b.high)),
        (Form::Native("choose", sides), [_, Some(a), Some(b)])
            if sides[1..].iter().all(|own| own.kind == Type::Small) =>
        {
            up_to(a.size().max(b.size()))
        }
        (Form::Binary("<<" | ">>", sides), _) => {
            widen(&mut sides[0]);
            return None;
        }
        (Form::Binary(operator, sides), [Some(a), Some(b)]) if value.kind.is_number() => {
            let own = match *operator {
                "+" => Extent::between(a.low + b.low, a.high + b.high),
                "-" => Extent::between(a.low - b.high, a.high - b.low),
                "*" => up_to(a.size() * b.size()),
                "/" => up_to(a.size()),
                "%" => up_to(b.size()),
                _ => up_to(2.0 * a.size().max(b.size())),
            };
            if own.size() > LARGEST_INT {
                widen(&mut sides[usize::from(sides[0].kind != Type::Small)]);
                return None;
            }
            own
        }
        // A box, and the result of an overloaded method, have the type of what they are given.
        (Form::Native("push" | "put" | "get" | "has" | "abs" | "floor_div" | "floor_mod", parts), _) => {
            parts.iter_mut().for_each(widen);
            return None;
        }
        (Form::Native("stack_set", parts), _) => {
            widen(&mut parts[2]);
            return None;
        }
        _ => return None,
    };
    value.kind = Type::Small;
    Some(own)
}
