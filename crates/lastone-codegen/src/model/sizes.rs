//! Bounds the numbers of the code by the limits of its inputs.

use lastone_lang::plan::{Extent, Grid, Plan, Ranges, top_of};

use super::{EntryKind, Model};
use crate::pseudocode::Draft;

/// A judge allows 256 MB, of which the language takes some.
const MOST_BYTES: f64 = 1.5e8;
const MAY_NOT_FINISH: &str = "At the limits of the problem, the code may not finish in seconds.";

impl Model {
    pub(crate) fn ranges_at_start(&self) -> Ranges {
        let mut ranges = self.limits.clone().unwrap_or_default();
        ranges.start(&self.program);
        ranges
    }

    /// Notes how large the numbers grow in the positions of `play`, where a game has at most `depth` moves.
    pub(super) fn note_peak(&self, code: &mut Draft, play: &Ranges, depth: f64) {
        let (mut peak, mut lead) = (play.peak, 0.0f64);
        for rule in self.all_rules() {
            let (mut within, ways) = play.within(&self.program, rule);
            let gain = rule.gain.as_ref().map_or(0.0, |gain| within.of(gain).size());
            lead = lead.max(if gain > 0.0 { gain * depth } else { 0.0 });
            // A Grundy value is at most the number of moves.
            peak = peak.max(within.peak).max(if self.program.is_heap {
                2.0 * ways * self.program.moves.len() as f64
            } else {
                0.0
            });
        }
        let mut start = self.ranges_at_start();
        self.first_endings.iter().for_each(|ending| _ = start.of(&ending.condition));
        code.largest_lead = lead;
        // A counter steps past its last value.
        code.note_peak(peak.max(start.peak).max(lead) + 1.0);
    }

    pub(super) fn note_sizes_of_a_search(&self, code: &mut Draft, plan: &Plan) {
        let start = self.ranges_at_start();
        let play = plan.ranges_in_play(&start);
        self.note_peak(code, &play, if self.program.has_gain() { plan.longest_game(&start, &play) } else { 0.0 });
        let extents = self.program.variables.iter().map(|variable| play.get(&variable.name.text));
        let sides = extents.map(|extent| extent.high - extent.low + 1.0);
        // Where no bound was found, nothing says that there are many values.
        let positions: f64 = sides.filter(|side| side.is_finite()).product();
        if positions > code.spelling().steps_in_seconds {
            code.warning.get_or_insert_with(|| MAY_NOT_FINISH.to_owned());
        }
    }

    /// The ranges of the entries of `grid`, their number, and how many are kept.
    fn ranges_on(&self, grid: &Grid) -> (Ranges, f64, f64) {
        let mut ranges = self.ranges_at_start();
        for variable in &self.program.variables {
            ranges.set(&top_of(&variable.name).text, ranges.get(&variable.name.text));
        }
        let mut sides = Vec::new();
        for axis in &grid.axes {
            let high = ranges.of(&axis.high).high;
            ranges.set(&self.program.variables[axis.variable].name.text, Extent::between(0.0, high));
            sides.push(high + 1.0);
        }
        let row = sides[1..].iter().product::<f64>() * if self.program.uses_player() { 2.0 } else { 1.0 };
        (ranges, sides[0] * row, grid.window.map_or(sides[0], |window| window as f64) * row)
    }

    /// Whether the table is small enough for a judge. Without limits, that is for the caller to see to.
    pub(super) fn fits_in_memory(&self, code: &Draft, grid: &Grid) -> bool {
        let (_, _, kept) = self.ranges_on(grid);
        let bytes = if self.worth() == EntryKind::Wins { code.spelling().bool_bytes } else { 8.0 };
        self.limits.is_none()
            || kept.is_infinite()
            || kept * bytes <= MOST_BYTES && kept <= code.spelling().most_entries
    }

    pub(super) fn note_sizes_of(&self, code: &mut Draft, grid: &Grid) {
        let (ranges, entries, _) = self.ranges_on(grid);
        let depth = Plan::of(&self.program, self.known.clone()).longest_game(&self.ranges_at_start(), &ranges);
        self.note_peak(code, &ranges, depth.min(entries));
        code.note_peak(entries);
        let filler = grid.running_best.as_ref().unwrap_or(&self.program);
        code.steps = entries * filler.moves.iter().map(|rule| ranges.within(filler, rule).1).sum::<f64>();
        code.reach = self.limit.unwrap_or(code.spelling().most_entries as u64 / 2);
        code.entries_a_heap = if self.program.uses_player() { 2 } else { 1 };
        if self.limits.is_some() && code.steps.is_finite() {
            code.warning = (code.steps > code.spelling().steps_in_seconds).then(|| MAY_NOT_FINISH.to_owned());
        }
    }
}
