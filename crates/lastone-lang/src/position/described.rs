//! Finds a program's move from a description, also among more moves than could ever be listed.

use dashu_base::{SquareRoot, UnsignedAbs};
use dashu_int::IBig;
use foldhash::HashSet;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result, excerpt};

use super::choices::{Action, Choice, Repeats};
use super::{Move, Part, Position, words};
use crate::expr::{Datum, Sort};
use crate::program::Program;
use crate::program::play::abridged;
use crate::value::Value;

/// A description is held against so many of the first moves, and as many that its numbers suggest.
const MOST_TRIED: usize = 2000;
/// So many numbers of the description, and of the position, suggest moves.
const MOST_NUMBERS: usize = 32;

impl Move {
    /// A program's move by all that it leaves and gains, as in `n = 5 on heap 2`. No other move has this text.
    pub fn in_full(&self) -> Option<String> {
        self.before.in_full(&self.choice)
    }

    /// The `words` of a program's move, or else its `text`, with its heap if there are several.
    pub fn label(&self) -> String {
        let words = self.words.as_ref().or(self.text.as_ref()).cloned().unwrap_or_default();
        let heap = self.heap.filter(|_| self.before.lone_row().is_none());
        words + &heap.map(|heap| format!(" on heap {heap}")).unwrap_or_default()
    }
}

impl Position {
    /// The legal move that `text` describes. On heaps that is as in [`parse_move`](Self::parse_move).
    ///
    /// For a program it is the move's `words` or `text`, enough of its words to tell it from the others, or the move
    /// [in full](Move::in_full). A bare number is a number in those words.
    pub fn move_described(&self, text: &str, budget: &Budget) -> Result<Move> {
        let [Part::Program(instance, rows)] = &self.parts[..] else { return self.parse_move(text, budget) };
        if self.stated_ending(budget)?.is_some() {
            return Err(Error::input("the game is over"));
        }
        let (typed, numbers) = read(text, budget);
        let held = rows.iter().flat_map(|(row, _)| row).flat_map(Datum::items).take(MOST_NUMBERS).collect_vec();
        let narrowed = words::narrowed(instance.program(), suggested(&numbers, &held));
        let choices =
            [self.first_choices(instance.tightened(), budget)?, self.first_choices(&narrowed, budget)?].concat();
        if let Some(exact) = choices.iter().find(|choice| self.in_full(choice).as_deref() == Some(text)) {
            return Ok(self.in_words([exact.clone()], budget)?.remove(0));
        }
        let mut moves = self.in_words(choices, budget)?;
        let example = moves.first().map(|first| format!("type a move like `{}`", excerpt(&first.label())));
        let is_said = |chosen: &Move| {
            let forms = [Some(chosen.label()), chosen.text.clone(), chosen.in_full()];
            forms.iter().flatten().any(|form| words_in(form) == typed)
        };
        if moves.iter().any(is_said) {
            moves.retain(is_said);
        } else {
            moves.retain(|chosen| !typed.is_empty() && is_part_of(&typed, &words_in(&chosen.label())));
        }
        let mut fitting = moves.into_iter().unique_by(Move::in_full);
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => Ok(only),
            (Some(one), Some(other)) => {
                let [one, other] = [one, other].map(|chosen| excerpt(&chosen.label()));
                let error = Error::input(format!("`{}` fits several moves", excerpt(text)));
                Err(error.with_help(format!("say more, as in `{one}` or `{other}`")))
            }
            _ => Err(Error::input(format!("no move was found for `{}`", excerpt(text)))
                .with_help(example.unwrap_or("the game is over".to_owned()))),
        }
    }

    /// The splits that [`moves`](Self::moves) leaves out, because an earlier one has the same parts in another order.
    pub fn mirrored_moves(&self, budget: &Budget) -> Result<Vec<Move>> {
        let [Part::Program(instance, _)] = &self.parts[..] else { return Ok(Vec::new()) };
        let (mut repeats, mut seen, mut mirrored) = (Repeats::new(budget), HashSet::default(), Vec::new());
        if instance.program().splits() {
            for choice in self.first_choices(instance.tightened(), budget)? {
                if seen.insert(self.in_full(&choice)) && !repeats.is_new(&choice)? {
                    mirrored.push(choice);
                }
            }
        }
        self.in_words(mirrored, budget)
    }

    fn first_choices(&self, program: &Program, budget: &Budget) -> Result<Vec<Choice>> {
        let (mut choices, mut lease) = (Vec::new(), budget.lease());
        self.each_choice_by(program, 0, &mut budget.meter(), &mut |choice, _| {
            lease.grow(choice.bytes())?;
            choices.push(choice);
            Ok(choices.len() < MOST_TRIED)
        })?;
        Ok(choices)
    }

    // Links to the page hold this text, so it never changes.
    fn in_full(&self, choice: &Choice) -> Option<String> {
        let (Part::Program(instance, rows), Action::Play { row, left, gain, .. }) =
            (&self.parts[choice.part], &choice.action)
        else {
            return None;
        };
        let mut changes = Vec::new();
        for (index, (variable, old)) in instance.program().variables.iter().zip(&rows[*row].0).enumerate() {
            let name = &variable.name.text;
            if index == 0 && !matches!(&left[..], [(_, copies)] if copies.is_one()) {
                let mut parts = left.iter().map(|(part, copies)| match copies.is_one() {
                    true => part[0].to_string(),
                    false => format!("{copies} of {}", part[0]),
                });
                changes.push(format!("{name} = [{}]", parts.join(", ")));
                continue;
            }
            let Some(new) = left.first().map(|(after, _)| &after[index]).filter(|new| *new != old) else { continue };
            if variable.name.sort == Sort::List && old.items().len() == new.items().len() {
                let places = (0..new.items().len()).filter(|place| old.items()[*place] != new.items()[*place]);
                changes.extend(places.map(|place| format!("{name}[{place}] = {}", new.items()[place])));
            } else {
                changes.push(format!("{name} = {new}"));
            }
        }
        let mut text = if changes.is_empty() { "pass".to_owned() } else { changes.join(", ") };
        text.extend((rows.len() > 1).then(|| format!(" on heap {}", row + 1)));
        text.extend((!gain.is_zero()).then(|| format!(" gain {gain}")));
        text.extend(choice.moves_again().then_some(" again"));
        Some(text)
    }
}

fn words_in(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || ",[]".contains(letter));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The words of `text`, with numbers such as `10^9` as a move would have them, and those numbers.
fn read(text: &str, budget: &Budget) -> (Vec<String>, Vec<IBig>) {
    let (mut words, mut numbers) = (Vec::new(), Vec::new());
    for word in words_in(text) {
        match Value::parse(&word, budget) {
            Ok(Value::Number(number)) => {
                words.extend(words_in(&abridged(&Datum::Number(number.0.clone()))));
                numbers.push(number.0);
            }
            _ => words.push(word),
        }
    }
    (words, numbers)
}

/// The values that a `for` may have in a move that speaks of `numbers`: themselves, their neighbours, how far they are
/// from those that the position has `held`, and the roots of those.
fn suggested(numbers: &[IBig], held: &[&IBig]) -> Vec<IBig> {
    let mut values = Vec::new();
    for number in numbers.iter().take(MOST_NUMBERS) {
        values.extend([number.clone(), number - 1, number + 1, number.unsigned_abs().sqrt().into()]);
        for distance in held.iter().map(|old| (*old - number).unsigned_abs()) {
            values.extend([distance.sqrt().into(), distance.into()]);
        }
    }
    values.into_iter().unique().collect()
}

/// Whether `some` are among `all`, in their order.
fn is_part_of(some: &[String], all: &[String]) -> bool {
    let mut rest = all.iter();
    some.iter().all(|word| rest.any(|other| other == word))
}
