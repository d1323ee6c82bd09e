//! The loop: fill a box, guess in every numeration, try to prove, and double the box.

use foldhash::{HashMap, HashSet};
use lastone_base::budget::Budget;
use lastone_base::efforts;
use lastone_base::error::{Error, Result};
use lastone_lang::relation::{Affine, Alteration, Logic, Numeration, Provenance, Relation};

use super::compile::Compile;
use super::dfa::Dfa;
use super::learn::guess;
use super::proof::{Compiled, EndingOrder};
use super::sample;
use super::sample::FilledBox;

/// The losing states of a relation, proved.
#[derive(Clone, Debug)]
pub(super) struct ProvedKernel {
    pub losing: Dfa,
    pub ranking: EndingOrder,
}

const MOST_CELL_BITS: u32 = 26;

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

pub(super) fn discover(relation: &Relation, budget: &Budget) -> Result<ProvedKernel> {
    let (meter, own) = (&mut budget.meter(), relation.own_numeration());
    let game = Compiled::new(relation, own.unwrap_or(Numeration::BINARY), meter)?;
    let ranking = game.ranking(meter)?.ok_or_else(|| Error::undecided("undecided: play is not proved to end"))?;
    let rising = sample::rising(&game, meter)?;
    let mut below: Vec<Option<u64>> = relation.dimensions.iter().map(|dimension| dimension.below).collect();
    let (mut side, growth) = match below.iter().filter(|below| below.is_none()).count() {
        ..=1 => (64, 4),
        2 => (32, 2),
        _ => (16, 2),
    };
    let mut others: HashMap<Numeration, Compiled> = HashMap::default();
    let (mut refuted, mut postponed) = (HashSet::default(), HashMap::default());
    loop {
        let axes = sample::axes(side, &below, &rising);
        let bits = sample::cell_bits(&axes);
        if bits > MOST_CELL_BITS - 2 * u32::from(!ranking.is_plain()) || side > 1 << 20 {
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
        for numeration in own.map_or(Numeration::ALL.to_vec(), |own| vec![own]) {
            let Some(losing) = guess(&sample, numeration, meter)?.filter(|it| !refuted.contains(it)) else { continue };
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
                Some(true) => return Ok(ProvedKernel { losing, ranking }),
                Some(false) => drop(refuted.insert(losing)),
                None => {}
            }
        }
        side *= growth;
    }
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
        for bound in [2, 4, 8, 16, 32] {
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
