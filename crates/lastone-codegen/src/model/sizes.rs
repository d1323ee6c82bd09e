//! Bounds the numbers of the code by the limits of its inputs.

use lastone_lang::plan::Ranges;

use super::Model;
use crate::pseudocode::Draft;

impl Model {
    pub(super) fn ranges_at_start(&self) -> Ranges {
        let mut ranges = self.limits.clone().unwrap_or_default();
        ranges.start(&self.program);
        ranges
    }

    /// Notes how large the numbers grow in the positions of `play`, where a game has at most `depth` moves.
    pub(super) fn note_peak(&self, code: &mut Draft, play: &Ranges, depth: f64) {
        let mut peak = play.peak;
        for rule in self.all_rules() {
            let (mut within, _) = play.within(&self.program, rule);
            let gain = rule.gain.as_ref().map_or(0.0, |gain| within.of(gain).size());
            peak = peak.max(within.peak).max(if gain > 0.0 { gain * depth } else { 0.0 });
        }
        // A counter steps past its last value.
        code.note_peak(peak + 1.0);
    }
}
