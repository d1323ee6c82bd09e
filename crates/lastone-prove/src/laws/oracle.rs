//! The true values of small positions, by search.

use foldhash::HashMap;
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};
use lastone_lang::expr::{Datum, Scope};
use lastone_lang::program::{Program, Verdict};
use lastone_lang::search::Explorer;

use super::board::{Board, Columns, word};
use super::law::Worth;
use crate::formulas::refusal;

/// For compiling the rules with new `given`s.
const NEW_SEARCH_STEPS: u64 = 1 << 13;

#[derive(Default)]
pub(super) struct Oracle {
    /// For each length of the lists, the search with the latest `given`s.
    explorers: HashMap<usize, (Vec<Datum>, Explorer)>,
    known: HashMap<(Worth, Columns), Option<i64>>,
}

impl Oracle {
    /// The value of a start, unless the rules fail there.
    pub(super) fn value(
        &mut self,
        board: &Board,
        worth: Worth,
        columns: &[Vec<i64>],
        meter: &mut Meter,
    ) -> Result<Option<i64>> {
        meter.spend(128)?;
        let key = (worth, columns.to_vec());
        if let Some(known) = self.known.get(&key) {
            return Ok(*known);
        }
        let start = board.start(columns, meter);
        let value = match start.and_then(|start| self.of_state(&board.program, worth, &start, meter)) {
            // Rules may well fail on an empty list, or at 0.
            Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) => None,
            value => Some(value?),
        };
        self.known.insert(key, value);
        Ok(value)
    }

    pub(super) fn of_state(
        &mut self,
        program: &Program,
        worth: Worth,
        scope: &Scope,
        meter: &mut Meter,
    ) -> Result<i64> {
        let len = scope.state.iter().map(|value| value.items().len()).max().unwrap_or(0);
        if self.explorers.get(&len).is_none_or(|(givens, _)| *givens != scope.givens) {
            meter.spend(NEW_SEARCH_STEPS)?;
            let explorer = Explorer::new(program, scope.givens.clone(), meter.budget())?;
            self.explorers.insert(len, (scope.givens.clone(), explorer));
        }
        let (_, explorer) = self.explorers.get_mut(&len).expect("it was just made");
        explorer.is_second_player = scope.is_second_player;
        let endless = || refusal("some small positions are ties, or can be played for ever");
        match worth {
            Worth::Grundy => explorer.grundy_or_cycle(&scope.state, meter)?.map(i64::from).map_err(|_| endless()),
            Worth::Lead => word(&explorer.lead(&scope.state, meter)?),
            Worth::Wins => match explorer.verdict(&scope.state, meter)? {
                verdict if verdict == Verdict::Tie || explorer.has_met_a_cycle() => Err(endless()),
                verdict => Ok(i64::from(verdict == Verdict::Win)),
            },
        }
    }
}
