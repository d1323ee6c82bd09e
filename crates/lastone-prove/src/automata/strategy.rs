//! The winning move as a rule in words, where a short one is proved.

use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::build::replaced;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Expr, Op, Var};
use lastone_lang::relation::{AFTER, Affine, Logic, Numeration, Provenance, Relation};

use super::actions::Action;
use super::compile::Compile;
use super::dfa::Dfa;
use super::discover::within;
use super::rule_finder::{Rule, RuleFinder, SIDES};
use super::solution::{Argument, Solution};
use crate::formulas::{value_words, words};

/// Whether a player sees the whole state at every turn, in at most three numbers.
fn has_plain_state(relation: &Relation) -> bool {
    let is_seen = |origin: &Provenance| matches!(origin, Provenance::Heap | Provenance::Given);
    let is_remembered = |name: &Expr| matches!(name, Expr::Var(Var::Last | Var::Most));
    let dimensions = &relation.dimensions;
    (1..=SIDES.len()).contains(&dimensions.len())
        && dimensions.iter().all(|it| is_seen(&it.origin) && !is_remembered(&it.name))
}

/// The rule in words, where `formula` names the `losing` states.
fn in_words(relation: &Relation, losing: &Dfa, formula: Option<&Expr>, budget: &Budget) -> Result<Option<String>> {
    let meter = &mut budget.meter();
    let finder = RuleFinder::new(relation, losing.clone(), meter)?;
    let has_one_heap = relation.tracks_where(|it| it.origin == Provenance::Heap).len() == 1;
    Ok(finder.rule(meter)?.map(|rule| match rule {
        Rule::Nearest => nearest_in_words(&finder.names[0], formula),
        Rule::Cases(cases, last) => {
            let said = |action: &Action| action.in_words(&finder.names, has_one_heap);
            let cases = cases.iter().map(|(test, action)| format!("{} if {}", said(action), words(test)));
            cases.chain([said(&last)]).join("; otherwise ")
        }
    }))
}

fn nearest_in_words(name: &Expr, formula: Option<&Expr>) -> String {
    let is_own = |term: &Expr| term.to_string() == name.to_string();
    let Some(Expr::InFamily(member, Family::PowersOf(base))) = formula else {
        return format!("leave the largest losing number below {name}");
    };
    match &**member {
        term if is_own(term) => format!("leave the largest power of {base} below {name}"),
        Expr::Binary(Op::Add, term, less) if is_own(term) && less.constant().is_some() => {
            format!("leave the largest number below {name} of the form {base}^j - {less}")
        }
        _ => format!("leave the largest losing number below {name}"),
    }
}

impl Solution {
    /// The winning move as a clause, such as `take n mod 4`, if a short rule is proved. `formula` names the losers.
    pub fn winning_rule(&self, formula: Option<&Expr>, budget: &Budget) -> Result<Option<String>> {
        if !matches!(self.argument, Argument::Kernel(_)) || !has_plain_state(&self.relation) {
            return Ok(None);
        }
        let find = |budget: &Budget| in_words(&self.relation, &self.losing, formula, budget);
        within(efforts::RULE_OF_A_MOVE, budget, find).map(Option::flatten)
    }
}

/// The same for a game on one heap, where the `formula` in that heap is proved already to say who loses.
pub fn rule_of_formula(relation: &Relation, formula: &Expr, budget: &Budget) -> Result<Option<String>> {
    let ([heap], true) = (&relation.dimensions[..], has_plain_state(relation)) else { return Ok(None) };
    let formula = replaced(formula, &|part| matches!(part, Expr::Name(_)).then(|| heap.name.clone()))?;
    let Some(loses) = relation.translator().truth(&formula) else { return Ok(None) };
    let find = |budget: &Budget| {
        let (numeration, meter) = (relation.own_numeration().unwrap_or(Numeration::BINARY), &mut budget.meter());
        in_words(relation, &loses.compile(numeration, meter)?.widened([0], meter)?, Some(&formula), budget)
    };
    within(efforts::RULE_OF_A_MOVE, budget, find).map(Option::flatten)
}

/// The same where the heap loses at the multiples of a sum of the givens. Every smaller amount must be a move.
pub fn rule_of_multiples(relation: &Relation, formula: &Expr, budget: &Budget) -> Result<Option<String>> {
    let Expr::Binary(Op::Equal, remainder, zero) = formula else { return Ok(None) };
    let Expr::Binary(Op::Rem, name, modulus) = &**remainder else { return Ok(None) };
    let heaps = relation.tracks_where(|it| it.origin == Provenance::Heap && it.name == **name);
    let ([heap], true) = (&heaps[..], has_plain_state(relation) && **zero == Expr::number(0)) else { return Ok(None) };
    let take = Affine::track(*heap) - Affine::track(AFTER + heap);
    let is_less = relation.translator().about(modulus, |_, modulus| Some(Logic::less(&take, modulus)));
    let Some(is_less) = is_less else { return Ok(None) };
    let moves = relation.moves.iter().filter(|it| it.changed == [*heap]).map(|it| it.joins());
    let is_missing = relation.domain.clone() & Logic::less(0, &take) & is_less & !Logic::any(moves);
    let decide = |budget: &Budget| Ok(is_missing.compile(Numeration::BINARY, &mut budget.meter())?.is_empty());
    let modulus =
        if modulus.children().next().is_some() { format!("({})", value_words(modulus)) } else { modulus.to_string() };
    Ok((within(efforts::RULE_OF_A_MOVE, budget, decide)? == Some(true)).then(|| format!("take {name} mod {modulus}")))
}
