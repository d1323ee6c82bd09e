//! The course of a game: turns, commands, going back and the review.

use std::ops::ControlFlow::{self, Break, Continue};

use lastone_core::{Error, ErrorKind, Move, Solver};

use super::console::Console;
use super::event::{Event, HELP, Mistake, PROGRAM_HELP, Side, Totals, Victor};
use super::opponent::Opponent;
use super::standing::Standing;
use crate::context::Context;
use crate::failure::{Failure, Outcome};

const MOVES_SHOWN: usize = 20;
/// The moves of a program are typed by their numbers, so on request many more are listed.
const NUMBERS_SHOWN: usize = 1000;

pub struct Session<'a> {
    standing: Standing,
    turn: Side,
    /// Each of your moves, with the position that it was made in.
    history: Vec<(Standing, Move)>,
    solver: Solver,
    opponent: Opponent,
    console: Console<'a>,
    context: &'a Context,
}

impl<'a> Session<'a> {
    pub fn new(
        standing: Standing,
        first: Side,
        opponent: Opponent,
        console: Console<'a>,
        context: &'a Context,
    ) -> Self {
        Self { standing, turn: first, history: Vec::new(), solver: Solver::default(), opponent, console, context }
    }

    pub fn run(mut self) -> Outcome {
        loop {
            let budget = self.context.budget();
            let ending = self.standing.ending(&budget)?.map(|winner| Victor::of(winner, self.turn));
            // In text, the board is drawn only where you have something to look at.
            if self.turn == Side::You || ending.is_some() || self.history.is_empty() || self.context.json {
                self.console.show(&Event::Position {
                    view: self.standing.view(),
                    shown: self.standing.position.shown(&budget)?,
                    turn: self.turn,
                    totals: self.totals(),
                })?;
            }
            let flow = match (ending, self.turn) {
                (Some(winner), _) => self.end(winner)?,
                (None, Side::Computer) => self.computers_turn().map(Continue)?,
                (None, Side::You) => {
                    if self.is_program() {
                        self.console.show(&self.moves(MOVES_SHOWN)?)?;
                    }
                    self.your_turn()?
                }
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }

    fn is_program(&self) -> bool {
        self.standing.position.has_state()
    }

    fn totals(&self) -> Option<Totals> {
        let [own, other] = self.standing.totals?.map(|total| total.to_string());
        Some(if self.turn == Side::You {
            Totals { you: own, computer: other }
        } else {
            Totals { you: other, computer: own }
        })
    }

    fn moves(&self, shown: usize) -> Outcome<Event> {
        let mut moves = self.standing.position.moves(shown + 1, &self.context.budget())?;
        let has_more = moves.len() > shown;
        moves.truncate(shown);
        Ok(Event::Moves { moves, has_more })
    }

    fn computers_turn(&mut self) -> Outcome {
        let solved = self.opponent.thinks().then(|| self.solver.solve(&self.standing.position, &self.context.budget()));
        let best = match solved.transpose() {
            Ok(answer) => answer.and_then(|answer| answer.winning_move),
            Err(error) => self.admit(error, "the computer moves at random").map(|()| None)?,
        };
        let budget = self.context.budget();
        let first_move = self.standing.position.moves(1, &budget)?.pop().expect("the game is not over");
        let chosen = best.map_or_else(|| self.opponent.any_move(&self.standing.position, first_move, &budget), Ok)?;
        self.make(chosen)
    }

    fn make(&mut self, chosen: Move) -> Outcome {
        let after = self.standing.after(&chosen)?;
        let before = std::mem::replace(&mut self.standing, after);
        let event = Event::Move { player: self.turn, chosen: chosen.clone() };
        let next = if chosen.again { self.turn } else { self.turn.other() };
        if self.turn == Side::You {
            self.history.push((before, chosen));
        }
        self.turn = next;
        self.console.show(&event)
    }

    /// Reads lines until the position changes or you leave.
    fn your_turn(&mut self) -> Outcome<ControlFlow<()>> {
        while let Some(line) = self.console.ask("Your move: ")? {
            if matches!(line.as_str(), "q" | "quit" | "exit") {
                break;
            }
            match self.obey(&line) {
                Ok(true) => return Ok(Continue(())),
                Ok(false) => {}
                Err(Failure::Error(error, _)) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) => {
                    let (message, help) = (error.message().to_owned(), error.help().map(str::to_owned));
                    self.console.show(&Event::Illegal { message, help })?;
                }
                Err(Failure::Error(error, _)) => self.admit(error, "it is still your move")?,
                Err(failure) => return Err(failure),
            }
        }
        Ok(Break(()))
    }

    /// Returns whether the position has changed.
    fn obey(&mut self, line: &str) -> Outcome<bool> {
        let budget = self.context.budget();
        let event = match line {
            "" => return Ok(false),
            "u" | "undo" => return self.undo().map(|()| true),
            "retry" => {
                let mistake =
                    self.review()?.0.ok_or_else(|| Failure::input("you have made no mistake to go back to"))?;
                return self.go_back_to(mistake.number).map(|()| true);
            }
            "?" | "help" => Event::Help { text: if self.is_program() { PROGRAM_HELP } else { HELP } },
            "heaps" | "state" => Event::Heaps { view: self.standing.view() },
            "h" | "hint" => {
                let answer = self.solver.solve(&self.standing.position, &budget)?;
                let winner = self.standing.counting_totals(answer.winner, answer.lead.as_ref())?;
                Event::Hint { winner: Victor::of(winner, Side::You), best: answer.winning_move, reason: answer.reason }
            }
            "moves" => self.moves(if self.is_program() { NUMBERS_SHOWN } else { MOVES_SHOWN })?,
            "review" => self.review().map(|(mistake, was_ever_winning)| Event::Review { mistake, was_ever_winning })?,
            _ => {
                return self
                    .make(self.standing.position.parse_move(line, &budget).map_err(pointing_at_moves)?)
                    .map(|()| true);
            }
        };
        self.console.show(&event).map(|()| false)
    }

    fn undo(&mut self) -> Outcome {
        if self.history.is_empty() {
            return Err(Failure::input("you have made no move to undo"));
        }
        self.go_back_to(self.history.len())
    }

    /// Takes back your move `number`, counted from 1, and all that came after it.
    fn go_back_to(&mut self, number: usize) -> Outcome {
        (self.standing, self.turn) = (self.history.swap_remove(number - 1).0, Side::You);
        self.history.truncate(number - 1);
        self.console.show(&Event::Undo { number })
    }

    /// Your last move that made your result worse, and whether you ever had a won one to move in.
    fn review(&mut self) -> Outcome<(Option<Box<Mistake>>, bool)> {
        let (budget, mut was_ever_winning) = (self.context.budget(), self.history.is_empty());
        for (index, (before, chosen)) in self.history.iter().enumerate().rev() {
            let was = Victor::of(before.winner(&mut self.solver, &budget)?, Side::You);
            if was == Victor::Computer {
                continue;
            }
            was_ever_winning |= was == Victor::You;
            let next = if chosen.again { Side::You } else { Side::Computer };
            if Victor::of(before.after(chosen)?.winner(&mut self.solver, &budget)?, next) < was {
                let answer = self.solver.solve(&before.position, &budget)?;
                let (number, view, chosen) = (index + 1, before.view(), chosen.clone());
                let mistake = Mistake { number, view, was, chosen, better: answer.winning_move, reason: answer.reason };
                return Ok((Some(Box::new(mistake)), true));
            }
        }
        Ok((None, was_ever_winning))
    }

    /// Announces the winner. After a loss or a tie there is the review, and the chance to go back.
    fn end(&mut self, winner: Victor) -> Outcome<ControlFlow<()>> {
        self.console.show(&Event::Over { winner, stuck: (!self.is_program()).then_some(self.turn) })?;
        if winner == Victor::You || self.history.is_empty() {
            return Ok(Break(()));
        }
        let mistake = match self.review() {
            Ok((mistake, was_ever_winning)) => {
                let number = mistake.as_ref().map(|mistake| mistake.number);
                self.console.show(&Event::Review { mistake, was_ever_winning }).map(|()| number)?
            }
            Err(Failure::Error(error, _)) => self.admit(error, "there is no review").map(|()| None)?,
            Err(failure) => return Err(failure),
        };
        let retry = if mistake.is_some() { "retry to play that move again, " } else { "" };
        match (self.console.ask(&format!("Type {retry}undo, or Enter to leave: "))?.as_deref(), mistake) {
            (Some("retry"), Some(number)) => self.go_back_to(number).map(Continue),
            (Some("u" | "undo"), _) => self.undo().map(Continue),
            _ => Ok(Break(())),
        }
    }

    /// Says that the solver fell short, and what follows from that. Any other error ends the game.
    fn admit(&self, error: Error, consequence: &str) -> Outcome {
        if !matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Unsupported | ErrorKind::Limit) {
            return Err(error.into());
        }
        self.console.show(&Event::Undecided { message: format!("{error}; {consequence}") })
    }
}

fn pointing_at_moves(error: Error) -> Error {
    let help = error.help().map(|help| format!("{help}; ")).unwrap_or_default();
    if error.kind() == ErrorKind::Input { error.with_help(help + "`moves` lists the legal moves") } else { error }
}
