//! Positions of numbered heaps in a short form, for the searches.

use foldhash::HashMap;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::search::interner::{read_word, write_word};
use smallvec::SmallVec;

use super::heaps::HeapMoves;

/// The heaps of a position, largest first.
pub(super) type Sum = SmallVec<[u32; 6]>;

/// Only so many heaps are compared with each other. Larger ones are seldom alike.
const COMPARED: usize = 48;

/// What can be dropped from a position without changing it as a game, in either convention.
#[derive(Default)]
pub(super) struct Shortener {
    /// For the first heaps, the first that has the same options. That is heap 0 where there is no move.
    twins: Vec<u32>,
    by_options: HashMap<Vec<Sum>, u32>,
    /// The heap whose only option is the end. Two of them cancel.
    one_move: Option<u32>,
}

impl Shortener {
    /// The short form of `position`, whose heaps must be numbered below 2^32.
    pub(super) fn start(&mut self, position: &[usize], heaps: &dyn HeapMoves, meter: &mut Meter) -> Result<Sum> {
        for heap in self.twins.len()..=position.iter().max().map_or(0, |&largest| COMPARED.min(largest)) {
            let mut options = foldhash::HashSet::default();
            heaps.for_each_option(heap, meter, &mut |option| {
                options.insert(self.sum(&[], option));
            })?;
            let mut options = Vec::from_iter(options);
            options.sort_unstable();
            if options == [Sum::new()] {
                self.one_move.get_or_insert(heap as u32);
            }
            self.twins.push(*self.by_options.entry(options).or_insert(heap as u32));
        }
        Ok(self.sum(&[], position))
    }

    fn sum(&self, rest: &[u32], more: &[usize]) -> Sum {
        let twin = |&heap: &usize| self.twins.get(heap).copied().unwrap_or(heap as u32);
        let mut sum: Sum = rest.iter().copied().chain(more.iter().map(twin).filter(|&heap| heap != 0)).collect();
        sum.sort_unstable_by(|a, b| b.cmp(a));
        // No heap with a move is smaller, so its copies stand last.
        let copies = sum.iter().rev().take_while(|&&heap| Some(heap) == self.one_move).count();
        sum.truncate(sum.len() - copies / 2 * 2);
        sum
    }

    /// Visits the options of `sum` until `visit` returns false, and returns whether it got to the end.
    pub(super) fn for_each_option(
        &self,
        sum: &Sum,
        heaps: &dyn HeapMoves,
        meter: &mut Meter,
        mut visit: impl FnMut(Sum) -> Result<bool>,
    ) -> Result<bool> {
        let (mut goes_on, own_meter) = (Ok(true), &mut meter.budget().meter());
        // Equal heaps have the same moves.
        for place in (0..sum.len()).filter(|&place| sum.get(place + 1) != Some(&sum[place])) {
            let mut rest = sum.clone();
            heaps.for_each_option(rest.remove(place) as usize, meter, &mut |option| {
                if matches!(goes_on, Ok(true)) {
                    goes_on = own_meter.spend(24 + 4 * rest.len() as u64).and_then(|()| visit(self.sum(&rest, option)));
                }
            })?;
            if !matches!(goes_on, Ok(true)) {
                break;
            }
        }
        goes_on
    }
}

/// Writes `sum` over what `key` held.
pub(super) fn written<'a>(sum: &Sum, key: &'a mut Vec<u8>) -> &'a [u8] {
    key.clear();
    sum.iter().for_each(|&heap| write_word(heap.into(), key));
    key
}

pub(super) fn read(mut key: &[u8]) -> Sum {
    std::iter::from_fn(|| (!key.is_empty()).then(|| read_word(&mut key) as u32)).collect()
}
