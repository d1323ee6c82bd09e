//! Each operation of each instruction set against its definition, lane by lane.

use super::*;
use crate::isa::Isa;

#[inline(always)]
fn check<L: Lanes>(lanes: L, a: &Block, b: &Block, c: &Block) {
    let table = c.first_chunk().unwrap();
    let index = block_of(|lane| a[lane] & 0x8f);
    let (mut found, mut joined) = ([[0; LANES]; 9], [0; LANES]);
    for piece in 0..L::PIECES {
        let (x, y, z) = (lanes.load(a, piece), lanes.load(b, piece), lanes.load(c, piece));
        let [lower, upper] = lanes.one_hot(lanes.load(&index, piece));
        let (both, either, differing) = (lanes.and(x, y), lanes.or(x, y), lanes.xor(x, y));
        let (equal, looked_up, repeated) = (lanes.equal(x, y), lanes.lookup(table, x), lanes.repeat(0x0403_0201));
        let results = [both, either, differing, lanes.or_both(x, y, z), equal, looked_up, repeated, lower, upper];
        for (block, result) in found.iter_mut().zip(results) {
            lanes.store(block, piece, result);
        }
        lanes.store_joined(&mut joined, piece, x, y);
        assert_eq!(lanes.union(both), (0..L::WIDTH).fold(0, |bits, lane| bits | found[0][piece * L::WIDTH + lane]));
    }
    let one_hot = |lane: usize| 1u16.unbounded_shl(index[lane].into()).to_le_bytes();
    let expected = [
        block_of(|lane| a[lane] & b[lane]),
        block_of(|lane| a[lane] | b[lane]),
        block_of(|lane| a[lane] ^ b[lane]),
        block_of(|lane| a[lane] | b[lane] & c[lane]),
        block_of(|lane| u8::MAX * u8::from(a[lane] == b[lane])),
        block_of(|lane| if a[lane] < 128 { table[usize::from(a[lane] % 16)] } else { 0 }),
        block_of(|lane| 0x0403_0201u32.to_ne_bytes()[lane % 4]),
        block_of(|lane| one_hot(lane)[0]),
        block_of(|lane| one_hot(lane)[1]),
    ];
    assert_eq!(found, expected);

    let mut pairs: [u16; LANES] = std::array::from_fn(|lane| u16::from_be_bytes([a[lane], b[lane]]));
    pairs.sort_unstable();
    joined.sort_unstable();
    assert_eq!(joined, pairs);

    let (equal, mut added) = (pack(&block_of(|lane| u8::from(a[lane] == b[lane]))), *c);
    assert_eq!(lanes.places_of(&expected[2], 0), equal);
    lanes.add_where(&mut added, equal, 0x82);
    assert_eq!(added, block_of(|lane| c[lane] | expected[4][lane] & 0x82));
}

#[test]
fn every_instruction_set_does_the_same() {
    for (isa, seed) in Isa::available().into_iter().flat_map(|isa| (0..40u32).map(move |seed| (isa, seed))) {
        let mixed = |salt: u32| {
            block_of(|lane| ((lane as u32 * 41 + seed * 7 + salt).pow(2).wrapping_mul(0x9e37_79b9) >> 24) as u8)
        };
        let (a, c) = (mixed(1), mixed(2));
        let b = block_of(|lane| if c[lane] % 3 == 0 { a[lane] } else { c[LANES - 1 - lane] & 1 << (seed % 8) });
        with_lanes!(isa, lanes => check(lanes, &a, &b, &c));
    }
}
