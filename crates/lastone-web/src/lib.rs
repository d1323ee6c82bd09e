//! The web page of lastone, and the questions that it asks.
//!
//! A question and its answer are JSON. `lastone serve` carries them over HTTP, and the static site to a worker that
//! runs this crate as WebAssembly. Nothing is remembered from one question to the next.
#![warn(missing_docs)]

mod assets;
mod check;
mod lesson;
mod play;
mod question;
mod readings;
mod refusal;
mod routes;
mod shelf;

pub use assets::asset;
pub use question::Question;
pub use refusal::Refusal;
pub use routes::{Route, list, route};
