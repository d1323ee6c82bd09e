//! The attempt that runs the plan of a program.

use dashu_int::{IBig, UBig};
use lastone_base::advice::Shortage;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_lang::plan::Spread;
use lastone_lang::position::choices::{Action, Choice};
use lastone_lang::position::{Instance, Part, Position};
use lastone_lang::program::Verdict;
use lastone_lang::search::Explorer;
use lastone_lang::sweep::Sweep;

use super::Row;
use crate::analysis::Analysis;
use crate::analysis::decision::{Basis, Decision};

/// A search gets this many times fewer steps than the table, if it looks at every move and play reaches most states.
const LEAD_OF_A_FULL_TABLE: u64 = 16;
/// The same for a search that stops at the first move that wins.
const LEAD_OVER_QUICK_WINS: u64 = 2;

/// What has come of the plan of a program.
#[derive(Default)]
pub(super) struct Planned {
    /// The latest table that was filled.
    table: Option<FilledTable>,
    /// Whether some state had none. Planning is then not worth its time for the others.
    has_failed: bool,
}

pub(super) struct FilledTable {
    sweep: Sweep,
    /// The program as the table sees it.
    instance: Instance,
}

impl FilledTable {
    fn decision(&mut self, row: Row, budget: &Budget) -> Result<Decision> {
        let position = (row.state, row.is_second_player);
        let worth = IBig::from(self.sweep.worth(position, position, &mut budget.meter())?);
        let decision = Decision::new(Verdict::of_lead(&worth), Basis::Sweep);
        Ok(Decision { lead: row.instance.game.has_gain().then_some(worth), ..decision })
    }

    /// Visits the best moves of `position` in the order written, until `visit` returns false.
    pub(super) fn each_best(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut dyn FnMut(Choice) -> Result<bool>,
    ) -> Result<()> {
        let row = Row::lone(position).expect("a table holds single states");
        let origin = (row.state, row.is_second_player);
        let meter = &mut budget.meter();
        let worth = IBig::from(self.sweep.worth(origin, origin, meter)?);
        let part = Part::Program(self.instance.clone(), vec![(row.state.to_vec(), UBig::ONE)]);
        let listed = Position::of([part].into(), position.turn.clone());
        let keep_if_best = &mut |choice: Choice, meter: &mut Meter| {
            let Action::Play { left, gain, .. } = &choice.action else { unreachable!("the move is one of a program") };
            let again = choice.moves_again();
            let rest = self.sweep.worth((&left[0].0, row.is_second_player == again), origin, meter)?;
            let total = if again { gain + rest } else { gain - rest };
            if total == worth { visit(choice) } else { Ok(true) }
        };
        listed.each_choice(meter, keep_if_best).map(drop)
    }
}

/// Whether `error` says only that a turn is over, while `budget` has more.
fn ends_a_turn(error: &Error, budget: &Budget) -> bool {
    error.shortage() == Some(Shortage::Time) && budget.can_retry_after(error)
}

impl Analysis {
    /// The table that holds `position`, if one has been filled.
    pub(super) fn table_of(&mut self, position: &Position, budget: &Budget) -> Result<Option<&mut FilledTable>> {
        let Some(row) = Row::lone(position) else { return Ok(None) };
        let table = self.of_program(row.instance, budget)?.planned.table.as_mut();
        Ok(table.filter(|table| table.sweep.holds(row.state, row.is_second_player)))
    }

    /// Whether the choice between a search and a new table for `position` is open.
    pub(in crate::analysis) fn may_plan(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        let Some(row) = Row::lone(position).filter(|row| Sweep::may_suit(row.instance.program())) else {
            return Ok(false);
        };
        let has_failed = self.of_program(row.instance, budget)?.planned.has_failed;
        Ok(self.method == Method::Auto && !has_failed && self.table_of(position, budget)?.is_none())
    }

    pub(in crate::analysis) fn by_plan(&mut self, position: &Position, budget: &Budget) -> Result<Option<Decision>> {
        let Some(row) = Row::lone(position) else { return Ok(None) };
        if let Some(table) = self.table_of(position, budget)? {
            return table.decision(row, budget).map(Some);
        } else if self.method != Method::Table && !self.may_plan(position, budget)? {
            return Ok(None);
        }
        let (program, givens) = (row.instance.tightened(), &row.instance.givens);
        let planned = Sweep::new(program, givens, row.state, row.is_second_player, &mut budget.meter())?;
        let mut may_search = self.method == Method::Auto;
        let Some(mut sweep) = planned.filter(|sweep| sweep.outruns_a_search || !may_search) else {
            self.of_program(row.instance, budget)?.planned.has_failed = true;
            return Ok(None);
        };
        if may_search && sweep.bytes > budget.memory_left() {
            return Ok(None);
        }
        self.of_program(row.instance, budget)?.planned.table = None;
        let lead = match sweep.spread {
            Spread::Few => 1,
            Spread::Most if program.has_gain() => LEAD_OF_A_FULL_TABLE,
            Spread::Most => LEAD_OVER_QUICK_WINS,
        };
        // The plan only guesses what either takes, so their turns double.
        let mut steps = sweep.steps.max(efforts::BEFORE_A_PLAN);
        loop {
            if may_search && steps / lead > efforts::BEFORE_A_PLAN {
                match self.search_row(row, &budget.clone().with_effort(steps / lead)) {
                    Err(error) if budget.can_retry_after(&error) => may_search = ends_a_turn(&error, budget),
                    ended => return ended.map(Some),
                }
            }
            let known = self.of_program(row.instance, budget)?;
            if sweep.bytes > budget.memory_left() / 2 {
                known.explorer = Explorer::new(row.instance.program(), givens.to_vec(), budget)?;
            }
            steps = steps.saturating_mul(2);
            match sweep.fill(&budget.clone().with_effort(steps)) {
                Err(error) if ends_a_turn(&error, budget) => {}
                Err(error) => return Err(error),
                Ok(false) => {
                    known.planned.has_failed = true;
                    return Ok(None);
                }
                Ok(true) => {
                    let game = sweep.concrete.program.clone().into();
                    let instance = Instance { game, givens: sweep.concrete.givens[..].into() };
                    return known.planned.table.insert(FilledTable { sweep, instance }).decision(row, budget).map(Some);
                }
            }
        }
    }
}
