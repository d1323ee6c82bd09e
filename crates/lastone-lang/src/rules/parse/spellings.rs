//! Ways that books and problem statements have of writing rules, and the ones among them that could be misread.

use dashu_int::UBig;
use lastone_base::error::{Error, Result, excerpt};
use lastone_base::input::literal::count_digits;

use super::formula::quantity;
use crate::expr::cursor::Cursor;
use crate::expr::{Expr, Var};
use crate::rules::ranges::Ranges;

/// `2,4,...,20` is written out, so it has a limit of its own.
const LONGEST_PROGRESSION: u64 = 10_000;

/// Turns `last stone loses` into `; misere`, and `last stone wins` into spaces. Every other byte keeps its place.
pub(super) fn with_last_stone_as_a_clause(mut text: String) -> Result<String> {
    for (thing, verb) in itertools::iproduct!(["stone", "coin", "move", "player"], ["loses", "wins"]) {
        let phrase = format!("last {thing} {verb}");
        let Some(at) = text.find(&phrase) else { continue };
        if verb == "wins" && super::MISERE.iter().any(|word| text.contains(word)) {
            return Err(Error::rules("the rules are also misère, where the last move loses").at(at..at + phrase.len()));
        }
        let before = ["the", "(", "and", ",", ";", "."]
            .into_iter()
            .fold(text[..at].trim_end(), |before, word| before.strip_suffix(word).unwrap_or(before).trim_end());
        let closers = if text[before.len()..at].contains('(') { ")." } else { "." };
        let end = text.len() - text[at + phrase.len()..].trim_start_matches(|c| closers.contains(c)).len();
        let (start, clause) = (before.len(), if verb == "loses" { "; misere" } else { "" });
        text.replace_range(start..end, &format!("{clause:width$}", width = end - start));
    }
    Ok(text)
}

/// Reads the `S=` of `S={1,3,4}` and the like, and the opening brackets. Returns the closing ones, in order.
pub(super) fn open_set(cursor: &mut Cursor) -> Vec<&'static str> {
    let (start, name) = (cursor.at(), cursor.name());
    let is_set = ["s", "a", "subtraction"].contains(&name) && !cursor.givens.iter().any(|given| *given.text == *name);
    if is_set {
        cursor.advance(name.len());
        cursor.eat("set");
        cursor.eat("=");
    }
    let of_a_call = (is_set && cursor.eat("(")).then_some(")");
    let of_a_set = [("{", "}"), ("[", "]")].into_iter().find_map(|(open, close)| cursor.eat(open).then_some(close));
    let closers: Vec<_> = of_a_set.into_iter().chain(of_a_call).collect();
    if closers.is_empty() && is_set {
        cursor.go_back(start);
    }
    closers
}

/// Reads what follows the dots in `1,2,...,10`. `before` is the items so far, and `start` where they began.
pub(super) fn after_dots(cursor: &mut Cursor, start: usize, before: &[Ranges]) -> Result<Progression> {
    cursor.eat(",");
    let is_endless = cursor.rest().is_empty() || cursor.rest().starts_with(['}', ']', ')', ';']);
    let last = (!is_endless).then(|| quantity(cursor)).transpose()?;
    let unclear = || {
        cursor.error_since(start, "it is not clear what the dots stand for").with_help(
            "they continue even steps up to a last amount, as in `2,4,...,10`; or name a family, such as `powers of 2`",
        )
    };
    let single = |item: &Ranges| item.largest().filter(|largest| item.runs() == [(largest.clone(), largest.clone())]);
    let amounts: Vec<UBig> = before.iter().map(single).collect::<Option<_>>().ok_or_else(unclear)?;
    let step = match &amounts[..] {
        [_] => UBig::ONE,
        [first, second, ..] if first < second => second - first,
        _ => return Err(unclear()),
    };
    let (first, reached) = (&amounts[0], &amounts[amounts.len() - 1]);
    if amounts.windows(2).any(|pair| &pair[0] + &step != pair[1]) {
        return Err(unclear());
    } else if step.is_one() {
        return Ok(Progression::Range(Expr::Number(reached.clone().into()), last.unwrap_or(Expr::Var(Var::Heap))));
    }
    let last = last.as_ref().and_then(|last| last.constant()?.as_ubig()).filter(|last| *last > reached);
    let steps = last
        .filter(|last| ((*last - first) % &step).is_zero())
        .and_then(|last| u64::try_from((last - first) / &step).ok());
    let steps = steps.ok_or_else(unclear)?;
    if steps > LONGEST_PROGRESSION {
        let error = cursor.error_since(start, format!("the dots stand for more than {LONGEST_PROGRESSION} amounts"));
        return Err(error.with_help("write a range and a condition, as in `2..10^6 where k%2==0`"));
    }
    cursor.lease.grow(4 * steps * (lastone_base::natural::bytes_outside(&(first + &step * steps)) + 32))?;
    Ok(Progression::Amounts(Ranges::new(
        (0..=steps).map(|index| first + &step * index).map(|it| (it.clone(), it)).collect(),
        None,
    )))
}

pub(super) enum Progression {
    Range(Expr, Expr),
    Amounts(Ranges),
}

/// The whole of `1,200`, if the range that was just read ends with its `1`.
pub(super) fn thousands_at_the_end(cursor: &Cursor, start: usize) -> Option<String> {
    let range = cursor.text_since(start);
    let end = &range[range.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let mut rest = cursor.rest();
    while let Some(group) = rest.strip_prefix(',').filter(|group| count_digits(group.as_bytes()) == 3) {
        rest = &group[3..];
    }
    let groups = &cursor.rest()[..cursor.rest().len() - rest.len()];
    (cursor.is_joined() && (1..=3).contains(&end.len()) && !groups.is_empty()).then(|| format!("{end}{groups}"))
}

/// Refuses `1 to 1,200`, since a range in words is prose, where commas mark thousands.
pub(super) fn require_no_thousands(cursor: &Cursor, start: usize) -> Result<()> {
    let Some(number) = thousands_at_the_end(cursor, start) else { return Ok(()) };
    let (end, shown) = (cursor.at() + number.len() - number.find(',').unwrap_or(0), excerpt(&number));
    let help = format!("write `{}` for one, or `{}` for several", shown.replace(',', ""), shown.replace(',', ", "));
    Err(Error::rules(format!("`{shown}` may be one number or several")).at(start..end).with_help(help))
}

/// Refuses `1-n/2`, which as a difference is hardly ever a move, and warns of `2-n/2`.
pub(super) fn require_no_dashed_range(cursor: &mut Cursor, start: usize, amount: &Expr) -> Result<()> {
    let Some((first, last)) = cursor.text_since(start).split_once('-') else { return Ok(()) };
    let is_plain = |c: char| c.is_alphanumeric() || " */^+-()".contains(c);
    if amount.constant().is_some() || first.trim().parse::<u64>().is_err() || !last.chars().all(is_plain) {
        return Ok(());
    }
    let (shown, range) = (excerpt(cursor.text_since(start)), excerpt(&format!("{}..{}", first.trim(), last.trim())));
    if first.trim() == "1" {
        let error = cursor.error_since(start, format!("`{shown}` may be a range or a difference"));
        return Err(error.with_help(format!("for the range, write `{range}`")));
    } else if amount.uses(Var::Heap) && !first.ends_with(' ') {
        cursor.warn(format!("`{shown}` is read as a difference; for a range write `{range}`"));
    }
    Ok(())
}
