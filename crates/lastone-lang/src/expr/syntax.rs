//! Reads an expression into a tree with spans. Names and types are left to [`check`](super::check).
//!
//! ```text
//! expr    = chain ["?" expr ":" expr]
//! chain   = signed (infix signed)*
//! signed  = ("-" | "!" | "not") signed | atom ("[" expr "]" | "[" [expr] ":" [expr] "]")*
//! atom    = number | name | name "(" items ")" | "(" item ")" | "[" [items] "]" | "[" item clause+ "]"
//! item    = expr ["if" expr "else" item]
//! clause  = "for" name "in" expr | "if" expr
//! ```
//!
//! From loose to tight: `?:`, `||`, `&&`, comparisons and `in`, `..`, `|`, `&`, shifts, `+ -`, `* / %`, signs, `^`.

use std::ops::Range;

use dashu_base::BitTest;
use dashu_int::UBig;
use lastone_base::error::{Error, ErrorKind, Result};
use lastone_base::input::literal;
use lastone_base::limits;

use super::Op;
use super::cursor::Cursor;

/// Words that no name may be.
pub const RESERVED: [&str; 14] =
    ["for", "in", "if", "else", "and", "or", "not", "mod", "gain", "given", "state", "move", "let", "misere"];
/// More words that may follow a number in one-line rules, where `3to5` is no product.
pub const AFTER_AN_AMOUNT: [&str; 6] = ["to", "where", "stones", "stone", "coins", "coin"];

/// Longer symbols stand before those that they start with.
const INFIX: [(&str, Infix); 31] = [
    ("||", Infix::Op(Op::Or)),
    ("or", Infix::Op(Op::Or)),
    ("&&", Infix::Op(Op::And)),
    ("and", Infix::Op(Op::And)),
    ("|", Infix::Op(Op::BitOr)),
    ("&", Infix::Op(Op::BitAnd)),
    ("<<", Infix::Op(Op::ShiftLeft)),
    (">>", Infix::Op(Op::ShiftRight)),
    ("<=", Infix::Op(Op::AtMost)),
    (">=", Infix::Op(Op::AtLeast)),
    ("==", Infix::Op(Op::Equal)),
    ("!=", Infix::Op(Op::Unequal)),
    ("<>", Infix::Op(Op::Unequal)),
    ("<", Infix::Op(Op::Less)),
    (">", Infix::Op(Op::Greater)),
    ("=", Infix::Op(Op::Equal)),
    ("in", Infix::In),
    ("not", Infix::NotIn),
    ("..=", Infix::Range),
    ("...", Infix::Range),
    ("..", Infix::Range),
    ("+", Infix::Op(Op::Add)),
    ("-", Infix::Op(Op::Sub)),
    ("**", Infix::Op(Op::Pow)),
    ("*", Infix::Op(Op::Mul)),
    ("·", Infix::Op(Op::Mul)),
    ("//", Infix::Op(Op::Div)),
    ("/", Infix::Op(Op::Div)),
    ("%", Infix::Op(Op::Rem)),
    ("mod", Infix::Op(Op::Rem)),
    ("^", Infix::Op(Op::Pow)),
];

/// An expression as it was written.
#[derive(Debug)]
pub struct Syntax<'a> {
    pub span: Range<usize>,
    pub form: Form<'a>,
}

#[derive(Debug)]
pub enum Form<'a> {
    Number(UBig),
    Word(&'a str),
    Negate(Box<Syntax<'a>>),
    Not(Box<Syntax<'a>>),
    Bracketed(Box<Syntax<'a>>),
    /// Operators that apply from left to right. It is flat, so that a long sum of constants nests no deeper.
    Chain(Box<Syntax<'a>>, Vec<(Infix, Syntax<'a>)>),
    Call(&'a str, Vec<Syntax<'a>>),
    /// The condition, and the two values.
    If(Box<[Syntax<'a>; 3]>),
    List(Vec<Syntax<'a>>),
    Comprehension(Box<Syntax<'a>>, Vec<ClauseSyntax<'a>>),
    Item(Box<[Syntax<'a>; 2]>),
    Slice(Box<Syntax<'a>>, Box<[Option<Syntax<'a>>; 2]>),
    PrimePowers,
    PowersOf(Box<Syntax<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Op(Op),
    In,
    NotIn,
    Range,
}

/// A name where it is declared.
#[derive(Clone, Debug)]
pub struct Declared<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub enum ClauseSyntax<'a> {
    For(Declared<'a>, Syntax<'a>),
    If(Syntax<'a>),
}

impl Infix {
    pub fn level(self) -> u8 {
        match self {
            Self::Op(op) => op.level(),
            Self::In | Self::NotIn => Op::COMPARISON,
            Self::Range => Op::RANGE,
        }
    }
}

pub fn expression<'a>(cursor: &mut Cursor<'a>) -> Result<Syntax<'a>> {
    binding_at(cursor, 0, true)
}

/// An expression that stops before `..`, as the end of a range of amounts does.
pub fn before_a_range<'a>(cursor: &mut Cursor<'a>) -> Result<Syntax<'a>> {
    binding_at(cursor, 0, false)
}

/// An expression, or `x if c else y`, in a place where `if` starts no clause.
pub fn item<'a>(cursor: &mut Cursor<'a>) -> Result<Syntax<'a>> {
    let start = cursor.at();
    let value = nested(cursor, 0)?;
    if !cursor.eat("if") {
        return Ok(value);
    }
    let condition = nested(cursor, 0)?;
    if !cursor.eat("else") {
        return Err(cursor.expected("`else`").with_help("write `x if c else y`; in a list, `if` comes after `for`"));
    }
    let otherwise = deeper(cursor, 7, item)?;
    node(cursor, start, Form::If(Box::new([condition, value, otherwise])))
}

/// The `for`s and `if`s that come next.
pub fn clauses<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<ClauseSyntax<'a>>> {
    let mut clauses = Vec::new();
    loop {
        let start = cursor.at();
        if cursor.eat("for") {
            let name = declared(cursor)?;
            cursor.expect("in").map_err(|error| error.with_help("write `for k in 1..3`"))?;
            clauses.push(ClauseSyntax::For(name, nested(cursor, 0)?));
        } else if cursor.eat("if") {
            clauses.push(ClauseSyntax::If(nested(cursor, 0)?));
        } else if cursor.eat("else") {
            let error = cursor.error_since(start, "this `else` follows an `if` that filters");
            return Err(error.with_help("put brackets around a choice: `(x if c else y)`"));
        } else {
            return Ok(clauses);
        }
        if clauses.len() > limits::NESTING {
            return Err(too_deep(start));
        }
    }
}

/// One or more things with commas between.
pub fn separated<'a, T>(cursor: &mut Cursor<'a>, read: impl Fn(&mut Cursor<'a>) -> Result<T>) -> Result<Vec<T>> {
    let mut all = vec![read(cursor)?];
    while cursor.eat(",") {
        if all.len() >= limits::STATEMENTS {
            return Err(Error::limit(format!("the statement has more than the limit of {} parts", limits::STATEMENTS)));
        }
        all.push(read(cursor)?);
    }
    Ok(all)
}

/// Reads a new name.
pub fn declared<'a>(cursor: &mut Cursor<'a>) -> Result<Declared<'a>> {
    let (start, text) = (cursor.at(), cursor.name());
    if text.is_empty() || RESERVED.contains(&text) {
        let error = cursor.expected("a name");
        return Err(if text.is_empty() {
            error
        } else {
            error.with_help(format!("`{text}` is a word of the language"))
        });
    }
    cursor.advance(text.len());
    Ok(Declared { text, span: cursor.since(start) })
}

pub fn too_deep(at: usize) -> Error {
    Error::limit(format!("the rules nest deeper than the limit of {} levels", limits::NESTING)).at(at..at)
}

fn node<'a>(cursor: &mut Cursor, start: usize, form: Form<'a>) -> Result<Syntax<'a>> {
    cursor.meter.spend(64)?;
    Ok(Syntax { span: cursor.since(start), form })
}

fn deeper<'a, T>(cursor: &mut Cursor<'a>, by: usize, read: impl FnOnce(&mut Cursor<'a>) -> Result<T>) -> Result<T> {
    cursor.depth += by;
    // Each bracket may pass through many levels of binding.
    if cursor.depth > 8 * limits::NESTING {
        return Err(too_deep(cursor.at()));
    }
    let read = read(cursor)?;
    cursor.depth -= by;
    Ok(read)
}

fn nested<'a>(cursor: &mut Cursor<'a>, level: u8) -> Result<Syntax<'a>> {
    deeper(cursor, 6, |cursor| binding_at(cursor, level, true))
}

fn binding_at<'a>(cursor: &mut Cursor<'a>, level: u8, takes_ranges: bool) -> Result<Syntax<'a>> {
    deeper(cursor, 1, |cursor| {
        let start = cursor.at();
        let (mut left, mut links) = (signed(cursor)?, Vec::new());
        while let Some(infix) = infix(cursor, level, takes_ranges)? {
            let right = match infix {
                Infix::In | Infix::NotIn => collection(cursor)?,
                Infix::Op(Op::Pow) => nested(cursor, infix.level())?,
                _ => binding_at(cursor, infix.level() + 1, takes_ranges)?,
            };
            cursor.lease.push(&mut links, (infix, right))?;
        }
        if !links.is_empty() {
            cursor.look_for_slips(&left, &links)?;
            left = node(cursor, start, Form::Chain(Box::new(left), links))?;
        }
        if level > 0 || !cursor.eat("?") {
            return Ok(left);
        }
        let then = nested(cursor, 0)?;
        cursor.expect(":")?;
        let otherwise = deeper(cursor, 6, |cursor| binding_at(cursor, 0, takes_ranges))?;
        node(cursor, start, Form::If(Box::new([left, then, otherwise])))
    })
}

fn infix(cursor: &mut Cursor, level: u8, takes_ranges: bool) -> Result<Option<Infix>> {
    let next = INFIX.into_iter().find(|(symbol, _)| cursor.is_at(symbol));
    let Some((symbol, infix)) = next else { return Ok(None) };
    // In one-line rules `or` joins moves, and `and` joins amounts.
    let joins = !cursor.is_program && (symbol == "or" || (symbol == "and" && !takes_ranges));
    if infix.level() < level || (infix == Infix::Range && !takes_ranges) || joins {
        return Ok(None);
    }
    cursor.require_a_sound_operator(symbol)?;
    cursor.advance(symbol.len());
    if infix == Infix::NotIn {
        cursor.expect("in")?;
    }
    Ok(Some(infix))
}

/// What stands after `in`: a list, which may have any brackets, or a family.
fn collection<'a>(cursor: &mut Cursor<'a>) -> Result<Syntax<'a>> {
    let start = cursor.at();
    let form = if cursor.eat("prime powers") {
        Form::PrimePowers
    } else if cursor.eat("powers of") {
        Form::PowersOf(Box::new(nested(cursor, Op::RANGE + 1)?))
    } else if cursor.eat("{") {
        list(cursor, "}")?
    } else {
        return binding_at(cursor, Op::RANGE, true);
    };
    node(cursor, start, form)
}

fn signed<'a>(cursor: &mut Cursor<'a>) -> Result<Syntax<'a>> {
    let start = cursor.at();
    let form = if cursor.eat("-") {
        Form::Negate(Box::new(nested(cursor, Op::SIGN)?))
    } else if cursor.eat("!") {
        Form::Not(Box::new(nested(cursor, Op::SIGN)?))
    } else if cursor.name() == "not" && cursor.eat("not") {
        Form::Not(Box::new(deeper(cursor, 6, |cursor| binding_at(cursor, Op::COMPARISON, false))?))
    } else {
        let atom = atom(cursor)?;
        return indexed(cursor, atom);
    };
    node(cursor, start, form)
}

fn indexed<'a>(cursor: &mut Cursor<'a>, list: Syntax<'a>) -> Result<Syntax<'a>> {
    if !cursor.eat("[") {
        return Ok(list);
    }
    let start = list.span.start;
    let first = (!cursor.is_at(":")).then(|| item(cursor)).transpose()?;
    let form = match (first, cursor.eat(":")) {
        (Some(index), false) => Form::Item(Box::new([list, index])),
        (first, _) => {
            let end = (!cursor.is_at("]")).then(|| item(cursor)).transpose()?;
            Form::Slice(Box::new(list), Box::new([first, end]))
        }
    };
    cursor.expect("]")?;
    let inner = node(cursor, start, form)?;
    deeper(cursor, 6, |cursor| indexed(cursor, inner))
}

fn atom<'a>(cursor: &mut Cursor<'a>) -> Result<Syntax<'a>> {
    let (start, name) = (cursor.at(), cursor.name());
    let brackets = [("(", ")"), ("{", "}")];
    let form = if let Some(close) = brackets.into_iter().find_map(|(open, close)| cursor.eat(open).then_some(close)) {
        let inner = item(cursor)?;
        let is_a_list = cursor.is_at(",");
        let helped =
            |error: Error| if is_a_list { error.with_help("a list has square brackets: `[1, 2]`") } else { error };
        cursor.expect(close).map_err(helped)?;
        Form::Bracketed(Box::new(inner))
    } else if cursor.eat("[") {
        list(cursor, "]")?
    } else if cursor.rest().starts_with(|c: char| c.is_ascii_digit()) {
        return number(cursor);
    } else if name.is_empty() || RESERVED.contains(&name) {
        return Err(cursor.expected("a number or a formula"));
    } else {
        cursor.advance(name.len());
        if cursor.eat("(") { Form::Call(name, arguments(cursor)?) } else { Form::Word(name) }
    };
    node(cursor, start, form)
}

/// As in Python, `sum(x for x in a)` needs no second pair of brackets.
fn arguments<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<Syntax<'a>>> {
    let start = cursor.at();
    match list(cursor, ")")? {
        Form::List(arguments) => Ok(arguments),
        comprehension => Ok(vec![node(cursor, start, comprehension)?]),
    }
}

/// What follows an opening bracket, up to and with `close`.
fn list<'a>(cursor: &mut Cursor<'a>, close: &str) -> Result<Form<'a>> {
    let mut items = Vec::new();
    while !cursor.eat(close) {
        if !items.is_empty() && !cursor.eat(",") {
            return Err(cursor.expected(&format!("`,` or `{close}`")));
        }
        let item = item(cursor)?;
        if items.is_empty() && cursor.is_at("for") {
            let clauses = clauses(cursor)?;
            cursor.expect(close)?;
            return Ok(Form::Comprehension(Box::new(item), clauses));
        }
        cursor.lease.push(&mut items, item)?;
    }
    Ok(Form::List(items))
}

fn number<'a>(cursor: &mut Cursor<'a>) -> Result<Syntax<'a>> {
    let (start, rest) = (cursor.at(), cursor.rest());
    let digits = literal::count_digits(rest.as_bytes());
    if digits > 1 && rest.starts_with('0') {
        let error = Error::rules("a number starts with 0, as if commas stood for thousands").at(start..start + digits);
        return Err(error.with_help("in rules a comma separates amounts: write 1000000, 1_000_000 or 10^6"));
    }
    let (value, used) = literal::read(rest).map_err(|error| {
        let len = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(rest.len());
        in_rules(error).at(start..start + len)
    })?;
    cursor.advance(used);
    cursor.meter.spend(value.bit_len() as u64)?;
    cursor.lease.grow(value.bit_len() as u64 / 8)?;
    let number = node(cursor, start, Form::Number(value))?;
    let word = if cursor.is_program { cursor.name() } else { cursor.word() };
    let ends_it = RESERVED.contains(&word) || (!cursor.is_program && AFTER_AN_AMOUNT.contains(&word));
    if !cursor.is_joined() || word.is_empty() || ends_it {
        return Ok(number);
    }
    let factor = nested(cursor, Op::SIGN)?;
    node(cursor, start, Form::Chain(Box::new(number), vec![(Infix::Op(Op::Mul), factor)]))
}

fn in_rules(error: Error) -> Error {
    if error.kind() != ErrorKind::Input {
        return error;
    }
    error.help().into_iter().fold(Error::rules(error.message()), Error::with_help)
}
