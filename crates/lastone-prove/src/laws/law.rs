//! What every law can do, and what follows from that: the best move, and the step of an induction.

use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_lang::expr::{Expr, Scope};
use lastone_lang::program::play::Play;
use lastone_lang::program::{Program, Verdict};

use super::board::{Board, Columns, word};
use super::moves::{Hints, Way, each_likely_way, each_way, edited, mex};
use super::recipe::Recipe;
use super::view::View;
use crate::formulas::refusal;

/// What the value of a position is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Worth {
    Grundy,
    /// 1 where the player to move wins, and 0 where not.
    Wins,
    Lead,
}

/// A start, and its value by a law.
pub(super) struct Valued {
    pub scope: Scope,
    pub columns: Columns,
    pub value: i64,
}

/// What the moves of a position say of its value by a law.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Follows,
    Fails,
    /// Some moves lead to where the law is silent.
    Open,
}

pub(super) trait Law: Send + Sync {
    fn worth(&self) -> Worth;

    fn value(&mut self, board: &Board, columns: &[Vec<i64>], meter: &mut Meter) -> Result<i64>;

    /// The law, in words that a player can follow.
    fn sentence(&self, board: &Board) -> String;

    /// True where the player to move loses, if an expression can say that.
    fn losing(&self, _board: &Board) -> Option<Expr> {
        None
    }

    /// What code needs to follow it, if code can.
    fn recipe(&self, _board: &Board) -> Option<Recipe> {
        None
    }

    /// The lists that it speaks of.
    fn view(&self) -> View {
        View::PLAIN
    }

    /// The value once some entries of the one list have changed.
    fn value_after(&mut self, board: &Board, at: &Valued, edits: &[(usize, i64)], meter: &mut Meter) -> Result<i64> {
        self.value(board, &[edited(&at.columns[0], edits)], meter)
    }

    /// Where the best move is likely to be: at an end, or at an extreme.
    fn hints(&mut self, _board: &Board, at: &Valued, _meter: &mut Meter) -> Result<Hints> {
        let list = &at.columns[0];
        let ends = [list.first(), list.last(), list.iter().max(), list.iter().min()];
        let entries = ends.into_iter().flatten().flat_map(|&entry| [entry, entry - 1]);
        let likely: Vec<i64> = entries.chain([0, 1, list.len() as i64 - 1]).collect();
        Ok(Hints { first: likely.clone(), inner: likely })
    }

    /// The best move, where the law names one by other means than its values.
    fn own_move(&mut self, _board: &Board, _at: &Valued, _meter: &mut Meter) -> Result<Option<Play>> {
        Ok(None)
    }

    /// The step of an induction, where the law has one of its own.
    fn own_step(&mut self, _board: &Board, _at: &Valued, _meter: &mut Meter) -> Result<Option<Step>> {
        Ok(None)
    }
}

/// What a way through the rules is worth, by a law.
enum Sequel {
    Illegal,
    Unknown,
    /// To the player who makes the move. Of Grundy values it is the one that the move leaves.
    Worth(i64),
}

impl Worth {
    /// What is asked of a game: the lead if it has scores, and otherwise the winner.
    pub(super) fn of(program: &Program) -> Self {
        if program.has_gain() { Self::Lead } else { Self::Wins }
    }

    pub(super) fn verdict(self, value: i64) -> Verdict {
        if self == Self::Lead { Verdict::of_lead(&value.into()) } else { Verdict::of_win(value != 0) }
    }

    /// The value of a position that has no move.
    pub(super) fn when_stuck(self, program: &Program) -> i64 {
        i64::from(self == Self::Wins && program.misere)
    }
}

impl Valued {
    pub(super) fn by(law: &mut dyn Law, board: &Board, columns: Columns, meter: &mut Meter) -> Result<Self> {
        let value = law.value(board, &columns, meter)?;
        Ok(Self { scope: board.start(&columns, meter)?, columns, value })
    }
}

pub(super) fn broken() -> Error {
    refusal("a law fits short lists, but not the moves of longer ones")
}

/// The position that `play` leaves.
pub(super) fn after(scope: &Scope, play: &Play) -> Scope {
    let mut after = Scope::of(scope.givens.clone(), play.after.clone());
    after.is_second_player = !scope.is_second_player;
    after
}

/// The value of a position in which an ending holds.
pub(super) fn ending(program: &Program, scope: &Scope, meter: &mut Meter) -> Result<Option<i64>> {
    if program.has_gain() {
        return program.final_score(scope, meter)?.as_ref().map(word).transpose();
    }
    match program.ending(scope, meter)? {
        Some(Verdict::Tie) => Err(refusal("some positions are ties")),
        verdict => Ok(verdict.map(|verdict| i64::from(verdict == Verdict::Win))),
    }
}

fn sequel(law: &mut dyn Law, board: &Board, at: &Valued, way: Way, meter: &mut Meter) -> Result<Sequel> {
    let (value, gain) = if board.is_bare && way.only_edits() {
        let Some(edits) = way.edits(meter)? else { return Ok(Sequel::Illegal) };
        if edits.iter().any(|(_, entry)| *entry < board.ranges[0].0) {
            return Ok(Sequel::Unknown);
        }
        (law.value_after(board, at, &edits, meter)?, 0)
    } else {
        let Some(play) = way.play(meter)? else { return Ok(Sequel::Illegal) };
        let Some(columns) = board.columns(&after(&at.scope, &play), meter)? else { return Ok(Sequel::Unknown) };
        (law.value(board, &columns, meter)?, word(&play.gain)?)
    };
    Ok(Sequel::Worth(match law.worth() {
        Worth::Grundy => value,
        Worth::Wins => 1 - value,
        Worth::Lead => word(&(i128::from(gain) - i128::from(value)).into())?,
    }))
}

/// A move that keeps the value. It fails if it has valued every move, and none does.
pub(super) fn best_move(law: &mut dyn Law, board: &Board, at: &Valued, meter: &mut Meter) -> Result<Option<Play>> {
    let worth = law.worth();
    if (worth != Worth::Lead && at.value == 0) || ending(&board.program, &at.scope, meter)?.is_some() {
        return Ok(None);
    } else if let Some(play) = law.own_move(board, at, meter)? {
        return Ok(Some(play));
    } else if board.program.uses_player() {
        return Ok(None);
    }
    let wanted = if worth == Worth::Grundy { 0 } else { at.value };
    let hints = law.hints(board, at, meter)?;
    let (mut found, mut has_a_move, mut knows_all) = (None, false, true);
    each_likely_way(&board.program, &at.scope, &hints, meter, &mut |way, meter| {
        match sequel(law, board, at, way, meter)? {
            Sequel::Illegal => {}
            Sequel::Unknown => knows_all = false,
            Sequel::Worth(worth) if worth == wanted => found = way.play(meter)?,
            Sequel::Worth(_) => has_a_move = true,
        }
        Ok(found.is_none())
    })?;
    let is_unexplained = has_a_move || at.value != worth.when_stuck(&board.program);
    if found.is_none() && knows_all && is_unexplained { Err(broken()) } else { Ok(found) }
}

/// Whether the value follows from those of the moves. Only the true values pass at every position.
///
/// It stops at the first move that rules the value out, so that a look which is cut short still tests something.
pub(super) fn step(law: &mut dyn Law, board: &Board, at: &Valued, meter: &mut Meter) -> Result<Step> {
    let of_test = |holds: bool| if holds { Step::Follows } else { Step::Fails };
    if let Some(value) = ending(&board.program, &at.scope, meter)? {
        return Ok(of_test(value == at.value));
    } else if let Some(step) = law.own_step(board, at, meter)? {
        return Ok(step);
    } else if board.program.uses_player() {
        return Ok(Step::Open);
    }
    let worth = law.worth();
    let (mut seen, mut knows_all, mut lease) = (Vec::new(), true, meter.budget().lease());
    each_way(&board.program, &at.scope, meter, &mut |way, meter| match sequel(law, board, at, way, meter)? {
        Sequel::Illegal => Ok(true),
        Sequel::Unknown => {
            knows_all = false;
            Ok(true)
        }
        Sequel::Worth(option) => lease.push(&mut seen, option).map(|()| match worth {
            Worth::Grundy => option != at.value,
            Worth::Wins => option == 0,
            Worth::Lead => option <= at.value,
        }),
    })?;
    let implied = match worth {
        Worth::Grundy => mex(&seen),
        _ => seen.iter().copied().max().unwrap_or(worth.when_stuck(&board.program)),
    };
    let is_settled = match (worth, seen.last()) {
        (Worth::Grundy, last) => last == Some(&at.value),
        (Worth::Wins, last) => last == Some(&1),
        (Worth::Lead, last) => last.is_some_and(|last| *last > at.value),
    };
    Ok(if knows_all || is_settled { of_test(implied == at.value) } else { Step::Open })
}
