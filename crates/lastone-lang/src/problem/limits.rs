//! The ranges that a problem's inputs keep to.

use dashu_int::IBig;
use lastone_base::budget::Meter;
use lastone_base::error::{ErrorKind, Result};

use super::{Cases, Item, Problem, Values};
use crate::expr::build::{call, replaced};
use crate::expr::{Datum, Expr, Function, Name, Op, Role, Sort, rows};

/// `name in low..high`, with both ends. The ends may name other inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit {
    pub name: Name,
    pub measure: Measure,
    pub low: Expr,
    pub high: Expr,
}

/// What a [`Limit`] bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// A number, or each entry of a list or of a list of lists.
    Entries,
    /// `len(a)`, which for a list of lists counts the rows.
    Length,
    /// `len(g[])`: the length of each row.
    RowLength,
}

/// A length that the format reads from a count.
struct Counted<'a> {
    list: &'a Name,
    measure: Measure,
    count: &'a Expr,
}

impl Limit {
    /// Whether `values` keep to it. They have all its names.
    pub fn holds(&self, values: &Values, meter: &mut Meter) -> Result<bool> {
        let range = values.evaluate(&self.low, meter)?..=values.evaluate(&self.high, meter)?;
        let items = values.get(&self.name).map_or(&[][..], Datum::items);
        meter.spend(4 * items.len() as u64)?;
        let rows: Vec<&[IBig]> = if self.name.sort == Sort::Lists { rows::each(items).collect() } else { vec![items] };
        Ok(match self.measure {
            Measure::Entries => rows.iter().copied().flatten().all(|entry| range.contains(entry)),
            Measure::Length if self.name.sort == Sort::Lists => range.contains(&rows.len().into()),
            Measure::Length | Measure::RowLength => rows.iter().all(|row| range.contains(&row.len().into())),
        })
    }
}

impl Problem {
    /// The limits in terms of the [inputs](Self::inputs) alone. All hold at once, and an input may have none or several.
    ///
    /// A limit on a count becomes one on the list that it counts. The format and the alphabets add what they imply.
    pub fn ranges(&self) -> Vec<Limit> {
        let (mut ranges, mut counted) = (self.limits.clone(), Vec::new());
        lengths_in(self.input.as_deref().unwrap_or_default(), false, &mut counted);
        let mut meanings: Vec<(&Name, Expr)> = Vec::new();
        for Counted { list, measure, count } in counted {
            let limit = |low: Expr, high: Expr| Limit { name: list.clone(), measure, low, high };
            let Some(own) = rising_with(count).filter(|own| meanings.iter().all(|(known, _)| known != own)) else {
                ranges.push(limit(count.clone(), count.clone()));
                continue;
            };
            let at = |end: &Expr| with_meanings(count, &[(own, end.clone())]);
            let stated = self.limits.iter().filter(|stated| stated.name == *own);
            ranges.extend(stated.map(|stated| limit(at(&stated.low), at(&stated.high))));
            if matches!(count, Expr::Name(_)) && measure == Measure::Length {
                meanings.push((own, length_of(list)));
            }
        }
        let inputs = self.inputs();
        for name in &inputs {
            if let Some(alphabet) = self.alphabet(&name.text).filter(|alphabet| !alphabet.is_of_runs) {
                let [low, high] = [0, alphabet.letters.len() - 1].map(|place| IBig::from(alphabet.first) + place);
                let (low, high) = (Expr::Number(low), Expr::Number(high));
                ranges.push(Limit { name: name.clone(), measure: Measure::Entries, low, high });
            }
        }
        let is_an_input = |name: &Name| inputs.iter().any(|input| input.text == name.text);
        ranges.retain_mut(|limit| {
            limit.low = with_meanings(&limit.low, &meanings);
            limit.high = with_meanings(&limit.high, &meanings);
            is_an_input(&limit.name)
                && limit.low.depends_only_on(&is_an_input)
                && limit.high.depends_only_on(&is_an_input)
        });
        ranges
    }

    /// Whether the `values` of all inputs keep to the [ranges](Self::ranges). A bound that fails is not kept to.
    pub fn keeps_to_limits(&self, values: &Values, meter: &mut Meter) -> Result<bool> {
        for limit in self.ranges() {
            match limit.holds(values, meter) {
                Ok(true) => {}
                Err(error) if error.kind() != ErrorKind::Rules => return Err(error),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}

fn lengths_in<'a>(items: &'a [Item], is_in_a_round: bool, found: &mut Vec<Counted<'a>>) {
    for item in items {
        match item {
            Item::List(list, Some(count)) if list.sort == Sort::Lists => {
                found.push(Counted { list, measure: Measure::RowLength, count });
            }
            Item::List(list, Some(count)) if list.role != Role::Local && !is_in_a_round => {
                found.push(Counted { list, measure: Measure::Length, count });
            }
            Item::Times(count, round) => {
                let lists = round.iter().filter_map(Item::counted_by_rounds).filter(|_| !is_in_a_round);
                found.extend(lists.map(|list| Counted { list, measure: Measure::Length, count }));
                lengths_in(round, true, found);
            }
            Item::Cases(Cases { items, .. }) => lengths_in(items, false, found),
            _ => {}
        }
    }
}

/// The count `k` of `k`, `k - 1`, `2 * k + 1` and the like.
fn rising_with(count: &Expr) -> Option<&Name> {
    let is_positive = |expr: &Expr| expr.constant().is_some_and(|value| *value > IBig::ZERO);
    match count {
        Expr::Name(name) if name.role == Role::Local => Some(name),
        Expr::Binary(Op::Add | Op::Sub | Op::Mul, inner, other) if is_positive(other) => rising_with(inner),
        Expr::Binary(Op::Add | Op::Mul, other, inner) if is_positive(other) => rising_with(inner),
        _ => None,
    }
}

fn length_of(list: &Name) -> Expr {
    let name = Expr::Name(list.clone());
    if list.sort == Sort::Lists { rows::count(name) } else { call(Function::Len, &name) }
}

fn with_meanings(expr: &Expr, meanings: &[(&Name, Expr)]) -> Expr {
    let meaning = |part: &Expr| {
        let found = meanings.iter().find(|(name, _)| matches!(part, Expr::Name(own) if own == *name));
        found.map(|(_, meaning)| meaning.clone())
    };
    replaced(expr, &meaning).expect("a replacement cannot fail")
}
