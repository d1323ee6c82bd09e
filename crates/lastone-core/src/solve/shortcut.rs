//! Many lone heaps: once a short period is proved, each takes a few nanoseconds.

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_lang::position::Winner;
use lastone_lang::program::Verdict;
use lastone_lang::rules::HeapGame;
use lastone_prove::pattern::Cycle;

use super::Solver;
use crate::game::Game;

/// A longer cycle is not copied.
const LONGEST: u64 = 1 << 20;

/// The winners of a lone heap under one game.
pub(super) struct Shortcut {
    game: HeapGame,
    valid_below: u64,
    cycle: Cycle,
    winners: Vec<Winner>,
}

impl Solver {
    /// The winner of `game` on one `heap`, for loops over very many. The budget's timeout counts from this call.
    ///
    /// ```
    /// use lastone_core::{Budget, Winner, Solver};
    ///
    /// let (game, budget, mut solver) = ("1,3,4".parse()?, Budget::default(), Solver::default());
    /// let losing: Vec<u64> = (0..10).filter(|&n| solver.winner_of_heap(&game, n, &budget) == Ok(Winner::Second)).collect();
    /// assert_eq!(losing, [0, 2, 7, 9]);
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    #[inline]
    pub fn winner_of_heap(&mut self, game: &Game, heap: u64, budget: &Budget) -> Result<Winner> {
        match &self.shortcut {
            Some(shortcut)
                if heap < shortcut.valid_below
                    && game.0.one_line().is_some_and(|game| game.is_clone_of(&shortcut.game)) =>
            {
                Ok(shortcut.winners[shortcut.cycle.reduce(heap) as usize])
            }
            _ => self.winner_the_long_way(game, heap, &budget.restarted()),
        }
    }

    fn winner_the_long_way(&mut self, game: &Game, heap: u64, budget: &Budget) -> Result<Winner> {
        let winner = self.winner(&game.position([heap])?, budget)?;
        if let Some(game) = game.0.one_line().filter(|game| game.rules().requirements.is_empty())
            && let Some(known) = self.analysis.proved_up_to(game, &big(heap))
            && let Some(cycle) = known.level_cycle().filter(|cycle| cycle.end() <= LONGEST)
        {
            let (lost, meter) = (known.losing_value(game.rules().misere), &mut budget.meter());
            let valid_below = known.valid_below().map_or(u64::MAX, clamped);
            let winners = (0..cycle.end())
                .map(|heap| Ok(Winner::from(Verdict::of_win(known.values().value(&big(heap), meter)? != lost))));
            self.shortcut =
                Some(Shortcut { game: game.clone(), valid_below, cycle, winners: winners.collect::<Result<_>>()? });
        }
        Ok(winner)
    }
}
