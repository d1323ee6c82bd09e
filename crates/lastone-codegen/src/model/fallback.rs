//! Puts a search behind a formula, for the inputs that the formula does not cover.

use itertools::Itertools;
use lastone_base::error::Result;
use lastone_base::method::Method;
use lastone_lang::expr::Expr;

use super::Model;
use super::translate::{Translator, written};
use crate::options::Returns;
use crate::pseudocode::Draft;

const WINS_BY_FORMULA: &str = "wins_by_formula";
const MOVE_BY_FORMULA: &str = "move_by_formula";

impl Model {
    /// Whether a search takes the same arguments as the formula, and knows all the moves.
    pub(crate) fn can_search_beside_a_formula(&self) -> bool {
        !self.program.is_heap && !self.takes_heaps && self.opening.is_none()
    }

    /// Makes the function that `code` has answer within `scope` only, and writes a search for the rest.
    pub(crate) fn search_outside(&self, code: &mut Draft, scope: Expr, returns: Returns) -> Result<()> {
        code.rename("first_wins", WINS_BY_FORMULA);
        code.rename("winning_move", MOVE_BY_FORMULA);
        code.explain(format!("That is used where {scope}. Other arguments are searched, as follows."));
        let cost = code.cost.clone();
        let warning = code.warning.clone();
        Self { formula_scope: Some(scope), ..self.clone() }.write(code, Method::Search, returns)?;
        code.cost = format!("{cost} Where it searches: {}", code.cost);
        code.warning = warning;
        code.peak = None;
        Ok(())
    }

    /// Starts the `function` with a call of the formula, if there is one.
    pub(super) fn try_formula(&self, own: &mut Translator, function: &str) {
        let Some(scope) = &self.formula_scope else { return };
        let inputs = self.program.givens.iter().chain(self.inputs()).collect_vec();
        own.code.sort_bags(inputs.iter().copied());
        let arguments = inputs.into_iter().map(written).join(", ");
        let answer = match function {
            "winning_move" => format!("{MOVE_BY_FORMULA}({arguments})"),
            "outcome" => format!("{WINS_BY_FORMULA}({arguments}) ? 1 : -1"),
            _ => format!("{WINS_BY_FORMULA}({arguments})"),
        };
        let is_covered = own.condition(scope);
        own.code.lines(format!("if {is_covered}\n  return {answer}"));
    }
}
