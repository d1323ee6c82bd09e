//! The number of moves in a position, when the winner hurries and the loser stalls.

use std::collections::VecDeque;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{big, clamped, small};
use lastone_lang::position::{Heaps, Position};
use lastone_lang::program::Verdict;
use lastone_lang::rules::Rules;
use lastone_lang::search;
use lastone_prove::need::Need;

use super::Analysis;

/// Under larger amounts, play reaches so few heaps that a search is quicker.
const WIDEST_WINDOW: u64 = 1 << 16;

/// Who wins, and in how many moves.
pub(crate) struct Length {
    pub verdict: Verdict,
    pub moves: UBig,
}

impl Length {
    /// Whether it is what best play leaves of `before`. A move with `again` counts as two.
    pub(super) fn follows(&self, before: &Self, moves_again: bool) -> bool {
        if moves_again {
            return self.verdict == before.verdict && &self.moves + 2u8 == before.moves;
        }
        self.verdict == before.verdict.opposite() && &self.moves + 1u8 == before.moves
    }
}

impl Analysis {
    /// For a game without `gain`.
    pub(crate) fn length(&mut self, position: &Position, budget: &Budget) -> Result<Length> {
        let heaps = self.fast_form(position, budget)?;
        let is_far = heaps.as_ref().is_some_and(|heaps| Need::of(heaps).is_far());
        self.find_length(position, heaps, budget).map_err(|error| match error.is_undecided() {
            true if is_far => error.adding("lastone knows no pattern for the length").without_help(),
            true => error.adding("the length needs every position that play reaches"),
            false => error,
        })
    }

    fn find_length(&mut self, position: &Position, heaps: Option<Heaps>, budget: &Budget) -> Result<Length> {
        let meter = &mut budget.meter();
        let is_misere = position.is_misere();
        let lone = heaps.as_ref().and_then(|heaps| Some((heaps.lone_heap()?, heaps.groups[0].game.rules())));
        let lone = lone.filter(|(_, rules)| rules.heaps_add() && !rules.splits());
        if let Some((heap, rules)) = lone.filter(|_| self.may_use_proofs())
            && let Some(takes) = narrow_takes(rules)
        {
            let moves = by_window(&takes, heap, is_misere, meter)?;
            return Ok(Length { verdict: Verdict::of_win((&moves % 2u8 == 1) != is_misere), moves });
        }
        let race = match (heaps.as_ref().filter(|_| !position.has_state()), lone) {
            (None, _) => self.race_of_states(position, budget)?,
            (Some(_), Some((heap, rules))) => search::heaps::race(&rules.main, heap, is_misere, meter)?,
            (Some(heaps), None) => search::positions::race(heaps, meter)?,
        };
        Ok(Length { verdict: race.verdict, moves: race.moves.into() })
    }
}

/// The amounts, if they are constants that fit a window.
fn narrow_takes(rules: &Rules) -> Option<Vec<usize>> {
    let takes = rules.main.plain_takes()?.constants()?;
    if takes.largest()? > big(WIDEST_WINDOW) {
        return None;
    }
    let runs = takes.runs().iter();
    Some(runs.flat_map(|(first, last)| clamped(first) as usize..=clamped(last) as usize).collect())
}

/// A heap's rank is its length, plus 1 in misère play, so that exactly the even ranks lose. It follows from the ranks in
/// the window below it, so once a window comes again, raised by an even number, all that follows does.
fn by_window(takes: &[usize], heap: &UBig, is_misere: bool, meter: &mut Meter) -> Result<UBig> {
    let (width, ending) = (takes.last().copied().unwrap_or(0), u64::from(is_misere));
    let mut memory = meter.budget().lease();
    memory.grow(32 * width as u64)?;
    // The rank of `reached` comes first.
    let (mut window, mut reached, mut last) = (VecDeque::from([ending]), 0u64, small(heap));
    let (mut saved, mut saved_at, mut skipped) = (VecDeque::new(), 0, None);
    while Some(reached) != last {
        meter.advance(takes.len() as u64 + 4, "heaps", reached, last)?;
        let options = takes.iter().map_while(|take| window.get(take - 1).copied());
        let best = options.clone().filter(|rank| rank % 2 == 0).min().or_else(|| options.max());
        window.push_front(best.map_or(ending, |rank| rank + 1));
        window.truncate(width.max(1));
        reached += 1;
        if skipped.is_some() || reached < width as u64 {
            continue;
        }
        let rise = saved.front().and_then(|before| window[0].checked_sub(*before)).filter(|rise| rise % 2 == 0);
        let alike = window
            .iter()
            .zip(&saved)
            .take_while(|(now, before)| rise.map(|rise| *before + rise) == Some(**now))
            .count();
        meter.spend(alike as u64)?;
        if let Some(rise) = rise.filter(|_| alike == window.len()) {
            let (period, rest) = (reached - saved_at, heap - reached);
            (last, skipped) = (Some(reached + &rest % period), Some(rest / period * rise));
        } else if reached >= 2 * saved_at {
            (saved, saved_at) = (window.clone(), reached);
        }
    }
    Ok(skipped.unwrap_or_default() + window[0] - ending)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::{Budget, Game, Method, Natural, SolveOptions, Solver};

    fn length(game: &Game, heap: Natural, method: Method) -> Natural {
        let mut solver = Solver::new(SolveOptions::default().with_method(method).with_length());
        solver.solve(&game.position([heap]).unwrap(), &Budget::default()).unwrap().length.unwrap()
    }

    #[test]
    fn nim_game_lasts_two_moves_for_every_four_stones() {
        let [heap, moves] = ["10^30+1", "5*10^29+1"].map(|text| text.parse::<Natural>().unwrap());
        assert_eq!(length(&"nim-game".parse().unwrap(), heap, Method::Auto), moves);
    }

    proptest! {
        #![proptest_config(lastone_base::seeded::seeded(60))]

        #[test]
        fn a_repeated_window_agrees_with_the_search(
            takes in prop::collection::vec(1..20u8, 1..5), is_misere: bool, heap in prop_oneof![0..30u64, 0..3000u64],
        ) {
            let rules = format!("{takes:?}{}", if is_misere { "; misere" } else { "" });
            let [by_window, by_search] =
                [Method::Auto, Method::Search].map(|method| length(&rules.parse().unwrap(), heap.into(), method));
            prop_assert_eq!(by_window, by_search);
        }
    }
}
