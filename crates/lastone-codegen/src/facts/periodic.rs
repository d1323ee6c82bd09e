//! Writes a proved period: a remainder, and then a few comparisons or a table.

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::{Error, Result};
use lastone_base::natural::{big, clamped, small};
use lastone_prove::pattern::Period;
use lastone_prove::values::Values;

use super::ProvedValues;
use crate::pseudocode::Draft;

/// The most heaps that a printed table has.
const LONGEST_TABLE: u64 = 1 << 20;
/// The most stretches of losing heaps that are printed one by one.
const MOST_RUNS: usize = 500;
/// More stretches than this do not read well in one condition.
const FEW_RUNS: usize = 3;
/// A table of this many heaps is still shorter than a list of comparisons.
const SHORT_TABLE: u64 = 2000;

/// The first and the last of some consecutive numbers.
type Span = (u64, u64);

fn too_long(heaps: impl std::fmt::Display) -> Error {
    Error::undecided(format!("the proved pattern spans {heaps} heaps, too many to print"))
}

/// Writes `heap_value` from the `period` of the Grundy `values`.
pub(crate) fn write_values(
    code: &mut Draft,
    values: &mut dyn Values,
    period: &Period,
    meter: &mut Meter,
) -> Result<()> {
    let end = &period.start + &period.length;
    if end > big(LONGEST_TABLE) {
        return Err(too_long(end));
    }
    let table: Vec<u64> =
        (0..clamped(&end)).map(|heap| values.value(&big(heap), meter).map(|value| clamped(&value))).try_collect()?;
    let (start, length, saltus) = (clamped(&period.start), clamped(&period.length), clamped(&period.saltus));
    if saltus == 0 {
        note_period(code, start, length);
    }
    let outer = code.open("fn heap_value(n: heap) -> heap");
    if start == 0 && saltus == 0 && table.iter().copied().eq(0..length) {
        code.lines(format!("return n % {length}"));
    } else {
        if saltus > 0 && !code.spelling().has_big_integers {
            code.refuse_above("n", crate::model::FARTHEST / saltus.div_ceil(length));
        }
        let entry = code.look_up("VALUES", &table, "n");
        let rise = if saltus > 0 { format!(" + {saltus} * ((n - {start}) / {length})") } else { String::new() };
        let later = entry
            .replace("[n]", "[@]")
            .replace("(n)", "(@)")
            .replace('@', &format!("{start} + (n - {start}) % {length}"));
        code.lines(if start > 0 { format!("if n < {start}\n  return {entry}") } else { String::new() });
        code.lines(format!("return {later}{rise}"));
    }
    code.close(outer);
    code.costs("1", "1");
    Ok(())
}

/// Writes `first_wins(n)` from the `period` of the outcomes. What `is_clipped` holds only for 64-bit heaps.
pub(crate) fn write_outcomes(
    code: &mut Draft,
    values: &mut dyn ProvedValues,
    period: &Period,
    misere: bool,
    is_clipped: bool,
    meter: &mut Meter,
) -> Result<()> {
    let end = small(&(&period.start + &period.length)).filter(|&end| end <= code.largest_heap());
    let (top, mut runs) = (end.map_or(code.largest_heap(), |end| end - 1), Vec::new());
    let mut next = big(0);
    while let Some((first, last)) = values.losing_run(misere, &next, &big(top), meter)? {
        runs.push((clamped(&first), clamped(&last)));
        next = last + 1u8;
        if top >= LONGEST_TABLE && runs.len() > MOST_RUNS {
            return Err(too_long(top));
        }
    }
    let outer = code.open("fn first_wins(n: heap) -> bool");
    if is_clipped || end.is_none() {
        code.refuse_above("n", code.largest_heap());
    }
    match end {
        Some(_) => {
            note_period(code, clamped(&period.start), clamped(&period.length));
            write_cycle(code, &runs, clamped(&period.start), top);
        }
        None => compare(code, "n", &runs, top),
    }
    code.close(outer);
    code.costs("1", "1");
    Ok(())
}

/// A long number can be reduced digit by digit, if ten periods fit in 64 bits.
pub(super) fn note_period(code: &mut Draft, start: u64, length: u64) {
    code.note_no_growth();
    code.period = (start.saturating_add(length) < crate::model::FARTHEST / 2).then_some((start, length));
}

/// The heaps from `start` to `top` repeat for ever, and those of the `runs` lose.
fn write_cycle(code: &mut Draft, runs: &[Span], start: u64, top: u64) {
    let period = top - start + 1;
    let (early, remainders) =
        (start.checked_sub(1).map_or(Vec::new(), |last| within(runs, 0, last)), remainders(runs, start, top));
    let is_few = early.len() <= FEW_RUNS && remainders.len() <= FEW_RUNS;
    if !is_few && (top < SHORT_TABLE || runs.len() > MOST_RUNS) {
        look_up(code, runs, start, top);
    } else if remainders.is_empty() {
        compare(code, "n", &early, u64::MAX);
    } else {
        if start > 0 {
            let outer = code.open(format!("if n < {start}"));
            compare(code, "n", &early, start - 1);
            code.close(outer);
        }
        if matches!(remainders[..], [(first, last)] if first == last || first == 0 || last == period - 1) {
            compare(code, &format!("n % {period}"), &remainders, period - 1);
        } else {
            code.lines(format!("let r = n % {period}"));
            compare(code, "r", &remainders, period - 1);
        }
    }
}

fn within(runs: &[Span], low: u64, high: u64) -> Vec<Span> {
    runs.iter().map(|&(first, last)| (first.max(low), last.min(high))).filter(|(first, last)| first <= last).collect()
}

/// The stretches of remainders that lose, from the heap `start` on.
fn remainders(runs: &[Span], start: u64, top: u64) -> Vec<Span> {
    let period = top - start + 1;
    let multiple = top - top % period;
    let before_multiple = multiple.checked_sub(1).map_or(Vec::new(), |last| within(runs, start, last));
    let rotated = within(runs, multiple, top).into_iter().chain(before_multiple);
    rotated
        .map(|(first, last)| (first % period, last % period))
        .coalesce(|low, high| if low.1 + 1 == high.0 { Ok((low.0, high.1)) } else { Err((low, high)) })
        .collect()
}

/// Returns whether `value`, which is at most `top`, lies outside all the `runs`.
fn compare(code: &mut Draft, value: &str, runs: &[Span], top: u64) {
    let inside = |&(first, last): &Span| match (first == 0, last == top) {
        (true, true) => "true".to_owned(),
        _ if first == last => format!("{value} == {first}"),
        (true, false) => format!("{value} <= {last}"),
        (false, true) => format!("{value} >= {first}"),
        _ => format!("{value} >= {first} && {value} <= {last}"),
    };
    if (1..=FEW_RUNS).contains(&runs.len()) {
        return code.lines(format!("return !({})", runs.iter().map(inside).join(" || ")));
    }
    runs.iter().for_each(|run| code.lines(format!("if {}\n  return false", inside(run))));
    code.lines("return true");
}

fn look_up(code: &mut Draft, runs: &[Span], start: u64, top: u64) {
    let period = top - start + 1;
    let mut letters = vec!['W'; top as usize + 1];
    runs.iter().for_each(|&(first, last)| letters[first as usize..=last as usize].fill('L'));
    code.explain(format!("OUTCOMES says of each heap from 0 to {top} whether it wins (W) or loses (L)."));
    if start > 0 {
        code.lines(format!("if n > {start}\n  n = {start} + (n - {start}) % {period}"));
    }
    let index = if start > 0 { "n".to_owned() } else { format!("n % {period}") };
    let wins = code.letter("OUTCOMES", &letters.into_iter().collect::<String>(), "is_w", &index);
    code.lines(format!("return {wins}"));
}
