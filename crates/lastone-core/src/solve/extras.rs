//! What an answer says beyond the winner and the move: the length, the line of best play, and the replies.

use lastone_base::budget::Budget;
use lastone_base::error::{ErrorKind, Result};
use lastone_base::method::Method;
use lastone_base::natural::Natural;
use lastone_base::{efforts, limits};
use lastone_lang::position::{Move, Position};
use lastone_lang::program::Verdict;
use lastone_prove::winning::Wanted;

use super::{Answer, Reply, Solver};
use crate::analysis::Analysis;
use crate::analysis::decision::{Basis, Decision};
use crate::analysis::length::Length;

/// A lost position with more moves than this gets no list of replies.
const MOST_REPLIES: usize = 8;

/// A law says how play goes on, so a state of more bytes than this is not written out again for each move.
const LONGEST_PLAYED_OUT: u64 = 1 << 15;

impl Solver {
    pub(super) fn add_extras(
        &mut self,
        answer: &mut Answer,
        position: &Position,
        decision: &Decision,
        budget: &Budget,
    ) -> Result<()> {
        let mut length = None;
        if self.options.length && decision.verdict != Verdict::Tie {
            length = Some(self.analysis.length(position, budget)?);
        }
        answer.length = length.as_ref().map(|length| Natural(length.moves.clone()));
        if decision.lead.is_some() {
            let mut line = Vec::from_iter(answer.winning_move.clone());
            let is_long = matches!(decision.basis, Basis::Law(_)) && position.bytes() > LONGEST_PLAYED_OUT;
            answer.line_is_cut = is_long || !self.continue_line(&mut line, budget)?;
            answer.line = Some(line);
        } else if decision.verdict == Verdict::Lose && self.options.replies {
            // Where the replies are out of reach, the answer goes without.
            answer.replies = match self.replies(position, budget) {
                Err(error) if error.is_undecided() => None,
                replies => replies?,
            };
        } else if decision.verdict == Verdict::Win
            && position.has_state()
            && let Some(quickest) = self.quickest(position, decision, length, budget)?
        {
            answer.winning_move = Some(quickest);
        }
        Ok(())
    }

    /// Where play can return to a state, a move that keeps the win need not bring it nearer. The quickest does.
    fn quickest(
        &mut self,
        position: &Position,
        decision: &Decision,
        length: Option<Length>,
        budget: &Budget,
    ) -> Result<Option<Move>> {
        let length = match (length, &decision.basis) {
            (Some(length), _) => length,
            (None, Basis::Search { positions, may_cycle: true }) => {
                // The states that are not on the way to the win may have no end.
                let steps = efforts::EXTRA.saturating_add(positions.saturating_mul(1 << 12));
                match self.analysis.length(position, &budget.clone().with_effort(steps)) {
                    Ok(length) => length,
                    Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                    Err(_) => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        let best = self.analysis.best_as_written(position, decision, Some(&length), Wanted::ONE, budget)?;
        Ok(position.in_words(best.choices, budget)?.pop())
    }

    /// Adds best play to `line`, and returns whether that got to the end of the game.
    fn continue_line(&mut self, line: &mut Vec<Move>, budget: &Budget) -> Result<bool> {
        let budget = &budget.clone().with_effort(efforts::EXTRA);
        let mut lease = budget.lease();
        while let Some(position) = line.last().map(Move::after) {
            let next =
                lease.grow(2 * position.bytes() + 512).and_then(|()| best_move(&mut self.analysis, &position, budget));
            match next {
                Ok(None) => break,
                Ok(Some(_)) if line.len() == limits::LINE_MOVES => return Ok(false),
                Ok(Some(next)) => line.push(next),
                Err(error) if error.is_undecided() => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    fn replies(&mut self, position: &Position, budget: &Budget) -> Result<Option<Vec<Reply>>> {
        // A program may take long to show that it has no further move.
        let attempts = position.moves(MOST_REPLIES + 1, &budget.clone().with_effort(efforts::EXTRA))?;
        if !(1..=MOST_REPLIES).contains(&attempts.len()) || attempts.iter().any(|attempt| attempt.again) {
            return Ok(None);
        }
        let mut rerun = (self.options.method == Method::Rolling).then(Analysis::default);
        let analysis = rerun.as_mut().unwrap_or(&mut self.analysis);
        let mut replies = Vec::new();
        for attempt in attempts {
            let reply = best_move(analysis, &attempt.after(), budget)?;
            replies.push(Reply { attempt, reply });
        }
        Ok(Some(replies))
    }
}

/// `None` means that there is none.
fn best_move(analysis: &mut Analysis, position: &Position, budget: &Budget) -> Result<Option<Move>> {
    let best = analysis.decide(position, Some(Wanted::ONE), budget)?.best;
    match best.gap {
        Some(gap) if best.choices.is_empty() => Err(gap),
        _ => Ok(position.in_words(best.choices, budget)?.pop()),
    }
}
