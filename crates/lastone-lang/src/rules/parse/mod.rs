//! Reads one-line rules. Their grammar is in `docs/rules.md`.

mod code;
mod formula;
mod moves;
mod spellings;
#[cfg(test)]
mod tests;

use lastone_base::budget::Budget;
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::input::typography;
use lastone_base::limits;
use lastone_base::phrase::nearest;

use super::{Moves, Rules, names};
use crate::expr::cursor::Cursor;
use crate::expr::family::Family;
use crate::expr::syntax::{self, AFTER_AN_AMOUNT, separated};
use crate::expr::{Name, Role, Sort, Var};
use crate::problem::parse::{Drafts, Source, masked};
use crate::problem::{Cast, Problem};
use crate::program::parse::{require_no_value, sort};

const MISERE: [&str; 3] = ["misere", "misère", "misÈre"];
const KEYWORDS: [&str; 15] = [
    "take",
    "any",
    "split",
    "unequal",
    "where",
    "divisors",
    "proper divisors",
    "powers of",
    "last",
    "most",
    "min",
    "max",
    "gcd",
    "isqrt",
    "misere",
];

pub fn rules(text: &str, budget: &Budget) -> Result<Rules> {
    read(text, budget).map(|(rules, ..)| rules)
}

/// The rules, their problem if they state one, and sentences about likely slips.
pub fn read(text: &str, budget: &Budget) -> Result<Read> {
    if text.len() > limits::RULES_BYTES {
        return Err(Error::limit(format!("the rules are longer than the limit of {} bytes", limits::RULES_BYTES)));
    }
    let code = masked(text);
    let folded = typography::fold(&code);
    // The second spelling is an e and a combining accent, which take as many bytes as its replacement.
    let lower = folded.as_str().to_ascii_lowercase().replace("mise\u{300}re", "misere  ");
    // Text that is rules as it stands has no statements, whatever its `given`s are called.
    let read = match bare_rules(lower.clone(), budget) {
        Err(error) if error.kind() == ErrorKind::Rules => {
            with_a_problem(&lower, &Source { text, folded: &folded }, budget).and_then(|found| found.ok_or(error))
        }
        read => read.map(|(rules, warnings)| (rules, None, warnings)),
    };
    read.map_err(|error| match error.span() {
        Some(span) => error.at(folded.source_span(span)),
        None => error,
    })
}

fn bare_rules(code: String, budget: &Budget) -> Result<(Rules, Vec<String>)> {
    let code = spellings::with_last_stone_as_a_clause(code)?;
    let mut cursor = Cursor::new(&code, budget);
    Ok((whole(&mut cursor, budget)?, cursor.warnings))
}

type Read = (Rules, Option<Problem>, Vec<String>);

fn with_a_problem(code: &str, source: &Source, budget: &Budget) -> Result<Option<Read>> {
    let mut drafts = Drafts::default();
    let Some(rest) = drafts.take_from(code, source, budget)? else { return Ok(None) };
    let (mut rules, warnings) = bare_rules(rest, budget)?;
    let mut problem = Problem::of(Cast::of_rules(&rules));
    rules.requirements = drafts.check(&mut problem, &[], budget)?;
    Ok(Some((rules, Some(problem), warnings)))
}

fn whole(cursor: &mut Cursor, budget: &Budget) -> Result<Rules> {
    givens(cursor)?;
    let misere = cursor.eat_any(&MISERE);
    if cursor.rest().is_empty() {
        return Err(Error::rules("the rules give no moves")
            .with_help("write amounts such as `1..3`, or a name such as `nim-game`"));
    }
    let mut rules = named_or_moves(cursor, budget)?;
    rules.misere = misere;
    rules.givens = cursor.givens.clone();
    let (mut opening, mut second) = (None, None);
    while !cursor.rest().is_empty() {
        if !cursor.is_on_a_new_line() & !cursor.eat(";") {
            return Err(unexpected_after_moves(cursor));
        }
        let start = cursor.at();
        if cursor.eat_any(&MISERE) {
            rules.misere = true;
        } else if cursor.eat("first move") {
            if clause(cursor, start, &mut opening)?.is_some_and(Moves::has_memory) {
                return Err(cursor.error_since(start, "the first move has no move before it, so no `last` or `most`"));
            }
        } else if cursor.eat("second player") {
            clause(cursor, start, &mut second)?;
        } else if !cursor.rest().is_empty() {
            let error = cursor.expected("`misere`, `first move …` or `second player …`");
            return Err(error.with_help("separate amounts with commas, and moves with `or`"));
        }
    }
    rules.opening = opening.or(rules.opening.take());
    rules.second = second;
    // A clause that repeats the main moves says nothing.
    rules.opening.take_if(|moves| *moves == rules.main);
    rules.second.take_if(|moves| *moves == rules.main);
    if rules.is_coupled() && rules.splits() {
        return Err(Error::rules(
            "moves on several heaps name the heaps by place, so they cannot be mixed with splitting",
        ));
    }
    if rules.all_moves().filter_map(Moves::heap_count).any(|count| Some(count) != rules.heap_count()) {
        return Err(Error::rules("the clauses are written for different numbers of heaps"));
    }
    Ok(rules)
}

fn named_or_moves(cursor: &mut Cursor, budget: &Budget) -> Result<Rules> {
    let start = cursor.at();
    let head = cursor.rest().split(';').next().unwrap_or_default().trim_end();
    let may_be_name = head.len() < 60 && head.chars().all(|c| c.is_alphabetic() || " -_'".contains(c));
    if let Some(definition) = names::rules_of(head).filter(|definition| may_be_name && *definition != head) {
        cursor.advance(head.len());
        return whole(&mut Cursor::new(definition, budget), budget);
    }
    let first_word = cursor.word();
    let main = moves::moves(cursor).and_then(|main| {
        if cursor.rest().is_empty() || cursor.rest().starts_with(';') || cursor.is_on_a_new_line() {
            Ok(main)
        } else {
            Err(unexpected_after_moves(cursor))
        }
    });
    main.map(|main| Rules { main, ..Rules::default() }).map_err(|error| {
        let games =
            names::named_games().iter().map(|game| game.name).chain(crate::shelf::shelf().iter().map(|game| game.name));
        let likeness_to_a_word = nearest(head, known_words()).map_or(0.0, |(_, likeness)| likeness);
        let starts_well = known_words().any(|word| word == first_word) || first_word == "moore";
        match nearest(head, games) {
            Some((name, likeness))
                if may_be_name
                    && likeness > likeness_to_a_word
                    && (!starts_well || likeness > 0.7)
                    && first_word != "moore" =>
            {
                Error::rules(format!("no game is named `{}`", excerpt(head)))
                    .at(start..start + head.len())
                    .with_help(format!("did you mean `{name}`?"))
            }
            _ => error,
        }
    })
}

fn clause<'a>(cursor: &mut Cursor, start: usize, slot: &'a mut Option<Moves>) -> Result<Option<&'a Moves>> {
    if slot.is_some() {
        return Err(cursor.error_since(start, "this clause is given twice").with_help("join its moves with `or`"));
    }
    cursor.eat(":");
    *slot = Some(moves::moves(cursor)?);
    Ok(slot.as_ref())
}

fn known_words() -> impl Iterator<Item = &'static str> {
    KEYWORDS.into_iter().chain(Family::NAMED.map(|(name, _)| name))
}

/// Reads the `given` statements that come first.
fn givens(cursor: &mut Cursor) -> Result<()> {
    while cursor.eat("given") {
        for (name, sort) in separated(cursor, given)? {
            let is_taken = Var::ALL
                .map(Var::name)
                .into_iter()
                .chain(known_words())
                .chain(AFTER_AN_AMOUNT)
                .any(|word| word == name.text)
                || cursor.givens.iter().any(|given| *given.text == *name.text);
            if is_taken {
                let error = Error::rules(format!("`{}` already has a meaning in these rules", excerpt(name.text)));
                return Err(error.at(name.span).with_help("choose another name, such as `m`"));
            }
            cursor.givens.push(Name::new(name.text, Role::Given(cursor.givens.len()), sort));
        }
        if !cursor.is_on_a_new_line() {
            cursor.expect(";").map_err(|error| error.with_help("write `given m; take 1..m`"))?;
        }
        cursor.eat(";");
    }
    Ok(())
}

fn given<'a>(cursor: &mut Cursor<'a>) -> Result<(syntax::Declared<'a>, Sort)> {
    let (name, sort) = (syntax::declared(cursor)?, sort(cursor)?);
    if sort == Sort::Lists || cursor.is_at("of") {
        let error = Error::rules("a string or a list of lists needs a program").at(name.span);
        return Err(error.with_help("state the game as one, as in `state n; move n -= k for k in 1..3`"));
    }
    require_no_value(cursor, &name).map(|()| (name, sort))
}

fn unexpected_after_moves(cursor: &Cursor) -> Error {
    let error = cursor.expected("`,`, `or`, `where` or `;`");
    let word = cursor.word();
    if MISERE.contains(&word) || ["first", "second"].contains(&word) {
        error.with_help("put `;` before a clause")
    } else if cursor.rest().starts_with(|c: char| c.is_ascii_digit()) {
        error.with_help("separate amounts with commas; the heaps are no part of the rules")
    } else if cursor.rest().starts_with(['&', '|']) {
        error.with_help("conditions are joined with `&&` and `||`")
    } else {
        error
    }
}
