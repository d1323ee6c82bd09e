//! Drops what cannot run and what nothing reads, since compilers warn of it, and notes how variables are used.

use super::typing::{self, native};
use super::{CodeVariable, Expression, Form, Instruction, Routine, Type, walk};

/// Two tests become one if they have no more parts than this together.
const SHORT_TESTS: usize = 20;

pub(super) fn routine(routine: &mut Routine) {
    block(&mut routine.body);
    routine.parameters.iter_mut().for_each(|parameter| note_uses(parameter, &mut routine.body));
}

pub(super) fn block(instructions: &mut Vec<Instruction>) {
    // Backwards, so that a variable is judged once all that follows it is tidy.
    let mut later = Vec::new();
    while let Some(mut instruction) = instructions.pop() {
        instruction.anatomy().2.into_iter().for_each(block);
        match &mut instruction {
            Instruction::Let(variable, value) => {
                note_uses(variable, &mut later);
                if !variable.is_read {
                    drop_changes(&mut later, &variable.name);
                    block(&mut later);
                    if value.any(&mut reads_a_word) {
                        later.insert(0, Instruction::Do(native("read_word", Vec::new(), Type::Text)));
                    }
                    continue;
                }
            }
            Instruction::If(Expression { form: Form::Truth(holds), .. }, then, otherwise) => {
                let taken = if *holds { then } else { otherwise };
                // Its variables would be in sight of what follows, unless it stays a block.
                if jumps(taken) || !taken.iter().any(|inner| matches!(inner, Instruction::Let(..))) {
                    instructions.append(taken);
                    continue;
                }
            }
            Instruction::If(_, then, otherwise) if does_nothing(then) && does_nothing(otherwise) => continue,
            Instruction::If(condition, then, otherwise) if does_nothing(then) => {
                *condition = Expression { form: Form::Not(Box::new(condition.clone())), kind: Type::Bool };
                *then = std::mem::take(otherwise);
            }
            Instruction::If(condition, then, otherwise) if otherwise.is_empty() => join_tests(condition, then),
            Instruction::Count { body, .. } | Instruction::Each(_, _, body) if does_nothing(body) => continue,
            Instruction::Count { counter: variable, body, .. } | Instruction::Each(variable, _, body) => {
                note_uses(variable, body);
            }
            Instruction::Assign(place, "", value) if place == value => continue,
            Instruction::Assign(_, "+" | "-" | "^", value) if value.as_number().is_some_and(|by| by.is_zero()) => {
                continue;
            }
            _ => {}
        }
        if jumps(std::slice::from_ref(&instruction)) {
            later.clear();
        }
        join_branches(&mut instruction, &mut later);
        later.insert(0, instruction);
    }
    *instructions = later;
}

fn reads_a_word(value: &Expression) -> bool {
    matches!(value.form, Form::Native("read_word" | "read_number", _))
}

/// Makes one `if` of an `if` that holds only another.
fn join_tests(condition: &mut Expression, then: &mut Vec<Instruction>) {
    if let [Instruction::If(inner, body, otherwise)] = &mut then[..]
        && otherwise.is_empty()
        && condition.size() + inner.size() <= SHORT_TESTS
        && let Ok(both) = typing::binary("&&", condition.clone(), inner.clone())
    {
        *condition = both;
        *then = std::mem::take(body);
    }
}

/// Makes one `if` of two in a row with the same test, if the first only adds to a list that the test does not read.
fn join_branches(first: &mut Instruction, later: &mut Vec<Instruction>) {
    let (Instruction::If(test, then, otherwise), Some(Instruction::If(again, more, other))) =
        (first, later.first_mut())
    else {
        return;
    };
    let keeps_the_test = |line: &Instruction| {
        let list = target(line).and_then(Expression::root).filter(|_| matches!(line, Instruction::Do(_)));
        list.is_some() && !test.any(&mut |part| part.root() == list || !is_pure(part))
    };
    if test == again && otherwise.is_empty() && other.is_empty() && then.iter().all(keeps_the_test) {
        then.append(more);
        later.remove(0);
    }
}

/// Whether `part` is known to read nothing but variables.
fn is_pure(part: &Expression) -> bool {
    match part.form {
        Form::Native(name, _) => matches!(name, "len" | "at"),
        ref form => !matches!(form, Form::Call(..)),
    }
}

fn does_nothing(block: &[Instruction]) -> bool {
    block.iter().all(|instruction| matches!(instruction, Instruction::Comment(_)))
}

/// Whether what follows `block` is never reached from it.
fn jumps(block: &[Instruction]) -> bool {
    match block.last() {
        Some(Instruction::Break | Instruction::Continue | Instruction::Return(_) | Instruction::Fail(_)) => true,
        Some(Instruction::If(_, then, otherwise)) => jumps(then) && jumps(otherwise),
        _ => false,
    }
}

/// The place that `instruction` changes.
fn target(instruction: &Instruction) -> Option<&Expression> {
    match instruction {
        Instruction::Assign(place, ..) => Some(place),
        Instruction::Do(Expression {
            form: Form::Native("push" | "extend" | "pop" | "sort" | "put" | "stack_set", parts),
            ..
        }) => parts.first(),
        _ => None,
    }
}

fn note_uses(variable: &mut CodeVariable, scope: &mut [Instruction]) {
    (variable.is_read, variable.is_changed, variable.is_reassigned) = (false, false, false);
    walk(scope, &mut |instruction| {
        let mut is_it = |part: &Expression| matches!(&part.form, Form::Name { name, .. } if *name == variable.name);
        match target(instruction).filter(|place| place.root() == Some(&variable.name)) {
            Some(place) => {
                variable.is_reassigned |= is_it(place) && matches!(instruction, Instruction::Assign(..));
                variable.is_changed = true;
            }
            None => variable.is_read |= instruction.anatomy().1.iter().any(|whole| whole.any(&mut is_it)),
        }
        // A routine that is handed a map may add to it.
        let mut is_handed = |part: &Expression| matches!(&part.form, Form::Call(_, parts) if parts.iter().any(is_it));
        if matches!(variable.kind, Type::Map(..)) && instruction.anatomy().1.iter().any(|own| own.any(&mut is_handed)) {
            variable.is_changed = true;
        }
    });
}

fn drop_changes(block: &mut Vec<Instruction>, name: &str) {
    block.retain(|instruction| target(instruction).and_then(Expression::root) != Some(name));
    block.iter_mut().flat_map(|instruction| instruction.anatomy().2).for_each(|inner| drop_changes(inner, name));
}
