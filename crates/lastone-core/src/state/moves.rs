//! The moves from a state, in the program's own terms.

use std::fmt;

use dashu_int::{IBig, UBig};
use foldhash::HashSet;
use itertools::Itertools;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{brief, small};
use serde::Serialize;

use super::{Bindings, Instance, Integer, Part, State};
use crate::expr::Datum;
use crate::game::Move;
use crate::program::Operation;
use crate::program::play::{Copies, Play, abridged};
use crate::rules::Turn;
use crate::rules::generate::Step;

/// A split into more equal heaps than this keeps them as one entry.
const MOST_LISTED: u64 = 1000;

/// A move of a program. It displays in words: `j -= 1, gaining 13, leaving i = 0, j = 4`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StateMove {
    /// Its changes, with their indices and right sides worked out: `a[2] -= 3, last = 3`.
    pub text: String,
    /// What it scores, in a game with `gain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<Integer>,
    /// The number of the game that it is made in, from 1, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<usize>,
    /// The number of the heap that it changes, from 1, in a `heap` program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heap: Option<usize>,
    /// The variables of that game after the move.
    pub state: Bindings,
    #[serde(skip)]
    after: State,
}

/// A move before it is put in words, in the part with this index.
pub(crate) struct Choice<'a>(pub usize, pub Action<'a>);

pub(crate) enum Action<'a> {
    /// On the row with this index.
    Play(usize, Play<'a>),
    /// A move that a proof has found, known only by the rows that it leaves of the one with this index.
    Leave(usize, Vec<Vec<Datum>>),
    Step(Step),
}

/// Tells moves apart that different ways through a program both make.
pub(crate) struct Repeats {
    seen: HashSet<(usize, usize, Copies, IBig)>,
    steps: HashSet<(usize, Step)>,
    lease: Lease,
}

impl StateMove {
    /// The position after the move, whose first player is the other one.
    pub fn after(&self) -> State {
        self.after.clone()
    }
}

impl fmt::Display for StateMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.heap.iter().try_for_each(|heap| write!(f, " on heap {heap}"))?;
        self.game.iter().try_for_each(|game| write!(f, " of game {game}"))?;
        self.gain.iter().try_for_each(|gain| write!(f, ", gaining {gain}"))?;
        write!(f, ", leaving {:#}", self.state)
    }
}

impl Action<'_> {
    /// The index of the row that it changes, and what it leaves of one copy of that.
    pub(crate) fn rows(&self) -> Option<(usize, Copies)> {
        match self {
            Self::Play(index, play) => Some((*index, play.rows())),
            Self::Leave(index, rows) => Some((*index, rows.iter().map(|row| (row.clone(), UBig::ONE)).collect())),
            Self::Step(_) => None,
        }
    }

    pub(crate) fn gain(&self) -> IBig {
        if let Self::Play(_, play) = self { play.gain.clone() } else { IBig::ZERO }
    }
}

impl Repeats {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { seen: HashSet::default(), steps: HashSet::default(), lease: budget.lease() }
    }

    pub(crate) fn is_new(&mut self, Choice(part, action): &Choice) -> Result<bool> {
        let (index, mut rows) = action.rows().unwrap_or_default();
        self.lease.grow(256 + bytes_of(&rows))?;
        rows.sort();
        Ok(match action {
            Action::Step(step) => self.steps.insert((*part, step.clone())),
            _ => self.seen.insert((*part, index, rows, action.gain())),
        })
    }
}

fn bytes_of(rows: &[(Vec<Datum>, UBig)]) -> u64 {
    let items = rows.iter().flat_map(|(row, _)| row).flat_map(Datum::items);
    items.map(|item| 32 + dashu_base::BitTest::bit_len(item) as u64 / 8).sum::<u64>() + 64 * rows.len() as u64
}

impl State {
    /// The first `limit` different moves, in the order written. There are none once the game is over.
    pub fn moves(&self, limit: usize, budget: &Budget) -> Result<Vec<StateMove>> {
        let (mut moves, mut lease) = (Vec::new(), budget.lease());
        if limit > 0 {
            self.each_different_choice(budget, &mut |_, choice, meter| {
                moves.push(self.in_words(choice, &mut lease, meter)?);
                Ok(moves.len() < limit)
            })?;
        }
        Ok(moves)
    }

    /// The move at `index` among the [`moves`](Self::moves), from 0. Those before it are not put in words.
    pub fn move_at(&self, index: usize, budget: &Budget) -> Result<Option<StateMove>> {
        let mut found = None;
        self.each_different_choice(budget, &mut |place, choice, meter| {
            if place == index {
                found = Some(self.in_words(choice, &mut budget.lease(), meter)?);
            }
            Ok(found.is_none())
        })?;
        Ok(found)
    }

    /// The index among the [`moves`](Self::moves) of the first that leaves and gains what `chosen` does.
    pub fn index_of(&self, chosen: &StateMove, budget: &Budget) -> Result<Option<usize>> {
        let gain = chosen.gain.clone().map(|gain| gain.0).unwrap_or_default();
        let mut found = None;
        self.each_different_choice(budget, &mut |place, choice, meter| {
            meter.spend(self.bytes() / 4)?;
            if choice.1.gain() == gain && self.after(choice) == chosen.after {
                found = Some(place);
            }
            Ok(found.is_none())
        })?;
        Ok(found)
    }

    /// Visits each of the [`moves`](Self::moves) with its index, until `visit` returns false.
    fn each_different_choice(
        &self,
        budget: &Budget,
        visit: &mut dyn FnMut(usize, &Choice, &mut Meter) -> Result<bool>,
    ) -> Result<()> {
        if self.stated_ending(budget)?.is_some() {
            return Ok(());
        }
        let mut repeats = Repeats::new(budget);
        let mut count = 0;
        let visit_if_new = &mut |choice: Choice, meter: &mut Meter| {
            if !repeats.is_new(&choice)? {
                return Ok(true);
            }
            count += 1;
            visit(count - 1, &choice, meter)
        };
        self.each_choice(&mut budget.meter(), visit_if_new).map(drop)
    }

    /// Visits each move, whatever the endings say, until `visit` returns false. Returns whether it got to the end.
    pub(crate) fn each_choice(
        &self,
        meter: &mut Meter,
        visit: &mut dyn FnMut(Choice, &mut Meter) -> Result<bool>,
    ) -> Result<bool> {
        (0..self.parts.len()).try_fold(true, |goes_on, part| Ok(goes_on && self.each_choice_in(part, meter, visit)?))
    }

    /// As [`each_choice`](Self::each_choice), in one part.
    pub(crate) fn each_choice_in(
        &self,
        part: usize,
        meter: &mut Meter,
        visit: &mut dyn FnMut(Choice, &mut Meter) -> Result<bool>,
    ) -> Result<bool> {
        let (instance, rows) = match &self.parts[part] {
            Part::Program(instance, rows) => (instance, rows),
            Part::Heaps(group) => {
                let inner = &mut meter.budget().meter();
                let visit = &mut |step| visit(Choice(part, Action::Step(step)), inner);
                return group.game.rules().main.for_each(&group.heaps, &Turn::default(), meter, visit);
            }
        };
        let program = instance.game.tightened_program();
        for (index, (row, _)) in rows.iter().enumerate() {
            let visit = &mut |play: Play, meter: &mut Meter| visit(Choice(part, Action::Play(index, play)), meter);
            if !program.each_play(&instance.scope(row, self.is_second_player), &mut 0, meter, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> u64 {
        let bytes = |part: &Part| match part {
            Part::Program(_, rows) => bytes_of(rows),
            Part::Heaps(group) => group.heaps.iter().map(|heap| 4 * lastone_base::natural::weight(heap)).sum(),
        };
        self.parts.iter().map(bytes).sum()
    }

    pub(crate) fn after(&self, Choice(part, action): &Choice) -> Self {
        let mut after = Self { parts: self.parts.clone(), is_second_player: !self.is_second_player };
        match (&mut after.parts[*part], action, action.rows()) {
            (Part::Heaps(group), Action::Step(step), _) => group.heaps = step.apply(&group.heaps),
            (Part::Program(_, rows), _, Some((index, left))) => {
                let untouched = Some((rows[index].0.clone(), &rows[index].1 - 1u8));
                let listed =
                    |(row, copies): (Vec<Datum>, UBig)| match small(&copies).filter(|copies| *copies <= MOST_LISTED) {
                        Some(copies) => vec![(row, UBig::ONE); copies as usize],
                        None => vec![(row, copies)],
                    };
                rows.splice(index..=index, left.into_iter().chain(untouched).flat_map(listed));
            }
            _ => unreachable!("a choice belongs to its part"),
        }
        after
    }

    /// The move as the user gets it. `lease` takes on its memory.
    pub(crate) fn in_words(&self, choice: &Choice, lease: &mut Lease, meter: &mut Meter) -> Result<StateMove> {
        let after = self.after(choice);
        let bytes = 512 + 2 * after.bytes();
        lease.grow(bytes)?;
        meter.spend(bytes / 4)?;
        let (text, heap) = match (&self.parts[choice.0], &choice.1) {
            (Part::Program(instance, _), Action::Play(index, play)) => (changes(instance, play), Some(index)),
            (Part::Program(instance, rows), Action::Leave(index, left)) => {
                (differences(instance, &rows[*index].0, left), Some(index))
            }
            (Part::Heaps(group), Action::Step(step)) => {
                let words = Move::of(step.clone(), &group.heaps, 0).to_string();
                (words.split(", leaving").next().unwrap_or_default().to_owned(), None)
            }
            _ => unreachable!("a choice belongs to its part"),
        };
        let game = self.parts[choice.0].game();
        Ok(StateMove {
            text,
            gain: game.has_gain().then(|| Integer(choice.1.gain())),
            game: (self.parts.len() > 1).then_some(choice.0 + 1),
            heap: heap.filter(|_| game.program().is_some_and(|program| program.is_heap)).map(|index| index + 1),
            state: after.parts[choice.0].values(),
            after,
        })
    }
}

fn changes(instance: &Instance, play: &Play) -> String {
    let program = instance.program();
    let change = |(assignment, (index, value)): (&crate::program::Assignment, &(Option<IBig>, Datum))| {
        let index = index.as_ref().map(|index| format!("[{index}]")).unwrap_or_default();
        let value = match play.parts.as_ref().filter(|_| program.is_split(assignment)) {
            Some(parts) if parts.iter().all(|(_, copies)| copies.is_one()) => {
                abridged(&Datum::List(parts.iter().map(|(size, _)| size.clone()).collect()))
            }
            Some(parts) => parts.iter().map(|(size, copies)| format!("[{size}] * {}", brief(copies))).join(" + "),
            None => abridged(value),
        };
        let (symbol, _) = Operation::NAMED[assignment.operation as usize];
        format!("{}{index} {symbol} {value}", program.variables[assignment.variable].name.text)
    };
    play.rule.assignments.iter().zip(&play.operands).map(change).join(", ")
}

/// The changes that lead from `before` to the rows that are `left`.
fn differences(instance: &Instance, before: &[Datum], left: &[Vec<Datum>]) -> String {
    let variables = &instance.program().variables;
    let [after] = left else {
        let parts = Datum::List(left.iter().map(|row| row[0].items()[0].clone()).collect());
        return format!("{} = {}", variables[0].name.text, abridged(&parts));
    };
    let mut changes = Vec::new();
    for ((variable, before), after) in
        variables.iter().zip(before).zip(after).filter(|((_, before), after)| before != after)
    {
        let name = &variable.name.text;
        let step = |place: String, old: &IBig, new: &IBig| match old - new {
            fall if fall > IBig::ZERO => format!("{name}{place} -= {}", abridged(&Datum::Number(fall))),
            fall => format!("{name}{place} += {}", abridged(&Datum::Number(-fall))),
        };
        match (before, after) {
            (Datum::Number(old), Datum::Number(new)) => changes.push(step(String::new(), old, new)),
            (Datum::List(old), Datum::List(new))
                if old.len() == new.len() && variable.name.sort == crate::expr::Sort::List =>
            {
                let changed = (0..old.len()).filter(|index| old[*index] != new[*index]);
                changes.extend(changed.map(|index| step(format!("[{index}]"), &old[index], &new[index])));
            }
            _ => changes.push(format!("{name} = {}", abridged(after))),
        }
    }
    changes.join(", ")
}
