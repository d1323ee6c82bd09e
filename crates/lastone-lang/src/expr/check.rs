//! Turns syntax into an [`Expr`]: resolves names, checks types, writes out `let`s and works out constants.

use std::ops::Range;

use dashu_base::BitTest;
use dashu_int::UBig;
use foldhash::HashMap;
use lastone_base::budget::{Budget, Lease, Meter};
use lastone_base::error::{Error, ErrorKind, Result, excerpt};
use lastone_base::limits;
use lastone_base::phrase::nearest;
use lastone_base::phrase::{counted, listed};

use super::build::{by, call};
use super::syntax::{ClauseSyntax, Declared, Form, Infix, Syntax, too_deep};
use super::{Clause, Domain, Expr, Function, Name, Op, Role, Scope, Sort, rows};
use crate::expr::family::Family;

/// `let name(parameters) = body`.
pub struct Definition<'a> {
    pub name: Declared<'a>,
    pub parameters: Vec<Declared<'a>>,
    pub body: Syntax<'a>,
}

/// One use of a `let`, and what it stands for.
#[derive(Clone, Debug)]
pub struct Use {
    pub name: String,
    pub arguments: Vec<Expr>,
    pub meaning: Expr,
}

/// The uses of `after(…)` in an `output`.
pub struct Afters {
    /// The local name that stands for each, and its argument.
    pub found: Vec<(Name, Expr)>,
    /// Whether a heap may split, so that a number of it becomes a list.
    pub splits: bool,
}

pub struct Checker<'a> {
    /// The variables and `given`s, which stand for themselves.
    pub globals: Vec<(&'a str, Expr)>,
    pub definitions: HashMap<&'a str, &'a Definition<'a>>,
    /// More words to suggest for an unknown one.
    pub keywords: Vec<&'static str>,
    /// It is there where `after` has a meaning.
    pub afters: Option<Afters>,
    /// The uses of `let`s, but for those within other `let`s. An argument comes before the call that it is in.
    pub uses: Vec<Use>,
    /// The names of `for`s and parameters. Those before `visible` belong to the caller of a `let`.
    locals: Vec<(&'a str, Expr)>,
    visible: usize,
    /// The `let`s that are being written out.
    calls: Vec<&'a str>,
    depth: usize,
    parts: usize,
    meter: Meter<'a>,
    /// Covers the constants, which a short text can make huge.
    pub lease: Lease,
}

impl<'a> Checker<'a> {
    pub fn new(globals: Vec<(&'a str, Expr)>, budget: &'a Budget) -> Self {
        Self {
            globals,
            definitions: HashMap::default(),
            keywords: Vec::new(),
            afters: None,
            uses: Vec::new(),
            locals: Vec::new(),
            visible: 0,
            calls: Vec::new(),
            depth: 0,
            parts: 0,
            meter: budget.meter(),
            lease: budget.lease(),
        }
    }

    pub fn number(&mut self, syntax: &Syntax<'a>) -> Result<Expr> {
        let expr = self.check(syntax)?;
        typed(expr, false, &syntax.span)
    }

    pub fn list(&mut self, syntax: &Syntax<'a>) -> Result<Expr> {
        let expr = self.check(syntax)?;
        typed(expr, true, &syntax.span)
    }

    /// Checks the clauses, and then runs `inside` with their names in scope.
    pub fn within<T>(
        &mut self,
        clauses: &[ClauseSyntax<'a>],
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<Clause>, T)> {
        let outer = self.locals.len();
        let clauses = clauses.iter().map(|clause| self.clause(clause)).collect::<Result<_>>()?;
        let result = inside(self)?;
        self.locals.truncate(outer);
        Ok((clauses, result))
    }

    /// What `word` stands for, if it is a variable, a `given`, a parameter or the name of a `for`.
    pub fn meaning(&self, word: &str) -> Option<&Expr> {
        let names = self.locals[self.visible..].iter().rev().chain(&self.globals);
        names.into_iter().find(|(name, _)| *name == word).map(|(_, meaning)| meaning)
    }

    /// A number or a list.
    pub fn check(&mut self, syntax: &Syntax<'a>) -> Result<Expr> {
        self.depth += 1;
        if self.depth > 8 * limits::NESTING {
            return Err(too_deep(syntax.span.start));
        }
        let expr = self.unfolded(syntax)?;
        self.depth -= 1;
        self.simplified(expr, &syntax.span)
    }

    fn unfolded(&mut self, syntax: &Syntax<'a>) -> Result<Expr> {
        let span = &syntax.span;
        match &syntax.form {
            Form::Number(value) => Ok(Expr::Number(value.clone().into())),
            Form::Word(word) => self.word(word, span),
            Form::Negate(inner) => self.number(inner).map(Box::new).map(Expr::Negate),
            Form::Not(inner) => self.number(inner).map(Box::new).map(Expr::Not),
            Form::Bracketed(inner) => self.check(inner),
            Form::Chain(first, links) => self.chain(first, links),
            Form::Call(name, arguments) => self.call(name, arguments, span),
            Form::If(parts) => self.choice(parts),
            Form::List(items) => items.iter().map(|item| self.number(item)).collect::<Result<_>>().map(Expr::List),
            Form::Comprehension(item, clauses) => self
                .within(clauses, |checker| checker.number(item))
                .map(|(clauses, item)| Expr::Comprehension(Box::new(item), clauses)),
            Form::Item(parts) => match self.lists(&parts[0])? {
                Some(lists) => Ok(Expr::Call(Function::Row, vec![lists, self.number(&parts[1])?])),
                None => self.signed(Function::Item, &[true, false], &parts[..]),
            },
            Form::Slice(list, ends) => self.slice(list, ends),
            Form::PrimePowers | Form::PowersOf(_) => unreachable!("a family is read only after `in`"),
        }
    }

    /// The packed list of lists, if `syntax` is the name of one, or one of constants.
    fn lists(&mut self, syntax: &Syntax<'a>) -> Result<Option<Expr>> {
        let is_a_row = |row: &Syntax| matches!(row.form, Form::List(_));
        match &syntax.form {
            Form::Bracketed(inner) => self.lists(inner),
            Form::Word(word) => Ok(self.meaning(word).filter(|meaning| is_lists(meaning)).cloned()),
            Form::List(written) if written.first().is_some_and(is_a_row) => {
                let mut all = Vec::new();
                for row in written {
                    let checked = self.list(row)?;
                    let entries: Option<Vec<_>> = checked.children().map(|entry| entry.constant().cloned()).collect();
                    let error = || Error::rules("a list of lists holds only constants").at(row.span.clone());
                    all.push(entries.filter(|_| is_a_row(row)).ok_or_else(error)?);
                }
                Ok(Some(rows::packed(all).to_expr()))
            }
            _ => Ok(None),
        }
    }

    /// The calls that are no [`Function`]: `all`, `any`, `after`, and those on a list of lists.
    fn derived(&mut self, name: &str, argument: &Syntax<'a>) -> Result<Option<Expr>> {
        Ok(match name {
            "len" => self.lists(argument)?.map(rows::count),
            "indices" => self.lists(argument)?.map(|lists| Expr::Call(Function::Range, row_numbers(lists).into())),
            "all" | "any" => {
                let list = self.list(argument)?;
                let zeros = Expr::Call(Function::Count, vec![list.clone(), Expr::number(0)]);
                let has_another = || Expr::binary(Op::Less, zeros.clone(), call(Function::Len, &list));
                Some(if name == "all" { by(Op::Equal, &zeros, 0) } else { has_another() })
            }
            "after" if self.afters.is_some() => Some(self.after(argument)?),
            _ => None,
        })
    }

    fn after(&mut self, argument: &Syntax<'a>) -> Result<Expr> {
        let expr = self.check(argument)?;
        if !expr.depends_only_on(&|name| name.role != Role::Local) {
            let error = Error::rules("`after` reads only the state and the `given`s").at(argument.span.clone());
            return Err(error.with_help("take the rest out of its brackets, as in `after(a)[i]`"));
        }
        let afters = self.afters.as_mut().expect("`after` has a meaning here");
        let is_of_a_heap = expr.names(&|name| matches!(name.role, Role::State(_)) && !name.is_list());
        let sort = if expr.is_list() || (afters.splits && is_of_a_heap) { Sort::List } else { Sort::Number };
        let name = Name::new(&format!("after({expr})"), Role::Local, sort);
        afters.found.push((name.clone(), expr));
        Ok(Expr::Name(name))
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Syntax<'a>; 3]) -> Result<Expr> {
        let (condition, then) = (self.number(condition)?, self.check(then)?);
        let otherwise = typed(self.check(otherwise)?, then.is_list(), &otherwise.span)?;
        Ok(Expr::If(Box::new(condition), Box::new(then), Box::new(otherwise)))
    }

    fn slice(&mut self, list: &Syntax<'a>, [first, end]: &[Option<Syntax<'a>>; 2]) -> Result<Expr> {
        let mut arguments = vec![self.list(list)?];
        arguments.push(first.as_ref().map_or(Ok(Expr::number(0)), |first| self.number(first))?);
        arguments.extend(end.as_ref().map(|end| self.number(end)).transpose()?);
        Ok(Expr::Call(Function::Slice, arguments))
    }

    fn signed(&mut self, function: Function, are_lists: &[bool], arguments: &[Syntax<'a>]) -> Result<Expr> {
        let check = |(argument, is_list): (&Syntax<'a>, &bool)| typed(self.check(argument)?, *is_list, &argument.span);
        Ok(Expr::Call(function, arguments.iter().zip(are_lists).map(check).collect::<Result<_>>()?))
    }

    fn clause(&mut self, clause: &ClauseSyntax<'a>) -> Result<Clause> {
        let (declared, source) = match clause {
            ClauseSyntax::If(condition) => return self.number(condition).map(Clause::If),
            ClauseSyntax::For(declared, source) => (declared, source),
        };
        // A `for` over the rows of a list of lists runs through their numbers.
        let lists = self.lists(source)?;
        let (domain, sort) = match &source.form {
            _ if lists.is_some() => {
                let [first, last] = row_numbers(lists.clone().expect("it was just seen"));
                (Domain::Range(first, last), Sort::Number)
            }
            Form::Call(name @ ("subsets" | "partitions"), arguments) if !self.definitions.contains_key(name) => {
                match (*name, &arguments[..]) {
                    ("subsets", [list]) => (Domain::Subsets(self.list(list)?), Sort::List),
                    (_, [total]) => (Domain::Partitions(self.number(total)?), Sort::List),
                    _ => return Err(Error::rules(format!("`{name}` takes one argument")).at(source.span.clone())),
                }
            }
            _ => (Domain::of(self.list(source)?), Sort::Number),
        };
        // A name that hides another gets a new spelling, so that the text of the tree means what the tree does.
        let is_taken = |text: &str| {
            let spells = |part: &Expr| match part {
                Expr::Name(name) => *name.text == *text,
                Expr::Var(var) => var.name() == text,
                Expr::Comprehension(_, clauses) => {
                    clauses.iter().any(|clause| matches!(clause, Clause::For(name, _) if *name.text == *text))
                }
                _ => false,
            };
            self.locals.iter().chain(&self.globals).any(|(_, meaning)| meaning.any(&spells))
        };
        let mut spellings =
            (1..).map(|n| if n == 1 { declared.text.to_owned() } else { format!("{}_{n}", declared.text) });
        let name = Name::new(&spellings.find(|text| !is_taken(text)).unwrap_or_default(), Role::Local, sort);
        let own = Expr::Name(name.clone());
        self.locals
            .push((declared.text, lists.map_or(own.clone(), |lists| Expr::Call(Function::Row, vec![lists, own]))));
        Ok(Clause::For(name, domain))
    }

    fn word(&mut self, word: &'a str, span: &Range<usize>) -> Result<Expr> {
        match self.meaning(word) {
            Some(meaning) if is_lists(meaning) => {
                let (error, word) = (Error::rules("this is a list of lists").at(span.clone()), excerpt(word));
                Err(error
                    .with_help(format!("take a row with `{word}[i]` or `for row in {word}`, or count them with `len`")))
            }
            Some(meaning) => {
                let meaning = meaning.clone();
                self.count(size(&meaning), span)?;
                Ok(meaning)
            }
            None if self.definitions.contains_key(word) => self.expand(word, &[], span),
            None => Err(self.unknown(word, span.start)),
        }
    }

    fn call(&mut self, name: &'a str, arguments: &[Syntax<'a>], span: &Range<usize>) -> Result<Expr> {
        let refusal = |wanted: &str| Err(Error::rules(format!("`{name}` takes {wanted}")).at(span.clone()));
        if let [only] = arguments
            && !self.definitions.contains_key(name)
            && let Some(derived) = self.derived(name, only)?
        {
            return Ok(derived);
        }
        let op = [Op::Min, Op::Max, Op::Gcd, Op::Xor].into_iter().find(|op| op.syntax().0 == name);
        let function = Function::NAMED.into_iter().find(|(known, ..)| *known == name);
        match (op, function, arguments) {
            _ if self.definitions.contains_key(name) => self.expand(name, arguments, span),
            (Some(op), _, [first, rest @ ..]) if !rest.is_empty() => {
                rest.iter().try_fold(self.number(first)?, |left, right| {
                    let right = self.number(right)?;
                    self.simplified(Expr::binary(op, left, right), span)
                })
            }
            (Some(_), Some((_, function, _)), [only]) => match self.check(only)? {
                list if list.is_list() => Ok(Expr::Call(function, vec![list])),
                _ => refusal("two numbers or more, or a list"),
            },
            (Some(_), ..) => refusal("two numbers or more, or a list"),
            (_, Some((_, function, are_lists)), _) if are_lists.len() == arguments.len() => {
                self.signed(function, are_lists, arguments)
            }
            (_, Some((.., are_lists)), _) => refusal(&listed(
                are_lists.iter().map(|is_list| if *is_list { "one list" } else { "one number" }),
                "and",
            )),
            _ if ["all", "any"].contains(&name) => refusal("one list"),
            _ if self.meaning(name).is_some() => {
                let error = Error::rules(format!("`{}` is not a function", excerpt(name))).at(span.clone());
                Err(error.with_help("multiply with `*`, and take an item of a list with `a[i]`"))
            }
            _ => Err(self.unknown(name, span.start)),
        }
    }

    /// Writes out a `let`.
    fn expand(&mut self, name: &'a str, arguments: &[Syntax<'a>], span: &Range<usize>) -> Result<Expr> {
        let Definition { parameters, body, .. } = self.definitions[name];
        if parameters.len() != arguments.len() {
            let wanted = counted(parameters.len() as u64, "argument");
            return Err(Error::rules(format!("`{name}` takes {wanted}, not {}", arguments.len())).at(span.clone()));
        }
        if self.calls.contains(&name) {
            let error = Error::rules(format!("`{name}` is defined by itself, and a `let` cannot recurse"));
            return Err(error.at(span.clone()).with_help("sum over a list instead: `sum([… for i in 1..n])`"));
        }
        let arguments = arguments.iter().map(|argument| self.check(argument)).collect::<Result<Vec<_>>>()?;
        let kept = self.calls.is_empty().then(|| arguments.clone());
        let (outer, visible) = (self.locals.len(), self.visible);
        self.locals.extend(parameters.iter().map(|parameter| parameter.text).zip(arguments));
        self.visible = outer;
        self.calls.push(name);
        let expr = self.check(body)?;
        self.calls.pop();
        self.locals.truncate(outer);
        self.visible = visible;
        self.uses.extend(kept.map(|arguments| Use { name: name.to_owned(), arguments, meaning: expr.clone() }));
        Ok(expr)
    }

    fn chain(&mut self, first: &Syntax<'a>, links: &[(Infix, Syntax<'a>)]) -> Result<Expr> {
        let mut left = self.check(first)?;
        let mut before = first.span.clone();
        // The right side of the comparison just made, which a next one compares again: `1 < k < 5`.
        let mut middle: Option<(&Syntax, Option<Expr>)> = None;
        for (infix, operand) in links {
            let is_comparison = infix.level() == Op::COMPARISON;
            let expr = match middle.take().filter(|_| is_comparison) {
                Some((shared, value)) => {
                    let value = compared_again(shared, value, *infix)?;
                    let (next, right) = self.link(value, &shared.span, *infix, operand)?;
                    middle = Some((operand, right));
                    Expr::binary(Op::And, left, next)
                }
                None => {
                    let (expr, right) = self.link(left, &before, *infix, operand)?;
                    middle = is_comparison.then_some((operand, right));
                    expr
                }
            };
            before.end = operand.span.end;
            left = self.simplified(expr, &before)?;
        }
        Ok(left)
    }

    /// `left infix operand`, and for a comparison of numbers also the value of the operand.
    fn link(
        &mut self,
        left: Expr,
        span: &Range<usize>,
        infix: Infix,
        operand: &Syntax<'a>,
    ) -> Result<(Expr, Option<Expr>)> {
        let negated = |expr: Expr, is_negated: bool| if is_negated { Expr::Not(Box::new(expr)) } else { expr };
        let op = match infix {
            Infix::Op(op) => op,
            Infix::Range => {
                let ends = vec![typed(left, false, span)?, self.number(operand)?];
                return Ok((Expr::Call(Function::Range, ends), None));
            }
            Infix::In | Infix::NotIn => {
                let member = typed(left, false, span)?;
                let test = match self.family(operand)? {
                    Some(family) => Expr::InFamily(Box::new(member), family),
                    None => Expr::Call(Function::In, vec![member, self.list(operand)?]),
                };
                return Ok((negated(test, infix == Infix::NotIn), None));
            }
        };
        let right = self.check(operand)?;
        let expr = match (op, left.is_list(), right.is_list()) {
            (_, false, false) => {
                let compared = (op.level() == Op::COMPARISON).then(|| right.clone());
                return Ok((Expr::binary(op, left, right), compared));
            }
            (Op::Add, true, true) => Expr::Call(Function::Join, vec![left, right]),
            (Op::Mul, true, false) => Expr::Call(Function::Repeat, vec![left, right]),
            (Op::Mul, false, true) => Expr::Call(Function::Repeat, vec![right, left]),
            (Op::Equal | Op::Unequal, true, true) => {
                negated(Expr::Call(Function::Same, vec![left, right]), op == Op::Unequal)
            }
            (_, is_left, _) => {
                let error = mistyped(false, if is_left { span } else { &operand.span });
                return Err(match op {
                    Op::Add => error.with_help("`+` joins two lists: write `a + [x]`"),
                    Op::Sub => error.with_help("remove items in a move, with `a -= [x]`"),
                    _ => error,
                });
            }
        };
        Ok((expr, None))
    }

    fn family(&mut self, syntax: &Syntax<'a>) -> Result<Option<Family>> {
        Ok(match &syntax.form {
            Form::PrimePowers => Some(Family::PrimePowers),
            Form::PowersOf(base) => {
                let base = self.number(base)?.constant().and_then(|base| base.as_ubig().cloned());
                let refusal = || Error::rules("`powers of` needs a constant base of 2 or more").at(syntax.span.clone());
                Some(Family::PowersOf(base.filter(|base| *base > UBig::ONE).ok_or_else(refusal)?))
            }
            Form::Word(word) if self.meaning(word).is_none() && !self.definitions.contains_key(word) => {
                Family::NAMED.into_iter().find(|(name, _)| name == word).map(|(_, family)| family)
            }
            _ => None,
        })
    }

    /// Works out an operator on constants, and drops a factor of 1. Conditions stay, so that they are known as such.
    fn simplified(&mut self, expr: Expr, span: &Range<usize>) -> Result<Expr> {
        self.count(1, span)?;
        if matches!(expr, Expr::Var(_) | Expr::Name(_)) {
            return Ok(expr);
        }
        if !expr.is_condition() && !expr.is_list() && expr.children().all(|child| child.constant().is_some()) {
            match expr.evaluate(&Scope::default(), &mut self.meter) {
                Ok(value) => {
                    self.meter.spend(value.bit_len() as u64 + 16)?;
                    self.lease.grow(value.bit_len() as u64 / 2)?;
                    return Ok(Expr::Number(value));
                }
                // The `let` may guard against the argument that it was given.
                Err(error) if error.kind() == ErrorKind::Rules && !self.calls.is_empty() => {}
                Err(error) => return Err(error.at(span.clone())),
            }
        }
        if expr.operators() > limits::OPERATORS {
            let cause = format!("the formula has more than the limit of {} operators", limits::OPERATORS);
            return Err(Error::limit(cause).at(span.clone()));
        }
        self.meter.spend(16 * size(&expr) as u64)?;
        Ok(expr.without_idle_parts())
    }

    /// Counts parts that were made. A few `let`s can stand for very many.
    fn count(&mut self, parts: usize, span: &Range<usize>) -> Result<()> {
        self.parts += parts;
        if self.parts > 4 * limits::RULES_BYTES {
            return Err(Error::limit("the program is too long once each `let` is written out").at(span.clone()));
        }
        self.meter.spend(16 * parts as u64)?;
        self.lease.grow((parts * size_of::<Expr>()) as u64)
    }

    pub fn unknown(&self, word: &str, start: usize) -> Error {
        let names = || self.locals[self.visible..].iter().chain(&self.globals).map(|(name, _)| *name);
        let functions = || Function::NAMED.into_iter().map(|(name, ..)| name);
        let mut defined: Vec<&str> = self.definitions.keys().copied().collect();
        defined.sort_unstable();
        let known = names().chain(defined).chain(self.keywords.iter().copied()).chain(functions());
        let (quoted, span) = (excerpt(word), start..start + word.len());
        let help = match nearest(word, known).filter(|(_, likeness)| *likeness >= 0.5) {
            _ if self.keywords.contains(&word) => {
                return Error::rules(format!("expected a number or a formula, and found `{word}`")).at(span);
            }
            _ if functions().any(|name| name == word) => format!("it is a function: write `{word}(…)`"),
            _ if ["subsets", "partitions"].contains(&word) => format!("`{word}(…)` stands only after `for x in`"),
            _ if Family::NAMED.iter().any(|(name, _)| *name == word) => {
                format!("a family has no end, so test for it: `for k in 1..n if k in {word}`")
            }
            Some((near, _)) if word.chars().count() > 1 => format!("did you mean `{near}`?"),
            _ => format!("the variables are {}", listed(names().take(12), "and")),
        };
        Error::rules(format!("unknown word `{quoted}`")).at(span).with_help(help)
    }
}

/// The value that two comparisons share, unless they are a slip such as `k==1 | k==2`.
fn compared_again(shared: &Syntax, value: Option<Expr>, next: Infix) -> Result<Expr> {
    let is_bitwise = |(infix, _): &(Infix, Syntax)| matches!(infix, Infix::Op(Op::BitOr | Op::BitAnd));
    let refusal = |cause: &str, help: &str| Err(Error::rules(cause).at(shared.span.clone()).with_help(help));
    match (&shared.form, value, next) {
        (Form::Chain(_, links), ..) if links.iter().any(is_bitwise) => refusal(
            "`&` and `|` work on bits, and bind tighter than a comparison",
            "conditions are joined with `&&` and `||`",
        ),
        (_, Some(value), Infix::Op(_)) => Ok(value),
        _ => refusal("this stands between two tests", "join tests with `&&`, or use brackets"),
    }
}

fn is_lists(expr: &Expr) -> bool {
    matches!(expr, Expr::Name(name) if name.sort == Sort::Lists)
}

/// The first and the last index of a list of lists.
fn row_numbers(lists: Expr) -> [Expr; 2] {
    [Expr::number(0), by(Op::Sub, &rows::count(lists), 1)]
}

fn size(expr: &Expr) -> usize {
    expr.parts().map(|part| 1 + part.constant().map_or(0, |value| value.bit_len() / 256)).sum()
}

fn typed(expr: Expr, is_list: bool, span: &Range<usize>) -> Result<Expr> {
    if expr.is_list() == is_list { Ok(expr) } else { Err(mistyped(is_list, span)) }
}

fn mistyped(wants_a_list: bool, span: &Range<usize>) -> Error {
    let (cause, help) = match wants_a_list {
        true => ("this is a number, where a list should stand", "write `[x]` or `1..x`; a list is declared as `a[]`"),
        false => (
            "this is a list, where a number should stand",
            "take an item with `a[i]`, or use `len`, `sum`, `min` or `max`",
        ),
    };
    Error::rules(cause).at(span.clone()).with_help(help)
}
