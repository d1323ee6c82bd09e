//! Short formulas for who loses, found by searching a grammar and said in words.
//!
//! | Files | Job |
//! |---|---|
//! | `vocabulary`, `features`, `grammar` | every term and test up to a size |
//! | `cases`, `fit` | the search for a formula that fits labelled samples |
//! | `draw`, `samples` | which positions are labelled |
//! | `period`, `losers` | the formula of a period, and its words |
//! | `horizon`, `tested`, `conjecture` | what has no proof, and when to refuse it |
//! | `referee`, `look`, `probes` | the check of a conjecture against the moves of positions too large to search |
//! | `of_rules`, `of_program` | conjectures about a game |
//! | `cost`, `tidy`, `listing`, `words`, `report` | what the user reads, and how hard that is |

mod cases;
mod conjecture;
pub(crate) mod cost;
mod draw;
pub(crate) mod features;
pub(crate) mod fit;
mod grammar;
pub(crate) mod horizon;
mod listing;
pub(crate) mod logic;
mod look;
mod losers;
mod of_program;
mod of_rules;
mod period;
mod probes;
mod referee;
mod report;
mod rows;
pub(crate) mod samples;
mod tested;
#[cfg(test)]
mod tests;
pub(crate) mod tidy;
pub(crate) mod vocabulary;
mod words;

pub use conjecture::Conjecture;
pub use logic::Labels;
pub use losers::LosingCycle;
pub use of_program::require_a_start;
pub use of_rules::{Judge, Judges, heap_names, scope_of_heaps};
pub use period::{MOST_RUNS, of_period};
pub use report::{Checked, Observation, ProvedFormula, losing_sentence};
pub use tested::{Diligence, refusal};
pub(crate) use words::value_words;
pub use words::words;
