//! Finds the best moves from a state whose worth is known.

use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result};

use super::{Ground, Worth, beside_nim};
use crate::analysis::Analysis;
use crate::expr::Datum;
use crate::fact::{Aim, Wanted};
use crate::game::{Group, Move, Position};
use crate::program::Verdict;
use crate::rules::generate::Step;
use crate::search::Race;
use crate::state::moves::{Action, Choice, Repeats};
use crate::state::{Part, State, StateMove};

/// Where a proof can name a winning move, the moves are tried in their order for only so long.
const SCAN: u64 = 1 << 16;
/// One-line rules name their moves in an order of their own, and so are asked later.
const SCAN_BEFORE_ONE_LINE: u64 = 1 << 22;

/// The first best moves in the order written, and their number if all were looked at.
pub(crate) struct Best {
    pub moves: Vec<StateMove>,
    pub count: Option<UBig>,
    /// Why some moves could not be looked at.
    pub gap: Option<Error>,
    wanted: Wanted,
    repeats: Repeats,
    lease: Lease,
}

impl Best {
    fn new(wanted: Wanted, budget: &Budget) -> Self {
        Self {
            moves: Vec::new(),
            count: Some(UBig::ZERO),
            gap: None,
            wanted,
            repeats: Repeats::new(budget),
            lease: budget.lease(),
        }
    }

    fn wants_more(&self) -> bool {
        self.moves.len() < self.wanted.limit || (self.wanted.count && self.count.is_some())
    }

    /// Returns whether more are wanted.
    fn add(&mut self, state: &State, choice: &Choice, meter: &mut Meter) -> Result<bool> {
        if self.repeats.is_new(choice)? {
            self.count.iter_mut().for_each(|count| *count += 1u8);
            if self.moves.len() < self.wanted.limit {
                self.moves.push(state.in_words(choice, &mut self.lease, meter)?);
            }
        }
        Ok(self.wants_more())
    }

    /// Adds the first of `count` moves that a proof has named.
    fn add_named(&mut self, state: &State, choices: &[Choice], count: Option<UBig>, budget: &Budget) -> Result<()> {
        let total = self.count.take().zip(count).map(|(before, more)| before + more);
        choices.iter().try_for_each(|choice| self.add(state, choice, &mut budget.meter()).map(drop))?;
        self.count = total;
        Ok(())
    }

    /// Keeps the moves so far if a look at the others is undecided.
    fn unless_undecided<T>(&mut self, looked: Result<T>) -> Result<()> {
        match looked {
            Err(error) if error.is_undecided() => (self.count, self.gap) = (None, Some(error)),
            looked => drop(looked?),
        }
        Ok(())
    }
}

impl Analysis {
    /// The moves that keep the `worth` of `state`. With a `race`, only those that also keep to its length.
    pub(crate) fn best(
        &mut self,
        state: &State,
        worth: &Worth,
        race: Option<Race>,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Best> {
        let mut best = Best::new(wanted, budget);
        if (worth.verdict == Verdict::Lose && worth.lead.is_none()) || state.stated_ending(budget)?.is_some() {
            return Ok(best);
        }
        let is_proved = race.is_none() && !matches!(worth.ground, Ground::Search { .. });
        let brief = if matches!(worth.ground, Ground::OneLine(..)) { SCAN_BEFORE_ONE_LINE } else { SCAN };
        for is_brief in [true, false].into_iter().filter(|is_brief| is_proved || !is_brief) {
            best = Best::new(wanted, budget);
            let scan = if is_brief { budget.clone().with_effort(brief) } else { budget.clone() };
            let looked = self.scan(state, worth, race, &mut best, &scan);
            best.unless_undecided(looked)?;
            if !is_brief || best.gap.is_none() || !budget.can_retry_after(best.gap.as_ref().expect("it is some")) {
                break;
            }
            let mut named = Best::new(wanted, budget);
            let looked = self.named(state, worth, &mut named, budget);
            named.unless_undecided(looked)?;
            if !named.moves.is_empty() {
                return Ok(named);
            }
        }
        // The budget may have run out just before the move that decided the state was found.
        if let (Ground::OneLine(position, _, Some(found)), true) = (&worth.ground, is_proved && best.moves.is_empty()) {
            let choices = Vec::from_iter(choice_of(found, position, state, 0));
            best.add_named(state, &choices, None, &budget.without_timeout())?;
        }
        Ok(best)
    }

    fn scan(
        &mut self,
        state: &State,
        worth: &Worth,
        race: Option<Race>,
        best: &mut Best,
        budget: &Budget,
    ) -> Result<()> {
        if let (Some(total), None, false) = (&worth.grundy, race, matches!(worth.ground, Ground::OneLine(..))) {
            return self.scan_heaps(state, total, best, budget);
        }
        let visit = &mut |choice: Choice, meter: &mut Meter| {
            let after = state.after(&choice);
            meter.spend(256 + after.bytes() / 4)?;
            let is_best = match race {
                Some(race) => {
                    self.race(&after, budget)?
                        == Race { verdict: race.verdict.opposite(), moves: race.moves.saturating_sub(1) }
                }
                None => {
                    let reply = self.worth(&after, budget)?;
                    match reply.lead {
                        Some(lead) => Some(choice.1.gain() - lead) == worth.lead,
                        None => reply.verdict == worth.verdict.opposite(),
                    }
                }
            };
            if is_best { best.add(state, &choice, meter) } else { Ok(true) }
        };
        state.each_choice(&mut budget.meter(), visit).map(drop)
    }

    /// A winning move changes the Grundy value of its heap by the `total`.
    fn scan_heaps(&mut self, state: &State, total: &UBig, best: &mut Best, budget: &Budget) -> Result<()> {
        for (index, part) in state.parts.iter().enumerate() {
            match (part, self.beside_others(state, part, budget)?) {
                _ if !best.wants_more() => break,
                (_, Some(group)) => self.named_in_group(state, index, group, total, best, budget)?,
                (Part::Program(instance, rows), _) => {
                    let mut value = |row: &[Datum]| {
                        let worth = self.worth_of_row(instance, row, false, Aim::GrundyValues, budget)?;
                        Ok::<_, Error>(worth.and_then(|worth| worth.grundy).unwrap_or_default())
                    };
                    let visit = &mut |choice: Choice, meter: &mut Meter| {
                        let (heap, left) = choice.1.rows().unwrap_or_default();
                        let mut change = value(&rows[heap].0)?;
                        for (row, _) in left.iter().filter(|(_, copies)| copies % 2u8 == 1) {
                            change ^= value(row)?;
                        }
                        meter.spend(256)?;
                        if change == *total { best.add(state, &choice, meter) } else { Ok(true) }
                    };
                    state.each_choice_in(index, &mut budget.meter(), visit)?;
                }
                (Part::Heaps(_), None) => unreachable!("a sum has a program"),
            }
        }
        Ok(())
    }

    /// The winning moves that the proof behind `worth` can name.
    fn named(&mut self, state: &State, worth: &Worth, best: &mut Best, budget: &Budget) -> Result<()> {
        match (&worth.ground, &state.parts[..]) {
            (Ground::OneLine(position, ..), _) => {
                let decision = self.decide(position, Some(best.wanted), budget)?;
                let choices: Vec<_> =
                    decision.moves.iter().filter_map(|found| choice_of(found, position, state, 0)).collect();
                best.add_named(state, &choices, decision.move_count, budget)
            }
            (Ground::Fact(fact), [Part::Program(_, rows)]) => {
                for (index, (row, _)) in rows.iter().enumerate() {
                    let meter = &mut budget.meter();
                    let target = match &worth.grundy {
                        _ if !best.wants_more() => break,
                        Some(total) => Some(
                            fact.grundy(row, meter)?
                                .ok_or_else(|| Error::undecided("undecided: a heap lies outside the proof"))?
                                ^ total,
                        ),
                        None => None,
                    };
                    let (states, count) = fact.winning(row, target.as_ref(), best.wanted, meter)?;
                    let choices: Vec<_> =
                        states.into_iter().map(|left| Choice(0, Action::Leave(index, vec![left]))).collect();
                    best.add_named(state, &choices, count, budget)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The winning moves in the part with this `index`, which is `group`, of a sum whose Grundy value is `total`.
    fn named_in_group(
        &mut self,
        state: &State,
        index: usize,
        group: Group,
        total: &UBig,
        best: &mut Best,
        budget: &Budget,
    ) -> Result<()> {
        let own = self.grundy_of_group(group.clone(), budget)?;
        let others = total ^ &own;
        let in_nim = u8::from(own < others);
        let position = beside_nim(group, others);
        let decision = self.decide(&position, Some(best.wanted), budget)?;
        let own_moves = decision.moves.iter().filter(|found| found.changes[0].heap <= position.groups[0].heaps.len());
        let choices: Vec<_> = own_moves.filter_map(|found| choice_of(found, &position, state, index)).collect();
        best.add_named(
            state,
            &choices,
            decision.move_count.filter(|_| best.wanted.count).map(|count| count - in_nim),
            budget,
        )
    }
}

/// A move in `position`, whose groups are the parts of `state` from `first_part` on.
fn choice_of(found: &Move, position: &Position, state: &State, first_part: usize) -> Option<Choice<'static>> {
    let group = (0..position.groups.len()).rfind(|group| position.offset(*group) < found.changes[0].heap)?;
    let changes = found.changes.iter().map(|change| {
        (change.heap - 1 - position.offset(group), change.to.iter().map(|part| part.0.clone()).collect())
    });
    let step = Step { take: found.take.0.clone(), changes: changes.collect() };
    let number = |size: &UBig| Datum::Number(IBig::from(size.clone()));
    let action = match &state.parts[first_part + group] {
        Part::Heaps(_) => Action::Step(step),
        Part::Program(instance, _) if instance.program().is_heap => {
            let (heap, parts) = &step.changes[0];
            let parts = if parts.is_empty() { &[UBig::ZERO][..] } else { parts };
            Action::Leave(*heap, parts.iter().map(|size| vec![number(size)]).collect())
        }
        Part::Program(_, rows) => {
            let after = step.apply(&position.groups[group].heaps);
            let row = match rows[0].0[0] {
                Datum::List(_) => vec![Datum::List(after.into_iter().map(IBig::from).collect())],
                Datum::Number(_) => after.iter().map(number).collect(),
            };
            Action::Leave(0, vec![row])
        }
    };
    Some(Choice(first_part + group, action))
}
