//! What a position is worth, its best moves, and what that rests on.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use lastone_base::error::Error;
use lastone_base::method::Method;
use lastone_lang::position::Heaps;
use lastone_lang::position::choices::Choice;
use lastone_lang::program::Verdict;
use lastone_lang::rules::generate::Step;
use lastone_prove::fact::Fact;
use lastone_prove::formulas::Observation;
use lastone_prove::winning::{Wanted, Winning};

use super::sum::Sum;

pub(crate) struct Decision {
    /// For the player to move.
    pub verdict: Verdict,
    pub lead: Option<IBig>,
    pub grundy: Option<UBig>,
    pub best: Best,
    pub basis: Basis,
    /// The fast form of the position, if it was decided in that.
    pub heaps: Option<Heaps>,
}

/// What a verdict rests on.
pub(crate) enum Basis {
    /// The values of the heaps add up.
    Sum(Sum),
    Fact(Arc<Fact>),
    /// A table over one heap and the state of the turn, and its period if that is proved.
    Turns(Option<u64>),
    /// A table over all positions of a game of vectors.
    Grid,
    /// A table over the stretches of a row of coins, or the fusion of its coins.
    Coins {
        is_fused: bool,
    },
    /// A table over the states of a program, filled level by level.
    Sweep,
    /// A search, which has valued so many positions.
    Search {
        positions: u64,
        may_cycle: bool,
    },
    /// A partial misère quotient and a search that ends in it, as a noun phrase.
    Quotient(String),
    /// A law that the rules show, in words.
    Law(String),
    /// Each opening move is tried, and what it leaves is decided on its own.
    Opening,
    /// No method reached the position, but a move wins at once.
    Glance,
    /// Some step on the way is only observed.
    Conjecture(Observation),
}

/// The first of the moves that win, hold the tie or keep the lead.
#[derive(Default)]
pub(crate) struct Best {
    pub choices: Vec<Choice>,
    /// How many there are, if all were looked at.
    pub count: Option<UBig>,
    /// Why some moves could not be looked at.
    pub gap: Option<Error>,
}

impl Decision {
    pub(crate) fn new(verdict: Verdict, basis: Basis) -> Self {
        Self { verdict, lead: None, grundy: None, best: Best::none(), basis, heaps: None }
    }

    pub(super) fn of_grundy(grundy: UBig, basis: Basis) -> Self {
        let verdict = Verdict::of_win(!grundy.is_zero());
        Self { grundy: Some(grundy), ..Self::new(verdict, basis) }
    }

    pub(crate) fn observation(&self) -> Option<&Observation> {
        match &self.basis {
            Basis::Conjecture(observation) => Some(observation),
            _ => None,
        }
    }
}

impl Basis {
    pub(super) const NEW_SEARCH: Self = Self::Search { positions: 0, may_cycle: false };

    pub(crate) fn method(&self) -> Method {
        match self {
            Self::Sum(sum) => sum.method,
            Self::Fact(_) | Self::Turns(Some(_)) | Self::Law(_) | Self::Conjecture(_) => Method::Pattern,
            Self::Turns(None) | Self::Grid | Self::Coins { .. } | Self::Sweep => Method::Table,
            Self::Search { .. } | Self::Quotient(_) | Self::Opening | Self::Glance => Method::Search,
        }
    }
}

impl Best {
    /// That there is no such move.
    pub(crate) fn none() -> Self {
        Self { count: Some(UBig::ZERO), ..Self::default() }
    }

    /// What is left of `wanted`, unless nothing is.
    pub(super) fn still_wanted(&self, wanted: Wanted) -> Option<Wanted> {
        let limit = wanted.limit.saturating_sub(self.choices.len());
        let count = wanted.count && self.count.is_some();
        (limit > 0 || count).then_some(Wanted { limit, count })
    }

    /// `locate` gives the part that a step is made in.
    pub(super) fn add_steps(&mut self, found: Winning, wanted: Wanted, locate: impl Fn(Step) -> (usize, Step)) {
        for (part, step) in found.steps.into_iter().take(wanted.limit).map(locate) {
            self.choices.push(Choice::of_step(part, step));
        }
        self.count = self.count.take().zip(found.count).map(|(before, more)| before + more);
        self.gap = self.gap.take().or(found.gap);
    }
}
