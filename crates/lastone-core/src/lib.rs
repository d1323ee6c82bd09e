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
//! The feature `records` adds readers for files, and `certificates` writes and checks proofs.
#![warn(missing_docs)]

mod analysis;
mod automata;
#[cfg(feature = "certificates")]
mod certificate;
mod classic;
mod codegen;
mod count;
mod explain;
mod fact;
mod formulas;
mod game;
mod pattern;
mod quotient;
#[cfg(feature = "records")]
pub mod records;
mod score;
mod solve;
mod survey;
mod table;
mod theorems;
mod values;

pub use automata::{Arrow, Diagram};
#[cfg(feature = "certificates")]
pub use certificate::{Claim, Sequence, Verified, verify_certificate};
pub use classic::{can_win_nim, first_will_win};
pub use codegen::{CodeOptions, Language, Listing, Returns};
pub use count::{Count, CountOptions};
pub use explain::{ExplainOptions, Explainer, Explanation, Pattern, RareHeaps, Record, Status};
pub use formulas::{Checked, LosingPositions, Observation};
pub use game::{Game, Input, InputKind};
pub use lastone_base::advice::{Setting, Shortage};
pub use lastone_base::budget::{Budget, Progress};
pub use lastone_base::error::{Error, ErrorKind, Result};
pub use lastone_base::input::{Commas, Layout, Parsed, parse_coins, parse_heaps};
pub use lastone_base::limits;
pub use lastone_base::method::Method;
pub use lastone_base::natural::Natural;
pub use lastone_lang::position::{Change, Move, Position, Taking, Winner};
pub use lastone_lang::rules::names::{NamedGame, named_games};
pub use lastone_lang::ruleset::Convention;
pub use lastone_lang::shelf::{ShelfGame, shelf};
pub use lastone_lang::value::{Bindings, Integer, Value, Written};
pub use quotient::{Genus, MisereQuotient, Presentation, QuotientStatus, QuotientSummary};
pub use score::{End, Pick, Score};
pub use solve::{AllMoves, Answer, GroupOfHeaps, Judgement, Reply, SolveOptions, Solver};
pub use survey::{Finding, Longest, Shard, Survey, SurveyRecords};
pub use table::{Rows, Summary, Table, TableOptions};
