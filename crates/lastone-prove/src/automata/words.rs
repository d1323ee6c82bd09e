//! A solution in words.

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::{Budget, Meter};
use lastone_base::efforts;
use lastone_base::phrase::{counted, listed};
use lastone_lang::expr::{Expr, Name};
use lastone_lang::relation::{Logic, Provenance, Relation};
use lastone_lang::ruleset::Ruleset;

use super::automaton::Automaton;
use super::diagonal::Diagonal;
use super::diagram::{Diagram, spelled};
use super::formula::{Patience, counts_of_moves, inputs_of, of_values, plainest};
use super::solution::{Argument, Fold, Solution};
use crate::extent::{Extent, Turns};
use crate::formulas::cost::is_plain;
use crate::formulas::logic::negated;
use crate::formulas::{LosingCycle, heap_names, losing_sentence, value_words, words};
use crate::pattern::Period;
use crate::wording::Theorem;

/// A longer walk is not spelled out.
const LONGEST_WALK: usize = 100;

/// A longer formula is not said again in a proof.
const MOST_REPEATED_OPERATORS: usize = 5;

const FAMILY_ARGUMENT: &str = "A machine checked the first few periods, for all values of the parameters at once: no \
    move leads from one losing position to another, and every other position has a move to a losing one or is already \
    won. The moves repeat with the period and reach no further back, so the same holds for every heap.";

const KERNEL_ARGUMENT: &str = "A machine checked, for all positions at once, that play ends, that no move leads from \
    one losing position to another, and that every other position has a move to a losing one or is already won.";

const TABLE_ARGUMENT: &str = "A move takes only a bounded amount, so each outcome follows from a fixed number of \
    smaller positions. Those were computed until they repeated, and from there on everything repeats.";

/// The losing starts, as briefly as they can be said.
#[derive(Debug)]
pub(super) struct Synopsis {
    automaton: Option<Automaton>,
    formula: Option<Expr>,
    /// Where a start is one number, and the outcomes repeat.
    cycle: Option<(Name, LosingCycle)>,
}

/// All that a report says of a solution.
pub struct Telling {
    pub theorem: Theorem,
    /// The plainest formula for the starts that lose.
    pub formula: Option<Expr>,
    /// Who loses, as yet without the heaps and turns that it is true of.
    pub sentence: String,
    /// The winning move as a clause, if a short rule for it is proved.
    pub rule: Option<String>,
}

/// The proof that the `formula` says who loses, where a rule for the winning move has been stated and proved.
pub fn two_halves(formula: Option<&Expr>, relation: &Relation) -> String {
    let spoiled = match formula.filter(|formula| formula.operators() <= MOST_REPEATED_OPERATORS) {
        Some(formula) => format!("leads to one where {}", words(&negated(formula.clone()))),
        None => "spoils the pattern".to_owned(),
    };
    let other =
        if relation.may_lose == Logic::TRUE { "any other position" } else { "any other that is not already won" };
    format!(
        "From a losing position, every move {spoiled}. From {other}, the move of the strategy is legal, and restores the \
         pattern. Play always ends, so the player who keeps restoring it wins. A machine checked both halves for all \
         positions."
    )
}

/// `as a grows, with period 4 from a = 3 on`.
fn as_it_grows(name: &str, period: &Period) -> String {
    let start = if period.start.is_zero() { String::new() } else { format!(" from {name} = {} on", period.start) };
    format!("as {name} grows, with period {}{start}", period.length)
}

/// That the table decides, where each of the named numbers can be brought below its end.
fn table_decides<'a>(ends: impl Iterator<Item = (&'a String, UBig)>) -> String {
    let last = ends.map(|(name, end)| format!("{name} = {}", end - 1u8));
    format!("So the table up to {} decides every position.", listed(last, "and"))
}

/// That the outcomes have a period in each of the named numbers.
fn repeats_in(periods: &[(String, Period)]) -> String {
    let each = periods.iter().map(|(name, period)| as_it_grows(name, period)).join("; and ");
    let ends = periods.iter().map(|(name, period)| (name, &period.start + &period.length));
    format!("The outcomes repeat {each}. {}", table_decides(ends))
}

fn repeats_along(Diagonal { step, start, edges }: &Diagonal, names: &[String]) -> String {
    let ([a, b], least) = ([&names[0], &names[1]], [0, 1].map(|track| start[track] + step[track]));
    let edge = |track: usize| {
        let grows = as_it_grows(&names[track], &edges[track].into());
        format!("Where {} is below {}, they repeat {grows}.", names[1 - track], least[1 - track])
    };
    let ends = (0..2).map(|track| (&names[track], least[track].max(edges[track].end()).into()));
    format!(
        "The outcomes repeat along a diagonal: while {a} is at least {} and {b} is at least {}, taking {} from {a} and \
         {} from {b} does not change who wins. {} {} {}",
        least[0],
        least[1],
        step[0],
        step[1],
        edge(0),
        edge(1),
        table_decides(ends)
    )
}

/// How the outcomes of the `automaton` repeat, if they do.
fn periods_in_words(automaton: &Automaton) -> Option<String> {
    let budget = Budget::default().with_effort(efforts::PERIOD_OF_AN_AUTOMATON);
    let (names, meter) = (&automaton.names, &mut budget.meter());
    match automaton.cycles(meter).ok()? {
        Some(cycles) => {
            Some(repeats_in(&names.iter().cloned().zip(cycles.into_iter().map(Period::from)).collect_vec()))
        }
        None => Some(repeats_along(&automaton.diagonal(meter).ok()??, names)),
    }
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
            let brief = || Budget::default().with_effort(efforts::AUTOMATON_IN_WORDS);
            if let Some(formula) = self.formula() {
                return Synopsis { automaton: None, formula: Some(formula.clone()), cycle: None };
            }
            let automaton = self.automaton(&brief()).ok().flatten();
            let budget = Budget::default().with_effort(efforts::PERIOD_OF_AN_AUTOMATON);
            let cycle = match &automaton {
                Some(automaton) => automaton.cycle(&mut budget.meter()),
                None => self.cycle_of_table(&mut budget.meter()),
            };
            let cycle = cycle.ok().flatten().map(|cycle| (self.first_input(), cycle));
            let formula = match &cycle {
                Some((name, cycle)) => cycle.formula(name),
                None => automaton.as_ref().and_then(|automaton| self.short_formula(automaton, Patience::Brief)),
            };
            Synopsis { automaton, formula, cycle }
        })
    }

    fn short_formula(&self, automaton: &Automaton, patience: Patience) -> Option<Expr> {
        let inputs = inputs_of(automaton, &[]);
        let hints = counts_of_moves(&self.relation, &inputs);
        plainest(automaton, &inputs, &hints, patience, &Budget::default()).ok().flatten()
    }

    fn first_input(&self) -> Name {
        let mut inputs =
            self.relation.dimensions.iter().filter(|it| matches!(it.origin, Provenance::Heap | Provenance::Given));
        let heap = heap_names(1).remove(0);
        inputs.next().map_or(heap.clone(), |input| Name::new(&input.name.to_string(), heap.role, heap.sort))
    }

    /// The least period of the outcomes, if a start is one number and it has a short one.
    pub fn period(&self) -> Option<Period> {
        self.synopsis().cycle.as_ref().map(|(_, losers)| losers.cycle.into())
    }

    pub fn theorem(&self) -> Theorem {
        self.theorem_by(self.synopsis().formula.as_ref())
    }

    /// Whether its [`theorem`](Self::theorem) speaks of an automaton, for want of a formula.
    pub fn is_told_as_an_automaton(&self) -> bool {
        self.has_values() || matches!(self.synopsis(), Synopsis { automaton: Some(_), formula: None, cycle: None })
    }

    /// A report looks longer for plain words than the reason of an answer does.
    pub fn telling(&self) -> Telling {
        let Synopsis { automaton, formula, cycle } = self.synopsis();
        let mut formula = formula.clone();
        if let Some(automaton) = automaton.as_ref().filter(|_| cycle.is_none())
            && formula.as_ref().is_none_or(|formula| !is_plain(formula))
        {
            formula = self.short_formula(automaton, Patience::Full).or(formula);
        }
        let rule = self.winning_rule(formula.as_ref(), &Budget::default()).ok().flatten();
        let mut theorem = self.theorem_by(formula.as_ref());
        if rule.is_some() {
            theorem.argument = two_halves(formula.as_ref(), &self.relation);
        }
        let periods = automaton.as_ref().filter(|_| formula.is_none()).and_then(periods_in_words);
        Telling { theorem, sentence: periods.unwrap_or_else(|| self.sentence_by(formula.as_ref())), formula, rule }
    }

    /// What the Grundy values are, if it has those: by a formula, where a short one is proved.
    pub fn sentence_of_values(&self) -> String {
        let budget = Budget::default();
        let automaton = self.automaton_of_values(&budget).ok().flatten();
        match automaton.and_then(|automaton| of_values(&automaton, &[], &budget).ok()?) {
            Some(formula) => format!("The Grundy value of a heap is {}.", value_words(&formula)),
            None => self.theorem().statement,
        }
    }

    /// The automaton of the starts that lose, if the proof went by no formula.
    pub fn diagram(&self) -> Option<Diagram> {
        self.synopsis().automaton.as_ref().map(Automaton::diagram)
    }

    /// The positions that a formula in its inputs speaks of, where it solves `game`.
    pub fn extent(&self, game: &Ruleset) -> Extent {
        extent_of(&self.relation, game)
    }

    fn machine(&self) -> String {
        let automaton = self.synopsis().automaton.as_ref().filter(|_| !self.has_values());
        let states = automaton.map(|it| it.states() - usize::from(it.dead_state().is_some_and(|dead| dead > 0)));
        let size = states.map(|states| format!(" of {}", counted(states as u64, "state"))).unwrap_or_default();
        let numeration = automaton.map_or(self.numeration(), Automaton::numeration);
        let alignment = if numeration.is_aligned_left() { " that are aligned at the left" } else { "" };
        format!("an automaton{size}, which reads {} digits{alignment}", numeration.adjective())
    }

    /// Who loses, by `formula` if there is one.
    fn sentence_by(&self, formula: Option<&Expr>) -> String {
        match (&self.synopsis().cycle, formula, &self.argument) {
            (Some((name, cycle)), ..) => cycle.sentence(name),
            (_, Some(formula), _) => losing_sentence(formula, None),
            (.., Argument::Folded(_, folds)) => {
                let period = |fold: &Fold| {
                    let (start, length) = (fold.preperiod.clone(), fold.period.clone());
                    (self.relation.dimensions[fold.heap].name.to_string(), Period { start, length, saltus: UBig::ZERO })
                };
                repeats_in(&folds.iter().map(period).collect_vec())
            }
            _ => format!("The losing positions are exactly those accepted by {}.", self.machine()),
        }
    }

    fn theorem_by(&self, formula: Option<&Expr>) -> Theorem {
        let scope = Extent { turns: turns_of(&self.relation), ..Extent::default() };
        let statement = match self.has_values() {
            true => format!("The Grundy value of every heap is given by {}.", self.machine()),
            false => scope.qualify(&self.sentence_by(formula)),
        };
        let (name, argument) = match self.argument {
            Argument::Kernel(_) => ("an induction that a machine checked", KERNEL_ARGUMENT),
            Argument::Folded(..) => ("a table that repeats", TABLE_ARGUMENT),
            Argument::Family { .. } => ("an induction for all sizes of its constants", FAMILY_ARGUMENT),
        };
        let losing = match formula {
            Some(formula) => format!("a position where {}", words(formula)),
            None if self.synopsis().automaton.is_none() => "a losing position".to_owned(),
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
        let Synopsis { automaton: Some(automaton), formula: None, cycle: None } = self.synopsis() else { return None };
        let is_short = inputs.iter().all(|number| number.as_words().len() <= 8);
        let numeration = automaton.numeration();
        let blank = numeration.is_aligned_left().then(|| numeration.padding() as u64);
        let rows = numeration.aligned(Some(inputs).filter(|_| is_short)?, meter).ok()?;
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
        let digits =
            automaton.names().iter().zip(&rows).map(|(name, word)| format!("{name} is {}", spelled(word, blank)));
        let path = [0].into_iter().chain(states[1..].iter().map_while(|&state| automaton.shown(state))).join(" ");
        Some(format!(
            "In {} digits {}. They lead through the states {path}, {ending}.",
            numeration.adjective(),
            listed(digits, "and")
        ))
    }
}
