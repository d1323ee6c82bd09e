//! The public names of the solver.

pub use crate::analysis::rows::Rows;
#[cfg(feature = "certificates")]
pub use crate::certificate::{Verified, verify_certificate};
pub use crate::check::{Check, CheckOptions, CheckVerdict, Counterexample, Coverage, Quantity, Response, Test};
#[cfg(feature = "code")]
pub use crate::code::Listing;
pub use crate::count::{Count, CountOptions};
pub use crate::explain::{
    ExplainOptions, Explainer, Explanation, LosingPositions, Obstacle, Pattern, RareHeaps, Record, Recurrence, Start,
};
pub use crate::game::{Game, Input, InputKind};
pub use crate::grid::Grid;
#[cfg(feature = "code")]
pub use crate::lesson::{Call, Cell, Lesson, Repetition, Walk, WalkStep};
pub use crate::score::Score;
pub use crate::solve::{AllMoves, Answer, GroupOfHeaps, Judgement, Printed, Reply, SolveOptions, Solver};
pub use crate::survey::{Finding, Longest, Shard, Survey, SurveyRecords};
pub use crate::table::{Summary, Table, TableOptions};
pub use lastone_base::advice::{Setting, Shortage};
pub use lastone_base::budget::{Budget, Progress};
pub use lastone_base::error::{Error, ErrorKind, Result};
pub use lastone_base::input::{Commas, Layout, Parsed, parse_coins, parse_heaps};
pub use lastone_base::limits;
pub use lastone_base::method::Method;
pub use lastone_base::natural::Natural;
#[cfg(feature = "certificates")]
pub use lastone_check::claim::{Claim, Sequence};
#[cfg(feature = "code")]
pub use lastone_codegen::{CodeOptions, Language, Returns};
pub use lastone_lang::position::{Board, BoardRow, Change, Move, PieceKind, Position, Taking, Touch, Winner};
pub use lastone_lang::problem::{Alphabet, Piece, Shown};
pub use lastone_lang::rules::coins::{End, Pick};
pub use lastone_lang::rules::names::{NamedGame, named_games};
pub use lastone_lang::ruleset::Convention;
pub use lastone_lang::shelf::{ShelfGame, shelf};
pub use lastone_lang::value::{Bindings, Integer, Value, Written};
pub use lastone_prove::automata::{Arrow, Diagram};
pub use lastone_prove::fact::Status;
pub use lastone_prove::formulas::{Checked, Observation};
pub use lastone_prove::quotient::{Genus, MisereQuotient, Presentation, QuotientStatus, QuotientSummary};
