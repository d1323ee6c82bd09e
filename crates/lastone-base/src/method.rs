//! The ways to solve a position.

use std::fmt;

use serde::Serialize;

/// How a position is solved. All methods agree; they differ in cost, and in how far they reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The cheapest of the others.
    #[default]
    Auto,
    /// Memoised recursion, which visits only what play can reach.
    Search,
    /// Every heap from 0 up, in memory that grows with the heap.
    Table,
    /// Every heap from 0 up, in memory bounded by the largest amount.
    Rolling,
    /// A proved period and then one remainder, or a closed form.
    Pattern,
}

impl Method {
    pub(crate) const ALL: [Self; 5] = [Self::Auto, Self::Search, Self::Table, Self::Rolling, Self::Pattern];

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        ["auto", "search", "table", "rolling", "pattern"][self as usize]
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
