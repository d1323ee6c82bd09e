//! Looks for a proof that covers all heaps, however large.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_kernels::isa::Isa;
use lastone_kernels::store::Store;
use lastone_lang::expr::Var;
use lastone_prove::pattern::hunt::PeriodHunt;
use lastone_prove::values::Scale;
use lastone_prove::values::tape::Tape;

use super::{HeapValues, WayToValues};

/// Stretches that have not repeated by this many are left alone, in a look that is only an extra.
const MOST_STRETCHES: usize = 1 << 18;

impl HeapValues {
    pub(in crate::analysis) fn resume(&mut self, store: Store, budget: &Budget) -> Result<()> {
        self.start(None, budget)?;
        if self.fact().is_none() {
            let tape = Tape::resume(&self.moves, Scale::Grundy, store, Isa::best(), budget);
            self.state = Some(WayToValues::Table(PeriodHunt::new(tape, self.proof())));
        }
        Ok(())
    }

    /// Whether the looks that are due within `limit` heaps prove all values.
    pub(in crate::analysis) fn look(&mut self, limit: u64, budget: &Budget) -> Result<bool> {
        self.recall(0);
        self.start(None, budget)?;
        self.look_until(limit, budget)?;
        Ok(self.is_proved())
    }

    /// Computes until a proof is found, and then the losing heaps. Without one, `limit` Grundy values are left to observe.
    pub(in crate::analysis) fn settle(&mut self, limit: u64, misere: bool, budget: &Budget) -> Result<()> {
        let budget = &budget.towards((limit < u64::MAX).then_some(limit));
        match self.settle_briefly(limit, limit, misere, budget) {
            Err(error) if limit == u64::MAX && budget.can_retry_after(&error) && self.can_roll(budget) => {
                self.roll_past_memory(&[], budget)
            }
            Ok(()) if self.scale == Scale::Grundy => match &mut self.state {
                Some(WayToValues::Table(hunt)) => hunt.tape.extend(limit, budget),
                _ => Ok(()),
            },
            settled => settled,
        }
    }

    /// As [`settle`](Self::settle), with at most `most_cells` heaps computed one by one.
    pub(in crate::analysis) fn settle_briefly(
        &mut self,
        limit: u64,
        most_cells: u64,
        misere: bool,
        budget: &Budget,
    ) -> Result<()> {
        let cells = limit.min(most_cells);
        self.look(cells, budget)?;
        match &mut self.state {
            Some(WayToValues::Stretches(stretches)) => {
                let last = (limit < u64::MAX).then(|| big(limit - 1));
                stretches.extend(last.as_ref(), MOST_STRETCHES, &mut budget.meter())?;
            }
            Some(WayToValues::Table(hunt)) => {
                let proved = hunt.look_at(cells, budget)?;
                self.keep(proved);
            }
            _ => {}
        }
        self.find_losing(misere, &mut budget.meter()).map(drop)
    }

    /// How many heaps to compute when nobody said: all that the budget allows if a proof may come, or else a moment's worth.
    pub(in crate::analysis) fn usual_limit(&self) -> u64 {
        let (moves, amounts) = (&self.moves, &self.moves.amounts);
        let tries_each_amount =
            amounts.uses(Var::Amount) || (amounts.repetition().is_some() && amounts.constants().is_none());
        let splits_widely =
            moves.as_code().is_none() || !moves.code.repeating().is_empty() || amounts.bound().is_none();
        let usual = match self.proof() {
            _ if moves.code.most_parts() > 2 => 4001,
            Some(_) => u64::MAX,
            None if tries_each_amount => 4001,
            None if moves.splits() && splits_widely => 10_001,
            None => 100_001,
        };
        usual.max(self.tape().map_or(0, Tape::end))
    }
}
