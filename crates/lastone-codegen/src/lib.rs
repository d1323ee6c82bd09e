//! Source code that answers a game: an [`Approach`] and [`Facts`] in, text out.
//!
//! | Step | Where |
//! |---|---|
//! | follow the approach | `request/` |
//! | write the ground of a fact as pseudocode | `facts/` |
//! | or else write a table or a search | `model/` |
//! | add a judge's method, or input and output | `judge/` |
//! | check the pseudocode, and print it in a language | `pseudocode/` |
//!
//! This is an inner layer, which may change in any release. Depend on `lastone-core`.

mod facts;
mod judge;
mod limits;
mod model;
mod options;
mod pseudocode;
mod request;

pub use facts::{Facts, HeapProof, ProvedValues, Starts};
pub use options::{CodeOptions, Returns};
pub use pseudocode::{Draft, Language};
pub use request::{Approach, Request, Source};
