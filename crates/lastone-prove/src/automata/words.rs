//! A solution in words.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::phrase::{counted, listed};
use lastone_lang::expr::Expr;
use lastone_lang::relation::{Provenance, Relation};
use lastone_lang::ruleset::Ruleset;

use super::automaton::Automaton;
use super::diagram::{Diagram, spelled};
use super::formula::of_automaton;
use super::solution::{Argument, Solution};
use crate::extent::{Extent, Turns};
use crate::formulas::{losing_sentence, words};
use crate::wording::Theorem;

/// A longer walk is not spelled out.
const LONGEST_WALK: usize = 100;

const FAMILY_ARGUMENT: &str = "Automata decided, for all values of the parameters at once, that play ends, \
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

fn short_formula(automaton: &Automaton, budget: &Budget) -> Option<Expr> {
    of_automaton(automaton, &[], budget).ok().flatten()
}

/// Where a state has more numbers than the inputs, what is said of those holds only at the start.
fn turns_of(relation: &Relation) -> Turns {
    Turns::start_if(relation.dimensions.iter().any(|it| it.origin == Provenance::Memory))
}

/// The positions that a formula in the inputs of `game` speaks of, where this is its `relation`.
pub(crate) fn extent_of(relation: &Relation, game: &Ruleset) -> Extent {
    Extent { turns: turns_of(relation), ..Extent::of_inputs(game) }
}

/// That `losing` says who loses, for all values of the givens within `scope`.
pub(crate) fn theorem_of_family(losing: &Expr, scope: &Extent) -> Theorem {
    let holds_for = scope.holds_for.as_ref();
    let proviso = holds_for.map(|condition| format!(", provided that {}", words(condition)));
    let aim = format!("a position where {}{}", words(losing), proviso.unwrap_or_default());
    Theorem {
        name: "an induction for all values of the givens",
        statement: scope.qualify(&losing_sentence(losing, holds_for)),
        argument: FAMILY_ARGUMENT.to_owned(),
        losing: (scope.turns != Turns::Start).then_some(aim),
    }
}

impl Solution {
    fn synopsis(&self) -> &Synopsis {
        self.summary.get_or_init(|| {
            let (budget, formula) =
                (Budget::default().with_effort(efforts::AUTOMATON_IN_WORDS), self.formula().cloned());
            let automaton = if formula.is_none() { self.automaton(&budget).ok().flatten() } else { None };
            let formula = formula.or_else(|| {
                short_formula(automaton.as_ref()?, &Budget::default().with_effort(efforts::AUTOMATON_IN_WORDS))
            });
            Synopsis { automaton, formula }
        })
    }

    pub fn theorem(&self) -> Theorem {
        self.theorem_by(self.synopsis().formula.as_ref())
    }

    /// A short formula for the starts that lose. A report may look longer for one than the reason of an answer does.
    pub fn best_formula(&self) -> Option<Expr> {
        let Synopsis { automaton, formula } = self.synopsis();
        formula.clone().or_else(|| short_formula(automaton.as_ref()?, &Budget::default()))
    }

    /// The automaton of the starts that lose, if the proof went by no formula.
    pub fn diagram(&self) -> Option<Diagram> {
        self.synopsis().automaton.as_ref().map(Automaton::diagram)
    }

    /// The positions that a formula in its inputs speaks of, where it solves `game`.
    pub fn extent(&self, game: &Ruleset) -> Extent {
        extent_of(&self.relation, game)
    }

    /// The theorem, which names the losing starts by `formula` if there is one.
    pub fn theorem_by(&self, formula: Option<&Expr>) -> Theorem {
        let automaton = &self.synopsis().automaton;
        let states = automaton.as_ref().filter(|_| !self.has_values()).map(|it| it.diagram().states.len());
        let size = states.map(|states| format!(" of {}", counted(states as u64, "state"))).unwrap_or_default();
        let machine = format!("an automaton{size}, which reads {} digits", self.numeration().adjective());
        let scope = Extent { turns: turns_of(&self.relation), ..Extent::default() };
        let statement = match formula {
            _ if self.has_values() => format!("The Grundy value of every heap is given by {machine}."),
            Some(formula) => scope.qualify(&losing_sentence(formula, None)),
            None => scope.qualify(&format!("The losing positions are exactly those accepted by {machine}.")),
        };
        let (name, argument) = match self.argument {
            Argument::Kernel(_) => ("an induction that automata check", KERNEL_ARGUMENT),
            Argument::Family { .. } => ("an induction for all sizes of its constants", FAMILY_ARGUMENT),
        };
        let losing = match formula {
            Some(formula) => format!("a position where {}", words(formula)),
            None => "a position that the automaton accepts".to_owned(),
        };
        // No move leaves a start, so the starts that lose are nothing to aim for.
        Theorem {
            name,
            statement,
            argument: argument.to_owned(),
            losing: (scope.turns != Turns::Start).then_some(losing),
        }
    }

    /// The digits of a start and the states that they lead through, unless a formula says more.
    pub fn walk(&self, inputs: &[UBig], meter: &mut Meter) -> Option<String> {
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
}
