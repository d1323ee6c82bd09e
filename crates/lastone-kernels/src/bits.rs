//! One bit a heap, set where the heap loses.

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;

use crate::shifts::Shifts;

/// The heaps from [`start`](Self::start) up to [`end`](Self::end), which are multiples of 64.
///
/// The bits are kept as bytes, so that a kernel can load them at any multiple of 8.
pub struct Bits {
    bytes: Vec<u8>,
    start: u64,
    lease: Lease,
}

impl Bits {
    const PADDING: usize = Shifts::PADDING;

    pub fn new(budget: &Budget) -> Self {
        Self { bytes: vec![0; Self::PADDING], start: 0, lease: budget.lease() }
    }

    #[inline(always)]
    pub fn end(&self) -> u64 {
        self.start + 8 * (self.bytes.len() - Self::PADDING) as u64
    }

    #[inline]
    pub fn get(&self, heap: u64) -> bool {
        self.bytes[Self::PADDING + ((heap - self.start) / 8) as usize] >> (heap % 8) & 1 == 1
    }

    pub fn reserve_to(&mut self, end: u64) -> Result<()> {
        let len = usize::try_from(end.saturating_sub(self.start).div_ceil(8)).unwrap_or(usize::MAX);
        self.lease.reserve(&mut self.bytes, len.saturating_add(Self::PADDING))
    }

    /// Appends 64 heaps, for which room was reserved.
    #[inline(always)]
    pub fn push(&mut self, word: u64) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    /// Appends the blocks up to `end`, for which room was reserved. The heaps below `first_playable` count as won.
    pub fn extend(&mut self, shifts: &mut Shifts, first_playable: u64, end: u64, meter: &mut Meter) -> Result<()> {
        let (len, start) = (self.bytes.len(), self.end());
        for base in (start..end.min(first_playable)).step_by(64) {
            self.push(!u64::MAX.unbounded_shl((first_playable - base).min(64) as u32));
        }
        self.bytes.resize(len + (end - start) as usize / 8, 0);
        shifts.decide(self.bytes.as_chunks_mut().0, len / 8, meter).inspect_err(|_| self.bytes.truncate(len))
    }

    /// Lets go of the heaps below `heap`, once they are at least half of all.
    pub fn forget_before(&mut self, heap: u64) {
        let count = heap.min(self.end()).saturating_sub(self.start) / 64 * 64;
        if 2 * count >= self.end() - self.start {
            self.bytes.drain(..count as usize / 8);
            self.start += count;
        }
    }

    /// The first heap of each word that meets `low..=high`, with the bits in that range that equal `wanted`.
    #[inline(always)]
    pub fn words(&self, wanted: bool, low: u64, high: u64) -> impl DoubleEndedIterator<Item = (u64, u64)> {
        let (words, _) = self.bytes[Self::PADDING..].as_chunks::<8>();
        let (first, last) = (low / 64, high / 64);
        let words = &words[(first - self.start / 64) as usize..=(last - self.start / 64) as usize];
        words.iter().enumerate().map(move |(index, word)| {
            let place = first + index as u64;
            let from_low = if place == first { !0 << (low % 64) } else { !0 };
            let to_high = if place == last { !0 >> (63 - high % 64) } else { !0 };
            let word = u64::from_le_bytes(*word);
            (place * 64, if wanted { word } else { !word } & from_low & to_high)
        })
    }
}
