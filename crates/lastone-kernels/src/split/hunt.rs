//! The search for the least value that one heap's moves miss.
//!
//! A sample of the pairs is marked one by one. After that most results have been seen, so only missing values are
//! hunted: the lowest few of each remainder modulo 16, which table lookups test against 64 pairs at once.
//! The pairs form a circle. A value that is found gives its place to the next of its remainder,
//! and one that has stayed for a whole turn is truly missing.

use std::ops::Range;

use lastone_base::error::Result;

use super::crew::Pace;
use super::planes::{Label, LabelRun, SplitMoves, xor_blocks};
use crate::lanes::{Block, LANES, Lanes, block_of, ones};

/// The most hunts that walk in step.
pub(super) const GROUP: usize = 32;
/// The values hunted at once for each remainder.
const DEPTH: usize = 2;
/// The stages in a turn, as far as their lengths in arcs allow. What was found is replaced after each.
const STAGES: usize = 10;
const SHORTEST_STAGE: usize = 12;
const LONGEST_STAGE: usize = 96;
/// The most arcs that are marked in one go.
const RUN: usize = 16;
/// The work to mark one arc, to scan one, and to replace a value that was found.
pub(super) const MARK_WORK: usize = 80;
pub(super) const SCAN_WORK: usize = 8;
const FIND_WORK: usize = 12;

/// The labels of 64 larger parts, last first, so that they run alongside the smaller parts.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Arc {
    pub low: Block,
    pub high: Block,
}

/// The arcs of a circle, divided into runs that are marked and stages that are scanned.
#[derive(Debug, Default)]
pub(super) struct Route {
    marked: Vec<Range<usize>>,
    pub stages: Vec<Range<usize>>,
}

impl Route {
    /// Spreads `samples` marked arcs around the circle, since neighbouring heaps tend to have similar values.
    pub(super) fn new(arcs: usize, samples: usize) -> Self {
        let count = (arcs / SHORTEST_STAGE).clamp(1, STAGES).max(arcs.div_ceil(LONGEST_STAGE));
        let share = |total: usize, runs: usize| (total as u64 * runs as u64 / count as u64) as usize;
        let mut route = Self::default();
        for run in 0..count {
            let (start, end) = (share(arcs, run), share(arcs, run + 1));
            let middle = end.min(start + share(samples, run + 1) - share(samples, run));
            route.marked.extend((start..middle).step_by(RUN).map(|from| from..middle.min(from + RUN)));
            route.stages.extend((middle < end).then_some(middle..end));
        }
        route
    }
}

/// What the hunts of one batch of heaps share. They try the moves whose larger part is below `top`.
#[derive(Clone, Copy)]
pub(super) struct HuntGround<'a> {
    pub moves: &'a SplitMoves,
    /// The values of all the heaps before the batch.
    pub labels: LabelRun<'a>,
    /// A power of two above all of those values, and at most 2^15.
    pub span: usize,
    /// No more than any heap of the batch leaves when it splits.
    pub top: usize,
    /// The larger parts up to `top`, from the middle of the smallest rest or before.
    pub circle: &'a [Arc],
    pub route: &'a Route,
}

impl<'a> HuntGround<'a> {
    /// Some arcs, counted down from the top, and the parts that they leave of `rest`.
    #[inline(always)]
    pub(super) fn pairs(&self, rest: usize, arcs: Range<usize>) -> (&'a [Arc], LabelRun<'a>) {
        let (len, first) = (self.circle.len(), rest - self.top + 1);
        let others = self.labels.slice(first + arcs.start * LANES..first + arcs.end * LANES);
        (&self.circle[len - arcs.end..len - arcs.start], others)
    }

    /// The values of the heaps before the batch that `heap` reaches without a split.
    #[inline(always)]
    pub(super) fn plain_options(&self, heap: usize) -> impl Iterator<Item = Label> {
        let sizes = self.moves.plain.iter().map(move |take| heap - take);
        sizes.skip_while(|&size| size >= self.labels.low.len()).map(|size| self.labels.get(size))
    }

    /// Whether the heap after `labels` reaches `value` by one of the moves that the hunts leave out.
    #[inline(always)]
    pub(super) fn is_reached_nearby<L: Lanes>(
        &self,
        lanes: L,
        labels: LabelRun,
        value: u16,
        pace: &mut Pace,
    ) -> Result<bool> {
        let (heap, target) = (labels.low.len(), Label::of(value));
        let mut plain = self.moves.plain.iter().take_while(|&&take| heap - take >= self.labels.low.len());
        let mut reached = plain.any(|take| labels.get(heap - take) == target);
        for split in &self.moves.splits {
            let rest = heap - split.take;
            reached = reached || labels.find_part(lanes, rest, 1..rest - self.top + 1, target).is_some();
        }
        pace.spend((heap - self.top) * self.moves.splits.len() / 8).map(|()| reached)
    }

    /// The circle runs past the middle, where a forbidden pair of equal parts gives 0. So 0 is decided apart.
    #[inline(always)]
    pub(super) fn splits_to_zero<L: Lanes>(&self, lanes: L, heap: usize) -> bool {
        for split in &self.moves.splits {
            let rest = heap - split.take;
            if self.labels.find_part(lanes, rest, rest - self.top + 1..split.half(heap) + 1, Label::of(0)).is_some() {
                return true;
            }
        }
        false
    }
}

/// One thread's marks, by [`cell`], all 0 between hunts. Processors store words faster than bytes.
pub(super) type Marks = [u32; 1 << 16];

/// A label as one number, in which the values of one remainder are neighbours.
#[inline(always)]
fn cell(label: Label) -> u16 {
    u16::from(label.low) << 8 | u16::from(label.high)
}

/// One heap's missing values.
#[derive(Clone, Debug, Default)]
pub(super) struct Hunt {
    heap: usize,
    /// The lowest are hunted. By depth and remainder: the bytes of their labels, and `walked` when they were taken up.
    lows: [[u8; 16]; DEPTH],
    highs: [[u8; 16]; DEPTH],
    since: [[u32; 16]; DEPTH],
    /// The others wait. Bit `i` of the word for a remainder stands for `16 i + remainder`, plus 1024 for each row.
    first_row: [u64; 16],
    later_rows: Vec<[u64; 16]>,
    /// The stages scanned, in all turns.
    walked: u32,
    /// The least missing value, once it is certain.
    least: Option<u16>,
}

impl Hunt {
    /// The most memory that one hunt takes.
    pub(super) fn bytes(span: usize) -> usize {
        size_of::<Self>() + 2 * (span / 1024 + 2) * size_of::<[u64; 16]>()
    }

    pub(super) fn least(&self) -> Option<u16> {
        self.least
    }

    /// Marks the plain takes and the sample, and takes up the lowest values that they miss.
    #[inline(always)]
    pub(super) fn start<L: Lanes>(&mut self, lanes: L, heap: usize, ground: &HuntGround, seen: &mut Marks) {
        (self.heap, self.walked) = (heap, 0);
        let moves = ground.moves;
        ground.plain_options(heap).for_each(|label| seen[usize::from(cell(label))] = 1);
        let mut reaches_zero = seen[0] == 1;
        let mut cells = [[0; LANES]; RUN];
        for split in &moves.splits {
            for run in &ground.route.marked {
                let (arcs, others) = ground.pairs(heap - split.take, run.clone());
                let pairs = arcs.iter().rev().zip(others.low.as_chunks().0).zip(others.high.as_chunks().0);
                for (cells, ((arc, low), high)) in cells.iter_mut().zip(pairs) {
                    for piece in 0..L::PIECES {
                        let [low, high] = xor_blocks(lanes, [&arc.low, &arc.high], [low, high], piece);
                        lanes.store_joined(cells, piece, low, high);
                    }
                }
                for cells in &cells[..run.len()] {
                    cells.iter().for_each(|&cell| seen[usize::from(cell)] = 1);
                }
            }
        }
        let unequal = moves.has_unequal();
        if unequal {
            reaches_zero = reaches_zero || ground.splits_to_zero(lanes, heap);
            seen[0] = reaches_zero.into();
        }
        self.read_marks(lanes, ground.span, seen);
        self.lows = [std::array::from_fn(|remainder| remainder as u8); DEPTH];
        (0..DEPTH * 16).for_each(|place| self.take_up_next(place));
        self.settle(ground);
        if unequal && !reaches_zero {
            self.least = Some(0);
        }
    }

    #[inline(always)]
    fn read_marks<L: Lanes>(&mut self, lanes: L, span: usize, seen: &mut Marks) {
        self.later_rows.clear();
        for row in 0..span.div_ceil(1024) {
            let mut words = [0; 16];
            for (remainder, word) in words.iter_mut().enumerate() {
                let first = usize::from(cell(Label::of((1024 * row + remainder) as u16)));
                let marks = &mut seen.as_chunks_mut::<LANES>().0[first / LANES];
                *word = lanes.places_of(&block_of(|lane| marks[lane] as u8), 0);
                *marks = [0; LANES];
            }
            match row {
                0 => self.first_row = words,
                _ => self.later_rows.push(words),
            }
        }
        // No xor reaches these, so there are always enough values to hunt.
        self.later_rows.push([u64::MAX; 16]);
    }

    /// Goes on past the least value, because a move that the hunt does not try reaches it.
    #[inline(always)]
    pub(super) fn rule_out(&mut self, value: u16, ground: &HuntGround) {
        let place =
            (0..DEPTH).map(|depth| 16 * depth + usize::from(value % 16)).find(|&place| self.hunted(place) == value);
        self.take_up_next(place.expect("the least value is hunted"));
        self.settle(ground);
    }

    /// The value in a place, which is 16 times its depth plus its remainder.
    #[inline(always)]
    fn hunted(&self, place: usize) -> u16 {
        Label { low: self.lows.as_flattened()[place], high: self.highs.as_flattened()[place] }.number()
    }

    /// Gives a place to the lowest value that waits for it.
    #[inline(always)]
    fn take_up_next(&mut self, place: usize) {
        let (depth, remainder) = (place / 16 % DEPTH, place % 16);
        self.since[depth][remainder] = self.walked;
        let word = &mut self.first_row[remainder];
        if *word != 0 {
            self.highs[depth][remainder] = word.trailing_zeros() as u8;
            *word &= *word - 1;
            return;
        }
        let mut words = (1..).zip(&mut self.later_rows).map(|(row, words)| (row, &mut words[remainder]));
        let (row, word) = words.find(|(_, word)| **word != 0).expect("the last row is never used up");
        let label = Label::of((1024 * row + 16 * word.trailing_zeros() as usize + remainder) as u16);
        *word &= *word - 1;
        (self.lows[depth][remainder], self.highs[depth][remainder]) = (label.low, label.high);
    }

    /// Decides whether the lowest missing value has been hunted for a whole turn.
    #[inline(always)]
    fn settle(&mut self, ground: &HuntGround) {
        self.least = None;
        if let Some(turn_ago) = self.walked.checked_sub(ground.route.stages.len() as u32) {
            let (mut lowest, mut lowest_that_stayed) = (u16::MAX, u16::MAX);
            for (place, &since) in self.since.as_flattened().iter().enumerate() {
                lowest = lowest.min(self.hunted(place));
                lowest_that_stayed =
                    lowest_that_stayed.min(if since <= turn_ago { self.hunted(place) } else { u16::MAX });
            }
            self.least = (lowest == lowest_that_stayed).then_some(lowest);
        }
    }

    /// The places whose values are among the results of some arcs.
    ///
    /// Unless values are `WIDE`, the remainder and the high byte of a label identify them.
    #[inline(always)]
    fn scan<L: Lanes, const WIDE: bool>(&self, lanes: L, (arcs, others): (&[Arc], LabelRun)) -> u64 {
        let (lows, highs, len) = (self.lows, self.highs, arcs.len());
        let (low, high) = (&others.low.as_chunks().0[..len], &others.high.as_chunks().0[..len]);
        let mut found = [[lanes.splat(0); 2]; DEPTH];
        for at in 0..len {
            let arc = &arcs[len - 1 - at];
            for piece in 0..L::PIECES {
                let [low, high] = xor_blocks(lanes, [&arc.low, &arc.high], [&low[at], &high[at]], piece);
                let remainders = lanes.one_hot(if WIDE { lanes.and(low, lanes.splat(15)) } else { low });
                for (depth, found) in found.iter_mut().enumerate() {
                    let mut hits = lanes.equal(lanes.lookup(&highs[depth], low), high);
                    if WIDE {
                        hits = lanes.and(hits, lanes.equal(lanes.lookup(&lows[depth], low), low));
                    }
                    found[0] = lanes.or_both(found[0], hits, remainders[0]);
                    found[1] = lanes.or_both(found[1], hits, remainders[1]);
                }
            }
        }
        let mut places = 0;
        for (at, &bits) in found.as_flattened().iter().enumerate() {
            places |= u64::from(lanes.union(bits)) << (8 * at);
        }
        places
    }
}

/// Walks the circle until every hunt knows its least value, and returns the work that a larger sample would lessen.
///
/// The hunts go in step, so that each stage stays in the cache.
#[inline(always)]
pub(super) fn walk<L: Lanes>(lanes: L, hunts: &mut [Hunt], ground: &HuntGround, pace: &mut Pace) -> Result<usize> {
    let (stages, splits, mut waste) = (&ground.route.stages, &ground.moves.splits, 0);
    while let Some(walked) = hunts.iter().find(|hunt| hunt.least.is_none()).map(|hunt| hunt.walked) {
        let stage = &stages[walked as usize % stages.len()];
        let (mut scan_work, mut find_work) = (0, 0);
        let mut found = [0; GROUP];
        for (hunt, found) in hunts.iter().zip(&mut found).filter(|(hunt, _)| hunt.least.is_none()) {
            for split in splits {
                let pairs = ground.pairs(hunt.heap - split.take, stage.clone());
                *found |= match ground.span < 1 << 12 {
                    true => hunt.scan::<L, false>(lanes, pairs),
                    false => hunt.scan::<L, true>(lanes, pairs),
                };
            }
            scan_work += stage.len() * splits.len() * SCAN_WORK;
        }
        for (hunt, found) in hunts.iter_mut().zip(found).filter(|(hunt, _)| hunt.least.is_none()) {
            hunt.walked += 1;
            for place in ones(found) {
                hunt.take_up_next(place);
            }
            hunt.settle(ground);
            find_work += found.count_ones() as usize * FIND_WORK;
        }
        waste += find_work + if walked as usize >= stages.len() { scan_work } else { 0 };
        pace.spend(scan_work + find_work)?;
    }
    Ok(waste)
}
