//! What an answer says about a formula.

use std::fmt;

use itertools::Itertools;
use lastone_base::phrase::listed;
use lastone_lang::expr::{Expr, Op};
use serde::Serialize;

use super::logic::{Labels, all_of, negated};
use super::words::{value_words, words};

/// A pattern that fits every position that was computed, and has no proof.
///
/// It displays as the warning that an answer from it starts with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Observation {
    /// True where the player to move loses, or the Grundy value of one heap. A long period has none.
    pub formula: Option<String>,
    /// The positions that it speaks of, unless it speaks of all.
    pub holds_for: Option<String>,
    /// The pattern in words.
    pub sentence: String,
    /// The cases that it was checked on.
    pub checked: Checked,
}

/// The positions on which an observed pattern was right.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// How many it was found from.
    pub fitted: u64,
    /// How many larger ones it was then tested on.
    pub tested: u64,
    /// How far they reach, in words.
    pub cases: String,
}

impl Checked {
    pub(super) fn new(fitted: usize, tested: usize, cases: String) -> Self {
        Self { fitted: fitted as u64, tested: tested as u64, cases }
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fitted, tested, cases } = self;
        write!(f, "It fits {fitted} small positions, and was then right on {tested} larger ones ({cases}).")
    }
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Observed, not proved: {}", self.sentence)?;
        self.formula.iter().try_for_each(|formula| writeln!(f, "Formula: {formula}"))?;
        self.checked.fmt(f)
    }
}

/// What `formula` says, as a clause that starts with a `t`.
pub(super) fn claim(labels: Labels, formula: &Expr) -> String {
    match (labels, formula.constant()) {
        (Labels::Grundy, _) => format!("the Grundy value of a heap is {}", value_words(formula)),
        (Labels::Losing, Some(_)) => format!("the player to move {} loses", words(formula)),
        (Labels::Losing, None) if has_branches(formula) => by_cases(formula),
        (Labels::Losing, None) => format!("the player to move loses when {}, and only then", words(formula)),
    }
}

fn has_branches(formula: &Expr) -> bool {
    match formula {
        Expr::Binary(Op::And | Op::Or, left, right) => has_branches(left) || has_branches(right),
        _ => matches!(formula, Expr::If(..)),
    }
}

/// Each test with the formula that holds where it is the first to pass, and the formula for the rest.
///
/// No formula among them has branches, for brackets inside of brackets cannot be followed.
fn cases_of(formula: &Expr) -> (Vec<(Expr, Expr)>, Expr) {
    let (test, then, otherwise) = match formula {
        Expr::If(test, then, otherwise) => (&**test, (**then).clone(), (**otherwise).clone()),
        Expr::Binary(op @ (Op::And | Op::Or), left, right) if has_branches(formula) => {
            let (test, rest) = if has_branches(left) { (right, left) } else { (left, right) };
            match op {
                Op::And => (&**test, (**rest).clone(), Expr::number(0)),
                _ => (&**test, Expr::number(1), (**rest).clone()),
            }
        }
        _ => return (Vec::new(), formula.clone()),
    };
    let (test, then, otherwise) = match has_branches(&then) && !has_branches(&otherwise) {
        true => (negated(test.clone()), otherwise, then),
        false => (test.clone(), then, otherwise),
    };
    let ((inner, last_inner), (later, rest)) = (cases_of(&then), cases_of(&otherwise));
    let inner = inner.into_iter().map(|(own, formula)| (all_of([test.clone(), own]), formula));
    (inner.chain([(test.clone(), last_inner)]).chain(later).collect(), rest)
}

/// A sentence for each case of `formula`.
fn by_cases(formula: &Expr) -> String {
    let (cases, rest) = cases_of(formula);
    let in_words = |(index, (test, then)): (usize, &(Expr, Expr))| match index {
        0 => format!("If {}, the player to move {}.", words(test), loses_when(then, "loses")),
        _ => format!("Otherwise, if {}, they {}.", words(test), loses_when(then, "lose")),
    };
    let each = cases.iter().enumerate().map(in_words).join(" ");
    format!("there are {} cases. {each} Otherwise they {}", cases.len() + 1, loses_when(&rest, "lose"))
}

/// `lose exactly when b is odd`, or `always lose`.
fn loses_when(test: &Expr, verb: &str) -> String {
    match test.constant() {
        Some(_) => format!("{} {verb}", words(test)),
        None => format!("{verb} exactly when {}", words(test)),
    }
}

pub(super) fn sentence(claim: &str, holds_for: Option<&Expr>) -> String {
    match holds_for {
        Some(condition) => format!("Where {}, {claim}.", words(condition)),
        None => format!("T{}.", &claim[1..]),
    }
}

/// True exactly where the player to move loses, and proved so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProvedFormula {
    pub losing: Expr,
    /// The values of the `given`s that it is proved for, unless that is all from 1 up.
    pub holds_for: Option<Expr>,
}

/// The name and the two branches of `edge if name == 0 else rest`.
pub(super) fn edge_of(formula: &Expr) -> Option<(&Expr, &Expr, &Expr)> {
    let Expr::If(test, edge, rest) = formula else { return None };
    let Expr::Binary(Op::Equal, name, zero) = &**test else { return None };
    (matches!(**name, Expr::Name(_)) && **zero == Expr::number(0)).then_some((name, edge, rest))
}

/// `The player to move loses when n + 2 is a power of 2, and only then.` The cases of a 0 come last.
pub fn losing_sentence(losing: &Expr, holds_for: Option<&Expr>) -> String {
    let (mut rest, mut names, mut edges) = (losing, Vec::new(), String::new());
    while let Some((name, edge, inner)) = edge_of(rest).filter(|_| holds_for.is_none()) {
        let only = if names.is_empty() { "" } else { "only " };
        edges += &format!(" If {only}{name} is 0, they {}.", loses_when(edge, "lose"));
        names.push(name);
        rest = inner;
    }
    match claim(Labels::Losing, rest) {
        main if names.is_empty() => sentence(&main, holds_for),
        main => format!("For {} from 1 up, {main}.{edges}", listed(names, "and")),
    }
}
