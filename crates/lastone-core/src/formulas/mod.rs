//! Short formulas for who loses, found by searching a grammar and said in words.
//!
//! | Files | Job |
//! |---|---|
//! | `vocabulary`, `features`, `grammar` | every term and test up to a size |
//! | `cases`, `fit` | the search for a formula that fits labelled samples |
//! | `draw`, `samples` | which positions are labelled |
//! | `proved`, `period` | the formula of an automaton, and of a period |
//! | `horizon`, `tested`, `conjecture` | what has no proof, and when to refuse it |
//! | `referee`, `look`, `probes` | the check of a conjecture against the moves of positions too large to search |
//! | `of_rules`, `of_program`, `supposed` | conjectures about a game, and answers from them |
//! | `words`, `report` | what the user reads |

mod cases;
mod conjecture;
mod draw;
mod features;
mod fit;
mod grammar;
mod horizon;
mod logic;
mod look;
mod of_program;
mod of_rules;
mod period;
mod probes;
mod proved;
mod referee;
mod report;
mod rows;
mod samples;
mod supposed;
mod tested;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

pub(crate) use conjecture::Conjecture;
pub(crate) use logic::Labels;
pub(crate) use of_program::require_a_start;
pub(crate) use of_rules::heap_names;
pub(crate) use period::{MOST_RUNS, of_period};
pub(crate) use proved::{ProvedFormula, of_automaton};
pub use report::{Checked, LosingPositions, Observation};
pub(crate) use supposed::{Attempt, Supposition, or_conjectured};
pub(crate) use tested::{Diligence, refusal};
pub(crate) use words::words;
