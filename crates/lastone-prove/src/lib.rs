//! What can be known of a game: values, periods, theorems, automata, formulas and quotients, and the facts that they
//! give. It knows no question, and picks no method.
//!
//! This is an inner layer, which may change in any release. Depend on `lastone-core`.

pub mod automata;
pub mod coins;
pub mod counting;
pub mod extent;
pub mod fact;
pub mod finder;
pub mod formulas;
pub mod laws;
pub mod need;
pub mod pattern;
pub mod provers;
pub mod quotient;
pub mod theorems;
pub mod values;
pub mod winning;
pub mod wording;
