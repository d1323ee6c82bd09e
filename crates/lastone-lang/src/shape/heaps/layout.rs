//! Which variables of a program are its heaps, and which remember earlier moves.

use dashu_int::{IBig, UBig};
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use super::algebra::{integer, linear};
use super::outline::{Change, specialised};
use crate::expr::{Datum, Expr, Name, Op, Role, Scope, Sort, Var};
use crate::program::play::held_as;
use crate::program::{Assignment, MoveRule, Operation, Program};
use crate::rules::Turn;

/// How a state of a program stands for heaps and a [`Turn`]. That of one-line rules is empty.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Numbers, or one list or bag.
    pub(super) heaps: Vec<Name>,
    memories: Vec<Memory>,
    pub(super) has_sides: bool,
}

/// A variable that only depends on the amounts taken.
#[derive(Clone, Debug)]
struct Memory {
    variable: usize,
    update: Update,
    /// Its start value, if the first move of one-line rules can read that.
    start: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Update {
    /// `factor * last + offset`. With a factor of 0 it tells that the first move is over.
    Last {
        factor: i64,
        offset: i64,
    },
    Most,
}

/// The turns that may have moves of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Opening,
    FirstPlayer,
    SecondPlayer,
}

pub(super) fn variable_of(name: &Name) -> usize {
    let Role::State(variable) = name.role else { unreachable!("a heap is a variable of the state") };
    variable
}

fn assignments_to(program: &Program, variable: usize) -> impl Iterator<Item = (&MoveRule, &Assignment)> {
    let all = program.moves.iter().flat_map(|rule| rule.assignments.iter().map(move |to| (rule, to)));
    all.filter(move |(_, to)| to.variable == variable)
}

/// Whether moves only overwrite the variable, while they change another one.
fn is_a_note(program: &Program, variable: usize) -> bool {
    let overwrites = |(rule, to): (&MoveRule, &Assignment)| {
        let takes = Change::of(to, program).is_none_or(|change| change.amount().is_some());
        to.operation == Operation::Set && !takes && rule.assignments.len() > 1
    };
    let mut all = assignments_to(program, variable).peekable();
    !program.variables[variable].name.is_list() && all.peek().is_some() && all.all(overwrites)
}

impl Layout {
    pub(super) fn of(program: &Program) -> Option<Self> {
        let (notes, heaps): (Vec<_>, Vec<_>) =
            (0..program.variables.len()).partition(|variable| is_a_note(program, *variable));
        let heaps: Vec<Name> = heaps.into_iter().map(|variable| program.variables[variable].name.clone()).collect();
        if heaps.len() != 1 && (heaps.is_empty() || heaps.iter().any(Name::is_list)) {
            return None;
        }
        let layout = Self { heaps, memories: Vec::new(), has_sides: program.uses_player() };
        let memories = notes.into_iter().map(|variable| layout.memory(program, variable)).collect::<Option<_>>()?;
        Some(Self { memories, ..layout })
    }

    fn memory(&self, program: &Program, variable: usize) -> Option<Memory> {
        let own = &program.variables[variable];
        let (rule, first) = assignments_to(program, variable).next()?;
        let by_amount = self.amount(rule, program).and_then(|amount| linear(&first.value, &[amount]));
        let forms = [linear(&first.value, &[]), by_amount].into_iter().flatten();
        // The variable must never turn negative, which would forbid the move.
        let forms = forms.filter(|[factor, offset]| *factor >= 0 && factor + offset >= 0);
        let mut updates = forms.map(|[factor, offset]| Update::Last { factor, offset });
        let always_fits = |update: &Update| {
            assignments_to(program, variable)
                .all(|(rule, to)| update.is(&to.value, self.amount(rule, program).as_ref()))
        };
        let update = updates.find(always_fits).unwrap_or(Update::Most);
        let is_the_heap = |name: &Name| !name.is_list() && self.heaps == [name.clone()];
        let start = own.start.clone().filter(|start| match update {
            Update::Last { .. } => start.depends_only_on(&is_the_heap),
            Update::Most => *start == Expr::number(0),
        });
        Some(Memory { variable, update, start })
    }

    fn on_heaps(&self, rule: &MoveRule) -> Vec<Assignment> {
        let is_of_a_heap = |to: &&Assignment| self.heaps.iter().any(|heap| variable_of(heap) == to.variable);
        rule.assignments.iter().filter(is_of_a_heap).cloned().collect()
    }

    fn amount(&self, rule: &MoveRule, program: &Program) -> Option<Expr> {
        Change::lone(&self.on_heaps(rule), program)?.amount().cloned()
    }

    pub(super) fn has_memories(&self) -> bool {
        !self.memories.is_empty()
    }

    /// Whether the heaps alone say how play starts.
    pub(crate) fn starts_from_heaps(&self) -> bool {
        self.memories.iter().all(|memory| memory.start.is_some())
    }

    /// Whether a position of `program` gives every heap, since none has a start value.
    pub fn has_open_heaps(&self, program: &Program) -> bool {
        self.heaps.iter().all(|heap| program.variables[variable_of(heap)].start.is_none())
    }

    /// Whether two moves on heaps may be one move from `state`, since a bag holds equal heaps.
    pub fn merges_moves(&self, state: &[Datum]) -> bool {
        matches!(&self.heaps[..], [bag] if bag.sort == Sort::Bag && !state[variable_of(bag)].items().iter().all_unique())
    }

    /// The moves at a `stage`, on the heaps alone and with `last` and `most` for what is remembered.
    pub(super) fn rules_at(&self, stage: Stage, program: &Program, meter: &mut Meter) -> Result<Option<Vec<MoveRule>>> {
        let meaning = |part: &Expr| match part {
            Expr::Name(Name { role: Role::Player, .. }) => {
                Some(Expr::number(1 + u64::from(stage == Stage::SecondPlayer)))
            }
            Expr::Name(Name { role: Role::State(variable), .. }) => {
                let memory = self.memories.iter().find(|memory| memory.variable == *variable)?;
                if stage == Stage::Opening { memory.start.clone() } else { Some(memory.update.meaning()) }
            }
            _ => None,
        };
        let mut rules = Vec::new();
        for rule in &program.moves {
            let on_heaps = MoveRule { assignments: self.on_heaps(rule), ..rule.clone() };
            let Some(on_heaps) = specialised(&on_heaps, &meaning, meter)? else { continue };
            let is_kept = |memory: &Memory| memory.is_kept_by(rule, self.amount(rule, program), stage, program);
            if on_heaps.assignments.is_empty() || !self.memories.iter().all(is_kept) {
                return Ok(None);
            }
            rules.push(on_heaps);
        }
        Ok(Some(rules))
    }

    /// The heaps of a `state`.
    pub fn heaps_of<'a>(&'a self, state: &'a [Datum]) -> impl Iterator<Item = UBig> + 'a {
        let sizes = self.heaps.iter().flat_map(|heap| state[variable_of(heap)].items());
        sizes.filter_map(|size| size.as_ubig().cloned())
    }

    /// The turn that a `state` stands for, if one-line rules have such a turn. `turn` tells whose it is.
    pub fn turn_of(&self, state: &[Datum], turn: &Turn, meter: &mut Meter) -> Option<Turn> {
        if self.memories.is_empty() {
            return Some(turn.clone());
        }
        let is_second_player = turn.is_second_player && self.has_sides;
        let value = |memory: &Memory| &state[memory.variable].items()[0];
        let scope = Scope::of(Vec::new(), state.to_vec());
        let is_at_start = |memory: &Memory| {
            memory.start.as_ref().is_some_and(|start| start.evaluate(&scope, meter).as_ref() == Ok(value(memory)))
        };
        if !is_second_player && self.memories.iter().all(is_at_start) {
            return Some(Turn::opening());
        }
        let most = self.memories.iter().find(|memory| memory.update == Update::Most).map(value);
        let last = self.memories.iter().find_map(|memory| match memory.update {
            Update::Last { factor: factor @ 1.., offset } => Some((value(memory) - offset) / factor),
            _ => None,
        });
        let last = last.or(most.cloned()).unwrap_or(IBig::ONE);
        let most = most.unwrap_or(&last);
        let fits = self.memories.iter().all(|memory| memory.update.after(&last, most) == *value(memory));
        if !fits || last < IBig::ONE || *most < last {
            return None;
        }
        Some(Turn { is_opening: false, is_second_player, last: last.as_ubig()?.clone(), most: most.as_ubig()?.clone() })
    }

    /// What becomes of `state`, when a move takes `amount` and leaves as many `heaps` as there were.
    pub fn state_after(&self, state: &[Datum], heaps: Vec<UBig>, amount: &UBig) -> Vec<Datum> {
        let mut after = state.to_vec();
        let sizes = heaps.into_iter().map(IBig::from);
        match &self.heaps[..] {
            [list] if list.is_list() => after[variable_of(list)] = held_as(list, Datum::List(sizes.collect())),
            numbers => {
                numbers.iter().zip(sizes).for_each(|(name, size)| after[variable_of(name)] = Datum::Number(size))
            }
        }
        for Memory { variable, update, .. } in &self.memories {
            after[*variable] = Datum::Number(update.after(&amount.clone().into(), &state[*variable].items()[0]));
        }
        after
    }
}

impl Memory {
    /// Whether `rule`, which takes `amount`, leaves the variable as its update says.
    fn is_kept_by(&self, rule: &MoveRule, amount: Option<Expr>, stage: Stage, program: &Program) -> bool {
        let written = rule.assignments.iter().rfind(|to| to.variable == self.variable).map(|to| &to.value);
        let own = Expr::Name(program.variables[self.variable].name.clone());
        match (self.update, written, amount) {
            (Update::Last { .. }, Some(_), _) => true,
            (Update::Last { factor, .. }, None, _) => factor == 0 && stage != Stage::Opening,
            (Update::Most, Some(Expr::Binary(Op::Max, a, b)), Some(amount))
                if [(a, b), (b, a)].iter().any(|(old, new)| ***old == own && ***new == amount) =>
            {
                true
            }
            (Update::Most, Some(value), Some(amount)) => stage == Stage::Opening && *value == amount,
            (Update::Most, ..) => false,
        }
    }
}

impl Update {
    /// Whether `value` is what it makes of `amount`.
    fn is(self, value: &Expr, amount: Option<&Expr>) -> bool {
        match (self, amount) {
            (Self::Last { factor: 0, offset }, _) => *value == integer(offset),
            (Self::Last { .. }, Some(Expr::Number(amount))) => *value == Expr::Number(self.after(amount, amount)),
            (Self::Last { factor, offset }, Some(amount)) => {
                linear(value, std::slice::from_ref(amount)) == Some([factor, offset])
            }
            _ => false,
        }
    }

    fn after(self, amount: &IBig, most: &IBig) -> IBig {
        match self {
            Self::Last { factor, offset } => amount * factor + offset,
            Self::Most => amount.max(most).clone(),
        }
    }

    /// The value in the words of one-line rules.
    fn meaning(self) -> Expr {
        let Self::Last { factor, offset } = self else { return Expr::Var(Var::Most) };
        let scaled = match factor {
            0 => return integer(offset),
            1 => Expr::Var(Var::Last),
            _ => Expr::binary(Op::Mul, integer(factor), Expr::Var(Var::Last)),
        };
        match offset {
            0 => scaled,
            1.. => Expr::binary(Op::Add, scaled, integer(offset)),
            _ => Expr::binary(Op::Sub, scaled, integer(-offset)),
        }
    }
}
