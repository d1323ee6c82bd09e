//! Puts values in the place of the `given`s of one-line rules.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result, excerpt};

use super::amounts::{Formula, Term};
use super::ranges::Ranges;
use super::vectors::Vector;
use super::{Coupling, Moves, Rules, normalise};
use crate::expr::{Datum, Expr, Function, Scope};
use crate::problem::Cast;
use crate::program::play::{bind, is_open, substitute};

impl Rules {
    /// The normal form of the rules with these values, one for each `given` or `None`.
    pub fn bound(&self, values: &[Option<Datum>], meter: &mut Meter) -> Result<Self> {
        let (givens, replacements) = bind(&self.givens, values);
        let mut bound = |moves: &Moves| moves.with(&mut |expr, meter| substitute(expr, &replacements, meter), meter);
        let main = bound(&self.main)?;
        let mut clause = |moves: &Option<Moves>| {
            moves.as_ref().map(&mut bound).transpose().map(|moves| moves.filter(|moves| *moves != main))
        };
        let (opening, second) = (clause(&self.opening)?, clause(&self.second)?);
        let mut rules = Self { givens, opening, second, main, misere: self.misere, requirements: Vec::new() };
        let cast = Cast::of_rules(&rules);
        for requirement in &self.requirements {
            rules.requirements.push(cast.respelled(&substitute(requirement, &replacements, meter)?)?);
        }
        rules.requirements.retain(is_open);
        Ok(rules)
    }
}

type Rewrite<'a> = dyn FnMut(&Expr, &mut Meter) -> Result<Expr> + 'a;

impl Moves {
    /// The normal form of the moves, once each of their formulas has passed through `rewrite`.
    pub fn with(&self, rewrite: &mut Rewrite, meter: &mut Meter) -> Result<Self> {
        let mut terms = Vec::new();
        for term in &self.amounts.terms {
            let mut condition = term.condition.as_ref().map(|condition| rewrite(condition, meter)).transpose()?;
            if condition.take_if(|condition| condition.constant().is_some()) != Some(Expr::number(0)) {
                terms.push(Term { condition, ..rewritten_list(term, rewrite, meter)? });
            }
        }
        let mut coupling = self.coupling.clone();
        if let Some(Coupling::Vectors(vectors)) = &mut coupling {
            for Vector { condition, parts } in vectors.iter_mut() {
                for expr in condition.iter_mut().chain(parts.iter_mut()) {
                    *expr = rewrite(expr, meter)?;
                }
                condition.take_if(|condition| condition.constant().is_some_and(|value| !value.is_zero()));
                if parts.iter().map(Expr::constant).sum::<Option<IBig>>().is_some_and(|total| total < IBig::ONE) {
                    let parts = excerpt(&itertools::join(parts, ","));
                    let error = Error::input(format!(
                        "the vector `({parts})` does not lower the total, so the game may never end"
                    ));
                    return Err(error.with_help("make its parts add up to 1 or more"));
                }
            }
            vectors.sort();
            vectors.dedup();
        }
        Ok(Self { amounts: normalise::amounts(terms, meter)?, code: self.code.clone(), coupling })
    }
}

/// The term without its condition. Amounts that have become constant join its constants, unless they are below 1.
fn rewritten_list(term: &Term, rewrite: &mut Rewrite, meter: &mut Meter) -> Result<Term> {
    let (mut ends, mut formulas) = (Vec::new(), Vec::new());
    for formula in &term.formulas {
        let (first, last) = match formula {
            Formula::One(amount) => (rewrite(amount, meter)?, None),
            Formula::Range(first, last) => (rewrite(first, meter)?, Some(rewrite(last, meter)?)),
            _ => {
                formulas.push(formula.clone());
                continue;
            }
        };
        let (first, last) = match (first, last) {
            (Expr::Call(Function::Range, range), None) => (range[0].clone(), Some(range[1].clone())),
            ends => ends,
        };
        match (first.constant(), last.as_ref().unwrap_or(&first).constant(), &last) {
            (Some(first), Some(last), _) => ends.push((first.clone(), last.clone())),
            (None, Some(last), _) if *last < IBig::ONE => {}
            (Some(first), _, Some(last)) => {
                formulas.push(Formula::Range(Expr::Number(first.max(&IBig::ONE).clone()), last.clone()))
            }
            (.., Some(last)) => formulas.push(Formula::Range(first, last.clone())),
            _ if first.is_list() && first.is_closed() => {
                ends.extend(
                    Scope::default()
                        .context()
                        .list(&first, meter)?
                        .iter()
                        .map(|amount| (amount.clone(), amount.clone())),
                );
            }
            _ => formulas.push(Formula::One(first)),
        }
    }
    let run = |(first, last): (IBig, IBig)| Some((first.max(IBig::ONE).try_into().ok()?, last.try_into().ok()?));
    let runs = ends.into_iter().filter_map(run).filter(|(first, last)| first <= last).collect();
    let constants = Ranges::union([term.constants.clone(), Ranges::new(runs, None)]);
    Ok(Term { constants, formulas, families: term.families.clone(), excluded: term.excluded, condition: None })
}
