//! A short look for a move that wins at once, in a position that no method reached.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::position::{Group, Heaps};
use lastone_lang::rules::generate::Step;
use lastone_lang::rules::menu::Menu;

/// How many heaps, small remains and runs of amounts are tried before the moves are gone through in order.
const TRIED: usize = 64;

/// The move, with the index of its group.
pub(super) fn ending_move(position: &Heaps, budget: &Budget) -> Option<(usize, Step)> {
    let ends = |index: usize, step: &Step| is_lost_at_once(&position.after_step(index, step), budget);

    for (index, Group { game, heaps }) in position.groups.iter().enumerate() {
        for step in large_steps(position, index, budget) {
            let is_legal = game.rules().moves(&position.turn).allows(heaps, &position.turn, &step, &mut budget.meter());
            if is_legal == Ok(true) && ends(index, &step) == Ok(true) {
                return Some((index, step));
            }
            budget.check().ok()?;
        }
    }
    (0..position.groups.len()).find_map(|index| {
        let mut found = None;
        let mut visit = |step: Step| {
            found = ends(index, &step)?.then_some(step);
            Ok(found.is_none())
        };
        position.for_each_step(index, budget, &mut visit).ok()?;
        found.map(|step| (index, step))
    })
}

/// Steps that leave little, and so would come last in order. They need not be legal.
fn large_steps(position: &Heaps, index: usize, budget: &Budget) -> Vec<Step> {
    let (Group { game, heaps }, meter) = (&position.groups[index], &mut budget.meter());
    let amounts = &game.rules().moves(&position.turn).amounts;
    let mut steps = vec![Step::between(heaps, &vec![UBig::ZERO; heaps.len()])];
    for (place, heap) in heaps.iter().enumerate().filter(|(_, heap)| !heap.is_zero()).take(TRIED) {
        let runs = Menu::at(amounts, heap, &position.turn, meter).and_then(|mut menu| menu.first_runs(TRIED, meter));
        let after_runs = runs.into_iter().flatten().map(|(_, last)| heap - last);
        let rests = (0..TRIED as u64).map(big).filter(|rest| rest < heap).chain(after_runs);
        let affordable = rests.take_while(|_| meter.spend(64 * lastone_base::natural::weight(heap)).is_ok());
        steps.extend(affordable.map(|rest| Step::leaving(place, heap, [rest])));
    }
    steps
}

/// Whether the player to move has no move, or in misère play must make the last one.
fn is_lost_at_once(position: &Heaps, budget: &Budget) -> Result<bool> {
    budget.meter().spend(64 * position.offset(position.groups.len()) as u64)?;
    budget.check()?;
    let is_over = |position: &Heaps| Ok(!position.has_a_move(budget)?);
    if !position.is_misere() {
        return is_over(position);
    }
    let mut must_end = false;
    for index in 0..position.groups.len() {
        let mut visit = |step: Step| is_over(&position.after_step(index, &step)).inspect(|ends| must_end = *ends);
        if !position.for_each_step(index, budget, &mut visit)? {
            break;
        }
    }
    Ok(must_end)
}
