//! Picks the way to a range of lone heaps at the start of a game, and to a proof for all of them.

use std::sync::Arc;

use dashu_int::UBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{ErrorKind, Result};
use lastone_base::method::Method;
use lastone_base::natural::{big, clamped};
use lastone_kernels::store::Store;
use lastone_lang::rules::amounts::Amounts;
use lastone_lang::rules::{HeapGame, HeapKind, Turn};
use lastone_prove::counting::Census;
use lastone_prove::counting::tuples::Tuples;
use lastone_prove::fact::Fact;
use lastone_prove::need::{Aim, Need};
use lastone_prove::values::Scale;

use super::algebra::Algebra;
use super::heaps::losing::first_by_counts;
use super::heaps::{HeapValues, Stretch};
use super::turns::TurnValues;
use super::{Analysis, MainValues};

/// A subtraction game whose Grundy values have no period by here gets a look at its outcomes, which are cheaper.
const OUTCOMES_DUE: u64 = 1 << 20;
/// That look ends here, unless the Grundy values turn out to need more than the memory.
const OUTCOMES_END: u64 = 1 << 26;
/// A shorter range is solved heap by heap, with no look for a period of its turns.
const SHORT_RANGE: u64 = 1 << 12;

impl Analysis {
    /// How any number of heaps of `game` add, if they do.
    pub(super) fn algebra_of_heaps(
        &mut self,
        game: &HeapGame,
        misere: bool,
        budget: &Budget,
    ) -> Result<Option<Algebra>> {
        Ok(match (game.kind().has_independent_heaps(), misere) {
            (false, _) => None,
            (true, false) => Some(Algebra::Xor),
            (true, true) => self.heap_values(game, Scale::Grundy, budget)?.is_tame().then_some(Algebra::Ferguson),
        })
    }

    /// The same from the start of the game, where no opening comes first.
    pub(crate) fn algebra_of_starts(&mut self, game: &HeapGame, budget: &Budget) -> Result<Option<Algebra>> {
        let algebra = self.algebra_of_heaps(game, game.rules().misere, budget)?;
        Ok(algebra.filter(|_| game.rules().opening.is_none()))
    }

    /// Whether the outcomes of lone heaps are far cheaper than their Grundy values.
    pub(super) fn has_quick_outcomes(&mut self, game: &HeapGame) -> bool {
        let is_not_all_but = |amounts: &Amounts| amounts.constants().is_none_or(|constants| constants.tail().is_none());
        let amounts = game.rules().main.plain_takes().filter(|_| game.kind() == HeapKind::Takes);
        amounts.is_some_and(|amounts| amounts.is_fixed() && is_not_all_but(amounts))
    }

    /// The values that decide a lone `heap` under the main moves. Grundy values that are not wanted are still used if
    /// outcomes are no cheaper, or if a proof for them shows within `effort` heaps.
    pub(super) fn algebra_of_lone(
        &mut self,
        game: &HeapGame,
        heap: &UBig,
        wants_grundy: bool,
        effort: &UBig,
        budget: &Budget,
    ) -> Result<Option<Algebra>> {
        let misere = game.rules().misere;
        let alone = (game.kind() == HeapKind::Takes).then_some(Algebra::Alone { misere });
        let Some(adding) = self.algebra_of_heaps(game, misere, budget)? else { return Ok(alone) };
        let keeps_grundy = wants_grundy
            || !self.may_use_proofs()
            || !self.has_quick_outcomes(game)
            || self.heap_values(game, Scale::Grundy, budget)?.cover_quickly(effort, heap, budget)?;
        Ok(if keeps_grundy { Some(adding) } else { alone })
    }

    /// Values that tell which lone heaps of `stretch` lose at the start, or `None` if each must be decided on its own.
    /// They are Grundy values if those are wanted, for which the game must have them.
    pub(crate) fn lone_heaps(
        &mut self,
        game: &HeapGame,
        stretch: &Stretch,
        wants_grundy: bool,
        budget: &Budget,
    ) -> Result<Option<&mut HeapValues>> {
        let need = Need::of_starts(game, 1, Some(&stretch.goal), Aim::Outcomes);
        let has_fact = !wants_grundy && self.facts(&need).next().is_some();
        if game.rules().opening.is_some() || !game.kind().has_independent_heaps() {
            if !has_fact && stretch.goal > big(SHORT_RANGE) {
                self.prove_starts(game, clamped(&(&stretch.goal >> 1)), budget)?;
            }
            return Ok(self.of_game(game).starts.as_mut());
        }
        let algebra = self.algebra_of_lone(game, &stretch.goal, wants_grundy, &(&stretch.goal >> 8), budget)?;
        let Some(algebra) = algebra else { return Ok(None) };
        let values = self.heap_values(game, algebra.scale(), budget)?;
        if has_fact && !values.is_proved() {
            return Ok(None);
        }
        values.cover_stretch(stretch, budget).map(|()| Some(values))
    }

    /// The table of one heap at every turn, made anew if it has no room for `heap` from `turn` on.
    pub(super) fn turn_values(
        &mut self,
        game: &HeapGame,
        turn: &Turn,
        heap: &UBig,
        budget: &Budget,
    ) -> Result<&mut TurnValues> {
        let slot = &mut self.of_game(game).turns;
        // Room for half as much again saves a rising series of questions from starting over each time.
        let outgrown = slot.take_if(|turns| !turns.serves(heap, turn)).map(|_| heap + (heap >> 1));
        match slot {
            Some(turns) => Ok(turns),
            empty => Ok(empty.insert(TurnValues::new(game.rules(), turn, outgrown.as_ref().unwrap_or(heap), budget)?)),
        }
    }

    /// Looks in `limit` heaps for a period of the outcomes at every turn, if the moves reach only a bounded way back.
    pub(super) fn prove_starts(&mut self, game: &HeapGame, limit: u64, budget: &Budget) -> Result<()> {
        let (rules, known) = (game.rules(), self.of_game(game));
        if known.starts.is_some()
            || limit <= known.starts_sought
            || !rules.all_moves().all(|moves| moves.plain_takes().is_some())
        {
            return Ok(());
        }
        let listed = rules.all_moves().filter_map(|moves| moves.amounts.bound()).max().unwrap_or_default();
        let room = (listed + 1u8).max(big(SHORT_RANGE)).min(big(limit));
        let proved =
            self.turn_values(game, &Turn::opening(), &room, budget).and_then(|turns| turns.starts(limit, budget));
        match proved {
            // A table may be too large, or meet a state that play cannot reach and where a formula fails.
            Err(error) if budget.can_retry_after(&error) || error.kind() == ErrorKind::Rules => {
                self.of_game(game).turns = None
            }
            proved => self.of_game(game).starts = proved?,
        }
        self.of_game(game).starts_sought = limit;
        Ok(())
    }

    /// Goes on from the Grundy values in `store`.
    pub(crate) fn resume(&mut self, game: &HeapGame, store: Store, budget: &Budget) -> Result<()> {
        self.heap_values(game, Scale::Grundy, budget)?.resume(store, budget)
    }

    /// Proves all that it can about the start of `game`. Tables go as far as `limit` heaps, or else as far as is usual.
    pub(crate) fn settle(&mut self, game: &HeapGame, limit: Option<u64>, budget: &Budget) -> Result<()> {
        let mut need = report_need(game, limit);
        let by_period =
            if self.facts(&need).next().is_some() { Ok(()) } else { self.prove_period(game, limit, budget) };
        if by_period.as_ref().is_err_and(|error| !error.is_undecided()) {
            return by_period;
        }
        need.aim = Aim::Report {
            is_settled: self.fact_of_starts(game, limit).is_some() || self.proved_starts(game).is_some(),
        };
        let budget = budget.or_a_moment();
        // A fact about outcomes may be followed by one about Grundy values.
        let discovered = self.discover(&need, &budget).and_then(|found| Ok(found && self.discover(&need, &budget)?));
        by_period.and(discovered.map(drop))
    }

    fn prove_period(&mut self, game: &HeapGame, limit: Option<u64>, budget: &Budget) -> Result<()> {
        let (misere, heaps) = (game.rules().misere, limit.unwrap_or(u64::MAX));
        let outcomes = Scale::Outcome { misere };
        if self.algebra_of_starts(game, budget)?.is_none() {
            return match (game.kind(), &game.rules().opening) {
                (HeapKind::Takes, None) => self.heap_values(game, outcomes, budget)?.settle(heaps, misere, budget),
                _ => self.prove_starts(game, heaps, budget),
            };
        }
        let is_finite = self.has_quick_outcomes(game) && game.rules().main.amounts.constants().is_some();
        if is_finite && !self.heap_values(game, Scale::Grundy, budget)?.look(heaps.min(OUTCOMES_DUE), budget)? {
            match self.heap_values(game, outcomes, budget)?.settle_briefly(heaps, OUTCOMES_END, misere, budget) {
                Err(error) if budget.can_retry_after(&error) => *self.of_game(game).values.slot(outcomes) = None,
                settled => settled?,
            }
        }
        let grundy = self.heap_values(game, Scale::Grundy, budget)?;
        grundy.settle(limit.unwrap_or_else(|| grundy.usual_limit()), misere, budget)?;
        if grundy.method() == Method::Rolling {
            self.heap_values(game, outcomes, budget)?.settle(heaps, misere, budget)?;
        }
        Ok(())
    }

    /// The values that are proved to tell which lone heaps lose at the start, where no fact about whole positions does.
    pub(crate) fn proved_starts(&self, game: &HeapGame) -> Option<&HeapValues> {
        let (known, misere) = (self.games.get(game)?, game.rules().misere);
        let main = [Scale::Grundy, Scale::Outcome { misere }].map(|scale| known.values.on(scale));
        let decides = |values: &&HeapValues| values.is_proved_for_all() && values.losing(misere).is_some();
        known.starts.iter().chain(main.into_iter().flatten().filter(|_| game.rules().opening.is_none())).find(decides)
    }

    /// The first lone heap in `low..=high` that loses, or else the one after `high`, if what is proved finds it at once.
    pub(crate) fn next_losing(
        &mut self,
        game: &HeapGame,
        low: &UBig,
        high: &UBig,
        meter: &mut Meter,
    ) -> Result<Option<UBig>> {
        if let Some(values) = self.proved_up_to(game, high) {
            return values.first_that(true, game.rules().misere, low, high, meter).map(Some);
        }
        let tuples = Tuples { heaps: 1, unordered: false, modulus: None };
        let need = Need::of_starts(game, 1, Some(high), Aim::Outcomes);
        let Some(fact) = self.facts(&need).next().filter(|_| low <= high) else { return Ok(None) };
        let count = |from: &UBig, to: &UBig, meter: &mut Meter| {
            let losers = fact.tally(&Census { tuples, from, to, total: None, wants_sum: false }, meter)?;
            Ok(losers.map(|losers| tuples.reduced(losers.count)))
        };
        if count(low, low, meter)?.is_none() {
            return Ok(None);
        }
        // A stretch that cannot be counted is not passed over.
        let count =
            |from: &UBig, to: &UBig, meter: &mut Meter| count(from, to, meter).map(|count| count.unwrap_or(UBig::ONE));
        first_by_counts(true, low, high, meter, count).map(Some)
    }

    /// Values that are at hand, and proved to tell which lone heaps up to `heap` lose at the start.
    pub(crate) fn proved_up_to(&mut self, game: &HeapGame, heap: &UBig) -> Option<&mut HeapValues> {
        let (known, misere) = (self.games.get_mut(game)?, game.rules().misere);
        let MainValues { grundy, normal_outcomes, misere_outcomes } = &mut known.values;
        let main = [
            grundy.as_mut().filter(|values| !misere || values.is_tame()),
            if misere { misere_outcomes } else { normal_outcomes }.as_mut(),
        ];
        let reaches = |values: &&mut HeapValues| {
            values.method() == Method::Pattern && values.valid_below().is_none_or(|limit| heap < limit)
        };
        known.starts.iter_mut().chain(main.into_iter().flatten().filter(|_| game.rules().heaps_add())).find(reaches)
    }

    /// The first fact that decides the starts of `game`, on as many heaps as it is written for.
    pub(crate) fn fact_of_starts(&self, game: &HeapGame, limit: Option<u64>) -> Option<&Arc<Fact>> {
        let need = Need { largest: None, ..report_need(game, limit) };
        self.known_facts(&need).next()
    }
}

/// What a report of `limit` heaps is about.
pub(crate) fn report_need(game: &HeapGame, limit: Option<u64>) -> Need {
    let largest = limit.map(|heaps| big(heaps - 1));
    Need::of_starts(game, game.heap_count().unwrap_or(1), largest.as_ref(), Aim::Report { is_settled: false })
}
