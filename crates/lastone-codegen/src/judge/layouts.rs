//! The layouts and the words of `--main`, as the `input` and the `output` that they are short for.

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_base::input::Layout;
use lastone_lang::expr::build::{by, minus};
use lastone_lang::expr::{Expr, Name, Op, Role, Sort};
use lastone_lang::problem::{Cases, Item, Output, OutputWord, Problem, Segment, Text};
use lastone_lang::ruleset::Ruleset;

use super::{Callee, Judge};
use crate::model::{Translator, written};
use crate::options::Returns;
use crate::pseudocode::Draft;
use crate::pseudocode::languages::comment_lines;

/// A count that is not read, since it is the number of words in the line.
pub(super) const WORDS_IN_THE_LINE: &str = "line__length";
/// What an output calls the result of `winning_move`.
pub(super) const MOVE: &str = "move__";

fn count(text: &str) -> Name {
    Name::new(text, Role::Local, Sort::Number)
}

/// The items of one position, what is refused in them, and both in words.
#[derive(Default)]
struct Position {
    items: Vec<Item>,
    refusals: Vec<(String, String)>,
    words: Vec<String>,
}

/// Writes `main`, and returns a sentence on what it reads. Only `given`s and what `has_coins` may be negative.
pub(crate) fn write(
    code: &mut Draft,
    game: &Ruleset,
    layout: Layout,
    words: Option<&[String; 3]>,
    returns: Returns,
    has_coins: bool,
) -> Result<String> {
    let callee = Callee::of(code, returns)?;
    let input = |(name, kind): &(String, String)| {
        let sort = [Sort::Number, Sort::List, Sort::Lists][kind.matches('[').count()];
        Name::new(name.trim_start_matches('$'), Role::Given(0), sort)
    };
    let arguments = callee.parameters.iter().map(input).collect_vec();
    let declared = game.program().map(|_| game.problem().inputs()).unwrap_or_default();
    let in_order =
        arguments.iter().sorted_by_key(|name| declared.iter().position(|own| own.text == name.text)).collect_vec();
    let is_in_lines = matches!(layout, Layout::Lines | Layout::Counted | Layout::Ended);
    let mut position = position(code, &in_order, count(if is_in_lines { WORDS_IN_THE_LINE } else { "size__" }));
    let signed = game
        .program()
        .iter()
        .flat_map(|program| &program.variables)
        .filter(|own| own.is_signed)
        .map(|own| &own.name)
        .collect_vec();
    for name in in_order.iter().filter(|_| !has_coins) {
        if game.givens().iter().chain(signed.iter().copied()).all(|own| own.text != name.text) {
            position.refuse_negative(name);
        }
    }
    let (format, counts) = format(layout, position.items);
    let problem = Problem { output: outputs(&callee, words, returns), ..Problem::default() };
    let judge = Judge { game, problem: &problem, callee, arguments, refusals: position.refusals, period: None };
    judge.write_main(code, &format, layout != Layout::Ended && layout != Layout::Lines)?;
    Ok(format!("It reads {counts}. A position is `{}`.", position.words.join(" ")))
}

fn format(layout: Layout, items: Vec<Item>) -> (Vec<Item>, &'static str) {
    let positions = count("positions__");
    let cases = |count, ends_at_zeros| Item::Cases(Cases { count, items: items.clone(), ends_at_zeros });
    let counted = vec![Item::Number(positions.clone()), cases(Some(Expr::Name(positions)), false)];
    match layout {
        Layout::Lines => (vec![cases(None, false)], "one position a line"),
        Layout::Ended => (vec![cases(None, true)], "one position a line, up to a line of zeros"),
        Layout::Counted => (counted, "the number of positions, and then one a line"),
        Layout::Sized => (counted, "the number of positions, and then each after its length"),
        Layout::Single => (items, "one position, after its length"),
    }
}

/// A position of `size` numbers. The last list takes those that the others leave, and each earlier one has a length.
///
/// Beside a list of lists, every list has a length.
fn position(code: &mut Draft, inputs: &[&Name], size: Name) -> Position {
    let mut position = Position::default();
    let has_rows = inputs.iter().any(|name| name.sort == Sort::Lists);
    let last_list = inputs.iter().rposition(|name| name.is_list()).filter(|_| !has_rows);
    let mut left = by(Op::Sub, &Expr::Name(size.clone()), (inputs.len() - usize::from(last_list.is_some())) as u64);
    position.items.push(Item::Number(size));
    for (place, &name) in inputs.iter().enumerate() {
        let (text, length) = (&name.text, count(&format!("{}__length", name.text)));
        let counted = vec![Item::Number(length.clone()), Item::List(name.clone(), Some(Expr::Name(length.clone())))];
        let (items, words) = match name.sort {
            Sort::Number => (vec![Item::Number(name.clone())], text.to_string()),
            Sort::Lists => {
                let rows = count(&format!("{text}__rows"));
                (
                    vec![Item::Number(rows.clone()), Item::Times(Expr::Name(rows), counted)],
                    format!("len({text}) (len(row) row...)..."),
                )
            }
            _ if last_list == Some(place) => (vec![Item::List(name.clone(), Some(left.clone()))], format!("{text}...")),
            _ => {
                left = minus(&left, &Expr::Name(length.clone()));
                position.refuse_negative(&length);
                (counted, format!("len({text}) {text}..."))
            }
        };
        position.items.extend(items);
        position.words.push(words);
    }
    let left = Translator::new(code).value(&left);
    let test = match last_list {
        _ if has_rows => return position,
        Some(_) => format!("{left} < {}", u8::from(inputs.len() > 1)),
        None => format!("{left} != 0"),
    };
    let shape = comment_lines(&position.words.join(" ")).join(" ");
    position.refusals.insert(0, (test, format!("a position must be {shape}")));
    position
}

impl Position {
    fn refuse_negative(&mut self, name: &Name) {
        let test =
            if name.is_list() { format!("any_negative({})", written(name)) } else { format!("{} < 0", written(name)) };
        let label = comment_lines(&name.text.replace("__", " ")).join(" ");
        self.refusals.push((test, format!("{label} must not be negative")));
    }
}

fn outputs(callee: &Callee, words: Option<&[String; 3]>, returns: Returns) -> Vec<Output> {
    let value = match returns {
        Returns::Move => {
            Name::new(MOVE, Role::Local, if callee.result.starts_with('[') { Sort::List } else { Sort::Number })
        }
        Returns::Grundy => OutputWord::Grundy.name(),
        Returns::Lead if words.is_none() => OutputWord::Lead.name(),
        Returns::Lead | Returns::Winner => {
            let usual = ["first", "second", "tie"].map(str::to_owned);
            let [first, second, tie] = words.unwrap_or(&usual);
            let output = |word: &String, case: Option<OutputWord>| Output {
                text: Text { segments: vec![Segment::Literal(word.clone())], is_quoted: true },
                condition: case.map(|case| Expr::Name(case.name())),
            };
            return vec![
                output(first, Some(OutputWord::Wins)),
                output(tie, Some(OutputWord::Ties)),
                output(second, None),
            ];
        }
    };
    vec![Output { text: Text::of_value(Expr::Name(value)), condition: None }]
}
