//! The values of the heaps 0, 1, 2 and so on, with the kernel that computes more of them.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped, small};
use lastone_kernels::bits::Bits;
use lastone_kernels::isa::Isa;
use lastone_kernels::split::SplitEngine;
use lastone_kernels::store::{Cell, Store, each_width};
use lastone_lang::rules::Moves;

use super::mex::MexKernel;
use super::outcomes::OutcomeKernel;
use super::{Band, Scale, Values};

pub struct Tape {
    kernel: Kernel,
    /// How far below a heap its moves reach, where that is bounded and no move splits.
    window: Option<u64>,
    isa: Isa,
}

enum Kernel {
    Split(Store, Box<SplitEngine>),
    Mex(Store, Box<MexKernel>),
    Outcomes(Bits, Box<OutcomeKernel>),
}

impl Tape {
    /// An empty tape for moves on one heap that look at neither `last` nor `most`.
    pub fn new(moves: &Moves, scale: Scale, budget: &Budget) -> Self {
        Self::resume(moves, scale, Store::new(budget), Isa::best(), budget)
    }

    /// A tape that goes on from the Grundy values in `store`.
    pub fn resume(moves: &Moves, scale: Scale, store: Store, isa: Isa, budget: &Budget) -> Self {
        let takes = moves.plain_takes();
        let kernel = match (scale, takes.filter(|amounts| OutcomeKernel::suits(amounts)), moves.as_code()) {
            (Scale::Grundy, _, Some(code)) => Kernel::Split(store, Box::new(SplitEngine::new(&code, isa, budget))),
            (Scale::Outcome { misere }, Some(amounts), _) => {
                Kernel::Outcomes(Bits::new(budget), Box::new(OutcomeKernel::new(amounts, misere, isa, budget)))
            }
            _ => Kernel::Mex(store, Box::new(MexKernel::new(moves, scale, isa, budget))),
        };
        Self { kernel, window: takes.and_then(|amounts| small(&amounts.bound()?)), isa }
    }

    /// The first heap not yet computed.
    #[inline]
    pub fn end(&self) -> u64 {
        match &self.kernel {
            Kernel::Split(store, _) | Kernel::Mex(store, _) => store.end(),
            Kernel::Outcomes(bits, _) => bits.end(),
        }
    }

    #[inline]
    pub fn get(&self, heap: u64) -> u32 {
        match &self.kernel {
            Kernel::Split(store, _) | Kernel::Mex(store, _) => store.get(heap),
            Kernel::Outcomes(bits, _) => u32::from(!bits.get(heap)),
        }
    }

    /// The values, unless they are kept as bits.
    pub fn store(&self) -> Option<&Store> {
        match &self.kernel {
            Kernel::Split(store, _) | Kernel::Mex(store, _) => Some(store),
            Kernel::Outcomes(..) => None,
        }
    }

    pub fn window(&self) -> Option<u64> {
        self.window
    }

    /// Computes at least the heaps below `end`. What was computed stays, also after an error.
    pub fn extend(&mut self, end: u64, budget: &Budget) -> Result<()> {
        match &mut self.kernel {
            Kernel::Split(store, engine) => engine.extend(store, end, budget),
            Kernel::Mex(store, kernel) => kernel.extend(store, end, budget),
            Kernel::Outcomes(bits, kernel) => kernel.extend(bits, end, budget),
        }
    }

    /// Makes room for the heaps below `end`, so that a table that cannot fit is refused at once.
    pub fn reserve_to(&mut self, end: u64) -> Result<()> {
        match &mut self.kernel {
            Kernel::Split(store, _) | Kernel::Mex(store, _) => store.reserve_to(end),
            Kernel::Outcomes(bits, _) => bits.reserve_to(end.saturating_add(1 << 16)),
        }
    }

    /// Lets go of the heaps below `heap` that no later heap needs.
    pub fn forget_before(&mut self, heap: u64) {
        let Some(window) = self.window else { return };
        let heap = heap.min(self.end().saturating_sub(window).saturating_sub(128));
        match &mut self.kernel {
            Kernel::Split(..) => {}
            Kernel::Mex(store, _) => store.forget_before(heap),
            Kernel::Outcomes(bits, _) => bits.forget_before(heap),
        }
    }

    /// Computes up to `end`, keeping no more than the moves need and the heaps from `keep` on.
    pub fn roll_to(&mut self, end: u64, keep: u64, budget: &Budget) -> Result<()> {
        while self.end() < end {
            self.forget_before(keep);
            let stop = if self.window.is_some() { end.min(self.end() + (1 << 18)) } else { end };
            self.extend(stop, budget)?;
        }
        Ok(())
    }

    /// The last heap in `low..=high` that has `value`.
    pub fn last_with(&self, value: u32, low: u64, high: u64, meter: &mut Meter) -> Result<Option<u64>> {
        let found = match &self.kernel {
            Kernel::Split(store, _) | Kernel::Mex(store, _) => each_width!(store.cells(), cells => {
                let cells = &cells[(low - store.start()) as usize..=(high - store.start()) as usize];
                cells.iter().rposition(|cell| cell.widen() == value).map(|place| low + place as u64)
            }),
            Kernel::Outcomes(bits, _) => {
                let mut words = bits.words(value == 0, low, high).filter(|(_, word)| value < 2 && *word != 0);
                words.next_back().map(|(base, word)| base + u64::from(word.ilog2()))
            }
        };
        meter.spend(high - found.unwrap_or(low) + 8).map(|()| found)
    }

    /// How many heaps in `low..=high` have each value, from 0 up.
    pub fn counts(&self, low: u64, high: u64, meter: &mut Meter) -> Result<Vec<u64>> {
        let mut counts = vec![0; 2];
        for from in (low..=high).step_by(1 << 20) {
            let to = high.min(from + (1 << 20) - 1);
            meter.spend(to - from)?;
            match &self.kernel {
                Kernel::Split(store, _) | Kernel::Mex(store, _) => each_width!(store.cells(), cells => {
                    let cells = &cells[(from - store.start()) as usize..=(to - store.start()) as usize];
                    counts.resize(counts.len().max(cells.iter().max().map_or(0, |cell| cell.widen() as usize + 1)), 0);
                    cells.iter().for_each(|cell| counts[cell.widen() as usize] += 1);
                }),
                Kernel::Outcomes(bits, _) => {
                    let lost: u64 = self.isa.run(
                        #[inline(always)]
                        || bits.words(true, from, to).map(|(_, word)| u64::from(word.count_ones())).sum(),
                    );
                    counts[0] += lost;
                    counts[1] += to - from + 1 - lost;
                }
            }
        }
        Ok(counts)
    }

    /// [`counts`](Self::counts) as bands, each heap counted `times`.
    pub fn bands(&self, low: u64, high: u64, times: &UBig, meter: &mut Meter) -> Result<Vec<Band>> {
        let counts = self.counts(low, high, meter)?;
        let (mut bands, mut lease, mut first) = (Vec::new(), meter.budget().lease(), 0);
        for alike in counts.chunk_by(|a, b| a == b) {
            meter.spend(8)?;
            if alike[0] > 0 && !times.is_zero() {
                lease
                    .push(&mut bands, Band { len: alike.len().into(), ..Band::single(big(first), times * alike[0]) })?;
            }
            first += alike.len() as u64;
        }
        Ok(bands)
    }
}

impl Values for Tape {
    #[inline]
    fn value(&mut self, heap: &UBig, _: &mut Meter) -> Result<UBig> {
        Ok(self.get(clamped(heap)).into())
    }

    fn last_candidate(&self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<UBig>> {
        let Ok(value) = value.try_into() else { return Ok(None) };
        Ok(self.last_with(value, clamped(low), clamped(high), meter)?.map(big))
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        let counts = self.counts(clamped(low), clamped(high), meter)?;
        Ok(usize::try_from(value).ok().and_then(|value| counts.get(value).copied()).unwrap_or(0).into())
    }

    fn histogram(&self, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<Option<Vec<Band>>> {
        self.bands(clamped(low), clamped(high), &UBig::ONE, meter).map(Some)
    }
}
