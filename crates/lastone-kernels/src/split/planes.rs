//! The form in which the vector kernels read earlier heaps: two bytes each, in two arrays.

use std::ops::Range;

use lastone_base::budget::Lease;
use lastone_base::error::Result;

use crate::code::Code;
use crate::lanes::{Block, LANES, Lanes, reversed};

/// A 16-bit number, divided so that `low` can index a table of 16 and `high` holds the next eight bits.
///
/// The top four bits ride in the top of `low`. The label of an xor is the xor of the labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub low: u8,
    pub high: u8,
}

impl Label {
    #[inline(always)]
    pub(super) fn of(number: u16) -> Self {
        Self { low: (number >> 8 & 0xf0 | number & 0xf) as u8, high: (number >> 4) as u8 }
    }

    #[inline(always)]
    pub(super) fn number(self) -> u16 {
        u16::from(self.low & 0xf0) << 8 | u16::from(self.high) << 4 | u16::from(self.low & 0xf)
    }
}

/// A growing list of labels.
#[derive(Debug, Default)]
pub(super) struct Planes {
    low: Vec<u8>,
    high: Vec<u8>,
}

impl Planes {
    pub(super) fn len(&self) -> usize {
        self.low.len()
    }

    /// Makes room for `len` labels in all. The methods that add labels rely on it.
    pub(super) fn reserve(&mut self, len: usize, lease: &mut Lease) -> Result<()> {
        lease.reserve(&mut self.low, len)?;
        lease.reserve(&mut self.high, len)
    }

    pub(super) fn resize(&mut self, len: usize, filler: Label) {
        self.low.resize(len, filler.low);
        self.high.resize(len, filler.high);
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.low.truncate(len);
        self.high.truncate(len);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, label: Label) {
        self.low.push(label.low);
        self.high.push(label.high);
    }

    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, label: Label) {
        self.low[at] = label.low;
        self.high[at] = label.high;
    }

    pub(super) fn append(&mut self, labels: LabelRun) {
        self.low.extend_from_slice(labels.low);
        self.high.extend_from_slice(labels.high);
    }

    /// The labels from `first` on.
    #[inline(always)]
    pub(super) fn labels(&self, first: usize) -> LabelRun<'_> {
        LabelRun { low: &self.low, high: &self.high }.slice(first..self.len())
    }
}

/// A run of labels.
#[derive(Clone, Copy)]
pub(super) struct LabelRun<'a> {
    pub low: &'a [u8],
    pub high: &'a [u8],
}

impl<'a> LabelRun<'a> {
    #[inline(always)]
    pub(super) fn slice(self, range: Range<usize>) -> Self {
        Self { low: &self.low[range.clone()], high: &self.high[range] }
    }

    #[inline(always)]
    pub(super) fn get(self, at: usize) -> Label {
        Label { low: self.low[at], high: self.high[at] }
    }

    #[inline(always)]
    pub(super) fn iter(self) -> impl DoubleEndedIterator<Item = Label> + ExactSizeIterator + 'a {
        self.low.iter().zip(self.high).map(|(&low, &high)| Label { low, high })
    }

    /// The low and the high bytes of the 64 labels from `at` on.
    #[inline(always)]
    pub(super) fn block(self, at: usize) -> [&'a Block; 2] {
        let block = |bytes: &'a [u8]| bytes[at..].first_chunk().expect("a whole block is left");
        [block(self.low), block(&self.high[..self.low.len()])]
    }

    /// A part in `parts` whose label, xored with that of `rest - part`, gives `target`.
    ///
    /// It reads up to 63 labels past `parts`, and as many before the other parts.
    #[inline(always)]
    pub(super) fn find_part<L: Lanes>(
        self,
        lanes: L,
        rest: usize,
        parts: Range<usize>,
        target: Label,
    ) -> Option<usize> {
        let (low, high) = (lanes.splat(target.low), lanes.splat(target.high));
        for first in parts.clone().step_by(LANES) {
            let (small, large) = (self.block(first), self.block(rest - first - (LANES - 1)));
            let (large, mut found) = ([reversed(large[0]), reversed(large[1])], 0);
            for piece in 0..L::PIECES {
                let results = xor_blocks(lanes, small, [&large[0], &large[1]], piece);
                let hits = lanes.and(lanes.equal(results[0], low), lanes.equal(results[1], high));
                found |= lanes.signs(hits) << (piece * L::WIDTH);
            }
            if found != 0 {
                return Some(first + found.trailing_zeros() as usize).filter(|part| *part < parts.end);
            }
        }
        None
    }
}

/// One vector of the low bytes, and one of the high bytes, of the xor of two blocks of labels.
#[inline(always)]
pub(super) fn xor_blocks<L: Lanes>(lanes: L, a: [&Block; 2], b: [&Block; 2], piece: usize) -> [L::Vector; 2] {
    let low = lanes.xor(lanes.load(a[0], piece), lanes.load(b[0], piece));
    [low, lanes.xor(lanes.load(a[1], piece), lanes.load(b[1], piece))]
}

/// Taking some stones and leaving two heaps whose sizes differ by at least `gap`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub take: usize,
    pub gap: usize,
}

impl Split {
    /// The largest that the smaller part of `heap` can be.
    #[inline(always)]
    pub(super) fn half(self, heap: usize) -> usize {
        (heap - self.take - self.gap) / 2
    }
}

/// The moves of a finite code that splits in two and never in three, from a heap larger than any amount.
#[derive(Debug)]
pub(super) struct SplitMoves {
    /// The amounts that may leave one heap, in order.
    pub plain: Vec<usize>,
    /// Never empty, and in order.
    pub splits: Vec<Split>,
    /// More than any amount.
    pub reach: usize,
}

impl SplitMoves {
    pub(super) fn of(code: &Code) -> Option<Self> {
        let digits = || code.leading().iter().enumerate();
        (code.most_parts() == 2 && code.repeating().is_empty()).then(|| Self {
            plain: digits().filter(|(_, digit)| digit.leaves(1)).map(|(take, _)| take).collect(),
            splits: digits()
                .filter(|(_, digit)| digit.leaves(2))
                .map(|(take, digit)| Split { take, gap: digit.unequal.into() })
                .collect(),
            reach: code.leading().len(),
        })
    }

    /// Whether some split must leave parts of different sizes.
    pub(super) fn has_unequal(&self) -> bool {
        self.splits.iter().any(|split| split.gap == 1)
    }

    /// The first heap for the vector kernels: from here on a whole vector fits on either side of any part.
    pub(super) fn first_heap(&self) -> usize {
        4 * self.reach + 1024
    }
}
