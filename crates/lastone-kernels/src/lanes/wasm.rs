//! The vector operations in WebAssembly.
#![allow(unused_unsafe, reason = "only the transmutes need it here")]

use std::arch::wasm32::*;
use std::mem::transmute;

use super::{Block, LANES, Lanes};

#[derive(Clone, Copy)]
pub(in super::super) struct Portable;

impl Lanes for Portable {
    type Vector = v128;
    const PIECES: usize = 4;

    intrinsics! {
        fn load(block: &Block, piece: usize) -> v128 { transmute::<[u8; 16], v128>(block.as_chunks().0[piece]) }
        fn store(block: &mut Block, piece: usize, vector: v128) {
            block.as_chunks_mut().0[piece] = transmute::<v128, [u8; 16]>(vector);
        }
        fn store_joined(numbers: &mut [u16; LANES], piece: usize, high: v128, low: v128) {
            let joined = [
                u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(low, high),
                u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(low, high),
            ];
            numbers.as_chunks_mut().0[piece] = transmute::<[v128; 2], [u16; 16]>(joined);
        }
        fn repeat(bytes: u32) -> v128 { u32x4_splat(bytes) }
        fn and(a: v128, b: v128) -> v128 { v128_and(a, b) }
        fn or(a: v128, b: v128) -> v128 { v128_or(a, b) }
        fn xor(a: v128, b: v128) -> v128 { v128_xor(a, b) }
        fn equal(a: v128, b: v128) -> v128 { u8x16_eq(a, b) }
        fn signs(vector: v128) -> u64 { u8x16_bitmask(vector).into() }
        fn lookup(table: &[u8; 16], index: v128) -> v128 {
            u8x16_swizzle(transmute::<[u8; 16], v128>(*table), v128_and(index, u8x16_splat(0x8f)))
        }
    }
}
