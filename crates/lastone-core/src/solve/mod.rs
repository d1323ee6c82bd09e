//! Who wins a position, with which move, and why.

mod answer;

mod extras;
mod output;
mod reason;
mod shortcut;
#[cfg(test)]
mod tests_of_laws;
#[cfg(test)]
mod tests_of_plans;
#[cfg(test)]
mod tests_of_problems;
#[cfg(test)]
mod tests_of_programs;

pub use answer::{AllMoves, Answer, GroupOfHeaps, Judgement, Reply, SolveOptions};
use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_base::natural::Natural;
use lastone_lang::position::{Group, Position, Winner};
use lastone_lang::value::Integer;
use lastone_prove::fact::Status;
use lastone_prove::winning::Wanted;
pub use output::Printed;
use shortcut::Shortcut;

use crate::analysis::Analysis;
use crate::analysis::conjectures::Conjectures;
use crate::analysis::decision::Decision;
use crate::game::Game;

/// Solves positions, and keeps the tables, periods and memos that it finds for the next ones.
///
/// ```
/// use lastone_core::{Budget, Commas, Game, SolveOptions, Solver, Winner};
///
/// let budget = Budget::default();
/// let mut solver = Solver::new(SolveOptions::default().with_moves(10));
///
/// let kayles = "kayles".parse::<Game>()?.position([3])?;
/// let answer = solver.solve(&kayles.and("nim-game".parse::<Game>()?.position([6])?)?, &budget)?;
/// assert_eq!(answer.winner, Winner::First);
/// assert_eq!(answer.winning_move.unwrap().to_string(), "take 1 from heap 1, leaving 2");
/// assert_eq!(answer.all_moves.unwrap().move_count, Some(2.into()));
///
/// let stones = "stone-game-vii".parse::<Game>()?.start("5 3 1 4 2", Commas::Auto, &budget)?;
/// assert_eq!(solver.solve(&stones, &budget)?.lead, Some(6.into()));
/// # Ok::<(), lastone_core::Error>(())
/// ```
#[derive(Default)]
pub struct Solver {
    options: SolveOptions,
    analysis: Analysis,
    shortcut: Option<Shortcut>,
    conjectures: Conjectures,
}

impl Game {
    /// Solves the start of this game on `heaps`. A [`Solver`] has more options, and is quicker for many positions.
    ///
    /// ```
    /// use lastone_core::{Budget, Game, Natural, Winner};
    ///
    /// let heap: Natural = "10^18 + 1".parse()?;
    /// let answer = "1,3,4".parse::<Game>()?.solve([heap], &Budget::default())?;
    /// assert_eq!(answer.winner, Winner::Second);
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn solve(&self, heaps: impl IntoIterator<Item = impl Into<Natural>>, budget: &Budget) -> Result<Answer> {
        Solver::default().solve(&self.position(heaps)?, budget)
    }
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new(options: SolveOptions) -> Self {
        Self { options, analysis: Analysis::new(options.method), ..Self::default() }
    }

    /// The winner alone, which may be much cheaper than the move. It never rests on a conjecture.
    pub fn winner(&mut self, position: &Position, budget: &Budget) -> Result<Winner> {
        Ok(self.decide_exactly(position, None, budget)?.verdict.into())
    }

    /// The winner and the lead. They may rest on a conjecture if the options allow that.
    pub fn judge(&mut self, position: &Position, budget: &Budget) -> Result<Judgement> {
        let decision = self.decide(position, None, budget)?;
        Ok(Judgement {
            observation: decision.observation().cloned(),
            winner: decision.verdict.into(),
            lead: decision.lead.map(Integer),
            grundy: decision.grundy.map(Natural),
        })
    }

    /// The winner, the best move and the reason.
    pub fn solve(&mut self, position: &Position, budget: &Budget) -> Result<Answer> {
        if self.options.length && position.has_gain() {
            return Err(Error::unsupported("a game with `gain` has no length: its players care only for the lead"));
        }
        if self.options.length && position.lone_row().is_some_and(|(instance, _)| instance.program().moves_again()) {
            return Err(Error::unsupported("lastone measures no length where a player may move `again`"));
        }
        let limit = self.options.moves;
        let wanted = Wanted { limit: limit.unwrap_or(1).max(1), count: limit.is_some() };
        let decision = self.decide(position, Some(wanted), budget)?;
        let reason = reason::of(&decision, position, &mut self.analysis, &budget.for_a_moment());
        let mut answer = Answer::of(position, &decision, reason, limit, budget)?;
        if decision.observation().is_none() {
            self.add_extras(&mut answer, position, &decision, &budget.untraced())?;
        }
        Ok(answer)
    }

    /// Decides exactly, or where that falls short and the options allow it, by a conjecture.
    fn decide(&mut self, position: &Position, wanted: Option<Wanted>, budget: &Budget) -> Result<Decision> {
        let decided = match (self.options.conjecture, self.options.length) {
            (true, false) => self.conjectures.decide(&mut self.analysis, position, wanted, budget),
            (false, false) => self.conjectures.decide_or_hint(&mut self.analysis, position, wanted, budget),
            (_, true) => self.analysis.decide(position, wanted, budget),
        };
        decided.map_err(|error| self.naming_a_method(error, position, budget))
    }

    fn decide_exactly(&mut self, position: &Position, wanted: Option<Wanted>, budget: &Budget) -> Result<Decision> {
        self.analysis.decide(position, wanted, budget).map_err(|error| self.naming_a_method(error, position, budget))
    }

    /// Where a chosen method falls short, finds out in a moment whether another one gets there.
    fn naming_a_method(&mut self, error: Error, position: &Position, budget: &Budget) -> Error {
        if self.options.method == Method::Auto || !error.is_undecided() {
            return error;
        }
        *self = Self::new(self.options);
        match Analysis::default().decide(position, None, &budget.for_a_moment()).map(|decision| decision.basis.method())
        {
            Ok(method) if method != self.options.method => {
                error.with_remedy("{} reaches it, and so does {}", [method, Method::Auto].map(Setting::Method))
            }
            _ if error.help().is_some() => error,
            _ => error.with_remedy("{} goes furthest", [Setting::Method(Method::Auto)]),
        }
    }
}

impl Answer {
    /// The answer of a `decision`, which lists up to `limit` moves.
    fn of(
        position: &Position,
        decision: &Decision,
        reason: String,
        limit: Option<usize>,
        budget: &Budget,
    ) -> Result<Self> {
        // The moves are found, and may have been so at the last moment.
        let mut moves = position.in_words(decision.best.choices.iter().cloned(), &budget.or_a_moment())?;
        let winning_move = moves.first().cloned();
        moves.truncate(limit.unwrap_or(0));
        let has_state = position.has_state();
        let group = |group: &Group| GroupOfHeaps {
            rules: Game::of_heaps(&group.game),
            heaps: group.heaps.iter().cloned().map(Natural).collect(),
        };
        Ok(Self {
            rules: Game(position.parts[0].game()),
            convention: position.convention(),
            given: has_state.then(|| position.givens()),
            state: has_state.then(|| position.values()),
            status: Status::of(decision.observation()),
            observation: decision.observation().cloned(),
            winner: decision.verdict.into(),
            lead: decision.lead.clone().map(Integer),
            grundy: decision.grundy.clone().map(Natural),
            length: None,
            winning_move,
            line: None,
            line_is_cut: false,
            method: decision.basis.method(),
            reason,
            groups: if has_state { Vec::new() } else { position.groups().map(group).collect() },
            all_moves: limit.map(|_| AllMoves { moves, move_count: decision.best.count.clone().map(Natural) }),
            replies: None,
        })
    }
}
