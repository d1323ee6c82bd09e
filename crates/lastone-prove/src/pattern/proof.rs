//! The theorems that turn a cycle which holds for long enough into one that holds for ever.

use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::small;
use lastone_base::phrase::counted;
use lastone_lang::rules::Moves;

use super::{Cycle, Proved, find};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Each value follows from this many values before it, always in the same way.
    Window(u64),
    /// A code that takes at most `last_take`, and leaves at most `parts` heaps.
    Code { parts: u64, last_take: u64 },
    /// Any amount but some, of which this is the largest.
    AllBut(u64),
}

/// No table comes near this, so the bounds below cannot overflow.
const FARTHEST: u64 = 1 << 56;

impl Proof {
    /// The theorem for the Grundy values of `moves`. That of a game that does not split holds for its outcomes too.
    pub fn of(moves: &Moves) -> Option<Self> {
        let (constants, code) = (moves.amounts.constants()?, &moves.code);
        let last = small(&constants.settles_at()).filter(|&end| end < FARTHEST)? - 1;
        match (constants.tail().is_some(), code.is_empty()) {
            (false, true) => Some(Self::Window(last.max(1))),
            (true, true) => Some(Self::AllBut(last)),
            (false, false) if code.repeating().is_empty() && !code.has_unequal() => Some(Self::Code {
                parts: code.most_parts().max(1) as u64,
                last_take: last.max(code.leading().len() as u64 - 1),
            }),
            _ => None,
        }
    }

    /// How many heaps, from 0 on, must show `cycle` for it to be proved.
    pub fn heaps_needed(self, cycle: Cycle) -> u64 {
        match self {
            Self::Window(window) => cycle.end() + window,
            Self::Code { parts, last_take } => parts * (cycle.start.max(1) + cycle.length) + last_take,
            Self::AllBut(exception) => cycle.start.max(1) + cycle.length + 2 * exception + 1,
        }
    }

    /// The fewest heaps that could prove any cycle.
    pub fn fewest_heaps(self) -> u64 {
        self.heaps_needed(Cycle { start: 0, length: 1, saltus: 0 })
    }

    /// The least cycle that the first `len` values prove.
    pub fn find(self, len: u64, value: impl Fn(u64) -> u32, meter: &mut Meter) -> Result<Option<Proved>> {
        let is_enough = |cycle: Cycle| self.heaps_needed(cycle) <= len;
        let found = match self {
            Self::Window(window) | Self::Code { parts: 1, last_take: window } => {
                find::level(len, value, window, is_enough, meter)
            }
            Self::Code { .. } => find::level(len, value, len / 2, is_enough, meter),
            Self::AllBut(exception) => find::rising(len, value, 2 * exception + 1, is_enough, meter),
        };
        Ok(found?.map(Proved))
    }

    /// How many heaps to compute before looking again, after the first `len` proved nothing.
    pub(super) fn next_look(self, len: u64, value: impl Fn(u64) -> u32, meter: &mut Meter) -> Result<u64> {
        if !matches!(self, Self::Code { parts: 2.., .. }) {
            return Ok((2 * len).max(2 * self.fewest_heaps()));
        }
        // Splitting makes each heap dear. A cycle that does not show in the last quarter cannot be proved before 3/2.
        let hint = find::level(len, value, len / 4, |_| true, meter)?;
        Ok(hint.map_or(u64::MAX, |cycle| self.heaps_needed(cycle)).clamp(len + 1, len + len / 2))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Window(_) | Self::Code { parts: 1, .. } => "a repeated window",
            Self::Code { parts: 2, .. } => "the periodicity theorem of Guy and Smith",
            Self::Code { .. } => "the periodicity theorem for three parts",
            Self::AllBut(_) => "the periodicity theorem for all-but games",
        }
    }

    /// Why the computed values are a proof of `cycle`.
    pub fn argument(self, cycle: Cycle) -> String {
        let (length, last) = (cycle.length, self.heaps_needed(cycle) - cycle.length - 1);
        let first = if let Self::Window(_) = self { cycle.start } else { cycle.start.max(1) };
        let saltus = if cycle.saltus > 0 { format!(", raised by {}", cycle.saltus) } else { String::new() };
        let (again, end) = (first + length, last + length);
        let seen = match last.saturating_sub(first) {
            0 => format!("The value of heap {first} comes again at heap {again}{saltus}."),
            1 => format!("The values of heaps {first} and {last} come again at {again} and {end}{saltus}."),
            _ => format!("The values of heaps {first} to {last} come again at {again} to {end}{saltus}."),
        };
        let why = match self {
            Self::Window(1) | Self::Code { parts: 1, last_take: 1 } => {
                "No move takes more than 1, so a heap's value follows from the one below it: once that repeats, all that \
                 follows does."
                    .to_owned()
            }
            Self::Window(window) | Self::Code { parts: 1, last_take: window } => format!(
                "No move takes more than {window}, so a heap's value follows from the {} below it: once they repeat, all that follows does.",
                counted(window, "value")
            ),
            Self::Code { .. } => format!(
                "Every move from a larger heap leaves a part so large that {length} more stones do not change its value, so that heap \
                 and the one {length} larger reach the same values."
            ),
            Self::AllBut(exception) => format!(
                "Every amount above {exception} is allowed, so each value is settled by the heaps at most {} below it, and the repeat \
                 carries on by induction.",
                2 * exception
            ),
        };
        format!("{seen} {why}")
    }
}
