//! Finds the solution of a game whose moves are linear, as an automaton or a formula, and proves it for all positions.
//!
//! ```text
//! of_rules, of_program ──▶ Relation ──▶ sample ──▶ learn  ──▶ proof  ──▶ Solution
//!                                          └─────▶ blueprint ──▶ family ───────┘
//! ```
//!
//! A [`Relation`] is stated in first-order `logic` over `linear` sums, which `compile` decides with a `dfa` in a
//! `numeration`. The method is that of Mignoty, Renard, Rigo and Whiteland, *Automatic proofs in combinatorial game
//! theory*.

mod automaton;
mod blueprint;
mod code;
mod compile;
mod constants;
mod dfa;
mod diagram;
mod discover;
mod facts;
mod family;
mod learn;
mod linear;
#[cfg(feature = "certificates")]
mod listed;
mod logic;
mod members;
mod mirror;
mod numeration;
mod of_program;
mod of_rules;
mod periods;
mod programs;
mod proof;
mod prover;
mod relation;
mod sample;
mod solution;
mod spread;
mod starts;
mod translate;
mod words;

pub(crate) use automaton::Automaton;
pub use diagram::{Arrow, Diagram};
pub(crate) use programs::recruit_for_program;
pub(crate) use prover::recruit;
pub(crate) use solution::Solution;
#[cfg(feature = "certificates")]
pub(crate) use {
    linear::Affine,
    listed::{ListedAutomaton, ListedFold},
    logic::{DigitTest, Logic},
    of_rules::state_of,
    prover::for_a_certificate,
    relation::Relation,
    relation::{AFTER, Alteration},
};

#[cfg(test)]
mod tests;
