//! What a question needs to have proved.

use dashu_int::UBig;
use lastone_base::natural::big;
use lastone_lang::position::Heaps;
use lastone_lang::rules::{HeapGame, Turn};
use lastone_lang::ruleset::Ruleset;
use smallvec::SmallVec;

/// Hours of work for the quickest kernel, so that only a proof reaches further.
pub const FARTHEST: u64 = 1 << 42;

/// The games of a position's groups, in order.
pub type Games = SmallVec<[HeapGame; 1]>;

/// The games that a question is about, by their shape.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Heaps(Games),
    /// One game that has no fast form.
    General(Ruleset),
}

impl From<&HeapGame> for Subject {
    fn from(game: &HeapGame) -> Self {
        Self::Heaps([game.clone()].into())
    }
}

/// The positions that a question is about.
#[derive(Clone)]
pub struct Need {
    pub subject: Subject,
    /// How many heaps each game has.
    pub heaps: SmallVec<[usize; 1]>,
    /// No heap is larger. A report may be of all heaps.
    pub largest: Option<UBig>,
    pub turn: Turn,
    pub aim: Aim,
}

/// What a question wants to know of its positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Outcomes,
    GrundyValues,
    /// All that can be proved. It is settled if a theorem or a period gives the outcomes already.
    Report {
        is_settled: bool,
    },
}

impl Need {
    pub fn of(position: &Heaps) -> Self {
        let groups = &position.groups;
        Self {
            subject: Subject::Heaps(games_of(position)),
            heaps: groups.iter().map(|group| group.heaps.len()).collect(),
            largest: groups.iter().flat_map(|group| group.heaps.iter()).max().cloned(),
            turn: position.turn.clone(),
            aim: Aim::Outcomes,
        }
    }

    /// The starts of one game on so many `heaps`.
    pub fn of_starts(subject: impl Into<Subject>, heaps: usize, largest: Option<&UBig>, aim: Aim) -> Self {
        Self { subject: subject.into(), heaps: [heaps].into(), largest: largest.cloned(), turn: Turn::opening(), aim }
    }

    /// The games on heaps that it is about.
    pub fn games(&self) -> &[HeapGame] {
        match &self.subject {
            Subject::Heaps(games) => games,
            Subject::General(_) => &[],
        }
    }

    /// Whether a `first move` clause decides the turn's moves.
    pub fn is_at_opening(&self) -> bool {
        self.turn.is_opening && self.games().iter().any(|game| game.rules().opening.is_some())
    }

    /// Whether no table could reach the heaps.
    pub fn is_far(&self) -> bool {
        self.largest.as_ref().is_none_or(|largest| *largest >= big(FARTHEST))
    }
}

pub fn games_of(position: &Heaps) -> Games {
    position.groups.iter().map(|group| group.game.clone()).collect()
}

/// A lone heap above this gets a Grundy value only if a pattern gives it at once.
pub const ALWAYS_GRUNDY: u64 = 1_000_000;
