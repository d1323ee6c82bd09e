//! How many positions in a range are losing.

#[cfg(test)]
mod tests;

use dashu_int::UBig;
use lastone_base::advice::Setting;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::natural::{Natural, brief};
use lastone_prove::counting::Census;
use lastone_prove::counting::tuples::Tuples;
use lastone_prove::fact::Status;
use lastone_prove::formulas::Observation;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::analysis::ranges::Ranged;
use crate::game::Game;

/// Which positions are counted, and in which arithmetic.
#[derive(Clone, Debug)]
pub struct CountOptions {
    from: Natural,
    to: Natural,
    heaps: Option<u64>,
    unordered: bool,
    modulus: Option<Natural>,
    total: Option<Natural>,
    wants_sum: bool,
    conjecture: bool,
}

impl CountOptions {
    /// Heaps from 0 to `to`, both included: one heap, or as many as the rules are written for.
    pub fn new(to: impl Into<Natural>) -> Self {
        Self {
            from: Natural::default(),
            to: to.into(),
            heaps: None,
            unordered: false,
            modulus: None,
            total: None,
            wants_sum: false,
            conjecture: false,
        }
    }

    /// Starts each heap at `from`.
    #[must_use]
    pub fn with_from(mut self, from: impl Into<Natural>) -> Self {
        self.from = from.into();
        self
    }

    /// Counts positions of so many heaps.
    #[must_use]
    pub fn with_heaps(mut self, heaps: u64) -> Self {
        self.heaps = Some(heaps);
        self
    }

    /// Counts as one the positions that differ only in the order of their heaps.
    #[must_use]
    pub fn unordered(mut self) -> Self {
        self.unordered = true;
        self
    }

    /// Counts only the positions whose heaps add up to at most `total`.
    #[must_use]
    pub fn with_total(mut self, total: impl Into<Natural>) -> Self {
        self.total = Some(total.into());
        self
    }

    /// Also adds up all heaps of all losing positions.
    #[must_use]
    pub fn with_sum(mut self) -> Self {
        self.wants_sum = true;
        self
    }

    /// Where nothing else answers in half the timeout, may answer from a pattern that is only observed.
    ///
    /// The `status` of the answer then says so.
    #[must_use]
    pub fn with_conjecture(mut self) -> Self {
        self.conjecture = true;
        self
    }

    /// Counts modulo any number from 1 up.
    #[must_use]
    pub fn with_modulus(mut self, modulus: impl Into<Natural>) -> Self {
        self.modulus = Some(modulus.into());
        self
    }
}

/// How many positions lose and win for the player to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The rules that were played.
    pub rules: Game,
    /// Whether the answer is proved, or rests on a conjecture.
    pub status: Status,
    /// The conjecture, if it rests on one.
    #[serde(flatten)]
    pub observation: Option<Observation>,
    /// The positions that the player to move loses.
    pub losing: Natural,
    /// The others.
    pub winning: Natural,
    /// The positions that are ties, if there are any. Only a program has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ties: Option<Natural>,
    /// The total of all heaps of all losing positions, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub losing_sum: Option<Natural>,
    /// The number that the counts are remainders of, unless they are exact.
    pub modulus: Option<Natural>,
}

impl Game {
    /// Counts the losing and winning positions in a range.
    ///
    /// With a closed form or a period, the size of the range hardly matters; without, it takes a table of the range.
    /// Where heaps do not add and no theorem counts them, every position is solved.
    ///
    /// ```
    /// use lastone_core::{Budget, CountOptions, Game};
    ///
    /// let options = CountOptions::new((1 << 30) - 1).with_heaps(3);
    /// let count = "nim".parse::<Game>()?.count(&options, &Budget::default())?;
    /// assert_eq!(count.losing, (1 << 60).into());
    /// # Ok::<(), lastone_core::Error>(())
    /// ```
    pub fn count(&self, options: &CountOptions, budget: &Budget) -> Result<Count> {
        let game = Ranged::of(&self.0, budget)?;
        let (tuples, from, to) = (self.tuples(&game, options)?, &options.from.0, &options.to.0);
        if from > to {
            return Err(Error::input(format!("the range would run backwards, from {} to {}", brief(from), brief(to))));
        }
        let (least, total) = (from * tuples.heaps, options.total.as_ref().map(|total| &total.0));
        if let Some(total) = total.filter(|total| **total < least) {
            return Err(Error::input(format!(
                "the heaps total at least {}, which is more than {}",
                brief(&least),
                brief(total)
            )));
        }
        let to = &total.map_or(to.clone(), |total| (total + from - least).min(to.clone()));
        let total = total.filter(|total| **total < to * tuples.heaps);
        let census = Census { tuples, from, to, total, wants_sum: options.wants_sum };
        let positions = census.positions(budget)?;
        let ((losers, ties), observation) = Analysis::count(&game, &census, options.conjecture, budget)?;
        let reduced = |count| Natural(tuples.reduced(count));
        Ok(Count {
            rules: self.clone(),
            status: Status::of(observation.as_ref()),
            observation,
            winning: reduced(positions - &losers.count - &ties),
            ties: (!ties.is_zero()).then(|| reduced(ties.into())),
            losing: reduced(losers.count),
            losing_sum: losers.sum.map(|sum| reduced(sum.into())),
            modulus: options.modulus.clone(),
        })
    }

    /// `played` is this game, or its fast form.
    fn tuples<'a>(&self, played: &Ranged, options: &'a CountOptions) -> Result<Tuples<'a>> {
        let (fixed, rules) = (self.heap_count().map(|count| count as u64), || excerpt(&self.to_string()));
        let (heaps, modulus) =
            (options.heaps.or(fixed).unwrap_or(1), options.modulus.as_ref().map(|modulus| &modulus.0));
        if heaps == 0 {
            Err(Error::input("a position has at least 1 heap"))
        } else if modulus.is_some_and(UBig::is_zero) {
            Err(Error::input("the modulus must be at least 1").with_help("leave it out for the exact count"))
        } else if let Some(fixed) = fixed.filter(|fixed| *fixed != heaps) {
            Err(Error::input(format!("`{}` is played on {fixed} heaps, not {heaps}", rules())))
        } else if options.unordered && heaps > 1 && !played.ignores_order() {
            Err(Error::unsupported(format!("under `{}` the order of the heaps can change who wins", rules()))
                .with_remedy("count without {}", [Setting::Unordered]))
        } else {
            Ok(Tuples { heaps, unordered: options.unordered, modulus })
        }
    }
}
