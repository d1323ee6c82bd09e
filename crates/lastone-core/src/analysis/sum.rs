//! Positions whose heaps add, under an algebra.

use dashu_int::UBig;
use lastone_base::budget::{Budget, Lease};
use lastone_base::error::Result;
use lastone_base::method::Method;
use lastone_base::natural::{bytes_outside, weight};
use lastone_lang::position::{Group, Heaps};
use lastone_lang::rules::{HeapKind, Turn};
use lastone_lang::search::Search;
use lastone_prove::finder::{Finder, Target};
use lastone_prove::values::Scale;
use lastone_prove::winning::{Wanted, Winning};

use super::algebra::{Algebra, Total};
use super::{Analysis, trial};

pub(crate) struct Sum {
    /// The value of each heap, by group. Coupled heaps have one value between them.
    pub values: Vec<Vec<UBig>>,
    pub total: Total,
    /// The method of the group that needed the most work.
    pub method: Method,
}

impl Analysis {
    pub(super) fn sum(&mut self, position: &Heaps, algebra: Algebra, budget: &Budget) -> Result<Sum> {
        let (mut values, mut methods) = (Vec::new(), Vec::new());
        let mut lease = budget.lease();
        for group in &position.groups {
            let (of_group, method) = match group.game.kind() {
                HeapKind::Coupled => (vec![self.value_of_group(group, budget)?], Method::Search),
                _ => self.values_of_heaps(group, algebra.scale(), &mut lease, budget)?,
            };
            values.push(of_group);
            methods.push(method);
        }
        let slowest =
            [Method::Rolling, Method::Search, Method::Table].into_iter().find(|method| methods.contains(method));
        Ok(Sum { total: algebra.add(values.iter().flatten()), values, method: slowest.unwrap_or(Method::Pattern) })
    }

    fn values_of_heaps(
        &mut self,
        group: &Group,
        scale: Scale,
        lease: &mut Lease,
        budget: &Budget,
    ) -> Result<(Vec<UBig>, Method)> {
        let known = self.heap_values(&group.game, scale, budget)?;
        known.cover(&group.heaps, budget)?;
        let (mut values, meter) = (Vec::new(), &mut budget.meter());
        lease.reserve(&mut values, group.heaps.len())?;
        for heap in group.heaps.iter() {
            meter.spend(weight(heap))?;
            lease.grow(bytes_outside(heap))?;
            values.push(known.values().value(heap, meter)?);
        }
        Ok((values, known.method()))
    }

    fn value_of_group(&mut self, group: &Group, budget: &Budget) -> Result<UBig> {
        let search = self
            .of_game(&group.game)
            .group_values
            .get_or_insert_with(|| Search::new(vec![group.game.clone()], Scale::Grundy, budget));
        let alone = Heaps { groups: vec![group.clone()], turn: Turn::default() };
        Ok(search.value(&alone, &mut budget.meter())?.into())
    }

    /// The winning moves in the group at `index`.
    pub(super) fn winning_in_sum(
        &mut self,
        sum: &Sum,
        position: &Heaps,
        index: usize,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Winning> {
        let Group { game, heaps } = &position.groups[index];
        let scale = sum.total.algebra.scale();
        if game.kind() == HeapKind::Coupled {
            let goal = sum.total.goal_for(&sum.values[index][0]);
            return trial::try_each(position, index, wanted, budget, |after| {
                Ok(self.value_of_group(&after.groups[index], budget)? == goal)
            });
        }
        let moves = game.rules().moves(&position.turn);
        let source = self.heap_values(game, scale, budget)?;
        if position.groups.len() > 1 {
            // A later group under the same rules may have changed what is covered.
            source.cover(heaps, budget)?;
        }
        let is_main = *moves == game.rules().main;
        let mut finder = Finder::new(source, is_main, wanted, budget);
        for (place, (heap, value)) in heaps.iter().zip(&sum.values[index]).enumerate() {
            let target = Target { place, heap, goal: sum.total.goal_for(value) };
            if finder.is_done() {
                break;
            } else if !(is_main && scale == Scale::Grundy && target.goal == *value) {
                finder.by_code(&target, &moves.code)?;
                finder.by_amounts(&target, &moves.amounts)?;
            }
        }
        Ok(finder.found)
    }
}
