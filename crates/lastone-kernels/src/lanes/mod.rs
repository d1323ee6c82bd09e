//! The few vector operations that the kernels are written in, for each instruction set.
//!
//! Data comes in blocks of 64 bytes. A block is one vector in AVX-512, two in AVX2, and four everywhere else.
#![allow(unsafe_code)]

/// Defines methods that are nothing but intrinsics.
#[allow(unused_macros, reason = "some targets have only the plain loops")]
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) $(-> $result)? {
            // SAFETY: `self` exists only on a processor with these instructions, none of them touches memory,
            // and every transmute is between plain integers of one size.
            unsafe { $body }
        }
    )*};
}

// What every processor of the target has, and so needs no token.
#[cfg_attr(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"), path = "neon.rs")]
#[cfg_attr(all(target_arch = "wasm32", target_feature = "simd128"), path = "wasm.rs")]
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(test)]
mod tests;

pub(crate) use self::portable::Portable;

pub(crate) const LANES: usize = 64;

pub(crate) type Block = [u8; LANES];

/// Starts at a cache line, so that none of its blocks straddles two.
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub T);

/// Eight bits for the numbers 0 to 7, then eight for 8 to 15.
const ONE_HOT: [[u8; 16]; 2] =
    [[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128]];

/// The bits of each byte, one to a byte.
static UNPACKED: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte / 2] << 8 | (byte % 2) as u64;
        byte += 1;
    }
    table
};

/// The operations of one instruction set. A value exists only on a processor that has them.
pub(crate) trait Lanes: Copy {
    type Vector: Copy;
    /// The vectors in a block, and the bytes in each.
    const PIECES: usize;
    const WIDTH: usize = LANES / Self::PIECES;
    /// Whether `lookup` is a vector instruction. No compiler finds that one by itself.
    const HAS_LOOKUP: bool = true;

    fn load(self, block: &Block, piece: usize) -> Self::Vector;
    fn store(self, block: &mut Block, piece: usize, vector: Self::Vector);
    /// Stores the numbers with these high and low bytes, in any order.
    fn store_joined(self, numbers: &mut [u16; LANES], piece: usize, high: Self::Vector, low: Self::Vector);
    /// Four bytes, over and over.
    fn repeat(self, bytes: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// All ones in the lanes that agree, and 0 in the others.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The top bit of each lane.
    fn signs(self, vector: Self::Vector) -> u64;
    /// `table[index % 16]` in each lane, or 0 where the index has its top bit set.
    fn lookup(self, table: &[u8; 16], index: Self::Vector) -> Self::Vector;

    /// `1 << index` as a low and a high byte, for an index below 16, or 0 where its top bit is set.
    #[inline(always)]
    fn one_hot(self, index: Self::Vector) -> [Self::Vector; 2] {
        [self.lookup(&ONE_HOT[0], index), self.lookup(&ONE_HOT[1], index)]
    }

    /// `vector | (a & b)`.
    #[inline(always)]
    fn or_both(self, vector: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.or(vector, self.and(a, b))
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Vector {
        self.repeat(u32::from_ne_bytes([byte; 4]))
    }

    /// Sets `bits` in the places of `block` that `places` has a bit for.
    #[inline(always)]
    fn add_where(self, block: &mut Block, places: u64, bits: u8) {
        for (eight, byte) in block.as_chunks_mut().0.iter_mut().zip(places.to_le_bytes()) {
            *eight = (u64::from_le_bytes(*eight) | (UNPACKED[usize::from(byte)] * u64::from(bits))).to_le_bytes();
        }
    }

    /// The bits that are set in any lane.
    #[inline(always)]
    fn union(self, vector: Self::Vector) -> u8 {
        let mut block = [0; LANES];
        self.store(&mut block, 0, vector);
        let word = block.as_chunks().0.iter().fold(0, |word, &bytes| word | u64::from_ne_bytes(bytes));
        [32, 16, 8].into_iter().fold(word, |word, half| word | word >> half) as u8
    }

    /// A bit for each place in `block` that holds `byte`.
    #[inline(always)]
    fn places_of(self, block: &Block, byte: u8) -> u64 {
        let mut places = 0;
        for piece in 0..Self::PIECES {
            places |= self.signs(self.equal(self.load(block, piece), self.splat(byte))) << (piece * Self::WIDTH);
        }
        places
    }
}

/// Evaluates `$body`, compiled for `$isa`, with `$lanes` bound to its operations.
macro_rules! with_lanes {
    ($isa:expr, $lanes:ident => $body:expr) => {
        match $isa {
            $crate::isa::Isa::Portable => {
                let $lanes = $crate::lanes::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::isa::Isa::Ssse3($lanes) => $lanes.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::isa::Isa::Avx2($lanes) => $lanes.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::isa::Isa::Avx512($lanes) => $lanes.run(
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(crate) use with_lanes;

/// A block with `byte(lane)` in each lane. Unlike `array::from_fn`, it is always compiled into its caller.
#[inline(always)]
pub(crate) fn block_of(byte: impl Fn(usize) -> u8) -> Block {
    let mut block = [0; LANES];
    for (lane, place) in block.iter_mut().enumerate() {
        *place = byte(lane);
    }
    block
}

#[inline(always)]
pub(crate) fn reversed(block: &Block) -> Block {
    block_of(|lane| block[LANES - 1 - lane])
}

/// Packs up to 64 flags, each 0 or 1, into a word.
#[inline(always)]
pub(crate) fn pack<const N: usize>(flags: &[u8; N]) -> u64 {
    // The product gathers the low bit of each byte in the top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks::<8>().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight))
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
