//! Checks a move on heaps that a person has named, and says what is wrong with it.

use dashu_int::UBig;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::natural::{Natural, brief};
use lastone_base::phrase::{counted, listed};

use super::Heaps;
use super::taking::Taking;
use crate::rules::generate::{Parts, Step};
use crate::rules::menu::Menu;

impl Heaps {
    pub(super) fn legal_step(&self, changes: &[(usize, Vec<Natural>)], budget: &Budget) -> Result<(usize, Step)> {
        self.require_opening()?;
        let (index, step) = self.step_leaving(changes)?;
        let (heaps, meter) = (&self.groups[index].heaps, &mut budget.meter());
        let moves = self.groups[index].game.rules().moves(&self.turn);
        if moves.allows(heaps, &self.turn, &step, meter)? {
            return Ok((index, step));
        }
        let attempt = Taking::of(&step, heaps, self.offset(index)).to_string();
        let mut help = match self.groups[index].game.rules().named() {
            Some(named) => format!("in {}: {}", named.title, named.description.trim_end_matches('.').to_lowercase()),
            None => format!("the moves now are `{}`", excerpt(&moves.to_string())),
        };
        if let (Some(amounts), [(heap, _)]) = (moves.plain_takes(), &step.changes[..]) {
            let takes = Menu::at(amounts, &heaps[*heap], &self.turn, meter)?.first_runs(8, meter)?;
            let in_words = |(first, last): &(UBig, UBig)| {
                if first == last { brief(first) } else { format!("{} to {}", brief(first), brief(last)) }
            };
            help = match takes.len() {
                0 => "that heap has no move".to_owned(),
                1..8 => format!("from that heap you may take {}", listed(takes.iter().map(in_words), "or")),
                _ => help,
            };
        }
        Err(Error::input(format!("the rules do not let you {}", attempt.chars().take(160).collect::<String>()))
            .with_help(help))
    }

    /// The group that `changes` lie in, and the step that they make in it.
    fn step_leaving(&self, changes: &[(usize, Vec<Natural>)]) -> Result<(usize, Step)> {
        let places = self
            .groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| (0..group.heaps.len()).map(move |heap| (index, heap)));
        let places: Vec<(usize, usize)> = places.collect();
        let mut changed = Vec::new();
        for (number, parts) in changes {
            let missing = || {
                Error::input(format!(
                    "there is no heap {number}: the position has {}",
                    counted(places.len() as u64, "heap")
                ))
            };
            let &(index, heap) = places.get(number.wrapping_sub(1)).ok_or_else(missing)?;
            let mut parts: Parts = parts.iter().filter(|part| !part.0.is_zero()).map(|part| part.0.clone()).collect();
            parts.sort_unstable();
            if parts.len() > 1 || *parts.first().unwrap_or(&UBig::ZERO) != self.groups[index].heaps[heap] {
                changed.push((index, heap, parts));
            }
        }
        changed.sort();
        let index = changed.first().ok_or_else(|| Error::input("a move must change a heap"))?.0;
        if changed.windows(2).any(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1) {
            return Err(Error::input("a move names each heap once, and only heaps of one game"));
        }
        let before: UBig = changed.iter().map(|(_, heap, _)| &self.groups[index].heaps[*heap]).sum();
        let left: UBig = changed.iter().flat_map(|(_, _, parts)| parts).sum();
        if left > before {
            return Err(Error::input(format!(
                "that leaves {} stones, where there were {}",
                brief(&left),
                brief(&before)
            )));
        }
        Ok((
            index,
            Step { take: before - left, changes: changed.into_iter().map(|(_, heap, parts)| (heap, parts)).collect() },
        ))
    }
}
