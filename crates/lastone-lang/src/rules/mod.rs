//! The rule language: its grammar, its normal form and the move generator.

pub mod amounts;
pub mod coins;

mod game;
pub mod generate;
mod given;
pub mod menu;
pub mod names;
pub mod normalise;
pub mod parse;
pub mod ranges;
pub mod vectors;

use std::fmt;

use amounts::Amounts;
use dashu_int::UBig;
pub use game::{HeapGame, HeapKind};
use lastone_kernels::code::{Code, Digit};
use vectors::Vector;

use crate::expr::{Expr, Name, Role, Sort, Var};
use crate::problem::Cast;
use crate::program::display::declaration;

/// A game's rules in normal form: different ways to write the same moves give equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    /// The `given`s that have no value yet. Rules that have any cannot be played.
    pub givens: Vec<Name>,
    pub main: Moves,
    pub opening: Option<Moves>,
    pub second: Option<Moves>,
    pub misere: bool,
    /// What a start must keep to, in the names that a [problem](crate::problem::Cast) has for the heaps.
    pub requirements: Vec<Expr>,
}

/// What a player may do on one turn.
///
/// Beside `amounts`, the `code` is at most a plain split. A code that is only plain takes has become `amounts`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moves {
    pub amounts: Amounts,
    pub code: Code,
    pub coupling: Option<Coupling>,
}

/// Moves that involve more than one heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Coupling {
    Vectors(Vec<Vector>),
    Euclid,
    Moore(u64),
    Staircase,
}

/// What the rules remember of the play so far. The default is a turn with nothing to remember.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Turn {
    pub is_opening: bool,
    pub is_second_player: bool,
    pub last: UBig,
    pub most: UBig,
}

impl Turn {
    pub fn opening() -> Self {
        Self { is_opening: true, ..Self::default() }
    }

    /// The first player's turn in a game whose previous move took `last`.
    pub fn continuing(last: UBig) -> Self {
        Self { most: last.clone(), last, ..Self::default() }
    }

    pub fn after(&self, take: &UBig) -> Self {
        let most = take.max(&self.most).clone();
        Self { is_opening: false, is_second_player: !self.is_second_player, last: take.clone(), most }
    }
}

impl Rules {
    pub fn moves(&self, turn: &Turn) -> &Moves {
        let special = if turn.is_opening { &self.opening } else { &None };
        special.as_ref().or(self.second.as_ref().filter(|_| turn.is_second_player)).unwrap_or(&self.main)
    }

    /// The main moves, and those of the clauses.
    pub fn all_moves(&self) -> impl Iterator<Item = &Moves> {
        [&self.main].into_iter().chain(&self.opening).chain(&self.second)
    }

    pub fn uses(&self, var: Var) -> bool {
        self.all_moves().any(|moves| moves.uses(var))
    }

    pub fn has_memory(&self) -> bool {
        self.all_moves().any(Moves::has_memory)
    }

    /// Whether, once the opening is over, the moves depend on the heaps alone.
    pub fn is_impartial(&self) -> bool {
        self.second.is_none() && !self.has_memory()
    }

    pub fn is_coupled(&self) -> bool {
        self.all_moves().any(|moves| moves.coupling.is_some())
    }

    pub fn splits(&self) -> bool {
        self.all_moves().any(Moves::splits)
    }

    /// Whether every turn has the same moves, each on one heap, so that Grundy values of heaps add.
    pub fn heaps_add(&self) -> bool {
        self.is_impartial() && !self.is_coupled() && self.opening.is_none()
    }

    /// The number of heaps that the rules are written for, where they fix it.
    pub fn heap_count(&self) -> Option<usize> {
        self.all_moves().find_map(Moves::heap_count)
    }

    /// Whether the order of the heaps makes no difference to the game.
    pub fn is_symmetric(&self) -> bool {
        self.all_moves().all(|moves| !matches!(moves.coupling, Some(Coupling::Vectors(_) | Coupling::Staircase)))
    }
}

impl Moves {
    pub fn of_amounts(amounts: Amounts) -> Self {
        Self { amounts, ..Self::default() }
    }

    pub fn uses(&self, var: Var) -> bool {
        self.amounts.uses(var) || self.vectors().iter().any(|vector| vector.uses(var))
    }

    pub fn has_memory(&self) -> bool {
        self.uses(Var::Last) || self.uses(Var::Most)
    }

    pub fn splits(&self) -> bool {
        self.code.most_parts() > 1
    }

    pub fn vectors(&self) -> &[Vector] {
        match &self.coupling {
            Some(Coupling::Vectors(vectors)) => vectors,
            _ => &[],
        }
    }

    fn heap_count(&self) -> Option<usize> {
        self.vectors()
            .first()
            .map(|vector| vector.parts.len())
            .or((self.coupling == Some(Coupling::Euclid)).then_some(2))
    }

    /// The amounts, if every move is a plain take from one heap.
    pub fn plain_takes(&self) -> Option<&Amounts> {
        (self.code.is_empty() && self.coupling.is_none()).then_some(&self.amounts)
    }

    /// The moves as one code, if they are a code, or a split beside constant amounts that a code can hold.
    pub fn as_code(&self) -> Option<Code> {
        const LONGEST: u64 = 50_000;
        let constants = self.amounts.constants().filter(|_| !self.code.is_empty())?;
        if constants.is_empty() {
            return Some(self.code.clone());
        }
        let len = lastone_base::natural::small(&constants.settles_at()).filter(|&len| len <= LONGEST)?;
        let mut leading = vec![Digit::default(); len as usize];
        leading[0] = self.code.digit(0);
        for (first, last) in constants.runs() {
            leading[lastone_base::natural::clamped(first) as usize..=lastone_base::natural::clamped(last) as usize]
                .fill(Digit::TAKE);
        }
        Some(Code::new(leading, constants.tail().map(|_| Digit::TAKE).into_iter().collect()))
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut moves: Vec<String> = self.amounts.terms.iter().map(ToString::to_string).collect();
        match &self.coupling {
            None => {}
            Some(Coupling::Vectors(vectors)) => moves.extend(vectors::describe(vectors)),
            Some(Coupling::Euclid) => moves.push("euclid".to_owned()),
            Some(Coupling::Moore(most)) => moves.push(format!("moore {most}")),
            Some(Coupling::Staircase) => moves.push("staircase".to_owned()),
        }
        match (self.code.leading(), self.code.repeating()) {
            ([Digit { bits: 4, unequal }], []) => {
                moves.push(if *unequal { "split unequal" } else { "split" }.to_owned())
            }
            _ if self.code.is_empty() && !moves.is_empty() => {}
            _ => moves.push(self.code.to_string()),
        }
        f.write_str(&moves.join(" or "))
    }
}

/// The text parses back to the same rules.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.givens.is_empty() {
            write!(f, "given {}; ", self.givens.iter().map(declaration).collect::<Vec<_>>().join(", "))?;
        }
        write!(f, "{}", self.main)?;
        self.opening.iter().try_for_each(|moves| write!(f, "; first move {moves}"))?;
        self.second.iter().try_for_each(|moves| write!(f, "; second player {moves}"))?;
        self.requirements.iter().try_for_each(|requirement| write!(f, "; require {requirement}"))?;
        f.write_str(if self.misere { "; misere" } else { "" })
    }
}

impl Cast {
    /// The heaps are `n`, or `a`, `b` and so on where the rules fix their number.
    pub(crate) fn of_rules(rules: &Rules) -> Self {
        let mut names: Vec<(Name, bool)> = rules.givens.iter().map(|given| (given.clone(), false)).collect();
        let count = rules.heap_count();
        for index in 0..count.unwrap_or(1) {
            let mut text = match (count, ('a'..='z').nth(index)) {
                (None, _) => "n".to_owned(),
                (_, Some(letter)) => letter.to_string(),
                (_, None) => format!("heap{}", index + 1),
            };
            while rules.givens.iter().any(|given| *given.text == text) {
                text.push('_');
            }
            names.push((Name::new(&text, Role::State(index), Sort::Number), false));
        }
        let is_of_heaps = count.is_none();
        Self {
            names,
            is_of_heaps,
            has_many_heaps: is_of_heaps && rules.is_coupled(),
            splits: rules.splits(),
            has_gain: false,
        }
    }
}
