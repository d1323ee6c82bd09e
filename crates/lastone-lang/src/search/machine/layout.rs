//! How a state is packed in one word. Fields start as narrow as the first state allows, and widen when play needs it.

use crate::expr::{Datum, Sort};
use crate::program::{Operation, Program};

/// One bit stays free, as the memo asks.
const BITS: u32 = 63;

/// Where a variable lies in the word.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub shift: u32,
    pub shape: Packing,
}

#[derive(Clone, Debug)]
pub(super) enum Packing {
    /// A number, or the items of a list that keeps its length, each in so many bits.
    Cells { len: u32, bits: u32 },
    /// A bag that only shrinks: a bit for each of these items. Of equal items, the first are the last to go.
    Subset(Vec<i64>),
}

/// The first variable lies highest, so that states that differ in a later one are neighbours in the memo.
#[derive(Clone, Debug)]
pub(super) struct BitLayout {
    pub fields: Vec<Field>,
    /// The bit that says that the second player is to move, or 0 where the program does not ask.
    pub player: u64,
}

#[inline]
pub(super) fn bits_of(number: i64) -> u32 {
    i64::BITS - number.leading_zeros()
}

#[inline]
pub(super) fn mask(bits: u32) -> u64 {
    (1 << bits) - 1
}

impl Packing {
    #[inline]
    pub(super) fn bits(&self) -> u32 {
        match self {
            Self::Cells { len, bits } => len.saturating_mul(*bits),
            Self::Subset(items) => items.len() as u32,
        }
    }

    /// The bits of a value, if it fits.
    #[inline]
    pub(super) fn pack(&self, items: &[i64]) -> Option<u64> {
        match self {
            Self::Cells { len, bits } => {
                let fits = items.len() == *len as usize && items.iter().all(|item| item >> bits == 0);
                fits.then(|| items.iter().rev().fold(0, |word, item| word << bits | *item as u64))
            }
            Self::Subset(all) => {
                let mut places = all.iter().enumerate();
                items.iter().map(|item| places.find(|(_, other)| *other == item).map(|(place, _)| 1 << place)).sum()
            }
        }
    }
}

impl BitLayout {
    /// A layout for `state` and what play is likely to make of it, unless that needs more than a word.
    pub(super) fn of(program: &Program, givens: &[Datum], state: &[Vec<i64>]) -> Option<Self> {
        let numbers = givens.iter().filter_map(|given| match given {
            Datum::Number(number) => i64::try_from(number).ok(),
            Datum::List(items) => Some(items.len() as i64),
        });
        // What grows mostly grows up to a `given`, another number, or the length of a list.
        let of_state = program.variables.iter().zip(state);
        let sizes =
            of_state.map(|(variable, items)| if variable.name.is_list() { items.len() as i64 } else { items[0] });
        let likely = bits_of(numbers.chain(sizes).max().unwrap_or(0).max(1));
        let with_room = |room: u32| {
            let packings = state.iter().enumerate().map(|(variable, items)| packing(program, variable, items, room));
            Self::placing(packings.collect::<Option<_>>()?, program.uses_player())
        };
        with_room(likely).or_else(|| with_room(1))
    }

    /// A layout in which `variable` has cells of `needed` bits, and if possible of more, so that this happens seldom.
    pub(super) fn widened(&self, variable: usize, needed: u32) -> Option<Self> {
        [needed + needed / 2 + 1, needed + 1, needed].into_iter().find_map(|wider| {
            let mut packings: Vec<Packing> = self.fields.iter().map(|field| field.shape.clone()).collect();
            let Packing::Cells { bits, .. } = &mut packings[variable] else { return None };
            *bits = wider;
            Self::placing(packings, self.player != 0)
        })
    }

    fn placing(packings: Vec<Packing>, has_player: bool) -> Option<Self> {
        let mut shift = u32::from(has_player);
        let mut fields = Vec::new();
        for shape in packings.into_iter().rev() {
            let end = shift.checked_add(shape.bits()).filter(|end| *end <= BITS)?;
            fields.insert(0, Field { shift: std::mem::replace(&mut shift, end), shape });
        }
        Some(Self { fields, player: has_player.into() })
    }
}

fn packing(program: &Program, variable: usize, items: &[i64], room: u32) -> Option<Packing> {
    let assignments = || program.moves.iter().flat_map(|rule| &rule.assignments).filter(|to| to.variable == variable);
    let only_shrinks = assignments().all(|to| to.operation == Operation::Subtract);
    let len = u32::try_from(items.len()).ok().filter(|len| *len <= BITS)?;
    match program.variables[variable].name.sort {
        _ if program.variables[variable].is_signed => None,
        Sort::Bag if only_shrinks && assignments().all(|to| to.index.is_none()) => {
            Some(Packing::Subset(items.to_vec()))
        }
        Sort::List | Sort::Bag if assignments().any(|to| to.index.is_none()) => None,
        _ => {
            let bits = bits_of(items.iter().copied().max().unwrap_or(0));
            Some(Packing::Cells { len, bits: bits.max(if only_shrinks { 1 } else { room }) })
        }
    }
}
