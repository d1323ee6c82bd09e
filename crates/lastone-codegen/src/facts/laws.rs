//! Writes a law of a list game: a sort and a loop, or an xor.

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_lang::expr::build::{plus, replaced};
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Role, Sort};
use lastone_lang::program::Program;
use lastone_prove::laws::{Order, Recipe, Run, Stated, Worth};
use lastone_prove::pattern::Cycle;

use crate::model::{Translator, written};
use crate::pseudocode::Draft;

/// Writes `lead` for a game of scores and otherwise `first_wins`, and returns whether it could.
pub(crate) fn write(law: &Stated, program: &Program, code: &mut Draft) -> Result<bool> {
    let built = match &program.variables[..] {
        [only] if only.name.is_list() => only.start.as_ref().map(|start| (&only.name, start)),
        _ => None,
    };
    let reads_built = |expr: &Expr| built.is_some_and(|(list, _)| expr.names(&|name| name == list));
    // A search beside the law is chosen by the inputs alone.
    if law.holds_for.as_ref().is_some_and(reads_built) {
        return Ok(false);
    }
    let needs_built = match &law.recipe {
        Recipe::Heaps(_) => return Ok(false),
        Recipe::Losing(losing) if !reads_built(losing) => {
            code.formula(losing, law.holds_for.as_ref(), false);
            return Ok(true);
        }
        Recipe::Fold { lists, order, .. } if order.is_sorted && lists.len() > 1 => return Ok(false),
        Recipe::Fold { lists, .. } => built.is_some_and(|(list, _)| lists.contains(list)),
        Recipe::Lead(_) | Recipe::Picks { .. } => false,
        Recipe::Losing(_) | Recipe::Runs { .. } => true,
    };
    let (name, result) = if program.has_gain() { ("lead", "int") } else { ("first_wins", "bool") };
    let outer = code.open(format!("fn {name}({}) -> {result}", code.parameters()));
    code.explain_overflow();
    let inputs = code.inputs.clone();
    if !matches!(law.recipe, Recipe::Picks { .. }) {
        code.sort_bags(
            inputs
                .iter()
                .filter(|input| !matches!(law.recipe, Recipe::Fold { .. }) || matches!(input.role, Role::Given(_))),
        );
        code.refuse_outside(law.holds_for.as_ref());
    } else {
        code.sort_bags(&program.givens);
    }
    if let Some((list, start)) = built.filter(|_| needs_built) {
        let start = Translator::new(code).value(start);
        let start = if list.sort == Sort::Bag { format!("sorted({start})") } else { start };
        code.lines(format!("let {} = {start}", written(list)));
    }
    code.costs("N log N for lists of length N", "N");
    match &law.recipe {
        Recipe::Losing(losing) => {
            let losing = Translator::new(code).condition(losing);
            code.lines(format!("return !{losing}"));
        }
        Recipe::Lead(lead) => {
            let lead = Translator::of_inputs(code, lead).value(lead);
            code.lines(format!("return {lead}"));
            code.costs("1", "1");
        }
        Recipe::Runs { list, cut, cycle, tables } => runs(code, list, *cut, *cycle, tables),
        Recipe::Picks { pool, item, gains } => {
            let pool = built.map_or(Expr::Name(pool.clone()), |(_, start)| start.clone());
            picks(code, &pool, item, gains);
        }
        Recipe::Fold { lists, order, first, step, worth } => fold(code, lists, *order, *first, step, *worth)?,
        Recipe::Heaps(_) => unreachable!("heaps are written as a game of their own"),
    }
    code.close(outer);
    Ok(true)
}

/// The first player's lead is the keys of every other item, less the second player's gain of all.
fn picks(code: &mut Draft, pool: &Expr, item: &Name, [first, second]: &[Expr; 2]) {
    let each = || vec![Clause::For(item.clone(), Domain::Items(pool.clone()))];
    let of_each = |value: Expr| match value == Expr::Name(item.clone()) {
        true => pool.clone(),
        false => Expr::Comprehension(Box::new(value), each()),
    };
    let is_shared = first == second;
    let keys = of_each(if is_shared { first.clone() } else { plus(first, second) });
    let keys = Translator::new(code).value(&Expr::Call(Function::Sorted, vec![keys]));
    code.lines(format!("let keys = {keys}"));
    if is_shared {
        return code.lines(
            "
            let total = 0
            for key in keys
                total = key - total
            return total",
        );
    }
    let paid = Translator::new(code).value(&Expr::Call(Function::Sum, vec![of_each(second.clone())]));
    code.remark("The second player is paid for every item. The first takes every other one, and so wins its key.");
    code.lines(format!(
        "
        let total = 0 - {paid}
        for turn in 0..len(keys) - 1
            if turn % 2 == 0
                total += keys[len(keys) - 1 - turn]
        return total"
    ));
}

fn fold(code: &mut Draft, lists: &[Name], order: Order, first: i64, step: &Expr, worth: Worth) -> Result<()> {
    let is_taken = |text: &str| code.inputs.iter().chain(lists).any(|name| *name.text == *text);
    let free = |text: &str| (0..).map(|more| text.to_owned() + &"_".repeat(more)).find(|text| !is_taken(text));
    let names =
        ["f", "x", "y"].map(|text| Name::new(&free(text).expect("names have no end"), Role::Local, Sort::Number));
    let step = replaced(step, &|part| match part {
        Expr::Name(Name { role: Role::State(index), .. }) => Some(Expr::Name(names[*index].clone())),
        _ => None,
    })?;
    let (list, result) = (written(&lists[0]), written(&names[0]));
    code.lines(format!("let {result} = {first}"));
    let outer = if let [_] = lists {
        let sorted = if order.is_sorted { format!("sorted({list})") } else { list };
        let ordered = if order.is_backwards { format!("reversed({sorted})") } else { sorted };
        code.open(format!("for {} in {ordered}", written(&names[1])))
    } else {
        let places =
            if order.is_backwards { format!("len({list}) - 1 down to 0") } else { format!("0..len({list}) - 1") };
        let outer = code.open(format!("for place in {places}"));
        for (name, list) in names[1..].iter().zip(lists).filter(|(name, _)| step.names(&|own| own == *name)) {
            code.lines(format!("let {} = {}[place]", written(name), written(list)));
        }
        outer
    };
    let step = Translator::new(code).value(&step);
    code.lines(format!("{result} = {step}"));
    code.close(outer);
    code.lines(if worth == Worth::Lead { format!("return {result}") } else { format!("return {result} != 0") });
    if !order.is_sorted {
        code.costs("N for lists of length N", "N");
    }
    Ok(())
}

fn runs(code: &mut Draft, list: &Name, cut: i64, cycle: Cycle, tables: &[(Run, Vec<i64>)]) {
    let (list, start, length) = (written(list), cycle.start, cycle.length);
    let kinds = tables.iter().sorted_by_key(|(run, _)| (run.left.is_some(), run.right.is_some()));
    let tables = kinds.map(|(_, values)| values.iter().map(|&value| value as u64).collect_vec()).collect_vec();
    let value = if tables.iter().all_equal() {
        code.look_up("VALUES", &tables[0], "size")
    } else {
        code.explain(format!(
            "VALUES has {} entries for each kind of run: with no cut beside it, one after it, one before it, and both.",
            cycle.end()
        ));
        let kind = format!("2 * int(place > run) + int(place < len({list}))");
        code.look_up("VALUES", &tables.concat(), &format!("({kind}) * {} + size", cycle.end()))
    };
    code.lines(format!(
        "
        let total = 0
        let run = 0
        for place in 0..len({list})
            if place < len({list}) && {list}[place] != {cut}
                run += 1
            else
                let size = (run < {start} ? run : {start} + (run - {start}) % {length})
                total ^= {value}
                run = 0
        return total != 0"
    ));
    code.costs("N for a list of length N", "1");
}
