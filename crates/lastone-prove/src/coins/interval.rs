//! Play from either end: a table over the stretches of the row, one diagonal at a time.
//!
//! A diagonal holds the stretches of one length, from left to right. All have the same moves, so a take is tried on
//! all at once. Old diagonals are dropped where no move reaches them; the best moves stay, a few bits each.

use std::ops::Range;

use foldhash::HashMap;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_lang::rules::coins::{End, Pick};

use super::Spot;
use super::choices::Choices;
use super::key::Key;
use super::plan::{LeadTable, OPENING, ScorePlan};

/// Up to so many takes are tried one by one.
const NARROW: usize = 4;

const ENDS: [End; 2] = [End::Left, End::Right];

/// The best move at `spot` in a row of `count` coins, among the `choices` of its turn. With none, the take is 0.
pub(super) fn best(choices: &Choices, spot: Spot, count: usize) -> Pick {
    let shorter_stretches = if spot.turn == OPENING { 0 } else { spot.len * (2 * count + 3 - spot.len) / 2 };
    let choice = choices.get(shorter_stretches + spot.start);
    Pick::new(choice / 2, ENDS[choice % 2])
}

/// For each turn and stretch, twice the best take, plus 1 if it is from the right.
pub(super) fn best_moves<K: Key>(plan: &mut ScorePlan, coins: &[i128], budget: &Budget) -> Result<Vec<Choices>> {
    let (mut meter, mut lease, count) = (budget.meter(), budget.lease(), coins.len());
    let mut diagonals: Vec<Vec<Vec<K>>> = vec![Vec::new(); plan.turn_count()];
    let mut choices = vec![Choices::new(2 * plan.largest_take() + 1); plan.turn_count()];
    let mut windows: HashMap<(usize, usize), [Window<K>; 2]> = HashMap::default();
    let mut sums = lease.filled(0, count + 1)?;
    let mut best = [lease.filled(K::NONE, count + 1)?, lease.filled(K::NONE, count + 1)?];
    let (mut spans, kept) = (Vec::new(), plan.reach() + NARROW + 1);
    // A table that cannot fit is refused before any of it is computed.
    let stretches =
        |turn: usize| (0..=count).filter(|&len| plan.holds(turn, len)).map(|len| (count + 1 - len) as u64).sum();
    if plan.turn_count() > OPENING + 1 {
        budget.lease().grow(choices[OPENING + 1].bytes_for(stretches(OPENING + 1)))?;
    }
    for len in 0..=count {
        for turn in 0..plan.turn_count() {
            if !plan.holds(turn, len) {
                continue;
            }
            plan.spans(turn, len, &mut spans)?;
            for (side, best) in best.iter_mut().enumerate() {
                let (best, end) = (&mut best[..sums.len()], ENDS[side]);
                best.fill(K::NONE);
                for (place, &span) in spans.iter().enumerate() {
                    let left = len - span.last..len - span.first + 1;
                    match span.leads {
                        LeadTable::To(next) if left.len() > NARROW => {
                            if !windows.contains_key(&(turn, place)) {
                                lease.insert(&mut windows, (turn, place), ENDS.map(|end| Window::new(end, budget)))?;
                            }
                            let both = windows.get_mut(&(turn, place)).expect("it was just added");
                            both[side].slide(next, left, &diagonals[next], best, &mut meter)?;
                        }
                        LeadTable::To(next) => diagonals[next][left].iter().for_each(|keys| lower(best, keys, end)),
                        LeadTable::Fresh { side } => {
                            for &(take, next) in &plan.fresh(side)[plan.places(side, span)] {
                                lower(best, &diagonals[next][len - take], end);
                                meter.spend(best.len() as u64)?;
                            }
                        }
                    }
                    meter.spend(best.len() as u64)?;
                }
            }
            let mut keys = Vec::new();
            lease.reserve(&mut keys, sums.len())?;
            for ((&sum, &left), &right) in sums.iter().zip(&best[0]).zip(&best[1]) {
                let (key, take) = left.min(right).before(sum, count - len);
                keys.push(key);
                choices[turn].push(2 * take + usize::from(right < left), &mut lease)?;
            }
            lease.push(&mut diagonals[turn], keys)?;
            meter.spend(4 * sums.len() as u64)?;
        }
        meter.advance((sums.len() + 2 * plan.turn_count()) as u64, "coins", len as u64, Some(count as u64))?;
        for old in diagonals[OPENING + 1..].iter_mut().filter_map(|diagonals| diagonals.get_mut(len.checked_sub(kept)?))
        {
            // The opening move may reach further than the others, but only the stretches at the ends of the row.
            lease.release(size_of_val(&old[2..]) as u64);
            *old = vec![old[0], old[old.len() - 1]];
        }
        sums.pop();
        sums.iter_mut().zip(&coins[len..]).for_each(|(sum, coin)| *sum += coin);
    }
    Ok(choices)
}

/// Of a diagonal of shorter stretches, the `count` that are left by taking from `end`.
#[inline]
fn left_by<K>(keys: &[K], count: usize, end: End) -> &[K] {
    if end == End::Left { &keys[keys.len() - count..] } else { &keys[..count] }
}

/// Lowers each of `best` to the key of what a take from `end` leaves of its stretch.
#[inline]
fn lower<K: Key>(best: &mut [K], keys: &[K], end: End) {
    let keys = left_by(keys, best.len(), end);
    best.iter_mut().zip(keys).for_each(|(best, key)| *best = (*best).min(*key));
}

/// The minimum of a range of diagonals, in a constant number of passes while the range only moves up.
///
/// It is a queue made of two stacks: `older` covers `start..middle`, and `newer` covers `middle..stop`.
struct Window<K> {
    end: End,
    turn: usize,
    middle: usize,
    stop: usize,
    /// The minima of the last 1, 2, … diagonals before `middle`.
    older: Vec<Vec<K>>,
    newer: Vec<K>,
    lease: Lease,
}

impl<K: Key> Window<K> {
    fn new(end: End, budget: &Budget) -> Self {
        Self { end, turn: OPENING, middle: 0, stop: 0, older: Vec::new(), newer: Vec::new(), lease: budget.lease() }
    }

    /// Lowers `best` by the `range` of the `diagonals` of `turn`.
    fn slide(
        &mut self,
        turn: usize,
        range: Range<usize>,
        diagonals: &[Vec<K>],
        best: &mut [K],
        meter: &mut Meter,
    ) -> Result<()> {
        let start = self.middle - self.older.len();
        if turn != self.turn || range.start < start || range.start > self.middle || range.end < self.stop {
            // A range that starts with the empty row keeps its start, and needs only a running minimum.
            self.middle = if range.start == 0 { 0 } else { range.end };
            (self.turn, self.stop) = (turn, self.middle);
            (self.older, self.newer) = Default::default();
            let bytes = size_of_val(best) + 2 * size_of::<Vec<K>>();
            self.lease.resize((self.middle - range.start + 1) as u64 * bytes as u64)?;
            self.newer = vec![K::NONE; best.len()];
            for keys in diagonals[range.start..self.middle].iter().rev() {
                let mut least = self.older.last().unwrap_or(&self.newer).clone();
                lower(&mut least, keys, self.end);
                self.older.push(least);
                meter.spend(best.len() as u64)?;
            }
        }
        self.older.truncate(self.middle - range.start);
        let passed = self.newer.len() - best.len();
        let newer = if self.end == End::Left { &mut self.newer[passed..] } else { &mut self.newer[..best.len()] };
        for keys in &diagonals[self.stop..range.end] {
            lower(newer, keys, self.end);
            meter.spend(best.len() as u64)?;
        }
        self.stop = range.end;
        self.older.last().into_iter().chain([&self.newer]).for_each(|least| lower(best, least, self.end));
        Ok(())
    }
}
