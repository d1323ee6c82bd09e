//! A game over a few numbers, as statements about a state and the state after a move.
//!
//! The prover of automata and the checker of certificates both start from this, and share nothing else.

mod linear;
mod listed;
mod logic;
mod numeration;
mod obstacle;
mod of_program;
mod of_rules;
mod quantifiers;
mod steps;
mod translate;

use dashu_int::UBig;

pub use self::linear::{Affine, Track};
pub use self::listed::{ListedAutomaton, ListedFold, ListedRank, RankCase};
pub use self::logic::{DigitTest, Logic};
pub use self::numeration::{Digits, Numeration};
pub use self::obstacle::Hindrance;
pub use self::of_rules::state_of;
pub use self::translate::Translator;
use crate::expr::{Expr, Name, Role, Sort};
use crate::ruleset::{Ruleset, Spelling};

/// Track i holds number i of the state, and track `AFTER + i` what a move makes of it.
pub const AFTER: Track = 16;
/// Quantifiers bind tracks from here on.
pub const FIRST_BOUND: Track = 2 * AFTER;

/// With more, no box is wide enough to learn from.
pub const MOST_NUMBERS: usize = 5;

/// The player to move loses exactly at the states that `may_lose` and have no move to one that loses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation {
    pub dimensions: Vec<Dimension>,
    /// The states that the proof is about. It shows that no move leaves them.
    pub domain: Logic,
    /// The states that play starts from, one for each value of the inputs.
    pub start: Logic,
    /// All but those that an ending, or misère play, declares won.
    pub may_lose: Logic,
    pub moves: Vec<Alteration>,
}

/// One number of the state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// How a formula names it.
    pub name: Expr,
    pub origin: Provenance,
    /// A power of 2 that it is known, or for a Grundy value hoped, to stay below.
    pub below: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// A `given` without a value.
    Given,
    /// A number of the position.
    Heap,
    /// A number with a start value, such as the last take or the side to move.
    Memory,
    /// It stands for this large constant of the rules.
    Constant(UBig),
    /// The nim heap beside the game, which makes it lose where it is the Grundy value.
    Value,
}

/// One kind of move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alteration {
    /// The other numbers stay, and have no track for their new value.
    pub changed: Vec<Track>,
    /// The tracks that tell its moves apart, in the order that lists them.
    pub choices: Vec<Track>,
    /// On the state, the choices and the changed numbers.
    pub is_legal: Logic,
}

impl Dimension {
    pub fn new(name: Expr, origin: Provenance) -> Self {
        Self { name, origin, below: None }
    }

    /// One that the rules have no name for.
    pub fn called(text: &str, origin: Provenance) -> Self {
        Self::new(Expr::Name(Name::new(text, Role::Local, Sort::Number)), origin)
    }

    pub fn is_parameter(&self) -> bool {
        matches!(self.origin, Provenance::Given | Provenance::Constant(_))
    }
}

impl Alteration {
    /// The track that holds number `track` after the move.
    pub fn after(&self, track: Track) -> Track {
        if self.changed.contains(&track) { AFTER + track } else { track }
    }

    /// `sum`, of the state after the move.
    pub fn sum_after(&self, sum: &Affine) -> Affine {
        sum.substituted(&|track| Some(Affine::track(self.after(track))))
    }

    /// `statement`, about the state after the move.
    pub fn logic_after(&self, statement: &Logic) -> Logic {
        statement.substituted(&|track| self.changed.contains(&track).then(|| Affine::track(AFTER + track)))
    }

    /// On the two states alone.
    pub fn joins(&self) -> Logic {
        Logic::exists(self.choices.iter().copied(), self.is_legal.clone())
    }

    pub fn is_open(&self) -> Logic {
        let after = self.changed.iter().map(|track| AFTER + track);
        Logic::exists(after.chain(self.choices.iter().copied()), self.is_legal.clone())
    }
}

impl Relation {
    /// That of a program, or of one-line rules on as many heaps as they are written for.
    pub fn of_game(game: &Ruleset) -> Option<Self> {
        match game.spelling() {
            Spelling::Program { written, .. } => Self::of_program(written),
            Spelling::OneLine(game) => Self::of_rules(game.rules(), game.heap_count().unwrap_or(1)),
        }
    }

    /// A game with no heap and no move yet. A `given` without a value is a parameter from 1 up.
    pub fn with_givens(givens: &[Name]) -> Self {
        Self {
            dimensions: givens.iter().map(|name| Dimension::new(Expr::Name(name.clone()), Provenance::Given)).collect(),
            domain: Logic::all((0..givens.len() as Track).map(|given| Logic::less(0, Affine::track(given)))),
            start: Logic::TRUE,
            may_lose: Logic::TRUE,
            moves: Vec::new(),
        }
    }

    pub fn add(&mut self, dimension: Dimension) -> Track {
        self.dimensions.push(dimension);
        self.tracks().end - 1
    }

    /// One that knows the names of the state.
    pub fn translator(&self) -> Translator {
        Translator::new(self.dimensions.iter().zip(0..).map(|(it, track)| (it.name.clone(), Affine::track(track))))
    }

    pub fn has_a_move(&self) -> Logic {
        Logic::any(self.moves.iter().map(Alteration::is_open))
    }

    pub fn tracks(&self) -> std::ops::Range<Track> {
        0..self.dimensions.len() as Track
    }

    pub fn tracks_where(&self, test: impl Fn(&Dimension) -> bool) -> Vec<Track> {
        self.tracks().filter(|&track| test(&self.dimensions[track as usize])).collect()
    }

    /// Those that the proof is about, which leaves out the start.
    pub fn statements(&self) -> impl Iterator<Item = &Logic> {
        [&self.domain, &self.may_lose].into_iter().chain(self.moves.iter().map(|it| &it.is_legal))
    }

    /// With `change` applied to each statement.
    pub fn map(&self, change: impl Fn(&Logic) -> Logic) -> Self {
        let moves = self.moves.iter().map(|it| Alteration { is_legal: change(&it.is_legal), ..it.clone() });
        Self {
            dimensions: self.dimensions.clone(),
            domain: change(&self.domain),
            start: change(&self.start),
            may_lose: change(&self.may_lose),
            moves: moves.collect(),
        }
    }

    /// The numeration that a power or a bit in the rules asks for.
    pub fn own_numeration(&self) -> Option<Numeration> {
        let mut own = None;
        for statement in self.statements() {
            statement.visit(&mut |part| {
                if let Logic::Digits(test, _) = part {
                    own = Some(test.numeration());
                }
            });
        }
        own
    }

    /// Restricts the domain to where `track` is below `bound`.
    pub fn narrow(&mut self, track: Track, bound: u64) {
        self.dimensions[track as usize].below = Some(bound);
        self.domain = self.domain.clone() & Logic::less(Affine::track(track), bound as i64);
    }

    /// The sum of the game, which is played normally and has no endings, and a nim heap. Its move is the last.
    pub fn beside_a_nim_heap(mut self) -> Self {
        let heap = self.add(Dimension { below: Some(16), ..Dimension::called("g", Provenance::Value) });
        let is_legal = Logic::less(Affine::track(AFTER + heap), Affine::track(heap));
        self.moves.push(Alteration { changed: vec![heap], choices: Vec::new(), is_legal });
        self
    }
}
