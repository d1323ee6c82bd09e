//! Turns the large constants of a game into parameters, so that small values of them show its pattern.

use std::collections::BTreeSet;

use dashu_base::{Abs, UnsignedAbs};
use dashu_int::{IBig, UBig};
use lastone_lang::relation::{Affine, Dimension, Logic, Provenance, Relation, Track};

/// Smaller constants stay, and one this near to a small multiple of a parameter is written with it.
const NEAR: i64 = 24;
const MOST_PARAMETERS: usize = 2;

fn written_with(constant: &UBig, parameters: &[(Track, UBig)]) -> Option<Affine> {
    let multiples =
        parameters.iter().flat_map(|(track, value)| (1..=4u8).map(move |times| (*track, value * times, times)));
    multiples
        .map(|(track, multiple, times)| {
            Affine::track(track) * times + Affine::number(IBig::from(constant.clone()) - multiple)
        })
        .find(|sum| (&sum.constant).abs() <= NEAR.into())
}

/// The sizes of the constants that are not small, rising.
pub(crate) fn large_constants(game: &Relation) -> BTreeSet<UBig> {
    let mut constants = BTreeSet::new();
    for statement in game.statements() {
        statement.visit(&mut |part| {
            let sums = part.sums().iter().filter(|_| !matches!(part, Logic::Multiple(..)));
            constants.extend(sums.map(|sum| (&sum.constant).unsigned_abs()));
        });
    }
    constants.split_off(&UBig::from(2 * NEAR as u64))
}

/// A game that is this one where each [`Provenance::Constant`] has its value.
pub(super) fn with_constants_as_parameters(game: &Relation) -> Option<Relation> {
    let mut parameters: Vec<(Track, UBig)> = Vec::new();
    for constant in large_constants(game) {
        if written_with(&constant, &parameters).is_none() {
            parameters.push((game.tracks().end + parameters.len() as Track, constant));
        }
        if parameters.len() > MOST_PARAMETERS {
            return None;
        }
    }
    let rewrite = |sum: &Affine| match written_with(&(&sum.constant).unsigned_abs(), &parameters) {
        Some(size) if (&sum.constant).abs() >= (2 * NEAR).into() => {
            Affine { constant: IBig::ZERO, ..sum.clone() } + size * sum.constant.signum()
        }
        _ => sum.clone(),
    };
    let mut relation = game.map(|statement| statement.with_sums(&rewrite));
    let mut least = Affine::from(1);
    for (_, constant) in &parameters {
        let name = format!("constant {}", relation.dimensions.len());
        let parameter = Affine::track(relation.add(Dimension::called(&name, Provenance::Constant(constant.clone()))));
        relation.domain = relation.domain & Logic::at_most(least, &parameter);
        least = parameter;
    }
    (!parameters.is_empty()).then_some(relation)
}

/// The values of the parameters that stand for constants.
pub(super) fn constants(game: &Relation) -> impl Iterator<Item = &UBig> {
    game.dimensions
        .iter()
        .filter_map(|it| if let Provenance::Constant(value) = &it.origin { Some(value) } else { None })
}
