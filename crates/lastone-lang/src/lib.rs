//! How games are stated and played: expressions, rules, programs, positions, moves, and the search through them.
//!
//! This is an inner layer, which may change in any release. Depend on `lastone-core`.

pub mod expr;
pub mod lower;
pub mod plan;
pub mod position;
pub mod problem;
pub mod program;
pub mod relation;
pub mod rules;
pub mod ruleset;
pub mod search;
pub mod shape;
pub mod shelf;
pub mod sweep;
pub mod value;
