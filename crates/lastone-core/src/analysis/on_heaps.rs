//! The attempts on a position in its fast form, and the way from each to the winner and the winning moves.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::method::Method;
use lastone_base::natural::{big, clamped};
use lastone_lang::expr::Var;
use lastone_lang::position::{Group, Heaps};
use lastone_lang::program::Verdict;
use lastone_lang::rules::HeapKind;
use lastone_lang::search::Search;
use lastone_prove::need::{ALWAYS_GRUNDY, Subject, games_of};
use lastone_prove::values::Scale;
use lastone_prove::values::grid::Grid;
use lastone_prove::winning::{Wanted, Winning};

use super::Analysis;
use super::algebra::Algebra;
use super::decision::{Basis, Best, Decision};
use super::provers::after_a_search;
use super::trial::try_each;

/// Whether, once the opening is over, the moves depend on the heaps alone.
fn is_impartial(position: &Heaps) -> bool {
    position.groups.iter().all(|group| group.game.rules().is_impartial())
}

/// Whether the moves of a `first move` clause must be tried one by one, since no values of heaps judge them.
pub(super) fn needs_each_opening(position: &Heaps) -> bool {
    let has_values = |group: &Group| match group.game.kind() {
        HeapKind::Takes => true,
        HeapKind::Splits => !position.is_misere(),
        _ => false,
    };
    is_impartial(position) && position.is_at_opening() && !position.groups.iter().all(has_values)
}

impl Analysis {
    /// Whether the player to move wins, for one of many positions.
    pub(crate) fn wins(&mut self, position: Heaps, budget: &Budget) -> Result<bool> {
        let decision = self.decide(&position.into(), None, &budget.untraced())?;
        Ok(decision.verdict == Verdict::Win)
    }

    /// Follows `basis` to the winner, and to the winning moves if any are `wanted`.
    pub(super) fn conclude(
        &mut self,
        mut basis: Basis,
        position: &Heaps,
        wanted: Option<Wanted>,
        budget: &Budget,
    ) -> Result<Decision> {
        let first_wins = self.first_wins(&basis, position, budget)?;
        let best = match wanted.filter(|_| first_wins) {
            Some(wanted) => self.winning(&basis, position, wanted, budget)?,
            None => Best::none(),
        };
        let mut grundy = None;
        match &mut basis {
            Basis::Sum(sum) if sum.total.algebra == Algebra::Xor && !position.is_at_opening() => {
                grundy = Some(sum.total.xor.clone());
            }
            Basis::Search { positions, .. } => *positions = self.search(position, budget).positions(),
            _ => {}
        }
        Ok(Decision {
            grundy,
            best,
            heaps: Some(position.clone()),
            ..Decision::new(Verdict::of_win(first_wins), basis)
        })
    }

    /// The outcome alone of a small heap. Its Grundy value must not cost it the answer that a larger heap would get.
    pub(super) fn outcome_alone(&mut self, position: &Heaps, budget: &Budget) -> Result<Option<Basis>> {
        let game = &position.groups[0].game;
        let is_small = position.lone_heap().is_some_and(|heap| *heap <= big(ALWAYS_GRUNDY));
        if !is_small || position.is_misere() || !self.has_quick_outcomes(game) {
            return Ok(None);
        }
        self.of_game(game).values.grundy = None;
        let sum = self.sum(position, Algebra::Alone { misere: false }, budget)?;
        Ok(Some(Basis::Sum(sum)))
    }

    /// The way in which the values of the heaps decide a position, if they do.
    pub(super) fn algebra_of(&mut self, position: &Heaps, budget: &Budget) -> Result<Option<Algebra>> {
        if !is_impartial(position) {
            return Ok(None);
        }
        let misere = position.is_misere();
        let game = &position.groups[0].game;
        if let (Some(heap), HeapKind::Takes) = (position.lone_heap(), game.kind()) {
            let wants_grundy = !misere && *heap <= big(ALWAYS_GRUNDY);
            return self.algebra_of_lone(game, heap, wants_grundy, &(heap >> 4), budget);
        }
        let mut algebra = None;
        for Group { game, .. } in &position.groups {
            algebra = match game.kind() {
                // Coupled heaps have one value between them, which is of use only beside other heaps.
                HeapKind::Coupled => (!misere && position.groups.len() > 1).then_some(Algebra::Xor),
                _ => self.algebra_of_heaps(game, misere, budget)?,
            };
            if algebra.is_none() {
                break;
            }
        }
        Ok(algebra)
    }

    /// A table over the whole state, for a position whose heaps do not add.
    pub(super) fn table_of_states(&mut self, position: &Heaps, budget: &Budget) -> Result<Basis> {
        let method = self.method;
        let no_table = || method.out_of_reach("these heaps do not add, and lastone has no table or theorem for them");
        let ([Group { game, heaps }], false) = (&position.groups[..], method == Method::Rolling) else {
            return Err(no_table());
        };
        if let (HeapKind::Turns, [heap]) = (game.kind(), &heaps[..]) {
            let turns = self.turn_values(game, &position.turn, heap, budget)?;
            turns.cover(heap, method, budget)?;
            return Ok(Basis::Turns(turns.proved().map(|proved| proved.cycle().length)));
        }
        let (rules, known) = (game.rules(), self.of_game(game));
        let vectors = rules.main.vectors();
        let is_dense =
            vectors.iter().any(|vector| vector.uses(Var::Amount)) || heaps.iter().product::<UBig>() < big(1 << 24);
        let has_only_vectors = game.kind() == HeapKind::Coupled && !vectors.is_empty() && rules.main.amounts.is_empty();
        if !has_only_vectors || !is_dense || method == Method::Pattern {
            return Err(no_table());
        }
        if known.grid.as_ref().is_none_or(|grid| grid.first_wins(heaps).is_none()) {
            let grown = |(heap, &old): (&UBig, &u64)| if clamped(heap) > old { heap + old / 2 } else { big(old) };
            let corner =
                known.grid.take().map_or(heaps.to_vec(), |grid| heaps.iter().zip(grid.corner()).map(grown).collect());
            known.grid = Some(Grid::new(vectors, rules.misere, &corner, budget)?);
        }
        Ok(Basis::Grid)
    }

    /// Whether the player to move wins `position`: the one that `basis` was found for, or for a table or search a later one.
    fn first_wins(&mut self, basis: &Basis, position: &Heaps, budget: &Budget) -> Result<bool> {
        let (Group { game, heaps }, meter) = (&position.groups[0], &mut budget.meter());
        let lost = || Error::undecided("undecided: the position lies outside its table");
        match basis {
            Basis::Sum(sum) if !position.is_at_opening() => Ok(!sum.total.is_lost()),
            Basis::Sum(_) | Basis::Opening => {
                let best = self.winning(basis, position, Wanted::ONE, budget)?;
                Ok(!best.choices.is_empty() || (position.is_misere() && !position.has_a_move(budget)?))
            }
            Basis::Fact(fact) => fact.first_wins(&position.all_heaps(), &position.turn, meter),
            Basis::Turns(_) => {
                Ok(!self.of_game(game).turns.as_ref().ok_or_else(lost)?.loses(&heaps[0], &position.turn, meter)?)
            }
            Basis::Grid => self.of_game(game).grid.as_ref().and_then(|grid| grid.first_wins(heaps)).ok_or_else(lost),
            Basis::Search { .. } => {
                let search = self.search(position, budget);
                match search.value(position, meter) {
                    Err(error) if error.is_undecided() => Err(after_a_search(error)
                        .adding(format!("the search had decided {} positions", search.positions()))),
                    value => Ok(value? != 0),
                }
            }
            Basis::Quotient(_) => Ok(!self.loses_by_quotient(position, budget)?),
            Basis::Coins { .. } | Basis::Sweep | Basis::Law(_) | Basis::Glance | Basis::Conjecture(_) => {
                unreachable!("these decide as they are found")
            }
        }
    }

    fn search(&mut self, position: &Heaps, budget: &Budget) -> &mut Search {
        let games = games_of(position);
        let scale = Scale::Outcome { misere: position.is_misere() };
        let known = self.of_subject(&Subject::Heaps(games.clone()));
        known.search.get_or_insert_with(|| Search::new(games.to_vec(), scale, budget))
    }

    /// The first winning moves, by heap and then by take. The list is empty only if there is none.
    fn winning(&mut self, basis: &Basis, position: &Heaps, wanted: Wanted, budget: &Budget) -> Result<Best> {
        let mut best = Best::none();
        if let Basis::Fact(fact) = basis {
            let found = fact.winning_steps(&position.all_heaps(), &position.turn, wanted, &mut budget.meter())?;
            best.add_steps(found, wanted, |step| position.locate(step));
        } else {
            for index in 0..position.groups.len() {
                let Some(rest) = best.still_wanted(wanted) else { break };
                let found = self.winning_in_group(basis, position, index, rest, budget)?;
                best.add_steps(found, rest, |step| (index, step));
            }
        }
        match best.gap.take() {
            Some(gap) if best.choices.is_empty() => Err(gap),
            _ => Ok(best),
        }
    }

    fn winning_in_group(
        &mut self,
        basis: &Basis,
        position: &Heaps,
        index: usize,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Winning> {
        match basis {
            Basis::Sum(sum) => self.winning_in_sum(sum, position, index, wanted, budget),
            Basis::Opening => try_each(position, index, wanted, budget, |after| Ok(!self.wins(after.clone(), budget)?)),
            _ => try_each(position, index, wanted, budget, |after| Ok(!self.first_wins(basis, after, budget)?)),
        }
    }
}
