//! The loop: fill a box, guess in every numeration, try to prove, and double the box.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::{Error, Result};
use lastone_lang::relation::{Affine, Alteration, Hindrance, Logic, Numeration, Provenance, Relation, Track};
use lastone_lang::ruleset::Ruleset;

use super::compile::Compile;
use super::dfa::Dfa;
use super::ending::{EndingOrder, Unranked};
use super::folding::{self, Reaches};
use super::learn::{MOST_STATES, guess};
use super::proof::Compiled;
use super::sample;
use super::sample::FilledBox;
use super::solution::Fold;

/// The losing states of a relation, proved.
#[derive(Debug)]
pub(super) struct ProvedKernel {
    /// With `folds`, it is exact up to their ends, and rejects the rest.
    pub losing: Dfa,
    pub ranking: EndingOrder,
    pub folds: Vec<Fold>,
}

const MOST_CELL_BITS: u32 = 26;
/// A guess is quicker in a smaller box than the look for a fold.
const FOLDED_CELL_BITS: u32 = 14;
/// An automaton that aligns at the right can add, and so answers more. It has smaller boxes to itself.
const LEFT_CELL_BITS: u32 = 16;
/// A number that stays below one of these is a few cases. It keeps its size while the box grows.
const SMALL_BOUNDS: [i64; 6] = [2, 4, 8, 16, 32, 64];

/// `None` if `attempt` ran out of its own `effort` or of room, while the `budget` allows another.
pub(crate) fn within<T>(effort: u64, budget: &Budget, attempt: impl FnOnce(&Budget) -> Result<T>) -> Result<Option<T>> {
    match attempt(&budget.clone().with_effort(effort)) {
        Err(error) if budget.can_retry_after(&error) => Ok(None),
        result => result.map(Some),
    }
}

pub(super) fn not_found() -> Error {
    Error::undecided("undecided: no automaton was found")
}

/// Which automata may be guessed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alignment {
    Right,
    Either,
}

pub(super) fn discover(relation: &Relation, alignment: Alignment, budget: &Budget) -> Result<ProvedKernel> {
    let (meter, own) = (&mut budget.meter(), relation.own_numeration());
    let game = Compiled::new(relation, own.unwrap_or(Numeration::BINARY), meter)?;
    if !game.stays_in_its_domain(meter)? {
        return Err(not_found());
    }
    let ranking = game.ranking(meter)?.map_err(|_| Error::undecided("undecided: play is not proved to end"))?;
    let rising = sample::rising(&game, meter)?;
    let mut below: Vec<Option<u64>> = relation.dimensions.iter().map(|dimension| dimension.below).collect();
    let idle = idle_states(&game, &mut below, meter)?;
    let (mut side, growth) = match below.iter().filter(|below| below.is_none()).count() {
        ..=1 => (64, 4),
        2 => (32, 2),
        _ => (16, 2),
    };
    let mut others: HashMap<Numeration, Compiled> = HashMap::default();
    let (mut refuted, mut postponed) = (HashSet::default(), HashMap::default());
    let (mut reaches, most_bits) = (None, MOST_CELL_BITS - 2 * u32::from(!ranking.is_plain()));
    let left = LazyCell::new(|| relation.left_numeration().filter(|_| alignment == Alignment::Either));
    loop {
        let axes = sample::axes(side, &below, &rising);
        let bits = sample::cell_bits(&axes);
        if bits > most_bits || side > sample::LONGEST_SIDE {
            return Err(not_found());
        }
        let sample = FilledBox::new(&game, &ranking, axes, meter)?;
        if let Some(value) = relation.dimensions.iter().position(|dimension| dimension.origin == Provenance::Value)
            && below[value].is_some()
            && lacks_values(&sample, relation)
        {
            below[value] = None;
            continue;
        }
        let mut numerations = own.map_or(Numeration::ALL.to_vec(), |own| vec![own]);
        // One large number alone reads the same from either end.
        if bits >= LEFT_CELL_BITS && below.iter().filter(|below| below.is_none()).count() > 1 {
            numerations.extend(*left);
        }
        for numeration in numerations {
            let Some(guessed) = guess(&sample, numeration, meter)? else { continue };
            let losing = with_states(guessed, &idle, meter)?;
            if refuted.contains(&losing) {
                continue;
            }
            // A guess that a larger box bears out deserves more.
            let effort = postponed.entry(losing.clone()).or_insert(efforts::NEW_GUESS + (4 << bits));
            let verdict = within(*effort, budget, |budget| {
                let meter = &mut budget.meter();
                if numeration != game.numeration() && !others.contains_key(&numeration) {
                    others.insert(numeration, Compiled::new(relation, numeration, meter)?);
                }
                others.get(&numeration).unwrap_or(&game).proves(&losing, meter)
            })?;
            *effort = effort.saturating_mul(16);
            match verdict {
                Some(true) => return Ok(ProvedKernel { losing, ranking, folds: Vec::new() }),
                Some(false) => drop(refuted.insert(losing)),
                None => {}
            }
        }
        if bits >= FOLDED_CELL_BITS && reaches.is_none() {
            reaches = Some(Reaches::of(&game, &below, &rising, meter)?);
        }
        if let Some(Some(reaches)) = &reaches
            && let Some((sample, folds)) = reaches.table(&game, &ranking, sample, most_bits.min(bits + 2), meter)?
            && let Some((losing, folds)) =
                within(u64::MAX, budget, |budget| folded(&game, &sample, folds, &idle, budget))?
        {
            return Ok(ProvedKernel { losing, ranking, folds });
        }
        side *= growth;
    }
}

/// The automaton of a sample that repeats, and the folds that it needs. One that needs none serves more questions.
fn folded(
    game: &Compiled,
    sample: &FilledBox,
    folds: Vec<Fold>,
    idle: &Logic,
    budget: &Budget,
) -> Result<(Dfa, Vec<Fold>)> {
    let meter = &mut budget.meter();
    if let Some(whole) = folding::unfolded(sample, &folds, meter)?.filter(|it| it.states() <= MOST_STATES) {
        let whole = with_states(whole, idle, meter)?;
        if within(efforts::AUTOMATON_AS_AN_EXTRA, budget, |budget| game.proves(&whole, &mut budget.meter()))?
            == Some(true)
        {
            return Ok((whole, Vec::new()));
        }
    }
    let is_inside = |fold: &Fold| Logic::less(Affine::track(fold.heap as Track), fold.end() as i64);
    let idle = idle.clone() & Logic::all(folds.iter().map(is_inside));
    Ok((with_states(folding::window(sample, &folds, meter)?, &idle, meter)?, folds))
}

fn with_states(losing: Dfa, more: &Logic, meter: &mut Meter) -> Result<Dfa> {
    if *more == Logic::FALSE { Ok(losing) } else { losing.or(&more.compile(losing.numeration(), meter)?, meter) }
}

/// Bounds each heap that is small before and after every move. Returns the losing states past the bounds, which have no
/// move.
fn idle_states(game: &Compiled, below: &mut [Option<u64>], meter: &mut Meter) -> Result<Logic> {
    let (relation, mut beyond) = (game.relation, Logic::FALSE);
    // Past the bounds every Grundy value would have to be listed too.
    let has_values = relation.dimensions.iter().any(|it| it.origin == Provenance::Value);
    for track in relation.tracks_where(|it| it.origin == Provenance::Heap && it.below.is_none() && !has_values) {
        let is_large = |bound: i64| Logic::at_most(bound, Affine::track(track));
        let has_another_axis = below.iter().filter(|below| below.is_none()).count() > 1;
        for bound in SMALL_BOUNDS.into_iter().rev().filter(|_| has_another_axis) {
            if game.some_move(|it| is_large(bound) | it.logic_after(&is_large(bound)), meter)? {
                break;
            }
            below[track as usize] = Some(bound as u64);
        }
        if let Some(bound) = below[track as usize] {
            beyond = beyond | is_large(bound as i64);
        }
    }
    Ok(beyond & relation.may_lose.clone() & relation.domain.clone())
}

/// What stood in the way, for a `game` that was not proved.
pub fn hindrance(game: &Ruleset, budget: &Budget) -> Result<Hindrance> {
    let Some(relation) = Relation::of_game(game) else { return Ok(Hindrance::of_game(game)) };
    let unranked = within(efforts::AUTOMATON_AS_AN_EXTRA, budget, |budget| {
        let (relation, meter) = (narrowed(relation, budget)?, &mut budget.meter());
        let numeration = relation.own_numeration().unwrap_or(Numeration::BINARY);
        Ok(Compiled::new(&relation, numeration, meter)?.ranking(meter)?.err())
    })?;
    let Some(Unranked(index)) = unranked.flatten() else {
        return Ok(Hindrance::new(
            "The moves are linear, but the positions that were computed show no period, and no pattern in their digits, \
             that could be proved.",
        ));
    };
    let lack = "lastone found no quantity that falls with every move, and a proof needs a reason why play ends.";
    Ok(match game.program().and_then(|program| Some(program.text_of(program.moves.get(index)?))) {
        Some(text) => Hindrance::quoting(text, &format!("might let play go on for ever: {lack}")),
        None => Hindrance::new(format!("Play might go on for ever: {lack}")),
    })
}

/// Whether the Grundy values seem to outgrow their narrow axis, the last.
fn lacks_values(sample: &FilledBox, relation: &Relation) -> bool {
    let Some((values, others)) = sample.axes.split_last() else { return false };
    let mut cells = (0..1u64 << sample::cell_bits(others)).map(|heap| heap * values.side);
    relation.dimensions.len() > 1 && cells.any(|first| sample.cells(first, values.side) >> (values.side - 1) == 1)
}

/// Bounds the remembered numbers that play keeps small, which keeps the boxes small.
pub(super) fn narrowed(mut relation: Relation, budget: &Budget) -> Result<Relation> {
    let (meter, numeration) = (&mut budget.meter(), relation.own_numeration().unwrap_or(Numeration::BINARY));
    for track in relation.tracks_where(|it| it.origin == Provenance::Memory && it.below.is_none()) {
        let (game, mut found) = (Compiled::new(&relation, numeration, meter)?, None);
        for bound in SMALL_BOUNDS {
            let is_small = Logic::less(Affine::track(track), bound);
            let escapes = |alteration: &Alteration| is_small.clone() & !alteration.logic_after(&is_small);
            let starts_small = (relation.start.clone() & !is_small.clone()).compile(numeration, meter)?.is_empty();
            if starts_small && !game.some_move(escapes, meter)? {
                found = Some(bound as u64);
                break;
            }
        }
        found.into_iter().for_each(|bound| relation.narrow(track, bound));
    }
    Ok(relation)
}
