//! What a move does to heaps, in numbers and in words.

use std::fmt;

use dashu_int::UBig;
use lastone_base::natural::Natural;
use lastone_base::phrase::listed;
use serde::Serialize;

use crate::rules::generate::Step;

/// It displays in words: `take 2 from heap 1, leaving 3 and 4`. `{:#}` leaves out the number of the heap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Taking {
    /// The fall in the total of all heaps: 0 for a plain split.
    pub take: Natural,
    /// The heaps that change, in order.
    pub changes: Vec<Change>,
}

/// What a move does to one heap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The number of the heap, from 1.
    pub heap: usize,
    /// Its size before the move.
    pub from: Natural,
    /// The non-empty heaps left of it, smallest first.
    pub to: Vec<Natural>,
}

impl Taking {
    /// The move `step` among `heaps`, which come after `offset` other heaps.
    pub(super) fn of(step: &Step, heaps: &[UBig], offset: usize) -> Self {
        let changes = step.changes.iter().map(|(index, parts)| Change {
            heap: offset + index + 1,
            from: Natural(heaps[*index].clone()),
            to: parts.iter().cloned().map(Natural).collect(),
        });
        Self { take: Natural(step.take.clone()), changes: changes.collect() }
    }
}

impl Change {
    fn left(&self) -> UBig {
        self.to.iter().map(|part| &part.0).sum()
    }
}

impl fmt::Display for Taking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let take = &self.take;
        match &self.changes[..] {
            [change] => {
                let heap = if f.alternate() { "the heap".to_owned() } else { format!("heap {}", change.heap) };
                let from = if f.alternate() { String::new() } else { format!(" from {heap}") };
                match &change.to[..] {
                    parts if take.0.is_zero() => write!(f, "split {heap} into {}", listed(parts, "and")),
                    [] => write!(f, "take {take}{from}, leaving nothing"),
                    parts => write!(f, "take {take}{from}, leaving {}", listed(parts, "and")),
                }
            }
            [lower, upper] if take.0.is_zero() && upper.left() < upper.from.0 => {
                write!(f, "move {} from heap {} to heap {}", &upper.from.0 - upper.left(), upper.heap, lower.heap)
            }
            changes => {
                let in_words = |change: &Change| match (change.left(), &change.from.0) {
                    (left, from) if left < *from => format!("take {} from heap {}", from - left, change.heap),
                    (left, from) => format!("add {} to heap {}", left - from, change.heap),
                };
                let (parts, left) = (changes.iter().map(in_words), changes.iter().map(Change::left));
                write!(f, "{}, leaving {}", listed(parts, "and"), listed(left, "and"))
            }
        }
    }
}
