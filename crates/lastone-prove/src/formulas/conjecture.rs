//! What was observed of a game and has no proof: a period, or a formula.

use dashu_int::IBig;
use lastone_base::budget::{Budget, Meter};
use lastone_base::error::Result;
use lastone_base::phrase::listed;
use lastone_lang::expr::{Datum, Expr, Function, Name, Op, Role, Scope};

use super::fit::{Sample, place, value_at, value_of};
use super::logic::{Labels, all_of};
use super::period::Repeating;
use super::referee::Referee;
use super::report::{Checked, Observation, claim, sentence};
use super::samples::{Oracle, part_of};
use super::tested::{Diligence, Subject, Tested, refusal};

const LONGEST_RUN: u64 = 1 << 21;

/// Whatever is answered from it carries its [`Observation`].
#[derive(Clone, Debug)]
pub struct Conjecture {
    labels: Labels,
    pub(super) inputs: Vec<Name>,
    pub(super) guess: Guess,
    pub(super) referee: Referee,
    formula: Expr,
    holds_for: Option<Expr>,
    observation: Observation,
}

#[derive(Clone, Debug)]
pub(super) enum Guess {
    Period(Repeating),
    Formula(Box<Tested>),
}

impl Conjecture {
    /// `conditions` are what the `oracle` takes for granted, such as the value of a `given`.
    pub(super) fn of(
        subject: &Subject,
        mut conditions: Vec<Expr>,
        oracle: &mut Oracle,
        diligence: Diligence,
        budget: &Budget,
    ) -> Result<Self> {
        subject.require_reach()?;
        let (labels, inputs, meter) = (subject.labels, subject.inputs, &mut budget.meter());
        let mut lease = budget.lease();
        let mut run = Vec::new();
        if matches!(inputs, [heap] if !heap.is_list() && matches!(heap.role, Role::State(_))) {
            let allowance = part_of(budget, diligence.labelling / 4, 6);
            let meter = &mut allowance.meter();
            for heap in 0..LONGEST_RUN {
                match oracle(vec![Datum::Number(heap.into())], meter) {
                    Ok(Some(Sample { label, .. })) => lease.push(&mut run, label as u32)?,
                    Err(error) if !budget.can_retry_after(&error) => return Err(error),
                    _ => break,
                }
            }
        }
        let names = listed(inputs.iter().map(|name| &name.text), "and");
        let up_to = |largest: u64| format!("{names} up to {largest}");
        let (guess, formula, is_short, checked) = match Repeating::observe(&run, subject.horizon.number, meter)? {
            Some(period) => {
                let ((formula, is_short), shown) = (period.formula(&inputs[0], labels), period.cycle.end() as usize);
                (
                    Guess::Period(period),
                    formula,
                    is_short,
                    Checked::new(shown, run.len() - shown, up_to(run.len() as u64 - 1)),
                )
            }
            None => {
                let found = subject.observe(oracle, diligence, budget)?;
                let further = (found.largest_number as usize + 1).min(run.len());
                let mut scope = Scope::default();
                for (heap, &label) in run.iter().enumerate().skip(further) {
                    place(&inputs[0], Datum::Number(heap.into()), &mut scope);
                    if value_at(&found.formula, &scope, meter)? != Some(label.into()) {
                        return Err(refusal(format!("`{}` fits small positions, but fails at {heap}", found.formula)));
                    }
                }
                let cases = match found.longest_list {
                    0 => up_to(found.largest_number.max(run.len().saturating_sub(1) as u64)),
                    len => format!(
                        "lists of up to {len} numbers, and in the shorter ones numbers up to {}",
                        found.largest_number
                    ),
                };
                let checked = Checked::new(found.fitted, found.tested + run.len() - further, cases);
                conditions.extend(found.conditions.iter().cloned());
                let formula = found.formula.clone();
                (Guess::Formula(Box::new(found)), formula, true, checked)
            }
        };
        let holds_for = (!conditions.is_empty()).then(|| all_of(conditions));
        let claim = match &guess {
            Guess::Period(period) if !is_short || labels == Labels::Grundy => period.sentence(labels),
            _ => claim(labels, &formula),
        };
        let observation = Observation {
            formula: is_short.then(|| formula.to_string()),
            holds_for: holds_for.as_ref().map(Expr::to_string),
            sentence: sentence(&claim, holds_for.as_ref()),
            checked,
        };
        let referee = subject.referee.clone();
        let found = Self { labels, inputs: inputs.to_vec(), guess, referee, formula, holds_for, observation };
        found.check_at_all_sizes(subject.horizon.has_logarithm, diligence.probing, budget)?;
        Ok(found)
    }

    pub fn labels(&self) -> Labels {
        self.labels
    }

    /// True where the player to move loses, or the Grundy value of a heap, by its [`labels`](Self::labels).
    pub fn formula(&self) -> &Expr {
        &self.formula
    }

    pub fn is_a_period(&self) -> bool {
        self.period().is_some()
    }

    pub(crate) fn period(&self) -> Option<&Repeating> {
        match &self.guess {
            Guess::Period(period) => Some(period),
            Guess::Formula(_) => None,
        }
    }

    pub fn holds_for(&self) -> Option<&Expr> {
        self.holds_for.as_ref()
    }

    /// That the `given` lists have no 0, which none of the samples had.
    pub fn without_zeros(&self) -> Option<Expr> {
        let lists = self.inputs.iter().filter(|name| name.is_list() && matches!(name.role, Role::Given(_)));
        let zeros = |name: &Name| Expr::Call(Function::Count, vec![Expr::Name(name.clone()), Expr::number(0)]);
        let tests = lists.map(|name| Expr::binary(Op::Equal, zeros(name), Expr::number(0)));
        tests.reduce(|left, right| all_of([left, right]))
    }

    pub fn observation(&self) -> &Observation {
        &self.observation
    }

    /// The label of a start, if starts like it were checked.
    pub fn label(&self, scope: &Scope, meter: &mut Meter) -> Result<IBig> {
        let unlike = || refusal("the position is unlike those that were checked");
        if let Some(condition) = &self.holds_for
            && value_at(condition, scope, meter)?.is_none_or(|value| value.is_zero())
        {
            return Err(unlike());
        }
        match &self.guess {
            Guess::Formula(tested) => tested.value(scope, meter),
            Guess::Period(period) => {
                let heap = value_of(&self.inputs[0], scope).items()[0].as_ubig().ok_or_else(unlike)?;
                meter.spend(4 * lastone_base::natural::weight(heap)).map(|()| period.label(heap).into())
            }
        }
    }
}
