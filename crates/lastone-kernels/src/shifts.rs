//! Losing heaps 64 at a time: a heap wins where some amount leads to a losing bit.
//!
//! An amount can be applied at once to as many heaps as it is large, so the amounts are sorted into tiers by size.

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;

use crate::isa::Isa;
use crate::lanes::{Aligned, LANES, Lanes, ones, with_lanes};

/// The words that the tiers take at once.
const QUARTER: usize = 4;
const WORDS: usize = 16;
const TILE: usize = 512;

/// Eight heaps to a byte, so that a word can be loaded at any multiple of 8.
pub type Word = [u8; 8];

pub struct Shifts {
    isa: Isa,
    /// How many of the amounts are in use.
    active: usize,
    small: Small,
    /// Amounts from 64 to 255, which look back a word at a time.
    medium: Vec<usize>,
    large: Tier<QUARTER>,
    huge: Tier<WORDS>,
    /// Amounts that reach back a whole tile. Neighbours read much the same bytes, which stay in the cache that way.
    distant: Offsets,
    lease: Lease,
}

/// The amounts below 64, which reach from a word into itself.
struct Small {
    amounts: u64,
    /// The heaps of the next word that they have already won.
    carry: u64,
    /// Whether the last block had many losing heaps.
    is_dense: bool,
    /// Earlier answers of [`Self::walk`], by the heaps that were won.
    walked: Box<[(u64, (u64, u64)); 1024]>,
}

/// The whole bytes of some amounts in rising order, by the bits left over: those with the same shift need only one.
type Offsets = [Vec<usize>; 8];

/// Amounts that reach back at least `N` words.
#[derive(Default)]
struct Tier<const N: usize> {
    offsets: Offsets,
    /// A bit for each shift that has offsets.
    shifts: u64,
    /// For each shift, the last word that it was applied to.
    spilled: [u64; 8],
}

impl Shifts {
    /// Heaps are decided in multiples of this.
    pub const BLOCK: u64 = 64 * WORDS as u64;
    /// The bytes of zeros before heap 0. An amount that reaches past them meets no heap in the current tile.
    pub const PADDING: usize = 8 * (TILE + WORDS);

    pub fn new(isa: Isa, budget: &Budget) -> Self {
        let small = Small { amounts: 0, carry: 0, is_dense: false, walked: Box::new([Small::ALL_WON; _]) };
        let (large, huge, distant) = Default::default();
        Self { isa, active: 0, small, medium: Vec::new(), large, huge, distant, lease: budget.lease() }
    }

    /// Takes on the new ones among `amounts`, a rising list that only ever grows.
    pub fn take_on(&mut self, amounts: &[u64]) -> Result<()> {
        for &amount in &amounts[self.active..] {
            if amount >= 64 * TILE as u64 {
                self.lease.push(&mut self.distant[(amount % 8) as usize], (amount / 8) as usize)?;
            } else if amount < 64 {
                self.small.amounts |= 1 << amount;
                self.small.walked.fill(Small::ALL_WON);
            } else if amount < 64 * QUARTER as u64 {
                self.medium.push(amount as usize);
            } else if amount < 64 * WORDS as u64 {
                self.large.add(amount as usize, &mut self.lease)?;
            } else {
                self.huge.add(amount as usize, &mut self.lease)?;
            }
            self.active += 1;
        }
        Ok(())
    }

    /// Decides the `words` from `first` on, which are whole blocks. Those before it have a bit for each losing heap.
    ///
    /// The others come with a bit for each heap that is won already, and leave with one for each that loses.
    pub fn decide(&mut self, words: &mut [Word], first: usize, meter: &mut Meter) -> Result<()> {
        with_lanes!(self.isa, lanes => {
            self.small.resume_after(u64::from_le_bytes(words[first - 1]));
            self.large.resume_after(words[..first].as_flattened());
            self.huge.resume_after(words[..first].as_flattened());
            for start in (first..words.len()).step_by(TILE) {
                let end = words.len().min(start + TILE);
                meter.spend(((8 + self.active as u64 / 8) * (end - start) as u64) / 4)?;
                let (before, tile) = words[..end].split_at_mut(start);
                add_distant_wins(lanes, &self.distant, before.as_flattened(), tile);
                for block in (start..end).step_by(WORDS) {
                    self.decide_block(&mut words[..block + WORDS]);
                }
            }
            Ok(())
        })
    }

    /// Decides the last block of `words`.
    #[inline(always)]
    fn decide_block(&mut self, words: &mut [Word]) {
        let (start, mut losers) = (words.len() - WORDS, 0);
        if self.active == self.small.amounts.count_ones() as usize {
            for word in &mut words[start..] {
                let lost = self.small.settle(u64::from_le_bytes(*word));
                losers += lost.count_ones();
                *word = lost.to_le_bytes();
            }
        } else {
            let by_huge = self.huge.won(words[..start].as_flattened());
            for (by_huge, start) in by_huge.as_chunks::<QUARTER>().0.iter().zip((start..).step_by(QUARTER)) {
                let by_large = self.large.won(words[..start].as_flattened());
                // The last quarter's words, and then this one's.
                let near: &mut [Word; 2 * QUARTER] =
                    words[start - QUARTER..].first_chunk_mut().expect("blocks are whole");
                for index in 0..QUARTER {
                    let word = |at: usize| u64::from_le_bytes(near[at % (2 * QUARTER)]);
                    let mut won = word(QUARTER + index) | by_huge[index] | by_large[index];
                    for &amount in &self.medium {
                        let at = QUARTER + index - amount / 64;
                        won |= shifted(word(at - 1), word(at), amount % 64);
                    }
                    let lost = self.small.settle(won);
                    losers += lost.count_ones();
                    near[QUARTER + index] = lost.to_le_bytes();
                }
            }
        }
        self.small.is_dense = losers > 6 * WORDS as u32;
    }
}

/// `word` moved up by `shift` places, with the top of the word `before` it moving in.
#[inline(always)]
fn shifted(before: u64, word: u64, shift: usize) -> u64 {
    word << shift | before >> 1 >> (63 - shift)
}

/// Adds to `tile`, which follows `bytes`, the heaps that the amounts of `distant` win.
#[inline(always)]
fn add_distant_wins<L: Lanes>(lanes: L, distant: &Offsets, bytes: &[u8], tile: &mut [Word]) {
    const AT_ONCE: usize = 8;
    // It starts a block early, for the bits that the shift moves in.
    let len = 1 + size_of_val(tile) / LANES;
    for (shift, offsets) in distant.iter().enumerate().filter(|(_, offsets)| !offsets.is_empty()) {
        let mut any = Aligned([[0; LANES]; 1 + 8 * TILE / LANES]);
        let any = &mut any.0[..len];
        for some in offsets[..offsets.partition_point(|offset| offset + LANES <= bytes.len())].chunks(AT_ONCE) {
            let source = |index: usize| {
                &bytes[bytes.len() - LANES - some[index.min(some.len() - 1)]..].as_chunks::<LANES>().0[..len]
            };
            let sources = [source(0), source(1), source(2), source(3), source(4), source(5), source(6), source(7)];
            for at in 0..len {
                for piece in 0..L::PIECES {
                    let mut all = lanes.load(&any[at], piece);
                    for source in sources {
                        all = lanes.or(all, lanes.load(&source[at], piece));
                    }
                    lanes.store(&mut any[at], piece, all);
                }
            }
        }
        let (any, _) = any.as_flattened().as_chunks::<8>();
        for (won, (&before, &word)) in tile.iter_mut().zip(any[7..].iter().zip(&any[8..])) {
            let more = shifted(u64::from_le_bytes(before), u64::from_le_bytes(word), shift);
            *won = (u64::from_le_bytes(*won) | more).to_le_bytes();
        }
    }
}

impl<const N: usize> Tier<N> {
    fn add(&mut self, amount: usize, lease: &mut Lease) -> Result<()> {
        self.shifts |= 1 << (amount % 8);
        lease.push(&mut self.offsets[amount % 8], amount / 8)
    }

    #[inline(always)]
    fn resume_after(&mut self, bytes: &[u8]) {
        for (spilled, offsets) in self.spilled.iter_mut().zip(&self.offsets) {
            let last_bytes = offsets.iter().map(|offset| bytes[bytes.len() - offset - 1]);
            *spilled = u64::from(last_bytes.fold(0, |any, byte| any | byte)) << 56;
        }
    }

    /// The heaps that these amounts win among the `N` words after `bytes`.
    #[inline(always)]
    fn won(&mut self, bytes: &[u8]) -> [u64; N] {
        let mut won = [0; N];
        for shift in ones(self.shifts).map(|shift| shift % 8) {
            let mut any = [0u64; N];
            for &offset in &self.offsets[shift] {
                let (words, _) = bytes[bytes.len() - offset..][..8 * N].as_chunks::<8>();
                for (any, word) in any.iter_mut().zip(words) {
                    *any |= u64::from_le_bytes(*word);
                }
            }
            let mut before = [self.spilled[shift]; N];
            before[1..].copy_from_slice(&any[..N - 1]);
            for index in 0..N {
                won[index] |= shifted(before[index], any[index], shift);
            }
            self.spilled[shift] = any[N - 1];
        }
        won
    }
}

impl Small {
    /// An entry of `walked` that is true for any amounts.
    const ALL_WON: (u64, (u64, u64)) = (!0, (0, 0));

    #[inline(always)]
    fn resume_after(&mut self, lost: u64) {
        self.carry = ones(self.amounts).fold(0, |carry, amount| carry | lost >> (64 - amount));
    }

    /// The losing heaps of a word in which `won` are won by the larger amounts.
    #[inline(always)]
    fn settle(&mut self, won: u64) -> u64 {
        let won = won | self.carry;
        if self.amounts == 0 {
            return !won;
        }
        // Dense losing heaps are slow to walk, but come from few amounts, whose words soon repeat.
        let slot = (won.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize;
        let (lost, carry) = if !self.is_dense {
            self.leap(won).unwrap_or_else(|| self.walk(won))
        } else if self.walked[slot].0 == won {
            self.walked[slot].1
        } else {
            self.walked[slot] = (won, self.walk(won));
            self.walked[slot].1
        };
        self.carry = carry;
        lost
    }

    /// From each losing heap in turn, wins those that reach it. Returns the losing heaps and the carry.
    #[inline(always)]
    fn walk(&self, won: u64) -> (u64, u64) {
        let (mut open, mut lost, mut carry) = (!won, 0, 0);
        while open != 0 {
            let heap = open & open.wrapping_neg();
            let reached = u128::from(heap) * u128::from(self.amounts | 1);
            lost |= heap;
            carry |= (reached >> 64) as u64;
            open &= !(reached as u64);
        }
        (lost, carry)
    }

    /// As [`Self::walk`], at once, in the usual case that none of the few open heaps reaches another.
    #[inline(always)]
    fn leap(&self, won: u64) -> Option<(u64, u64)> {
        let (mut amounts, mut reached, mut carry) =
            (Some(self.amounts).filter(|amounts| amounts.count_ones() <= 6)?, 0, 0);
        while amounts != 0 {
            reached |= !won << amounts.trailing_zeros();
            carry |= !won >> (64 - amounts.trailing_zeros());
            amounts &= amounts - 1;
        }
        (reached & !won == 0).then_some((!won, carry))
    }
}
