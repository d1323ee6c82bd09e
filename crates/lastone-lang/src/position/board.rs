//! A program's position as rows of pieces, and the pieces that a move touches.

use std::ops::Range;

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::Result;
use lastone_base::natural::brief;
use serde::Serialize;

use super::choices::Action;
use super::{Instance, Move, Part, Position};
use crate::expr::{Datum, Expr, Name, Role, Sort};
use crate::problem::Piece;
use crate::program::play::{Copies, abridged};
use crate::program::{MoveRule, Operation, Program};

/// What there is to draw of a position: the values in its game's `show`, or else its variables.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Board {
    /// The position in words, where the rows do not say it all.
    pub caption: Option<String>,
    /// The values that can be drawn.
    pub rows: Vec<BoardRow>,
}

/// One value, as pieces side by side.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BoardRow {
    /// The variable or `given` that it is made of.
    pub name: String,
    /// What its pieces are.
    pub kind: PieceKind,
    /// What is written on each.
    pub pieces: Vec<String>,
    #[serde(skip)]
    source: Source,
    #[serde(skip)]
    entries: Entries,
}

/// What the pieces of a [`BoardRow`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PieceKind {
    /// Numbers of stones, of which a move takes some.
    Piles,
    /// Numbers that stay or go whole.
    Coins,
    /// The letters of a string.
    Signs,
}

/// Neighbouring pieces that a move takes or changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Touch {
    /// The index of their row.
    pub row: usize,
    /// Their places in it.
    pub places: Range<usize>,
    /// In a pile that shrinks and is not huge, the stones that go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stones: Option<Range<u16>>,
}

#[derive(Clone, Debug)]
enum Source {
    Heaps,
    /// The heaps as `show` spells them.
    Runs,
    Value(Expr),
}

#[derive(Clone, Debug, Default)]
struct Entries {
    values: Vec<IBig>,
    /// Where each stands in the `given` list that they are picked from. That tells equal coins apart.
    origins: Option<Vec<IBig>>,
}

impl Position {
    /// The pieces of the first game, if that is a program.
    pub fn board(&self, budget: &Budget) -> Result<Option<Board>> {
        let Part::Program(instance, heaps) = &self.parts[0] else { return Ok(None) };
        let (program, show) = (instance.program(), instance.game.problem().show.as_ref());
        let mut rows = Vec::new();
        if program.is_heap {
            rows.push(self.row_of_heaps(program, heaps, budget)?);
        } else {
            let variables = program.variables.iter().map(|variable| Expr::Name(variable.name.clone())).collect_vec();
            for expr in show.map_or(variables, |show| show.exprs().cloned().collect()) {
                if expr.is_list() || is_a_pile(program, &expr) {
                    rows.push(self.row_of_value(instance, expr, budget)?);
                }
            }
        }
        let caption = match self.shown(budget)? {
            Some(shown) if shown.0.len() == 1 && rows.len() == 1 => None,
            Some(shown) => Some(format!("{shown:#}")),
            None if self.givens().is_empty() && rows.len() == program.variables.len() => None,
            None => Some(
                [self.givens(), self.values()]
                    .iter()
                    .filter(|it| !it.is_empty())
                    .map(|it| format!("{it:#}"))
                    .join(", "),
            ),
        };
        Ok(Some(Board { caption, rows }))
    }

    fn row_of_heaps(&self, program: &Program, heaps: &Copies, budget: &Budget) -> Result<BoardRow> {
        let name = program.variables[0].name.text.to_string();
        if let Some(letters) = self.runs(budget)? {
            let pieces = letters.chars().map(String::from).collect();
            let entries = Entries::of_letters(&letters);
            return Ok(BoardRow { name, kind: PieceKind::Signs, pieces, source: Source::Runs, entries });
        }
        let mut pieces = Vec::new();
        for (row, copies) in heaps {
            let times = if copies.is_one() { String::new() } else { format!(" × {}", brief(copies)) };
            pieces.push(abridged(&row[0]) + &times);
        }
        let entries =
            Entries { values: heaps.iter().map(|(row, _)| row[0].items()[0].clone()).collect(), origins: None };
        Ok(BoardRow { name, kind: PieceKind::Piles, pieces, source: Source::Heaps, entries })
    }

    fn row_of_value(&self, instance: &Instance, expr: Expr, budget: &Budget) -> Result<BoardRow> {
        let entries = self.entries(&expr, budget)?;
        let letters = instance.game.problem().alphabet_of(&expr).and_then(|alphabet| alphabet.spelled(&entries.values));
        let numbers = || entries.values.iter().map(|value| abridged(&Datum::Number(value.clone()))).collect();
        let (kind, pieces) = match letters {
            Some(letters) => (PieceKind::Signs, letters.chars().map(String::from).collect()),
            None if is_a_pile(instance.program(), &expr) => (PieceKind::Piles, numbers()),
            None => (PieceKind::Coins, numbers()),
        };
        let name = subject_of(&expr).map(|name| name.text.to_string()).unwrap_or_default();
        Ok(BoardRow { name, kind, pieces, source: Source::Value(expr), entries })
    }

    fn runs(&self, budget: &Budget) -> Result<Option<String>> {
        let mut pieces = self.shown(budget)?.unwrap_or_default().0;
        pieces.retain(|piece| matches!(piece, Piece::Letters(_)));
        Ok(if let [Piece::Letters(letters)] = &pieces[..] { Some(letters.clone()) } else { None })
    }

    fn entries(&self, expr: &Expr, budget: &Budget) -> Result<Entries> {
        let Some((instance, row)) = self.lone_row() else { return Ok(Entries::default()) };
        let mut scope = instance.scope(row, self.turn.is_second_player);
        let values = scope.context().value(expr, &mut budget.lease(), &mut budget.meter())?.items().to_vec();
        let Some(Name { role: Role::Given(given), sort: Sort::List | Sort::Bag, .. }) = subject_of(expr) else {
            return Ok(Entries { values, origins: None });
        };
        // With its places put in for the list, an expression that only picks from it gives the places that it picks.
        let list = instance.givens[*given].items();
        scope.givens[*given] = Datum::List((0..list.len()).map(IBig::from).collect());
        let places = scope.context().value(expr, &mut budget.lease(), &mut budget.meter()).ok();
        let at = |place: &IBig| list.get(usize::try_from(place).ok()?);
        let origins = places.filter(|places| places.items().iter().map(at).eq(values.iter().map(Some)));
        Ok(Entries { origins: origins.map(|places| places.items().to_vec()), values })
    }
}

impl Entries {
    fn of_letters(letters: &str) -> Self {
        Self { values: letters.chars().map(|letter| u32::from(letter).into()).collect(), origins: None }
    }
}

impl Board {
    /// The pieces that `chosen` takes or changes. It is a move from this board's position.
    pub fn touches(&self, chosen: &Move, budget: &Budget) -> Result<Vec<Touch>> {
        let Action::Play { row: heap, left, .. } = &chosen.choice.action else { return Ok(Vec::new()) };
        let (after, mut touches) = (chosen.after(), Vec::<Touch>::new());
        for (row, BoardRow { kind, source, entries: old, .. }) in self.rows.iter().enumerate() {
            let new = match source {
                Source::Heaps => {
                    let stones = stones_gone(&old.values[*heap], left);
                    touches.push(Touch { row, places: *heap..heap + 1, stones });
                    continue;
                }
                Source::Runs => Entries::of_letters(&after.runs(budget)?.unwrap_or_default()),
                Source::Value(expr) => after.entries(expr, budget)?,
            };
            let places = match (&old.origins, &new.origins) {
                (Some(old), Some(new)) => changed_places(old, new),
                _ => changed_places(&old.values, &new.values),
            };
            for place in places {
                if *kind == PieceKind::Piles && old.values.len() == new.values.len() {
                    let stones = stretch(&new.values[place], &old.values[place]);
                    touches.push(Touch { row, places: place..place + 1, stones });
                } else if let Some(last) = touches.last_mut().filter(|last| (last.row, last.places.end) == (row, place))
                {
                    last.places.end += 1;
                } else {
                    touches.push(Touch { row, places: place..place + 1, stones: None });
                }
            }
        }
        Ok(touches)
    }
}

fn stretch(start: &IBig, end: &IBig) -> Option<Range<u16>> {
    Some(start.try_into().ok()?..end.try_into().ok()?).filter(|stones| !stones.is_empty())
}

/// The stones between the first part that is `left` of a heap and the other parts.
fn stones_gone(size: &IBig, left: &Copies) -> Option<Range<u16>> {
    let mut parts = left.iter().map(|(row, copies)| &row[0].items()[0] * copies);
    let first = parts.next().unwrap_or_default();
    stretch(&first, &(size - parts.sum::<IBig>()))
}

/// The first list that `expr` names, or the number that it is.
fn subject_of(expr: &Expr) -> Option<&Name> {
    match expr {
        Expr::Name(name) => Some(name).filter(|name| name.role != Role::Local),
        _ => expr.children().filter_map(subject_of).find(|name| name.is_list()),
    }
}

/// Whether `expr` is a variable that moves take from, and not an index or a counter that other changes read.
fn is_a_pile(program: &Program, expr: &Expr) -> bool {
    let Expr::Name(name @ Name { role: Role::State(index), .. }) = expr else { return false };
    let is_taken_from = |rule: &MoveRule| {
        let mut own = rule.assignments.iter().filter(|change| change.variable == *index);
        own.any(|change| change.operation == Operation::Subtract && change.index.is_some() == name.is_list())
    };
    let is_read = |rule: &MoveRule| {
        let others = rule.assignments.iter().filter(|change| change.variable != *index);
        others.map(|change| &change.value).chain(&rule.gain).any(|value| value.names(&|other| other == name))
    };
    let variable = &program.variables[*index];
    let is_a_counter = variable.start.is_some() && program.moves.iter().any(is_read);
    program.moves.iter().any(is_taken_from) && !variable.is_signed && !is_a_counter
}

/// The places of `old` that are gone or different in `new`.
fn changed_places(old: &[IBig], new: &[IBig]) -> Vec<usize> {
    if old.len() == new.len() {
        return (0..old.len()).filter(|place| old[*place] != new[*place]).collect();
    }
    let front = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let back = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    if new.len() < old.len() && front + back >= new.len() {
        // Among equal neighbours any may be the ones that went, and the middle stands for them all.
        let start = (new.len() - back + front) / 2;
        return (start..start + old.len() - new.len()).collect();
    }
    let mut kept = new.iter().peekable();
    let gone = (0..old.len()).filter(|place| kept.next_if_eq(&&old[*place]).is_none()).collect();
    if kept.peek().is_none() { gone } else { (front..old.len() - back).collect() }
}
