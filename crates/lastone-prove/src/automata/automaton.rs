//! A proved automaton, as the rest of the library reads it.

use std::cell::RefCell;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::Expr;
use lastone_lang::relation::{Affine, Numeration};

use super::dfa::Dfa;
use super::discover::within;
use super::members::Direction;
use super::odd_parts::OddParts;

/// It reads one digit of each named number at a time, from the most significant, and starts in state 0.
#[derive(Clone, Debug)]
pub struct Automaton {
    pub(super) names: Vec<String>,
    /// Track i holds the number with name i.
    pub(super) dfa: Dfa,
    /// Where it says anything. A `given` is 1 or more.
    pub(super) domain: Dfa,
}

impl Automaton {
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn numeration(&self) -> Numeration {
        self.dfa.numeration()
    }

    pub fn states(&self) -> usize {
        self.dfa.states()
    }

    pub fn next(&self, state: usize, digits: &[u8]) -> usize {
        let letter =
            digits.iter().rev().fold(0, |letter, &digit| letter * self.numeration().radix() + usize::from(digit));
        self.dfa.next(state as u32, letter) as usize
    }

    pub fn accepts(&self, state: usize) -> bool {
        self.dfa.accepts(state as u32)
    }

    /// The state that no digits lead out of, and that does not accept.
    pub fn dead_state(&self) -> Option<usize> {
        self.dfa.dead.map(|state| state as usize)
    }

    pub fn contains(&self, numbers: &[UBig], meter: &mut Meter) -> Result<bool> {
        self.dfa.contains(numbers, meter)
    }

    /// Proves that `formula`, in these names, is true exactly where it accepts, but for the listed positions.
    ///
    /// `None` if they differ at more than `most`, or if no automaton of this numeration decides the formula.
    pub fn exceptions(&self, formula: &Expr, most: usize, budget: &Budget) -> Result<Option<Vec<Vec<UBig>>>> {
        let names = RefCell::new(Vec::new());
        formula.any(&|part| {
            if matches!(part, Expr::Var(_) | Expr::Name(_)) {
                let track = self.names.iter().position(|name| *name == part.to_string());
                names.borrow_mut().extend(track.map(|track| (part.clone(), Affine::track(track as u32))));
            }
            false
        });
        let odd_parts = OddParts::of(formula, names.into_inner());
        let Some(statement) = odd_parts.translator().truth(formula) else { return Ok(None) };
        let compared = within(efforts::PROVING_A_FORMULA, budget, |budget| {
            let meter = &mut budget.meter();
            let claimed = odd_parts.compile(&statement, self.numeration(), meter)?.and(&self.domain, meter)?;
            let difference = claimed.combine(&self.dfa, |a, b| a != b, meter)?;
            let order: Vec<Direction> = difference.tracks().iter().copied().map(Direction::Rising).collect();
            difference.few_members(most, meter)?.map(|count| difference.members(&[], &order, count, meter)).transpose()
        });
        compared.map(Option::flatten)
    }
}
