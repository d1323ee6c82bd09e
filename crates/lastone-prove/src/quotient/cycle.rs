//! The periodicity theorem for misère quotients, of Plambeck and Siegel.

use lastone_kernels::code::Code;

use super::monoid::Element;
use crate::pattern;

/// From heap `preperiod` on, which is at least 1, the heaps' values repeat with `period`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValuePeriod {
    pub preperiod: usize,
    pub period: usize,
}

impl From<ValuePeriod> for pattern::Cycle {
    fn from(cycle: ValuePeriod) -> Self {
        Self { start: cycle.preperiod as u64, length: cycle.period as u64, saltus: 0 }
    }
}

impl ValuePeriod {
    /// Whether the theorem speaks of `code`.
    pub fn can_be_proved_for(code: &Code) -> bool {
        code.repeating().is_empty() && !code.has_unequal()
    }

    /// The least cycle that the verified `values` prove for all heaps.
    ///
    /// Past the heaps that it needs, each option has a part so large that it can lose a period. So a heap's options
    /// have the values of those of the heap a period before, and only those decide whether its value is right.
    pub(super) fn proved_by(values: &[Element], code: &Code) -> Option<Self> {
        let falling: Vec<Element> = values[1..].iter().rev().copied().collect();
        // The Z algorithm: for each shift, how many of the last values repeat those that far before.
        let (mut matches, mut left, mut right) = (vec![0; falling.len()], 0, 0);
        for period in 1..falling.len() {
            let known = if period < right { matches[period - left].min(right - period) } else { 0 };
            let more = falling[known..].iter().zip(&falling[period + known..]).take_while(|(a, b)| a == b).count();
            matches[period] = known + more;
            if period + matches[period] > right {
                (left, right) = (period, period + matches[period]);
            }
            let cycle = Self { preperiod: values.len() - period - matches[period], period };
            if cycle.heaps_needed(code) <= values.len() {
                return Some(cycle);
            }
        }
        None
    }

    /// How many heaps, from 0 on, must show the cycle.
    pub(super) fn heaps_needed(self, code: &Code) -> usize {
        (self.preperiod + self.period) * code.most_parts().max(1) + code.leading().len().saturating_sub(1)
    }
}
