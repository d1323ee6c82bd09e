//! The text of a program, on one line. It parses back to the same program.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{MoveRule, Operation, Program, Verdict};
use crate::expr::{Name, Role, Sort};

/// A name as it is declared: `n`, `a[]` or `a{}`.
pub fn declaration(name: &Name) -> String {
    let brackets = match name.sort {
        Sort::Number => "",
        Sort::List => "[]",
        Sort::Bag => "{}",
    };
    format!("{}{brackets}", name.text)
}

impl Program {
    /// The statement of one move.
    pub fn text_of(&self, rule: &MoveRule) -> String {
        let assignments = rule.assignments.iter().map(|assignment| {
            let index = assignment.index.as_ref().map(|index| format!("[{index}]")).unwrap_or_default();
            let (symbol, _) = Operation::NAMED[assignment.operation as usize];
            format!("{}{index} {symbol} {}", self.variables[assignment.variable].name.text, assignment.value)
        });
        let gain = rule.gain.iter().map(|gain| format!(" gain {gain}"));
        let rest: String = gain.chain(rule.clauses.iter().map(|clause| format!(" {clause}"))).collect();
        format!("move {}{rest}", assignments.format(", "))
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let keyword = |role: &Role| match role {
            Role::Given(_) => "given",
            _ if self.is_heap => "heap",
            _ => "state",
        };
        let declared = |role: &Role| {
            let start = if let Role::State(index) = role { self.variables[*index].start.as_ref() } else { None };
            declaration(self.name_of(*role)) + &start.map(|start| format!(" = {start}")).unwrap_or_default()
        };
        let declarations = self.declared.chunk_by(|a, b| keyword(a) == keyword(b));
        let statements = declarations
            .map(|same| format!("{} {}", keyword(&same[0]), same.iter().map(declared).format(", ")))
            .chain(
                self.endings
                    .iter()
                    .map(|end| format!("{} if {}", Verdict::NAMED[end.verdict as usize].0, end.condition)),
            )
            .chain(self.moves.iter().map(|rule| self.text_of(rule)))
            .chain(self.misere.then(|| "misere".to_owned()));
        write!(f, "{}", statements.format("; "))
    }
}
