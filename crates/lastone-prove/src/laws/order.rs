//! Order is nothing: a list is worth what it is worth sorted. Other laws may then sort it, or count its items.

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_lang::expr::Sort;

use super::board::Columns;
use super::draw::within_reach;
use super::law::Worth;
use super::recipe::Order;
use super::trial::Trial;

const STEPS: u64 = 1 << 22;

/// Whether no sample tells a list from the same list sorted. The trial of the law that builds on this checks it further.
pub(super) fn is_nothing(trial: &mut Trial, worth: Worth, samples: &[(Columns, i64)]) -> Result<bool> {
    if trial.board.lists.iter().all(|list| list.sort == Sort::Bag) {
        return Ok(true);
    }
    let allowance = trial.budget.clone().with_effort(STEPS);
    let meter = &mut allowance.meter();
    for (columns, value) in samples {
        let sorted = Order { is_sorted: true, is_backwards: false }.arranged(columns);
        match within_reach(trial.oracle.value(&trial.board, worth, &sorted, meter), trial.budget)? {
            Some(sorted) if sorted != Some(*value) => return Ok(false),
            Some(_) => {}
            None => break,
        }
    }
    Ok(true)
}

impl Order {
    /// The lists with their items in this order.
    pub(super) fn arranged(self, columns: &[Vec<i64>]) -> Columns {
        let mut columns = match columns {
            [list] if self.is_sorted => vec![list.iter().copied().sorted_unstable().collect()],
            _ if self.is_sorted => {
                let item = |index: usize| columns.iter().map(move |column| column[index]);
                let order = (0..columns[0].len()).sorted_unstable_by(|&a, &b| item(a).cmp(item(b))).collect_vec();
                columns.iter().map(|column| order.iter().map(|&index| column[index]).collect()).collect()
            }
            _ => columns.to_vec(),
        };
        if self.is_backwards {
            columns.iter_mut().for_each(|column| column.reverse());
        }
        columns
    }

    pub(super) fn words(self, lists: &str) -> String {
        match (self.is_sorted, self.is_backwards) {
            (true, false) => format!("Sort {lists}, and go from the smallest to the largest"),
            (true, true) => format!("Sort {lists}, and go from the largest to the smallest"),
            (false, false) => format!("Go through {lists} from the left"),
            (false, true) => format!("Go through {lists} from the right"),
        }
    }
}
