//! The vector code of lastone, and all of its `unsafe`. It knows octal codes and sets of amounts, and no other rules.
//!
//! This is an inner layer, which may change in any release. Depend on `lastone-core`.

pub mod bits;
pub mod cells;
pub mod code;
pub mod isa;
mod lanes;
pub mod layers;
pub mod shifts;
pub mod split;
pub mod store;
pub mod tally;
pub mod threads;
