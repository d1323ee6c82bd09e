//! The vector operations on x86-64.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Block, LANES, Lanes};
use crate::isa::{Avx2, Avx512, Ssse3};

impl Lanes for Ssse3 {
    type Vector = __m128i;
    const PIECES: usize = 4;

    intrinsics! {
        fn load(block: &Block, piece: usize) -> __m128i { transmute::<[u8; 16], __m128i>(block.as_chunks().0[piece]) }
        fn store(block: &mut Block, piece: usize, vector: __m128i) {
            block.as_chunks_mut().0[piece] = transmute::<__m128i, [u8; 16]>(vector);
        }
        fn store_joined(numbers: &mut [u16; LANES], piece: usize, high: __m128i, low: __m128i) {
            let joined = [_mm_unpacklo_epi8(low, high), _mm_unpackhi_epi8(low, high)];
            numbers.as_chunks_mut().0[piece] = transmute::<[__m128i; 2], [u16; 16]>(joined);
        }
        fn repeat(bytes: u32) -> __m128i { _mm_set1_epi32(bytes as i32) }
        fn and(a: __m128i, b: __m128i) -> __m128i { _mm_and_si128(a, b) }
        fn or(a: __m128i, b: __m128i) -> __m128i { _mm_or_si128(a, b) }
        fn xor(a: __m128i, b: __m128i) -> __m128i { _mm_xor_si128(a, b) }
        fn equal(a: __m128i, b: __m128i) -> __m128i { _mm_cmpeq_epi8(a, b) }
        fn signs(vector: __m128i) -> u64 { u64::from(_mm_movemask_epi8(vector) as u16) }
        fn lookup(table: &[u8; 16], index: __m128i) -> __m128i {
            _mm_shuffle_epi8(transmute::<[u8; 16], __m128i>(*table), index)
        }
    }
}

impl Lanes for Avx2 {
    type Vector = __m256i;
    const PIECES: usize = 2;

    intrinsics! {
        fn load(block: &Block, piece: usize) -> __m256i {
            transmute::<[u8; 32], __m256i>(block.as_chunks().0[piece])
        }
        fn store(block: &mut Block, piece: usize, vector: __m256i) {
            block.as_chunks_mut().0[piece] = transmute::<__m256i, [u8; 32]>(vector);
        }
        fn store_joined(numbers: &mut [u16; LANES], piece: usize, high: __m256i, low: __m256i) {
            let joined = [_mm256_unpacklo_epi8(low, high), _mm256_unpackhi_epi8(low, high)];
            numbers.as_chunks_mut().0[piece] = transmute::<[__m256i; 2], [u16; 32]>(joined);
        }
        fn repeat(bytes: u32) -> __m256i { _mm256_set1_epi32(bytes as i32) }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn xor(a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn equal(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi8(a, b) }
        fn signs(vector: __m256i) -> u64 { u64::from(_mm256_movemask_epi8(vector) as u32) }
        fn lookup(table: &[u8; 16], index: __m256i) -> __m256i {
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(*table)), index)
        }
    }
}

impl Lanes for Avx512 {
    type Vector = __m512i;
    const PIECES: usize = 1;

    intrinsics! {
        fn load(block: &Block, _piece: usize) -> __m512i { transmute::<Block, __m512i>(*block) }
        fn store(block: &mut Block, _piece: usize, vector: __m512i) { *block = transmute::<__m512i, Block>(vector) }
        fn store_joined(numbers: &mut [u16; LANES], _piece: usize, high: __m512i, low: __m512i) {
            let joined = [_mm512_unpacklo_epi8(low, high), _mm512_unpackhi_epi8(low, high)];
            *numbers = transmute::<[__m512i; 2], [u16; LANES]>(joined);
        }
        fn repeat(bytes: u32) -> __m512i { _mm512_set1_epi32(bytes as i32) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn or_both(vector: __m512i, a: __m512i, b: __m512i) -> __m512i { _mm512_ternarylogic_epi32::<0xf8>(vector, a, b) }
        fn equal(a: __m512i, b: __m512i) -> __m512i { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)) }
        fn add_where(block: &mut Block, places: u64, bits: u8) {
            let added = _mm512_maskz_set1_epi8(places, bits as i8);
            *block = transmute::<__m512i, Block>(_mm512_or_si512(transmute::<Block, __m512i>(*block), added));
        }
        fn signs(vector: __m512i) -> u64 { _mm512_movepi8_mask(vector) }
        fn lookup(table: &[u8; 16], index: __m512i) -> __m512i {
            _mm512_shuffle_epi8(_mm512_broadcast_i32x4(transmute::<[u8; 16], __m128i>(*table)), index)
        }
    }
}

impl Avx512 {
    /// Where each lane stands in a table of 1024 bits: the byte `high % 64 + 8 * (low & 8)`, and in it the bit `low % 8`.
    ///
    /// `low` is below 128.
    #[inline(always)]
    pub(in super::super) fn places_in_table(self, [low, high]: [__m512i; 2]) -> [__m512i; 2] {
        // SAFETY: `self` exists only on a processor with these instructions, and none of them touches memory.
        unsafe {
            let byte = _mm512_ternarylogic_epi32::<0xd8>(high, _mm512_slli_epi16::<3>(low), self.splat(0xc0));
            [byte, _mm512_shuffle_epi8(_mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64), low)]
        }
    }

    /// The lanes whose places in `table` are set.
    #[inline(always)]
    pub(in super::super) fn members(self, table: [__m512i; 2], [byte, bit]: [__m512i; 2]) -> u64 {
        // SAFETY: as above.
        unsafe { _mm512_test_epi8_mask(_mm512_permutex2var_epi8(table[0], byte, table[1]), bit) }
    }

    /// Stores the `chosen` lanes at the start of `block`, whose other bytes may change too.
    #[inline(always)]
    pub(in super::super) fn store_chosen(self, block: &mut Block, chosen: u64, vector: __m512i) {
        // SAFETY: as above.
        self.store(block, 0, unsafe { _mm512_mask_compress_epi8(vector, chosen, vector) });
    }
}
