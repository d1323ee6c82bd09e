//! Guesses the outcomes of a family of games on one heap: a few stretches whose ends are linear in the parameters,
//! each filled with a short pattern, and then a repeat.

use dashu_base::RemEuclid;
use dashu_int::IBig;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Op};
use lastone_lang::relation::{Affine, Track};

const LONGEST_PATTERN: usize = 16;
const MOST_STRETCHES: usize = 24;

/// The outcomes of one game. A symbol has a bit for each state of one heap that loses.
#[derive(Clone, Debug)]
pub(super) struct OutcomeSketch {
    patterns: Vec<Vec<u64>>,
    /// Where each stretch starts and the last one ends, and then the preperiod and the period.
    measures: Vec<i64>,
    /// Whether the last pattern is the period, and so goes on for ever.
    is_endless: bool,
}

/// The outcomes of the games whose parameters leave some remainders.
#[derive(Clone, Debug)]
pub(super) struct Blueprint {
    patterns: Vec<Vec<u64>>,
    ends: Vec<Affine>,
    /// The preperiod and the period, unless the last pattern goes on for ever.
    pub repeat: Option<(Affine, Affine)>,
    /// The parameters of one of the games, by track, and the modulus.
    example: (Vec<i64>, i64),
}

impl OutcomeSketch {
    pub(super) fn of(symbols: &[u64]) -> Option<Self> {
        let (len, repeats) = (symbols.len(), |at: usize, period: usize| symbols[at] == symbols[at + period]);
        let period = (1..len / 4).find(|&period| (len / 2..len - period).all(|at| repeats(at, period)))?;
        let preperiod = (0..len / 2).rfind(|&at| !repeats(at, period)).map_or(0, |at| at + 1);
        let is_endless = period <= LONGEST_PATTERN;
        let end = if is_endless { preperiod } else { preperiod + period };
        let (mut patterns, mut measures, mut start) = (Vec::new(), vec![0], 0);
        while start < end {
            let reach =
                |size: usize| size + (start..end.saturating_sub(size)).take_while(|&at| repeats(at, size)).count();
            let sizes = (1..=LONGEST_PATTERN).filter(|&size| size == 1 || reach(size) >= 2 * size + 8);
            let size = sizes.rev().max_by_key(|&size| reach(size))?;
            patterns.push(symbols[start..start + size].to_vec());
            start += reach(size);
            measures.push(start as i64);
        }
        if is_endless {
            patterns.push(symbols[end..end + period].to_vec());
        }
        measures.extend([preperiod as i64, period as i64]);
        (patterns.len() <= MOST_STRETCHES).then_some(Self { patterns, measures, is_endless })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.patterns == other.patterns && self.is_endless == other.is_endless
    }
}

impl Blueprint {
    /// Fits the games whose `parameters` differ from those of `example` by multiples of `modulus`.
    pub(super) fn fit<E>(
        parameters: &[Track],
        example: &[i64],
        modulus: i64,
        mut outline: impl FnMut(&[i64]) -> Result<Option<OutcomeSketch>, E>,
    ) -> Result<Option<Self>, E> {
        let Some(first) = outline(example)? else { return Ok(None) };
        let mut measures: Vec<Affine> = first.measures.iter().map(|&measure| measure.into()).collect();
        let mut unseen = example.to_vec();
        for &track in parameters {
            let mut values = example.to_vec();
            values[track as usize] += modulus;
            unseen[track as usize] += 2 * modulus;
            let Some(other) = outline(&values)?.filter(|other| other.is_like(&first)) else { return Ok(None) };
            for ((measure, low), high) in measures.iter_mut().zip(&first.measures).zip(other.measures) {
                *measure = (Affine::track(track) - example[track as usize]) * ((high - low) / modulus) + &*measure;
            }
        }
        let predicts = |other: &OutcomeSketch| {
            measures.iter().zip(&other.measures).all(|(it, &value)| it.at(&unseen) == value.into())
        };
        if !outline(&unseen)?.is_some_and(|other| other.is_like(&first) && predicts(&other)) {
            return Ok(None);
        }
        let (period, preperiod) = (measures.pop(), measures.pop());
        let repeat = preperiod.zip(period).filter(|_| !first.is_endless);
        Ok(Some(Self { patterns: first.patterns, ends: measures, repeat, example: (example.to_vec(), modulus) }))
    }

    /// The test for the state `bit` of a `heap` that lies before the first repeat. `names` are those of the tracks.
    pub(super) fn test(&self, bit: u32, heap: &Expr, names: &[Expr]) -> Expr {
        let compared = |op, end: &Affine| Expr::binary(op, heap.clone(), written(end, names));
        let stretch = |(index, pattern): (usize, &Vec<u64>)| {
            let losing: Vec<usize> = (0..pattern.len()).filter(|&at| pattern[at] >> bit & 1 == 1).collect();
            let (first, end) = (&self.ends[index], self.ends.get(index + 1));
            if losing.is_empty() {
                return None;
            } else if end == Some(&(first.clone() + 1)) {
                return Some(compared(Op::Equal, first));
            }
            let from = (index > 0).then(|| compared(Op::AtLeast, first));
            let to = end.filter(|_| index + 1 < self.patterns.len()).map(|end| compared(Op::Less, end));
            let within =
                (losing.len() < pattern.len()).then(|| self.remainders(heap, first, pattern.len(), &losing, names));
            Some(joined(Op::And, from.into_iter().chain(to).chain(within)))
        };
        joined(Op::Or, self.patterns.iter().enumerate().filter_map(stretch))
    }

    /// That `heap - first` leaves one of the `losing` remainders.
    fn remainders(&self, heap: &Expr, first: &Affine, size: usize, losing: &[usize], names: &[Expr]) -> Expr {
        let (size, (example, modulus)) = (IBig::from(size), &self.example);
        let is_known = first.factors.values().all(|factor| (factor * modulus % &size).is_zero());
        let (counted, shift) = match is_known {
            true => (heap.clone(), first.at(example)),
            false => (Expr::binary(Op::Sub, heap.clone(), written(first, names)), IBig::ZERO),
        };
        let remainder = Expr::binary(Op::Rem, counted, Expr::Number(size.clone()));
        let mut rests: Vec<IBig> = losing.iter().map(|&at| (&shift + at).rem_euclid(&size).into()).collect();
        rests.sort_unstable();
        joined(Op::Or, rests.into_iter().map(|rest| Expr::binary(Op::Equal, remainder.clone(), Expr::Number(rest))))
    }

    /// The heap before the first repeat that has the outcomes of `heap`.
    pub(super) fn folded(&self, heap: &Expr, names: &[Expr]) -> Expr {
        let Some((preperiod, period)) = &self.repeat else { return heap.clone() };
        let (start, remainder) = (written(preperiod, names), |of| Expr::binary(Op::Rem, of, written(period, names)));
        if *preperiod == Affine::default() {
            return remainder(heap.clone());
        }
        let later = Expr::binary(Op::Add, start.clone(), remainder(Expr::binary(Op::Sub, heap.clone(), start)));
        Expr::binary(Op::Min, heap.clone(), later)
    }
}

/// All of the `tests`, or any of them.
pub(crate) fn joined(op: Op, tests: impl IntoIterator<Item = Expr>) -> Expr {
    tests
        .into_iter()
        .reduce(|left, right| Expr::binary(op, left, right))
        .unwrap_or(Expr::number((op == Op::And).into()))
}

/// The terms that add come first.
pub(super) fn written(sum: &Affine, names: &[Expr]) -> Expr {
    let terms = sum.factors.iter().map(|(&track, factor)| (factor, Some(&names[track as usize])));
    let mut terms: Vec<_> = terms.chain([(&sum.constant, None)]).filter(|(factor, _)| !factor.is_zero()).collect();
    terms.sort_by_key(|(factor, _)| **factor < IBig::ZERO);
    let term = |factor: IBig, name: Option<&Expr>| match name {
        Some(name) if factor.is_one() => name.clone(),
        Some(name) => Expr::binary(Op::Mul, Expr::Number(factor), name.clone()),
        None => Expr::Number(factor),
    };
    let add = |total: Option<Expr>, (factor, name): (&IBig, Option<&Expr>)| {
        Some(match total {
            None => term(factor.clone(), name),
            Some(total) if *factor < IBig::ZERO => Expr::binary(Op::Sub, total, term(-factor, name)),
            Some(total) => Expr::binary(Op::Add, total, term(factor.clone(), name)),
        })
    };
    terms.into_iter().fold(None, add).unwrap_or(Expr::number(0))
}
