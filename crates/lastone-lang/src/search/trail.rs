//! The stack of a search. A line of play may be as long as the memo is large, so a position on it takes a few bytes.

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;

use super::Node;

/// Numbers in pieces of 15 bits, the lowest first. The top bit of a piece says that it is not its number's first.
pub(super) struct Trail {
    pieces: Vec<u16>,
    lease: Lease,
}

const BITS: u32 = 15;
const CONTINUES: u16 = 1 << BITS;

impl Trail {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { pieces: Vec::new(), lease: budget.lease() }
    }

    pub(super) fn is_long(&self) -> bool {
        self.pieces.len() > 1 << 20
    }

    #[inline]
    pub(super) fn push(&mut self, node: Node, sofar: u64, cursor: &[u64]) -> Result<()> {
        let most = self.pieces.len() + (cursor.len() + 2) * u64::BITS.div_ceil(BITS) as usize;
        self.lease.reserve(&mut self.pieces, most)?;
        cursor.iter().for_each(|place| self.write(*place));
        self.write(sofar);
        self.write(node);
        Ok(())
    }

    /// The last position, and what was seen of its options. It restores the cursor.
    #[inline]
    pub(super) fn pop(&mut self, cursor: &mut [u64]) -> Option<(Node, u64)> {
        if self.pieces.is_empty() {
            return None;
        }
        let frame = (self.read(), self.read());
        cursor.iter_mut().rev().for_each(|place| *place = self.read());
        Some(frame)
    }

    #[inline]
    fn write(&mut self, mut number: u64) {
        self.pieces.push(number as u16 & !CONTINUES);
        while number >> BITS > 0 {
            number >>= BITS;
            self.pieces.push(number as u16 | CONTINUES);
        }
    }

    #[inline]
    fn read(&mut self) -> u64 {
        let mut number = 0;
        while let Some(piece) = self.pieces.pop() {
            number = number << BITS | u64::from(piece & !CONTINUES);
            if piece & CONTINUES == 0 {
                break;
            }
        }
        number
    }
}
