//! Plain loops over arrays, which the compiler turns into whatever vectors the target has.

use super::{Block, LANES, Lanes, pack};

/// Two registers on most processors. Narrower arrays are not vectorised, and wider ones run out of registers.
const WIDTH: usize = 32;

type Vector = [u8; WIDTH];

#[derive(Clone, Copy)]
pub(in super::super) struct Portable;

#[inline(always)]
fn vector_of(byte: impl Fn(usize) -> u8) -> Vector {
    let mut vector = [0; WIDTH];
    for (lane, place) in vector.iter_mut().enumerate() {
        *place = byte(lane);
    }
    vector
}

impl Lanes for Portable {
    type Vector = Vector;
    const PIECES: usize = LANES / WIDTH;
    const HAS_LOOKUP: bool = false;

    #[inline(always)]
    fn load(self, block: &Block, piece: usize) -> Vector {
        block.as_chunks().0[piece]
    }

    #[inline(always)]
    fn store(self, block: &mut Block, piece: usize, vector: Vector) {
        block.as_chunks_mut().0[piece] = vector;
    }

    #[inline(always)]
    fn store_joined(self, numbers: &mut [u16; LANES], piece: usize, high: Vector, low: Vector) {
        for (lane, number) in numbers.as_chunks_mut::<WIDTH>().0[piece].iter_mut().enumerate() {
            *number = u16::from(high[lane]) << 8 | u16::from(low[lane]);
        }
    }

    #[inline(always)]
    fn repeat(self, bytes: u32) -> Vector {
        let mut vector = [0; WIDTH];
        vector.as_chunks_mut().0.fill(bytes.to_ne_bytes());
        vector
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        vector_of(|lane| a[lane] & b[lane])
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        vector_of(|lane| a[lane] | b[lane])
    }

    #[inline(always)]
    fn xor(self, a: Vector, b: Vector) -> Vector {
        vector_of(|lane| a[lane] ^ b[lane])
    }

    #[inline(always)]
    fn equal(self, a: Vector, b: Vector) -> Vector {
        vector_of(|lane| if a[lane] == b[lane] { u8::MAX } else { 0 })
    }

    #[inline(always)]
    fn signs(self, vector: Vector) -> u64 {
        pack(&vector_of(|lane| vector[lane] >> 7))
    }

    #[inline(always)]
    fn lookup(self, table: &[u8; 16], index: Vector) -> Vector {
        vector_of(|lane| if index[lane] < 0x80 { table[usize::from(index[lane] % 16)] } else { 0 })
    }

    /// Builds the bit from comparisons and doublings, which every vector unit has.
    #[inline(always)]
    fn one_hot(self, index: Vector) -> [Vector; 2] {
        let bit = vector_of(|lane| {
            let bit = (index[lane] & 1) + 1;
            let bit = if index[lane] & 2 == 0 { bit } else { bit << 2 };
            if index[lane] & 4 == 0 { bit } else { bit << 4 }
        });
        let half = self.and(index, [0x88; WIDTH]);
        [self.and(bit, self.equal(half, [0; WIDTH])), self.and(bit, self.equal(half, [8; WIDTH]))]
    }
}
