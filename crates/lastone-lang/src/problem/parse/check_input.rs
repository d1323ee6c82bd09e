//! Resolves the items of `input`, and refuses a format that could not be read.

use std::ops::Range;

use lastone_base::error::{Result, excerpt};

use super::DraftItem;
use super::check::{Names, refusal};
use crate::expr::check::Checker;
use crate::expr::syntax::{Declared, Syntax};
use crate::expr::{Expr, Name, Role, Sort};
use crate::problem::{Cases, Item};

/// The name for numbers that are skipped.
const SKIPPED: &str = "_";

struct FormatChecker<'a> {
    names: Names<'a>,
    checker: Checker<'a>,
    /// The names that a count may use.
    read: Vec<Name>,
    /// The lists that the enclosing `times` add to.
    growing: Vec<Name>,
}

/// Whether the `items` read several numbers for a name that meets `test`.
pub(super) fn reads_as_a_list(items: &[DraftItem], is_in_a_round: bool, test: &dyn Fn(&Declared) -> bool) -> bool {
    items.iter().any(|item| match item {
        DraftItem::Name(name, counts) => test(name) && (is_in_a_round || !counts.is_empty()),
        DraftItem::Times(_, items) => reads_as_a_list(items, true, test),
        DraftItem::Cases { items, .. } => reads_as_a_list(items, is_in_a_round, test),
    })
}

impl<'a> Names<'a> {
    pub(super) fn format(self, drafts: &[DraftItem<'a>], keyword: &Range<usize>) -> Result<Vec<Item>> {
        let checker = self.checker(self.problem.has_many_heaps);
        let mut format = FormatChecker { names: self, checker, read: Vec::new(), growing: Vec::new() };
        let items = format.items(drafts, false)?;
        match self.problem.inputs().into_iter().find(|input| !format.read.contains(input)) {
            Some(input) => {
                let example = self.example(&input);
                refusal(
                    format!("`input` does not read `{}`", excerpt(&input.text)),
                    keyword,
                    format!("add `{example}`"),
                )
            }
            None => Ok(items),
        }
    }

    /// A way to read `input`.
    fn example(self, input: &Name) -> String {
        let name = excerpt(&input.text);
        let count = ["m", "k", "size"].into_iter().find(|count| self.problem.cast.named(count).is_none());
        let count = count.unwrap_or("count");
        match (input.sort, self.problem.alphabet(&input.text)) {
            (Sort::Lists, Some(_)) => format!("rows, {name}[rows]"),
            (Sort::Lists, None) => format!("rows, columns, {name}[rows][columns]"),
            (Sort::Number, _) | (_, Some(_)) => name,
            _ => format!("{count}, {name}[{count}]"),
        }
    }
}

impl<'a> FormatChecker<'a> {
    fn items(&mut self, drafts: &[DraftItem<'a>], is_in_a_round: bool) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for (index, draft) in drafts.iter().enumerate() {
            items.push(match draft {
                DraftItem::Name(name, counts) => match self.names.input(name) {
                    Some(input) => self.declared(input, &name.span, counts, is_in_a_round)?,
                    None => self.undeclared(name, counts)?,
                },
                DraftItem::Times(count, round) => self.times(count, round, is_in_a_round)?,
                DraftItem::Cases { span, .. } if is_in_a_round => {
                    return refusal("`cases` cannot stand inside `times`", span, "write `cases` for both");
                }
                DraftItem::Cases { span, .. } if index + 1 < drafts.len() => {
                    return refusal("nothing may follow `cases (…)`", span, "read what all cases share before them");
                }
                DraftItem::Cases { count, items, ends_at_zeros, .. } => {
                    let count = count.as_ref().map(|count| self.count(count)).transpose()?;
                    Item::Cases(Cases { count, items: self.items(items, false)?, ends_at_zeros: *ends_at_zeros })
                }
            });
        }
        Ok(items)
    }

    fn times(&mut self, count: &Syntax<'a>, drafts: &[DraftItem<'a>], is_in_a_round: bool) -> Result<Item> {
        let (count, outer) = (self.count(count)?, self.read.len());
        let round = self.items(drafts, true)?;
        for (item, draft) in round.iter().zip(drafts) {
            if let (Item::Number(name), DraftItem::Name(declared, _)) = (item, draft)
                && name.role == Role::Local
                && declared.text != SKIPPED
                && !is_a_count_in(&round, name)
            {
                return self.no_such_list(declared);
            }
        }
        // There may be no round, and so its counts have no value after it.
        self.read.truncate(outer);
        if !is_in_a_round {
            self.read.append(&mut self.growing);
        }
        Ok(Item::Times(count, round))
    }

    fn count(&mut self, syntax: &Syntax<'a>) -> Result<Expr> {
        let count = self.checker.number(syntax)?;
        if !count.depends_only_on(&|name| self.read.contains(name)) {
            return refusal("this count uses a name that has not been read", &syntax.span, "read that first");
        }
        Ok(count)
    }

    fn undeclared(&mut self, declared: &Declared<'a>, counts: &[Option<Syntax<'a>>]) -> Result<Item> {
        if counts.is_empty() {
            let name = Name::new(declared.text, Role::Local, Sort::Number);
            if declared.text != SKIPPED {
                self.checker.globals.push((declared.text, Expr::Name(name.clone())));
                self.read.push(name.clone());
            }
            return Ok(Item::Number(name));
        } else if declared.text != SKIPPED {
            return self.no_such_list(declared);
        }
        self.numbers(Name::new(SKIPPED, Role::Local, Sort::List), &declared.span, counts)
    }

    fn no_such_list<T>(&self, declared: &Declared) -> Result<T> {
        let problem = self.names.problem;
        let is_a_list = |input: &Name| input.is_list() || problem.cast.is_of_each_heap(input);
        let list = problem.inputs().into_iter().find(is_a_list).map(|list| match list.sort {
            Sort::Number => Name { sort: Sort::List, ..list },
            _ => list,
        });
        let help = match list {
            Some(list) => format!("the list is `{}`, as in `input {}`", excerpt(&list.text), self.names.example(&list)),
            None => "declare it with `given`".to_owned(),
        };
        let cause = format!("the game has no list `{}`", excerpt(declared.text));
        refusal(cause, &declared.span, help + "; to skip numbers, name them `_`")
    }

    fn declared(
        &mut self,
        name: Name,
        span: &Range<usize>,
        counts: &[Option<Syntax<'a>>],
        is_in_a_round: bool,
    ) -> Result<Item> {
        let quoted = excerpt(&name.text);
        if self.read.contains(&name) || self.growing.contains(&name) {
            return refusal(
                format!("`{quoted}` is read twice"),
                span,
                "give a count a name of its own, as in `m, n[m]`",
            );
        }
        let has_letters = self.names.problem.alphabet(&name.text).is_some();
        let item = match (name.sort, counts, is_in_a_round) {
            (Sort::Number, [], false) => Item::Number(name.clone()),
            (Sort::Number, ..) => {
                let help = format!("read it once as `{quoted}`, or declare it as `{quoted}[]`");
                return refusal(format!("`{quoted}` is a number, and is read as a list"), span, help);
            }
            (Sort::Lists, [Some(rows)], false) if has_letters => {
                Item::Times(self.count(rows)?, vec![Item::Word(name.clone())])
            }
            (Sort::Lists, [], true) | (Sort::List | Sort::Bag, [], _) if has_letters => Item::Word(name.clone()),
            (Sort::List | Sort::Bag, [], true) => Item::Number(name.clone()),
            (Sort::Lists, [_, _], _) | (Sort::Lists, [_], true) | (Sort::List | Sort::Bag, [_], _) => {
                self.numbers(name.clone(), span, counts)?
            }
            _ => {
                let help = format!("write `{}`", self.names.example(&name));
                return refusal(format!("the list `{quoted}` cannot be read so"), span, help);
            }
        };
        if is_in_a_round { &mut self.growing } else { &mut self.read }.push(name);
        Ok(item)
    }

    /// `a[k]`, `a[]`, or `g[n][m]`, which is `n times (g[m])`.
    fn numbers(&mut self, name: Name, span: &Range<usize>, counts: &[Option<Syntax<'a>>]) -> Result<Item> {
        let (last, rows) = counts.split_last().expect("the item has brackets");
        let row = Item::List(name, last.as_ref().map(|count| self.count(count)).transpose()?);
        match rows {
            [] => Ok(row),
            [Some(rows)] => Ok(Item::Times(self.count(rows)?, vec![row])),
            _ => refusal("the number of rows is missing", span, "put it in the first pair of brackets"),
        }
    }
}

fn is_a_count_in(items: &[Item], name: &Name) -> bool {
    let is_in = |count: &Expr| count.names(&|other| other == name);
    items.iter().any(|item| match item {
        Item::List(_, count) => count.as_ref().is_some_and(is_in),
        Item::Times(count, round) => is_in(count) || is_a_count_in(round, name),
        _ => false,
    })
}
