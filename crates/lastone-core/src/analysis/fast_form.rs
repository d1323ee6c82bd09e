//! The way from a position to the heaps that it really is, and from their moves back.

use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::expr::Datum;
use lastone_lang::position::choices::{Action, Choice};
use lastone_lang::position::{Group, Heaps, Part, Position};
use lastone_lang::rules::generate::Step;

use super::Analysis;

impl Analysis {
    /// The position as heaps, if all its games have that shape.
    pub(super) fn fast_form(&mut self, position: &Position, budget: &Budget) -> Result<Option<Heaps>> {
        self.programs.room = position.parts.len();
        let mut groups = Vec::with_capacity(position.parts.len());
        for part in position.parts.iter() {
            let Some(group) = self.as_group(part, budget)? else { return Ok(None) };
            groups.push(group);
        }
        Ok(Some(Heaps { groups, turn: position.turn.clone() }))
    }

    pub(super) fn as_group(&mut self, part: &Part, budget: &Budget) -> Result<Option<Group>> {
        let (instance, rows) = match part {
            Part::Heaps(group) => return Ok(Some(group.clone())),
            Part::Program(instance, rows) => (instance, rows),
        };
        let Some(bound) = &self.of_program(instance, budget)?.bound else { return Ok(None) };
        let Some(game) = bound.shape(budget)?.heaps() else { return Ok(None) };
        let sizes = rows.iter().flat_map(|(row, _)| row).flat_map(Datum::items);
        let heaps: Vec<UBig> = sizes.filter_map(|size| size.as_ubig().cloned()).collect();
        Ok((!heaps.is_empty()).then(|| Group::new(game, heaps)))
    }
}

/// Whether the position is stated as heaps, whose answer tells their Grundy value.
pub(super) fn is_of_heaps(position: &Position) -> bool {
    position.parts.iter().all(|part| match part {
        Part::Heaps(_) => true,
        Part::Program(instance, _) => instance.program().is_heap,
    })
}

/// Moves in `heaps` as moves in `position`, whose parts from `first_part` on are the groups of those.
pub(super) fn restated(choices: &[Choice], heaps: &Heaps, position: &Position, first_part: usize) -> Vec<Choice> {
    let restate = |choice: &Choice| match &choice.action {
        Action::Step(step) => of_step(step, &heaps.groups[choice.part], position, first_part + choice.part),
        Action::Play { .. } => choice.clone(),
    };
    choices.iter().map(restate).collect()
}

fn of_step(step: &Step, group: &Group, position: &Position, part: usize) -> Choice {
    let number = |size: &UBig| Datum::Number(IBig::from(size.clone()));
    match &position.parts[part] {
        Part::Heaps(_) => Choice::of_step(part, step.clone()),
        Part::Program(instance, _) if instance.program().is_heap => {
            let (heap, sizes) = &step.changes[0];
            let sizes = if sizes.is_empty() { &[UBig::ZERO][..] } else { sizes };
            Choice::leaving(part, *heap, sizes.iter().map(|size| vec![number(size)]).collect())
        }
        Part::Program(_, rows) => {
            let after = step.apply(&group.heaps);
            let row = match rows[0].0[0] {
                Datum::List(_) => vec![Datum::List(after.into_iter().map(IBig::from).collect())],
                Datum::Number(_) => after.iter().map(number).collect(),
            };
            Choice::leaving(part, 0, vec![row])
        }
    }
}
