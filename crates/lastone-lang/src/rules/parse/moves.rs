//! Reads one player's moves.

use dashu_int::{IBig, UBig};
use lastone_base::error::{ErrorKind, Result, excerpt};
use lastone_base::natural::clamped;
use lastone_kernels::code::{Code, Digit};

use super::code::code;
use super::formula::{amounts, condition, quantity};
use super::spellings::{self, Progression};
use crate::expr::cursor::Cursor;
use crate::expr::family::Family;
use crate::expr::{Expr, Var};
use crate::rules::amounts::{Amounts, Formula, Term};
use crate::rules::ranges::Ranges;
use crate::rules::vectors::Vector;
use crate::rules::{Coupling, Moves, normalise};

pub(super) fn moves(cursor: &mut Cursor) -> Result<Moves> {
    if let Some(code) = code(cursor)? {
        return normalise::code(code, &mut cursor.meter);
    }
    if let Some(moves) = coupled_by_name(cursor)? {
        return Ok(moves);
    }
    let start = cursor.at();
    let (mut terms, mut vectors, mut split) = (Vec::<Term>::new(), Vec::new(), None);
    let mut follows_any_but = false;
    loop {
        let move_start = cursor.at();
        if cursor.eat("split") {
            split = Some(cursor.eat_any(&["unequal", "unequally"]) & split.unwrap_or(true));
            follows_any_but = false;
        } else {
            let says_take = cursor.eat_any(&["take", "remove"]);
            let term = take(cursor, &mut vectors)?;
            if follows_any_but && !says_take {
                let error =
                    cursor.error_since(move_start, "after `any but`, `or` would allow this amount, not forbid it");
                return Err(error.with_help("list the exceptions with a comma: `any but 1, 2`"));
            }
            follows_any_but = term.as_ref().is_some_and(|term| term.excluded && term.condition.is_none());
            terms.extend(term);
        }
        if !cursor.eat_any(&["or", ", or"]) {
            break;
        }
    }
    if vectors.iter().any(|vector| vector.parts.len() != vectors[0].parts.len()) {
        return Err(cursor
            .error_since(start, "the vectors differ in length")
            .with_help("give each one part for every heap"));
    }
    vectors.sort();
    vectors.dedup();
    Ok(Moves {
        amounts: normalise::amounts(terms, &mut cursor.meter)?,
        code: Code::new(split.map(|unequal| Digit::new(4, unequal)).into_iter().collect(), Vec::new()),
        coupling: (!vectors.is_empty()).then_some(Coupling::Vectors(vectors)),
    })
}

fn coupled_by_name(cursor: &mut Cursor) -> Result<Option<Moves>> {
    let start = cursor.at();
    let coupling = if cursor.eat("euclid") {
        Coupling::Euclid
    } else if cursor.eat("staircase") {
        Coupling::Staircase
    } else if cursor.eat("moore") {
        cursor.eat_any(&["-", "_"]);
        let most = quantity(cursor).ok().and_then(|most| most.constant()?.as_ubig().map(clamped));
        match most.unwrap_or(0) {
            0 => {
                let error = cursor.error_since(start, "`moore` needs the most heaps that a move may touch, 1 or more");
                return Err(error.with_help("write `moore 2`"));
            }
            1 => return Ok(Some(Moves::of_amounts(Amounts::of_constants(Ranges::starting_at(1))))),
            most => Coupling::Moore(most),
        }
    } else {
        return Ok(None);
    };
    Ok(Some(Moves { coupling: Some(coupling), ..Moves::default() }))
}

/// Reads amounts and their condition. Vectors go to `vectors`, and anything else is returned.
fn take(cursor: &mut Cursor, vectors: &mut Vec<Vector>) -> Result<Option<Term>> {
    let start = cursor.at();
    let mut tuples = Vec::new();
    while let Some(parts) = tuple(cursor)? {
        tuples.push(parts);
        if !another_follows(cursor) {
            break;
        } else if !cursor.rest().starts_with('(') {
            return Err(cursor.expected("another vector").with_help("join vectors and plain amounts with `or`"));
        }
    }
    let term = if tuples.is_empty() { Some(list(cursor)?) } else { None };
    cursor.eat_any(&["stones", "stone", "coins", "coin"]);
    let condition = cursor.eat_any(&["where", "if"]).then(|| condition(cursor)).transpose()?;
    for parts in tuples {
        cursor.lease.grow(128 * condition.as_ref().map_or(1, Expr::operators) as u64)?;
        let vector = Vector { condition: condition.clone(), parts };
        if vector.uses(Var::Heap) {
            let error = cursor.error_since(start, "a vector acts on several heaps, so `n` has no meaning in it");
            return Err(error.with_help("use `k`, as in `(k,2*k)`"));
        }
        vectors.push(vector);
    }
    Ok(term.map(|term| Term { condition, ..term }))
}

/// Reads a comma, unless it is the one in `1, 2, or 3`.
fn another_follows(cursor: &mut Cursor) -> bool {
    let start = cursor.at();
    if cursor.eat(", or") {
        cursor.go_back(start);
        return false;
    }
    cursor.eat(",")
}

/// Reads `(a, b, …)`, if that comes next and is not a formula in brackets.
fn tuple(cursor: &mut Cursor) -> Result<Option<Vec<Expr>>> {
    let (start, depth) = (cursor.at(), cursor.depth);
    if !cursor.eat("(") {
        return Ok(None);
    }
    let mut parts = match quantity(cursor) {
        Ok(first) if cursor.rest().starts_with(',') => vec![first],
        Err(error) if error.kind() != ErrorKind::Rules => return Err(error),
        _ => {
            cursor.go_back(start);
            cursor.depth = depth;
            return Ok(None);
        }
    };
    while cursor.eat(",") {
        parts.push(quantity(cursor)?);
    }
    if !cursor.eat(")") {
        return Err(cursor.expected("`,` or `)`"));
    }
    if parts.iter().map(Expr::constant).sum::<Option<IBig>>().is_some_and(|total| total < IBig::ONE) {
        let error = cursor.error_since(start, "this vector does not lower the total, so the game may never end");
        return Err(error.with_help("make its parts add up to 1 or more"));
    }
    Ok(Some(parts))
}

fn list(cursor: &mut Cursor) -> Result<Term> {
    let mut term = Term { excluded: cursor.eat_any(&["any but", "any except", "all but"]), ..Term::default() };
    let closers = spellings::open_set(cursor);
    let start = cursor.at();
    let mut constants = Vec::new();
    loop {
        if cursor.eat_any(&["...", ".."]) {
            let before = if term.formulas.is_empty() && term.families.is_empty() { &constants[..] } else { &[] };
            match spellings::after_dots(cursor, start, before)? {
                Progression::Amounts(amounts) => constants.push(amounts),
                Progression::Range(first, last) => {
                    constants.extend(range(cursor, start, first, Some(last), &mut term)?)
                }
            }
        } else {
            constants.extend(item(cursor, &mut term)?);
        }
        if !(another_follows(cursor) | cursor.eat("and")) {
            break;
        }
    }
    if let Some(close) = closers.into_iter().find(|close| !cursor.eat(close)) {
        return Err(cursor.expected(&format!("`,` or `{close}`")));
    }
    term.constants = Ranges::union(constants);
    Ok(term)
}

/// Reads one item. Constants are returned, and anything else goes to `term`.
fn item(cursor: &mut Cursor, term: &mut Term) -> Result<Option<Ranges>> {
    let start = cursor.at();
    if cursor.eat("any") {
        return Ok(Some(Ranges::starting_at(1)));
    } else if cursor.eat("divisors") {
        term.formulas.push(Formula::Divisors);
    } else if cursor.eat("proper divisors") {
        term.formulas.push(Formula::ProperDivisors);
    } else if cursor.eat("powers of") {
        let base = quantity(cursor)?.constant().and_then(IBig::as_ubig).filter(|base| **base > UBig::ONE).cloned();
        let base = base.ok_or_else(|| cursor.error_since(start, "`powers of` needs a constant base of 2 or more"))?;
        term.families.push(Family::PowersOf(base));
    } else if let Some((_, family)) = Family::NAMED.into_iter().find(|(name, _)| cursor.eat(name)) {
        term.families.push(family);
    } else {
        let (first, last) = bounds(cursor)?;
        return range(cursor, start, first, last, term);
    }
    Ok(None)
}

fn range(cursor: &Cursor, start: usize, first: Expr, last: Option<Expr>, term: &mut Term) -> Result<Option<Ranges>> {
    amounts_between(first, last, term).map_err(|(cause, help)| {
        cursor.error_since(start, format!("`{}` {cause}", excerpt(cursor.text_since(start)))).with_help(help)
    })
}

fn bounds(cursor: &mut Cursor) -> Result<(Expr, Option<Expr>)> {
    let start = cursor.at();
    if cursor.eat_any(&["at most", "up to"]) {
        let last = quantity(cursor)?;
        return spellings::require_no_thousands(cursor, start).map(|()| (Expr::Number(IBig::ONE), Some(last)));
    } else if cursor.eat("at least") {
        let first = quantity(cursor)?;
        return spellings::require_no_thousands(cursor, start).map(|()| (first, Some(Expr::Var(Var::Heap))));
    }
    let first = amounts(cursor, !cursor.givens.is_empty())?;
    if first.is_list() {
        let is_given = first.depends_only_on(&|_| true) && !first.is_closed();
        let error = || cursor.error_since(start, "a list of amounts depends on `given`s alone");
        return if is_given { Ok((first, None)) } else { Err(error().with_help("write `any where k in …`")) };
    }
    if cursor.eat("to") {
        let last = quantity(cursor)?;
        return spellings::require_no_thousands(cursor, start).map(|()| (first, Some(last)));
    } else if cursor.eat_any(&["..=", "...", ".."]) {
        let last = quantity(cursor)?;
        if let Some(number) = spellings::thousands_at_the_end(cursor, start).filter(|_| first == last) {
            let (shown, joined) = (excerpt(&number), excerpt(&number.replace(',', "")));
            cursor.warn(format!("the comma in `{shown}` separates amounts; for one number write `{joined}`"));
        }
        return Ok((first, Some(last)));
    }
    // A whole item of two plain numbers, `1-3`, is a range and no subtraction.
    let plain =
        |text: &str| text.trim().replace('_', "").parse::<UBig>().ok().map(|number| Expr::Number(number.into()));
    let ends =
        cursor.text_since(start).split_once('-').and_then(|(first, last)| Some((plain(first)?, Some(plain(last)?))));
    match ends {
        Some(ends) => spellings::require_no_thousands(cursor, start).map(|()| ends),
        None => spellings::require_no_dashed_range(cursor, start, &first).map(|()| (first, None)),
    }
}

fn amounts_between(
    first: Expr,
    last: Option<Expr>,
    term: &mut Term,
) -> Result<Option<Ranges>, (&'static str, &'static str)> {
    let ends = [&first, last.as_ref().unwrap_or(&first)];
    if ends.iter().any(|end| end.uses(Var::Amount)) {
        let help = "name a family such as `squares`, or write a condition: `any where k%3 != 0`";
        return Err(("uses k, which is the amount itself", help));
    }
    match ends.map(Expr::constant) {
        ends if ends.iter().flatten().any(|end| **end < IBig::ONE) => {
            Err(("takes less than 1, and a move must take something", "amounts start at 1"))
        }
        [Some(first), Some(last)] if first > last => {
            Err(("is a range that runs backwards", "put the smaller end first: `1..3`"))
        }
        [Some(first), Some(last)] => {
            Ok(Some(Ranges::new(first.as_ubig().cloned().zip(last.as_ubig().cloned()).into_iter().collect(), None)))
        }
        _ => {
            term.formulas.push(match last {
                Some(last) => Formula::Range(first, last),
                None => Formula::One(first),
            });
            Ok(None)
        }
    }
}
