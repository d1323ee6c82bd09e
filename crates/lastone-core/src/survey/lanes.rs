//! Many small subtraction games at once, one in each lane of a vector.
//!
//! A game's window is one word for each Grundy value, with a bit for each of the last heaps that has that value. A heap
//! gets a value if no lower value took it and the word, masked by the amounts, is 0. The values are handed out one
//! after another for a whole word of heaps, so only those that occur cost anything.

use std::ops::{BitAnd, BitOr, Not, Shl};

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_kernels::isa::Isa;

use super::history::{Cycles, History, OUTCOMES, PLANES};

/// Enough vectors side by side that no step waits for the one before it.
const LANES: usize = 32;
/// A game that needs more heaps leaves its lane unsettled, since it would keep the others waiting.
const MOST_HEAPS: u64 = 1 << 17;

/// The proved cycles of each of `games`, which have bit `k - 1` for each amount `k`, if `heaps` heaps prove them.
pub(super) fn cycles(
    games: &[u64],
    misere: bool,
    heaps: u64,
    isa: Isa,
    budget: &Budget,
) -> Result<Vec<Option<Cycles>>> {
    let (budget, heaps) = (&budget.without_timeout(), heaps.min(MOST_HEAPS));
    if games.iter().all(|amounts| amounts >> u32::BITS == 0) {
        isa.run(
            #[inline(always)]
            || settle::<u32>(games, misere, heaps, budget),
        )
    } else {
        isa.run(
            #[inline(always)]
            || settle::<u64>(games, misere, heaps, budget),
        )
    }
}

#[inline(always)]
fn settle<W: Word>(games: &[u64], misere: bool, heaps: u64, budget: &Budget) -> Result<Vec<Option<Cycles>>> {
    let (mut found, mut waiting) = (vec![None; games.len()], games.iter().copied().enumerate());
    let (mut lanes, mut meter, mut lease) = (GameLanes::<W>::new(misere), budget.meter(), budget.lease());
    let mut histories: [History; LANES] = std::array::from_fn(|_| History::default());
    let mut playing: [Option<usize>; LANES] = [None; LANES];
    loop {
        for lane in 0..LANES {
            if playing[lane].is_none() {
                let next = waiting.next();
                playing[lane] = next.map(|(game, _)| game);
                let amounts = next.map_or(0, |(_, amounts)| amounts);
                lanes.start(lane, amounts);
                histories[lane].start(amounts, misere);
            }
        }
        if playing.iter().all(Option::is_none) {
            return Ok(found);
        }
        meter.spend(1 << 10)?;
        let planes = lanes.next_heaps();
        for (lane, history) in histories.iter_mut().enumerate() {
            let Some(game) = playing[lane] else { continue };
            let has_room = history.push(std::array::from_fn(|plane| planes[plane][lane]), &mut lease).is_ok();
            let cycles = if has_room { history.cycles() } else { None };
            if cycles.is_some() || !has_room || history.heaps() >= heaps {
                found[game] = cycles.filter(|&cycles| history.heaps_needed(cycles) <= heaps);
                playing[lane] = None;
            }
        }
    }
}

trait Word:
    Copy
    + Eq
    + From<bool>
    + Into<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
{
    const BITS: u32;
    const ZERO: Self;

    fn truncated(bits: u64) -> Self;
}

impl Word for u32 {
    const BITS: u32 = Self::BITS;
    const ZERO: Self = 0;

    #[inline(always)]
    fn truncated(bits: u64) -> Self {
        bits as Self
    }
}

impl Word for u64 {
    const BITS: u32 = Self::BITS;
    const ZERO: Self = 0;

    #[inline(always)]
    fn truncated(bits: u64) -> Self {
        bits
    }
}

/// In every word of heaps, the latest is bit 0.
struct GameLanes<W> {
    misere: bool,
    amounts: [W; LANES],
    /// The heaps of the next word that cannot get value 0: in misère play, those without a move.
    barred: [W; LANES],
    /// By value. A set of 64 amounts has values up to 64.
    windows: [[W; LANES]; 65],
    /// The windows from this value on are 0.
    values: usize,
}

impl<W: Word> GameLanes<W> {
    #[inline(always)]
    fn new(misere: bool) -> Self {
        Self { misere, amounts: [W::ZERO; LANES], barred: [W::ZERO; LANES], windows: [[W::ZERO; LANES]; 65], values: 0 }
    }

    /// Puts a game at heap 0 in `lane`, or leaves it idle with no amounts.
    #[inline(always)]
    fn start(&mut self, lane: usize, amounts: u64) {
        self.amounts[lane] = W::truncated(amounts);
        if self.misere && amounts != 0 {
            self.barred[lane] = !W::ZERO << (W::BITS - 1 - amounts.trailing_zeros());
        }
        for window in &mut self.windows[..self.values] {
            window[lane] = W::ZERO;
        }
    }

    /// The next 64 heaps of every lane, in the planes that a [`History`] keeps.
    #[inline(always)]
    fn next_heaps(&mut self) -> [[u64; LANES]; PLANES] {
        let mut planes = [[0; LANES]; PLANES];
        for word in (0..u64::BITS / W::BITS).rev() {
            for (plane, part) in planes.iter_mut().zip(&self.next_word()) {
                for lane in 0..LANES {
                    plane[lane] |= part[lane].into() << (word * W::BITS);
                }
            }
        }
        planes
    }

    #[inline(always)]
    fn next_word(&mut self) -> [[W; LANES]; PLANES] {
        let mut planes = [[W::ZERO; LANES]; PLANES];
        let mut taken = std::mem::replace(&mut self.barred, [W::ZERO; LANES]);
        let mut value = 0;
        loop {
            let window = slide(self.windows[value], self.amounts, taken);
            self.windows[value] = window;
            let mut digits = value;
            while digits != 0 {
                unite(&mut planes[digits.trailing_zeros() as usize], &window);
                digits &= digits - 1;
            }
            unite(&mut taken, &window);
            value += 1;
            if self.misere || taken.iter().fold(!W::ZERO, |all, &heaps| all & heaps) == !W::ZERO {
                break;
            }
        }
        self.windows[value..self.values.max(value)].fill([W::ZERO; LANES]);
        self.values = value;
        planes[OUTCOMES] = self.windows[0];
        planes
    }
}

/// Moves one value's windows on by a whole word of heaps, of which `taken` have a lower value.
#[inline(always)]
fn slide<W: Word>(mut window: [W; LANES], amounts: [W; LANES], taken: [W; LANES]) -> [W; LANES] {
    for bit in (0..W::BITS).rev() {
        let heap = W::from(true) << bit;
        for lane in 0..LANES {
            let is_free = (window[lane] & amounts[lane]) | (taken[lane] & heap) == W::ZERO;
            window[lane] = window[lane] << 1 | W::from(is_free);
        }
    }
    window
}

#[inline(always)]
fn unite<W: Word>(heaps: &mut [W; LANES], more: &[W; LANES]) {
    for lane in 0..LANES {
        heaps[lane] = heaps[lane] | more[lane];
    }
}
