//! What a fact says of a whole position that it covers. The `heaps` are those of all groups, one after another.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_lang::rules::Turn;

use super::{About, Conjectured, Fact, Ground};
use crate::winning::{Wanted, Winning};

fn outside() -> Error {
    Error::undecided("undecided: the position lies outside the proof")
}

impl Fact {
    pub fn first_wins(&self, heaps: &[UBig], turn: &Turn, meter: &mut Meter) -> Result<bool> {
        match &self.ground {
            Ground::Criterion(criterion) => criterion.proof().first_wins(heaps, turn, meter),
            Ground::AutomatonOfHeaps(automaton) => automaton.first_wins(heaps, turn, meter),
            Ground::Quotient(quotient) => quotient.first_wins(heaps, meter),
            Ground::Conjecture(conjectured @ Conjectured { about: About::Heaps(_), .. }) => {
                Ok(conjectured.label(heaps, meter)?.is_zero())
            }
            _ => Err(outside()),
        }
    }

    /// The first winning moves by heap and then by take. It may give more than are wanted.
    pub fn winning_steps(&self, heaps: &[UBig], turn: &Turn, wanted: Wanted, meter: &mut Meter) -> Result<Winning> {
        match &self.ground {
            Ground::Criterion(criterion) => criterion.proof().winning(heaps, turn, wanted, meter),
            Ground::AutomatonOfHeaps(automaton) => automaton.winning(heaps, turn, wanted, meter),
            Ground::Quotient(quotient) => quotient.winning(heaps, wanted, meter),
            Ground::Conjecture(conjectured) => conjectured.winning(heaps, turn, meter),
            _ => Err(outside()),
        }
    }

    /// A sentence on how it decides these `heaps`, where that is not plain from its theorem.
    pub fn working_on_heaps(&self, heaps: &[UBig], meter: &mut Meter) -> Option<String> {
        match &self.ground {
            Ground::AutomatonOfHeaps(automaton) => automaton.working(heaps, meter),
            Ground::Quotient(quotient) => quotient.working(heaps, meter),
            _ => None,
        }
    }
}
