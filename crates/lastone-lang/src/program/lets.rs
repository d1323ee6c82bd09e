//! The `let`s of a program. Reading writes them out, so they are kept only to show the rules as their author named them.

use foldhash::HashMap;
use itertools::Itertools;

use super::Program;
use crate::expr::build::replaced;
use crate::expr::check::{Definition, Use};
use crate::expr::{Expr, Name, Role, Sort};

#[derive(Clone, Debug, Default)]
pub struct Lets {
    /// Each name, and its definition as it was written: `down(way) = (way == 0) - (way == 1)`.
    definitions: Vec<(String, String)>,
    uses: Vec<Use>,
}

fn mentions(text: &str, name: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
}

/// `expr`, with each of the `known` parts by its name.
fn named(expr: &Expr, known: &HashMap<&Expr, Name>) -> Expr {
    replaced(expr, &|part| known.get(part).cloned().map(Expr::Name)).unwrap_or_else(|_| expr.clone())
}

impl Lets {
    /// The spans of the `definitions` are in `text`.
    pub(super) fn new(definitions: &[Definition], mut uses: Vec<Use>, text: &str) -> Self {
        let written = |it: &Definition| text[it.name.span.start..it.body.span.end].split_whitespace().join(" ");
        // A constant or a bare name is as short as its use, and may stand elsewhere for something else.
        uses.retain(|it| !it.meaning.is_closed() && it.meaning.children().next().is_some());
        Self { definitions: definitions.iter().map(|it| (it.name.text.to_owned(), written(it))).collect(), uses }
    }

    /// `program` with each use by its name, and the definitions that this needs. It serves for display alone.
    pub fn named_in(&self, program: &Program) -> (Program, Vec<String>) {
        let mut known = HashMap::default();
        for Use { name, arguments, meaning } in &self.uses {
            let listed = arguments.iter().map(|argument| named(argument, &known)).join(",");
            let text = if arguments.is_empty() { name.clone() } else { format!("{name}({listed})") };
            let sort = if meaning.is_list() { Sort::List } else { Sort::Number };
            known.entry(meaning).or_insert(Name::new(&text, Role::Local, sort));
        }
        let shown = program.map(&mut |expr| Ok(named(expr, &known))).unwrap_or_else(|_| program.clone());
        let (mut text, mut is_needed) = (shown.to_string(), vec![false; self.definitions.len()]);
        while let Some(index) =
            (0..is_needed.len()).find(|&index| !is_needed[index] && mentions(&text, &self.definitions[index].0))
        {
            is_needed[index] = true;
            text += &format!(" {}", self.definitions[index].1);
        }
        let needed = self.definitions.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed);
        (shown, needed.map(|((_, definition), _)| definition.clone()).collect())
    }
}

#[cfg(test)]
mod tests {
    use lastone_base::budget::Budget;

    use crate::ruleset::Ruleset;
    use crate::shelf::shelf;

    fn game(text: &str) -> Ruleset {
        Ruleset::parse(text, &Budget::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
    }

    #[test]
    fn rules_are_shown_by_the_names_of_their_lets() {
        let text = "state n; let half = n / 2; let top(x) = max(x, half); let idle = n + 7; move n -= top(1)";
        assert_eq!(
            game(text).text_with_lets(),
            "state n; move n -= top(1); let half = n / 2; let top(x) = max(x, half)"
        );
    }

    #[test]
    fn what_is_shown_is_the_same_game() {
        for shelved in shelf() {
            let game = game(shelved.text);
            assert_eq!(self::game(&game.text_with_lets()).to_string(), game.to_string());
        }
    }
}
