//! The rolling method: only the window below each heap that was asked about is kept, and any other is computed again.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_kernels::store::Store;
use lastone_lang::rules::Moves;
use lastone_prove::pattern::{Cycle, Proved};
use lastone_prove::values::tape::Tape;
use lastone_prove::values::{Band, Scale, Values};

pub(super) struct Windows {
    moves: Moves,
    scale: Scale,
    /// No move from a heap that is asked about takes more.
    window: u64,
    /// A period that shortens the way.
    proved: Option<Proved>,
    tape: Tape,
    /// The tape may have forgotten the heaps below this one.
    kept_from: u64,
    /// The values that end at each heap that was covered, or at the heap that stands for it, in rising order.
    kept: Vec<(UBig, Store)>,
    lease: Lease,
}

impl Windows {
    pub(super) fn new(moves: &Moves, scale: Scale, window: u64, proved: Option<Proved>, budget: &Budget) -> Self {
        let tape = Tape::new(moves, scale, budget);
        Self {
            moves: moves.clone(),
            scale,
            window,
            proved,
            tape,
            kept_from: 0,
            kept: Vec::new(),
            lease: budget.lease(),
        }
    }

    pub(super) fn cycle(&self) -> Option<Cycle> {
        self.proved.map(Proved::cycle)
    }

    /// Keeps the windows below `heaps`, in one pass.
    pub(super) fn cover(&mut self, heaps: &[UBig], budget: &Budget) -> Result<()> {
        let mut heaps: Vec<(u64, &UBig)> = heaps.iter().map(|heap| (self.stand_in(heap), heap)).collect();
        heaps.sort_unstable();
        heaps.dedup();
        let (budget, mut kept) = (&budget.towards(heaps.last().map(|(last, _)| *last)), Vec::new());
        (self.kept, self.lease) = (Vec::new(), budget.lease());
        for (top, heap) in heaps {
            self.roll_past(top, budget)?;
            let (mut values, meter) = (Store::starting_at(self.kept_from, budget), &mut budget.meter());
            values.reserve_to(top + 1)?;
            (self.kept_from..=top)
                .try_for_each(|heap| meter.spend(1).and_then(|()| values.push(self.tape.get(heap))))?;
            self.lease.push(&mut kept, (heap.clone(), values))?;
        }
        kept.sort_by(|a, b| a.0.cmp(&b.0));
        self.kept = kept;
        Ok(())
    }

    /// The stand-in lies a whole window into the cycle, so that the heaps below it stand for the right ones too.
    fn stand_in(&self, heap: &UBig) -> u64 {
        match self.cycle() {
            Some(cycle) if clamped(heap) > cycle.start + self.window => {
                cycle.reduce_big(&(heap - self.window)) + self.window
            }
            _ => clamped(heap),
        }
    }

    /// Makes the tape hold `top` and the window below it.
    fn roll_past(&mut self, top: u64, budget: &Budget) -> Result<()> {
        let bottom = top.saturating_sub(self.window);
        if bottom < self.kept_from {
            self.tape = Tape::new(&self.moves, self.scale, budget);
        }
        self.kept_from = bottom;
        self.tape.roll_to(top + 1, bottom, budget)
    }
}

impl Values for Windows {
    fn value(&mut self, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        let next = self.kept.get(self.kept.partition_point(|(top, _)| top < heap));
        if let Some((top, values)) = next.filter(|(top, values)| top - heap < big(values.end() - values.start())) {
            return Ok(values.get(values.end() - 1 - clamped(&(top - heap))).into());
        }
        let heap = self.stand_in(heap);
        if !(self.kept_from..self.tape.end()).contains(&heap) {
            self.roll_past(heap, meter.budget())?;
        }
        Ok(self.tape.get(heap).into())
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        if high - low <= big(self.window) {
            let heaps = lastone_lang::rules::generate::counting(low.clone(), high.clone());
            return heaps
                .map(|heap| meter.spend(8).and_then(|()| Ok(UBig::from(self.value(&heap, meter)? == *value))))
                .sum();
        }
        Ok(lastone_prove::counting::histogram::count_of(&self.histogram(low, high, meter)?.unwrap_or_default(), value))
    }

    fn histogram(&self, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        let whole = || vec![(clamped(low), clamped(high) + 1, UBig::ONE)];
        let mut bands = Vec::new();
        for (from, past, times) in self.cycle().map_or_else(whole, |cycle| cycle.stretches(low, high)) {
            let mut tape = Tape::new(&self.moves, self.scale, meter.budget());
            let mut counts: Vec<u64> = Vec::new();
            for first in (from..past).step_by(1 << 16) {
                let end = past.min(first + (1 << 16));
                tape.roll_to(end, first, meter.budget())?;
                let more = tape.counts(first, end - 1, meter)?;
                counts.resize(counts.len().max(more.len()), 0);
                counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
            }
            let occurring = (0..).zip(counts).filter(|(_, count)| *count > 0);
            bands.extend(occurring.map(|(value, count)| Band::single(big(value), &times * count)));
        }
        Ok(Some(bands))
    }
}
