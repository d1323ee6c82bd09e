//! Writes `[... for ...]`, and its sum or length, as a helper that stands in the place of its call where it can.

use std::cell::RefCell;

use itertools::Itertools;
use lastone_lang::expr::build::call;
use lastone_lang::expr::{Clause, Domain, Expr, Function, Name, Op, Role};

use super::translate::{Translator, declared, written};

/// What is made of the items.
#[derive(Clone, Copy)]
pub(super) enum Fold {
    List,
    Sum,
    Count,
    All,
    Any,
}

/// The list of which `test` is the `all` or the `any`. Both are stated by a count of its zeros.
pub(super) fn all_or_any(test: &Expr) -> Option<(Fold, &Expr)> {
    let Expr::Binary(op, zeros, other) = test else { return None };
    let Expr::Call(Function::Count, of) = &**zeros else { return None };
    match op {
        _ if of[1] != Expr::number(0) => None,
        Op::Equal if **other == of[1] => Some((Fold::All, &of[0])),
        Op::Less if **other == call(Function::Len, &of[0]) => Some((Fold::Any, &of[0])),
        _ => None,
    }
}

/// The names in `expr` but those of its own `for`s, with the variables of loops last.
pub(super) fn free_names(expr: &Expr) -> Vec<Name> {
    let free = RefCell::new(Vec::new());
    expr.depends_only_on(&|name| {
        free.borrow_mut().push(name.clone());
        true
    });
    free.into_inner().into_iter().unique().sorted_by_key(|name| name.role == Role::Local).collect()
}

/// What the first loop runs through, in a word.
fn subject(clauses: &[Clause]) -> &str {
    let of_loop = |clause| match clause {
        &Clause::For(_, Domain::Items(Expr::Name(ref list))) => Some(&*list.text),
        Clause::For(name, Domain::Items(Expr::Call(function, _))) => function.name().or(Some(&name.text)),
        Clause::For(name, _) => Some(&*name.text),
        Clause::If(_) => None,
    };
    clauses.iter().find_map(of_loop).unwrap_or("list")
}

impl Translator<'_> {
    /// `whole` is a comprehension of `item` and `clauses`. It is worked out only where the program asks for it.
    pub(super) fn comprehension(&mut self, fold: Fold, whole: &Expr, item: &Expr, clauses: &[Clause]) -> String {
        let (stem, result, gathering) = match fold {
            Fold::List if matches!(item, Expr::Name(_)) => ("picked_from", "[int]", "items = list"),
            Fold::List => ("values_for", "[int]", "items = list"),
            Fold::Sum => ("sum_over", "int", "total = sum"),
            Fold::Count => ("count_in", "int", "found = sum"),
            Fold::All => ("fails_for_some", "bool", "found = any"),
            Fold::Any => ("holds_for_some", "bool", "found = any"),
        };
        let free = free_names(whole);
        let head = format!("({}) -> {result}", free.iter().map(declared).join(", "));
        let (known, mut may_fail) = (self.known.clone(), false);
        let name = self.code.helper(&format!("{stem}_{}", subject(clauses)), &head, &mut |code| {
            let mut inner = Translator { known: known.clone(), ..Translator::new(code) };
            inner.scoped(|inner| {
                inner.code.open(format!("gather {gathering}"));
                clauses.iter().for_each(|clause| inner.enter(clause));
                let item = match fold {
                    Fold::List | Fold::Sum => inner.value(item),
                    Fold::Count => "1".to_owned(),
                    Fold::All => format!("!{}", inner.condition(item)),
                    Fold::Any => inner.condition(item),
                };
                inner.code.lines(format!("yield({item})"));
            });
            inner.code.lines(format!("return {}", gathering.split(' ').next().unwrap_or_default()));
            may_fail = inner.may_fail;
        });
        self.may_fail |= may_fail;
        let sign = if matches!(fold, Fold::All) { "!" } else { "" };
        format!("{sign}{name}({})", free.iter().map(written).join(", "))
    }
}
