//! A bag of known items, as a bit for each.

use super::Plan;
use crate::expr::{Clause, Domain, Expr, Function, Name, Role, Sort};
use crate::program::{Assignment, MoveRule, Operation};

/// A bag of which each move takes one item, so that it holds some of the items that it starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    pub variable: usize,
    /// The items that it starts with: its start value if the givens decide that, and otherwise its name.
    pub items: Expr,
    /// Whether the items are proved to differ.
    pub are_distinct: bool,
    /// For each `move` statement, the name of the item that it takes. One of its clauses runs through the bag.
    pub taken: Vec<Name>,
    /// The other variables that follow from the items taken, and so need no place in a key. So does the player.
    pub implied: Vec<usize>,
}

impl Plan<'_> {
    /// The bag that can be a bit mask, if all other variables are numbers.
    pub fn mask(&self) -> Option<Mask> {
        let program = self.program;
        let variable = program.variables.iter().position(|own| own.name.sort == Sort::Bag)?;
        let others = (0..program.variables.len()).filter(|other| *other != variable);
        if program.is_heap || others.clone().any(|other| program.variables[other].name.is_list()) {
            return None;
        }
        let taken = program.moves.iter().map(|rule| self.item_taken(rule, variable)).collect::<Option<Vec<_>>>()?;
        let items = self.fixed_start(variable).cloned().unwrap_or_else(|| self.value_of(variable));
        let are_distinct = matches!(items, Expr::Call(Function::Range | Function::Indices | Function::Distinct, _));
        let implied = others.filter(|other| self.follows_from_items(*other, &taken)).collect();
        Some(Mask { variable, items, are_distinct, taken, implied })
    }

    /// The `x` of `bag -= [x] for x in bag`.
    fn item_taken(&self, rule: &MoveRule, variable: usize) -> Option<Name> {
        let [Assignment { index: None, operation: Operation::Subtract, value: Expr::List(items), .. }] =
            changes_of(rule, variable)[..]
        else {
            return None;
        };
        let [Expr::Name(item)] = &items[..] else { return None };
        let bag = self.value_of(variable);
        let lists = [Expr::Call(Function::Distinct, vec![bag.clone()]), bag];
        let is_drawn = |list: Expr| rule.clauses.contains(&Clause::For(item.clone(), Domain::Items(list)));
        lists.into_iter().any(is_drawn).then(|| item.clone())
    }

    /// Whether every move adds the same function of its item to `variable`, or subtracts it, so that order is no matter.
    fn follows_from_items(&self, variable: usize, taken: &[Name]) -> bool {
        let moves = &self.program.moves;
        let is_of_the_item = |change: &&Assignment| {
            let is_fixed = |name: &Name| matches!(name.role, Role::Given(_)) || taken.iter().all(|item| item == name);
            change.operation != Operation::Set && change.value.depends_only_on(&is_fixed)
        };
        moves.iter().all(|rule| {
            let changes = changes_of(rule, variable);
            changes.iter().all(is_of_the_item) && changes == changes_of(&moves[0], variable)
        })
    }
}

fn changes_of(rule: &MoveRule, variable: usize) -> Vec<&Assignment> {
    rule.assignments.iter().filter(|change| change.variable == variable).collect()
}
