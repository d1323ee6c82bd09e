//! Formulas that mean something, but hardly what their writer meant. Most get a warning, and some are refused.

use lastone_base::error::{Error, Result, excerpt};

use super::Op;
use super::cursor::{Cursor, leading_name};
use super::syntax::{Form, Infix, Syntax};

const MOST_WARNINGS: usize = 5;

/// Signs that are no operator, each with the one that was meant.
const MISSPELT_SIGNS: [(&str, &str); 9] = [
    ("=<", "<="),
    ("< =", "<="),
    ("=>", ">="),
    ("> =", ">="),
    ("===", "=="),
    ("= =", "=="),
    ("!==", "!="),
    ("=/=", "!="),
    ("/=", "!="),
];

impl Cursor<'_> {
    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Looks at the operator `symbol`, which comes next.
    pub(super) fn require_a_sound_operator(&self, symbol: &str) -> Result<()> {
        let (at, rest) = (self.at(), self.rest());
        if let Some((signs, meant)) = MISSPELT_SIGNS.into_iter().find(|(signs, _)| rest.starts_with(signs)) {
            return Err(misspelt_sign(signs, meant, at));
        }
        let joins = self.is_program && ["and", "&&", "or", "||"].contains(&symbol);
        if joins && after_a_target(&rest[symbol.len()..]).is_some_and(is_a_step) {
            return Err(joined_changes(symbol, at));
        }
        Ok(())
    }

    /// Looks at the sign of a change, which comes next.
    pub(crate) fn require_a_sound_change(&mut self) -> Result<()> {
        if self.rest().starts_with("=+") {
            return Err(misspelt_sign("=+", "+=", self.at()));
        } else if self.rest().starts_with("=- ") {
            self.warn("`=-` sets a negative value; to subtract, write `-=`".to_owned());
        }
        Ok(())
    }

    /// Looks at operators that were just read.
    pub(super) fn look_for_slips(&mut self, first: &Syntax, links: &[(Infix, Syntax)]) -> Result<()> {
        let text = self.text_since(0);
        let beside_a_number = |join: &Join| join.is_a_word(text) && join.has_a_number();
        if let Some(join) = joins(first, links).find(beside_a_number).filter(|_| self.is_program) {
            return Err(join.refusal(text));
        }
        let found =
            [rounded_fraction(text, first, links), tight_not(text, first, links), bare_number(text, first, links)];
        found.into_iter().flatten().for_each(|warning| self.warn(warning));
        Ok(())
    }

    /// Refuses `n/2 or n-1` as the `value` of a move: it reads as a choice, and would be a test worth 1 or 0.
    ///
    /// Where the value `may_be_a_flag`, plain names may be joined, as in `seen = seen or marked`.
    pub fn require_one_value(&mut self, value: &Syntax, may_be_a_flag: bool) -> Result<()> {
        let (first, links) = match &value.form {
            Form::Bracketed(inner) => return self.require_one_value(inner, may_be_a_flag),
            Form::List(items) => return items.iter().try_for_each(|item| self.require_one_value(item, may_be_a_flag)),
            Form::Chain(first, links) => (&**first, links),
            _ => return Ok(()),
        };
        let text = self.text_since(0);
        let operands = || std::iter::once(first).chain(links.iter().map(|(_, operand)| operand));
        let compares = links.iter().any(|(infix, _)| infix.level() == Op::COMPARISON);
        let is_a_flag = |operand: &Syntax| may_be_a_flag && matches!(operand.form, Form::Word(_) | Form::Item(_));
        let only_joins = links.iter().all(|(infix, _)| is_logical(*infix));
        let joins_flags = only_joins && operands().all(is_a_flag);
        if let Some(join) = joins(first, links).next().filter(|join| only_joins && join.is_before_a_change(text)) {
            if !is_a_flag(first) && !is_a_test(first) {
                return Err(join.refusal(text));
            } else if is_a_flag(first) {
                let read = written(text, value, value);
                self.warn(format!("`{read}` is read as one test; to make two changes, put a comma between them"));
            }
        }
        match joins(first, links).find(|join| join.is_a_word(text) || join.has_a_number()) {
            Some(join) if !compares && !joins_flags && !operands().any(is_a_test) => Err(join.refusal(text)),
            _ => Ok(()),
        }
    }
}

/// What stands right before and after an `or` or an `and`, in words or in symbols.
struct Join<'s, 'a> {
    before: &'s Syntax<'a>,
    after: &'s Syntax<'a>,
    /// Whether `before` is all of the left side, unlike the 1 in `k == 1 or …`.
    is_first: bool,
}

fn joins<'s, 'a>(first: &'s Syntax<'a>, links: &'s [(Infix, Syntax<'a>)]) -> impl Iterator<Item = Join<'s, 'a>> {
    (0..links.len()).filter(|&index| is_logical(links[index].0)).map(move |index| Join {
        before: if index == 0 { first } else { &links[index - 1].1 },
        after: &links[index].1,
        is_first: index == 0,
    })
}

impl Join<'_, '_> {
    fn operator<'t>(&self, text: &'t str) -> &'t str {
        text[self.before.span.end..self.after.span.start].trim()
    }

    fn is_a_word(&self, text: &str) -> bool {
        self.operator(text).starts_with(char::is_alphabetic)
    }

    fn has_a_number(&self) -> bool {
        let is_number = |syntax: &Syntax| matches!(syntax.form, Form::Number(_));
        is_number(self.after) || (self.is_first && is_number(self.before))
    }

    fn is_before_a_change(&self, text: &str) -> bool {
        starts_a_change(&text[self.after.span.start..])
    }

    fn refusal(&self, text: &str) -> Error {
        if self.is_before_a_change(text) {
            let between = &text[self.before.span.end..self.after.span.start];
            return joined_changes(self.operator(text), self.after.span.start - between.trim_start().len());
        }
        Error::rules(format!("in a program `{}` joins tests, and offers no choice of values", self.operator(text)))
            .at(self.before.span.start..self.after.span.end)
            .with_help(
                "list the values, as in `move n -= k for k in [1, 2]` or `if k in [1, 2]`; to test one, write `x != 0`",
            )
    }
}

/// Whether `text` starts as a change does: `b = `, `b += ` or `b[i] -= `.
pub(crate) fn starts_a_change(text: &str) -> bool {
    let sets = |signs: &str| signs.starts_with('=') && !signs.starts_with("==");
    after_a_target(text).is_some_and(|signs| sets(signs) || is_a_step(signs))
}

fn is_a_step(signs: &str) -> bool {
    signs.starts_with("+=") || signs.starts_with("-=")
}

/// What follows the name, or the name and index, that `text` starts with.
fn after_a_target(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let rest = text.strip_prefix(Some(leading_name(text)).filter(|name| !name.is_empty())?)?;
    let mut depth = 0;
    let end = rest.find(|sign| {
        let is_outside = depth == 0 && sign != '[';
        depth += i32::from(sign == '[') - i32::from(sign == ']');
        is_outside
    })?;
    Some(rest[end..].trim_start())
}

fn joined_changes(joint: &str, at: usize) -> Error {
    let (cause, help) = match joint {
        "and" | "&&" => ("changes are joined by a comma", "write `a -= 1, b -= 1`"),
        _ => ("a choice of changes is a choice of moves", "give each a `move` of its own"),
    };
    Error::rules(format!("`{joint}` joins tests, and {cause}")).at(at..at + joint.len()).with_help(help)
}

fn misspelt_sign(signs: &str, meant: &str, at: usize) -> Error {
    let error = Error::rules(format!("`{signs}` is no operator")).at(at..at + signs.len());
    error.with_help(format!("did you mean `{meant}`?"))
}

fn is_a_test(syntax: &Syntax) -> bool {
    match &syntax.form {
        Form::Not(_) => true,
        Form::Bracketed(inner) => is_a_test(inner),
        Form::Chain(_, links) => links.iter().any(|(infix, _)| infix.level() == Op::COMPARISON),
        _ => false,
    }
}

fn written(text: &str, from: &Syntax, to: &Syntax) -> String {
    excerpt(&text[from.span.start..to.span.end])
}

fn is_logical(infix: Infix) -> bool {
    matches!(infix, Infix::Op(Op::And | Op::Or))
}

/// The two numbers of `1/2`, where it is not whole.
fn fraction(first: &Syntax, links: &[(Infix, Syntax)]) -> Option<(u64, u64)> {
    match (&first.form, links.first().map(|(infix, right)| (infix, &right.form))?) {
        (Form::Number(above), (Infix::Op(Op::Div), Form::Number(below))) => {
            let (above, below) = (u64::try_from(above).ok()?, u64::try_from(below).ok()?);
            (above.checked_rem(below)? > 0).then_some((above, below))
        }
        _ => None,
    }
}

fn bracketed_fraction(syntax: &Syntax) -> Option<(u64, u64)> {
    let Form::Bracketed(inner) = &syntax.form else { return None };
    let Form::Chain(first, links) = &inner.form else { return None };
    fraction(first, links).filter(|_| links.len() == 1)
}

/// `1/2*n`, `(1/2)*n`, `n*(1/2)` and `n^(1/2)`.
fn rounded_fraction(text: &str, first: &Syntax, links: &[(Infix, Syntax)]) -> Option<String> {
    let ((above, below), factor) = match links {
        [(Infix::Op(Op::Div), _), (Infix::Op(Op::Mul), factor), ..] => (fraction(first, links)?, factor),
        [(Infix::Op(Op::Pow), power), ..] if bracketed_fraction(power)? == (1, 2) => {
            return Some(format!(
                "`1/2` rounds down to 0; for a square root write `isqrt({})`",
                written(text, first, first)
            ));
        }
        [(Infix::Op(Op::Mul), right), ..] => bracketed_fraction(first)
            .map(|found| (found, right))
            .or(bracketed_fraction(right).map(|found| (found, first)))?,
        _ => return None,
    };
    let (times, factor) = (if above == 1 { String::new() } else { format!("{above}*") }, written(text, factor, factor));
    Some(format!(
        "`{above}/{below}` rounds down to {} before it multiplies; write `{times}{factor}/{below}`",
        above / below
    ))
}

/// `!k%2==0`
fn tight_not(text: &str, first: &Syntax, links: &[(Infix, Syntax)]) -> Option<String> {
    let Form::Not(operand) = &first.form else { return None };
    let (_, last) = links.iter().take_while(|(infix, _)| !is_logical(*infix)).last()?;
    // `!(n%2) + 1` counts on the 0 or 1 on purpose.
    (!matches!(operand.form, Form::Bracketed(_) | Form::Not(_))).then(|| {
        format!(
            "`!` applies to `{}` alone; write `!({})`",
            written(text, operand, operand),
            written(text, operand, last)
        )
    })
}

/// `k==1 || 3`
fn bare_number(text: &str, first: &Syntax, links: &[(Infix, Syntax)]) -> Option<String> {
    let is_number = |syntax: &Syntax| matches!(syntax.form, Form::Number(_));
    let leading = links.first().filter(|(infix, _)| is_logical(*infix) && is_number(first)).map(|_| first);
    let later = links.iter().find(|(infix, right)| is_logical(*infix) && is_number(right)).map(|(_, right)| right);
    let number = leading.or(later).map(|number| written(text, number, number))?;
    // The fix repeats the comparison that the chain starts with.
    let compared = links.iter().find(|(infix, _)| infix.level() == Op::COMPARISON);
    let start = compared.map_or("k==".to_owned(), |(_, right)| excerpt(&text[first.span.start..right.span.start]));
    let truth = if number == "0" { "false" } else { "true" };
    Some(format!("`{number}` as a condition is always {truth}; to compare, write `{start}{number}`"))
}
