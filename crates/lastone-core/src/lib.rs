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
#[cfg(feature = "certificates")]
mod certificate;
mod classic;
mod code;
mod count;
mod explain;
mod game;
#[cfg(feature = "records")]
pub mod records;
mod score;
mod solve;
mod survey;
mod table;

pub use analysis::rows::Rows;
#[cfg(feature = "certificates")]
pub use certificate::{Verified, verify_certificate};
pub use classic::{can_win_nim, first_will_win};
pub use code::Listing;
pub use count::{Count, CountOptions};
pub use explain::{ExplainOptions, Explainer, Explanation, LosingPositions, Pattern, RareHeaps, Record};
pub use game::{Game, Input, InputKind};
pub use lastone_base::advice::{Setting, Shortage};
pub use lastone_base::budget::{Budget, Progress};
pub use lastone_base::error::{Error, ErrorKind, Result};
pub use lastone_base::input::{Commas, Layout, Parsed, parse_coins, parse_heaps};
pub use lastone_base::limits;
pub use lastone_base::method::Method;
pub use lastone_base::natural::Natural;
#[cfg(feature = "certificates")]
pub use lastone_check::claim::{Claim, Sequence};
pub use lastone_codegen::{CodeOptions, Language, Returns};
pub use lastone_lang::position::{Change, Move, Position, Taking, Winner};
pub use lastone_lang::rules::coins::{End, Pick};
pub use lastone_lang::rules::names::{NamedGame, named_games};
pub use lastone_lang::ruleset::Convention;
pub use lastone_lang::shelf::{ShelfGame, shelf};
pub use lastone_lang::value::{Bindings, Integer, Value, Written};
pub use lastone_prove::automata::{Arrow, Diagram};
pub use lastone_prove::fact::Status;
pub use lastone_prove::formulas::{Checked, Observation};
pub use lastone_prove::quotient::{Genus, MisereQuotient, Presentation, QuotientStatus, QuotientSummary};
pub use score::Score;
pub use solve::{AllMoves, Answer, GroupOfHeaps, Judgement, Reply, SolveOptions, Solver};
pub use survey::{Finding, Longest, Shard, Survey, SurveyRecords};
pub use table::{Summary, Table, TableOptions};
