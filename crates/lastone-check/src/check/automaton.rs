//! Checks that a listed automaton accepts exactly the losing states.
//!
//! It shares with the search only the statement of the rules in logic, which it tests against the move generator.

use std::collections::BTreeSet;

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::relation::{AFTER, Affine, Alteration, ListedAutomaton, ListedFold, ListedRank, Logic, Relation};
use lastone_lang::ruleset::{Ruleset, Spelling};

use super::acceptor::{Acceptor, Places};
use super::small_states::{Successors, options};
use super::{Claim, Sequence, refuted};

const THEOREM: &str = "induction: play ends, no move leads from one losing position to another, and every other \
    position has a move to a losing one or is already won";

struct KernelCheck<'a> {
    /// Aligned at the right, whatever the listed automaton is.
    places: Places,
    listed: &'a ListedAutomaton,
    relation: Relation,
    domain: Logic,
    /// For each kind of move, the pairs of states that it joins.
    moves: Vec<Acceptor>,
}

/// Returns the name of the argument.
pub fn check(game: &Ruleset, claim: &Claim, listed: &ListedAutomaton, meter: &mut Meter) -> Result<&'static str> {
    if [&claim.period, &claim.preperiod, &claim.saltus].iter().any(|number| !number.0.is_zero()) {
        return Err(refuted("it claims a period beside an automaton"));
    }
    let (a, b, second) = listed.recurrence;
    if !(b == 0 && (2..=16).contains(&a) && second == a
        || b == 1 && (1..=8).contains(&a) && second > 1 && (a..=a + 1).contains(&second))
    {
        return Err(refuted("its recurrence is not that of a known numeration"));
    }
    if listed.aligned_left && (b != 0 || listed.fold.is_some() || !listed.more_folds.is_empty()) {
        return Err(refuted("it aligns numbers at the left, which needs a base and allows no fold"));
    }
    let places = Places { a: a.into(), b: b.into(), second: second.into(), is_left: false };
    let (relation, heaps) = relation_of(game, claim.of, listed)?;
    let bounds = (0..)
        .zip(&listed.below)
        .filter_map(|(track, below)| Some(Logic::less(Affine::track(track), i64::from((*below)?))));
    let domain = relation.domain.clone() & Logic::all(bounds);
    let moves =
        relation.moves.iter().map(|it| places.decide(&(domain.clone() & it.joins()), meter)).collect::<Result<_>>()?;
    let checker = KernelCheck { places, listed, relation, domain, moves };
    let losing = checker.losing(meter)?;
    checker.require_closed_domain(meter)?;
    checker.require_ending(meter)?;
    let folds = || listed.fold.iter().chain(&listed.more_folds);
    if !folds().map(|fold| fold.heap).all_unique() {
        return Err(refuted("it folds one number twice"));
    }
    let mut window = Logic::TRUE;
    for fold in folds() {
        window = window & checker.require_repeat(fold, &losing, meter)?;
    }
    checker.require_kernel(&losing, window, meter)?;
    if game.givens().is_empty() {
        checker.require_true_moves(&options(game, heaps, meter)?, meter)?;
    }
    Ok(THEOREM)
}

/// The game whose state the automaton reads, and its number of heaps.
pub fn relation_of(game: &Ruleset, of: Sequence, listed: &ListedAutomaton) -> Result<(Relation, usize)> {
    let size = listed.reads.len();
    let adds = match game.spelling() {
        Spelling::OneLine(game) => game.rules().heaps_add(),
        Spelling::Program { written, .. } => written.is_heap,
    };
    if of == Sequence::Grundy && (game.is_misere() || !adds) {
        return Err(refuted("it is about Grundy values, and its rules have none for single heaps"));
    }
    let candidates = (1..=size.min(8)).filter_map(|heaps| match game.spelling() {
        Spelling::Program { written, .. } => Some((Relation::of_program(written)?, game.heap_count().unwrap_or(1))),
        Spelling::OneLine(game) => Some((Relation::of_rules(game.rules(), heaps)?, heaps)),
    });
    // A heap beside a nim heap loses just where that is its Grundy value.
    let mut candidates =
        candidates.map(|(it, heaps)| (if of == Sequence::Grundy { it.beside_a_nim_heap() } else { it }, heaps));
    let found =
        candidates.find(|(it, _)| it.dimensions.iter().map(|it| it.name.to_string()).eq(listed.reads.iter().cloned()));
    let weighs_all =
        |rank: &ListedRank| rank.weights.len() == size && rank.case.iter().all(|case| case.weights.len() == size);
    let fits = listed.below.len() == size && listed.ranking.iter().all(weighs_all);
    found.filter(|_| fits).ok_or_else(|| refuted("its automaton does not read the numbers of a state of its rules"))
}

/// That the values of `rank` before and after a move pass the `test`.
fn across(rank: &ListedRank, alteration: &Alteration, test: fn(&Affine, &Affine) -> Logic) -> Logic {
    let sum = Affine::weighted(&rank.weights) + Affine::number(rank.floor.0.clone());
    let values = match &rank.case {
        Some(case) => vec![(case.test(), sum.clone() + i64::from(case.adds)), (!case.test(), sum)],
        None => vec![(Logic::TRUE, sum)],
    };
    let mut ways = Vec::new();
    for ((was, before), (is, after)) in values.iter().cartesian_product(&values) {
        ways.push(was.clone() & alteration.logic_after(is) & test(before, &alteration.sum_after(after)));
    }
    Logic::any(ways)
}

impl KernelCheck<'_> {
    /// How the listed automaton writes numbers.
    fn own_places(&self) -> Places {
        Places { is_left: self.listed.aligned_left, ..self.places }
    }

    /// The automaton of a `statement`, with numbers written that way.
    fn decide_likewise(&self, statement: &Logic, meter: &mut Meter) -> Result<Acceptor> {
        let plain = self.places.decide(statement, meter)?;
        if !self.listed.aligned_left {
            return Ok(plain);
        }
        let steps = statement.in_steps(self.places.a as u32).unwrap_or_else(|| statement.clone());
        if !self.places.decide(&steps, meter)?.join(&plain, |a, b| a != b, meter)?.is_empty() {
            return Err(refuted("the checker's two readings of its rules differ"));
        }
        self.own_places().decide(&steps, meter)
    }

    fn losing(&self, meter: &mut Meter) -> Result<Acceptor> {
        let ListedAutomaton { reads, accepting, transitions, .. } = self.listed;
        let (radix, states) = (self.own_places().radix(), transitions.len());
        let is_row =
            |row: &Vec<u32>| row.len() == radix.pow(reads.len() as u32) && row.iter().all(|&it| (it as usize) < states);
        if states == 0 || !transitions.iter().all(is_row) || accepting.iter().any(|&it| it as usize >= states) {
            return Err(refuted("its table does not lead from every state, by every letter, to a state"));
        }
        let accepting: BTreeSet<u32> = accepting.iter().copied().collect();
        let step = |&state: &u32, digits: &[usize]| {
            transitions[state as usize][digits.iter().rev().fold(0, |sum, it| sum * radix + it)]
        };
        let losing =
            self.own_places().build((0..reads.len() as u32).collect(), 0, step, |it| accepting.contains(it), meter)?;
        if losing.ignores_padding() {
            Ok(losing)
        } else {
            Err(refuted("leading zeros or trailing blanks change what its automaton accepts"))
        }
    }

    /// Fails with `fault` if some of the `moves` makes its `statement` true.
    fn forbid(
        &self,
        moves: &[Acceptor],
        statement: impl Fn(&Alteration) -> Logic,
        fault: &str,
        meter: &mut Meter,
    ) -> Result<()> {
        for (pairs, alteration) in moves.iter().zip(&self.relation.moves) {
            if !pairs.and(&self.places.decide(&statement(alteration), meter)?, meter)?.is_empty() {
                return Err(refuted(fault));
            }
        }
        Ok(())
    }

    fn require_closed_domain(&self, meter: &mut Meter) -> Result<()> {
        let start = self.relation.start.clone() & self.relation.domain.clone();
        if !self.places.decide(&(start & !self.domain.clone()), meter)?.is_empty() {
            return Err(refuted("a start lies outside its bounds"));
        }
        self.forbid(&self.moves, |it| !it.logic_after(&self.domain), "a move leaves its bounds", meter)
    }

    /// No move raises the first rank, so only finitely many lower it above its floor. The others go on to the next.
    fn require_ending(&self, meter: &mut Meter) -> Result<()> {
        let (mut left, fault) = (self.moves.clone(), "its ranking does not show that play ends");
        for rank in &self.listed.ranking {
            let rises = |it: &Alteration| across(rank, it, |before, after| Logic::less(before, after));
            self.forbid(&left, rises, fault, meter)?;
            for (pairs, alteration) in left.iter_mut().zip(&self.relation.moves) {
                let falls =
                    across(rank, alteration, |before, after| Logic::less(after, before) & Logic::at_most(0, before));
                *pairs = pairs.but_not(&self.places.decide(&falls, meter)?, meter)?;
            }
        }
        if left.iter().all(Acceptor::is_empty) { Ok(()) } else { Err(refuted(fault)) }
    }

    /// That each heap past the returned window has the moves, and so the outcome, of the one a period before.
    fn require_repeat(&self, fold: &ListedFold, losing: &Acceptor, meter: &mut Meter) -> Result<Logic> {
        let [preperiod, settled, period] =
            [&fold.preperiod, &fold.settled, &fold.period].map(|it| Affine::number(it.0.clone()));
        if self.listed.below.get(fold.heap as usize) != Some(&None)
            || fold.period.0.is_zero()
            || fold.settled < fold.preperiod
        {
            return Err(refuted("its fold is not that of a heap"));
        }
        let (heap, later) = (Affine::track(fold.heap), Affine::track(AFTER + fold.heap));
        let is_settled = Logic::at_most(&settled, &heap);
        let is_far = |it: &Alteration| {
            let take = heap.clone() - it.sum_after(&heap);
            Logic::less(&take, 0) | is_settled.clone() & Logic::less(settled.clone() - &preperiod, take)
        };
        self.forbid(&self.moves, is_far, "a move raises the heap, or reaches back before the preperiod", meter)?;
        let shift = |track| [fold.heap, AFTER + fold.heap].contains(&track).then(|| Affine::track(track) + &period);
        let is_settled = self.places.decide(&is_settled, meter)?;
        for statement in self
            .relation
            .moves
            .iter()
            .map(Alteration::joins)
            .chain([self.relation.may_lose.clone(), self.domain.clone()])
        {
            let shifted = self.places.decide(&statement.substituted(&shift), meter)?;
            if !self
                .places
                .decide(&statement, meter)?
                .join(&shifted, |a, b| a != b, meter)?
                .and(&is_settled, meter)?
                .is_empty()
            {
                return Err(refuted("its rules do not repeat with its period"));
            }
        }
        let pairs = Logic::at_most(preperiod, &heap)
            & Logic::less(&heap, &settled)
            & Logic::equal(later, heap.clone() + &period);
        let pairs = self.places.decide(&pairs, meter)?;
        let loses_later = losing.renamed(|track| if track == fold.heap { AFTER + track } else { track });
        if !pairs.and(losing, meter)?.join(&pairs.and(&loses_later, meter)?, |a, b| a != b, meter)?.is_empty() {
            return Err(refuted("its automaton does not repeat with its period"));
        }
        Ok(Logic::less(heap, settled + period))
    }

    fn require_kernel(&self, losing: &Acceptor, window: Logic, meter: &mut Meter) -> Result<()> {
        let window = self.decide_likewise(&(self.domain.clone() & window), meter)?;
        let mut truth = self.decide_likewise(&self.relation.may_lose, meter)?.and(&window, meter)?;
        for (pairs, alteration) in self.moves.iter().zip(&self.relation.moves) {
            let pairs =
                if self.listed.aligned_left { &self.decide_likewise(&alteration.joins(), meter)? } else { pairs };
            let winning = pairs.and(&window, meter)?.and(&losing.renamed(|track| alteration.after(track)), meter)?;
            if !winning.and(losing, meter)?.is_empty() {
                return Err(refuted("a move joins two positions that its automaton accepts"));
            }
            truth = truth.but_not(&winning.hide(|track| track >= AFTER, meter)?, meter)?;
        }
        if !truth.but_not(losing, meter)?.is_empty() {
            return Err(refuted("a position that its automaton rejects has no move to one that it accepts"));
        } else if !losing.but_not(&truth, meter)?.is_empty() {
            return Err(refuted("its automaton accepts a position that is won, or that lies outside its bounds"));
        }
        Ok(())
    }

    /// That on small states the logic has the moves of the move generator, and no other among them.
    fn require_true_moves(&self, options: &Successors, meter: &mut Meter) -> Result<()> {
        for ((before, reached), after) in options.iter().cartesian_product(options.keys()) {
            if self.joins(before, after, meter)? != reached.contains(after) {
                return Err(refuted("the checker's two readings of its rules differ"));
            }
        }
        Ok(())
    }

    fn joins(&self, before: &[UBig], after: &[UBig], meter: &mut Meter) -> Result<bool> {
        for (pairs, Alteration { changed, .. }) in self.moves.iter().zip(&self.relation.moves) {
            let stays = |track: usize| changed.contains(&(track as u32)) || before[track] == after[track];
            let number =
                |track: u32| track.checked_sub(AFTER).map_or(before.get(track as usize), |it| after.get(it as usize));
            if changed.iter().all(|&track| (track as usize) < before.len())
                && (0..before.len()).all(stays)
                && pairs.contains(|track| number(track).cloned().unwrap_or_default(), meter)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
