//! The move that goes with a formula, where trying the moves shows none: there are too many, or they leave no start.
//!
//! A part of the formula often is the move, as the remainder is that has to be taken. So is a feature of a list, such as
//! the place of its largest entry. The first that wins on every sample is taken.

use fastrand::Rng;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::build::by;
use lastone_lang::expr::exact::{Context, Local};
use lastone_lang::expr::{Clause, Datum, Domain, Expr, Function, Op, Role, Scope};
use lastone_lang::program::Program;
use lastone_lang::program::play::{Play, held_as};

use super::board::{datum, inputs_of, is_met};
use super::draw::unless_refuted;
use super::law::{Worth, after};
use super::oracle::Oracle;
use crate::formulas::Conjecture;
use crate::formulas::features::named_features;
use crate::formulas::fit::value_at;

const DRAWS: usize = 1500;
/// A rule for the move must win so many samples.
const SAMPLES: usize = 120;
/// A `given` up to this may have kept its value in the conjecture.
const SMALL_GIVEN: u8 = 32;

/// A statement, and the value of its one `for`.
type Guess = (usize, Expr);

/// A move from the start `asked`, by a rule that won every small position which `conjecture` calls won.
pub fn move_of_formula(
    conjecture: &Conjecture,
    program: &Program,
    asked: &Scope,
    budget: &Budget,
) -> Result<Option<Play>> {
    let allowance = budget.clone().with_effort(efforts::MOVE_OF_A_LAW / 4);
    let found = by_samples(conjecture, program, asked, &mut allowance.meter());
    Ok(unless_refuted(found, &budget.without_timeout())?.flatten())
}

fn by_samples(conjecture: &Conjecture, program: &Program, asked: &Scope, meter: &mut Meter) -> Result<Option<Play>> {
    let (mut guesses, mut oracle) = (guesses(conjecture.formula(), program), Oracle::default());
    let (mut random, mut won) = (Rng::with_seed(0), 0);
    for _ in 0..DRAWS {
        if won == SAMPLES || guesses.is_empty() {
            break;
        }
        let Some(start) = unless_refuted(drawn(program, asked, &mut random, meter), meter.budget())? else { continue };
        let is_won =
            unless_refuted(conjecture.label(&start, meter), meter.budget())?.is_some_and(|label| label.is_zero());
        if !is_won || program.ending(&start, meter)?.is_some() {
            continue;
        }
        won += 1;
        let mut winning = Vec::new();
        for guess in guesses {
            if let Some(play) = played(&guess, program, &start, meter)?
                && oracle.of_state(program, Worth::Wins, &after(&start, &play), meter)? == 0
            {
                winning.push(guess);
            }
        }
        guesses = winning;
    }
    let Some(guess) = guesses.first().filter(|_| won == SAMPLES) else { return Ok(None) };
    let Some(play) = played(guess, program, asked, meter)? else { return Ok(None) };
    let left = after(asked, &play);
    let is_refuted = program.is_a_start(&left, meter)? && conjecture.label(&left, meter)?.is_zero();
    Ok((!is_refuted).then_some(play))
}

fn guesses(formula: &Expr, program: &Program) -> Vec<Guess> {
    let inputs = inputs_of(program);
    let is_a_number =
        |part: &&Expr| !part.is_list() && !part.is_condition() && part.depends_only_on(&|it| it.role != Role::Local);
    let mut terms = formula.parts().filter(is_a_number).cloned().collect_vec();
    for input in &inputs {
        match input.is_list() {
            true => terms.extend(named_features(input, &inputs).into_iter().map(|feature| feature.expr)),
            false => terms.push(Expr::Name(input.clone())),
        }
    }
    let near = terms.iter().flat_map(|term| [by(Op::Sub, term, 1), by(Op::Add, term, 1)]).collect_vec();
    let terms = (0..=2).map(Expr::number).chain(terms).chain(near).unique().collect_vec();
    terms.into_iter().cartesian_product(0..program.moves.len()).map(|(term, rule)| (rule, term)).collect()
}

/// A small start, with the small `given`s of the one that was `asked` about.
fn drawn(program: &Program, asked: &Scope, random: &mut Rng, meter: &mut Meter) -> Result<Scope> {
    meter.spend(512)?;
    let (len, top) = (random.u8(1..=5), random.i64(2..=6));
    let mut value = |name: &lastone_lang::expr::Name| {
        let least = i64::from(matches!(name.role, Role::Given(_)));
        match name.is_list() {
            true => held_as(name, datum(&(0..len).map(|_| random.i64(least..=top)).collect_vec())),
            false => Datum::Number(random.i64(least..=top * top * 2).into()),
        }
    };
    let is_small = |given: &Datum| matches!(given, Datum::Number(number) if *number <= SMALL_GIVEN.into());
    let givens = program.givens.iter().zip(&asked.givens);
    let givens = givens.map(|(name, own)| if is_small(own) { own.clone() } else { value(name) }).collect_vec();
    let free = program.variables.iter().map(|it| it.start.is_none().then(|| value(&it.name))).collect();
    let state = program.start(&givens, free, meter)?;
    Ok(Scope::of(givens, state))
}

/// The move that `guess` names, if the rules have it.
fn played((rule, term): &Guess, program: &Program, scope: &Scope, meter: &mut Meter) -> Result<Option<Play>> {
    let Some(value) = value_at(term, scope, meter)? else { return Ok(None) };
    let mut local = None;
    for clause in &program.moves[*rule].clauses {
        let member = Expr::Number(value.clone());
        let test = match clause {
            Clause::If(test) => test.clone(),
            Clause::For(_, Domain::Range(first, last)) if local.is_none() => {
                Expr::Call(Function::In, vec![member, Expr::Call(Function::Range, vec![first.clone(), last.clone()])])
            }
            Clause::For(_, Domain::Items(list)) if local.is_none() => {
                Expr::Call(Function::In, vec![member, list.clone()])
            }
            Clause::For(..) => return Ok(None),
        };
        if !is_met(Context { scope, locals: local.as_ref() }.holds(&test, meter))? {
            return Ok(None);
        } else if let Clause::For(name, _) = clause {
            local = Some(Local { name, value: Datum::Number(value.clone()), outer: None });
        }
    }
    program.play(*rule, Context { scope, locals: local.as_ref() }, meter)
}
