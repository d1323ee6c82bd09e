//! The winning moves that a caller wants, and those that were found.

use dashu_int::UBig;
use lastone_base::error::Error;
use lastone_lang::rules::generate::Step;

/// Some winning moves, and how many there are if that is known.
#[derive(Default)]
pub struct Winning {
    pub steps: Vec<Step>,
    pub count: Option<UBig>,
    /// Why some moves could not be looked at. With it, an empty list does not say that there is none.
    pub gap: Option<Error>,
}

impl Winning {
    /// All of the winning moves, given in any order and perhaps twice.
    pub fn all(steps: impl IntoIterator<Item = Step>) -> Self {
        let mut steps: Vec<Step> = steps.into_iter().collect();
        steps.sort_by_key(Step::rank);
        steps.dedup();
        Self { count: Some(steps.len().into()), steps, gap: None }
    }
}

/// How many winning moves a caller wants.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub limit: usize,
    pub count: bool,
}

impl Wanted {
    pub const ONE: Self = Self { limit: 1, count: false };
}
