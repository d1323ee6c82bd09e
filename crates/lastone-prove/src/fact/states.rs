//! What a fact says of a program's states, which may hold lists. `None` means that a state lies outside it.

use dashu_int::UBig;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::Datum;
use lastone_lang::program::Verdict;

use super::{Fact, Ground};
use crate::winning::Wanted;

impl Fact {
    /// In normal or misère play as the program says, with player 1 to move. For `heap`, of that heap alone.
    pub fn verdict(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<Verdict>> {
        match &self.ground {
            Ground::AutomatonOfStates(automaton) => automaton.verdict(state, meter),
            Ground::Conjecture(conjectured) => conjectured.verdict(state, meter),
            _ => Ok(None),
        }
    }

    pub fn grundy(&self, heap: &[Datum], meter: &mut Meter) -> Result<Option<UBig>> {
        match &self.ground {
            Ground::AutomatonOfStates(automaton) => automaton.grundy(heap, meter),
            Ground::Conjecture(conjectured) => conjectured.grundy(heap, meter),
            _ => Ok(None),
        }
    }

    /// The states that winning moves leave, or with `grundy` the heaps of that value, and their number if it is known.
    ///
    /// It is asked only where there are too many moves to try each.
    pub fn winning_states(
        &self,
        state: &[Datum],
        grundy: Option<&UBig>,
        wanted: Wanted,
        meter: &mut Meter,
    ) -> Result<(Vec<Vec<Datum>>, Option<UBig>)> {
        match &self.ground {
            Ground::AutomatonOfStates(automaton) => automaton.winning(state, grundy, wanted, meter),
            _ => Ok((Vec::new(), None)),
        }
    }

    /// A sentence on how it decides `state`, where that is not plain from its theorem.
    pub fn working_on_state(&self, state: &[Datum], meter: &mut Meter) -> Option<String> {
        match &self.ground {
            Ground::AutomatonOfStates(automaton) => automaton.working(state, meter),
            _ => None,
        }
    }
}
