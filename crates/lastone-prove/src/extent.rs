//! The positions that a fact or a statement speaks of, so that it is not taken to be true of others.

use dashu_int::UBig;
use lastone_lang::expr::Expr;
use lastone_lang::rules::{HeapGame, Turn};
use lastone_lang::ruleset::{Ruleset, Spelling};

use crate::need::Need;
use crate::wording::Theorem;

/// The default is every position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// How many heaps, unless it is any number that the game allows.
    pub heaps: Option<usize>,
    pub turns: Turns,
    /// No heap is larger.
    pub largest: Option<UBig>,
    /// A condition on the `given`s and the start.
    pub holds_for: Option<Expr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Turns {
    #[default]
    All,
    /// All but one that a `first move` clause decides.
    AfterOpening,
    /// Later turns depend on more than is named, such as the side to move or a pass that was used.
    Start,
}

impl Turns {
    pub(crate) fn start_if(is_start: bool) -> Self {
        if is_start { Self::Start } else { Self::All }
    }
}

impl Extent {
    /// That of a formula in the inputs of `game`.
    pub fn of_inputs(game: &Ruleset) -> Self {
        let program = match game.spelling() {
            Spelling::OneLine(game) => return Self::of_heaps(game),
            Spelling::Program { written, .. } => written,
        };
        let has_start_values = program.variables.iter().any(|variable| variable.start.is_some());
        let turns = Turns::start_if(has_start_values || program.uses_player());
        Self { heaps: program.is_heap.then_some(1), turns, ..Self::default() }
    }

    /// That of a formula in the heaps of `game`.
    pub fn of_heaps(game: &HeapGame) -> Self {
        let rules = game.rules();
        let turns = Turns::start_if(rules.opening.is_some() || !rules.is_impartial());
        Self { heaps: rules.heap_count().is_none().then_some(1), turns, ..Self::default() }
    }

    /// All positions under the main moves.
    pub(crate) fn after_opening() -> Self {
        Self { turns: Turns::AfterOpening, ..Self::default() }
    }

    /// The same heaps, for a statement that is true at every turn or that says itself when it is.
    pub fn at_any_turn(&self) -> Self {
        Self { turns: Turns::All, ..self.clone() }
    }

    /// Whether it has the heaps and the turn of `need`. Only a position itself can be held against `holds_for`.
    pub fn covers(&self, need: &Need) -> bool {
        let has_heaps = self.heaps.is_none_or(|heaps| need.heaps[..] == [heaps]);
        let has_turn = match self.turns {
            Turns::All => true,
            Turns::AfterOpening => !need.is_at_opening(),
            Turns::Start => need.turn == Turn::opening(),
        };
        let has_sizes = match (&self.largest, &need.largest) {
            (Some(largest), Some(needed)) => needed <= largest,
            (Some(_), None) => false,
            (None, _) => true,
        };
        has_heaps && has_turn && has_sizes
    }

    /// A noun phrase: `a single heap where a<=b`.
    pub fn in_words(&self) -> String {
        let positions = match (self.heaps, self.turns) {
            (Some(1), Turns::Start) => "a single heap at the start of the game",
            (Some(1), _) => "a single heap",
            (_, Turns::Start) => "the start of the game",
            _ => "every position",
        };
        match &self.holds_for {
            Some(condition) => format!("{positions} where {condition}"),
            None => positions.to_owned(),
        }
    }

    /// `sentence`, opened by the words that limit it to these heaps and turns.
    pub fn qualify(&self, sentence: &str) -> String {
        let opening = match (self.heaps, self.turns) {
            (Some(1), Turns::Start) => "With one heap, at the start of the game",
            (Some(1), _) => "With one heap",
            (_, Turns::Start) => "At the start of the game",
            _ => return sentence.to_owned(),
        };
        let mut letters = sentence.chars();
        let first: String = letters.next().into_iter().flat_map(char::to_lowercase).collect();
        format!("{opening}, {first}{}", letters.as_str())
    }

    /// What `theorem` claims, which says itself at which turns it holds.
    pub fn statement(&self, theorem: &Theorem) -> String {
        self.at_any_turn().qualify(&theorem.statement)
    }

    /// How to win by `theorem`.
    pub fn strategy(&self, theorem: &Theorem) -> String {
        self.at_any_turn().qualify(&theorem.strategy())
    }
}
