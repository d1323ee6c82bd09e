//! Solves take-away games at any size: the winner, the move and the proof.
//!
//! ```
//! use lastone_core::{Budget, Game, Natural, Winner};
//!
//! let game: Game = "take 1..3".parse()?;
//! let heap: Natural = "10^18 + 1".parse()?;
//! let answer = game.solve([heap], &Budget::default())?;
//! assert_eq!(answer.winner, Winner::First);
//! assert_eq!(answer.winning_move.unwrap().words(), "take 1, leaving 1000000000000000000");
//! # Ok::<(), lastone_core::Error>(())
//! ```
//!
//! Start from [`Game`], whose methods are the questions: [`solve`](Game::solve), [`explain`](Game::explain),
//! [`table`](Game::table), [`count`](Game::count), [`score`](Game::score) and [`code`](Game::code). A [`Solver`] answers
//! many [`Position`]s, also sums of different games, and a [`Survey`] explains a whole family.
//!
//! Each question takes a [`Budget`], and is [undecided](ErrorKind::Undecided) when that runs out: no answer is a guess.
//! Results serialise to the JSON of the `lastone` command.
//!
//! The features `solver` and `code` are on by default. Without them, only [`can_win_nim`] and [`first_will_win`] are
//! left. The feature `records` adds readers for files, and `certificates` writes and checks proofs.
#![warn(missing_docs)]

#[cfg(feature = "solver")]
mod analysis;
#[cfg(feature = "certificates")]
mod certificate;
#[cfg(feature = "solver")]
mod check;
mod classic;
#[cfg(feature = "code")]
mod code;
#[cfg(feature = "solver")]
mod count;
#[cfg(feature = "solver")]
mod explain;
#[cfg(feature = "solver")]
mod exports;
#[cfg(feature = "solver")]
mod game;
#[cfg(feature = "solver")]
mod grid;
#[cfg(feature = "code")]
mod lesson;
#[cfg(feature = "records")]
pub mod records;
#[cfg(feature = "solver")]
mod score;
#[cfg(feature = "solver")]
mod solve;
#[cfg(feature = "solver")]
mod survey;
#[cfg(feature = "solver")]
mod table;

pub use classic::{can_win_nim, first_will_win};
#[cfg(feature = "solver")]
pub use exports::*;
