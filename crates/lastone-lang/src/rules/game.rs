//! Moves on heaps, in the form that kernels and theorems read.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use lastone_base::advice::Setting;
use lastone_base::error::{Error, Result};

use super::vectors::Vector;
use super::{Coupling, Moves, Rules};

/// [`Rules`] that are cheap to clone and to look up. All that is learnt about heaps is filed under one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapGame {
    fingerprint: u64,
    kind: HeapKind,
    rules: Arc<Rules>,
}

/// How the heaps depend on each other and on earlier play, once the opening move is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapKind {
    /// Each move takes from one heap, and depends on that heap alone.
    Takes,
    /// As `Takes`, but a move may split its heap.
    Splits,
    /// A move may change several heaps, and depends on the heaps alone.
    Coupled,
    /// Each move takes from one heap, and depends on earlier moves or on the side.
    Turns,
    /// Memory or two sides, with splits or coupled heaps.
    Tangled,
}

impl HeapKind {
    fn of(rules: &Rules) -> Self {
        match (rules.is_impartial(), rules.is_coupled(), rules.splits()) {
            (true, true, _) => Self::Coupled,
            (true, false, true) => Self::Splits,
            (true, false, false) => Self::Takes,
            (false, ..) if rules.all_moves().all(|moves| moves.plain_takes().is_some()) => Self::Turns,
            (false, ..) => Self::Tangled,
        }
    }

    /// Whether each heap is a game of its own.
    pub fn has_independent_heaps(self) -> bool {
        matches!(self, Self::Takes | Self::Splits)
    }
}

impl HeapGame {
    pub fn new(rules: Rules) -> Self {
        let fingerprint = foldhash::fast::FixedState::default().hash_one(&rules);
        Self { fingerprint, kind: HeapKind::of(&rules), rules: Arc::new(rules) }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn kind(&self) -> HeapKind {
        self.kind
    }

    /// The number of heaps that the rules are written for, if they do not allow any number.
    pub fn heap_count(&self) -> Option<usize> {
        self.rules.heap_count()
    }

    /// A quick test that implies equality.
    #[inline]
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rules, &other.rules)
    }

    /// Whether heaps in any order have the same moves.
    pub fn ignores_order(&self) -> bool {
        // Swaps of neighbours make up every other order.
        let has_mirrors = |moves: &Moves, vector: &Vector| {
            (1..vector.parts.len()).all(|place| {
                let mut swapped = vector.clone();
                swapped.parts.swap(place - 1, place);
                moves.vectors().contains(&swapped)
            })
        };
        self.rules.all_moves().all(|moves| {
            moves.coupling != Some(Coupling::Staircase)
                && moves.vectors().iter().all(|vector| has_mirrors(moves, vector))
        })
    }

    /// Refuses rules that cannot start, since they look back at a move that was never made.
    pub fn require_opening(&self) -> Result<()> {
        let first_moves = self.rules.opening.as_ref().unwrap_or(&self.rules.main);
        if first_moves.has_memory() {
            return Err(Error::rules("the rules use `last` or `most`, but the first move has no move before it")
                .with_remedy(
                    "add a clause such as `; first move 1..n-1`, or give the previous amount with {}",
                    [Setting::Last],
                ));
        }
        Ok(())
    }
}

impl Hash for HeapGame {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl fmt::Display for HeapGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules.fmt(f)
    }
}
