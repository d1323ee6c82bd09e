//! The Grundy values that a proved period repeats, without which a reader cannot play several heaps.

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{ErrorKind, Result};
use lastone_base::natural::{Natural, clamped};
use lastone_lang::value::{Integer, Value};
use lastone_prove::fact::Status;

use super::Explanation;
use crate::analysis::Analysis;

/// More would fill a screen, and `table` gives them.
const MOST_LISTED: u64 = 100;

impl Explanation {
    /// Adds those up to the end of the first period, if they are few.
    pub(super) fn add_grundy_values(&mut self, analysis: &mut Analysis, budget: &Budget) -> Result<()> {
        let proved = self.grundy.as_ref().filter(|pattern| pattern.status == Status::Proved);
        let end = proved.map(|pattern| clamped(&(&pattern.preperiod.0 + &pattern.period.0)));
        let Some(end) = end.filter(|&end| end <= MOST_LISTED) else { return Ok(()) };
        let (game, inputs) = (&self.rules, self.rules.open_inputs());
        if inputs.len() != 1 {
            return Ok(());
        }
        let look = budget.without_timeout().untraced().with_effort(efforts::LISTS_OF_A_REPORT);
        let value = |heap: u64| {
            let start = game.start_at(&inputs, &[Value::Number(Integer(heap.into()))], &look)?;
            Ok(analysis.decide(&start, None, &look)?.grundy.map(Natural))
        };
        match (0..end).map(value).collect::<Result<_>>() {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            values => self.values = values.ok().flatten(),
        }
        Ok(())
    }
}
