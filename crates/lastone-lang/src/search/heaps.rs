//! Single heaps of one-line rules as an arena. Its search visits only the sizes that play can reach.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::natural::{big, clamped, small};
use smallvec::SmallVec;

use super::interner::Interner;
use super::{Arena, Descent, Grundy, Halt, Lengths, Listing, Node, Race};
use crate::rules::{Moves, Turn};

/// A smaller heap is its own node. Others are numbered from here on.
const NUMBERED: Node = 1 << 62;
/// What a new size counts against the allowance, where a look at an option counts 1.
const OPENING: u64 = 8;

/// Grundy values of heaps.
pub struct Reachable {
    arena: Sizes,
    values: Descent<Grundy, u32>,
}

struct Sizes {
    moves: Moves,
    is_misere: bool,
    /// The first and last amount of each run, where the moves only take constant amounts.
    runs: Option<Vec<(u64, u64)>>,
    large: Interner,
    allowance: u64,
}

impl Reachable {
    pub fn new(moves: &Moves, budget: &Budget) -> Self {
        Self { arena: Sizes::new(moves, false, budget), values: Descent::new(budget) }
    }

    /// The value of `heap`, or undecided if that means opening more than about `allowance` new sizes.
    pub fn value_within(&mut self, heap: &UBig, allowance: u64, meter: &mut Meter) -> Result<u32> {
        self.arena.allowance = allowance.saturating_mul(2 * OPENING);
        let root = node_of(heap, &mut self.arena.large)?;
        self.values.value(&mut self.arena, root, meter).map(Grundy::value).map_err(Halt::into_error)
    }
}

/// Who wins a lone heap under `moves` that never split it, and in how many moves.
pub fn race(moves: &Moves, heap: &UBig, is_misere: bool, meter: &mut Meter) -> Result<Race> {
    let mut arena = Sizes::new(moves, is_misere, meter.budget());
    let root = node_of(heap, &mut arena.large)?;
    Descent::<Lengths, u32>::new(meter.budget()).value(&mut arena, root, meter).map(Race::of).map_err(Halt::into_error)
}

fn node_of(heap: &UBig, large: &mut Interner) -> Result<Node> {
    match small(heap).filter(|heap| *heap < NUMBERED) {
        Some(heap) => Ok(heap),
        None => large.node_of(&heap.to_le_bytes()).map(|number| NUMBERED + number),
    }
}

#[inline]
fn use_up(allowance: &mut u64, work: u64) -> Result<()> {
    *allowance = allowance.checked_sub(work).ok_or_else(|| Error::undecided("too many sizes to search"))?;
    Ok(())
}

impl Sizes {
    fn new(moves: &Moves, is_misere: bool, budget: &Budget) -> Self {
        let runs = moves.plain_takes().and_then(|amounts| amounts.constants()).map(|constants| {
            let runs = constants.runs().iter().map(|(first, last)| (clamped(first), clamped(last)));
            runs.chain(constants.tail().map(|first| (clamped(first), u64::MAX))).collect()
        });
        Self { moves: moves.clone(), is_misere, runs, large: Interner::new(budget), allowance: u64::MAX }
    }

    #[inline(never)]
    fn generated(
        &mut self,
        node: Node,
        place: &mut u64,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[Node]) -> bool,
    ) -> Result<bool> {
        let Self { moves, large, allowance, .. } = self;
        let heap = node.checked_sub(NUMBERED).map_or(big(node), |number| UBig::from_le_bytes(large.bytes_of(number)));
        let skipped = std::mem::take(place);
        moves.for_each_rest(&heap, &Turn::default(), meter, |parts| {
            if *place >= skipped {
                use_up(allowance, 1)?;
                let parts = parts.iter().map(|part| node_of(part, large)).collect::<Result<SmallVec<[Node; 3]>>>()?;
                if !visit(if parts.is_empty() { &[0] } else { &parts }) {
                    return Ok(false);
                }
            }
            *place += 1;
            Ok(true)
        })
    }
}

impl Arena for Sizes {
    type Gain = ();

    /// The amount where the amounts are constants, and otherwise the number of options before.
    fn cursor_len(&self) -> usize {
        1
    }

    fn is_misere(&self) -> bool {
        self.is_misere
    }

    #[inline(always)]
    fn options(
        &mut self,
        node: Node,
        cursor: &mut [u64],
        is_fresh: bool,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Node], &()) -> bool,
    ) -> Result<Listing, Halt> {
        use_up(&mut self.allowance, if is_fresh { OPENING } else { 0 })?;
        let Some(runs) = self.runs.as_ref().filter(|_| node < NUMBERED) else {
            let is_finished = self.generated(node, &mut cursor[0], meter, &mut |parts| visit(parts, &()))?;
            return Ok(if is_finished { Listing::Finished } else { Listing::Stopped });
        };
        let from = cursor[0];
        for &(first, last) in
            runs[runs.partition_point(|(_, last)| *last < from)..].iter().take_while(|run| run.0 <= node)
        {
            for take in first.max(from)..last.min(node) + 1 {
                meter.spend(2)?;
                use_up(&mut self.allowance, 1)?;
                if !visit(&[node - take], &()) {
                    cursor[0] = take;
                    return Ok(Listing::Stopped);
                }
            }
        }
        Ok(Listing::Finished)
    }
}
