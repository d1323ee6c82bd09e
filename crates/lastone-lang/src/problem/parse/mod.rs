//! Reads the statements of a problem. Their grammar is in `docs/problems.md`.

mod check;
mod check_input;
mod formula;
mod quotes;

use std::ops::Range;

pub use check::checked_text;
use itertools::Itertools;
use lastone_base::budget::Budget;
use lastone_base::error::{Error, Result};
use lastone_base::limits;
pub use quotes::{DraftText, Source, masked, text};

use super::{Alphabet, Measure};
use crate::expr::cursor::{Cursor, LINE_ENDS};
use crate::expr::syntax::{self, Declared, Form, Syntax, separated, too_deep};
use quotes::DraftSegment;

pub const STATEMENTS: [&str; 6] = ["require", "limit", "input", "function", "output", "show"];

/// The statements as they were written.
#[derive(Default)]
pub struct Drafts<'a> {
    requirements: Vec<Syntax<'a>>,
    limits: Vec<DraftLimit<'a>>,
    input: Option<(Range<usize>, Vec<DraftItem<'a>>)>,
    function: Option<DraftFunction<'a>>,
    outputs: Vec<(DraftText<'a>, Option<Syntax<'a>>)>,
    show: Option<DraftText<'a>>,
}

struct DraftLimit<'a> {
    name: Declared<'a>,
    measure: Measure,
    ends: [Syntax<'a>; 2],
}

struct DraftFunction<'a> {
    name: String,
    span: Range<usize>,
    arguments: Vec<(String, Declared<'a>)>,
}

enum DraftItem<'a> {
    /// With what stands in each pair of square brackets.
    Name(Declared<'a>, Vec<Option<Syntax<'a>>>),
    Times(Syntax<'a>, Vec<DraftItem<'a>>),
    Cases {
        span: Range<usize>,
        count: Option<Syntax<'a>>,
        items: Vec<DraftItem<'a>>,
        ends_at_zeros: bool,
    },
}

impl<'a> Drafts<'a> {
    pub fn count(&self) -> usize {
        self.requirements.len() + self.limits.len() + self.outputs.len()
    }

    /// Reads the statement that comes next, which starts with one of [`STATEMENTS`].
    pub fn read(&mut self, cursor: &mut Cursor<'a>, source: &Source) -> Result<()> {
        let (start, word) = (cursor.at(), cursor.name());
        cursor.advance(word.len());
        let keyword = cursor.since(start);
        let is_repeated = match word {
            "require" => syntax::expression(cursor).map(|test| self.requirements.push(test)).map(|()| false)?,
            "limit" => separated(cursor, limit).map(|limits| self.limits.extend(limits)).map(|()| false)?,
            "output" => output(cursor, source).map(|output| self.outputs.push(output)).map(|()| false)?,
            "input" => self.input.replace((keyword.clone(), items(cursor, &mut 0)?)).is_some(),
            "function" => self.function.replace(function(cursor, source)?).is_some(),
            _ => self.show.replace(quotes::text_or_value(cursor, source)?).is_some(),
        };
        if is_repeated {
            return Err(Error::rules(format!("`{word}` is stated twice")).at(keyword).with_help("keep one of the two"));
        }
        Ok(())
    }

    /// Reads the statements that follow the moves of one-line rules, and returns the rules without them, if there are any.
    pub fn take_from(&mut self, code: &'a str, source: &Source, budget: &'a Budget) -> Result<Option<String>> {
        let is_a_gap = |letter: char| letter == ';' || letter.is_whitespace();
        let (mut rules, mut has_moves, mut has_statements) = (String::new(), false, false);
        let cursor = &mut Cursor::new(code, budget);
        cursor.is_program = true;
        while rules.len() < code.len() {
            let start = code.len() - code[rules.len()..].trim_start_matches(is_a_gap).len();
            cursor.go_back(start);
            let word = cursor.name();
            if has_moves && word == "score" {
                let error = Error::rules("`score` needs a program").at(start..start + word.len());
                return Err(error.with_help("state the game as one, as in `state n; move n -= k for k in 1..3`"));
            } else if has_moves && STATEMENTS.contains(&word) {
                self.read(cursor, source)?;
                if !cursor.rest().is_empty() && !cursor.is_on_a_new_line() && !cursor.is_at(";") {
                    return Err(cursor.expected("the end of the statement").with_help("put `;` between statements"));
                } else if self.count() > limits::STATEMENTS {
                    return Err(Error::limit(format!(
                        "the rules have more than the limit of {} statements",
                        limits::STATEMENTS
                    )));
                }
                rules += &" ".repeat(cursor.since(start).end - rules.len());
                has_statements = true;
            } else {
                let len = code[start..].find([';', LINE_ENDS[0], LINE_ENDS[1]]);
                rules += &code[rules.len()..len.map_or(code.len(), |len| start + len)];
                has_moves |= word != "given";
            }
        }
        Ok(has_statements.then_some(rules))
    }
}

fn limit<'a>(cursor: &mut Cursor<'a>) -> Result<DraftLimit<'a>> {
    let helped = |error: Error| error.with_help("write `limit n in 1..10^9`, or `limit len(a) in 1..100`");
    let (mut name, mut measure) = (syntax::declared(cursor).map_err(helped)?, Measure::Entries);
    if name.text == "len" && cursor.eat("(") {
        (name, measure) = (syntax::declared(cursor)?, Measure::Length);
        if cursor.eat("[") {
            cursor.expect("]").map_err(|error| error.with_help("bound each row with `len(g[])`"))?;
            measure = Measure::RowLength;
        }
        cursor.expect(")")?;
    }
    cursor.expect("in").map_err(helped)?;
    let low = syntax::before_a_range(cursor)?;
    cursor.expect("..").map_err(helped)?;
    Ok(DraftLimit { name, measure, ends: [low, syntax::before_a_range(cursor)?] })
}

fn output<'a>(cursor: &mut Cursor<'a>, source: &Source) -> Result<(DraftText<'a>, Option<Syntax<'a>>)> {
    let text = quotes::text_or_value(cursor, source)?;
    let condition = cursor.eat("if").then(|| syntax::expression(cursor)).transpose()?;
    if cursor.is_at("else") {
        let help = "write a statement for each: `output \"Alice\" if wins; output \"Bob\"`";
        return Err(cursor.expected("the end of the statement").with_help(help));
    }
    Ok((text, condition))
}

fn function<'a>(cursor: &mut Cursor<'a>, source: &Source) -> Result<DraftFunction<'a>> {
    // One-line rules are read in small letters.
    let cased = |name: &Declared| source.folded.as_str().get(name.span.clone()).unwrap_or(name.text).to_owned();
    let argument = |cursor: &mut Cursor<'a>| {
        let (start, word) = (cursor.at(), cursor.name());
        cursor.advance(word.len());
        let label = Declared { text: word, span: cursor.since(start) };
        if word.is_empty() || !cursor.eat("=") {
            cursor.go_back(start);
        }
        Ok((cased(&label), syntax::declared(cursor)?))
    };
    let helped = |error: Error| error.with_help("write `function canWinNim(n)`, or `function stoneGame(piles = a)`");
    let name = syntax::declared(cursor).map_err(helped)?;
    cursor.expect("(").map_err(helped)?;
    let arguments = if cursor.is_at(")") { Vec::new() } else { separated(cursor, argument).map_err(helped)? };
    cursor.expect(")").map_err(helped)?;
    Ok(DraftFunction { name: cased(&name), span: name.span, arguments })
}

/// `count` is the number of items so far.
fn items<'a>(cursor: &mut Cursor<'a>, count: &mut usize) -> Result<Vec<DraftItem<'a>>> {
    let mut items = Vec::new();
    while items.is_empty() || cursor.eat(",") {
        *count += 1;
        if *count > limits::STATEMENTS {
            return Err(Error::limit(format!("`input` has more than the limit of {} items", limits::STATEMENTS)));
        }
        items.push(item(cursor, count)?);
    }
    let next = cursor.name();
    if !next.is_empty() && !cursor.is_on_a_new_line() {
        return Err(cursor.expected("`,`").with_help("put commas between the items: `input n, k, a[k]`"));
    }
    Ok(items)
}

fn item<'a>(cursor: &mut Cursor<'a>, items_so_far: &mut usize) -> Result<DraftItem<'a>> {
    let (start, word) = (cursor.at(), cursor.name());
    let after_the_word = cursor.rest()[word.len()..].trim_start();
    if !word.is_empty() && after_the_word.starts_with('[') {
        let (name, mut counts) = (syntax::declared(cursor)?, Vec::new());
        while counts.len() < 2 && cursor.eat("[") {
            counts.push((!cursor.is_at("]")).then(|| syntax::item(cursor)).transpose()?);
            cursor.expect("]")?;
        }
        return Ok(DraftItem::Name(name, counts));
    }
    let help = "an item is `n`, `a[k]`, `a[]`, `k times (…)` or `t cases (…)`";
    let helped = |error: Error| if error.help().is_some() { error } else { error.with_help(help) };
    let has_no_count = word == "cases" && after_the_word.starts_with('(');
    let count = (!has_no_count).then(|| syntax::expression(cursor).map_err(helped)).transpose()?;
    let keyword = cursor.at();
    match (cursor.name(), count) {
        ("times", Some(count)) => Ok(DraftItem::Times(count, round(cursor, items_so_far)?)),
        ("cases", count) => {
            let items = round(cursor, items_so_far)?;
            let ends_at_zeros = cursor.eat("until");
            if ends_at_zeros {
                cursor.expect("0").map_err(|error| error.with_help("`until 0` stops at a line of zeros"))?;
            }
            Ok(DraftItem::Cases { span: keyword..keyword + "cases".len(), count, items, ends_at_zeros })
        }
        (_, Some(Syntax { form: Form::Word(text), span })) => Ok(DraftItem::Name(Declared { text, span }, Vec::new())),
        _ => Err(cursor.error_since(start, "this is no item of an input").with_help(help)),
    }
}

/// The word `times` or `cases`, and the items in brackets after it.
fn round<'a>(cursor: &mut Cursor<'a>, items_so_far: &mut usize) -> Result<Vec<DraftItem<'a>>> {
    /// What one level of brackets counts, as in an expression.
    const LEVEL: usize = 8;
    cursor.advance(cursor.name().len());
    cursor.expect("(").map_err(|error| error.with_help("put the items of a round in brackets: `t cases (n)`"))?;
    cursor.depth += LEVEL;
    if cursor.depth > LEVEL * limits::NESTING {
        return Err(too_deep(cursor.at()));
    }
    let items = items(cursor, items_so_far)?;
    cursor.depth -= LEVEL;
    cursor.expect(")").map(|()| items)
}

/// What follows `of` in a declaration.
pub fn alphabet(cursor: &mut Cursor, source: &Source, is_of_runs: bool) -> Result<Alphabet> {
    let text = text(cursor, source)?;
    let refusal = |cause: &str, help: &str| Err(Error::rules(cause).at(text.span.clone()).with_help(help));
    let letters: Vec<char> = match &text.segments[..] {
        [DraftSegment::Literal(letters)] => letters.chars().collect(),
        _ => return refusal("an alphabet is letters, and nothing else", "write `of \"-+\"`, and `{{` for a brace"),
    };
    if !letters.iter().all_unique() || letters.iter().any(|letter| letter.is_whitespace()) {
        return refusal("the letters of an alphabet are all different, and no spaces", "write each letter once");
    } else if is_of_runs && letters.len() != 2 {
        return refusal("heaps are written in two letters", "in `heap n of \"-+\"`, each run of `+` is a heap");
    }
    let mut first = 0;
    if !is_of_runs && cursor.eat("from") {
        let start = cursor.at();
        let sign = if cursor.eat("-") { "-" } else { "" };
        let digits = &cursor.rest()[..lastone_base::input::literal::count_digits(cursor.rest().as_bytes())];
        cursor.advance(digits.len());
        let error = || cursor.error_since(start, "`from` needs a small whole number").with_help("write `from 1`");
        first = format!("{sign}{digits}").parse().map_err(|_| error())?;
    }
    Ok(Alphabet { letters, first, is_of_runs })
}
