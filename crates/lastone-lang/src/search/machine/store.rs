//! States as nodes: packed in the node itself, or else written as bytes and numbered.

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;

use super::layout::{BitLayout, Field, Packing, bits_of, mask};
use crate::expr::Sort;
use crate::expr::compile::Registers;
use crate::search::Node;
use crate::search::interner::{Interner, read_word, write_word};

/// The most bytes that a number takes in a key.
const WORD_BYTES: usize = 10;

pub(super) struct StateStore {
    pub layout: Option<BitLayout>,
    pub sorts: Vec<Sort>,
    pub has_player: bool,
    /// A variable whose field was too narrow, and the bits that it needed.
    pub outgrown: Option<(usize, u32)>,
    interner: Interner,
    key: Vec<u8>,
    lease: Lease,
}

impl StateStore {
    pub(super) fn new(layout: Option<BitLayout>, sorts: Vec<Sort>, has_player: bool, budget: &Budget) -> Self {
        Self {
            layout,
            sorts,
            has_player,
            outgrown: None,
            interner: Interner::new(budget),
            key: Vec::new(),
            lease: budget.lease(),
        }
    }

    /// Puts the state of `node` in the registers, with its lists on the stack.
    #[inline(always)]
    pub(super) fn load(&self, node: Node, registers: &mut Registers, meter: &mut Meter) {
        let Some(layout) = &self.layout else { return self.load_bytes(node, registers, meter) };
        registers.numbers[Registers::PLAYER] = 1 + (node & layout.player) as i64;
        for (variable, (Field { shift, shape }, sort)) in layout.fields.iter().zip(&self.sorts).enumerate() {
            let (slot, start, mut word) = (Registers::slot_of(variable), registers.items.len(), node >> shift);
            match shape {
                Packing::Cells { bits, .. } if *sort == Sort::Number => {
                    registers.numbers[slot] = (word & mask(*bits)) as i64;
                    continue;
                }
                Packing::Cells { len, bits } => {
                    registers.items.extend((0..*len).map(|place| (word >> (place * bits) & mask(*bits)) as i64));
                }
                Packing::Subset(all) => {
                    word &= mask(all.len() as u32);
                    registers.items.extend((0..word.count_ones()).map(|_| {
                        let place = word.trailing_zeros();
                        word &= word - 1;
                        all[place as usize]
                    }));
                }
            }
            registers.lists[slot] = registers.since(start);
        }
    }

    fn load_bytes(&self, node: Node, registers: &mut Registers, meter: &mut Meter) {
        let key = &mut self.interner.bytes_of(node);
        if self.has_player {
            registers.numbers[Registers::PLAYER] = 1 + read_word(key) as i64;
        }
        for (variable, sort) in self.sorts.iter().enumerate() {
            let (slot, start, word) = (Registers::slot_of(variable), registers.items.len(), read_word(key));
            if *sort == Sort::Number {
                registers.numbers[slot] = word as i64;
                continue;
            } else if registers.make_room(word as usize, meter) {
                let mut below = 0;
                registers.items.extend((0..word).map(|_| {
                    below = (read_word(key) as i64).wrapping_add(if *sort == Sort::Bag { below } else { 0 });
                    below
                }));
            }
            registers.lists[slot] = registers.since(start);
        }
    }

    /// The node of a whole state, unless the layout does not hold it. `items` gives each variable's numbers.
    #[inline]
    pub(super) fn node_of<'a>(
        &mut self,
        is_second_player: bool,
        items: impl Fn(usize, Sort) -> &'a [i64],
    ) -> Result<Option<Node>> {
        if let Some(layout) = &self.layout {
            let mut node = layout.player & u64::from(is_second_player);
            for (variable, field) in layout.fields.iter().enumerate() {
                let items = items(variable, self.sorts[variable]);
                let Some(word) = field.shape.pack(items) else {
                    self.outgrown = Some((variable, bits_of(items.iter().copied().max().unwrap_or(0))));
                    return Ok(None);
                };
                node |= word << field.shift;
            }
            return Ok(Some(node));
        }
        self.key.clear();
        self.key.extend(self.has_player.then_some(u8::from(is_second_player)));
        for (variable, sort) in self.sorts.iter().enumerate() {
            let (items, mut below) = (items(variable, *sort), 0);
            let longest = self.key.len() + WORD_BYTES * (items.len() + 1);
            self.lease.reserve(&mut self.key, longest)?;
            if *sort != Sort::Number {
                write_word(items.len() as u64, &mut self.key);
            }
            for item in items {
                write_word(item.wrapping_sub(below) as u64, &mut self.key);
                below = if *sort == Sort::Bag { *item } else { 0 };
            }
        }
        self.interner.node_of(&self.key).map(Some)
    }
}
