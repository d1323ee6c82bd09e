//! Numbers for positions that do not fit in a word, and the bytes that such positions are written in.

use std::hash::BuildHasher;

use dashu_int::UBig;
use lastone_base::advice::Shortage;
use lastone_base::budget::{Budget, Lease};
use lastone_base::error::{Error, Result};
use lastone_base::natural::{big, small};

use super::Node;

/// Numbers strings of bytes from 0 up, as they come.
pub struct Interner {
    bytes: Vec<u8>,
    /// Where each string ends.
    ends: Vec<usize>,
    /// With linear probing: half of a hash above the string's number plus 1, or 0.
    slots: Vec<u64>,
    lease: Lease,
}

impl Interner {
    pub fn new(budget: &Budget) -> Self {
        Self { bytes: Vec::new(), ends: Vec::new(), slots: Vec::new(), lease: budget.lease() }
    }

    #[inline]
    pub fn bytes_of(&self, node: Node) -> &[u8] {
        let index = node as usize;
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn find(&self, key: &[u8]) -> Option<Node> {
        self.probe(key, tag_of(key)).ok()
    }

    #[inline]
    pub fn node_of(&mut self, key: &[u8]) -> Result<Node> {
        let tag = tag_of(key);
        if 4 * (self.ends.len() + 1) > 3 * self.slots.len() {
            self.grow()?;
        }
        self.probe(key, tag).or_else(|vacant| {
            let end = self.bytes.len() + key.len();
            self.lease.reserve(&mut self.bytes, end)?;
            self.lease.push(&mut self.ends, end)?;
            self.bytes.extend_from_slice(key);
            self.slots[vacant] = tag << 32 | self.ends.len() as u64;
            Ok(self.ends.len() as Node - 1)
        })
    }

    /// The number of `key`, or else the vacant slot for it.
    #[inline]
    fn probe(&self, key: &[u8], tag: u64) -> Result<Node, usize> {
        let mut place = home(tag, &self.slots);
        while let Some(&slot) = self.slots.get(place).filter(|slot| **slot != 0) {
            let node = Node::from(slot as u32) - 1;
            if slot >> 32 == tag && self.bytes_of(node) == key {
                return Ok(node);
            }
            place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
        }
        Err(place)
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let len = self.slots.len() + self.slots.len() / 2 + 64;
        if u32::try_from(len).is_err() {
            return Err(Error::short_of(
                Shortage::Theory,
                "undecided: the search has more positions than it can number",
            ));
        }
        let old = std::mem::replace(&mut self.slots, self.lease.filled(0, len)?);
        self.lease.release(size_of_val(&old[..]) as u64);
        for slot in old.into_iter().filter(|slot| *slot != 0) {
            let mut place = home(slot >> 32, &self.slots);
            while self.slots[place] != 0 {
                place = if place + 1 == len { 0 } else { place + 1 };
            }
            self.slots[place] = slot;
        }
        Ok(())
    }
}

#[inline]
fn tag_of(key: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key) >> 32
}

#[inline]
fn home(tag: u64, slots: &[u64]) -> usize {
    ((tag * slots.len() as u64) >> 32) as usize
}

/// Seven bits a byte, the lowest first.
#[inline]
pub fn write_word(mut word: u64, key: &mut Vec<u8>) {
    while word > 0x7f {
        key.push(word as u8 | 0x80);
        word >>= 7;
    }
    key.push(word as u8);
}

#[inline]
pub fn read_word(key: &mut &[u8]) -> u64 {
    let (mut word, mut shift) = (0, 0);
    while let Some(byte) = key.split_off_first() {
        word |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if *byte <= 0x7f {
            break;
        }
    }
    word
}

/// A number past 64 bits is the two bytes of a padded 0, its length and its bytes.
pub fn write_number(number: &UBig, key: &mut Vec<u8>) {
    if let Some(word) = small(number) {
        return write_word(word, key);
    }
    let bytes = number.to_le_bytes();
    key.extend_from_slice(&[0x80, 0]);
    write_word(bytes.len() as u64, key);
    key.extend_from_slice(&bytes);
}

pub fn read_number(key: &mut &[u8]) -> UBig {
    let Some(rest) = key.strip_prefix(&[0x80, 0]) else { return big(read_word(key)) };
    *key = rest;
    let len = read_word(key) as usize;
    UBig::from_le_bytes(key.split_off(..len).unwrap_or_default())
}
