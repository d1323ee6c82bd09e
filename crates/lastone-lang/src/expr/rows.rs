//! A list of lists, packed as one list: the number of rows, where each row starts, where the last ends, and the rows.

use std::ops::Range;

use dashu_int::IBig;

use super::{Datum, Expr, Function};

pub fn packed(rows: Vec<Vec<IBig>>) -> Datum {
    let mut end = rows.len() + 2;
    let mut items = vec![rows.len().into(), end.into()];
    for row in &rows {
        end += row.len();
        items.push(end.into());
    }
    items.extend(rows.into_iter().flatten());
    Datum::List(items.into())
}

/// Where the row with this `index` lies in a packed list of `len` items, if there is such a row.
#[inline]
pub fn place(index: usize, len: usize, item: impl Fn(usize) -> Option<usize>) -> Option<Range<usize>> {
    if index >= item(0)? {
        return None;
    }
    let (start, end) = (item(index + 1)?, item(index + 2)?);
    (start <= end && end <= len).then_some(start..end)
}

pub fn row(packed: &[IBig], index: usize) -> Option<&[IBig]> {
    place(index, packed.len(), |at| packed.get(at)?.try_into().ok()).map(|place| &packed[place])
}

pub fn each(packed: &[IBig]) -> impl Iterator<Item = &[IBig]> {
    (0..).map_while(|index| row(packed, index))
}

/// `len` of a list of lists.
pub fn count(packed: Expr) -> Expr {
    Expr::Call(Function::Item, vec![packed, Expr::number(0)])
}
