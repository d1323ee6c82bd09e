//! Picks the way to decide a program: as the one-line rules that it really is, by a proved fact, or by search.

mod best;
mod starts;

use std::sync::Arc;

pub(crate) use best::Best;
use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::method::Method;

use super::Analysis;
use super::algebra::Algebra;
use super::plan::{Decision, Plan};
use super::provers::after_a_search;
use super::quotients::programs::QuotientOfPrograms;
use crate::expr::{Datum, Name};
use crate::fact::{Aim, Need, StateFact};
use crate::game::{Game, Group, Move, Position};
use crate::program::{Explorer, Verdict};
use crate::rules::Turn;
use crate::search::Race;
use crate::search::sums::SumSearch;
use crate::state::{Instance, Part, State};

/// A program whose moves or endings read a longer `given` list than this is only searched.
const LONGEST_PUT_IN: usize = 1 << 12;
/// So many programs keep their memo, beside those of the sum at hand.
const MOST_KEPT: usize = 4;

/// What has been learnt about programs, the latest last.
#[derive(Default)]
pub(super) struct Programs {
    kept: Vec<OfProgram>,
    room: usize,
    sums: Option<SumSearch>,
    quotient: Option<QuotientOfPrograms>,
}

struct OfProgram {
    instance: Instance,
    /// The program with its `given`s put in, and the one-line rules that this is.
    bound: Option<Game>,
    one_line: Option<Game>,
    explorer: Explorer,
}

/// What a state is worth to the player to move, and how that was found.
pub(crate) struct Worth {
    pub verdict: Verdict,
    pub lead: Option<IBig>,
    pub grundy: Option<UBig>,
    pub ground: Ground,
}

/// What a verdict rests on.
pub(crate) enum Ground {
    /// The state is this position of one-line rules, which this method decided, perhaps by finding a winning move.
    OneLine(Position, Method, Option<Move>),
    Fact(Arc<dyn StateFact>),
    /// A partial misère quotient and a search that ends in it, as a noun phrase.
    Quotient(String),
    /// A search, which has valued so many states.
    Search {
        positions: u64,
        has_met_a_cycle: bool,
    },
}

impl Ground {
    pub(crate) fn method(&self) -> Method {
        match self {
            Self::OneLine(_, method, _) => *method,
            Self::Fact(_) => Method::Pattern,
            Self::Search { .. } | Self::Quotient(_) => Method::Search,
        }
    }
}

impl Worth {
    fn of_grundy(grundy: UBig, ground: Ground) -> Self {
        Self { verdict: Verdict::of_win(!grundy.is_zero()), lead: None, grundy: Some(grundy), ground }
    }
}

fn grundy_of(decision: &Decision) -> Option<UBig> {
    match &decision.plan {
        Plan::Sum(sum) if sum.total.algebra == Algebra::Xor => Some(sum.total.xor.clone()),
        _ => None,
    }
}

/// The heaps of `group`, and a Nim heap that stands for the other games of a sum.
fn beside_nim(group: Group, others: UBig) -> Position {
    let nim = Group { game: "nim".parse().expect("Nim has a name"), heaps: vec![others] };
    Position { groups: vec![group, nim], turn: Turn::opening() }
}

impl Analysis {
    fn of_program(&mut self, instance: &Instance, budget: &Budget) -> Result<&mut OfProgram> {
        let Programs { kept, room, .. } = &mut self.programs;
        let is_same = |other: &Instance| {
            other.game == instance.game
                && (Arc::ptr_eq(&other.givens, &instance.givens) || other.givens == instance.givens)
        };
        if let Some(index) = kept.iter().rposition(|known| is_same(&known.instance)) {
            return Ok(&mut self.programs.kept[index]);
        }
        // A batch that changes its `given`s on every row would otherwise fill the memory.
        let outdated = |known: &mut OfProgram| *room <= 1 && known.instance.game == instance.game;
        let mut dropped: Vec<OfProgram> = kept.extract_if(.., outdated).collect();
        dropped.extend(kept.drain(..kept.len().saturating_sub(*room + MOST_KEPT)));
        for game in dropped.into_iter().flat_map(|known| [known.bound, known.one_line]).flatten() {
            self.games.remove(&game);
            self.sums.remove(&[game][..]);
        }
        let stays_short = |(name, given): (&Name, &Datum)| {
            given.items().len() <= LONGEST_PUT_IN || !instance.program().plays_with(name)
        };
        let may_put_in =
            self.method != Method::Search && instance.program().givens.iter().zip(&*instance.givens).all(stays_short);
        let givens: Vec<_> = instance.givens.iter().cloned().map(Some).collect();
        let bound =
            (may_put_in && !instance.game.has_gain()).then(|| instance.game.bound(&givens, budget)).transpose()?;
        let one_line = bound.as_ref().map(|game| game.lowered(budget)).transpose()?.flatten();
        let explorer = Explorer::new(instance.program(), instance.givens.to_vec(), budget)?;
        self.programs.kept.push(OfProgram { instance: instance.clone(), bound, one_line, explorer });
        Ok(self.programs.kept.last_mut().expect("it was just pushed"))
    }

    /// The heaps of a part, under the one-line rules that it is.
    fn as_group(&mut self, part: &Part, budget: &Budget) -> Result<Option<Group>> {
        let (instance, rows) = match part {
            Part::Heaps(group) => return Ok(Some(group.clone())),
            Part::Program(instance, rows) => (instance, rows),
        };
        let Some(game) = self.of_program(instance, budget)?.one_line.clone() else { return Ok(None) };
        let sizes = rows.iter().flat_map(|(row, _)| row).flat_map(Datum::items);
        let heaps: Vec<UBig> = sizes.filter_map(|size| size.as_ubig().cloned()).collect();
        Ok((!heaps.is_empty()).then_some(Group { game, heaps }))
    }

    fn as_position(&mut self, state: &State, budget: &Budget) -> Result<Option<Position>> {
        let groups = state.parts.iter().map(|part| self.as_group(part, budget)).collect::<Result<Option<_>>>()?;
        Ok(groups.map(|groups| Position { groups, turn: Turn::opening() }))
    }

    pub(crate) fn worth(&mut self, state: &State, budget: &Budget) -> Result<Worth> {
        self.programs.room = state.parts.len();
        let Some(position) = self.as_position(state, budget)? else { return self.worth_as_written(state, budget) };
        // Where the amounts depend on the heap, a table tries them all, and a search only until one wins.
        let may_search_win = self.method == Method::Auto
            && position.groups.iter().any(|group| !group.game.rules().main.amounts.is_fixed());
        let trials = [(true, Some(1 << 24)), (false, Some(1 << 28))].into_iter().filter(|_| may_search_win);
        let mut failure = None;
        for (is_one_line, effort) in trials.chain([(true, None), (false, None)]) {
            let trial = effort.into_iter().fold(budget.clone(), Budget::with_effort);
            let worth = match is_one_line {
                true => self.decide(&position, None, &trial).map(|decision| Worth {
                    verdict: Verdict::of_win(decision.first_wins),
                    lead: None,
                    grundy: grundy_of(&decision)
                        .filter(|_| state.game().program().is_none_or(|program| program.is_heap)),
                    ground: Ground::OneLine(position.clone(), decision.plan.method(), decision.moves.first().cloned()),
                }),
                false => self.worth_as_written(state, &trial),
            };
            match worth {
                // The program may guard a formula that the rules do not, and it words a failure in its own terms.
                Err(error) if is_one_line && error.kind() == ErrorKind::Rules => {
                    return self.worth_as_written(state, budget);
                }
                Err(error) if self.method == Method::Auto && budget.can_retry_after(&error) => {
                    failure = failure.or(effort.is_none().then_some(error));
                }
                worth => return worth,
            }
        }
        Err(failure.expect("the last trials have no effort of their own"))
    }

    fn worth_as_written(&mut self, state: &State, budget: &Budget) -> Result<Worth> {
        let is_lone = |(instance, _): &(&Instance, _)| {
            !instance.program().is_heap || (state.is_misere() && !instance.program().splits())
        };
        let found = match state.lone_row().filter(is_lone) {
            Some((instance, row)) => self.worth_of_row(instance, row, state.is_second_player, Aim::Outcomes, budget)?,
            None if state.is_misere() => self.worth_by_quotient(state, budget)?,
            None => self.worth_of_heaps(state, budget)?,
        };
        match found {
            Some(worth) => Ok(worth),
            None => {
                let search = self.sum_search(state, budget)?;
                let verdict = search.verdict(state, &mut budget.meter()).map_err(after_a_search)?;
                let ground =
                    Ground::Search { positions: search.positions(), has_met_a_cycle: search.has_met_a_cycle() };
                Ok(Worth { verdict, lead: None, grundy: None, ground })
            }
        }
    }

    fn worth_by_quotient(&mut self, state: &State, budget: &Budget) -> Result<Option<Worth>> {
        if self.method != Method::Auto {
            return Ok(None);
        }
        self.programs.quotient.take_if(|quotient| !quotient.suits(state));
        let quotient = self.programs.quotient.get_or_insert_with(|| QuotientOfPrograms::new(state, budget));
        Ok(quotient.loses(state, budget)?.map(|(loses, basis)| Worth {
            verdict: Verdict::of_win(!loses),
            lead: None,
            grundy: None,
            ground: Ground::Quotient(basis),
        }))
    }

    fn require_search(&self) -> Result<()> {
        match self.method {
            Method::Auto | Method::Search => Ok(()),
            Method::Pattern => Err(self.method.out_of_reach("lastone found no proof that decides this program")),
            method => Err(method.out_of_reach("this program is not one of the games that lastone has a table for")),
        }
    }

    fn sum_search(&mut self, state: &State, budget: &Budget) -> Result<&mut SumSearch> {
        self.require_search()?;
        self.programs.sums.take_if(|search| !search.suits(state));
        Ok(self.programs.sums.get_or_insert_with(|| SumSearch::new(state, budget)))
    }

    /// The xor of the Grundy values, unless some heap can be played for ever.
    fn worth_of_heaps(&mut self, state: &State, budget: &Budget) -> Result<Option<Worth>> {
        let (mut total, mut ground) = (UBig::ZERO, Ground::Search { positions: 0, has_met_a_cycle: false });
        for part in &state.parts {
            match (part, self.beside_others(state, part, budget)?) {
                (_, Some(group)) => total ^= self.grundy_of_group(group, budget)?,
                (Part::Program(instance, rows), _) => {
                    for (row, copies) in rows {
                        let Some(worth) = self.worth_of_row(instance, row, false, Aim::GrundyValues, budget)? else {
                            return Ok(None);
                        };
                        total ^= worth.grundy.filter(|_| copies.bit(0)).unwrap_or_default();
                        ground = if matches!(ground, Ground::Fact(_)) { ground } else { worth.ground };
                    }
                }
                (Part::Heaps(_), None) => unreachable!("a sum has a program"),
            }
        }
        Ok(Some(Worth::of_grundy(total, ground)))
    }

    /// The part as a group, if it is one of several. A lone one has been tried as that already.
    fn beside_others(&mut self, state: &State, part: &Part, budget: &Budget) -> Result<Option<Group>> {
        if state.parts.len() > 1 { self.as_group(part, budget) } else { Ok(None) }
    }

    fn grundy_of_group(&mut self, group: Group, budget: &Budget) -> Result<UBig> {
        let decision = self.decide(&beside_nim(group, UBig::ZERO), None, budget)?;
        grundy_of(&decision)
            .ok_or_else(|| Error::undecided("undecided: a game of the sum has no Grundy value within reach"))
    }

    /// One state or heap. It has no Grundy value, and so no worth for that aim, if it can be played for ever.
    fn worth_of_row(
        &mut self,
        instance: &Instance,
        row: &[Datum],
        is_second_player: bool,
        aim: Aim,
        budget: &Budget,
    ) -> Result<Option<Worth>> {
        let bound = self.of_program(instance, budget)?.bound.clone();
        let Some(game) = bound.filter(|_| !(is_second_player && instance.program().uses_player())) else {
            return self.search_row(instance, row, is_second_player, aim, budget);
        };
        let sizes = row.iter().chain(instance.givens.iter()).flat_map(Datum::items).filter_map(IBig::as_ubig);
        let need = Need::of_starts(&game, game.heap_count().unwrap_or(1), sizes.max().or(Some(&UBig::ZERO)), aim);
        self.racing(&need, budget, |analysis, budget| {
            for fact in analysis.state_facts(&need) {
                let (meter, ground) = (&mut budget.meter(), Ground::Fact(Arc::clone(fact)));
                if aim == Aim::GrundyValues {
                    let Some(grundy) = fact.grundy(row, meter)? else { continue };
                    return Ok(Some(Worth::of_grundy(grundy, ground)));
                } else if let Some(verdict) = fact.verdict(row, meter)? {
                    return Ok(Some(Worth { verdict, lead: None, grundy: None, ground }));
                }
            }
            analysis.search_row(instance, row, is_second_player, aim, budget)
        })
    }

    fn search_row(
        &mut self,
        instance: &Instance,
        row: &[Datum],
        is_second_player: bool,
        aim: Aim,
        budget: &Budget,
    ) -> Result<Option<Worth>> {
        self.require_search()?;
        let (explorer, meter) = (&mut self.of_program(instance, budget)?.explorer, &mut budget.meter());
        explorer.is_second_player = is_second_player;
        let (verdict, lead, grundy) = if aim == Aim::GrundyValues {
            let Ok(grundy) = explorer.grundy_or_cycle(row, meter).map_err(after_a_search)? else { return Ok(None) };
            (Verdict::of_win(grundy != 0), None, Some(grundy.into()))
        } else if instance.game.has_gain() {
            let lead = explorer.lead(row, meter).map_err(after_a_search)?;
            (Verdict::of_lead(&lead), Some(lead), None)
        } else {
            (explorer.verdict(row, meter).map_err(after_a_search)?, None, None)
        };
        let ground = Ground::Search { positions: explorer.positions(), has_met_a_cycle: explorer.has_met_a_cycle() };
        Ok(Some(Worth { verdict, lead, grundy, ground }))
    }

    /// Who wins a state without `gain`, and in how many moves.
    pub(crate) fn race(&mut self, state: &State, budget: &Budget) -> Result<Race> {
        let Some((instance, row)) = state.lone_row().filter(|(instance, _)| !instance.program().splits()) else {
            self.programs.sums.take_if(|search| !search.suits(state));
            return self
                .programs
                .sums
                .get_or_insert_with(|| SumSearch::new(state, budget))
                .race(state, &mut budget.meter());
        };
        let explorer = &mut self.of_program(instance, budget)?.explorer;
        explorer.is_second_player = state.is_second_player;
        explorer.race(row, &mut budget.meter())
    }
}
