//! Checks pseudocode, and prints it in a language.

mod draft;
pub(crate) mod form;
pub(crate) mod languages;
mod sizes;
#[cfg(test)]
mod tests;

pub use draft::Draft;
pub use languages::Language;
pub(crate) use languages::Width;
