//! The judge's format, as a tree.

use super::Problem;
use crate::expr::{Expr, Name, Role, Sort};

/// One item of `input`.
///
/// A name with [`Role::Local`] is a count, or is skipped. Inside [`Times`](Self::Times) a declared list gains what is
/// read, and a list of lists gains it as a row. A count names only what was read before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// One number.
    Number(Name),
    /// One word, in the [alphabet](Problem::alphabet) of the name.
    Word(Name),
    /// So many numbers, or else the rest of the line. If an item has just ended its line, that is the next line.
    List(Name, Option<Expr>),
    /// So many rounds of the items, which hold no `cases`.
    Times(Expr, Vec<Item>),
    /// It is the last of its items.
    Cases(Cases),
}

/// Each round of the innermost is a position. With no count and no line of zeros, they go on to the end of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cases {
    pub count: Option<Expr>,
    pub items: Vec<Item>,
    pub ends_at_zeros: bool,
}

impl Item {
    /// The name that it reads, unless it has rounds.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Number(name) | Self::Word(name) | Self::List(name, _) => Some(name),
            Self::Times(..) | Self::Cases(_) => None,
        }
    }

    /// Each name that the `items` read, at any depth.
    pub fn names_in(items: &[Self]) -> Vec<&Name> {
        let mut names = Vec::new();
        for item in items {
            match item {
                Self::Times(_, items) | Self::Cases(Cases { items, .. }) => names.extend(Self::names_in(items)),
                _ => names.extend(item.name()),
            }
        }
        names
    }

    /// The declared list that gains exactly one entry or row from this item of a round.
    pub(super) fn counted_by_rounds(&self) -> Option<&Name> {
        let gains_one = |name: &&Name| matches!(self, Self::Number(_)) || name.sort == Sort::Lists;
        self.name().filter(|name| name.role != Role::Local).filter(gains_one)
    }
}

impl Problem {
    /// The `input` statement, or else the inputs in the order declared, each list after its length.
    pub fn format(&self) -> Vec<Item> {
        if let Some(items) = &self.input {
            return items.clone();
        }
        let mut items = Vec::new();
        for name in self.inputs() {
            let has_letters = self.alphabet(&name.text).is_some();
            let len = self.count_named(format!("len_{}", name.text));
            let after_its_length =
                |len: &Name| vec![Item::Number(len.clone()), Item::List(name.clone(), Some(Expr::Name(len.clone())))];
            match name.sort {
                Sort::Number => items.push(Item::Number(name)),
                Sort::Lists => {
                    let rows = self.count_named(format!("rows_{}", name.text));
                    let row = if has_letters { vec![Item::Word(name.clone())] } else { after_its_length(&len) };
                    items.extend([Item::Number(rows.clone()), Item::Times(Expr::Name(rows), row)]);
                }
                _ if has_letters => items.push(Item::Word(name)),
                _ => items.extend(after_its_length(&len)),
            }
        }
        items
    }

    fn count_named(&self, mut text: String) -> Name {
        while self.cast.named(&text).is_some() {
            text.insert(0, '_');
        }
        Name::new(&text, Role::Local, Sort::Number)
    }
}
