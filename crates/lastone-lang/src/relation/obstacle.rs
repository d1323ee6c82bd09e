//! Why a game has no relation.

use lastone_base::error::excerpt;

use super::translate::in_family;
use super::{Affine, MOST_NUMBERS, Translator};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op};
use crate::program::display::declaration;
use crate::program::{MoveRule, Program, Verdict};
use crate::rules::amounts::Formula;
use crate::rules::{Coupling, Moves, Rules};
use crate::ruleset::{Ruleset, Spelling};

/// What keeps a proof from being found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hindrance {
    /// In a sentence or two.
    pub sentence: String,
    /// The part of the rules that is at fault, as they display it.
    pub quote: Option<String>,
}

impl Hindrance {
    pub fn new(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), quote: None }
    }

    /// The sentence starts with the `quote`, and goes on with the `rest`.
    pub fn quoting(quote: impl ToString, rest: &str) -> Self {
        let quote = quote.to_string();
        Self { sentence: format!("`{}` {rest}", excerpt(&quote)), quote: Some(quote) }
    }

    /// For a `game` that has no relation.
    pub fn of_game(game: &Ruleset) -> Self {
        let found = match game.spelling() {
            Spelling::Program { written, .. } => of_program(written),
            Spelling::OneLine(game) => of_rules(game.rules()),
        };
        found.unwrap_or_else(|| {
            Self::new(format!("The rules are too large for a proof, which follows at most {MOST_NUMBERS} numbers."))
        })
    }
}

fn of_list(name: &Name) -> Hindrance {
    Hindrance::quoting(declaration(name), "is a list, and a proof of a pattern can follow only a few numbers.")
}

fn of_program(program: &Program) -> Option<Hindrance> {
    if program.has_gain() {
        return Some(Hindrance::new(
            "The game is played for points, and lastone proves patterns only of wins and losses.",
        ));
    }
    if !program.is_plain() {
        return Some(Hindrance::new("lastone proves no pattern for a game with `again` or `signed`."));
    }
    let variables = program.variables.iter().map(|variable| &variable.name);
    if let Some(list) = variables.chain(&program.givens).find(|name| name.is_list()) {
        return Some(of_list(list));
    }
    if let Some(parts) = program.moves.iter().find_map(|rule| program.split_of(rule)) {
        return Some(Hindrance::quoting(parts, "splits a heap, so a position can have any number of heaps."));
    }
    if let Some(tie) = program.endings.iter().find(|ending| ending.verdict == Verdict::Tie) {
        let rest = "allows a tie, and lastone proves patterns only of wins and losses.";
        return Some(Hindrance::quoting(format!("tie if {}", tie.condition), rest));
    }
    let starts = program.variables.iter().filter_map(|variable| variable.start.as_ref());
    let mut tests = starts.chain(program.endings.iter().map(|ending| &ending.condition));
    tests.find_map(|test| of_expr(test, &[])).or_else(|| program.moves.iter().find_map(of_move))
}

fn of_move(rule: &MoveRule) -> Option<Hindrance> {
    let (mut constants, mut exprs) = (Vec::new(), Vec::new());
    for clause in &rule.clauses {
        match clause {
            Clause::For(name, Domain::Range(first, last)) if first.is_closed() && last.is_closed() => {
                constants.push(Expr::Name(name.clone()));
            }
            Clause::For(name, Domain::Items(Expr::List(items))) => {
                exprs.extend(items);
                if items.iter().all(Expr::is_closed) {
                    constants.push(Expr::Name(name.clone()));
                }
            }
            Clause::For(_, Domain::Range(..)) | Clause::If(_) => exprs.extend(clause.exprs()),
            Clause::For(..) => {
                let rest = "runs through a computed list, so the move is not linear, as a proof needs it to be.";
                return Some(Hindrance::quoting(clause, rest));
            }
        }
    }
    exprs.extend(rule.assignments.iter().map(|assignment| &assignment.value));
    exprs.into_iter().find_map(|expr| of_expr(expr, &constants))
}

fn of_rules(rules: &Rules) -> Option<Hindrance> {
    match rules.givens.iter().find(|name| name.is_list()) {
        Some(list) => Some(of_list(list)),
        None => rules.all_moves().find_map(of_moves),
    }
}

fn of_moves(moves: &Moves) -> Option<Hindrance> {
    const IRREGULAR: &str = "follow no pattern in the digits of a number, and lastone's proofs need one.";
    if !moves.code.is_empty() {
        return Some(Hindrance::new(
            "For a code, or moves that split a heap, lastone can prove only a period, and it proved none.",
        ));
    } else if !matches!(moves.coupling, None | Some(Coupling::Vectors(_))) {
        return Some(Hindrance::new("The theorem for these moves on several heaps does not cover the other rules."));
    }
    let mut exprs = Vec::new();
    for term in &moves.amounts.terms {
        if let Some(family) = term.families.iter().find(|family| in_family(Affine::track(0), family).is_none()) {
            return Some(Hindrance::quoting(family, IRREGULAR));
        } else if term.formulas.iter().any(|it| matches!(it, Formula::Divisors | Formula::ProperDivisors)) {
            return Some(Hindrance::quoting("divisors", IRREGULAR));
        }
        exprs.extend(term.formulas.iter().flat_map(Formula::exprs).chain(&term.condition));
    }
    for vector in moves.vectors() {
        exprs.extend(vector.parts.iter().chain(&vector.condition));
    }
    exprs.into_iter().find_map(|expr| of_expr(expr, &[]))
}

/// The smallest part of `expr` that has no translation, where the `constants` are names that take a few values.
fn of_expr(expr: &Expr, constants: &[Expr]) -> Option<Hindrance> {
    let mut names = Vec::new();
    for name in expr.parts().filter(|part| matches!(part, Expr::Name(_) | Expr::Var(_))) {
        let value = if constants.contains(name) { Affine::from(1) } else { Affine::track(0) };
        names.push((name.clone(), value));
    }
    if Translator::new(names).truth(expr).is_some() {
        return None;
    }
    let mut numbers = expr.children().filter(|child| !child.is_list());
    let rest = match expr {
        Expr::Binary(Op::Mul, ..) => "multiplies two variables, so it is not linear, as a proof needs it to be.",
        Expr::Binary(Op::Div | Op::Rem, ..) => "divides by a variable, so it is not linear, as a proof needs it to be.",
        Expr::Call(Function::Popcount, _) => "counts bits, which a proof can only compare with a small constant.",
        _ => "is not linear, as a proof needs it to be.",
    };
    numbers.find_map(|child| of_expr(child, constants)).or_else(|| Some(Hindrance::quoting(expr, rest)))
}
