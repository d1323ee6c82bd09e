//! The kernel for games with few rare heaps: [guess](super::guess) a batch, [verify](super::verify) it,
//! and go back to the first miss. With several threads, one guesses the next batch while the others verify.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;

use super::anchors::{ANCHOR_WORK, BAND, RANKS, RARE, Ranking};
use super::census::Classes;
use super::crew::{Job, share};
use super::guess::Guesser;
use super::planes::{Label, Planes, SplitMoves};
use super::verify::{Claims, Miss, Verifier};
use crate::lanes::{LANES, with_lanes};
use crate::store::{Cell, Store, each_width};

/// The kernel takes values below this.
pub(super) const VALUE_LIMIT: usize = RANKS;
/// The most work in one batch, and in one thread's turn at it.
const BATCH_WORK: usize = 1 << 24;
const TURN_WORK: usize = 1 << 17;

#[derive(Debug)]
pub(super) struct Sparse {
    ranking: Ranking,
    /// `padding` labels that no move reaches, the `certain` heaps from 0, and then guesses in runs of 64.
    planes: Planes,
    padding: usize,
    certain: usize,
    last_rare: usize,
    guesser: Guesser,
    verifiers: Vec<(Verifier, Option<Miss>)>,
    /// The work for one heap in the last batch.
    cost: usize,
    lease: Lease,
    verifier_lease: Lease,
}

/// The work for one heap, among `rare` rare ones that now come about once in `spacing` heaps.
pub(super) fn cost(moves: &SplitMoves, heap: usize, largest: usize, rare: usize, spacing: usize) -> usize {
    let anchors = rare.saturating_mul(moves.splits.len()).saturating_add(moves.plain.len());
    let bands = largest / (2 * BAND) + 1;
    let steady = 100 + (anchors + largest * 4).saturating_mul(bands * ANCHOR_WORK) / LANES;
    let miss = steady.saturating_mul(2 * LANES).saturating_add((heap / 20).saturating_mul(moves.splits.len()));
    steady.saturating_add(miss / spacing)
}

impl Sparse {
    /// A kernel for `classes`, whose mask is not 0 and is below [`VALUE_LIMIT`].
    pub(super) fn new(moves: &SplitMoves, classes: Classes, budget: &Budget) -> Result<Self> {
        let (ranking, mut lease) = (Ranking(classes), budget.lease());
        Ok(Self {
            ranking,
            planes: Planes::default(),
            padding: moves.reach,
            certain: 0,
            last_rare: 0,
            guesser: Guesser::new(moves, ranking, &mut lease)?,
            verifiers: Vec::new(),
            cost: BATCH_WORK,
            lease,
            verifier_lease: budget.lease(),
        })
    }

    pub(super) fn classes(&self) -> Classes {
        self.ranking.0
    }

    /// Appends the values of the heaps below `end`. It stops early if they grow too large for the kernel,
    /// or come to need more than `allowance` work for each heap.
    pub(super) fn extend(
        &mut self,
        moves: &SplitMoves,
        store: &mut Store,
        end: usize,
        allowance: usize,
        job: &Job,
    ) -> Result<()> {
        if !each_width!(store.cells(), values => self.catch_up(moves, values))? {
            return Ok(());
        }
        let most_credit = allowance.saturating_mul(16 * LANES).saturating_add(BATCH_WORK);
        let (mut credit, mut most_threads) = (Some(most_credit), None);
        loop {
            self.commit(store, end.min(self.certain))?;
            job.budget.report("heaps", store.end(), Some(job.goal))?;
            let Some(left) = credit.filter(|_| self.certain < end) else { return Ok(()) };

            let (before, guessed) = (self.certain, self.planes.len() - self.padding);
            let threads = job.threads_for((guessed - before).saturating_mul(self.cost), &mut most_threads);
            // A miss wastes the rest of its batch, so batches grow with the time since the last one.
            let batch = ((guessed - self.last_rare) / 8).min(BATCH_WORK / self.cost).max(1);
            let batch = if threads > 1 || guessed == before { batch.min(end.saturating_sub(guessed)) } else { 0 };
            let work = self.step(moves, batch.next_multiple_of(LANES), threads, job)?;
            if self.planes.len() == self.padding + before {
                return Ok(());
            }
            let earned = allowance.saturating_mul(self.certain - before);
            credit = left.saturating_add(earned).checked_sub(work).map(|credit| credit.min(most_credit));
        }
    }

    /// Takes in the values that were computed elsewhere. Returns whether they all fit.
    fn catch_up<T: Cell>(&mut self, moves: &SplitMoves, values: &[T]) -> Result<bool> {
        if values.len() > self.certain {
            self.planes.reserve(self.padding + values.len(), &mut self.lease)?;
            // Heap 0 is not a part, so it stays like the padding.
            self.certain = self.certain.max(1);
            self.planes.resize(self.padding + self.certain, Label::of(RARE));
        }
        for (heap, value) in values.iter().enumerate().skip(self.certain) {
            if value.widen() as usize >= VALUE_LIMIT {
                return Ok(false);
            }
            self.accept(moves, self.ranking.label(heap, value.widen()))?;
        }
        Ok(true)
    }

    /// Adds the next certain heap, when there are no guesses.
    #[inline]
    fn accept(&mut self, moves: &SplitMoves, label: u16) -> Result<()> {
        self.guesser.learn(moves, self.certain, label, &mut self.lease)?;
        self.planes.push(Label::of(label));
        if label & RARE != 0 {
            self.last_rare = self.certain;
        }
        self.certain += 1;
        Ok(())
    }

    fn commit(&self, store: &mut Store, end: usize) -> Result<()> {
        let mut values = [0; 16 * LANES];
        for first in (store.end() as usize..end).step_by(values.len()) {
            let labels = self.planes.labels(self.padding).slice(first..end.min(first + values.len()));
            for (at, (value, label)) in values.iter_mut().zip(labels.iter()).enumerate() {
                *value = self.ranking.value(first + at, label.number()) as u16;
            }
            store.extend(&values[..labels.low.len()])?;
        }
        Ok(())
    }

    /// Verifies the guesses there are, and guesses `batch` more. Returns the work done.
    fn step(&mut self, moves: &SplitMoves, batch: usize, threads: usize, job: &Job) -> Result<usize> {
        let (first, end) = (self.certain, self.planes.len() - self.padding);
        self.planes.reserve(self.planes.len() + batch, &mut self.lease)?;
        let known = self.planes.labels(0);
        self.guesser.prepare(known, batch, &mut self.lease)?;
        let crew = threads.max(self.verifiers.len());
        self.verifier_lease.resize((crew * Verifier::bytes(self.guesser.span())) as u64)?;
        self.verifiers.resize_with(crew, Default::default);
        self.verifiers.iter_mut().for_each(|(_, miss)| *miss = None);

        let (labels, span) = (self.planes.labels(self.padding), self.guesser.span());
        let claims = Claims { isa: job.isa, span, moves, ranking: self.ranking, labels, first };
        let (earliest_miss, verify_work) = (AtomicUsize::new(usize::MAX), AtomicUsize::new(0));
        let turn = (TURN_WORK / self.cost + 1).next_multiple_of(LANES);
        let verify = |(verifier, miss): &mut (Verifier, Option<Miss>), from: usize| {
            let pace = &mut job.pace(first);
            for tile in
                (from..end.min(from + turn)).step_by(LANES).take_while(|&tile| tile < earliest_miss.load(Relaxed))
            {
                if let Some(found) = with_lanes!(job.isa, lanes => verifier.verify(lanes, &claims, tile, pace))? {
                    earliest_miss.fetch_min(found.heap, Relaxed);
                    *miss = Some(found);
                }
            }
            verify_work.fetch_add(pace.spent, Relaxed);
            Ok(())
        };
        let pace = &mut job.pace(first);
        let guess = || {
            job.isa.run(
                #[inline(always)]
                || self.guesser.guess(job.isa, known, self.padding, batch, pace),
            )
        };
        share(&mut self.verifiers[..threads], (first..end).step_by(turn), guess, verify)?;

        if let Some(cost) = pace.spent.checked_div(batch) {
            self.cost = 2 * cost + 1;
        }
        match self.verifiers.iter().filter_map(|(_, miss)| *miss).min() {
            Some(Miss { heap, rank }) => {
                self.certain = heap;
                self.planes.truncate(self.padding + heap);
                self.accept(moves, rank | RARE)?;
            }
            None => {
                self.certain = end;
                self.planes.append(self.guesser.guesses());
            }
        }
        Ok(pace.spent.saturating_add(verify_work.into_inner()))
    }
}
