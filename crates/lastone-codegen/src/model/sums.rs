//! Finds the given lists that are worth prefix sums.

use itertools::Itertools;
use lastone_lang::expr::{Clause, Domain, Expr, Function, Op, Role};
use lastone_lang::program::MoveRule;

use super::Model;
use super::translate::Translator;
use crate::pseudocode::Draft;

/// A slice of at most this many numbers is added up where it stands.
const SHORT_SLICE: u64 = 4;

/// A word for `list`, if it is a given or a fixed row of one.
fn label(list: &Expr) -> Option<String> {
    match list {
        Expr::Name(name) if matches!(name.role, Role::Given(_)) => Some(name.text.to_string()),
        Expr::Call(Function::Row, of) => Some(format!("{}_{}", label(&of[0])?, of[1].constant()?.as_ubig()?)),
        _ => None,
    }
}

impl Model {
    /// The lists of which long slices are summed, each with the name of its prefix sums.
    pub(super) fn summed(&self) -> Vec<(Expr, String)> {
        let conditions = self.program.endings.iter().map(|ending| &ending.condition);
        let mut lists = Vec::new();
        for part in self.all_rules().flat_map(MoveRule::exprs).chain(conditions).flat_map(Expr::parts) {
            if let Expr::Call(Function::Sum, of) = part
                && let Expr::Call(Function::Slice, slice) = &of[0]
                && let Some(label) = label(&slice[0])
                && !self.is_short(slice)
            {
                lists.push((slice[0].clone(), format!("sums_of_{label}")));
            }
        }
        let mut lists = lists.into_iter().sorted().dedup().collect_vec();
        if let [(_, only)] = &mut lists[..] {
            "sums".clone_into(only);
        }
        lists
    }

    fn is_short(&self, slice: &[Expr]) -> bool {
        let [_, start, Expr::Binary(Op::Add, base, width)] = slice else { return false };
        let is_small = |width: &Expr| width.constant().is_some_and(|width| *width <= SHORT_SLICE.into());
        let mut loops = self.all_rules().flat_map(|rule| &rule.clauses).filter_map(|clause| match clause {
            Clause::For(name, domain) if Expr::Name(name.clone()) == **width => Some(domain),
            _ => None,
        });
        let is_few = |domain: &Domain| matches!(domain, Domain::Range(_, last) if is_small(last));
        **base == *start && (is_small(width) || loops.next().is_some_and(is_few) && loops.all(is_few))
    }

    pub(super) fn prepare_sums(&self, code: &mut Draft) {
        for (list, name) in self.summed() {
            let list = Translator::new(code).value(&list);
            code.lines(format!("let {name} = prefix_sums({list})"));
        }
    }
}
