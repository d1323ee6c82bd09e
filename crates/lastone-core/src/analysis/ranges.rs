//! Any game as one on heaps, for the questions about ranges. The heaps of a program are its variables without a start value.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::natural::{Natural, clamped, small};
use lastone_lang::expr::Sort;
use lastone_lang::position::Heaps;
use lastone_lang::program::Variable;
use lastone_lang::rules::HeapGame;
use lastone_lang::rules::generate::counting;
use lastone_lang::ruleset::Ruleset;
use lastone_lang::value::Value;
use lastone_prove::counting::{Census, Losers};
use lastone_prove::need::{Aim, Need, Subject};
use lastone_prove::values::Band;

use super::algebra::Algebra;
use super::decision::Decision;
use super::{Analysis, enumerate};
use crate::game::Game;

/// A game whose starts are given by the sizes of heaps.
#[derive(Clone)]
pub(crate) enum Ranged {
    /// In its fast form, whose starts are the same.
    Heaps(HeapGame),
    General(Ruleset),
}

fn open_variables(game: &Ruleset) -> impl Iterator<Item = &Variable> {
    let variables = game.program().into_iter().flat_map(|program| &program.variables);
    variables.filter(|variable| variable.start.is_none())
}

impl Ranged {
    pub(crate) fn of(game: &Ruleset, budget: &Budget) -> Result<Self> {
        game.require_givens()?;
        game.require_a_meaning()?;
        game.require_every_start()?;
        if game.heap_count() == Some(0) {
            let cause = "every variable of the program has a start value, so it has no heaps to run through";
            return Err(
                Error::unsupported(cause).with_help("solve a position, or leave out the start value of a variable")
            );
        }
        if game.heap_count().is_some()
            && let Some(list) = open_variables(game).find(|variable| variable.name.is_list())
        {
            let name = &list.name.text;
            let cause = format!("the list `{name}` stands beside other variables, so it is not clear what a heap is");
            return Err(Error::unsupported(cause).with_help("solve a position, or give the list a start value"));
        }
        match game.shape(budget)?.open_heaps(game.program()) {
            Some(heaps) => {
                heaps.require_opening()?;
                Ok(Self::Heaps(heaps.clone()))
            }
            None => Ok(Self::General(game.clone())),
        }
    }

    /// As [`of`](Self::of), for a question that runs through the sizes of a heap.
    pub(crate) fn of_single_heaps(game: &Ruleset, budget: &Budget) -> Result<Self> {
        let ranged = Self::of(game, budget)?;
        if let Self::General(game) = &ranged
            && let Some(list) = open_variables(game).find(|variable| variable.name.is_list())
        {
            let cause =
                format!("the position is the list `{}`, so there is no heap size to run through", list.name.text);
            return Err(Error::unsupported(cause).with_help("solve a position, or count the lists that lose"));
        }
        Ok(ranged)
    }

    pub(crate) fn ruleset(&self) -> Ruleset {
        match self {
            Self::Heaps(game) => game.clone().into(),
            Self::General(game) => game.clone(),
        }
    }

    pub(crate) fn heaps(&self) -> Option<&HeapGame> {
        match self {
            Self::Heaps(game) => Some(game),
            Self::General(_) => None,
        }
    }

    /// Whether heaps in any order are the same position.
    pub(crate) fn ignores_order(&self) -> bool {
        match self {
            Self::Heaps(game) => game.ignores_order(),
            Self::General(game) => {
                let has_a_bag = open_variables(game).any(|variable| variable.name.sort == Sort::Bag);
                let has_heaps = game.program().is_some_and(|program| program.is_heap);
                game.heap_count().is_none() && (has_heaps || has_a_bag)
            }
        }
    }

    /// Whether the Grundy values of single heaps decide it.
    pub(crate) fn has_heaps_that_add(&self) -> bool {
        match self {
            Self::Heaps(game) => game.rules().heaps_add() && !game.rules().misere,
            Self::General(game) => {
                game.program().is_some_and(|program| program.is_heap && !program.misere) && game.heap_count().is_none()
            }
        }
    }
}

impl From<&Ranged> for Subject {
    fn from(game: &Ranged) -> Self {
        match game {
            Ranged::Heaps(game) => game.into(),
            Ranged::General(game) => Self::General(game.clone()),
        }
    }
}

impl Analysis {
    /// The start of `game` on `heaps`.
    pub(crate) fn decide_start(&mut self, game: &Ranged, heaps: &[UBig], budget: &Budget) -> Result<Decision> {
        let position = match game {
            Ranged::Heaps(game) => Heaps::start(game, heaps.to_vec()).into(),
            Ranged::General(game) => {
                let numbers = heaps.iter().map(|heap| (None, Value::Number(Natural(heap.clone()).into())));
                Game(game.clone()).start_from(numbers.collect(), budget)?
            }
        };
        self.decide(&position, None, &budget.untraced())
    }

    /// The starts that lose, and how many are ties.
    pub(crate) fn tally_with_ties(
        &mut self,
        game: &Ranged,
        census: &Census,
        budget: &Budget,
    ) -> Result<(Losers, UBig)> {
        if let Ranged::Heaps(game) = game {
            return self.tally(game, census, budget).map(|losers| (losers, UBig::ZERO));
        }
        let heaps = usize::try_from(census.tuples.heaps).unwrap_or(usize::MAX);
        let need = Need::of_starts(game, heaps, Some(census.to), Aim::Outcomes);
        self.racing(&need, budget, |analysis, budget| {
            for fact in analysis.known_facts(&need) {
                if let Some(losers) = fact.tally(census, &mut budget.meter())? {
                    return Ok((losers, UBig::ZERO));
                }
            }
            let adds = heaps > 1 && census.is_plain() && game.has_heaps_that_add();
            if adds && let Some(count) = analysis.losers_by_values(game, census, budget)? {
                return Ok((Losers::counted(count), UBig::ZERO));
            }
            enumerate::losers_and_ties(analysis, game, census, budget)
        })
    }

    /// Counts from the Grundy value of each heap, if each has one.
    fn losers_by_values(&mut self, game: &Ranged, census: &Census, budget: &Budget) -> Result<Option<IBig>> {
        if small(&(census.to - census.from)).is_none_or(|heaps| heaps > u32::MAX.into()) {
            return Ok(None);
        }
        let (mut counts, mut lease, meter) = (BTreeMap::<UBig, u64>::new(), budget.lease(), &mut budget.meter());
        for heap in counting(census.from.clone(), census.to.clone()) {
            meter.advance(256, "heaps", clamped(&heap), small(census.to))?;
            let Some(value) = self.decide_start(game, &[heap], budget)?.grundy else { return Ok(None) };
            *counts.entry(value).or_default() += 1;
            lease.resize(256 * counts.len() as u64)?;
        }
        let bands: Vec<Band> = counts.into_iter().map(|(value, count)| Band::single(value, count.into())).collect();
        Algebra::Xor.count_losing(census.tuples, &bands, budget).map(Some)
    }
}
