//! A game that is solved for all positions, and the answers that follow at any size.

use std::sync::OnceLock;

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::expr::Expr;
use lastone_lang::relation::{
    AFTER, Affine, Alteration, Dimension, FIRST_BOUND, Logic, Numeration, Provenance, Relation, Track,
};
use smallvec::SmallVec;

use super::alphabet::Alphabet;
use super::compile::Compile;
use super::constants::{constants, large_constants, with_constants_as_parameters};
use super::dfa::Dfa;
use super::discover::{Alignment, ProvedKernel, discover, narrowed, not_found, within};
use super::ending::EndingOrder;
use super::family::{AffinePeriod, Parametric};
use super::members::Direction;
use super::words::Synopsis;
use crate::formulas::ProvedFormula;

/// No box reaches past a larger constant.
const LARGEST_SAMPLED_CONSTANT: u64 = 1 << 18;

const FEW_VALUES: usize = 16;

type TrackValues = SmallVec<[UBig; 4]>;

/// A state is the numbers of the relation that it was found for.
#[derive(Debug)]
pub struct Solution {
    /// After those numbers come any parameters that stand for constants, and then any nim heap.
    pub(super) relation: Relation,
    pub(super) losing: Dfa,
    domain: Dfa,
    /// The Grundy values that occur, if it has those and they are few.
    pub(super) values: Option<Vec<UBig>>,
    pub(super) argument: Argument,
    /// For each kind of move, those that lead to a losing state, or in a table all of them.
    winning: OnceLock<Vec<Dfa>>,
    pub(super) losing_starts: OnceLock<Dfa>,
    pub(super) summary: OnceLock<Synopsis>,
}

/// How a solution was proved.
#[derive(Debug)]
pub(super) enum Argument {
    Kernel(EndingOrder),
    /// A table that repeats in each large number.
    Folded(EndingOrder, Vec<Fold>),
    Family {
        fold: Option<Fold>,
        formula: Option<Expr>,
    },
}

/// The outcomes repeat in one number from `preperiod` on, and the moves from `settled` on.
///
/// The automaton reads one period past `settled`.
#[derive(Debug)]
pub(super) struct Fold {
    pub heap: usize,
    pub preperiod: UBig,
    pub settled: UBig,
    pub period: UBig,
}

impl Solution {
    /// Who wins each state. It is undecided if nothing is found.
    pub fn of_outcomes(relation: &Relation, budget: &Budget) -> Result<Self> {
        Self::find(relation, |relation| relation, budget)
    }

    /// The Grundy value of each state too, of a game in normal play that has no endings and no sides.
    pub fn of_values(relation: &Relation, budget: &Budget) -> Result<Self> {
        Self::find(relation, Relation::beside_a_nim_heap, budget)
    }

    fn find(relation: &Relation, complete: fn(Relation) -> Relation, budget: &Budget) -> Result<Self> {
        let relation = narrowed(relation.clone(), budget)?;
        let is_sampled = large_constants(&relation).last() < Some(&big(LARGEST_SAMPLED_CONSTANT));
        if let Some(general) = with_constants_as_parameters(&relation).map(complete) {
            if let Some(solution) = within(efforts::WAY_TO_A_PROOF, budget, |budget| Self::of_family(&general, budget))?
            {
                return Ok(solution);
            }
            let effort = if is_sampled { efforts::WAY_TO_A_PROOF / 4 } else { u64::MAX };
            if let Some(solution) =
                within(effort, budget, |budget| Self::of_kernel(general, Alignment::Either, budget))?
            {
                return Ok(solution);
            }
        }
        if is_sampled { Self::of_kernel(complete(relation), Alignment::Either, budget) } else { Err(not_found()) }
    }

    fn new(relation: Relation, losing: Dfa, argument: Argument, meter: &mut Meter) -> Result<Self> {
        let domain = relation.domain.compile(losing.numeration(), meter)?.widened(relation.tracks(), meter)?;
        let mut values = None;
        if let [track] = relation.tracks_where(|it| it.origin == Provenance::Value)[..] {
            let all = losing.project(|other| other != track, meter)?;
            let list = |count, meter| all.members(&[], &[Direction::Rising(track)], count, meter);
            values =
                all.few_members(FEW_VALUES, meter)?.map(|count| list(count, meter)).transpose()?.map(|it| it.concat());
        }
        Ok(Self {
            relation,
            losing,
            domain,
            values,
            argument,
            winning: OnceLock::new(),
            losing_starts: OnceLock::new(),
            summary: OnceLock::new(),
        })
    }

    pub(super) fn of_kernel(relation: Relation, alignment: Alignment, budget: &Budget) -> Result<Self> {
        let ProvedKernel { losing, ranking, folds } = discover(&relation, alignment, budget)?;
        let argument = if folds.is_empty() { Argument::Kernel(ranking) } else { Argument::Folded(ranking, folds) };
        Self::new(relation, losing, argument, &mut budget.meter())
    }

    fn of_family(relation: &Relation, budget: &Budget) -> Result<Self> {
        let meter = &mut budget.meter();
        let has_givens = relation.dimensions.iter().any(|it| it.origin == Provenance::Given);
        let mut family = Parametric::new(relation, meter)?.filter(|_| !has_givens).ok_or_else(not_found)?;
        let branch = family.for_its_constants(meter)?.ok_or_else(not_found)?;
        let constant =
            |it: &Dimension| if let Provenance::Constant(value) = &it.origin { Some(value.clone()) } else { None };
        let values: Vec<UBig> = relation.dimensions.iter().map(|it| constant(it).unwrap_or_default()).collect();
        let fold = |AffinePeriod { heap, preperiod, settled, period }| {
            let [preperiod, settled, period] =
                [preperiod, settled, period].map(|sum: Affine| sum.at(&values).into_parts().1);
            Fold { heap: heap as usize, preperiod, settled, period }
        };
        let value = |name: &Expr| {
            relation.dimensions.iter().find(|it| it.name == *name).and_then(constant).map(|it| Expr::Number(it.into()))
        };
        let formula = branch.formula.map(|formula| formula.substituted(&value, meter)).transpose()?;
        Self::new(relation.clone(), branch.losing, Argument::Family { fold: branch.repeat.map(fold), formula }, meter)
    }

    pub fn numeration(&self) -> Numeration {
        self.losing.numeration()
    }

    pub fn has_values(&self) -> bool {
        self.relation.dimensions.last().is_some_and(|it| it.origin == Provenance::Value)
    }

    /// True where a start loses, if the proof went by a formula.
    pub fn formula(&self) -> Option<&Expr> {
        if let Argument::Family { formula, .. } = &self.argument { formula.as_ref() } else { None }
    }

    pub(super) fn folds(&self) -> &[Fold] {
        match &self.argument {
            Argument::Kernel(_) => &[],
            Argument::Folded(_, folds) => folds,
            Argument::Family { fold, .. } => fold.as_slice(),
        }
    }

    /// Such a game has few moves, which are tried in turn: a product with its large automaton would cost more.
    fn is_a_table(&self) -> bool {
        matches!(self.argument, Argument::Folded(..))
    }

    /// The numbers that the automaton reads for `state`, but for a nim heap.
    fn read(&self, state: &[UBig]) -> TrackValues {
        let mut numbers: TrackValues = state.iter().chain(constants(&self.relation)).cloned().collect();
        for Fold { heap, settled, period, .. } in self.folds().iter().filter(|fold| state[fold.heap] > fold.settled) {
            numbers[*heap] = (&state[*heap] - settled) % period + settled;
        }
        numbers
    }

    fn read_beside(&self, state: &[UBig], value: &UBig) -> TrackValues {
        let mut numbers = self.read(state);
        numbers.extend(self.has_values().then(|| value.clone()));
        numbers
    }

    /// Whether the proof is about `state`. It is about all that play reaches from a start.
    pub fn covers(&self, state: &[UBig], meter: &mut Meter) -> Result<bool> {
        self.domain.contains(&self.read_beside(state, &UBig::ZERO), meter)
    }

    pub fn loses(&self, state: &[UBig], meter: &mut Meter) -> Result<bool> {
        self.losing.contains(&self.read_beside(state, &UBig::ZERO), meter)
    }

    /// The Grundy value, if it [has those](Self::has_values).
    pub fn value(&self, state: &[UBig], meter: &mut Meter) -> Result<UBig> {
        for value in self.values.iter().flatten() {
            if self.losing.contains(&self.read_beside(state, value), meter)? {
                return Ok(value.clone());
            }
        }
        let order = [Direction::Rising(self.relation.tracks().end - 1)];
        self.losing.members(&self.read(state), &order, 1, meter)?.into_iter().flatten().next().ok_or_else(not_found)
    }

    fn own_moves(&self) -> &[Alteration] {
        &self.relation.moves[..self.relation.moves.len() - usize::from(self.has_values())]
    }

    fn winning(&self, meter: &mut Meter) -> Result<&[Dfa]> {
        if let Some(winning) = self.winning.get() {
            return Ok(winning);
        }
        let compile = |alteration: &Alteration| {
            let plain = self.relation.tracks().chain(alteration.changed.iter().map(|track| AFTER + track));
            let ordered = plain.clone().chain(alteration.choices.iter().copied());
            let reads_choices = Alphabet::new(self.numeration(), ordered.clone()).is_ok()
                && alteration.is_legal.is_read_in(self.numeration());
            let legal = match reads_choices {
                true => alteration.is_legal.compile(self.numeration(), meter)?.widened(ordered, meter)?,
                false => alteration.joins().compile(self.numeration(), meter)?.widened(plain, meter)?,
            };
            if self.is_a_table() {
                return Ok(legal);
            }
            legal.and(&self.losing.renamed(|track| alteration.after(track), meter)?, meter)
        };
        let winning = self.own_moves().iter().map(compile).collect::<Result<_>>()?;
        Ok(self.winning.get_or_init(|| winning))
    }

    /// For each kind of move, the first `limit` states of this Grundy `value` that it leads to, in the rules' order.
    ///
    /// Without values, the `value` is 0, and they are the losing states.
    pub fn moves_to(
        &self,
        state: &[UBig],
        value: &UBig,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Vec<Vec<Vec<UBig>>>> {
        let (numbers, mut kinds) = (self.read_beside(state, value), Vec::new());
        for (dfa, alteration) in self.winning(meter)?.iter().zip(self.own_moves()) {
            let order = order_of_moves(alteration, dfa);
            let after = |member: Vec<UBig>| {
                let mut after = state.to_vec();
                for (track, number) in order.iter().map(|it| it.track()).zip(member).filter(|it| it.0 < FIRST_BOUND) {
                    let track = (track - AFTER) as usize;
                    after[track] = &state[track] - &numbers[track] + number;
                }
                after
            };
            let listed = dfa.members(&numbers, &order, if self.is_a_table() { usize::MAX } else { limit }, meter)?;
            let mut kind = Vec::new();
            for after in listed.into_iter().map(after) {
                if kind.len() < limit && (!self.is_a_table() || self.loses(&after, meter)?) {
                    kind.push(after);
                }
            }
            kinds.push(kind);
        }
        Ok(kinds)
    }

    /// How many choices [`moves_to`](Self::moves_to) would list in all, where none is above the state's numbers.
    pub(super) fn count_moves_to(&self, state: &[UBig], value: &UBig, meter: &mut Meter) -> Result<UBig> {
        if self.is_a_table() {
            return Ok(self.moves_to(state, value, usize::MAX, meter)?.concat().len().into());
        }
        let (numbers, mut count) = (self.read_beside(state, value), UBig::ZERO);
        let any = UBig::ZERO..=numbers.iter().max().map_or(UBig::ONE, |largest| largest + 1u8);
        let range = |&track: &Track| numbers.get(track as usize).map_or(any.clone(), |it| it.clone()..=it.clone());
        for dfa in self.winning(meter)? {
            count += dfa.totals(&dfa.tracks().iter().map(range).collect::<Vec<_>>(), |_| false, meter)?.count;
        }
        Ok(count)
    }
}

/// The rules' order, as one of the tracks of `moves`. A choice that is not among them shows in a number that it moves.
fn order_of_moves(alteration: &Alteration, moves: &Dfa) -> Vec<Direction> {
    let mut order = Vec::new();
    for &choice in &alteration.choices {
        if moves.tracks().contains(&choice) {
            order.push(Direction::Rising(choice));
            continue;
        }
        alteration.is_legal.visit(&mut |part| {
            let Logic::Zero(sum) = part else { return };
            let sign = |track: Track| sum.factors.get(&track).map(|factor| factor.signum());
            for after in alteration.changed.iter().map(|track| AFTER + track) {
                let signs = sign(choice).zip(sign(after));
                order.extend(
                    signs.map(|(a, b)| if a == b { Direction::Falling(after) } else { Direction::Rising(after) }),
                );
            }
        });
    }
    order.extend(alteration.changed.iter().map(|track| Direction::Falling(AFTER + track)));
    order.into_iter().unique_by(|direction| direction.track()).collect()
}

impl PartialEq for Solution {
    fn eq(&self, other: &Self) -> bool {
        self.relation == other.relation && self.losing == other.losing
    }
}

impl Eq for Solution {}

/// The formula of a game on one heap, for all values of its givens.
pub fn family_formula(game: &Relation, budget: &Budget) -> Result<Option<ProvedFormula>> {
    let found = within(4 * efforts::WAY_TO_A_PROOF, budget, |budget| {
        let (relation, meter) = (narrowed(game.clone(), budget)?, &mut budget.meter());
        Parametric::new(&relation, meter)?.map_or(Ok(None), |mut family| family.for_all_givens(meter))
    });
    found.map(Option::flatten)
}
