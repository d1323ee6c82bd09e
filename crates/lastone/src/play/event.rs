//! What happens in a game, as JSON and in words.

use std::io::{self, Write};

use clap::ValueEnum;
use lastone_core::{Convention, Game, Move, Winner};
use serde::Serialize;

use super::board;
use super::standing::View;
use crate::text::{self, field};

pub const HELP: &str = "\
Moves     2                          take 2, where one heap is left
          2 from 1                   take 2 from heap 1
          2 from 1 and 3 from 2      take from several heaps; also `2 from both`, `add 1 to 2`
          1 from 2 leaving 3 4       take 1 from heap 2, and leave it as two heaps
          split 1 into 3 4           split heap 1
          move 2 from 3              move 2 down a staircase
Commands  hint, moves, heaps, undo, review, retry (go back to your mistake), help, quit";

pub const PROGRAM_HELP: &str = "\
Moves     the number of a move in the list, or the move as it is written there
Commands  hint, moves, state, undo, review, retry (go back to your mistake), help, quit";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The person at the keyboard
    #[value(aliases = ["me", "human"])]
    You,
    /// The opponent
    Computer,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::You { Self::Computer } else { Self::You }
    }
}

/// Who wins, or would with best play.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Victor {
    Computer,
    Tie,
    You,
}

impl Victor {
    /// `winner` is for a position in which it is the `turn` of that side.
    pub fn of(winner: Winner, turn: Side) -> Self {
        match (winner, turn) {
            (Winner::First, Side::You) | (Winner::Second, Side::Computer) => Self::You,
            (Winner::Tie, _) => Self::Tie,
            _ => Self::Computer,
        }
    }
}

#[derive(Serialize)]
pub struct Totals {
    pub you: String,
    pub computer: String,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Start {
        rules: Game,
        convention: Convention,
        #[serde(flatten)]
        view: View,
        strength: u8,
        seed: String,
    },
    Position {
        #[serde(flatten)]
        view: View,
        /// In the words of the game's `show`.
        #[serde(skip_serializing_if = "Option::is_none")]
        shown: Option<lastone_core::Shown>,
        turn: Side,
        #[serde(skip_serializing_if = "Option::is_none")]
        totals: Option<Totals>,
    },
    Heaps {
        #[serde(flatten)]
        view: View,
    },
    Move {
        player: Side,
        #[serde(rename = "move")]
        chosen: Move,
    },
    Illegal {
        message: String,
        help: Option<String>,
    },
    Hint {
        winner: Victor,
        #[serde(rename = "move")]
        best: Option<Move>,
        reason: String,
    },
    Moves {
        moves: Vec<Move>,
        has_more: bool,
    },
    Undo {
        /// The move of yours that is to be played again, from 1.
        number: usize,
    },
    Undecided {
        message: String,
    },
    Over {
        winner: Victor,
        /// Who has no move, where that decides the game.
        #[serde(skip)]
        stuck: Option<Side>,
    },
    Review {
        mistake: Option<Box<Mistake>>,
        #[serde(skip)]
        was_ever_winning: bool,
    },
    Help {
        text: &'static str,
    },
}

/// A move that made your result worse.
#[derive(Serialize)]
pub struct Mistake {
    /// Which of your moves it was, from 1.
    pub number: usize,
    #[serde(flatten)]
    pub view: View,
    #[serde(skip)]
    pub was: Victor,
    #[serde(rename = "move")]
    pub chosen: Move,
    pub better: Option<Move>,
    pub reason: String,
}

impl Event {
    pub fn describe(&self, page: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Start { rules, convention, view, strength, seed } => {
                text::rules(page, rules, *convention)?;
                if let View::Heaps(heaps) = view {
                    field(page, if heaps.len() == 1 { "Heap" } else { "Heaps" }, view)?;
                }
                if *strength < 100 {
                    field(page, "Opponent", format_args!("strength {strength}, seed {seed}"))?;
                }
                let a_move = if matches!(view, View::Heaps(_)) { "a move" } else { "a move's number" };
                field(page, "Type", format_args!("{a_move}, or hint, moves, undo, help or quit"))
            }
            Self::Position { view: View::Heaps(heaps), shown, .. } => {
                writeln!(page)?;
                board::draw(page, heaps)?;
                shown.iter().try_for_each(|shown| writeln!(page, "  {shown:#}"))?;
                writeln!(page)
            }
            Self::Position { view, shown, totals, .. } => {
                writeln!(page)?;
                match shown {
                    Some(shown) => field(page, "Position", format_args!("{shown:#}"))?,
                    None => field(page, "State", view)?,
                }
                totals.iter().try_for_each(|Totals { you, computer }| {
                    field(page, "Totals", format_args!("{you} for you, {computer} for the computer"))
                })
            }
            Self::Heaps { view } => field(page, if matches!(view, View::Heaps(_)) { "Heaps" } else { "State" }, view),
            Self::Move { player, chosen } => {
                field(page, if *player == Side::You { "You" } else { "Computer" }, chosen.words())
            }
            Self::Illegal { message, help } => {
                field(page, "No", message)?;
                help.iter().try_for_each(|help| field(page, "", help))
            }
            Self::Hint { winner, best, reason } => {
                match (best, winner) {
                    (Some(chosen), _) if chosen.text.is_some() => field(page, "Hint", chosen.words())?,
                    (Some(chosen), _) => field(page, "Hint", chosen)?,
                    (None, Victor::Tie) => field(page, "Hint", "best play ties")?,
                    (None, Victor::You) => field(page, "Hint", "you are winning")?,
                    (None, Victor::Computer) => field(page, "Hint", "every move loses against best play")?,
                }
                field(page, "Why", reason)
            }
            Self::Moves { moves, has_more } => {
                let line = |(chosen, number): (&Move, usize)| match chosen.text {
                    None => chosen.to_string(),
                    Some(_) => format!("{number}. {}", chosen.words()),
                };
                let lines = moves.iter().zip(1..).map(line).chain(has_more.then(|| "and more".to_owned()));
                lines.enumerate().try_for_each(|(index, line)| field(page, if index == 0 { "Moves" } else { "" }, line))
            }
            Self::Undo { number } => field(page, "Undone", format_args!("back to your move {number}")),
            Self::Undecided { message } => field(page, "Unsure", message),
            Self::Over { winner, stuck } => {
                let cause = match stuck {
                    Some(Side::You) => "you have no move, so ",
                    Some(Side::Computer) => "the computer has no move, so ",
                    None => "",
                };
                let result = match winner {
                    Victor::You => "you win",
                    Victor::Computer => "the computer wins",
                    Victor::Tie => "it is a tie",
                };
                field(page, "Result", format_args!("{cause}{result}"))
            }
            Self::Review { mistake: None, was_ever_winning: true } => field(page, "Review", "no mistake so far"),
            Self::Review { mistake: None, .. } => field(page, "Review", "no mistake: you never had a winning move"),
            Self::Review { mistake: Some(mistake), .. } => {
                let Mistake { number, view, was, chosen, better, reason } = &**mistake;
                let lost = if *was == Victor::Tie { "tie" } else { "win" };
                field(page, "Review", format_args!("your move {number} gave the {lost} away, at {view}"))?;
                field(page, "Played", chosen.words())?;
                better.iter().try_for_each(|better| field(page, "Better", better.words()))?;
                field(page, "Why", reason)
            }
            Self::Help { text } => writeln!(page, "{text}"),
        }
    }
}

impl std::fmt::Display for View {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Heaps(heaps) => f.write_str(&text::spaced(heaps)),
            Self::State(state) => state.fmt(f),
        }
    }
}
