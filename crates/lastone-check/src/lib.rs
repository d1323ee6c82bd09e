//! Reads and checks certificates. It does not depend on `lastone-prove`, so nothing that finds a proof is trusted here.
//!
//! This is an inner layer, which may change in any release. Depend on `lastone-core`.

pub mod check;
pub mod claim;
pub mod format;
