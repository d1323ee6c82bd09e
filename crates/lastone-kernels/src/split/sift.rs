//! The search for the least value that one heap's moves miss, where one instruction looks up a table of 1024 bits.
//!
//! The table holds the values of one window that are still missing. Only the pairs that give such a value get through
//! to be struck off, so one turn of the circle settles the whole window. Most heaps need no other.

use lastone_base::error::Result;

use super::crew::Pace;
use super::hunt::{Arc, HuntGround, Route};
use super::planes::{Label, LabelRun, xor_blocks};
use crate::isa::Avx512;
use crate::lanes::{Block, LANES, Lanes, block_of, ones};

/// The values that the table has places for. A window lies within one row.
const ROW: usize = 1024;
/// It takes values below this, which the high byte and the remainder of a label identify.
pub(super) const VALUE_LIMIT: usize = 4 * ROW;
/// The work to sift one arc, and to strike off one result.
const SIFT_WORK: usize = 5;
const STRIKE_WORK: usize = 3;
/// The most arcs in a stage, and their pairs.
const LONGEST_STAGE: usize = 64;
const CATCH: usize = LONGEST_STAGE * LANES;

type Vector = <Avx512 as Lanes>::Vector;

/// Divides a circle of `arcs` into stages. They start short, while the table changes quickly, and take turns among its
/// quarters, since neighbouring heaps tend to have similar values.
pub(super) fn route(arcs: usize) -> Route {
    let mut quarters = [0, 2, 1, 3].map(|quarter| arcs * quarter / 4..arcs * (quarter + 1) / 4);
    let (mut route, mut done) = (Route::default(), 0);
    while done < arcs {
        for quarter in quarters.iter_mut().filter(|quarter| quarter.start < quarter.end) {
            let len = (done * 2 / 3).clamp(3, LONGEST_STAGE).min(quarter.len());
            route.stages.push(quarter.start..quarter.start + len);
            quarter.start += len;
            done += len;
        }
    }
    route
}

/// One heap's missing values.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Sift {
    /// The values of the window that no move has reached yet, at their [`Avx512::places_in_table`].
    missing: [Block; 2],
    heap: usize,
    row: usize,
    /// Where the window ends, and where one should end because the heap's value is likely to be lower: multiples of 16.
    end: usize,
    likely_below: usize,
    /// Whether all the moves have been tried on the window.
    is_settled: bool,
    /// Whether so little gets through that it pays to look first for the arcs where anything does.
    is_quiet: bool,
    /// Whether 0 is missing, whatever a forbidden pair of equal parts strikes off.
    has_zero: bool,
}

/// The results of a stage that got through, each as a byte of the table and a bit in it.
struct Catch {
    bytes: [u8; CATCH + LANES],
    bits: [u8; CATCH + LANES],
}

impl Sift {
    /// One for each of the `len` heaps after `labels`, of which there are 64 at least.
    pub(super) fn for_next(labels: LabelRun, len: usize) -> Vec<Self> {
        let first = labels.low.len();
        let recent = labels.slice(first - LANES..first).iter().map(Label::number).fold(0, Ord::max);
        let likely_below = (usize::from(recent) + 16).next_multiple_of(16);
        let missing = [[0; LANES]; 2];
        let sift = |heap| Self {
            missing,
            heap,
            row: 0,
            end: 0,
            likely_below,
            is_settled: true,
            is_quiet: false,
            has_zero: false,
        };
        (first..first + len).map(sift).collect()
    }

    /// The value of the heap after `labels`, once the moves that the `ground` leaves out are tried too.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        lanes: Avx512,
        labels: LabelRun,
        ground: &HuntGround,
        pace: &mut Pace,
    ) -> Result<u16> {
        loop {
            match self.lowest(lanes) {
                None => settle(lanes, std::slice::from_mut(self), ground, pace)?,
                Some(value) if ground.is_reached_nearby(lanes, labels, value, pace)? => self.strike(value),
                Some(value) => return Ok(value),
            }
        }
    }

    /// The lowest value of the window that is still missing.
    #[inline(always)]
    fn lowest(&self, lanes: Avx512) -> Option<u16> {
        let [lower, upper] = &self.missing;
        let sixteen = (lanes.places_of(lower, 0) & lanes.places_of(upper, 0)).trailing_ones() as usize;
        let remainder = u16::from_le_bytes([*lower.get(sixteen)?, upper[sixteen]]).trailing_zeros() as usize;
        Some((self.row * ROW + 16 * sixteen + remainder) as u16)
    }

    #[inline(always)]
    fn strike(&mut self, value: u16) {
        if usize::from(value) / ROW == self.row {
            let Label { low, high } = Label::of(value);
            self.missing[usize::from(low / 8 % 2)][usize::from(high) % LANES] &= !(1 << (low % 8));
        }
    }

    /// Moves on to the values after a window that is used up, and strikes off the plain takes.
    #[inline(always)]
    fn open_next_window(&mut self, lanes: Avx512, ground: &HuntGround) {
        let start = self.end;
        self.row = start / ROW;
        self.end = if start < self.likely_below { self.likely_below } else { usize::MAX }.min((self.row + 1) * ROW);
        let sixteens = (start % ROW / 16) as u8..(self.end / 16 - self.row * LANES) as u8;
        self.missing = [block_of(|lane| if sixteens.contains(&(lane as u8)) { u8::MAX } else { 0 }); 2];
        ground.plain_options(self.heap).for_each(|label| self.strike(label.number()));
        (self.is_settled, self.is_quiet) = (start >= ground.span, false);
        if ground.moves.has_unequal() && self.lowest(lanes) == Some(0) {
            self.has_zero = !ground.splits_to_zero(lanes, self.heap);
        }
    }

    /// Strikes off the results of some arcs, and returns how many got through.
    #[inline(always)]
    fn sift<const HAS_ROWS: bool>(
        &mut self,
        lanes: Avx512,
        (arcs, others): (&[Arc], LabelRun),
        catch: &mut Catch,
    ) -> usize {
        let mesh = Mesh::<HAS_ROWS> {
            lanes,
            table: [lanes.load(&self.missing[0], 0), lanes.load(&self.missing[1], 0)],
            row: lanes.splat((self.row * LANES) as u8),
            arcs,
            others: [&others.low.as_chunks().0[..arcs.len()], &others.high.as_chunks().0[..arcs.len()]],
        };
        let (mut fruitful, mut len) = (u64::MAX >> (64 - arcs.len()), 0);
        if self.is_quiet {
            fruitful = 0;
            for at in (0..arcs.len()).rev() {
                fruitful = 2 * fruitful + u64::from(mesh.through(at).0 != 0);
            }
        }
        for at in ones(fruitful) {
            let (through, [byte, bit]) = mesh.through(at);
            lanes.store_chosen(catch.bytes[len % CATCH..].first_chunk_mut().expect("there is room"), through, byte);
            lanes.store_chosen(catch.bits[len % CATCH..].first_chunk_mut().expect("there is room"), through, bit);
            len += through.count_ones() as usize;
        }
        self.is_quiet = len < 2 * arcs.len();
        for (&byte, &bit) in catch.bytes[..len].iter().zip(&catch.bits) {
            self.missing.as_flattened_mut()[usize::from(byte) % (2 * LANES)] &= !bit;
        }
        len
    }
}

/// A table and the pairs of a stage. Unless there are values past the first row, no result needs to be asked its row.
struct Mesh<'a, const HAS_ROWS: bool> {
    lanes: Avx512,
    table: [Vector; 2],
    /// The top two bits of the high bytes of the row.
    row: Vector,
    arcs: &'a [Arc],
    others: [&'a [Block]; 2],
}

impl<const HAS_ROWS: bool> Mesh<'_, HAS_ROWS> {
    /// The lanes of one arc whose results are in the table, and the places of all its results.
    #[inline(always)]
    fn through(&self, at: usize) -> (u64, [Vector; 2]) {
        let (lanes, arc) = (self.lanes, &self.arcs[self.arcs.len() - 1 - at]);
        let results = xor_blocks(lanes, [&arc.low, &arc.high], [&self.others[0][at], &self.others[1][at]], 0);
        let places = lanes.places_in_table(results);
        let mut through = lanes.members(self.table, places);
        if HAS_ROWS {
            through &= lanes.signs(lanes.equal(lanes.and(results[1], lanes.splat(0xc0)), self.row));
        }
        (through, places)
    }
}

/// Goes round the circle until each of `sifts` has a settled window with a missing value.
///
/// They go in step, so that each stage stays in the cache.
pub(super) fn settle(lanes: Avx512, sifts: &mut [Sift], ground: &HuntGround, pace: &mut Pace) -> Result<()> {
    let mut catch = Catch { bytes: [0; _], bits: [0; _] };
    lanes.run(
        #[inline(always)]
        || loop {
            let mut is_done = true;
            for sift in &mut *sifts {
                if sift.lowest(lanes).is_none() {
                    sift.open_next_window(lanes, ground);
                    is_done = false;
                    pace.spend(ground.moves.plain.len())?;
                }
            }
            if is_done {
                return Ok(());
            }
            turn(lanes, sifts, ground, &mut catch, pace)?;
        },
    )
}

#[inline(always)]
fn turn(lanes: Avx512, sifts: &mut [Sift], ground: &HuntGround, catch: &mut Catch, pace: &mut Pace) -> Result<()> {
    for stage in &ground.route.stages {
        for split in &ground.moves.splits {
            let mut work = 0;
            for sift in sifts.iter_mut().filter(|sift| !sift.is_settled) {
                let pairs = ground.pairs(sift.heap - split.take, stage.clone());
                let struck = match ground.span > ROW {
                    true if sift.lowest(lanes).is_none() => continue,
                    true => sift.sift::<true>(lanes, pairs, catch),
                    false => sift.sift::<false>(lanes, pairs, catch),
                };
                work += stage.len() * SIFT_WORK + struck * STRIKE_WORK;
            }
            pace.spend(work)?;
        }
    }
    for sift in sifts {
        sift.missing[0][0] |= u8::from(std::mem::take(&mut sift.has_zero));
        sift.is_settled = true;
    }
    Ok(())
}
