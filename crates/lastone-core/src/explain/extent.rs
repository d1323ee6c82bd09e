//! The positions that a statement speaks of, so that it is not read as true of others.

use lastone_lang::rules::HeapGame;
use lastone_lang::ruleset::Ruleset;
use lastone_lang::ruleset::Spelling;

use crate::fact::Theorem;

/// The default is every position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    /// The game allows several heaps, and the statement is of one.
    pub is_one_heap: bool,
    /// Later turns depend on more than the statement names, such as the side to move or a pass that was used.
    pub is_start: bool,
}

impl Extent {
    /// That of a formula in the inputs of `game`.
    pub(crate) fn of_inputs(game: &Ruleset) -> Self {
        let program = match game.spelling() {
            Spelling::OneLine(game) => return Self::of_heaps(game),
            Spelling::Program { written, .. } => written,
        };
        let has_start_values = program.variables.iter().any(|variable| variable.start.is_some());
        Self { is_one_heap: program.is_heap, is_start: has_start_values || program.uses_player() }
    }

    /// That of a formula in the heaps of `game`.
    pub(crate) fn of_heaps(game: &HeapGame) -> Self {
        let rules = game.rules();
        Self { is_one_heap: rules.heap_count().is_none(), is_start: rules.opening.is_some() || !rules.is_impartial() }
    }

    /// The same heaps, for a statement that is true at every turn or that says itself when it is.
    pub(crate) fn at_any_turn(self) -> Self {
        Self { is_start: false, ..self }
    }

    /// A noun phrase: `a single heap where a<=b`.
    pub(crate) fn in_words(self, condition: Option<&str>) -> String {
        let positions = match (self.is_one_heap, self.is_start) {
            (false, false) => "every position",
            (false, true) => "the start of the game",
            (true, false) => "a single heap",
            (true, true) => "a single heap at the start of the game",
        };
        match condition {
            Some(condition) => format!("{positions} where {condition}"),
            None => positions.to_owned(),
        }
    }

    /// `sentence`, opened by the words that limit it to these positions.
    pub(crate) fn qualify(self, sentence: &str) -> String {
        let opening = match (self.is_one_heap, self.is_start) {
            (false, false) => return sentence.to_owned(),
            (false, true) => "At the start of the game",
            (true, false) => "With one heap",
            (true, true) => "With one heap, at the start of the game",
        };
        let mut letters = sentence.chars();
        let first: String = letters.next().into_iter().flat_map(char::to_lowercase).collect();
        format!("{opening}, {first}{}", letters.as_str())
    }

    /// What `theorem` claims, which says itself at which turns it holds.
    pub(crate) fn statement(self, theorem: &Theorem) -> String {
        self.at_any_turn().qualify(&theorem.statement)
    }

    /// How to win by `theorem`.
    pub(crate) fn strategy(self, theorem: &Theorem) -> String {
        self.at_any_turn().qualify(&theorem.strategy())
    }
}
