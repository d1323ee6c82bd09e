//! The kernel for games in which any pair of parts may matter.
//!
//! Heaps come in batches. Threads [hunt](super::hunt), or with AVX-512 sift, through the pairs that lie before the batch;
//! then one thread, heap by heap, checks each answer against the few moves that end in or near it.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;

use super::crew::{Job, Pace, share};
use super::hunt::{Arc, GROUP, Hunt, HuntGround, MARK_WORK, Marks, Route, SCAN_WORK, walk};
use super::planes::{Label, LabelRun, Planes, SplitMoves};
#[cfg(target_arch = "x86_64")]
use super::sift::{self, Sift};
use crate::isa::Isa;
use crate::lanes::{LANES, Lanes, Portable, reversed, with_lanes};
use crate::store::{Cell, Store, each_width};

/// The kernel takes values below this.
pub(super) const VALUE_LIMIT: usize = 1 << 15;
/// The most heaps and about the most work in a batch that threads share.
const LONGEST_BATCH: usize = 1024;
const BATCH_WORK: usize = 1 << 24;

#[derive(Debug)]
pub(super) struct Dense {
    planes: Planes,
    arcs: Vec<Arc>,
    span: usize,
    /// The pairs to mark for each amount, learned from batch to batch. `None` marks them all.
    sample: Option<usize>,
    hunts: Vec<Hunt>,
    marks: Vec<Box<Marks>>,
    lease: Lease,
    scratch_lease: Lease,
}

/// The heaps that come next, and how threads share them.
struct Batch<'a> {
    moves: &'a SplitMoves,
    len: usize,
    threads: usize,
    /// The heaps that a thread takes at once.
    group: usize,
    /// Those of the [`HuntGround`], the second as a range of arcs.
    top: usize,
    circle: Range<usize>,
}

/// Whether hunting beats marking every pair.
pub(super) fn hunts_well(isa: Isa) -> bool {
    isa != Isa::Portable || Portable::HAS_LOOKUP
}

/// The work for one heap.
pub(super) fn cost(moves: &SplitMoves, heap: usize, span: usize, hunting: bool) -> usize {
    let arcs = (heap / 2 / LANES).saturating_mul(moves.splits.len());
    let marking = arcs.saturating_mul(MARK_WORK);
    let pairs = if hunting { marking.min(arcs.saturating_mul(SCAN_WORK).saturating_add(6 * span)) } else { marking };
    pairs.saturating_add(600 + 2 * moves.plain.len() + span / 4)
}

impl Dense {
    pub(super) fn new(hunting: bool, budget: &Budget) -> Self {
        Self {
            planes: Planes::default(),
            arcs: Vec::new(),
            span: 1,
            sample: hunting.then_some(4 * LANES),
            hunts: Vec::new(),
            marks: Vec::new(),
            lease: budget.lease(),
            scratch_lease: budget.lease(),
        }
    }

    /// Appends the values of the heaps below `end`, but stops after one that is too large for the kernel.
    pub(super) fn extend(&mut self, moves: &SplitMoves, store: &mut Store, end: usize, job: &Job) -> Result<()> {
        let mut most_threads = None;
        loop {
            let first = store.end() as usize;
            self.planes.reserve(first + LONGEST_BATCH, &mut self.lease)?;
            self.lease.reserve(&mut self.arcs, first / LANES)?;
            each_width!(store.cells(), values => self.catch_up(values));
            if first >= end || self.span > VALUE_LIMIT {
                return Ok(());
            }
            let cost = cost(moves, first, self.span, self.sample.is_some());
            // Moves into the batch are checked by one thread, so they must stay a small share.
            let most = (BATCH_WORK / cost).max(4 * GROUP).min(first / 32).min(LONGEST_BATCH).min(end - first);
            let threads = job.threads_for(most.saturating_mul(cost), &mut most_threads);
            let len = if threads == 1 { most.min(GROUP) } else { most };
            self.make_room(len, threads)?;
            let computed = self.compute_batch(moves, len, threads, job);
            let values: Vec<u16> = self.planes.labels(first).iter().map(Label::number).collect();
            self.planes.truncate(first);
            store.extend(&values)?;
            computed?;
            job.budget.report("heaps", store.end(), Some(job.goal))?;
        }
    }

    fn catch_up<T: Cell>(&mut self, values: &[T]) {
        for value in values[self.planes.len()..].iter().map(|value| value.widen() as usize) {
            self.span = self.span.max((value.min(VALUE_LIMIT) + 1).next_power_of_two());
            self.planes.push(Label::of(value as u16));
        }
        for at in self.arcs.len()..values.len() / LANES {
            let [low, high] = self.planes.labels(0).block(at * LANES).map(reversed);
            self.arcs.push(Arc { low, high });
        }
    }

    fn make_room(&mut self, len: usize, threads: usize) -> Result<()> {
        let (len, threads) = (len.max(self.hunts.len()), threads.max(self.marks.len()));
        let bytes = len * Hunt::bytes(self.span) + threads * size_of::<Marks>();
        self.scratch_lease.resize(bytes as u64)?;
        self.hunts.resize_with(len, Hunt::default);
        self.marks.resize_with(threads, || vec![0; 1 << 16].try_into().expect("the lengths agree"));
        Ok(())
    }

    /// Adds up to `len` values to the planes. One that widens the span ends the batch.
    fn compute_batch(&mut self, moves: &SplitMoves, len: usize, threads: usize, job: &Job) -> Result<()> {
        let smallest_rest = self.planes.len() - moves.splits.last().map_or(0, |split| split.take);
        let top = smallest_rest / LANES * LANES;
        let group = if threads == 1 { len } else { (len / threads / 8).clamp(1, GROUP) };
        let batch = Batch { moves, len, threads, group, top, circle: smallest_rest / 2 / LANES..top / LANES };
        match job.isa {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(lanes) if self.sample.is_some() && self.span <= sift::VALUE_LIMIT => {
                self.sift(lanes, batch, job)
            }
            _ => self.hunt(batch, job),
        }
    }

    fn hunt(&mut self, batch: Batch, job: &Job) -> Result<()> {
        let Batch { moves, len, threads, group, top, circle } = batch;
        let (first, span, circle) = (self.planes.len(), self.span, &self.arcs[circle]);
        let samples = self.sample.map_or(circle.len(), |pairs| circle.len().min(pairs / LANES));
        let route = &Route::new(circle.len(), samples);
        let sample_work = samples * moves.splits.len() * MARK_WORK;

        let ground = HuntGround { moves, labels: self.planes.labels(0), span, top, circle, route };
        let hunts = &mut self.hunts[..len];
        let waste = AtomicUsize::new(0);
        let hunt_group = |marks: &mut Box<Marks>, (hunts, from): (&mut [Hunt], usize)| {
            let pace = &mut job.pace(first);
            with_lanes!(job.isa, lanes => {
                for (hunt, heap) in hunts.iter_mut().zip(from..) {
                    hunt.start(lanes, heap, &ground, marks);
                    pace.spend(sample_work + moves.plain.len())?;
                }
                waste.fetch_add(walk(lanes, hunts, &ground, pace)? / len, Relaxed);
                Ok(())
            })
        };
        let groups = hunts.chunks_mut(group).zip((first..).step_by(group));
        share(&mut self.marks[..threads], groups, || Ok(()), hunt_group)?;

        if let Some(pairs) = &mut self.sample {
            let waste = waste.into_inner();
            let step = *pairs / 16;
            *pairs = if waste > sample_work / 4 * 3 { *pairs + step } else { *pairs - step }.clamp(LANES, first);
        }

        let pace = &mut job.pace(first);
        for hunt in hunts {
            let labels = self.planes.labels(0);
            let ground = HuntGround { moves, labels: labels.slice(0..first), span, top, circle, route };
            let value = with_lanes!(job.isa, lanes => finish(lanes, hunt, labels, &ground, pace))?;
            self.planes.push(Label::of(value));
            if usize::from(value) >= span {
                break;
            }
        }
        Ok(())
    }

    #[cfg(target_arch = "x86_64")]
    fn sift(&mut self, lanes: crate::isa::Avx512, batch: Batch, job: &Job) -> Result<()> {
        let Batch { moves, len, threads, group, top, circle } = batch;
        let (first, span, circle) = (self.planes.len(), self.span, &self.arcs[circle]);
        let route = &sift::route(circle.len());
        let ground = HuntGround { moves, labels: self.planes.labels(0), span, top, circle, route };
        let mut sifts = Sift::for_next(ground.labels, len);
        let sift_group = |(): &mut (), sifts: &mut [Sift]| sift::settle(lanes, sifts, &ground, &mut job.pace(first));
        share(&mut vec![(); threads], sifts.chunks_mut(group), || Ok(()), sift_group)?;

        let pace = &mut job.pace(first);
        for sift in &mut sifts {
            let labels = self.planes.labels(0);
            let ground = HuntGround { moves, labels: labels.slice(0..first), span, top, circle, route };
            let value = lanes.run(
                #[inline(always)]
                || sift.finish(lanes, labels, &ground, pace),
            )?;
            self.planes.push(Label::of(value));
            if usize::from(value) >= span {
                break;
            }
        }
        Ok(())
    }
}

/// The value of the heap after `labels`. The hunt goes on for as long as a move that it left out reaches its answer.
#[inline(always)]
fn finish<L: Lanes>(lanes: L, hunt: &mut Hunt, labels: LabelRun, ground: &HuntGround, pace: &mut Pace) -> Result<u16> {
    loop {
        match hunt.least() {
            None => drop(walk(lanes, std::slice::from_mut(hunt), ground, pace)?),
            Some(value) if ground.is_reached_nearby(lanes, labels, value, pace)? => hunt.rule_out(value, ground),
            Some(value) => return Ok(value),
        }
    }
}
