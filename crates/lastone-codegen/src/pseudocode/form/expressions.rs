//! Reads the expressions and types in one line of pseudocode.

use dashu_int::IBig;
use lastone_base::error::Result;

use super::read::Meanings;
use super::typing::{self, converted, flaw, native};
use super::{Expression, Form, Type};

/// From loose to tight.
const OPERATORS: [&[&str]; 9] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const PAIRS: [&str; 17] =
    ["||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "..", "->", "+=", "-=", "*=", "/=", "%=", "^=", "|="];

pub(super) struct Line<'a> {
    pub rest: &'a str,
    pub context: &'a Meanings<'a>,
}

impl<'a> Line<'a> {
    fn peek(&self) -> &'a str {
        let text = self.rest.trim_start();
        let word = text.find(|c: char| !(c.is_alphanumeric() || "_$@".contains(c))).unwrap_or(text.len());
        let sign = if PAIRS.iter().any(|pair| text.starts_with(pair)) { 2 } else { text.len().min(1) };
        text.get(..if word > 0 { word } else { sign }).unwrap_or(text)
    }

    pub(super) fn token(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = &self.rest.trim_start()[token.len()..];
        token
    }

    pub(super) fn accept(&mut self, token: &str) -> bool {
        self.peek() == token && self.token() == token
    }

    /// The end of the line is the empty token.
    pub(super) fn expect(&mut self, token: &str) -> Result<()> {
        if self.accept(token) { Ok(()) } else { Err(flaw(format!("`{token}` is missing before `{}`", self.rest))) }
    }

    /// Items between commas, up to `closer`.
    pub(super) fn series<T>(&mut self, closer: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(closer) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn kind(&mut self) -> Result<Type> {
        let (name, mut within) = (self.token(), Vec::new());
        if name == "[" || self.accept("<") {
            while within.is_empty() || self.accept(",") {
                within.push(Box::new(self.kind()?));
            }
            // One sign only, since `>>` may close two.
            self.rest = self.rest.strip_prefix([']', '>']).ok_or_else(|| flaw("a type is not closed"))?;
        }
        Ok(match (name, &within[..]) {
            ("bool", []) => Type::Bool,
            ("heap", []) if self.context.has_unsigned => Type::Heap,
            ("int" | "heap", []) => Type::Int,
            ("small", []) => Type::Small,
            ("text", []) => Type::Text,
            ("[", [element]) => Type::List(element.clone()),
            ("stack", [element]) => Type::Stack(element.clone()),
            ("map", [key, value]) => Type::Map(key.clone(), value.clone()),
            _ => return Err(flaw(format!("no type is named `{name}`"))),
        })
    }

    pub(super) fn expression(&mut self) -> Result<Expression> {
        let condition = self.operation(0)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        let yes = self.expression()?;
        self.expect(":")?;
        typing::choice(condition, yes, self.expression()?)
    }

    /// Operands joined by the operators from the level `loosest` on.
    fn operation(&mut self, loosest: usize) -> Result<Expression> {
        let mut left = self.operand()?;
        loop {
            let next = self.peek();
            let find = |level: usize| Some((level, *OPERATORS[level].iter().find(|operator| **operator == next)?));
            let Some((level, operator)) = (loosest..OPERATORS.len()).find_map(find) else { return Ok(left) };
            self.token();
            left = typing::binary(operator, left, self.operation(level + 1)?)?;
        }
    }

    fn operand(&mut self) -> Result<Expression> {
        let mut value = match self.token() {
            "!" => return typing::not(self.operand()?),
            "-" => return typing::negate(self.operand()?),
            "(" => self.expression().and_then(|inner| self.expect(")").map(|()| inner))?,
            "[" => {
                let items = self.series("]", Self::expression)?;
                let kind = items.iter().map(|item| &item.kind).find(|kind| **kind != Type::Int).unwrap_or(&Type::Int);
                let kind = kind.clone().list();
                converted(Expression { form: Form::Items(items), kind: Type::Nothing }, &kind)?
            }
            word @ ("true" | "false") => typing::truth(word == "true"),
            name if self.accept("(") => {
                let arguments = self.series(")", Self::expression)?;
                self.call(name, arguments)?
            }
            word => match word.parse::<IBig>() {
                Ok(number) if !word.starts_with('_') => Expression::number(number),
                _ => self.context.value_of(word)?,
            },
        };
        while self.accept("[") {
            value = typing::entry(value, self.expression()?)?;
            self.expect("]")?;
        }
        Ok(value)
    }

    fn call(&self, name: &str, arguments: Vec<Expression>) -> Result<Expression> {
        let dialect = self.context.dialect;
        match typing::primitive(name, &arguments)? {
            Some(Expression { form: Form::Native("heaps", mut parts), .. }) => {
                let list = Type::Heap.list();
                return Ok(if self.context.has_unsigned { native("heaps", parts, list) } else { parts.remove(0) });
            }
            // The library has these for a language that lacks them.
            Some(Expression { form: Form::Native(name @ ("min" | "max"), _), .. })
                if dialect.native(name).is_none() => {}
            Some(call) => return Ok(call),
            None => {}
        }
        let routine = self.context.routine(name).filter(|routine| routine.parameters.len() == arguments.len());
        let routine = routine.ok_or_else(|| flaw(format!("no function `{name}` takes {} values", arguments.len())))?;
        let arguments = arguments.into_iter().zip(&routine.parameters);
        let arguments = arguments.map(|(value, parameter)| converted(value, &parameter.kind)).collect::<Result<_>>()?;
        Ok(match dialect.native(name).filter(|_| self.context.is_of_library(name)) {
            Some((name, _)) => native(name, arguments, routine.result.clone()),
            None => Expression { form: Form::Call(routine.name.clone(), arguments), kind: routine.result.clone() },
        })
    }
}
