//! Where a game stands: its position, and what each player has scored.

use std::cmp::Ordering;

use lastone_core::{Bindings, Budget, Error, ErrorKind, Integer, Move, Natural, Position, Result, Solver, Winner};
use serde::Serialize;

#[derive(Clone)]
pub struct Standing {
    pub position: Position,
    /// With `gain`, the totals of the player to move and of the other.
    pub totals: Option<[i128; 2]>,
}

/// What the players see.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Heaps(Vec<Natural>),
    State(Bindings),
}

impl Standing {
    pub fn new(position: Position) -> Self {
        Self { totals: position.has_gain().then_some([0, 0]), position }
    }

    pub fn view(&self) -> View {
        if self.position.has_state() { View::State(self.position.values()) } else { View::Heaps(self.position.heaps()) }
    }

    pub fn after(&self, chosen: &Move) -> Result<Self> {
        let totals = match self.totals {
            Some([own, other]) if chosen.again => Some([plus(own, chosen.gain.as_ref())?, other]),
            Some([own, other]) => Some([other, plus(own, chosen.gain.as_ref())?]),
            None => None,
        };
        Ok(Self { position: chosen.after(), totals })
    }

    /// The result, if the game is over. `First` is the player to move.
    pub fn ending(&self, budget: &Budget) -> Result<Option<Winner>> {
        let score = self.position.final_score(budget)?;
        self.position.ending(budget)?.map(|winner| self.counting_totals(winner, score.as_ref())).transpose()
    }

    /// The result with best play.
    pub fn winner(&self, solver: &mut Solver, budget: &Budget) -> Result<Winner> {
        let judgement = solver.judge(&self.position, budget)?;
        self.counting_totals(judgement.winner, judgement.lead.as_ref())
    }

    /// Who wins the whole game, where `winner` wins the rest of it by `lead`.
    pub fn counting_totals(&self, winner: Winner, lead: Option<&Integer>) -> Result<Winner> {
        let Some([own, other]) = self.totals else { return Ok(winner) };
        Ok(match plus(own, lead)?.cmp(&other) {
            Ordering::Greater => Winner::First,
            Ordering::Equal => Winner::Tie,
            Ordering::Less => Winner::Second,
        })
    }
}

fn plus(total: i128, gain: Option<&Integer>) -> Result<i128> {
    let sum = gain.map_or(Some(total), |gain| total.checked_add(gain.to_string().parse().ok()?));
    sum.ok_or_else(|| Error::new(ErrorKind::Limit, "a total is past the limit for play, which is 2^127"))
}
