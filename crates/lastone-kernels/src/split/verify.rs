//! The proof of a guess: a move to every rare value below it.
//!
//! Such moves are plentiful, so a short list of common anchors finds nearly all of them for 64 heaps at once.
//! Each value left over is searched for among all the moves, and the part that gave it may join the list.

use lastone_base::error::Result;

use super::anchors::{
    ANCHOR_WORK, Anchor, BAND, MOST_BANDS, RANKS, RARE, Ranking, Reached, WantedBands, bands_at_once, reach, unreached,
};
use super::crew::Pace;
use super::planes::{Label, LabelRun, SplitMoves};
use crate::isa::Isa;
use crate::lanes::{LANES, Lanes, block_of, ones};

/// The anchors tried between two looks at what is left.
const ROUND: usize = 32;
const MOST_ANCHORS: usize = 1 << 12;
/// The parts searched for one amount before the next amount has its turn.
const STRETCH: usize = 16 * LANES;

/// A heap whose guess was wrong, and the rank of its true value, which is rare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Miss {
    pub heap: usize,
    pub rank: u16,
}

/// The guesses to prove.
#[derive(Clone, Copy)]
pub(super) struct Claims<'a> {
    pub isa: Isa,
    pub moves: &'a SplitMoves,
    pub ranking: Ranking,
    /// A power of two above every rank.
    pub span: usize,
    /// From heap 0 to the last guess.
    pub labels: LabelRun<'a>,
    /// The first guess. It never moves back.
    pub first: usize,
}

/// The anchors for the bands of ranks that one pass deals with. They affect only the speed.
#[derive(Clone, Debug, Default)]
struct Witnesses {
    anchors: Vec<Anchor>,
    /// How far the work of searching has outrun its fair share. The list grows while this is positive.
    debt: isize,
    /// For the current 64 heaps: the ranks that are found or not needed, and the anchors that may still be added.
    settled: Vec<Reached>,
    room: usize,
}

/// One thread's state.
#[derive(Debug, Default)]
pub(super) struct Verifier {
    passes: Vec<Witnesses>,
    /// How often each rank was met lately, and the heap at which to count again.
    frequencies: Vec<u16>,
    recount_at: usize,
}

impl Verifier {
    /// The most memory that one takes for ranks below `span`.
    pub(super) fn bytes(span: usize) -> usize {
        2 * RANKS
            + span.div_ceil(BAND)
                * (size_of::<Witnesses>() + MOST_BANDS * size_of::<Reached>() + MOST_ANCHORS * size_of::<Anchor>())
    }

    fn recount(&mut self, labels: LabelRun) {
        self.frequencies.clear();
        self.frequencies.resize(RANKS, 0);
        let common = labels.iter().map(Label::number).filter(|label| label & RARE == 0);
        common.for_each(|rank| self.frequencies[usize::from(rank)] += 1);
    }

    /// The first wrong guess among the 64 heaps from `first`, if all earlier guesses are right.
    #[inline(always)]
    pub(super) fn verify<L: Lanes>(
        &mut self,
        lanes: L,
        claims: &Claims,
        first: usize,
        pace: &mut Pace,
    ) -> Result<Option<Miss>> {
        if first >= self.recount_at {
            self.recount(claims.labels.slice(first.saturating_sub(RANKS)..first));
            self.recount_at = first + first / 16;
        }
        let [low, high] = claims.labels.block(first);
        let mut needed = [0; LANES];
        for lane in 0..LANES {
            needed[lane] = claims.ranking.rare_below(first + lane, u16::from(high[lane]) << 4 | u16::from(low[lane]));
        }
        let bands = usize::from(needed.iter().fold(0, |most, &count| count.max(most))).div_ceil(BAND);
        let at_once = bands_at_once(claims.isa);
        let passes = bands.div_ceil(at_once);
        self.passes.resize_with(passes.max(self.passes.len()), Witnesses::default);
        let mut unsettled = 0;
        for (witnesses, band) in self.passes[..passes].iter_mut().zip((0..).step_by(at_once)) {
            witnesses.settled.resize(at_once.min(bands - band), [[0; LANES]; BAND / 8]);
            unsettled |= witnesses.try_anchors(lanes, claims, first, band, &needed, pace)?;
        }
        for lane in ones(unsettled) {
            let heap = first + lane;
            for band in 0..bands {
                let witnesses = &mut self.passes[band / at_once];
                for bit in ones(unreached(&witnesses.settled[band % at_once], lane)) {
                    let rank = (band * BAND + bit) as u16;
                    if !witnesses.search(lanes, claims, &self.frequencies, heap, rank, pace)? {
                        return Ok(Some(Miss { heap, rank }));
                    }
                }
            }
        }
        Ok(None)
    }
}

impl Witnesses {
    /// Settles what the anchors can of the ranks from `band` on and below `needed`. Returns the lanes that have some left.
    #[inline(always)]
    fn try_anchors<L: Lanes>(
        &mut self,
        lanes: L,
        claims: &Claims,
        first: usize,
        band: usize,
        needed: &[u16; LANES],
        pace: &mut Pace,
    ) -> Result<u64> {
        for (eighth, settled) in self.settled.as_flattened_mut().iter_mut().enumerate() {
            let counts = block_of(|lane| needed[lane].saturating_sub((band * BAND + 8 * eighth) as u16).min(8) as u8);
            let from_count_on = [0xff, 0xfe, 0xfc, 0xf8, 0xf0, 0xe0, 0xc0, 0x80, 0, 0, 0, 0, 0, 0, 0, 0];
            for piece in 0..L::PIECES {
                lanes.store(settled, piece, lanes.lookup(&from_count_on, lanes.load(&counts, piece)));
            }
        }
        let (mut rounds, mut tried) = (self.anchors.chunks(ROUND), 0);
        let unsettled = loop {
            let unsettled = self.unsettled(lanes);
            let Some(round) = rounds.next().filter(|_| unsettled != 0) else { break unsettled };
            reach(
                claims.isa,
                claims.labels,
                first,
                round,
                WantedBands { first_band: band, span: claims.span },
                &mut self.settled,
            );
            tried += round.len() * self.settled.len();
        };
        let fair_share = (tried * ANCHOR_WORK / 4) as isize;
        self.debt = self.debt.min(16 * fair_share) - fair_share;
        if self.debt < -16 * fair_share && tried > 0 {
            // The oldest goes, so that the list follows the game as it changes.
            self.anchors.remove(0);
            self.debt = -15 * fair_share;
        }
        self.room = (4 + self.anchors.len() / 8).min(MOST_ANCHORS - self.anchors.len());
        pace.spend(tried * ANCHOR_WORK + 4 * LANES)?;
        Ok(unsettled)
    }

    /// The lanes that have some rank left.
    #[inline(always)]
    fn unsettled<L: Lanes>(&self, lanes: L) -> u64 {
        let (full, mut settled) = (lanes.splat(u8::MAX), 0);
        for piece in 0..L::PIECES {
            let mut all = full;
            for block in self.settled.as_flattened() {
                all = lanes.and(all, lanes.load(block, piece));
            }
            settled |= lanes.signs(lanes.equal(all, full)) << (piece * L::WIDTH);
        }
        !settled
    }

    /// Whether any move from `heap` reaches the rare value of `rank`.
    #[inline(always)]
    fn search<L: Lanes>(
        &mut self,
        lanes: L,
        claims: &Claims,
        frequencies: &[u16],
        heap: usize,
        rank: u16,
        pace: &mut Pace,
    ) -> Result<bool> {
        let Claims { moves, ranking, labels, .. } = *claims;
        let wanted = |take| Label::of(if ranking.changes_class(take) { rank } else { rank | RARE });
        pace.spend(moves.plain.len())?;
        if moves.plain.iter().any(|&take| labels.get(heap - take) == wanted(take)) {
            return Ok(true);
        }
        for from in (1..=heap / 2).step_by(STRETCH) {
            for split in &moves.splits {
                // Parts of one class give a rare value, and their `RARE` bits cancel.
                let parts = from..(from + STRETCH).min(split.half(heap) + 1);
                let found = labels.find_part(lanes, heap - split.take, parts, Label::of(rank));
                let work = found.map_or(STRETCH / 10, |part| 60 + (part - from) / 10);
                self.debt = self.debt.saturating_add_unsigned(work);
                pace.spend(work)?;
                let Some(part) = found else { continue };
                let (offset, label) = (part + split.take, labels.get(part).number());
                // An anchor must be certain, and smaller than the other part in every heap still to be verified.
                let sound = label & RARE == 0 && 2 * offset < claims.first;
                // It serves other heaps as often as the rank of that other part occurs.
                let frequency = |rank: u16| frequencies[usize::from(rank) % RANKS];
                if self.debt > 0 && self.room > 0 && sound && frequency(label ^ rank) >= frequency(label) {
                    self.anchors.push(Anchor::new(offset, label));
                    self.room -= 1;
                }
                return Ok(true);
            }
        }
        Ok(false)
    }
}
