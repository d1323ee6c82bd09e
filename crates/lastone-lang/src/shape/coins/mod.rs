//! Finds the programs that take coins from the ends of a row, and gain what they take.
//!
//! Each variable is given a [`Meaning`], in every possible way. A way fits if all moves can then be restated in the
//! number of coins that are left. They are then the moves of one heap, whose rules `heaps` finds.

mod linear;
mod takes;

use std::ops::Range;

use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;

use crate::expr::{Datum, Expr, Function, Name, Role};
use crate::program::{MoveRule, Program, Variable};
use crate::rules::coins::{CoinGame, End, require_plain_takes};
use crate::rules::{Moves, Rules, Turn};

/// A program that is a game on a row of coins, and how its state stands for that row.
#[derive(Clone, Debug)]
pub struct CoinProgram {
    pub game: CoinGame,
    /// The end that each `move` statement takes from.
    pub ends: Vec<End>,
    layout: Layout,
}

#[derive(Clone, Debug)]
struct Layout {
    /// A name, or a list of constants.
    list: Expr,
    /// That of each variable.
    meanings: Vec<Meaning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Meaning {
    /// The list, which never changes.
    Row,
    /// The list, from which the moves cut what they take.
    Rest,
    /// The index of the first coin.
    Start,
    /// The index after the last coin.
    Stop,
    /// The index of the last coin.
    LastCoin,
    /// How many coins have gone from the right.
    GoneFromRight,
    /// The previous take.
    Last,
    /// The largest take so far.
    Most,
}

impl Meaning {
    const OF_NUMBERS: [Self; 6] =
        [Self::Start, Self::Stop, Self::LastCoin, Self::GoneFromRight, Self::Last, Self::Most];

    fn marks_the_right_end(self) -> bool {
        matches!(self, Self::Stop | Self::LastCoin | Self::GoneFromRight)
    }
}

impl CoinProgram {
    pub(super) fn of(program: &Program, meter: &mut Meter) -> Result<Option<Self>> {
        if program.misere || program.is_heap || !program.endings.is_empty() {
            return Ok(None);
        }
        for layout in Layout::candidates(program) {
            if let Some(found) = Self::laid_out(program, layout, meter)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn laid_out(program: &Program, layout: Layout, meter: &mut Meter) -> Result<Option<Self>> {
        let Some((main, end, ends)) = moves_of(program, &layout, 1, meter)? else { return Ok(None) };
        // Such an index cannot pass the first coin. That is no loss only where the same take can be made from the left.
        if end == End::Right && layout.has(Meaning::LastCoin) {
            return Ok(None);
        }
        let mut second = None;
        if program.uses_player() {
            match moves_of(program, &layout, 2, meter)? {
                Some((moves, own_end, own_ends)) if own_end == end && own_ends == ends => second = Some(moves),
                _ => return Ok(None),
            }
        }
        let rules = Rules { second: second.filter(|second| *second != main), main, ..Rules::default() };
        Ok(Some(Self { game: CoinGame { rules, end }, ends, layout }))
    }

    /// The list that holds the coins. `given` looks up a `given`.
    pub fn list(&self, given: impl Fn(&Name) -> Datum, state: &[Datum]) -> Datum {
        match &self.layout.list {
            Expr::Name(Name { role: Role::State(index), .. }) => state[*index].clone(),
            Expr::Name(name) => given(name),
            constants => Datum::List(constants.children().filter_map(Expr::constant).cloned().collect()),
        }
    }

    /// Where the coins that are left lie in a list that had `len` items. `None` if the indices cross, or lie outside.
    pub fn stretch(&self, state: &[Datum], len: usize) -> Option<Range<usize>> {
        let mut stretch = 0..len;
        for (meaning, value) in self.layout.meanings.iter().zip(state) {
            let index = || usize::try_from(&value.items()[0]).ok();
            match meaning {
                Meaning::Rest => stretch.end = value.items().len(),
                Meaning::Start => stretch.start = index()?,
                Meaning::Stop => stretch.end = index()?,
                Meaning::LastCoin => stretch.end = index()?.checked_add(1)?,
                Meaning::GoneFromRight => stretch.end = len.checked_sub(index()?)?,
                Meaning::Row | Meaning::Last | Meaning::Most => {}
            }
        }
        (stretch.start <= stretch.end && stretch.end <= len).then_some(stretch)
    }

    /// What `state` remembers of the play so far.
    pub fn turn(&self, state: &[Datum], is_second_player: bool) -> Turn {
        let amount = |meaning| state[self.layout.variable(meaning)?].items()[0].as_ubig().cloned();
        let last = amount(Meaning::Last).unwrap_or_default();
        let most = amount(Meaning::Most).unwrap_or_default();
        Turn { is_opening: false, is_second_player, last, most }
    }
}

impl Layout {
    /// Every way in which the variables might stand for a row.
    fn candidates(program: &Program) -> Vec<Self> {
        let Some(list) = scored_list(program) else { return Vec::new() };
        let is_changed =
            |index| program.moves.iter().flat_map(|rule| &rule.assignments).any(|change| change.variable == index);
        let place_of_list = program.variables.iter().position(|variable| Expr::Name(variable.name.clone()) == *list);
        let numbers = program.variables.iter().filter(|variable| !variable.name.is_list()).count();
        if numbers + usize::from(place_of_list.is_some()) < program.variables.len() {
            return Vec::new();
        }
        let with_list = |mut meanings: Vec<Meaning>| {
            if let Some(index) = place_of_list {
                meanings.insert(index, if is_changed(index) { Meaning::Rest } else { Meaning::Row });
            }
            meanings
        };
        let ways = Meaning::OF_NUMBERS.into_iter().permutations(numbers).map(with_list);
        ways.filter(|way| marks_each_end_once(way)).map(|meanings| Self { list: list.clone(), meanings }).collect()
    }

    fn variable(&self, meaning: Meaning) -> Option<usize> {
        self.meanings.iter().position(|own| *own == meaning)
    }

    fn has(&self, meaning: Meaning) -> bool {
        self.meanings.contains(&meaning)
    }
}

fn marks_each_end_once(meanings: &[Meaning]) -> bool {
    let right_ends = meanings.iter().filter(|meaning| meaning.marks_the_right_end()).count();
    let has_index = right_ends > 0 || meanings.contains(&Meaning::Start);
    right_ends <= 1 && has_index != meanings.contains(&Meaning::Rest)
}

/// The list whose items the first move gains.
fn scored_list(program: &Program) -> Option<&Expr> {
    let list = program.moves.first()?.gain.as_ref()?.parts().find_map(|part| match part {
        Expr::Call(Function::Item | Function::Slice, arguments) => arguments.first(),
        _ => None,
    })?;
    match list {
        Expr::Name(name) if name.role != Role::Local => Some(list),
        Expr::List(items) if items.iter().all(|item| item.constant().is_some()) => Some(list),
        _ => None,
    }
}

/// The amounts that `player` may take, from which end, and the end of each `move` statement.
fn moves_of(
    program: &Program,
    layout: &Layout,
    player: u64,
    meter: &mut Meter,
) -> Result<Option<(Moves, End, Vec<End>)>> {
    let reader = takes::Reader::new(program, layout, player);
    let mut ends = Vec::new();
    let mut from_left = Vec::new();
    let mut from_right = Vec::new();
    for rule in &program.moves {
        let Some(take) = reader.take(rule, meter)? else { return Ok(None) };
        ends.push(take.end);
        if take.end == End::Left { &mut from_left } else { &mut from_right }.extend(take.on_heap);
    }
    let found = match (from_left.is_empty(), from_right.is_empty()) {
        (true, true) => None,
        (false, true) => on_a_heap(from_left, meter)?.map(|moves| (moves, End::Left)),
        (true, false) => on_a_heap(from_right, meter)?.map(|moves| (moves, End::Right)),
        (false, false) => {
            let left = on_a_heap(from_left, meter)?;
            let right = on_a_heap(from_right, meter)?;
            left.filter(|left| Some(left) == right.as_ref()).map(|moves| (moves, End::Either))
        }
    };
    Ok(found.map(|(moves, end)| (moves, end, ends)))
}

fn on_a_heap(moves: Vec<MoveRule>, meter: &mut Meter) -> Result<Option<Moves>> {
    let variables = vec![Variable { name: takes::heap(), start: None, is_signed: false }];
    let program = Program { variables, declared: vec![Role::State(0)], is_heap: true, moves, ..Program::default() };
    let is_plain = |rules: &Rules| require_plain_takes(rules).is_ok() && rules.all_moves().count() == 1;
    Ok(program.as_heap_rules(meter)?.map(|(rules, _)| rules).filter(is_plain).map(|rules| rules.main))
}
