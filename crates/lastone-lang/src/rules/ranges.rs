//! Sets of constant amounts.

use std::fmt;

use dashu_int::UBig;
use lastone_base::natural::big;

/// The amounts from the first to the second, both included.
pub type Run = (UBig, UBig);

/// Sorted runs that do not touch, and perhaps every amount from `tail` on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ranges {
    runs: Vec<Run>,
    tail: Option<UBig>,
}

impl Ranges {
    pub fn new(mut runs: Vec<Run>, mut tail: Option<UBig>) -> Self {
        merge(&mut runs);
        if let Some(tail) = &mut tail {
            while let Some((first, _)) = runs.pop_if(|(_, last)| &*last + 1u8 >= *tail) {
                *tail = first.min(tail.clone());
            }
        }
        Self { runs, tail }
    }

    /// Every amount from `first` on.
    pub fn starting_at(first: u64) -> Self {
        Self::new(Vec::new(), Some(big(first)))
    }

    pub fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        let (mut runs, mut tails) = (Vec::new(), Vec::new());
        for set in sets {
            runs.extend(set.runs);
            tails.extend(set.tail);
        }
        Self::new(runs, tails.into_iter().min())
    }

    /// The amounts that are not in this set.
    pub fn complement(&self) -> Self {
        let (mut gaps, mut next) = (Vec::new(), UBig::ONE);
        for (first, last) in &self.runs {
            gaps.push((next, first - 1u8));
            next = last + 1u8;
        }
        gaps.extend(self.tail.as_ref().map(|tail| (next.clone(), tail - 1u8)));
        gaps.retain(|(first, last)| first <= last);
        Self { runs: gaps, tail: self.tail.is_none().then_some(next) }
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn tail(&self) -> Option<&UBig> {
        self.tail.as_ref()
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.tail.is_none()
    }

    pub fn is_everything(&self) -> bool {
        self.tail.as_ref().is_some_and(UBig::is_one)
    }

    /// The largest amount of a finite set, and 0 for the empty one.
    pub fn largest(&self) -> Option<UBig> {
        self.tail.is_none().then(|| self.settles_at() - 1u8)
    }

    /// The amount from which on either all are in the set or none is.
    pub fn settles_at(&self) -> UBig {
        self.tail.clone().or_else(|| self.runs.last().map(|(_, last)| last + 1u8)).unwrap_or(UBig::ONE)
    }

    /// The simplest set that allows the same moves from heaps up to `heap`, and the first heap where it does not.
    pub fn within(&self, heap: &UBig) -> (Self, Option<UBig>) {
        let mut runs = self.runs[..self.runs.partition_point(|(first, _)| first <= heap)].to_vec();
        if let Some((first, last)) = runs.pop_if(|(first, last)| *last > *heap && first < last) {
            return (Self { runs, tail: Some(first) }, Some(last + 1u8));
        }
        match self.runs.get(runs.len()).map(|(first, _)| first).or(self.tail.as_ref()) {
            Some(dropped) if dropped > heap => (Self { runs, tail: None }, Some(dropped.clone())),
            _ => (self.clone(), None),
        }
    }

    /// The first run at or after `from`. The tail counts as ending at `cap`.
    #[inline]
    pub fn run_from(&self, from: &UBig, cap: &UBig) -> Option<Run> {
        run_from(&self.runs, from).or_else(|| {
            let first = self.tail.as_ref()?.max(from);
            Some((first.clone(), cap.max(first).clone()))
        })
    }
}

/// Sorts runs and joins those that touch.
pub fn merge(runs: &mut Vec<Run>) {
    runs.sort_unstable();
    runs.dedup_by(|next, kept| {
        let touches = next.0 <= &kept.1 + 1u8;
        if touches && next.1 > kept.1 {
            kept.1 = std::mem::take(&mut next.1);
        }
        touches
    });
}

/// The part of merged `runs` that comes first at or after `from`.
#[inline]
pub fn run_from(runs: &[Run], from: &UBig) -> Option<Run> {
    let (first, last) = runs.get(runs.partition_point(|(_, last)| last < from))?;
    Some((first.max(from).clone(), last.clone()))
}

/// Writes the finite runs alone.
impl fmt::Display for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_runs(f, &self.runs, |first, last| (last - first).is_one())
    }
}

/// Writes merged runs as `1,2,5..9`. `is_pair` says whether a run has exactly two amounts.
pub fn write_runs<T: fmt::Display + Eq>(
    out: &mut impl fmt::Write,
    runs: &[(T, T)],
    is_pair: impl Fn(&T, &T) -> bool,
) -> fmt::Result {
    for (index, (first, last)) in runs.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { "," })?;
        write!(out, "{first}")?;
        if first != last {
            out.write_str(if runs.len() > 1 && is_pair(first, last) { "," } else { ".." })?;
            write!(out, "{last}")?;
        }
    }
    Ok(())
}
