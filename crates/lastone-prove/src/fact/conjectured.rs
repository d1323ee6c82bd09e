//! What a conjecture tells the questions.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::{Datum, Scope};
use lastone_lang::program::{Program, Verdict};
use lastone_lang::rules::{HeapGame, Turn};

use crate::counting::{Census, Losers, histogram};
use crate::formulas::{Conjecture, Labels, refusal, require_a_start, scope_of_heaps};
use crate::pattern::Period;
use crate::values::{Band, Values};
use crate::winning::Winning;
use crate::wording::Theorem;

pub struct Conjectured {
    pub(crate) conjecture: Arc<Conjecture>,
    pub(crate) about: About,
}

pub(crate) enum About {
    /// The Grundy values of the game's main moves.
    Values(HeapGame),
    /// Who loses the game's start.
    Heaps(HeapGame),
    /// The starts of a program whose `given`s have been put in.
    States(Box<Program>),
}

impl Conjectured {
    pub(super) fn theorem(&self) -> Theorem {
        let observation = self.conjecture.observation();
        Theorem {
            name: "an observation that is not proved",
            statement: observation.sentence.clone(),
            argument: observation.checked.to_string(),
            losing: None,
        }
    }

    pub(super) fn period(&self) -> Option<Period> {
        self.conjecture.period().map(|period| period.cycle.into())
    }

    pub(super) fn label(&self, heaps: &[UBig], meter: &mut Meter) -> Result<UBig> {
        let label = self.conjecture.label(&scope_of_heaps(heaps), meter)?;
        label.try_into().map_err(|_| refusal("the formula gives a value below 0"))
    }

    /// The first move to a start that loses. Where moves leave no start, none is known.
    pub(super) fn winning(&self, heaps: &[UBig], turn: &Turn, meter: &mut Meter) -> Result<Winning> {
        let mut steps = Vec::new();
        if let About::Heaps(game) = &self.about
            && game.rules().is_impartial()
            && game.rules().opening.is_none()
        {
            let inner = &mut meter.budget().meter();
            game.rules().main.for_each(heaps, turn, meter, &mut |step| {
                let after = step.apply(heaps);
                if after.len() == heaps.len() && self.label(&after, inner)?.is_one() {
                    steps.push(step);
                }
                Ok(steps.is_empty())
            })?;
        }
        Ok(Winning { steps, count: None, gap: Some(refusal("it names no winning move")) })
    }

    pub(super) fn tally(&self, census: &Census) -> Option<Losers> {
        let period = self.conjecture.period().filter(|_| census.tuples.heaps == 1)?;
        let lost = u32::from(!self.is_grundy());
        let counts = period.counts(census.from, census.to)?;
        let count: UBig = counts.into_iter().filter(|(label, _)| *label == lost).map(|(_, count)| count).sum();
        let sum = census.wants_sum.then(|| period.sum_of(lost, census.from, census.to));
        Some(Losers { count: count.into(), sum })
    }

    pub(super) fn verdict(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<Verdict>> {
        let label = self.label_of_state(state, meter)?;
        Ok(label.map(|label| Verdict::of_win(label.is_zero() != self.is_grundy())))
    }

    pub(super) fn grundy(&self, heap: &[Datum], meter: &mut Meter) -> Result<Option<UBig>> {
        let label = self.label_of_state(heap, meter)?.filter(|_| self.is_grundy());
        Ok(label.and_then(|label| label.try_into().ok()))
    }

    fn is_grundy(&self) -> bool {
        self.conjecture.labels() == Labels::Grundy
    }

    fn label_of_state(&self, state: &[Datum], meter: &mut Meter) -> Result<Option<IBig>> {
        let About::States(program) = &self.about else { return Ok(None) };
        let scope = Scope::of(Vec::new(), state.to_vec());
        require_a_start(program, &scope, meter)?;
        self.conjecture.label(&scope, meter).map(Some)
    }
}

impl Values for Conjectured {
    fn value(&mut self, heap: &UBig, meter: &mut Meter) -> Result<UBig> {
        self.label(std::slice::from_ref(heap), meter)
    }

    fn count(&mut self, value: &UBig, low: &UBig, high: &UBig, meter: &mut Meter) -> Result<UBig> {
        let bands = histogram::bands(self, low, high, meter.budget())?;
        Ok(histogram::count_of(&bands, value))
    }

    fn histogram(&self, low: &UBig, high: &UBig, _: &mut Meter) -> Result<Option<Vec<Band>>> {
        let counts = self.conjecture.period().and_then(|period| period.counts(low, high));
        let band = |(value, count): (u32, UBig)| Band::single(value.into(), count);
        Ok(counts.map(|counts| counts.into_iter().map(band).collect()))
    }
}
