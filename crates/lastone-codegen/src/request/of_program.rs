//! Code for programs, and for families of one-line rules: a proved formula or automaton, or else a table or a search.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::method::Method;
use lastone_lang::expr::{Expr, Name};
use lastone_lang::rules::amounts::{Formula, Term};
use lastone_lang::rules::{HeapGame, Moves};
use lastone_lang::ruleset::{Convention, Ruleset};
use lastone_prove::formulas::{Labels, heap_names};
use lastone_prove::laws::Recipe;

use super::of_rules;
use super::of_rules::no_form;
use crate::facts;
use crate::facts::Facts;
use crate::limits::Limits;
use crate::model::{Model, written};
use crate::options::{CodeOptions, Returns};
use crate::pseudocode::Draft;

pub(super) fn by_proof(
    game: &Ruleset,
    model: &Model,
    options: &CodeOptions,
    returns: Returns,
    facts: &mut dyn Facts,
    budget: &Budget,
) -> Result<Draft> {
    let program = &model.program;
    if program.has_gain() || returns == Returns::Lead || returns == Returns::Grundy && !program.is_heap {
        return Err(no_form());
    } else if let Some(one_line) = game.shape(budget)?.heaps() {
        game.shape(budget)?.open_heaps(Some(program)).ok_or_else(no_form)?;
        return as_one_line(one_line, model, options, returns, facts, budget);
    } else if game.convention() == Convention::Misere
        && (program.is_heap || game.program().is_some_and(|own| own.is_heap))
    {
        return Err(no_form());
    }
    let fact = facts.of_states(game, program.is_heap, budget)?.ok_or_else(no_form)?;
    let (mut code, theorem) = (draft_for(model, options), fact.theorem());
    code.explain(format!("{} {}", theorem.statement, theorem.argument));
    facts::write(&fact, &mut code, program.is_heap, budget)?.then_some(()).ok_or_else(no_form)?;
    beyond_its_scope(completed(code, model, returns)?, game, model, options, returns)
}

/// Adds a search for the inputs that the fact in `code` says nothing of, or else says that they are refused.
fn beyond_its_scope(
    mut code: Draft,
    game: &Ruleset,
    model: &Model,
    options: &CodeOptions,
    returns: Returns,
) -> Result<Draft> {
    let Some(scope) = code.precondition.clone() else { return Ok(code) };
    // An amount below 1 is a slip, and not worth a search beside a formula of one line.
    let lacks_only_slips =
        code.has_usual_scope() && game.one_line().is_some_and(|game| game.rules().all_moves().all(takes_bare_givens));
    let is_within_limits = options.limits.as_ref().is_some_and(|limits| {
        let known = limits.known(&model.program.givens);
        code.has_usual_scope()
            && model.program.givens.iter().all(|given| given.is_list() || known.at_least(&Expr::Name(given.clone()), 1))
    });
    if is_within_limits {
        return Ok(code);
    } else if options.method == Method::Pattern || lacks_only_slips || !model.can_search_beside_a_formula() {
        code.explain(format!("It refuses arguments unless {scope}."));
    } else {
        model.search_outside(&mut code, scope, returns)?;
    }
    Ok(code)
}

/// Whether a `given` is never more than an amount, or an end of a range of amounts.
fn takes_bare_givens(moves: &Moves) -> bool {
    let is_bare = |amount: &Expr| matches!(amount, Expr::Name(_) | Expr::Number(_));
    let has_bare_amounts = |formula: &Formula| match formula {
        Formula::One(amount) => is_bare(amount),
        Formula::Range(first, last) => is_bare(first) && is_bare(last),
        Formula::Divisors | Formula::ProperDivisors => true,
    };
    let is_plain =
        |term: &Term| term.condition.is_none() && !term.excluded && term.formulas.iter().all(has_bare_amounts);
    moves.plain_takes().is_some_and(|amounts| amounts.terms.iter().all(is_plain))
}

/// Proves the program with its start values as further inputs, and writes a function that works them out.
pub(super) fn by_proof_of_all_starts(
    model: &Model,
    options: &CodeOptions,
    returns: Returns,
    facts: &mut dyn Facts,
    budget: &Budget,
) -> Result<Draft> {
    let (program, meter) = (&model.program, &mut budget.meter());
    if program.is_heap {
        return Err(no_form());
    }
    let mut opened = program.opened(&|_| true, meter)?;
    if returns != Returns::Move && Ruleset::from(opened.clone()).shape(budget)?.heaps().is_none() {
        opened = program.with_open_sizes(meter)?;
    }
    if opened == *program {
        return Err(no_form());
    }
    let inner = Model::of_program(&opened)?;
    let limits = options.limits.as_ref().map(|limits| limits.widened(model.ranges_at_start()));
    let options = &CodeOptions { limits, ..options.clone() };
    let mut code = by_proof(&Ruleset::from(opened), &inner, options, returns, facts, budget)?;
    let arguments = inner.program.givens.iter().chain(inner.inputs()).map(written).join(", ");
    model.answer_by_call(
        &mut code,
        returns,
        if returns == Returns::Move { "move_from" } else { "wins_from" },
        &arguments,
    );
    if program.givens.iter().chain(model.inputs()).any(Name::is_list) {
        code.cost += " That is after the start is worked out from the lists.";
    }
    code.explain_overflow();
    Ok(code)
}

/// The code of the one-line rules that the program is, in the program's names.
fn as_one_line(
    game: &HeapGame,
    model: &Model,
    options: &CodeOptions,
    returns: Returns,
    facts: &mut dyn Facts,
    budget: &Budget,
) -> Result<Draft> {
    let names: Vec<String> = model.inputs().map(written).collect();
    let has_a_name_a_heap = game.heap_count().is_none() && names.len() > 1;
    let is_many =
        has_a_name_a_heap || game.heap_count().is_none() && (model.is_many || model.inputs().any(Name::is_list));
    let asked = match returns {
        Returns::Move if model.program.is_heap => Returns::Grundy,
        Returns::Move => Returns::Winner,
        _ => returns,
    };
    if model.is_many && !is_many {
        return Err(no_form());
    }
    let mut code = of_rules::by_proof(game, options, asked, is_many, facts, budget)?;
    if has_a_name_a_heap {
        model.answer_by_call(&mut code, asked, "wins_with", &format!("[{}]", names.join(", ")));
    } else if !code.name_parameters(asked.function().0, &names) {
        return Err(no_form());
    }
    let heaps = heap_names(game.heap_count().unwrap_or(0)).iter().map(|name| &name.text).join(", ");
    let inputs = model.inputs().map(|name| &name.text).join(", ");
    if !heaps.is_empty() && heaps != inputs {
        code.explain(format!("The heaps {heaps} are {inputs} here."));
    }
    code.rename("winning_move", "move_of_rules");
    if returns == Returns::Move { completed(code, model, returns) } else { Ok(code) }
}

fn draft_for(model: &Model, options: &CodeOptions) -> Draft {
    let mut code = if model.takes_heaps { options.draft() } else { options.draft().signed() };
    code.inputs = model.program.givens.iter().chain(model.inputs()).cloned().collect();
    code
}

/// Adds what `returns` needs beyond the `first_wins` or `heap_value` of a start.
fn completed(mut code: Draft, model: &Model, returns: Returns) -> Result<Draft> {
    let program = &model.program;
    if returns == Returns::Winner && !program.is_heap {
        return Ok(code);
    }
    let is_any_position_a_start =
        model.inputs().count() == program.variables.len() && !program.uses_player() && model.opening.is_none();
    if returns == Returns::Move && !is_any_position_a_start {
        return Err(no_form());
    } else if returns == Returns::Move && !(program.is_heap && code.head("take_to").is_some()) {
        model.describe_scan(&mut code);
    }
    if model.is_many {
        code.cost += " That is for each heap.";
    }
    model.answer_by_formula(&mut code, returns).map(|()| code)
}

/// The code of a law of lists, if the game has one that code can follow.
pub(super) fn by_law(
    game: &Ruleset,
    model: &Model,
    options: &CodeOptions,
    returns: Returns,
    is_observed: bool,
    facts: &mut dyn Facts,
    budget: &Budget,
) -> Result<Option<Draft>> {
    let program = &model.program;
    if returns == Returns::Grundy || (returns == Returns::Lead) != program.has_gain() {
        return Ok(None);
    }
    let Some(mut law) = facts.law(game, is_observed, budget)? else { return Ok(None) };
    if let Recipe::Heaps(heap) = &law.recipe {
        let has_same_inputs = heap.variables.len() == 1 && program.variables[0].start.is_none();
        if !has_same_inputs || heap.misere || returns != Returns::Winner {
            return Ok(None);
        }
        let heaps = Ruleset::from((**heap).clone());
        let mut code = by_proof(&heaps, &Model::of_program(heap)?, options, returns, facts, budget)?;
        code.explain(law.sentence);
        return Ok(Some(code));
    }
    let mut code = draft_for(model, options);
    match &law.observation {
        Some(observation) => code.conjecture = Some(format!("CONJECTURE. {observation}")),
        None => code.explain(&law.sentence),
    }
    // An input past the user's own limits is a slip, and not worth a search. A judge gives none.
    let is_promised = law.holds_for.as_ref().is_some_and(|scope| Limits::of(game.problem()).promise(scope));
    law.holds_for.take_if(|_| is_promised && options.limits.is_some());
    if !facts::laws::write(&law, program, &mut code)? {
        return Ok(None);
    } else if !program.has_gain() {
        code = completed(code, model, returns)?;
        if !is_promised {
            return beyond_its_scope(code, game, model, options, returns).map(Some);
        }
    }
    if let Some(scope) = code.precondition.clone() {
        code.explain(format!("It refuses arguments unless {scope}."));
    }
    Ok(Some(code))
}

pub(super) fn by_conjecture(
    game: &Ruleset,
    model: &Model,
    options: &CodeOptions,
    returns: Returns,
    facts: &mut dyn Facts,
    budget: &Budget,
) -> Result<Draft> {
    let conjecture = facts.conjecture(game, model.program.is_heap, budget)?;
    let is_value = conjecture.labels() == Labels::Grundy;
    if is_value != model.program.is_heap || model.program.has_gain() {
        return Err(no_form());
    }
    let mut code = draft_for(model, options);
    code.conjecture = Some(format!("CONJECTURE. {}", conjecture.observation()));
    code.formula(conjecture.formula(), conjecture.holds_for(), is_value);
    beyond_its_scope(completed(code, model, returns)?, game, model, options, returns)
}
