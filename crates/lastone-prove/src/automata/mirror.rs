//! A game that counts up to a target is one that takes away from what is left.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Op};
use lastone_lang::relation::{AFTER, Affine, Dimension, Logic, Numeration, Provenance, Relation, Track};

use super::blueprint::written;
use super::members::Direction;
use super::proof::Compiled;

/// How far past a `given` play may count.
const MOST_OVERSHOOT: i64 = 24;

/// The `relation` has `top - x` in the place of the number x on `track`, and is the same game wherever x ≤ `top`.
pub(crate) struct Mirror {
    pub relation: Relation,
    pub track: Track,
    pub top: Affine,
}

/// If the game has one number that is not a parameter or narrow, which no move lowers or takes past some top.
pub(crate) fn mirrored(original: &Relation, meter: &mut Meter) -> Result<Option<Mirror>> {
    let [track] = original.tracks_where(|it| !it.is_parameter() && it.below.is_none())[..] else { return Ok(None) };
    let (count, game) = (
        Affine::track(track),
        Compiled::new(original, original.own_numeration().unwrap_or(Numeration::BINARY), meter)?,
    );
    if game.some_move(|it| Logic::less(it.sum_after(&count), &count), meter)? {
        return Ok(None);
    }
    for top in likely_tops(original, &game, track, meter)? {
        if !game.some_move(|it| Logic::less(&top, it.sum_after(&count)), meter)? {
            return Ok(Some(mirrored_at(original, track, top)));
        }
    }
    Ok(None)
}

fn likely_tops(original: &Relation, game: &Compiled, track: Track, meter: &mut Meter) -> Result<Vec<Affine>> {
    let givens = original.tracks_where(Dimension::is_parameter);
    if givens.is_empty() {
        let mut top = UBig::ZERO;
        for (dfa, alteration) in game.moves.iter().zip(&original.moves) {
            let after = alteration.after(track);
            let reached = dfa.project(|other| other != after, meter)?;
            top = reached
                .members(&[], &[Direction::Falling(after)], 1, meter)?
                .into_iter()
                .flatten()
                .fold(top, UBig::max);
        }
        return Ok(vec![Affine::number(top)]);
    }
    let sums = givens.into_iter().map(Affine::track).powerset().skip(1).map(|terms| terms.into_iter().sum::<Affine>());
    Ok(sums.cartesian_product(0..=MOST_OVERSHOOT).map(|(sum, more)| sum + more).collect())
}

fn mirrored_at(original: &Relation, track: Track, top: Affine) -> Mirror {
    let flip = |other| [track, AFTER + track].contains(&other).then(|| top.clone() - Affine::track(other));
    let mut relation = original.map(|statement| statement.substituted(&flip));
    // What would have made the number negative must still be no move.
    for alteration in &mut relation.moves {
        let falls = Logic::at_most(Affine::track(alteration.after(track)), Affine::track(track));
        alteration.is_legal = alteration.is_legal.clone() & falls;
    }
    relation.start =
        Logic::all(original.start.clone().conjuncts().into_iter().filter(|it| !it.tracks().contains(&track)));
    let names = original.dimensions.iter().map(|it| it.name.clone()).collect_vec();
    let name = Expr::binary(Op::Sub, written(&top, &names), names[track as usize].clone());
    relation.dimensions[track as usize] = Dimension::new(name, Provenance::Heap);
    Mirror { relation, track, top }
}
