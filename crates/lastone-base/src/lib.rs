//! The ground that lastone stands on: budgets, errors, numbers and their readers. No game is in it.
//!
//! This is an inner layer, which may change in any release. Depend on `lastone-core`.

pub mod advice;
pub mod budget;
pub mod efforts;
pub mod error;
pub mod input;
pub mod limits;
pub mod method;
pub mod natural;
pub mod phrase;
pub mod primes;
#[cfg(feature = "testing")]
pub mod seeded;
