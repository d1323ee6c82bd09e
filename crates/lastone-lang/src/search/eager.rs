//! An arena for move generators that cannot stop and go on later.

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;

use super::interner::Interner;
use super::{Arena, Halt, Listing, Node};

/// Positions written as bytes.
pub trait Generator {
    fn is_misere(&self) -> bool;

    /// Visits each option of a position until `visit` returns false, and returns whether it got to the end.
    fn for_each_option(
        &self,
        key: &[u8],
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> Result<bool>,
    ) -> Result<bool>;
}

/// Looks first at the options that play has met, since one of them may win. The others wait, and the last is tried first.
pub struct Eager<G> {
    pub generator: G,
    pub interner: Interner,
    /// The options that wait, each followed by its length.
    waiting: Vec<u8>,
    lease: Lease,
}

const LENGTH_BYTES: usize = size_of::<usize>();

impl<G> Eager<G> {
    pub fn new(generator: G, budget: &Budget) -> Self {
        Self { generator, interner: Interner::new(budget), waiting: Vec::new(), lease: budget.lease() }
    }

    /// The same positions under another generator, so that one which borrows need not be kept.
    pub fn with<H>(self, generator: H) -> Eager<H> {
        Eager { generator, interner: self.interner, waiting: self.waiting, lease: self.lease }
    }

    /// The position at which a search starts.
    pub fn root(&mut self, key: &[u8]) -> Result<Node> {
        self.waiting.clear();
        self.interner.node_of(key)
    }
}

impl<G: Generator> Arena for Eager<G> {
    type Gain = ();

    /// Where the position's waiting options start, and where they end, or 0 before they are all made.
    fn cursor_len(&self) -> usize {
        2
    }

    fn is_misere(&self) -> bool {
        self.generator.is_misere()
    }

    fn options(
        &mut self,
        node: Node,
        cursor: &mut [u64],
        is_fresh: bool,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Node], &()) -> bool,
    ) -> Result<Listing, Halt> {
        let Self { generator, interner, waiting, lease } = self;
        if is_fresh {
            cursor[0] = waiting.len() as u64;
        }
        let start = cursor[0] as usize;
        if cursor[1] == 0 {
            waiting.truncate(start);
            let is_finished =
                generator.for_each_option(interner.bytes_of(node), meter, &mut |key| match interner.find(key) {
                    Some(met) => Ok(visit(&[met], &())),
                    None => {
                        lease.reserve(waiting, waiting.len() + key.len() + LENGTH_BYTES)?;
                        waiting.extend_from_slice(key);
                        waiting.extend_from_slice(&key.len().to_le_bytes());
                        Ok(true)
                    }
                })?;
            if !is_finished {
                waiting.truncate(start);
                return Ok(Listing::Stopped);
            }
        } else {
            waiting.truncate(cursor[1] as usize);
        }
        while let Some((before, len)) = waiting[start..].split_last_chunk() {
            let key = &before[before.len() - usize::from_le_bytes(*len)..];
            meter.spend(32 + key.len() as u64)?;
            if !visit(&[interner.node_of(key)?], &()) {
                cursor[1] = waiting.len() as u64;
                return Ok(Listing::Stopped);
            }
            waiting.truncate(waiting.len() - key.len() - LENGTH_BYTES);
        }
        Ok(Listing::Finished)
    }
}
