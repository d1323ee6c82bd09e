//! Answers from conjectures, for a [`Solver`] that may use them.

use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_base::natural::Natural;

use super::{Answer, Judgement, Solver, StateAnswer};
use crate::analysis::Analysis;
use crate::analysis::plan::Decision;
use crate::explain::Status;
use crate::expr::{Datum, Scope};
use crate::fact::{Need, Wanted};
use crate::formulas::{Attempt, Conjecture, Diligence, Labels, Observation, Supposition, or_conjectured, refusal};
use crate::game::{Game, Position};
use crate::state::{Part, State, StateMove, Winner};

/// A batch whose rows differ in their `given`s needs a conjecture for each kind.
const MOST_KEPT: usize = 64;
/// The work for finding a winning move.
const LOOK: u64 = 1 << 24;

/// The conjectures that have answered so far.
#[derive(Default)]
pub(super) struct Conjectures {
    of_rules: Vec<Supposition>,
    of_programs: Vec<(Game, Conjecture)>,
}

impl Solver {
    /// Runs `exact`, or where that falls short and the options allow it, `conjectured`.
    pub(super) fn exact_or<T>(
        &mut self,
        budget: &Budget,
        exact: impl Fn(&mut Self, &Budget) -> Result<T>,
        conjectured: impl Fn(&mut Self, &Budget) -> Result<T>,
    ) -> Result<T> {
        let options = self.options;
        if !options.conjecture || options.length || !matches!(options.method, Method::Auto | Method::Pattern) {
            return exact(self, budget);
        }
        let is_at_hand = !self.conjectures.of_rules.is_empty() || !self.conjectures.of_programs.is_empty();
        or_conjectured(is_at_hand, budget, |attempt, budget| match attempt {
            Attempt::Exact => exact(self, budget),
            Attempt::Conjecture { is_cramped } => {
                if is_cramped {
                    self.analysis = Analysis::new(options.method);
                }
                conjectured(self, budget)
            }
        })
    }

    /// Who wins by a conjecture, and the analysis that says so.
    fn supposing(&mut self, position: &Position, budget: &Budget) -> Result<(Decision, &mut Supposition)> {
        let (need, kept) = (Need::of(position), &mut self.conjectures.of_rules);
        let moment = budget.for_a_moment();
        let mut known = kept.iter_mut().enumerate().filter(|(_, known)| known.serves(&need));
        if let Some((index, decision)) =
            known.find_map(|(at, it)| Some((at, it.analysis.decide(position, None, &moment).ok()?)))
        {
            kept[index].check_near(position, budget)?;
            return Ok((decision, &mut kept[index]));
        }
        // The other games of a sum must be within reach.
        let is_open = |game: &Game| !Analysis::default().is_settled_soon(game, budget);
        let open = position.groups.iter().filter(|group| position.groups.len() == 1 || is_open(&group.game));
        let group = open.max_by_key(|group| group.heaps.iter().max()).ok_or_else(|| refusal("each game is solved"))?;
        let mut found = Supposition::for_positions(&need, &group.game, &group.heaps, false, budget)?;
        let decision = found.analysis.decide(position, None, budget)?;
        kept.truncate(MOST_KEPT);
        kept.insert(0, found);
        kept[0].check_near(position, budget)?;
        Ok((decision, &mut kept[0]))
    }

    pub(super) fn judge_by_conjecture(&mut self, position: &Position, budget: &Budget) -> Result<Judgement> {
        let (decision, supposition) = self.supposing(position, budget)?;
        Ok(observed(decision.first_wins, None, &supposition.observation))
    }

    pub(super) fn solve_by_conjecture(&mut self, position: &Position, budget: &Budget) -> Result<Answer> {
        let limit = self.options.moves;
        let (decision, Supposition { analysis, observation, .. }) = self.supposing(position, budget)?;
        let wanted = Wanted { limit: limit.unwrap_or(1).max(1), count: false };
        let look = budget.or_a_moment().with_effort(LOOK);
        let mut decision = unless_undecided(analysis.decide(position, Some(wanted), &look))?.unwrap_or(decision);
        decision.move_count = (!decision.first_wins).then_some(UBig::ZERO);
        let reason = reason(decision.first_wins, !decision.moves.is_empty());
        let answer = Answer::of(position, decision, reason, limit);
        Ok(Answer { status: Status::Observed, observation: Some(observation.clone()), ..answer })
    }

    /// What a conjecture makes of `state`, and a winning move if it shows one.
    fn weigh_by_conjecture(
        &mut self,
        state: &State,
        wants_move: bool,
        budget: &Budget,
    ) -> Result<(Judgement, Option<StateMove>)> {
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
        let others = self.value_of_others(state, index, budget)?;
        let (meter, kept) = (&mut budget.meter(), &mut self.conjectures.of_programs);
        let total_by = |conjecture: &Conjecture, meter: &mut Meter| total(conjecture, state, index, meter);
        let known = kept.iter().position(|(game, it)| *game == instance.game && total_by(it, meter).is_ok());
        let asked: Vec<Scope> = rows.iter().map(|(row, _)| instance.scope(row, state.is_second_player)).collect();
        if known.is_none() {
            for scope in &asked {
                instance.program().require_a_start(scope, meter)?;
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
        let judgement = observed(!is_lost(&own), is_grundy.then(|| &own ^ &others), conjecture.observation());
        if !wants_move || is_lost(&own) || state.stated_ending(budget)?.is_some() {
            return Ok((judgement, None));
        }
        let (look, mut found, mut covers_all) = (budget.or_a_moment().with_effort(LOOK), None, state.parts.len() == 1);
        let looked = state.each_choice_in(index, &mut look.meter(), &mut |choice, meter| {
            let after = state.after(&choice);
            meter.spend(256 + after.bytes() / 4)?;
            match total(conjecture, &after, index, meter) {
                Ok(total) if is_lost(&total) => found = Some(state.in_words(&choice, &mut look.lease(), meter)?),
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
        Ok((judgement, found))
    }

    /// The Grundy value of the parts of a sum other than the one at `index`.
    fn value_of_others(&mut self, state: &State, index: usize, budget: &Budget) -> Result<UBig> {
        let mut others = state.clone();
        others.parts.remove(index);
        if others.parts.is_empty() {
            return Ok(UBig::ZERO);
        }
        // With a Nim heap of 0 beside it, even a lone heap gets its Grundy value.
        others.parts.push(Part::Heaps(crate::game::Group { game: "nim".parse()?, heaps: vec![UBig::ZERO] }));
        self.analysis.worth(&others, budget)?.grundy.ok_or_else(|| refusal("a game of the sum has no Grundy value"))
    }

    pub(super) fn judge_state_by_conjecture(&mut self, state: &State, budget: &Budget) -> Result<Judgement> {
        self.weigh_by_conjecture(state, false, budget).map(|(judgement, _)| judgement)
    }

    pub(super) fn solve_state_by_conjecture(&mut self, state: &State, budget: &Budget) -> Result<StateAnswer> {
        let (judgement, best_move) = self.weigh_by_conjecture(state, true, budget)?;
        let (limit, first_wins) = (self.options.moves, judgement.winner == Winner::First);
        Ok(StateAnswer {
            rules: state.game().clone(),
            convention: state.convention(),
            given: state.givens(),
            state: state.values(),
            judgement,
            line: None,
            line_is_cut: false,
            moves: limit.map(|limit| best_move.iter().take(limit).cloned().collect()),
            move_count: limit.filter(|_| !first_wins).map(|_| Natural::default()),
            method: Method::Pattern,
            reason: reason(first_wins, best_move.is_some()),
            best_move,
        })
    }
}

/// The xor of the labels of the rows in the part of `state` at `index`.
fn total(conjecture: &Conjecture, state: &State, index: usize, meter: &mut Meter) -> Result<UBig> {
    let Part::Program(instance, rows) = &state.parts[index] else { unreachable!("the part is a program") };
    let mut total = IBig::ZERO;
    for (row, _) in rows.iter().filter(|(_, copies)| copies % 2u8 == 1) {
        let scope = instance.scope(row, state.is_second_player);
        instance.program().require_a_start(&scope, meter)?;
        total ^= conjecture.label(&scope, meter)?;
    }
    total.try_into().map_err(|_| refusal("the formula gives a value below 0"))
}

fn observed(first_wins: bool, grundy: Option<UBig>, observation: &Observation) -> Judgement {
    Judgement {
        winner: if first_wins { Winner::First } else { Winner::Second },
        lead: None,
        grundy: grundy.map(Natural),
        length: None,
        status: Status::Observed,
        observation: Some(observation.clone()),
    }
}

fn unless_undecided<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error: Error| if error.is_undecided() { Ok(None) } else { Err(error) })
}

fn reason(first_wins: bool, has_move: bool) -> String {
    let no_move = if first_wins && !has_move { " It shows no winning move." } else { "" };
    format!("No proof reaches this position. The answer follows from a pattern that is only observed.{no_move}")
}
