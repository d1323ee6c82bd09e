//! Who wins a position, with which move, and why.

mod answer;
mod conjectured;
mod reason;
mod shortcut;
mod states;

pub use answer::{AllMoves, Answer, GroupOfHeaps, Reply, SolveOptions};
use conjectured::Conjectures;
use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_base::natural::Natural;
use shortcut::Shortcut;
pub use states::{Judgement, StateAnswer};

use crate::analysis::Analysis;
use crate::analysis::algebra::Algebra;
use crate::analysis::plan::{Decision, Plan};
use crate::explain::Status;
use crate::fact::Wanted;
use crate::game::{Game, Group, Move, Player, Position};
use crate::state::Winner;

/// A lost position with more moves than this gets no list of replies.
const MOST_REPLIES: usize = 8;

/// Solves positions, and keeps the tables and periods that it finds for the next ones.
///
/// ```
/// use lastone_core::{Budget, Player, Position, SolveOptions, Solver};
///
/// let position = Position::new(&"kayles".parse()?, [3])?.and(&"nim-game".parse()?, [6])?;
/// let answer = Solver::new(SolveOptions::default().with_moves(10)).solve(&position, &Budget::default())?;
/// assert_eq!(answer.winner, Player::First);
/// assert_eq!(answer.winning_move.unwrap().to_string(), "take 1 from heap 1, leaving 2");
/// assert_eq!(answer.all_moves.unwrap().move_count, Some(2.into()));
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
    /// use lastone_core::{Budget, Game, Natural, Player};
    ///
    /// let heap: Natural = "10^18 + 1".parse()?;
    /// let answer = "1,3,4".parse::<Game>()?.solve([heap], &Budget::default())?;
    /// assert_eq!(answer.winner, Player::Second);
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn solve(&self, heaps: impl IntoIterator<Item = impl Into<Natural>>, budget: &Budget) -> Result<Answer> {
        Solver::default().solve(&Position::new(self, heaps)?, budget)
    }
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new(options: SolveOptions) -> Self {
        Self { options, analysis: Analysis::new(options.method), ..Self::default() }
    }

    /// The winner alone, which may be much cheaper than the move. It never rests on a conjecture.
    pub fn winner(&mut self, position: &Position, budget: &Budget) -> Result<Player> {
        Ok(Player::winner(self.decide(position, None, budget)?.first_wins))
    }

    /// As [`winner`](Self::winner), but with a status, and so it may rest on a conjecture if the options allow that.
    pub fn judge_position(&mut self, position: &Position, budget: &Budget) -> Result<Judgement> {
        let exact = |solver: &mut Self, budget: &Budget| {
            let winner = if solver.decide(position, None, budget)?.first_wins { Winner::First } else { Winner::Second };
            Ok(Judgement { winner, lead: None, grundy: None, length: None, status: Status::Proved, observation: None })
        };
        self.exact_or(budget, exact, |solver, budget| solver.judge_by_conjecture(position, budget))
    }

    /// The winner, a winning move and the reason.
    pub fn solve(&mut self, position: &Position, budget: &Budget) -> Result<Answer> {
        let exact = |solver: &mut Self, budget: &Budget| solver.solve_exactly(position, budget);
        self.exact_or(budget, exact, |solver, budget| solver.solve_by_conjecture(position, budget))
    }

    fn solve_exactly(&mut self, position: &Position, budget: &Budget) -> Result<Answer> {
        let limit = self.options.moves;
        let wanted = Wanted { limit: limit.unwrap_or(1).max(1), count: limit.is_some() };
        let decision = self.decide(position, Some(wanted), budget)?;
        let reason = reason::of(&decision, position, &mut self.analysis, &budget.for_a_moment());
        let first_wins = decision.first_wins;
        Ok(Answer {
            length: self.options.length.then(|| self.analysis.length(position, budget)).transpose()?.map(Natural),
            replies: if self.options.replies && !first_wins { self.replies(position, budget)? } else { None },
            ..Answer::of(position, decision, reason, limit)
        })
    }

    fn decide(&mut self, position: &Position, wanted: Option<Wanted>, budget: &Budget) -> Result<Decision> {
        self.analysis.decide(position, wanted, budget).map_err(|error| self.naming_a_method(error, position, budget))
    }

    /// The replies are an extra, so where they are out of reach the answer goes without.
    fn replies(&mut self, position: &Position, budget: &Budget) -> Result<Option<Vec<Reply>>> {
        let mut rerun = (self.options.method == Method::Rolling).then(Analysis::default);
        let analysis = rerun.as_mut().unwrap_or(&mut self.analysis);
        let mut find = |attempt: Move| {
            let reply = analysis.decide(&position.after(&attempt, budget)?, Some(Wanted::ONE), budget)?.moves.pop();
            Ok(Reply { attempt, reply })
        };
        let few = position
            .moves(MOST_REPLIES + 1, budget)
            .map(|moves| Some(moves).filter(|moves| (1..=MOST_REPLIES).contains(&moves.len())));
        match few.and_then(|few| few.map(|moves| moves.into_iter().map(&mut find).collect()).transpose()) {
            Err(error) if error.is_undecided() => Ok(None),
            replies => replies,
        }
    }

    /// Where a chosen method falls short, finds out in a moment whether another one gets there.
    fn naming_a_method(&mut self, error: Error, position: &Position, budget: &Budget) -> Error {
        if self.options.method == Method::Auto || !error.is_undecided() {
            return error;
        }
        *self = Self::new(self.options);
        match Analysis::default().decide(position, None, &budget.for_a_moment()).map(|decision| decision.plan.method())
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
    fn of(position: &Position, decision: Decision, reason: String, limit: Option<usize>) -> Self {
        let Decision { plan, first_wins, mut moves, move_count } = decision;
        let winning_move = moves.first().cloned();
        moves.truncate(limit.unwrap_or(0));
        let grundy = match &plan {
            Plan::Sum(sum) if sum.total.algebra == Algebra::Xor && !position.is_at_opening() => {
                Some(sum.total.xor.clone())
            }
            _ => None,
        };
        let group = |group: &Group| GroupOfHeaps {
            rules: group.game.clone(),
            heaps: group.heaps.iter().cloned().map(Natural).collect(),
        };
        Self {
            rules: position.groups[0].game.clone(),
            convention: position.convention(),
            status: Status::Proved,
            observation: None,
            winner: Player::winner(first_wins),
            grundy: grundy.map(Natural),
            length: None,
            method: plan.method(),
            reason,
            winning_move,
            groups: position.groups.iter().map(group).collect(),
            all_moves: limit.map(|_| AllMoves { moves, move_count: move_count.map(Natural) }),
            replies: None,
        }
    }
}
