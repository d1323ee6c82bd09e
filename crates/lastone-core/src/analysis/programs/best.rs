//! Finds the best moves from a decided position, in the order in which its program writes them.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, Result};
use lastone_lang::expr::Datum;
use lastone_lang::position::choices::{Action, Choice, Repeats};
use lastone_lang::position::{Group, Part, Position};
use lastone_lang::program::Verdict;
use lastone_prove::need::Need;
use lastone_prove::winning::Wanted;

use super::beside_nim;
use crate::analysis::Analysis;
use crate::analysis::decision::{Basis, Best, Decision};
use crate::analysis::length::Length;

/// Where a proof can name a winning move, the moves are tried in their order for only so long.
const SCAN: u64 = 1 << 16;

/// A fast form names its moves in an order of its own, and so is asked later, unless the heaps are huge.
const SCAN_BEFORE_FAST_FORM: u64 = 1 << 22;

/// A law names its move in an order of its own too, and is asked as late on lists of about this size.
const SHORT_LIST_BYTES: u64 = 1 << 10;

/// Gathers different moves until as many as are wanted are there.
struct Gathering {
    best: Best,
    wanted: Wanted,
    repeats: Repeats,
}

impl Gathering {
    fn new(wanted: Wanted, budget: &Budget) -> Self {
        Self { best: Best::none(), wanted, repeats: Repeats::new(budget) }
    }

    fn wants_more(&self) -> bool {
        self.best.still_wanted(self.wanted).is_some()
    }

    /// Returns whether more are wanted.
    fn add(&mut self, choice: Choice) -> Result<bool> {
        if self.repeats.is_new(&choice)? {
            if let Some(count) = &mut self.best.count {
                *count += 1u8;
            }
            if self.best.choices.len() < self.wanted.limit {
                self.best.choices.push(choice);
            }
        }
        Ok(self.wants_more())
    }

    /// Adds the first of `count` moves that a proof has named.
    fn add_named(&mut self, choices: Vec<Choice>, count: Option<UBig>) -> Result<()> {
        let total = self.best.count.take().zip(count).map(|(before, more)| before + more);
        for choice in choices {
            self.add(choice)?;
        }
        self.best.count = total;
        Ok(())
    }

    /// The moves so far, also if the look at the others was undecided.
    fn finish(self, looked: Result<()>) -> Result<Best> {
        match looked {
            Ok(()) => Ok(self.best),
            Err(error) if error.is_undecided() => Ok(Best { count: None, gap: Some(error), ..self.best }),
            Err(error) => Err(error),
        }
    }
}

impl Analysis {
    /// The moves that keep what `position` is worth. With a `length`, only those that also keep to that.
    pub(crate) fn best_as_written(
        &mut self,
        position: &Position,
        decision: &Decision,
        length: Option<&Length>,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Best> {
        let every_move_loses = decision.verdict == Verdict::Lose && decision.lead.is_none();
        if every_move_loses || position.stated_ending(budget)?.is_some() {
            return Ok(Best::none());
        }
        if matches!(decision.basis, Basis::Coins { .. })
            && let Some(coins) = self.of_coins(position, budget)?
        {
            let mut found = Gathering::new(wanted, budget);
            let one_will_do = wanted.limit == 1 && !wanted.count;
            let looked = coins.each_best(position, one_will_do, budget, &mut |choice| found.add(choice));
            return found.finish(looked);
        }
        if let (Basis::Sweep, None) = (&decision.basis, length)
            && let Some(table) = self.table_of(position, budget)?
        {
            let mut found = Gathering::new(wanted, budget);
            let looked = table.each_best(position, budget, &mut |choice| found.add(choice));
            return found.finish(looked);
        }
        if length.is_none() && (decision.heaps.is_some() || !matches!(decision.basis, Basis::Search { .. })) {
            let is_near = decision.heaps.as_ref().is_some_and(|heaps| !Need::of(heaps).is_far())
                || (matches!(decision.basis, Basis::Law(_)) && position.bytes() <= SHORT_LIST_BYTES);
            let steps = if is_near { SCAN_BEFORE_FAST_FORM } else { SCAN };
            let scanned = self.scan(position, decision, None, wanted, &budget.clone().with_effort(steps))?;
            if !scanned.gap.as_ref().is_some_and(|gap| budget.can_retry_after(gap)) {
                return Ok(scanned);
            }
            let mut named = Gathering::new(wanted, budget);
            let looked = self.named_by_proof(position, decision, &mut named, budget);
            let named = named.finish(looked)?;
            if !named.choices.is_empty() {
                return Ok(named);
            }
        }
        self.scan(position, decision, length, wanted, budget)
    }

    /// Tries each move in turn.
    fn scan(
        &mut self,
        position: &Position,
        decision: &Decision,
        length: Option<&Length>,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Best> {
        let mut found = Gathering::new(wanted, budget);
        if let (Some(total), None, None) = (&decision.grundy, length, &decision.heaps) {
            let looked = self.scan_heaps(position, total, &mut found, budget);
            return found.finish(looked);
        }
        let visit = &mut |choice: Choice, meter: &mut Meter| {
            let after = position.after(&choice);
            meter.spend(256 + after.bytes() / 4)?;
            let is_best = match length {
                Some(length) => self.length(&after, budget)?.follows(length, choice.moves_again()),
                None => {
                    let reply = self.decide(&after, None, budget)?;
                    match reply.lead {
                        Some(lead) if choice.moves_again() => Some(choice.gain() + lead) == decision.lead,
                        None if choice.moves_again() => reply.verdict == decision.verdict,
                        Some(lead) => Some(choice.gain() - lead) == decision.lead,
                        None => reply.verdict == decision.verdict.opposite(),
                    }
                }
            };
            if is_best { found.add(choice) } else { Ok(true) }
        };
        let looked = position.each_choice(&mut budget.meter(), visit);
        found.finish(looked.map(drop))
    }

    /// A winning move changes the Grundy value of its heap by the `total`.
    fn scan_heaps(&mut self, position: &Position, total: &UBig, found: &mut Gathering, budget: &Budget) -> Result<()> {
        for (index, part) in position.parts.iter().enumerate() {
            if !found.wants_more() {
                break;
            }
            if let Some(group) = self.beside_others(position, part, budget)? {
                self.named_in_group(position, index, group, total, found, budget)?;
                continue;
            }
            let Part::Program(instance, rows) = part else { unreachable!("a sum has a program") };
            let mut value = |state: &[Datum]| {
                let valued = self.grundy_of_heap(instance, state, budget)?;
                Ok::<_, Error>(valued.map(|(grundy, _)| grundy).unwrap_or_default())
            };
            let visit = &mut |choice: Choice, meter: &mut Meter| {
                let Action::Play { row, left, .. } = &choice.action else { unreachable!("the part is a program") };
                let mut change = value(&rows[*row].0)?;
                for (state, _) in left.iter().filter(|(_, copies)| copies % 2u8 == 1) {
                    change ^= value(state)?;
                }
                meter.spend(256)?;
                if change == *total { found.add(choice) } else { Ok(true) }
            };
            position.each_choice_in(index, &mut budget.meter(), visit)?;
        }
        Ok(())
    }

    /// The winning moves that the proof behind `decision` can name.
    fn named_by_proof(
        &mut self,
        position: &Position,
        decision: &Decision,
        found: &mut Gathering,
        budget: &Budget,
    ) -> Result<()> {
        if let Some(heaps) = &decision.heaps {
            let best = self.decide(&heaps.clone().into(), Some(found.wanted), budget)?.best;
            let is_overcounted = self.merges_moves(position, budget)?;
            let count = best.count.filter(|_| !is_overcounted);
            return found.add_named(self.restated(&best.choices, heaps, position, 0, budget)?, count);
        }
        if matches!(decision.basis, Basis::Law(_)) && !found.wanted.count {
            return found.add_named(decision.best.choices.clone(), None);
        }
        let (Basis::Fact(fact), [Part::Program(_, rows)]) = (&decision.basis, &position.parts[..]) else {
            return Ok(());
        };
        let meter = &mut budget.meter();
        for (index, (state, _)) in rows.iter().enumerate() {
            if !found.wants_more() {
                break;
            }
            let mut target = decision.grundy.clone();
            if let Some(target) = &mut target {
                let own = fact.grundy(state, meter)?;
                *target ^= own.ok_or_else(|| Error::undecided("undecided: a heap lies outside the proof"))?;
            }
            let (states, count) = fact.winning_states(state, target.as_ref(), found.wanted, meter)?;
            found.add_named(states.into_iter().map(|left| Choice::leaving(0, index, vec![left])).collect(), count)?;
        }
        Ok(())
    }

    /// The winning moves in the part with this `index`, which is `group`, of a sum whose Grundy value is `total`.
    fn named_in_group(
        &mut self,
        position: &Position,
        index: usize,
        group: Group,
        total: &UBig,
        found: &mut Gathering,
        budget: &Budget,
    ) -> Result<()> {
        let own = self.grundy_of_group(group.clone(), budget)?;
        let others = total ^ &own;
        let moves_in_nim = u8::from(own < others);
        let heaps = beside_nim(group, others);
        let mut best = self.decide(&heaps.clone().into(), Some(found.wanted), budget)?.best;
        best.choices.retain(|choice| choice.part == 0);
        let count = best.count.filter(|_| found.wanted.count).map(|count| count - moves_in_nim);
        found.add_named(self.restated(&best.choices, &heaps, position, index, budget)?, count)
    }
}
