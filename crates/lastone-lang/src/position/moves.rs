//! Moves as users get them, list them and type them.

use std::fmt;

use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, Result};
use lastone_base::natural::Natural;
use serde::Serialize;

use super::choices::{Action, Choice, Repeats};
use super::taking::Taking;
use super::{Part, Position, assignments, words};
use crate::rules::generate::Step;
use crate::value::{Bindings, Integer};

/// A move that is typed as its number, or as it is listed, is looked for among so many.
const MOST_NUMBERED: usize = 100_000;

/// The work that the `show` in the words of a move may take.
const SHOWING_STEPS: u64 = 1 << 24;

/// A move. It displays in words: `take 2 from heap 1, leaving 3 and 4`, or `j -= 1, gaining 13, leaving i = 0, j = 4`.
///
/// `{:#}` leaves out the number of a heap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// What it does to the heaps, in a position that has no [state](Position::has_state).
    #[serde(flatten)]
    pub taking: Option<Taking>,
    /// In any other position its changes, with their indices and right sides worked out: `a[2] -= 3, last = 3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Beside `text`, the words of its statement's `as`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    /// Whether the same player moves next.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub again: bool,
    /// What it scores, in a game with `gain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<Integer>,
    /// Beside `text`, the number of the game that it is made in, from 1, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<usize>,
    /// The number of the heap that it changes, from 1, in a `heap` program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heap: Option<usize>,
    /// Beside `text`, the variables of that game after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Bindings>,
    #[serde(skip)]
    pub(super) before: Position,
    #[serde(skip)]
    pub(super) choice: Choice,
}

impl Move {
    /// The position after the move, whose first player is the other one unless it says [`again`](Self::again).
    pub fn after(&self) -> Position {
        self.before.after(&self.choice)
    }

    /// The move in words: those of the game's `as` and `show` where it has them. They name no lone heap of one-line rules.
    pub fn words(&self) -> String {
        let (Some(text), Some(state)) = (self.words.as_ref().or(self.text.as_ref()), &self.state) else {
            return if self.before.is_lone_heap() { format!("{self:#}") } else { self.to_string() };
        };
        // Where `show` fails or takes long, the variables say the same.
        let left = match self.after().shown(&Budget::default().with_effort(SHOWING_STEPS)) {
            Ok(Some(shown)) => format!("{shown:#}"),
            _ => format!("{state:#}"),
        };
        self.sentence(text, &left)
    }

    fn sentence(&self, text: &str, left: &str) -> String {
        let mut sentence = text.to_owned();
        sentence.extend(self.heap.map(|heap| format!(" on heap {heap}")));
        sentence.extend(self.game.map(|game| format!(" of game {game}")));
        sentence.extend(self.gain.as_ref().map(|gain| format!(", gaining {gain}")));
        format!("{sentence}, leaving {left}{}", if self.again { ", and move again" } else { "" })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.taking, &self.text, &self.state) {
            (_, Some(text), Some(state)) => f.write_str(&self.sentence(text, &format!("{state:#}"))),
            (taking, ..) => taking.iter().try_for_each(|taking| taking.fmt(f)),
        }
    }
}

impl Position {
    /// The first `limit` different moves, good or bad. There are none once the game is over.
    ///
    /// Those of heaps come by heap and then by take, and those of a program in the order written.
    pub fn moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        let mut choices = Vec::new();
        if limit > 0 {
            self.each_different_choice(budget, &mut |_, choice, _| {
                choices.push(choice);
                Ok(choices.len() < limit)
            })?;
        }
        if !self.has_state() {
            choices.sort_by_key(|choice| (choice.part, step_of(choice).map(Step::rank)));
        }
        self.in_words(choices, budget)
    }

    /// The move at `index` in the order written, from 0. Those before it are not put in words.
    pub fn move_at(&self, index: usize, budget: &Budget) -> Result<Option<Move>> {
        let mut found = None;
        self.each_different_choice(budget, &mut |place, choice, _| {
            if place == index {
                found = Some(choice);
            }
            Ok(found.is_none())
        })?;
        Ok(self.in_words(found, budget)?.pop())
    }

    /// The index in the order written of the first move that leaves and gains what `chosen` does.
    pub fn index_of(&self, chosen: &Move, budget: &Budget) -> Result<Option<usize>> {
        let gain = chosen.choice.gain();
        let after = chosen.after();
        let mut found = None;
        self.each_different_choice(budget, &mut |place, choice, meter| {
            meter.spend(self.bytes() / 4)?;
            if choice.gain() == gain && choice.moves_again() == chosen.again && self.after(&choice) == after {
                found = Some(place);
            }
            Ok(found.is_none())
        })?;
        Ok(found)
    }

    /// The move that leaves of each numbered heap the given parts. If it is not legal, the error says why.
    pub fn move_leaving(&self, changes: &[(usize, Vec<Natural>)], budget: &Budget) -> Result<Move> {
        let heaps = self.as_heaps().ok_or_else(|| Error::input("a move of a program is named by its number"))?;
        let (part, step) = heaps.legal_step(changes, budget)?;
        self.worded(Choice::of_step(part, step), &mut budget.lease(), &mut budget.meter())
    }

    /// Reads a legal move. An error says what is wrong.
    ///
    /// On heaps that is `2`, `2 from 1` or any words that a [`Move`] displays as. A move of a program is its number
    /// among the [`moves`](Self::moves), or its `text` or `words`.
    pub fn parse_move(&self, text: &str, budget: &Budget) -> Result<Move> {
        if let Some(heaps) = self.as_heaps() {
            return self.move_leaving(&heaps.read_changes(text, budget)?, budget);
        }
        let squeezed = |text: &str| text.to_lowercase().replace(' ', "");
        let found = match text.trim_end_matches(['.', ')']).parse() {
            Ok(number @ 1..=MOST_NUMBERED) => self.move_at(number - 1, budget)?,
            _ => {
                let typed = Some(squeezed(text));
                let mut moves = self.moves(MOST_NUMBERED, budget)?.into_iter();
                moves.find(|chosen| [&chosen.text, &chosen.words].iter().any(|it| it.as_deref().map(squeezed) == typed))
            }
        };
        found.ok_or_else(|| Error::input("there is no such move").with_help("type the number of a move"))
    }

    /// Visits each different move with its index, until `visit` returns false.
    fn each_different_choice(
        &self,
        budget: &Budget,
        visit: &mut dyn FnMut(usize, Choice, &mut Meter) -> Result<bool>,
    ) -> Result<()> {
        self.require_opening()?;
        if self.stated_ending(budget)?.is_some() {
            return Ok(());
        }
        let mut repeats = Repeats::new(budget);
        let mut count = 0;
        let visit_if_new = &mut |choice: Choice, meter: &mut Meter| {
            if !repeats.is_new(&choice)? {
                return Ok(true);
            }
            count += 1;
            visit(count - 1, choice, meter)
        };
        self.each_choice(&mut budget.meter(), visit_if_new).map(drop)
    }

    /// The `choices` as users get them.
    #[doc(hidden)]
    pub fn in_words(&self, choices: impl IntoIterator<Item = Choice>, budget: &Budget) -> Result<Vec<Move>> {
        let mut lease = budget.lease();
        let meter = &mut budget.meter();
        choices.into_iter().map(|choice| self.worded(choice, &mut lease, meter)).collect()
    }

    /// `lease` takes on the memory of the move.
    fn worded(&self, choice: Choice, lease: &mut Lease, meter: &mut Meter) -> Result<Move> {
        let part = &self.parts[choice.part];
        let mut chosen = Move {
            taking: None,
            text: None,
            words: None,
            again: choice.moves_again(),
            gain: self.has_gain().then(|| Integer(choice.gain())),
            game: None,
            heap: None,
            state: None,
            before: self.clone(),
            choice,
        };
        let text = match (part, &chosen.choice.action) {
            (Part::Heaps(group), Action::Step(step)) if !self.has_state() => {
                lease.grow(step.footprint(&group.heaps))?;
                let offset = self.groups().take(chosen.choice.part).map(|group| group.heaps.len()).sum();
                chosen.taking = Some(Taking::of(step, &group.heaps, offset));
                return Ok(chosen);
            }
            (Part::Heaps(group), Action::Step(step)) => {
                let words = Taking::of(step, &group.heaps, 0).to_string();
                words.split(", leaving").next().unwrap_or_default().to_owned()
            }
            (Part::Program(instance, rows), Action::Play { row, left, operands, .. }) => {
                chosen.heap = instance.program().is_heap.then_some(row + 1);
                let scope = instance.scope(&rows[*row].0, self.turn.is_second_player);
                chosen.words = words::of(instance, &scope, operands.as_ref(), left, meter)?;
                match operands {
                    Some(operands) => assignments::as_written(instance, operands),
                    None => assignments::differences(instance, &rows[*row].0, left),
                }
            }
            _ => unreachable!("a choice belongs to its part"),
        };
        let after = chosen.after();
        let bytes = 512 + 2 * after.bytes();
        lease.grow(bytes)?;
        meter.spend(bytes / 4)?;
        chosen.text = Some(text);
        chosen.game = (self.parts.len() > 1).then_some(chosen.choice.part + 1);
        chosen.state = Some(after.parts[chosen.choice.part].values());
        Ok(chosen)
    }
}

fn step_of(choice: &Choice) -> Option<&Step> {
    match &choice.action {
        Action::Step(step) => Some(step),
        Action::Play { .. } => None,
    }
}
