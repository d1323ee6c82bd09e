//! The part of the language that runs in lanes, and the translation of a program into it.

use dashu_int::IBig;
use lastone_kernels::cells::Operator;

use super::concrete::Concrete;
use crate::expr::build::{by, replaced};
use crate::expr::compile::{floor_div_rem, gcd_of_words};
use crate::expr::{Clause, Domain, Expr, Function, Name, Op, Role};
use crate::plan::{Known, new_number, sets_to};
use crate::program::{Ending, MoveRule, Program, Verdict};

/// A position is worth its lead, or else 1 if it wins, -1 if it loses and 0 for a tie.
pub(super) struct Code {
    pub endings: Vec<(Test, Term)>,
    pub moves: Vec<Statement>,
    /// The worth of a position that has no move.
    pub stuck: i64,
    /// The lists that [`Term::Item`] reads.
    pub lists: Vec<Vec<i64>>,
}

pub(super) enum Term {
    Constant(i64),
    /// The variables of the state, then the player, and then the names of the enclosing `for`s.
    Name(usize),
    Item(usize, Box<Term>),
    Vector(Operator, Box<[Term; 2]>),
    /// An operation that is done one lane at a time, and may fail.
    Scalar(fn(i64, i64) -> Option<i64>, Box<[Term; 2]>),
    If(Box<Test>, Box<[Term; 2]>),
}

pub(super) enum Test {
    Less([Term; 2]),
    Equal([Term; 2]),
    Not(Box<Test>),
    Both(Box<[Test; 2]>),
}

pub(super) enum Stage {
    If(Test),
    /// From `start` in steps of 1 or -1, up to the nearest of the `ends`.
    Count {
        start: Term,
        step: i64,
        ends: Vec<Term>,
    },
    Each(Vec<i64>),
}

pub(super) struct Statement {
    pub stages: Vec<Stage>,
    /// The new value of each variable, and whether that may be negative.
    pub after: Vec<(Term, bool)>,
    pub gain: Term,
    /// Whether the same player moves next.
    pub again: bool,
}

struct Translator<'a> {
    concrete: &'a Concrete,
    locals: Vec<Name>,
    /// The givens that are read.
    lists: Vec<Expr>,
}

impl Code {
    /// The code of `program`, whose givens are those of `concrete`, unless it needs more than lanes can do.
    ///
    /// With `keeps_best`, it is the [program of one step](crate::plan::Grid::running_best).
    pub(super) fn new(concrete: &Concrete, program: &Program, keeps_best: bool, known: &Known) -> Option<Self> {
        // Every field is named, so that a new one cannot be overlooked.
        let Program {
            givens: _,
            variables: _,
            declared: _,
            is_heap: _,
            endings,
            scores,
            requirements: _,
            moves,
            misere,
        } = program;
        let mut own = Translator { concrete, locals: Vec::new(), lists: Vec::new() };
        let stuck = if program.has_gain() { 0 } else { worth(Verdict::of_win(*misere)) };
        let mut code = Self { endings: Vec::new(), moves: Vec::new(), stuck, lists: Vec::new() };
        for Ending { verdict, condition } in endings {
            code.endings.push((own.test(condition)?, Term::Constant(worth(*verdict))));
        }
        for score in scores {
            code.endings.push((own.test(&score.condition)?, own.term(&score.for_the_mover())?));
        }
        for rule in moves {
            code.moves.push(own.statement(program, rule, known)?);
        }
        if keeps_best {
            code.moves.push(own.statement(program, &skip(program)?, known)?);
        }
        for list in &own.lists {
            code.lists.push(concrete.items_of(list)?.iter().map(word).collect::<Option<_>>()?);
        }
        Some(code)
    }
}

/// The other moves of a running best: to go on to the next entry, if that has a move, and choose there.
fn skip(program: &Program) -> Option<MoveRule> {
    let step = &program.moves[0];
    let (old, next) = (Expr::Name(program.variables[0].name.clone()), new_number(program, step, 0)?);
    let at_the_next = |expr: &Expr| replaced(expr, &|part| (*part == old).then(|| next.clone()));
    let clauses = [step.clauses[0].clone(), Clause::If(by(Op::AtLeast, &next, 0))];
    let clauses = clauses.iter().map(|clause| clause.map(&mut |expr| at_the_next(expr)).ok()).collect::<Option<_>>()?;
    Some(MoveRule { clauses, gain: None, again: true, ..step.clone() })
}

fn worth(verdict: Verdict) -> i64 {
    match verdict {
        Verdict::Win => 1,
        Verdict::Lose => -1,
        Verdict::Tie => 0,
    }
}

pub(super) fn word(number: &IBig) -> Option<i64> {
    number.try_into().ok()
}

impl Translator<'_> {
    fn statement(&mut self, program: &Program, rule: &MoveRule, known: &Known) -> Option<Statement> {
        let MoveRule { assignments, gain, again, clauses } = rule;
        let (mut stages, mut after, mut known) = (Vec::new(), Vec::new(), known.clone());
        self.locals.clear();
        for clause in clauses {
            stages.push(self.stage(clause, rule)?);
            known.enter(clause);
        }
        for variable in 0..program.variables.len() {
            // An assignment that a later one overrules may still fail.
            if assignments.iter().filter(|change| change.variable == variable).count() > 1 {
                return None;
            }
            let new = new_number(program, rule, variable)?;
            after.push((self.term(&new)?, !known.at_least(&new, 0)));
        }
        let gain = gain.as_ref().map_or(Some(Term::Constant(0)), |gain| self.term(gain))?;
        Some(Statement { stages, after, gain, again: *again })
    }

    fn stage(&mut self, clause: &Clause, rule: &MoveRule) -> Option<Stage> {
        let (name, domain) = match clause {
            Clause::If(condition) => return self.test(condition).map(Stage::If),
            Clause::For(name, domain) => (name, domain),
        };
        let is_a_new_value = sets_to(rule, name);
        let stage = match domain {
            Domain::Range(first, last) => self.count(first, last, is_a_new_value)?,
            Domain::Items(Expr::Call(Function::Reversed, list)) => {
                let Expr::Call(Function::Range, ends) = &list[0] else { return None };
                self.count(&ends[0], &ends[1], is_a_new_value)?
            }
            Domain::Items(Expr::List(items)) => {
                Stage::Each(items.iter().map(|item| word(item.constant()?)).collect::<Option<_>>()?)
            }
            _ => return None,
        };
        self.locals.push(name.clone());
        Some(stage)
    }

    /// A loop over new values starts at the end that moves with the state, so that all lanes lead to one level.
    fn count(&mut self, first: &Expr, last: &Expr, is_a_new_value: bool) -> Option<Stage> {
        if is_a_new_value && first.constant().is_some() {
            return Some(Stage::Count { start: self.term(last)?, step: -1, ends: vec![self.term(first)?] });
        }
        let (mut waiting, mut ends) = (vec![last], Vec::new());
        while let Some(end) = waiting.pop() {
            match end {
                Expr::Binary(Op::Min, a, b) => waiting.extend([&**a, &**b]),
                _ => ends.push(self.term(end)?),
            }
        }
        Some(Stage::Count { start: self.term(first)?, step: 1, ends })
    }

    fn pair(&mut self, a: &Expr, b: &Expr) -> Option<[Term; 2]> {
        Some([self.term(a)?, self.term(b)?])
    }

    fn test(&mut self, condition: &Expr) -> Option<Test> {
        let not = |test: Test| Test::Not(Box::new(test));
        let both = |a: Test, b: Test| Test::Both(Box::new([a, b]));
        Some(match condition {
            Expr::Not(inner) => not(self.test(inner)?),
            Expr::Binary(Op::And, a, b) => both(self.test(a)?, self.test(b)?),
            Expr::Binary(Op::Or, a, b) => not(both(not(self.test(a)?), not(self.test(b)?))),
            Expr::Binary(Op::Less, a, b) | Expr::Binary(Op::Greater, b, a) => Test::Less(self.pair(a, b)?),
            Expr::Binary(Op::AtLeast, a, b) | Expr::Binary(Op::AtMost, b, a) => not(Test::Less(self.pair(a, b)?)),
            Expr::Binary(Op::Equal, a, b) => Test::Equal(self.pair(a, b)?),
            Expr::Binary(Op::Unequal, a, b) => not(Test::Equal(self.pair(a, b)?)),
            number => not(Test::Equal([self.term(number)?, Term::Constant(0)])),
        })
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let player = self.concrete.program.variables.len();
        Some(match expr {
            Expr::Number(number) => Term::Constant(word(number)?),
            Expr::Name(name) => Term::Name(match name.role {
                Role::State(variable) => variable,
                Role::Player => player,
                _ => player + 1 + self.locals.iter().rposition(|local| local == name)?,
            }),
            Expr::Not(_) | Expr::Binary(Op::Or | Op::And, ..) => self.truth(expr)?,
            Expr::Binary(op, ..) if op.level() == Op::COMPARISON => self.truth(expr)?,
            Expr::Binary(op, a, b) => operation(*op, Box::new(self.pair(a, b)?))?,
            Expr::Negate(inner) => Term::Vector(Operator::Sub, Box::new([Term::Constant(0), self.term(inner)?])),
            Expr::If(condition, then, otherwise) => {
                Term::If(Box::new(self.test(condition)?), Box::new(self.pair(then, otherwise)?))
            }
            Expr::Call(Function::Abs, of) => {
                Term::Vector(Operator::Max, Box::new(self.pair(&of[0], &Expr::Negate(Box::new(of[0].clone())))?))
            }
            Expr::Call(Function::Isqrt, of) => {
                Term::Scalar(|a, _| a.checked_isqrt(), Box::new([self.term(&of[0])?, Term::Constant(0)]))
            }
            Expr::Call(Function::Item, of) => {
                let list = self.lists.iter().position(|list| *list == of[0]).unwrap_or(self.lists.len());
                if list == self.lists.len() {
                    self.lists.push(of[0].clone());
                }
                Term::Item(list, Box::new(self.term(&of[1])?))
            }
            _ => return None,
        })
    }

    fn truth(&mut self, condition: &Expr) -> Option<Term> {
        Some(Term::If(Box::new(self.test(condition)?), Box::new([Term::Constant(1), Term::Constant(0)])))
    }
}

fn operation(op: Op, operands: Box<[Term; 2]>) -> Option<Term> {
    Some(match op {
        Op::Add => Term::Vector(Operator::Add, operands),
        Op::Sub => Term::Vector(Operator::Sub, operands),
        Op::Mul => Term::Vector(Operator::Mul, operands),
        Op::Min => Term::Vector(Operator::Min, operands),
        Op::Max => Term::Vector(Operator::Max, operands),
        Op::Div => Term::Scalar(|a, b| Some(floor_div_rem(a, b).ok()?.0), operands),
        Op::Rem => Term::Scalar(|a, b| Some(floor_div_rem(a, b).ok()?.1), operands),
        Op::Gcd => Term::Scalar(|a, b| gcd_of_words(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(), operands),
        Op::Xor => Term::Scalar(|a, b| Some(a ^ b), operands),
        Op::BitOr => Term::Scalar(|a, b| Some(a | b), operands),
        Op::BitAnd => Term::Scalar(|a, b| Some(a & b), operands),
        _ => return None,
    })
}
