//! Reads the formulas of one-line rules.

use lastone_base::error::Result;

use super::known_words;
use crate::expr::check::Checker;
use crate::expr::cursor::Cursor;
use crate::expr::syntax::{self, Syntax};
use crate::expr::{Expr, Var};

/// A formula that may be a condition.
pub(super) fn condition(cursor: &mut Cursor) -> Result<Expr> {
    let syntax = syntax::expression(cursor)?;
    checked(cursor, &syntax, false)
}

/// A formula for a number of stones.
pub(super) fn quantity(cursor: &mut Cursor) -> Result<Expr> {
    amounts(cursor, false)
}

/// A formula for a number of stones, or with `may_be_a_list` for a list of them.
pub(super) fn amounts(cursor: &mut Cursor, may_be_a_list: bool) -> Result<Expr> {
    let start = cursor.at();
    let syntax = syntax::before_a_range(cursor)?;
    let expr = checked(cursor, &syntax, may_be_a_list)?;
    if expr.is_condition() {
        let error = cursor.error_since(start, "this is a condition, where an amount should stand");
        return Err(error.with_help("`or` joins moves; join conditions with `||`, after `where`"));
    }
    Ok(expr)
}

fn checked(cursor: &mut Cursor, syntax: &Syntax, may_be_a_list: bool) -> Result<Expr> {
    let givens = cursor.givens.iter().map(|name| (&*name.text, Expr::Name(name.clone())));
    let globals = Var::ALL.into_iter().map(|var| (var.name(), Expr::Var(var))).chain(givens).collect();
    let mut checker = Checker::new(globals, cursor.meter.budget());
    checker.keywords = known_words().collect();
    let expr = if may_be_a_list { checker.check(syntax)? } else { checker.number(syntax)? };
    cursor.lease.take_over(checker.lease);
    cursor.meter.spend(256 + expr.constant().map_or(0, dashu_base::BitTest::bit_len) as u64)?;
    Ok(expr)
}
