//! Says a formula in plain words.

use dashu_int::IBig;
use itertools::Itertools;
use lastone_base::phrase::listed;
use lastone_lang::expr::family::Family;
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Op, Role};

use super::features::named_features;
use super::listing::{Listing, with_listings_joined};
use super::logic::{negated, operands};
use super::tidy::tidied;
use super::vocabulary::whole_of_odd_part;

/// A test in words: `n + 2 is a power of 2`.
pub fn words(test: &Expr) -> String {
    Speaker::of(test).test(test, true)
}

/// A number in words, by cases if it has them: `0 when n is odd, and otherwise n - 1`.
pub(crate) fn value_words(value: &Expr) -> String {
    Speaker::of(value).cases(value)
}

struct Speaker {
    /// The expressions that have words of their own.
    glossary: Vec<(Expr, String)>,
}

fn inputs_of(expr: &Expr) -> Vec<Name> {
    match expr {
        Expr::Name(name) if name.role != Role::Local => vec![name.clone()],
        _ => expr.children().flat_map(inputs_of).unique().collect(),
    }
}

fn small(expr: &Expr) -> Option<i64> {
    expr.constant()?.try_into().ok()
}

fn is(holds: bool) -> &'static str {
    if holds { "is" } else { "is not" }
}

fn member_of(family: &Family) -> String {
    match family {
        Family::Odd | Family::Even => family.to_string(),
        Family::Squares => "a positive square".into(),
        Family::Cubes => "a positive cube".into(),
        Family::Triangular => "a positive triangular number".into(),
        Family::Fibonacci => "a positive Fibonacci number".into(),
        Family::Factorials => "a factorial".into(),
        Family::Primes => "prime".into(),
        Family::PrimePowers => "a power of a prime".into(),
        Family::PowersOf(base) => format!("a power of {base}"),
    }
}

/// The term, the factor and the family of `t % c == 0` followed by `t / c in family`.
fn scaled_member<'a>(first: &'a Expr, second: &'a Expr) -> Option<(&'a Expr, &'a Expr, &'a Family)> {
    let Expr::InFamily(quotient, family) = second else { return None };
    let Expr::Binary(Op::Div, term, factor) = &**quotient else { return None };
    let divides = Expr::binary(Op::Equal, Expr::Binary(Op::Rem, term.clone(), factor.clone()), Expr::number(0));
    (*first == divides || *first == tidied(&divides)).then_some((term, factor, family))
}

/// The name and the rest of a clause such as `a is odd`.
fn subject_of(clause: &str) -> Option<(&str, &str)> {
    clause.split_once(" is ").filter(|(name, _)| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_'))
}

/// `a and b are both odd`, if the `clauses` give names one parity.
fn both(clauses: &[String]) -> Option<String> {
    let (names, rests): (Vec<&str>, Vec<&str>) =
        clauses.iter().map(|clause| subject_of(clause)).collect::<Option<_>>()?;
    let parity = rests.into_iter().all_equal_value().ok().filter(|rest| ["odd", "even"].contains(rest))?;
    let all = if names.len() == 2 { "both" } else { "all" };
    (names.len() > 1).then(|| format!("{} are {all} {parity}", listed(names.iter().sorted(), "and")))
}

/// One of the `clauses`: `b is 0 or odd`, or `a is 0, or b is odd`.
fn either(clauses: &[String]) -> String {
    if let [first, second] = clauses
        && let Some(((name, one), (other, two))) = subject_of(first).zip(subject_of(second))
        && name == other
        && !one.starts_with("not")
        && !two.contains(" or ")
    {
        let comma = if one.contains(' ') { "," } else { "" };
        return format!("{name} is {one}{comma} or {two}");
    }
    clauses.join(", or ")
}

impl Speaker {
    fn of(expr: &Expr) -> Self {
        let inputs = inputs_of(expr);
        let features = inputs.iter().flat_map(|name| named_features(name, &inputs));
        Self { glossary: features.map(|feature| (feature.expr, feature.words)).collect() }
    }

    /// That `test` holds, or that it does not.
    fn test(&self, test: &Expr, holds: bool) -> String {
        // A single value may have words of its own, such as `even`.
        if let Some(listing) = Listing::of(test).filter(|_| !matches!(test, Expr::Binary(Op::Equal, ..))) {
            return self.among(listing.term, &listing.values(), holds);
        }
        match test {
            Expr::Number(value) => if value.is_zero() == holds { "never" } else { "always" }.into(),
            Expr::Not(inner) => self.test(inner, !holds),
            Expr::Binary(op @ (Op::And | Op::Or), ..) => self.chain(*op, test, holds),
            Expr::If(condition, then, otherwise) => {
                let case = |is_met: bool, rest: &Expr| match rest.constant() {
                    Some(value) if value.is_zero() != holds => self.part(condition, is_met),
                    _ => format!("{} and {}", self.part(condition, is_met), self.part(rest, holds)),
                };
                format!("{}; or {}", case(true, then), case(false, otherwise))
            }
            Expr::InFamily(member, family) => format!("{} {} {}", self.number(member), is(holds), member_of(family)),
            Expr::Call(Function::Same, lists) => format!("{} {} {}", lists[0], is(holds), lists[1]),
            Expr::Call(Function::In, arguments) if matches!(arguments[1], Expr::List(_)) => {
                self.among(&arguments[0], &listed(arguments[1].children(), "or"), holds)
            }
            Expr::Binary(op, ..) if op.level() == Op::COMPARISON && !holds => self.test(&negated(test.clone()), true),
            Expr::Binary(op @ (Op::Equal | Op::Unequal), left, right) => self.equality(left, right, *op == Op::Equal),
            Expr::Binary(op, left, right) if op.level() == Op::COMPARISON => self.order(*op, left, right),
            _ => format!("{test} {}", if holds { "holds" } else { "does not hold" }),
        }
    }

    fn among(&self, term: &Expr, values: &str, holds: bool) -> String {
        match term {
            Expr::Binary(Op::Rem, term, modulus) => self.remainder(term, modulus, values, holds),
            _ => format!("{} {} {values}", self.number(term), is(holds)),
        }
    }

    /// A test within another, in brackets where it has several parts.
    fn part(&self, test: &Expr, holds: bool) -> String {
        let is_chain = |test: &Expr| match test {
            _ if Listing::of(test).is_some() => false,
            Expr::Binary(Op::And, first, second) => scaled_member(first, second).is_none(),
            _ => matches!(test, Expr::Binary(Op::Or, ..) | Expr::If(..)),
        };
        let words = self.test(test, holds);
        let has_parts = is_chain(test) || matches!(test, Expr::Not(inner) if is_chain(inner));
        if has_parts { format!("({words})") } else { words }
    }

    fn chain(&self, op: Op, chain: &Expr, holds: bool) -> String {
        let links = with_listings_joined(op, operands(op, chain));
        let (mut rest, mut parts) = (&links[..], Vec::new());
        while let [first, others @ ..] = rest {
            rest = others;
            parts.push(
                match others.first().filter(|_| op == Op::And).and_then(|second| scaled_member(first, second)) {
                    Some((term, factor, family)) => {
                        rest = &others[1..];
                        let member = member_of(family).replace("prime", "a prime").replace("a a ", "a ");
                        format!("{} {} {factor} times {member}", self.number(term), is(holds))
                    }
                    None => self.part(first, holds),
                },
            );
        }
        if (op == Op::And) == holds { both(&parts).unwrap_or(parts.join(" and ")) } else { either(&parts) }
    }

    fn equality(&self, left: &Expr, right: &Expr, holds: bool) -> String {
        if left.is_condition() && right.is_condition() {
            let how_many = if holds { "both or neither" } else { "exactly one" };
            return format!("{how_many} of these is true ({}; {})", self.test(left, true), self.test(right, true));
        }
        match (left, right, small(right)) {
            (Expr::Binary(Op::Rem, term, modulus), _, Some(value)) => match (&**term, small(modulus), value) {
                (Expr::Call(Function::Log2, of), Some(2), 0 | 1) => {
                    let parity = if (value == 1) == holds { "even" } else { "odd" };
                    format!("{} has an {parity} number of binary digits", self.number(&of[0]))
                }
                (_, Some(2), 0 | 1) => {
                    format!("{} is {}", self.number(term), if (value == 0) == holds { "even" } else { "odd" })
                }
                (Expr::Call(Function::Lowbit, of), Some(3), 1 | 2) => {
                    let parity = if value == 1 { "even" } else { "odd" };
                    let ends = if holds { "ends" } else { "does not end" };
                    format!("{} in binary {ends} in a 1 and an {parity} number of 0s", self.number(&of[0]))
                }
                (.., 0) => format!("{} {} a multiple of {}", self.number(term), is(holds), self.number(modulus)),
                _ => self.remainder(term, modulus, &value.to_string(), holds),
            },
            (Expr::Binary(Op::Rem, a, modulus), Expr::Binary(Op::Rem, b, other), _) if modulus == other => {
                let (pair, same) = (self.pair(a, b), if holds { "the same" } else { "a different" });
                match small(modulus) {
                    Some(2) => format!("{pair} have {same} parity"),
                    _ => format!("{pair} leave {same} remainder on division by {}", self.number(modulus)),
                }
            }
            (Expr::Call(Function::Len, of), _, Some(0)) if matches!(of[0], Expr::Comprehension(..)) => {
                match filter(&of[0]) {
                    Some((item, list, test)) if holds => {
                        format!("{} for every {item} in {list}", self.part(test, false))
                    }
                    Some((item, list, test)) => format!("{} for some {item} in {list}", self.part(test, true)),
                    None => format!("{} {} 0", self.number(left), is(holds)),
                }
            }
            (_, Expr::Binary(Op::Rem, term, modulus), _) if holds && small(modulus) == Some(2) => {
                let (left, term) = (self.number(left), self.number(term));
                format!("{left} is 0 for even {term} and 1 for odd {term}")
            }
            (_, _, Some(_)) => format!("{} {} {right}", self.number(left), is(holds)),
            _ => format!(
                "{} {} {}",
                self.number(left),
                if holds { "equals" } else { "differs from" },
                self.number(right)
            ),
        }
    }

    fn remainder(&self, term: &Expr, modulus: &Expr, values: &str, holds: bool) -> String {
        let leaves = if holds { "leaves" } else { "does not leave" };
        format!("{} {leaves} {values} on division by {}", self.number(term), self.number(modulus))
    }

    fn order(&self, op: Op, left: &Expr, right: &Expr) -> String {
        let relation = match op {
            Op::Less => "less than",
            Op::AtMost => "at most",
            Op::Greater => "more than",
            _ => "at least",
        };
        if let (Expr::Call(Function::Len, of), Op::Greater, Some(0)) = (left, op, small(right))
            && let [Expr::Name(list)] = &of[..]
        {
            return format!("{} is not empty", list.text);
        }
        if let (Expr::Call(function @ (Function::Lowbit | Function::Popcount), of), Some(1)) = (left, small(right))
            && matches!(op, Op::AtMost | Op::Greater)
        {
            let kind = if *function == Function::Lowbit { "odd" } else { "a power of 2" };
            let (either, or) = if op == Op::AtMost { ("either", "or") } else { ("neither", "nor") };
            return format!("{} is {either} 0 {or} {kind}", self.number(&of[0]));
        }
        match distance(left) {
            Some((a, b)) => format!("{} differ by {relation} {}", self.pair(a, b), self.number(right)),
            None => format!("{} is {relation} {}", self.number(left), self.number(right)),
        }
    }

    fn pair(&self, first: &Expr, second: &Expr) -> String {
        format!("{} and {}", self.number(first), self.number(second))
    }

    fn cases(&self, value: &Expr) -> String {
        match value {
            Expr::If(condition, then, otherwise) => {
                let then =
                    if matches!(**then, Expr::If(..)) { format!("({})", self.cases(then)) } else { self.number(then) };
                format!("{then} when {}; otherwise {}", self.test(condition, true), self.cases(otherwise))
            }
            _ => self.number(value),
        }
    }

    fn number(&self, term: &Expr) -> String {
        if let Some((_, words)) = self.glossary.iter().find(|(known, _)| known == term) {
            return words.clone();
        }
        if let Some(symbols) = arithmetic(term) {
            return symbols;
        }
        let inner = |term: &Expr| match term {
            Expr::Binary(..) => format!("({})", self.number(term)),
            _ => self.number(term),
        };
        let summand = |term: &Expr| {
            if matches!(term, Expr::Binary(Op::Add | Op::Sub, ..)) { self.number(term) } else { inner(term) }
        };
        // A quotient ends in brackets of its own.
        let item = |term: &Expr| match term {
            Expr::Binary(Op::Div, dividend, _) if matches!(**dividend, Expr::Name(_)) => self.number(term),
            _ => inner(term),
        };
        let all = |op: Op| listed(operands(op, term).into_iter().map(item), "and");
        let has_two = |op: Op| operands(op, term).len() == 2;
        match term {
            Expr::Binary(Op::Add, a, b) => format!("{} plus {}", summand(a), inner(b)),
            Expr::Binary(Op::Sub, a, b) => format!("{} minus {}", summand(a), inner(b)),
            Expr::Binary(Op::Mul, a, b) if small(a) == Some(2) => format!("twice {}", inner(b)),
            Expr::Binary(Op::Mul, a, b) => format!("{} times {}", inner(a), inner(b)),
            Expr::Binary(Op::Div, a, _) if whole_of_odd_part(term).is_some() => {
                format!("the odd part of {}", inner(a))
            }
            Expr::Binary(Op::Div, a, b) => format!("{} / {} (rounded down)", inner(a), inner(b)),
            Expr::Binary(Op::Rem, a, b) => format!("the remainder of {} divided by {}", inner(a), inner(b)),
            Expr::Binary(Op::Min, ..) => {
                format!("the {} of {}", if has_two(Op::Min) { "smaller" } else { "smallest" }, all(Op::Min))
            }
            Expr::Binary(Op::Max, ..) => {
                format!("the {} of {}", if has_two(Op::Max) { "larger" } else { "largest" }, all(Op::Max))
            }
            Expr::Binary(Op::Xor, ..) => format!("the xor of {}", all(Op::Xor)),
            Expr::Binary(Op::Gcd, ..) => format!("the greatest common divisor of {}", all(Op::Gcd)),
            Expr::Binary(Op::BitAnd, ..) => format!("the bitwise and of {}", all(Op::BitAnd)),
            Expr::Binary(Op::BitOr, ..) => format!("the bitwise or of {}", all(Op::BitOr)),
            Expr::Call(Function::Lowbit, of) => format!("the lowest bit of {}", inner(&of[0])),
            Expr::Call(Function::Log2, of) => {
                format!("the number of binary digits after the first in {}", inner(&of[0]))
            }
            Expr::Call(Function::Popcount, of) => format!("the number of binary 1s in {}", inner(&of[0])),
            Expr::Call(Function::Item, of) if matches!(of[0], Expr::List(_)) => {
                format!("{}, where {} is 0, 1, and so on", listed(of[0].children(), "or"), self.number(&of[1]))
            }
            Expr::Call(function, of) => match distance(term) {
                Some((a, b)) => format!("the difference of {} and {}", inner(a), inner(b)),
                None => self.total(*function, &of[0]).unwrap_or_else(|| term.to_string()),
            },
            _ => term.to_string(),
        }
    }

    /// A count, sum or xor over the numbers of a list.
    fn total(&self, function: Function, list: &Expr) -> Option<String> {
        let Expr::Comprehension(value, clauses) = list else { return None };
        match (function, &clauses[..]) {
            (Function::Len, _) => {
                filter(list).map(|(item, list, test)| match self.test(test, true).strip_prefix(item) {
                    Some(" is odd") => format!("the count of odd numbers in {list}"),
                    Some(" is even") => format!("the count of even numbers in {list}"),
                    _ => format!("the count of {item} in {list} with {test}"),
                })
            }
            (Function::Sum | Function::XorAll, [Clause::For(item, Domain::Items(list))]) => {
                Some(format!("the {} of {} over all {} in {list}", function.name()?, self.number(value), item.text))
            }
            _ => None,
        }
    }
}

/// The name, the list and the test of `[… for x in a if test]`.
fn filter(list: &Expr) -> Option<(&str, &Expr, &Expr)> {
    let Expr::Comprehension(_, clauses) = list else { return None };
    let [Clause::For(item, Domain::Items(list)), Clause::If(test)] = &clauses[..] else { return None };
    Some((&item.text, list, test))
}

fn distance(term: &Expr) -> Option<(&Expr, &Expr)> {
    let Expr::Call(Function::Abs, of) = term else { return None };
    let Expr::Binary(Op::Sub, a, b) = &of[0] else { return None };
    Some((a, b))
}

/// Sums and multiples of names, which are clearer in symbols.
fn arithmetic(term: &Expr) -> Option<String> {
    let factor = |term: &Expr| match term {
        Expr::Binary(Op::Add | Op::Sub, ..) => arithmetic(term).map(|symbols| format!("({symbols})")),
        _ => arithmetic(term),
    };
    match term {
        Expr::Number(value) if *value >= IBig::ZERO => Some(value.to_string()),
        Expr::Name(_) | Expr::Var(_) => Some(term.to_string()),
        Expr::Binary(op @ (Op::Add | Op::Sub), a, b) => {
            Some(format!("{} {} {}", arithmetic(a)?, op.syntax().0, factor(b)?))
        }
        Expr::Binary(Op::Mul, a, b) => Some(format!("{} * {}", factor(a)?, factor(b)?)),
        _ => None,
    }
}
