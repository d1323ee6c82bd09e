//! The step that guessing and verifying share: one fixed part, tried on 64 heaps at once.
//!
//! Within a class, rare or common, one bit of a value follows from the others. Dropping it gives the value's rank,
//! which keeps both order and xor. The sparse kernel labels each heap with its rank, plus [`RARE`] if it is.

use super::census::Classes;
use super::planes::{Label, LabelRun};
use crate::isa::Isa;
use crate::lanes::{Block, Lanes, with_lanes};

/// Ranks are below this.
pub(super) const RANKS: usize = 1 << 12;
/// The bit in the label of a rare heap. It makes table lookups give nothing.
pub(super) const RARE: u16 = 1 << 15;
/// The ranks that 16 vector registers can deal with in one pass over the anchors.
pub(super) const BAND: usize = 48;
/// The work for one anchor and one band.
pub(super) const ANCHOR_WORK: usize = 8;

/// Turns values into labels and back, under a mask that is not 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranking(pub Classes);

impl Ranking {
    /// The bit that is dropped: the lowest of the mask, so that no bit below it affects the class.
    #[inline(always)]
    fn pivot(self) -> u32 {
        self.0.mask & self.0.mask.wrapping_neg()
    }

    #[inline(always)]
    pub(super) fn label(self, heap: usize, value: u32) -> u16 {
        let below = self.pivot() - 1;
        let rank = (value >> 1) & !below | value & below;
        rank as u16 | if self.0.is_rare(heap, value) { RARE } else { 0 }
    }

    #[inline(always)]
    pub(super) fn value(self, heap: usize, label: u16) -> u32 {
        let (below, rank) = (self.pivot() - 1, u32::from(label & !RARE));
        let value = (rank & !below) << 1 | rank & below;
        value | if self.0.is_rare(heap, value) == (label & RARE != 0) { 0 } else { self.pivot() }
    }

    /// How many values that are rare for `heap` lie below the common one of `rank`.
    #[inline(always)]
    pub(super) fn rare_below(self, heap: usize, rank: u16) -> u16 {
        let pivot = self.pivot();
        (u32::from(rank) & !(pivot - 1)) as u16 + (self.value(heap, rank) & pivot) as u16
    }

    /// Whether taking `take` and leaving one heap turns a rare value into a common one, and the reverse.
    pub(super) fn changes_class(self, take: usize) -> bool {
        self.0.parity.is_some() && take % 2 == 1
    }
}

/// A move that leaves a part of known rank, and another that is `offset` smaller than the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Anchor {
    pub offset: usize,
    /// The two bytes of the rank's label, four times each.
    low: u32,
    high: u32,
}

impl Anchor {
    pub(super) fn new(offset: usize, rank: u16) -> Self {
        let Label { low, high } = Label::of(rank);
        Self { offset, low: u32::from_ne_bytes([low; 4]), high: u32::from_ne_bytes([high; 4]) }
    }
}

/// For each of 64 heaps, a bit for each rank of a band: eight ranks to a block.
pub(super) type Reached = [Block; BAND / 8];

/// The most bands that one pass deals with. Only AVX-512 has the registers for more than one.
pub(super) const MOST_BANDS: usize = 3;

pub(super) fn bands_at_once(isa: Isa) -> usize {
    with_lanes!(isa, lanes => if is_one_vector(lanes) { MOST_BANDS } else { 1 })
}

#[inline(always)]
fn is_one_vector<L: Lanes>(_: L) -> bool {
    L::PIECES == 1
}

/// The first of the bands to look for, and a power of two above every rank that a part has.
#[derive(Clone, Copy)]
pub(super) struct WantedBands {
    pub first_band: usize,
    pub span: usize,
}

/// Adds the ranks that `anchors` reach with a common part, from the 64 heaps that start at `first`.
///
/// It stays a function of its own, so that it has all the vector registers.
#[inline(never)]
pub(super) fn reach(
    isa: Isa,
    labels: LabelRun,
    first: usize,
    anchors: &[Anchor],
    wanted: WantedBands,
    reached: &mut [Reached],
) {
    let band = wanted.first_band;
    with_lanes!(isa, lanes => match (is_one_vector(lanes), wanted.span <= 256, reached.len()) {
        (true, true, 3) => reach_with::<_, 3, true>(lanes, labels, first, anchors, band, reached),
        (true, true, 2) => reach_with::<_, 2, true>(lanes, labels, first, anchors, band, reached),
        (true, true, _) => reach_with::<_, 1, true>(lanes, labels, first, anchors, band, reached),
        (true, false, 3) => reach_with::<_, 3, false>(lanes, labels, first, anchors, band, reached),
        (true, false, 2) => reach_with::<_, 2, false>(lanes, labels, first, anchors, band, reached),
        _ => reach_with::<_, 1, false>(lanes, labels, first, anchors, band, reached),
    });
}

/// With `BY_LOOKUP`, every high byte is below 16. In AVX-512 a lookup gives a vector in one step, and a comparison in two.
#[inline(always)]
fn reach_with<L: Lanes, const BANDS: usize, const BY_LOOKUP: bool>(
    lanes: L,
    labels: LabelRun,
    first: usize,
    anchors: &[Anchor],
    first_band: usize,
    reached: &mut [Reached],
) {
    let mut tables = [[[0; 16]; BAND / 16]; BANDS];
    for (table, sixteen) in tables.as_flattened_mut().iter_mut().zip(first_band * BAND / 16..16) {
        table[sixteen] = u8::MAX;
    }
    for piece in 0..L::PIECES {
        let mut sets = [[[lanes.splat(0); 2]; BAND / 16]; BANDS];
        for anchor in anchors {
            let [low, high] = labels.block(first - anchor.offset);
            let bits = lanes.one_hot(lanes.xor(lanes.load(low, piece), lanes.repeat(anchor.low)));
            let high = lanes.xor(lanes.load(high, piece), lanes.repeat(anchor.high));
            for (sixteen, [lower, upper]) in sets.as_flattened_mut().iter_mut().enumerate() {
                let inside = match BY_LOOKUP {
                    true => lanes.lookup(&tables.as_flattened()[sixteen], high),
                    false => lanes.equal(high, lanes.splat((first_band * BAND / 16 + sixteen) as u8)),
                };
                *lower = lanes.or_both(*lower, bits[0], inside);
                *upper = lanes.or_both(*upper, bits[1], inside);
            }
        }
        for (block, &set) in reached[..BANDS].as_flattened_mut().iter_mut().zip(sets.as_flattened().as_flattened()) {
            let both = lanes.or(lanes.load(block, piece), set);
            lanes.store(block, piece, both);
        }
    }
}

/// The ranks of a band that one heap has not reached, a bit for each.
#[inline(always)]
pub(super) fn unreached(reached: &Reached, lane: usize) -> u64 {
    reached.iter().rev().fold(0, |ranks, block| ranks << 8 | u64::from(!block[lane]))
}
