//! Picks the way to decide a position, and follows it to the winner and the winning moves.

use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::method::Method;
use lastone_base::natural::{big, clamped};

use super::algebra::Algebra;
use super::provers::after_a_search;
use super::shape::Shape;
use super::sum::Sum;
use super::trial::try_each;
use super::{Analysis, glance};
use crate::fact::{Need, Strategy, Wanted, Winning};
use crate::game::{Group, Move, Position};
use crate::rules::expr::Var;
use crate::search::Search;
use crate::values::Scale;
use crate::values::grid::Grid;

/// A lone heap above this gets a Grundy value only if a pattern gives it at once.
pub(crate) const ALWAYS_GRUNDY: u64 = 1_000_000;

pub(crate) enum Plan {
    /// The values of the heaps add up.
    Sum(Sum),
    Strategy(Arc<dyn Strategy>),
    /// A table over one heap and the state of the turn, and its period if that is proved.
    Turns(Option<u64>),
    /// A table over all positions of a game of vectors.
    Grid,
    Search,
    /// A partial misère quotient, and a search that ends in it.
    Quotient,
    /// Each opening move is tried, and what it leaves gets a plan of its own.
    Opening,
    /// No method reached the position, but a move wins at once.
    Glance,
}

/// A position's outcome, and how it was reached.
pub(crate) struct Decision {
    pub plan: Plan,
    pub first_wins: bool,
    /// The winning moves that were wanted. There is one, unless the position is lost or over.
    pub moves: Vec<Move>,
    pub move_count: Option<UBig>,
}

impl Plan {
    pub(crate) fn method(&self) -> Method {
        match self {
            Self::Sum(sum) => sum.method,
            Self::Strategy(_) | Self::Turns(Some(_)) => Method::Pattern,
            Self::Turns(None) | Self::Grid => Method::Table,
            Self::Search | Self::Quotient | Self::Opening | Self::Glance => Method::Search,
        }
    }
}

impl Analysis {
    /// Decides `position`, and finds the winning moves if any are `wanted`.
    pub(crate) fn decide(&mut self, position: &Position, wanted: Option<Wanted>, budget: &Budget) -> Result<Decision> {
        position.require_opening()?;
        let (need, is_outermost) = (Need::of(position), !self.is_racing);
        let decided = self.racing(&need, budget, |analysis, budget| {
            let plan = analysis.plan(position, &need, budget)?;
            let first_wins = analysis.first_wins(&plan, position, budget)?;
            let (moves, move_count) = match wanted.filter(|_| first_wins) {
                Some(wanted) => analysis.winning(&plan, position, wanted, budget)?,
                None => (Vec::new(), Some(UBig::ZERO)),
            };
            Ok(Decision { plan, first_wins, moves, move_count })
        });
        match decided {
            Err(error) if error.is_undecided() && self.method == Method::Auto && is_outermost => {
                let ending = glance::ending_move(position, &budget.for_a_moment()).ok_or(error)?;
                Ok(Decision { moves: vec![ending], plan: Plan::Glance, first_wins: true, move_count: None })
            }
            decided => decided,
        }
    }

    /// Picks a plan, and computes what it needs.
    fn plan(&mut self, position: &Position, need: &Need, budget: &Budget) -> Result<Plan> {
        if let Some(strategy) = self.strategies(need).next() {
            return Ok(Plan::Strategy(Arc::clone(strategy)));
        }
        let (method, misere) = (self.method, position.is_misere());
        let shapes: Vec<Shape> = need.games.iter().map(|game| self.shape(game)).collect();
        let is_impartial = !shapes.iter().any(|shape| matches!(shape, Shape::Turns | Shape::Tangled));
        let has_values = |shape: &Shape| *shape == Shape::Takes || (*shape == Shape::Splits && !misere);
        if is_impartial && position.is_at_opening() && !shapes.iter().all(has_values) {
            return Ok(Plan::Opening);
        }
        let algebra = if is_impartial { self.algebra_of(position, budget)? } else { None };
        if algebra.is_none() && method == Method::Auto && !position.is_at_opening() {
            match self.by_quotient(position, need, budget) {
                Ok(Some(plan)) => return Ok(plan),
                // A formula may fail at a heap that play cannot reach.
                Err(error) if error.kind() != ErrorKind::Rules => return Err(error),
                _ => {}
            }
        }
        let planned = match algebra {
            None | Some(Algebra::Alone { .. }) if method == Method::Search => return Ok(Plan::Search),
            Some(algebra) => self.sum(position, algebra, budget).map(Plan::Sum),
            None => self.table_of_states(position, budget),
        };
        let Err(error) = &planned else { return planned };
        let (game, can_retry) = (&position.groups[0].game, budget.can_retry_after(error));
        // A table may be too large, or meet a state that play cannot reach and where a formula fails.
        let may_search = can_retry || error.kind() == ErrorKind::Rules;
        match algebra {
            _ if method != Method::Auto => planned,
            None if may_search => Ok(Plan::Search),
            Some(Algebra::Alone { .. }) if may_search && !game.rules().main.amounts.is_fixed() => Ok(Plan::Search),
            // The Grundy value of a small heap is an extra, and must not cost the answer that a larger heap would get.
            Some(Algebra::Xor) if error.is_undecided() && self.is_small_with_quick_outcomes(position) => {
                self.of_game(game).values[0] = None;
                self.sum(position, Algebra::Alone { misere }, &budget.or_a_moment()).map(Plan::Sum).or(planned)
            }
            _ => planned,
        }
    }

    fn is_small_with_quick_outcomes(&mut self, position: &Position) -> bool {
        position.lone_heap().is_some_and(|heap| *heap <= big(ALWAYS_GRUNDY))
            && self.has_quick_outcomes(&position.groups[0].game)
    }

    /// The way in which the values of the heaps decide an impartial position, if they do.
    fn algebra_of(&mut self, position: &Position, budget: &Budget) -> Result<Option<Algebra>> {
        let (misere, game) = (position.is_misere(), &position.groups[0].game);
        if let (Some(heap), Shape::Takes) = (position.lone_heap(), self.shape(game)) {
            let wants_grundy = !misere && *heap <= big(ALWAYS_GRUNDY);
            return self.algebra_of_lone(game, heap, wants_grundy, &(heap >> 4), budget);
        }
        let mut algebra = None;
        for Group { game, .. } in &position.groups {
            algebra = match self.shape(game) {
                // Coupled heaps have one value between them, which is of use only beside other heaps.
                Shape::Coupled => (!misere && position.groups.len() > 1).then_some(Algebra::Xor),
                _ => self.algebra_of_heaps(game, misere, budget)?,
            };
            if algebra.is_none() {
                break;
            }
        }
        Ok(algebra)
    }

    /// A table over the whole state, for a position whose heaps do not add.
    fn table_of_states(&mut self, position: &Position, budget: &Budget) -> Result<Plan> {
        let method = self.method;
        let no_table = || method.out_of_reach("these heaps do not add, and lastone has no table or theorem for them");
        let ([Group { game, heaps }], false) = (&position.groups[..], method == Method::Rolling) else {
            return Err(no_table());
        };
        if let (Shape::Turns, [heap]) = (self.shape(game), &heaps[..]) {
            let turns = self.turn_values(game, &position.turn, heap, budget)?;
            turns.cover(heap, method, budget)?;
            return Ok(Plan::Turns(turns.proved().map(|proved| proved.cycle().length)));
        }
        let (rules, known) = (game.rules(), self.of_game(game));
        let vectors = rules.main.vectors();
        let is_dense =
            vectors.iter().any(|vector| vector.uses(Var::Amount)) || heaps.iter().product::<UBig>() < big(1 << 24);
        let has_only_vectors = known.shape == Shape::Coupled && !vectors.is_empty() && rules.main.amounts.is_empty();
        if !has_only_vectors || !is_dense || method == Method::Pattern {
            return Err(no_table());
        }
        if known.grid.as_ref().is_none_or(|grid| grid.first_wins(heaps).is_none()) {
            let grown = |(heap, &old): (&UBig, &u64)| if clamped(heap) > old { heap + old / 2 } else { big(old) };
            let corner =
                known.grid.take().map_or(heaps.clone(), |grid| heaps.iter().zip(grid.corner()).map(grown).collect());
            known.grid = Some(Grid::new(vectors, rules.misere, &corner, budget)?);
        }
        Ok(Plan::Grid)
    }

    /// Whether the player to move wins `position`: the one that was planned for, or for a table or search a later one.
    fn first_wins(&mut self, plan: &Plan, position: &Position, budget: &Budget) -> Result<bool> {
        let (Group { game, heaps }, meter) = (&position.groups[0], &mut budget.meter());
        let lost = || Error::undecided("undecided: the position lies outside its table");
        match plan {
            Plan::Sum(sum) if !position.is_at_opening() => Ok(!sum.total.is_lost()),
            Plan::Sum(_) | Plan::Opening => {
                let (moves, _) = self.winning(plan, position, Wanted::ONE, budget)?;
                Ok(!moves.is_empty() || (position.is_misere() && position.moves(1, budget)?.is_empty()))
            }
            Plan::Strategy(strategy) => strategy.first_wins(&position.all_heaps(), &position.turn, meter),
            Plan::Turns(_) => {
                Ok(!self.of_game(game).turns.as_ref().ok_or_else(lost)?.loses(&heaps[0], &position.turn, meter)?)
            }
            Plan::Grid => self.of_game(game).grid.as_ref().and_then(|grid| grid.first_wins(heaps)).ok_or_else(lost),
            Plan::Search => {
                let search = self.search(position, budget);
                match search.value(position, meter) {
                    Err(error) if error.is_undecided() => Err(after_a_search(error)
                        .adding(format!("the search had decided {} positions", search.positions()))),
                    value => Ok(value? != 0),
                }
            }
            Plan::Quotient => Ok(!self.loses_by_quotient(position, budget)?),
            Plan::Glance => Ok(true),
        }
    }

    pub(crate) fn search(&mut self, position: &Position, budget: &Budget) -> &mut Search {
        let (games, scale) = (Need::of(position).games, Scale::Outcome { misere: position.is_misere() });
        self.of_sum(&games).search.get_or_insert_with(|| Search::new(games.to_vec(), scale, budget))
    }

    /// The first winning moves and their number. The list is empty only if there is none.
    fn winning(
        &mut self,
        plan: &Plan,
        position: &Position,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<(Vec<Move>, Option<UBig>)> {
        let (mut moves, mut count, mut gap) = (Vec::new(), Some(UBig::ZERO), None);
        // A strategy speaks of all the groups at once.
        let parts = if matches!(plan, Plan::Strategy(_)) { 1 } else { position.groups.len() };
        for index in 0..parts {
            let rest = Wanted { limit: wanted.limit - moves.len(), count: wanted.count && count.is_some() };
            if rest.limit == 0 && !rest.count {
                break;
            }
            let mut heaps = position.groups[index].heaps.as_slice().into();
            let found: Winning = match plan {
                Plan::Strategy(strategy) => {
                    heaps = position.all_heaps();
                    strategy.winning(&heaps, &position.turn, rest, &mut budget.meter())?
                }
                Plan::Sum(sum) => self.winning_in_sum(sum, position, index, rest, budget)?,
                Plan::Opening => {
                    try_each(position, index, rest, budget, |after| Ok(!self.decide(after, None, budget)?.first_wins))?
                }
                _ => try_each(position, index, rest, budget, |after| Ok(!self.first_wins(plan, after, budget)?))?,
            };
            (count, gap) = (count.zip(found.count).map(|(before, more)| before + more), gap.or(found.gap));
            let offset = position.offset(index);
            moves.extend(found.steps.into_iter().take(rest.limit).map(|step| Move::of(step, &heaps, offset)));
        }
        gap.filter(|_| moves.is_empty()).map_or(Ok((moves, count)), Err)
    }
}

impl Position {
    pub(crate) fn all_heaps(&self) -> std::borrow::Cow<'_, [UBig]> {
        match &self.groups[..] {
            [group] => group.heaps.as_slice().into(),
            groups => groups.iter().flat_map(|group| &group.heaps).cloned().collect(),
        }
    }
}
