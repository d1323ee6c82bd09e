//! The moves from a position, before they are put in words.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use foldhash::HashSet;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::Result;
use lastone_base::natural::{small, weight};

use super::{Part, Position};
use crate::expr::Datum;
use crate::program::Program;
use crate::program::play::{Copies, Play};
use crate::rules::generate::Step;

/// A split into more equal heaps than this keeps them as one entry.
const MOST_LISTED: u64 = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The index of the part that it is made in.
    pub part: usize,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Step(Step),
    Play {
        /// The index of the row that it changes.
        row: usize,
        /// What it leaves of one copy of that row.
        left: Copies,
        gain: IBig,
        /// A move that a proof has found has none.
        operands: Option<Operands>,
    },
}

/// A `move` statement with its indices and right sides worked out, as in [`Play`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operands {
    pub rule: usize,
    again: bool,
    /// The values of its `for`s, the innermost first.
    pub(super) locals: Vec<Datum>,
    pub(super) values: Vec<(Option<IBig>, Datum)>,
    pub(super) parts: Option<Vec<(IBig, UBig)>>,
}

/// Takes a move, and returns whether to go on.
pub type VisitChoice<'a> = dyn FnMut(Choice, &mut Meter) -> Result<bool> + 'a;

/// Tells moves apart that different ways through the rules both make.
pub struct Repeats {
    plays: HashSet<(usize, usize, Copies, IBig, bool)>,
    steps: HashSet<(usize, Step)>,
    lease: Lease,
}

impl Choice {
    pub fn of_step(part: usize, step: Step) -> Self {
        Self { part, action: Action::Step(step) }
    }

    /// A move of `program` from the row at `row`.
    pub fn of_play(part: usize, row: usize, program: &Program, play: Play) -> Self {
        let left = play.rows();
        let (rule, again) = (play.rule, program.moves[play.rule].again);
        let operands = Some(Operands { rule, again, locals: play.locals, values: play.operands, parts: play.parts });
        Self { part, action: Action::Play { row, left, gain: play.gain, operands } }
    }

    /// A move that is known only by the rows that it leaves of the one at `row`.
    pub fn leaving(part: usize, row: usize, left: Vec<Vec<Datum>>) -> Self {
        let left = left.into_iter().map(|row| (row, UBig::ONE)).collect();
        Self { part, action: Action::Play { row, left, gain: IBig::ZERO, operands: None } }
    }

    pub fn gain(&self) -> IBig {
        match &self.action {
            Action::Step(_) => IBig::ZERO,
            Action::Play { gain, .. } => gain.clone(),
        }
    }

    /// Whether the same player moves next.
    pub fn moves_again(&self) -> bool {
        matches!(&self.action, Action::Play { operands: Some(operands), .. } if operands.again)
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> u64 {
        match &self.action {
            Action::Step(step) => 256 + 24 * weight(&step.take),
            Action::Play { left, .. } => 256 + bytes_of(left),
        }
    }
}

impl Repeats {
    pub fn new(budget: &Budget) -> Self {
        Self { plays: HashSet::default(), steps: HashSet::default(), lease: budget.lease() }
    }

    pub fn is_new(&mut self, choice: &Choice) -> Result<bool> {
        self.lease.grow(choice.bytes())?;
        Ok(match &choice.action {
            Action::Step(step) => self.steps.insert((choice.part, step.clone())),
            Action::Play { row, left, gain, .. } => {
                let mut left = left.clone();
                left.sort();
                self.plays.insert((choice.part, *row, left, gain.clone(), choice.moves_again()))
            }
        })
    }
}

fn bytes_of(rows: &[(Vec<Datum>, UBig)]) -> u64 {
    let items = rows.iter().flat_map(|(row, _)| row).flat_map(Datum::items);
    items.map(|item| 32 + dashu_base::BitTest::bit_len(item) as u64 / 8).sum::<u64>() + 64 * rows.len() as u64
}

#[doc(hidden)]
impl Position {
    /// Visits each move, whatever the endings say, until `visit` returns false. Returns whether it got to the end.
    pub fn each_choice(&self, meter: &mut Meter, visit: &mut VisitChoice) -> Result<bool> {
        for part in 0..self.parts.len() {
            if !self.each_choice_in(part, meter, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// As [`each_choice`](Self::each_choice), in one part.
    pub fn each_choice_in(&self, part: usize, meter: &mut Meter, visit: &mut VisitChoice) -> Result<bool> {
        match &self.parts[part] {
            Part::Program(instance, _) => self.each_choice_by(instance.tightened(), part, meter, visit),
            Part::Heaps(group) => {
                let inner = &mut meter.budget().meter();
                let visit = &mut |step| visit(Choice::of_step(part, step), inner);
                group.game.rules().moves(&self.turn).for_each(&group.heaps, &self.turn, meter, visit)
            }
        }
    }

    /// The moves by `form`, which is the program of `part` with the same statements and perhaps narrower `for`s.
    pub(super) fn each_choice_by(
        &self,
        form: &Program,
        part: usize,
        meter: &mut Meter,
        visit: &mut VisitChoice,
    ) -> Result<bool> {
        let Part::Program(instance, rows) = &self.parts[part] else { return Ok(true) };
        for (row, (state, _)) in rows.iter().enumerate() {
            let visit =
                &mut |play: Play, meter: &mut Meter| visit(Choice::of_play(part, row, instance.program(), play), meter);
            let scope = instance.scope(state, self.turn.is_second_player);
            if !form.each_play(&scope, &mut 0, meter, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An emptied heap stays as 0, and the parts of a split stand where the heap stood.
    pub fn after(&self, choice: &Choice) -> Self {
        let mut parts = self.parts.to_vec();
        let taken = match (&mut parts[choice.part], &choice.action) {
            (Part::Heaps(group), Action::Step(step)) => {
                group.heaps = Arc::new(step.apply(&group.heaps));
                &step.take
            }
            (Part::Program(_, rows), Action::Play { row, left, .. }) => {
                let (state, copies) = &rows[*row];
                let untouched = (state.clone(), copies - 1u8);
                rows.splice(*row..=*row, left.iter().cloned().chain([untouched]).flat_map(one_by_one));
                &UBig::ZERO
            }
            _ => unreachable!("a choice belongs to its part"),
        };
        let mut turn = self.turn.after(taken);
        turn.is_second_player ^= choice.moves_again();
        Self { parts: parts.into(), turn, origin: self.origin.clone() }
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> u64 {
        let bytes = |part: &Part| match part {
            Part::Program(_, rows) => bytes_of(rows),
            Part::Heaps(group) => group.heaps.iter().map(|heap| 4 * weight(heap)).sum(),
        };
        self.parts.iter().map(bytes).sum()
    }
}

fn one_by_one((row, copies): (Vec<Datum>, UBig)) -> Copies {
    match small(&copies).filter(|copies| *copies <= MOST_LISTED) {
        Some(copies) => vec![(row, UBig::ONE); copies as usize],
        None => vec![(row, copies)],
    }
}
