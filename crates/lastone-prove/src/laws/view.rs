//! The ways to read a list as a row of parts: its entries or its gaps, from the left or from the right.

use lastone_lang::expr::build::{by, call, minus};
use lastone_lang::expr::{Expr, Function, Name, Op, Sort};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct View {
    pub parts: Parts,
    pub is_from_the_right: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parts {
    /// The entries, whose places do not matter.
    Items,
    Entries,
    /// The room between each entry of a rising list and the one before, which lies at least so far below it.
    Gaps(i64),
}

impl View {
    pub(super) const PLAIN: Self = Self { parts: Parts::Entries, is_from_the_right: false };

    /// The place of the part at `index` of a list, and the other way round.
    pub(super) fn place(self, index: usize, len: usize) -> usize {
        if self.is_from_the_right { len - 1 - index } else { index }
    }

    /// The size of the part at `index`.
    pub(super) fn size(self, index: usize, entry: &dyn Fn(usize) -> i64) -> i64 {
        match self.parts {
            Parts::Gaps(least) if index > 0 => entry(index) - entry(index - 1) - least,
            _ => entry(index),
        }
    }

    /// The list whose parts have these `sizes`, in the order of the list.
    pub(super) fn list(self, mut sizes: Vec<i64>) -> Vec<i64> {
        if let Parts::Gaps(least) = self.parts {
            for index in 1..sizes.len() {
                sizes[index] += sizes[index - 1] + least;
            }
        }
        sizes
    }

    /// The test that `list` has such parts, unless every list has.
    pub(super) fn test(self, list: &Name) -> Option<Expr> {
        let Parts::Gaps(least) = self.parts else { return None };
        let own = Expr::Name(list.clone());
        let different = if least > 0 { call(Function::Distinct, &own) } else { own.clone() };
        let rising = Expr::Call(Function::Same, vec![own, call(Function::Sorted, &different)]);
        (least > 0 || list.sort != Sort::Bag).then_some(rising)
    }

    /// The place and the size of the part at `index`, as expressions.
    pub(super) fn exprs(self, list: &Expr, index: &Expr) -> (Expr, Expr) {
        let item = |index: Expr| Expr::Call(Function::Item, vec![list.clone(), index]);
        let from_the_right = minus(&by(Op::Sub, &call(Function::Len, list), 1), index);
        let size = match self.parts {
            Parts::Gaps(least) => {
                let before = item(by(Op::Sub, index, 1));
                let floor = if least == 0 { before } else { by(Op::Add, &before, least as u64) };
                let floor = Expr::If(Box::new(by(Op::Greater, index, 0)), Box::new(floor), Box::new(Expr::number(0)));
                minus(&item(index.clone()), &floor)
            }
            _ => item(index.clone()),
        };
        (if self.is_from_the_right { from_the_right } else { index.clone() }, size)
    }
}
