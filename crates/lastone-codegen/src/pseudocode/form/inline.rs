//! Writes helpers in the place of their calls, so that there is one function where one will do.

use super::{Expression, Form, Instruction, Purpose, Routine, Unit, tidy, walk_declared, walk_expressions, walk_names};

/// It does so for those that ask for it, and beside a judge's method for all that are called once.
pub(crate) fn helpers(unit: &mut Unit) {
    let has_method = unit.has(Purpose::Method);
    let mut index = 0;
    while index < unit.routines.len() {
        let helper = unit.routines[index].clone();
        let is_asked = helper.purpose == Purpose::Inline;
        let may_go = is_asked || has_method && helper.purpose == Purpose::Helper && !helper.is_cached;
        let is_called_once = calls(&mut unit.routines, &helper.name) == 1;
        if may_go && (is_called_once || is_asked && sole_value(&helper).is_some()) {
            for caller in &mut unit.routines[index + 1..] {
                substitute(&helper, &mut caller.body);
                splice(&helper, caller);
                return_directly(&mut caller.body);
                tidy::routine(caller);
            }
        }
        if may_go && calls(&mut unit.routines, &helper.name) == 0 {
            unit.routines.remove(index);
        } else {
            index += 1;
        }
    }
}

/// Makes one line of `let result = table[0]` and `return result > 0`.
fn return_directly(body: &mut Vec<Instruction>) {
    let [.., Instruction::Let(variable, value), Instruction::Return(returned)] = &mut body[..] else { return };
    let is_looked_up = matches!(value.form, Form::Call(..) | Form::Native("at" | "stack_at" | "get", _));
    let is_alone = returned.parts().iter().filter(|part| part.as_number().is_none()).count() == 1;
    let is_test_or_sign = matches!(returned.form, Form::Binary(..) | Form::Negate(_));
    let kept = variable.value();
    if is_looked_up
        && is_alone
        && is_test_or_sign
        && let Some(operand) = returned.parts_mut().iter_mut().find(|part| **part == kept)
    {
        *operand = value.clone();
        body.remove(body.len() - 2);
    }
}

fn calls(routines: &mut [Routine], name: &str) -> usize {
    let mut count = 0;
    for routine in routines {
        walk_expressions(&mut routine.body, &mut |part| {
            count += usize::from(matches!(&part.form, Form::Call(own, _) if own == name));
        });
    }
    count
}

fn sole_value(helper: &Routine) -> Option<&Expression> {
    if let [Instruction::Return(value)] = &helper.body[..] { Some(value) } else { None }
}

/// The arguments, if `value` calls `helper` with what costs nothing to write twice.
fn plain_arguments<'a>(helper: &Routine, value: &'a Expression) -> Option<&'a [Expression]> {
    let Form::Call(name, arguments) = &value.form else { return None };
    (*name == helper.name && arguments.iter().all(Expression::is_plain)).then_some(arguments)
}

fn rename(block: &mut [Instruction], old: &str, new: &str) {
    walk_names(block, &mut |name| {
        if name == old {
            new.clone_into(name);
        }
    });
}

fn names_in(block: &mut [Instruction]) -> Vec<String> {
    let mut names = Vec::new();
    walk_names(block, &mut |name| names.push(name.clone()));
    names
}

/// The body of `helper` on these `arguments`. Its own names give way to those for which `is_taken` holds.
fn body_for(helper: &Routine, arguments: &[Expression], is_taken: &dyn Fn(&String) -> bool) -> Vec<Instruction> {
    let mut body = helper.body.clone();
    let mut own = Vec::new();
    walk_declared(&mut body, &mut |name| own.push(name.clone()));
    walk_expressions(&mut body, &mut |part| {
        if let Form::Native("each" | "up" | "down", parts) = &part.form {
            own.extend(parts[0].root().map(str::to_owned));
        }
    });
    for old in own.iter().filter(|name| is_taken(name)) {
        let used = names_in(&mut body);
        let mut new = old.clone();
        while is_taken(&new) || used.contains(&new) {
            new.push('\'');
        }
        rename(&mut body, old, &new);
    }
    walk_expressions(&mut body, &mut |part| {
        let Form::Name { name, .. } = &part.form else { return };
        if let Some(place) = helper.parameters.iter().position(|parameter| parameter.name == *name) {
            *part = arguments[place].clone();
        }
    });
    body
}

/// Puts the one expression of `helper` in the place of its calls.
fn substitute(helper: &Routine, block: &mut [Instruction]) {
    if sole_value(helper).is_none() {
        return;
    }
    walk_expressions(block, &mut |part| {
        let Some(arguments) = plain_arguments(helper, part) else { return };
        let is_taken = |name: &String| arguments.iter().any(|own| own.any(&mut |own| own.root() == Some(name)));
        if let Some(Instruction::Return(value)) = body_for(helper, arguments, &is_taken).pop() {
            *part = value;
        }
    });
}

fn returns(block: &mut [Instruction]) -> usize {
    let count = |instruction: &mut Instruction| match instruction {
        Instruction::Return(_) => 1,
        Instruction::Define(_) => 0,
        _ => instruction.anatomy().2.into_iter().map(|inner| returns(inner)).sum(),
    };
    block.iter_mut().map(count).sum()
}

/// Puts the body of `helper` in the place of a line of `caller` that only keeps or returns its result.
fn splice(helper: &Routine, caller: &mut Routine) {
    let call_in = |(place, instruction): (usize, &Instruction)| match instruction {
        Instruction::Let(variable, value) => {
            Some((place, Some(variable.clone()), plain_arguments(helper, value)?.to_vec()))
        }
        Instruction::Return(value) => Some((place, None, plain_arguments(helper, value)?.to_vec())),
        _ => None,
    };
    let Some((place, kept, arguments)) = caller.body.iter().enumerate().find_map(call_in) else { return };
    let ends_once =
        returns(&mut helper.body.clone()) == 1 && matches!(helper.body.last(), Some(Instruction::Return(_)));
    let may_change = |argument: &Expression| kept.is_none() && matches!(argument.form, Form::Name { .. });
    let spoils = helper.parameters.iter().zip(&arguments).any(|(own, value)| own.is_changed && !may_change(value));
    if spoils || kept.is_some() && !ends_once {
        return;
    }
    let declared_by = |block: &[Instruction]| -> Vec<String> {
        let name = |line: &Instruction| if let Instruction::Let(own, _) = line { Some(own.name.clone()) } else { None };
        block.iter().filter_map(name).collect()
    };
    let mut in_sight = declared_by(&caller.body);
    in_sight.extend(caller.parameters.iter().map(|parameter| parameter.name.clone()));
    // What the helper declares at its top stays in sight of the rest of the caller.
    let (lasting, later) = (declared_by(&helper.body), names_in(&mut caller.body[place..]));
    let is_taken = |name: &String| in_sight.contains(name) || lasting.contains(name) && later.contains(name);
    let mut body = body_for(helper, &arguments, &is_taken);
    if let Some(variable) = kept
        && let Some(Instruction::Return(value)) = body.pop()
    {
        match &value.form {
            Form::Name { name, .. } if declared_by(&body).contains(name) => rename(&mut body, name, &variable.name),
            _ => body.push(Instruction::Let(variable, value)),
        }
    }
    caller.body.splice(place..=place, body);
}
