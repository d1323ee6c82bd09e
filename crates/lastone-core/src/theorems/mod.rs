//! Closed forms, one a file. Each is matched on the normal form of the rules, never on a name.
//!
//! A new one is a file with a `recognise` function, and an entry in one of the two lists below.

mod divisors;
mod euclid;
mod lasker;
mod levine;
mod moore;
mod scaled;
mod schwenk;
mod staircase;
mod stairs;
mod wythoff;

use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::rules::{Moves, Rules};

use crate::fact::{HeapFact, Strategy};

type Recogniser = fn(&Moves, &Budget) -> Result<Option<Box<dyn HeapFact>>>;

const CLOSED_FORMS: [Recogniser; 5] =
    [stairs::recognise, scaled::recognise, lasker::recognise, levine::recognise, divisors::recognise];

type StrategyRecogniser = fn(&Rules) -> Option<Box<dyn Strategy>>;

const STRATEGIES: [StrategyRecogniser; 5] =
    [wythoff::recognise, euclid::recognise, moore::recognise, staircase::recognise, schwenk::recognise];

/// The formula for the Grundy values of `moves`, if one is known.
pub(crate) fn closed_form(moves: &Moves, budget: &Budget) -> Result<Option<Box<dyn HeapFact>>> {
    CLOSED_FORMS
        .iter()
        .filter(|_| moves.coupling.is_none())
        .find_map(|recognise| recognise(moves, budget).transpose())
        .transpose()
}

/// The theorem that decides whole positions under `rules`, if one is known.
pub(crate) fn strategy(rules: &Rules) -> Option<Box<dyn Strategy>> {
    STRATEGIES.iter().filter(|_| rules.second.is_none()).find_map(|recognise| recognise(rules))
}
