//! What a search can work out: outcomes, lengths, Grundy values and leads.

use dashu_int::IBig;
use lastone_base::budget::Lease;

use super::memo::Memo;
use super::{Halt, Listing, Look, Measure, MemoCell, Node};
use crate::program::Verdict;

/// The cells below this are unknown and open.
const FIRST: u64 = 2;

/// Who wins, and in how many moves if the winner hurries and the loser stalls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Race {
    pub verdict: Verdict,
    pub moves: u64,
}

impl Race {
    /// The race in a cell that is neither unknown nor open.
    #[inline]
    pub fn of(cell: impl MemoCell) -> Self {
        match (cell.into() - FIRST).checked_sub(1) {
            None => Self { verdict: Verdict::Tie, moves: 0 },
            Some(code) => Self { verdict: if code % 2 == 1 { Verdict::Win } else { Verdict::Lose }, moves: code / 2 },
        }
    }

    #[inline]
    pub(super) fn cell<C: MemoCell>(self) -> Result<C, Halt> {
        let code = match self.verdict {
            Verdict::Tie => 0,
            verdict => 1 + 2 * self.moves + u64::from(verdict == Verdict::Win),
        };
        C::try_from(FIRST + code).map_err(|_| Halt::Overflow)
    }

    /// How good a move to a position with this race is for the player who makes it. It is never 0.
    #[inline]
    pub fn merit(self) -> u64 {
        match self.verdict {
            Verdict::Win => 1 + self.moves,
            Verdict::Tie => TIED,
            Verdict::Lose => 2 * TIED - self.moves,
        }
    }
}

const TIED: u64 = 1 << 44;

/// Who wins. The record of a position is a set of flags.
#[derive(Default)]
pub struct Outcomes {
    /// Whether some option led back to a position on the way to it.
    pub has_met_a_cycle: bool,
}

impl Outcomes {
    const OPEN: u8 = 1;
    const TIE: u8 = 2;
    const LOSE: u8 = 3;
    const WIN: u8 = 4;
}

impl<Gain> Measure<Gain> for Outcomes {
    type Cell = u8;

    #[inline(always)]
    fn look(&mut self, seen: &mut u64, option: &[Node], _: &Gain, memo: &Memo<u8>, _: &mut Lease) -> Look {
        let cell = memo.get(option[0]);
        if cell == 0 {
            return Look::Needs(option[0]);
        }
        *seen |= 1 << cell;
        self.has_met_a_cycle |= cell == Self::OPEN;
        if cell == Self::LOSE { Look::Enough } else { Look::Next }
    }

    #[inline]
    fn end(&mut self, seen: u64, listing: Listing, is_misere: bool) -> Result<u8, Halt> {
        let has = |cell: u8| seen >> cell & 1 == 1;
        Ok(match listing {
            Listing::Ended(verdict) => Race { verdict, moves: 0 }.cell()?,
            _ if has(Self::LOSE) || (seen == 0 && is_misere) => Self::WIN,
            _ if has(Self::OPEN) => Self::OPEN,
            _ if has(Self::TIE) => Self::TIE,
            _ => Self::LOSE,
        })
    }

    #[inline]
    fn above(cell: u8) -> Option<u8> {
        (cell == Self::LOSE).then_some(Self::WIN)
    }
}

/// The whole [`Race`]. The record is twice the cell of the best option, plus 1 if some option is open.
#[derive(Default)]
pub struct Lengths;

impl<Gain> Measure<Gain> for Lengths {
    type Cell = u32;
    const COUNTS_MOVES: bool = true;

    #[inline]
    fn look(&mut self, best: &mut u64, option: &[Node], _: &Gain, memo: &Memo<u32>, _: &mut Lease) -> Look {
        let cell = u64::from(memo.get(option[0]));
        match cell {
            0 => return Look::Needs(option[0]),
            1 => *best |= 1,
            _ if Race::of(cell) == (Race { verdict: Verdict::Lose, moves: 0 }) => {
                *best = 2 * cell;
                return Look::Enough;
            }
            _ if *best < 2 || Race::of(cell).merit() > Race::of(*best / 2).merit() => *best = 2 * cell + *best % 2,
            _ => {}
        }
        Look::Next
    }

    fn end(&mut self, best: u64, listing: Listing, is_misere: bool) -> Result<u32, Halt> {
        let race = match listing {
            Listing::Ended(verdict) => Race { verdict, moves: 0 },
            _ if best == 0 => Race { verdict: if is_misere { Verdict::Win } else { Verdict::Lose }, moves: 0 },
            _ if best % 2 == 1 => return Ok(u32::open()),
            _ => Race { verdict: Race::of(best / 2).verdict.opposite(), moves: Race::of(best / 2).moves + 1 },
        };
        race.cell()
    }
}

/// Grundy values. The record is twice a mask of the small values reached, or odd once it points into `reached`.
#[derive(Default)]
pub struct Grundy {
    reached: Vec<u32>,
    seen: Vec<bool>,
}

impl Grundy {
    pub fn value(cell: u32) -> u32 {
        cell - FIRST as u32
    }

    #[inline(never)]
    fn list(&mut self, record: &mut u64, value: u32, lease: &mut Lease) -> Result<(), Halt> {
        if record.is_multiple_of(2) {
            let mask = std::mem::replace(record, 2 * self.reached.len() as u64 + 1) / 2;
            (0..63)
                .filter(|small| mask >> small & 1 == 1)
                .try_for_each(|small| lease.push(&mut self.reached, small))?;
        }
        lease.push(&mut self.reached, value)?;
        Ok(lease.reserve(&mut self.seen, self.reached.len() - (*record / 2) as usize + 1)?)
    }
}

impl<Gain> Measure<Gain> for Grundy {
    type Cell = u32;

    #[inline(always)]
    fn look(&mut self, record: &mut u64, option: &[Node], _: &Gain, memo: &Memo<u32>, lease: &mut Lease) -> Look {
        let mut value = 0;
        for &heap in option {
            match memo.get(heap) {
                0 => return Look::Needs(heap),
                1 => return Look::Halted(Halt::Cycle(heap)),
                cell => value ^= Self::value(cell),
            }
        }
        if value < 63 && record.is_multiple_of(2) {
            *record |= 2 << value;
            return Look::Next;
        }
        self.list(record, value, lease).map_or_else(Look::Halted, |()| Look::Next)
    }

    #[inline]
    fn end(&mut self, record: u64, _: Listing, _: bool) -> Result<u32, Halt> {
        if record.is_multiple_of(2) {
            return Ok((record / 2).trailing_ones() + FIRST as u32);
        }
        let reached = self.reached.drain((record / 2) as usize..);
        self.seen.clear();
        self.seen.resize(reached.len() + 1, false);
        reached.for_each(|value| self.seen.get_mut(value as usize).into_iter().for_each(|seen| *seen = true));
        u32::try_from(self.seen.iter().take_while(|seen| **seen).count() as u64 + FIRST).map_err(|_| Halt::Overflow)
    }
}

/// The lead of the player to move, while that fits in a word. The record is the best cell.
#[derive(Default)]
pub struct Leads;

impl Leads {
    /// Leads of either sign take turns, so that small ones are short on the trail.
    #[inline]
    pub fn value(cell: u64) -> i64 {
        let code = cell - FIRST;
        (code >> 1) as i64 ^ -((code & 1) as i64)
    }
}

impl Measure<i64> for Leads {
    type Cell = u64;

    #[inline(always)]
    fn look(&mut self, best: &mut u64, option: &[Node], gain: &i64, memo: &Memo<u64>, _: &mut Lease) -> Look {
        let lead = match memo.get(option[0]) {
            0 => return Look::Needs(option[0]),
            1 => return Look::Halted(Halt::Cycle(option[0])),
            cell => gain.checked_sub(Self::value(cell)).filter(|lead| lead.unsigned_abs() < i64::MAX as u64),
        };
        let Some(lead) = lead else { return Look::Halted(Halt::Overflow) };
        if *best == 0 || lead > Self::value(*best) {
            *best = ((lead << 1) ^ (lead >> 63)) as u64 + FIRST;
        }
        Look::Next
    }

    #[inline]
    fn end(&mut self, best: u64, _: Listing, _: bool) -> Result<u64, Halt> {
        Ok(best.max(FIRST))
    }
}

/// Leads of any size. A cell, and the record, point into the list of them.
#[derive(Default)]
pub struct LongLeads(Vec<IBig>);

impl LongLeads {
    pub fn value(&self, cell: u64) -> IBig {
        (cell - FIRST).checked_sub(1).map_or(IBig::ZERO, |index| self.0[index as usize].clone())
    }
}

impl Measure<IBig> for LongLeads {
    type Cell = u64;

    fn look(&mut self, best: &mut u64, option: &[Node], gain: &IBig, memo: &Memo<u64>, lease: &mut Lease) -> Look {
        let lead = match memo.get(option[0]) {
            0 => return Look::Needs(option[0]),
            1 => return Look::Halted(Halt::Cycle(option[0])),
            cell => gain - self.value(cell),
        };
        if *best == 0 || lead > self.value(*best) {
            let bytes = dashu_base::BitTest::bit_len(&lead) as u64 / 8;
            if let Err(error) = lease.grow(bytes).and_then(|()| lease.push(&mut self.0, lead)) {
                return Look::Halted(error.into());
            }
            *best = self.0.len() as u64 + FIRST;
        }
        Look::Next
    }

    fn end(&mut self, best: u64, _: Listing, _: bool) -> Result<u64, Halt> {
        Ok(best.max(FIRST))
    }
}
