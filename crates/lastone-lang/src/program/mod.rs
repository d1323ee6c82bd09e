//! Game programs, in which the user writes the state and the moves.

pub mod display;

pub mod parse;
pub mod play;

pub mod tighten;

use dashu_int::IBig;
use lastone_base::error::Result;

use crate::expr::{Clause, Expr, Name, Role};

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
    pub moves: Vec<MoveRule>,
    pub misere: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: Name,
    /// It may read the `given`s, earlier variables, and those without a start value.
    pub start: Option<Expr>,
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
/// state. If a number of the new state is then negative, or something was taken from a list that lacks it, there is no
/// move. Otherwise bags are sorted, and the gain is worked out, also on the old state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveRule {
    pub assignments: Vec<Assignment>,
    pub gain: Option<Expr>,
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
    pub fn has_gain(&self) -> bool {
        self.moves.iter().any(|rule| rule.gain.is_some())
    }

    pub fn splits(&self) -> bool {
        self.moves.iter().any(|rule| self.split_of(rule).is_some())
    }

    pub fn uses_player(&self) -> bool {
        self.exprs_of_play().any(|expr| expr.names(&|name| name.role == Role::Player))
    }

    /// Whether more than the start values read the `given`.
    pub fn plays_with(&self, given: &Name) -> bool {
        self.exprs_of_play().any(|expr| expr.names(&|name| name == given))
    }

    /// The expressions of the endings and the moves.
    fn exprs_of_play(&self) -> impl Iterator<Item = &Expr> {
        self.endings.iter().map(|ending| &ending.condition).chain(self.moves.iter().flat_map(MoveRule::exprs))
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
