//! The way from a position to the heaps that it really is, and from their moves back.

use dashu_int::{IBig, UBig};
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_lang::expr::Datum;
use lastone_lang::position::choices::{Action, Choice};
use lastone_lang::position::{Group, Heaps, Instance, Part, Position};
use lastone_lang::rules::HeapGame;
use lastone_lang::rules::generate::Step;
use lastone_lang::shape::{Layout, Shape};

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
        let turn = match position.lone_row() {
            Some((instance, state)) => {
                let layout = self.read(instance, budget)?.map(|(_, layout)| layout);
                layout.and_then(|layout| layout.turn_of(state, &position.turn, &mut budget.meter()))
            }
            None => Some(position.turn.clone()),
        };
        Ok(turn.map(|turn| Heaps { groups, turn }))
    }

    pub(super) fn as_group(&mut self, part: &Part, budget: &Budget) -> Result<Option<Group>> {
        let (instance, rows) = match part {
            Part::Heaps(group) => return Ok(Some(group.clone())),
            Part::Program(instance, rows) => (instance, rows),
        };
        let Some((game, layout)) = self.read(instance, budget)? else { return Ok(None) };
        let heaps: Vec<UBig> = rows.iter().flat_map(|(row, _)| layout.heaps_of(row)).collect();
        Ok((!heaps.is_empty()).then(|| Group::new(game, heaps)))
    }

    /// The one-line rules that a program is, and where its state holds their heaps.
    fn read(&mut self, instance: &Instance, budget: &Budget) -> Result<Option<(&HeapGame, &Layout)>> {
        let Some(bound) = &self.of_program(instance, budget)?.bound else { return Ok(None) };
        let Shape::Heaps(game, layout) = bound.shape(budget)? else { return Ok(None) };
        Ok(Some((game, layout)))
    }

    /// Whether several moves in the fast form of `position` may be one and the same in it.
    pub(super) fn merges_moves(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        let Some((instance, state)) = position.lone_row() else { return Ok(false) };
        Ok(self.read(instance, budget)?.is_some_and(|(_, layout)| layout.merges_moves(state)))
    }

    /// Moves in `heaps` as moves in `position`, whose parts from `first_part` on are the groups of those.
    pub(super) fn restated(
        &mut self,
        choices: &[Choice],
        heaps: &Heaps,
        position: &Position,
        first_part: usize,
        budget: &Budget,
    ) -> Result<Vec<Choice>> {
        let restate = |choice: &Choice| match &choice.action {
            Action::Step(step) => {
                self.of_step(step, &heaps.groups[choice.part], position, first_part + choice.part, budget)
            }
            Action::Play { .. } => Ok(choice.clone()),
        };
        choices.iter().map(restate).collect()
    }

    fn of_step(
        &mut self,
        step: &Step,
        group: &Group,
        position: &Position,
        part: usize,
        budget: &Budget,
    ) -> Result<Choice> {
        Ok(match &position.parts[part] {
            Part::Heaps(_) => Choice::of_step(part, step.clone()),
            Part::Program(instance, _) if instance.program().is_heap => {
                let (heap, sizes) = &step.changes[0];
                let sizes = if sizes.is_empty() { &[UBig::ZERO][..] } else { sizes };
                let row = |size: &UBig| vec![Datum::Number(IBig::from(size.clone()))];
                Choice::leaving(part, *heap, sizes.iter().map(row).collect())
            }
            Part::Program(instance, rows) => {
                let (_, layout) = self.read(instance, budget)?.expect("the program has a fast form");
                Choice::leaving(part, 0, vec![layout.state_after(&rows[0].0, step.apply(&group.heaps), &step.take)])
            }
        })
    }
}

/// Whether the position is stated as heaps, whose answer tells their Grundy value.
pub(super) fn is_of_heaps(position: &Position) -> bool {
    position.parts.iter().all(|part| match part {
        Part::Heaps(_) => true,
        Part::Program(instance, _) => instance.program().is_heap,
    })
}
