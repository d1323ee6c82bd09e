//! Writes the laws by which the players take the items in the order of a sort.

use itertools::Itertools;
use lastone_lang::expr::build::{by, minus, plus};
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Op, Role, Sort};
use lastone_lang::program::{MoveRule, Operation, Program, Verdict};
use lastone_prove::laws::{KeyedItems, KeyedPlay};

use crate::model::{Translator, written};
use crate::pseudocode::Draft;

/// The first player's lead is the keys of every other item, less the second player's gain of all.
pub(super) fn picks(code: &mut Draft, pool: &Expr, item: &Name, [first, second]: &[Expr; 2]) {
    let is_shared = first == second;
    if is_shared && *first == Expr::Name(item.clone()) {
        let pool = Translator::new(code).value(pool);
        code.lines(format!("let keys = sorted({pool})\nlet total = 0"));
    } else {
        if !is_shared {
            code.remark("Pay the second player for every item. An item that the first takes then wins its key back.");
        }
        Translator::new(code).scoped(|own| {
            let place = each_item(own, pool, item);
            let key = own.value(&if is_shared { first.clone() } else { plus(first, second) });
            own.code.lines(format!("keys[{place}] = {key}"));
            if !is_shared {
                let paid = own.value(second);
                own.code.lines(format!("total -= {paid}"));
            }
        });
        code.lines("sort(keys)");
    }
    if is_shared {
        code.lines("for key in keys\n  total = key - total");
    } else {
        code.remark("The first player takes the last, which is the largest, and every other one from there.");
        code.lines("for place in 0..len(keys) - 1\n  if (len(keys) - place) % 2 == 1\n    total += keys[place]");
    }
    code.lines("return total");
}

/// Declares `keys` and `total`, and opens a loop in which `item` runs through `pool`. Returns its place there.
fn each_item(own: &mut Translator, pool: &Expr, item: &Name) -> String {
    if let Expr::Call(Function::Indices, list) = pool {
        let list = own.value(&list[0]);
        own.code.lines(format!("let keys = ints(len({list}))\nlet total = 0"));
        own.enter(&Clause::For(item.clone(), Domain::Items(pool.clone())));
        return written(item);
    }
    let pool = own.value(pool);
    own.code.lines(format!("keep items = {pool}\nlet keys = ints(len(items))\nlet total = 0"));
    own.code.open("for place in 0..len(items) - 1");
    own.code.lines(format!("let {} = items[place]", written(item)));
    "place".to_owned()
}

/// Sorts the items, and makes the moves of `rules` with one after the other. `program` has the start values.
pub(super) fn play_out(code: &mut Draft, program: &Program, KeyedPlay { program: rules, pool, items }: &KeyedPlay) {
    let own = &mut Translator::new(code);
    for (index, variable) in program.variables.iter().enumerate() {
        let name = written(&variable.name);
        let is_changed = rules.moves.iter().flat_map(|rule| &rule.assignments).any(|to| to.variable == index);
        let start = match &variable.start {
            Some(Expr::Name(list)) if list.is_list() && is_changed => format!("copy({})", written(list)),
            Some(start) if variable.name.sort == Sort::Bag => format!("sorted({})", own.value(start)),
            Some(start) => own.value(start),
            None if is_changed => format!("copy({name})"),
            None => continue,
        };
        own.code.lines(format!("let {name} = {start}"));
    }
    let item = sort(own, items, pool.map(|pool| &program.variables[pool].name));
    let has_endings = !rules.endings.is_empty() || !rules.scores.is_empty();
    own.code.lines("let total = 0");
    own.scoped(|own| {
        own.code.open(format!("for turn in 0..size - {}", u8::from(!has_endings)));
        own.code.lines("let $player = 1 + turn % 2\nalias $count = size - turn");
        for score in &rules.scores {
            let (condition, lead) = (own.condition(&score.condition), own.value(&score.lead));
            own.code.lines(format!("if {condition}\n  return total + {lead}"));
        }
        for ending in &rules.endings {
            let end = match ending.verdict {
                Verdict::Win => "return turn % 2 == 0",
                Verdict::Lose => "return turn % 2 == 1",
                Verdict::Tie => "fail \"the conjecture knows of no tie\"",
            };
            let condition = own.condition(&ending.condition);
            own.code.lines(format!("if {condition}\n  {end}"));
        }
        own.code.lines(if has_endings { "if turn == size\n  break" } else { "" });
        own.code.lines(format!("let item = {item}"));
        take(own, rules, &rules.moves);
    });
    own.code.lines(match rules.has_gain() {
        true => "return total".to_owned(),
        false => format!("return size % 2 == {}", u8::from(!rules.misere)),
    });
    own.code.cost = "It sorts the N items in time O(N log N), and makes N moves.".to_owned();
}

/// Declares the `size` and the `order` of the items, and returns the one that is taken at a `turn`.
fn sort(own: &mut Translator, items: &KeyedItems, pool: Option<&Name>) -> &'static str {
    match items {
        KeyedItems::Values { is_largest_first } => {
            let pool = written(pool.expect("numbers are taken out of a pool"));
            own.code.lines(format!("let order = sorted({pool})\nlet size = len(order)"));
            if *is_largest_first { "order[size - 1 - turn]" } else { "order[turn]" }
        }
        KeyedItems::Places { last, weights } => {
            let size = match last {
                Expr::Binary(Op::Sub, size, less) if **less == Expr::number(1) => own.value(size),
                _ => format!("max({} + 1, 0)", own.value(last)),
            };
            let place = Name::new("item place", Role::Local, Sort::Number);
            let add = |key: Expr, (list, weight): &(Name, i64)| {
                let entry = Expr::Call(Function::Item, vec![Expr::Name(list.clone()), Expr::Name(place.clone())]);
                let term = if weight.abs() == 1 { entry } else { by(Op::Mul, &entry, weight.unsigned_abs()) };
                match (key == Expr::number(0), *weight > 0) {
                    (true, true) => term,
                    (false, true) => plus(&key, &term),
                    (_, false) => minus(&key, &term),
                }
            };
            let weights = weights.iter().filter(|(_, weight)| *weight != 0).sorted_by_key(|(_, weight)| *weight < 0);
            let key = weights.fold(Expr::number(0), add);
            own.code.lines(format!("let size = {size}"));
            own.code.remark("An entry of `order` holds a key and a place, so that a sort puts the largest key first.");
            own.code.lines("let order = ints(size)");
            own.scoped(|own| {
                own.code.open("for place in 0..size - 1");
                own.code.lines(format!("alias {} = place", written(&place)));
                let key = own.value(&key);
                own.code.lines(format!("order[place] = place - {key} * size"));
            });
            own.code.lines("sort(order)");
            "floor_mod(order[turn], size)"
        }
    }
}

/// Takes `item` by the first of `statements` that allows it.
fn take(own: &mut Translator, rules: &Program, statements: &[MoveRule]) {
    let Some((rule, others)) = statements.split_first() else {
        return own.code.lines("fail \"the rules bar the item that the conjecture takes\"");
    };
    let mut tests = Vec::new();
    for clause in &rule.clauses {
        match clause {
            Clause::For(name, _) => own.code.lines(format!("alias {} = item", written(name))),
            Clause::If(test) => tests.push(own.condition(test)),
        }
    }
    let outer = if tests.is_empty() { own.code.depth() } else { own.code.open(format!("if {}", tests.join(" && "))) };
    if let Some(gain) = &rule.gain {
        let gain = own.value(gain);
        own.code.lines(format!("let gain = {gain}\ntotal += (turn % 2 == 0 ? gain : -gain)"));
    }
    // All right sides read the old state.
    let keeping = if rule.assignments.len() > 1 { "let" } else { "alias" };
    let mut changes = Vec::new();
    for (count, to) in rule.assignments.iter().enumerate() {
        let name = &rules.variables[to.variable].name;
        let kept = |stem: &str, expr: &Expr, own: &mut Translator, value: String| {
            let reads_the_state = expr.names(&|name| matches!(name.role, Role::State(_)));
            own.code.lines(format!("{} {stem}_{count} = {value}", if reads_the_state { keeping } else { "alias" }));
            format!("{stem}_{count}")
        };
        let place = to.index.as_ref().map(|index| {
            let place = own.index(&Expr::Name(name.clone()), index);
            format!("[{}]", kept("place", index, own, place))
        });
        let value = own.value(&to.value);
        let value = kept("value", &to.value, own, value);
        let sign = Operation::NAMED.iter().find(|(_, known)| *known == to.operation).map_or("=", |(sign, _)| sign);
        changes.push(format!("{}{} {sign} {value}", written(name), place.unwrap_or_default()));
    }
    changes.iter().for_each(|change| own.code.lines(change));
    own.code.close(outer);
    if !tests.is_empty() {
        own.code.open("else");
        take(own, rules, others);
    }
}
