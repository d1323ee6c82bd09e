//! Where each position lies in the table: on a level, in a row of it, and in a column.

use std::ops::RangeInclusive;

use crate::plan::Levels;

pub(super) const MOST_VARIABLES: usize = 3;

/// The least and the largest value of each variable.
pub(super) type Bounds = Vec<RangeInclusive<i64>>;

pub(super) struct Layout {
    pub bounds: Bounds,
    /// Those of the [`Levels`].
    pub weights: Vec<i64>,
    trends: Vec<(bool, bool)>,
    /// The variable that follows from the level and the others.
    pivot: usize,
    /// The variable that numbers the columns, and the one that numbers the rows.
    pub along: Option<usize>,
    pub down: Option<usize>,
    /// The sum of the variables on level 0.
    floor: i64,
    /// If the program asks who moves, each sum has two levels, and this player has the upper one.
    upper_player: Option<i64>,
    /// How many levels a move may go down.
    pub depth: Option<i64>,
}

impl Layout {
    /// For play from `start`, which is within the `bounds`.
    pub(super) fn new(levels: Levels, bounds: Bounds, start: &[i64], has_player: bool) -> Self {
        let Levels { weights, passer, depth, floor, trends } = levels;
        let mut by_length: Vec<usize> = (0..bounds.len()).collect();
        by_length.sort_by_key(|variable| len(&bounds[*variable]));
        let pivot = by_length.iter().position(|variable| weights[*variable] != 0).expect("a level has a variable");
        let pivot = by_length.remove(pivot);
        let (along, down) = (by_length.pop(), by_length.pop());
        let upper_player = has_player.then_some(passer.unwrap_or(1));
        let depth = depth.map(|depth| if has_player { 2 * depth as i64 + 1 } else { depth as i64 }.max(1));
        let mut layout = Self { bounds, weights, trends, pivot, along, down, floor: 0, upper_player, depth };
        let lowest = *layout.sums(&layout.bounds, 0..start.len()).start();
        layout.floor = floor.unwrap_or(lowest).max(lowest).min(layout.sum_of(start));
        layout
    }

    pub(super) fn variables(&self) -> usize {
        self.bounds.len()
    }

    fn sum_of(&self, state: &[i64]) -> i64 {
        state.iter().zip(&self.weights).map(|(value, weight)| value * weight).sum()
    }

    /// The values that the share of some `variables` in the sum can have.
    fn sums(&self, bounds: &Bounds, variables: impl IntoIterator<Item = usize>) -> RangeInclusive<i64> {
        variables.into_iter().fold(0..=0, |sums, variable| {
            let [a, b] = [bounds[variable].start(), bounds[variable].end()].map(|end| end * self.weights[variable]);
            sums.start() + a.min(b)..=sums.end() + a.max(b)
        })
    }

    #[inline]
    pub(super) fn level_of(&self, sum: i64, player: i64) -> i64 {
        let height = sum.saturating_sub(self.floor);
        self.upper_player.map_or(height, |upper| height.saturating_mul(2) + i64::from(player == upper))
    }

    /// The sum and the player of a level.
    pub(super) fn meaning_of(&self, level: i64) -> (i64, i64) {
        match self.upper_player {
            None => (self.floor + level, 1),
            Some(upper) => (self.floor + level / 2, if level % 2 == 1 { upper } else { 3 - upper }),
        }
    }

    /// The level, row and column of a position within the bounds.
    pub(super) fn place_of(&self, state: &[i64], player: i64) -> Option<[i64; 3]> {
        let is_within = state.iter().zip(&self.bounds).all(|(value, bounds)| bounds.contains(value));
        let at = |axis: Option<usize>| axis.map_or(0, |variable| state[variable]);
        is_within.then(|| [self.level_of(self.sum_of(state), player), at(self.down), at(self.along)])
    }

    pub(super) fn state_at(&self, sum: i64, row: i64, column: i64) -> [i64; MOST_VARIABLES] {
        let mut state = [0; MOST_VARIABLES];
        for (axis, value) in [(self.down, row), (self.along, column)] {
            axis.into_iter().for_each(|variable| state[variable] = value);
        }
        state[self.pivot] = (sum - self.sum_of(&state)) * self.weights[self.pivot];
        state
    }

    /// How each variable changes from one column to the next.
    pub(super) fn steps(&self) -> [i64; MOST_VARIABLES] {
        self.state_at(0, 0, 1)
    }

    /// The rows that may have a position with this `sum` within `bounds`.
    pub(super) fn rows(&self, bounds: &Bounds, sum: i64) -> RangeInclusive<i64> {
        self.values_of(self.down, bounds, sum, self.sums(bounds, self.along.into_iter().chain([self.pivot])))
    }

    /// The columns of exactly those positions in `row`.
    pub(super) fn columns(&self, bounds: &Bounds, sum: i64, row: i64) -> RangeInclusive<i64> {
        let rest = sum - self.down.map_or(0, |variable| row * self.weights[variable]);
        self.values_of(self.along, bounds, rest, self.sums(bounds, [self.pivot]))
    }

    /// The values on `axis` that make up `sum` with one of the `others`.
    fn values_of(
        &self,
        axis: Option<usize>,
        bounds: &Bounds,
        sum: i64,
        others: RangeInclusive<i64>,
    ) -> RangeInclusive<i64> {
        let (own, weight) = axis.map_or((0..=0, 0), |variable| (bounds[variable].clone(), self.weights[variable]));
        let (low, high) = match weight {
            0 if others.contains(&sum) => return own,
            0 => (1, 0),
            1 => (sum - others.end(), sum - others.start()),
            _ => (others.start() - sum, others.end() - sum),
        };
        low.max(*own.start())..=high.min(*own.end())
    }

    /// The bounds of play from `state`.
    pub(super) fn bounds_from(&self, state: &[i64]) -> Bounds {
        let narrowed = |(variable, bounds): (usize, &RangeInclusive<i64>)| {
            let (never_falls, never_rises) = self.trends[variable];
            let low = if never_falls { state[variable] } else { *bounds.start() };
            low..=if never_rises { state[variable] } else { *bounds.end() }
        };
        self.bounds.iter().enumerate().map(narrowed).collect()
    }

    /// About how many rows and cells the levels up to `top` have.
    pub(super) fn size(&self, top: i64) -> (f64, f64) {
        const SAMPLES: i64 = 16;
        let (mut rows, mut cells) = (0.0, 0.0);
        for sample in 0..SAMPLES {
            let (sum, _) = self.meaning_of(top * (2 * sample + 1) / (2 * SAMPLES));
            let own = self.rows(&self.bounds, sum);
            let middle = self.columns(&self.bounds, sum, own.start().midpoint(*own.end()));
            rows += len(&own) as f64;
            cells += len(&own) as f64 * len(&middle) as f64;
        }
        let levels_a_sample = (top + 1) as f64 / SAMPLES as f64;
        (rows * levels_a_sample, cells * levels_a_sample)
    }
}

pub(super) fn len(range: &RangeInclusive<i64>) -> u64 {
    (range.end() - range.start() + 1).max(0) as u64
}
