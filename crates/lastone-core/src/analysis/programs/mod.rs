//! The attempts on the states of programs: by a proved fact, by a misère quotient, by a table, and by search.

mod best;
mod coins;
mod laws;
mod plan;
mod rival;

use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_lang::expr::{Datum, Name};
use lastone_lang::plan::{Known, Plan};
use lastone_lang::position::{Group, Heaps, Instance, Part, Position};
use lastone_lang::program::Verdict;
use lastone_lang::rules::Turn;
use lastone_lang::ruleset::Ruleset;
use lastone_lang::search::sums::SumSearch;
use lastone_lang::search::{Explorer, Race};
use lastone_lang::shape::Shape;
use lastone_prove::need::{Aim, Need, Subject};

use super::Analysis;
use super::decision::{Basis, Decision};
use super::provers::after_a_search;
use super::quotients::programs::QuotientOfPrograms;

/// A program whose moves or endings read a longer `given` list than this is only searched.
const LONGEST_PUT_IN: usize = 1 << 12;

/// So many programs keep their memo, beside those of the sum at hand.
const MOST_KEPT: usize = 4;

/// What has been learnt about programs, the latest last.
#[derive(Default)]
pub(super) struct Programs {
    kept: Vec<OfProgram>,
    /// How many games the position at hand has.
    pub room: usize,
    sums: Option<SumSearch>,
    quotient: Option<QuotientOfPrograms>,
}

pub(super) struct OfProgram {
    instance: Instance,
    /// The program with its `given`s put in, if proofs may be of use to it.
    pub bound: Option<Ruleset>,
    explorer: Explorer,
    coins: Option<coins::OfCoins>,
    planned: plan::Planned,
    rival: rival::Rival,
    /// The law that its rules show, once that has been asked.
    law: Option<Option<laws::OfLaw>>,
}

/// One state of a program, or one of its heaps.
#[derive(Clone, Copy)]
struct Row<'a> {
    instance: &'a Instance,
    state: &'a [Datum],
    is_second_player: bool,
}

impl<'a> Row<'a> {
    /// The whole of `position`, unless that is heaps which add.
    fn lone(position: &'a Position) -> Option<Self> {
        let (instance, state) = position.lone_row()?;
        let program = instance.program();
        let stays_alone = !program.is_heap || (program.misere && !program.splits());
        stays_alone.then_some(Self { instance, state, is_second_player: position.turn.is_second_player })
    }
}

/// The heaps of `group`, and a Nim heap that stands for the other games of a sum.
fn beside_nim(group: Group, others: UBig) -> Heaps {
    Heaps { groups: vec![group, Group::of_nim(others)], turn: Turn::opening() }
}

/// Whether each state has the same moves and endings in both.
fn plays_alike(one: &Instance, other: &Instance) -> bool {
    let program = one.program();
    let agree = |(index, name): (usize, &Name)| !program.plays_with(name) || one.givens[index] == other.givens[index];
    one.game == other.game && program.givens.iter().enumerate().all(agree)
}

impl Analysis {
    pub(super) fn of_program(&mut self, instance: &Instance, budget: &Budget) -> Result<&mut OfProgram> {
        let is_same = |known: &OfProgram| {
            let Instance { game, givens } = &known.instance;
            *game == instance.game && (Arc::ptr_eq(givens, &instance.givens) || *givens == instance.givens)
        };
        if let Some(index) = self.programs.kept.iter().rposition(is_same) {
            return Ok(&mut self.programs.kept[index]);
        }
        let earlier = self.make_room_for(instance, budget)?;

        let program = instance.program();
        let stays_short =
            |(name, given): (&Name, &Datum)| given.items().len() <= LONGEST_PUT_IN || !program.plays_with(name);
        let may_put_in = self.method != Method::Search
            && program.is_plain()
            && program.givens.iter().zip(&*instance.givens).all(stays_short);
        let givens: Vec<_> = instance.givens.iter().cloned().map(Some).collect();
        let bound = (may_put_in && !program.has_gain()).then(|| instance.game.bound(&givens, budget)).transpose()?;
        let explorer = earlier.map_or_else(|| Explorer::new(program, instance.givens.to_vec(), budget), Ok)?;
        let may_be_coins = program.has_gain() && matches!(self.method, Method::Auto | Method::Table);
        let coins = if may_be_coins { coins::OfCoins::new(instance, budget)? } else { None };
        self.programs.kept.push(OfProgram {
            instance: instance.clone(),
            bound,
            explorer,
            coins,
            planned: Default::default(),
            rival: Default::default(),
            law: None,
        });
        Ok(self.programs.kept.last_mut().expect("it was just pushed"))
    }

    /// A batch that changes its `given`s on every row would otherwise fill the memory.
    ///
    /// Returns the memo of a row that is dropped, if its `given`s differ only in what the start values read.
    fn make_room_for(&mut self, instance: &Instance, budget: &Budget) -> Result<Option<Explorer>> {
        let Programs { kept, room, .. } = &mut self.programs;
        let is_outdated = |known: &mut OfProgram| *room <= 1 && known.instance.game == instance.game;
        let mut dropped: Vec<OfProgram> = kept.extract_if(.., is_outdated).collect();
        dropped.extend(kept.drain(..kept.len().saturating_sub(*room + MOST_KEPT)));
        let mut memo = None;
        for known in dropped {
            if plays_alike(&known.instance, instance) {
                memo = Some(known.explorer);
            }
            let Some(bound) = known.bound else { continue };
            if let Shape::Heaps(game, _) = bound.shape(budget)? {
                self.games.remove(game);
                self.subjects.remove(&Subject::from(game));
            }
            self.subjects.remove(&Subject::General(bound));
        }
        Ok(memo)
    }

    /// What one fact would have to cover, to decide `position`.
    pub(super) fn need_of_state(&mut self, position: &Position, budget: &Budget) -> Result<Option<Need>> {
        Row::lone(position).map_or(Ok(None), |row| self.need_of_row(row, Aim::Outcomes, budget))
    }

    fn need_of_row(&mut self, row: Row, aim: Aim, budget: &Budget) -> Result<Option<Need>> {
        // Facts are about the first player's turn.
        if row.is_second_player && row.instance.program().uses_player() {
            return Ok(None);
        }
        let Some(game) = self.of_program(row.instance, budget)?.bound.clone() else { return Ok(None) };
        let numbers = row.state.iter().chain(row.instance.givens.iter()).flat_map(Datum::items);
        let largest = numbers.filter_map(IBig::as_ubig).max().cloned().unwrap_or_default();
        let heaps = game.heap_count().unwrap_or(1);
        Ok(Some(Need::of_starts(Subject::General(game), heaps, Some(&largest), aim)))
    }

    pub(super) fn by_state_fact(
        &mut self,
        position: &Position,
        need: Option<&Need>,
        budget: &Budget,
    ) -> Result<Option<Decision>> {
        let (Some(row), Some(need)) = (Row::lone(position), need) else { return Ok(None) };
        for fact in self.known_facts(need) {
            if let Some(verdict) = fact.verdict(row.state, &mut budget.meter())? {
                return Ok(Some(Decision::new(verdict, Basis::Fact(Arc::clone(fact)))));
            }
        }
        Ok(None)
    }

    pub(super) fn by_quotient_of_states(&mut self, position: &Position, budget: &Budget) -> Result<Option<Decision>> {
        if self.method != Method::Auto || !position.is_misere() || Row::lone(position).is_some() {
            return Ok(None);
        }
        self.programs.quotient.take_if(|quotient| !quotient.suits(position));
        let quotient = self.programs.quotient.get_or_insert_with(|| QuotientOfPrograms::new(position, budget));
        let found = quotient.loses(position, budget)?;
        Ok(found.map(|(loses, words)| Decision::new(Verdict::of_win(!loses), Basis::Quotient(words))))
    }

    /// Searches one state, or each heap for its Grundy value, or else whole sums.
    pub(super) fn search_states(&mut self, position: &Position, budget: &Budget) -> Result<Decision> {
        if let Some(row) = Row::lone(position) {
            return self.search_row(row, budget);
        }
        if !position.is_misere()
            && let Some(decision) = self.add_up_rows(position, budget)?
        {
            return Ok(decision);
        }
        self.require_search()?;
        let search = self.sum_search(position, budget);
        let verdict = search.verdict(position, &mut budget.meter()).map_err(after_a_search)?;
        // This search has an order of its own, so it may not have met the cycle that the first written move starts.
        let may_cycle = position.parts.iter().any(may_repeat);
        Ok(Decision::new(verdict, Basis::Search { positions: search.positions(), may_cycle }))
    }

    fn require_search(&self) -> Result<()> {
        match self.method {
            Method::Auto | Method::Search => Ok(()),
            Method::Pattern => Err(self.method.out_of_reach("lastone found no proof that decides this program")),
            method => Err(method.out_of_reach("this program is not one of the games that lastone has a table for")),
        }
    }

    fn sum_search(&mut self, position: &Position, budget: &Budget) -> &mut SumSearch {
        self.programs.sums.take_if(|search| !search.suits(position));
        self.programs.sums.get_or_insert_with(|| SumSearch::new(position, budget))
    }

    /// The xor of the Grundy values, unless some heap can be played for ever.
    fn add_up_rows(&mut self, position: &Position, budget: &Budget) -> Result<Option<Decision>> {
        let mut total = UBig::ZERO;
        let mut basis = Basis::NEW_SEARCH;
        for part in position.parts.iter() {
            if let Some(group) = self.beside_others(position, part, budget)? {
                total ^= self.grundy_of_group(group, budget)?;
                continue;
            }
            let Part::Program(instance, rows) = part else { unreachable!("a sum has a program") };
            for (state, copies) in rows {
                let Some((grundy, own_basis)) = self.grundy_of_heap(instance, state, budget)? else { return Ok(None) };
                if copies.bit(0) {
                    total ^= grundy;
                }
                if !matches!(basis, Basis::Fact(_)) {
                    basis = own_basis;
                }
            }
        }
        Ok(Some(Decision::of_grundy(total, basis)))
    }

    /// The part as a group, if it is one of several. A lone one has been tried as that already.
    fn beside_others(&mut self, position: &Position, part: &Part, budget: &Budget) -> Result<Option<Group>> {
        if position.parts.len() > 1 { self.as_group(part, budget) } else { Ok(None) }
    }

    fn grundy_of_group(&mut self, group: Group, budget: &Budget) -> Result<UBig> {
        let decision = self.decide(&beside_nim(group, UBig::ZERO).into(), None, budget)?;
        decision.grundy.ok_or_else(|| Error::undecided("undecided: a game of the sum has no Grundy value within reach"))
    }

    /// A heap that can be played for ever has none.
    fn grundy_of_heap(
        &mut self,
        instance: &Instance,
        state: &[Datum],
        budget: &Budget,
    ) -> Result<Option<(UBig, Basis)>> {
        let row = Row { instance, state, is_second_player: false };
        let Some(need) = self.need_of_row(row, Aim::GrundyValues, budget)? else {
            return self.search_heap(row, budget);
        };
        self.racing(&need, budget, |analysis, budget| {
            for fact in analysis.known_facts(&need) {
                if let Some(grundy) = fact.grundy(state, &mut budget.meter())? {
                    return Ok(Some((grundy, Basis::Fact(Arc::clone(fact)))));
                }
            }
            analysis.search_heap(row, budget)
        })
    }

    fn explorer(&mut self, row: Row, budget: &Budget) -> Result<&mut Explorer> {
        let explorer = &mut self.of_program(row.instance, budget)?.explorer;
        explorer.is_second_player = row.is_second_player;
        Ok(explorer)
    }

    fn search_heap(&mut self, row: Row, budget: &Budget) -> Result<Option<(UBig, Basis)>> {
        self.require_search()?;
        let explorer = self.explorer(row, budget)?;
        let found = explorer.grundy_or_cycle(row.state, &mut budget.meter()).map_err(after_a_search)?;
        Ok(found.ok().map(|grundy| (grundy.into(), searched_by(explorer))))
    }

    fn search_row(&mut self, row: Row, budget: &Budget) -> Result<Decision> {
        self.require_search()?;
        let OfProgram { explorer, rival, .. } = self.of_program(row.instance, budget)?;
        explorer.is_second_player = row.is_second_player;
        if !row.instance.game.has_gain() {
            return rival.race(explorer, row, budget);
        }
        let lead = explorer.lead(row.state, &mut budget.meter()).map_err(after_a_search)?;
        let decision = Decision::new(Verdict::of_lead(&lead), searched_by(explorer));
        Ok(Decision { lead: Some(lead), ..decision })
    }

    /// Who wins a state without `gain`, and in how many moves.
    pub(super) fn race_of_states(&mut self, position: &Position, budget: &Budget) -> Result<Race> {
        let meter = &mut budget.meter();
        match position.lone_row().filter(|(instance, _)| !instance.program().splits()) {
            Some((instance, state)) => {
                let row = Row { instance, state, is_second_player: position.turn.is_second_player };
                self.explorer(row, budget)?.race(state, meter)
            }
            None => self.sum_search(position, budget).race(position, meter),
        }
    }
}

fn may_repeat(part: &Part) -> bool {
    matches!(part, Part::Program(instance, _) if !Plan::of(instance.program(), Known::default()).never_repeats())
}

fn searched_by(explorer: &Explorer) -> Basis {
    Basis::Search { positions: explorer.positions(), may_cycle: explorer.has_met_a_cycle() }
}
