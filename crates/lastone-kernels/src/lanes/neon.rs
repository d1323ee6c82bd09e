//! The vector operations on 64-bit ARM.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{Block, LANES, Lanes};

#[derive(Clone, Copy)]
pub(in super::super) struct Portable;

impl Lanes for Portable {
    type Vector = uint8x16_t;
    const PIECES: usize = 4;

    intrinsics! {
        fn load(block: &Block, piece: usize) -> uint8x16_t {
            transmute::<[u8; 16], uint8x16_t>(block.as_chunks().0[piece])
        }
        fn store(block: &mut Block, piece: usize, vector: uint8x16_t) {
            block.as_chunks_mut().0[piece] = transmute::<uint8x16_t, [u8; 16]>(vector);
        }
        fn store_joined(numbers: &mut [u16; LANES], piece: usize, high: uint8x16_t, low: uint8x16_t) {
            let joined = [vzip1q_u8(low, high), vzip2q_u8(low, high)];
            numbers.as_chunks_mut().0[piece] = transmute::<[uint8x16_t; 2], [u16; 16]>(joined);
        }
        fn repeat(bytes: u32) -> uint8x16_t { vreinterpretq_u8_u32(vdupq_n_u32(bytes)) }
        fn and(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vandq_u8(a, b) }
        fn or(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vorrq_u8(a, b) }
        fn xor(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { veorq_u8(a, b) }
        fn equal(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vceqq_u8(a, b) }
        fn signs(vector: uint8x16_t) -> u64 {
            let places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let bits = vandq_u8(vcltzq_s8(vreinterpretq_s8_u8(vector)), places);
            u64::from(vaddvq_u16(vreinterpretq_u16_u8(vzip1q_u8(bits, vextq_u8::<8>(bits, bits)))))
        }
        fn lookup(table: &[u8; 16], index: uint8x16_t) -> uint8x16_t {
            vqtbl1q_u8(transmute::<[u8; 16], uint8x16_t>(*table), vandq_u8(index, vdupq_n_u8(0x8f)))
        }
    }
}
