//! Finds the solution of a game whose moves are linear, as an automaton or a formula, and proves it for all positions.
//!
//! ```text
//! Relation ──▶ sample ──▶ learn  ──▶ proof  ──▶ Solution
//!                 └─────▶ blueprint ──▶ family ───────┘
//! ```
//!
//! A [`Relation`](lastone_lang::relation::Relation) is stated in first-order `logic` over `linear` sums, which `compile` decides with a `dfa` in a
//! `numeration`. The method is that of Mignoty, Renard, Rigo and Whiteland, *Automatic proofs in combinatorial game
//! theory*.

mod actions;
mod alphabet;
mod assertion;
mod automaton;
mod blueprint;
mod compile;
mod constants;
mod dfa;
mod diagonal;
mod diagram;
mod discover;
mod ending;
mod facts;
mod family;
mod folding;
mod formula;
mod learn;
mod left;
mod listed;
mod members;
mod mirror;
mod odd_parts;
mod periods;
mod proof;
mod rule_finder;
mod sample;
mod slices;
mod solution;
mod spread;
mod starts;
mod states;
mod strategy;
mod totals;
mod words;

pub use assertion::{Assertion, Comparison, Reading};
pub use automaton::Automaton;
pub(crate) use blueprint::joined;
pub(crate) use constants::large_constants;
pub use diagram::{Arrow, Diagram};
pub use discover::hindrance;
pub(crate) use discover::within;
pub use facts::{OfHeaps, OfPositions};
pub use formula::{of_automaton, of_values};
pub(crate) use mirror::{Mirror, mirrored};
pub use solution::Solution;
pub(crate) use solution::family_formula;
pub use states::OfStates;
pub use strategy::{rule_of_formula, rule_of_multiples};
pub use words::{Telling, two_halves};
pub(crate) use words::{extent_of, theorem_of_family};

#[cfg(test)]
mod tests;
