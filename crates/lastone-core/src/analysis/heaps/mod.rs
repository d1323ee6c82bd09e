//! The values of single heaps: from a theorem, a proved period, a table or a search.
//!
//! [`HeapValues`] takes the cheapest way that reaches the heaps of a question, and keeps what it learnt for the next.

mod choose;
mod describe;
#[cfg(feature = "code")]
mod for_code;
pub(super) mod losing;
mod readers;
mod settle;
pub(crate) mod stretches;
mod windows;

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::method::Method;
use lastone_base::natural::{big, clamped};
use lastone_lang::rules::Moves;
use lastone_lang::search::heaps::Reachable;
use lastone_prove::fact::Fact;
use lastone_prove::pattern::hunt::PeriodHunt;
use lastone_prove::pattern::periodic::Periodic;
use lastone_prove::pattern::proof::Proof;
use lastone_prove::pattern::{Cycle, Period};
use lastone_prove::values::tape::Tape;
use lastone_prove::values::{Scale, Values};
pub(crate) use losing::LosingHeaps;

use self::stretches::Stretches;
use self::windows::Windows;

pub(crate) struct HeapValues {
    /// Moves on one heap, with no memory.
    moves: Moves,
    scale: Scale,
    method: Method,
    /// Whether misère sums are played like misère Nim (Ferguson).
    is_tame: bool,
    /// The moves that `state` is for: `moves` without the amounts that are larger than any heap so far.
    working: Moves,
    /// The first heap for which that makes a difference.
    valid_below: Option<UBig>,
    state: Option<WayToValues>,
    /// A table that is streamed may have let go of the heaps below this one.
    forgotten_below: u64,
    /// The losing heaps in normal and in misère play, once they were asked for.
    losing: [Option<LosingHeaps>; 2],
}

enum WayToValues {
    Theorem(Fact),
    /// With the proof, and the cycle that it was applied to.
    Periodic(Periodic, Proof, Cycle),
    Table(PeriodHunt),
    Stretches(Stretches),
    Windows(Box<Windows>),
    Search(Box<Reachable>),
}

/// The heaps `low..=high`, on the way to `goal`.
pub(crate) struct Stretch {
    pub low: UBig,
    pub high: UBig,
    pub goal: UBig,
    /// Whether the reader would take the heaps up to the goal in one go.
    may_widen: bool,
}

impl Stretch {
    pub(crate) fn of(low: &UBig, high: &UBig, goal: &UBig) -> Self {
        Self { low: low.clone(), high: high.clone(), goal: goal.clone(), may_widen: false }
    }

    /// The next `len` heaps, or all up to `goal` where that is no dearer: see [`HeapValues::widen`].
    pub(crate) fn at_least(low: &UBig, len: u64, goal: &UBig) -> Self {
        Self { may_widen: true, ..Self::of(low, (&(low + (len - 1))).min(goal), goal) }
    }
}

impl HeapValues {
    pub(super) fn new(moves: &Moves, scale: Scale, method: Method, budget: &Budget) -> Result<Self> {
        let is_tame = match moves.plain_takes() {
            Some(amounts) => {
                amounts.is_fixed() || Fact::closed_form(moves, budget)?.is_some_and(|formula| formula.is_tame())
            }
            None => false,
        };
        let (moves, working) = (moves.clone(), moves.clone());
        Ok(Self {
            moves,
            scale,
            method,
            is_tame,
            working,
            valid_below: None,
            state: None,
            forgotten_below: 0,
            losing: [None, None],
        })
    }

    /// Outcomes that were worked out elsewhere, and follow from the cycle `proved` of the states of the turn.
    pub(super) fn of_outcomes(
        outcomes: Periodic,
        proof: Proof,
        proved: Cycle,
        misere: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut values = Self::new(&Moves::default(), Scale::Outcome { misere }, Method::Auto, budget)?;
        values.state = Some(WayToValues::Periodic(outcomes, proof, proved));
        values.find_losing(misere, &mut budget.meter())?;
        Ok(values)
    }

    /// Answers from `fact` from now on.
    pub(super) fn adopt(&mut self, fact: Fact) {
        self.restart();
        self.is_tame |= fact.is_tame();
        self.state = Some(WayToValues::Theorem(fact));
    }

    fn restart(&mut self) {
        (self.working, self.valid_below, self.state, self.losing) = (self.moves.clone(), None, None, [None, None]);
        self.forgotten_below = 0;
    }

    pub(super) fn is_tame(&self) -> bool {
        self.is_tame
    }

    /// The value that makes a lone heap lose.
    pub(crate) fn losing_value(&self, misere: bool) -> UBig {
        UBig::from(misere && self.scale == Scale::Grundy)
    }

    /// The values of the heaps that were covered.
    pub(crate) fn values(&mut self) -> &mut dyn Values {
        match self.state.as_mut().expect("heaps are covered before their values are read") {
            WayToValues::Theorem(fact) => fact.values().expect("only a fact about values is adopted"),
            WayToValues::Periodic(periodic, ..) => periodic,
            WayToValues::Table(hunt) => &mut hunt.tape,
            WayToValues::Stretches(stretches) => stretches,
            WayToValues::Windows(windows) => &mut **windows,
            WayToValues::Search(search) => &mut **search,
        }
    }

    /// The fact that gives the values, unless they were computed.
    pub(crate) fn fact(&self) -> Option<&Fact> {
        match &self.state {
            Some(WayToValues::Theorem(fact)) => Some(fact),
            _ => None,
        }
    }

    /// The values that were computed one by one.
    pub(crate) fn tape(&self) -> Option<&Tape> {
        match self.state.as_ref()? {
            WayToValues::Periodic(periodic, ..) => Some(periodic.tape()),
            WayToValues::Table(hunt) => Some(&hunt.tape),
            _ => None,
        }
    }

    /// The least proved period of the values.
    pub(crate) fn period(&self) -> Option<Period> {
        match self.state.as_ref()? {
            WayToValues::Theorem(fact) => fact.grundy_period(),
            WayToValues::Periodic(periodic, ..) => Some(periodic.cycle().into()),
            WayToValues::Stretches(stretches) => stretches.period().cloned(),
            WayToValues::Windows(windows) => windows.cycle().map(Into::into),
            WayToValues::Table(_) | WayToValues::Search(_) => None,
        }
    }

    /// That period, if it has no saltus, fits in 64 bits and its values are at hand.
    pub(crate) fn level_cycle(&self) -> Option<Cycle> {
        let Period { start, length, saltus } = self.period().filter(|_| self.method() == Method::Pattern)?;
        let cycle = Cycle { start: clamped(&start), length: clamped(&length), saltus: 0 };
        (saltus.is_zero() && start + length < big(1 << 40)).then_some(cycle)
    }

    /// The heap from which on the values have to be covered again.
    pub(crate) fn valid_below(&self) -> Option<&UBig> {
        self.valid_below.as_ref()
    }

    /// Whether a proof covers every heap [that the values are for](Self::valid_below).
    pub(crate) fn is_proved(&self) -> bool {
        self.method() == Method::Pattern || self.period().is_some()
    }

    pub(crate) fn is_proved_for_all(&self) -> bool {
        self.is_proved() && self.valid_below.is_none()
    }

    /// The method that was used.
    pub(crate) fn method(&self) -> Method {
        match &self.state {
            Some(WayToValues::Theorem(_) | WayToValues::Periodic(..)) => Method::Pattern,
            Some(WayToValues::Stretches(stretches)) if stretches.period().is_some() => Method::Pattern,
            Some(WayToValues::Windows(_)) => Method::Rolling,
            Some(WayToValues::Search(_)) => Method::Search,
            _ => Method::Table,
        }
    }
}
