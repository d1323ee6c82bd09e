//! Conjectures about a program: which inputs to vary, and how to label them.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::{ErrorKind, Result};
use lastone_lang::expr::{Datum, Name, Scope};
use lastone_lang::program::{Program, Verdict};
use lastone_lang::search::Explorer;

use super::conjecture::Conjecture;
use super::fit::{Sample, is_one_of};
use super::horizon::Horizon;
use super::logic::Labels;
use super::referee::Referee;
use super::tested::{Diligence, Subject, refusal};

/// A `given` up to this keeps its value in the samples, since a formula for one value is shorter than one for all.
const SMALL_GIVEN: u8 = 32;

impl Conjecture {
    /// A conjecture that answers all of `asked`, which have the same givens. With none, it is for all givens.
    pub fn of_program(program: &Program, asked: &[Scope], diligence: Diligence, budget: &Budget) -> Result<Self> {
        if program.has_gain() {
            return Err(refusal("lastone has none for scores"));
        } else if !program.is_plain() || program.has_lists_of_lists() {
            return Err(refusal("lastone has none for `again`, `signed` or a list of lists"));
        }
        let has_free_state = program.variables.iter().any(|variable| variable.start.is_none());
        let is_small = |datum: &Datum| datum.items().iter().all(|item| item.unsigned_abs() <= SMALL_GIVEN.into());
        let fixed = |test: &dyn Fn(&Datum) -> bool| -> Vec<Option<Datum>> {
            let value = |index: usize| asked.first().map(|scope| scope.givens[index].clone()).filter(test);
            (0..program.givens.len()).map(value).collect()
        };
        // No parameter is below 1, and a list beside a free state is part of the rules.
        let must_stay = |datum: &Datum| match datum {
            Datum::List(_) => has_free_state,
            Datum::Number(number) => *number < IBig::ONE,
        };
        let may_stay = |datum: &Datum| must_stay(datum) || (matches!(datum, Datum::Number(_)) && is_small(datum));
        let mut failure = None;
        for fixed in [fixed(&may_stay), fixed(&must_stay)].into_iter().dedup() {
            match Self::with_givens(program, &fixed, asked, diligence, budget) {
                Err(error) if budget.can_retry_after(&error) => failure = failure.or(Some(error)),
                ended => return ended,
            }
        }
        Err(failure.expect("one attempt was made"))
    }

    fn with_givens(
        program: &Program,
        fixed: &[Option<Datum>],
        asked: &[Scope],
        diligence: Diligence,
        budget: &Budget,
    ) -> Result<Self> {
        let meter = &mut budget.meter();
        let open = program.givens.iter().zip(fixed).filter(|(_, value)| value.is_none()).map(|(name, _)| name);
        let free = program.variables.iter().filter(|variable| variable.start.is_none()).map(|variable| &variable.name);
        let inputs: Vec<Name> = open.chain(free).cloned().collect();
        if inputs.is_empty() {
            return Err(refusal("the game has no input to vary"));
        }
        let taken: Vec<Name> = program.declared.iter().map(|&role| program.name_of(role).clone()).collect();
        let labels = if program.is_heap && !program.misere { Labels::Grundy } else { Labels::Losing };
        let horizon = Horizon::of_program(&program.bound(fixed, meter)?);
        let referee = &Referee::of_program(program, fixed);
        let subject = Subject { labels, inputs: &inputs, taken: &taken, horizon, referee, asked };
        let mut labeller = Labeller { program, labels, referee, explorer: None, has_ties: false, budget };
        let is_fixed = |(name, value): (&Name, &Option<Datum>)| {
            Some(is_one_of(std::slice::from_ref(name), &[vec![value.clone()?]]))
        };
        let conditions = program.givens.iter().zip(fixed).filter_map(is_fixed).collect();
        let found =
            Self::of(&subject, conditions, &mut |values, meter| labeller.sample(values, meter), diligence, budget);
        if labeller.has_ties {
            return Err(refusal("some small positions are ties"));
        }
        found
    }
}

/// Decides small positions by search.
struct Labeller<'a> {
    program: &'a Program,
    labels: Labels,
    referee: &'a Referee,
    /// The search for the latest givens.
    explorer: Option<(Vec<Datum>, Explorer)>,
    has_ties: bool,
    budget: &'a Budget,
}

impl Labeller<'_> {
    fn sample(&mut self, values: Vec<Datum>, meter: &mut Meter) -> Result<Option<Sample>> {
        match self.decide(values, meter) {
            // Rules may well fail on an empty list, or at 0.
            Err(error) if matches!(error.kind(), ErrorKind::Rules | ErrorKind::Input) => Ok(None),
            decided => decided.map(Some),
        }
    }

    fn decide(&mut self, values: Vec<Datum>, meter: &mut Meter) -> Result<Sample> {
        meter.spend(256)?;
        let Scope { givens, state, .. } = self.referee.start(values, meter)?;
        let explorer = match &mut self.explorer {
            Some((own, explorer)) if *own == givens => explorer,
            other => {
                meter.spend(1 << 12)?;
                *other = None;
                &mut other.insert((givens.clone(), Explorer::new(self.program, givens.clone(), self.budget)?)).1
            }
        };
        let label = match self.labels {
            Labels::Grundy => explorer.grundy(&state, meter)? as i32,
            Labels::Losing => {
                let verdict = explorer.verdict(&state, meter)?;
                self.has_ties |= verdict == Verdict::Tie;
                (verdict == Verdict::Lose).into()
            }
        };
        if self.has_ties {
            return Err(refusal("a tie"));
        }
        Ok(Sample { scope: Scope::of(givens, state), label })
    }
}

/// A conjecture speaks only of positions in which every variable that has a start value has it.
pub fn require_a_start(program: &Program, scope: &Scope, meter: &mut Meter) -> Result<()> {
    if program.is_a_start(scope, meter)? { Ok(()) } else { Err(refusal("one is sought only for the start of a game")) }
}
