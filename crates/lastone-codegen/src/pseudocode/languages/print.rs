//! Prints the typed form as C would spell it, wherever a language does not say otherwise.

use dashu_base::BitTest;
use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::error::Result;

use super::file::Pieces;
use super::{Spelling, Width};
use crate::pseudocode::form::{CodeVariable, Expression, Form, Instruction, Purpose, Routine, Type, Unit};

const WIDTH: usize = 96;

/// How tightly the outermost operator binds. Brackets are set so that all the languages read alike, and none warns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    Loose,
    Logic,
    Bitwise,
    Comparison,
    Sum,
    Product,
    Sign,
    Atom,
}

pub(crate) trait Dialect {
    fn spelling(&self) -> &'static Spelling;

    fn width(&self) -> Width;

    fn type_name(&self, kind: &Type) -> String;

    /// One character of a string that is not printable ASCII.
    fn escape(&self, c: char) -> String;

    /// A list of `kind`, given its items between commas.
    fn items(&self, items: &str, kind: &Type) -> String;

    fn declaration(&self, variable: &CodeVariable, value: &Expression) -> String;

    fn count(&self, counter: &CodeVariable, low: &Expression, high: &Expression, falls: bool) -> String;

    fn each(&self, item: &CodeVariable, list: &Expression) -> String;

    fn failure(&self, message: &str) -> String;

    fn signature(&self, routine: &Routine) -> String;

    fn constant(&self, name: &str, value: &Expression) -> String;

    /// One string, given as lines that need no escapes.
    fn long_text(&self, lines: &[&str]) -> String;

    fn file(&self, pieces: Pieces) -> String;

    /// Whether a number of this `kind` is the language's `int`.
    fn is_small(&self, kind: &Type) -> bool {
        *kind == Type::Small || kind.is_number() && self.width() == Width::Narrow
    }

    /// The name and the template of a [native](Spelling::natives).
    fn native(&self, name: &str) -> Option<(&'static str, &'static str)> {
        let narrow = if self.width() == Width::Narrow { self.spelling().narrow_natives } else { &[] };
        let is_too_short = self.width() == Width::Huge && matches!(name, "abs" | "popcount");
        narrow.iter().chain(self.spelling().natives).copied().find(|(known, _)| *known == name && !is_too_short)
    }

    /// One of the [supporting definitions](Spelling::support), for the numbers of this file.
    fn support(&self, text: &str) -> String {
        text.replace("{I}", &self.type_name(&Type::Int))
    }

    /// The whole text of a judge's method, within what the judge wants around it.
    fn method(&self, text: String) -> String {
        text
    }

    fn method_name(&self, name: &str) -> String {
        name.to_owned()
    }

    /// A name of the user's, as far as the language's customs allow it.
    fn adopt(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Changes or refuses what the language cannot take as it is.
    fn prepare(&self, _unit: &mut Unit) -> Result<()> {
        Ok(())
    }

    /// An expression that the language spells in its own way.
    fn own(&self, _value: &Expression) -> Option<(String, Binding)> {
        None
    }

    fn operator(&self, operator: &'static str) -> &'static str {
        operator
    }

    fn test(&self, keyword: &str, condition: &Expression) -> String {
        format!("{keyword} ({})", self.plain(condition))
    }

    /// The instruction that returns `value`, with its end.
    fn returning(&self, value: &Expression, _is_last: bool) -> String {
        format!("return {}{}", self.plain(value), self.spelling().punctuation[0])
    }

    fn index(&self, value: &Expression) -> String {
        self.plain(value)
    }

    fn lent(&self, value: &Expression) -> String {
        self.plain(value)
    }

    fn kept(&self, value: &Expression) -> String {
        self.plain(value)
    }

    fn plain(&self, value: &Expression) -> String {
        self.spell(value).0
    }

    fn operand(&self, value: &Expression, least: Binding) -> String {
        let (text, binding) = self.spell(value);
        if binding < least { format!("({text})") } else { text }
    }

    /// `value`, in 64 bits even if it is made of literals.
    fn wide(&self, value: &Expression) -> String {
        match &value.form {
            Form::Number(number) if !self.is_small(&value.kind) => format!("{number}{}", self.spelling().wide_suffix),
            _ => self.plain(value),
        }
    }

    /// The items of a list, in rows if they are many.
    fn series(&self, items: &[Expression], spell: &dyn Fn(&Expression) -> String) -> String {
        let (items, indent) = (items.iter().map(spell).collect_vec(), self.spelling().indent);
        let in_a_row = WIDTH / (items.iter().map(String::len).max().unwrap_or(0) + 2);
        if items.len() <= in_a_row.max(1)
            || items.iter().map(String::len).sum::<usize>() < WIDTH / 2 && items.len() < 20
        {
            return items.join(", ");
        }
        items.chunks(in_a_row.max(1)).map(|row| format!("\n{indent}{},", row.join(", "))).join("") + "\n"
    }

    fn spell(&self, value: &Expression) -> (String, Binding) {
        if let Some(own) = self.own(value) {
            return own;
        }
        match &value.form {
            Form::Number(number) if *number < IBig::ZERO => {
                (format!("-{}", self.plain(&Expression::number(-number))), Binding::Sign)
            }
            // Python reads no decimal number of more than 4300 digits.
            Form::Number(number) if number.bit_len() > 1000 => (format!("{number:#x}"), Binding::Atom),
            Form::Number(number) => (number.to_string(), Binding::Atom),
            Form::Truth(truth) => (truth.to_string(), Binding::Atom),
            Form::Text(text) if value.kind == Type::Letters && text.len() > WIDTH => {
                let lines = (0..text.len()).step_by(WIDTH).map(|at| &text[at..text.len().min(at + WIDTH)]);
                (self.long_text(&lines.collect_vec()), Binding::Atom)
            }
            Form::Text(text) => {
                let escaped = |c: char| match c {
                    '"' | '\\' => format!("\\{c}"),
                    '\n' => "\\n".to_owned(),
                    // C++ reads `??/` as a backslash.
                    '?' if text.contains("??") && self.spelling().names[0] == "cpp" => "\\?".to_owned(),
                    ' '..='~' => c.to_string(),
                    _ => self.escape(c),
                };
                (format!("\"{}\"", text.chars().map(escaped).join("")), Binding::Atom)
            }
            Form::Name { name, .. } => (name.clone(), Binding::Atom),
            // C++ warns of `!a == b`.
            Form::Not(inner) => {
                (format!("{}{}", self.operator("!"), self.operand(inner, Binding::Atom)), Binding::Comparison)
            }
            Form::Negate(inner) => (format!("-{}", self.operand(inner, Binding::Atom)), Binding::Sign),
            Form::Binary(operator, sides) => self.operation(operator, &sides[0], &sides[1]),
            Form::Items(items) => {
                (self.items(&self.series(items, &|item| self.kept(item)), &value.kind), Binding::Atom)
            }
            Form::Call(name, arguments) => {
                (format!("{name}({})", arguments.iter().map(|argument| self.lent(argument)).join(", ")), Binding::Atom)
            }
            Form::Native("concat", parts) => {
                (parts.iter().map(|part| self.operand(part, Binding::Product)).join(" + "), Binding::Sum)
            }
            Form::Native(name, arguments) => match (self.native(name).map_or("{0}", |own| own.1), &arguments[..]) {
                (operator, [left, right]) if !operator.contains('{') => self.operation(operator, left, right),
                (template, _) => self.fill(template, arguments, &value.kind),
            },
        }
    }

    fn operation(&self, operator: &'static str, left: &Expression, right: &Expression) -> (String, Binding) {
        let (binding, least_left, least_right) = match operator {
            "&&" | "||" => (Binding::Logic, Binding::Comparison, Binding::Comparison),
            "&" | "|" | "^" | "<<" | ">>" => (Binding::Bitwise, Binding::Sign, Binding::Sign),
            "+" | "-" => (Binding::Sum, Binding::Sum, Binding::Product),
            "*" | "/" | "%" => (Binding::Product, Binding::Product, Binding::Sign),
            _ => (Binding::Comparison, Binding::Sum, Binding::Sum),
        };
        let is_chain =
            matches!(left.form, Form::Binary(inner, _) if inner == operator) && binding < Binding::Comparison;
        let is_wide = left.as_number().is_some()
            && binding != Binding::Comparison
            && (right.is_narrow() || matches!(operator, "<<" | ">>"));
        let left =
            if is_wide { self.wide(left) } else { self.operand(left, if is_chain { binding } else { least_left }) };
        (format!("{left} {} {}", self.operator(operator), self.operand(right, least_right)), binding)
    }

    /// Fills in one of the [natives](Spelling::natives).
    fn fill(&self, template: &str, arguments: &[Expression], result: &Type) -> (String, Binding) {
        if let [b'{', digit @ b'0'..=b'9', b'}'] = template.as_bytes() {
            return self.spell(&arguments[usize::from(digit - b'0')]);
        }
        let (mut rest, binding) = match template.split_at_checked(1) {
            Some(("~", rest)) => (rest, Binding::Loose),
            Some(("=", rest)) => (rest, Binding::Comparison),
            _ => (template, Binding::Atom),
        };
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            text += before;
            let (hole, after_hole) = after.split_once('}').unwrap_or_default();
            let argument = hole.get(..1).and_then(|digit| arguments.get(digit.parse::<usize>().ok()?));
            let filling = match (argument, hole.get(1..)) {
                (Some(argument), Some("")) => Some(self.plain(argument)),
                (Some(argument), Some(".")) => Some(self.operand(argument, Binding::Atom)),
                (Some(argument), Some("?")) => Some(self.operand(argument, Binding::Logic)),
                (Some(argument), Some("#")) => Some(self.index(argument)),
                (Some(argument), Some("&")) => Some(self.lent(argument)),
                (Some(argument), Some("!")) => Some(self.kept(argument)),
                _ if hole == "I" => Some(self.type_name(&Type::Int)),
                _ => (hole == "T").then(|| self.type_name(result)),
            };
            rest = if filling.is_some() { after_hole } else { after };
            text += filling.as_deref().unwrap_or("{");
        }
        (text + rest, binding)
    }

    /// The head of a loop in the manner of C, after `start`, which declares the counter.
    fn three_clauses(&self, start: &str, name: &str, low: &Expression, high: &Expression, falls: bool) -> String {
        let end = |value| self.operand(value, Binding::Sum);
        match less_one(high) {
            _ if falls => format!("{start}; {name} >= {}; {name}--", end(low)),
            Some(past) => format!("{start}; {name} < {}; {name}++", end(past)),
            None => format!("{start}; {name} <= {}; {name}++", end(high)),
        }
    }

    fn comment(&self, paragraph: &str) -> String {
        comment_lines(paragraph).iter().map(|line| format!("{} {line}\n", self.spelling().comment)).join("")
    }

    fn indented(&self, text: &str) -> String {
        let indent = |line: &str| if line.is_empty() { "" } else { self.spelling().indent };
        text.lines().map(|line| format!("{}{line}\n", indent(line))).join("")
    }

    fn enclosed(&self, head: &str, body: &str) -> String {
        let [_, opener, closer] = self.spelling().punctuation;
        format!("{head}{opener}\n{}{closer}", self.indented(body))
    }

    fn block(&self, block: &[Instruction], is_outermost: bool) -> String {
        let [end, _, closer] = self.spelling().punctuation;
        let spell = |(index, instruction): (usize, &Instruction)| match instruction {
            Instruction::Comment(text) => self.comment(text),
            Instruction::Let(variable, value) => format!("{}{end}\n", self.declaration(variable, value)),
            Instruction::Assign(place, operator, value) => {
                let value = if value.kind.is_scalar() { self.plain(value) } else { self.kept(value) };
                format!("{} {}= {value}{end}\n", self.plain(place), self.operator(operator))
            }
            Instruction::Do(call) => format!("{}{end}\n", self.plain(call)),
            Instruction::If(condition, then, otherwise) => {
                let first = self.enclosed(&self.test("if", condition), &self.block(then, false));
                let is_chain = matches!(otherwise[..], [Instruction::If(..)]);
                match self.block(otherwise, false) {
                    second if second.is_empty() => first,
                    second if is_chain && closer.is_empty() => format!("{first}el{second}"),
                    second if is_chain => format!("{} else {second}", first.trim_end()),
                    second if closer.is_empty() => first + &self.enclosed("else", &second),
                    second => format!("{} {}", first.trim_end(), self.enclosed("else", &second)),
                }
            }
            Instruction::While(condition, body) => {
                self.enclosed(&self.test("while", condition), &self.block(body, false))
            }
            Instruction::Count { counter, low, high, falls, body } => {
                self.enclosed(&self.count(counter, low, high, *falls), &self.block(body, false))
            }
            Instruction::Each(item, list, body) => self.enclosed(&self.each(item, list), &self.block(body, false)),
            Instruction::Define(routine) => format!("{}{}\n", if index > 0 { "\n" } else { "" }, self.routine(routine)),
            Instruction::Break => format!("break{end}\n"),
            Instruction::Continue => format!("continue{end}\n"),
            Instruction::Return(value) => self.returning(value, is_outermost && index + 1 == block.len()) + "\n",
            Instruction::Fail(message) => format!("{}{end}\n", self.failure(message)),
        };
        block.iter().enumerate().map(spell).join("")
    }

    fn routine(&self, routine: &Routine) -> String {
        let comment = routine.comment.iter().map(|paragraph| self.comment(paragraph)).join("");
        let text = comment + &self.enclosed(&self.signature(routine), &self.block(&routine.body, true));
        if routine.purpose == Purpose::Method { self.method(text) } else { text }
    }
}

/// `x`, if `value` is `x - 1`.
pub(super) fn less_one(value: &Expression) -> Option<&Expression> {
    let Form::Binary("-", sides) = &value.form else { return None };
    sides[1].as_number().is_some_and(IBig::is_one).then_some(&sides[0])
}

/// Wraps `text` in printable ASCII, with no backslash: Java reads `\u` in comments, and C++ joins lines at one.
///
/// `??/` is a backslash to C++, and Python takes `coding:` near the top for the encoding of the file.
pub(crate) fn comment_lines(text: &str) -> Vec<String> {
    let harmless = |c: char| if c.is_ascii_graphic() && c != '\\' { c } else { ' ' };
    let changes = [
        ("…", "..."),
        ("è", "e"),
        ("−", "-"),
        ("×", "*"),
        ("≥", ">="),
        ("≤", "<="),
        ("*/", "* /"),
        ("??/", "?? /"),
        ("coding:", "coding :"),
        ("coding=", "coding ="),
    ];
    let text = changes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let mut lines: Vec<String> = Vec::new();
    for word in text.chars().map(harmless).collect::<String>().split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
