//! A second search, which tries the moves from the last to the first, so that their written order matters less.
//!
//! Each search keeps to one order, since that makes its lines of play meet. Sorting the moves by how often they have
//! won takes several times as many positions in Can I Win and the Stoned Game.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_lang::expr::Datum;
use lastone_lang::plan::{Known, Plan};
use lastone_lang::position::Instance;
use lastone_lang::search::Explorer;

use super::{Row, searched_by};
use crate::analysis::decision::Decision;
use crate::analysis::provers::after_a_search;

/// Until the rival has decided a position, its turn is this many times shorter than the other search has taken.
const HANDICAP: u64 = 64;

/// The rival of one program, which is made when it gets its first turn.
#[derive(Default)]
pub(super) struct Rival(Arc<Mutex<Standing>>);

#[derive(Default)]
struct Standing {
    explorer: Option<Explorer>,
    has_won: bool,
    is_retired: bool,
    found: Option<Decision>,
}

fn locked(standing: &Mutex<Standing>) -> MutexGuard<'_, Standing> {
    standing.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Rival {
    /// Decides `row`, which has no `gain`, by the search in the `written` order or by the rival.
    pub(super) fn race(&self, written: &mut Explorer, row: Row, budget: &Budget) -> Result<Decision> {
        let (standing, outer) = (Arc::clone(&self.0), budget.clone());
        let (instance, state, is_second_player) = (row.instance.clone(), row.state.to_vec(), row.is_second_player);
        let first_turn = if locked(&self.0).has_won { 1 } else { efforts::BEFORE_A_RIVAL };
        let paused = budget.clone().with_pauses(first_turn, move |work| {
            let mut standing = locked(&standing);
            if standing.found.is_none() && !standing.is_retired {
                let steps = if standing.has_won { work } else { work / HANDICAP };
                standing.take_turn(&instance, &state, is_second_player, &outer.clone().with_effort(steps));
            }
            standing.found.is_none()
        });
        let searched = written.verdict(row.state, &mut paused.meter());
        let mut standing = locked(&self.0);
        match (searched, standing.found.take()) {
            (Ok(verdict), _) => Ok(Decision::new(verdict, searched_by(written))),
            (Err(error), Some(decision)) if error.is_undecided() => Ok(decision),
            (Err(error), _) => {
                standing.explorer = None;
                Err(after_a_search(error))
            }
        }
    }
}

impl Standing {
    fn take_turn(&mut self, instance: &Instance, state: &[Datum], is_second_player: bool, budget: &Budget) {
        let program = instance.tightened();
        // Where play can go round, only the search in the written order tells whether the first winning move does.
        let surely_ends = || program.is_plain() && Plan::of(program, Known::default()).never_repeats();
        if self.explorer.is_none() && surely_ends() {
            self.explorer = Explorer::new(&program.backwards(), instance.givens.to_vec(), budget).ok();
        } else if self.explorer.is_none() {
            self.is_retired = true;
        }
        let Some(explorer) = &mut self.explorer else { return };
        explorer.is_second_player = is_second_player;
        match explorer.verdict(state, &mut budget.meter()) {
            Ok(verdict) => {
                self.found = Some(Decision::new(verdict, searched_by(explorer)));
                self.has_won = true;
            }
            Err(_) if budget.check().is_err() => {}
            // It has filled the memory, or met a failure that the other order may never meet.
            Err(_) => *self = Self { is_retired: true, ..Self::default() },
        }
    }
}
