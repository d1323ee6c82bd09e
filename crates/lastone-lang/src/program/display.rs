//! The text of a program, on one line. It parses back to the same program.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{MoveRule, Operation, Program, Verdict};
use crate::expr::{Name, Role, Sort};
use crate::problem::Problem;

/// A name as it is declared: `n`, `a[]` or `a{}`.
pub fn declaration(name: &Name) -> String {
    let brackets = match name.sort {
        Sort::Number => "",
        Sort::List => "[]",
        Sort::Bag => "{}",
        Sort::Lists => "[][]",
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
        let gain = gain.chain(rule.again.then(|| " again".to_owned()));
        let rest: String = gain.chain(rule.clauses.iter().map(|clause| format!(" {clause}"))).collect();
        format!("move {}{rest}", assignments.format(", "))
    }

    /// Its statements, with the alphabets and the words for moves that `problem` has.
    pub(crate) fn statements(&self, problem: &Problem) -> Vec<String> {
        let keyword = |role: &Role| match role {
            Role::Given(_) => "given",
            _ if self.is_heap => "heap",
            _ => "state",
        };
        let declared = |role: &Role| {
            let name = self.name_of(*role);
            let variable = if let Role::State(index) = role { Some(&self.variables[*index]) } else { None };
            let sign = if variable.is_some_and(|variable| variable.is_signed) { "signed " } else { "" };
            let letters = problem.alphabet(&name.text).map(|alphabet| format!(" {alphabet}"));
            let start = variable.and_then(|variable| variable.start.as_ref()).map(|start| format!(" = {start}"));
            format!("{sign}{}{}{}", declaration(name), letters.unwrap_or_default(), start.unwrap_or_default())
        };
        let mut statements = Vec::new();
        for same in self.declared.chunk_by(|a, b| keyword(a) == keyword(b)) {
            statements.push(format!("{} {}", keyword(&same[0]), same.iter().map(declared).format(", ")));
        }
        statements.extend(self.requirements.iter().map(|requirement| format!("require {requirement}")));
        for ending in &self.endings {
            statements.push(format!("{} if {}", Verdict::NAMED[ending.verdict as usize].0, ending.condition));
        }
        statements.extend(self.scores.iter().map(|score| format!("score {} if {}", score.lead, score.condition)));
        for (index, rule) in self.moves.iter().enumerate() {
            let words = problem.words.get(index).and_then(Option::as_ref).map(|text| format!(" as {text}"));
            statements.push(self.text_of(rule) + &words.unwrap_or_default());
        }
        statements.extend(self.misere.then(|| "misere".to_owned()));
        statements
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.statements(&Problem::default()).join("; "))
    }
}
