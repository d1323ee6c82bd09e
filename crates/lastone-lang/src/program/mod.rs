//! Game programs, in which the user writes the state and the moves.

mod alternate;
pub mod display;

pub mod lets;
mod mend;
pub mod parse;
pub mod play;

pub mod tighten;

use dashu_int::IBig;
use lastone_base::error::Result;

use crate::expr::{Clause, Expr, Name, Op, Role, Sort};
use crate::problem::Cast;

/// A checked program. It displays as text that parses back to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    /// The `given`s that have no value yet. [`Role::Given`] indexes them.
    pub givens: Vec<Name>,
    /// The variables of the state, or of one heap. [`Role::State`] indexes them.
    pub variables: Vec<Variable>,
    /// The `given`s and variables in the order declared, which bare values fill.
    pub declared: Vec<Role>,
    /// Whether it says `heap`. Its first variable is then a number, and it has no endings, `gain` or `player`.
    pub is_heap: bool,
    /// Tested in order on every position, before its moves.
    pub endings: Vec<Ending>,
    /// The endings of a game of scores, which has no others. They are tested in order too.
    pub scores: Vec<Score>,
    /// What a start must keep to. Moves may lead anywhere.
    pub requirements: Vec<Expr>,
    pub moves: Vec<MoveRule>,
    pub misere: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: Name,
    /// It may read the `given`s, earlier variables, and those without a start value.
    pub start: Option<Expr>,
    /// Whether its numbers may be negative.
    pub is_signed: bool,
}

/// `score lead if condition`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Score {
    /// What the first player's lead rises by, whoever is to move.
    pub lead: Expr,
    pub condition: Expr,
}

impl Score {
    /// What the lead of the player to move rises by.
    pub fn for_the_mover(&self) -> Expr {
        let player = Expr::Name(Name::new("player", Role::Player, Sort::Number));
        let is_first = Expr::binary(Op::Equal, player, Expr::number(1));
        Expr::If(Box::new(is_first), Box::new(self.lead.clone()), Box::new(Expr::Negate(Box::new(self.lead.clone()))))
    }
}

/// How a position ends for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Win,
    Lose,
    Tie,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    pub verdict: Verdict,
    pub condition: Expr,
}

/// One `move` statement.
///
/// For each way through the clauses, the assignments are made in order, and every index and right side reads the old
/// state. If a number of the new state is then negative and not `signed`, or something was taken from a list that lacks it, there is no
/// move. Otherwise bags are sorted, and the gain is worked out, also on the old state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveRule {
    pub assignments: Vec<Assignment>,
    pub gain: Option<Expr>,
    /// Whether the same player moves next.
    pub again: bool,
    pub clauses: Vec<Clause>,
}

/// `variable[index] operation value`.
///
/// On a whole list, `+=` appends a list and `-=` removes the first of each of its items. In a `heap` program, a list
/// that is `Set` to variable 0 splits the heap: each part gets the other variables as the move leaves them. No other
/// assignment of that move then names variable 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assignment {
    pub variable: usize,
    pub index: Option<Expr>,
    pub operation: Operation,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Set,
    Add,
    Subtract,
}

impl Verdict {
    pub const NAMED: [(&str, Self); 3] = [("win", Self::Win), ("lose", Self::Lose), ("tie", Self::Tie)];

    pub fn of_win(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Lose }
    }

    pub fn of_lead(lead: &IBig) -> Self {
        if lead.is_zero() { Self::Tie } else { Self::of_win(*lead > IBig::ZERO) }
    }

    /// The same end, as the other player sees it.
    pub fn opposite(self) -> Self {
        if self == Self::Tie { self } else { Self::of_win(self == Self::Lose) }
    }
}

impl Operation {
    pub const NAMED: [(&str, Self); 3] = [("=", Self::Set), ("+=", Self::Add), ("-=", Self::Subtract)];
}

impl Program {
    /// Whether it is a game of scores, by `gain` or by `score`.
    pub fn has_gain(&self) -> bool {
        !self.scores.is_empty() || self.moves.iter().any(|rule| rule.gain.is_some())
    }

    pub fn moves_again(&self) -> bool {
        self.moves.iter().any(|rule| rule.again)
    }

    /// Whether it has none of `again`, `score` and `signed`. Only the search knows all three, and the sweep the first
    /// two. All else must decline.
    pub fn is_plain(&self) -> bool {
        !self.moves_again() && self.scores.is_empty() && !self.variables.iter().any(|variable| variable.is_signed)
    }

    /// Whether a `given` is, or was, a list of lists.
    pub fn has_lists_of_lists(&self) -> bool {
        let starts = self.variables.iter().filter_map(|variable| variable.start.as_ref());
        let is_a_row = |part: &Expr| matches!(part, Expr::Call(crate::expr::Function::Row, _));
        self.givens.iter().any(|given| given.sort == Sort::Lists)
            || self.exprs_of_play().chain(starts).any(|expr| expr.any(&is_a_row))
    }

    pub fn splits(&self) -> bool {
        self.moves.iter().any(|rule| self.split_of(rule).is_some())
    }

    pub fn uses_player(&self) -> bool {
        !self.scores.is_empty() || self.exprs_of_play().any(|expr| expr.names(&|name| name.role == Role::Player))
    }

    /// Whether more than the start values read the `given`.
    pub fn plays_with(&self, given: &Name) -> bool {
        self.exprs_of_play().any(|expr| expr.names(&|name| name == given))
    }

    /// The expressions of the endings and the moves.
    fn exprs_of_play(&self) -> impl Iterator<Item = &Expr> {
        let scores = self.scores.iter().flat_map(|score| [&score.lead, &score.condition]);
        self.endings
            .iter()
            .map(|ending| &ending.condition)
            .chain(scores)
            .chain(self.moves.iter().flat_map(MoveRule::exprs))
    }

    /// The `given` or variable with this role.
    pub fn name_of(&self, role: Role) -> &Name {
        match role {
            Role::Given(index) => &self.givens[index],
            Role::State(index) => &self.variables[index].name,
            _ => unreachable!("only givens and variables are declared"),
        }
    }

    /// The list of parts, if `rule` splits the heap.
    pub fn split_of<'a>(&self, rule: &'a MoveRule) -> Option<&'a Expr> {
        rule.assignments.iter().find(|assignment| self.is_split(assignment)).map(|split| &split.value)
    }

    /// Whether `assignment` gives a heap a list of parts as its size.
    pub fn is_split(&self, assignment: &Assignment) -> bool {
        self.is_heap && assignment.variable == 0 && assignment.value.is_list()
    }

    /// Whether it says `heap`, and a heap holds a list or a bag beside its size.
    pub fn has_heaps_with_lists(&self) -> bool {
        self.is_heap && self.variables.iter().any(|variable| variable.name.is_list())
    }

    /// The same program, with each whole expression passed through `change`.
    pub fn map(&self, change: &mut dyn FnMut(&Expr) -> Result<Expr>) -> Result<Self> {
        let mut program = self.clone();
        for start in program.variables.iter_mut().filter_map(|variable| variable.start.as_mut()) {
            *start = change(start)?;
        }
        for ending in &mut program.endings {
            ending.condition = change(&ending.condition)?;
        }
        let scores = program.scores.iter_mut().flat_map(|score| [&mut score.lead, &mut score.condition]);
        for expr in scores.chain(&mut program.requirements) {
            *expr = change(expr)?;
        }
        for rule in &mut program.moves {
            let assigned = rule.assignments.iter_mut().flat_map(|to| to.index.iter_mut().chain([&mut to.value]));
            for expr in assigned.chain(&mut rule.gain) {
                *expr = change(expr)?;
            }
            for clause in &mut rule.clauses {
                *clause = clause.map(change)?;
            }
        }
        Ok(program)
    }
}

impl MoveRule {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let assigned = self.assignments.iter().flat_map(|to| to.index.iter().chain([&to.value]));
        self.clauses.iter().flat_map(Clause::exprs).chain(assigned).chain(&self.gain)
    }
}

impl Cast {
    pub(crate) fn of_program(program: &Program) -> Self {
        let member = |role: &Role| {
            let has_start = matches!(role, Role::State(index) if program.variables[*index].start.is_some());
            (program.name_of(*role).clone(), has_start)
        };
        Self {
            names: program.declared.iter().map(member).collect(),
            is_of_heaps: program.is_heap,
            has_many_heaps: program.is_heap,
            splits: program.splits(),
            has_gain: program.has_gain(),
        }
    }
}
