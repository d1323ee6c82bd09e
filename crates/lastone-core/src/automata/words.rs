//! A solution in words.

use std::sync::Arc;

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::phrase::{counted, listed};
use lastone_lang::expr::Expr;
use lastone_lang::ruleset::Ruleset;

use super::automaton::Automaton;
use super::diagram::spelled;
use super::relation::{Provenance, Relation};
use super::solution::{ProvedBy, Solution};
use crate::explain::{Explanation, Extent, Status};
use crate::fact::Theorem;
use crate::formulas::{LosingPositions, ProvedFormula, of_automaton, words};

/// A longer walk is not spelled out.
const LONGEST_WALK: usize = 100;
/// What the words may cost, beside an answer that is certain already.
const EFFORT: u64 = 1 << 21;

pub(super) const FAMILY_ARGUMENT: &str = "Automata decided, for all values of the parameters at once, that play ends, \
    and that over the first periods no move joins two losing positions and every other position has a move to one. \
    The moves repeat with the period and reach no further back, so the same holds for every heap.";

const KERNEL_ARGUMENT: &str = "It was guessed from small positions. Products of automata then decided, for all \
    positions, that play ends, that no move joins two accepted positions, and that every other position has a move to \
    an accepted one or is won where it stands. Only the losing positions have those properties.";

/// The losing starts, as briefly as they can be said.
#[derive(Debug)]
pub(super) struct Synopsis {
    automaton: Option<Automaton>,
    formula: Option<Expr>,
}

fn proved(losing: Expr) -> ProvedFormula {
    ProvedFormula { losing, holds_for: None }
}

fn short_formula(automaton: &Automaton, budget: &Budget) -> Option<Expr> {
    of_automaton(automaton, &[], budget).ok().flatten().map(|formula| formula.losing)
}

impl Relation {
    /// Whether a state has more numbers than the inputs, so that what is said of those holds only at the start.
    fn remembers(&self) -> bool {
        self.dimensions.iter().any(|it| it.origin == Provenance::Memory)
    }

    /// The positions that a formula in its inputs speaks of, where it is the relation of `game`.
    pub(super) fn extent(&self, game: &Ruleset) -> Extent {
        Extent { is_start: self.remembers(), ..Extent::of_inputs(game) }
    }
}

impl Solution {
    fn synopsis(&self) -> &Synopsis {
        self.summary.get_or_init(|| {
            let (budget, formula) = (Budget::default().with_effort(EFFORT), self.formula().cloned());
            let automaton = if formula.is_none() { self.automaton(&budget).ok().flatten() } else { None };
            let formula =
                formula.or_else(|| short_formula(automaton.as_ref()?, &Budget::default().with_effort(EFFORT)));
            Synopsis { automaton, formula }
        })
    }

    pub(crate) fn theorem(&self) -> Theorem {
        self.theorem_by(self.synopsis().formula.as_ref())
    }

    fn theorem_by(&self, formula: Option<&Expr>) -> Theorem {
        let automaton = &self.synopsis().automaton;
        let states = automaton.as_ref().filter(|_| !self.has_values()).map(|it| it.diagram().states.len());
        let size = states.map(|states| format!(" of {}", counted(states as u64, "state"))).unwrap_or_default();
        let machine = format!("an automaton{size}, which reads {} digits", self.numeration().adjective());
        let turns = Extent { is_one_heap: false, is_start: self.relation.remembers() };
        let statement = match formula {
            _ if self.has_values() => format!("The Grundy value of every heap is given by {machine}."),
            Some(formula) => turns.qualify(&proved(formula.clone()).sentence()),
            None => turns.qualify(&format!("The losing positions are exactly those accepted by {machine}.")),
        };
        let (name, argument) = match self.basis {
            ProvedBy::Kernel(_) => ("an induction that automata check", KERNEL_ARGUMENT),
            ProvedBy::Family { .. } => ("an induction for all sizes of its constants", FAMILY_ARGUMENT),
        };
        let losing = match formula {
            Some(formula) => format!("a position where {}", words(formula)),
            None => "a position that the automaton accepts".to_owned(),
        };
        // No move leaves a start, so the starts that lose are nothing to aim for.
        Theorem { name, statement, argument: argument.to_owned(), losing: (!turns.is_start).then_some(losing) }
    }

    /// The digits of a start and the states that they lead through, unless a formula says more.
    pub(crate) fn walk(&self, inputs: &[UBig], meter: &mut Meter) -> Option<String> {
        let Synopsis { automaton: Some(automaton), formula: None } = self.synopsis() else { return None };
        let is_short = inputs.iter().all(|number| number.as_words().len() <= 8);
        let rows = self.numeration().aligned(Some(inputs).filter(|_| is_short)?, meter).ok()?;
        let len = rows.first().map(|word| word.len()).filter(|len| (1..=LONGEST_WALK).contains(len))?;
        let states = (0..len).scan(0, |state, place| {
            *state = automaton.next(*state, &rows.iter().map(|word| word[place]).collect_vec());
            Some(*state)
        });
        let states = [0].into_iter().chain(states).collect_vec();
        let ending = match states[len] {
            last if automaton.accepts(last) => "and the last accepts",
            last if automaton.shown(last).is_some() => "and the last does not accept",
            _ => "and then find no arrow",
        };
        let digits = automaton.names().iter().zip(&rows).map(|(name, word)| format!("{name} is {}", spelled(word)));
        let path = [0].into_iter().chain(states[1..].iter().map_while(|&state| automaton.shown(state))).join(" ");
        Some(format!(
            "In {} digits {}. They lead through the states {path}, {ending}.",
            self.numeration().adjective(),
            listed(digits, "and")
        ))
    }

    pub(crate) fn annotate(self: &Arc<Self>, report: &mut Explanation) {
        let Synopsis { automaton, formula } = self.synopsis();
        // A report may look longer for a formula than the reason of an answer does.
        let formula = formula.clone().or_else(|| short_formula(automaton.as_ref()?, &Budget::default()));
        let (brief, theorem) = (self.theorem(), self.theorem_by(formula.as_ref()));
        let extent = self.relation.extent(&report.rules.0);
        let of_theorem = LosingPositions::of_theorem(&theorem, extent);
        let statement = if self.has_values() { theorem.statement.clone() } else { of_theorem.sentence.clone() };
        self.judge_periods(report);
        if report.strategy == Some(extent.strategy(&brief)) {
            report.strategy = Some(extent.strategy(&theorem));
        }
        if report.statement == brief.statement || report.statement == extent.statement(&brief) {
            report.statement.clone_from(&statement);
        }
        let losing = formula.clone().map(|formula| LosingPositions::of_formula(&proved(formula), extent));
        report.losing = match report.losing.take() {
            Some(known) if known.formula.is_some() || losing.is_none() => Some(known),
            _ => losing.or(Some(of_theorem)),
        };
        report.automaton = automaton.as_ref().filter(|_| formula.is_none()).map(Automaton::diagram);
        report.solution.get_or_insert_with(|| Arc::clone(self));
        // The report may be of Grundy values that are not proved.
        if report.status != Status::Proved {
            report.statement = format!("{statement} That is proved. {}", report.statement);
            report.proof = Some(theorem.argument);
        } else {
            report.stopped = None;
        }
    }
}
