//! Grundy values by the definition, for any moves on one heap.
//!
//! Wide ranges of amounts go through a running mex, so that they cost no more than two single amounts. Stretches of
//! heaps under a fixed set go to [`Layers`] wherever that is cheaper.

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_kernels::isa::Isa;
use lastone_kernels::layers::Layers;
use lastone_kernels::store::{Cell, Store, each_width};
use lastone_kernels::tally::Tally;
use lastone_lang::rules::Moves;

use super::Scale;
use super::fixed::AmountList;
use super::varying::{self, Part, Varying};

/// A run of this many amounts is cheaper as a window.
const WIDE: u64 = 12;
/// The processor cycles that one heap takes, and those that each single amount and each window add.
const HEAP_COST: u64 = 30;
const SINGLE_COST: u64 = 4;
const WINDOW_COST: u64 = 40;

pub(super) struct MexKernel {
    moves: Moves,
    /// The amounts, if they are a fixed set.
    listing: Option<AmountList>,
    /// The amounts, if they are not.
    parts: Vec<Part>,
    marks: Marks,
    layers: Option<Layers>,
    /// The amounts that the layers have been given.
    layered: Vec<u64>,
    isa: Isa,
    lease: Lease,
}

/// The values that the moves of one heap reach.
struct Marks {
    scale: Scale,
    windows: Tally,
    /// For each value, the last heap that reached it by a single amount or a split, plus 1.
    reached_by: Vec<u64>,
    largest: u32,
    /// How many heaps `largest` covers.
    seen_to: u64,
    lease: Lease,
}

impl MexKernel {
    pub(super) fn new(moves: &Moves, scale: Scale, isa: Isa, budget: &Budget) -> Self {
        let listing = moves.amounts.is_fixed().then(|| AmountList::new(&moves.amounts, WIDE, budget));
        let parts = if listing.is_some() { Vec::new() } else { varying::parts(&moves.amounts) };
        let (windows, lease) = (Tally::new(budget), budget.lease());
        let marks = Marks { scale, windows, reached_by: Vec::new(), largest: 0, seen_to: 0, lease };
        Self {
            moves: moves.clone(),
            listing,
            parts,
            marks,
            layers: None,
            layered: Vec::new(),
            isa,
            lease: budget.lease(),
        }
    }

    pub(super) fn extend(&mut self, store: &mut Store, end: u64, budget: &Budget) -> Result<()> {
        while store.end() < end {
            // Values grow with the heaps, so the choice is made again before the table has more than doubled.
            let stop = end.min(store.end() + store.end().clamp(1 << 10, Layers::LONGEST));
            if let Some(listing) = &mut self.listing {
                listing.extend(stop - 1, budget)?;
            }
            match self.extend_by_layers(store, stop, budget) {
                // Heap by heap takes less memory.
                Err(error) if budget.can_retry_after(&error) => self.layers = None,
                other => other?,
            }
            self.extend_by_heaps(store, stop, end, budget)?;
            budget.report("heaps", stop, Some(end))?;
        }
        Ok(())
    }

    /// Goes towards `end` for as long as that is cheaper than heap by heap.
    fn extend_by_layers(&mut self, store: &mut Store, end: u64, budget: &Budget) -> Result<()> {
        let only_takes = self.moves.code.is_empty() && self.marks.scale == Scale::Grundy;
        let Some(listing) = self.listing.as_ref().filter(|_| only_takes) else { return Ok(()) };
        self.marks.catch_up(store)?;
        let (len, singles) = (end - store.end(), &listing.singles[..listing.usable(end - 1)]);
        let (windows, in_windows) =
            listing.wide_within(0..end).fold((0, 0), |(count, sum), run| (count + 1, sum + run.end - run.start));
        let by_heaps = len * (HEAP_COST + SINGLE_COST * singles.len() as u64 + WINDOW_COST * windows);
        let most_values = by_heaps / Layers::cost_of_a_value(singles.len() as u64 + in_windows, store, len);
        if most_values <= u64::from(self.marks.largest) + 1 {
            return Ok(());
        }
        let (known, from) = (self.layered.len(), self.layered.last().map_or(0, |last| last + 1));
        self.lease.reserve(&mut self.layered, singles.len() + in_windows as usize)?;
        self.layered.extend(&singles[singles.partition_point(|&amount| amount < from)..]);
        self.layered.extend(listing.wide_within(from..end).flatten());
        self.layered[known..].sort_unstable();
        self.marks.windows.clear();
        let layers = self.layers.get_or_insert_with(|| Layers::new(self.isa, budget));
        layers.extend(&self.layered, store, end, 2 * most_values, &mut budget.meter())
    }

    fn extend_by_heaps(&mut self, store: &mut Store, stop: u64, end: u64, budget: &Budget) -> Result<()> {
        let meter = &mut budget.meter();
        let mut varying = None;
        while store.end() < stop {
            let heap = store.end();
            self.marks.catch_up(store)?;
            let work = if let Some(listing) = &self.listing {
                let singles = &listing.singles[..listing.usable(heap)];
                self.marks.push_next(&self.moves, singles, &listing.wide, store, meter)?
            } else {
                let varying = match &mut varying {
                    Some(varying) => varying,
                    none => none.insert(Varying::new(&self.moves.amounts, &self.parts, WIDE, meter)?),
                };
                varying.move_to(heap, meter)?;
                self.marks.push_next(&self.moves, &varying.singles, &varying.wide, store, meter)?
            };
            meter.advance(work, "heaps", heap, Some(end))?;
        }
        Ok(())
    }
}

impl Marks {
    /// Takes note of the values that were added since the last heap, by whatever means.
    #[inline]
    fn catch_up(&mut self, store: &Store) -> Result<()> {
        let unseen = self.seen_to.saturating_sub(store.start()) as usize;
        let largest = each_width!(store.cells(), cells => cells[unseen..].iter().copied().fold(0, Ord::max).widen());
        self.largest = self.largest.max(largest);
        self.seen_to = store.end();
        // The xor of three values is below the next power of two.
        let len = (self.largest as usize + 1).next_power_of_two() + 1;
        if len > self.reached_by.len() {
            self.windows.allow(len as u32)?;
            self.lease.reserve(&mut self.reached_by, len)?;
            self.reached_by.resize(len, 0);
        }
        Ok(())
    }

    /// Appends the value of the next heap, and returns the work that it took.
    fn push_next(
        &mut self,
        moves: &Moves,
        singles: &[u64],
        wide: &[(u64, u64)],
        store: &mut Store,
        meter: &mut Meter,
    ) -> Result<u64> {
        let heap = store.end();
        let (stamp, reached_by) = (heap + 1, &mut self.reached_by[..]);
        let windows = wide.iter().take_while(|(first, _)| *first <= heap);
        let slid = self.windows.slide(windows.map(|&(first, last)| heap.saturating_sub(last)..heap - first + 1), store);
        each_width!(store.cells(), cells => for &amount in singles {
            reached_by[cells[cells.len() - amount as usize].widen() as usize] = stamp;
        });
        moves.code.for_each_move(heap, |_, parts| {
            // Leaving nothing is leaving heap 0, whose misère outcome is not 0.
            let value = parts.iter().map(|&part| store.get(part)).reduce(|sum, value| sum ^ value);
            reached_by[value.unwrap_or_else(|| store.get(0)) as usize] = stamp;
            meter.spend(1)
        })?;
        let mut mex = self.windows.absent_from(0);
        while reached_by[mex] == stamp {
            mex = self.windows.absent_from(mex + 1);
        }
        let value = match self.scale {
            Scale::Grundy => mex as u32,
            Scale::Outcome { misere } => {
                let is_stuck = self.windows.absent_from(1) == 1 && reached_by[1] != stamp;
                u32::from(mex > 0 || (misere && is_stuck))
            }
        };
        store.push(value)?;
        Ok(8 + singles.len() as u64 + 4 * slid)
    }
}
