//! The moves that form no line. They mark single cells, in as many rows ahead as they can reach.

use dashu_int::UBig;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::natural::{big, clamped};
use lastone_lang::expr::{Scope, Var};
use lastone_lang::rules::generate::counting;
use lastone_lang::rules::vectors::Vector;

use super::{Frame, bits_from, is_within, zero_bits};

const WORDS_IN_CACHE: usize = 1 << 21;
const STEPS_OF_A_MISS: u64 = 12;

/// One vector at one `k`.
struct Jump {
    amounts: Vec<u64>,
    /// The move needs heaps that total at least this.
    k: u64,
    taken: u64,
    rows: u64,
}

pub(super) struct Jumps {
    list: Vec<Jump>,
    /// A bit for each cell that a jump wins, in a ring of rows.
    won: Vec<u64>,
    rows: u64,
    words_in_a_row: u64,
}

impl Jumps {
    pub(super) fn new(vectors: &[&Vector], frame: &Frame, lease: &mut Lease, meter: &mut Meter) -> Result<Self> {
        let corner: Vec<UBig> = frame.corner.iter().copied().map(big).collect();
        let (mut list, mut won, mut scope) = (Vec::new(), Vec::new(), Scope::default());
        let (mut rows, words_in_a_row) = (0, frame.width().div_ceil(64));
        for vector in vectors {
            for k in counting(UBig::ONE, vector.largest_k(&corner)) {
                scope.set(Var::Amount, &k);
                let Some(amounts) = vector.amounts(&corner, &scope, meter)? else { continue };
                let amounts: Option<Vec<u64>> = amounts.iter().map(|amount| amount.as_ubig().map(clamped)).collect();
                let amounts = amounts.filter(|amounts| amounts.iter().any(|&amount| amount > 0));
                let amounts =
                    amounts.ok_or_else(|| Error::undecided("undecided: a table needs vectors that only take"))?;
                if frame.holds(&amounts) {
                    let jump = Jump { k: clamped(&k), taken: amounts.iter().sum(), rows: frame.row(&amounts), amounts };
                    // The ring is claimed as it grows, so that one that cannot fit is refused early.
                    let more = (jump.rows + 1).saturating_sub(rows);
                    lease
                        .grow((more * words_in_a_row).saturating_mul(8).saturating_add(32 + 8 * corner.len() as u64))?;
                    rows += more;
                    lease.push(&mut list, jump)?;
                }
            }
        }
        if rows > 0 {
            lease.release(8 * rows * words_in_a_row);
            won = zero_bits(64 * rows * words_in_a_row, lease)?;
        }
        Ok(Self { list, won, rows, words_in_a_row })
    }

    /// The work of one [`mark`](Self::mark). Each jump writes to another row, which in a large ring misses the cache.
    pub(super) fn work_of_marking(&self) -> u64 {
        let steps_a_jump = if self.won.len() > WORDS_IN_CACHE { STEPS_OF_A_MISS } else { 1 };
        self.list.len() as u64 * steps_a_jump
    }

    /// The bit of the first cell of `row`.
    #[inline]
    pub(super) fn start_of_row(&self, row: u64) -> u64 {
        row.checked_rem(self.rows).map_or(0, |row| 64 * self.words_in_a_row * row)
    }

    #[inline]
    pub(super) fn marks_from(&self, bit: u64) -> u64 {
        if self.list.is_empty() { 0 } else { bits_from(&self.won, bit) }
    }

    pub(super) fn any_is_legal(&self, heaps: &[u64]) -> bool {
        let total = heaps.iter().sum();
        self.list.iter().any(|jump| jump.k <= total && is_within(&jump.amounts, heaps))
    }

    /// Marks the cells with a move to `heaps`, in the row from the bit `start`, that total at most `most`.
    #[inline]
    pub(super) fn mark(&mut self, frame: &Frame, start: u64, heaps: &[u64], most: u64) {
        let (total, row_len) = (heaps.iter().sum::<u64>(), 64 * self.words_in_a_row);
        for jump in self.list.iter().filter(|jump| (jump.k..=most).contains(&(total + jump.taken))) {
            let mut places = itertools::izip!(&jump.amounts, heaps, &frame.corner);
            if places.all(|(amount, heap, largest)| amount + heap <= *largest) {
                let bit = start + jump.rows * row_len + heaps[frame.along] + jump.amounts[frame.along];
                let bit = bit.checked_sub(self.rows * row_len).unwrap_or(bit);
                self.won[(bit / 64) as usize] |= 1 << (bit % 64);
            }
        }
    }

    /// Frees the row from the bit `start` for a later one. Returns the work.
    #[inline]
    pub(super) fn clear_row(&mut self, start: u64) -> u64 {
        if self.list.is_empty() {
            return 0;
        }
        self.won[(start / 64) as usize..][..self.words_in_a_row as usize].fill(0);
        self.words_in_a_row / 8
    }
}
