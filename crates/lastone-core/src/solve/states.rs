//! Who wins a position of a program, with which move, and why.

use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::limits;
use lastone_base::method::Method;
use lastone_base::natural::Natural;
use lastone_base::phrase::counted;
use serde::Serialize;

use super::{Solver, reason};
use crate::analysis::plan::{Decision, Plan};
use crate::analysis::programs::{Best, Ground, Worth};
use crate::explain::Status;
use crate::fact::Wanted;
use crate::formulas::Observation;
use crate::game::{Convention, Game};
use crate::program::Verdict;
use crate::search::Race;
use crate::state::{Bindings, Integer, State, StateMove, Winner};

/// The work that a best line may take beyond its first move: about a second.
const LINE_EFFORT: u64 = 1 << 28;

/// What a state is worth to the player to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// Who wins with best play.
    pub winner: Winner,
    /// With `gain`, the first player's score less the second's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead: Option<Integer>,
    /// With `heap`, the Grundy value, where the position has one and the method found it.
    pub grundy: Option<Natural>,
    /// The number of moves when the winner hurries and the loser stalls, if that was asked for and nobody ties.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<Natural>,
    /// How sure all this is.
    pub status: Status,
    /// The conjecture, if it rests on one.
    #[serde(flatten)]
    pub observation: Option<Observation>,
}

/// Who wins a state, how, and why.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StateAnswer {
    /// The program, or the first game of a sum.
    pub rules: Game,
    /// Whether the player who cannot move loses or wins.
    pub convention: Convention,
    /// Its `given`s.
    pub given: Bindings,
    /// Its variables.
    pub state: Bindings,
    /// The winner, and by how much.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The first move that wins, holds the tie or keeps the lead. Where a length is asked for, or play may go round in
    /// a circle, it is the first of the quickest wins.
    #[serde(rename = "move")]
    pub best_move: Option<StateMove>,
    /// With `gain`, best play by both in turn. A very long one is cut short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<StateMove>>,
    /// Whether that line stops before the game does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub line_is_cut: bool,
    /// The first best moves, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<StateMove>>,
    /// How many there are, if they were asked for and all could be looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_count: Option<Natural>,
    /// The method that was used, which is never [`Method::Auto`].
    pub method: Method,
    /// The reason, in a sentence or two.
    pub reason: String,
}

impl Solver {
    /// The winner and the lead alone, which may be much cheaper than the move. The memo is kept for the next state.
    pub fn judge(&mut self, state: &State, budget: &Budget) -> Result<Judgement> {
        let exact = |solver: &mut Self, budget: &Budget| {
            solver.weigh(state, budget).map(|(worth, race)| judgement(&worth, race))
        };
        self.exact_or(budget, exact, |solver, budget| solver.judge_state_by_conjecture(state, budget))
    }

    /// The winner, the best move and the reason.
    ///
    /// ```
    /// use lastone_core::{Budget, Commas, Game, Solver, Start};
    ///
    /// let budget = Budget::default();
    /// let game: Game = "stone-game-vii".parse()?;
    /// let Start::State(state) = game.start("5 3 1 4 2", Commas::Auto, &budget)? else { unreachable!() };
    /// let answer = Solver::default().solve_state(&state, &budget)?;
    /// assert_eq!(answer.judgement.lead, Some(6.into()));
    /// assert_eq!(answer.best_move.unwrap().to_string(), "j -= 1, gaining 13, leaving i = 0, j = 4");
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn solve_state(&mut self, state: &State, budget: &Budget) -> Result<StateAnswer> {
        let exact = |solver: &mut Self, budget: &Budget| solver.solve_state_exactly(state, budget);
        self.exact_or(budget, exact, |solver, budget| solver.solve_state_by_conjecture(state, budget))
    }

    fn solve_state_exactly(&mut self, state: &State, budget: &Budget) -> Result<StateAnswer> {
        let (worth, race) = self.weigh(state, budget)?;
        let limit = self.options.moves;
        let wanted = Wanted { limit: limit.unwrap_or(1).max(1), count: limit.is_some() };
        let best = self.analysis.best(state, &worth, None, wanted, budget)?;
        let best_move = self.quickest(state, &worth, race, budget)?.or_else(|| best.moves.first().cloned());
        let line = worth.lead.is_some().then(|| self.line(best_move.clone(), budget)).transpose()?;
        Ok(StateAnswer {
            rules: state.game().clone(),
            convention: state.convention(),
            given: state.givens(),
            state: state.values(),
            judgement: judgement(&worth, race),
            method: worth.ground.method(),
            reason: self.why(state, &worth, &best, budget),
            best_move,
            line_is_cut: line.as_ref().is_some_and(|(_, is_cut)| *is_cut),
            line: line.map(|(line, _)| line),
            move_count: best.count.filter(|_| limit.is_some()).map(Natural),
            moves: limit.map(|limit| best.moves.into_iter().take(limit).collect()),
        })
    }

    fn weigh(&mut self, state: &State, budget: &Budget) -> Result<(Worth, Option<Race>)> {
        if self.options.length && state.game().has_gain() {
            return Err(Error::unsupported("a game with `gain` has no length: its players care only for the lead"));
        }
        let worth = self.analysis.worth(state, budget)?;
        let race = (self.options.length && worth.verdict != Verdict::Tie).then(|| self.analysis.race(state, budget));
        let noted =
            |error: Error| if error.is_undecided() { error.adding("only a search finds the length") } else { error };
        Ok((worth, race.transpose().map_err(noted)?))
    }

    /// Where play can return to a state, a move that keeps the win need not bring it nearer. The quickest does.
    fn quickest(
        &mut self,
        state: &State,
        worth: &Worth,
        race: Option<Race>,
        budget: &Budget,
    ) -> Result<Option<StateMove>> {
        let may_circle = matches!(worth.ground, Ground::Search { has_met_a_cycle: true, .. });
        if worth.verdict != Verdict::Win || (race.is_none() && !may_circle) {
            return Ok(None);
        }
        // The states that are not on the way to the win may have no end.
        let Ground::Search { positions, .. } = worth.ground else {
            return Ok(self.analysis.best(state, worth, race, Wanted::ONE, budget)?.moves.pop());
        };
        let bounded = budget.clone().with_effort(LINE_EFFORT.saturating_add(positions.saturating_mul(1 << 12)));
        match race.map_or_else(|| self.analysis.race(state, &bounded), Ok) {
            Ok(race) => Ok(self.analysis.best(state, worth, Some(race), Wanted::ONE, budget)?.moves.pop()),
            Err(error) if error.kind() == crate::ErrorKind::Interrupted => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Best play from the `first` move on, and whether it is cut short.
    fn line(&mut self, first: Option<StateMove>, budget: &Budget) -> Result<(Vec<StateMove>, bool)> {
        let (budget, mut lease) = (&budget.clone().with_effort(LINE_EFFORT), budget.lease());
        let mut line = Vec::from_iter(first);
        while let Some(state) = line.last().map(StateMove::after) {
            let worth = lease.grow(2 * state.bytes() + 512).and_then(|()| self.analysis.worth(&state, budget));
            match worth.and_then(|worth| self.analysis.best(&state, &worth, None, Wanted::ONE, budget)) {
                Ok(best) if best.moves.is_empty() || line.len() == limits::LINE_MOVES => {
                    return Ok((line, best.gap.is_some() || !best.moves.is_empty()));
                }
                Ok(best) => line.extend(best.moves),
                Err(error) if error.is_undecided() => return Ok((line, true)),
                Err(error) => return Err(error),
            }
        }
        Ok((line, false))
    }

    fn why(&mut self, state: &State, worth: &Worth, best: &Best, budget: &Budget) -> String {
        let moment = &budget.for_a_moment();
        let gap = best.gap.as_ref().filter(|_| best.moves.is_empty());
        let gap = gap.map(|gap| format!(" The move itself is {}.", gap.message())).unwrap_or_default();
        let searched = match &worth.ground {
            Ground::OneLine(position, ..) => {
                let rules = excerpt(&position.groups[0].game.to_string());
                let decision = self.analysis.decide(position, Some(Wanted::ONE), moment);
                let is_it = if position.groups.len() == 1 {
                    format!("The program is the game `{rules}`. ")
                } else {
                    String::new()
                };
                let reason = match decision {
                    // The move that is named comes in the program's order, and may be another.
                    Ok(Decision { plan: Plan::Glance, .. }) => "Some move decides the game at once.".to_owned(),
                    Ok(decision) if gap.is_empty() => reason::of(&decision, position, &mut self.analysis, moment),
                    _ => String::new(),
                };
                return format!("{}{gap}", (is_it + &reason).trim_end()).trim_start().to_owned();
            }
            Ground::Fact(fact) => {
                let working = state.lone_row().and_then(|(_, row)| fact.working(row, &mut moment.meter()));
                [fact.theorem().statement].into_iter().chain(working).collect::<Vec<_>>().join(" ")
            }
            Ground::Quotient(basis) => format!("That is by {basis}."),
            Ground::Search { positions, .. } => format!("A search valued {}.", counted(*positions, "state")),
        };
        let finding = match (worth.verdict, &worth.lead, &worth.grundy) {
            _ if state.stated_ending(moment).is_ok_and(|ending| ending.is_some()) => {
                return "The game is over: an ending holds.".to_owned();
            }
            _ if state.ending(moment).is_ok_and(|ending| ending.is_some()) => {
                return "The game is over: no move is left.".to_owned();
            }
            (_, Some(lead), _) => format!("With best play by both, the player to move ends with a lead of {lead}."),
            (Verdict::Win, _, Some(grundy)) => {
                format!("The Grundy values of the heaps xor to {grundy}, and some move makes that 0.")
            }
            (_, _, Some(_)) => "The Grundy values of the heaps xor to 0, and every move changes that.".to_owned(),
            (Verdict::Win, ..) => "Some move leaves a state that the other player loses.".to_owned(),
            (Verdict::Lose, ..) => "Every move leaves a state that the other player wins.".to_owned(),
            (Verdict::Tie, ..) => "Neither player can force a win.".to_owned(),
        };
        format!("{finding} {searched}{gap}")
    }
}

fn judgement(worth: &Worth, race: Option<Race>) -> Judgement {
    Judgement {
        winner: Winner::of(worth.verdict),
        lead: worth.lead.clone().map(Integer),
        grundy: worth.grundy.clone().map(Natural),
        length: race.map(|race| race.moves.into()),
        status: Status::Proved,
        observation: None,
    }
}
