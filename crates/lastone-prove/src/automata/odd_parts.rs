//! Formulas with the odd part of a number, `x/lowbit(x)`, which binary automata decide if they align at the left.

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_lang::expr::Expr;
use lastone_lang::relation::{AFTER, Affine, Logic, Numeration, Track, Translator};

use super::compile::Compile;
use super::dfa::Dfa;
use super::left::with_zeros;
use crate::formulas::vocabulary::whole_of_odd_part;

pub(super) const WITH_ODD_PARTS: Numeration = Numeration::aligned_left(2);

/// It holds a number whose odd part is taken. The odd parts lie on the tracks after it.
const WHOLE: Track = AFTER;
const MOST_PARTS: usize = 4;

/// The names of a formula, among which each of its odd parts has a track.
pub(super) struct OddParts {
    names: Vec<(Expr, Affine)>,
    /// For each odd part, that its number lies on [`WHOLE`], and that the number is not positive.
    wholes: Vec<(Logic, Logic)>,
}

impl OddParts {
    pub(super) fn of(formula: &Expr, mut names: Vec<(Expr, Affine)>) -> Self {
        let (mut translator, mut wholes) = (Translator::new(names.clone()), Vec::new());
        for part in formula.parts().unique() {
            if let Some(whole) = whole_of_odd_part(part)
                && let Some(is_whole) = translator.equals(whole, &Affine::track(WHOLE))
                && let Some(fails) = translator.about(whole, |_, value| Some(Logic::at_most(value, 0)))
                && wholes.len() < MOST_PARTS
            {
                wholes.push((is_whole, fails));
                names.push((part.clone(), Affine::track(WHOLE + wholes.len() as Track)));
            }
        }
        Self { names, wholes }
    }

    pub(super) fn translator(&self) -> Translator {
        Translator::new(self.names.clone())
    }

    /// The automaton of a `statement` that the [`translator`](Self::translator) has made.
    pub(super) fn compile(&self, statement: &Logic, numeration: Numeration, meter: &mut Meter) -> Result<Dfa> {
        let mut dfa = statement.compile(numeration, meter)?;
        for (part, (is_whole, fails)) in (WHOLE + 1..).zip(&self.wholes) {
            if numeration != WITH_ODD_PARTS || !fails.compile(numeration, meter)?.is_empty() {
                return Err(Error::undecided("undecided: no automaton decides this odd part"));
            }
            let is_odd = Logic::multiple(Affine::track(part) + 1, 2.into());
            let both = (is_whole.clone() & is_odd).compile(numeration, meter)?;
            let is_part = with_zeros(part, WHOLE, true, numeration, meter)?.and(&both, meter)?;
            let is_part = is_part.project(|track| track == WHOLE, meter)?;
            dfa = dfa.and(&is_part, meter)?.project(|track| track == part, meter)?;
        }
        Ok(dfa)
    }
}
