//! Lets tests count the work of a question, and make any one of its budgeted steps fail.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Budget;
use crate::advice::Shortage;
use crate::error::{Error, Result};

#[derive(Debug, Default)]
pub struct Trials {
    /// How often work was spent or memory claimed.
    pub steps: AtomicU64,
    /// The step that fails, counted from 1.
    pub failing: AtomicU64,
    pub work: AtomicU64,
}

impl Trials {
    pub(super) fn step(&self, shortage: Shortage) -> Result<()> {
        match self.steps.fetch_add(1, Relaxed) + 1 == self.failing.load(Relaxed) {
            true => Err(Error::short_of(shortage, "undecided on purpose")),
            false => Ok(()),
        }
    }
}

impl Budget {
    pub fn trials(&self) -> &Trials {
        &self.account.trials
    }
}
