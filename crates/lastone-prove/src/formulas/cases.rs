//! Puts the terms and tests of a grammar together into the smallest formula that it can find for the labels.
//!
//! A formula is one piece, or "where this test holds that piece, and elsewhere" a formula. Each piece is found by a full
//! scan, and of the ways to split off a case only the few that explain the most rows for their size are followed.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;
use lastone_base::budget::Meter;
use lastone_base::error::Result;
use lastone_lang::expr::{Expr, Function, Op};

use super::grammar::{Grammar, Test};
use super::logic::{Labels, negated, one_of};
use super::rows::RowSet;

/// How many ways to split off the first case are followed, the second, and so on.
const BREADTH: [usize; 4] = [8, 4, 2, 1];
/// How many rows a case must explain to pay for one more unit of size.
const ROWS_A_SIZE: isize = 3;
const LARGEST_MODULUS: i32 = 40;

pub(super) struct Candidate {
    pub expr: Expr,
    pub size: usize,
}

pub(super) struct Assembler<'a> {
    grammar: &'a Grammar<'a>,
    kind: Labels,
    labels: &'a [i32],
    /// The rows of each label.
    classes: Vec<(i32, RowSet)>,
    /// For Grundy values, the rows on which each term is right.
    right: Vec<RowSet>,
}

#[derive(Clone, Copy)]
enum Piece<'a> {
    Constant(i32),
    Term(usize),
    /// The label where the test holds, and where it does not.
    Test(&'a Test, i32, i32),
}

/// A piece, and rows on which it is right.
#[derive(Clone, Copy)]
struct Cover<'a> {
    piece: Piece<'a>,
    size: usize,
    right: RowSet,
}

/// A case that one piece explains.
struct Case<'a> {
    test: &'a Test,
    holds: bool,
    cover: Cover<'a>,
    rows: RowSet,
    size: usize,
    worth: isize,
}

impl<'a> Assembler<'a> {
    pub(super) fn new(grammar: &'a Grammar<'a>, kind: Labels, labels: &'a [i32]) -> Self {
        let rows_of = |label: i32| RowSet::of(labels.iter().map(|&other| other == label));
        let classes = labels.iter().copied().sorted_unstable().dedup().map(|label| (label, rows_of(label))).collect();
        let terms = if kind == Labels::Grundy { grammar.term_count() } else { 0 };
        let right = (0..terms).map(|term| RowSet::of(grammar.values(term).iter().zip(labels).map(|(a, b)| a == b)));
        Self { grammar, kind, labels, classes, right: right.collect() }
    }

    /// A formula of at most `limit` that is right on `rows`.
    pub(super) fn smallest(&self, rows: RowSet, limit: usize, meter: &mut Meter) -> Result<Option<Candidate>> {
        self.by_cases(rows, limit, 0, meter)
    }

    fn by_cases(&self, rows: RowSet, mut limit: usize, depth: usize, meter: &mut Meter) -> Result<Option<Candidate>> {
        let classes = self.classes.iter().map(|&(label, all)| (label, all & rows));
        let classes: Vec<_> = classes.filter(|(_, rows)| !rows.is_empty()).collect();
        let mut best = None;
        let mut keep = |found: Option<Candidate>, limit: &mut usize| {
            if let Some(found) = found.filter(|found| found.size <= *limit) {
                *limit = found.size.saturating_sub(1);
                best = Some(found);
            }
        };
        // Deeper in a formula, only smaller tests are combined.
        let width = (self.grammar.tests.len().min(1 << 16) >> (2 * depth)).max(256);
        meter.spend((self.grammar.tests.len() + 8 * width) as u64)?;
        let whole = self.covers(&classes, limit).find(|cover| cover.right.covers(rows));
        keep(whole.map(|cover| Candidate { expr: self.expr(cover.piece), size: cover.size }), &mut limit);
        if classes.len() < 2 {
            return Ok(best);
        }
        if !self.grammar.vocabulary.plain {
            keep(self.agreement(&classes, limit, width), &mut limit);
        }
        if depth < 2 {
            keep(self.by_residue(rows, limit, width / 16, meter)?, &mut limit);
        }
        let Some(&breadth) = BREADTH.get(depth) else { return Ok(best) };
        for case in self.promising_cases(rows, &classes, limit, (breadth, width), meter)? {
            let Some(left) = limit.checked_sub(case.size) else { continue };
            let found = self.by_cases(rows - case.rows, left, depth + 1, meter)?.map(|rest| {
                let test = self.grammar.test_expr(case.test, case.holds);
                let expr = self.kind.by_cases(test, self.expr(case.cover.piece), rest.expr);
                Candidate { expr, size: case.size + rest.size }
            });
            keep(found, &mut limit);
        }
        Ok(best)
    }

    fn constant_size(&self) -> usize {
        usize::from(self.kind == Labels::Grundy)
    }

    /// The pieces up to `limit` by rising size, with the rows of `classes` on which they are right.
    fn covers(&self, classes: &[(i32, RowSet)], limit: usize) -> impl Iterator<Item = Cover<'a>> {
        let size = self.constant_size();
        let constants = classes.iter().map(move |&(label, right)| Cover { piece: Piece::Constant(label), size, right });
        let terms = (1..=self.grammar.size()).flat_map(move |size| {
            let terms = self.grammar.of_size(size).take_while(move |&term| term < self.right.len());
            terms.map(move |term| Cover { piece: Piece::Term(term), size, right: self.right[term] })
        });
        let (tests, [(low, lows), (high, highs)]) = match *classes {
            [low, high] => (&self.grammar.tests[..], [low, high]),
            _ => (&[][..], Default::default()),
        };
        let tests = tests.iter().flat_map(move |test| {
            let size = test.size + 2 * size;
            [
                Cover { piece: Piece::Test(test, high, low), size, right: test.yes & highs | test.no & lows },
                Cover { piece: Piece::Test(test, low, high), size, right: test.yes & lows | test.no & highs },
            ]
        });
        constants.chain(terms.merge_by(tests, |a, b| a.size <= b.size)).take_while(move |cover| cover.size <= limit)
    }

    fn expr(&self, piece: Piece) -> Expr {
        match piece {
            Piece::Constant(label) => Expr::Number(label.into()),
            Piece::Term(term) => self.grammar.term_expr(term),
            Piece::Test(test, yes, no) => self.either(self.grammar.test_expr(test, true), yes, no),
        }
    }

    fn either(&self, test: Expr, yes: i32, no: i32) -> Expr {
        self.kind.by_cases(test, Expr::Number(yes.into()), Expr::Number(no.into()))
    }

    /// Two tests that agree exactly on the rows of one of two labels.
    fn agreement(&self, classes: &[(i32, RowSet)], limit: usize, width: usize) -> Option<Candidate> {
        let [(low, lows), (high, highs)] = *classes else { return None };
        let (rows, extra) = (lows | highs, 3 + 2 * self.constant_size());
        let tests = self.grammar.tests.iter().take(width).take_while(|test| test.size + 2 + extra <= limit);
        let mut earlier: HashMap<RowSet, &Test> = HashMap::default();
        let pairs = tests.filter(|test| (test.yes | test.no).covers(rows)).filter_map(|test| {
            earlier.entry(test.yes.up_to_negation(rows)).or_insert(test);
            earlier.get(&(test.yes ^ highs).up_to_negation(rows)).map(|&other| (other, test))
        });
        let (first, second) = pairs.min_by_key(|(first, second)| first.size + second.size)?;
        let op = if (first.yes ^ second.yes).covers(highs) { Op::Unequal } else { Op::Equal };
        let test = Expr::binary(op, self.grammar.test_expr(first, true), self.grammar.test_expr(second, true));
        Some(Candidate { expr: self.either(test, high, low), size: first.size + second.size + extra })
    }

    /// A table of the labels by the remainder of one of the first `terms` terms.
    fn by_residue(&self, rows: RowSet, limit: usize, terms: usize, meter: &mut Meter) -> Result<Option<Candidate>> {
        let rows: Vec<usize> = rows.iter().collect();
        let mut best: Option<Candidate> = None;
        let terms = (0..self.grammar.term_count().min(terms).min(400)).map(|term| (term, self.grammar.size_of(term)));
        let terms = terms.filter(|&(term, _)| self.grammar.final_modulus(term).is_none());
        for (term, term_size) in terms.take_while(|(_, size)| size + 4 <= limit) {
            meter.spend(32 * LARGEST_MODULUS as u64)?;
            let values = self.grammar.values(term);
            let table_by = |modulus: i32| {
                let mut table = [(0, 0); LARGEST_MODULUS as usize];
                for &row in &rows {
                    let (label, seen) = &mut table[usize::try_from(values[row]).ok()? % modulus as usize];
                    if *seen > 0 && *label != self.labels[row] {
                        return None;
                    }
                    (*label, *seen) = (self.labels[row], *seen + 1);
                }
                table[..modulus as usize].iter().map(|&(label, seen)| (seen > 1).then_some(label)).collect()
            };
            let found =
                (3..=LARGEST_MODULUS).find_map(table_by).map(|table: Vec<i32>| self.table(term, term_size, &table));
            best = best.into_iter().chain(found).min_by_key(|candidate| candidate.size);
        }
        Ok(best)
    }

    fn table(&self, term: usize, term_size: usize, table: &[i32]) -> Candidate {
        let residue = Expr::binary(Op::Rem, self.grammar.term_expr(term), Expr::number(table.len() as u64));
        if self.kind == Labels::Grundy {
            let list = Expr::List(table.iter().map(|&label| Expr::Number(label.into())).collect());
            return Candidate {
                expr: Expr::Call(Function::Item, vec![list, residue]),
                size: term_size + 4 + table.len() / 2,
            };
        }
        let with = |label: i32| table.iter().positions(move |&found| found == label).map(|at| Expr::number(at as u64));
        let (losing, winning): (Vec<_>, Vec<_>) = (with(1).collect(), with(0).collect());
        let size = term_size + 3 + losing.len().min(winning.len());
        let lists_losing = losing.len() <= winning.len();
        Candidate { expr: if lists_losing { one_of(residue, losing) } else { negated(one_of(residue, winning)) }, size }
    }

    /// The cases that explain the most of `rows` for their size. The larger a test, the fewer pieces are tried with it.
    fn promising_cases(
        &self,
        rows: RowSet,
        classes: &[(i32, RowSet)],
        limit: usize,
        (breadth, width): (usize, usize),
        meter: &mut Meter,
    ) -> Result<Vec<Case<'a>>> {
        let pairs = 16 * width;
        let covers: Vec<Cover> = self.covers(classes, limit.saturating_sub(3)).take(pairs / 8).collect();
        let mut best: Vec<Case> = Vec::new();
        let tests = self.grammar.tests.iter().take_while(|test| test.size + 3 <= limit).take(pairs);
        for (rank, test) in tests.enumerate().filter(|(_, test)| (test.yes | test.no).covers(rows)) {
            let tried = &covers[..(classes.len() + pairs / (rank + 8)).min(covers.len())];
            meter.spend(2 + tried.len() as u64)?;
            for (holds, side) in [(true, test.yes & rows), (false, test.no & rows)] {
                let Some(&cover) = tried.iter().find(|cover| cover.right.covers(side)) else { continue };
                let size = test.size + cover.size + 1;
                let worth = side.len() as isize - ROWS_A_SIZE * size as isize;
                let is_outdone = |other: &Case| other.rows.covers(side) && other.size <= size;
                let is_too_poor = best.len() == breadth && worth <= best[breadth - 1].worth;
                if is_too_poor || side.is_empty() || side == rows || size > limit || best.iter().any(is_outdone) {
                    continue;
                }
                best.retain(|other| !(side.covers(other.rows) && size <= other.size));
                best.push(Case { test, holds, cover, rows: side, size, worth });
                best.sort_by_key(|case| Reverse(case.worth));
                best.truncate(breadth);
            }
        }
        Ok(best)
    }
}
