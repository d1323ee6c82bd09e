//! The values of positions: in a plain array where the positions lie close, and in hash tables elsewhere.

use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;

use super::{MemoCell, Node};

/// The tables grow one at a time, so that growing never needs much more memory, nor stops the search for long.
const SHARD_BITS: u32 = 4;
/// What the array may cost for each position that is known.
const MOST_BYTES_A_POSITION: u64 = 128;
const VACANT: Node = Node::MAX;

pub struct Memo<C> {
    /// The positions from 0 up. The shards hold only larger ones.
    dense: Vec<C>,
    shards: [MemoShard<C>; 1 << SHARD_BITS],
    len: u64,
    largest: Node,
    lease: Lease,
}

/// A table with linear probing.
#[derive(Default)]
struct MemoShard<C> {
    entries: Vec<Entry<C>>,
    used: usize,
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Entry<C> {
    node: Node,
    cell: C,
}

#[inline]
fn hash(node: Node) -> u64 {
    let mixed = node.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

#[inline]
fn shard_of(node: Node) -> usize {
    (hash(node) >> (u64::BITS - SHARD_BITS)) as usize
}

impl<C: MemoCell> MemoShard<C> {
    /// The place of `node`, or the vacant one where it would go. In an empty table it is past the end.
    #[inline]
    fn place(&self, node: Node) -> usize {
        let mut place = ((u128::from(hash(node) << SHARD_BITS) * self.entries.len() as u128) >> u64::BITS) as usize;
        while self.entries.get(place).is_some_and(|entry| entry.node != node && entry.node != VACANT) {
            place = if place + 1 == self.entries.len() { 0 } else { place + 1 };
        }
        place
    }

    fn bytes(&self) -> u64 {
        size_of_val(&self.entries[..]) as u64
    }
}

impl<C: MemoCell> Memo<C> {
    pub(super) fn new(budget: &Budget) -> Self {
        let shards = std::array::from_fn(|_| MemoShard { entries: Vec::new(), used: 0 });
        Self { dense: Vec::new(), shards, len: 0, largest: 0, lease: budget.lease() }
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, node: Node) -> C {
        if node < self.dense.len() as u64 {
            return self.dense[node as usize];
        }
        let shard = &self.shards[shard_of(node)];
        shard.entries.get(shard.place(node)).map_or(C::default(), |entry| entry.cell)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, node: Node, cell: C) -> Result<()> {
        if node >= self.dense.len() as u64 {
            return self.set_in_a_shard(node, cell);
        }
        self.len += u64::from(std::mem::replace(&mut self.dense[node as usize], cell) == C::default());
        Ok(())
    }

    pub(super) fn forget(&mut self, node: Node) {
        if self.get(node) != C::default() {
            self.set(node, C::default()).expect("a position that is known has its place");
            self.len -= 1;
        }
    }

    fn set_in_a_shard(&mut self, node: Node, cell: C) -> Result<()> {
        let shard = &mut self.shards[shard_of(node)];
        let place = shard.place(node);
        if shard.entries.get(place).is_none_or(|entry| entry.node == VACANT) {
            self.largest = self.largest.max(node);
            if 4 * (shard.used + 1) > 3 * shard.entries.len() {
                self.make_room(shard_of(node))?;
                return self.set(node, cell);
            }
            shard.used += 1;
        }
        self.len += u64::from({ shard.entries[place].cell } == C::default());
        shard.entries[place] = Entry { node, cell };
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, index: usize) -> Result<()> {
        let span = self.largest.saturating_add(self.largest / 16 + 1);
        let is_close = span.saturating_mul(size_of::<C>() as u64) <= (self.len + 16) * MOST_BYTES_A_POSITION;
        if let Some(span) = usize::try_from(span).ok().filter(|_| is_close)
            && self.lease.reserve(&mut self.dense, span).is_ok()
        {
            self.dense.resize(span, C::default());
            for shard in self.shards.iter_mut().map(std::mem::take) {
                let known = shard.entries.iter().filter(|entry| entry.node != VACANT);
                known.for_each(|entry| self.dense[entry.node as usize] = entry.cell);
                self.lease.release(shard.bytes());
            }
            return Ok(());
        }
        let len = self.shards[index].entries.len();
        let entries = self.lease.filled(Entry { node: VACANT, cell: C::default() }, len + len / 2 + 16)?;
        let shard = &mut self.shards[index];
        self.lease.release(shard.bytes());
        for entry in std::mem::replace(&mut shard.entries, entries).into_iter().filter(|entry| entry.node != VACANT) {
            let place = shard.place(entry.node);
            shard.entries[place] = entry;
        }
        Ok(())
    }
}
