//! Extends a tape, and now and then looks for a proved period in it.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_kernels::store::{Cell, each_width};

use super::Proved;
use super::proof::Proof;
use crate::values::tape::Tape;

/// Enough for the best-known games, and over in microseconds.
pub const FIRST_LOOK: u64 = 256;

pub struct PeriodHunt {
    pub tape: Tape,
    pub proof: Option<Proof>,
    next_look: u64,
}

impl PeriodHunt {
    pub fn new(tape: Tape, proof: Option<Proof>) -> Self {
        Self { next_look: tape.end().max(FIRST_LOOK), tape, proof }
    }

    /// Computes towards `end`, making every look that is due by then. It stops early at a proof, or after the last look.
    pub fn look_until(&mut self, end: u64, budget: &Budget) -> Result<Option<Proved>> {
        while let Some(proof) = self.proof.filter(|_| self.next_look <= end) {
            let len = self.next_look;
            if let Some(proved) = self.look_at(len, budget)? {
                return Ok(Some(proved));
            }
            self.next_look = proof.next_look(len, |heap| self.tape.get(heap), &mut budget.meter())?;
        }
        Ok(None)
    }

    /// The period that the first `len` heaps prove. They are computed if need be.
    pub fn look_at(&mut self, len: u64, budget: &Budget) -> Result<Option<Proved>> {
        let Some(proof) = self.proof else { return Ok(None) };
        // A table that is too large for a proof is refused at once.
        self.tape.reserve_to(len.min(proof.fewest_heaps().saturating_mul(2)))?;
        self.tape.extend(len, budget)?;
        let meter = &mut budget.meter();
        match self.tape.store() {
            Some(store) => {
                each_width!(store.cells(), cells => proof.find(len, |heap| cells[heap as usize].widen(), meter))
            }
            None => proof.find(len, |heap| self.tape.get(heap), meter),
        }
    }
}
