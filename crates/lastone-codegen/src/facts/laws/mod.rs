//! Writes a law of a list game: a sort and a loop, or an xor.

mod sorts;

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_lang::expr::build::replaced;
use lastone_lang::expr::{Clause, Expr, Name, Role, Sort};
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
        Recipe::Counts { each, .. } => each.exprs().any(reads_built),
        Recipe::Lead(_) | Recipe::Picks { .. } | Recipe::Key(_) => false,
        Recipe::Losing(_) | Recipe::Xor { .. } | Recipe::Runs { .. } => built.is_some(),
    };
    let (name, result) = if program.has_gain() { ("lead", "int") } else { ("first_wins", "bool") };
    let outer = code.open(format!("fn {name}({}) -> {result}", code.parameters()));
    code.explain_overflow();
    // A bag is sorted first only where its places are read.
    let reads_places = |input: &&Name| match &law.recipe {
        Recipe::Counts { .. } => built.is_some(),
        Recipe::Fold { .. } | Recipe::Picks { .. } => matches!(input.role, Role::Given(_)),
        Recipe::Key(play) => {
            let mut starts = program.variables.iter().filter_map(|variable| variable.start.as_ref());
            Some(input.role) != play.pool.map(Role::State) || starts.any(|start| start.names(&|name| name == *input))
        }
        _ => true,
    };
    let inputs = code.inputs.clone();
    let sorts = inputs.iter().filter(reads_places).any(|input| input.sort == Sort::Bag);
    code.sort_bags(inputs.iter().filter(reads_places));
    if !matches!(law.recipe, Recipe::Picks { .. }) {
        code.refuse_outside(law.holds_for.as_ref());
    }
    if let Some((list, start)) = built.filter(|_| needs_built) {
        let start = Translator::new(code).value(start);
        let start = if list.sort == Sort::Bag { format!("sorted({start})") } else { start };
        code.lines(format!("let {} = {start}", written(list)));
    }
    let is_one_pass = match &law.recipe {
        Recipe::Fold { order, .. } => !order.is_sorted,
        recipe => matches!(recipe, Recipe::Xor { .. } | Recipe::Counts { .. } | Recipe::Runs { .. }),
    };
    match is_one_pass && !sorts && !needs_built {
        true => code.costs_for_lists("N", "1"),
        false => code.costs_for_lists("N log N", "N"),
    }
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
        Recipe::Xor { each, value } => xor(code, each, value),
        Recipe::Counts { each, counts, losing } => count(code, each, counts, losing),
        Recipe::Key(play) => sorts::play_out(code, program, play),
        Recipe::Runs { list, cut, cycle, tables } => runs(code, list, *cut, *cycle, tables),
        Recipe::Picks { pool, item, gains } => {
            let pool = built.map_or(Expr::Name(pool.clone()), |(_, start)| start.clone());
            sorts::picks(code, &pool, item, gains);
        }
        Recipe::Fold { lists, order, first, step, worth } => fold(code, lists, *order, *first, step, *worth)?,
        Recipe::Heaps(_) => unreachable!("heaps are written as a game of their own"),
    }
    code.close(outer);
    Ok(true)
}

fn xor(code: &mut Draft, each: &Clause, value: &Expr) {
    code.lines("let total = 0");
    Translator::new(code).scoped(|own| {
        own.enter(each);
        let value = match value {
            Expr::If(test, value, otherwise) if **otherwise == Expr::number(0) => {
                own.enter(&Clause::If((**test).clone()));
                own.value(value)
            }
            _ => own.value(value),
        };
        own.code.lines(format!("total ^= {value}"));
    });
    code.lines("return total != 0");
}

fn count(code: &mut Draft, each: &Clause, counts: &[(Name, Expr)], losing: &Expr) {
    counts.iter().for_each(|(name, _)| code.lines(format!("let {} = 0", written(name))));
    let mut own = Translator::new(code);
    own.scoped(|own| {
        own.enter(each);
        for (name, test) in counts {
            let test = own.condition(test);
            own.code.lines(format!("if {test}\n  {} += 1", written(name)));
        }
    });
    let losing = Translator::of_inputs(own.code, losing).condition(losing);
    code.lines(format!("return !{losing}"));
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
    if order.is_sorted {
        code.lines(format!("let {list} = sorted({list})"));
    }
    code.lines(format!("let {result} = {first}"));
    let outer = if lists.len() == 1 && !order.is_backwards {
        code.open(format!("for {} in {list}", written(&names[1])))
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
}
