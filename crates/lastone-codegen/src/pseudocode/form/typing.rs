//! Builds expressions: checks their types, and folds what is constant, so that generators need no special cases.

use dashu_int::IBig;
use lastone_base::error::{Error, Result};

use super::{Expression, Form, Type};

/// A fault in a generator, never in the user's input.
pub(crate) fn flaw(cause: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("lastone cannot write this code: {cause}"))
}

pub(crate) fn native(name: &'static str, parts: Vec<Expression>, kind: Type) -> Expression {
    Expression { form: Form::Native(name, parts), kind }
}

pub(super) fn truth(value: bool) -> Expression {
    Expression { form: Form::Truth(value), kind: Type::Bool }
}

/// `value` as a `kind`. Only the types of number convert.
pub(super) fn converted(value: Expression, kind: &Type) -> Result<Expression> {
    Ok(match value.form {
        _ if value.kind == *kind => value,
        Form::Number(_) if kind.is_number() => Expression { kind: kind.clone(), ..value },
        Form::Native("choose", parts) => {
            let sides = parts[1..].iter().map(|side| converted(side.clone(), kind));
            native("choose", [Ok(parts[0].clone())].into_iter().chain(sides).collect::<Result<_>>()?, kind.clone())
        }
        _ if kind.is_number() && value.kind.is_number() => native("cast", vec![value], kind.clone()),
        Form::Items(items) if matches!(kind, Type::List(_) | Type::Stack(_)) => {
            let items = items.into_iter().map(|item| converted(item, kind.element().unwrap_or(kind)));
            Expression { form: Form::Items(items.collect::<Result<_>>()?), kind: kind.clone() }
        }
        _ => return Err(flaw(format!("{:?} stands for {kind:?}", value.kind))),
    })
}

/// Two values as one type. A heap prevails, and a small number gives way.
fn unified(left: Expression, right: Expression) -> Result<[Expression; 2]> {
    let kind = if right.kind == Type::Heap || left.kind == Type::Small { &right.kind } else { &left.kind }.clone();
    Ok([converted(left, &kind)?, converted(right, &kind)?])
}

pub(super) fn not(value: Expression) -> Result<Expression> {
    const OPPOSITES: [(&str, &str); 8] =
        [("==", "!="), ("!=", "=="), ("<", ">="), (">=", "<"), (">", "<="), ("<=", ">"), ("&&", "||"), ("||", "&&")];
    let value = converted(value, &Type::Bool)?;
    Ok(match value.form {
        Form::Truth(value) => truth(!value),
        Form::Not(inner) => *inner,
        // No item fails, and so all pass.
        Form::Native("any_of", mut parts) if matches!(parts[0].form, Form::Not(_)) => {
            parts[0] = not(parts[0].clone())?;
            native("all_of", parts, Type::Bool)
        }
        Form::Binary(operator, sides) => {
            let opposite = OPPOSITES.iter().find(|(one, _)| *one == operator).ok_or_else(|| flaw(operator))?.1;
            let [left, right] = *sides;
            let sides = if matches!(operator, "&&" | "||") { [not(left)?, not(right)?] } else { [left, right] };
            Expression { form: Form::Binary(opposite, Box::new(sides)), kind: Type::Bool }
        }
        _ => Expression { form: Form::Not(Box::new(value)), kind: Type::Bool },
    })
}

pub(super) fn negate(value: Expression) -> Result<Expression> {
    let value = converted(value, &Type::Int)?;
    Ok(match value.form {
        Form::Number(number) => Expression::number(-number),
        Form::Negate(inner) => *inner,
        _ => Expression { form: Form::Negate(Box::new(value)), kind: Type::Int },
    })
}

pub(crate) fn binary(operator: &'static str, left: Expression, right: Expression) -> Result<Expression> {
    let [left, right] = unified(left, right)?;
    let is_test = matches!(operator, "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||");
    if !left.kind.is_scalar() {
        return Err(flaw(format!("`{operator}` of {:?}", left.kind)));
    } else if let Some(folded) = folded(operator, &left, &right)? {
        return Ok(folded);
    }
    let kind = if is_test { Type::Bool } else { left.kind.clone() };
    Ok(Expression { form: Form::Binary(operator, Box::new([left, right])), kind })
}

fn folded(operator: &'static str, left: &Expression, right: &Expression) -> Result<Option<Expression>> {
    let number = |value: IBig| Expression { form: Form::Number(value), kind: left.kind.clone() };
    let signed = |operator: &str, value: &IBig| if operator == "-" { -value } else { value.clone() };
    Ok(Some(match (operator, &left.form, &right.form) {
        ("&&", Form::Truth(true), _) | ("||", Form::Truth(false), _) => right.clone(),
        ("&&", Form::Truth(false), _) | ("||", Form::Truth(true), _) => left.clone(),
        ("&&", _, Form::Truth(true)) | ("||", _, Form::Truth(false)) => left.clone(),
        ("&&" | "||", _, Form::Truth(_)) => right.clone(),
        ("==" | "<=" | ">=", ..) if left == right => truth(true),
        ("!=" | "<" | ">", ..) if left == right => truth(false),
        ("-" | "^", ..) if left == right => number(IBig::ZERO),
        ("==" | "!=", Form::Number(_), Form::Number(_)) => truth(operator == "!="),
        ("<" | "<=", Form::Number(a), Form::Number(b)) => truth(a < b),
        (">" | ">=", Form::Number(a), Form::Number(b)) => truth(a > b),
        ("+" | "-", Form::Number(a), Form::Number(b)) => number(a + signed(operator, b)),
        ("*", Form::Number(a), Form::Number(b)) => number(a * b),
        ("+" | "-" | "^" | "|" | "<<" | ">>", _, Form::Number(b)) if b.is_zero() => left.clone(),
        ("+" | "^" | "|", Form::Number(a), _) if a.is_zero() => right.clone(),
        ("*" | "/", _, Form::Number(b)) if b.is_one() => left.clone(),
        ("*", Form::Number(a), _) if a.is_one() => right.clone(),
        ("/", Form::Number(a), Form::Number(b)) if !b.is_zero() => number(a / b),
        ("%", Form::Number(a), Form::Number(b)) if !b.is_zero() => number(a % b),
        ("*", Form::Number(a), _) if a.is_zero() => left.clone(),
        ("%", _, Form::Number(b)) if b.is_one() => number(IBig::ZERO),
        ("<" | "<=" | ">" | ">=", Form::Number(_), _) => {
            let mirrored = [("<", ">"), ("<=", ">="), (">", "<")]
                .iter()
                .find(|pair| pair.0 == operator)
                .map_or("<=", |pair| pair.1);
            binary(mirrored, right.clone(), left.clone())?
        }
        ("-", Form::Number(a), _) if a.is_zero() && left.kind == Type::Int => negate(right.clone())?,
        ("+" | "-", _, Form::Number(b)) if *b < IBig::ZERO => {
            binary(if operator == "+" { "-" } else { "+" }, left.clone(), number(-b))?
        }
        ("+" | "-", Form::Binary(inner @ ("+" | "-"), sides), Form::Number(b)) => match sides[1].as_number() {
            Some(a) => binary("+", sides[0].clone(), number(signed(inner, a) + signed(operator, b)))?,
            None => return Ok(None),
        },
        // A test that was made a number is tested again.
        (_, Form::Native("choose", parts), Form::Number(_))
            if matches!(operator, "==" | "!=" | "<" | ">")
                && parts[1..].iter().all(|side| side.as_number().is_some()) =>
        {
            let yes = binary(operator, parts[1].clone(), right.clone())?;
            choice(parts[0].clone(), yes, binary(operator, parts[2].clone(), right.clone())?)?
        }
        // A heap is never negative, and Rust warns of a test for it.
        ("<" | ">=", _, Form::Number(b)) if b.is_zero() && left.kind == Type::Heap => truth(operator == ">="),
        _ => return Ok(None),
    }))
}

pub(super) fn choice(condition: Expression, yes: Expression, no: Expression) -> Result<Expression> {
    let [yes, no] = unified(yes, no)?;
    let kind = yes.kind.clone();
    Ok(match condition.form {
        Form::Truth(true) => yes,
        Form::Truth(false) => no,
        _ if yes == no => yes,
        _ if no == truth(false) => binary("&&", condition, yes)?,
        _ if yes == truth(false) => binary("&&", not(condition)?, no)?,
        _ => native("choose", vec![converted(condition, &Type::Bool)?, yes, no], kind),
    })
}

/// A key of `map`, in a form that the language can hash.
fn key(map: &Expression, key: Expression) -> Result<Expression> {
    let Type::Map(kind, _) = &map.kind else { return Err(flaw("a key of what is no map")) };
    let key = converted(key, kind)?;
    Ok(if kind.is_scalar() { key } else { native("key", vec![key], (**kind).clone()) })
}

pub(super) fn entry(whole: Expression, index: Expression) -> Result<Expression> {
    let kind = whole.kind.element().ok_or_else(|| flaw("an index into what is no list"))?.clone();
    let (name, index) = match whole.kind {
        Type::Map(..) => ("get", key(&whole, index)?),
        _ if !index.kind.is_number() => return Err(flaw("an index that is no number")),
        Type::Stack(_) => ("stack_at", index),
        _ => ("at", index),
    };
    Ok(native(name, vec![whole, index], kind))
}

/// A call of one of the primitives, which every language spells and whose types follow from their arguments.
pub(super) fn primitive(name: &str, parts: &[Expression]) -> Result<Option<Expression>> {
    let element =
        |whole: &Expression| whole.kind.element().cloned().ok_or_else(|| flaw(format!("`{name}` of no list")));
    let same = |name, kind| native(name, parts.to_vec(), kind);
    Ok(Some(match (name, parts) {
        ("int", [test]) if test.kind == Type::Bool => {
            choice(test.clone(), Expression::number(1), Expression::number(0))?
        }
        ("int", [number]) => converted(number.clone(), &Type::Int)?,
        ("min" | "max", [a, b]) => match (a.as_number(), b.as_number()) {
            (Some(x), Some(y)) => if (x < y) == (name == "min") { a } else { b }.clone(),
            _ => {
                let [a, b] = unified(a.clone(), b.clone())?;
                let kind = a.kind.clone();
                native(if name == "min" { "min" } else { "max" }, vec![a, b], kind)
            }
        },
        ("len", [Expression { kind: Type::Stack(_), .. }]) => same("height", Type::Int),
        ("len", [_]) => same("len", Type::Int),
        // Arrays of one or two dimensions, which start as 0 or false.
        ("ints" | "bools", [_] | [_, _]) => {
            let zero = if name == "ints" { Expression::number(0) } else { truth(false) };
            let kind = parts.iter().fold(zero.kind.clone(), |kind, _| kind.list());
            native(if parts.len() == 1 { "array" } else { "grid" }, [&[zero], parts].concat(), kind)
        }
        ("copy", [list]) => same("copy", list.kind.clone()),
        ("list", [stack]) if element(stack)?.is_number() => same("list", element(stack)?.list()),
        ("list", [stack]) => same("rows", element(stack)?.list()),
        ("push", [stack, item]) => {
            native("push", vec![stack.clone(), converted(item.clone(), &element(stack)?)?], Type::Nothing)
        }
        ("pop", [_]) => same("pop", Type::Nothing),
        ("has", [map, item]) => native("has", vec![map.clone(), key(map, item.clone())?], Type::Bool),
        ("sort", [_]) => same("sort", Type::Nothing),
        ("sorted", [_]) => same("sorted", Type::Int.list()),
        ("letter", [_, _]) => same("letter", Type::Int),
        ("is_w", [_, _]) => same("is_w", Type::Bool),
        ("text", [number]) if number.kind.is_number() => same("text", Type::Text),
        ("text", [_]) => same("spaced", Type::Text),
        ("heaps", [list]) => same("heaps", list.kind.clone()),
        // Between the types of a judge's method and those of the file.
        ("narrowed", [number]) if number.kind.is_number() => same("narrowed", Type::Small),
        ("narrowed", [_]) => same("narrowed_list", Type::Small.list()),
        ("widened", [number]) if number.kind.is_number() => converted(number.clone(), &Type::Int)?,
        ("widened", [list]) if element(list)?.is_number() => same("widened", Type::Int.list()),
        ("widened", [_]) => same("widened_rows", Type::Int.list().list()),
        ("concat", _) => same("concat", Type::Text),
        ("glued", [_]) => same("glued", Type::Text),
        // The places of the letters of a word in an alphabet, counted from a number.
        ("places", [_, _, _]) => same("places", Type::Int.list()),
        // Input is read a line at a time. `has_input` goes on to the next line with words, if the last is used up.
        ("has_input", []) => same("has_input", Type::Bool),
        ("words_left", []) => same("words_left", Type::Int),
        ("only_zeros_left", []) => same("only_zeros_left", Type::Bool),
        ("read_word", []) => same("read_word", Type::Text),
        ("read_number", []) => same("read_number", Type::Int),
        ("start_input", []) => same("start_input", Type::Nothing),
        ("allow_long_numbers", []) => same("allow_long_numbers", Type::Nothing),
        ("yield", [_]) => same("yield", Type::Nothing),
        ("write_lines", [_]) => same("write_lines", Type::Nothing),
        _ => return Ok(None),
    }))
}
