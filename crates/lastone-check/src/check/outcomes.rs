//! Checks listed outcomes: a heap wins if some move leaves a heap that loses, or in misère play if it has no move.

use dashu_int::UBig;
use foldhash::HashMap;
use lastone_base::budget::{Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped};
use lastone_lang::expr::Var;
use lastone_lang::rules::menu::Menu;
use lastone_lang::rules::{Rules, Turn};

use super::wrong_outcome;
use crate::claim::refuted;
use crate::format::LOSES;

/// Amounts that lead to one state of the turn.
struct Takes {
    first: usize,
    last: usize,
    next_state: usize,
    may_empty: bool,
    may_leave_stones: bool,
}

/// The outcomes at every state of the turn that play can reach. State 0 is the start.
pub(super) struct CheckedTurns {
    states: Vec<Vec<Takes>>,
    /// Whether the rules allow some amount that is too large for the listed heaps.
    has_larger_amounts: bool,
    /// For each heap, and for each state, how many heaps below it lose.
    losers_below: Vec<u32>,
    memory: Lease,
}

/// The outcomes of `len` heaps, for rules that split no heap and whose amounts do not depend on it. Those that are
/// `listed` must agree.
pub(super) fn work_out(rules: &Rules, len: usize, listed: &[u32], meter: &mut Meter) -> Result<CheckedTurns> {
    let mut table = CheckedTurns::new(rules, len, meter)?;
    let width = table.states.len();
    table.memory.reserve(&mut table.losers_below, (len + 1).saturating_mul(width))?;
    table.losers_below.resize(width, 0);
    for heap in 0..len {
        for state in 0..width {
            meter.advance(4 + table.states[state].len() as u64, "heaps", heap as u64, Some(len as u64))?;
            let loses = table.judge(heap, state, rules.misere);
            if state == 0 && listed.get(heap).is_some_and(|listed| loses != (*listed == LOSES)) {
                return Err(wrong_outcome(&big(heap as u64), loses));
            }
            table.losers_below.push(table.losers_below[heap * width + state] + u32::from(loses));
        }
    }
    Ok(table)
}

impl CheckedTurns {
    fn new(rules: &Rules, heaps: usize, meter: &mut Meter) -> Result<Self> {
        let (mut states, mut memory, mut has_larger_amounts) = (Vec::new(), meter.budget().lease(), false);
        let (uses_last, uses_most) = (rules.uses(Var::Last), rules.uses(Var::Most));
        let remembered = |turn: Turn| Turn {
            is_opening: turn.is_opening && !rules.heaps_add(),
            is_second_player: turn.is_second_player && rules.second.is_some(),
            last: if uses_last { turn.last } else { UBig::ZERO },
            most: if uses_most { turn.most } else { UBig::ZERO },
        };
        let (mut turns, mut numbers) = (vec![remembered(Turn::opening())], HashMap::default());
        numbers.insert(turns[0].clone(), 0);
        while let Some(turn) = turns.get(states.len()).cloned() {
            let (moves, mut all) = (rules.moves(&turn), Vec::new());
            let mut runs = Vec::new();
            let mut menu = Menu::at(&moves.amounts, &big(heaps as u64), &turn, meter)?;
            menu.for_each_run(meter, |first, last| {
                runs.push((first as usize, last as usize, true, true));
                Ok(())
            })?;
            has_larger_amounts |= menu.bound().is_none_or(|bound| clamped(&bound) > heaps as u64);
            let by_code = moves.code.takes(heaps as u64);
            runs.extend(by_code.map(|(take, digit)| (take as usize, take as usize, digit.leaves(0), digit.leaves(1))));
            for (least, most, may_empty, may_leave_stones) in runs {
                // Where amounts are remembered, each leads to a state of its own.
                let width = if uses_last || uses_most { 1 } else { most - least + 1 };
                for first in (least..=most).step_by(width) {
                    meter.spend(64)?;
                    let next = remembered(turn.after(&big(first as u64)));
                    let next_state = numbers.get(&next).copied().unwrap_or(turns.len());
                    if next_state == turns.len() {
                        memory.insert(&mut numbers, next.clone(), next_state)?;
                        memory.push(&mut turns, next)?;
                    }
                    memory.push(
                        &mut all,
                        Takes { first, last: first + width - 1, next_state, may_empty, may_leave_stones },
                    )?;
                }
            }
            memory.push(&mut states, all)?;
        }
        Ok(Self { states, has_larger_amounts, losers_below: Vec::new(), memory })
    }

    /// The outcome of each heap for the first player.
    pub(super) fn at_the_start(&self, memory: &mut Lease) -> Result<Vec<u32>> {
        let mut values = memory.filled(LOSES, self.losers_below.len() / self.states.len() - 1)?;
        values.iter_mut().enumerate().for_each(|(heap, value)| *value += u32::from(!self.any_loses(heap, heap, 0)));
        Ok(values)
    }

    fn any_loses(&self, low: usize, high: usize, state: usize) -> bool {
        let below = |heap: usize| self.losers_below[heap * self.states.len() + state];
        below(high + 1) > below(low)
    }

    /// Whether `heap` loses at `state`, by the heaps below it.
    fn judge(&self, heap: usize, state: usize, misere: bool) -> bool {
        let mut has_move = false;
        for takes in self.states[state].iter().take_while(|takes| takes.first <= heap) {
            let low = heap.saturating_sub(takes.last).max(usize::from(!takes.may_empty));
            let high = if takes.may_leave_stones { heap - takes.first } else { 0 };
            has_move |= low <= high;
            if low <= high && self.any_loses(low, high, takes.next_state) {
                return false;
            }
        }
        has_move || !misere
    }

    /// That the last window of heaps repeats one a multiple of `period` before it, at every state.
    ///
    /// Each later heap then has the outcome of one that far below, which is at or past `start`.
    pub(super) fn require_repeat(&self, start: usize, period: usize, meter: &mut Meter) -> Result<()> {
        if self.has_larger_amounts {
            return Err(refuted("its rules may allow amounts beyond the listed heaps"));
        }
        let (states, window) =
            (self.states.len(), self.states.iter().flatten().map(|takes| takes.last).max().unwrap_or(0));
        let heaps = self.losers_below.len() / states - 1;
        // No move leads back to the start, so it has no say in what follows.
        let is_alike =
            |a: usize, b: usize| (1..states).all(|state| self.any_loses(a, a, state) == self.any_loses(b, b, state));
        for shift in (period..=heaps.saturating_sub(start.max(window))).step_by(period) {
            let alike = (heaps - window..heaps).take_while(|&heap| is_alike(heap, heap - shift)).count();
            meter.spend(((alike + 1) * states) as u64)?;
            if alike == window {
                return Ok(());
            }
        }
        Err(refuted(format_args!(
            "the outcomes of the last {window} of its {heaps} heaps, at every state of the turn, repeat no earlier ones"
        )))
    }
}
