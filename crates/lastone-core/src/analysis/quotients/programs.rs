//! Partial quotients for `heap` programs, alone or in a sum with other games.

use dashu_int::{IBig, UBig};
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::natural::clamped;
use lastone_lang::expr::Datum;
use lastone_lang::position::{Part, Position};
use lastone_lang::rules::Turn;
use lastone_prove::quotient::{Catalogue, Decider, VisitOption};

/// A position or an option with more heaps is left to the search, which counts copies.
const MOST_HEAPS: u64 = 1 << 16;

/// The variables of a heap, and the place of its game.
type Heap = (Vec<Datum>, usize);

pub(in crate::analysis) struct QuotientOfPrograms {
    /// With no heaps.
    games: Vec<Part>,
    /// It is given up once some heaps could not be listed.
    work: Option<(Catalogue<Heap>, Decider)>,
}

fn of_size(size: &UBig, game: usize) -> Heap {
    (vec![Datum::Number(size.clone().into())], game)
}

/// Each of the `rows` as often as it has copies.
fn one_by_one(rows: &[(Vec<Datum>, UBig)], game: usize) -> Result<Vec<Heap>> {
    if clamped(&rows.iter().map(|(_, copies)| copies).sum()) > MOST_HEAPS {
        return Err(Error::undecided("undecided: the heaps are too many to list"));
    }
    Ok(rows.iter().flat_map(|(row, copies)| vec![(row.clone(), game); clamped(copies) as usize]).collect())
}

impl QuotientOfPrograms {
    pub(in crate::analysis) fn new(state: &Position, budget: &Budget) -> Self {
        let has_independent_heaps = |part: &Part| match part {
            Part::Program(instance, _) => instance.program().is_heap,
            Part::Heaps(group) => group.game.rules().heaps_add(),
        };
        let work =
            state.parts.iter().all(has_independent_heaps).then(|| (Catalogue::new(budget), Decider::new(budget)));
        Self { games: state.parts.iter().map(Part::emptied).collect(), work }
    }

    pub(in crate::analysis) fn suits(&self, state: &Position) -> bool {
        state.parts.iter().map(Part::emptied).eq(self.games.iter().cloned())
    }

    /// Whether the player to move loses and what that rests on, unless play reaches too many heaps or goes in circles.
    pub(in crate::analysis) fn loses(&mut self, state: &Position, budget: &Budget) -> Result<Option<(bool, String)>> {
        let Some((catalogue, decider)) = &mut self.work else { return Ok(None) };
        match numbers(state, catalogue, &mut budget.clone().with_effort(efforts::LISTING_HEAPS).meter()) {
            Ok(numbers) => Ok(Some((decider.loses(&numbers, catalogue, budget)?, decider.basis()))),
            // A formula may fail at a heap that the search never needs.
            Err(error)
                if budget.can_retry_after(&error) || matches!(error.kind(), ErrorKind::Rules | ErrorKind::Limit) =>
            {
                self.work = None;
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

fn numbers(state: &Position, catalogue: &mut Catalogue<Heap>, meter: &mut Meter) -> Result<Vec<usize>> {
    let mut heaps = Vec::new();
    for (game, part) in state.parts.iter().enumerate() {
        match part {
            Part::Program(_, rows) => heaps.extend(one_by_one(rows, game)?),
            Part::Heaps(group) => heaps.extend(group.heaps.iter().map(|size| of_size(size, game))),
        }
    }
    let options_of = |(row, game): &Heap, meter: &mut Meter, visit: &mut VisitOption<Heap>| match &state.parts[*game] {
        Part::Program(instance, _) => {
            let (program, scope) = (instance.tightened(), instance.scope(row, false));
            program
                .each_play(&scope, &mut 0, meter, &mut |play, _| {
                    visit(&one_by_one(&play.rows(), *game)?).map(|()| true)
                })
                .map(drop)
        }
        Part::Heaps(group) => {
            let size = row[0].items().first().and_then(IBig::as_ubig).expect("it was made of a size");
            let visit_parts =
                |parts: &[UBig]| visit(&Vec::from_iter(parts.iter().map(|part| of_size(part, *game)))).map(|()| true);
            group.game.rules().main.for_each_rest(size, &Turn::default(), meter, visit_parts).map(drop)
        }
    };
    catalogue.numbers(&heaps, options_of, meter)
}
