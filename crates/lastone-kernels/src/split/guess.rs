//! The guess for each heap: the least common value that no move reaches.
//!
//! A common result needs one rare part and one common, so the rare heaps are the only anchors.

use lastone_base::budget::Lease;
use lastone_base::error::Result;

use super::anchors::{
    ANCHOR_WORK, Anchor, BAND, RANKS, RARE, Ranking, Reached, WantedBands, bands_at_once, reach, unreached,
};
use super::crew::Pace;
use super::planes::{Label, LabelRun, Planes, SplitMoves};
use crate::isa::Isa;
use crate::lanes::LANES;

#[derive(Debug)]
pub(super) struct Guesser {
    /// Every way to leave a rare part, and the plain takes that keep a common value common.
    anchors: Vec<Anchor>,
    /// How many of them are in order.
    sorted: usize,
    /// The anchors that can end among the same 64 heaps: each rank, with a bit for each of its offsets.
    near: Vec<(usize, u64)>,
    /// The plain takes that make a rare value common, and the rare heaps within their reach, with their ranks.
    odd_takes: Vec<usize>,
    recent_rare: Vec<(usize, u16)>,
    /// A power of two above every rank so far.
    span: usize,
    /// By rank, the heaps among the current 64 that reach it by a move that `reach` does not see.
    also_reached: Box<[u64; RANKS]>,
    bands: Vec<Reached>,
    bands_used: usize,
    /// The last 64 known heaps, then the guesses.
    fresh: Planes,
}

impl Guesser {
    pub(super) fn new(moves: &SplitMoves, ranking: Ranking, lease: &mut Lease) -> Result<Self> {
        lease.grow((size_of::<[u64; RANKS]>() + RANKS / BAND * size_of::<Reached>()) as u64)?;
        let (odd_takes, even_takes): (Vec<_>, Vec<_>) =
            moves.plain.iter().partition(|&&take| ranking.changes_class(take));
        let mut guesser = Self {
            anchors: Vec::new(),
            sorted: 0,
            near: Vec::new(),
            odd_takes,
            recent_rare: Vec::new(),
            span: 1,
            also_reached: Box::new([0; RANKS]),
            bands: Vec::new(),
            bands_used: 1,
            fresh: Planes::default(),
        };
        lease.reserve(&mut guesser.anchors, even_takes.len())?;
        even_takes.into_iter().for_each(|take| guesser.add_anchor(take, 0));
        Ok(guesser)
    }

    /// Takes note of a heap whose value is certain. After an error it can be tried again.
    #[inline]
    pub(super) fn learn(&mut self, moves: &SplitMoves, heap: usize, label: u16, lease: &mut Lease) -> Result<()> {
        let rank = label & !RARE;
        self.span = self.span.max((usize::from(rank) + 1).next_power_of_two());
        if label & RARE != 0 {
            let anchors = self.anchors.len() + moves.splits.len();
            lease.reserve(&mut self.anchors, anchors)?;
            self.recent_rare.drain(..self.recent_rare.partition_point(|&(rare, _)| rare + moves.reach < heap));
            lease.push(&mut self.recent_rare, (heap, rank))?;
            moves.splits.iter().for_each(|split| self.add_anchor(heap + split.take, rank));
        }
        Ok(())
    }

    fn add_anchor(&mut self, offset: usize, rank: u16) {
        self.anchors.push(Anchor::new(offset, rank));
        if offset < LANES {
            match self.near.iter_mut().find(|(other, _)| *other == usize::from(rank)) {
                Some((_, offsets)) => *offsets |= 1 << offset,
                None => self.near.push((rank.into(), 1 << offset)),
            }
        }
    }

    /// Gets ready to guess up to `len` heaps after `known`.
    pub(super) fn prepare(&mut self, known: LabelRun, len: usize, lease: &mut Lease) -> Result<()> {
        if self.sorted < self.anchors.len() {
            self.anchors.sort();
            self.anchors.dedup();
            self.sorted = self.anchors.len();
        }
        self.fresh.reserve(LANES + len, lease)?;
        self.fresh.truncate(0);
        self.fresh.append(known.slice(known.low.len() - LANES..known.low.len()));
        Ok(())
    }

    pub(super) fn span(&self) -> usize {
        self.span
    }

    pub(super) fn guesses(&self) -> LabelRun<'_> {
        self.fresh.labels(LANES)
    }

    /// Starts `also_reached` afresh, with the odd takes that leave a rare heap from the 64 heaps that start at `first`.
    #[inline(always)]
    fn note_odd_takes(&mut self, first: usize) {
        self.also_reached[..self.span].fill(0);
        let longest = self.odd_takes.last().copied().unwrap_or(0);
        for &(rare, rank) in self.recent_rare.iter().rev().take_while(|(rare, _)| rare + longest >= first) {
            let takes = &self.odd_takes[self.odd_takes.partition_point(|take| rare + take < first)..];
            for lane in takes.iter().map(|take| rare + take - first).take_while(|&lane| lane < LANES) {
                self.also_reached[usize::from(rank)] |= 1 << lane;
            }
        }
    }

    /// Guesses `len` heaps, a multiple of 64, after `known`, whose first `padding` labels come before heap 0.
    ///
    /// It stops early where a rank might not fit in a label.
    #[inline(always)]
    pub(super) fn guess(
        &mut self,
        isa: Isa,
        known: LabelRun,
        padding: usize,
        len: usize,
        pace: &mut Pace,
    ) -> Result<()> {
        let at_once = bands_at_once(isa);
        for done in (0..len).step_by(LANES) {
            let first = known.low.len() + done;
            self.note_odd_takes(first - padding);
            self.bands.clear();
            self.fresh.resize(2 * LANES + done, Label::of(RARE));
            let (recent, old) =
                self.anchors.split_at(self.anchors.partition_point(|anchor| anchor.offset < done + LANES));
            let mut highest = 0;
            for lane in 0..LANES {
                let mut band = 0;
                let rank = 'search: loop {
                    if band == self.bands.len() {
                        // The last 64 heaps tell how many bands these will need.
                        let count = self.bands_used.saturating_sub(band).clamp(1, at_once);
                        self.bands.resize(band + count, [[0; LANES]; BAND / 8]);
                        if band * BAND < self.span {
                            let (wanted, reached) =
                                (WantedBands { first_band: band, span: self.span }, &mut self.bands[band..]);
                            reach(isa, self.fresh.labels(0), LANES + done, recent, wanted, reached);
                            reach(isa, known, first, old, wanted, reached);
                            pace.spend(count * (self.anchors.len() * ANCHOR_WORK + 40 * LANES))?;
                        }
                    }
                    let mut missing = unreached(&self.bands[band], lane);
                    while missing != 0 {
                        let rank = band * BAND + missing.trailing_zeros() as usize;
                        if self.also_reached[rank % RANKS] >> lane & 1 == 0 {
                            break 'search rank;
                        }
                        missing &= missing - 1;
                    }
                    band += 1;
                };
                if rank >= self.span {
                    if 2 * self.span == RANKS {
                        self.fresh.truncate(LANES + done);
                        return Ok(());
                    }
                    self.span *= 2;
                }
                highest = highest.max(rank);
                self.fresh.set(LANES + done + lane, Label::of(rank as u16));
                for &(other, offsets) in &self.near {
                    self.also_reached[(rank ^ other) % RANKS] |= offsets << lane;
                }
            }
            self.bands_used = highest / BAND + 1;
        }
        Ok(())
    }
}
