//! Decides single positions by conjectures, and keeps those for the next.

use std::sync::Arc;
use std::time::Duration;

use dashu_int::{IBig, UBig};
use lastone_base::advice::Setting;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::method::Method;
use lastone_lang::expr::{Datum, Scope};
use lastone_lang::position::choices::Choice;
use lastone_lang::position::{Group, Heaps, Part, Position};
use lastone_lang::program::Verdict;
use lastone_lang::rules::HeapGame;
use lastone_lang::ruleset::Ruleset;
use lastone_prove::extent::Extent;
use lastone_prove::formulas::{Conjecture, Diligence, Labels, refusal, require_a_start, scope_of_heaps};
use lastone_prove::laws::move_of_formula;
use lastone_prove::need::{Need, Subject};
use lastone_prove::provers::Conjecturer;
use lastone_prove::values::Scale;
use lastone_prove::winning::Wanted;

use super::judge::judge;
use super::laws::Laws;
use super::{Stage, conjectured, falls_short, in_stages};
use crate::analysis::Analysis;
use crate::analysis::decision::{Basis, Best, Decision};

/// A batch whose rows differ in their `given`s needs a conjecture for each kind.
const MOST_KEPT: usize = 64;

/// A conjecture needs no more memory than this.
const ROOM: u64 = 1 << 28;

/// The look for a hint starts when one of so many parts of the time is left, and no sooner than this before the end.
const PARTS_FOR_A_HINT: u32 = 4;
const LONGEST_HINT: Duration = Duration::from_secs(3);

/// The conjectures that have answered so far.
#[derive(Default)]
pub(crate) struct Conjectures {
    of_rules: Vec<Supposition>,
    of_programs: Vec<(Ruleset, Conjecture)>,
    laws: Laws,
}

/// An analysis that takes a conjecture about heaps for granted.
struct Supposition {
    analysis: Analysis,
    conjecture: Arc<Conjecture>,
    /// The game that it is about, which may be one of a sum.
    game: HeapGame,
    subject: Subject,
    scope: Extent,
}

impl Supposition {
    fn of(need: &Need, Group { game, heaps }: &Group, budget: &Budget) -> Result<Self> {
        let fact = conjectured(Conjecturer::OfHeaps { game, heaps, judges: judge }, need, budget)?;
        Ok(Self {
            conjecture: Arc::clone(fact.conjecture().expect("it was conjectured")),
            game: game.clone(),
            subject: need.subject.clone(),
            scope: fact.scope.clone(),
            analysis: Analysis::granting(need, fact, budget)?,
        })
    }

    /// Fails if the moves at or near `position` refute the conjecture.
    fn check_near(&self, position: &Heaps, budget: &Budget) -> Result<()> {
        let groups = position.groups.iter().filter(|group| group.game == self.game);
        let starts = groups.flat_map(|group| group.heaps.chunks(self.scope.heaps.unwrap_or(1).max(1)));
        self.conjecture.check_near(&starts.map(scope_of_heaps).collect::<Vec<_>>(), budget)
    }

    /// Grundy values also judge the moves of an opening.
    fn serves(&self, need: &Need) -> bool {
        self.subject == need.subject && (self.conjecture.labels() == Labels::Grundy || self.scope.covers(need))
    }
}

impl Conjectures {
    /// Decides by the `exact` analysis, or where that falls short by a conjecture.
    pub(crate) fn decide(
        &mut self,
        exact: &mut Analysis,
        position: &Position,
        wanted: Option<Wanted>,
        budget: &Budget,
    ) -> Result<Decision> {
        if !exact.may_use_proofs() {
            return exact.decide(position, wanted, budget);
        }
        // A search of a list grows so fast that more time seldom helps it. So a law comes before the long attempts.
        let is_early = self.laws.may_come_early(position);
        if is_early {
            let brief = budget.clone().with_effort(self.laws.steps_before(position, budget)?);
            match exact.decide(position, wanted, &brief) {
                Err(error) if falls_short(&error, budget) => {}
                ended => return ended,
            }
            if let Some(decision) = self.laws.decide(position, wanted.is_some(), budget)? {
                return Ok(decision);
            }
        }
        let is_at_hand = !self.of_rules.is_empty() || !self.of_programs.is_empty() || self.laws.has_any();
        in_stages(is_at_hand, budget, |stage, budget| match stage {
            Stage::Exact => exact.decide(position, wanted, budget),
            Stage::Conjecture => self.conjecture(exact, position, wanted, !is_early, budget),
        })
    }

    /// Decides by the `exact` analysis alone. Where that falls short, the error says if a conjecture would answer.
    ///
    /// The look for one takes its time out of the `budget`, and what it leaves goes back to the exact attempts.
    pub(crate) fn decide_or_hint(
        &mut self,
        exact: &mut Analysis,
        position: &Position,
        wanted: Option<Wanted>,
        budget: &Budget,
    ) -> Result<Decision> {
        let Some(left) = budget.time_left().filter(|_| exact.method == Method::Auto) else {
            return exact.decide(position, wanted, budget);
        };
        let first = budget.clone().with_timeout(left - (left / PARTS_FOR_A_HINT).min(LONGEST_HINT));
        let undecided = match exact.decide(position, wanted, &first) {
            Err(error) if error.is_undecided() => error,
            Ok(decision) if decision.best.gap.is_some() && first.check().is_err() && budget.check().is_ok() => {
                return exact.decide(position, wanted, budget).or(Ok(decision));
            }
            ended => return ended,
        };
        let lacked_time = first.check().is_err();
        let look = budget.untraced().with_effort(efforts::HINT_OF_A_CONJECTURE);
        let has_one = match self.conjecture(exact, position, None, true, &look) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            found => found.is_ok(),
        };
        let last = if lacked_time { exact.decide(position, wanted, budget) } else { Err(undecided) };
        last.map_err(|error| match has_one && error.is_undecided() {
            true => error.with_remedy("there is a conjecture, which is not proved: {} shows it", [Setting::Conjecture]),
            false => error,
        })
    }

    fn conjecture(
        &mut self,
        exact: &mut Analysis,
        position: &Position,
        wanted: Option<Wanted>,
        tries_a_law: bool,
        budget: &Budget,
    ) -> Result<Decision> {
        // The exact attempts have given up, and may hold the memory that a conjecture needs.
        if budget.memory_left() < ROOM {
            *exact = Analysis::new(exact.method);
        }
        if tries_a_law && let Some(decision) = self.laws.decide(position, wanted.is_some(), budget)? {
            return Ok(decision);
        }
        match position.as_heaps() {
            Some(heaps) => self.conjecture_on_heaps(&heaps, wanted, budget),
            None => self.conjecture_on_states(exact, position, wanted.is_some(), budget),
        }
    }

    fn conjecture_on_heaps(&mut self, heaps: &Heaps, wanted: Option<Wanted>, budget: &Budget) -> Result<Decision> {
        let (mut decision, supposition) = self.supposing(heaps, budget)?;
        if let Some(wanted) = wanted.filter(|_| decision.verdict == Verdict::Win) {
            let look = budget.or_a_moment().with_effort(efforts::MOVE_OF_A_CONJECTURE);
            let looked =
                supposition.analysis.decide(&heaps.clone().into(), Some(Wanted { count: false, ..wanted }), &look);
            let choices = unless_undecided(looked)?.map(|found| found.best.choices).unwrap_or_default();
            decision.best = Best { choices, ..Best::default() };
        }
        Ok(Decision { basis: Basis::Conjecture(supposition.conjecture.observation().clone()), ..decision })
    }

    /// Who wins by a conjecture, and the analysis that says so.
    fn supposing(&mut self, position: &Heaps, budget: &Budget) -> Result<(Decision, &mut Supposition)> {
        let need = Need::of(position);
        let kept = &mut self.of_rules;
        let moment = budget.for_a_moment();
        let mut known = kept.iter_mut().enumerate().filter(|(_, known)| known.serves(&need));
        if let Some((index, decision)) =
            known.find_map(|(at, it)| Some((at, it.analysis.decide(&position.clone().into(), None, &moment).ok()?)))
        {
            kept[index].check_near(position, budget)?;
            return Ok((decision, &mut kept[index]));
        }
        // The other games of a sum must be within reach.
        let is_open = |game: &HeapGame| !is_settled_soon(game, budget);
        let open = position.groups.iter().filter(|group| position.groups.len() == 1 || is_open(&group.game));
        let group = open.max_by_key(|group| group.heaps.iter().max()).ok_or_else(|| refusal("each game is solved"))?;
        let mut found = Supposition::of(&need, group, budget)?;
        let decision = found.analysis.decide(&position.clone().into(), None, budget)?;
        kept.truncate(MOST_KEPT);
        kept.insert(0, found);
        kept[0].check_near(position, budget)?;
        Ok((decision, &mut kept[0]))
    }

    /// What a conjecture makes of `state`, and a winning move if it shows one.
    fn conjecture_on_states(
        &mut self,
        exact: &mut Analysis,
        state: &Position,
        wants_move: bool,
        budget: &Budget,
    ) -> Result<Decision> {
        let largest =
            |rows: &[(Vec<Datum>, UBig)]| rows.iter().flat_map(|(row, _)| row).flat_map(Datum::items).max().cloned();
        let programs = state.parts.iter().enumerate().filter_map(|(index, part)| match part {
            Part::Program(instance, rows) => Some((index, instance, rows)),
            Part::Heaps(_) => None,
        });
        let (index, instance, rows) = programs.max_by_key(|(.., rows)| largest(rows)).expect("a state has a program");
        if state.is_misere() && state.lone_row().is_none() {
            return Err(refusal("in misère play the heaps do not add"));
        }
        let others = value_of_others(exact, state, index, budget)?;
        let meter = &mut budget.meter();
        let kept = &mut self.of_programs;
        let total_by = |conjecture: &Conjecture, meter: &mut Meter| total(conjecture, state, index, meter);
        let known = kept.iter().position(|(game, it)| *game == instance.game && total_by(it, meter).is_ok());
        let asked: Vec<Scope> = rows.iter().map(|(row, _)| instance.scope(row, state.turn.is_second_player)).collect();
        if known.is_none() {
            for scope in &asked {
                require_a_start(instance.program(), scope, meter)?;
            }
            kept.truncate(MOST_KEPT);
            kept.insert(
                0,
                (instance.game.clone(), Conjecture::of_program(instance.program(), &asked, Diligence::FULL, budget)?),
            );
        }
        let conjecture = &kept[known.unwrap_or(0)].1;
        conjecture.check_near(&asked, budget)?;
        let is_grundy = conjecture.labels() == Labels::Grundy;
        let is_lost = |total: &UBig| if is_grundy { *total == others } else { total.is_one() };
        let own = total_by(conjecture, meter)?;
        let basis = Basis::Conjecture(conjecture.observation().clone());
        let decision = Decision {
            grundy: is_grundy.then(|| &own ^ &others),
            ..Decision::new(Verdict::of_win(!is_lost(&own)), basis)
        };
        if !wants_move || is_lost(&own) || state.stated_ending(budget)?.is_some() {
            return Ok(decision);
        }
        let (look, mut found, mut covers_all) =
            (budget.or_a_moment().with_effort(efforts::MOVE_OF_A_CONJECTURE), None, state.parts.len() == 1);
        let looked = state.each_choice_in(index, &mut look.meter(), &mut |choice, meter| {
            let after = state.after(&choice);
            meter.spend(256 + after.bytes() / 4)?;
            match total(conjecture, &after, index, meter) {
                Ok(total) if is_lost(&total) => found = Some(choice),
                Err(error) if look.can_retry_after(&error) => covers_all = false,
                other => drop(other?),
            }
            Ok(found.is_none())
        });
        let has_seen_all = unless_undecided(looked)? == Some(true) && covers_all;
        // This goes further than the check, and a win that has no move is none.
        if has_seen_all && state.ending(budget)?.is_none() {
            return Err(refusal(format!(
                "`{}` fits small positions, but not the moves of this one",
                conjecture.formula()
            )));
        }
        if found.is_none() && !is_grundy && state.lone_row().is_some() {
            let play = move_of_formula(conjecture, instance.program(), &asked[0], budget)?;
            found = play.map(|play| Choice::of_play(index, 0, instance.program(), play));
        }
        Ok(Decision { best: Best { choices: Vec::from_iter(found), ..Best::default() }, ..decision })
    }
}

/// The xor of the labels of the rows in the part of `state` at `index`.
fn total(conjecture: &Conjecture, state: &Position, index: usize, meter: &mut Meter) -> Result<UBig> {
    let Part::Program(instance, rows) = &state.parts[index] else { unreachable!("the part is a program") };
    let mut total = IBig::ZERO;
    for (row, _) in rows.iter().filter(|(_, copies)| copies % 2u8 == 1) {
        let scope = instance.scope(row, state.turn.is_second_player);
        require_a_start(instance.program(), &scope, meter)?;
        total ^= conjecture.label(&scope, meter)?;
    }
    total.try_into().map_err(|_| refusal("the formula gives a value below 0"))
}

fn unless_undecided<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error: Error| if error.is_undecided() { Ok(None) } else { Err(error) })
}

/// The Grundy value of the parts of a sum other than the one at `index`.
fn value_of_others(exact: &mut Analysis, state: &Position, index: usize, budget: &Budget) -> Result<UBig> {
    let mut others = state.parts.to_vec();
    others.remove(index);
    if others.is_empty() {
        return Ok(UBig::ZERO);
    }
    // With a Nim heap of 0 beside it, even a lone heap gets its Grundy value.
    others.push(Part::Heaps(Group::of_nim(UBig::ZERO)));
    let others = Position::of(others.into(), state.turn.clone());
    exact.decide(&others, None, budget)?.grundy.ok_or_else(|| refusal("a game of the sum has no Grundy value"))
}

/// Whether a moment's work gives the Grundy values of `game` at every size.
fn is_settled_soon(game: &HeapGame, budget: &Budget) -> bool {
    let mut analysis = Analysis::default();
    analysis.settle(game, None, &budget.for_a_moment()).ok();
    analysis.known_values(game, Scale::Grundy).is_some_and(|values| values.is_proved_for_all())
}
