//! The moves of some small states by the plain move generators, as the numbers that an automaton reads.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use dashu_int::UBig;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_base::natural::big;
use lastone_lang::expr::Datum;
use lastone_lang::position::{Instance, Part, Position};
use lastone_lang::relation::state_of;
use lastone_lang::rules::Turn;
use lastone_lang::ruleset::Ruleset;

const STARTS: u64 = 32;
/// So many states are visited, and one with more moves than this is passed over.
const STATES: usize = 128;

/// For each state, those that its moves reach.
pub(super) type Successors = BTreeMap<Vec<UBig>, BTreeSet<Vec<UBig>>>;

pub(super) fn options(game: &Ruleset, heaps: usize, meter: &mut Meter) -> Result<Successors> {
    let side = (2..=STARTS).take_while(|side| side.pow(heaps as u32) <= STARTS).last().unwrap_or(2);
    let (starts, budget) = ((0..heaps).map(|_| (0..side).map(big)).multi_cartesian_product(), meter.budget());
    if let Some(game) = game.one_line() {
        let rules = game.rules();
        let moves = |(heaps, turn): &(Vec<UBig>, Turn)| {
            let mut reached = Vec::new();
            rules.moves(turn).for_each(heaps, turn, meter, &mut |step| {
                reached.push((step.apply(heaps), turn.after(&step.take)));
                Ok(reached.len() <= STATES)
            })?;
            Ok(reached)
        };
        return visit(starts.map(|it| (it, Turn::opening())), |(heaps, turn)| state_of(rules, heaps, turn), moves);
    }
    let Some(program) = game.program() else { return Ok(Successors::new()) };
    let uses_player = program.uses_player();
    let instance = Instance { game: game.clone(), givens: Vec::new().into() };
    // A start value may be negative, and then those heaps have no start.
    let starts = starts.filter_map(|heaps| {
        let mut sizes = heaps.into_iter().map(|heap| Datum::Number(heap.into()));
        let values =
            program.variables.iter().map(|variable| if variable.start.is_none() { sizes.next() } else { None });
        let row = program.start(&[], values.collect(), &mut budget.meter()).ok()?;
        Some(Position::start(Part::Program(instance.clone(), vec![(row, UBig::ONE)])))
    });
    let numbers = |state: &Position| {
        let row = state.lone_row().into_iter().flat_map(|(_, row)| row).flat_map(Datum::items);
        let side = uses_player.then(|| u8::from(state.turn.is_second_player).into());
        row.filter_map(|number| number.as_ubig().cloned()).chain(side).collect()
    };
    visit(starts, numbers, |state| Ok(state.moves(STATES + 1, budget)?.iter().map(|it| it.after()).collect()))
}

fn visit<T>(
    starts: impl Iterator<Item = T>,
    numbers: impl Fn(&T) -> Vec<UBig>,
    mut moves: impl FnMut(&T) -> Result<Vec<T>>,
) -> Result<Successors> {
    let (mut open, mut options): (VecDeque<T>, _) = (starts.collect(), Successors::new());
    while let Some(state) = open.pop_front().filter(|_| options.len() < STATES) {
        let reached = moves(&state)?;
        if reached.len() <= STATES && options.insert(numbers(&state), reached.iter().map(&numbers).collect()).is_none()
        {
            open.extend(reached);
        }
    }
    Ok(options)
}
