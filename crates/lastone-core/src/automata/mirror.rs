//! A game that counts up to a target is one that takes away from what is left.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Op};

use super::blueprint::written;
use super::dfa::Track;
use super::linear::Affine;
use super::logic::Logic;
use super::members::Direction;
use super::numeration::Numeration;
use super::proof::Compiled;
use super::relation::{AFTER, Dimension, Provenance, Relation};

/// How far past a `given` play may count.
const MOST_OVERSHOOT: i64 = 24;

/// The `relation` has `top - x` in the place of the number x on `track`, and is the same game wherever x ≤ `top`.
pub(super) struct Mirror {
    pub relation: Relation,
    pub track: Track,
    pub top: Affine,
}

impl Relation {
    /// If the game has one number that is not a parameter or narrow, which no move lowers or takes past some top.
    pub(super) fn mirrored(&self, meter: &mut Meter) -> Result<Option<Mirror>> {
        let [track] = self.tracks_where(|it| !it.is_parameter() && it.below.is_none())[..] else { return Ok(None) };
        let (count, game) =
            (Affine::track(track), Compiled::new(self, self.own_numeration().unwrap_or(Numeration::BINARY), meter)?);
        if game.some_move(|it| Logic::less(it.sum_after(&count), &count), meter)? {
            return Ok(None);
        }
        for top in self.likely_tops(&game, track, meter)? {
            if !game.some_move(|it| Logic::less(&top, it.sum_after(&count)), meter)? {
                return Ok(Some(self.mirrored_at(track, top)));
            }
        }
        Ok(None)
    }

    fn likely_tops(&self, game: &Compiled, track: Track, meter: &mut Meter) -> Result<Vec<Affine>> {
        let givens = self.tracks_where(Dimension::is_parameter);
        if givens.is_empty() {
            let mut top = UBig::ZERO;
            for (dfa, alteration) in game.moves.iter().zip(&self.moves) {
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
        let sums =
            givens.into_iter().map(Affine::track).powerset().skip(1).map(|terms| terms.into_iter().sum::<Affine>());
        Ok(sums.cartesian_product(0..=MOST_OVERSHOOT).map(|(sum, more)| sum + more).collect())
    }

    fn mirrored_at(&self, track: Track, top: Affine) -> Mirror {
        let flip = |other| [track, AFTER + track].contains(&other).then(|| top.clone() - Affine::track(other));
        let mut relation = self.map(|statement| statement.substituted(&flip));
        // What would have made the number negative must still be no move.
        for alteration in &mut relation.moves {
            let falls = Logic::at_most(Affine::track(alteration.after(track)), Affine::track(track));
            alteration.is_legal = alteration.is_legal.clone() & falls;
        }
        relation.start =
            Logic::all(self.start.clone().conjuncts().into_iter().filter(|it| !it.tracks().contains(&track)));
        let names = self.dimensions.iter().map(|it| it.name.clone()).collect_vec();
        let name = Expr::binary(Op::Sub, written(&top, &names), names[track as usize].clone());
        relation.dimensions[track as usize] = Dimension::new(name, Provenance::Heap);
        Mirror { relation, track, top }
    }
}
